//! The gap that each use of a matrix instruction's registers needs. It grows with the time that the instruction takes.

use lanefuzz_isa::Processor;

use crate::program::{Footprint, Traits};

/// What the result of a 16-pass MFMA needs on gfx950.
pub(super) const LONGEST_MATRIX_GAP: u8 = 20;

/// What the result of a slow WMMA needs on gfx1250.
pub(super) const LONGEST_WMMA_GAP: u8 = 9;

fn is_gfx950(processor: Processor) -> bool {
    processor.base() == Processor::GFX950
}

fn is_double(mfma: &Footprint) -> bool {
    mfma.traits.contains(Traits::DOUBLE_MFMA)
}

fn is_narrow(mfma: &Footprint) -> bool {
    mfma.traits.contains(Traits::NARROW_MFMA)
}

/// From gfx90a, how long the whole result takes to reach its registers.
fn until_written(mfma: &Footprint, processor: Processor) -> u8 {
    let passes = mfma.passes;
    match processor.is_gfx94x() {
        _ if is_double(mfma) && passes == 4 => 6,
        true if !is_double(mfma) && !is_narrow(mfma) => passes + 2,
        true if is_narrow(mfma) && is_gfx950(processor) && passes > 2 => passes + 4,
        _ => passes + 3,
    }
}

pub(super) fn before_addend(first: &Footprint, second: &Footprint, processor: Processor) -> u8 {
    let is_same_tuple = first.vector_writes[0] == second.addend();
    let passes = first.passes;
    if !processor.has_unified_agprs() {
        return if is_same_tuple { 0 } else { 2 };
    }
    if is_same_tuple {
        // A chain on one tuple is forwarded, unless the first link is too short for that.
        return match passes {
            4 if is_double(first) && is_double(second) && second.passes == 4 => 4,
            2 if processor.is_gfx94x() => 2,
            _ => 0,
        };
    }
    // These read their addend late enough for a result of any other kind.
    let reads_late = if processor.is_gfx94x() { is_narrow(second) } else { !is_double(second) };
    match (is_double(first), processor.is_gfx94x()) {
        (true, _) if reads_late => 0,
        (true, _) => passes + u8::from(passes > 4),
        (false, false) => passes + u8::from(is_double(second)),
        (false, true) if is_narrow(first) => passes + 1 + u8::from(is_gfx950(processor) && (reads_late || passes > 2)),
        (false, true) if reads_late => 0,
        (false, true) => passes,
    }
}

pub(super) fn before_factor(first: &Footprint, _: &Footprint, processor: Processor) -> u8 {
    if processor.has_unified_agprs() { until_written(first, processor) } else { 4 }
}

pub(super) fn before_valu_read(first: &Footprint, _: &Footprint, processor: Processor) -> u8 {
    if processor.has_unified_agprs() { until_written(first, processor) } else { first.passes + 2 }
}

pub(super) fn before_memory_read(first: &Footprint, _: &Footprint, processor: Processor) -> u8 {
    match first.passes {
        4 if is_double(first) => 9,
        _ if is_double(first) => 18,
        _ => until_written(first, processor),
    }
}

pub(super) fn before_overwrite(first: &Footprint, _: &Footprint, processor: Processor) -> u8 {
    if processor.has_unified_agprs() { until_written(first, processor) } else { first.passes - 1 }
}

pub(super) fn before_addend_overwrite(first: &Footprint, _: &Footprint, processor: Processor) -> u8 {
    match processor.has_unified_agprs() {
        false => first.passes.saturating_sub(3),
        true if is_double(first) || processor.is_gfx94x() && !is_narrow(first) => 0,
        true => first.passes - 1,
    }
}

/// The VALUs that can run beside a WMMA of gfx1250: the fewest that any LLVM leaves.
pub(super) fn beside_wmma(first: &Footprint, _: &Footprint, _: Processor) -> u8 {
    match first.traits {
        traits if traits.contains(Traits::SLOW_WMMA) => 8,
        traits if traits.contains(Traits::QUICK_WMMA) => 1,
        _ => 4,
    }
}

pub(super) fn between_wmmas(first: &Footprint, second: &Footprint, processor: Processor) -> u8 {
    beside_wmma(first, second, processor) + 1
}
