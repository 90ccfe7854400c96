//! Instructions that make two results, packed or dual, which run as two [`Alu`]s; and dot products.

use lanefuzz_isa::{Encoding, Form, Inst, Op, Processor};

use super::{Alu, Destination, Field};
use crate::moves;
use crate::source::{Slot, Source};
use crate::step::{Builder, Built, Step};
use crate::trap::Unsupported;

/// The operation that a packed one applies to each element.
fn elementwise(op: Op) -> Option<Op> {
    Some(match op {
        Op::V_PK_ADD_U16 => Op::V_ADD_U16,
        Op::V_PK_ADD_I16 => Op::V_ADD_I16,
        Op::V_PK_SUB_U16 => Op::V_SUB_U16,
        Op::V_PK_SUB_I16 => Op::V_SUB_I16,
        Op::V_PK_MUL_LO_U16 => Op::V_MUL_LO_U16,
        Op::V_PK_MAD_U16 => Op::V_MAD_U16,
        Op::V_PK_MAD_I16 => Op::V_MAD_I16,
        Op::V_PK_MIN_U16 => Op::V_MIN_U16,
        Op::V_PK_MIN_I16 => Op::V_MIN_I16,
        Op::V_PK_MAX_U16 => Op::V_MAX_U16,
        Op::V_PK_MAX_I16 => Op::V_MAX_I16,
        Op::V_PK_LSHLREV_B16 => Op::V_LSHLREV_B16,
        Op::V_PK_LSHRREV_B16 => Op::V_LSHRREV_B16,
        Op::V_PK_ASHRREV_I16 => Op::V_ASHRREV_I16,
        Op::V_PK_ADD_F16 => Op::V_ADD_F16,
        Op::V_PK_MUL_F16 => Op::V_MUL_F16,
        Op::V_PK_FMA_F16 | Op::V_PK_FMAC_F16 => Op::V_FMA_F16,
        Op::V_PK_MIN_F16 => Op::V_MIN_F16,
        Op::V_PK_MAX_F16 => Op::V_MAX_F16,
        Op::V_PK_MINIMUM_F16 => Op::V_MINIMUM_F16,
        Op::V_PK_MAXIMUM_F16 => Op::V_MAXIMUM_F16,
        Op::V_PK_MINIMUM3_F16 => Op::V_MINIMUM3_F16,
        Op::V_PK_MAXIMUM3_F16 => Op::V_MAXIMUM3_F16,
        Op::V_PK_ADD_F32 => Op::V_ADD_F32,
        Op::V_PK_MUL_F32 => Op::V_MUL_F32,
        Op::V_PK_FMA_F32 => Op::V_FMA_F32,
        Op::V_PK_MOV_B32 => Op::V_MOV_B32,
        Op::V_PK_MIN3_U16 => Op::V_MIN3_U16,
        Op::V_PK_MAX3_U16 => Op::V_MAX3_U16,
        Op::V_PK_MIN3_NUM_F16 => Op::V_MIN3_F16,
        Op::V_PK_MAX3_NUM_F16 => Op::V_MAX3_F16,
        // These have no twin for one element, so the tables give that arithmetic under their own names.
        Op::V_PK_ADD_BF16 | Op::V_PK_MUL_BF16 | Op::V_PK_FMA_BF16 | Op::V_PK_MIN_NUM_BF16 | Op::V_PK_MAX_NUM_BF16 => op,
        Op::V_PK_ADD_MIN_I16 | Op::V_PK_ADD_MIN_U16 | Op::V_PK_ADD_MAX_I16 | Op::V_PK_ADD_MAX_U16 => op,
        Op::V_PK_MIN3_I16 | Op::V_PK_MAX3_I16 => op,
        _ => return None,
    })
}

/// Which sources the high element reads from their high part. The short encodings imply all.
fn high_selects(inst: &Inst) -> u8 {
    if inst.opcode.encoding() == Encoding::Vop3p { inst.op_sel_hi } else { 7 }
}

