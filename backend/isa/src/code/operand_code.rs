//! The numbers by which machine code names registers.

use crate::{Feature, Generation, Processor, Reg, RegFile, VgprBanks};

/// In the first source: DPP8 controls follow.
pub(super) const DPP8: u32 = 233;
/// The same, and inactive lanes can be read.
pub(super) const DPP8_FETCH_INACTIVE: u32 = 234;
/// In the first source: SDWA controls follow.
pub(super) const SDWA: u32 = 249;
/// In the first source: DPP controls follow.
pub(super) const DPP: u32 = 250;
pub(super) const LITERAL64: u32 = 254;
pub(super) const LITERAL: u32 = 255;
pub(super) const FIRST_VECTOR: u32 = 256;
pub(super) const EXEC: u32 = 126;
/// In a flat instruction's base: no register.
pub(super) const OFF: u32 = 127;
/// From gfx11, this bit of a 16-bit operand's VGPR number picks the high half.
pub(super) const HIGH_HALF: u32 = 128;

/// Values that can only be read, at 32 or 64 bits.
const SOURCES: [(u32, Reg); 7] = [
    (235, Reg::SHARED_BASE),
    (236, Reg::SHARED_LIMIT),
    (237, Reg::PRIVATE_BASE),
    (238, Reg::PRIVATE_LIMIT),
    (251, Reg::VCCZ),
    (252, Reg::EXECZ),
    (253, Reg::SCC),
];

/// Before gfx10, `FLAT_SCRATCH` and `XNACK_MASK` have these codes, and they lie side by side in [`Reg`] too.
const GFX9_SPECIALS: std::ops::Range<u32> = 102..106;

/// Before this code, gfx8 has the addresses of the trap handler and of its memory, where later ones have `ttmp0` to `ttmp3`.
const GFX8_TTMPS: u32 = 112;
const TTMPS: u32 = 108;
const FLAT_SCRATCH_BASE: u32 = 230;

fn first_ttmp(processor: Processor) -> u32 {
    if processor.generation() == Generation::Gfx8 { GFX8_TTMPS } else { TTMPS }
}

fn has_source(source: Reg, processor: Processor) -> bool {
    match source {
        Reg::SCC | Reg::VCCZ | Reg::EXECZ => true,
        _ => processor.has(Feature::ApertureRegisters),
    }
}

fn m0(processor: Processor) -> u32 {
    if processor.generation() >= Generation::Gfx11 { 125 } else { 124 }
}

/// The code of the null register, or before gfx10, which has none, the code that stands for no base.
pub(super) fn null(processor: Processor) -> u32 {
    match processor.generation() {
        Generation::Gfx8 | Generation::Gfx9 => OFF,
        Generation::Gfx10 => 125,
        _ => 124,
    }
}

/// The code of a register, if the processor has it and the tuple is aligned.
pub(super) fn of_register(reg: Reg, processor: Processor) -> Option<u32> {
    if !reg.is_scalar() {
        let count = if reg.file() == RegFile::Vector { processor.vgpr_count() } else { processor.agpr_count() };
        let is_aligned = reg.dwords() == 1 || !processor.needs_aligned_tuples() || reg.index().is_multiple_of(2);
        // A tuple may run on into the next bank.
        return (reg.index() < VgprBanks::SIZE && reg.end() <= count && is_aligned).then(|| FIRST_VECTOR + reg.index());
    }
    let code = match reg.dword(0) {
        Reg::M0 => m0(processor),
        Reg::NULL => null(processor),
        first if first.is_ttmp() => first.index() - TTMPS + first_ttmp(processor),
        first if Reg::FLAT_SCRATCH_BASE.contains(first) => {
            FLAT_SCRATCH_BASE + first.index() - Reg::FLAT_SCRATCH_BASE.index()
        }
        first if first.index() < Reg::FLAT_SCRATCH.index() => first.index(),
        first if first.index() < Reg::SCC.index() => GFX9_SPECIALS.start + first.index() - Reg::FLAT_SCRATCH.index(),
        first => SOURCES.iter().find(|source| source.1.dword(0) == first)?.0,
    };
    (scalar(code, reg.dwords(), processor) == Some(reg)).then_some(code)
}

/// The scalar register of this width with this code.
pub(super) fn scalar(code: u32, dwords: u32, processor: Processor) -> Option<Reg> {
    let within = |whole: Reg, offset: u32| {
        let is_aligned = offset & (dwords.next_power_of_two().min(4) - 1) == 0;
        (is_aligned && offset + dwords <= whole.dwords()).then(|| whole.slice(offset, dwords))
    };
    match code {
        _ if code < processor.sgpr_count() => within(Reg::sgprs(0, processor.sgpr_count()), code),
        102 | 103 => within(Reg::FLAT_SCRATCH, code - GFX9_SPECIALS.start),
        104 | 105 => within(Reg::XNACK_MASK, code - 104),
        106 | 107 => within(Reg::VCC, code - 106),
        TTMPS..124 => {
            let first = first_ttmp(processor);
            within(Reg::ttmp(0).slice(0, 124 - first), code.checked_sub(first)?)
        }
        230 | 231 if processor.has(Feature::GlobalScratch) => within(Reg::FLAT_SCRATCH_BASE, code - FLAT_SCRATCH_BASE),
        126 | 127 => within(Reg::EXEC, code - EXEC),
        _ if code == m0(processor) => within(Reg::M0, 0),
        _ if code == null(processor) => within(Reg::NULL64, 0),
        _ => within(SOURCES.iter().find(|source| source.0 == code && has_source(source.1, processor))?.1, 0),
    }
}
