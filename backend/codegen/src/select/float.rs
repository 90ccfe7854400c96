//! Floating-point operations that are one instruction of the vector ALU.

use super::arithmetic::Binary;
use super::bits::Value;
use super::conditions::Condition;
use super::words::{Words, number};
use super::{Selected, Selector};
use lanefuzz_isa::{Op, RegFile};
use lanefuzz_mir::{FloatPredicate, Generic, Operand};

/// The compares at 32 and 64 bits, in the order of [`FloatPredicate`], from `oeq` to `une`.
const COMPARES: [[Op; 2]; 14] = [
    [Op::V_CMP_EQ_F32, Op::V_CMP_EQ_F64],
    [Op::V_CMP_GT_F32, Op::V_CMP_GT_F64],
    [Op::V_CMP_GE_F32, Op::V_CMP_GE_F64],
    [Op::V_CMP_LT_F32, Op::V_CMP_LT_F64],
    [Op::V_CMP_LE_F32, Op::V_CMP_LE_F64],
    [Op::V_CMP_LG_F32, Op::V_CMP_LG_F64],
    [Op::V_CMP_O_F32, Op::V_CMP_O_F64],
    [Op::V_CMP_U_F32, Op::V_CMP_U_F64],
    [Op::V_CMP_NLG_F32, Op::V_CMP_NLG_F64],
    [Op::V_CMP_NLE_F32, Op::V_CMP_NLE_F64],
    [Op::V_CMP_NLT_F32, Op::V_CMP_NLT_F64],
    [Op::V_CMP_NGE_F32, Op::V_CMP_NGE_F64],
    [Op::V_CMP_NGT_F32, Op::V_CMP_NGT_F64],
    [Op::V_CMP_NEQ_F32, Op::V_CMP_NEQ_F64],
];

impl Selector<'_> {
    pub(super) fn on_floats(&mut self, generic: Generic, bits: u32, sources: &[Value]) -> Selected<Words> {
        use Generic::*;
        let sign = 1 << ((bits - 1) % 32);
        let op = match (generic, bits, sources) {
            (G_FNEG, _, [value]) => return Ok(self.on_top_word(Binary::XOR, value, sign).words),
            (G_FABS, _, [value]) => return Ok(self.on_top_word(Binary::AND, value, !sign).words),
            (G_FSUB, 64, [left, right]) => {
                let negated = self.on_top_word(Binary::XOR, right, sign);
                return self.on_floats(G_FADD, bits, &[left.clone(), negated]);
            }
            (G_FCANONICALIZE, 32, [value]) => {
                return Ok(self.float_alu(Op::V_MAX_F32, bits, &[value.clone(), value.clone()]));
            }
            (G_FMINNUM | G_FMAXNUM, 32, [left, right]) => {
                // The instructions would give a NaN for a signalling one, where the other source is wanted.
                let quiet = [left, right].map(|value| Value {
                    words: self.float_alu(Op::V_MAX_F32, bits, &[value.clone(), value.clone()]),
                    bits,
                });
                return Ok(self.float_alu(
                    if generic == G_FMINNUM { Op::V_MIN_F32 } else { Op::V_MAX_F32 },
                    bits,
                    &quiet,
                ));
            }
            (G_SITOFP | G_UITOFP, 32 | 64, [value]) if value.bits <= 32 => {
                let integer = Value { words: self.normalize(value, generic == G_SITOFP), bits: 32 };
                let ops = if generic == G_SITOFP {
                    [Op::V_CVT_F32_I32, Op::V_CVT_F64_I32]
                } else {
                    [Op::V_CVT_F32_U32, Op::V_CVT_F64_U32]
                };
                return Ok(self.float_alu(ops[bits as usize / 64], bits, &[integer]));
            }
            (_, _, [first, ..]) => instruction(generic, bits, first.bits)
                .ok_or("the backend does not select this operation at this width")?,
            _ => return Err("the backend does not select this operation"),
        };
        Ok(self.float_alu(op, bits, sources))
    }

    fn on_top_word(&mut self, op: Binary, value: &Value, mask: u32) -> Value {
        let (mut value, top) = (value.clone(), value.words.len() - 1);
        value.words[top] = self.binary(op, value.words[top], number(mask));
        value
    }

    fn float_sources(&mut self, sources: &[Value]) -> Words {
        sources
            .iter()
            .map(|source| if let [word] = source.words[..] { word } else { self.tuple(RegFile::Vector, &source.words) })
            .collect()
    }

    fn float_alu(&mut self, op: Op, bits: u32, sources: &[Value]) -> Words {
        let sources = self.float_sources(sources);
        let result = self.alu(op.e64(), &sources);
        self.split(result, bits.div_ceil(32))
    }

    pub(super) fn compare_floats(
        &mut self,
        predicate: FloatPredicate,
        left: &Value,
        right: &Value,
    ) -> Selected<Condition> {
        let Some(ops) = (predicate as usize).checked_sub(1).and_then(|index| COMPARES.get(index)) else {
            return Ok(self.test_low_bit(Operand::Imm((predicate == FloatPredicate::True).into())));
        };
        if left.bits != 32 && left.bits != 64 {
            return Err("the backend compares only single and double precision");
        }
        let sources = self.float_sources(&[left.clone(), right.clone()]);
        Ok(Condition::Mask(self.alu(ops[left.bits as usize / 64].e64(), &sources)))
    }
}

/// The instruction for an operation, by the widths of its result and of its first source.
fn instruction(generic: Generic, result: u32, source: u32) -> Option<Op> {
    use Generic::*;
    Some(match (generic, result, source) {
        (G_FADD, 16, _) => Op::V_ADD_F16,
        (G_FADD, 32, _) => Op::V_ADD_F32,
        (G_FADD, 64, _) => Op::V_ADD_F64,
        (G_FSUB, 16, _) => Op::V_SUB_F16,
        (G_FSUB, 32, _) => Op::V_SUB_F32,
        (G_FMUL, 16, _) => Op::V_MUL_F16,
        (G_FMUL, 32, _) => Op::V_MUL_F32,
        (G_FMUL, 64, _) => Op::V_MUL_F64,
        (G_FMA, 32, _) => Op::V_FMA_F32,
        (G_FMA, 64, _) => Op::V_FMA_F64,
        (G_FMINNUM_IEEE, 32, _) => Op::V_MIN_F32,
        (G_FMAXNUM_IEEE, 32, _) => Op::V_MAX_F32,
        (G_FFLOOR, 32, _) => Op::V_FLOOR_F32,
        (G_FCEIL, 32, _) => Op::V_CEIL_F32,
        (G_INTRINSIC_TRUNC, 32, _) => Op::V_TRUNC_F32,
        (G_FRINT | G_FNEARBYINT | G_INTRINSIC_ROUNDEVEN, 32, _) => Op::V_RNDNE_F32,
        (G_FPTOSI, ..=32, 32) => Op::V_CVT_I32_F32,
        (G_FPTOSI, ..=32, 64) => Op::V_CVT_I32_F64,
        (G_FPTOUI, ..=32, 32) => Op::V_CVT_U32_F32,
        (G_FPTOUI, ..=32, 64) => Op::V_CVT_U32_F64,
        (G_FPEXT, 32, 16) => Op::V_CVT_F32_F16,
        (G_FPEXT, 64, 32) => Op::V_CVT_F64_F32,
        (G_FPTRUNC, 16, 32) => Op::V_CVT_F16_F32,
        (G_FPTRUNC, 32, 64) => Op::V_CVT_F32_F64,
        _ => return None,
    })
}
