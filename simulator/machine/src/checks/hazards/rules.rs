//! Every rule on hazards, with the processors that have it and what says so.
//!
//! Most rules ask for a gap between two instructions that share a register. Up to gfx9 the gap is in wait states, of which
//! each instruction is one and `s_nop N` is N + 1. From gfx10 it is in VALUs.

use std::fmt;

use lanefuzz_isa::{Feature, Generation, Processor, Reg, Target, WaveSize};

use super::links::*;
use super::matrix_gaps::*;
use crate::program::{Footprint, Traits};

/// A set of targets.
type Targets = u16;

/// gfx8 has the same rules.
const GFX900: Targets = 1;
const GFX908: Targets = 1 << 1;
const GFX90A: Targets = 1 << 2;
const GFX942: Targets = 1 << 3;
const GFX950: Targets = 1 << 4;
const GFX11_WAVE32: Targets = 1 << 5;
const GFX11_WAVE64: Targets = 1 << 6;
const GFX1200: Targets = 1 << 7;
const GFX1250: Targets = 1 << 8;
const GFX1010: Targets = 1 << 9;
/// A processor is in this set as well as in one of the others.
const GFX1100: Targets = 1 << 10;

const GFX94X: Targets = GFX942 | GFX950;
const FROM_GFX90A: Targets = GFX90A | GFX94X;
const GFX9: Targets = GFX900 | GFX908 | FROM_GFX90A;
const GFX11: Targets = GFX11_WAVE32 | GFX11_WAVE64;

fn member(target: Target) -> Targets {
    let set = match (target.generation(), target.processor.base()) {
        (_, Processor::GFX908) => GFX908,
        (_, Processor::GFX90A) => GFX90A,
        (_, Processor::GFX942) => GFX942,
        (_, Processor::GFX950) => GFX950,
        (_, Processor::GFX1250) => GFX1250,
        (Generation::Gfx8 | Generation::Gfx9, _) => GFX900,
        _ if target.processor.has(Feature::Rdna1Hazards) => GFX1010,
        (Generation::Gfx11, _) if target.wave == WaveSize::W64 => GFX11_WAVE64,
        (Generation::Gfx11, _) => GFX11_WAVE32,
        (Generation::Gfx12, _) => GFX1200,
        _ => 0,
    };
    if target.processor.has(Feature::TranscendentalUseHazard) { set | GFX1100 } else { set }
}

/// What asserts a rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Authority {
    /// This section of one of AMD's ISA manuals.
    Manual(&'static str),
    /// Only LLVM, which keeps to it.
    Llvm,
    /// Only this pull request of llvm/llvm-project.
    Report(u32),
}

impl fmt::Display for Authority {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Manual(section) => f.write_str(section),
            Self::Llvm => f.write_str("LLVM"),
            Self::Report(number) => write!(f, "llvm/llvm-project#{number}"),
        }
    }
}

#[derive(Clone, Copy)]
pub(super) enum Gap {
    Fixed(u8),
    /// It depends on the two instructions and the processor, and is at most [`LONGEST_MATRIX_GAP`].
    Varying(fn(&Footprint, &Footprint, Processor) -> u8),
}

/// A rule on two instructions.
#[derive(Clone, Copy)]
pub(super) struct Pair {
    /// An instruction with any of these traits can be the first, or the second.
    first: Traits,
    second: Traits,
    /// If there are any, the rule holds only where the instruction just before the second has one of these.
    pub(super) between: Traits,
    /// The register that the two share in the way that the rule means.
    pub(super) link: fn(&Footprint, &Footprint) -> Option<Reg>,
    pub(super) gap: Gap,
}

pub(super) struct Rule {
    pub(super) hazard: Hazard,
    targets: Targets,
    authority: Authority,
    text: &'static str,
    /// `None` is for a rule that needs more state than two instructions, and is checked by its own code.
    pub(super) pair: Option<Pair>,
}

macro_rules! traits {
    ($($name:ident)|*) => { Traits::empty()$(.union(Traits::$name))* };
}

macro_rules! pair {
    () => { None };
    ($($first:ident)|+ $(, $($between:ident)|+)? => $($second:ident)|+, $link:expr, $gap:expr) => {
        Some(Pair {
            first: traits!($($first)|+),
            second: traits!($($second)|+),
            between: traits!($($($between)|+)?),
            link: $link,
            gap: $gap,
        })
    };
}

