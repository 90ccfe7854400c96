//! A tuple of which only parts are used for a while, between clobbers, and which is then wanted whole.
//!
//! An allocator splits off pieces that hold one part each, yet all of them share the tuple's spill slot.

use lanefuzz_isa::{Reg, RegFile};
use lanefuzz_mir::Type;

use crate::portable::build::Builder;
use crate::portable::build::pool::Spread;
use crate::portable::{Statement, Value};

impl Builder<'_, '_, '_> {
    pub(super) fn tuple(&mut self) -> Option<()> {
        // A marker counts as seen by the whole wave.
        if self.depth > 0 || self.input.is_none() {
            return None;
        }
        let file = self.choices.pick(&[RegFile::Scalar, RegFile::Vector, RegFile::Vector]);
        let dwords = self.choices.pick(&[4, 2, 8, 8]);
        let fits = |&dwords: &u32| {
            file == RegFile::Scalar || self.features.budget.is_none_or(|budget| budget.holds_vector(dwords))
        };
        let ty = Type::vector([dwords, 4].into_iter().find(fits).unwrap_or(2) as u16, 32);
        let mut tuple = self.load_tuple(ty, file);
        if !self.choices.one_in(8) {
            tuple = self.maybe_replaced(tuple, file);
        }

        let indexes: Vec<usize> =
            (0..self.choices.within(1..=2)).map(|_| self.choices.index(ty.count.into())).collect();
        let part = |index| self.line("i32", format!("extractelement {}, i32 {index}", self.term(tuple)));
        let parts: Vec<_> = indexes.into_iter().map(part).collect();
        for _ in 0..self.choices.within(2..=16) {
            self.clobber_file(file, false);
            for _ in 0..self.choices.within(1..=2) {
                let part = &parts[self.choices.index(parts.len())];
                self.mark_use(&part.to_string(), file);
            }
        }
        if !self.choices.one_in(8) {
            self.clobber_in_loop(file);
        }
        self.mark_use(&self.term(tuple).to_string(), file);
        self.offer(tuple);
        Some(())
    }

    /// Loads a tuple that cannot be loaded again, and then leaves it no register.
    fn load_tuple(&mut self, ty: Type, file: RegFile) -> Value {
        let spread = if file == RegFile::Scalar { Spread::Uniform } else { Spread::Divergent };
        let tuple = self.load_from_input(ty, spread, true);
        self.clobber_file(file, true);
        tuple
    }

    /// A phi of `tuple` and another.
    fn maybe_replaced(&mut self, tuple: Value, file: RegFile) -> Value {
        let condition = self.condition(Spread::Uniform);
        let before = self.next_block();
        let [arm, join] = [(); 2].map(|()| self.new_name());
        self.effect(format!("br i1 {condition}, label {arm}, label {join}"));
        self.label(arm);
        let other = self.load_tuple(self.ty(tuple), file);
        self.effect(format!("br label {join}"));
        self.label(join);
        let merged = self.new_value(self.ty(tuple), self.diverges(tuple));
        self.phi(merged, &[(tuple, before), (other, arm)]);
        merged
    }

    /// A loop makes a clobber so dear that the allocator keeps the tuple in its slot around it.
    fn clobber_in_loop(&mut self, file: RegFile) {
        let zero = self.constant(Type::S32, 0);
        let (before, head) = (self.next_block(), self.next_block());
        let [counter, next, exit] = [(); 3].map(|()| self.new_name());
        self.phi(counter, &[(zero, before), (next, head)]);
        self.clobber_file(file, true);
        self.define(next, format!("add i32 {counter}, 1"));
        let goes_on = self.line("i1", format!("icmp ult i32 {next}, 2"));
        self.effect(format!("br {goes_on}, label {head}, label {exit}"));
        self.label(exit);
    }

    fn mark_use(&mut self, operand: &str, file: RegFile) {
        let constraint = if file == RegFile::Scalar { 's' } else { 'v' };
        self.effect(format!("call void asm sideeffect \"\", \"{constraint}\"({operand})"));
    }

    /// Destroys all that may be of a file, or else its low or its high half.
    fn clobber_file(&mut self, file: RegFile, is_whole: bool) {
        let mut all = self.destructible(file);
        // A part would stay in a spare VGPR. Those are only needed for SGPR spills, which such a program seldom has.
        if let (RegFile::Vector, Some(budget), [_]) = (file, self.features.budget, &self.features.idioms[..]) {
            all.end = budget.vgprs;
        }
        let middle = all.start.midpoint(all.end);
        let part = match self.choices.within(0..=2) {
            1 if !is_whole => all.start..middle,
            2 if !is_whole => middle..all.end,
            _ => all,
        };
        self.statements.push(Statement::Clobber(part.map(|index| Reg::new(file, index, 1)).collect()));
    }
}
