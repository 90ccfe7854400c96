//! Works out how a value that an instruction should have read was lost.
//!
//! The moves on the broken leg of its [journey](super::journey) say what went wrong.

use super::comparison::{Anchor, Comparison};
use super::flow::{OffLanes, Stay};
use super::journey::{Checkpoint, Journey, Leg};
use super::moves::{Cell, Place, Write, is_move, is_whole_wave, lane_moved, reaches_scratch};
use super::symptom::Misread;
use crate::oracle::written;
use lanefuzz_isa::{Op, Reg, RegFile};
use lanefuzz_mir::InstrFlags;
use std::ops::Range;

/// More steps than lie between the two halves of a move.
const FLIP_LENGTH: usize = 12;
const FLIPS: [Op; 4] = [Op::S_NOT_B32, Op::S_NOT_B64, Op::S_XOR_SAVEEXEC_B32, Op::S_XOR_SAVEEXEC_B64];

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
    /// It is the carry of a sum, of which this step adds only a part.
    Carry(usize),
    /// It arrived, but this step had computed it wrongly.
    Miscomputed(usize),
}

impl Comparison {
    pub(super) fn loss(&self, misread: &Misread) -> Option<Loss> {
        let (wrong, anchor) = (misread.cells[1], misread.anchor);
        match wrong.register()? {
            Reg::SCC => return self.loss_of_scc(anchor),
            reg if Reg::EXEC.contains(reg) => return self.last_writer(wrong, anchor.wrong),
            _ => {}
        }
        match self.journey(misread) {
            Some(Journey::Broken(leg)) => self.loss_on(leg),
            Some(Journey::Complete { birth, carry_of }) => {
                // Only the first result of an instruction may be made in several steps.
                let time = birth.since.checked_sub(1)?;
                Some(match carry_of.filter(|_| !self.is_original(time)) {
                    Some(opcode) if opcode.op() == self.wrong.instr(time).opcode.op() => Loss::Carry(time),
                    Some(_) => Loss::Overwritten(time, birth.cell),
                    None => Loss::Miscomputed(time),
                })
            }
            None => self.last_writer(wrong, anchor.wrong),
        }
    }

    fn loss_on(&self, Leg { birth, start, end }: Leg) -> Option<Loss> {
        let by_lanes = self.intruder(birth, end).or_else(|| self.lane_off(birth, end.cell, end.time));
        by_lanes.or_else(|| match end.arrival {
            Some(arrival) => Some(self.loss_in_transit(start, arrival, end)),
            None => self.loss_in_place(start, end.time),
        })
    }

    /// How `cell` came to change between the first step of a call and its last, if it did.
    pub(super) fn loss_in_call(&self, cell: Cell, call: Range<usize>) -> Option<Loss> {
        let start = Stay::new(cell, call.start);
        let loss = self.loss_in_place(start, call.end)?;
        // The body may move the register about in some lanes, but it is the prologue that has to save it.
        let was_on = self.wrong.steps[call.start].exec >> cell.lane & 1 != 0;
        let is_neglected = matches!(loss, Loss::Unrestored(_)) || was_on && matches!(loss, Loss::Unsaved(_));
        let explains =
            |other: &Loss| !is_neglected || matches!(other, &Loss::LaneOff(time) if self.wrong.is_frame_code(time));
        self.lane_off(start, cell, call.end).filter(explains).or(Some(loss))
    }

    fn last_writer(&self, cell: Cell, time: usize) -> Option<Loss> {
        let time = self.wrong_flow.last_write(&self.wrong, cell, time)?.time;
        Some(if self.is_original(time) { Loss::Miscomputed(time) } else { Loss::Overwritten(time, cell) })
    }

