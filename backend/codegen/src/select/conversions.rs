//! Conversions between floats, and between floats and integers.
//!
//! One that takes two steps rounds the first *to odd*: towards zero, with the lowest bit set if anything was lost.
//! The second step then rounds as if it had seen the exact value.

use super::arithmetic::{Binary, Shift};
use super::bits::Value;
use super::float::Float;
use super::words::number;
use super::{Selected, Selector};
use lanefuzz_isa::Op;
use lanefuzz_mir::{FloatPredicate, Generic};

const TWO_TO_THE_32: f64 = 4_294_967_296.0;

impl Selector<'_> {
    pub(super) fn resize_float(&mut self, value: &Value, bits: u32) -> Selected<Value> {
        Ok(match (value.bits, bits) {
            (from, to) if from == to => value.clone(),
            (16, 32) => self.float_alu(Op::V_CVT_F32_F16, bits, &[value]),
            (32, 16) => self.float_alu(Op::V_CVT_F16_F32, bits, &[value]),
            (32, 64) => self.float_alu(Op::V_CVT_F64_F32, bits, &[value]),
            (64, 32) => self.float_alu(Op::V_CVT_F32_F64, bits, &[value]),
            (16, 64) => {
                let single = self.resize_float(value, 32)?;
                self.resize_float(&single, bits)?
            }
            (64, 16) => {
                let single = self.round_to_odd(value)?;
                self.resize_float(&single, bits)?
            }
            _ => return Err("no float has this width"),
        })
    }

    fn round_to_odd(&mut self, double: &Value) -> Selected<Value> {
        let nearest = self.resize_float(double, 32)?;
        let rounded = self.resize_float(&nearest, 64)?;
        let (rounded, exact) = (self.magnitude(&rounded), self.magnitude(double));
        let went_up = self.compare_floats(FloatPredicate::Ogt, &rounded, &exact)?;
        let excess = self.condition_word(went_up);
        let truncated = self.binary(Binary::SUB, nearest.words[0], excess);
        let is_inexact = self.compare_floats(FloatPredicate::One, &rounded, &exact)?;
        let sticky = self.condition_word(is_inexact);
        Ok(Value::word(self.binary(Binary::OR, truncated, sticky), 32))
    }

    pub(super) fn integer_to_float(&mut self, value: &Value, signed: bool, bits: u32) -> Selected<Value> {
        if bits == 16 {
            // An integer that single precision rounds is beyond half precision anyway.
            let single = self.integer_to_float(value, signed, 32)?;
            return self.resize_float(&single, bits);
        }
        let words = self.normalize(value, signed);
        Ok(match (&words[..], bits) {
            (&[word], _) => {
                let op = match signed {
                    true => Float(Op::V_CVT_F32_I32, Op::V_CVT_F64_I32),
                    false => Float(Op::V_CVT_F32_U32, Op::V_CVT_F64_U32),
                };
                self.float_alu(op.at(bits), bits, &[&Value::word(word, 32)])
            }
            (&[low, high], 64) => {
                let high = self.integer_to_float(&Value::word(high, 32), signed, bits)?;
                let low = self.integer_to_float(&Value::word(low, 32), false, bits)?;
                self.float(Float::FMA, &[&high, &Value::float(TWO_TO_THE_32, bits), &low])
            }
            ([_, _], _) if signed => {
                let sign = self.sign_fill(value);
                let magnitude = Value { words: self.negate_if(&words, sign), bits: 64 };
                let single = self.integer_to_float(&magnitude, false, bits)?;
                self.copy_sign(&single, value)
            }
            (&[_, high], _) => {
                let zeros = self.count_bits(Generic::G_CTLZ, &Value::word(high, 32));
                let normalized = self.shift(Shift::Left, &words, zeros);
                let sticky = self.binary(Binary::UMIN, normalized[0], number(1));
                let top = self.binary(Binary::OR, normalized[1], sticky);
                let single = self.integer_to_float(&Value::word(top, 32), false, bits)?;
                let exponent = self.binary(Binary::SUB, number(32), zeros);
                self.float(Float::LDEXP, &[&single, &Value::word(exponent, 32)])
            }
            _ => return Err("integers of more than 64 bits cannot be converted"),
        })
    }

    pub(super) fn float_to_integer(&mut self, value: &Value, signed: bool, bits: u32) -> Selected<Value> {
        if bits > 64 {
            return Err("integers of more than 64 bits cannot be converted");
        }
        if bits <= 32 {
            let value = self.resize_float(value, value.bits.clamp(32, 64))?;
            let op = match signed {
                true => Float(Op::V_CVT_I32_F32, Op::V_CVT_I32_F64),
                false => Float(Op::V_CVT_U32_F32, Op::V_CVT_U32_F64),
            };
            return Ok(self.float_alu(op.at(value.bits), bits, &[&value]));
        }
        // Each of these steps is exact.
        let double = self.resize_float(value, 64)?;
        let magnitude = self.magnitude(&double);
        let scaled = self.float(Float::MUL, &[&magnitude, &Value::float(1.0 / TWO_TO_THE_32, 64)]);
        let high = self.float(Float::FLOOR, &[&scaled]);
        let low = self.float(Float::FMA, &[&high, &Value::float(-TWO_TO_THE_32, 64), &magnitude]);
        let words = [low, high].map(|half| self.float_alu(Op::V_CVT_U32_F64, 32, &[&half]).words[0]);
        let sign = if signed { self.sign_fill(value) } else { number(0) };
        Ok(Value { words: self.negate_if(&words, sign), bits })
    }
}
