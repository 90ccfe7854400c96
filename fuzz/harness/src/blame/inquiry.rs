//! Says of the MIR after a pass whether it is right on the failing input.

use super::flaw;
use super::trace::Trace;
use crate::compiler::Snapshots;
use crate::oracle::{Difference, Recorder, Runner, Start, Witness};
use crate::program::{Unit, calls, marker};
use crate::verdict::{Flaw, PassRole, Reason};
use lanefuzz_mir::{FrameIndex, Function, Module};
use lanefuzz_reference::{Placement, Program, StopKind};
use std::cell::OnceCell;
use std::ops::Range;
use std::sync::Arc;

/// The MIR at one point of the compilation, ready to run on the failing input.
#[derive(Clone)]
pub(super) struct Snapshot {
    pub(super) program: Arc<Program>,
    pub(super) placement: Placement,
}

/// MIR that is wrong, and what is known of why.
pub(super) struct Flawed {
    pub(super) snapshot: Snapshot,
    pub(super) unencodable: Option<String>,
    pub(super) flaw: Option<Flaw>,
    /// The first thing that it shows wrongly, if it comes to its end.
    pub(super) difference: Option<Difference>,
}

pub(super) enum State {
    Right(Snapshot),
    Wrong(Flawed),
    /// It cannot be had, read or run.
    Unknown,
}

/// One failure of one compilation.
pub(super) struct Inquiry<'a> {
    unit: &'a Unit,
    /// The reference's own program, and the function under test in it.
    pub(super) input: Snapshot,
    function: &'a Function,
    pub(super) start: Start<'a>,
    pub(super) witness: &'a Witness,
    pub(super) snapshots: Snapshots<'a>,
    /// The positions of the passes that are asked about, if not all are.
    pub(super) sought: Option<Range<usize>>,
    unreadable: OnceCell<Reason>,
}

impl<'a> Inquiry<'a> {
    pub(super) fn new(
        unit: &'a Unit,
        input: Snapshot,
        start: Start<'a>,
        witness: &'a Witness,
        snapshots: Snapshots<'a>,
        function: &'a Function,
    ) -> Inquiry<'a> {
        Inquiry { unit, input, function, start, witness, snapshots, sought: None, unreadable: OnceCell::new() }
    }

    /// Asks only about the passes from the first to the last of these names.
    pub(super) fn look_for(&mut self, suspects: &[String]) {
        let passes = &self.snapshots.passes;
        let first = passes.iter().position(|pass| Some(pass) == suspects.first());
        let last = passes.iter().rposition(|pass| Some(pass) == suspects.last());
        self.sought = first.zip(last).map(|(first, last)| first..last + 1);
    }

    /// The first MIR that was asked for and could not be read.
    pub(super) fn into_unreadable(self) -> Option<Reason> {
        self.unreadable.into_inner()
    }

    pub(super) fn frame_lowering(&self) -> Option<usize> {
        self.snapshots.position(PassRole::FrameLowering)
    }

    /// Of the MIR after the pass at `position`.
    pub(super) fn state(&self, position: usize, runner: &mut Runner) -> State {
        let is_lowered = self.frame_lowering().is_none_or(|lowering| position >= lowering);
        self.module(&self.snapshots, position)
            .map_or(State::Unknown, |module| self.state_of(module, is_lowered, runner))
    }

    /// The MIR after the pass at `position`, of this compilation or of another of the same program.
    pub(super) fn module(&self, snapshots: &Snapshots, position: usize) -> Option<Module> {
        let module = match (snapshots.after)(position) {
            Ok(module) => module,
            Err(reason @ Reason::Unreadable(_)) => {
                self.unreadable.get_or_init(|| reason);
                return None;
            }
            Err(_) => return None,
        };
        Some(self.relevant(&module))
    }

    /// The function and its callees, ready to run. What is wrong with the others has no bearing on it.
    pub(super) fn relevant(&self, module: &Module) -> Module {
        let mut module = calls::only(module, &[self.start.function]);
        marker::restore(&self.unit.module, &mut module);
        module
    }

    pub(super) fn state_of(&self, module: Module, is_lowered: bool, runner: &mut Runner) -> State {
        let build = self.start.build;
        let unencodable = flaw::unencodable(&module, build.target);
        let flaw = Flaw::of_calls(&module, build.scratch);
        let snapshot = self.snapshot(module, is_lowered);
        if unencodable.is_some() || flaw.is_some() {
            return State::Wrong(Flawed { snapshot, unencodable, flaw, difference: None });
        }

        match runner.interpret(&snapshot.program, self.start, &snapshot.placement, self.recorder()) {
            Ok(actual)
                if self.witness.expected.difference(&actual).is_none() && self.keeps_convention(&snapshot, runner) =>
            {
                State::Right(snapshot)
            }
            Ok(actual) => {
                let difference = self.witness.expected.difference(&actual);
                State::Wrong(Flawed { snapshot, unencodable: None, flaw: None, difference })
            }
            Err(stop) if matches!(stop.kind, StopKind::Unsupported(_)) => State::Unknown,
            Err(stop) => {
                State::Wrong(Flawed { snapshot, unencodable: None, flaw: Flaw::of_stop(stop), difference: None })
            }
        }
    }

    fn snapshot(&self, module: Module, is_lowered: bool) -> Snapshot {
        let placement = self.placement(&module);
        let mut program = self.start.build.reference_for(Arc::new(module));
        // A function with no frame does not show that it is past frame lowering.
        if is_lowered && !program.is_lowered() {
            program = Arc::new(program.lowered());
        }
        Snapshot { program, placement }
    }

    /// The MIR that the pass at `position` is given, right or wrong. Where that is unknown, the input stands for it.
    pub(super) fn before(&self, position: usize, runner: &mut Runner) -> Snapshot {
        match position.checked_sub(1).map(|previous| self.state(previous, runner)) {
            Some(State::Right(snapshot) | State::Wrong(Flawed { snapshot, .. })) => snapshot,
            Some(State::Unknown) | None => self.input.clone(),
        }
    }

    pub(super) fn recorder(&self) -> Recorder<'_> {
        Recorder::new(self.start, Some(&self.witness.expected))
    }

    /// The input's placement, for the same objects in a later module.
    fn placement(&self, module: &Module) -> Placement {
        let mut placement = self.input.placement.clone();
        if self.snapshots.are_printed
            && let Some(later) = module.function(self.start.function)
        {
            let renumbered = |(object, address)| Some((self.printed_object(object, later)?, address));
            placement.objects = placement.objects.into_iter().filter_map(renumbered).collect();
        }
        placement
    }

    /// What the input's `object` is in `later`, if it is still there. llc numbers objects in the order that it reads them.
    fn printed_object(&self, object: FrameIndex, later: &Function) -> Option<FrameIndex> {
        let earlier = &self.function.frame.objects[..object.0 as usize];
        let id = earlier.iter().filter(|object| !object.fixed).count() as u32;
        later.frame.iter().find(|(_, object)| !object.fixed && object.id == id).map(|(index, _)| index)
    }

    /// Whether the MIR keeps the register that the simulator saw a call change. Only a lowered function can fail to.
    fn keeps_convention(&self, snapshot: &Snapshot, runner: &mut Runner) -> bool {
        match self.preserved_lane() {
            Some(preserved) if snapshot.program.is_lowered() => {
                Trace::new(self, snapshot, runner).first_call_changing(preserved).is_none()
            }
            _ => true,
        }
    }
}
