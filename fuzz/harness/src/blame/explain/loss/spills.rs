//! Finds the spill, reload or copy that failed to keep a value, or to bring it to a register.
//!
//! A *fetch* is the move that should have brought the value to a cell. Once the fetch is known, the search goes on at
//! the cell that it read. Each such round looks at an earlier time, so the search ends.

use super::Loss;
use crate::blame::explain::comparison::Comparison;
use crate::blame::explain::flow::{OffLanes, Segment};
use crate::blame::explain::live_range::Miss;
use crate::blame::explain::location::Cell;
use crate::blame::explain::moves::{is_move, lane_moved, reaches_scratch};
use crate::blame::explain::writes::Write;
use crate::program::written;
use lanefuzz_isa::RegFile;
use lanefuzz_mir::InstrFlags;

/// The steps that copied a value out of its register before the register was overwritten.
struct Saves {
    times: Vec<usize>,
    /// The last of them that is frame code of a call that was still running at the overwrite.
    by_prologue: Option<usize>,
}

impl Comparison {
    /// The value of `start` should have been moved to the cell of `miss`, by a step from `arrival` on.
    pub(super) fn loss_in_transit(&self, start: Segment, arrival: usize, miss: Miss) -> Loss {
        match self.loss_around_arrival(start, arrival, miss) {
            Some(loss) if !self.is_fetch_of_other_value(loss, miss.cell) => loss,
            _ => Loss::Missing { through_lane: miss.through_lane },
        }
    }

    fn loss_around_arrival(&self, start: Segment, arrival: usize, miss: Miss) -> Option<Loss> {
        let range = self.wrong_flow.live_range(&self.wrong, start, miss.time, OffLanes::Skipped);

        // After allocation the right run says when the move is due, and an earlier visit to the register is not it.
        let is_in_time = |segment: &Segment| !self.is_allocated || segment.start > arrival.max(start.start);
        let arrived = range.iter().rfind(|segment| segment.cell == miss.cell && is_in_time(segment));

        // The last write to the register is the fetch if the value never arrived, or if it reads where the value was.
        if let Some(fetch) = self.wrong_flow.last_write(&self.wrong, miss.cell, miss.time)
            && fetch.time >= arrival
            && (arrived.is_none() || self.source_segment(&range, fetch, miss.cell).is_some())
        {
            return self.loss_before_fetch(&range, fetch, miss.cell);
        }

        // The value may have been reloaded and then overwritten.
        self.loss_in_register(arrived?.reopened(), miss.time)
    }

    /// Whether `loss` blames a move to `cell` that is itself the fetch. The value may have passed through the register
    /// by chance, and the move that then puts something else there is the one that should have brought it.
    fn is_fetch_of_other_value(&self, loss: Loss, cell: Cell) -> bool {
        let Loss::Overwritten(time, overwritten) = loss else { return false };
        self.is_allocated && overwritten == cell && is_move(self.wrong.instr(time))
    }

    /// The segment of `range` from which `fetch` was meant to move the value to `cell`, if the value has ever been in
    /// the cell that `fetch` reads.
    fn source_segment(&self, range: &[Segment], fetch: &Write, cell: Cell) -> Option<Segment> {
        let from = fetch.moved_from(cell.lane)?;
        let segment = range.iter().rfind(|segment| segment.cell == from && segment.start <= fetch.time)?;

        // Allocated registers are used again and again, so it means little that the value was in one long ago. A
        // spill lane is the exception, since it is there to keep a value for long.
        let is_recent = self.wrong_gap(segment.start) == self.wrong_gap(fetch.time);
        if self.is_allocated && from.is_register() && !is_recent && !self.is_in_spill_lane(segment) {
            return None;
        }
        Some(*segment)
    }

