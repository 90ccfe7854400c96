//! The kinds of instruction that the rules on hazards speak of.

use lanefuzz_isa::{
    AccessKind, Element, Encoding, Feature, Form, Generation, Inst, Matrix, Op, Pattern, Reg, Role, Select, Space,
    Target,
};

use super::footprint::{Footprint, Span, scalars};

bitflags::bitflags! {
    /// An instruction is of several kinds at once.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub(crate) struct Traits: u64 {
        /// Matrix instructions are VALUs too.
        const VALU = 1 << 0;
        const VALU_READS_SGPR = 1 << 1;
        const VALU_WRITES_SGPR = 1 << 2;
        const VALU_WRITES_EXEC = 1 << 3;
        const VALU_WRITES_VECTOR = 1 << 4;
        const VALU_NOT_MFMA = 1 << 5;
        const VALU_NOT_TRANSCENDENTAL = 1 << 6;
        /// It writes a vector register, and is neither an MFMA nor a dot product.
        const PLAIN_WRITE = 1 << 7;
        /// Its result is moved to another part of its register, by SDWA or `op_sel`.
        const PARTIAL_WRITE = 1 << 8;
        const TRANSCENDENTAL = 1 << 9;
        const DOT = 1 << 10;
        const DPP = 1 << 11;
        const PERMLANE = 1 << 12;
        const LANE = 1 << 13;
        const LANE_READ = 1 << 14;
        const CARRY_IN = 1 << 15;
        const DIV_FMAS = 1 << 16;
        const DOUBLE_FMA = 1 << 17;
        const WIDE_SHIFT = 1 << 18;
        const READS_ZERO_FLAG = 1 << 19;
        const V_NOP = 1 << 20;
        const AGPR_WRITE = 1 << 21;
        const AGPR_READ = 1 << 22;
        const MFMA = 1 << 23;
        /// An MFMA with factors narrower than single precision.
        const NARROW_MFMA = 1 << 24;
        const DOUBLE_MFMA = 1 << 25;
        const WMMA = 1 << 26;
        const VECTOR_MEMORY = 1 << 27;
        const LDS = 1 << 28;
        /// A buffer or scalar access, which gfx12 holds back until earlier SGPR writes are done.
        const AWAITS_SGPRS = 1 << 29;
        /// A store of more than 64 bits, and one of those with an SGPR as its buffer offset.
        const WIDE_STORE = 1 << 30;
        const WIDE_STORE_AT_SGPR = 1 << 31;
        const SCRATCH_STORE = 1 << 32;
        const SALU_WRITES_M0 = 1 << 33;
        const SALU_WRITES_EXEC = 1 << 34;
        /// It reads M0 by a path that has no interlock.
        const READS_M0_EARLY = 1 << 35;
        const SETREG = 1 << 36;
        const GETREG = 1 << 37;
        const S_NOP = 1 << 38;
        const DS_NOP = 1 << 39;
        /// The message that gives the wave's VGPRs back before it ends.
        const RELEASES_VGPRS = 1 << 40;
        const SCALAR_MEMORY = 1 << 41;
        /// A vector memory instruction that cannot reach LDS, as `flat_*` can.
        const NOT_FLAT = 1 << 42;
        const FLOAT_ATOMIC = 1 << 43;
        /// A scalar instruction whose only operand is its immediate.
        const SOPP = 1 << 44;
        const BRANCH = 1 << 45;
        const BRANCH_OVER_63 = 1 << 46;
        /// It writes EXEC without naming it, as a `saveexec` does.
        const IMPLIES_EXEC_WRITE = 1 << 47;
        /// It waits until no memory instruction can be repeated.
        const AWAITS_REPLAYS = 1 << 48;
        const WRITES_MODE = 1 << 49;
        /// It reads the low or the high half of `src_flat_scratch_base`.
        const READS_SCRATCH_BASE_LO = 1 << 50;
        const READS_SCRATCH_BASE_HI = 1 << 51;
        /// A WMMA with factors narrower than single precision, and one of those that takes twice as long.
        const NARROW_WMMA = 1 << 52;
        const SLOW_WMMA = 1 << 53;
        /// A VALU that is neither a transcendental nor a WMMA, and so can run beside those.
        const ORDINARY_VALU = 1 << 54;
        /// A WMMA of 64 eight-bit floats, which LLVM main takes to be quicker than release 23 does.
        const QUICK_WMMA = 1 << 55;
    }
}

const DEALLOC_VGPRS: i32 = 3;
const MODE: i32 = 1;

