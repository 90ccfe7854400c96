//! Turns an instruction into an [`Alu`].

use std::sync::LazyLock;

use half::f16;
use lanefuzz_isa::{Feature, Form, Inst, Op, Reg, Role, Select, Src, Target, Type, Unused};

use super::direct::Shape;
use super::semantics::Semantics;
use super::{Alu, Destination, Field, Operand, Predicate, compare, direct, dpp, floating, general, integer, packed};
use crate::float::Format;
use crate::number::Kind;
use crate::source::{Slot, Source};
use crate::step::{Action, Builder, Built, Step};
use crate::trap::Unsupported;

/// Each operation's arithmetic, without and with integer saturation.
static TABLE: LazyLock<Vec<[Option<Semantics>; 2]>> = LazyLock::new(|| {
    let plain = |op| integer::semantics(op).or_else(|| floating::semantics(op)).or_else(|| compare::semantics(op));
    Op::ALL.iter().map(|&op| [plain(op), integer::saturating(op).or_else(|| floating::clamped(op))]).collect()
});

pub(crate) fn build(builder: Builder, inst: &Inst) -> Option<Built> {
    if let Some([first, second]) = inst.components() {
        let component = |inst: &Inst| Alu::new(inst, inst.op(), builder.target)?.ok();
        return Some(Ok(packed::together(builder, [component(&first)?, component(&second)?])));
    }
    if inst.op() == Op::V_SWAP_B16 {
        return packed::swap_halves(builder, inst).map(Ok);
    }
    if inst.op() == Op::V_MQSAD_U32_U8 {
        return packed::four_windows(builder, inst);
    }
    if let Some(built) = packed::build(builder, inst) {
        return Some(built);
    }
    let alu = Alu::new(inst, inst.op(), builder.target)?;
    Some(alu.and_then(|alu| {
        if inst.opcode.form.has(Form::DPP) { dpp::build(builder, alu, inst.dpp) } else { Ok(alu.into_step(builder)) }
    }))
}

impl Alu {
    /// The instruction with the arithmetic of `op`, or `None` if that is not lanewise.
    pub(super) fn new(inst: &Inst, op: Op, target: Target) -> Option<Result<Self, Unsupported>> {
        let [plain, saturating] = &TABLE[op as usize];
        let semantics = saturating.as_ref().filter(|_| inst.clamp).or(plain.as_ref())?;
        let signature = &semantics.signature;
        let controls = packed::dot_controls(inst);
        if inst.clamp && !signature.has_floats() && saturating.is_none() && controls.is_none() {
            return Some(Err(Unsupported("`clamp` on this integer instruction")));
        }
        let mut operands = [0, 1, 2, 3].map(|position| match (position, signature.operands[position]) {
            (3, _) | (_, Kind::Absent) => Operand::constant(0),
            (_, kind) if controls.is_some() => {
                Operand { abs: false, neg: false, ..operand(inst, position, kind, target) }
            }
            (_, kind) => operand(inst, position, kind, target),
        });
        if let Some(extra) = controls.map(Operand::constant).or_else(|| extra_operand(inst, target)) {
            operands[signature.arity() - 1] = extra;
        }
        let is_scalar_unit = inst.opcode.encoding().is_scalar_alu();
        let destination = inst.dst.filter(|_| signature.result != Kind::Absent);
        Some(Ok(Self {
            semantics,
            operands,
            destination: destination
                .map_or(Destination::None, |reg| Destination::new(inst, reg, signature.result, target)),
            flags: match (signature.has_flag, signature.result) {
                (false, _) => [None; 2],
                _ if is_scalar_unit => [Some(Reg::SCC), None],
                (true, Kind::Absent) => {
                    [inst.dst, inst.opcode.implicit_defs().contains(&Reg::EXEC).then_some(Reg::exec(target.wave))]
                }
                (true, _) => [inst.dst2, None],
            },
            is_scalar: is_scalar_unit || destination.is_some_and(Reg::is_scalar),
            clamp: inst.clamp && signature.result.format().is_some(),
            omod: if signature.result.format().is_some() { inst.omod } else { 0 },
            ignores_ieee_mode: !target.processor.has(Feature::LegacyFloatModes),
        }))
    }

    pub(super) fn into_step(self, builder: Builder) -> Step {
        let direct = (self.semantics.direct)(builder, Shape::of(&self)).filter(|_| direct::suits(&self));
        let shortcut = direct::shortcut(&self, builder.target.wave);
        builder.step(general::execute, Action::Vector(self)).with_quick(direct, shortcut)
    }
}

