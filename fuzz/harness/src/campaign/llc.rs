//! Cases for llc. It is slow to start, so many programs share a module, which is split where llc fails on it.

use super::Tally;
use super::builtin::random_config;
use super::search::{Search, instruction_count};
use super::steering::{self, Trait};
use super::tracing::Suspect;
use crate::blame::signature;
use crate::check::Run;
use crate::compiler::{Build, Refusal, Strategy, Unit};
use crate::error::Result;
use crate::job::{Depth, Job};
use crate::llc::Llc;
use crate::oracle::{Inputs, Runner};
use crate::source::{Language, Source};
use crate::verdict::{Failure, Kind, Reason, Verdict};
use lanefuzz_generate::{Config, Program as Generated, generate_seeded, link, link_ir};
use lanefuzz_mir::Stage;
use rand::Rng;
use rustc_hash::FxHashSet;
use std::ops::Range;
use std::time::{Duration, Instant};

/// Programs in a module.
pub(super) const BATCH: u64 = 96;
const INPUTS: u32 = 8;
/// A module gets this part of llc's time limit, which is several times what it needs. A program that seems to hang is
/// later given the whole limit by itself.
const IMPATIENCE: u32 = 4;
/// A cause that this many programs have met is steered away from.
const FREQUENT: u64 = 3;

struct Case {
    number: u64,
    generated: Generated,
    traits: FxHashSet<Trait>,
    inputs: Inputs,
}

/// A case that failed.
struct Failed<'a> {
    case: &'a Case,
    failure: Failure,
    /// The cases that it was compiled with, itself among them.
    neighbours: Vec<&'a Case>,
    cause: Option<String>,
}

struct Batch<'a> {
    search: &'a Search<'a>,
    llc: Llc,
    stage: Stage,
    strategy: Strategy,
    runner: &'a mut Runner,
    tally: &'a mut Tally,
    failed: Vec<Failed<'a>>,
}

pub(super) fn run(
    search: &Search,
    llc: &Llc,
    numbers: Range<u64>,
    runner: &mut Runner,
    tally: &mut Tally,
) -> Result<Vec<Suspect>> {
    let random = &mut search.campaign.random(!numbers.start);
    let mut config = random_config(&search.targets, &search.campaign.stages, random);
    // llc's time grows faster than a program's size, and in a small program one bug seldom hides another.
    config.size = [30, 60, 60, 120][random.random_range(..4usize)];
    config.has_budgets = true;
    // A baseline must take the program too.
    config.release =
        search.campaign.baseline.as_ref().map_or(llc.release(), |baseline| baseline.release().min(llc.release()));
    let cases: Vec<Case> = numbers.map(|number| case(search, number, config.clone())).collect();
    let start = if config.stage == Stage::Generic { &[] } else { cases[0].generated.start_flags };
    let base = llc.in_scratch_mode(
        Strategy::new(config.target, start.iter().map(|&flag| flag.to_owned()).collect()),
        config.scratch,
    );
    let strategy = llc.random_strategy(&unit(&[&cases[0]], config.stage)?, base, random);
    let llc = llc.clone().with_timeout(llc.timeout() / IMPATIENCE);
    let mut batch = Batch { search, llc, stage: config.stage, strategy, runner, tally, failed: Vec::new() };
    batch.run(cases.iter().collect())?;
    batch.tally.simulated += std::mem::take(&mut batch.runner.simulated);
    // With a baseline, a failure is no duplicate until the baseline has been tried on it.
    if search.campaign.time.is_some() && search.campaign.baseline.is_none() {
        batch.name_causes()?;
    }
    if search.campaign.time.is_some() {
        cases.iter().for_each(|case| search.steering.learn(&case.traits, batch.is_wasted(case)));
    }
    Ok(batch.failed.iter().map(|failed| batch.suspect(failed)).collect())
}

/// The first program of the case's own sequence that steering lets through. Until it has learnt something, that is the
/// first of all.
fn case(search: &Search, number: u64, mut config: Config) -> Case {
    let random = &mut search.campaign.random(number);
    config.prefix = prefix(number);
    loop {
        let generated = generate_seeded(random.random(), &config);
        let (traits, seed) = (steering::traits(&generated.module, &config), random.random());
        if random.random_bool(search.steering.chance(&traits)) {
            return Case { number, generated, traits, inputs: Inputs { seed, count: INPUTS, ..Inputs::default() } };
        }
    }
}

fn prefix(number: u64) -> String {
    format!("case{number}_")
}

fn source(cases: &[&Case], stage: Stage) -> Source {
    let programs = cases.iter().map(|case| &case.generated);
    match link_ir(programs.clone()).filter(|_| stage == Stage::Generic) {
        Some(text) => Source::new("generated.ll", Language::Ir, &text),
        None => Source::of_module("generated.mir", &link(programs)),
    }
}

fn unit(cases: &[&Case], stage: Stage) -> Result<Unit> {
    match stage {
        Stage::Generic => Unit::parse(&source(cases, stage)),
        _ => Ok(Unit::of_module("generated.mir", link(cases.iter().map(|case| &case.generated)))),
    }
}

