//! The quick handlers for consecutive dwords of global memory or LDS, with every lane on.

use super::{Form, defined, plus_immediate};
use crate::chain::{self, Quick, all_lanes};
use crate::dispatch::address::SHARED_APERTURE;
use crate::lanes::{HALF, Half};
use crate::memory::Memories;
use crate::number::join;
use crate::shortcut::Shortcut;
use crate::simd::vector_handler;
use crate::step::Builder;
use crate::wave::Wave;

pub(super) fn handler(builder: Builder, form: Form, bytes: u32, is_load: bool) -> Option<Quick> {
    macro_rules! by {
        ($transfer:ident, $form:ident) => {
            vector_handler!(builder, |steps, wave, memories| {
                let [step, rest @ ..] = steps else { return Ok(()) };
                if $transfer::<HALVES>(Form::$form, &step.shortcut, wave, memories).is_none() {
                    std::hint::cold_path();
                    return (step.second)(steps, wave, memories);
                }
                chain::next(rest, wave, memories)
            })
        };
    }
    match (form, is_load) {
        _ if bytes != 4 => None,
        (Form::Based | Form::SignedBased, true) => by!(load, Based),
        (Form::Based | Form::SignedBased, false) => by!(store, Based),
        (Form::Pointers, true) => by!(load, Pointers),
        (Form::Pointers, false) => by!(store, Pointers),
        (Form::Lds, true) => by!(load, Lds),
        (Form::Lds, false) => by!(store, Lds),
        _ => None,
    }
}

/// What lane 0 holds, if that is below 2^31 and each lane holds `stride` more than the one before it.
#[inline(always)]
fn progression<const HALVES: usize>(halves: &[Half; HALVES], stride: u32) -> Option<u32> {
    let row = halves.as_flattened();
    let (first, mut is_stray) = (row[0] & i32::MAX as u32, false);
    for (lane, &bits) in row.iter().enumerate() {
        is_stray |= bits != first + stride * lane as u32;
    }
    (!is_stray).then_some(first)
}

#[inline(always)]
fn row<'a, const HALVES: usize>(
    form: Form,
    shortcut: &Shortcut,
    wave: &Wave,
    memories: &'a mut Memories<'_>,
    storing: bool,
) -> Option<&'a mut [[u8; 4]]> {
    (wave.quick_exec == all_lanes(HALVES)).then_some(())?;
    let offsets = defined::<HALVES>(&shortcut.operands[0], wave)?;
    // A row that wraps, or whose offsets may be negative, starts with its top bit set.
    let first = progression(offsets, 4)?;

    let (memory, base) = match form {
        Form::Lds => (memories.lds.ready()?, 0),
        Form::Pointers => {
            let high = defined::<HALVES>(&shortcut.operands[1], wave)?;
            let base = u64::from(progression(high, 0)?) << 32;
            (&mut *memories.global, (base < SHARED_APERTURE).then_some(base)?)
        }
        _ => (&mut *memories.global, join(shortcut.operands[1].uniform(wave, 2)?)),
    };
    let address = plus_immediate(base.wrapping_add(first.into()), shortcut);
    Some(memory.ordinary_bytes(address, 4 * HALVES * HALF, storing)?.as_chunks_mut().0)
}

#[inline(always)]
fn load<const HALVES: usize>(
    form: Form,
    shortcut: &Shortcut,
    wave: &mut Wave,
    memories: &mut Memories<'_>,
) -> Option<()> {
    let row = row::<HALVES>(form, shortcut, wave, memories, false)?;
    let mut halves = [[0; HALF]; HALVES];
    #[allow(clippy::needless_range_loop, reason = "zipping the lanes makes the loop of spills 4% slower")]
    for lane in 0..HALVES * HALF {
        halves.as_flattened_mut()[lane] = u32::from_le_bytes(row[lane]);
    }
    shortcut.result.vectors_mut(wave, 1)?[0].overwrite(&halves);
    Some(())
}

#[inline(always)]
fn store<const HALVES: usize>(form: Form, shortcut: &Shortcut, wave: &Wave, memories: &mut Memories<'_>) -> Option<()> {
    let row = row::<HALVES>(form, shortcut, wave, memories, true)?;
    let halves = *defined::<HALVES>(&shortcut.result, wave)?;
    #[allow(clippy::needless_range_loop, reason = "zipping the lanes makes the loop of spills 4% slower")]
    for lane in 0..HALVES * HALF {
        row[lane] = halves.as_flattened()[lane].to_le_bytes();
    }
    Some(())
}
