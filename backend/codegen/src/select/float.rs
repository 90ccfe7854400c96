//! Floating-point operations that are one instruction of the vector ALU, or nearly.
//!
//! Half precision is computed in single precision wherever it has no instruction here. That has more than twice its
//! digits, so that rounding twice gives what rounding once would.

use super::arithmetic::Binary;
use super::bits::Value;
use super::conditions::Condition;
use super::words::{Words, number};
use super::{Selected, Selector, immediate, vreg};
use lanefuzz_isa::{Op, RegFile};
use lanefuzz_mir::{FloatPredicate, Generic, Instr, Operand};

/// An instruction at 32 and at 64 bits.
#[derive(Clone, Copy)]
pub(super) struct Float(pub(super) Op, pub(super) Op);

impl Float {
    pub(super) const ADD: Float = Float(Op::V_ADD_F32, Op::V_ADD_F64);
    pub(super) const MUL: Float = Float(Op::V_MUL_F32, Op::V_MUL_F64);
    pub(super) const FMA: Float = Float(Op::V_FMA_F32, Op::V_FMA_F64);
    pub(super) const FLOOR: Float = Float(Op::V_FLOOR_F32, Op::V_FLOOR_F64);
    pub(super) const TRUNC: Float = Float(Op::V_TRUNC_F32, Op::V_TRUNC_F64);
    pub(super) const ROUND_EVEN: Float = Float(Op::V_RNDNE_F32, Op::V_RNDNE_F64);
    pub(super) const LDEXP: Float = Float(Op::V_LDEXP_F32, Op::V_LDEXP_F64);
    const CEIL: Float = Float(Op::V_CEIL_F32, Op::V_CEIL_F64);

    pub(super) fn at(self, bits: u32) -> Op {
        if bits == 64 { self.1 } else { self.0 }
    }
}

/// The compares, in the order of [`FloatPredicate`], from `oeq` to `une`.
const COMPARES: [Float; 14] = [
    Float(Op::V_CMP_EQ_F32, Op::V_CMP_EQ_F64),
    Float(Op::V_CMP_GT_F32, Op::V_CMP_GT_F64),
    Float(Op::V_CMP_GE_F32, Op::V_CMP_GE_F64),
    Float(Op::V_CMP_LT_F32, Op::V_CMP_LT_F64),
    Float(Op::V_CMP_LE_F32, Op::V_CMP_LE_F64),
    Float(Op::V_CMP_LG_F32, Op::V_CMP_LG_F64),
    Float(Op::V_CMP_O_F32, Op::V_CMP_O_F64),
    Float(Op::V_CMP_U_F32, Op::V_CMP_U_F64),
    Float(Op::V_CMP_NLG_F32, Op::V_CMP_NLG_F64),
    Float(Op::V_CMP_NLE_F32, Op::V_CMP_NLE_F64),
    Float(Op::V_CMP_NLT_F32, Op::V_CMP_NLT_F64),
    Float(Op::V_CMP_NGE_F32, Op::V_CMP_NGE_F64),
    Float(Op::V_CMP_NGT_F32, Op::V_CMP_NGT_F64),
    Float(Op::V_CMP_NEQ_F32, Op::V_CMP_NEQ_F64),
];

impl Value {
    /// A constant of 32 or 64 bits.
    pub(super) fn float(value: f64, bits: u32) -> Value {
        if bits == 32 {
            return Value::word(number((value as f32).to_bits()), bits);
        }
        let pattern = value.to_bits();
        Value { words: [pattern as u32, (pattern >> 32) as u32].map(number)[..].into(), bits }
    }
}