    /// `fetch` should have brought the value of `range` to `cell`, and has brought something else.
    fn loss_before_fetch(&self, range: &[Segment], fetch: &Write, cell: Cell) -> Option<Loss> {
        debug_assert!(!range.is_empty(), "a live range has the segment that it was followed from");
        let moved = &range[1..];
        let from = fetch.moved_from(cell.lane)?;

        // If the value was spilled and the fetch only passes on a reload, the search goes on at that reload.
        if let Some(reload) = self.staging_reload(fetch, from, cell)
            && moved.iter().any(|segment| self.is_in_spill_memory(segment))
        {
            debug_assert!(reload.time < fetch.time);
            return self.loss_before_fetch(range, reload, from);
        }

        // If the fetch reads the right cell, the value was lost while it was there.
        if let Some(source) = self.source_segment(range, fetch, cell) {
            if from.is_register() {
                return self.loss_in_register(source.reopened(), fetch.time);
            }
            return Some(Loss::Overwritten(source.overwritten_at?, from));
        }

        // The fetch reads a wrong cell. The right one is the last of the same kind that the value was spilled to.
        let mut earlier = moved.iter().filter(|segment| segment.start <= fetch.time);
        let spilled = if from.is_scratch() {
            earlier.rfind(|segment| self.is_in_spill_memory(segment))?
        } else if lane_moved(self.wrong.instr(fetch.time)).is_some() {
            earlier.rfind(|segment| self.is_in_spill_lane(segment))?
        } else {
            return self.loss_in_earlier_slot(range, from, fetch.time);
        };
        Some(Loss::Misplaced(fetch.time, *spilled))
    }

    /// An allocator may pass a value on through several slots. This is its loss, if what `cell` holds at `time` came by
    /// moves from a slot that the value of `range` had been in.
    fn loss_in_earlier_slot(&self, range: &[Segment], cell: Cell, time: usize) -> Option<Loss> {
        let moves = self.wrong_flow.ancestry(&self.wrong, cell, time).filter_map(|(cell, write)| Some((cell, write?)));
        let mut sources = moves.filter_map(|(cell, write)| self.source_segment(range, write, cell));
        let slot = sources.find(|source| !source.cell.is_register())?;
        Some(Loss::Overwritten(slot.overwritten_at?, slot.cell))
    }

    /// An SGPR or an AGPR comes back from memory through a VGPR. This is the reload of `from` that goes with `fetch`,
    /// if `cell` is such a register.
    fn staging_reload(&self, fetch: &Write, from: Cell, cell: Cell) -> Option<&Write> {
        if cell.register()?.file() == RegFile::Vector {
            return None;
        }

        let reload = self.wrong_flow.last_write(&self.wrong, from, fetch.time)?;
        let is_in_same_gap = self.wrong_gap(reload.time) == self.wrong_gap(fetch.time);
        let reads_scratch = reload.moved_from(from.lane).is_some_and(Cell::is_scratch);
        (is_in_same_gap && reads_scratch).then_some(reload)
    }

    /// Whether the value is in scratch because the pass spilled it, and not because the program stored it.
    fn is_in_spill_memory(&self, segment: &Segment) -> bool {
        segment.cell.is_scratch() && !self.is_original(segment.written_at())
    }

    /// Whether the value is that of an SGPR, and has been moved to a lane of a VGPR.
    fn is_in_spill_lane(&self, segment: &Segment) -> bool {
        let is_vector = segment.cell.register().is_some_and(|reg| !reg.is_scalar());
        is_vector && segment.start > 0 && lane_moved(self.wrong.instr(segment.written_at())).is_some()
    }

