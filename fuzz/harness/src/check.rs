//! Verifies a program: every function, under every strategy.

use crate::blame::{self, Blame};
use crate::compiler::{Compiler, Strategy, Unit};
use crate::error::Result;
use crate::job::Job;
use crate::llc::Origin;
use crate::oracle::{Inputs, Runner};
use crate::source::{Language, Source};
use crate::verdict::{Failure, Reason, Verdict};
use lanefuzz_isa::Target;
use lanefuzz_mir::Function;
use lanefuzz_mir::ir::Linkage;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

/// What to check a program with.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct CheckOptions {
    /// The compiler under test.
    pub compiler: Compiler,
    /// With a baseline, only what it gets right counts as a finding.
    pub baseline: Option<Compiler>,
    /// The target, if it is not to come from the file.
    pub target: Option<Target>,
    /// The flags of the one strategy to try. Without them, all are tried.
    pub flags: Option<Vec<String>>,
    /// The one function to run. Without it, all are run.
    pub function: Option<String>,
    /// The inputs.
    pub inputs: Inputs,
}

impl CheckOptions {
    /// Every function under every strategy of `compiler`.
    pub fn new(compiler: Compiler) -> CheckOptions {
        CheckOptions { compiler, baseline: None, target: None, flags: None, function: None, inputs: Inputs::default() }
    }
}

/// One function under one strategy.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Run {
    /// The strategy.
    pub strategy: Strategy,
    /// The outcome.
    pub verdict: Verdict,
    /// What the code was compared with, if it came to that.
    pub reference: Option<Origin>,
    /// Whether some instructions ran as a hash of their inputs.
    pub is_hashed: bool,
    /// The numbers of the reference's blocks that no input reached.
    pub unreached_blocks: Vec<u32>,
    /// For the first finding of wrong code in a function, its cause.
    pub blame: Option<Blame>,
}

impl Run {
    pub(crate) fn new(strategy: &Strategy, verdict: Verdict) -> Run {
        Run {
            strategy: strategy.clone(),
            verdict,
            reference: None,
            is_hashed: false,
            unreached_blocks: Vec::new(),
            blame: None,
        }
    }

    /// The name of the cause, if this is a finding. Two findings of one bug share it.
    pub fn signature(&self) -> Option<String> {
        self.failure().map(|failure| blame::signature(failure, self.blame.as_ref()))
    }

    /// The signature, then what earlier versions of lanefuzz called the same finding.
    pub fn names(&self) -> Vec<String> {
        let former =
            self.failure().into_iter().flat_map(|failure| blame::former_signatures(failure, self.blame.as_ref()));
        self.signature().into_iter().chain(former).collect()
    }

    /// What went wrong and why, for a person to read, if this is a finding.
    pub fn narrative(&self) -> Option<String> {
        let failure = self.failure()?;
        let shown = if self.blame.as_ref().is_some_and(|blame| blame.explanation.is_some()) { 1 } else { 3 };
        let mut text = failure.message.clone();
        text.extend(failure.exec.filter(|_| !failure.values.is_empty()).map(|exec| format!(" (EXEC {exec:#x})")));
        text.extend(failure.values.iter().take(shown).map(|value| format!("\n  {value}")));
        text.extend(self.blame.as_ref().map(|blame| format!("\n{blame}")));
        Some(text)
    }

    /// What went wrong, if this is a finding.
    pub fn failure(&self) -> Option<&Failure> {
        if let Verdict::Finding(failure) = &self.verdict { Some(failure) } else { None }
    }
}

/// The runs of one function.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct FunctionReport {
    /// Its name.
    pub name: String,
    /// A run for each strategy.
    pub runs: Vec<Run>,
}

impl FunctionReport {
    /// The first finding.
    pub fn finding(&self) -> Option<&Run> {
        self.runs.iter().find(|run| run.failure().is_some())
    }

    /// Whether any strategy was compared with the reference.
    pub fn was_compared(&self) -> bool {
        self.runs.iter().any(|run| !matches!(run.verdict, Verdict::Inconclusive(_)))
    }
}

/// Verifies `source`. An internal function that others call is checked through its callers, whose arguments it may
/// have been compiled for.
pub fn check(source: &Source, options: &CheckOptions) -> Result<Vec<FunctionReport>> {
    let unit = Unit::parse(source)?;
    let strategies = options.compiler.strategies(&unit, options.target, options.flags.as_deref())?;
    if unit.language == Language::Mir {
        strategies
            .chunk_by(|a, b| a.target == b.target)
            .try_for_each(|same| source.verify(&unit.module, same[0].target))?;
    }
    let names = entry_points(&unit, options)?;
    let job = |strategy| Job { compiler: &options.compiler, unit: &unit, strategy, inputs: &options.inputs };
    let runs =
        strategies.par_iter().map_init(Runner::default, |runner, strategy| job(strategy).run_all(&names, runner));
    let mut runs = runs.map(|runs| runs.map(Vec::into_iter)).collect::<Result<Vec<_>>>()?;
    let mut reports: Vec<_> = names
        .into_iter()
        .map(|name| FunctionReport { name, runs: runs.iter_mut().filter_map(Iterator::next).collect() })
        .collect();
    reports.par_iter_mut().try_for_each_init(Runner::default, |runner, report| {
        for run in report.runs.iter_mut().filter(|run| run.failure().is_some()) {
            let strategy = run.strategy.clone();
            let job = Job { compiler: &options.compiler, unit: &unit, strategy: &strategy, inputs: &options.inputs };
            if let Some(reason) =
                options.baseline.as_ref().and_then(|baseline| job.excuse(baseline, &report.name, runner))
            {
                run.verdict = Verdict::Inconclusive(reason);
            }
        }
        // A compiler that gave no code has already said all that there is to know.
        let first = report.runs.iter_mut().find(|run| run.failure().is_some());
        if let Some(run) = first.filter(|run| run.failure().is_some_and(|failure| failure.kind.is_wrong_code())) {
            let strategy = run.strategy.clone();
            *run = Job { compiler: &options.compiler, unit: &unit, strategy: &strategy, inputs: &options.inputs }
                .investigate(&report.name, runner)?;
        }
        Result::<()>::Ok(())
    })?;
    let is_wanted = |name: &String| options.function.as_ref().is_none_or(|wanted| wanted == name);
    reports.extend(unit.rejected.iter().filter(|(name, _)| is_wanted(name)).map(|(name, error)| {
        let verdict = Verdict::Inconclusive(Reason::Unsupported(format!("{}:{error}", source.name)));
        FunctionReport { name: name.clone(), runs: vec![Run::new(&strategies[0], verdict)] }
    }));
    Ok(reports)
}

fn entry_points(unit: &Unit, options: &CheckOptions) -> Result<Vec<String>> {
    let has_public = unit.module.functions.iter().any(|function| function.signature.linkage != Linkage::Internal);
    let is_entry = |function: &&Function| match &options.function {
        Some(wanted) => function.name == *wanted,
        None => {
            function.signature.linkage != Linkage::Internal
                || !has_public
                || unit.text().matches(&format!("@{}", function.name)).count() < 2
        }
    };
    let names: Vec<String> =
        unit.module.functions.iter().filter(is_entry).map(|function| function.name.clone()).collect();
    match options
        .function
        .as_ref()
        .filter(|wanted| names.is_empty() && !unit.rejected.iter().any(|(name, _)| name == *wanted))
    {
        Some(wanted) => Err(crate::Error::Usage(format!("{}: there is no function `{wanted}`", unit.name))),
        None => Ok(names),
    }
}
