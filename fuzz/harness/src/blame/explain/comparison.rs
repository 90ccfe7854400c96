//! A run of the MIR before the guilty pass, beside a run of the MIR after it.
//!
//! The executions of the instructions that both have are the *anchors*. Between two anchors lies a *gap*, which holds
//! moves in the first run, and whatever the pass made of them in the second.

use super::flow::{Flow, Stay};
use super::moves::{Cell, Source, Write};
use super::pairing::{has_frame_index, pair};
use crate::blame::trace::Trace;
use lanefuzz_mir::Stage;
use lanefuzz_reference::Site;
use rustc_hash::FxHashSet;
use std::ops::Range;

/// The times of one execution in both runs.
#[derive(Clone, Copy)]
pub(super) struct Anchor {
    pub(super) right: usize,
    pub(super) wrong: usize,
}

pub(super) struct Comparison {
    pub(super) right: Trace,
    pub(super) wrong: Trace,
    pub(super) right_flow: Flow,
    pub(super) wrong_flow: Flow,
    /// As far as the runs take the same path.
    pub(super) anchors: Vec<Anchor>,
    /// Whether a value has the same registers in both runs.
    pub(super) is_allocated: bool,
    /// The sites in the wrong MIR that the pass left in place.
    originals: FxHashSet<Site>,
}

impl Comparison {
    /// `keeps_lines` is as for [`pair`].
    pub(super) fn new(right: Trace, wrong: Trace, keeps_lines: bool) -> Comparison {
        let pairs = pair(&right.module, &wrong.module, keeps_lines);
        let originals: FxHashSet<Site> = pairs.values().copied().collect();
        let is_allocated = right.module.functions.iter().all(|function| function.stage() >= Stage::Allocated);
        // Earlier passes may add or remove a branch around code that runs with no lane on.
        let counts = |trace: &Trace, time: usize| is_allocated || trace.steps[time].exec != 0;
        let is_kept = |time: usize| pairs.contains_key(&right.steps[time].site);
        let is_original = |time: usize| originals.contains(&wrong.steps[time].site);
        let anchors = (0..right.steps.len())
            .filter(|&time| is_kept(time) && counts(&right, time))
            .zip((0..wrong.steps.len()).filter(|&time| is_original(time) && counts(&wrong, time)))
            .take_while(|&(before, after)| pairs[&right.steps[before].site] == wrong.steps[after].site)
            .map(|(right, wrong)| Anchor { right, wrong })
            .collect();
        let (right_flow, wrong_flow) = (Flow::new(&right, is_kept), Flow::new(&wrong, is_original));
        Comparison { right, wrong, right_flow, wrong_flow, anchors, is_allocated, originals }
    }

    /// Whether the guilty pass lowered the frames.
    pub(super) fn lowers_frames(&self) -> bool {
        self.wrong.is_lowered && !self.right.is_lowered
    }

    /// Whether the pass left this step of the wrong run in place.
    pub(super) fn is_original(&self, time: usize) -> bool {
        self.originals.contains(&self.wrong.steps[time].site)
    }

    /// Whether frame lowering replaced an operand of the anchor, and so may have put code on both sides of it.
    pub(super) fn is_rewritten(&self, anchor: Anchor) -> bool {
        self.lowers_frames() && has_frame_index(self.right.instr(anchor.right))
    }

    /// How many anchors come before this time of the right run.
    pub(super) fn right_gap(&self, time: usize) -> usize {
        self.anchors.partition_point(|anchor| anchor.right < time)
    }

    /// How many anchors come before this time of the wrong run.
    pub(super) fn wrong_gap(&self, time: usize) -> usize {
        self.anchors.partition_point(|anchor| anchor.wrong < time)
    }

    /// The times in the wrong run of the gap before this anchor.
    pub(super) fn gap(&self, index: usize) -> Range<usize> {
        let start = index.checked_sub(1).map_or(0, |previous| self.anchors[previous].wrong + 1);
        start..self.anchors.get(index).map_or(self.wrong.steps.len(), |anchor| anchor.wrong)
    }

    /// Where the wrong run may make the value that the right run made in `cell`, by `write` or else before it began.
    /// There are several places if the pass expanded the instruction, and none if it cannot be found.
    pub(super) fn births(&self, cell: Cell, write: Option<&Write>) -> Vec<Stay> {
        let Some(write) = write else {
            let is_argument = cell.register().is_some_and(|reg| reg.index() < reg.file().physical_count());
            // A kernel's prologue may move what the launch supplies to where the body expects it.
            let is_set_up = |write: &&Write| {
                write.place == cell.place
                    && self.wrong.is_frame_code(write.time)
                    && self.wrong.function(write.time).is_kernel()
            };
            let moved = self.wrong_flow.during(self.gap(0)).iter().filter(is_set_up).map(|write| write.time + 1);
            return [0].into_iter().chain(moved).filter(|_| is_argument).map(|since| Stay::new(cell, since)).collect();
        };
        let index = self.right_gap(write.time);
        let times = match self.anchors.get(index).filter(|anchor| anchor.right == write.time) {
            Some(&anchor) if self.is_rewritten(anchor) => anchor.wrong..self.gap(index + 1).end,
            Some(anchor) => anchor.wrong..anchor.wrong + 1,
            None if self.is_allocated => self.gap(index),
            None => return Vec::new(),
        };
        let is_same = |other: &&Write| match (write.source, other.source) {
            (_, Source::Moved { .. }) if !self.is_allocated || !has_frame_index(self.right.instr(write.time)) => false,
            (Source::Computed { operand, dword }, Source::Computed { operand: theirs, dword: their_dword })
                if !self.is_allocated =>
            {
                (operand, dword) == (theirs, their_dword)
            }
            _ => other.place == write.place,
        };
        let birth = |other: &Write| Stay::new(Cell { place: other.place, lane: cell.lane }, other.time + 1);
        self.wrong_flow.during(times).iter().filter(is_same).map(birth).collect()
    }

    /// Whether what `cells` hold at `anchor`, in the right run and in the wrong one, is made at different points.
    pub(super) fn has_other_origin(&self, anchor: Anchor, [right, wrong]: [Cell; 2]) -> bool {
        let Some((cell, write)) = self.right_flow.ancestry(&self.right, right, anchor.right).last() else {
            return false;
        };
        let births = self.births(cell, write);
        let is_birth = |(cell, write): (Cell, Option<&Write>)| {
            births.iter().any(|birth| birth.cell == cell && birth.since == write.map_or(0, |write| write.time + 1))
        };
        let mut ancestry = self.wrong_flow.ancestry(&self.wrong, wrong, anchor.wrong);
        // An allocator may compute a value again.
        let is_made_again = || {
            let maker = self.wrong_flow.ancestry(&self.wrong, wrong, anchor.wrong).last().and_then(|(_, write)| write);
            !self.is_allocated && maker.is_some_and(|write| !self.is_original(write.time))
        };
        !births.is_empty() && !ancestry.any(is_birth) && !is_made_again()
    }
}
