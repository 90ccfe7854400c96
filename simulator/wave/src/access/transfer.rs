//! Vector loads and stores.

use lanefuzz_isa::{Access, AccessKind, Half, Inst};

use super::address::{Address, Route};
use super::quick::{self, Form};
use crate::lanes::{Row, ZEROS};
use crate::memory::{Memories, PrivateMemory};
use crate::simd::best_handler;
use crate::source::Slot;
use crate::step::{Action, Builder, Handler, Step};
use crate::trap::Executed;
use crate::wave::{Wave, half_shift};

/// A decoded instruction of this kind.
#[derive(Clone, Debug)]
pub(crate) struct Transfer {
    pub(super) address: Address,
    pub(super) data: Slot,
    pub(super) bytes: u32,
    is_signed: bool,
    pub(super) half: Option<Half>,
    /// Whether a load into one half keeps the other.
    keeps_other_half: bool,
    /// What the shortcut holds, if there is one.
    pub(super) form: Option<Form>,
}

pub(super) fn build(builder: Builder, inst: &Inst, access: Access) -> Option<Step> {
    let is_load = access.kind == AccessKind::Load;
    let data = if is_load { inst.dst? } else { inst.data()? };
    let half = match access.half {
        Some(_) if inst.op_sel != 0 => Some(Half::High),
        half => half,
    };
    let address = Address::new(inst, access, builder.target)?;
    let keeps_other_half = half.is_some() && !builder.has_sram_ecc;
    let transfer = Transfer { half, keeps_other_half, ..Transfer::new(address, Slot::of(data), access) };
    match access.pair_stride {
        Some(stride) => pair(builder, inst, transfer, stride, is_load),
        None => Some(transfer.into_step(builder, is_load)),
    }
}

/// An LDS access with two addresses, as two accesses.
fn pair(builder: Builder, inst: &Inst, transfer: Transfer, stride: u32, is_load: bool) -> Option<Step> {
    let offsets = Slot::of(inst.address()?);
    let second = if is_load { transfer.data.plus(transfer.bytes / 4) } else { Slot::of(inst.data1()?) };
    let part = |offset: u8, data| {
        let address = Address::lds(offsets, u32::from(offset) * stride, builder.target);
        Transfer { address, data, ..transfer.clone() }.into_step(builder, is_load)
    };
    let (first_step, second_step) = (part(inst.imm as u8, transfer.data), part(inst.offset1, second));
    // The load that overwrites the address goes last.
    let first_overwrites = is_load && inst.dst?.slice(0, transfer.bytes / 4).overlaps(inst.address()?);
    Some(builder.sequence(if first_overwrites { [second_step, first_step] } else { [first_step, second_step] }))
}

impl Transfer {
    pub(super) fn new(address: Address, data: Slot, access: Access) -> Self {
        let Access { bytes, is_signed, .. } = access;
        Self { address, data, bytes, is_signed, half: None, keeps_other_half: false, form: None }
    }

    /// What a load leaves in a dword that holds its bytes at the bottom.
    #[inline(always)]
    pub(super) fn extended(&self, bits: u32) -> u32 {
        let spare = if self.is_signed { 32 - 8 * self.bytes } else { 0 };
        ((bits << spare) as i32 >> spare) as u32
    }

    pub(super) fn into_step(self, builder: Builder, is_load: bool) -> Step {
        let handler = match (is_load, self.bytes < 4, self.address.is_uniform()) {
            (true, true, _) => best_handler!(builder.simd, load_narrow),
            (true, false, true) => best_handler!(builder.simd, reload),
            (true, false, false) => best_handler!(builder.simd, load),
            (false, true, _) if self.half == Some(Half::High) => store_high_half,
            (false, false, true) => best_handler!(builder.simd, spill),
            (false, _, _) => best_handler!(builder.simd, store),
        };
        quick::build(builder, self, is_load, handler)
    }

    #[inline(always)]
    pub(super) fn of(step: &Step) -> &Self {
        let Action::Transfer(transfer) = &*step.action else { unreachable!() };
        transfer
    }

    #[inline(always)]
    fn load_into(&self, data: Slot, wave: &mut Wave, memories: &mut Memories<'_>) -> Executed<u64> {
        let active = wave.active()?;
        self.load_lanes(data, active, wave, memories)?;
        Ok(active)
    }

    #[inline(always)]
    pub(super) fn load_lanes(
        &self,
        data: Slot,
        mut lanes: u64,
        wave: &mut Wave,
        memories: &mut Memories<'_>,
    ) -> Executed {
        while lanes != 0 {
            let (route, offsets): (Route, Row) = self.address.route(wave, memories, lanes, self.bytes)?;
            let registers = wave.tuple_mut(data, self.bytes.div_ceil(4));
            let (inside, outside) = registers.split_at_mut(route.bytes.div_ceil(4) as usize);
            if !inside.is_empty() {
                route.load(memories, &offsets, inside)?;
            }
            outside.iter_mut().for_each(|register| register.write(&ZEROS, route.lanes));
            lanes &= !route.lanes;
        }
        Ok(())
    }

