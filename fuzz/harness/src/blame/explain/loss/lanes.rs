//! Finds a step that lost a value by reaching too many lanes, or too few.

use super::Loss;
use crate::blame::explain::comparison::Comparison;
use crate::blame::explain::flow::{OffLanes, Segment};
use crate::blame::explain::live_range::Miss;
use crate::blame::explain::location::Cell;
use crate::blame::explain::moves::is_whole_wave;
use lanefuzz_isa::Op;

/// How far to look, in steps, for the other half of a move that is made twice.
///
/// Between the halves lie the flip of EXEC and a few steps more, such as the moves of a tuple's other registers. This
/// is a loose bound on those, not a count. It is kept small so that a later run of the same move, as in a loop, is
/// not taken for the other half.
const FLIP_LENGTH: usize = 12;

/// The operations by which spill code inverts EXEC.
const FLIPS: [Op; 4] = [Op::S_NOT_B32, Op::S_NOT_B64, Op::S_XOR_SAVEEXEC_B32, Op::S_XOR_SAVEEXEC_B64];

impl Comparison {
    /// An allocator counts on lanes that are off to keep their values. So if it has put a whole-wave value over such
    /// a lane, that write is to blame, and not the moves that skip the lane.
    pub(super) fn loss_by_whole_wave_write(&self, def: Segment, miss: Miss) -> Option<Loss> {
        // A pass after allocation does not choose which values share a register.
        if self.is_allocated {
            return None;
        }

        let ancestry = self.wrong_flow.ancestry(&self.wrong, miss.cell, miss.time);
        let mut writes = ancestry.filter_map(|(cell, write)| Some((cell, write?.time)));
        let (cell, time) = writes.find(|&(_, time)| is_whole_wave(self.wrong.instr(time)))?;

        // The write is to blame only if the right value had been in that cell.
        let range = self.wrong_flow.live_range(&self.wrong, def, miss.time, OffLanes::Skipped);
        let was_there = range.iter().any(|segment| segment.cell == cell && segment.start <= time);
        was_there.then_some(Loss::Overwritten(time, cell))
    }

    /// The move to blame, if the value of `start` would be in `cell` at `time` had every move run with its lane on.
    pub(super) fn move_with_lane_off(&self, start: Segment, cell: Cell, time: usize) -> Option<usize> {
        let range = self.wrong_flow.live_range(&self.wrong, start, time, OffLanes::Moved);
        let segment = range.iter().find(|segment| segment.covers(cell, time))?;
        let skipping_move = segment.skipped_at?;

        if self.is_repeated_flipped(skipping_move) {
            return None;
        }
        Some(skipping_move)
    }

    /// With no SGPR to save EXEC in, code reaches all lanes by making a move twice, with EXEC flipped in between.
    /// Each half skips the lanes of the other, and neither is at fault for that.
    fn is_repeated_flipped(&self, time: usize) -> bool {
        let first = time.saturating_sub(FLIP_LENGTH);
        let end = self.wrong.steps.len().min(time + FLIP_LENGTH);
        (first..end).any(|other| self.is_other_half(time, other))
    }

    fn is_other_half(&self, time: usize, other: usize) -> bool {
        let trace = &self.wrong;
        let flipped = !trace.steps[time].exec & trace.target.wave.full_mask();
        if trace.steps[other].exec != flipped || trace.instr(other).operands != trace.instr(time).operands {
            return false;
        }

        // A program's own branches can take EXEC from all lanes to none, so the flip itself must be there too.
        let mut between = time.min(other)..time.max(other);
        between.any(|step| trace.op(step).is_some_and(|op| FLIPS.contains(&op)))
    }
}
