//! Names the pass that made the code wrong, and the instruction that shows it.
//!
//! The MIR after each pass is run on the failing input, and bisection finds the first that is wrong. MIR that
//! cannot be run widens the answer to a range of passes. Cannot see: a fault that a later pass hides again.

mod explain;
mod flaw;
mod long_branches;
mod signature;
mod timing;
mod trace;

pub use explain::{Cause, Explanation};
pub use flaw::Flaw;
pub(crate) use signature::{former_signatures, signature};

use crate::compiler::{Build, Snapshots, calls};
use crate::job::Job;
use crate::llc::{COLLECTOR, RELAXATION};
use crate::marker;
use crate::oracle::{Evidence, Recorder, Runner, Standard, Start, Subject};
use lanefuzz_isa::{Arg, Inst, ScratchMode, Target};
use lanefuzz_machine::{Duty, FaultKind};
use lanefuzz_mir::{Module, Operand};
use lanefuzz_reference::{Placement, Program, StopKind};
use serde::{Deserialize, Serialize};
use std::fmt;
use std::sync::Arc;
use trace::Trace;

/// The cause of wrong code.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Blame {
    /// The guilty pass, or the passes in order if it is one of several.
    pub passes: Vec<String>,
    /// Whether the code reaches scratch by `mubuf` or by `flat` instructions.
    pub scratch: String,
    /// An instruction of the guilty pass's output that cannot be encoded, and why.
    pub unencodable: Option<String>,
    /// What is wrong with the guilty pass's output in itself, where there is no explanation.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub flaw: Option<Flaw>,
    /// The first instruction that reads a wrong value.
    pub explanation: Option<Explanation>,
}

impl fmt::Display for Blame {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.passes[..] {
            [first, _, .., last] => write!(f, "guilty pass: one of those from {first} to {last}")?,
            passes => write!(f, "guilty pass: {}", passes.join(" or "))?,
        }
        self.unencodable.iter().try_for_each(|why| write!(f, "\n{why}"))?;
        self.flaw.iter().try_for_each(|flaw| write!(f, "\n{}", flaw.description))?;
        self.explanation.iter().try_for_each(|explanation| write!(f, "\n{explanation}"))
    }
}

/// The MIR at one point of the compilation, ready to run on the failing input.
#[derive(Clone)]
struct Snapshot {
    program: Arc<Program>,
    placement: Placement,
}

/// MIR that is wrong, and what is known of why.
struct Flawed {
    snapshot: Snapshot,
    unencodable: Option<String>,
    flaw: Option<Flaw>,
}

enum State {
    Right(Snapshot),
    Wrong(Flawed),
    Unknown,
}

struct Inquiry<'a> {
    job: Job<'a>,
    subject: &'a Subject,
    start: Start<'a>,
    evidence: &'a Evidence,
    snapshots: Snapshots<'a>,
}

pub(crate) fn blame(
    job: Job,
    subject: &Subject,
    build: &Build,
    evidence: &Evidence,
    runner: &mut Runner,
) -> Option<Blame> {
    let scratch = if build.scratch == ScratchMode::Mubuf { "mubuf" } else { "flat" }.to_owned();
    let blame = |passes: &[&str]| Blame {
        passes: passes.iter().filter(|&&pass| pass != COLLECTOR).map(|&pass| pass.to_owned()).collect(),
        scratch,
        unencodable: None,
        flaw: None,
        explanation: None,
    };
    if let Some(pass) = evidence.fault.as_ref().and_then(|fault| timing::guilty_pass(job, build, fault)) {
        return Some(blame(&[pass]));
    }
    let Standard::Reference(_) = &subject.standard else { return None };
    let start = Start { function: &subject.function().name, input: &evidence.input, build };
    let inquiry = Inquiry { job, subject, start, evidence, snapshots: job.compiler.snapshots(job.unit, job.strategy)? };
    let (suspects, right, wrong) = inquiry.bisect(inquiry.input()?, runner);
    let mut passes: Vec<&str> = inquiry.snapshots.passes[suspects].iter().map(String::as_str).collect();
    passes.dedup();
    let Some(Flawed { snapshot: wrong, unencodable, flaw }) = wrong else {
        return Some(match inquiry.stray_access(runner) {
            Some((pass, explanation)) => Blame { explanation: Some(explanation), ..blame(&[pass]) },
            None => blame(&inquiry.unseen(passes)),
        });
    };
    let mut right = inquiry.before_first_suspect(&right, runner).unwrap_or(right);
    if passes.last() == Some(&COLLECTOR) {
        // The earlier MIR is that of another compilation, in which the callers have other registers.
        let unrelaxed = long_branches::shortened(wrong.program.module());
        let State::Right(unrelaxed) = inquiry.state_of(unrelaxed, true, runner) else {
            return Some(blame(&inquiry.snapshots.passes.iter().map(String::as_str).collect::<Vec<_>>()));
        };
        (passes, right) = (vec![RELAXATION], unrelaxed);
    }
    let explanation = explain::explain(&inquiry, &right, &wrong, runner);
    Some(Blame { unencodable, flaw: flaw.filter(|_| explanation.is_none()), explanation, ..blame(&passes) })
}

