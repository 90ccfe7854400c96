//! Every processor that has a name, and what each one has.

use super::feature::Feature::{self, *};
use super::feature::{Features, Generation};

/// An instruction set, named for the first processor that has it. The ranges in the opcode table follow this order.
#[derive(Clone, Copy)]
pub(super) enum Isa {
    Gfx803,
    Gfx900,
    Gfx904,
    Gfx906,
    Gfx908,
    Gfx90a,
    Gfx942,
    Gfx950,
    Gfx1010,
    Gfx1011,
    Gfx1030,
    Gfx1100,
    Gfx1150,
    Gfx1200,
    Gfx1250,
}

#[derive(Clone, Copy)]
pub(super) struct Model {
    pub(super) name: &'static str,
    pub(super) elf_machine: u8,
    /// The first and the last major release of LLVM that compile for it.
    pub(super) releases: [u32; 2],
    pub(super) isa: Isa,
    pub(super) generation: Generation,
    pub(super) features: Features,
    /// The most LDS that a workgroup can have.
    pub(super) lds_kib: u32,
}

impl Model {
    /// Another processor with the same instruction set.
    const fn sibling(self, name: &'static str, elf_machine: u8, first_release: u32) -> Self {
        Self { name, elf_machine, releases: [first_release, u32::MAX], ..self }
    }

    /// The first processor of an instruction set, which has this one's features until it is told otherwise.
    const fn successor(self, isa: Isa, name: &'static str, elf_machine: u8, first_release: u32) -> Self {
        Self { isa, ..self.sibling(name, elf_machine, first_release) }
    }

    const fn of(self, generation: Generation) -> Self {
        Self { generation, ..self }
    }

    const fn with(self, features: &[Feature]) -> Self {
        Self { features: self.features.with(features), ..self }
    }

    const fn without(self, features: &[Feature]) -> Self {
        Self { features: self.features.without(features), ..self }
    }

    const fn with_lds(self, lds_kib: u32) -> Self {
        Self { lds_kib, ..self }
    }

    const fn until(self, last_release: u32) -> Self {
        Self { releases: [self.releases[0], last_release], ..self }
    }
}

const GFX803: Model = Model {
    name: "gfx803",
    elf_machine: 0x2a,
    releases: [13, u32::MAX],
    isa: Isa::Gfx803,
    generation: Generation::Gfx8,
    features: Features::NONE.with(&[Wave64, LegacyFloatModes, LdsLimit]),
    lds_kib: 64,
};
const GFX900: Model = GFX803
    .successor(Isa::Gfx900, "gfx900", 0x2c, 13)
    .of(Generation::Gfx9)
    .with(&[AddWithoutCarry, ScalarSdwa, ApertureRegisters, ScratchInstructions, Xnack, NegativeScratchOffset])
    .without(&[LdsLimit]);
const GFX904: Model = GFX900.successor(Isa::Gfx904, "gfx904", 0x2e, 13);
const GFX906: Model = GFX904.successor(Isa::Gfx906, "gfx906", 0x2f, 13).with(&[SramEcc]);
const GFX908: Model = GFX906.successor(Isa::Gfx908, "gfx908", 0x30, 13).with(&[Agprs]);
const GFX90A: Model =
    GFX908.successor(Isa::Gfx90a, "gfx90a", 0x3f, 13).with(&[UnifiedAgprs, AlignedTuples, PackedWorkItemIds]);
const GFX942: Model =
    GFX90A.successor(Isa::Gfx942, "gfx942", 0x4c, 17).with(&[Cdna3, ScratchSt, ArchitectedFlatScratch]);
const GFX950: Model = GFX942.successor(Isa::Gfx950, "gfx950", 0x4f, 20).with_lds(160);

const RDNA1_ERRATA: &[Feature] = &[NegativeUnalignedScratchOffset, FlatOffsetIgnored, BranchOver63, Rdna1Hazards];
const GFX1010: Model = GFX900
    .successor(Isa::Gfx1010, "gfx1010", 0x33, 13)
    .of(Generation::Gfx10)
    .with(&[Wave32, StoreCounter])
    .with(RDNA1_ERRATA)
    .without(&[NegativeScratchOffset]);
const GFX1011: Model = GFX1010.successor(Isa::Gfx1011, "gfx1011", 0x34, 13);
const GFX1030: Model =
    GFX1011.successor(Isa::Gfx1030, "gfx1030", 0x36, 13).with(&[ScratchSt]).without(RDNA1_ERRATA).without(&[Xnack]);
const GFX1100: Model = GFX1030
    .successor(Isa::Gfx1100, "gfx1100", 0x41, 15)
    .of(Generation::Gfx11)
    .with(&[True16, ArchitectedFlatScratch, PackedWorkItemIds, VgprRelease, LargeRegisterFile])
    .with(&[ScratchSwizzleCarry, TranscendentalUseHazard])
    .without(&[ScalarSdwa]);
const GFX1150: Model =
    GFX1100.successor(Isa::Gfx1150, "gfx1150", 0x43, 17).without(&[LargeRegisterFile, TranscendentalUseHazard]);
const GFX1200: Model = GFX1150
    .successor(Isa::Gfx1200, "gfx1200", 0x48, 18)
    .of(Generation::Gfx12)
    .with(&[ArchitectedSgprs, SplitCounters, DynamicVgprs, LargeRegisterFile, SgprReadHazard])
    .without(&[LegacyFloatModes, ScratchSwizzleCarry]);