impl Traits {
    /// Needs the registers of `footprint` filled in.
    pub(super) fn of(inst: &Inst, footprint: &Footprint, target: Target) -> Self {
        let encoding = inst.opcode.encoding();
        let by_unit = match encoding {
            _ if encoding.is_vector_alu() => Self::of_valu(inst, footprint),
            _ if encoding.is_scalar_alu() => Self::of_salu(inst, footprint, target),
            _ => Self::of_memory(inst, encoding, target),
        };
        let mut traits = by_unit | Self::of_operation(inst.op(), target);
        if target.processor.has(Feature::GlobalScratch) {
            let reads = |half| inst.src.iter().filter_map(|src| src.reg()).any(|reg| reg.overlaps(half));
            traits.set(Self::READS_SCRATCH_BASE_LO, reads(Reg::FLAT_SCRATCH_BASE.dword(0)));
            traits.set(Self::READS_SCRATCH_BASE_HI, reads(Reg::FLAT_SCRATCH_BASE.dword(1)));
        }
        traits
    }

    fn of_operation(op: Op, target: Target) -> Self {
        match op {
            Op::V_READLANE_B32 | Op::V_READFIRSTLANE_B32 => Self::LANE | Self::LANE_READ,
            Op::V_WRITELANE_B32 => Self::LANE,
            Op::V_ADDC_U32 | Op::V_SUBB_U32 | Op::V_SUBBREV_U32 => Self::CARRY_IN,
            Op::V_DIV_FMAS_F32 | Op::V_DIV_FMAS_F64 => Self::DIV_FMAS,
            Op::V_FMA_F64 | Op::V_FMAC_F64 => Self::DOUBLE_FMA,
            Op::V_LSHLREV_B64 | Op::V_LSHRREV_B64 | Op::V_ASHRREV_I64 => Self::WIDE_SHIFT,
            Op::V_FMA_MIXHI_F16 | Op::V_MAD_MIXHI_F16 => Self::PARTIAL_WRITE,
            Op::V_ACCVGPR_WRITE_B32 => Self::AGPR_WRITE,
            Op::V_ACCVGPR_READ_B32 => Self::AGPR_READ,
            Op::V_NOP => Self::V_NOP,
            Op::S_NOP => Self::S_NOP,
            Op::DS_NOP => Self::DS_NOP,
            Op::S_SETREG_B32 | Op::S_SETREG_IMM32_B32 => Self::SETREG | Self::AWAITS_REPLAYS,
            Op::S_GETREG_B32 => Self::GETREG | Self::AWAITS_REPLAYS,
            Op::S_MOVRELS_B32 | Op::S_MOVRELS_B64 | Op::S_MOVRELD_B32 | Op::S_MOVRELD_B64 if !is_gfx8(target) => {
                Self::READS_M0_EARLY
            }
            Op::S_SENDMSG => Self::READS_M0_EARLY | Self::AWAITS_REPLAYS,
            Op::S_TTRACEDATA | Op::DS_ORDERED_COUNT => Self::READS_M0_EARLY,
            Op::S_SETPC_B64 | Op::S_SWAPPC_B64 | Op::S_CALL_B64 | Op::S_ENDPGM | Op::S_TRAP => Self::AWAITS_REPLAYS,
            Op::S_BARRIER_SIGNAL_IMM | Op::S_BARRIER_WAIT | Op::S_SET_VGPR_MSB => Self::AWAITS_REPLAYS,
            Op::S_SENDMSG_RTN_B32 | Op::S_SENDMSG_RTN_B64 | Op::S_WAIT_IDLE | Op::S_ADD_PC_I64 => Self::AWAITS_REPLAYS,
            _ => Self::empty(),
        }
    }

    fn of_valu(inst: &Inst, footprint: &Footprint) -> Self {
        let name = inst.op().name();
        let matrix = inst.product();
        let is_mfma = matrix.is_some() && inst.opcode.encoding() == Encoding::Mfma;
        let factor = matrix.filter(|_| is_mfma).map(|matrix| matrix.factors[0]);
        let wmma = if is_mfma { None } else { matrix };
        let is_dot = name.starts_with("V_DOT");
        let writes_vector = footprint.vector_writes[0] != Span::default();
        let is_transcendental = inst.op().is_transcendental();
        let picks_byte = inst.op_sel & 4 != 0 && inst.opcode.operand(Role::Old).is_some() && name.starts_with("V_CVT");
        let is_partial = inst.sdwa.dst != Select::Dword || inst.op_sel & Inst::DST_OP_SEL != 0 || picks_byte;
        Self::those([
            (Self::VALU, true),
            (Self::VALU_READS_SGPR, footprint.scalar_reads & !scalars(Reg::MODE) != 0),
            (Self::VALU_WRITES_SGPR, footprint.scalar_writes != 0),
            (Self::VALU_WRITES_EXEC, footprint.writes(Reg::EXEC)),
            (Self::VALU_WRITES_VECTOR, writes_vector),
            (Self::VALU_NOT_MFMA, !is_mfma),
            (Self::VALU_NOT_TRANSCENDENTAL, !is_transcendental),
            (Self::PLAIN_WRITE, writes_vector && !is_mfma && !is_dot),
            (Self::PARTIAL_WRITE, writes_vector && is_partial),
            (Self::TRANSCENDENTAL, is_transcendental),
            (Self::DOT, is_dot),
            (Self::DPP, inst.opcode.form.has(Form::DPP)),
            (Self::PERMLANE, name.starts_with("V_PERMLANE")),
            (Self::READS_ZERO_FLAG, inst.src.iter().any(|src| matches!(src.reg(), Some(Reg::VCCZ | Reg::EXECZ)))),
            (Self::MFMA, is_mfma),
            (Self::NARROW_MFMA, factor.is_some_and(|format| !matches!(format, Element::F32 | Element::F64))),
            (Self::DOUBLE_MFMA, factor == Some(Element::F64)),
            (Self::WMMA, wmma.is_some()),
            (Self::NARROW_WMMA, wmma.is_some_and(|matrix| matrix.factors[0] != Element::F32)),
            (Self::SLOW_WMMA, wmma.is_some_and(|matrix| is_slow(inst.op(), &matrix))),
            (
                Self::QUICK_WMMA,
                wmma.is_some()
                    && ["X64_FP8", "X64_BF8"]
                        .iter()
                        .any(|shape| inst.op().name().starts_with("V_WMMA") && inst.op().name().contains(shape)),
            ),
            (Self::ORDINARY_VALU, !is_transcendental && wmma.is_none()),
        ])
    }