impl Inquiry<'_> {
    /// The suspect passes, the last MIR that is right, and the first that is wrong, if any is.
    fn bisect(&self, mut right: Snapshot, runner: &mut Runner) -> (std::ops::Range<usize>, Snapshot, Option<Flawed>) {
        let (mut suspects, mut wrong) = (self.first_suspect()..self.snapshots.passes.len(), None);
        let mut untried: Vec<usize> = suspects.clone().collect();
        while !untried.is_empty() {
            let position = untried.remove(self.pivot(&untried));
            match self.state(position, runner) {
                State::Right(snapshot) => (suspects.start, right) = (position + 1, snapshot),
                State::Wrong(flawed) => (suspects.end, wrong) = (position + 1, Some(flawed)),
                State::Unknown => {}
            }
            untried.retain(|position| suspects.contains(position));
        }
        (suspects, right, wrong)
    }

    /// The stack and frame pointers are not the program's to keep until its frame is lowered.
    fn first_suspect(&self) -> usize {
        match self.evidence.fault.as_ref().map(|fault| &fault.kind) {
            Some(FaultKind::Convention { duty: Duty::StackPointer | Duty::FramePointer, .. }) => {
                self.frame_lowering().unwrap_or(0)
            }
            _ => 0,
        }
    }

    /// Frame lowering is the likeliest culprit, and two looks settle whether it is. The earlier comes first, because
    /// lowered MIR has no objects, and so hides an access that strays from one. Selection is the next likeliest.
    fn pivot(&self, untried: &[usize]) -> usize {
        let lowering = self.frame_lowering();
        let near = |wanted: Option<usize>| untried.iter().position(|&position| Some(position) == wanted);
        near(lowering.and_then(|lowering| lowering.checked_sub(1)))
            .or_else(|| near(lowering))
            .or_else(|| near(self.start.build.is_from_ir().then_some(0)))
            .unwrap_or(untried.len() / 2)
    }

    fn frame_lowering(&self) -> Option<usize> {
        self.snapshots.passes.iter().position(|pass| pass.replace('-', "") == "prologepilog")
    }

    /// The suspects when no MIR is wrong.
    fn unseen<'p>(&'p self, mut untested: Vec<&'p str>) -> Vec<&'p str> {
        match (self.evidence.fault.as_ref().map(|fault| fault.kind.name()), self.frame_lowering()) {
            (Some("convention" | "scratch"), Some(lowering)) => {
                self.snapshots.passes[lowering..].iter().map(String::as_str).collect()
            }
            _ => {
                untested.push("code emission");
                untested
            }
        }
    }

    fn state(&self, position: usize, runner: &mut Runner) -> State {
        let Some(module) = (self.snapshots.after)(position) else { return State::Unknown };
        // What is wrong with the other functions of the module has no bearing on this one.
        let mut module = calls::only(&module, &[self.start.function]);
        marker::restore(&self.job.unit.module, &mut module);
        self.state_of(module, self.frame_lowering().is_none_or(|lowering| position >= lowering), runner)
    }

    fn state_of(&self, module: Module, is_lowered: bool, runner: &mut Runner) -> State {
        let placement = self.placement(&module);
        let mut program = self.job.program(Arc::new(module), self.start.build);
        if is_lowered && !program.is_lowered() {
            program = Arc::new(program.lowered());
        }
        let snapshot = Snapshot { program, placement };
        let unencodable = flaw::unencodable(snapshot.program.module(), self.start.build.target);
        let flaw = Flaw::of_calls(snapshot.program.module(), self.start.build.scratch);
        if unencodable.is_some() || flaw.is_some() {
            return State::Wrong(Flawed { snapshot, unencodable, flaw });
        }
        match runner.interpret(&snapshot.program, self.start, &snapshot.placement, self.recorder()) {
            Ok(actual)
                if self.evidence.expected.difference(&actual).is_none() && self.keeps_convention(&snapshot, runner) =>
            {
                State::Right(snapshot)
            }
            Err(stop) if matches!(stop.kind, StopKind::Unsupported(_)) => State::Unknown,
            ended => State::Wrong(Flawed { snapshot, unencodable, flaw: ended.err().and_then(Flaw::of_stop) }),
        }
    }

    fn recorder(&self) -> Recorder<'_> {
        Recorder::new(self.evidence.input.seed, Some(&self.evidence.expected.events))
    }

    /// The input's placement, for the same objects in a later module. llc renumbers them in order.
    fn placement(&self, module: &Module) -> Placement {
        let mut placement = self.subject.placement(self.start.build, &self.evidence.input, 0);
        if let Some(later) = module.function(self.start.function).filter(|_| self.job.compiler.llc().is_some()) {
            let input = &self.subject.function().frame;
            placement.objects.retain_mut(|(index, _)| {
                let id = input.objects[..index.0 as usize].iter().filter(|object| !object.fixed).count() as u32;
                later
                    .frame
                    .iter()
                    .find(|(_, object)| !object.fixed && object.id == id)
                    .map(|(found, _)| *index = found)
                    .is_some()
            });
        }
        placement
    }

    /// Whether the MIR keeps the register that the simulator saw a call change. Only a lowered function can fail to.
    fn keeps_convention(&self, snapshot: &Snapshot, runner: &mut Runner) -> bool {
        let preserved = self.preserved_lane().filter(|_| snapshot.program.is_lowered());
        preserved.is_none_or(|preserved| Trace::new(self, snapshot, runner).first_call_changing(preserved).is_none())
    }

    /// Frame lowering and what it did wrong, for an access that only the simulator knows to be out of bounds.
    fn stray_access(&self, runner: &mut Runner) -> Option<(&str, Explanation)> {
        let fault = self.evidence.fault.as_ref().filter(|fault| fault.kind.name() == "scratch")?;
        let lowering = self.frame_lowering()?;
        let State::Right(lowered) = self.state(lowering, runner) else { return None };
        let unlowered = self.before(lowering, runner)?;
        let explanation = explain::explain(self, &unlowered, &lowered, runner);
        Some((&self.snapshots.passes[lowering], explanation.unwrap_or_else(|| Explanation::of_stray_access(fault))))
    }

    /// The MIR that the first suspect was given, if bisection began after the start and found nothing right.
    fn before_first_suspect(&self, right: &Snapshot, runner: &mut Runner) -> Option<Snapshot> {
        let first = Some(self.first_suspect()).filter(|&first| first > 0 && !right.program.is_lowered())?;
        self.before(first, runner)
    }

    /// The MIR that the pass at `position` is given, right or wrong.
    fn before(&self, position: usize, runner: &mut Runner) -> Option<Snapshot> {
        match position.checked_sub(1).map(|previous| self.state(previous, runner)) {
            Some(State::Right(snapshot) | State::Wrong(Flawed { snapshot, .. })) => Some(snapshot),
            Some(State::Unknown) | None => self.input(),
        }
    }

    /// The reference's own program.
    fn input(&self) -> Option<Snapshot> {
        let Standard::Reference(program) = &self.subject.standard else { return None };
        let placement = self.subject.placement(self.start.build, &self.evidence.input, 0);
        Some(Snapshot { program: program.clone(), placement })
    }
}

/// The machine instruction that lowered MIR spells, if all its operands are registers and numbers.
fn machine_instruction(instr: &lanefuzz_mir::Instr, target: Target) -> Option<Inst> {
    let argument = |operand: &Operand| operand.as_physical().map(Arg::Reg).or(operand.as_imm().map(Arg::Imm));
    let arguments: Vec<Arg> = instr.explicit().iter().map(argument).collect::<Option<_>>()?;
    Inst::from_operands(instr.opcode.as_target()?, target, &arguments).ok()
}
