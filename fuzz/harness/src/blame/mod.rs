//! Names the pass that made the code wrong, and the instruction that shows it.
//!
//! The MIR after each pass is run on the failing input, and bisection finds the first that is wrong. MIR that
//! cannot be run widens the answer to a range of passes. Cannot see: a fault that a later pass hides again.

mod bisect;
mod code;
mod convention;
mod explain;
mod flaw;
mod inquiry;
mod long_branches;
mod selection;
mod shapes;
mod stranded;
mod timing;
mod trace;
mod upstream;

use crate::compiler::{Build, Compilation};
use crate::oracle::{Oracle, Reference, Runner, Start, Witness};
use crate::proof::Prover;
use crate::verdict::{Blame, Explanation, PassRole, Proof, Reason};
use bisect::Bisection;
use explain::Explained;
use inquiry::{Flawed, Inquiry, Snapshot, State};
use lanefuzz_isa::{Arg, Inst, Target};
use lanefuzz_mir::{Instr, Module, Operand};
use std::ops::Range;

/// What the encoder, the assembler and the last few passes are blamed as, when no MIR is wrong.
const EMISSION: &str = "code emission";

/// The cause of what `oracle` found wrong in `build`, and why it may be vague: MIR that could not be read. With
/// `suspects`, a cause in any other pass is only narrowed down.
pub(crate) fn blame(
    compilation: Compilation,
    oracle: &Oracle,
    build: &Build,
    (witness, suspects): (&Witness, &[String]),
    runner: &mut Runner,
) -> (Option<Blame>, Option<Reason>) {
    let start = Start { function: &oracle.function().name, input: &witness.input, build };
    let Some(snapshots) = compilation.snapshots() else {
        let explanation = code::explain(start, witness, runner);
        return (Some(Blame { explanation, ..Blame::of_passes(Vec::new(), build.scratch) }), None);
    };

    if let Some(pass) = witness.fault.as_ref().and_then(|fault| timing::guilty_pass(&snapshots, build, fault)) {
        return (Some(Blame::of_passes(vec![pass], build.scratch)), None);
    }
    // Where the reference is other code, no MIR can be run.
    let Reference::Mir(program) = &oracle.reference else { return (None, None) };

    let input = Snapshot { program: program.clone(), placement: oracle.placement(build, &witness.input, 0) };
    let mut inquiry = Inquiry::new(compilation.unit, input, start, witness, snapshots, oracle.function());
    inquiry.look_for(suspects);
    let mut blame = inquiry.blame(compilation, runner);
    if let Some(breach) = witness.fault.as_ref().and_then(|fault| convention::breach(build, fault))
        && (breach.is_first || blame.explanation.is_none() && blame.flaw.is_none())
    {
        blame = Blame {
            explanation: Some(breach.explanation),
            detail: breach.detail.map(str::to_owned),
            shown_by: Some(Box::new(blame)),
            ..Blame::of_passes(vec![inquiry.snapshots.name_of(breach.pass)], build.scratch)
        };
    }
    (Some(blame), inquiry.into_unreadable())
}

