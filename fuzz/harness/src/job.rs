//! One program under one strategy: compiles it, and judges its functions.

use crate::blame;
use crate::check::Run;
use crate::compiler::{Build, Compiler, Refusal, Strategy, Unit};
use crate::error::{Error, Result};
use crate::oracle::{Inputs, Runner, Standard, Subject};
use crate::standard::Standards;
use crate::verdict::{Reason, Verdict};
use lanefuzz_mir::Module;
use lanefuzz_reference::Program;
use std::sync::Arc;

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
    pub(crate) fn run_all(self, names: &[String], runner: &mut Runner) -> Result<Vec<Run>> {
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
                for part in divided(names, &verdict) {
                    match part {
                        [] => {}
                        [name] => runs.push(self.alone(name, runner, Depth::Verdict)?),
                        _ => runs.extend(self.apart(part, |job| job.run_all(part, runner))?),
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

    /// Does `work` with only these functions and their callees. The compiler took the whole, so if it rejects the part,
    /// the input is not to blame.
    fn apart(self, names: &[impl AsRef<str>], work: impl FnOnce(Job) -> Result<Vec<Run>>) -> Result<Vec<Run>> {
        match self.unit.only(names).and_then(|unit| work(Job { unit: &unit, ..self })) {
            Err(Error::Input(message)) => {
                let reason =
                    Reason::Unsupported(format!("it cannot be compiled without the other functions: {message}"));
                Ok(vec![Run::new(self.strategy, Verdict::Inconclusive(reason)); names.len()])
            }
            runs => runs,
        }
    }

    fn alone(self, name: &str, runner: &mut Runner, depth: Depth) -> Result<Run> {
        if !self.is_divisible() {
            return self.run(name, runner, depth);
        }
        Ok(self.apart(&[name], |job| Ok(vec![job.run(name, runner, depth)?]))?.remove(0))
    }

    pub(crate) fn run(self, name: &str, runner: &mut Runner, depth: Depth) -> Result<Run> {
        match self.compiler.compile(self.unit, self.strategy) {
            Ok(build) => Ok(self.judge(name, &self.standard(&build), &build, runner, depth)),
            Err(refusal) => refusal.into_verdict().map(|verdict| Run::new(self.strategy, verdict)),
        }
    }

    /// The run of a function that has failed, with its blame. It is compiled by itself if it fails that way too.
    pub(crate) fn investigate(self, name: &str, runner: &mut Runner) -> Result<Run> {
        let alone = self.alone(name, runner, Depth::Blame)?;
        if alone.failure().is_some() || !self.is_divisible() { Ok(alone) } else { self.run(name, runner, Depth::Blame) }
    }

    /// Why a finding does not count, if the baseline does not get the function right either.
    pub(crate) fn excuse(self, baseline: &Compiler, name: &str, runner: &mut Runner) -> Option<Reason> {
        match (Job { compiler: baseline, ..self }).alone(name, runner, Depth::Verdict).map(|run| run.verdict) {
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

/// `names` in parts, one of which is a single function: the one that the compiler's `complaint` names, or else the middle one.
fn divided<'n>(names: &'n [String], complaint: &Verdict) -> [&'n [String]; 3] {
    let complaint = format!("{complaint:?}");
    let is_named = |name: &String| ["'", "'@"].iter().any(|before| complaint.contains(&format!("{before}{name}'")));
    let position = names.iter().position(is_named).unwrap_or(names.len() / 2);
    [&names[..position], &names[position..=position], &names[position + 1..]]
}
