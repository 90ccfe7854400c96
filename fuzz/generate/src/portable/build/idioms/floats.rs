//! Floating-point arithmetic that IEEE 754 rounds exactly.
//!
//! Invariant: an operand lies between 1/8 and 4 in magnitude, and an expression has at most three operations. So no result
//! is a NaN or an infinity, even in `half`.

use super::text::{Layout, Term};
use crate::portable::build::Builder;
use crate::portable::build::pool::Spread;

#[derive(Clone, Copy, PartialEq)]
struct Format {
    name: &'static str,
    suffix: &'static str,
    bits: u32,
    fraction_bits: u32,
}

const HALF: Format = Format { name: "half", suffix: "f16", bits: 16, fraction_bits: 10 };
const BFLOAT: Format = Format { name: "bfloat", suffix: "bf16", bits: 16, fraction_bits: 7 };
const FLOAT: Format = Format { name: "float", suffix: "f32", bits: 32, fraction_bits: 23 };
const DOUBLE: Format = Format { name: "double", suffix: "f64", bits: 64, fraction_bits: 52 };

/// Earlier releases of LLVM cannot select arithmetic on `bfloat`.
const FIRST_WITH_BFLOAT: u32 = 19;

impl Format {
    /// The bits of 2 to this power.
    fn power_of_two(self, exponent: i64) -> i64 {
        let bias = (1 << (self.bits - self.fraction_bits - 2)) - 1;
        (bias + exponent) << self.fraction_bits
    }

    fn sign(self) -> i64 {
        1 << (self.bits - 1)
    }
}

/// A scalar or a vector of one format.
#[derive(Clone, Copy)]
struct Floats {
    format: Format,
    count: u32,
    spread: Spread,
}

impl Floats {
    fn layout(self) -> Layout {
        Layout::new(self.count, self.format.bits)
    }

    fn ty(self) -> String {
        self.layout().of(self.format.name)
    }

    fn intrinsic(self, name: &str) -> String {
        format!("{name}.{}", self.layout().suffix(self.format.suffix))
    }
}

impl Builder<'_, '_, '_> {
    pub(super) fn floats(&mut self) -> Option<()> {
        let has_bfloat = self.config.has_unmodelled && self.config.release >= FIRST_WITH_BFLOAT;
        let format = self.choices.weighted(&[(4, HALF), (2, FLOAT), (2, DOUBLE), (8 * u32::from(has_bfloat), BFLOAT)]);
        let count = self.choices.pick(&[1, 1, 2, 2, 3, 4]).min(64 / format.bits);
        let floats = Floats { format, count, spread: self.any_spread() };
        let mut value = self.variable_float(floats);
        for _ in 0..self.choices.within(1..=3) {
            value = self.float_operation(&value, floats);
        }

        let mut layout = floats.layout();
        if self.choices.one_in(4) {
            layout.bits = self.choices.pick(&[16, 32, 64]).min(64 / count.next_power_of_two());
            value = self.cast("fptosi", &value, &layout.integers());
        } else {
            value = self.cast("bitcast", &value, &layout.integers());
        }
        self.use_bits(&value, layout, floats.spread);
        Some(())
    }

    fn variable_float(&mut self, floats: Floats) -> Term {
        let (format, layout) = (floats.format, floats.layout());
        let bits = self.variable_integer(layout, floats.spread);
        // The exponent of 1/8 ends in two zeros in every format, and those stay random.
        let free = self.apply("and", &bits, &layout.splat(format.sign() | ((4 << format.fraction_bits) - 1)));
        let bits = self.apply("or", &free, &layout.splat(format.power_of_two(-3)));
        self.cast("bitcast", &bits, &floats.ty())
    }

    /// A variable, or a constant: one that an instruction can hold inline, or one that needs a literal.
    fn second_float(&mut self, floats: Floats) -> Term {
        if !self.choices.one_in(3) {
            let spread = if floats.spread == Spread::Uniform { Spread::Uniform } else { Spread::Any };
            return self.variable_float(Floats { spread, ..floats });
        }
        let format = floats.format;
        let magnitude = format.power_of_two(self.choices.pick(&[0, -1, 1, 2, -2]));
        let bits = magnitude | self.choices.pick(&[0, 0, format.sign()]);
        self.cast("bitcast", &floats.layout().splat(bits), &floats.ty())
    }

    fn float_operation(&mut self, left: &Term, floats: Floats) -> Term {
        let ty = &floats.ty();
        match self.choices.within(0..=9) {
            0 => self.line(ty, format!("fneg {left}")),
            1 => {
                let name = self.choices.pick(&["fabs", "fabs", "floor", "ceil", "trunc", "rint"]);
                self.invoke(ty, &floats.intrinsic(name), &[left])
            }
            2 => {
                let (name, right) = (self.choices.pick(&["minnum", "maxnum", "copysign"]), self.second_float(floats));
                self.invoke(ty, &floats.intrinsic(name), &[left, &right])
            }
            3 => {
                let [factor, addend] = [(); 2].map(|()| self.second_float(floats));
                self.invoke(ty, &floats.intrinsic("fma"), &[left, &factor, &addend])
            }
            4 => {
                let [bound, other] = [(); 2].map(|()| self.second_float(floats));
                let comparison = self.choices.pick(&["fcmp olt", "fcmp uge", "fcmp ogt", "fcmp one"]);
                let holds = self.test(comparison, floats.layout(), left, &bound);
                self.choose(&holds, left, &other)
            }
            5 if floats.format.bits == 16 => self.in_single_precision(left, floats),
            6 if floats.count > 1 => {
                let right = self.second_float(floats);
                self.shuffled([left, &right], floats.layout())
            }
            kind => {
                // LLVM approximates a narrower division.
                let divides = kind == 7 && floats.format.bits >= 32;
                let operation = if divides { "fdiv" } else { self.choices.pick(&["fadd", "fsub", "fmul"]) };
                let right = self.second_float(floats);
                self.apply(operation, left, &right)
            }
        }
    }

    /// A multiply-add of widened operands, which `v_fma_mix` is for.
    fn in_single_precision(&mut self, value: &Term, floats: Floats) -> Term {
        let wide = Floats { format: FLOAT, ..floats };
        let [factor, addend] = [(); 2].map(|()| self.second_float(floats));
        let [value, factor, addend] = [value, &factor, &addend].map(|term| self.cast("fpext", term, &wide.ty()));
        let result = self.invoke(&wide.ty(), &wide.intrinsic("fma"), &[&value, &factor, &addend]);
        self.cast("fptrunc", &result, &floats.ty())
    }
}