impl<'a> Batch<'a> {
    /// llc stops at the first function that it fails on. The programs before that one are likely to be good, and wait
    /// to be compiled all together.
    fn run(&mut self, mut untried: Vec<&'a Case>) -> Result<()> {
        let mut passed = Vec::new();
        while !untried.is_empty() && !self.search.is_over() {
            let Some(verdict) = self.try_together(&untried)? else { break };
            let message = format!("{verdict:?}");
            let named = untried.iter().position(|case| message.contains(&prefix(case.number)));
            match named.or((untried.len() == 1).then_some(0)) {
                Some(position) => {
                    self.record(untried[position], verdict, &untried);
                    let after = untried.split_off(position + 1);
                    passed.extend(&untried[..position]);
                    untried = after;
                }
                None => self.run(untried.split_off(untried.len() / 2))?,
            }
        }
        if passed.is_empty() { Ok(()) } else { self.run(passed) }
    }

    /// Judges the cases, or else gives the reason why llc made no code for them.
    fn try_together(&mut self, cases: &[&'a Case]) -> Result<Option<Verdict>> {
        let unit = unit(cases, self.stage)?;
        match self.llc.compile(&unit, &self.strategy) {
            Ok(build) => {
                let runs = self.judge(cases, &unit, &build, Depth::Verdict);
                cases.iter().zip(runs).for_each(|(case, run)| self.record(case, run.verdict, cases));
                Ok(None)
            }
            Err(Refusal::Error(crate::Error::Input(message))) => {
                Ok(Some(Verdict::Inconclusive(Reason::Unsupported(message))))
            }
            Err(refusal) => refusal.into_verdict().map(Some),
        }
    }

    fn judge(&mut self, cases: &[&Case], unit: &Unit, build: &Build, depth: Depth) -> Vec<Run> {
        let compiler = &self.search.campaign.compiler;
        let job = Job { compiler, unit, strategy: &self.strategy, inputs: &cases[0].inputs };
        let standard = job.standard(build);
        let judge = |case: &&Case| {
            Job { inputs: &case.inputs, ..job }.judge(&case.generated.entry, &standard, build, self.runner, depth)
        };
        cases.iter().map(judge).collect()
    }

    fn record(&mut self, case: &'a Case, verdict: Verdict, neighbours: &[&'a Case]) {
        self.tally.cases += 1;
        self.tally.count(&verdict, instruction_count(&case.generated.module));
        if let Verdict::Finding(failure) = verdict {
            self.failed.push(Failed { case, failure: *failure, neighbours: neighbours.to_vec(), cause: None });
        }
    }

    /// Blames all the wrong code at once, in a module of its own, so that one run of llc gives the MIR for all of it.
    fn name_causes(&mut self) -> Result<()> {
        let (mut wrong, mut failed): (Vec<_>, Vec<_>) =
            self.failed.drain(..).partition(|failed| failed.failure.kind.is_wrong_code());
        failed.iter_mut().for_each(|failed| failed.cause = Some(signature(&failed.failure, None)));
        if !wrong.is_empty() && self.search.can_afford(Duration::ZERO) {
            let (started, cases) = (Instant::now(), wrong.iter().map(|failed| failed.case).collect::<Vec<_>>());
            let unit = unit(&cases, self.stage)?;
            if let Ok(build) = self.llc.compile(&unit, &self.strategy) {
                let runs = self.judge(&cases, &unit, &build, Depth::Blame);
                wrong.iter_mut().zip(runs).for_each(|(failed, run)| failed.cause = run.signature());
            }
            self.search.state().tracing += started.elapsed();
        }
        self.failed = wrong.into_iter().chain(failed).collect();
        Ok(())
    }

    /// Whether the case taught nothing new. A hang is so dear that it counts from the first.
    fn is_wasted(&self, case: &Case) -> bool {
        let is_stale = |failed: &Failed| {
            failed.failure.kind == Kind::Timeout
                || failed.cause.as_ref().is_none_or(|cause| self.search.count_of(cause) >= FREQUENT)
        };
        self.failed.iter().any(|failed| failed.case.number == case.number && is_stale(failed))
    }

    fn suspect(&self, Failed { case, failure, neighbours, cause }: &Failed) -> Suspect {
        // A crash may depend on what came before. So may code, but only from LLVM IR.
        let may_need_them = self.stage == Stage::Generic || !failure.kind.is_wrong_code();
        let together = (neighbours.len() > 1 && may_need_them).then(|| source(neighbours, self.stage));
        Suspect {
            case: case.number,
            instructions: instruction_count(&case.generated.module),
            sources: [source(&[case], self.stage)].into_iter().chain(together).collect(),
            function: case.generated.entry.clone(),
            strategy: self.strategy.clone(),
            inputs: case.inputs.clone(),
            failure: failure.clone(),
            cause: cause.clone(),
        }
    }
}
