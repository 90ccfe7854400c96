//! A run of the MIR before the guilty pass, the *right* run, beside a run of the MIR after it, the *wrong* run.
//!
//! The executions of the instructions that both have are the *anchors*. Between two anchors lies a *gap*, which holds
//! moves in the right run, and whatever the pass made of them in the wrong one. A gap has the index of the anchor
//! that ends it.

use super::flow::{Flow, Segment, start_after};
use super::location::Cell;
use super::pairing::{has_frame_index, pair};
use super::writes::{Source, Write};
use crate::blame::trace::Trace;
use lanefuzz_isa::RegFile;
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
    /// The anchors, as far as the runs take the same path.
    ///
    /// Invariant: their times rise in both runs, so that a gap can be found by bisection.
    pub(super) anchors: Vec<Anchor>,
    /// Whether registers were allocated before the pass, so that a value has the same ones in both runs.
    pub(super) is_allocated: bool,
    /// The sites in the wrong MIR that the pass left in place.
    originals: FxHashSet<Site>,
}

impl Comparison {
    /// `keeps_lines` is as for [`pair`].
    pub(super) fn new(right: Trace, wrong: Trace, keeps_lines: bool) -> Comparison {
        let pairs = pair(&right.module, &wrong.module, keeps_lines);
        let originals: FxHashSet<Site> = pairs.values().copied().collect();
        let is_kept = |time: usize| pairs.contains_key(&right.steps[time].site);
        let is_original = |time: usize| originals.contains(&wrong.steps[time].site);

        // A pass before allocation may add or remove a branch around code that runs with no lane on. Such code then
        // runs in one of the runs only, so it gives no anchors.
        let is_allocated = right.module.functions.iter().all(|function| function.stage() >= Stage::Allocated);
        let may_anchor = |trace: &Trace, time: usize| is_allocated || trace.steps[time].exec != 0;
        let right_times = (0..right.steps.len()).filter(|&time| is_kept(time) && may_anchor(&right, time));
        let wrong_times = (0..wrong.steps.len()).filter(|&time| is_original(time) && may_anchor(&wrong, time));

        let mut anchors = Vec::new();
        for (right_time, wrong_time) in right_times.zip(wrong_times) {
            let is_same_path = pairs[&right.steps[right_time].site] == wrong.steps[wrong_time].site;
            if !is_same_path {
                break;
            }
            anchors.push(Anchor { right: right_time, wrong: wrong_time });
        }
        debug_assert!(anchors.is_sorted_by(|one, next| one.right < next.right && one.wrong < next.wrong));

        let right_flow = Flow::new(&right, is_kept);
        let wrong_flow = Flow::new(&wrong, is_original);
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

    /// The anchor at this time of the right run, if the step there is one.
    pub(super) fn anchor_at(&self, right_time: usize) -> Option<Anchor> {
        let next = self.anchors.get(self.right_gap(right_time));
        next.copied().filter(|anchor| anchor.right == right_time)
    }

    /// The gap that this time of the right run lies in or ends, which is the number of anchors before it.
    pub(super) fn right_gap(&self, time: usize) -> usize {
        self.anchors.partition_point(|anchor| anchor.right < time)
    }

    /// The gap that this time of the wrong run lies in or ends, which is the number of anchors before it.
    pub(super) fn wrong_gap(&self, time: usize) -> usize {
        self.anchors.partition_point(|anchor| anchor.wrong < time)
    }

    /// The times of a gap in the wrong run.
    pub(super) fn gap_times(&self, gap: usize) -> Range<usize> {
        debug_assert!(gap <= self.anchors.len(), "one gap follows the last anchor");
        let start = if gap == 0 { 0 } else { self.anchors[gap - 1].wrong + 1 };
        let end = self.anchors.get(gap).map_or(self.wrong.steps.len(), |anchor| anchor.wrong);
        start..end
    }

    /// The segments with which the wrong run may begin the value that the right run defines in `cell`, by `def` or
    /// else before it began. There are several if the pass expanded the instruction, and none if it cannot be found.
    pub(super) fn matching_defs(&self, cell: Cell, def: Option<&Write>) -> Vec<Segment> {
        let Some(def) = def else { return self.argument_defs(cell) };

        let gap = self.right_gap(def.time);
        let times = match self.anchor_at(def.time) {
            Some(anchor) if self.is_rewritten(anchor) => anchor.wrong..self.gap_times(gap + 1).end,
            Some(anchor) => anchor.wrong..anchor.wrong + 1,
            None if self.is_allocated => self.gap_times(gap),
            // With neither an anchor nor a register in common, nothing identifies the def.
            None => return Vec::new(),
        };

        let mut defs = Vec::new();
        for write in self.wrong_flow.during(times) {
            if self.is_same_def(def, write) {
                defs.push(Segment::after(write, cell.lane));
            }
        }
        defs
    }

    /// [`Comparison::matching_defs`] for a value that the run began with.
    fn argument_defs(&self, cell: Cell) -> Vec<Segment> {
        // Only a physical register can be an argument. Virtual ones are numbered past the end of their file.
        let count = |file: RegFile| {
            if file == RegFile::Vector { self.right.target.processor.vgpr_count() } else { file.physical_count() }
        };
        let is_physical = cell.register().is_some_and(|reg| reg.index() < count(reg.file()));
        if !is_physical {
            return Vec::new();
        }

        // A kernel's prologue may move what the launch supplies to where the body expects it.
        let mut defs = vec![Segment::new(cell, 0)];
        for write in self.wrong_flow.during(self.gap_times(0)) {
            let is_kernel_prologue =
                self.wrong.is_frame_code(write.time) && self.wrong.function(write.time).is_kernel();
            if write.location == cell.location && is_kernel_prologue {
                defs.push(Segment::after(write, cell.lane));
            }
        }
        defs
    }

    /// Whether the write `wrong` may be what the pass made of the def `right`.
    fn is_same_def(&self, right: &Write, wrong: &Write) -> bool {
        if self.is_allocated {
            // A move defines nothing, except that a frame index may become a copy of a register that has its address.
            let may_define =
                matches!(wrong.source, Source::Computed { .. }) || has_frame_index(self.right.instr(right.time));
            return may_define && wrong.location == right.location;
        }

        // The runs have different registers, so a result is known by its place among the operands.
        match (right.source, wrong.source) {
            (_, Source::Moved { .. }) => false,
            (Source::Computed { operand, dword }, Source::Computed { operand: other_operand, dword: other_dword }) => {
                operand == other_operand && dword == other_dword
            }
            (Source::Moved { .. }, Source::Computed { .. }) => wrong.location == right.location,
        }
    }

    /// Whether the values that the two runs hold in these cells at `anchor` are known to have different defs.
    pub(super) fn has_other_def(&self, anchor: Anchor, right_cell: Cell, wrong_cell: Cell) -> bool {
        let right_ancestry = self.right_flow.ancestry(&self.right, right_cell, anchor.right);
        let Some((def_cell, def)) = right_ancestry.last() else { return false };
        let defs = self.matching_defs(def_cell, def);
        if defs.is_empty() {
            return false;
        }

        let mut wrong_def = None;
        for (cell, write) in self.wrong_flow.ancestry(&self.wrong, wrong_cell, anchor.wrong) {
            if defs.iter().any(|def| def.cell == cell && def.start == start_after(write)) {
                return false;
            }
            wrong_def = write;
        }

        // An allocator may compute a value again instead of reloading it, so a def that it added proves nothing.
        let is_rematerialized = !self.is_allocated && wrong_def.is_some_and(|def| !self.is_original(def.time));
        !is_rematerialized
    }
}
