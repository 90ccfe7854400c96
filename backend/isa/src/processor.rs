//! Processors, as data, and the targets made from them.

use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;

/// A family of instruction encodings.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Generation {
    /// Vega and CDNA.
    Gfx9,
    /// RDNA 2.
    Gfx10,
    /// RDNA 3.
    Gfx11,
    /// RDNA 4.
    Gfx12,
}

/// An instruction set, named for the first processor that has it. Siblings share one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Isa {
    Gfx900,
    Gfx906,
    Gfx908,
    Gfx90a,
    Gfx942,
    Gfx950,
    Gfx1030,
    Gfx1100,
    Gfx1200,
}

struct Model {
    name: &'static str,
    isa: Isa,
    elf_machine: u8,
    releases: RangeInclusive<u32>,
}

#[inline]
const fn model(name: &'static str, isa: Isa, elf_machine: u8, first_release: u32) -> Model {
    Model { name, isa, elf_machine, releases: first_release..=u32::MAX }
}

/// The first rows follow the order of [`Isa`]; siblings come after them.
static MODELS: [Model; 24] = [
    model("gfx900", Isa::Gfx900, 0x2c, 13),
    model("gfx906", Isa::Gfx906, 0x2f, 13),
    model("gfx908", Isa::Gfx908, 0x30, 13),
    model("gfx90a", Isa::Gfx90a, 0x3f, 13),
    model("gfx942", Isa::Gfx942, 0x4c, 17),
    model("gfx950", Isa::Gfx950, 0x4f, 20),
    model("gfx1030", Isa::Gfx1030, 0x36, 13),
    model("gfx1100", Isa::Gfx1100, 0x41, 15),
    model("gfx1200", Isa::Gfx1200, 0x48, 18),
    model("gfx902", Isa::Gfx900, 0x2d, 13),
    model("gfx909", Isa::Gfx900, 0x31, 13),
    model("gfx90c", Isa::Gfx900, 0x32, 13),
    Model { name: "gfx940", isa: Isa::Gfx942, elf_machine: 0x40, releases: 15..=20 },
    Model { name: "gfx941", isa: Isa::Gfx942, elf_machine: 0x4b, releases: 17..=20 },
    model("gfx1031", Isa::Gfx1030, 0x37, 13),
    model("gfx1032", Isa::Gfx1030, 0x38, 13),
    model("gfx1033", Isa::Gfx1030, 0x39, 13),
    model("gfx1034", Isa::Gfx1030, 0x3e, 13),
    model("gfx1035", Isa::Gfx1030, 0x3d, 13),
    model("gfx1036", Isa::Gfx1030, 0x45, 15),
    model("gfx1101", Isa::Gfx1100, 0x46, 15),
    model("gfx1102", Isa::Gfx1100, 0x47, 15),
    model("gfx1103", Isa::Gfx1100, 0x44, 15),
    model("gfx1201", Isa::Gfx1200, 0x4e, 18),
];

/// A GPU model, such as gfx90a.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Processor(u8);

impl Processor {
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
    /// RDNA 2.
    pub const GFX1030: Self = Self(Isa::Gfx1030 as u8);
    /// RDNA 3.
    pub const GFX1100: Self = Self(Isa::Gfx1100 as u8);
    /// RDNA 4.
    pub const GFX1200: Self = Self(Isa::Gfx1200 as u8);

    /// How many instruction sets there are.
    pub(crate) const DISTINCT: usize = Isa::Gfx1200 as usize + 1;

    /// Every processor, siblings included.
    pub fn all() -> impl Iterator<Item = Self> + Clone {
        (0..MODELS.len() as u8).map(Self)
    }

    /// One processor for each instruction set.
    pub fn distinct() -> impl Iterator<Item = Self> + Clone {
        Self::all().take(Self::DISTINCT)
    }

