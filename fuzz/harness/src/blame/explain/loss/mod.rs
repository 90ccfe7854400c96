//! Works out how a value that an instruction should have read was lost.
//!
//! The moves within the hole in its [live range](super::live_range) say what went wrong. A value may be lost because
//! of the [lanes] that were on, or else by faulty [spill code](spills). [SCC](scc) has rules of its own.

mod lanes;
mod scc;
mod spills;

use super::comparison::Comparison;
use super::flow::Segment;
use super::live_range::{Hole, RangeCheck};
use super::location::{Cell, has_lane};
use super::symptom::Misread;
use lanefuzz_isa::Reg;
use lanefuzz_mir::Opcode;
use std::ops::Range;

/// What became of a value. Each number is a time of the wrong run.
#[derive(Clone, Copy)]
pub(super) enum Loss {
    /// This step overwrote the value in this cell.
    Overwritten(usize, Cell),
    /// This move should have carried the value, but its lane was off.
    LaneOff(usize),
    /// This move should have fetched the value from this segment, but read something else.
    Misplaced(usize, Segment),
    /// Nothing brought the value to the register.
    Missing { through_lane: bool },
    /// A function overwrote the value by this step, and had not saved it.
    Unsaved(usize),
    /// A function saved the value by this step, and did not put it back.
    Unrestored(usize),
    /// The value is the carry of a sum, of which this step adds only a part.
    Carry(usize),
    /// The value arrived, but this step had computed it wrongly.
    Miscomputed(usize),
}

impl Comparison {
    /// How the value that `misread` should have read was lost.
    pub(super) fn loss(&self, misread: &Misread) -> Option<Loss> {
        let cell = misread.wrong_cell;
        let reader = misread.anchor;

        // No value is followed through SCC or EXEC, so they have no live range to check.
        let reg = cell.register()?;
        if reg == Reg::SCC {
            return self.loss_of_scc(reader);
        }
        if Reg::EXEC.contains(reg) {
            return self.loss_by_last_write(cell, reader.wrong);
        }

        match self.check_live_range(misread) {
            Some(RangeCheck::Broken(hole)) => self.loss_in_hole(hole),
            Some(RangeCheck::Intact { def, carry_of }) => self.loss_at_def(def, carry_of),
            None => self.loss_by_last_write(cell, reader.wrong),
        }
    }

    /// How `cell` came to change between the first step of a call and its last, if it did.
    pub(super) fn loss_in_call(&self, cell: Cell, call: Range<usize>) -> Option<Loss> {
        let at_entry = Segment::new(cell, call.start);
        let loss = self.loss_in_register(at_entry, call.end)?;
        let Some(skipping_move) = self.move_with_lane_off(at_entry, cell, call.end) else { return Some(loss) };

        // The body may move the register about in some lanes, but it is the prologue that has to save it and the
        // epilogue that has to restore it. If they have not, a move in the body is not to blame.
        let was_on = has_lane(self.wrong.steps[call.start].exec, cell.lane);
        let is_neglected = matches!(loss, Loss::Unrestored(_)) || was_on && matches!(loss, Loss::Unsaved(_));
        if is_neglected && !self.wrong.is_frame_code(skipping_move) {
            return Some(loss);
        }
        Some(Loss::LaneOff(skipping_move))
    }

    fn loss_in_hole(&self, hole: Hole) -> Option<Loss> {
        let Hole { def, start, miss } = hole;

        // The lanes are looked at first, because a move that skipped a lane would otherwise seem to be missing.
        if let Some(loss) = self.loss_by_whole_wave_write(def, miss) {
            return Some(loss);
        }
        if let Some(skipping_move) = self.move_with_lane_off(def, miss.cell, miss.time) {
            return Some(Loss::LaneOff(skipping_move));
        }

        match miss.arrival {
            Some(arrival) => Some(self.loss_in_transit(start, arrival, miss)),
            None => self.loss_in_register(start, miss.time),
        }
    }

    /// The value of `def` reached its reader, so it was wrong from the start.
    fn loss_at_def(&self, def: Segment, carry_of: Option<Opcode>) -> Option<Loss> {
        // No step is to blame for a value that the run began with.
        if def.start == 0 {
            return None;
        }
        let time = def.written_at();

        // Only the first result of an instruction may be made in several steps. So if an added step writes a later
        // one, either the pass has split a sum, or the step has nothing to do with the value.
        match carry_of {
            Some(_) if self.is_original(time) => Some(Loss::Miscomputed(time)),
            Some(opcode) if opcode.op() == self.wrong.op(time) => Some(Loss::Carry(time)),
            Some(_) => Some(Loss::Overwritten(time, def.cell)),
            None => Some(Loss::Miscomputed(time)),
        }
    }

    /// Blames the step that last wrote `cell`, for when nothing better is known.
    fn loss_by_last_write(&self, cell: Cell, time: usize) -> Option<Loss> {
        let write = self.wrong_flow.last_write(&self.wrong, cell, time)?;
        if self.is_original(write.time) {
            Some(Loss::Miscomputed(write.time))
        } else {
            Some(Loss::Overwritten(write.time, cell))
        }
    }
}
