//! Processors, and the questions that the rest of the program asks about them. The answers are data, in [`models`].

mod feature;
mod models;

pub use feature::{Feature, Generation};

use std::fmt;
use std::ops::RangeInclusive;

use crate::{Op, RegFile, ScratchMode, VgprBanks, WaveSize};
use models::{ALIASES, Isa, MODELS, Model, UNSUPPORTED};

/// A GPU model, such as gfx90a.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Processor(u8);

impl Processor {
    /// Fiji and Polaris.
    pub const GFX803: Self = Self(Isa::Gfx803 as u8);
    /// Vega 10.
    pub const GFX900: Self = Self(Isa::Gfx900 as u8);
    /// Vega 20.
    pub const GFX906: Self = Self(Isa::Gfx906 as u8);
    /// CDNA 1.
    pub const GFX908: Self = Self(Isa::Gfx908 as u8);
    /// CDNA 2.
    pub const GFX90A: Self = Self(Isa::Gfx90a as u8);
    /// CDNA 3.
    pub const GFX942: Self = Self(Isa::Gfx942 as u8);
    /// CDNA 4.
    pub const GFX950: Self = Self(Isa::Gfx950 as u8);
    /// RDNA 1.
    pub const GFX1010: Self = Self(Isa::Gfx1010 as u8);
    /// RDNA 2.
    pub const GFX1030: Self = Self(Isa::Gfx1030 as u8);
    /// RDNA 3.
    pub const GFX1100: Self = Self(Isa::Gfx1100 as u8);
    /// RDNA 3.5.
    pub const GFX1150: Self = Self(Isa::Gfx1150 as u8);
    /// RDNA 4.
    pub const GFX1200: Self = Self(Isa::Gfx1200 as u8);
    /// CDNA 5.
    pub const GFX1250: Self = Self(Isa::Gfx1250 as u8);

    /// How many instruction sets there are.
    pub(crate) const DISTINCT: usize = Isa::Gfx1250 as usize + 1;

    /// Every processor, siblings included.
    pub fn all() -> impl Iterator<Item = Self> + Clone {
        (0..MODELS.len() as u8).map(Self)
    }

    /// One processor for each instruction set.
    pub fn distinct() -> impl Iterator<Item = Self> + Clone {
        Self::all().take(Self::DISTINCT)
    }

    /// The processor with this `-mcpu` name, such as `gfx803` or `fiji`.
    pub fn from_name(name: &str) -> Option<Self> {
        let name = without_alias(name);
        Self::all().find(|processor| processor.name() == name)
    }

    /// The processor with this value in the low byte of an ELF header's flags.
    pub fn from_elf_machine(machine: u8) -> Option<Self> {
        Self::all().find(|processor| processor.elf_machine() == machine)
    }

