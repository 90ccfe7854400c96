//! Folds the values of a region into a checksum, so that every one reaches an output.

use lanefuzz_mir::Generic::*;
use lanefuzz_mir::Type;

use super::Builder;
use super::pool::Spread;
use crate::portable::{Operation, Value, Values};

/// The sizes of the pool and of the list of windows when a region opened.
#[derive(Clone, Copy, Default)]
pub(super) struct Scope {
    values: usize,
    windows: usize,
}

impl Builder<'_, '_, '_> {
    pub(super) fn scope(&self) -> Scope {
        Scope { values: self.pool.len(), windows: self.windows.len() }
    }

    /// Ends a scope, and gives the checksum of all that it still owes.
    pub(super) fn close(&mut self, scope: Scope) -> Value {
        let mut owed: Vec<Value> =
            self.pool.drain(scope.values..).filter(|pooled| pooled.is_owed).map(|pooled| pooled.value).collect();
        for window in self.windows.split_off(scope.windows) {
            owed.push(self.read_window(window));
        }
        self.checksum(owed)
    }

    /// Folds the values into one word. A wide one may go to the output instead.
    pub(super) fn checksum(&mut self, mut owed: Vec<Value>) -> Value {
        // Uniform values come first, so that they are summed in scalar registers.
        owed.sort_by_key(|&value| self.diverges(value));
        let mut sum = None;
        for value in owed {
            if self.ty(value).dwords() > 2 && self.loop_depth == 0 && self.try_store(value) {
                continue;
            }
            for word in self.words(value) {
                // Alternating the operations keeps two equal errors from cancelling.
                let opcode = if self.statements.len().is_multiple_of(2) { G_ADD } else { G_XOR };
                sum = Some(sum.map_or(word, |sum| self.binary(opcode, sum, word)));
            }
        }
        sum.unwrap_or_else(|| self.operand(Type::S32, Spread::Any))
    }

    fn words(&mut self, value: Value) -> Values {
        let ty = self.ty(value);
        match ty.bits() {
            32 if ty.is_vector() => [self.generic(G_BITCAST, Type::S32, &[value])][..].into(),
            32 => [value][..].into(),
            ..32 => [self.generic(G_ZEXT, Type::S32, &[value])][..].into(),
            _ => self.emit_many(Operation::Generic(G_UNMERGE_VALUES), &vec![Type::S32; ty.dwords() as usize], &[value]),
        }
    }
}