macro_rules! rules {
    ($($name:ident: $targets:expr, $authority:expr, $text:literal, [$($pair:tt)*];)*) => {
        /// Instructions that the hardware does not interlock, and what must come between them.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[non_exhaustive]
        pub enum Hazard {
            $(#[doc = $text] $name,)*
        }

        /// In the order of [`Hazard`].
        pub(super) const RULES: &[Rule] = {
            use Authority::*;
            use Gap::*;
            &[$(Rule { hazard: Hazard::$name, targets: $targets, authority: $authority, text: $text, pair: pair!($($pair)*) }),*]
        };
    };
}

const VEGA: Authority = Authority::Manual("Vega 4.5");
const CDNA1_MATRIX: Authority = Authority::Manual("CDNA1 7.2");
const CDNA_MATRIX: Authority = Authority::Manual("CDNA2 7.2, CDNA3 7.5, CDNA4 7.6");
const CDNA3: Authority = Authority::Manual("CDNA3 4.5");
const CDNA4: Authority = Authority::Manual("CDNA4 4.5");
const CDNA5: Authority = Authority::Manual("CDNA5 5.7.2");
const CDNA5_MATRIX: Authority = Authority::Manual("CDNA5 7.12.1");

rules! {
    SgprThenMemory: GFX9, VEGA,
        "a vector memory instruction needs 5 wait states after a VALU writes an SGPR that it reads",
        [VALU_WRITES_SGPR => VECTOR_MEMORY, sgpr_read, Fixed(5)];
    SgprThenLaneSelect: GFX9, VEGA,
        "a lane select needs 4 wait states after a VALU writes it",
        [VALU_WRITES_SGPR => LANE, lane_select, Fixed(4)];
    SgprThenValu: GFX94X, CDNA3,
        "a VALU needs 2 wait states after a VALU writes an SGPR that it reads",
        [VALU_WRITES_SGPR => VALU_READS_SGPR, sgpr_read_not_as_carry, Fixed(2)];
    VgprThenReadLane: GFX94X, CDNA3,
        "a lane read needs 1 wait state after a VALU writes its VGPR",
        [VALU_WRITES_VECTOR => LANE_READ, result_read, Fixed(1)];
    ExecThenLane: GFX94X, CDNA3,
        "a lane operation needs 4 wait states after a VALU writes EXEC",
        [VALU_WRITES_EXEC => LANE, exec, Fixed(4)];
    StoreData: GFX9, VEGA,
        "a VALU overwrites the data of a store of more than 64 bits too soon",
        [WIDE_STORE => VALU_WRITES_VECTOR, data_overwritten, Varying(|_, _, processor| 1 + u8::from(processor.is_gfx94x()))];
    SaluWriteAfterValuRead: GFX11_WAVE64 | GFX1200, Llvm,
        "a VALU read it and a SALU then wrote it, so reading it needs a wait for sa_sdst(0)",
        [];
    ValuWriteAfterValuRead: GFX11_WAVE64 | GFX1200, Llvm,
        "a VALU read it and a VALU then wrote it, so a VALU that reads it needs a wait for va_sdst(0) or va_vcc(0)",
        [];

    VccThenDivFmas: GFX9, VEGA,
        "`v_div_fmas` needs 4 wait states after a VALU writes VCC",
        [VALU_WRITES_SGPR => DIV_FMAS, vcc, Fixed(4)];
    MaskThenZeroFlag: GFX9, VEGA,
        "a VALU that reads VCCZ or EXECZ needs 5 wait states after a VALU writes VCC or EXEC",
        [VALU_WRITES_SGPR => READS_ZERO_FLAG, vcc_or_exec, Fixed(5)];
    VgprThenDpp: GFX9, VEGA,
        "DPP needs 2 wait states after a VALU writes a VGPR that it reads",
        [VALU_WRITES_VECTOR => DPP, result_read, Fixed(2)];
    ExecThenDpp: GFX9, VEGA,
        "DPP needs 5 wait states after a VALU writes EXEC",
        [VALU_WRITES_EXEC => DPP, exec, Fixed(5)];
    M0ThenUse: GFX9, VEGA,
        "an indexed move, a message or an LDS address needs 1 wait state after a SALU writes M0",
        [SALU_WRITES_M0 => READS_M0_EARLY, m0, Fixed(1)];
    SetregThenUse: GFX9, VEGA,
        "`s_getreg` or `s_setreg` needs 2 wait states after an `s_setreg` of the same register",
        [SETREG => SETREG | GETREG, hardware_register, Fixed(2)];
    ClauseAddress: GFX9, Llvm,
        "XNACK may repeat a run of accesses, so its loads may not overwrite what the run reads",
        [];

    StoreDataAtSgpr: GFX94X, Report(197_267),
        "a VALU needs 1 wait state before it overwrites the data of a wide buffer store, even one with an SGPR offset",
        [WIDE_STORE_AT_SGPR => VALU_WRITES_VECTOR, data_overwritten, Fixed(1)];
    TranscendentalThenValu: GFX94X, CDNA3,
        "another kind of VALU needs 1 wait state before it reads a transcendental's result",
        [TRANSCENDENTAL => VALU_NOT_TRANSCENDENTAL, result_read, Fixed(1)];
    PartialWriteThenRead: GFX94X, CDNA3,
        "a VALU needs 1 wait state before it reads a result that SDWA or `op_sel` placed",
        [PARTIAL_WRITE => VALU, result_read, Fixed(1)];
    PartialWriteOverwritten: GFX94X, Llvm,
        "a VALU needs 1 wait state before it writes a register in which SDWA or `op_sel` placed a result",
        [PARTIAL_WRITE => VALU, result_overwritten, Fixed(1)];
    VgprThenPermlane: GFX950, CDNA4,
        "a permlane needs 2 wait states after a VALU writes a VGPR that it reads",
        [VALU_WRITES_VECTOR => PERMLANE, result_read, Fixed(2)];
    ExecThenPermlane: GFX950, CDNA4,
        "a permlane needs 4 wait states after a VALU writes EXEC",
        [VALU_WRITES_EXEC => PERMLANE, exec, Fixed(4)];

    VgprThenAccumulator: GFX908, CDNA1_MATRIX,
        "an MFMA or `v_accvgpr_write` needs 2 wait states after a VALU writes a VGPR that it reads",
        [PLAIN_WRITE | DOT => MFMA | AGPR_WRITE, vgpr_result_read, Fixed(2)];
    ExecThenAgprWrite: GFX908, CDNA1_MATRIX,
        "`v_accvgpr_write` needs 4 wait states after a VALU writes EXEC",
        [VALU_WRITES_EXEC => AGPR_WRITE, exec, Fixed(4)];
    AgprWriteThenRead: GFX908, CDNA1_MATRIX,
        "`v_accvgpr_read`, or an MFMA's factor, needs 3 wait states after `v_accvgpr_write`",
        [AGPR_WRITE => AGPR_READ | MFMA, result_read_not_as_addend, Fixed(3)];
    AgprWriteThenAddend: GFX908, CDNA1_MATRIX,
        "an MFMA's addend needs 1 wait state after `v_accvgpr_write`",
        [AGPR_WRITE => MFMA, result_read_as_addend, Fixed(1)];
    AgprReadThenMemory: GFX908, CDNA1_MATRIX,
        "a memory instruction needs 2 wait states after `v_accvgpr_read` writes a VGPR that it reads",
        [AGPR_READ => VECTOR_MEMORY | LDS, result_read, Fixed(2)];
    VgprThenMemoryPastAgpr: GFX908, Llvm,
        "a move to or from an AGPR is no wait state between a VALU and a memory instruction that reads its result",
        [PLAIN_WRITE | DOT, AGPR_READ | AGPR_WRITE => VECTOR_MEMORY | LDS, result_read, Fixed(2)];

    ExecThenMfma: GFX908 | FROM_GFX90A, CDNA_MATRIX,
        "an MFMA needs 4 wait states after a VALU writes EXEC",
        [VALU_WRITES_EXEC => MFMA, exec, Fixed(4)];
    VgprThenMfma: FROM_GFX90A, CDNA_MATRIX,
        "an MFMA needs 2 wait states after a VALU writes a register that it reads",
        [PLAIN_WRITE => MFMA, result_read, Fixed(2)];
    MfmaThenAddend: GFX908 | FROM_GFX90A, CDNA_MATRIX,
        "an MFMA's result is read as the addend of another too soon",
        [MFMA => MFMA, result_read_as_addend, Varying(before_addend)];
    MfmaThenFactor: GFX908 | FROM_GFX90A, CDNA_MATRIX,
        "an MFMA's result is read as a factor of another too soon",
        [MFMA => MFMA, result_read_not_as_addend, Varying(before_factor)];
    MfmaThenValu: GFX908 | FROM_GFX90A, CDNA_MATRIX,
        "a VALU reads an MFMA's result too soon",
        [MFMA => VALU_NOT_MFMA, result_read, Varying(before_valu_read)];
    MfmaThenMemory: FROM_GFX90A, CDNA_MATRIX,
        "a memory instruction reads an MFMA's result too soon",
        [MFMA => VECTOR_MEMORY | LDS, result_read, Varying(before_memory_read)];
    MfmaResultOverwritten: GFX908 | FROM_GFX90A, CDNA_MATRIX,
        "an MFMA's result is overwritten too soon",
        [MFMA => VALU_NOT_MFMA | VECTOR_MEMORY | LDS, result_overwritten, Varying(before_overwrite)];
    MfmaAddendOverwritten: GFX908 | FROM_GFX90A, CDNA_MATRIX,
        "an MFMA's addend is overwritten too soon",
        [MFMA => VALU_NOT_MFMA | VECTOR_MEMORY | LDS, addend_overwritten, Varying(before_addend_overwrite)];
    DotThenRead: FROM_GFX90A, CDNA_MATRIX,
        "a dot product's result needs 3 wait states, unless the same operation adds to it",
        [DOT => VALU_NOT_MFMA | VECTOR_MEMORY | LDS, dot_result_used, Fixed(3)];
    DoubleMfmaThenFma: FROM_GFX90A, Llvm,
        "a double-precision FMA needs 2 wait states after a double-precision MFMA",
        [DOUBLE_MFMA => DOUBLE_FMA, any, Fixed(2)];
    VgprThenMemoryPastMfma: GFX90A, Llvm,
        "a double-precision MFMA is no wait state between a VALU and a memory instruction that reads its result",
        [PLAIN_WRITE | DOT, DOUBLE_MFMA => VECTOR_MEMORY | LDS, result_read, Fixed(2)];
    ShiftByLastVgpr: GFX90A, Llvm,
        "a 64-bit shift may not take its amount from the last VGPR that the wave has",
        [];

    TranscendentalThenUse: GFX1100, Llvm,
        "a transcendental's result needs 6 VALUs, 2 other transcendentals or a wait for va_vdst(0)",
        [TRANSCENDENTAL => VALU, result_read, Fixed(6)];
    PartialForwarding: GFX11_WAVE64, Llvm,
        "a VALU needs a wait for va_vdst(0) to read two recent results that were written before and after EXEC was",
        [];
    CompareThenPermlane: GFX1010 | GFX11 | GFX1200 | GFX1250, Llvm,
        "a permlane needs another VALU than `v_nop` after a `v_cmpx`",
        [VALU_WRITES_EXEC => PERMLANE, exec, Fixed(1)];
    WmmaThenFactor: GFX11 | GFX1200 | GFX1250, Manual("RDNA3 7.9.1, RDNA4 7.12.1"),
        "a WMMA needs 1 VALU before it takes the result of another as a factor or as indexes",
        [WMMA => WMMA, result_read_not_as_addend, Fixed(1)];
    ReleaseWithoutNop: GFX11 | GFX1200, Llvm,
        "the message that releases the VGPRs needs an `s_nop` just before it",
        [];

    MemoryThenScalarWrite: GFX1010, Llvm,
        "a scalar instruction needs a VALU or a wait for vm_vsrc(0) before it overwrites what a vector access reads",
        [];
    ScalarLoadThenValuWrite: GFX1010, Llvm,
        "a VALU needs a SALU or a wait for lgkmcnt(0) before it overwrites what a scalar access reads",
        [];
    ExecReadThenValuWrite: GFX1010, Llvm,
        "a VALU needs a wait for sa_sdst(0) before it overwrites the EXEC that another unit reads",
        [];
    LdsAndMemoryAcrossBranch: GFX1010, Llvm,
        "an access to LDS and one to memory, with a branch between them, need a wait for vscnt(0)",
        [];
    AtomicThenDenormMode: GFX1010, Llvm,
        "`s_denorm_mode` needs 3 wait states after a floating-point atomic",
        [];
    BranchOver63: GFX1010, Llvm,
        "a branch may not go forward by exactly 63 dwords",
        [];

    ValuBesideTranscendental: GFX1250, CDNA5,
        "another kind of VALU needs 1 VALU before it reads a transcendental's result or overwrites its source",
        [TRANSCENDENTAL => ORDINARY_VALU, result_read_or_source_overwritten, Fixed(1)];
    ValuBesideWmma: GFX1250, CDNA5_MATRIX,
        "a VALU uses a WMMA's result, or overwrites its factor, too soon",
        [NARROW_WMMA => ORDINARY_VALU, wmma_disturbed, Varying(beside_wmma)];
    WmmaBesideWmma: GFX1250, CDNA5_MATRIX,
        "a WMMA's result is read as a factor of another too soon",
        [NARROW_WMMA => NARROW_WMMA, result_read_not_as_addend, Varying(between_wmmas)];
    SetregThenBanks: GFX1250, CDNA5,
        "`s_set_vgpr_msb` needs another instruction after an `s_setreg` of MODE",
        [];
    SgprThenScratchBase: GFX1250, Llvm,
        "`src_flat_scratch_base` needs 10 writes of SGPRs, or a wait for sa_sdst(0) and va_sdst(0), after a write of s102 or s103",
        [];
}

/// A set of rules, with a bit for each [`Hazard`].
pub(crate) type RuleSet = u64;

const _: () = assert!(RULES.len() <= RuleSet::BITS as usize);

impl Hazard {
    /// Every hazard.
    pub fn all() -> impl Iterator<Item = Self> {
        RULES.iter().map(|rule| rule.hazard)
    }

    /// Whether this target has it.
    pub fn is_on(self, target: Target) -> bool {
        RULES[self as usize].targets & member(target) != 0
    }

    /// What asserts it.
    pub fn authority(self) -> Authority {
        RULES[self as usize].authority
    }

    /// The rule, in words.
    pub fn rule(self) -> &'static str {
        RULES[self as usize].text
    }

    pub(super) const fn bit(self) -> RuleSet {
        1 << self as u32
    }
}

