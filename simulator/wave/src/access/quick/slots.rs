//! The quick handlers for whole dwords of swizzled scratch: spill slots, and the elements of short arrays.

use lanefuzz_isa::{Reg, WaveSize};

use super::{Form, defined, plus_immediate};
use crate::access::descriptor::describes_scratch;
use crate::access::transfer::Transfer;
use crate::chain::Quick;
use crate::lanes::{HALF, Half, ZEROS, has_lane};
use crate::memory::{Memories, PrivateMemory, Scratch};
use crate::number::join;
use crate::scalars::Near;
use crate::shortcut::Shortcut;
use crate::simd::vector_quick;
use crate::step::{Builder, Step};
use crate::wave::Wave;

/// Finding more rows than this takes as long as finding one for each lane.
const MOST_ROWS: usize = 16;

pub(super) fn handler(builder: Builder, form: Form, bytes: u32, is_load: bool) -> Option<Quick> {
    macro_rules! by {
        ($transfer:ident, $slot:ident, $dwords:expr) => {
            vector_quick!(builder, |step, wave, memories| match $slot::<HALVES>(&step.shortcut, wave, memories) {
                Some(slot) => $transfer::<HALVES>(slot, $dwords(step), &step.shortcut, wave),
                None => None,
            })
        };
    }
    match (form, bytes, is_load) {
        (_, ..4, _) => None,
        (Form::FlatSlot, 4, true) => by!(reload, flat_slot, one),
        (Form::FlatSlot, 4, false) => by!(spill, flat_slot, one),
        (Form::FlatSlot, _, true) => by!(reload, flat_slot, dwords),
        (Form::FlatSlot, _, false) => by!(spill, flat_slot, dwords),
        (Form::BufferSlot, 4, true) => by!(reload, buffer_slot, one),
        (Form::BufferSlot, 4, false) => by!(spill, buffer_slot, one),
        (Form::FlatScratch, 4, true) => {
            vector_quick!(builder, |step, wave, memories| load_element::<HALVES>(&step.shortcut, wave, memories))
        }
        _ => None,
    }
}

#[inline(always)]
fn one(_: &Step) -> usize {
    1
}

#[inline(always)]
fn dwords(step: &Step) -> usize {
    Transfer::of(step).bytes as usize / 4
}

/// The wave's scratch, if FLAT_SCRATCH points at it.
#[inline(always)]
fn flat_scratch<'a>(wave: &Wave, memories: &'a mut Memories<'_>) -> Option<&'a mut Scratch> {
    let PrivateMemory::Swizzled(scratch) = &mut memories.private else { return None };
    (wave.pair_at(Near::of(Reg::FLAT_SCRATCH)).get()? == scratch.base()).then_some(scratch)
}

#[inline(always)]
fn flat_slot<'a, const HALVES: usize>(
    shortcut: &Shortcut,
    wave: &Wave,
    memories: &'a mut Memories<'_>,
) -> Option<(&'a mut Scratch, u64)> {
    let [offset, _] = shortcut.operands[0].uniform(wave, 1)?;
    Some((flat_scratch(wave, memories)?, plus_immediate(offset.into(), shortcut)))
}

#[inline(always)]
fn buffer_slot<'a, const HALVES: usize>(
    shortcut: &Shortcut,
    wave: &Wave,
    memories: &'a mut Memories<'_>,
) -> Option<(&'a mut Scratch, u64)> {
    let PrivateMemory::Swizzled(scratch) = &mut memories.private else { return None };
    let size = if HALVES == 1 { WaveSize::W32 } else { WaveSize::W64 };
    let descriptor = [join(shortcut.operands[1].uniform(wave, 2)?), join(shortcut.operands[2].uniform(wave, 2)?)];
    let [offset, _] = shortcut.operands[0].uniform(wave, 1)?;
    (describes_scratch(descriptor, scratch.base(), size) && offset.is_multiple_of(4 * size.lanes())).then_some(())?;
    Some((scratch, plus_immediate((offset >> size.log2()).into(), shortcut)))
}

