//! Finds where the journey of a value, from the instruction that makes it to one that reads it, goes wrong.
//!
//! The right run says which register holds the value at each anchor. The first anchor at which the wrong run does not
//! have it there ends the broken leg. Before registers are allocated, the whole journey is one leg.

use super::comparison::{Anchor, Comparison};
use super::flow::{OffLanes, Stay};
use super::moves::{Cell, Source, Write, lane_moved};
use super::symptom::Misread;
use lanefuzz_mir::Opcode;

/// How the wrong run carries a value. Each time is one of that run.
pub(super) enum Journey {
    /// The value arrives, so it was made wrongly. `carry_of` is its instruction's opcode, if it is not the first result.
    Complete {
        birth: Stay,
        carry_of: Option<Opcode>,
    },
    Broken(Leg),
}

/// The value is still right at `start`, and is not at `end`.
#[derive(Clone, Copy)]
pub(super) struct Leg {
    pub(super) birth: Stay,
    pub(super) start: Stay,
    pub(super) end: Checkpoint,
}

/// A point at which a register must hold the value.
#[derive(Clone, Copy)]
pub(super) struct Checkpoint {
    pub(super) cell: Cell,
    pub(super) time: usize,
    /// If the right run moves it here on this leg, the time from which the wrong run should do so.
    pub(super) arrival: Option<usize>,
    /// Whether that move is to or from a lane of a VGPR.
    pub(super) through_lane: bool,
}

/// A stay of the value in the right run.
struct Stage<'a> {
    cell: Cell,
    write: Option<&'a Write>,
    /// The step that takes it from there.
    read: usize,
}

impl Comparison {
    /// `None` if the wrong run does not make the value at all.
    pub(super) fn journey(&self, misread: &Misread) -> Option<Journey> {
        let (stages, reader) = (self.stages(misread), misread.anchor);
        let first = stages.last()?;
        let points =
            if self.is_allocated { self.points(&stages, reader) } else { vec![(0, misread.cells[1], reader.wrong)] };
        // Of the steps that an instruction has become, the one whose value gets furthest makes it.
        let attempts = self.births(first.cell, first.write).into_iter().map(|birth| {
            let stays = self.wrong_flow.spread(&self.wrong, birth, reader.wrong, OffLanes::Skipped);
            let is_met = |&&(_, cell, time): &&(usize, Cell, usize)| stays.iter().any(|stay| stay.holds(cell, time));
            (points.iter().take_while(is_met).count(), birth)
        });
        let (met, birth) = attempts.max_by_key(|&(met, _)| met)?;
        let Some(&(last, cell, time)) = points.get(met) else {
            let carry = first.write.filter(|write| matches!(write.source, Source::Computed { operand: 1.., .. }));
            return Some(Journey::Complete { birth, carry_of: carry.map(|write| self.right.instr(write.time).opcode) });
        };
        let (first, start) = match met.checked_sub(1).map(|previous| points[previous]) {
            Some((stage, cell, time)) => (stage, Stay::new(cell, time)),
            None => (stages.len() - 1, birth),
        };
        let end = match self.is_allocated {
            true => self.first_miss(&stages[last..=first], start, (cell, time)),
            false => Checkpoint { cell, time, arrival: Some(0), through_lane: false },
        };
        Some(Journey::Broken(Leg { birth, start, end }))
    }

    /// The latest first.
    fn stages(&self, misread: &Misread) -> Vec<Stage<'_>> {
        let ancestry = self.right_flow.ancestry(&self.right, misread.cells[0], misread.anchor.right);
        let stages = ancestry.scan(misread.anchor.right, |next, (cell, write)| {
            Some(Stage { cell, write, read: std::mem::replace(next, write.map_or(0, |write| write.time)) })
        });
        stages.collect()
    }

    /// For each anchor at which a register holds the value, in order: the stage, the register and the time.
    fn points(&self, stages: &[Stage], reader: Anchor) -> Vec<(usize, Cell, usize)> {
        let mut points = Vec::new();
        for (index, stage) in stages.iter().enumerate().rev().filter(|(_, stage)| stage.cell.register().is_some()) {
            let start = stage.write.map_or(0, |write| write.time + 1);
            // A callee may keep the register elsewhere while it runs, and so may the code around a frame index.
            let is_telling = |anchor: &&Anchor| {
                let call = self.right.call(anchor.right);
                let is_passed_over = call.start >= start && call.end <= stage.read;
                anchor.right == reader.right || !is_passed_over && !self.is_rewritten(**anchor)
            };
            let anchors = &self.anchors[self.right_gap(start)..self.right_gap(stage.read + 1)];
            points.extend(anchors.iter().filter(is_telling).map(|anchor| (index, stage.cell, anchor.wrong)));
        }
        points
    }

    /// A leg may have several moves. This goes back from its end for as long as the wrong run makes the same ones.
    fn first_miss(&self, stages: &[Stage], start: Stay, (cell, time): (Cell, usize)) -> Checkpoint {
        let stays = self.wrong_flow.spread(&self.wrong, start, time, OffLanes::Skipped);
        let sources = self.wrong_flow.ancestry(&self.wrong, cell, time).map_while(|(cell, write)| {
            let write = write.filter(|write| write.time >= start.since)?;
            Some((write.moved_from(cell.lane)?, write.time))
        });
        // If the value has been stored, what is wrong is the slot or the reload, whatever was stored where that reads.
        let is_stored = stays.iter().any(|stay| stay.cell.register().is_none());
        let mut sources = sources.take_while(|&(cell, _)| !is_stored || cell.register().is_some());
        let mut miss = (0, cell, time);
        for (index, stage) in stages.iter().enumerate().skip(1).filter(|(_, stage)| stage.cell.register().is_some()) {
            let is_same = |&(cell, time): &(Cell, usize)| {
                cell == stage.cell && self.wrong_gap(time) == self.right_gap(stage.read)
            };
            let Some((cell, time)) = sources.find(is_same) else { break };
            miss = (index, cell, time);
        }
        let (index, cell, time) = miss;
        let write = stages[index].write.filter(|_| index + 1 < stages.len());
        Checkpoint {
            cell,
            time,
            arrival: write.map(|write| self.gap(self.right_gap(write.time)).start),
            through_lane: write.is_some_and(|write| lane_moved(self.right.instr(write.time)).is_some()),
        }
    }
}