/// Release 21 knows the name, but cannot yet compile for it.
const GFX1250: Model = GFX1200
    .successor(Isa::Gfx1250, "gfx1250", 0x49, 22)
    .with(&[VgprBanks, AlignedTuples, Literal64, SingleBf16Constants, GlobalScratch, ScaledOffsets, WideBuffers])
    .with(&[ReplayCounter, Coexecution, PreloadWithoutHeader, Xnack, SramEcc])
    .without(&[Wave64, LargeRegisterFile, SgprReadHazard])
    .with_lds(320);

/// The first rows follow the order of [`Isa`]; siblings come after them.
pub(super) static MODELS: [Model; 48] = [
    GFX803,
    GFX900,
    GFX904,
    GFX906,
    GFX908,
    GFX90A,
    GFX942,
    GFX950,
    GFX1010,
    GFX1011,
    GFX1030,
    GFX1100,
    GFX1150,
    GFX1200,
    GFX1250,
    GFX803.sibling("gfx801", 0x28, 13).with(&[Xnack]),
    GFX803.sibling("gfx802", 0x29, 13).with(&[FixedSgprCount]),
    GFX803.sibling("gfx805", 0x3c, 13).with(&[FixedSgprCount]),
    GFX803.sibling("gfx810", 0x2b, 13).with(&[Xnack]),
    GFX900.sibling("gfx902", 0x2d, 13),
    GFX900.sibling("gfx909", 0x31, 13),
    GFX900.sibling("gfx90c", 0x32, 13),
    GFX900.sibling("gfx9-generic", 0x51, 19).with(&[Generic]),
    GFX942.sibling("gfx940", 0x40, 15).until(20),
    GFX942.sibling("gfx941", 0x4b, 17).until(20),
    GFX942.sibling("gfx9-4-generic", 0x5f, 20).with(&[Generic]),
    GFX1010.sibling("gfx1013", 0x42, 13),
    GFX1010.sibling("gfx10-1-generic", 0x52, 19).with(&[Generic]),
    GFX1011.sibling("gfx1012", 0x35, 13),
    GFX1030.sibling("gfx1031", 0x37, 13),
    GFX1030.sibling("gfx1032", 0x38, 13),
    GFX1030.sibling("gfx1033", 0x39, 13),
    GFX1030.sibling("gfx1034", 0x3e, 13),
    GFX1030.sibling("gfx1035", 0x3d, 13),
    GFX1030.sibling("gfx1036", 0x45, 15),
    GFX1030.sibling("gfx10-3-generic", 0x53, 19).with(&[Generic]),
    GFX1100.sibling("gfx1101", 0x46, 15),
    GFX1100.sibling("gfx1102", 0x47, 15).without(&[LargeRegisterFile]),
    GFX1100.sibling("gfx1103", 0x44, 15).without(&[LargeRegisterFile]),
    GFX1100.sibling("gfx11-generic", 0x54, 19).with(&[Generic]).without(&[LargeRegisterFile]),
    GFX1150.sibling("gfx1151", 0x4a, 17).with(&[LargeRegisterFile]),
    GFX1150.sibling("gfx1152", 0x55, 19),
    GFX1150.sibling("gfx1153", 0x58, 20),
    GFX1150.sibling("gfx1154", 0x57, 23),
    GFX1200.sibling("gfx1201", 0x4e, 18),
    GFX1200.sibling("gfx12-generic", 0x59, 19).with(&[Generic]),
    GFX1250.sibling("gfx1251", 0x5a, 22),
    GFX1250.sibling("gfx12-5-generic", 0x5b, 23).with(&[Generic]),
];

/// The processors of LLVM that are not modelled, with their ELF machine numbers, so that an error can name them.
pub(super) const UNSUPPORTED: [(&str, u8); 15] = [
    ("gfx600", 0x20),
    ("gfx601", 0x21),
    ("gfx602", 0x3a),
    ("gfx700", 0x22),
    ("gfx701", 0x23),
    ("gfx702", 0x24),
    ("gfx703", 0x25),
    ("gfx704", 0x26),
    ("gfx705", 0x3b),
    ("gfx1170", 0x5d),
    ("gfx1171", 0x5e),
    ("gfx1172", 0x5c),
    ("gfx11-7-generic", 0x62),
    ("gfx1310", 0x50),
    ("gfx13-generic", 0x63),
];

/// The other names that `-mcpu` takes.
pub(super) const ALIASES: [(&str, &str); 18] = [
    ("tahiti", "gfx600"),
    ("pitcairn", "gfx601"),
    ("verde", "gfx601"),
    ("hainan", "gfx602"),
    ("oland", "gfx602"),
    ("kaveri", "gfx700"),
    ("hawaii", "gfx701"),
    ("kabini", "gfx703"),
    ("mullins", "gfx703"),
    ("bonaire", "gfx704"),
    ("carrizo", "gfx801"),
    ("iceland", "gfx802"),
    ("tonga", "gfx802"),
    ("fiji", "gfx803"),
    ("polaris10", "gfx803"),
    ("polaris11", "gfx803"),
    ("tongapro", "gfx805"),
    ("stoney", "gfx810"),
];
