//! Stack addresses as values: chosen, moved away and back, stored and compared.
//!
//! Invariant: no result depends on where an object is.

use lanefuzz_mir::Generic::*;
use lanefuzz_mir::{IntPredicate, Type};

use super::Builder;
use super::memory::{PRIVATE, WINDOW_BYTES, WINDOW_DWORDS, Window};
use super::pool::Spread;
use crate::portable::{Access, Operation, Value};

const VOLATILE: Access = Access { align: 4, is_volatile: true };

impl Builder<'_, '_, '_> {
    /// A window, in a frame that has at least two. The address of the first object alone is the frame's, and needs no sum.
    pub(super) fn second_window(&mut self) -> Window {
        for _ in self.windows.len()..2 {
            self.new_array();
        }
        self.window()
    }

    /// Lets later statements use another pointer to a window, and reads through it.
    pub(super) fn add_window(&mut self, window: Window) {
        self.windows.push(window);
        let value = self.read_window(window);
        self.offer(value);
    }

    /// Selects between two frame addresses, which puts them in registers while a flag is live.
    pub(super) fn choose_array(&mut self) {
        let (Window(then), Window(otherwise)) = (self.second_window(), self.window());
        let spread = self.choices.pick(&[Spread::Uniform, Spread::Uniform, Spread::Divergent]);
        let condition = self.condition(spread);
        let chosen = self.generic(G_SELECT, PRIVATE, &[condition, then, otherwise]);
        self.add_window(Window(chosen));
    }

    /// An offset from an object. It is often one that cancels the object's own, or that passes the start of the frame.
    pub(super) fn displacement(&mut self) -> i32 {
        match self.choices.within(0..=5) {
            0..=2 => -((WINDOW_BYTES * self.choices.within(1..=3)) as i32),
            3 => -4 * self.choices.within(1..=32) as i32,
            4 => self.choices.pick(&[-1, 1]) * self.choices.padding() as i32,
            _ => self.choices.constant(),
        }
    }

    fn displace(&mut self, pointer: Value, bytes: Value) -> Value {
        self.emit(Operation::Displace, PRIVATE, &[pointer, bytes])
    }

    /// Moves an address out of its object, lets it escape to memory, and moves what is loaded back again.
    pub(super) fn escape_address(&mut self) {
        let (Window(start), Window(holder)) = (self.second_window(), self.window());
        let distance = i64::from(self.displacement());
        let [away, back] = [distance, -distance].map(|bytes| self.constant(Type::S32, bytes));
        let moved = self.displace(start, away);

        // The window gets its word back, since it will be read into a checksum.
        let word = self.emit(Operation::Load(VOLATILE), Type::S32, &[holder]);
        self.emit_many(Operation::Store(VOLATILE), &[], &[moved, holder]);
        let loaded = self.emit(Operation::Load(VOLATILE), PRIVATE, &[holder]);
        self.emit_many(Operation::Store(VOLATILE), &[], &[word, holder]);
        let pointer = self.displace(loaded, back);
        self.add_window(Window(pointer));
    }

    /// Counts down from the last element of a window, so that the variable part of the address is negative.
    pub(super) fn index_backward(&mut self) {
        let Window(start) = self.second_window();
        let last = self.constant(Type::S32, (WINDOW_BYTES - 4).into());
        let index = self.index_below(WINDOW_DWORDS);
        let back = self.with_constant(G_MUL, index, -4);
        let element = if self.choices.flip() {
            let end = self.binary(G_PTR_ADD, start, last);
            self.binary(G_PTR_ADD, end, back)
        } else {
            let before = self.displace(start, back);
            self.displace(before, last)
        };
        let value = self.emit(Operation::Load(VOLATILE), Type::S32, &[element]);
        self.offer(value);
    }

    /// The order of two places in one window.
    pub(super) fn compare_addresses(&mut self) {
        let Window(start) = self.second_window();
        let [left, right] = [(); 2].map(|()| {
            let offset = self.index_below(WINDOW_BYTES);
            self.binary(G_PTR_ADD, start, offset)
        });
        let predicate = self.choices.pick(&[IntPredicate::Ult, IntPredicate::Eq, IntPredicate::Uge]);
        let holds = self.compare(predicate, left, right);
        self.offer(holds);
    }
}
