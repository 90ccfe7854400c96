//! Transfers whose data is not one tuple of the lane's own: copies to and from LDS, transposing loads, and blocks.

use lanefuzz_isa::{Access, AccessKind, Inst, Pattern, Processor, Reg};

use super::address::{Address, Place, Route};
use super::transfer::Transfer;
use crate::Lds;
use crate::lanes::{MAX_LANES, Row, lanes_of};
use crate::memory::Memories;
use crate::source::{Slot, Source};
use crate::step::{Action, Builder, Handler, Step};
use crate::trap::{Demand, Executed};
use crate::value::{Origin, Word};
use crate::wave::Wave;

const M0: Source = Source::Scalar(Reg::M0.index());

/// A decoded instruction of this kind.
#[derive(Clone, Debug)]
pub(crate) enum Patterned {
    ToLds {
        load: Transfer,
        /// The immediate offset counts in the LDS address too.
        immediate: i32,
        /// The bits of M0 that are the LDS address.
        mask: u32,
    },
    /// An asynchronous copy between global memory and LDS, with an address of each in every lane.
    Copy { from: Transfer, to: Transfer, lds: Slot },
    Transposed {
        load: Transfer,
        result: Reg,
        bits: u32,
        /// The lanes among which elements move.
        group: usize,
        /// The lanes whose addresses count.
        sources: usize,
        /// Whether two groups take their rows from each other's lanes, four at a time. The manual does not give the order
        /// of gfx1250's bytes, which is as Triton has it.
        is_interleaved: bool,
    },
    /// One transfer for each register.
    Block(Box<[Step]>),
}

pub(super) fn build(builder: Builder, inst: &Inst, access: Access) -> Option<Step> {
    let load = || Some(Transfer::new(Address::new(inst, access, builder.target)?, Slot::TEMPORARY, access));
    let (handler, patterned): (Handler, _) = match access.pattern {
        Pattern::ToLds => {
            let mask = if builder.target.processor.base() == Processor::GFX950 { 0x3_ffff } else { 0xffff };
            (to_lds, Patterned::ToLds { load: load()?, immediate: inst.imm, mask })
        }
        Pattern::Transposed(bits) => {
            let is_gfx950 = builder.target.processor.base() == Processor::GFX950;
            let (group, sources) = if is_gfx950 { (16, MAX_LANES) } else { (8, 32) };
            let is_interleaved = bits == 8 && builder.target.processor.base() == Processor::GFX1250;
            (
                transposed,
                Patterned::Transposed {
                    load: load()?,
                    result: inst.dst?,
                    bits: bits.into(),
                    group,
                    sources,
                    is_interleaved,
                },
            )
        }
        Pattern::Async => {
            let lds = Address::lds(Slot::of(inst.data()?), inst.imm as u32, builder.target);
            let lds = Transfer::new(lds, Slot::TEMPORARY, access);
            let (from, to) = if access.kind == AccessKind::Load { (load()?, lds) } else { (lds, load()?) };
            (copy, Patterned::Copy { from, to, lds: Slot::of(inst.data()?) })
        }
        _ => (block, Patterned::Block(block_transfers(builder, inst, access)?)),
    };
    Some(builder.step(handler, Action::Patterned(patterned)))
}

fn block_transfers(builder: Builder, inst: &Inst, mut access: Access) -> Option<Box<[Step]>> {
    let is_load = access.kind == AccessKind::Load;
    let data = Slot::of(if is_load { inst.dst? } else { inst.data()? });
    access.bytes = 4;
    let transfer = |dword: u32| {
        let mut part = *inst;
        part.imm += 4 * dword as i32;
        let address = Address::new(&part, access, builder.target)?;
        Some(Transfer::new(address, data.plus(dword), access).into_step(builder, is_load))
    };
    (0..32).map(transfer).collect()
}

fn to_lds(step: &Step, wave: &mut Wave, memories: &mut Memories<'_>) -> Executed {
    let Action::Patterned(Patterned::ToLds { load, immediate, mask }) = &*step.action else { unreachable!() };
    let lanes = wave.active()?;
    if lanes == 0 {
        return Ok(());
    }
    let base = u64::from(M0.demand(wave, Demand::Address, *mask)?).wrapping_add_signed((*immediate).into());
    load.load_lanes(Slot::TEMPORARY, lanes, wave, memories)?;
    wave.at_mut(Slot::TEMPORARY).rearrange(lanes, |bits| load.extended(bits));

    // A byte or two fill a dword, and three dwords leave a gap of one.
    let bytes = load.bytes.max(4);
    let offsets: Row = std::array::from_fn(|lane| lane as u32 * bytes.next_power_of_two());
    Route::new(Place::Lds, base, lanes, bytes).store(memories, &offsets, wave.tuple_mut(Slot::TEMPORARY, bytes / 4))
}