    /// The processor with this `-mcpu` name.
    pub fn from_name(name: &str) -> Option<Self> {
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

    #[inline]
    fn is_within(self, first: Isa, last: Isa) -> bool {
        (first..=last).contains(&self.isa())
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
        self.model().releases.contains(&release)
    }

    /// The family of encodings.
    #[inline]
    pub fn generation(self) -> Generation {
        match self.isa() {
            Isa::Gfx1030 => Generation::Gfx10,
            Isa::Gfx1100 => Generation::Gfx11,
            Isa::Gfx1200 => Generation::Gfx12,
            _ => Generation::Gfx9,
        }
    }

    /// Whether this is an RDNA part, which runs waves of 32 lanes as well as of 64.
    #[inline]
    pub fn has_wave32(self) -> bool {
        self.generation() >= Generation::Gfx10
    }

    /// The wave size that LLVM picks unless told.
    pub fn default_wave(self) -> WaveSize {
        if self.has_wave32() { WaveSize::W32 } else { WaveSize::W64 }
    }

    /// How many SGPRs an instruction can name, apart from VCC and the other special registers.
    pub fn sgpr_count(self) -> u32 {
        if self.has_wave32() { 106 } else { 102 }
    }

    /// How many VGPRs an instruction can name.
    pub fn vgpr_count(self) -> u32 {
        256
    }

    /// How many AGPRs an instruction can name.
    pub fn agpr_count(self) -> u32 {
        if self.has_agprs() { 256 } else { 0 }
    }

    /// Whether there are accumulator registers.
    pub fn has_agprs(self) -> bool {
        self.is_within(Isa::Gfx908, Isa::Gfx950)
    }

    /// Whether AGPRs and VGPRs share one allocation, and memory instructions take AGPRs as data.
    #[inline]
    pub fn has_unified_agprs(self) -> bool {
        self.is_within(Isa::Gfx90a, Isa::Gfx950)
    }

    /// Whether VGPR and AGPR tuples must start at an even register.
    #[inline]
    pub fn needs_aligned_tuples(self) -> bool {
        self.has_unified_agprs()
    }

    /// Whether this is CDNA 3 or later, with its own cache bits and hazards.
    #[inline]
    pub fn is_gfx94x(self) -> bool {
        self.is_within(Isa::Gfx942, Isa::Gfx950)
    }

    /// Whether the hardware sets `FLAT_SCRATCH`, so that no prologue does and MUBUF scratch is not used.
    pub fn has_architected_flat_scratch(self) -> bool {
        self.is_gfx94x() || self.generation() >= Generation::Gfx11
    }

    /// Whether workgroup IDs arrive in `ttmp9` and `ttmp7` rather than in SGPRs.
    pub fn has_architected_sgprs(self) -> bool {
        self.generation() >= Generation::Gfx12
    }

    /// Whether the three work-item IDs arrive packed in `v0`.
    pub fn has_packed_work_item_ids(self) -> bool {
        self.has_unified_agprs() || self.generation() >= Generation::Gfx11
    }

    /// Whether `scratch_*` can go without any address register.
    #[inline]
    pub fn has_scratch_st(self) -> bool {
        self.is_gfx94x() || self.has_wave32()
    }

    /// Whether `scratch_*` can add an SGPR and a VGPR.
    pub fn has_scratch_svs(self) -> bool {
        self.has_architected_flat_scratch()
    }

    /// Whether `v_movrel*` exists. Without it, VGPRs are indexed with `s_set_gpr_idx_on`.
    pub fn has_movrel(self) -> bool {
        self.has_wave32()
    }

    /// Whether the 64-bit vector encodings can carry a literal.
    pub fn has_vop3_literal(self) -> bool {
        self.has_wave32()
    }

    /// Whether 16-bit operands name half of a VGPR.
    pub fn has_true16(self) -> bool {
        self.generation() >= Generation::Gfx11
    }

    /// How many distinct SGPRs and literals a vector instruction can read. See also [`crate::Opcode::constant_bus_limit`].
    pub fn constant_bus_limit(self) -> u32 {
        if self.has_wave32() { 2 } else { 1 }
    }

    /// The ways to reach scratch, LLVM's default first.
    pub fn scratch_modes(self) -> &'static [ScratchMode] {
        if self.has_architected_flat_scratch() {
            &[ScratchMode::Flat]
        } else {
            &[ScratchMode::Mubuf, ScratchMode::Flat]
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
        signed_range(match self.generation() {
            Generation::Gfx9 | Generation::Gfx11 => 13,
            Generation::Gfx10 => 12,
            Generation::Gfx12 => 24,
        })
    }

    /// The immediate offsets of `flat_*`.
    pub fn flat_offsets(self) -> RangeInclusive<i32> {
        let offsets = self.scratch_offsets();
        if self.generation() >= Generation::Gfx12 { offsets } else { 0..=*offsets.end() }
    }

    /// The immediate offsets of `s_load_*`.
    pub fn scalar_load_offsets(self) -> RangeInclusive<i32> {
        signed_range(if self.generation() >= Generation::Gfx12 { 24 } else { 21 })
    }

    /// The most LDS that a workgroup can have, in bytes.
    pub fn lds_bytes(self) -> u32 {
        if self.isa() == Isa::Gfx950 { 160 << 10 } else { 64 << 10 }
    }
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

/// How many lanes a wave has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum WaveSize {
    /// 32 lanes.
    W32,
    /// 64 lanes.
    W64,
}

impl WaveSize {
    /// The number of lanes.
    pub const fn lanes(self) -> u32 {
        1 << self.log2()
    }

