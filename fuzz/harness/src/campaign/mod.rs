//! Verifies generated programs on all cores.
//!
//! A case depends only on the seed and its number, and the finding kept for a cause is its smallest case. So the
//! same cases give the same findings, whatever the number of threads or shards.

mod builtin;
mod llc;
mod summary;

pub use builtin::fuzz_one;
pub use summary::{Found, PathCounts, Summary, Tally};

use crate::check::Job;
use crate::compiler::{Compiler, Strategy, Unit};
use crate::error::{Error, Result};
use crate::finding::Finding;
use crate::input::hash;
use crate::oracle::{Inputs, Runner};
use crate::source::Source;
use crate::verdict::{Failure, Verdict};
use lanefuzz_isa::Target;
use lanefuzz_mir::{Function, Module, Stage};
use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus;
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::str::FromStr;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::{Duration, Instant};

/// The share of a timed campaign that may go into tracing failures that look like known ones.
const TRACING_SHARE: f64 = 0.25;
/// This many failures of each look are always traced.
const ALWAYS_TRACED: u64 = 3;

/// One of several parts of a campaign, which need no coordination.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    index: u64,
    count: u64,
}

/// `I/N`. Shards may be counted from 0 or from 1: `N/N` is `0/N`.
impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Shard, String> {
        match text.split_once('/').and_then(|(index, count)| Some((index.parse::<u64>().ok()?, count.parse().ok()?))) {
            Some((index, count)) if count > 0 && index <= count => Ok(Shard { index: index % count, count }),
            _ => Err("expected I/N with I at most N, such as 2/8".to_owned()),
        }
    }
}

/// What a campaign is to do.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Campaign {
    /// The compiler under test.
    pub compiler: Compiler,
    /// With a baseline, only what it gets right counts as a finding.
    pub baseline: Option<Compiler>,
    /// The targets. With none, all that the compiler knows.
    pub targets: Vec<Target>,
    /// The stages of the programs. For llc, generic programs go in as LLVM IR.
    pub stages: Vec<Stage>,
    /// The seed.
    pub seed: u64,
    /// Stops after this many cases, counted over all shards.
    pub cases: Option<u64>,
    /// Stops after this long.
    pub time: Option<Duration>,
    /// The part of the cases to run.
    pub shard: Shard,
    /// The number of threads. With 0, one for each core.
    pub jobs: usize,
    /// Whether findings are reduced.
    pub reduce: bool,
    /// The folder for the summary and the findings.
    pub out: PathBuf,
    /// Set this to stop after the cases in progress.
    pub stop: Arc<AtomicBool>,
}

/// Called after each case, with the counts so far and the number of causes found.
pub type Progress<'a> = &'a (dyn Fn(&Tally, usize) + Sync);

/// A run that failed, before it is traced to its cause.
struct Suspect {
    case: u64,
    instructions: u64,
    /// The program alone, then with the others that it was compiled with.
    sources: Vec<Source>,
    function: String,
    strategy: Strategy,
    inputs: Inputs,
    failure: Failure,
}

/// What the threads share.
struct Shared<'a> {
    campaign: &'a Campaign,
    targets: Vec<Target>,
    started: Instant,
    next: AtomicU64,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    tally: Tally,
    found: BTreeMap<String, Found>,
    /// How many failures had each signature before blame, and the time spent on blame.
    looks: BTreeMap<String, u64>,
    tracing: Duration,
}

impl Campaign {
    /// A campaign with no end, over all targets and stages.
    pub fn new(compiler: Compiler, out: impl Into<PathBuf>) -> Campaign {
        Campaign {
            compiler,
            baseline: None,
            targets: Vec::new(),
            stages: vec![Stage::Generic, Stage::Selected, Stage::Allocated],
            seed: 0,
            cases: None,
            time: None,
            shard: Shard { index: 0, count: 1 },
            jobs: 0,
            reduce: true,
            out: out.into(),
            stop: Arc::default(),
        }
    }

    /// Runs it. Each finding is on disk as soon as it is made, and `campaign.json` at the end.
    pub fn run(&self, progress: Progress) -> Result<Summary> {
        std::fs::create_dir_all(&self.out).map_err(Error::file(&self.out))?;
        let shared = Shared {
            campaign: self,
            targets: self.known_targets()?,
            started: Instant::now(),
            next: AtomicU64::new(0),
            state: Mutex::default(),
        };
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(self.jobs)
            .build()
            .map_err(|error| Error::Usage(error.to_string()))?;
        let work = |_: rayon::BroadcastContext| {
            shared.work(progress).inspect_err(|_| self.stop.store(true, Ordering::Relaxed))
        };
        pool.broadcast(work).into_iter().collect::<Result<()>>()?;
        let seconds = shared.started.elapsed().as_secs_f64();
        let State { tally, found, .. } = std::mem::take(&mut *shared.state());
        let (compiler, findings) = (self.compiler.describe(), found.into_values().collect());
        let summary = Summary { format: summary::FORMAT, compiler, seed: self.seed, seconds, tally, findings };
        crate::stored::write(&self.out.join("campaign.json"), &crate::stored::text(&summary))?;
        Ok(summary)
    }