fn copy(step: &Step, wave: &mut Wave, memories: &mut Memories<'_>) -> Executed {
    let Action::Patterned(Patterned::Copy { from, to, lds }) = &*step.action else { unreachable!() };
    // Triton counts on a lane whose store is dropped not to load either.
    let mut lanes = wave.active()?;
    let addresses = wave.at(*lds);
    for lane in
        lanes_of(lanes).filter(|&lane| addresses.lane(lane).get().is_some_and(|address| Lds::drops(address.into())))
    {
        lanes &= !(1 << lane);
    }
    from.load_lanes(Slot::TEMPORARY, lanes, wave, memories)?;
    to.store_lanes(Slot::TEMPORARY, lanes, wave, memories)
}

/// The lanes of a group load the rows of a matrix, in order, and each gets one column. The manuals ask for every lane
/// to be on, so what an inactive lane would have loaded is undefined.
fn transposed(step: &Step, wave: &mut Wave, memories: &mut Memories<'_>) -> Executed {
    let Action::Patterned(Patterned::Transposed { ref load, result, bits, group, sources, is_interleaved }) =
        *step.action
    else {
        unreachable!()
    };
    let active = wave.active()?;
    let loading = active & u64::MAX >> (MAX_LANES - sources);
    let dwords = load.bytes / 4;
    for register in wave.tuple_mut(Slot::TEMPORARY, dwords + 1) {
        register.make_undefined(u64::MAX, Origin::Instruction(step.site));
    }
    load.load_lanes(Slot::TEMPORARY, loading, wave, memories)?;

    let loaded = wave.tuple_mut(Slot::TEMPORARY, dwords).to_vec();
    let origin = loaded.iter().find(|register| register.tainted() & active != 0).map(|register| register.origin());
    let whole = |lane: usize| {
        let words = loaded.iter().rev().map(|register| register.lane(lane));
        words.fold([0u128; 2], |[value, undefined], word| {
            [value << 32 | u128::from(word.bits), undefined << 32 | u128::from(word.undefined)]
        })
    };
    let rows: [[u128; 2]; MAX_LANES] = std::array::from_fn(whole);

    let per_lane = (load.bytes * 8 / bits) as usize;
    // In wave64, a global load gives the second half of each column to the upper lanes.
    let kept = (result.dwords() * 32 / bits) as usize;
    let registers = wave.vectors_mut(result);
    for lane in lanes_of(active) {
        let (first_lane, column) = (lane % sources / group * group, lane % group);
        let mut gathered = [0u128; 2];
        for element in 0..kept {
            let position = (lane / sources * kept + element) * group + column;
            let mut row = first_lane + position / per_lane;
            if is_interleaved {
                row = row & !12 | (row & 4) << 1 | (row & 8) >> 1;
            }
            let (source, shift) = (rows[row], (position % per_lane) as u32 * bits);
            for (gathered, source) in gathered.iter_mut().zip(source) {
                *gathered |= (source >> shift & ((1 << bits) - 1)) << (element as u32 * bits);
            }
        }
        for (dword, register) in registers.iter_mut().enumerate() {
            let [bits, undefined] = gathered.map(|gathered| (gathered >> (32 * dword)) as u32);
            register.set_lane(lane, Word { bits, undefined });
        }
    }
    if let Some(origin) = origin {
        registers.iter_mut().for_each(|register| register.set_origin(origin));
    }
    Ok(())
}

fn block(step: &Step, wave: &mut Wave, memories: &mut Memories<'_>) -> Executed {
    let Action::Patterned(Patterned::Block(transfers)) = &*step.action else { unreachable!() };
    let chosen = M0.demand(wave, Demand::Index, u32::MAX)?;
    lanes_of(chosen.into()).try_for_each(|dword| (transfers[dword].handler)(&transfers[dword], wave, memories))
}
