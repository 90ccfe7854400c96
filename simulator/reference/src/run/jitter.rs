//! Moves floating-point numbers by a unit in their last place.

use crate::plan::jitter::Numbers;
use crate::stop::Outcome;
use lanefuzz_isa::Reg;
use lanefuzz_wave::{Memory, Wave, Word, lanes_of};

/// Moves the `numbers` of `reg` in the active lanes. `seed` chooses the way for each.
pub(super) fn apply(wave: &mut Wave, reg: Reg, numbers: Numbers, seed: u32) -> Outcome {
    let lanes = if reg.is_scalar() { 1 } else { wave.active()? };
    // A carry out of the lower dword of a double is too rare to matter.
    let dwords = if matches!(numbers, Numbers::Double) { 1 } else { reg.dwords() };
    for (dword, unit) in (0..dwords).zip(reg.units()) {
        for lane in lanes_of(lanes) {
            let Some(bits) = wave.lane(unit, lane).get() else { continue };
            let noise = Memory::seeded_dword(seed.into(), u64::from(dword) << 8 | (lane as u64) << 2);
            let word = Word::defined(moved(bits, numbers, noise));
            if reg.is_scalar() {
                wave.set_scalar(unit, word);
            } else {
                wave.vector_mut(unit).set_lane(lane, word);
            }
        }
    }
    Ok(())
}

fn moved(bits: u32, numbers: Numbers, noise: u32) -> u32 {
    let step = |noise: u32| (noise % 3) as i32 - 1;
    // No rounding leads away from a zero or an infinity, and the largest number has no finite one above it.
    let moved_below = |bits: u32, sign: u32, infinity: u32, noise: u32| {
        let is_finite = (1..infinity - 1).contains(&(bits & !sign));
        if is_finite { bits.wrapping_add_signed(step(noise)) } else { bits }
    };
    let half = |bits: u32, is_chosen: bool, noise: u32| {
        // Half precision's infinity is an ordinary number in bfloat16, but one too large to be common.
        if is_chosen { moved_below(bits, 1 << 15, 0x7c00, noise) } else { bits }
    };
    match numbers {
        Numbers::Halves { low, high } => half(bits & 0xffff, low, noise) | half(bits >> 16, high, noise >> 16) << 16,
        Numbers::Singles => moved_below(bits, 1 << 31, 0x7f80_0000, noise),
        Numbers::Double => moved_below(bits, 0, u32::MAX, noise),
    }
}