    #[inline(always)]
    fn store_from(&self, data: Slot, wave: &mut Wave, memories: &mut Memories<'_>) -> Executed {
        self.store_lanes(data, wave.active()?, wave, memories)
    }

    #[inline(always)]
    pub(super) fn store_lanes(
        &self,
        data: Slot,
        mut lanes: u64,
        wave: &mut Wave,
        memories: &mut Memories<'_>,
    ) -> Executed {
        while lanes != 0 {
            let (route, offsets) = self.address.route(wave, memories, lanes, self.bytes)?;
            if route.bytes != 0 {
                route.store(memories, &offsets, wave.tuple_mut(data, route.bytes.div_ceil(4)))?;
            }
            lanes &= !route.lanes;
        }
        Ok(())
    }

    /// Runs an access to whole rows of swizzled scratch, and says whether it was one.
    #[inline(always)]
    fn move_rows<const LOADS: bool>(&self, wave: &mut Wave, memories: &mut Memories<'_>) -> Executed<bool> {
        let lanes = wave.active()?;
        if lanes == 0 {
            return Ok(true);
        }
        let offset = self.address.uniform_scratch_offset(wave, memories)?.filter(|offset| offset.is_multiple_of(4));
        let (Some(offset), PrivateMemory::Swizzled(scratch)) = (offset, &mut memories.private) else {
            return Ok(false);
        };
        let start = scratch.admit(offset, self.bytes, lanes)?;
        for (dword, register) in wave.tuple_mut(self.data, self.bytes / 4).iter_mut().enumerate() {
            let row = scratch.row(start + 4 * dword as u32);
            if LOADS { register.copy_from(row, lanes) } else { row.copy_from(register, lanes) }
        }
        Ok(true)
    }
}

#[inline(always)]
fn load(step: &Step, wave: &mut Wave, memories: &mut Memories<'_>) -> Executed {
    let transfer = Transfer::of(step);
    transfer.load_into(transfer.data, wave, memories).map(drop)
}

#[inline(always)]
fn store(step: &Step, wave: &mut Wave, memories: &mut Memories<'_>) -> Executed {
    let transfer = Transfer::of(step);
    transfer.store_from(transfer.data, wave, memories)
}

#[inline(always)]
fn reload(step: &Step, wave: &mut Wave, memories: &mut Memories<'_>) -> Executed {
    if Transfer::of(step).move_rows::<true>(wave, memories)? { Ok(()) } else { out_of_line(load, step, wave, memories) }
}

#[inline(always)]
fn spill(step: &Step, wave: &mut Wave, memories: &mut Memories<'_>) -> Executed {
    if Transfer::of(step).move_rows::<false>(wave, memories)? {
        Ok(())
    } else {
        out_of_line(store, step, wave, memories)
    }
}

/// Keeps a rare path's stack frame out of its caller.
#[inline(never)]
fn out_of_line(handler: Handler, step: &Step, wave: &mut Wave, memories: &mut Memories<'_>) -> Executed {
    handler(step, wave, memories)
}

/// Loads one or two bytes, and extends them to a dword or to one half of it.
#[inline(always)]
fn load_narrow(step: &Step, wave: &mut Wave, memories: &mut Memories<'_>) -> Executed {
    let transfer = Transfer::of(step);
    let lanes = transfer.load_into(Slot::TEMPORARY, wave, memories)?;
    let (mask, shift) = transfer.half.map_or((u32::MAX, 0), |half| (0xffff, half_shift(half)));
    wave.at_mut(Slot::TEMPORARY).rearrange(lanes, |bits| (transfer.extended(bits) & mask) << shift);
    if transfer.keeps_other_half {
        let loaded = wave.at(Slot::TEMPORARY).clone();
        wave.at_mut(transfer.data).merge(&loaded, 0xffff << shift, lanes);
    } else {
        wave.copy_slot(transfer.data, Slot::TEMPORARY, lanes);
    }
    Ok(())
}

fn store_high_half(step: &Step, wave: &mut Wave, memories: &mut Memories<'_>) -> Executed {
    let (transfer, lanes) = (Transfer::of(step), wave.active()?);
    wave.copy_slot(Slot::TEMPORARY, transfer.data, lanes);
    wave.at_mut(Slot::TEMPORARY).rearrange(lanes, |bits| bits >> 16);
    transfer.store_from(Slot::TEMPORARY, wave, memories)
}
