//! Works out how a value that an instruction should have read was lost.
//!
//! The right run says which register holds the value at each anchor. The first anchor at which the wrong run has it
//! elsewhere marks the broken leg of its journey, and the moves of that leg say what went wrong.

use super::comparison::{Anchor, Comparison};
use super::flow::{OffLanes, Stay};
use super::moves::{Cell, Place, Write, lane_moved};
use super::symptom::Misread;
use crate::oracle::written;
use lanefuzz_isa::{Op, Reg};
use std::ops::Range;

/// What became of a value. Each number is a time of the wrong run.
#[derive(Clone, Copy)]
pub(super) enum Loss {
    /// This step overwrote it in this cell.
    Overwritten(usize, Cell),
    /// This move should have carried it, but its lane was off.
    LaneOff(usize),
    /// This move should have fetched it from where it stays, but read something else.
    Misplaced(usize, Stay),
    /// Nothing brought it to the register.
    Missing { through_lane: bool },
    /// A function overwrote it by this step, and had not saved it.
    Unsaved(usize),
    /// A function saved it by this step, and did not put it back.
    Unrestored(usize),
    /// It arrived, but this step had computed it wrongly.
    Miscomputed(usize),
}

/// A point at which a register must hold the value.
#[derive(Clone, Copy)]
struct Checkpoint {
    cell: Cell,
    time: usize,
    /// If the right run moves it here since the last checkpoint, the time from which the wrong run should do so.
    arrival: Option<usize>,
    through_lane: bool,
}

impl Comparison {
    pub(super) fn loss(&self, misread: &Misread) -> Option<Loss> {
        let ([right, wrong], anchor) = (misread.cells, misread.anchor);
        match wrong.register()? {
            Reg::SCC => return self.loss_of_scc(anchor.wrong),
            reg if Reg::EXEC.contains(reg) => return self.last_writer(wrong, anchor.wrong),
            _ => {}
        }
        let (cell, write) = self.right_flow.ancestry(&self.right, right, anchor.right).last()?;
        let reader = Checkpoint { cell: wrong, time: anchor.wrong, arrival: Some(0), through_lane: false };
        let checkpoints = if self.is_allocated { self.checkpoints(right, anchor) } else { vec![reader] };
        // Of the steps that an expanded instruction became, the one whose value gets furthest made it.
        let journeys = self.births(cell, write).into_iter().map(|birth| {
            let stays = self.wrong_flow.spread(&self.wrong, birth, anchor.wrong, OffLanes::Skipped);
            let is_met = |point: &&Checkpoint| stays.iter().any(|stay| stay.holds(point.cell, point.time));
            (checkpoints.iter().take_while(is_met).count(), birth)
        });
        let Some((met, birth)) = journeys.max_by_key(|&(met, _)| met) else {
            return self.last_writer(wrong, anchor.wrong);
        };
        let Some(&missed) = checkpoints.get(met) else { return birth.since.checked_sub(1).map(Loss::Miscomputed) };
        let start = met.checked_sub(1).map_or(birth, |last| Stay::new(checkpoints[last].cell, checkpoints[last].time));
        self.lane_off(birth, missed.cell, missed.time).or_else(|| match missed.arrival {
            Some(_) => self.loss_in_transit(start, missed),
            None => self.loss_in_place(start, missed.time),
        })
    }

    /// How `cell` came to change between the first step of a call and its last, if it did.
    pub(super) fn loss_in_call(&self, cell: Cell, call: Range<usize>) -> Option<Loss> {
        let (start, time) = (Stay::new(cell, call.start), call.end);
        self.lane_off(start, cell, time).or_else(|| self.loss_in_place(start, time))
    }

    fn last_writer(&self, cell: Cell, time: usize) -> Option<Loss> {
        let time = self.wrong_flow.last_write(&self.wrong, cell, time)?.time;
        Some(if self.is_original(time) { Loss::Miscomputed(time) } else { Loss::Overwritten(time, cell) })
    }

