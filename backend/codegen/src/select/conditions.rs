//! Booleans in their three forms: SCC, a lane mask, and bit 0 of a word.

use super::arithmetic::Binary;
use super::bank::Bank;
use super::bits::Value;
use super::words::{Words, number};
use super::{Selected, Selector, vreg};
use crate::build::{self, MaskOp, operands};
use lanefuzz_isa::{Op, RegFile};
use lanefuzz_mir::{Generic, Instr, IntPredicate, Operand, Type, VReg};

#[derive(Clone, Copy)]
pub(super) enum Condition {
    /// It is in SCC now, so it must be used before any other scalar arithmetic is emitted.
    Scc,
    /// A bit for each lane. Those of inactive lanes are garbage.
    Mask(Operand),
}

/// The scalar compare, and the vector ones at 32 and 64 bits.
fn compare_ops(predicate: IntPredicate) -> [Op; 3] {
    match predicate {
        IntPredicate::Eq => [Op::S_CMP_EQ_U32, Op::V_CMP_EQ_U32, Op::V_CMP_EQ_U64],
        IntPredicate::Ne => [Op::S_CMP_LG_U32, Op::V_CMP_NE_U32, Op::V_CMP_NE_U64],
        IntPredicate::Ugt => [Op::S_CMP_GT_U32, Op::V_CMP_GT_U32, Op::V_CMP_GT_U64],
        IntPredicate::Uge => [Op::S_CMP_GE_U32, Op::V_CMP_GE_U32, Op::V_CMP_GE_U64],
        IntPredicate::Ult => [Op::S_CMP_LT_U32, Op::V_CMP_LT_U32, Op::V_CMP_LT_U64],
        IntPredicate::Ule => [Op::S_CMP_LE_U32, Op::V_CMP_LE_U32, Op::V_CMP_LE_U64],
        IntPredicate::Sgt => [Op::S_CMP_GT_I32, Op::V_CMP_GT_I32, Op::V_CMP_GT_I64],
        IntPredicate::Sge => [Op::S_CMP_GE_I32, Op::V_CMP_GE_I32, Op::V_CMP_GE_I64],
        IntPredicate::Slt => [Op::S_CMP_LT_I32, Op::V_CMP_LT_I32, Op::V_CMP_LT_I64],
        IntPredicate::Sle => [Op::S_CMP_LE_I32, Op::V_CMP_LE_I32, Op::V_CMP_LE_I64],
    }
}