/// For a mixed-precision operation, the format of its narrow sources.
fn mixed_format(op: Op) -> Option<Format> {
    match op {
        Op::V_FMA_MIX_F32 | Op::V_FMA_MIX_F16 | Op::V_FMA_MIXLO_F16 | Op::V_FMA_MIXHI_F16 => Some(Format::F16),
        Op::V_MAD_MIX_F32 | Op::V_MAD_MIXLO_F16 | Op::V_MAD_MIXHI_F16 => Some(Format::F16),
        Op::V_FMA_MIX_F32_BF16 | Op::V_FMA_MIX_BF16 | Op::V_FMA_MIXLO_BF16 | Op::V_FMA_MIXHI_BF16 => Some(Format::BF16),
        _ => None,
    }
}

fn operand(inst: &Inst, position: usize, kind: Kind, target: Target) -> Operand {
    let bit = |mask: u8| mask >> position & 1 == 1;
    let mixed = mixed_format(inst.op());
    let widens = if bit(inst.op_sel_hi) { mixed } else { None };
    let field = match inst.sdwa.src.get(position) {
        Some(&select) if select != Select::Dword => Field::of(select, bit(inst.sdwa.sext)),
        _ if kind.bits() == 16 || widens.is_some() => {
            Field::half(bit(inst.op_sel) || inst.op() == Op::S_CVT_HI_F32_F16)
        }
        _ => Field::WHOLE,
    };
    let src = match inst.src[position] {
        Src::Const(bits) if is_single_bf16_constant(inst, position, bits, target) => Src::Const(bits << 16),
        Src::Const(bits) if mixed.is_some() && widens.is_none() => {
            Src::Const(widen_inline_constant(bits as u16).into())
        }
        src => src,
    };
    // A dot product of bytes has the absolute value of its addend where a packed operation negates the high half.
    let abs = if inst.op().name().starts_with("V_DOT4_F32") { inst.neg_hi } else { inst.abs };
    Operand { sources: Source::pair(src), field, abs: bit(abs), neg: bit(inst.neg), widens }
}

fn is_single_bf16_constant(inst: &Inst, position: usize, bits: u64, target: Target) -> bool {
    let ty = inst.opcode.type_of(Role::Src(position as u8));
    target.processor.has(Feature::SingleBf16Constants)
        && matches!(ty, Some(Type::Bf16 | Type::PackedBf16))
        && Type::Bf16.has_inline_float(bits)
}

/// The table types a mixed-precision source as half precision, but an inline constant takes the precision in use.
fn widen_inline_constant(bits: u16) -> u32 {
    const INVERSE_TAU: u16 = 0x3118;
    match bits {
        INVERSE_TAU => (1.0 / std::f32::consts::TAU).to_bits(),
        _ if (-16..=64).contains(&(bits as i16)) => bits as i16 as u32,
        _ => f16::from_bits(bits).to_f32().to_bits(),
    }
}

/// The last operand of arithmetic that needs more than the instruction's sources.
fn extra_operand(inst: &Inst, target: Target) -> Option<Operand> {
    match inst.op() {
        Op::V_BITOP3_B32 | Op::V_BITOP3_B16 | Op::V_MQSAD_U32_U8 => Some(Operand::constant(inst.imm as u32)),
        Op::V_DIV_FMAS_F32 | Op::V_DIV_FMAS_F64 => Some(Operand::new(Source::pair(Src::Reg(Reg::vcc(target.wave))))),
        Op::V_MBCNT_LO_U32_B32 | Op::V_MBCNT_HI_U32_B32 | Op::V_PERMLANE_IDX_GEN_B32 => {
            Some(Operand::new([Source::Vector(Slot::LANE_NUMBERS), Source::ZERO]))
        }
        op => Predicate::of(op).map(|predicate| Operand::constant(predicate.outcomes)),
    }
}

impl Field {
    fn of(select: Select, signed: bool) -> Self {
        let (shift, bits) = select.bits();
        Self { shift: shift as u8, bits: bits as u8, signed }
    }
}

impl Destination {
    fn new(inst: &Inst, reg: Reg, kind: Kind, target: Target) -> Self {
        let (field, keeps_rest) = if reg.is_scalar() {
            return Self::Scalar(reg);
        } else if inst.sdwa.dst != Select::Dword {
            (Field::of(inst.sdwa.dst, inst.sdwa.unused == Unused::SignExtend), inst.sdwa.unused == Unused::Preserve)
        } else if kind.bits() == 16 {
            let high = inst.op_sel & Inst::DST_OP_SEL != 0
                || matches!(inst.op(), Op::V_FMA_MIXHI_F16 | Op::V_MAD_MIXHI_F16 | Op::V_FMA_MIXHI_BF16);
            let clears = inst.opcode.form.has(Form::SDWA) || inst.opcode.clears_high_half(target.processor);
            (Field::half(high), high || !clears)
        } else {
            (Field::WHOLE, false)
        };
        Self::Vector { slot: Slot::of(reg), field, keeps_rest }
    }
}
