//! Integer arithmetic at the widths that selection must split, pack or promote.

use super::text::{Layout, Term};
use crate::portable::build::Builder;
use crate::portable::build::pool::Spread;

/// Halves and bytes bring out true16 and SDWA. Odd widths come of C's bit fields, and of SROA.
const LAYOUTS: [(u32, Layout); 14] = [
    (4, Layout::new(1, 16)),
    (2, Layout::new(1, 8)),
    (3, Layout::new(1, 32)),
    (4, Layout::new(1, 64)),
    (1, Layout::new(1, 24)),
    (1, Layout::new(1, 44)),
    (1, Layout::new(1, 48)),
    (4, Layout::new(2, 16)),
    (1, Layout::new(3, 16)),
    (1, Layout::new(4, 16)),
    (1, Layout::new(2, 8)),
    (2, Layout::new(4, 8)),
    (1, Layout::new(2, 32)),
    (1, Layout::new(2, 64)),
];

/// The widths at which a compiler knows a quicker way to multiply or divide.
const NARROW_WIDTHS: [u32; 8] = [8, 16, 23, 24, 25, 31, 32, 33];

#[derive(Clone, Copy)]
enum Operation {
    Binary,
    Shift,
    Unary,
    BinaryIntrinsic,
    FunnelShift,
    HighProduct,
    Overflow,
    Comparison,
    Shuffle,
    NoWrap,
}

const OPERATIONS: [(u32, Operation); 10] = [
    (5, Operation::Binary),
    (3, Operation::Shift),
    (3, Operation::Unary),
    (3, Operation::BinaryIntrinsic),
    (1, Operation::FunnelShift),
    (1, Operation::HighProduct),
    (1, Operation::Overflow),
    (2, Operation::Comparison),
    (2, Operation::Shuffle),
    (1, Operation::NoWrap),
];