    /// The value of `start` should still be in its register at `time`. Code that needs the register in between may
    /// save the value and restore it.
    pub(super) fn loss_in_register(&self, start: Segment, time: usize) -> Option<Loss> {
        let cell = start.cell;
        let range = self.wrong_flow.live_range(&self.wrong, start, time, OffLanes::Skipped);
        let last_in_register = range.iter().rfind(|segment| segment.cell == cell)?;
        let overwrite = last_in_register.overwritten_at?;
        debug_assert!((start.start..time).contains(&overwrite));

        // If the pass tried to restore the value, the overwrite was planned, and the fault lies with the restore.
        let saves = self.saves(&range, cell, overwrite);
        let mut since_overwrite = self.wrong_flow.history(cell, time).take_while(|write| write.time >= overwrite);
        if let Some(restore) = since_overwrite.find(|write| self.is_restore(write.time, &saves, time))
            && let Some(loss) = self.loss_before_fetch(&range, restore, cell)
        {
            return Some(loss);
        }

        // Nothing is reloaded from a place that was never written, unless it was meant to come from elsewhere.
        if self.reloads_unwritten(overwrite, cell)
            && let Some(spilled) =
                range.iter().rfind(|segment| segment.start <= overwrite && self.is_in_spill_memory(segment))
        {
            return Some(Loss::Misplaced(overwrite, *spilled));
        }

        // If a whole call lies around the overwrite, the callee should have preserved the register. The call may end
        // with the step at `time`, since a register is checked at the return itself.
        let call = self.wrong.until_exit(self.wrong.call(overwrite));
        if call.start >= start.start && call.end <= time + 1 {
            if let Some(save) = saves.by_prologue {
                return Some(Loss::Unrestored(save));
            }

            // A prologue has to save what the body writes. A temporary that the pass took is the pass's own mistake.
            let is_temporary = !self.is_original(overwrite) && !is_move(self.wrong.instr(overwrite));
            if !is_temporary && self.was_written_before_pass(overwrite, cell) {
                return Some(Loss::Unsaved(overwrite));
            }
        }
        Some(Loss::Overwritten(overwrite, cell))
    }

    /// Whether the pass added the step at `time`, and it fills `cell` from scratch that nothing has written.
    fn reloads_unwritten(&self, time: usize, cell: Cell) -> bool {
        let reload = self.wrong_flow.history(cell, time + 1).next();
        let slot = reload.and_then(|reload| reload.moved_from(cell.lane)).filter(|from| from.is_scratch());
        !self.is_original(time) && slot.is_some_and(|slot| self.wrong_flow.history(slot, time).next().is_none())
    }

    fn saves(&self, range: &[Segment], cell: Cell, overwrite: usize) -> Saves {
        debug_assert!(range[0].cell == cell, "a move began every segment in another cell");
        let mut saves = Saves { times: Vec::new(), by_prologue: None };
        for segment in range {
            if segment.cell == cell || segment.written_at() >= overwrite {
                continue;
            }

            let save = segment.written_at();
            saves.times.push(save);
            if self.wrong.is_frame_code(save) && self.wrong.call(save).contains(&overwrite) {
                saves.by_prologue = Some(save);
            }
        }
        saves
    }

    /// Whether the step at `time`, which writes the register, looks meant to undo one of `saves` by `needed_at`.
    fn is_restore(&self, time: usize, saves: &Saves, needed_at: usize) -> bool {
        if self.is_original(time) {
            return false;
        }

        // What a prologue saves, an epilogue restores. A prologue may also borrow a register and reload it itself.
        if saves.by_prologue.is_some() {
            let instr = self.wrong.instr(time);
            let is_frame_reload = self.wrong.is_frame_code(time) && reaches_scratch(instr);
            return instr.flags.contains(InstrFlags::FRAME_DESTROY) || is_frame_reload;
        }

        // Other code restores a register just before it is needed, or else borrows it across one anchor at most.
        let gap = self.wrong_gap(time);
        let is_just_in_time = gap == self.wrong_gap(needed_at);
        saves.times.iter().any(|&save| is_just_in_time || gap <= self.wrong_gap(save) + 1)
    }

    /// Whether the function that runs at `time` wrote the register of `cell` before the pass too.
    fn was_written_before_pass(&self, time: usize, cell: Cell) -> bool {
        if !self.is_allocated {
            return false;
        }
        let Some(reg) = cell.register() else { return false };
        let Some(function) = self.right.module.function(&self.wrong.function(time).name) else { return false };
        written(function).contains(reg)
    }
}