/// An access that would run off the end must trap with nothing moved.
#[inline(always)]
fn has_last_row(scratch: &Scratch, offset: u64, dwords: usize) -> bool {
    dwords == 1 || scratch.peek_ordinary(offset.wrapping_add(4 * dwords as u64 - 4)).is_some()
}

#[inline(always)]
fn reload<const HALVES: usize>(
    (scratch, offset): (&mut Scratch, u64),
    dwords: usize,
    shortcut: &Shortcut,
    wave: &mut Wave,
) -> Option<()> {
    let exec = wave.quick_exec;
    has_last_row(scratch, offset, dwords).then_some(())?;
    for (dword, register) in shortcut.result.vectors_mut(wave, dwords)?.iter_mut().enumerate() {
        let row = scratch.ordinary_row(offset + 4 * dword as u64)?;
        register.write_halves(row.defined_halves::<HALVES>(exec)?, exec)?;
    }
    Some(())
}

#[inline(always)]
fn spill<const HALVES: usize>(
    (scratch, offset): (&mut Scratch, u64),
    dwords: usize,
    shortcut: &Shortcut,
    wave: &mut Wave,
) -> Option<()> {
    let exec = wave.quick_exec;
    has_last_row(scratch, offset, dwords).then_some(())?;
    for (dword, register) in shortcut.result.vectors_mut(wave, dwords)?.iter().enumerate() {
        let row = scratch.ordinary_row(offset + 4 * dword as u64)?;
        row.write_halves(register.defined_halves::<HALVES>(exec)?, exec)?;
    }
    Some(())
}

/// Loads from a short array that is wholly defined.
#[inline(always)]
fn load_element<const HALVES: usize>(shortcut: &Shortcut, wave: &mut Wave, memories: &mut Memories<'_>) -> Option<()> {
    let (scratch, exec) = (flat_scratch(wave, memories)?, wave.quick_exec);
    let offsets = defined::<HALVES>(&shortcut.operands[0], wave)?;
    let [shared, _] = shortcut.operands[1].uniform(wave, 1)?;
    let start = plus_immediate(shared.into(), shortcut);
    // The complete handler knows the erratum of a carry out of the low two bits.
    start.is_multiple_of(4).then_some(())?;

    let (least, greatest) = aligned_bounds(offsets, exec)?;
    let mut rows = [&ZEROS; MOST_ROWS];
    for (element, row) in rows.get_mut(..=(greatest - least) as usize / 4)?.iter_mut().enumerate() {
        let vector = scratch.peek_ordinary(start.wrapping_add(u64::from(least) + 4 * element as u64))?;
        *row = (vector.tainted() & exec == 0).then_some(vector.bits())?;
    }
    let mut loaded = [[0; HALF]; HALVES];
    for (lane, offset) in offsets.as_flattened().iter().enumerate() {
        loaded.as_flattened_mut()[lane] = rows[offset.wrapping_sub(least) as usize / 4 % MOST_ROWS][lane];
    }
    shortcut.result.vectors_mut(wave, 1)?[0].write_halves(&loaded, exec)
}

/// The least and the greatest offset of the active lanes, if there are any, and all are multiples of four.
#[inline(always)]
fn aligned_bounds<const HALVES: usize>(offsets: &[Half; HALVES], exec: u64) -> Option<(u32, u32)> {
    let (mut least, mut greatest, mut any) = (u32::MAX, 0, 0);
    for (index, half) in offsets.iter().enumerate() {
        for (lane, &offset) in half.iter().enumerate() {
            let take = u32::from(has_lane((exec >> (index * HALF)) as u32, lane)).wrapping_neg();
            (least, greatest, any) = (least.min(offset | !take), greatest.max(offset & take), any | offset & take);
        }
    }
    (exec != 0 && any.is_multiple_of(4)).then_some((least, greatest))
}
