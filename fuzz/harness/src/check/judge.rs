//! The one way to judge a function: `check`, campaigns and the reducer all come here.

use crate::blame::blame;
use crate::compiler::{Build, Compilation, Compiler, SpillSite};
use crate::error::{Error, Result};
use crate::oracle::{Choice, Inputs, Judgement, Oracle, References, Runner};
use crate::program::calls;
use crate::proof::Prover;
use crate::verdict::{Blame, Evidence, Flaw, Origin, Proof, Reason, Run, Strategy, Verdict};
use lanefuzz_mir::ir::{IrType, Linkage, Param};
use lanefuzz_mir::{Instr, Module};

/// How far a failure is followed.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Depth {
    /// To the first disagreement, which may yet turn out to depend on an address.
    Screening,
    Verdict,
    Blame,
}

/// What is asked about a build.
#[derive(Clone, Copy)]
pub(crate) struct Question<'a> {
    pub(crate) function: &'a str,
    pub(crate) inputs: &'a Inputs,
    /// The number of the first input.
    pub(crate) first_input: u32,
    pub(crate) depth: Depth,
    /// The passes of a cause that is looked for. Blame then gives up as soon as it is none of them.
    pub(crate) suspects: &'a [String],
}

impl<'a> Question<'a> {
    pub(crate) fn new(function: &'a str, inputs: &'a Inputs, depth: Depth) -> Question<'a> {
        Question { function, inputs, first_input: 0, depth, suspects: &[] }
    }
}

/// Judges builds of one unit, and keeps what serves for the next of them.
#[derive(Default)]
pub(crate) struct Judge {
    references: References,
    /// That of the last question.
    oracle: Option<Oracle>,
    /// The spills of the last build that was searched, and its strategy.
    spills: Option<(Strategy, Vec<SpillSite>)>,
    /// For the last build that was blamed, and its strategy.
    prover: Option<(Strategy, Option<Prover>)>,
}

impl Judge {
    pub(crate) fn judge(
        &mut self,
        compilation: Compilation,
        build: &Build,
        question: Question,
        runner: &mut Runner,
    ) -> Run {
        let choice = match self.references.choose(compilation, build, question.function) {
            Ok(choice) => choice,
            Err(reason) => return Run::new(compilation.strategy, Verdict::Inconclusive(reason)),
        };
        let is_generic = choice.origin == Origin::IrTranslator;
        let is_partial = is_generic && choice.reference.is_partial(question.function);
        let generic = choice.reference.module().clone();
        let first = self.judge_against(choice, compilation, build, question, runner);

        let wants_second = match first.verdict {
            Verdict::Clean { .. } => is_partial,
            Verdict::Finding(_) => is_generic && question.inputs.searches,
            Verdict::Inconclusive(Reason::Limit(_) | Reason::Unexpected(_)) => false,
            Verdict::Inconclusive(_) => is_partial || is_generic && question.inputs.searches,
        };
        let second = wants_second.then(|| self.references.second(compilation, build, question.function)).flatten();
        let Some(second) = second else { return first };
        if first.failure().is_none() {
            return better(first, self.judge_against(second, compilation, build, question, runner));
        }
        if passes_values_alike(&generic, second.reference.module(), question.function) {
            return first;
        }
        let mut run = self.judge_against(second, compilation, build, question, runner);
        let reason = Reason::Unsupported("the two selectors pass its arguments or results differently".into());
        run.notes.push(Origin::IrTranslator.note(&reason));
        run
    }

    fn judge_against(
        &mut self,
        choice: Choice,
        compilation: Compilation,
        build: &Build,
        question: Question,
        runner: &mut Runner,
    ) -> Run {
        let Compilation { compiler, unit, strategy } = compilation;
        let inconclusive = |reason| Run::new(strategy, Verdict::Inconclusive(reason));
        let sites = self.spills_of(&choice, compilation, build, question);
        let oracle = self.oracle_for(&choice, question);
        let Judgement { verdict, witness, evidence } = oracle.judge(runner, build, question.first_input, &sites);

        // A compiler whose MIR cannot be read would else be called clean on ever weaker evidence, with nobody the wiser.
        let unreadable = choice.passed_over.iter().find(|(_, reason)| matches!(reason, Reason::Unreadable(_)));
        if let (Verdict::Clean { .. }, Some((_, reason))) = (&verdict, unreadable) {
            return inconclusive(reason.clone());
        }
        if witness.is_some()
            && question.depth != Depth::Screening
            && let Some(reason) = compiler.excuse(unit, strategy, question.function)
        {
            return inconclusive(reason);
        }

        let mut run = Run::new(strategy, verdict);
        run.reference = Some(choice.origin);
        run.notes = choice.passed_over.iter().map(|(origin, reason)| origin.note(reason)).collect();
        run.unreached_blocks = oracle.unreached_blocks();
        let stages_not_covered = choice.origin.shared_stages().iter().map(|&stage| stage.to_owned()).collect();
        run.evidence = evidence.map(|evidence| Evidence { stages_not_covered, ..evidence });
        if let (Some(witness), Depth::Blame) = (&witness, question.depth) {
            let (blame, unreadable) = blame(compilation, oracle, build, (witness, question.suspects), runner);
            run.blame = blame;
            run.notes.extend(unreadable.map(|reason| format!("blame may be vague: {reason}")));
            // The proof names a cause only where the runs give none.
            let needs_name = |blame: &Blame| !blame.has_cause() && blame.passes == question.suspects;
            if question.suspects.is_empty() || run.blame.as_ref().is_some_and(needs_name) {
                self.hold_against_proof(&mut run, compilation, question.function);
            }
        }
        run
    }