    /// Added code keeps SCC by an add with carry, and gets it back by a bit test. The first write outside such a pair
    /// destroys it, and so does the add if no test follows.
    fn loss_of_scc(&self, time: usize) -> Option<Loss> {
        let cell = Cell::of_register(Reg::SCC, 0);
        let added =
            self.wrong_flow.history(cell, time).map(|write| write.time).take_while(|&time| !self.is_original(time));
        let mut writers: Vec<usize> = added.collect();
        let is = |time: usize, op| self.wrong.instr(time).opcode.op() == Some(op);
        while let Some(writer) = writers.pop() {
            let closes = |&later: &usize| is(later, Op::S_BITCMP1_B32) || is(later, Op::S_ADDC_U32);
            match writers
                .iter()
                .rposition(closes)
                .filter(|&end| is(writer, Op::S_ADDC_U32) && is(writers[end], Op::S_BITCMP1_B32))
            {
                Some(end) => writers.truncate(end),
                None => return Some(Loss::Overwritten(writer, cell)),
            }
        }
        self.last_writer(cell, time)
    }

    /// Where the right run has the value that `reader` reads from `cell`, at each anchor since it was made.
    fn checkpoints(&self, cell: Cell, reader: Anchor) -> Vec<Checkpoint> {
        let (mut points, mut end): (Vec<Checkpoint>, _) = (Vec::new(), reader.right);
        for (cell, write) in self.right_flow.ancestry(&self.right, cell, reader.right) {
            let start = write.map_or(0, |write| write.time + 1);
            // A callee may keep the register elsewhere while it runs, and so may the code around a frame index.
            let is_telling = |anchor: &&Anchor| {
                let call = self.right.call(anchor.right);
                let is_passed_over = call.start >= start && call.end <= end;
                anchor.right == reader.right || !is_passed_over && !self.is_rewritten(**anchor)
            };
            let anchors = self.anchors[self.right_gap(start)..self.right_gap(end + 1)].iter().filter(is_telling);
            let point = |anchor: &Anchor| Checkpoint { cell, time: anchor.wrong, arrival: None, through_lane: false };
            points.extend(anchors.rev().filter(|_| cell.register().is_some()).map(point));
            let Some(write) = write.filter(|write| write.moved_from(0).is_some()) else { break };
            if let Some(next) = points.last_mut() {
                next.arrival.get_or_insert(self.gap(self.right_gap(write.time)).start);
                next.through_lane |= lane_moved(self.right.instr(write.time)).is_some();
            }
            end = write.time;
        }
        points.reverse();
        points
    }

    /// The move to blame, if the value would be in `cell` at `time` had every move run with its lane on.
    fn lane_off(&self, start: Stay, cell: Cell, time: usize) -> Option<Loss> {
        let stays = self.wrong_flow.spread(&self.wrong, start, time, OffLanes::Moved);
        stays.iter().find(|stay| stay.holds(cell, time))?.missed.map(Loss::LaneOff)
    }

    /// The value of `start` should have been moved to `end`.
    fn loss_in_transit(&self, start: Stay, end: Checkpoint) -> Option<Loss> {
        let (stays, arrival) = (self.wrong_flow.spread(&self.wrong, start, end.time, OffLanes::Skipped), end.arrival?);
        let fetch = self.wrong_flow.last_write(&self.wrong, end.cell, end.time).filter(|write| write.time >= arrival);
        let arrived = stays
            .iter()
            .rfind(|stay| stay.cell == end.cell && stay.since >= arrival && (arrival == 0 || stay.since > start.since));
        let found = match (fetch, arrived) {
            (Some(fetch), None) => self.loss_before_fetch(&stays, fetch, end.cell),
            (Some(fetch), Some(arrived))
                if !self.is_allocated && self.former_stay(&stays, fetch, end.cell).is_some() =>
            {
                self.loss_before_fetch(&stays, fetch, arrived.cell)
            }
            (_, Some(&arrived)) => self.loss_in_place(Stay { until: None, ..arrived }, end.time),
            (None, None) => None,
        };
        found
            .or_else(|| self.loss_before_save(stays[0], end))
            .or(Some(Loss::Missing { through_lane: end.through_lane }))
    }

    /// The register was overwritten just before the move that should have taken the value out of it.
    fn loss_before_save(&self, start: Stay, end: Checkpoint) -> Option<Loss> {
        let overwritten = start.until.filter(|&time| !self.is_original(time))?;
        let mut ancestry = self.wrong_flow.ancestry(&self.wrong, end.cell, end.time).skip(1);
        let write = ancestry.find(|(cell, _)| *cell == start.cell)?.1?;
        let is_at_once = self.wrong_gap(write.time) == self.wrong_gap(start.since + 1) && write.moved_from(0).is_none();
        is_at_once.then_some(Loss::Overwritten(overwritten, start.cell))
    }