impl Selector<'_> {
    /// An `s1` of the input. A uniform compare in this block is done again, straight into SCC.
    pub(super) fn condition(&mut self, vreg: VReg) -> Condition {
        if self.bank(vreg) == Bank::Mask {
            return Condition::Mask(Operand::read(vreg));
        }
        if let Some(compare) = self.local_def(vreg, Generic::G_ICMP).filter(|_| self.bank(vreg) == Bank::Scalar)
            && let Ok(condition) = self.compare_operands(compare)
        {
            return condition;
        }
        let word = self.words(vreg)[0];
        self.test_low_bit(word)
    }

    pub(super) fn test_low_bit(&mut self, word: Operand) -> Condition {
        if !self.is_vector(word) {
            self.alu_results(Op::S_BITCMP1_B32, &[word, number(0)]);
            return Condition::Scc;
        }
        let bit = self.binary(Binary::AND, word, number(1));
        Condition::Mask(self.alu(Op::V_CMP_NE_U32.e64(), &[number(0), bit]))
    }

    pub(super) fn mask(&mut self, condition: Condition) -> Operand {
        match condition {
            Condition::Scc => self.mask_alu(MaskOp::SELECT, &operands![-1, 0]),
            Condition::Mask(mask) => mask,
        }
    }

    pub(super) fn mask_of(&mut self, vreg: VReg) -> Operand {
        if let Some(value) = self.constant(vreg) {
            return self.mask_alu(MaskOp::MOV, &[Operand::Imm(-(value & 1))]);
        }
        let condition = self.condition(vreg);
        self.mask(condition)
    }

    pub(super) fn mask_alu(&mut self, op: MaskOp, sources: &[Operand]) -> Operand {
        self.alu(self.context.mask_op(op), sources)
    }

    /// Puts a uniform condition in SCC.
    pub(super) fn in_scc(&mut self, condition: Condition) {
        if let Condition::Mask(mask) = condition {
            self.mask_alu(MaskOp::AND, &operands![self.context.exec(), mask]);
        }
    }

    /// 1 or 0.
    pub(super) fn condition_word(&mut self, condition: Condition) -> Operand {
        self.select(condition, &[number(1)], &[number(0)])[0]
    }

    pub(super) fn define_condition(&mut self, result: VReg, mut condition: Condition) {
        if self.bank(result) == Bank::Mask {
            let mask = self.mask(condition);
            return self.out.push(build::copy(result, mask));
        }
        if self.bank(result) == Bank::Scalar {
            self.in_scc(condition);
            condition = Condition::Scc;
        }
        let word = self.condition_word(condition);
        self.define(result, &[word]);
    }

    pub(super) fn select(&mut self, condition: Condition, if_true: &[Operand], if_false: &[Operand]) -> Words {
        let pairs = if_true.iter().zip(if_false);
        if matches!(condition, Condition::Scc) && self.file_for(if_true.iter().chain(if_false)) == RegFile::Scalar {
            return pairs.map(|(&if_true, &if_false)| self.alu(Op::S_CSELECT_B32, &[if_true, if_false])).collect();
        }
        let mask = self.mask(condition);
        pairs.map(|(&if_true, &if_false)| self.alu(Op::V_CNDMASK_B32.e64(), &[if_false, if_true, mask])).collect()
    }

    pub(super) fn compare(&mut self, predicate: IntPredicate, left: &Value, right: &Value) -> Condition {
        use IntPredicate::*;
        let signed = matches!(predicate, Sgt | Sge | Slt | Sle);
        let (left, right) = (self.normalize(left, signed), self.normalize(right, signed));
        let ([scalar, narrow, wide], file) = (compare_ops(predicate), self.file_for(left.iter().chain(&right)));
        let (opcode, file) = match (left.len(), file, predicate) {
            (1, RegFile::Scalar, _) => (scalar.plain(), None),
            (1, ..) => (narrow.e64(), None),
            (2, RegFile::Scalar, Eq) => (Op::S_CMP_EQ_U64.plain(), Some(file)),
            (2, RegFile::Scalar, Ne) => (Op::S_CMP_LG_U64.plain(), Some(file)),
            (2, ..) => (wide.e64(), Some(RegFile::Vector)),
            _ => return self.long_compare(predicate, &left, &right),
        };
        let sources = [left, right].map(|words| file.map_or(words[0], |file| self.tuple(file, &words)));
        self.alu_results(opcode, &sources).first().map_or(Condition::Scc, |&mask| Condition::Mask(mask))
    }

    /// The highest words that differ decide. Only the top ones have a sign.
    fn long_compare(&mut self, predicate: IntPredicate, left: &[Operand], right: &[Operand]) -> Condition {
        use IntPredicate::*;
        let unsigned = match predicate {
            Sgt => Ugt,
            Sge => Uge,
            Slt => Ult,
            Sle => Ule,
            other => other,
        };
        let mut verdict = None;
        for (index, (&high_left, &high_right)) in left.iter().zip(right).enumerate() {
            let words = [high_left, high_right].map(|word| Value::word(word, 32));
            let holds = self.compare(if index + 1 == left.len() { predicate } else { unsigned }, &words[0], &words[1]);
            let here = self.condition_word(holds);
            verdict = Some(verdict.map_or(here, |below| {
                let are_equal = self.compare(Eq, &words[0], &words[1]);
                self.select(are_equal, &[below], &[here])[0]
            }));
        }
        self.test_low_bit(verdict.expect("a value has a word"))
    }

    /// Compares by the predicate of a `G_ICMP` or a `G_FCMP`.
    pub(super) fn compare_by(&mut self, predicate: Operand, left: &Value, right: &Value) -> Selected<Condition> {
        match predicate {
            Operand::IntPredicate(predicate) => Ok(self.compare(predicate, left, right)),
            Operand::FloatPredicate(predicate) => self.compare_floats(predicate, left, right),
            _ => Err("it needs a predicate"),
        }
    }

    fn compare_operands(&mut self, instr: &Instr) -> Selected<Condition> {
        let (left, right) = (self.value(vreg(instr, 2)?), self.value(vreg(instr, 3)?));
        self.compare_by(instr.operands[1], &left, &right)
    }

    /// Selects `instr` if it makes or takes a single boolean, and says whether it did.
    pub(super) fn boolean_operation(&mut self, generic: Generic, instr: &Instr) -> Selected<bool> {
        use Generic::*;
        let Ok(result) = vreg(instr, 0) else { return Ok(false) };
        match generic {
            G_ICMP | G_FCMP if self.ty(result) == Type::S1 => {
                let condition = self.compare_operands(instr)?;
                self.define_condition(result, condition);
            }
            G_SELECT if self.ty(vreg(instr, 1)?) == Type::S1 => {
                let (if_true, if_false) = (self.words(vreg(instr, 2)?), self.words(vreg(instr, 3)?));
                let condition = self.condition(vreg(instr, 1)?);
                let words = self.select(condition, &if_true, &if_false);
                self.define(result, &words);
            }
            G_ZEXT | G_SEXT | G_ANYEXT if self.bank(vreg(instr, 1)?) == Bank::Mask => {
                let word = self.select(
                    Condition::Mask(instr.operands[1]),
                    &[if generic == G_SEXT { Operand::Imm(-1) } else { number(1) }],
                    &[number(0)],
                )[0];
                let words = self.extend(&Value::word(word, 32), generic == G_SEXT, self.ty(result).dwords());
                self.define(result, &words);
            }
            G_AND | G_OR | G_XOR if self.bank(result) == Bank::Mask => {
                let sources = [self.mask_of(vreg(instr, 1)?), self.mask_of(vreg(instr, 2)?)];
                let op = if generic == G_AND {
                    MaskOp::AND
                } else if generic == G_OR {
                    MaskOp::OR
                } else {
                    MaskOp::XOR
                };
                self.out.push(self.context.mask_instr(op, operands![result, sources[0], sources[1]]));
            }
            _ => return Ok(false),
        }
        Ok(true)
    }
}
