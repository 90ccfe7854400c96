//! Shapes that treat the parts of a tuple differently, so that at any one place only some of its registers are live.
//!
//! An allocator that splits such a tuple copies only the live parts, yet all its pieces share one spill slot.

use lanefuzz_isa::{Op, RegFile};
use lanefuzz_mir::{Instr, Pseudo, RegFlags};

use super::Builder;
use super::emit::Variable;

impl Builder<'_, '_, '_> {
    /// An aligned part of `variable`, of this width.
    fn window(&mut self, variable: Variable, dwords: u32) -> Variable {
        let step = self.alignment(variable.file, dwords);
        variable.part(step * self.choices.within(0..=(variable.dwords - dwords) / step), dwords)
    }

    /// A part of some tuple that is at most half of it.
    fn some_part(&mut self) -> Option<Variable> {
        let tuple = *self.choices.among(self.variables.iter().filter(|variable| variable.dwords > 1))?;
        let dwords = 1 << self.choices.within(0..=(tuple.dwords / 2).ilog2().min(2));
        Some(self.window(tuple, dwords))
    }

    pub(super) fn observe_part(&mut self) {
        let parts: Vec<_> = (0..self.choices.within(1..=2)).filter_map(|_| self.some_part()).collect();
        if !parts.is_empty() {
            self.marker(parts.into_iter().map(Variable::read));
        }
    }

    /// Gives a part a new value without reading the old one, which is therefore dead for a while.
    pub(super) fn redefine_part(&mut self) {
        if let Some(part) = self.some_part() {
            self.marker([part.def()]);
        }
    }

    /// From here on the halves of a tuple are variables of their own, or one of them is never read again.
    pub(super) fn retire_part(&mut self) {
        let is_wide = |&index: &usize| matches!(self.variables[index].dwords, 4 | 8 | 16);
        let Some(index) = self.choices.among((0..self.variables.len()).filter(is_wide)) else { return };
        let tuple = self.variables.swap_remove(index);
        let mut halves = [0, tuple.dwords / 2].map(|first| tuple.part(first, tuple.dwords / 2));
        halves.rotate_left(self.choices.index(2));
        self.variables.extend(&halves[..self.choices.within(1..=2) as usize]);
    }

    /// Copies between parts of any two files that allow it. The two may overlap.
    pub(super) fn copy_part(&mut self) {
        let to = self.choices.pick(&self.variables);
        let dwords = 1 << self.choices.within(0..=to.dwords.ilog2().min(2));
        let is_scalar = to.file == RegFile::Scalar;
        let fits = |from: &&Variable| from.dwords >= dwords && (!is_scalar || from.file == RegFile::Scalar);
        let Some(&from) = self.choices.among(self.variables.iter().filter(fits)) else { return };
        let (to, from) = (self.window(to, dwords), self.window(from, dwords));
        if to != from && !to.is_constant && !(is_scalar && self.is_skippable) {
            if !self.is_skippable {
                self.marker([to.read()]);
            }
            self.push(Instr::new(Pseudo::COPY, [to.def(), from.read()]));
        }
    }

    /// A tuple that is set a part at a time and never wholly. Such tuples, spilled in turn, come to share a slot.
    pub(super) fn partial_tuple(&mut self, budget: u32) {
        let (file, dwords) = self.choices.pick(&[
            (RegFile::Scalar, 4),
            (RegFile::Scalar, 8),
            (RegFile::Scalar, 2),
            (RegFile::Vector, 4),
            (RegFile::Vector, 2),
        ]);
        let tuple = self.new_virtual(file, dwords);
        let mut parts = Vec::new();
        for _ in 0..self.choices.within(1..=3) {
            let part = self.any_dword(tuple);
            let def = if parts.is_empty() { part.def().with(RegFlags::UNDEF) } else { part.def() };
            let (opcode, source) = if file == RegFile::Scalar {
                (Op::S_MOV_B32.plain(), self.scalar())
            } else {
                (Op::V_MOV_B32.e32(), self.vector())
            };
            self.emit(opcode, &[def, source.read()]);
            parts.push(part);
            if self.choices.flip() {
                self.clobber();
            }
            self.interlude(budget / 2, 4);
        }
        parts.into_iter().for_each(|part| self.mix_in(part));
    }
}