    /// Added code keeps SCC by an add with carry, and gets it back by a bit test. The first write outside such a pair
    /// destroys it, and so does the add if no test follows.
    fn loss_of_scc(&self, reader: Anchor) -> Option<Loss> {
        let (cell, time) = (Cell::of_register(Reg::SCC, 0), reader.wrong);
        // What sets it may have had a frame index, and have become several instructions.
        let setter = self.right_flow.last_write(&self.right, cell, reader.right).map(|write| write.time);
        let is_expansion = |time: usize| {
            let is_alike = |setter| {
                self.right.instr(setter).opcode == self.wrong.instr(time).opcode
                    && self.right_gap(setter) == self.wrong_gap(time)
            };
            setter.is_some_and(|setter| self.anchors.iter().all(|anchor| anchor.right != setter) && is_alike(setter))
        };
        let history = || self.wrong_flow.history(cell, time).map(|write| write.time);
        let mut writers: Vec<usize> =
            history().take_while(|&time| !self.is_original(time) && !is_expansion(time)).collect();
        if let Some(last) = history().next().filter(|&last| is_expansion(last)) {
            return Some(Loss::Carry(last));
        }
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

    /// An allocator counts on lanes that are off to keep their values. So if a whole-wave register has been put over
    /// them, that is to blame, and not the moves that skip them.
    fn intruder(&self, birth: Stay, end: Checkpoint) -> Option<Loss> {
        let mut ancestry = self.wrong_flow.ancestry(&self.wrong, end.cell, end.time).filter(|_| !self.is_allocated);
        let (cell, write) =
            ancestry.find(|(_, write)| write.is_some_and(|write| is_whole_wave(self.wrong.instr(write.time))))?;
        let (time, stays) = (write?.time, self.wrong_flow.spread(&self.wrong, birth, end.time, OffLanes::Skipped));
        stays.iter().any(|stay| stay.cell == cell && stay.since <= time).then_some(Loss::Overwritten(time, cell))
    }

    /// The move to blame, if the value would be in `cell` at `time` had every move run with its lane on.
    fn lane_off(&self, start: Stay, cell: Cell, time: usize) -> Option<Loss> {
        let stays = self.wrong_flow.spread(&self.wrong, start, time, OffLanes::Moved);
        let missed = stays.iter().find(|stay| stay.holds(cell, time))?.missed;
        missed.filter(|&time| !self.is_repeated_flipped(time)).map(Loss::LaneOff)
    }

    /// With no SGPR to save EXEC in, code reaches all lanes by making a move twice, with EXEC flipped in between.
    fn is_repeated_flipped(&self, time: usize) -> bool {
        let (trace, instr) = (&self.wrong, self.wrong.instr(time));
        let flipped = !trace.steps[time].exec & trace.target.wave.full_mask();
        let mut near = time.saturating_sub(FLIP_LENGTH)..trace.steps.len().min(time + FLIP_LENGTH);
        // A program's own branches can take EXEC from all lanes to none, so the flip itself must be there too.
        let is_flip = |between: usize| FLIPS.iter().any(|&op| trace.instr(between).opcode.op() == Some(op));
        near.any(|other| {
            trace.steps[other].exec == flipped
                && trace.instr(other).operands == instr.operands
                && (time.min(other)..time.max(other)).any(is_flip)
        })
    }

    /// The value of `start` should have been moved to `end`, by a step from `arrival` on.
    fn loss_in_transit(&self, start: Stay, arrival: usize, end: Checkpoint) -> Loss {
        let stays = self.wrong_flow.spread(&self.wrong, start, end.time, OffLanes::Skipped);
        let fetch = self.wrong_flow.last_write(&self.wrong, end.cell, end.time).filter(|write| write.time >= arrival);
        let is_arrival = |stay: &&Stay| !self.is_allocated || stay.since > arrival.max(start.since);
        let arrived = stays.iter().filter(is_arrival).rfind(|stay| stay.cell == end.cell);
        let was_there = |fetch: &&Write| self.former_stay(&stays, fetch, end.cell).is_some();
        // It may have come and gone again. A move that then puts something else there is the one that fetches it.
        let is_fetch = |loss: &Loss| match *loss {
            Loss::Overwritten(time, cell) => self.is_allocated && cell == end.cell && is_move(self.wrong.instr(time)),
            _ => false,
        };
        let loss = match (fetch.filter(|fetch| arrived.is_none() || was_there(fetch)), arrived) {
            (Some(fetch), _) => self.loss_before_fetch(&stays, fetch, end.cell),
            (None, Some(&arrived)) => self.loss_in_place(Stay { until: None, ..arrived }, end.time),
            (None, None) => None,
        };
        loss.filter(|loss| !is_fetch(loss)).unwrap_or(Loss::Missing { through_lane: end.through_lane })
    }

    /// The stay from which `fetch` was meant to move the value to `cell`, if it ever had one there.
    fn former_stay(&self, stays: &[Stay], fetch: &Write, cell: Cell) -> Option<Stay> {
        let from = fetch.moved_from(cell.lane)?;
        let stay = stays.iter().rfind(|stay| stay.cell == from && stay.since <= fetch.time)?;
        // Registers are used again and again, so that the value was in one long ago means little.
        let is_recent = self.wrong_gap(stay.since) == self.wrong_gap(fetch.time);
        (from.register().is_none() || is_recent || self.is_lane_spill(stay) || !self.is_allocated).then_some(*stay)
    }

    /// `fetch` should have brought the value of `stays` to `cell`, and has brought something else.
    fn loss_before_fetch(&self, stays: &[Stay], fetch: &Write, cell: Cell) -> Option<Loss> {
        let from = fetch.moved_from(cell.lane)?;
        let is_in_scratch = |cell: Cell| matches!(cell.place, Place::Scratch(_));
        let is_stored = |stay: &&Stay| is_in_scratch(stay.cell) && !self.is_original(stay.since - 1);
        // An SGPR or an AGPR comes back from memory through a VGPR.
        let load = self.wrong_flow.last_write(&self.wrong, from, fetch.time).filter(|load| {
            let is_staged = cell.register().is_some_and(|reg| reg.file() != RegFile::Vector);
            let is_near = self.wrong_gap(load.time) == self.wrong_gap(fetch.time);
            is_staged && is_near && load.moved_from(from.lane).is_some_and(is_in_scratch)
        });
        let mut moved = stays[1..].iter().filter(|stay| stay.since <= fetch.time);
        let home = match (
            load.filter(|_| stays[1..].iter().any(|stay| is_stored(&stay))),
            self.former_stay(stays, fetch, cell),
        ) {
            (Some(load), _) => return self.loss_before_fetch(stays, load, from),
            (_, Some(stay)) if from.register().is_some() => {
                return self.loss_in_place(Stay { until: None, ..stay }, fetch.time);
            }
            (_, Some(stay)) => return stay.until.map(|time| Loss::Overwritten(time, from)),
            _ if is_in_scratch(from) => moved.rfind(is_stored),
            _ => moved.rfind(|stay| self.is_lane_spill(stay) && lane_moved(self.wrong.instr(fetch.time)).is_some()),
        };
        home.map(|&stay| Loss::Misplaced(fetch.time, stay))
    }

    fn is_lane_spill(&self, stay: &Stay) -> bool {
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
        let restore = self.wrong_flow.history(cell, time).take_while(|write| write.time >= overwritten).find(|write| {
            let is_near = |save: usize| {
                let gap = self.wrong_gap(write.time);
                gap == self.wrong_gap(time) || gap <= self.wrong_gap(save) + 1
            };
            let instr = self.wrong.instr(write.time);
            // A prologue may borrow a register too.
            let is_frame_restore = instr.flags.contains(InstrFlags::FRAME_DESTROY)
                || self.wrong.is_frame_code(write.time) && reaches_scratch(instr);
            let is_due = if by_prologue.is_some() { is_frame_restore } else { saves().any(is_near) };
            is_due && !self.is_original(write.time)
        });
        if let Some(loss) = restore.and_then(|restore| self.loss_before_fetch(&stays, restore, cell)) {
            return Some(loss);
        }
        let has_returned =
            self.wrong.call(overwritten).end <= time + 1 && self.wrong.call(overwritten).start >= start.since;
        let is_temporary = !self.is_original(overwritten) && !is_move(self.wrong.instr(overwritten));
        Some(match by_prologue.filter(|_| has_returned) {
            Some(save) => Loss::Unrestored(save),
            None if has_returned && self.is_written_by_input(overwritten, cell.place) && !is_temporary => {
                Loss::Unsaved(overwritten)
            }
            None => Loss::Overwritten(overwritten, cell),
        })
    }

    /// Whether the function that runs at `time` wrote the register before the pass too.
    fn is_written_by_input(&self, time: usize, place: Place) -> bool {
        let function = self.right.module.function(&self.wrong.function(time).name).filter(|_| self.is_allocated);
        function.is_some_and(|function| matches!(place, Place::Register(reg) if written(function).contains(reg)))
    }
}