    /// The base-2 logarithm of the number of lanes.
    pub const fn log2(self) -> u32 {
        match self {
            Self::W32 => 5,
            Self::W64 => 6,
        }
    }

    /// How many SGPRs a lane mask takes.
    pub const fn mask_dwords(self) -> u32 {
        self.lanes() / 32
    }

    /// The mask with every lane on.
    pub const fn full_mask(self) -> u64 {
        u64::MAX >> (64 - self.lanes())
    }
}

/// The instructions through which spills and private memory reach scratch.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum ScratchMode {
    /// `buffer_*` through a descriptor. The stack pointer counts bytes times the wave size.
    Mubuf,
    /// `scratch_*`. The stack pointer counts bytes.
    Flat,
}

impl fmt::Display for ScratchMode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Mubuf => "mubuf",
            Self::Flat => "flat",
        })
    }
}

/// A processor and a wave size, spelled `gfx1030` with the default size and `gfx1030-w64` with the other.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Target {
    /// The processor.
    pub processor: Processor,
    /// The wave size.
    pub wave: WaveSize,
}

impl Target {
    /// Each instruction set with each of its wave sizes. Siblings are left out.
    pub fn all() -> impl Iterator<Item = Self> + Clone {
        Processor::distinct().flat_map(|processor| {
            let wide = processor.has_wave32().then_some(Self { processor, wave: WaveSize::W64 });
            std::iter::once(processor.into()).chain(wide)
        })
    }

    /// The processor's family of encodings.
    #[inline]
    pub fn generation(self) -> Generation {
        self.processor.generation()
    }

    /// The unit in which a kernel descriptor counts VGPRs.
    pub(crate) fn vgpr_granule(self) -> u32 {
        if self.wave == WaveSize::W32 || self.processor.has_unified_agprs() { 8 } else { 4 }
    }
}

impl From<Processor> for Target {
    fn from(processor: Processor) -> Self {
        Self { processor, wave: processor.default_wave() }
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.wave == self.processor.default_wave() {
            f.pad(self.processor.name())
        } else {
            f.pad(&format!("{}-w{}", self.processor, self.wave.lanes()))
        }
    }
}

/// Why a string does not name a target.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ParseTargetError {
    /// No processor has this name.
    #[error("unknown target `{0}`; the targets are {targets}", targets = target_names())]
    Unknown(String),
    /// The processor has only waves of 64 lanes.
    #[error("{0} has no wave32 mode")]
    NoWave32(Processor),
}

fn target_names() -> String {
    Target::all().map(|target| target.to_string()).collect::<Vec<_>>().join(", ")
}

impl FromStr for Target {
    type Err = ParseTargetError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (name, wave) = match text.split_once('-') {
            Some((name, "w32")) => (name, Some(WaveSize::W32)),
            Some((name, "w64")) => (name, Some(WaveSize::W64)),
            _ => (text, None),
        };
        let processor = Processor::from_name(name).ok_or_else(|| ParseTargetError::Unknown(text.to_owned()))?;
        if wave == Some(WaveSize::W32) && !processor.has_wave32() {
            return Err(ParseTargetError::NoWave32(processor));
        }
        Ok(Self { processor, wave: wave.unwrap_or(processor.default_wave()) })
    }
}
