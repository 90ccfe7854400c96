//! Finds the step that destroyed SCC.
//!
//! Added code keeps SCC by an add with carry, which puts it in bit 0 of the sum, and gets it back by a test of that
//! bit. The first write outside such a pair destroys SCC, and so does the add if no test follows.

use super::Loss;
use crate::blame::explain::comparison::{Anchor, Comparison};
use crate::blame::explain::location::Cell;
use lanefuzz_isa::{Op, Reg};

impl Comparison {
    pub(super) fn loss_of_scc(&self, reader: Anchor) -> Option<Loss> {
        let scc = Cell::of_register(Reg::SCC, 0);
        let def = self.right_flow.last_write(&self.right, scc, reader.right);

        // These are the steps that the pass added between the def and the reader, and that write SCC.
        let mut writers = Vec::new();
        for write in self.wrong_flow.history(scc, reader.wrong) {
            let is_part_of_def = def.is_some_and(|def| self.is_expansion_of(def.time, write.time));
            if is_part_of_def && writers.is_empty() {
                // Nothing has written SCC since, so the reader got the carry of one part of a split sum.
                return Some(Loss::Carry(write.time));
            }
            if is_part_of_def || self.is_original(write.time) {
                break;
            }
            writers.push(write.time);
        }
        writers.reverse();

        match self.first_unpaired(&writers) {
            Some(writer) => Some(Loss::Overwritten(writer, scc)),
            None => self.loss_by_last_write(scc, reader.wrong),
        }
    }

    /// Whether a step of the wrong run is one of those that a step of the right run has become. An instruction with
    /// a frame index may turn into several, and is then no anchor.
    fn is_expansion_of(&self, right_time: usize, wrong_time: usize) -> bool {
        self.anchor_at(right_time).is_none()
            && self.right.instr(right_time).opcode == self.wrong.instr(wrong_time).opcode
            && self.right_gap(right_time) == self.wrong_gap(wrong_time)
    }

    /// The first of `writers` that does not lie within a pair that keeps SCC.
    fn first_unpaired(&self, writers: &[usize]) -> Option<usize> {
        debug_assert!(writers.is_sorted());
        let is_save = |time: usize| self.wrong.op(time) == Some(Op::S_ADDC_U32);
        let is_restore = |time: usize| self.wrong.op(time) == Some(Op::S_BITCMP1_B32);

        let mut writers = writers.iter().copied();
        while let Some(writer) = writers.next() {
            if !is_save(writer) {
                return Some(writer);
            }

            // The writes up to the restore do no harm. A second save before it would keep an SCC that is already lost.
            let next = writers.find(|&later| is_save(later) || is_restore(later));
            if !next.is_some_and(is_restore) {
                return Some(writer);
            }
        }
        None
    }
}
