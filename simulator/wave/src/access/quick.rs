//! The quick handlers of loads and stores: one dword of a spill slot, or consecutive dwords of global memory or LDS.
//!
//! The shortcut's result is the data register, whichever way it moves, and its constant is the immediate offset.

use lanefuzz_isa::{Reg, WaveSize};

use super::address::Address;
use super::descriptor::describes_scratch;
use super::flat::{Pointers, Sum};
use super::transfer::Transfer;
use crate::chain::{Quick, all_lanes};
use crate::dispatch::address::SHARED_APERTURE;
use crate::lanes::{self, HALF, Half, first_lane, has_lane};
use crate::memory::{Memories, PrivateMemory};
use crate::number::{join, split};
use crate::scalars::Near;
use crate::shortcut::{Lookup, Shortcut};
use crate::simd::vector_quick;
use crate::source::Source;
use crate::step::Builder;
use crate::vector::Vector;
use crate::wave::Wave;

pub(super) fn build(builder: Builder, transfer: &Transfer, is_load: bool) -> (Option<Quick>, Shortcut) {
    macro_rules! either_way {
        ($find:ident, $load:ident, $store:ident) => {
            match is_load {
                true => vector_quick!(builder, |step, wave, memories| $load::<HALVES>(
                    $find::<HALVES>(&step.shortcut, wave, memories, false),
                    &step.shortcut,
                    wave
                )),
                false => vector_quick!(builder, |step, wave, memories| $store::<HALVES>(
                    $find::<HALVES>(&step.shortcut, wave, memories, true),
                    &step.shortcut,
                    wave
                )),
            }
        };
    }
    let (scalar, vector) =
        (|reg: Reg| Lookup::single(Source::Scalar(reg.index())), |slot| Lookup::single(Source::Vector(slot)));
    let (quick, immediate, operands): (_, i64, _) = match transfer.address {
        _ if transfer.bytes != 4 => return (None, Shortcut::NONE),
        Address::Scratch(address) if transfer.address.is_uniform() && !address.meets_erratum() => {
            let offset = address.scalar.map_or(Lookup::constant([0; 2]), scalar);
            (either_way!(flat_slot, reload, spill), address.immediate.into(), [offset, Lookup::NONE, Lookup::NONE])
        }
        Address::Buffer(ref buffer) if buffer.is_uniform() && buffer.may_be_scratch() => {
            let operands =
                [Lookup::single(buffer.scalar_offset), scalar(buffer.descriptor), scalar(buffer.descriptor.dword(2))];
            (either_way!(buffer_slot, reload, spill), buffer.immediate.into(), operands)
        }
        Address::Based { base, offsets, immediate }
        | Address::Sum(Sum { base: Some(base), slot: offsets, scale: 1, immediate, .. }) => {
            (either_way!(based_row, load, store), immediate.into(), [vector(offsets), scalar(base), Lookup::NONE])
        }
        Address::Pointers(Pointers { slot: pointers, immediate, drops_immediate: false, .. })
        | Address::Sum(Sum { base: None, slot: pointers, immediate, .. }) => (
            either_way!(pointed_row, load, store),
            immediate.into(),
            [vector(pointers), vector(pointers.plus(1)), Lookup::NONE],
        ),
        Address::Lds { offsets, immediate, is_limited: false } => {
            (either_way!(lds_row, load, store), immediate.into(), [vector(offsets), Lookup::NONE, Lookup::NONE])
        }
        _ => return (None, Shortcut::NONE),
    };
    (quick, Shortcut::new(vector(transfer.data).with_constant(split(immediate as u64)), operands))
}

#[inline(always)]
fn plus_immediate(address: u64, shortcut: &Shortcut) -> u64 {
    address.wrapping_add(join(shortcut.result.constant))
}

#[inline(always)]
fn flat_slot<'a, const HALVES: usize>(
    shortcut: &Shortcut,
    wave: &Wave,
    memories: &'a mut Memories<'_>,
    _: bool,
) -> Option<&'a mut Vector> {
    let PrivateMemory::Swizzled(scratch) = &mut memories.private else { return None };
    (wave.pair_at(Near::of(Reg::FLAT_SCRATCH)).get()? == scratch.base()).then_some(())?;
    scratch.ordinary_row(plus_immediate(join(shortcut.operands[0].uniform(wave, 1)?), shortcut))
}

#[inline(always)]
fn buffer_slot<'a, const HALVES: usize>(
    shortcut: &Shortcut,
    wave: &Wave,
    memories: &'a mut Memories<'_>,
    _: bool,
) -> Option<&'a mut Vector> {
    let PrivateMemory::Swizzled(scratch) = &mut memories.private else { return None };
    let size = if HALVES == 1 { WaveSize::W32 } else { WaveSize::W64 };
    let descriptor = [join(shortcut.operands[1].uniform(wave, 2)?), join(shortcut.operands[2].uniform(wave, 2)?)];
    let [offset, _] = shortcut.operands[0].uniform(wave, 1)?;
    (describes_scratch(descriptor, scratch.base(), size) && offset.is_multiple_of(4 * size.lanes())).then_some(())?;
    scratch.ordinary_row(plus_immediate((offset >> size.log2()).into(), shortcut))
}

#[inline(always)]
fn reload<const HALVES: usize>(slot: Option<&mut Vector>, shortcut: &Shortcut, wave: &mut Wave) -> Option<()> {
    let exec = wave.quick_exec;
    shortcut.result.vectors_mut(wave, 1)?[0].write_halves(slot?.defined_halves::<HALVES>(exec)?, exec)
}

