//! Integer division, for which there is no instruction.
//!
//! It multiplies by a reciprocal, as in Rodeheffer, "Software Integer Division": the float unit's estimate, scaled to
//! stay below the true value, is refined by one Newton step, and the quotient is then at most two too small.

use super::arithmetic::{Binary, Shift};
use super::bits::Value;
use super::words::{Words, number};
use super::{Selected, Selector};
use lanefuzz_isa::Op;
use lanefuzz_mir::{Generic, IntPredicate, Operand};

/// 2^32 - 512, as a float.
const ALMOST_TWO_TO_THE_32: u32 = 0x4f7f_fffe;

impl Selector<'_> {
    /// `G_UDIV`, `G_UREM`, `G_SDIV` and `G_SREM`.
    pub(super) fn divide(&mut self, generic: Generic, dividend: &Value, divisor: &Value) -> Selected<Words> {
        if dividend.bits > 32 {
            return Err("values of more than 32 bits cannot be divided");
        }
        let signed = matches!(generic, Generic::G_SDIV | Generic::G_SREM);
        let words = [dividend, divisor].map(|value| self.normalize(value, signed)[0]);
        let signs =
            words.map(|word| if signed { self.shift_word(Shift::Arithmetic, word, number(31)) } else { number(0) });
        let [dividend, divisor] = [0, 1].map(|side| self.negate_if(words[side], signs[side]));
        let [quotient, remainder] = self.divide_unsigned(dividend, divisor)?;
        let (magnitude, sign) = match generic {
            Generic::G_SDIV => (quotient, self.binary(Binary::XOR, signs[0], signs[1])),
            Generic::G_UDIV => (quotient, number(0)),
            _ => (remainder, signs[0]),
        };
        Ok(Words::from_slice(&[self.negate_if(magnitude, sign)]))
    }

    /// `sign` is all ones or zero.
    fn negate_if(&mut self, word: Operand, sign: Operand) -> Operand {
        if sign == number(0) {
            return word;
        }
        let flipped = self.binary(Binary::XOR, word, sign);
        self.binary(Binary::SUB, flipped, sign)
    }

    fn divide_unsigned(&mut self, dividend: Operand, divisor: Operand) -> Selected<[Operand; 2]> {
        let reciprocal = self.reciprocal(divisor);
        let quotient = self.binary(Binary::MUL_HIGH, dividend, reciprocal);
        let product = self.binary(Binary::MUL, quotient, divisor);
        let mut result = [quotient, self.binary(Binary::SUB, dividend, product)];
        for _ in 0..2 {
            let next = [self.binary(Binary::ADD, result[0], number(1)), self.binary(Binary::SUB, result[1], divisor)];
            let is_short = self.compare(IntPredicate::Uge, &Value::word(result[1], 32), &Value::word(divisor, 32))?;
            let chosen = self.select(is_short, &next, &result);
            result = [chosen[0], chosen[1]];
        }
        Ok(result)
    }

    /// A little less than 2^32 over `divisor`.
    fn reciprocal(&mut self, divisor: Operand) -> Operand {
        let float = self.alu(Op::V_CVT_F32_U32.e64(), &[divisor]);
        let inverse = self.alu(Op::V_RCP_IFLAG_F32.e64(), &[float]);
        let scaled = self.alu(Op::V_MUL_F32.e64(), &[inverse, number(ALMOST_TWO_TO_THE_32)]);
        let estimate = self.alu(Op::V_CVT_U32_F32.e64(), &[scaled]);
        let negated = self.binary(Binary::SUB, number(0), divisor);
        let error = self.binary(Binary::MUL, negated, estimate);
        let correction = self.binary(Binary::MUL_HIGH, estimate, error);
        self.binary(Binary::ADD, estimate, correction)
    }
}
