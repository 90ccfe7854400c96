//! The one way to judge a function: `check`, campaigns and the reducer all come here.

use crate::blame::blame;
use crate::compiler::{Build, Compilation, Compiler};
use crate::error::{Error, Result};
use crate::oracle::{Inputs, Oracle, Reference, References, Runner};
use crate::verdict::{Reason, Run, Verdict};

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
}

impl<'a> Question<'a> {
    pub(crate) fn new(function: &'a str, inputs: &'a Inputs, depth: Depth) -> Question<'a> {
        Question { function, inputs, first_input: 0, depth }
    }
}

/// Judges builds of one unit, and keeps what serves for the next of them.
#[derive(Default)]
pub(crate) struct Judge {
    references: References,
    /// That of the last question.
    oracle: Option<Oracle>,
}

impl Judge {
    pub(crate) fn judge(
        &mut self,
        compilation: Compilation,
        build: &Build,
        question: Question,
        runner: &mut Runner,
    ) -> Run {
        let Compilation { compiler, unit, strategy } = compilation;
        let inconclusive = |reason| Run::new(strategy, Verdict::Inconclusive(reason));
        let choice = match self.references.choose(compilation, build, question.function) {
            Ok(choice) => choice,
            Err(reason) => return inconclusive(reason),
        };
        let oracle = self.oracle_for(choice.reference, choice.function, question);
        let (verdict, evidence) = oracle.judge(runner, build, question.first_input);

        // A compiler whose MIR cannot be read would else be called clean on ever weaker evidence, with nobody the wiser.
        let unreadable = choice.passed_over.iter().find(|(_, reason)| matches!(reason, Reason::Unreadable(_)));
        if let (Verdict::Clean { .. }, Some((_, reason))) = (&verdict, unreadable) {
            return inconclusive(reason.clone());
        }
        if evidence.is_some()
            && question.depth != Depth::Screening
            && let Some(reason) = compiler.excuse(unit, strategy, question.function)
        {
            return inconclusive(reason);
        }

        let mut run = Run::new(strategy, verdict);
        run.reference = Some(choice.origin);
        run.notes = choice.passed_over.iter().map(|(origin, reason)| origin.note(reason)).collect();
        run.is_hashed = matches!(&oracle.reference, Reference::Mir(program) if program.has_opaque_instructions());
        run.unreached_blocks = oracle.unreached_blocks();
        if let (Some(evidence), Depth::Blame) = (&evidence, question.depth) {
            let (blame, unreadable) = blame(compilation, oracle, build, evidence, runner);
            run.blame = blame;
            run.notes.extend(unreadable.map(|reason| format!("blame may be vague: {reason}")));
        }
        run
    }

    /// The last oracle if it was for the same, since it has the reference's results, or else a new one.
    fn oracle_for(&mut self, reference: Reference, function: usize, question: Question) -> &mut Oracle {
        let is_screening = question.depth == Depth::Screening;
        self.oracle.take_if(|last| {
            !last.reference.is_same(&reference)
                || last.function != function
                || last.is_screening != is_screening
                || last.inputs != *question.inputs
        });
        self.oracle.get_or_insert_with(|| Oracle::new(reference, function, question.inputs.clone(), is_screening))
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

    /// Why a finding does not count, if the baseline does not get the function right either.
    pub(crate) fn excuse(
        self,
        baseline: &Compiler,
        function: &str,
        inputs: &Inputs,
        runner: &mut Runner,
    ) -> Option<Reason> {
        let question = Question::new(function, inputs, Depth::Verdict);
        let run = Compilation::new(baseline, self.unit, self.strategy).run_alone(question, runner);
        match run.map(|run| run.verdict) {
            Ok(Verdict::Clean { .. }) => None,
            Ok(Verdict::Finding(failure)) => Some(Reason::Baseline(failure.message)),
            Ok(Verdict::Inconclusive(reason)) => Some(Reason::Baseline(reason.to_string())),
            Err(error) => Some(Reason::Baseline(error.to_string())),
        }
    }
}

/// The compiler took the whole file, so if it rejects a part, the input is not to blame.
pub(super) fn inseparable(message: &str) -> Reason {
    Reason::Unsupported(format!("it cannot be compiled without the other functions: {message}"))
}