#[inline(always)]
fn spill<const HALVES: usize>(slot: Option<&mut Vector>, shortcut: &Shortcut, wave: &Wave) -> Option<()> {
    slot?.write_halves(defined::<HALVES>(&shortcut.result, wave)?, wave.quick_exec)
}

#[inline(always)]
fn defined<'a, const HALVES: usize>(lookup: &Lookup, wave: &'a Wave) -> Option<&'a [Half; HALVES]> {
    lookup.vectors::<1>(wave)?[0].defined_halves(wave.quick_exec)
}

/// What lane 0 would hold, if each active lane holds `stride` more than the one before it.
#[inline(always)]
fn progression<const HALVES: usize>(lookup: &Lookup, wave: &Wave, stride: u32) -> Option<u32> {
    let (halves, exec) = (defined::<HALVES>(lookup, wave)?, wave.quick_exec);
    let start = |lane: usize| halves.as_flattened()[lane].wrapping_sub(stride * lane as u32);
    let (first, mut strays) = (start(first_lane(exec) % (HALVES * HALF)), 0);
    if exec == all_lanes(HALVES) {
        for lane in 0..HALVES * HALF {
            strays |= start(lane) ^ first;
        }
        return (strays == 0).then_some(first);
    }
    for index in 0..HALVES {
        for lane in 0..HALF {
            strays |= (start(index * HALF + lane) ^ first)
                & u32::from(has_lane((exec >> (index * HALF)) as u32, lane)).wrapping_neg();
        }
    }
    (strays == 0 && exec != 0).then_some(first)
}

/// The offset of a row of consecutive dwords. One that wraps, within the row or before it, has its top bit set.
#[inline(always)]
fn row_offset<const HALVES: usize>(shortcut: &Shortcut, wave: &Wave) -> Option<u64> {
    let offset = progression::<HALVES>(&shortcut.operands[0], wave, 4)?;
    (offset as i32 >= 0).then_some(plus_immediate(offset.into(), shortcut))
}

#[inline(always)]
fn based_row<'a, const HALVES: usize>(
    shortcut: &Shortcut,
    wave: &Wave,
    memories: &'a mut Memories<'_>,
    storing: bool,
) -> Option<&'a mut [u8]> {
    let address = join(shortcut.operands[1].uniform(wave, 2)?).wrapping_add(row_offset::<HALVES>(shortcut, wave)?);
    global_row::<HALVES>(address, wave, memories, storing)
}

#[inline(always)]
fn pointed_row<'a, const HALVES: usize>(
    shortcut: &Shortcut,
    wave: &Wave,
    memories: &'a mut Memories<'_>,
    storing: bool,
) -> Option<&'a mut [u8]> {
    let base = u64::from(progression::<HALVES>(&shortcut.operands[1], wave, 0)?) << 32;
    (base < SHARED_APERTURE).then_some(())?;
    global_row::<HALVES>(base.wrapping_add(row_offset::<HALVES>(shortcut, wave)?), wave, memories, storing)
}

#[inline(always)]
fn global_row<'a, const HALVES: usize>(
    address: u64,
    wave: &Wave,
    memories: &'a mut Memories<'_>,
    storing: bool,
) -> Option<&'a mut [u8]> {
    // A fork would mark the dwords of inactive lanes too, and those may be another workgroup's.
    if wave.quick_exec != all_lanes(HALVES) && memories.global.is_fork() {
        return None;
    }
    memories.global.ordinary_bytes(address, 4 * HALVES * HALF, storing)
}

#[inline(always)]
fn lds_row<'a, const HALVES: usize>(
    shortcut: &Shortcut,
    wave: &Wave,
    memories: &'a mut Memories<'_>,
    storing: bool,
) -> Option<&'a mut [u8]> {
    memories.lds.ready()?.ordinary_bytes(row_offset::<HALVES>(shortcut, wave)?, 4 * HALVES * HALF, storing)
}

#[inline(always)]
fn dwords<const HALVES: usize>(bytes: &[u8]) -> [Half; HALVES] {
    let mut halves = [[0; HALF]; HALVES];
    for lane in 0..HALVES * HALF {
        halves.as_flattened_mut()[lane] = u32::from_le_bytes(bytes.as_chunks().0[lane]);
    }
    halves
}

#[inline(always)]
fn put_dwords<const HALVES: usize>(bytes: &mut [u8], halves: &[Half; HALVES]) {
    for lane in 0..HALVES * HALF {
        bytes.as_chunks_mut().0[lane] = halves.as_flattened()[lane].to_le_bytes();
    }
}

#[inline(always)]
fn load<const HALVES: usize>(row: Option<&mut [u8]>, shortcut: &Shortcut, wave: &mut Wave) -> Option<()> {
    let exec = wave.quick_exec;
    shortcut.result.vectors_mut(wave, 1)?[0].write_halves(&dwords::<HALVES>(row?), exec)
}

#[inline(always)]
fn store<const HALVES: usize>(row: Option<&mut [u8]>, shortcut: &Shortcut, wave: &Wave) -> Option<()> {
    let (row, data, exec) = (row?, *defined::<HALVES>(&shortcut.result, wave)?, wave.quick_exec);
    if exec == all_lanes(HALVES) {
        put_dwords(row, &data);
    } else {
        let mut merged = dwords::<HALVES>(row);
        for index in 0..HALVES {
            lanes::mix_half(&mut merged[index], &data[index], (exec >> (index * HALF)) as u32);
        }
        put_dwords(row, &merged);
    }
    Some(())
}
