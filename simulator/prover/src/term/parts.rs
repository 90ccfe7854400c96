//! The halves of a dword, and the numbered lanes of a vector.

use super::{Head, Term, Terms, Value};
use crate::code::logic;

impl Terms {
    pub(crate) fn low(&mut self, value: Value) -> Value {
        self.half(value, 0)
    }

    pub(crate) fn high(&mut self, value: Value) -> Value {
        self.half(value, 1)
    }

    fn half(&mut self, value: Value, half: usize) -> Value {
        match self[value].head {
            Head::Undefined => value,
            Head::Const(bits) => self.constant(bits >> (16 * half) & 0xffff),
            Head::Pack => self[value].args[half],
            Head::AnyOf => {
                let halves: Vec<Value> = self[value].args.clone().into_iter().map(|any| self.half(any, half)).collect();
                self.make(Head::AnyOf, &halves)
            }
            _ => self.make([Head::Low, Head::High][half], &[value]),
        }
    }

    pub(crate) fn pack(&mut self, low: Value, high: Value) -> Value {
        match (self[low].head, self[high].head) {
            (Head::Undefined, Head::Undefined) => Value::UNDEFINED,
            (Head::Const(low), Head::Const(high)) => self.constant(high << 16 | low & 0xffff),
            (Head::Low, Head::High) if self[low].args == self[high].args => self[low].args[0],
            _ => self.make(Head::Pack, &[low, high]),
        }
    }

    /// A vector of which no lane is known.
    pub(crate) fn no_lanes(&mut self, count: u32) -> Value {
        self.make(Head::Lanes, &vec![Value::UNKNOWN; count as usize])
    }

    pub(crate) fn with_lane(&mut self, lanes: Value, lane: usize, value: Value) -> Value {
        let mut all = self[lanes].args.clone();
        all[lane] = value;
        self.make(Head::Lanes, &all)
    }

    /// The value of a lane, unless that is unknown or depends on a mask.
    pub(crate) fn lane(&self, lanes: Value, lane: usize) -> Option<Value> {
        Some(self[lanes].args[lane]).filter(|&value| self.is_known(value))
    }

    pub(crate) fn is_known(&self, value: Value) -> bool {
        value != Value::UNKNOWN && !matches!(self[value].head, Head::Pick(_))
    }

    /// The lanes of `new` that are set in `mask`, and the others of `old`.
    pub(crate) fn blend(&mut self, mask: &[Value], new: Value, old: Value) -> Value {
        let mut blended = self[old].args.clone();
        for (word, lanes) in mask.iter().zip(blended.chunks_mut(32).enumerate()) {
            // A mask and its complement are told apart by the order of the choices, so that two moves make a whole one.
            let complement = self.bitwise(logic::XOR, *word, Value::ONES);
            let is_complemented = matches!(self[*word].head, Head::Bitwise(table) if table & 1 != 0);
            let (half, lanes) = lanes;
            for (bit, kept) in lanes.iter_mut().enumerate() {
                let moved = self[new].args[32 * half + bit];
                *kept = match self.bits(*word) {
                    Some(bits) if bits >> bit & 1 != 0 => moved,
                    Some(_) => *kept,
                    None if is_complemented => self.pick(complement, bit as u8, [*kept, moved]),
                    None => self.pick(*word, bit as u8, [moved, *kept]),
                };
            }
        }
        self.make(Head::Lanes, &blended)
    }

    fn pick(&mut self, word: Value, bit: u8, choices: [Value; 2]) -> Value {
        let [set, clear] = [0, 1].map(|side| {
            let Term { head, args } = &self[choices[side]];
            if *head == Head::Pick(bit) && args[0] == word { args[1 + side] } else { choices[side] }
        });
        if set == clear { set } else { self.make(Head::Pick(bit), &[word, set, clear]) }
    }
}
