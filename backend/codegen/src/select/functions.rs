//! Floating-point division, square roots and elementary functions, for which the hardware has only estimates.
//!
//! Quotients and roots are refined until they are correctly rounded. The elementary functions are of single precision
//! and a few units in the last place off; a sine or cosine is further off the larger its angle is.

use super::bits::Value;
use super::float::Float;
use super::{Selected, Selector};
use crate::build;
use lanefuzz_isa::{Op, Reg, RegFile};
use lanefuzz_mir::{FloatPredicate, Generic, Operand};
use std::f64::consts::{LN_2, LOG2_10, LOG2_E, LOG10_2, TAU};

/// Below 2 to this power, the residuals of a square root would be subnormal and lose digits.
const SMALLEST_RADICAND: i32 = -767;
/// Such a value is scaled by 2 to twice this power, and its root back by this one.
const ROOT_SCALE: i32 = 128;
/// `v_log_f32` takes a subnormal for zero, so that one is first scaled by 2 to this power.
const LOGARITHM_SCALE: i32 = 32;
/// 2 to this power is far beyond single precision.
const HUGE_EXPONENT: f64 = 512.0;

fn power_of_two(exponent: i32, bits: u32) -> Value {
    Value::float(2f64.powi(exponent), bits)
}

impl Selector<'_> {
    /// `addend - left * right`, rounded once.
    fn residual(&mut self, addend: &Value, left: &Value, right: &Value) -> Value {
        let negated = self.negate_float(left);
        self.float(Float::FMA, &[&negated, right, addend])
    }

    fn flushes_single_subnormals(&self) -> bool {
        ["fp32-input-denormals", "fp32-output-denormals"].iter().any(|key| self.function.info.is_mode_off(key))
    }

    /// Newton's method, on operands that `v_div_scale` has moved away from the ends of the range.
    pub(super) fn divide_floats(&mut self, dividend: &Value, divisor: &Value) -> Selected<Value> {
        let bits = dividend.bits;
        if bits == 32 && self.flushes_single_subnormals() {
            // The residuals may be subnormal.
            let (dividend, divisor) = (self.resize_float(dividend, 64)?, self.resize_float(divisor, 64)?);
            let quotient = self.divide_floats(&dividend, &divisor)?;
            return self.resize_float(&quotient, bits);
        }
        let [top, bottom] = [dividend, divisor].map(|value| self.tuple(RegFile::Vector, &value.words));
        let mut scale = |which: Operand| {
            let op = Float(Op::V_DIV_SCALE_F32, Op::V_DIV_SCALE_F64).at(bits);
            let results = self.alu_results(op.e64(), &[which, bottom, top]);
            (Value { words: self.split(results[0], bits / 32), bits }, results[1])
        };
        let ((denominator, _), (numerator, is_scaled)) = (scale(bottom), scale(top));

        let mut reciprocal = self.float(Float(Op::V_RCP_F32, Op::V_RCP_F64), &[&denominator]);
        for _ in 0..bits / 32 {
            let error = self.residual(&Value::float(1.0, bits), &denominator, &reciprocal);
            reciprocal = self.float(Float::FMA, &[&error, &reciprocal, &reciprocal]);
        }
        let mut quotient = self.float(Float::MUL, &[&numerator, &reciprocal]);
        let mut remainder = self.residual(&numerator, &denominator, &quotient);
        if bits == 32 {
            quotient = self.float(Float::FMA, &[&remainder, &reciprocal, &quotient]);
            remainder = self.residual(&numerator, &denominator, &quotient);
        }

        self.out.push(build::copy(Reg::vcc(self.context.target.wave), is_scaled));
        let rescaled = self.float(Float(Op::V_DIV_FMAS_F32, Op::V_DIV_FMAS_F64), &[&remainder, &reciprocal, &quotient]);
        Ok(self.float(Float(Op::V_DIV_FIXUP_F32, Op::V_DIV_FIXUP_F64), &[&rescaled, divisor, dividend]))
    }

    /// One step of Goldschmidt's method and two of Newton's, in double precision.
    pub(super) fn square_root(&mut self, value: &Value) -> Selected<Value> {
        let double = self.resize_float(value, 64)?;
        let [zero, half, one] = [0.0, 0.5, 1.0].map(|constant| Value::float(constant, 64));
        let is_tiny = self.compare_floats(FloatPredicate::Olt, &double, &power_of_two(SMALLEST_RADICAND, 64))?;
        let scale = self.choose(is_tiny, &power_of_two(2 * ROOT_SCALE, 64), &one);
        let radicand = self.float(Float::MUL, &[&double, &scale]);

        let inverse = self.float_alu(Op::V_RSQ_F64, 64, &[&radicand]);
        let root = self.float(Float::MUL, &[&radicand, &inverse]);
        let slope = self.float(Float::MUL, &[&inverse, &half]);
        let error = self.residual(&half, &slope, &root);
        let mut root = self.float(Float::FMA, &[&root, &error, &root]);
        let slope = self.float(Float::FMA, &[&slope, &error, &slope]);
        for _ in 0..2 {
            let remainder = self.residual(&radicand, &root, &root);
            root = self.float(Float::FMA, &[&remainder, &slope, &root]);
        }

        let scale = self.choose(is_tiny, &power_of_two(-ROOT_SCALE, 64), &one);
        let mut root = self.float(Float::MUL, &[&root, &scale]);
        // These are their own roots, but the estimate has made a NaN of them.
        for fixed_point in [zero, Value::float(f64::INFINITY, 64)] {
            let is_fixed = self.compare_floats(FloatPredicate::Oeq, &double, &fixed_point)?;
            root = self.choose(is_fixed, &double, &root);
        }
        self.resize_float(&root, value.bits)
    }

    pub(super) fn elementary_function(&mut self, generic: Generic, value: &Value) -> Selected<Value> {
        match generic {
            Generic::G_FSIN => Ok(self.periodic(Op::V_SIN_F32, value)),
            Generic::G_FCOS => Ok(self.periodic(Op::V_COS_F32, value)),
            Generic::G_FEXP2 => self.exponential(value, 1.0),
            Generic::G_FEXP => self.exponential(value, LOG2_E),
            Generic::G_FEXP10 => self.exponential(value, LOG2_10),
            Generic::G_FLOG2 => self.logarithm(value, 1.0),
            Generic::G_FLOG => self.logarithm(value, LN_2),
            Generic::G_FLOG10 => self.logarithm(value, LOG10_2),
            _ => Err("the backend does not select this operation"),
        }
    }

    fn periodic(&mut self, op: Op, angle: &Value) -> Value {
        let mut turns = self.float(Float::MUL, &[angle, &Value::float(1.0 / TAU, 32)]);
        // Before gfx10 the instructions take at most 256 turns.
        if self.context.processor().is_gcn() {
            turns = self.float_alu(Op::V_FRACT_F32, 32, &[&turns]);
        }
        self.float_alu(op, 32, &[&turns])
    }

    /// 2 to the power of `value * factor`. The whole part is applied last, since `v_exp_f32` gives no subnormals.
    fn exponential(&mut self, value: &Value, factor: f64) -> Selected<Value> {
        let double = self.resize_float(value, 64)?;
        let exponent = self.float(Float::MUL, &[&double, &Value::float(factor, 64)]);
        let size = self.magnitude(&exponent);
        let is_in_range = self.compare_floats(FloatPredicate::Olt, &size, &Value::float(HUGE_EXPONENT, 64))?;
        let whole = self.float(Float::ROUND_EVEN, &[&exponent]);
        let whole = self.choose(is_in_range, &whole, &Value::float(0.0, 64));
        let fraction = self.subtract_floats(&exponent, &whole);
        let fraction = self.resize_float(&fraction, 32)?;
        let power = self.float_alu(Op::V_EXP_F32, 32, &[&fraction]);
        let whole = self.float_to_integer(&whole, true, 32)?;
        Ok(self.float(Float::LDEXP, &[&power, &whole]))
    }

    /// `factor` times the logarithm to the base 2.
    fn logarithm(&mut self, value: &Value, factor: f64) -> Selected<Value> {
        let [zero, one, smallest_normal, excess, factor] =
            [0.0, 1.0, f32::MIN_POSITIVE.into(), LOGARITHM_SCALE.into(), factor].map(|float| Value::float(float, 32));
        let is_tiny = self.compare_floats(FloatPredicate::Olt, value, &smallest_normal)?;
        let scale = self.choose(is_tiny, &power_of_two(LOGARITHM_SCALE, 32), &one);
        let scaled = self.float(Float::MUL, &[value, &scale]);
        let logarithm = self.float_alu(Op::V_LOG_F32, 32, &[&scaled]);
        let excess = self.choose(is_tiny, &excess, &zero);
        let logarithm = self.subtract_floats(&logarithm, &excess);
        Ok(self.float(Float::MUL, &[&logarithm, &factor]))
    }
}
