//! Finds where a value's live range, from its def to an instruction that reads it, breaks in the wrong run.
//!
//! The right run says which register holds the value at each anchor. The first anchor at which the wrong run does not
//! have it there ends a *hole* in the live range. Before allocation the runs have different registers, so only the
//! read can be checked, and the hole spans the whole range.

use super::comparison::{Anchor, Comparison};
use super::flow::{OffLanes, Segment, start_after};
use super::location::Cell;
use super::moves::lane_moved;
use super::symptom::Misread;
use super::writes::{Source, Write};
use lanefuzz_mir::Opcode;

/// Whether the wrong run brings a value from its def to its reader. Each time is one of that run.
pub(super) enum RangeCheck {
    /// The value arrives, so it was computed wrongly.
    Intact {
        def: Segment,
        /// The opcode that defines the value in the right run, if the value is not its first result.
        carry_of: Option<Opcode>,
    },
    Broken(Hole),
}

/// The part of a live range in which the value is lost.
#[derive(Clone, Copy)]
pub(super) struct Hole {
    /// The first segment of the whole range.
    pub(super) def: Segment,
    /// The last point at which the value is known to be where it belongs.
    pub(super) start: Segment,
    pub(super) miss: Miss,
}

/// A point at which a register should hold the value, and does not.
#[derive(Clone, Copy)]
pub(super) struct Miss {
    pub(super) cell: Cell,
    pub(super) time: usize,
    /// If the right run moves the value here within the hole, the time from which the wrong run should do so.
    pub(super) arrival: Option<usize>,
    /// Whether that move is to or from a lane of a VGPR.
    pub(super) through_lane: bool,
}

/// A segment of the value's live range in the right run.
struct RightSegment<'a> {
    cell: Cell,
    /// The write that puts the value in the cell, unless the run began with it.
    write: Option<&'a Write>,
    /// The step that takes the value from the cell.
    read_at: usize,
}

/// A point at which a register of the wrong run must hold the value.
#[derive(Clone, Copy)]
struct Checkpoint {
    /// The position of the [`RightSegment`] that says so.
    segment: usize,
    cell: Cell,
    time: usize,
}

impl Comparison {
    /// Checks the live range of the value that `misread` should have read. The result is `None` if the wrong run has
    /// no def of the value at all.
    pub(super) fn check_live_range(&self, misread: &Misread) -> Option<RangeCheck> {
        let reader = misread.anchor;
        let segments = self.right_segments(misread);
        let earliest = segments.last()?;
        let checkpoints = if self.is_allocated {
            self.checkpoints(&segments, reader)
        } else {
            vec![Checkpoint { segment: 0, cell: misread.wrong_cell, time: reader.wrong }]
        };

        // The pass may have expanded the def into several steps. The one whose value gets furthest is taken for it.
        let candidates = self.matching_defs(earliest.cell, earliest.write).into_iter();
        let attempts = candidates.map(|def| (def, self.checkpoints_met(def, &checkpoints, reader)));
        let (def, met) = attempts.max_by_key(|&(_, met)| met)?;

        let Some(&missed) = checkpoints.get(met) else {
            return Some(RangeCheck::Intact { def, carry_of: self.carry_of(earliest) });
        };

        // The hole starts at the last checkpoint that was met, or else at the def.
        let mut start = def;
        let mut start_segment = segments.len() - 1;
        if let Some(last_met) = checkpoints[..met].last() {
            start = Segment::new(last_met.cell, last_met.time);
            start_segment = last_met.segment;
        }

        let miss = if self.is_allocated {
            debug_assert!(missed.segment <= start_segment, "later segments come first");
            self.first_miss(&segments[missed.segment..=start_segment], start, missed)
        } else {
            // Any move of the run may be the one that should bring the value.
            Miss { cell: missed.cell, time: missed.time, arrival: Some(0), through_lane: false }
        };
        Some(RangeCheck::Broken(Hole { def, start, miss }))
    }

