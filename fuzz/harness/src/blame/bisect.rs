//! Finds the first pass after which the MIR is wrong, in few looks. Each look at llc's MIR costs a compilation.

use super::inquiry::{Flawed, Inquiry, Snapshot, State};
use crate::oracle::Runner;
use lanefuzz_machine::{Duty, FaultKind};
use std::ops::Range;

pub(super) struct Bisection {
    /// The positions of the passes that may be guilty. There are several where the MIR between them cannot be run.
    pub(super) suspects: Range<usize>,
    pub(super) last_right: Snapshot,
    pub(super) first_wrong: Option<Flawed>,
}

impl Inquiry<'_> {
    /// Invariant: no MIR that was seen before the suspects is wrong, and the MIR after the last of them is, if any is.
    pub(super) fn bisect(&self, runner: &mut Runner) -> Bisection {
        let suspects = self.first_suspect()..self.snapshots.passes.len();
        let mut untried: Vec<usize> = suspects.clone().collect();
        let mut bisection = Bisection { suspects, last_right: self.input.clone(), first_wrong: None };

        while !untried.is_empty() {
            let position = untried.remove(self.pivot(&untried));
            debug_assert!(bisection.suspects.contains(&position), "so a look can only narrow the suspects");
            match self.state(position, runner) {
                State::Right(snapshot) => {
                    bisection.suspects.start = position + 1;
                    bisection.last_right = snapshot;
                }
                State::Wrong(flawed) => {
                    bisection.suspects.end = position + 1;
                    bisection.first_wrong = Some(flawed);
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

        let mut favourites = [before_lowering, lowering, selection].into_iter().flatten();
        favourites
            .find_map(|favourite| untried.iter().position(|&position| position == favourite))
            .unwrap_or(untried.len() / 2)
    }
}
