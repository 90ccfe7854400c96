//! Branches and loops. A loop makes at most four trips, whatever its operands.

use lanefuzz_mir::Generic::*;
use lanefuzz_mir::{IntPredicate, Type};

use super::Builder;
use super::pool::Spread;
use crate::portable::{Carried, If, Loop, Merge, Statement, Value};

pub(super) const MAX_DEPTH: u32 = 3;
const MAX_LOOP_DEPTH: u32 = 2;

impl Builder<'_, '_, '_> {
    /// Builds an inner region, and gives its statements.
    fn region<T>(&mut self, fill: impl FnOnce(&mut Self) -> T) -> (Vec<Statement>, T) {
        let outer = std::mem::take(&mut self.statements);
        self.depth += 1;
        let result = fill(self);
        self.depth -= 1;
        (std::mem::replace(&mut self.statements, outer), result)
    }

    /// Fills an arm or a loop's body. It gives a value of each type, and then the checksum of the rest.
    fn yielding(&mut self, wanted: &[(Type, Spread)], fill: impl FnOnce(&mut Self)) -> Vec<Value> {
        let scope = self.scope();
        fill(self);
        let mut values: Vec<Value> = wanted.iter().map(|&(ty, spread)| self.operand(ty, spread)).collect();
        values.push(self.close(scope));
        values
    }

    pub(super) fn branch(&mut self, budget: u32) {
        if self.depth == MAX_DEPTH {
            return self.arithmetic();
        }
        let spread = self.choices.pick(&[Spread::Divergent, Spread::Divergent, Spread::Uniform]);
        let condition = if self.choices.one_in(4) { self.operand(Type::S1, spread) } else { self.condition(spread) };
        let [then, otherwise] = [(); 2].map(|()| self.choices.within(1..=(budget / 2).clamp(1, 30)));
        let otherwise = self.choices.flip().then_some(otherwise);
        self.branch_on(condition, |builder| builder.fill(then), otherwise);
    }

    /// An `if`, with an `else` of the given budget or none.
    pub(super) fn branch_on(&mut self, condition: Value, then: impl FnOnce(&mut Self), otherwise: Option<u32>) {
        let is_divergent = self.diverges(condition);
        let must_diverge = is_divergent && !self.features.merges_uniform_values;
        let most = self.features.budget.map_or(3, |budget| budget.vgprs / 2);
        let wanted: Vec<(Type, Spread)> = (0..self.choices.within(0..=most))
            .map(|_| (self.any_type(), if must_diverge { Spread::Divergent } else { self.any_spread() }))
            .collect();
        let (otherwise, from_otherwise) = match otherwise {
            Some(budget) => self.region(|builder| {
                let values = builder.yielding(&wanted, |builder| builder.fill(budget));
                // An arm with no statement would read as no arm.
                if builder.statements.is_empty() {
                    builder.constant(Type::S32, 0);
                }
                values
            }),
            None => (Vec::new(), self.yielding(&wanted, |_| {})),
        };
        let (then, from_then) = self.region(|builder| {
            let mut values = builder.yielding(&wanted, then);
            if let Some(sum) = values.last_mut().filter(|sum| must_diverge && !builder.diverges(**sum)) {
                let lanes = builder.operand(Type::S32, Spread::Divergent);
                *sum = builder.binary(G_ADD, *sum, lanes);
            }
            values
        });
        let mut merges = Vec::new();
        for (then, otherwise) in from_then.into_iter().zip(from_otherwise) {
            let result = self.new_value(self.ty(then), is_divergent || self.diverges(then) || self.diverges(otherwise));
            merges.push(Merge { result, then, otherwise });
            self.offer(result);
        }
        self.statements.push(Statement::If(If { condition, is_divergent, then, otherwise, merges }));
    }

    pub(super) fn repeat(&mut self, budget: u32) {
        if self.depth == MAX_DEPTH || self.loop_depth == MAX_LOOP_DEPTH {
            return self.arithmetic();
        }
        let spread = self.choices.pick(&[Spread::Divergent, Spread::Uniform]);
        let word = self.operand(Type::S32, spread);
        let trips_left = self.with_constant(G_AND, word, if self.loop_depth == 0 { 3 } else { 1 });
        let is_divergent = self.diverges(trips_left);
        let spreads: &[Spread] =
            if is_divergent { &[Spread::Divergent] } else { &[Spread::Divergent, Spread::Uniform] };
        let wanted: Vec<(Type, Spread)> =
            (0..self.choices.within(0..=3)).map(|_| (self.any_type(), self.choices.pick(spreads))).collect();

        // The carried values are those wanted, then the checksum, then the counter.
        let mut initial: Vec<Value> = wanted.iter().map(|&(ty, spread)| self.operand(ty, spread)).collect();
        initial.extend([self.operand(Type::S32, Spread::Divergent), trips_left]);
        let current: Vec<Value> =
            initial.iter().map(|&value| self.new_value(self.ty(value), self.diverges(value))).collect();
        let budget = self.choices.within(1..=(budget / 2).clamp(1, 30));
        self.loop_depth += 1;
        let (body, (next, is_done)) = self.region(|builder| builder.trip(&wanted, &current, budget));
        self.loop_depth -= 1;

        let mut carried = Vec::new();
        for ((initial, current), next) in initial.into_iter().zip(current).zip(next) {
            carried.push(Carried {
                current,
                initial,
                next,
                result: self.new_value(self.ty(current), self.diverges(current)),
            });
        }
        carried[..=wanted.len()].iter().for_each(|carried| self.offer(carried.result));
        self.statements.push(Statement::Loop(Loop { carried, body, is_done, is_divergent }));
    }

    /// Fills a loop's body, and gives the next carried values and the condition for leaving.
    fn trip(&mut self, wanted: &[(Type, Spread)], current: &[Value], budget: u32) -> (Vec<Value>, Value) {
        let counter = current[current.len() - 1];
        let mut next = self.yielding(wanted, |builder| {
            current.iter().for_each(|&value| builder.offer(value));
            builder.fill(budget);
        });
        let zero = self.constant(Type::S32, 0);
        let is_done = self.compare(IntPredicate::Eq, counter, zero);
        next.push(self.with_constant(G_ADD, counter, -1));
        (next, is_done)
    }
}