    /// The segments by which the right run brings the value to its reader, the latest first.
    fn right_segments(&self, misread: &Misread) -> Vec<RightSegment<'_>> {
        let mut segments = Vec::new();
        let mut read_at = misread.anchor.right;
        for (cell, write) in self.right_flow.ancestry(&self.right, misread.right_cell, read_at) {
            segments.push(RightSegment { cell, write, read_at });

            // The move that begins this segment is the read that ends the one before it.
            read_at = write.map_or(0, |write| write.time);
        }
        segments
    }

    /// A checkpoint for each anchor at which a register holds the value, in the order of time.
    fn checkpoints(&self, segments: &[RightSegment], reader: Anchor) -> Vec<Checkpoint> {
        let mut checkpoints = Vec::new();
        for (position, segment) in segments.iter().enumerate().rev() {
            if !segment.cell.is_register() {
                continue;
            }

            let start = start_after(segment.write);
            debug_assert!(start <= segment.read_at, "a value is written before it is read");
            for &anchor in &self.anchors[self.right_gap(start)..self.right_gap(segment.read_at + 1)] {
                // A callee may keep the register elsewhere while it runs, and so may the code around a frame index.
                let call = self.right.call(anchor.right);
                let is_in_callee = call.start >= start && call.end <= segment.read_at;
                let may_be_elsewhere = is_in_callee || self.is_rewritten(anchor);

                if anchor.right == reader.right || !may_be_elsewhere {
                    checkpoints.push(Checkpoint { segment: position, cell: segment.cell, time: anchor.wrong });
                }
            }
        }
        checkpoints
    }

    /// How many of `checkpoints` the value of `def` meets before it misses one.
    fn checkpoints_met(&self, def: Segment, checkpoints: &[Checkpoint], reader: Anchor) -> usize {
        let range = self.wrong_flow.live_range(&self.wrong, def, reader.wrong, OffLanes::Skipped);
        let is_met = |point: &&Checkpoint| range.iter().any(|segment| segment.covers(point.cell, point.time));
        checkpoints.iter().take_while(is_met).count()
    }

    /// The opcode that begins `segment`, if the value is not its first result but, say, the carry of a sum.
    fn carry_of(&self, segment: &RightSegment) -> Option<Opcode> {
        let def = segment.write?;
        match def.source {
            Source::Computed { operand: 1.., .. } => Some(self.right.instr(def.time).opcode),
            _ => None,
        }
    }

    /// The right run may move the value several times within a hole. This goes back from `missed` for as long as
    /// the wrong run makes the same moves, since those only passed on a value that was already wrong.
    fn first_miss(&self, segments: &[RightSegment], start: Segment, missed: Checkpoint) -> Miss {
        debug_assert!(segments[0].cell == missed.cell, "the segments start with that of the checkpoint");
        let mut sources = self.move_sources(start, missed).into_iter();

        let mut earliest = Checkpoint { segment: 0, ..missed };
        for (position, segment) in segments.iter().enumerate().skip(1) {
            if !segment.cell.is_register() {
                continue;
            }
            let gap = self.right_gap(segment.read_at);
            let same_move = sources.find(|&(cell, time)| cell == segment.cell && self.wrong_gap(time) == gap);
            let Some((cell, time)) = same_move else { break };
            earliest = Checkpoint { segment: position, cell, time };
        }

        // The last of the segments began before the hole did, so no move to it is due.
        let mut miss = Miss { cell: earliest.cell, time: earliest.time, arrival: None, through_lane: false };
        if earliest.segment + 1 < segments.len()
            && let Some(write) = segments[earliest.segment].write
        {
            miss.arrival = Some(self.gap_times(self.right_gap(write.time)).start);
            miss.through_lane = lane_moved(self.right.instr(write.time)).is_some();
        }
        miss
    }

    /// The moves since `start` that brought the wrong value to `missed`, the latest first. Each is given as the cell
    /// that it read and its time.
    fn move_sources(&self, start: Segment, missed: Checkpoint) -> Vec<(Cell, usize)> {
        let range = self.wrong_flow.live_range(&self.wrong, start, missed.time, OffLanes::Skipped);
        let is_stored = range.iter().any(|segment| !segment.cell.is_register());

        let mut sources = Vec::new();
        for (cell, write) in self.wrong_flow.ancestry(&self.wrong, missed.cell, missed.time) {
            let Some(write) = write else { break };
            let Some(from) = write.moved_from(cell.lane) else { break };
            if write.time < start.start {
                break;
            }

            // If the right value has been stored, then the slot or the reload is at fault. It does not matter how
            // another value got to where the reload reads.
            if is_stored && !from.is_register() {
                break;
            }
            sources.push((from, write.time));
        }
        sources
    }
}
