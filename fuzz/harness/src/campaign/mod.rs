//! Verifies generated programs on all cores.
//!
//! A case depends only on the seed and its number, and the finding kept for a cause is its smallest case. So the
//! same cases give the same findings, whatever the number of threads or shards.

mod builtin;
mod llc;
mod search;
mod steering;
mod summary;
mod tracing;
mod triage;

pub use builtin::fuzz_one;
pub use summary::{Found, PathCounts, Summary, Tally};

use crate::compiler::Compiler;
use crate::error::{Error, Result};
use crate::input::hash;
use lanefuzz_isa::Target;
use lanefuzz_mir::Stage;
use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus;
use search::Search;
use std::path::PathBuf;
use std::str::FromStr;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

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

    /// Runs it, or what is left of it if the same campaign was cut short in this folder. Each finding is on disk as
    /// soon as it is made, and `campaign.json` is never more than a few seconds behind.
    pub fn run(&self, progress: Progress) -> Result<Summary> {
        std::fs::create_dir_all(&self.out).map_err(Error::file(&self.out))?;
        crate::stored::recover(&self.out.join("findings"))?;
        let search = Search::new(self, self.known_targets()?)?;
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.jobs).build();
        let pool = pool.map_err(|error| Error::Usage(error.to_string()))?;
        let work = |_: rayon::BroadcastContext| {
            search.work(progress).inspect_err(|_| self.stop.store(true, Ordering::Relaxed))
        };
        pool.broadcast(work).into_iter().collect::<Result<()>>()?;
        pool.install(|| search.finish())
    }

    /// All that decides which cases are run, and how.
    fn identity(&self, targets: &[Target]) -> String {
        let (compiler, baseline) = (self.compiler.describe(), self.baseline.as_ref().map(Compiler::describe));
        let targets: Vec<String> = targets.iter().map(Target::to_string).collect();
        let Campaign { seed, stages, cases, time, shard, .. } = self;
        format!(
            "{compiler} {baseline:?} {targets:?} {stages:?} {seed} {cases:?} {time:?} {}/{}",
            shard.index, shard.count
        )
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