impl Builder<'_, '_, '_> {
    pub(super) fn integers(&mut self) -> Option<()> {
        let (layout, spread) = (self.integer_layout(), self.any_spread());
        let mut value = self.variable_integer(layout, spread);
        for _ in 0..self.choices.within(1..=3) {
            value = self.integer_operation(&value, layout, spread);
        }
        self.use_bits(&value, layout, spread);
        Some(())
    }

    /// The divisor is 1 wherever the result would be undefined.
    pub(super) fn division(&mut self) -> Option<()> {
        let layout = Layout::new(1, self.choices.pick(&[32, 64, 64, 16, 8]));
        let spread = self.any_spread();
        let operation = self.choices.pick(&["udiv", "sdiv", "urem", "srem"]);
        let is_signed = operation.starts_with('s');
        let width = self.choices.pick(&[64, 32, 32, 24, 25, 16]).min(layout.bits);
        let [dividend, mut divisor] = [(); 2].map(|()| self.extended(layout, width, is_signed, spread));
        if self.choices.one_in(4) {
            divisor = self.integer_constant(layout);
        }

        let mut is_undefined = self.test("icmp eq", layout, &divisor, &layout.splat(0));
        if is_signed {
            let is_least = self.test("icmp eq", layout, &dividend, &layout.splat(1 << (layout.bits - 1)));
            let negates = self.test("icmp eq", layout, &divisor, &layout.splat(-1));
            let overflows = self.apply("and", &is_least, &negates);
            is_undefined = self.apply("or", &is_undefined, &overflows);
        }
        let divisor = self.choose(&is_undefined, &layout.splat(1), &divisor);
        let result = self.apply(operation, &dividend, &divisor);
        self.offer_bits(&result, layout, spread);
        Some(())
    }

    fn integer_layout(&mut self) -> Layout {
        let layout = self.choices.weighted(&LAYOUTS);
        let fits = self.features.budget.is_none_or(|budget| budget.holds_vector(layout.total_bits().div_ceil(32)));
        if fits { layout } else { LAYOUTS[0].1 }
    }

    fn integer_constant(&mut self, layout: Layout) -> Term {
        let high = if self.choices.flip() { i64::from(self.choices.constant()) << 32 } else { 0 };
        layout.splat(high ^ i64::from(self.choices.constant()))
    }

    /// A value of `width` bits, extended. Random bits never hit an edge of its range, so some are made to half the time.
    fn extended(&mut self, layout: Layout, width: u32, is_signed: bool, spread: Spread) -> Term {
        let narrow = layout.with_bits(width);
        let mut value = self.bits_from_pool(layout, spread);
        value = self.cast("trunc", &value, &narrow.integers());
        if self.choices.flip() {
            let least = 1i64 << (width - 1);
            let edge = narrow.splat(self.choices.pick(&[-1, least, least.wrapping_sub(1)]));
            let condition = self.condition(spread);
            value = self.choose(&self.term(condition), &edge, &value);
        }
        self.cast(if is_signed { "sext" } else { "zext" }, &value, &layout.integers())
    }

    /// Integers from the pool, from memory, or with high bits that a compiler knows.
    pub(super) fn variable_integer(&mut self, layout: Layout, spread: Spread) -> Term {
        match self.choices.within(0..=5) {
            4 => {
                let (width, is_signed) = (self.choices.pick(&NARROW_WIDTHS).min(layout.bits), self.choices.flip());
                self.extended(layout, width, is_signed, spread)
            }
            5 if spread != Spread::Uniform && layout.bits.is_power_of_two() => {
                let (pointer, align) = self.place_in_window(layout);
                self.line(&layout.integers(), format!("load volatile {}, {pointer}, align {align}", layout.integers()))
            }
            _ => self.bits_from_pool(layout, spread),
        }
    }

    /// Puts integers in the pool, or now and then in private memory.
    pub(super) fn use_bits(&mut self, value: &Term, layout: Layout, spread: Spread) {
        if layout.bits.is_power_of_two() && self.choices.one_in(6) {
            let (pointer, align) = self.place_in_window(layout);
            return self.effect(format!("store volatile {value}, {pointer}, align {align}"));
        }
        self.offer_bits(value, layout, spread);
    }

    fn second_integer(&mut self, layout: Layout, spread: Spread) -> Term {
        if self.choices.one_in(3) {
            return self.integer_constant(layout);
        }
        self.variable_integer(layout, if spread == Spread::Uniform { spread } else { Spread::Any })
    }

    fn integer_operation(&mut self, left: &Term, layout: Layout, spread: Spread) -> Term {
        let suffix = layout.suffix(&format!("i{}", layout.bits));
        let operation = self.choices.weighted(&OPERATIONS);
        if let Operation::Unary = operation {
            return self.unary_intrinsic(left, layout, &suffix);
        }
        let right = &self.second_integer(layout, spread);
        match operation {
            Operation::Shift => {
                let amount = self.apply("and", right, &layout.splat((1 << layout.bits.ilog2()) - 1));
                let shift = self.choices.pick(&["shl", "lshr", "ashr"]);
                self.apply(shift, left, &amount)
            }
            Operation::BinaryIntrinsic => {
                let names = ["umin", "umax", "smin", "smax", "uadd.sat", "usub.sat", "sadd.sat", "ssub.sat"];
                let name = self.choices.pick(&names);
                self.invoke(&left.ty, &format!("{name}.{suffix}"), &[left, right])
            }
            Operation::FunnelShift => {
                let (name, amount) = (self.choices.pick(&["fshl", "fshr"]), self.second_integer(layout, spread));
                let low = self.choices.pick(&[left, right]);
                self.invoke(&left.ty, &format!("{name}.{suffix}"), &[left, low, &amount])
            }
            Operation::HighProduct if layout.bits <= 32 => self.high_product([left, right], layout),
            Operation::Overflow if layout.count == 1 => self.with_overflow([left, right], &suffix),
            Operation::Comparison => self.by_comparison([left, right], layout),
            Operation::Shuffle if layout.count > 1 => self.shuffled([left, right], layout),
            Operation::NoWrap => {
                // With the top two bits clear, a sum wraps in neither sense, and a difference not in the signed one.
                let [left, right] = [left, right].map(|value| self.apply("lshr", value, &layout.splat(2)));
                let operation = self.choices.pick(&["add nuw nsw", "add nuw", "add nsw", "sub nsw"]);
                self.apply(operation, &left, &right)
            }
            _ => {
                let operation = self.choices.pick(&["add", "sub", "mul", "xor", "and", "or"]);
                self.apply(operation, left, right)
            }
        }
    }

    fn unary_intrinsic(&mut self, value: &Term, layout: Layout, suffix: &str) -> Term {
        let name = match self.choices.pick(&["bswap", "bswap", "bitreverse", "ctpop", "abs", "ctlz", "cttz"]) {
            "bswap" if !layout.bits.is_multiple_of(16) => "bitreverse",
            name => name,
        };
        // These take a flag that would make an edge value poison.
        let no_poison = ["abs", "ctlz", "cttz"].contains(&name).then(|| Term::flag(false));
        let arguments: Vec<&Term> = [value].into_iter().chain(&no_poison).collect();
        self.invoke(&value.ty, &format!("{name}.{suffix}"), &arguments)
    }

    fn high_product(&mut self, factors: [&Term; 2], layout: Layout) -> Term {
        let (wide, extension) = (layout.with_bits(2 * layout.bits), self.choices.pick(&["zext", "sext"]));
        let [left, right] = factors.map(|factor| self.cast(extension, factor, &wide.integers()));
        let product = self.apply("mul", &left, &right);
        let high = self.apply("lshr", &product, &wide.splat(layout.bits.into()));
        self.cast("trunc", &high, &layout.integers())
    }

    fn with_overflow(&mut self, [left, right]: [&Term; 2], suffix: &str) -> Term {
        let name = self.choices.pick(&["uadd", "usub", "sadd", "ssub", "umul", "smul"]);
        let pair = format!("{{ {}, i1 }}", left.ty);
        let pair = self.invoke(&pair, &format!("{name}.with.overflow.{suffix}"), &[left, right]);
        let result = self.line(&left.ty, format!("extractvalue {pair}, 0"));
        let overflows = self.line("i1", format!("extractvalue {pair}, 1"));
        let extension = self.choices.pick(&["zext", "sext"]);
        let carry = self.cast(extension, &overflows, &left.ty);
        let operation = self.choices.pick(&["add", "sub", "xor"]);
        self.apply(operation, &result, &carry)
    }

    fn by_comparison(&mut self, [left, right]: [&Term; 2], layout: Layout) -> Term {
        let comparison = self.choices.pick(&["icmp ult", "icmp slt", "icmp uge", "icmp sgt", "icmp ne"]);
        let holds = self.test(comparison, layout, left, right);
        if self.choices.flip() {
            let other = self.integer_constant(layout);
            return self.choose(&holds, left, &other);
        }
        let extension = self.choices.pick(&["zext", "sext"]);
        let bit = self.cast(extension, &holds, &left.ty);
        let operation = self.choices.pick(&["add", "sub"]);
        self.apply(operation, left, &bit)
    }

    pub(super) fn shuffled(&mut self, [left, right]: [&Term; 2], layout: Layout) -> Term {
        let indexes = (0..layout.count).map(|_| format!("i32 {}", self.choices.within(0..=2 * layout.count - 1)));
        let mask = indexes.collect::<Vec<_>>().join(", ");
        self.line(&left.ty, format!("shufflevector {left}, {right}, {} <{mask}>", layout.of("i32")))
    }
}