    /// Where the guilty pass is one that is proved, adds the first broken fact. If there is none, lanefuzz is wrong.
    fn hold_against_proof(&mut self, run: &mut Run, compilation: Compilation, function: &str) {
        let Some(blame) = run.blame.as_mut().filter(|blame| !blame.passes.is_empty()) else { return };
        self.prover.take_if(|(known, _)| known != compilation.strategy);
        let new = || (compilation.strategy.clone(), Prover::new(compilation, false).ok());
        let (_, Some(prover)) = self.prover.get_or_insert_with(new) else { return };
        if !prover.spans(&blame.passes) {
            return;
        }

        run.proof = prover.prove_with_callees(function);
        match &mut run.proof {
            Some(Proof::Lead { pass, fact, description }) => {
                pass.clone_from(&blame.passes[blame.passes.len() - 1]);
                // A run follows a value to where it was lost. Which fact breaks first depends more on the program.
                if !blame.has_cause() {
                    blame.flaw = Some(Flaw { name: fact.clone(), description: description.clone() });
                }
            }
            Some(Proof::Proved { .. }) => run.notes.push(Run::CONTRADICTION.to_owned()),
            _ => {}
        }
    }

    /// The spills of the function, and of the internal ones that it may call, which only their callers answer for.
    fn spills_of(
        &mut self,
        choice: &Choice,
        compilation: Compilation,
        build: &Build,
        question: Question,
    ) -> Vec<SpillSite> {
        let Compilation { compiler, unit, strategy } = compilation;
        if !question.inputs.searches {
            return Vec::new();
        }
        self.spills.take_if(|(known, _)| known != strategy);
        let (_, all) =
            self.spills.get_or_insert_with(|| (strategy.clone(), compiler.spill_sites(unit, strategy, build)));

        let callees = calls::called(choice.reference.module(), question.function);
        let is_internal =
            |name: &str| unit.module.function(name).is_some_and(|callee| callee.signature.linkage == Linkage::Internal);
        let owners = callees.into_iter().filter(|&name| name == question.function || is_internal(name));
        let code: Vec<_> = owners
            .filter_map(|name| build.program.symbol(name))
            .map(|symbol| symbol.address..symbol.address + symbol.size)
            .collect();
        all.iter().copied().filter(|site| code.iter().any(|range| range.contains(&site.address))).collect()
    }

    /// The last oracle if it was for the same, since it has the reference's results, or else a new one.
    fn oracle_for(&mut self, choice: &Choice, question: Question) -> &mut Oracle {
        let is_screening = question.depth == Depth::Screening;
        self.oracle.take_if(|last| {
            !last.reference.is_same(&choice.reference)
                || last.function != choice.function
                || last.is_screening != is_screening
                || last.inputs != *question.inputs
        });
        self.oracle.get_or_insert_with(|| Oracle::new(choice, question.inputs.clone(), is_screening))
    }
}

