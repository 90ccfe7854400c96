//! Follows one value through the moves of a run: back to its def, or forward to every cell that it reaches.

use super::location::{Cell, Location};
use super::writes::{Source, Write};
use crate::blame::trace::Trace;
use lanefuzz_mir::Operand;
use lanefuzz_wave::lanes_of;
use rustc_hash::FxHashMap;
use std::ops::Range;

/// Every write of a run.
pub(super) struct Flow {
    /// Invariant: the writes are in the order of time, so that they can be searched by bisection.
    writes: Vec<Write>,
    /// The positions in `writes` for each location, in order.
    by_location: FxHashMap<Location, Vec<usize>>,
}

/// A part of a value's live range: a span of time during which one cell holds the value.
#[derive(Clone, Copy)]
pub(super) struct Segment {
    pub(super) cell: Cell,
    /// The first step that could read the value there.
    pub(super) start: usize,
    /// The step that overwrites the value, which can still read it.
    pub(super) overwritten_at: Option<usize>,
    /// The first move on the value's way here that had its lane off. Only [`OffLanes::Moved`] yields one.
    pub(super) skipped_at: Option<usize>,
}

impl Segment {
    pub(super) fn new(cell: Cell, start: usize) -> Segment {
        Segment { cell, start, overwritten_at: None, skipped_at: None }
    }

    /// The segment that `write` begins in one of its lanes.
    pub(super) fn after(write: &Write, lane: u32) -> Segment {
        Segment::new(Cell { location: write.location, lane }, write.time + 1)
    }

    /// The same segment with its end forgotten, so that the value can be followed from it anew.
    pub(super) fn reopened(self) -> Segment {
        Segment { overwritten_at: None, ..self }
    }

    /// The step that put the value in the cell.
    pub(super) fn written_at(&self) -> usize {
        debug_assert!(self.start > 0, "no step wrote a value that the run began with");
        self.start - 1
    }

    pub(super) fn covers(&self, cell: Cell, time: usize) -> bool {
        self.cell == cell && self.start <= time && self.overwritten_at.is_none_or(|end| time <= end)
    }
}

/// The start of the segment that `write` begins. With no write, the run began with the value.
pub(super) fn start_after(write: Option<&Write>) -> usize {
    write.map_or(0, |write| write.time + 1)
}

/// What a move is taken to do with a lane that is off.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum OffLanes {
    /// The move leaves the lane alone, as the hardware does.
    Skipped,
    /// The move carries the lane all the same, which shows where a value would have gone.
    Moved,
}

impl Flow {
    /// `is_original` says which steps the pass left in place.
    pub(super) fn new(trace: &Trace, is_original: impl Fn(usize) -> bool) -> Flow {
        let mut writes = Vec::new();
        for time in 0..trace.steps.len() {
            writes.extend(trace.writes(time, is_original(time)));
        }
        debug_assert!(writes.is_sorted_by_key(|write| write.time));

        let mut by_location: FxHashMap<Location, Vec<usize>> = FxHashMap::default();
        for (position, write) in writes.iter().enumerate() {
            by_location.entry(write.location).or_default().push(position);
        }
        Flow { writes, by_location }
    }

    /// The writes at `times`, in order. A range that ends before it starts has none.
    pub(super) fn during(&self, times: Range<usize>) -> &[Write] {
        let start = self.writes.partition_point(|write| write.time < times.start);
        let end = self.writes.partition_point(|write| write.time < times.end);
        &self.writes[start..end.max(start)]
    }

    /// The writes to `cell` before `time`, the latest first.
    pub(super) fn history(&self, cell: Cell, time: usize) -> impl Iterator<Item = &Write> {
        let positions = self.by_location.get(&cell.location).map_or(&[][..], Vec::as_slice);
        let count = positions.partition_point(|&position| self.writes[position].time < time);

        let writes = positions[..count].iter().rev().map(|&position| &self.writes[position]);
        writes.filter(move |write| write.reaches(cell.lane))
    }

    /// The write whose value `cell` holds at `time`.
    pub(super) fn last_write(&self, trace: &Trace, cell: Cell, time: usize) -> Option<&Write> {
        self.history(cell, time).find(|write| survives_returns(trace, write, time))
    }

