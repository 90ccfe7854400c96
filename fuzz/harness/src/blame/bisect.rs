//! Finds the first pass after which the MIR is wrong, in few looks. Each look at llc's MIR costs a compilation.

use super::inquiry::{Flawed, Inquiry, Snapshot, State};
use crate::oracle::{Difference, Runner};
use lanefuzz_machine::{Duty, FaultKind};
use std::ops::Range;

pub(super) struct Bisection {
    /// The positions of the passes that may be guilty. There are several where the MIR between them cannot be run.
    pub(super) suspects: Range<usize>,
    pub(super) last_right: Snapshot,
    pub(super) first_wrong: Option<Flawed>,
}

impl Inquiry<'_> {
    /// The first pass that is wrong. Where a program meets two bugs, that is the first to be wrong as the code is.
    pub(super) fn bisect_for_what_showed(&self, runner: &mut Runner) -> Bisection {
        let end = self.snapshots.passes.len();
        let first = self.bisect(self.first_suspect()..end, self.input.clone(), |_| true, runner);
        let (Some(shown), Some(earlier)) = (&self.witness.difference, &first.first_wrong) else { return first };
        // What is undefined in MIR may come out as anything in the code, and so show anywhere.
        let is_elsewhere = |difference: &Difference| {
            !difference.has_place_of(shown) && difference.values.iter().all(|value| !value.actual.contains('?'))
        };
        if !earlier.difference.as_ref().is_some_and(is_elsewhere) {
            return first;
        }
        let shows = |flawed: &Flawed| flawed.difference.as_ref().is_some_and(|own| own.has_place_of(shown));
        let second = self.bisect(first.suspects.end..end, earlier.snapshot.clone(), shows, runner);
        if second.first_wrong.is_some() { second } else { first }
    }

    /// Invariant: no MIR that was seen before the suspects is wrong in a way that `counts`, and the MIR after the last of
    /// them is, if any is.
    fn bisect(
        &self,
        suspects: Range<usize>,
        last_right: Snapshot,
        counts: impl Fn(&Flawed) -> bool,
        runner: &mut Runner,
    ) -> Bisection {
        let mut untried: Vec<usize> = suspects.clone().collect();
        let mut bisection = Bisection { suspects, last_right, first_wrong: None };

        let is_open = |suspects: &Range<usize>| {
            self.sought.as_ref().is_none_or(|sought| sought.start < suspects.end && suspects.start < sought.end)
        };
        while !untried.is_empty() && is_open(&bisection.suspects) {
            let position = untried.remove(self.pivot(&untried));
            debug_assert!(bisection.suspects.contains(&position), "so a look can only narrow the suspects");
            match self.state(position, runner) {
                State::Wrong(flawed) if counts(&flawed) => {
                    bisection.suspects.end = position + 1;
                    bisection.first_wrong = Some(flawed);
                }
                State::Right(snapshot) | State::Wrong(Flawed { snapshot, .. }) => {
                    bisection.suspects.start = position + 1;
                    bisection.last_right = snapshot;
                }
                State::Unknown => {}
            }
            untried.retain(|position| bisection.suspects.contains(position));
        }
        bisection
    }

    /// The stack and frame pointers are not the program's to keep until its frame is lowered.
    pub(super) fn first_suspect(&self) -> usize {
        match self.witness.fault.as_ref().map(|fault| &fault.kind) {
            Some(FaultKind::Convention { duty: Duty::StackPointer | Duty::FramePointer, .. }) => {
                self.frame_lowering().unwrap_or(0)
            }
            _ => 0,
        }
    }

    /// Which of `untried` to look at next.
    ///
    /// Frame lowering is the likeliest culprit, and two looks settle whether it is. The earlier comes first, because
    /// lowered MIR has no objects, and so hides an access that strays from one. Selection is the next likeliest.
    fn pivot(&self, untried: &[usize]) -> usize {
        let lowering = self.frame_lowering();
        let before_lowering = lowering.and_then(|lowering| lowering.checked_sub(1));
        let selection = self.start.build.is_from_ir().then_some(0);

        let around_sought = self.sought.iter().flat_map(|sought| [Some(sought.end - 1), sought.start.checked_sub(1)]);
        let mut favourites = around_sought.chain([before_lowering, lowering, selection]).flatten();
        favourites
            .find_map(|favourite| untried.iter().position(|&position| position == favourite))
            .unwrap_or(untried.len() / 2)
    }
}
