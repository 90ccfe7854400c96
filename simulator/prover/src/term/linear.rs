//! Addresses in the frame, as sums modulo 2^32, so that their scaling, their offsets and their undoing can be checked.
//!
//! Assumes: the incoming stack pointer is aligned, and no address in the frame overflows when it is scaled.

use super::{Head, Terms, Value};

/// `base * scale + rest + offset`. What it lacks is zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Linear {
    pub(crate) base: Value,
    pub(crate) scale: u32,
    pub(crate) rest: Value,
    pub(crate) offset: u32,
}

impl Linear {
    const ZERO: Linear = Linear { base: Value::ZERO, scale: 0, rest: Value::ZERO, offset: 0 };

    pub(crate) fn is_fixed(self) -> bool {
        self.rest == Value::ZERO
    }
}

impl Terms {
    pub(crate) fn linear(&self, value: Value) -> Linear {
        match self[value].head {
            Head::Const(offset) => Linear { offset, ..Linear::ZERO },
            Head::Stack | Head::Aligned { .. } | Head::Object(_) => Linear { base: value, scale: 1, ..Linear::ZERO },
            Head::Linear { scale, offset } => {
                Linear { base: self[value].args[0], scale, rest: self[value].args[1], offset }
            }
            _ => Linear { rest: value, ..Linear::ZERO },
        }
    }

    fn of_linear(&mut self, Linear { base, scale, rest, offset }: Linear) -> Value {
        let has_base = base != Value::ZERO && scale != 0;
        match (has_base, rest, offset) {
            (false, Value::ZERO, _) => self.constant(offset),
            (false, _, 0) => rest,
            (false, ..) => self.make(Head::Linear { scale: 0, offset }, &[Value::ZERO, rest]),
            (true, Value::ZERO, 0) if scale == 1 => base,
            (true, ..) => self.make(Head::Linear { scale, offset }, &[base, rest]),
        }
    }

    /// Whether it is an offset or a place in the frame. The sum of two such neither carries nor overflows.
    pub(crate) fn is_small(&self, value: Value) -> bool {
        const LIMIT: u32 = 1 << 28;
        let linear = self.linear(value);
        linear.is_fixed() && linear.scale <= 64 && linear.offset < LIMIT
    }

    pub(crate) fn add(&mut self, left: Value, right: Value) -> Value {
        let one = self.linear(left);
        let mut other = self.linear(right);
        if one.base != Value::ZERO && ![Value::ZERO, one.base].contains(&other.base) {
            other = Linear { rest: right, ..Linear::ZERO };
        }
        let rest = match (one.rest, other.rest) {
            (Value::ZERO, rest) | (rest, Value::ZERO) => rest,
            (one, other) => self.make(Head::Sum, &[one, other]),
        };
        let base = if one.base == Value::ZERO { other.base } else { one.base };
        let scale = one.scale.wrapping_add(other.scale);
        self.of_linear(Linear { base, scale, rest, offset: one.offset.wrapping_add(other.offset) })
    }

    pub(crate) fn add_constant(&mut self, value: Value, offset: u32) -> Value {
        let linear = self.linear(value);
        self.of_linear(Linear { offset: linear.offset.wrapping_add(offset), ..linear })
    }

    pub(crate) fn subtract(&mut self, left: Value, right: Value) -> Option<Value> {
        let negated = self.multiply(right, u32::MAX)?;
        Some(self.add(left, negated))
    }

    pub(crate) fn multiply(&mut self, value: Value, factor: u32) -> Option<Value> {
        let linear = Some(self.linear(value)).filter(|linear| linear.is_fixed())?;
        let [scale, offset] = [linear.scale, linear.offset].map(|number| number.wrapping_mul(factor));
        Some(self.of_linear(Linear { scale, offset, ..linear }))
    }

    pub(crate) fn shift_right(&mut self, value: Value, amount: u32) -> Option<Value> {
        let linear = self.linear(value);
        // A flag that is added to low bits which are all set carries out of them, so it survives the shift.
        let low_bits = (1 << amount) - 1;
        if self[linear.rest].head == Head::Flag && linear.offset & low_bits == low_bits {
            let fixed = self.of_linear(Linear { rest: Value::ZERO, ..linear });
            let shifted = self.shift_right(fixed, amount).filter(|&shifted| self.is_small(shifted))?;
            return Some(self.add(shifted, linear.rest));
        }
        if !linear.is_fixed() {
            return None;
        }
        if linear.base == Value::ZERO {
            return Some(self.constant(linear.offset >> amount));
        }
        // The sum could be negative with a negative scale or offset, and the shift would then not divide it.
        let is_exact = linear.scale.is_multiple_of(1 << amount) && (linear.scale | linear.offset) as i32 > 0;
        is_exact.then(|| {
            self.of_linear(Linear { scale: linear.scale >> amount, offset: linear.offset >> amount, ..linear })
        })
    }

    /// `value & mask`, where that rounds the stack pointer down to a power of two.
    pub(crate) fn align_down(&mut self, value: Value, mask: u32) -> Option<Value> {
        let Linear { base: Value::STACK, scale, rest: Value::ZERO, offset } = self.linear(value) else { return None };
        let step = mask.wrapping_neg();
        if !step.is_power_of_two() || !scale.is_power_of_two() || step < scale || (offset as i32) < 0 {
            return None;
        }
        let align = step / scale;
        if align <= self.stack_alignment {
            return Some(self.of_linear(Linear {
                base: Value::STACK,
                scale,
                rest: Value::ZERO,
                offset: offset & mask,
            }));
        }
        let add = offset / scale / self.stack_alignment * self.stack_alignment;
        let base = self.make(Head::Aligned { align, add }, &[]);
        self.multiply(base, scale)
    }

    pub(crate) fn flag(&mut self, scc: Value) -> Value {
        if self.bits(scc).is_some() { scc } else { self.make(Head::Flag, &[scc]) }
    }

    /// The lowest bit and the rest of an address. An add with carry keeps SCC in that bit, since the address is even.
    pub(crate) fn split_lowest_bit(&mut self, value: Value) -> Option<(Value, Value)> {
        let linear = self.linear(value);
        let bit = match (self[linear.rest].head, linear.offset % 2) {
            _ if matches!(self[linear.base].head, Head::Object(_)) => return None,
            (_, bit) if linear.is_fixed() => self.constant(bit),
            (Head::Flag, 0) => self[linear.rest].args[0],
            _ => return None,
        };
        Some((bit, self.of_linear(Linear { rest: Value::ZERO, offset: linear.offset & !1, ..linear })))
    }
}