    #[inline]
    fn model(self) -> &'static Model {
        &MODELS[usize::from(self.0)]
    }

    #[inline]
    fn isa(self) -> Isa {
        self.model().isa
    }

    /// The position of this processor's instruction set in [`Processor::distinct`].
    #[inline]
    pub(crate) fn isa_index(self) -> usize {
        self.isa() as usize
    }

    /// The `-mcpu` name.
    pub fn name(self) -> &'static str {
        self.model().name
    }

    /// The member of [`Processor::distinct`] that has the same instruction set.
    pub fn base(self) -> Self {
        Self(self.isa() as u8)
    }

    /// The low byte of an ELF header's flags.
    pub fn elf_machine(self) -> u8 {
        self.model().elf_machine
    }

    /// Whether this major release of LLVM knows the processor.
    pub fn is_known_to(self, release: u32) -> bool {
        let [first, last] = self.model().releases;
        (first..=last).contains(&release)
    }

    /// Whether it has this feature.
    #[inline]
    pub fn has(self, feature: Feature) -> bool {
        self.model().features.has(feature)
    }

    /// The family of encodings.
    #[inline]
    pub fn generation(self) -> Generation {
        self.model().generation
    }

    /// Whether it is of gfx8 or gfx9, whose SIMDs take four clocks over a wave and leave most hazards to the compiler.
    #[inline]
    pub fn is_gcn(self) -> bool {
        !self.has_wave32()
    }

    /// Whether it runs waves of 32 lanes, as all do from gfx10 on.
    #[inline]
    pub fn has_wave32(self) -> bool {
        self.has(Feature::Wave32)
    }

    /// Whether it runs waves of this size.
    pub fn runs(self, wave: WaveSize) -> bool {
        self.has(if wave == WaveSize::W32 { Feature::Wave32 } else { Feature::Wave64 })
    }

    /// Its wave sizes, the default first.
    pub(crate) fn waves(self) -> impl Iterator<Item = WaveSize> + Clone {
        [WaveSize::W32, WaveSize::W64].into_iter().filter(move |&wave| self.runs(wave))
    }

    /// The wave size that LLVM picks unless told.
    pub fn default_wave(self) -> WaveSize {
        if self.has_wave32() { WaveSize::W32 } else { WaveSize::W64 }
    }

    /// How many SGPRs an instruction can name, apart from VCC and the other special registers.
    pub fn sgpr_count(self) -> u32 {
        if self.has_wave32() { 106 } else { 102 }
    }

    /// How many VGPRs a wave can have.
    #[inline]
    pub fn vgpr_count(self) -> u32 {
        VgprBanks::SIZE * if self.has(Feature::VgprBanks) { VgprBanks::COUNT } else { 1 }
    }

    /// How many AGPRs an instruction can name.
    pub fn agpr_count(self) -> u32 {
        if self.has_agprs() { RegFile::Accumulator.physical_count() } else { 0 }
    }

    /// Whether there are accumulator registers.
    pub fn has_agprs(self) -> bool {
        self.has(Feature::Agprs)
    }

    /// Whether AGPRs and VGPRs share one allocation, and memory instructions take AGPRs as data.
    #[inline]
    pub fn has_unified_agprs(self) -> bool {
        self.has(Feature::UnifiedAgprs)
    }

    /// Whether VGPR and AGPR tuples must start at an even register.
    #[inline]
    pub fn needs_aligned_tuples(self) -> bool {
        self.has(Feature::AlignedTuples)
    }

    /// Whether this is CDNA 3 or 4, with its own cache bits and hazards.
    #[inline]
    pub fn is_gfx94x(self) -> bool {
        self.has(Feature::Cdna3)
    }

    /// Whether the hardware sets `FLAT_SCRATCH`, so that no prologue does and MUBUF scratch is not used.
    pub fn has_architected_flat_scratch(self) -> bool {
        self.has(Feature::ArchitectedFlatScratch)
    }

    /// Whether workgroup IDs arrive in `ttmp9` and `ttmp7` rather than in SGPRs.
    pub fn has_architected_sgprs(self) -> bool {
        self.has(Feature::ArchitectedSgprs)
    }

    /// Whether the three work-item IDs arrive packed in `v0`.
    pub fn has_packed_work_item_ids(self) -> bool {
        self.has(Feature::PackedWorkItemIds)
    }

    /// Whether `scratch_*` can go without any address register.
    #[inline]
    pub fn has_scratch_st(self) -> bool {
        self.has(Feature::ScratchSt)
    }

    /// Whether `scratch_*` can add an SGPR and a VGPR.
    pub fn has_scratch_svs(self) -> bool {
        self.has_architected_flat_scratch()
    }

    /// Whether `v_movrel*` exists. Without it, VGPRs are indexed with `s_set_gpr_idx_on`.
    pub fn has_movrel(self) -> bool {
        Op::V_MOVRELD_B32.is_on(self)
    }

    /// Whether the 64-bit vector encodings can carry a literal.
    pub fn has_vop3_literal(self) -> bool {
        self.has_wave32()
    }

    /// Whether 16-bit operands name half of a VGPR.
    pub fn has_true16(self) -> bool {
        self.has(Feature::True16)
    }

    /// How many distinct SGPRs and literals a vector instruction can read. See also [`crate::Opcode::constant_bus_limit`].
    pub fn constant_bus_limit(self) -> u32 {
        if self.has_wave32() { 2 } else { 1 }
    }

    /// The ways to reach scratch, LLVM's default first.
    pub fn scratch_modes(self) -> &'static [ScratchMode] {
        if self.has_architected_flat_scratch() {
            &[ScratchMode::Flat]
        } else if self.has(Feature::ScratchInstructions) {
            &[ScratchMode::Mubuf, ScratchMode::Flat]
        } else {
            &[ScratchMode::Mubuf]
        }
    }

    /// The way to reach scratch that LLVM picks unless told.
    pub fn default_scratch_mode(self) -> ScratchMode {
        self.scratch_modes()[0]
    }

    /// The immediate offsets of `buffer_*`.
    #[inline]
    pub fn buffer_offsets(self) -> RangeInclusive<i32> {
        if self.generation() >= Generation::Gfx12 { 0..=(1 << 23) - 1 } else { 0..=4095 }
    }

    /// The immediate offsets of `scratch_*` and `global_*`.
    #[inline]
    pub fn scratch_offsets(self) -> RangeInclusive<i32> {
        match self.generation() {
            Generation::Gfx8 => 0..=0,
            Generation::Gfx9 | Generation::Gfx11 => signed_range(13),
            Generation::Gfx10 => signed_range(12),
            Generation::Gfx12 => signed_range(24),
        }
    }

    /// The immediate offsets of `flat_*`.
    pub fn flat_offsets(self) -> RangeInclusive<i32> {
        let offsets = self.scratch_offsets();
        if self.generation() >= Generation::Gfx12 { offsets } else { 0..=*offsets.end() }
    }

    /// The immediate offsets of `s_load_*`.
    pub fn scalar_load_offsets(self) -> RangeInclusive<i32> {
        match self.generation() {
            Generation::Gfx8 => 0..=(1 << 20) - 1,
            Generation::Gfx9 | Generation::Gfx10 | Generation::Gfx11 => signed_range(21),
            Generation::Gfx12 => signed_range(24),
        }
    }

    /// The most LDS that a workgroup can have, in bytes.
    pub fn lds_bytes(self) -> u32 {
        self.model().lds_kib << 10
    }
}

fn without_alias(name: &str) -> &str {
    ALIASES.iter().find(|alias| alias.0 == name).map_or(name, |alias| alias.1)
}

/// The `gfx` name of a processor that LLVM has and that is not modelled.
pub(crate) fn unsupported_by_name(name: &str) -> Option<&'static str> {
    UNSUPPORTED.iter().map(|processor| processor.0).find(|&unsupported| unsupported == without_alias(name))
}

/// What to call the processor with an ELF machine number that [`Processor::from_elf_machine`] lacks.
pub(crate) fn unsupported_by_machine(machine: u8) -> String {
    let named = UNSUPPORTED.iter().find(|processor| processor.1 == machine);
    named.map_or_else(|| format!("with the ELF machine number {machine:#x}"), |processor| processor.0.to_owned())
}

fn signed_range(bits: u32) -> RangeInclusive<i32> {
    -(1 << (bits - 1))..=(1 << (bits - 1)) - 1
}

impl fmt::Display for Processor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl fmt::Debug for Processor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
