//! Integer division, for which there is no instruction.
//!
//! It multiplies by a reciprocal, as in Rodeheffer, "Software Integer Division": an estimate that stays below the true
//! value is refined by Newton steps, and the quotient is then at most two too small. For one word the float unit
//! gives the estimate, and one step is enough. For two words it is a power of two, and takes six.

use super::arithmetic::{Binary, Shift};
use super::bits::Value;
use super::words::{Words, number};
use super::{Selected, Selector};
use lanefuzz_isa::Op;
use lanefuzz_mir::{Generic, IntPredicate, Operand};

/// 2^32 - 512, as a float.
const ALMOST_TWO_TO_THE_32: u32 = 0x4f7f_fffe;
const ONE: [Operand; 2] = [Operand::Imm(1), Operand::Imm(0)];

impl Selector<'_> {
    /// `G_UDIV`, `G_UREM`, `G_SDIV` and `G_SREM`.
    pub(super) fn divide(&mut self, generic: Generic, dividend: &Value, divisor: &Value) -> Selected<Words> {
        if dividend.bits > 64 {
            return Err("values of more than 64 bits cannot be divided");
        }
        let signed = matches!(generic, Generic::G_SDIV | Generic::G_SREM);
        let words = [dividend, divisor].map(|value| self.normalize(value, signed));
        let signs = words.each_ref().map(|words| match signed {
            true => self.shift_word(Shift::Arithmetic, words[words.len() - 1], number(31)),
            false => number(0),
        });
        let [dividend, divisor] = [0, 1].map(|side| self.negate_if(&words[side], signs[side]));
        let [quotient, remainder] = self.divide_unsigned(&dividend, &divisor);
        let (magnitude, sign) = match generic {
            Generic::G_SDIV => (quotient, self.binary(Binary::XOR, signs[0], signs[1])),
            Generic::G_UDIV => (quotient, number(0)),
            _ => (remainder, signs[0]),
        };
        Ok(self.negate_if(&magnitude, sign))
    }

    /// `sign` is all ones or zero.
    pub(super) fn negate_if(&mut self, words: &[Operand], sign: Operand) -> Words {
        if sign == number(0) {
            return words.into();
        }
        let flipped = self.wordwise(Binary::XOR, words, &[sign; 2]);
        self.subtract(&flipped, &[sign; 2])
    }

    fn divide_unsigned(&mut self, dividend: &[Operand], divisor: &[Operand]) -> [Words; 2] {
        let reciprocal = self.reciprocal(divisor);
        let mut quotient = self.multiply_high(false, &whole(dividend), &whole(&reciprocal));
        let product = self.multiply(&quotient, divisor);
        let mut remainder = self.subtract(dividend, &product);
        for _ in 0..2 {
            let (more, less) = (self.add(&quotient, &ONE), self.subtract(&remainder, divisor));
            let is_short = self.compare(IntPredicate::Uge, &whole(&remainder), &whole(divisor));
            let chosen = self.select(is_short, &[more, less].concat(), &[quotient, remainder].concat());
            (quotient, remainder) = (chosen[..divisor.len()].into(), chosen[divisor.len()..].into());
        }
        [quotient, remainder]
    }

    /// A little less than 2^32 over a `divisor` of one word, or 2^64 over one of two.
    fn reciprocal(&mut self, divisor: &[Operand]) -> Words {
        let (mut estimate, steps) = match *divisor {
            [word] => (Words::from_slice(&[self.float_reciprocal(word)]), 1),
            _ => {
                let zeros = self.count_bits(Generic::G_CTLZ_ZERO_UNDEF, &whole(divisor));
                (self.shift(Shift::Left, &ONE, zeros), 6)
            }
        };
        let negated = self.subtract(&[number(0); 2][..divisor.len()], divisor);
        for _ in 0..steps {
            let error = self.multiply(&negated, &estimate);
            let correction = self.multiply_high(false, &whole(&estimate), &whole(&error));
            estimate = self.add(&estimate, &correction);
        }
        estimate
    }

    fn float_reciprocal(&mut self, divisor: Operand) -> Operand {
        let float = self.alu(Op::V_CVT_F32_U32.e64(), &[divisor]);
        let inverse = self.alu(Op::V_RCP_IFLAG_F32.e64(), &[float]);
        let scaled = self.alu(Op::V_MUL_F32.e64(), &[inverse, number(ALMOST_TWO_TO_THE_32)]);
        self.alu(Op::V_CVT_U32_F32.e64(), &[scaled])
    }
}

fn whole(words: &[Operand]) -> Value {
    Value { words: words.into(), bits: 32 * words.len() as u32 }
}
