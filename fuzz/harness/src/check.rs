//! Verifies a program: every function, under every strategy.

use crate::blame::{self, Blame};
use crate::compiler::{Build, Compiler, Refusal, Strategy, Unit};
use crate::error::Result;
use crate::llc::Origin;
use crate::oracle::{Inputs, Runner, Standard, Subject};
use crate::source::{Language, Source};
use crate::standard::Standards;
use crate::verdict::{Failure, Reason, Verdict};
use lanefuzz_isa::Target;
use lanefuzz_mir::ir::Linkage;
use lanefuzz_mir::{Function, Module};
use lanefuzz_reference::Program;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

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
    fn new(strategy: &Strategy, verdict: Verdict) -> Run {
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

/// `names` in parts, one of which is a single function: the one that the compiler's `complaint` names, or else the middle one.
fn divided<'n>(names: &'n [String], complaint: &Verdict) -> [&'n [String]; 3] {
    let complaint = format!("{complaint:?}");
    let is_named = |name: &String| ["'", "'@"].iter().any(|before| complaint.contains(&format!("{before}{name}'")));
    let position = names.iter().position(is_named).unwrap_or(names.len() / 2);
    [&names[..position], &names[position..=position], &names[position + 1..]]
}

/// How far a failure is followed.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Depth {
    /// To the first disagreement, which may yet turn out to depend on an address.
    Glance,
    Verdict,
    Blame,
}

/// One program, compiled one way.
#[derive(Clone, Copy)]
pub(crate) struct Job<'a> {
    pub(crate) compiler: &'a Compiler,
    pub(crate) unit: &'a Unit,
    pub(crate) strategy: &'a Strategy,
    pub(crate) inputs: &'a Inputs,
}

impl Job<'_> {
    /// A run for each of `names`. Where the compiler fails on the whole, it gets ever smaller parts.
    fn run_all(self, names: &[String], runner: &mut Runner) -> Result<Vec<Run>> {
        if names.is_empty() {
            return Ok(Vec::new());
        }
        match self.compiler.compile(self.unit, self.strategy) {
            Ok(build) => {
                let standard = self.standard(&build);
                Ok(names.iter().map(|name| self.judge(name, &standard, &build, runner, Depth::Verdict)).collect())
            }
            Err(Refusal::Verdict(verdict)) if self.is_divisible() => {
                let mut runs = Vec::new();
                for part in divided(names, &verdict).into_iter().filter(|part| !part.is_empty()) {
                    let unit = self.unit.only(part)?;
                    match (Job { unit: &unit, ..self }, part) {
                        (job, [name]) => runs.push(job.run(name, runner, Depth::Verdict)?),
                        (job, _) => runs.extend(job.run_all(part, runner)?),
                    }
                }
                Ok(runs)
            }
            Err(refusal) => refusal.into_verdict().map(|verdict| vec![Run::new(self.strategy, verdict); names.len()]),
        }
    }

    fn is_divisible(self) -> bool {
        self.unit.module.functions.len() > 1
    }

    fn alone(self, name: &str, work: impl FnOnce(Job) -> Result<Run>) -> Result<Run> {
        let unit = self.is_divisible().then(|| self.unit.only(&[name])).transpose()?;
        work(Job { unit: unit.as_ref().unwrap_or(self.unit), ..self })
    }

    pub(crate) fn run(self, name: &str, runner: &mut Runner, depth: Depth) -> Result<Run> {
        match self.compiler.compile(self.unit, self.strategy) {
            Ok(build) => Ok(self.judge(name, &self.standard(&build), &build, runner, depth)),
            Err(refusal) => refusal.into_verdict().map(|verdict| Run::new(self.strategy, verdict)),
        }
    }

    /// The run of a function that has failed, with its blame. It is compiled by itself if it fails that way too.
    pub(crate) fn investigate(self, name: &str, runner: &mut Runner) -> Result<Run> {
        let alone = self.alone(name, |job| job.run(name, runner, Depth::Blame))?;
        if alone.failure().is_some() || !self.is_divisible() { Ok(alone) } else { self.run(name, runner, Depth::Blame) }
    }

    /// Why a finding does not count, if the baseline does not get the function right either.
    pub(crate) fn excuse(self, baseline: &Compiler, name: &str, runner: &mut Runner) -> Option<Reason> {
        match (Job { compiler: baseline, ..self })
            .alone(name, |job| job.run(name, runner, Depth::Verdict))
            .map(|run| run.verdict)
        {
            Ok(Verdict::Clean { .. }) => None,
            Ok(Verdict::Finding(failure)) => Some(Reason::Baseline(failure.message)),
            Ok(Verdict::Inconclusive(reason)) => Some(Reason::Baseline(reason.to_string())),
            Err(error) => Some(Reason::Baseline(error.to_string())),
        }
    }

    pub(crate) fn program(self, module: Arc<Module>, build: &Build) -> Arc<Program> {
        Arc::new(Program::new(module, build.target, build.scratch, self.compiler.release()))
    }

    pub(crate) fn judge(
        self,
        name: &str,
        standards: &Standards,
        build: &Build,
        runner: &mut Runner,
        depth: Depth,
    ) -> Run {
        let (standard, origin, index) = match standards.of(name) {
            Ok(found) => found,
            Err(reason) => return Run::new(self.strategy, Verdict::Inconclusive(reason)),
        };
        let mut subject = Subject::new(standard.clone(), index, self.inputs.clone());
        subject.confirms = depth != Depth::Glance;
        let (verdict, evidence) = subject.judge(runner, build);
        let llc = self.compiler.llc().filter(|_| evidence.is_some() && depth != Depth::Glance);
        if let Some(reason) = llc.and_then(|llc| llc.excuse_lost_descriptor(self.unit, self.strategy, name)) {
            return Run::new(self.strategy, Verdict::Inconclusive(reason));
        }
        Run {
            reference: Some(origin),
            is_hashed: matches!(standard, Standard::Reference(program) if program.has_opaque_instructions()),
            unreached_blocks: subject.unreached_blocks(),
            blame: evidence
                .filter(|_| depth == Depth::Blame)
                .and_then(|evidence| blame::blame(self, &subject, build, &evidence, runner)),
            ..Run::new(self.strategy, verdict)
        }
    }
}
