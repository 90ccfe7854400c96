//! Integer arithmetic that reports overflow, or saturates.

use super::bits::Value;
use super::words::{Words, number};
use super::{Selected, Selector, vreg};
use lanefuzz_mir::{Generic, Instr, IntPredicate};

impl Value {
    fn all(word: u32, bits: u32) -> Value {
        Value { words: Words::from_elem(number(word), bits.div_ceil(32) as usize), bits }
    }

    /// The least and the greatest signed integer.
    fn signed_limits(bits: u32) -> [Value; 2] {
        let (mut least, mut greatest) = (Value::all(0, bits), Value::all(u32::MAX, bits));
        let (top, sign) = (least.words.len() - 1, 1u32 << ((bits - 1) % 32));
        (least.words[top], greatest.words[top]) = (number(sign), number(sign - 1));
        [least, greatest]
    }
}

impl Selector<'_> {
    fn sum(&mut self, left: &Value, right: &Value) -> Value {
        Value { words: self.add(&left.words, &right.words), bits: left.bits }
    }

    fn difference(&mut self, left: &Value, right: &Value) -> Value {
        Value { words: self.subtract(&left.words, &right.words), bits: left.bits }
    }

    fn clamp(&mut self, value: &Value, least: &Value, greatest: &Value) -> Value {
        let raised = self.extremum(Generic::G_SMAX, value, least);
        self.extremum(Generic::G_SMIN, &raised, greatest)
    }

    /// `G_UADDSAT`, `G_USUBSAT`, `G_SADDSAT` and `G_SSUBSAT`. One operand is limited to what the other leaves room for.
    pub(super) fn saturate(&mut self, generic: Generic, left: &Value, right: &Value) -> Value {
        let (zeros, ones) = (Value::all(0, left.bits), Value::all(u32::MAX, left.bits));
        let [least, greatest] = Value::signed_limits(left.bits);
        match generic {
            Generic::G_UADDSAT => {
                let room = self.difference(&ones, left);
                let step = self.extremum(Generic::G_UMIN, &room, right);
                self.sum(left, &step)
            }
            Generic::G_USUBSAT => {
                let step = self.extremum(Generic::G_UMIN, left, right);
                self.difference(left, &step)
            }
            Generic::G_SADDSAT => {
                let [below, above] = [Generic::G_SMIN, Generic::G_SMAX].map(|side| self.extremum(side, left, &zeros));
                let (lowest, highest) = (self.difference(&least, &below), self.difference(&greatest, &above));
                let step = self.clamp(right, &lowest, &highest);
                self.sum(left, &step)
            }
            _ => {
                let [below, above] = [Generic::G_SMIN, Generic::G_SMAX].map(|side| self.extremum(side, left, &ones));
                let (lowest, highest) = (self.difference(&above, &greatest), self.difference(&below, &least));
                let step = self.clamp(right, &lowest, &highest);
                self.difference(left, &step)
            }
        }
    }

    /// `G_SADDO`, `G_SSUBO`, `G_UMULO` and `G_SMULO`, which are computed at a width where nothing overflows.
    pub(super) fn with_overflow(&mut self, generic: Generic, instr: &Instr) -> Selected {
        let (result, overflows) = (vreg(instr, 0)?, vreg(instr, 1)?);
        if self.ty(result).is_vector() {
            return Err("the backend does not select overflows of vectors");
        }
        let (bits, signed) = (self.ty(result).bits(), generic != Generic::G_UMULO);
        let is_product = matches!(generic, Generic::G_UMULO | Generic::G_SMULO);
        let dwords = (if is_product { 2 * bits } else { bits + 1 }).div_ceil(32);
        let (left, right) = (self.value(vreg(instr, 2)?), self.value(vreg(instr, 3)?));
        let [left, right] = [left, right].map(|value| self.extend(&value, signed, dwords));
        let exact = match generic {
            Generic::G_SADDO => self.add(&left, &right),
            Generic::G_SSUBO => self.subtract(&left, &right),
            _ => self.multiply(&left, &right),
        };
        self.define(result, &exact);
        let wrapped = self.extend(&Value { words: exact.clone(), bits }, signed, dwords);
        let lost = self.difference_bits(&exact, &wrapped);
        let condition = self.compare(IntPredicate::Ne, &Value::word(lost, 32), &Value::all(0, 32));
        self.define_condition(overflows, condition);
        Ok(())
    }
}