/// GlobalISel and SelectionDAG may differ on when a result is too long for registers. And a pixel shader is not given
/// the inputs that it does not use, of which optimization may have made more. Likewise, `inreg` arguments take the
/// place of the implicit ones that a function is found not to need.
fn passes_values_alike(one: &Module, other: &Module, name: &str) -> bool {
    let passing = |module: &Module| {
        let function = module.function(name)?;
        let returns = function.instrs().filter(|instr| instr.opcode.is_return());
        let has_results =
            returns.flat_map(Instr::reads).any(|operand| operand.reg.as_physical().is_some_and(|reg| !reg.is_scalar()));
        let is_long = function.signature.result.ty.bits() > 32 * 32;
        let inputs = function.info.properties.scalar("psInputAddr").map(str::to_owned);

        let mut declined: Vec<String> = function.signature.attributes.iter().map(|(key, _)| key.clone()).collect();
        declined
            .retain(|key| key.starts_with("amdgpu-no-") && function.signature.params.iter().any(|param| param.in_reg));
        Some((is_long && has_results, inputs, declined))
    };
    // Nothing says whether the elements of such a kernel argument are packed.
    let is_odd = |param: &Param| matches!(&param.ty, IrType::Vector(_, element) if element.bits() % 8 != 0);
    let has_odd_vector =
        one.function(name).is_some_and(|function| function.is_kernel() && function.signature.params.iter().any(is_odd));
    !has_odd_vector && passing(one) == passing(other)
}

/// The run to report, of one against generic MIR and one against selected MIR.
fn better(mut generic: Run, mut selected: Run) -> Run {
    match (&generic.verdict, &selected.verdict) {
        // Selection may have given a meaning to a program that has none, and later passes need not keep that.
        (Verdict::Inconclusive(Reason::Undefined(_) | Reason::Unfair { .. }), Verdict::Finding(_)) => generic,
        (_, Verdict::Finding(_) | Verdict::Inconclusive(Reason::Unexpected(_))) => selected,
        (Verdict::Inconclusive(reason), Verdict::Clean { .. }) => {
            selected.notes.push(Origin::IrTranslator.note(reason));
            selected
        }
        (Verdict::Clean { .. }, verdict) => {
            let is_checked = matches!(verdict, Verdict::Clean { .. });
            let fate = if is_checked { "were compared only with the MIR after selection" } else { "were not compared" };
            generic.notes.push(format!("results that generic MIR leaves open {fate}"));
            generic
        }
        // That generic MIR left everything open says less than what stopped the other.
        (Verdict::Inconclusive(Reason::NothingObserved), _) => selected,
        _ => generic,
    }
}

impl Compilation<'_> {
    /// Compiles the whole unit, and judges one function.
    pub(crate) fn run(self, question: Question, runner: &mut Runner) -> Result<Run> {
        match self.build() {
            Ok(build) => Ok(Judge::default().judge(self, &build, question, runner)),
            Err(refusal) => Ok(Run::new(self.strategy, refusal.outcome?)),
        }
    }

    fn has_other_functions(self) -> bool {
        self.unit.module.functions.len() > 1
    }

    /// Compiles only the function and its callees, and judges it.
    pub(crate) fn run_alone(self, question: Question, runner: &mut Runner) -> Result<Run> {
        if !self.has_other_functions() {
            return self.run(question, runner);
        }
        let run = self
            .unit
            .only(&[question.function])
            .and_then(|unit| Compilation { unit: &unit, ..self }.run(question, runner));
        match run {
            Err(Error::Input(message)) => Ok(Run::new(self.strategy, Verdict::Inconclusive(inseparable(&message)))),
            run => run,
        }
    }

    /// The run of a function that has failed, with its blame. It is compiled by itself if it fails that way too.
    pub(crate) fn investigate(self, function: &str, inputs: &Inputs, runner: &mut Runner) -> Result<Run> {
        let question = Question::new(function, inputs, Depth::Blame);
        let alone = self.run_alone(question, runner)?;
        if alone.failure().is_some() || !self.has_other_functions() { Ok(alone) } else { self.run(question, runner) }
    }

    /// Why the failure of `run` does not count, if the baseline does no better on the function.
    pub(crate) fn excuse(
        self,
        baseline: &Compiler,
        run: &Run,
        (function, inputs): (&str, &Inputs),
        runner: &mut Runner,
    ) -> Option<Reason> {
        let kind = run.failure()?.kind;
        let question = Question::new(function, inputs, Depth::Verdict);
        let detail = match Compilation::new(baseline, self.unit, self.strategy).run_alone(question, runner) {
            Ok(run) if run.improves_on(kind) => return None,
            Ok(Run { verdict: Verdict::Finding(failure), .. }) => failure.message,
            Ok(Run { verdict: Verdict::Inconclusive(reason), .. }) => reason.to_string(),
            Ok(_) => unreachable!("a clean run improves on any failure"),
            Err(error) => error.to_string(),
        };
        Some(Reason::Baseline(detail))
    }
}

/// The compiler took the whole file, so if it rejects a part, the input is not to blame.
pub(super) fn inseparable(message: &str) -> Reason {
    Reason::Unsupported(format!("it cannot be compiled without the other functions: {message}"))
}