    /// The last stay in the cell that `fetch` moves to `cell`.
    fn former_stay(&self, stays: &[Stay], fetch: &Write, cell: Cell) -> Option<Stay> {
        let from = fetch.moved_from(cell.lane)?;
        stays.iter().rfind(|stay| stay.cell == from && stay.since <= fetch.time).copied()
    }

    /// `fetch` should have brought the value of `stays` to `cell`, and has brought something else.
    fn loss_before_fetch(&self, stays: &[Stay], fetch: &Write, cell: Cell) -> Option<Loss> {
        let from = fetch.moved_from(cell.lane)?;
        let kept = || stays[1..].iter().filter(|stay| stay.holds(stay.cell, fetch.time));
        let in_memory = kept().rfind(|stay| stay.cell.register().is_none());
        // An SGPR or an AGPR comes back from memory through a VGPR.
        let load = self.wrong_flow.last_write(&self.wrong, from, fetch.time).filter(|load| {
            let is_load = load.moved_from(from.lane).is_some_and(|source| source.register().is_none());
            is_load && self.wrong_gap(load.time) == self.wrong_gap(fetch.time)
        });
        let was_stored = stays.iter().any(|stay| stay.cell.register().is_none());
        match (load.filter(|_| was_stored), self.former_stay(stays, fetch, cell)) {
            (Some(load), _) => self.loss_before_fetch(stays, load, from),
            (_, Some(stay)) if from.register().is_some() => {
                self.loss_in_place(Stay { until: None, ..stay }, fetch.time)
            }
            (_, Some(stay)) => stay.until.map(|time| Loss::Overwritten(time, from)),
            _ => {
                let in_lane = || kept().rfind(|stay| self.is_lane_spill(stay));
                in_memory.or_else(in_lane).map(|&stay| Loss::Misplaced(fetch.time, stay))
            }
        }
    }

    pub(super) fn is_lane_spill(&self, stay: &Stay) -> bool {
        let is_vector = stay.cell.register().is_some_and(|reg| !reg.is_scalar());
        is_vector && stay.since.checked_sub(1).is_some_and(|time| lane_moved(self.wrong.instr(time)).is_some())
    }

    /// The value of `start` should still be in its register at `time`. Code that needs the register may save it.
    fn loss_in_place(&self, start: Stay, time: usize) -> Option<Loss> {
        let (cell, stays) = (start.cell, self.wrong_flow.spread(&self.wrong, start, time, OffLanes::Skipped));
        let overwritten = stays.iter().rfind(|stay| stay.cell == cell)?.until?;
        let saves = || {
            stays.iter().filter(|stay| stay.cell != cell).map(|stay| stay.since - 1).filter(|&save| save < overwritten)
        };
        let is_running = |&save: &usize| self.wrong.call(save).contains(&overwritten);
        let by_prologue = saves().filter(is_running).rfind(|&save| self.wrong.is_frame_code(save));
        let restore = self.wrong_flow.last_write(&self.wrong, cell, time).filter(|write| {
            let is_near = |save: usize| {
                let gap = self.wrong_gap(write.time);
                gap == self.wrong_gap(time) || gap <= self.wrong_gap(save) + 1
            };
            let is_due =
                if by_prologue.is_some() { self.wrong.is_frame_code(write.time) } else { saves().any(is_near) };
            is_due && !self.is_original(write.time)
        });
        if let Some(loss) = restore.and_then(|restore| self.loss_before_fetch(&stays, restore, cell)) {
            return Some(loss);
        }
        let has_returned =
            self.wrong.call(overwritten).end <= time + 1 && self.wrong.call(overwritten).start >= start.since;
        Some(match by_prologue.filter(|_| has_returned) {
            Some(save) => Loss::Unrestored(save),
            None if has_returned && self.is_written_by_input(overwritten, cell.place) => Loss::Unsaved(overwritten),
            None => Loss::Overwritten(overwritten, cell),
        })
    }

    /// Whether the function that runs at `time` wrote the register before the pass too.
    fn is_written_by_input(&self, time: usize, place: Place) -> bool {
        let function = self.right.module.function(&self.wrong.function(time).name).filter(|_| self.is_allocated);
        function.is_some_and(|function| matches!(place, Place::Register(reg) if written(function).contains(reg)))
    }
}