/// The rule, and who asserts it if no manual does.
impl fmt::Display for Hazard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.rule())?;
        match self.authority() {
            Authority::Manual(_) => Ok(()),
            other => write!(f, " (only {other} says so)"),
        }
    }
}

impl std::error::Error for Hazard {}

/// The part that an instruction can play in the rules on pairs.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Roles {
    pub(super) first_in: RuleSet,
    pub(super) second_in: RuleSet,
    /// The longest gap that it can need after it.
    pub(super) reach: u8,
}

/// Partial forwarding looks back over this many VALUs.
const FORWARDING_REACH: u8 = 8;

impl Roles {
    pub(crate) fn new(traits: Traits, target: Target) -> Self {
        let member = member(target);
        let mut roles = Self::default();
        for rule in RULES.iter().filter(|rule| rule.targets & member != 0) {
            let Some(pair) = &rule.pair else { continue };
            if pair.second.intersects(traits) {
                roles.second_in |= rule.hazard.bit();
            }
            if pair.first.intersects(traits) {
                roles.first_in |= rule.hazard.bit();
                roles.reach = roles.reach.max(match pair.gap {
                    Gap::Fixed(gap) => gap,
                    Gap::Varying(_) if traits.contains(Traits::MFMA) => LONGEST_MATRIX_GAP,
                    Gap::Varying(_) if traits.contains(Traits::WMMA) => LONGEST_WMMA_GAP,
                    Gap::Varying(_) => 2,
                });
            }
        }
        if member & GFX11_WAVE64 != 0 && traits.intersects(Traits::VALU_WRITES_VECTOR | Traits::SALU_WRITES_EXEC) {
            roles.first_in |= Hazard::PartialForwarding.bit();
            roles.reach = FORWARDING_REACH;
        }
        roles
    }
}