pub(super) fn build(builder: Builder, inst: &Inst) -> Option<Built> {
    let whole = match Alu::new(inst, elementwise(inst.op())?, builder.target)? {
        Ok(_) if inst.opcode.form.has(Form::DPP) => return Some(Err(Unsupported("DPP on a packed instruction"))),
        Ok(alu) => alu,
        Err(unsupported) => return Some(Err(unsupported)),
    };
    let slot = Slot::of(inst.dst?);
    let is_gfx1250 = builder.target.processor.base() == Processor::GFX1250;
    let element = |high: bool| {
        let (selects, negates) = if high { (high_selects(inst), inst.neg_hi) } else { (inst.op_sel, inst.neg) };
        let mut alu = whole.clone();
        let is_narrow = alu.semantics.signature.result.bits() == 16;
        for (position, operand) in alu.operands[..whole.semantics.signature.arity()].iter_mut().enumerate() {
            let (src, from_high) = match inst.op() {
                Op::V_PK_MOV_B32 => (inst.src[usize::from(high)], inst.op_sel >> u8::from(high) & 1 == 1),
                _ => (inst.src[position], selects >> position & 1 == 1),
            };
            (operand.abs, operand.neg) = (false, negates >> position & 1 == 1);
            if is_narrow {
                operand.field = Field::half(from_high);
            } else {
                // gfx1250 reads one SGPR for both elements.
                let is_pair = src.reg().is_some_and(|reg| !(reg.is_scalar() && is_gfx1250));
                operand.sources[0] = Source::of(src, u32::from(from_high && is_pair));
            }
        }
        alu.destination = match is_narrow {
            true => Destination::Vector { slot, field: Field::half(high), keeps_rest: true },
            false => Destination::Vector { slot: slot.plus(high.into()), field: Field::WHOLE, keeps_rest: false },
        };
        alu
    };
    Some(Ok(together(builder, [element(false), element(true)])))
}

/// `v_swap_b16`, as two moves.
pub(super) fn swap_halves(builder: Builder, inst: &Inst) -> Option<Step> {
    let halves = [(inst.dst?, inst.op_sel & Inst::DST_OP_SEL != 0), (inst.dst2?, inst.op_sel & 1 != 0)];
    let [one, other] = halves.map(|(reg, high)| (Slot::of(reg), Field::half(high)));
    let template = Alu::new(inst, Op::V_MOV_B16, builder.target)?.ok()?;
    let moves = [(one, other), (other, one)].map(|((slot, field), (from, from_field))| {
        let mut alu = Alu { destination: Destination::Vector { slot, field, keeps_rest: true }, ..template.clone() };
        (alu.operands[0].sources[0], alu.operands[0].field) = (Source::Vector(from), from_field);
        alu
    });
    Some(together(builder, moves))
}

/// `v_mqsad_u32_u8`, a dword at a time. Its result overlaps no source.
pub(super) fn four_windows(builder: Builder, inst: &Inst) -> Option<Built> {
    let window = |dword: u32| {
        let mut part = *inst;
        part.dst = Some(inst.dst?.dword(dword));
        part.src[2] = inst.src[2].reg()?.dword(dword).into();
        part.imm = 8 * dword as i32;
        Some(Alu::new(&part, inst.op(), builder.target)?.ok()?.into_step(builder))
    };
    Some(Ok(builder.sequence([window(0)?, window(1)?, window(2)?, window(3)?])))
}

/// Runs two instructions as if both read their sources before either wrote.
pub(super) fn together(builder: Builder, mut alus: [Alu; 2]) -> Step {
    // Only one of the two can have a result of 64 bits. It goes last, so that one register is enough to save.
    alus.sort_by_key(|alu| alu.semantics.signature.result.dwords());
    let [first, mut second] = alus;
    debug_assert_eq!(first.semantics.signature.result.dwords(), 1);
    let Destination::Vector { slot, .. } = first.destination else { unreachable!("a component writes a VGPR") };
    let mut saves = false;
    for (operand, kind) in second.operands.iter_mut().zip(second.semantics.signature.operands) {
        for source in &mut operand.sources[..kind.dwords()] {
            if first.overwrites(*source, operand.field) {
                *source = Source::Vector(Slot::TEMPORARY);
                saves = true;
            }
        }
    }
    let [first, second] = [first, second].map(|alu| alu.into_step(builder));
    if saves {
        builder.lanewise_sequence([moves::copy(builder, Slot::TEMPORARY, slot), first, second])
    } else {
        builder.lanewise_sequence([first, second])
    }
}