impl Inquiry<'_> {
    fn blame(&self, compilation: Compilation, runner: &mut Runner) -> Blame {
        let Bisection { suspects, last_right, first_wrong } = self.bisect_for_what_showed(runner);
        let Some(wrong) = first_wrong else {
            let blame = self.blame_without_wrong_mir(suspects, runner);
            return self.followed_upstream_from_code(compilation, blame, runner);
        };

        let passes = self.names(suspects.clone());
        if passes.last().is_some_and(|last| PassRole::UsageCollection.is(last)) {
            return self.blame_after_collection(compilation, wrong, runner);
        }
        let right = self.before_first_suspect(&last_right, runner).unwrap_or(last_right);
        if let Some(blame) = self.blame_selection(compilation, &passes, &right, &wrong, runner) {
            return blame;
        }
        let blame = self.explained(passes, &right, wrong, runner);
        self.followed_upstream(compilation, blame, (suspects, &right), runner)
    }

    fn explained(&self, passes: Vec<String>, right: &Snapshot, wrong: Flawed, runner: &mut Runner) -> Blame {
        let mut blame = Blame::of_passes(passes, self.start.build.scratch);
        if let Some(Explained { explanation, detail }) = explain::explain(self, right, &wrong.snapshot, runner) {
            (blame.explanation, blame.detail) = (Some(explanation), detail);
        }
        blame.unencodable = wrong.unencodable;
        if blame.explanation.is_none() {
            blame.flaw = wrong.flaw;
        }
        blame
    }

    /// The MIR is wrong only once callers have learnt of their callees. All that was printed earlier is then of another
    /// compilation, in which they have other registers. Branch relaxation can be undone, and a whole run has dumps.
    fn blame_after_collection(&self, compilation: Compilation, wrong: Flawed, runner: &mut Runner) -> Blame {
        let unrelaxed = long_branches::shortened(wrong.snapshot.program.module());
        if let State::Right(right) = self.state_of(unrelaxed, true, runner) {
            return self.explained(vec![self.snapshots.name_of(PassRole::BranchRelaxation)], &right, wrong, runner);
        }
        let all_passes = || Blame::of_passes(self.snapshots.passes.clone(), self.start.build.scratch);
        self.blame_by_dumps(compilation, wrong.snapshot.program.module(), runner).unwrap_or_else(all_passes)
    }

    /// A dump lacks the frame's size and registers, which the `last` MIR supplies. It may still run wrongly for what it
    /// does not say, so the prover must have a lead too.
    fn blame_by_dumps(&self, compilation: Compilation, last: &Module, runner: &mut Runner) -> Option<Blame> {
        let prover = Prover::new(compilation, true).ok()?;
        let Proof::Lead { .. } = prover.prove_with_callees(self.start.function)? else { return None };
        let mut right = None;
        for stage in prover.stages() {
            let mut module = self.relevant(&stage.module);
            for function in &mut module.functions {
                let finished = last.function(&function.name)?;
                function.info = finished.info.clone();
                if stage.is_lowered {
                    function.frame.size = finished.frame.size;
                }
            }
            match self.state_of(module, stage.is_lowered, runner) {
                State::Right(snapshot) => right = Some(snapshot),
                State::Wrong(wrong) => return Some(self.explained(vec![stage.pass.clone()], &right?, wrong, runner)),
                State::Unknown => right = None,
            }
        }
        None
    }

    /// `untested` are the passes after the last MIR that was seen to be right.
    fn blame_without_wrong_mir(&self, untested: Range<usize>, runner: &mut Runner) -> Blame {
        let scratch = self.start.build.scratch;
        if let Some(Explained { explanation, detail }) = self.stray_access(runner) {
            let pass = self.snapshots.name_of(PassRole::FrameLowering);
            return Blame { explanation: Some(explanation), detail, ..Blame::of_passes(vec![pass], scratch) };
        }

        // The reference does not check all of the convention and the frame that the simulator does.
        let check = self.witness.fault.as_ref().map(|fault| fault.kind.name());
        if let (Some("convention" | "scratch"), Some(lowering)) = (check, self.frame_lowering()) {
            return Blame::of_passes(self.snapshots.passes[lowering..].to_vec(), scratch);
        }
        let mut passes = self.names(untested);
        passes.push(EMISSION.to_owned());
        Blame::of_passes(passes, scratch)
    }

    /// An allocator and its rewriter have one name.
    fn names(&self, positions: Range<usize>) -> Vec<String> {
        let mut names = self.snapshots.passes[positions].to_vec();
        names.dedup();
        names
    }

    /// What frame lowering did wrong, for an access that only the simulator knows to be out of bounds.
    fn stray_access(&self, runner: &mut Runner) -> Option<Explained> {
        let fault = self.witness.fault.as_ref().filter(|fault| fault.kind.name() == "scratch")?;
        let lowering = self.frame_lowering()?;
        let State::Right(lowered) = self.state(lowering, runner) else { return None };

        let unlowered = self.before(lowering, runner);
        let explained = explain::explain(self, &unlowered, &lowered, runner);
        Some(explained.unwrap_or_else(|| Explained { explanation: Explanation::of_stray_access(fault), detail: None }))
    }

    /// The MIR that the first suspect was given, if bisection began after the start and found nothing right.
    fn before_first_suspect(&self, last_right: &Snapshot, runner: &mut Runner) -> Option<Snapshot> {
        let first = self.first_suspect();
        (first > 0 && !last_right.program.is_lowered()).then(|| self.before(first, runner))
    }
}

impl Blame {
    fn of_passes(mut passes: Vec<String>, scratch: lanefuzz_isa::ScratchMode) -> Blame {
        // The collector changes no instruction.
        passes.retain(|pass| !PassRole::UsageCollection.is(pass));
        Blame {
            passes,
            scratch: scratch.to_string(),
            unencodable: None,
            flaw: None,
            explanation: None,
            detail: None,
            shown_by: None,
        }
    }
}

/// The machine instruction that lowered MIR spells, if all its operands are registers and numbers.
fn machine_instruction(instr: &Instr, target: Target) -> Option<Inst> {
    let argument = |operand: &Operand| operand.as_physical().map(Arg::Reg).or(operand.as_imm().map(Arg::Imm));
    let arguments: Vec<Arg> = instr.explicit().iter().map(argument).collect::<Option<_>>()?;
    Inst::from_operands(instr.opcode.as_target()?, target, &arguments).ok()
}