    /// The cells that the value in `cell` came through, the latest first, each with the write that put it there. The
    /// last write is the value's def, and is missing if the run began with the value.
    pub(super) fn ancestry<'a>(
        &'a self,
        trace: &'a Trace,
        cell: Cell,
        time: usize,
    ) -> impl Iterator<Item = (Cell, Option<&'a Write>)> {
        let latest = (cell, self.last_write(trace, cell, time));

        // Each write is earlier than the one before it in the chain, so the chain ends.
        std::iter::successors(Some(latest), move |&(cell, write)| {
            let write = write?;
            let from = write.moved_from(cell.lane)?;
            Some((from, self.last_write(trace, from, write.time)))
        })
    }

    /// The live range of the value of `first`, up to `end`. The segments are in the order in which they start, and
    /// so `first` leads them.
    pub(super) fn live_range(&self, trace: &Trace, first: Segment, end: usize, off_lanes: OffLanes) -> Vec<Segment> {
        debug_assert!(first.overwritten_at.is_none(), "the walk finds the end of the first segment itself");
        let mut range = RangeBuilder::default();
        range.open(first);

        // A step reads all its sources before it writes, as a copy between tuples that overlap shows.
        for writes in self.during(first.start..end).chunk_by(|one, other| one.time == other.time) {
            let mut arrivals = Vec::new();
            for write in writes {
                range.carry(write, off_lanes, &mut arrivals);
            }
            for write in writes {
                if range.has_reached(write.location) && survives_returns(trace, write, end) {
                    range.close(write);
                }
            }
            for arrival in arrivals {
                range.open(arrival);
            }
        }

        debug_assert!(range.segments.is_sorted_by_key(|segment| segment.start));
        range.segments
    }
}

/// A live range, as far as a walk forward through the writes has come.
#[derive(Default)]
struct RangeBuilder {
    segments: Vec<Segment>,
    /// The positions in `segments` of those in each location that have not been overwritten.
    ///
    /// Invariant: a cell has at most one open segment.
    open: FxHashMap<Location, Vec<usize>>,
}

impl RangeBuilder {
    fn has_reached(&self, location: Location) -> bool {
        self.open.contains_key(&location)
    }

    /// Adds `segment`, unless its cell still holds the value.
    fn open(&mut self, segment: Segment) {
        let positions = self.open.entry(segment.cell.location).or_default();
        if positions.iter().all(|&position| self.segments[position].cell != segment.cell) {
            positions.push(self.segments.len());
            self.segments.push(segment);
        }
    }

    /// Ends the segments that `write` overwrites.
    fn close(&mut self, write: &Write) {
        let Some(positions) = self.open.get_mut(&write.location) else { return };
        for &position in positions.iter() {
            let segment = &mut self.segments[position];
            debug_assert!(segment.overwritten_at.is_none(), "a segment leaves `open` when it ends");
            if write.reaches(segment.cell.lane) {
                segment.overwritten_at = Some(write.time);
            }
        }
        positions.retain(|&position| self.segments[position].overwritten_at.is_none());
    }

    /// Adds to `arrivals` the segments that `write` begins by moving the value.
    fn carry(&self, write: &Write, off_lanes: OffLanes, arrivals: &mut Vec<Segment>) {
        let Source::Moved { location, .. } = write.source else { return };
        let Some(positions) = self.open.get(&location) else { return };

        for &position in positions {
            let from = &self.segments[position];
            for lane in lanes_of(carried_lanes(write, from.cell.lane, off_lanes)) {
                let mut arrival = Segment::after(write, lane as u32);
                arrival.skipped_at = from.skipped_at;
                if arrival.skipped_at.is_none() && !write.reaches(arrival.cell.lane) {
                    debug_assert!(off_lanes == OffLanes::Moved);
                    arrival.skipped_at = Some(write.time);
                }
                arrivals.push(arrival);
            }
        }
    }
}

/// The lanes to which `write` moves what is in `from_lane` of its source. A scalar may go to many.
fn carried_lanes(write: &Write, from_lane: u32, off_lanes: OffLanes) -> u64 {
    match write.source {
        Source::Moved { lane: Some(lane), .. } if lane == from_lane => write.lanes,
        Source::Moved { lane: None, .. } if write.is_masked && off_lanes == OffLanes::Moved => 1 << from_lane,
        Source::Moved { lane: None, .. } => write.lanes & 1 << from_lane,
        _ => 0,
    }
}

/// Whether no return has undone `write` by `time`. Before frame lowering a function has no code to restore
/// registers, so the interpreter's return puts back every register but the results.
fn survives_returns(trace: &Trace, write: &Write, time: usize) -> bool {
    if trace.is_lowered {
        return true;
    }
    let Location::Register(reg) = write.location else { return true };

    // The register must be a result of each call around the write that has returned by then.
    let mut call = trace.call(write.time);
    while call.end <= time {
        let mut results = trace.instr(call.end - 1).operands.iter().filter_map(Operand::as_physical);
        if call.start == 0 || !results.any(|result| result.overlaps(reg)) {
            return false;
        }

        // The step before a call's first is its caller's.
        call = trace.call(call.start - 1);
    }
    true
}
