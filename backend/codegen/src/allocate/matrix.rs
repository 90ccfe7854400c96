//! The interference matrix: for each register of one file, who holds it when.

use super::piece::PieceId;
use crate::analysis::numbering::Point;
use lanefuzz_isa::{Reg, RegFile, RegSet};
use std::cell::Cell;

/// A stretch of time for which a register is taken.
#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub(super) start: Point,
    pub(super) end: Point,
    /// Who can be evicted to free it. `None` stands for a physical register or a call.
    pub(super) holder: Option<PieceId>,
}

/// Entries that do not overlap, in order.
#[derive(Clone, Default)]
pub(super) struct Timeline {
    entries: Vec<Entry>,
    /// Where the last search ended. The next is seldom far away, so its cost need not grow with the function.
    finger: Cell<usize>,
}

impl Timeline {
    /// Widens a window around the finger until it holds the answer, and searches that.
    fn first_ending_after(&self, point: Point) -> usize {
        let (entries, is_over) = (&self.entries, |entry: &Entry| entry.end <= point);
        let (finger, mut step) = (self.finger.get().min(entries.len()), 1);
        let (mut low, mut high) = (finger, finger);
        while entries.get(high).is_some_and(is_over) {
            (low, high, step) = (high + 1, (high + step).min(entries.len()), 2 * step);
        }
        while low > 0 && !is_over(&entries[low - 1]) {
            (low, high, step) = (low.saturating_sub(step), low - 1, 2 * step);
        }
        self.finger.set(low + entries[low..high].partition_point(is_over));
        self.finger.get()
    }

    pub(super) fn overlapping(&self, start: Point, end: Point) -> impl Iterator<Item = &Entry> {
        self.entries[self.first_ending_after(start)..].iter().take_while(move |entry| entry.start < end)
    }

    /// How many instructions lie between `point`, at which the register is free, and the nearest entry on either side.
    /// One that the instruction at `point` reads for the last time does not count.
    pub(super) fn idle_around(&self, point: Point) -> Option<u32> {
        let (earlier, later) = self.entries.split_at(self.first_ending_after(point));
        let previous = earlier.last().filter(|previous| previous.end != point.index().result());
        let before = previous.map(|previous| point.index().0 - previous.end.index().0);
        let after = later.first().map(|next| next.start.index().0.saturating_sub(point.index().0));
        before.into_iter().chain(after).min()
    }

    pub(super) fn pieces(&self) -> impl Iterator<Item = PieceId> {
        self.entries.iter().filter_map(|entry| entry.holder)
    }

    pub(super) fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    pub(super) fn is_free(&self, start: Point, end: Point) -> bool {
        self.overlapping(start, end).next().is_none()
    }

    pub(super) fn insert(&mut self, entry: Entry) {
        debug_assert!(self.is_free(entry.start, entry.end), "a register has one holder at a time");
        self.entries.insert(self.first_ending_after(entry.start), entry);
    }

    /// From the start of the first entry that overlaps the range to the end of the last.
    fn extent(&self, start: Point, end: Point) -> Option<Extent> {
        let first = self.overlapping(start, end).next()?;
        let beyond = self.first_ending_after(end);
        let last =
            self.entries.get(beyond).filter(|entry| entry.start < end).unwrap_or_else(|| &self.entries[beyond - 1]);
        Some(Extent { first: first.start, last: last.end })
    }
}

/// From where interference starts to where it is over.
#[derive(Clone, Copy)]
pub(super) struct Extent {
    pub(super) first: Point,
    pub(super) last: Point,
}

impl Extent {
    pub(super) fn union(self, other: Extent) -> Extent {
        Extent { first: self.first.min(other.first), last: self.last.max(other.last) }
    }
}

pub(super) struct Matrix {
    file: RegFile,
    units: Vec<Timeline>,
    /// How often each unit's timeline has changed, for the interference cache.
    versions: Vec<u32>,
    /// Calls take most registers at once, so those with one mask share a timeline.
    clobbers: Vec<(RegSet, Timeline)>,
}

impl Matrix {
    pub(super) fn new(file: RegFile, units: usize) -> Matrix {
        Matrix { file, units: vec![Timeline::default(); units], versions: vec![1; units], clobbers: Vec::new() }
    }

    pub(super) fn add_clobber(&mut self, registers: RegSet, start: Point, end: Point) {
        let known = self.clobbers.iter().position(|(known, _)| *known == registers).unwrap_or_else(|| {
            self.clobbers.push((registers, Timeline::default()));
            self.clobbers.len() - 1
        });
        self.clobbers[known].1.insert(Entry { start, end, holder: None });
    }

    pub(super) fn insert(&mut self, unit: u32, entry: Entry) {
        self.units[unit as usize].insert(entry);
        self.versions[unit as usize] += 1;
    }

    pub(super) fn remove(&mut self, unit: u32, start: Point) {
        let timeline = &mut self.units[unit as usize];
        timeline.entries.remove(timeline.first_ending_after(start));
        self.versions[unit as usize] += 1;
    }

    /// The registers that some piece holds.
    pub(super) fn given_out(&self) -> RegSet {
        let is_held = |(_, timeline): &(u32, &Timeline)| timeline.pieces().next().is_some();
        (0..).zip(&self.units).filter(is_held).map(|(unit, _)| Reg::new(self.file, unit, 1)).collect()
    }

    pub(super) fn version(&self, unit: u32) -> u32 {
        self.versions[unit as usize]
    }

    /// Who holds `unit` during the range, apart from calls.
    pub(super) fn holders(&self, unit: u32) -> &Timeline {
        &self.units[unit as usize]
    }

    /// The registers that calls take at some time during the range.
    pub(super) fn clobbered(&self, start: Point, end: Point) -> impl Iterator<Item = &RegSet> {
        self.clobbers.iter().filter(move |(_, calls)| !calls.is_free(start, end)).map(|(registers, _)| registers)
    }

    /// Whether nothing, not even a call, takes `unit` during the range.
    pub(super) fn is_free(&self, unit: u32, start: Point, end: Point) -> bool {
        let reg = Reg::new(self.file, unit, 1);
        self.holders(unit).is_free(start, end) && !self.clobbered(start, end).any(|registers| registers.overlaps(reg))
    }

    /// All interference with `unit` during the range, calls included.
    pub(super) fn extent(&self, unit: u32, start: Point, end: Point) -> Option<Extent> {
        let reg = Reg::new(self.file, unit, 1);
        let calls = self.clobbers.iter().filter(|(registers, _)| registers.overlaps(reg)).map(|(_, calls)| calls);
        calls.chain([self.holders(unit)]).filter_map(|timeline| timeline.extent(start, end)).reduce(Extent::union)
    }
}
