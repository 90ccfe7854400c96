//! The generic operations that work on each element by itself.

use super::arithmetic::{Binary, Shift};
use super::bits::Value;
use super::words::{Words, number};
use super::{Selected, Selector, immediate, vreg};
use lanefuzz_isa::Op;
use lanefuzz_mir::{Generic, Instr, IntPredicate, Operand, VReg};
use smallvec::SmallVec;

impl Selector<'_> {
    pub(super) fn elementwise(&mut self, generic: Generic, instr: &Instr) -> Selected {
        let result = vreg(instr, 0)
            .ok()
            .filter(|_| instr.def_count() == 1)
            .ok_or("the backend does not select this operation")?;
        let sources: SmallVec<[VReg; 3]> = instr.operands[1..].iter().filter_map(Operand::as_virtual).collect();
        let wholes: SmallVec<[Value; 3]> = sources.iter().map(|&source| self.value(source)).collect();
        let ty = self.ty(result);
        let words = if !ty.is_vector() && sources.iter().any(|&source| self.ty(source).is_vector()) {
            return Err("the backend does not select reductions");
        } else if !ty.is_vector() || matches!(generic, Generic::G_AND | Generic::G_OR | Generic::G_XOR) {
            self.on_scalars(generic, instr, ty.bits(), &wholes)?
        } else {
            let mut elements = Vec::new();
            for index in 0..u32::from(ty.count) {
                let element = |(&source, whole): (&VReg, &Value)| match self.ty(source) {
                    ty if ty.is_vector() => self.field(&whole.words, index * ty.element.bits(), ty.element.bits()),
                    _ => whole.clone(),
                };
                let scalars: SmallVec<[Value; 3]> = sources.iter().zip(&wholes).map(element).collect();
                elements.push(Value {
                    words: self.on_scalars(generic, instr, ty.element.bits(), &scalars)?,
                    bits: ty.element.bits(),
                });
            }
            self.concatenate(&elements)
        };
        self.define(result, &words);
        Ok(())
    }

    /// The words of a result of `bits` bits.
    fn on_scalars(&mut self, generic: Generic, instr: &Instr, bits: u32, sources: &[Value]) -> Selected<Words> {
        use Generic::*;
        let dwords = bits.div_ceil(32);
        Ok(match (generic, sources) {
            (G_AND, [left, right]) => self.wordwise(Binary::AND, &left.words, &right.words),
            (G_OR, [left, right]) => self.wordwise(Binary::OR, &left.words, &right.words),
            (G_XOR, [left, right]) => self.wordwise(Binary::XOR, &left.words, &right.words),
            (G_ADD, [left, right]) => self.add(&left.words, &right.words),
            (G_SUB, [left, right]) => self.subtract(&left.words, &right.words),
            (G_MUL, [left, right]) => self.multiply(&left.words, &right.words),
            (G_UMULH | G_SMULH, [left, right]) => self.multiply_high(generic == G_SMULH, left, right),
            (G_UDIV | G_UREM | G_SDIV | G_SREM, [left, right]) => self.divide(generic, left, right)?,
            (G_PTR_ADD, [pointer, offset]) => {
                let offset = self.extend(offset, true, dwords);
                self.add(&pointer.words, &offset)
            }
            (G_PTRMASK, [pointer, mask]) => {
                let mask = self.extend(mask, false, dwords);
                self.wordwise(Binary::AND, &pointer.words, &mask)
            }
            (G_SHL, [value, amount]) => self.shift_value(Shift::Left, value, amount),
            (G_LSHR, [value, amount]) => self.shift_value(Shift::Logical, value, amount),
            (G_ASHR, [value, amount]) => self.shift_value(Shift::Arithmetic, value, amount),
            (G_ROTL | G_ROTR, [value, amount]) => self.funnel_shift(generic == G_ROTL, value, value, amount)?,
            (G_FSHL | G_FSHR, [high, low, amount]) => self.funnel_shift(generic == G_FSHL, high, low, amount)?,
            (G_UBFX | G_SBFX, [value, offset, width]) => self.bit_field(generic == G_SBFX, value, offset, width),
            (G_TRUNC, [value]) => value.words[..dwords as usize].into(),
            (G_ANYEXT, [value]) => {
                self.extend(&Value { bits: value.bits.next_multiple_of(32), ..value.clone() }, false, dwords)
            }
            (G_ZEXT | G_PTRTOINT | G_INTTOPTR, [value]) => self.extend(value, false, dwords),
            (G_SEXT, [value]) => self.extend(value, true, dwords),
            (G_SEXT_INREG, [value]) => self.extend(
                &Value { bits: (immediate(instr, 2)? as u32).clamp(1, bits), ..value.clone() },
                true,
                dwords,
            ),
            (G_UMIN | G_UMAX | G_SMIN | G_SMAX, [left, right]) => self.extremum(generic, left, right).words,
            (G_ABS, [value]) => {
                let negated = Value { words: self.subtract(&vec![number(0); dwords as usize], &value.words), bits };
                self.extremum(G_SMAX, value, &negated).words
            }
            (G_CTPOP | G_CTLZ | G_CTLZ_ZERO_UNDEF | G_CTTZ | G_CTTZ_ZERO_UNDEF, [value]) => {
                let count = self.count_bits(generic, value);
                self.extend(&Value::word(count, 32), false, dwords)
            }
            (G_BITREVERSE, [value]) => {
                let reversed: Words =
                    value.words.iter().rev().map(|&word| self.unary(Op::S_BREV_B32, Op::V_BFREV_B32, word)).collect();
                self.field(&reversed, 32 * dwords - bits, bits).words
            }
            (G_BSWAP, [value]) => {
                let bytes: Vec<Value> = (0..bits / 8).rev().map(|byte| self.field(&value.words, 8 * byte, 8)).collect();
                self.concatenate(&bytes)
            }
            (G_ICMP | G_FCMP, [left, right]) => {
                let condition = self.compare_by(instr.operands[1], left, right)?;
                Words::from_slice(&[self.condition_word(condition)])
            }
            (G_SELECT, [condition, if_true, if_false]) => {
                let condition = self.test_low_bit(condition.words[0]);
                self.select(condition, &if_true.words, &if_false.words)
            }
            (G_UADDSAT | G_USUBSAT | G_SADDSAT | G_SSUBSAT, [left, right]) => self.saturate(generic, left, right).words,
            (G_IS_FPCLASS, [value]) => {
                let condition = self.test_class(instr, value)?;
                Words::from_slice(&[self.condition_word(condition)])
            }
            _ => self.on_floats(generic, bits, sources)?.words,
        })
    }

    pub(super) fn multiply_high(&mut self, signed: bool, left: &Value, right: &Value) -> Words {
        if left.bits == 32 {
            return self.wordwise(
                if signed { Binary::SIGNED_MUL_HIGH } else { Binary::MUL_HIGH },
                &left.words,
                &right.words,
            );
        }
        let [wide_left, wide_right] =
            [left, right].map(|factor| self.extend(factor, signed, (2 * left.bits).div_ceil(32)));
        let product = self.multiply(&wide_left, &wide_right);
        self.field(&product, left.bits, left.bits).words
    }

    fn small_number(&mut self, value: &Value) -> Operand {
        self.extend(value, false, 1)[0]
    }

    fn shift_value(&mut self, shift: Shift, value: &Value, amount: &Value) -> Words {
        let words =
            if shift == Shift::Left { value.words.clone() } else { self.normalize(value, shift == Shift::Arithmetic) };
        let amount = self.small_number(amount);
        self.shift(shift, &words, amount)
    }

    /// One side moves by the amount, and the other by one and then by what is left, so that neither moves by the width.
    fn funnel_shift(&mut self, is_left: bool, high: &Value, low: &Value, amount: &Value) -> Selected<Words> {
        if !high.bits.is_power_of_two() {
            return Err("only widths that are powers of two can be rotated");
        }
        let amount = self.small_number(amount);
        let amount = self.binary(Binary::AND, amount, number(high.bits - 1));
        let rest = self.binary(Binary::XOR, amount, number(high.bits - 1));
        let (high, low) = ((Shift::Left, high.words.clone()), (Shift::Logical, self.normalize(low, false)));
        let (main, other) = if is_left { (high, low) } else { (low, high) };
        let (moved, nudged) = (self.shift(main.0, &main.1, amount), self.shift(other.0, &other.1, number(1)));
        let filler = self.shift(other.0, &nudged, rest);
        Ok(self.wordwise(Binary::OR, &moved, &filler))
    }

    fn bit_field(&mut self, signed: bool, value: &Value, offset: &Value, width: &Value) -> Words {
        let (offset, width, dwords) = (self.small_number(offset), self.small_number(width), value.words.len());
        if let (Operand::Imm(offset @ 0..32), Operand::Imm(width @ 1..32), [word]) = (offset, width, &value.words[..])
            && offset + width <= 32
        {
            return Words::from_slice(&[self.word_field(*word, offset as u32, width as u32, signed)]);
        }
        // The instructions take the width modulo 32, so the field goes to the top and back. An empty one stays there.
        let above = self.binary(Binary::SUB, number(32 * dwords as u32), width);
        let words = self.normalize(value, signed);
        let low = self.shift(if signed { Shift::Arithmetic } else { Shift::Logical }, &words, offset);
        let top = self.shift(Shift::Left, &low, above);
        let field = self.shift(if signed { Shift::Arithmetic } else { Shift::Logical }, &top, above);
        let is_empty = self.compare(IntPredicate::Eq, &Value::word(width, 32), &Value::word(number(0), 32));
        self.select(is_empty, &vec![number(0); dwords], &field)
    }

    pub(super) fn extremum(&mut self, generic: Generic, left: &Value, right: &Value) -> Value {
        let (op, predicate, signed) = match generic {
            Generic::G_UMIN => (Binary::UMIN, IntPredicate::Ult, false),
            Generic::G_UMAX => (Binary::UMAX, IntPredicate::Ugt, false),
            Generic::G_SMIN => (Binary::SMIN, IntPredicate::Slt, true),
            _ => (Binary::SMAX, IntPredicate::Sgt, true),
        };
        if left.bits <= 32 {
            let words = [left, right].map(|value| self.normalize(value, signed));
            return Value { words: self.wordwise(op, &words[0], &words[1]), bits: left.bits };
        }
        let condition = self.compare(predicate, left, right);
        self.choose(condition, left, right)
    }

    /// The instructions that find a bit give -1 for a zero word, which stays the largest when an offset is ORed in.
    pub(super) fn count_bits(&mut self, generic: Generic, value: &Value) -> Operand {
        let mut words = self.normalize(value, false);
        let (width, from_top) =
            (32 * words.len() as u32, matches!(generic, Generic::G_CTLZ | Generic::G_CTLZ_ZERO_UNDEF));
        if generic == Generic::G_CTPOP {
            return words.into_iter().fold(number(0), |sum, word| {
                let count = self.unary(Op::S_BCNT1_I32_B32, Op::V_BCNT_U32_B32, word);
                self.binary(Binary::ADD, sum, count)
            });
        }
        if from_top {
            words.reverse();
        }
        let first = words.into_iter().zip((0..).step_by(32)).fold(
            number(if from_top { width } else { value.bits }),
            |first, (word, skipped)| {
                let found = if from_top {
                    self.unary(Op::S_FLBIT_I32_B32, Op::V_FFBH_U32, word)
                } else {
                    self.unary(Op::S_FF1_I32_B32, Op::V_FFBL_B32, word)
                };
                let found = self.binary(Binary::OR, found, number(skipped));
                self.binary(Binary::UMIN, first, found)
            },
        );
        self.binary(Binary::ADD, first, number(if from_top { value.bits.wrapping_sub(width) } else { 0 }))
    }

    /// `G_UADDO`, `G_USUBO`, `G_UADDE` and `G_USUBE`.
    pub(super) fn add_with_carry(&mut self, generic: Generic, instr: &Instr) -> Selected {
        let (result, carry_out) = (vreg(instr, 0)?, vreg(instr, 1)?);
        if self.ty(result).is_vector() {
            return Err("the backend does not select carries of vectors");
        }
        let (left, right) = (self.value(vreg(instr, 2)?), self.value(vreg(instr, 3)?));
        let (bits, left, right) = (left.bits, self.normalize(&left, false), self.normalize(&right, false));
        let carry_in = vreg(instr, 4).ok().map(|carry| self.condition(carry));
        let (sum, carry) =
            self.carry_chain(matches!(generic, Generic::G_USUBO | Generic::G_USUBE), &left, &right, carry_in);
        if bits % 32 == 0 {
            self.define_condition(carry_out, carry);
        } else {
            let carry = self.field(&sum, bits, 1);
            self.define(carry_out, &carry.words);
        }
        self.define(result, &sum);
        Ok(())
    }
}