impl Selector<'_> {
    pub(super) fn on_floats(&mut self, generic: Generic, bits: u32, sources: &[Value]) -> Selected<Value> {
        use Generic::*;
        Ok(match (generic, bits, sources) {
            (G_FPTOSI | G_FPTOUI, _, [value]) => self.float_to_integer(value, generic == G_FPTOSI, bits)?,
            _ if ![16, 32, 64].contains(&bits) => return Err("the backend does not select this operation"),
            (G_SITOFP | G_UITOFP, _, [value]) => self.integer_to_float(value, generic == G_SITOFP, bits)?,
            (G_FPEXT | G_FPTRUNC, _, [value]) => self.resize_float(value, bits)?,
            (G_FNEG, _, [value]) => self.negate_float(value),
            (G_FABS, _, [value]) => self.magnitude(value),
            (G_FCOPYSIGN, _, [value, model]) => self.copy_sign(value, model),
            (G_FADD, 16, [left, right]) => self.float_alu(Op::V_ADD_F16, bits, &[left, right]),
            (G_FSUB, 16, [left, right]) => self.float_alu(Op::V_SUB_F16, bits, &[left, right]),
            (G_FMUL, 16, [left, right]) => self.float_alu(Op::V_MUL_F16, bits, &[left, right]),
            (G_FMA, 16, [left, right, addend]) => self.float_alu(Op::V_FMA_F16, bits, &[left, right, addend]),
            (_, 16, _) => self.through_single(generic, sources)?,
            (G_FADD, _, [left, right]) => self.float(Float::ADD, &[left, right]),
            (G_FSUB, _, [left, right]) => self.subtract_floats(left, right),
            (G_FMUL, _, [left, right]) => self.float(Float::MUL, &[left, right]),
            (G_FMA, _, [left, right, addend]) => self.float(Float::FMA, &[left, right, addend]),
            (G_FCANONICALIZE, _, [value]) => self.quiet(value),
            (G_FMINNUM_IEEE | G_FMAXNUM_IEEE, _, [left, right]) => {
                self.float(self.extremum_op(generic == G_FMINNUM_IEEE), &[left, right])
            }
            (G_FMINNUM | G_FMAXNUM | G_FMINIMUMNUM | G_FMAXIMUMNUM, _, [left, right]) => {
                // The instructions would give a NaN for a signalling one, where the other source is wanted.
                let (left, right) = (self.quiet(left), self.quiet(right));
                self.float(self.extremum_op(matches!(generic, G_FMINNUM | G_FMINIMUMNUM)), &[&left, &right])
            }
            (G_FMINIMUM | G_FMAXIMUM, _, [left, right]) => {
                let extremum = self.float(self.extremum_op(generic == G_FMINIMUM), &[left, right]);
                let has_nan = self.compare_floats(FloatPredicate::Uno, left, right)?;
                self.choose(has_nan, &Value::float(f64::NAN, bits), &extremum)
            }
            (G_FFLOOR, _, [value]) => self.float(Float::FLOOR, &[value]),
            (G_FCEIL, _, [value]) => self.float(Float::CEIL, &[value]),
            (G_INTRINSIC_TRUNC, _, [value]) => self.float(Float::TRUNC, &[value]),
            (G_FRINT | G_FNEARBYINT | G_INTRINSIC_ROUNDEVEN, _, [value]) => self.float(Float::ROUND_EVEN, &[value]),
            (G_INTRINSIC_ROUND, _, [value]) => self.round_half_away(value)?,
            (G_FLDEXP, _, [value, exponent]) if exponent.bits <= 32 => {
                let exponent = Value { words: self.normalize(exponent, true), bits: 32 };
                self.float(Float::LDEXP, &[value, &exponent])
            }
            (G_FDIV, _, [dividend, divisor]) => self.divide_floats(dividend, divisor)?,
            (G_FSQRT, _, [value]) => self.square_root(value)?,
            (_, 32, [value]) => self.elementary_function(generic, value)?,
            _ => return Err("the backend does not select this operation"),
        })
    }

    fn through_single(&mut self, generic: Generic, sources: &[Value]) -> Selected<Value> {
        // The exponent of `G_FLDEXP` is an integer.
        let floats = if generic == Generic::G_FLDEXP { 1 } else { sources.len() };
        let mut widened = sources.to_vec();
        for source in widened.iter_mut().take(floats) {
            *source = self.resize_float(source, 32)?;
        }
        let result = self.on_floats(generic, 32, &widened)?;
        self.resize_float(&result, 16)
    }

    /// The result is as wide as the first source.
    pub(super) fn float(&mut self, op: Float, sources: &[&Value]) -> Value {
        self.float_alu(op.at(sources[0].bits), sources[0].bits, sources)
    }

    pub(super) fn float_alu(&mut self, op: Op, bits: u32, sources: &[&Value]) -> Value {
        let sources = self.float_sources(sources);
        let result = self.alu(op.e64(), &sources);
        Value { words: self.split(result, bits.div_ceil(32)), bits }
    }

    fn float_sources(&mut self, sources: &[&Value]) -> Words {
        sources
            .iter()
            .map(|source| if let [word] = source.words[..] { word } else { self.tuple(RegFile::Vector, &source.words) })
            .collect()
    }

    pub(super) fn choose(&mut self, condition: Condition, if_true: &Value, if_false: &Value) -> Value {
        Value { words: self.select(condition, &if_true.words, &if_false.words), bits: if_true.bits }
    }

    pub(super) fn subtract_floats(&mut self, left: &Value, right: &Value) -> Value {
        if left.bits == 32 {
            return self.float_alu(Op::V_SUB_F32, 32, &[left, right]);
        }
        let negated = self.negate_float(right);
        self.float(Float::ADD, &[left, &negated])
    }

    pub(super) fn negate_float(&mut self, value: &Value) -> Value {
        self.on_top_word(Binary::XOR, value, number(sign_bit(value)))
    }

    pub(super) fn magnitude(&mut self, value: &Value) -> Value {
        self.on_top_word(Binary::AND, value, number(!sign_bit(value)))
    }

    /// `value` with the top bit of `model` for its sign.
    pub(super) fn copy_sign(&mut self, value: &Value, model: &Value) -> Value {
        let fill = self.sign_fill(model);
        let sign = self.binary(Binary::AND, fill, number(sign_bit(value)));
        let magnitude = self.magnitude(value);
        self.on_top_word(Binary::OR, &magnitude, sign)
    }

    fn on_top_word(&mut self, op: Binary, value: &Value, mask: Operand) -> Value {
        let (mut value, top) = (value.clone(), value.words.len() - 1);
        value.words[top] = self.binary(op, value.words[top], mask);
        value
    }

    fn extremum_op(&self, is_minimum: bool) -> Float {
        match (is_minimum, Op::V_MIN_F64.is_on(self.context.processor())) {
            (true, true) => Float(Op::V_MIN_F32, Op::V_MIN_F64),
            (true, false) => Float(Op::V_MIN_F32, Op::V_MIN_NUM_F64),
            (false, true) => Float(Op::V_MAX_F32, Op::V_MAX_F64),
            (false, false) => Float(Op::V_MAX_F32, Op::V_MAX_NUM_F64),
        }
    }

    fn quiet(&mut self, value: &Value) -> Value {
        self.float(self.extremum_op(false), &[value, value])
    }

    fn round_half_away(&mut self, value: &Value) -> Selected<Value> {
        let [zero, half, one] = [0.0, 0.5, 1.0].map(|constant| Value::float(constant, value.bits));
        let whole = self.float(Float::TRUNC, &[value]);
        let fraction = self.subtract_floats(value, &whole);
        let distance = self.magnitude(&fraction);
        let goes_up = self.compare_floats(FloatPredicate::Oge, &distance, &half)?;
        let step = self.choose(goes_up, &one, &zero);
        let step = self.copy_sign(&step, value);
        Ok(self.float(Float::ADD, &[&whole, &step]))
    }

    /// `G_FFREXP`.
    pub(super) fn split_float(&mut self, instr: &Instr) -> Selected {
        let (fraction, exponent) = (vreg(instr, 0)?, vreg(instr, 1)?);
        if self.ty(fraction).is_vector() {
            return Err("the backend does not select this operation on vectors");
        }
        let narrow = self.value(vreg(instr, 2)?);
        let value = self.resize_float(&narrow, narrow.bits.clamp(32, 64))?;
        let mantissa = self.float(Float(Op::V_FREXP_MANT_F32, Op::V_FREXP_MANT_F64), &[&value]);
        let mantissa = self.resize_float(&mantissa, narrow.bits)?;
        self.define(fraction, &mantissa.words);
        let power =
            self.float_alu(Float(Op::V_FREXP_EXP_I32_F32, Op::V_FREXP_EXP_I32_F64).at(value.bits), 32, &[&value]);
        let power = self.extend(&power, true, self.ty(exponent).dwords());
        self.define(exponent, &power);
        Ok(())
    }

    /// `G_IS_FPCLASS`, whose classes are numbered as the hardware's are.
    pub(super) fn test_class(&mut self, instr: &Instr, value: &Value) -> Selected<Condition> {
        let op = match value.bits {
            16 => Op::V_CMP_CLASS_F16,
            32 => Op::V_CMP_CLASS_F32,
            64 => Op::V_CMP_CLASS_F64,
            _ => return Err("no float has this width"),
        };
        let source = self.float_sources(&[value])[0];
        Ok(Condition::Mask(self.alu(op.e64(), &[source, Operand::Imm(immediate(instr, 2)?)])))
    }

    pub(super) fn compare_floats(
        &mut self,
        predicate: FloatPredicate,
        left: &Value,
        right: &Value,
    ) -> Selected<Condition> {
        let Some(op) = (predicate as usize).checked_sub(1).and_then(|index| COMPARES.get(index)) else {
            return Ok(self.test_low_bit(Operand::Imm((predicate == FloatPredicate::True).into())));
        };
        let bits = left.bits.clamp(32, 64);
        let (left, right) = (self.resize_float(left, bits)?, self.resize_float(right, bits)?);
        let sources = self.float_sources(&[&left, &right]);
        Ok(Condition::Mask(self.alu(op.at(bits).e64(), &sources)))
    }
}

/// The sign's place in the top word.
fn sign_bit(value: &Value) -> u32 {
    1 << ((value.bits - 1) % 32)
}
