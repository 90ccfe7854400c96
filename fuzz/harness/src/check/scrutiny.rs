//! What a finding in a user's file must survive before it is reported. Each step costs a compilation.

use super::{CheckOptions, Depth, Question};
use crate::compiler::{Compilation, Plan, fairness};
use crate::error::Result;
use crate::memo::Memo;
use crate::oracle::Runner;
use crate::program::{Language, RunLine, Source, Unit, promises};
use crate::verdict::{Failure, FunctionReport, Origin, Proof, Reason, Run, Strategy, Verdict};

pub(super) struct Scrutiny<'a> {
    /// As the user has it.
    source: &'a Source,
    unit: &'a Unit,
    plans: &'a [Plan],
    options: &'a CheckOptions,
    /// By the position of a plan and the strategy that it gave.
    fails_as_written: Memo<(usize, Strategy), bool>,
}

impl<'a> Scrutiny<'a> {
    pub(super) fn new(
        source: &'a Source,
        unit: &'a Unit,
        plans: &'a [Plan],
        options: &'a CheckOptions,
    ) -> Scrutiny<'a> {
        Scrutiny { source, unit, plans, options, fails_as_written: Memo::default() }
    }

    /// Sets aside the findings that are not the compiler's fault, or not news, and blames the first of the rest.
    pub(super) fn follow_up(&self, report: &mut FunctionReport, runner: &mut Runner) -> Result<()> {
        let FunctionReport { name, runs } = report;
        debug_assert_eq!(runs.len(), self.plans.len(), "the runs are in the order of the plans");
        for (plan, run) in runs.iter_mut().enumerate() {
            if let Some(reason) = self.excuse(plan, name, run, runner) {
                run.verdict = Verdict::Inconclusive(reason);
            } else if let Some(regression) = self.decline_of_patch(name, run, runner) {
                *run = regression;
            }
        }

        // A compiler that gave no code has already said all that there is to know.
        let Some(run) = runs.iter_mut().find(|run| run.failure().is_some()) else { return Ok(()) };
        if run.failure().is_some_and(|failure| failure.kind.is_wrong_code()) {
            let strategy = run.strategy.clone();
            let compilation = Compilation::new(&self.options.compiler, self.unit, &strategy);
            let is_wrong = |run: &Run| run.failure().is_some_and(|failure| failure.kind.is_wrong_code());
            let proof = run.proof.take();
            let follows_lead = matches!(proof, Some(Proof::Lead { .. }));
            let inputs = if follows_lead { self.options.inputs.for_lead() } else { self.options.inputs.clone() };
            let mut blamed = compilation.investigate(name, &inputs, runner)?;
            // A crash on the function alone is on a program that the user never wrote.
            if !is_wrong(&blamed) {
                blamed = compilation.run(Question::new(name, &inputs, Depth::Blame), runner)?;
            }
            if is_wrong(&blamed) {
                *run = blamed;
            }
            run.proof = run.proof.take().or(proof);
        }
        Ok(())
    }

    fn excuse(&self, plan: usize, function: &str, run: &Run, runner: &mut Runner) -> Option<Reason> {
        let compilation = Compilation::new(&self.options.compiler, self.unit, &run.strategy);
        let failure = run.failure()?;
        let unfair = if failure.check.as_deref() == Some("hazard") {
            // No input and no promise allows two instructions to be too close.
            None
        } else if failure.kind.is_wrong_code() {
            let unfair = self.lacks_epilogue(function, failure).or_else(|| self.unknown_to_peer(function, run));
            unfair.or_else(|| self.broken_promise(compilation, function, runner))
        } else {
            self.own_doing(plan, run)
        };
        unfair.or_else(|| {
            compilation.excuse(self.options.baseline.as_ref()?, run, (function, &self.options.inputs), runner)
        })
    }

    /// The run as a failure, if the compiler declines what its baseline compiles.
    fn decline_of_patch(&self, function: &str, run: &Run, runner: &mut Runner) -> Option<Run> {
        if run.failure().is_some() {
            return None;
        }
        let baseline = self.options.baseline.as_ref()?;
        let failed = Some(run.clone().with_decline_as_failure()).filter(|run| run.failure().is_some())?;
        let compilation = Compilation::new(&self.options.compiler, self.unit, &run.strategy);
        compilation.excuse(baseline, &failed, (function, &self.options.inputs), runner).is_none().then_some(failed)
    }

    /// Why it is no fault of the compiler's that it gave no code.
    fn own_doing(&self, plan: usize, run: &Run) -> Option<Reason> {
        let line = self.plans[plan].line.as_ref();
        let failure = run.failure()?.message.lines().take(2).collect::<Vec<_>>().join(" ");
        if line.is_some_and(|line| line.must_fail) {
            return Some(fairness::EXPECTED_FAILURE.broken(format!("the test expects llc to fail: {failure}")));
        }
        let is_for_other_architecture = |line: &RunLine| line.command.other_architecture.is_some();
        if self.plans[plan].departure.is_some() && self.unit.run_lines.iter().all(is_for_other_architecture) {
            return Some(fairness::NOT_AS_WRITTEN.broken(format!("the test is for another architecture: {failure}")));
        }
        if self.unit.calls_entry_function() {
            return Some(fairness::CALLED_ENTRY.broken(format!("the file calls an entry function: {failure}")));
        }

        let fails = || self.options.compiler.under_test().fails_as_written(self.source, line, &run.strategy);
        if !self.options.inputs.searches || self.fails_as_written.get((plan, run.strategy.clone()), fails) {
            return None;
        }
        let how =
            line.map_or_else(|| "the file as it is".to_owned(), |line| format!("line {} as it is written", line.line));
        Some(
            fairness::NOT_AS_WRITTEN
                .broken(format!("llc takes {how}, and fails only on what lanefuzz made of it: {failure}")),
        )
    }

    fn lacks_epilogue(&self, function: &str, failure: &Failure) -> Option<Reason> {
        if failure.check.as_deref() != Some("convention") || self.source.language != Language::Mir {
            return None;
        }
        fairness::ends_in_returns(self.unit.module.function(function)?).err()
    }

    /// Other code has some value where the program has none, and the code under test need not have the same.
    fn unknown_to_peer(&self, function: &str, run: &Run) -> Option<Reason> {
        run.reference.filter(|&origin| origin == Origin::OtherStrategy)?;
        let alone = self.unit.only(&[function]).ok()?;
        promises::merges_undefined(&alone.ir.as_ref()?.source.text, alone.has_markers).then(|| {
            fairness::NO_REFERENCE.broken("a value is partly `undef`, and only other code can be the reference")
        })
    }

    /// A finding that goes away with the promises that cannot be checked may come from an input that breaks one.
    fn broken_promise(&self, compilation: Compilation, function: &str, runner: &mut Runner) -> Option<Reason> {
        if !self.options.inputs.searches {
            return None;
        }
        let alone = self.unit.only(&[function]).ok()?;
        let (text, names) = promises::without_unchecked(&alone.ir.as_ref()?.source.text)?;
        let unit = Unit::parse(&Source::new(&self.source.name, Language::Ir, &text)).ok()?;

        let question = Question::new(function, &self.options.inputs, Depth::Verdict);
        let run = Compilation { unit: &unit, ..compilation }.run(question, runner).ok()?;
        if run.failure().is_some() {
            return None;
        }
        let names = names.join(", ");
        Some(fairness::UNCHECKED_PROMISE.broken(format!(
            "the code disagrees with the reference only with {names}, which the input may have broken"
        )))
    }
}