    fn of_salu(inst: &Inst, footprint: &Footprint, target: Target) -> Self {
        let can_release = target.processor.has(Feature::VgprRelease);
        let is_sopp = inst.opcode.encoding() == Encoding::Sopp;
        let is_branch = is_sopp && inst.opcode.operand(Role::Label).is_some();
        let names_exec = inst.dst.is_some_and(|reg| reg.overlaps(Reg::EXEC));
        let is_setreg = matches!(inst.op(), Op::S_SETREG_B32 | Op::S_SETREG_IMM32_B32);
        Self::those([
            (Self::SALU_WRITES_M0, footprint.writes(Reg::M0)),
            (Self::SALU_WRITES_EXEC, footprint.writes(Reg::EXEC)),
            (Self::RELEASES_VGPRS, can_release && inst.op() == Op::S_SENDMSG && inst.imm == DEALLOC_VGPRS),
            (Self::SOPP, is_sopp),
            (Self::BRANCH | Self::AWAITS_REPLAYS, is_branch),
            (Self::BRANCH_OVER_63, is_branch && inst.imm == 63 && target.processor.has(Feature::BranchOver63)),
            (Self::IMPLIES_EXEC_WRITE, footprint.writes(Reg::EXEC) && !names_exec),
            (Self::WRITES_MODE, is_setreg && inst.imm & 63 == MODE),
        ])
    }

    fn of_memory(inst: &Inst, encoding: Encoding, target: Target) -> Self {
        let access = inst.opcode.access();
        let is_wide = encoding.is_vector_memory() && inst.data().is_some_and(|data| data.dwords() > 2);
        let has_sgpr_offset = encoding == Encoding::Buffer && inst.scalar_offset().reg().is_some();
        let uses_m0 = access.is_some_and(|access| matches!(access.pattern, Pattern::ToLds | Pattern::ByLane));
        let is_atomic = access.is_some_and(|access| access.kind == AccessKind::Atomic);
        let is_float = || ["FMIN", "FMAX", "FCMPSWAP"].iter().any(|word| inst.op().name().contains(word));
        Self::those([
            (Self::VECTOR_MEMORY, encoding.is_vector_memory()),
            (Self::LDS, encoding == Encoding::Ds),
            (Self::AWAITS_SGPRS, matches!(encoding, Encoding::Buffer | Encoding::Smem)),
            (Self::WIDE_STORE, is_wide && !has_sgpr_offset),
            (Self::WIDE_STORE_AT_SGPR, is_wide && has_sgpr_offset),
            (Self::SCRATCH_STORE, inst.data().is_some() && access.is_some_and(|access| access.space == Space::Scratch)),
            (Self::READS_M0_EARLY, uses_m0 && !is_gfx8(target) || inst.gds),
            (Self::SCALAR_MEMORY, encoding == Encoding::Smem),
            (Self::NOT_FLAT, encoding.is_vector_memory() && encoding != Encoding::Flat),
            (Self::FLOAT_ATOMIC, encoding.is_vector_memory() && is_atomic && is_float()),
        ])
    }

    #[inline(always)]
    fn those<const N: usize>(candidates: [(Self, bool); N]) -> Self {
        candidates.into_iter().filter(|&(_, holds)| holds).map(|(kind, _)| kind).collect()
    }
}

/// gfx8 interlocks M0 with the instructions that take an index or an address from it.
fn is_gfx8(target: Target) -> bool {
    target.generation() == Generation::Gfx8
}

/// Whether a WMMA of gfx1250 takes 16 cycles.
fn is_slow(op: Op, matrix: &Matrix) -> bool {
    let has_bytes = matrix.factors.iter().any(|format| format.bits() == 8);
    matches!(matrix.result, Element::Signed(_)) || has_bytes && op.name().contains("F8F6F4")
}
