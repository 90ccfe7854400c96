//! The control flow that optimizers leave, and that LLVM must structure itself.

use lanefuzz_mir::Generic::*;
use lanefuzz_mir::{IntPredicate, Type};

use super::text::Term;
use crate::portable::Value;
use crate::portable::build::Builder;
use crate::portable::build::control::MAX_DEPTH;
use crate::portable::build::pool::Spread;

/// A value, and the block from which it comes to a phi.
pub(super) type Incoming = (Value, Value);

impl Builder<'_, '_, '_> {
    /// Goes on in a new block, and gives its name. Ordinary statements do not say which block they end in.
    pub(super) fn next_block(&mut self) -> Value {
        let block = self.new_name();
        self.effect(format!("br label {block}"));
        self.label(block);
        block
    }

    pub(super) fn phi(&mut self, result: Value, incoming: &[Incoming]) {
        let incoming: Vec<String> = incoming.iter().map(|(value, block)| format!("[ {value}, {block} ]")).collect();
        self.define(result, format!("phi {} {}", self.term(result).ty, incoming.join(", ")));
    }

    /// Fills a region, and gives its checksum and its last block.
    fn arm(&mut self, fill: impl FnOnce(&mut Self)) -> Incoming {
        let scope = self.scope();
        self.depth += 1;
        fill(self);
        let sum = self.close(scope);
        self.depth -= 1;
        (sum, self.next_block())
    }

    pub(super) fn switch(&mut self, budget: u32) -> Option<()> {
        if self.depth == MAX_DEPTH {
            return None;
        }
        let spread = self.any_spread();
        let word = self.operand(Type::S32, spread);
        let selector = self.with_constant(G_AND, word, 3);
        let [join, default] = [(); 2].map(|()| self.new_name());
        let arms: Vec<Value> = (0..self.choices.within(2..=4)).map(|_| self.new_name()).collect();
        let cases: Vec<String> = (0..).zip(&arms).map(|(case, arm)| format!("i32 {case}, label {arm}")).collect();
        self.effect(format!("switch i32 {selector}, label {default} [ {} ]", cases.join(" ")));

        let is_exhaustive = arms.len() == 4;
        if is_exhaustive {
            self.label(default);
            self.effect("unreachable".to_owned());
        }
        let mut incoming = Vec::new();
        for arm in arms.into_iter().chain((!is_exhaustive).then_some(default)) {
            self.label(arm);
            let size = self.choices.within(0..=(budget / 6).min(10));
            incoming.push(self.arm(|builder| builder.fill(size)));
            self.effect(format!("br label {join}"));
        }
        self.label(join);
        let result = self.new_value(Type::S32, true);
        self.phi(result, &incoming);
        self.offer(result);
        Some(())
    }

    /// Two blocks that jump to each other, and are both entered from outside. Which lanes run together there is the
    /// compiler's choice, so they have nothing that could tell.
    pub(super) fn irreducible_loop(&mut self) -> Option<()> {
        if self.depth == MAX_DEPTH {
            return None;
        }
        let spread = self.any_spread();
        let [word, seed] = [(); 2].map(|()| self.operand(Type::S32, spread));
        let trips = self.with_constant(G_AND, word, 3);
        let condition = self.condition(spread);
        let before = self.next_block();
        let [heads, latches, counters, sums] = [(); 4].map(|()| [(); 2].map(|()| self.new_name()));
        let exit = self.new_name();
        self.effect(format!("br i1 {condition}, label {}, label {}", heads[0], heads[1]));

        self.loop_depth += 1;
        for (this, other) in [(0, 1), (1, 0)] {
            self.label(heads[this]);
            let [counter, sum] = [(); 2].map(|()| self.new_name());
            self.phi(counter, &[(trips, before), (counters[other], latches[other])]);
            self.phi(sum, &[(seed, before), (sums[other], latches[other])]);
            let (added, _) = self.arm(|builder| builder.fill_lane_by_lane());
            let scaled = self.apply("mul", &self.term(sum), &Term::word(3));
            self.define(sums[this], format!("add {scaled}, {added}"));
            self.define(counters[this], format!("add i32 {counter}, -1"));
            let is_done = self.line("i1", format!("icmp eq i32 {counter}, 0"));
            self.effect(format!("br label {}", latches[this]));
            self.label(latches[this]);
            self.effect(format!("br {is_done}, label {exit}, label {}", heads[other]));
        }
        self.loop_depth -= 1;

        self.label(exit);
        let result = self.new_value(Type::S32, true);
        self.phi(result, &[(sums[0], latches[0]), (sums[1], latches[1])]);
        self.offer(result);
        Some(())
    }

    /// A few statements that need no value to be uniform, and look at no other lane.
    fn fill_lane_by_lane(&mut self) {
        for _ in 0..self.choices.within(1..=3) {
            let add = self.choices.pick(&[Self::arithmetic, Self::select, Self::array_access, Self::clobber]);
            add(self);
        }
    }

    /// An arm that no lane takes, as for a failed assertion. The product of two neighbours is never odd.
    pub(super) fn unreachable_arm(&mut self) -> Option<()> {
        let spread = self.choices.pick(&[Spread::Uniform, Spread::Divergent]);
        let word = self.operand(Type::S32, spread);
        let next = self.with_constant(G_ADD, word, 1);
        let product = self.binary(G_MUL, word, next);
        let (parity, zero) = (self.with_constant(G_AND, product, 1), self.constant(Type::S32, 0));
        let is_odd = self.compare(IntPredicate::Ne, parity, zero);
        let [failed, passed] = [(); 2].map(|()| self.new_name());
        self.effect(format!("br i1 {is_odd}, label {failed}, label {passed}"));
        self.label(failed);
        self.clobber();
        self.effect("unreachable".to_owned());
        self.label(passed);
        self.offer(word);
        Some(())
    }
}
