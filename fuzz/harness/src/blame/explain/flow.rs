//! Follows one value through the moves of a run: back to where it was made, or forward to where it gets.

use super::moves::{Cell, Place, Source, Write};
use crate::blame::trace::Trace;
use lanefuzz_mir::Operand;
use lanefuzz_wave::lanes_of;
use rustc_hash::FxHashMap;
use std::ops::Range;

/// Every write of a run.
pub(super) struct Flow {
    /// In the order of time.
    writes: Vec<Write>,
    /// The positions in `writes` for each place.
    by_place: FxHashMap<Place, Vec<usize>>,
}

/// A time during which a cell holds the value that is followed.
#[derive(Clone, Copy)]
pub(super) struct Stay {
    pub(super) cell: Cell,
    /// The first step that could read it there.
    pub(super) since: usize,
    /// The step that overwrites it, which can still read it.
    pub(super) until: Option<usize>,
    /// The first move on its way here that had its lane off. Only if such moves are taken to have worked is there one.
    pub(super) missed: Option<usize>,
}

impl Stay {
    pub(super) fn new(cell: Cell, since: usize) -> Stay {
        Stay { cell, since, until: None, missed: None }
    }

    pub(super) fn holds(&self, cell: Cell, time: usize) -> bool {
        self.cell == cell && self.since <= time && self.until.is_none_or(|until| time <= until)
    }
}

/// What a move does with a lane that is off.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum OffLanes {
    Skipped,
    Moved,
}

impl Flow {
    /// `is_original` says which steps the pass left in place.
    pub(super) fn new(trace: &Trace, is_original: impl Fn(usize) -> bool) -> Flow {
        let writes: Vec<Write> =
            (0..trace.steps.len()).flat_map(|time| trace.writes(time, is_original(time))).collect();
        let mut by_place: FxHashMap<Place, Vec<usize>> = FxHashMap::default();
        writes.iter().enumerate().for_each(|(position, write)| by_place.entry(write.place).or_default().push(position));
        Flow { writes, by_place }
    }

    pub(super) fn during(&self, times: Range<usize>) -> &[Write] {
        let [start, end] = [times.start, times.end].map(|time| self.writes.partition_point(|write| write.time < time));
        &self.writes[start..end.max(start)]
    }

    /// The writes to `cell` before `time`, the latest first.
    pub(super) fn history(&self, cell: Cell, time: usize) -> impl Iterator<Item = &Write> {
        let positions = self.by_place.get(&cell.place).map_or(&[][..], Vec::as_slice);
        let earlier = &positions[..positions.partition_point(|&position| self.writes[position].time < time)];
        earlier
            .iter()
            .rev()
            .map(|&position| &self.writes[position])
            .filter(move |write| write.lanes >> cell.lane & 1 != 0)
    }

    /// The write whose value `cell` holds at `time`.
    pub(super) fn last_write(&self, trace: &Trace, cell: Cell, time: usize) -> Option<&Write> {
        self.history(cell, time).find(|write| trace.is_lowered || outlives_call(trace, write, time))
    }

    /// The cells that the value came through, the latest first, each with the write that put it there. The last write
    /// computed it, or is missing if the run started with it.
    pub(super) fn ancestry<'a>(
        &'a self,
        trace: &'a Trace,
        cell: Cell,
        time: usize,
    ) -> impl Iterator<Item = (Cell, Option<&'a Write>)> {
        std::iter::successors(Some((cell, self.last_write(trace, cell, time))), move |&(cell, write)| {
            let from = write?.moved_from(cell.lane)?;
            Some((from, self.last_write(trace, from, write?.time)))
        })
    }

    /// Everywhere that the value of `start` stays before `end`, in the order in which it gets there.
    pub(super) fn spread(&self, trace: &Trace, start: Stay, end: usize, off_lanes: OffLanes) -> Vec<Stay> {
        // The positions in `stays` of those in each place that are not over.
        let (mut stays, mut open) = (vec![start], FxHashMap::from_iter([(start.cell.place, vec![0])]));
        for writes in self.during(start.since..end).chunk_by(|a, b| a.time == b.time) {
            let from = |write: &Write| match write.source {
                Source::Moved { place, .. } => open.get(&place).map_or(&[][..], Vec::as_slice),
                Source::Computed { .. } => &[],
            };
            let mut arrivals = Vec::new();
            for write in writes {
                arrivals.extend(from(write).iter().flat_map(|&position| carried(write, &stays[position], off_lanes)));
            }
            for write in writes {
                let Some(positions) = open.get_mut(&write.place) else { continue };
                let is_lasting = trace.is_lowered || outlives_call(trace, write, end);
                let is_hit = |position: &mut usize| is_lasting && write.lanes >> stays[*position].cell.lane & 1 != 0;
                let ended: Vec<usize> = positions.extract_if(.., is_hit).collect();
                ended.into_iter().for_each(|position| stays[position].until = Some(write.time));
            }
            for arrival in arrivals {
                let positions = open.entry(arrival.cell.place).or_default();
                if positions.iter().all(|&position| stays[position].cell != arrival.cell) {
                    positions.push(stays.len());
                    stays.push(arrival);
                }
            }
        }
        stays
    }
}

/// The stays that `write` starts, which moves from the place of `stay`. A scalar may go to many lanes.
fn carried(write: &Write, stay: &Stay, off_lanes: OffLanes) -> impl Iterator<Item = Stay> {
    let lanes = match write.source {
        Source::Moved { lane: Some(lane), .. } if lane == stay.cell.lane => write.lanes,
        Source::Moved { lane: None, .. } if write.is_masked && off_lanes == OffLanes::Moved => 1 << stay.cell.lane,
        Source::Moved { lane: None, .. } => write.lanes & 1 << stay.cell.lane,
        _ => 0,
    };
    lanes_of(lanes).map(move |lane| Stay {
        missed: stay.missed.or((write.lanes >> lane & 1 == 0).then_some(write.time)),
        ..Stay::new(Cell { place: write.place, lane: lane as u32 }, write.time + 1)
    })
}

/// Before frame lowering a return puts back every register but the results. So this says whether `write` is still
/// seen at `time`.
fn outlives_call(trace: &Trace, write: &Write, time: usize) -> bool {
    let Place::Register(reg) = write.place else { return true };
    let (mut call, mut inside) = (trace.call(write.time), write.time);
    while call.end <= time {
        let mut results = trace.instr(call.end - 1).operands.iter().filter_map(Operand::as_physical);
        if call.start == 0 || !results.any(|result| result.overlaps(reg)) {
            return false;
        }
        inside = inside.min(call.start - 1);
        call = trace.call(inside);
    }
    true
}