impl Alu {
    fn overwrites(&self, source: Source, read: Field) -> bool {
        matches!(self.destination, Destination::Vector { slot, field, .. } if source == Source::Vector(slot) && field.mask() & read.mask() != 0)
    }
}

// A dot product takes its modifiers as a fourth operand, in fields of three bits: one for each source.
const LOW_FROM_HIGH: u32 = 0;
const HIGH_FROM_HIGH: u32 = 3;
const NEGATE_LOW: u32 = 6;
const NEGATE_HIGH: u32 = 9;
const SIGNED: u32 = 12;
const CLAMP: u32 = 15;

pub(super) fn dot_controls(inst: &Inst) -> Option<u32> {
    let (signed, has_halves) = match inst.op() {
        Op::V_DOT2_I32_I16 | Op::V_DOT2C_I32_I16 | Op::V_DOT2_F32_F16 | Op::V_DOT2C_F32_F16 => (7, true),
        Op::V_DOT2_F32_BF16 | Op::V_DOT2C_F32_BF16 => (7, true),
        Op::V_DOT2_F16_F16 | Op::V_DOT2_BF16_BF16 => (7, false),
        Op::V_DOT2_U32_U16 => (0, true),
        Op::V_DOT4_I32_I8 | Op::V_DOT4C_I32_I8 | Op::V_DOT8_I32_I4 | Op::V_DOT8C_I32_I4 => (7, false),
        Op::V_DOT4_U32_U8 | Op::V_DOT8_U32_U4 => (0, false),
        Op::V_DOT4_I32_IU8 | Op::V_DOT8_I32_IU4 => (inst.neg & 3 | 4, false),
        _ => return None,
    };
    let (low, high) = if has_halves { (inst.op_sel, high_selects(inst)) } else { (0, 7) };
    let fields = [
        (low, LOW_FROM_HIGH),
        (high, HIGH_FROM_HIGH),
        (inst.neg, NEGATE_LOW),
        (inst.neg_hi, NEGATE_HIGH),
        (signed, SIGNED),
    ];
    Some(
        fields
            .into_iter()
            .fold(u32::from(inst.clamp) << CLAMP, |controls, (bits, shift)| controls | u32::from(bits & 7) << shift),
    )
}

fn is_set(controls: u32, field: u32, position: u32) -> bool {
    controls >> (field + position) & 1 == 1
}

fn selected_halves(bits: u32, controls: u32, position: u32) -> u32 {
    let half = |field| if is_set(controls, field, position) { bits >> 16 } else { bits & 0xffff };
    half(LOW_FROM_HIGH) | half(HIGH_FROM_HIGH) << 16
}

pub(super) fn integer_dot<const BITS: u32>(a: u32, b: u32, c: u32, controls: u32) -> u32 {
    let element = |bits: u32, position: u32, index: u32| {
        let top = selected_halves(bits, controls, position) << (32 - BITS * (index + 1));
        if is_set(controls, SIGNED, position) {
            i64::from(top as i32 >> (32 - BITS))
        } else {
            i64::from(top >> (32 - BITS))
        }
    };
    let (addend, least, greatest) = match is_set(controls, SIGNED, 2) {
        true => (i64::from(c as i32), i32::MIN.into(), i32::MAX.into()),
        false => (i64::from(c), 0, u32::MAX.into()),
    };
    let sum = addend + (0..32 / BITS).map(|index| element(a, 0, index) * element(b, 1, index)).sum::<i64>();
    (if is_set(controls, CLAMP, 0) { sum.clamp(least, greatest) } else { sum }) as u32
}

/// The manuals do not say how the sum is rounded. Here it is rounded once.
pub(super) fn half_dot(decode: fn(u16) -> f64, [a, b]: [u32; 2], c: f64, controls: u32) -> f64 {
    let signed = |number: f64, field, position| if is_set(controls, field, position) { -number } else { number };
    let element = |bits: u32, position: u32, high: bool| {
        let number = decode((selected_halves(bits, controls, position) >> (16 * u32::from(high))) as u16);
        signed(number, if high { NEGATE_HIGH } else { NEGATE_LOW }, position)
    };
    let product = |high| element(a, 0, high) * element(b, 1, high);
    product(false) + product(true) + signed(c, NEGATE_LOW, 2)
}