    fn known_targets(&self) -> Result<Vec<Target>> {
        let llcs = || [Some(&self.compiler), self.baseline.as_ref()].into_iter().flatten().filter_map(Compiler::llc);
        let ignorant = |target: &Target| llcs().find(|llc| !llc.knows(target.processor));
        match self.targets.iter().find_map(|target| Some((target, ignorant(target)?))) {
            Some((target, llc)) => {
                Err(Error::Usage(format!("LLVM {} does not know {}", llc.version(), target.processor)))
            }
            None if self.targets.is_empty() => Ok(Target::all()
                .filter(|target| target.processor.base() == target.processor && ignorant(target).is_none())
                .collect()),
            None => Ok(self.targets.clone()),
        }
    }

    fn random(&self, case: u64) -> Xoshiro256PlusPlus {
        Xoshiro256PlusPlus::seed_from_u64(hash(self.seed, case))
    }
}

fn instruction_count(module: &Module) -> u64 {
    module.functions.iter().flat_map(Function::instrs).count() as u64
}

impl Shared<'_> {
    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
    }

    fn is_over(&self) -> bool {
        self.campaign.stop.load(Ordering::Relaxed)
            || self.campaign.time.is_some_and(|time| self.started.elapsed() >= time)
    }

    /// One thread's loop. It takes a batch of cases at a time.
    fn work(&self, progress: Progress) -> Result<()> {
        let (campaign, mut runner) = (self.campaign, Runner::default());
        let size = if campaign.compiler.llc().is_some() { llc::BATCH } else { builtin::BATCH };
        while !self.is_over() {
            let first =
                (self.next.fetch_add(1, Ordering::Relaxed) * campaign.shard.count + campaign.shard.index) * size;
            let cases = first..campaign.cases.unwrap_or(u64::MAX).min(first + size);
            if cases.is_empty() {
                break;
            }
            let mut tally = Tally { cases: cases.end - cases.start, ..Tally::default() };
            let suspects = match &campaign.compiler {
                Compiler::Builtin(plant) => builtin::run(self, *plant, cases, &mut runner, &mut tally)?,
                Compiler::Llc(llc) => llc::run(self, llc, cases, &mut runner, &mut tally)?,
            };
            for suspect in suspects {
                self.pursue(suspect, &mut runner, &mut tally)?;
            }
            let mut state = self.state();
            state.tally.add(tally);
            progress(&state.tally, state.found.len());
        }
        Ok(())
    }

    /// Whether to trace a failure. A count of cases must give the same findings every time, so then all are traced.
    fn is_worth_tracing(&self, failure: &Failure) -> bool {
        let mut state = self.state();
        let seen = state.looks.entry(crate::blame::signature(failure, None)).or_default();
        *seen += 1;
        let budget = self.started.elapsed().mul_f64(TRACING_SHARE * rayon::current_num_threads() as f64);
        *seen == 1
            || self.campaign.time.is_none()
            || !self.is_over() && (*seen <= ALWAYS_TRACED || state.tracing < budget)
    }

    /// Runs a failure again from its text, as a replay will, and keeps it if it is new or smaller.
    fn pursue(&self, suspect: Suspect, runner: &mut Runner, tally: &mut Tally) -> Result<()> {
        if !self.is_worth_tracing(&suspect.failure) {
            tally.untraced += 1;
            return Ok(());
        }
        let (campaign, started) = (self.campaign, Instant::now());
        let mut outcome = Verdict::Inconclusive(crate::Reason::Unsupported(format!(
            "this did not fail again from its text: {}",
            suspect.failure.message
        )));
        for source in &suspect.sources {
            let unit = Unit::parse(source)?;
            let job =
                Job { compiler: &campaign.compiler, unit: &unit, strategy: &suspect.strategy, inputs: &suspect.inputs };
            let run = job.investigate(&suspect.function, runner)?;
            let Some(finding) = Finding::new(&campaign.compiler, source, &suspect.function, &suspect.inputs, run)
            else {
                continue;
            };
            outcome =
                match campaign.baseline.as_ref().and_then(|baseline| job.excuse(baseline, &suspect.function, runner)) {
                    Some(reason) => Verdict::Inconclusive(reason),
                    None => self.keep(&suspect, &finding, source).map(|()| finding.run.verdict)?,
                };
            break;
        }
        // The run was counted as failed, and is now counted as what it turned out to be.
        (tally.runs, tally.failed) = (tally.runs - 1, tally.failed - 1);
        tally.count(&outcome, 0);
        self.state().tracing += started.elapsed();
        Ok(())
    }

    fn keep(&self, suspect: &Suspect, finding: &Finding, source: &Source) -> Result<()> {
        let path = self.campaign.out.join("findings").join(finding.folder_name());
        let (kind, signature, first_seconds) =
            (finding.kind, finding.signature.clone(), self.started.elapsed().as_secs_f64());
        let new = Found { kind, signature, path, count: 0, first_seconds, case: u64::MAX, instructions: u64::MAX };
        let mut state = self.state();
        let found = state.found.entry(new.signature.clone()).or_insert(new);
        found.count += 1;
        if (suspect.instructions, suspect.case) < (found.instructions, found.case) {
            (found.kind, found.instructions, found.case) = (kind, suspect.instructions, suspect.case);
            finding.save(&found.path, source, None, &self.campaign.compiler)?;
        }
        Ok(())
    }
}
