//! The kinds of instruction that the rules on hazards speak of.

use lanefuzz_isa::{Element, Encoding, Form, Inst, Op, Pattern, Reg, Role, Select, Space, Target, Unit};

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
    }
}

const DEALLOC_VGPRS: i32 = 3;

impl Traits {
    /// Needs the registers of `footprint` filled in.
    pub(super) fn of(inst: &Inst, footprint: &Footprint, target: Target) -> Self {
        let encoding = inst.opcode.encoding();
        let by_unit = match encoding {
            _ if encoding.is_vector_alu() => Self::of_valu(inst, footprint),
            _ if encoding.is_scalar_alu() => Self::of_salu(inst, footprint, target),
            _ => Self::of_memory(inst, encoding),
        };
        by_unit | Self::of_operation(inst.op())
    }

    fn of_operation(op: Op) -> Self {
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
            Op::S_SETREG_B32 | Op::S_SETREG_IMM32_B32 => Self::SETREG,
            Op::S_GETREG_B32 => Self::GETREG,
            Op::S_MOVRELS_B32 | Op::S_MOVRELS_B64 | Op::S_MOVRELD_B32 | Op::S_MOVRELD_B64 => Self::READS_M0_EARLY,
            Op::S_SENDMSG | Op::S_TTRACEDATA | Op::DS_ORDERED_COUNT => Self::READS_M0_EARLY,
            _ => Self::empty(),
        }
    }

    fn of_valu(inst: &Inst, footprint: &Footprint) -> Self {
        let name = inst.op().name();
        let matrix = inst.product();
        let is_mfma = matrix.is_some() && inst.opcode.encoding() == Encoding::Mfma;
        let factor = matrix.filter(|_| is_mfma).map(|matrix| matrix.factors[0]);
        let is_dot = name.starts_with("V_DOT");
        let writes_vector = footprint.vector_writes[0] != Span::default();
        let is_transcendental = inst.opcode.unit() == Unit::Transcendental
            || matches!(inst.op(), Op::V_RCP_F64 | Op::V_RSQ_F64 | Op::V_SQRT_F64);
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
            (Self::WMMA, matrix.is_some() && !is_mfma),
        ])
    }

    fn of_salu(inst: &Inst, footprint: &Footprint, target: Target) -> Self {
        let can_release = target.generation() >= lanefuzz_isa::Generation::Gfx11;
        Self::those([
            (Self::SALU_WRITES_M0, footprint.writes(Reg::M0)),
            (Self::SALU_WRITES_EXEC, footprint.writes(Reg::EXEC)),
            (Self::RELEASES_VGPRS, can_release && inst.op() == Op::S_SENDMSG && inst.imm == DEALLOC_VGPRS),
        ])
    }

    fn of_memory(inst: &Inst, encoding: Encoding) -> Self {
        let access = inst.opcode.access();
        let is_wide = encoding.is_vector_memory() && inst.data().is_some_and(|data| data.dwords() > 2);
        let has_sgpr_offset = encoding == Encoding::Buffer && inst.scalar_offset().reg().is_some();
        let uses_m0 = access.is_some_and(|access| matches!(access.pattern, Pattern::ToLds | Pattern::ByLane));
        Self::those([
            (Self::VECTOR_MEMORY, encoding.is_vector_memory()),
            (Self::LDS, encoding == Encoding::Ds),
            (Self::AWAITS_SGPRS, matches!(encoding, Encoding::Buffer | Encoding::Smem)),
            (Self::WIDE_STORE, is_wide && !has_sgpr_offset),
            (Self::WIDE_STORE_AT_SGPR, is_wide && has_sgpr_offset),
            (Self::SCRATCH_STORE, inst.data().is_some() && access.is_some_and(|access| access.space == Space::Scratch)),
            (Self::READS_M0_EARLY, uses_m0 || inst.gds),
        ])
    }

    #[inline(always)]
    fn those<const N: usize>(candidates: [(Self, bool); N]) -> Self {
        candidates.into_iter().filter(|&(_, holds)| holds).map(|(kind, _)| kind).collect()
    }
}
