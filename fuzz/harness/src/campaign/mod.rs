//! Verifies generated programs on all cores.
//!
//! A case depends only on the seed and its number, and the finding kept for a cause is its smallest case. So the
//! same cases give the same findings, whatever the number of threads or shards.

mod baseline;
mod batched;
mod corpus;
mod cost;
mod earlier;
mod libfuzzer;
mod lifting;
mod proving;
mod scope;
mod search;
mod seeds;
mod single;
mod spread;
mod steering;
mod summary;
mod tally;
mod tracing;
mod triage;

pub use baseline::Comparison;
pub(crate) use corpus::copy_corpus;
pub use corpus::{Pruned, prune, prune_with_warnings};
pub use libfuzzer::fuzz_one;
pub use proving::{ProofCounts, Proofs};
pub use scope::Part;
pub use summary::{Found, Summary, Unmet};
pub use tally::{Cost, PathCounts, Tally};

use crate::compiler::{Compiler, LLC_AXES, Profile, is_for_debugging};
use crate::error::{Error, Result};
use crate::oracle::hash;
use crate::stored;
use crate::verdict::Strategy;
use lanefuzz_isa::Target;
use lanefuzz_mir::Stage;
use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus;
use rustc_hash::FxBuildHasher;
use search::Search;
use std::collections::BTreeSet;
use std::fs::{File, TryLockError};
use std::hash::BuildHasher;
use std::path::PathBuf;
use std::str::FromStr;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant, SystemTime};

const STAGES: [Stage; 3] = [Stage::Generic, Stage::Selected, Stage::Allocated];
/// How long a campaign waits for one that was killed a moment ago to let go of its folder.
const LOCK_PATIENCE: Duration = Duration::from_secs(2);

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

/// Which flags of LLVM's a campaign tries.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
#[non_exhaustive]
pub enum Flags {
    /// Those for debugging LLVM too.
    #[default]
    All,
    /// Only those that a front end may pass.
    Supported,
    /// None but those that say what the input is.
    None,
}

/// What a campaign is to do.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Campaign {
    /// The compiler under test.
    pub compiler: Compiler,
    /// With a baseline, only a cause that it does not have counts as a finding.
    pub baseline: Option<Compiler>,
    /// The targets. With none, all that the compiler knows.
    pub targets: Vec<Target>,
    /// The stages of the programs. A compiler that takes LLVM IR gets generic programs as that. With all three, it
    /// gets those that it can take.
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
    /// Which programs are proved as well as run.
    pub proofs: Proofs,
    /// Files of LLVM IR or MIR, or folders of them. If there are any, the cases are variations of these.
    pub seeds: Vec<PathBuf>,
    /// A working corpus to mutate, which is not changed.
    pub corpus: Option<PathBuf>,
    /// Whether programs that reach new paths are kept in the folder `corpus` below `out`.
    pub keeps_corpus: bool,
    /// Inputs of [`fuzz_one`]. If there are any, they are the cases, and the compiler must be the built-in backend.
    pub artifacts: Vec<Vec<u8>>,
    /// The folder for the summary and the findings.
    pub out: PathBuf,
    /// Whether a timed campaign traces every failure too. One that may end with only known findings must, to be clean.
    pub traces_all: bool,
    /// Signatures whose findings are only counted, and not reduced.
    pub known: BTreeSet<String>,
    /// Which flags of LLVM's are tried.
    pub flags: Flags,
    /// The command line that asked for it, for its reports.
    pub command: Option<String>,
    /// Set this to stop after the cases in progress.
    pub stop: Arc<AtomicBool>,
    /// A signature at whose first finding it stops.
    sought: Option<String>,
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
            stages: STAGES.to_vec(),
            seed: 0,
            cases: None,
            time: None,
            shard: Shard { index: 0, count: 1 },
            jobs: 0,
            reduce: true,
            proofs: Proofs::Some,
            seeds: Vec::new(),
            corpus: None,
            keeps_corpus: true,
            artifacts: Vec::new(),
            out: out.into(),
            traces_all: false,
            known: BTreeSet::new(),
            flags: Flags::All,
            command: None,
            stop: Arc::default(),
            sought: None,
        }
    }

    /// Runs it, or what is left of it if the same campaign was cut short in this folder. Each finding is on disk as
    /// soon as it is made, and `campaign.json` is never more than a few seconds behind.
    pub fn run(&self, progress: Progress) -> Result<Summary> {
        if !self.profile().counts_paths && !self.artifacts.is_empty() {
            return Err(Error::Usage("libFuzzer's inputs are for the built-in backend".into()));
        }
        let targets = self.known_targets()?;
        let stages = self.usable_stages()?;
        let _lock = self.claim_folder()?;
        stored::recover(&self.out.join("findings"))?;
        let search = Search::new(self, targets, stages)?;
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.jobs).build();
        let pool = pool.map_err(|error| Error::Usage(error.to_string()))?;
        let work = |_: rayon::BroadcastContext| {
            search.work(progress).inspect_err(|_| self.stop.store(true, Ordering::Relaxed))
        };
        pool.broadcast(work).into_iter().collect::<Result<()>>()?;
        pool.install(|| search.finish())
    }

    /// Two campaigns in one folder would overwrite each other's summary. A file system without locks is trusted.
    fn claim_folder(&self) -> Result<Option<File>> {
        std::fs::create_dir_all(&self.out).map_err(Error::file(&self.out))?;
        let (folder, started) = (File::open(&self.out).ok(), Instant::now());
        while let Some(Err(TryLockError::WouldBlock)) = folder.as_ref().map(File::try_lock) {
            if started.elapsed() > LOCK_PATIENCE {
                let advice = "another campaign is running here; give each campaign and shard an --out of its own";
                return Err(Error::Usage(format!("{}: {advice}", self.out.display())));
            }
            std::thread::sleep(LOCK_PATIENCE / 50);
        }
        Ok(folder)
    }

    /// All that decides which cases are run, and how. `corpus` names the programs that are given to mutate, and `shard`
    /// is the index of the shard, if that is to count.
    fn identity(&self, targets: &[Target], corpus: &[&String], shard: Option<u64>) -> String {
        let compiler = self.compiler.describe();
        let baseline = self.baseline.as_ref().map(Compiler::describe);
        let targets: Vec<String> = targets.iter().map(Target::to_string).collect();
        let Campaign { seed, stages, cases, time, shard: Shard { count, .. }, artifacts, .. } = self;
        let index = shard.map(|index| index.to_string()).unwrap_or_default();
        let has_files = !corpus.is_empty() || !artifacts.is_empty();
        let files =
            if has_files { format!(" {:x}", FxBuildHasher.hash_one((corpus, artifacts))) } else { String::new() };
        let flags = if self.flags == Flags::All { String::new() } else { format!(" {:?}", self.flags) };
        format!(
            "{compiler} {baseline:?} {targets:?} {stages:?} {seed} {cases:?} {time:?} {index}/{count}{files}{flags}"
        )
    }

    /// What its reports say of how it was run.
    fn part(&self, options: String) -> Part {
        let stages = self.stages.iter().filter(|_| self.stages != STAGES).map(|&stage| stage_name(stage).to_owned());
        Part {
            command: self.command.clone(),
            date: humantime::format_rfc3339_seconds(SystemTime::now()).to_string(),
            version: env!("CARGO_PKG_VERSION").to_owned(),
            options,
            shard: self.shard.index,
            shards: self.shard.count,
            asked_for: self.targets.iter().map(Target::to_string).chain(stages).collect(),
            is_counted: self.end() != u64::MAX,
            is_finished: false,
        }
    }

    /// Whether no failure may be left untraced. Beside a baseline, the only new cause may be any of them.
    fn must_trace_all(&self) -> bool {
        self.time.is_none() || self.traces_all || self.baseline.is_some()
    }

    /// Takes from a strategy that was drawn the flags that are not to be tried, or that the baseline lacks.
    fn restrict(&self, strategy: &mut Strategy) {
        strategy.flags.retain(|flag| self.baseline.iter().all(|baseline| baseline.under_test().has_flag(flag)));
        strategy.flags.retain(|flag| match self.flags {
            Flags::All => true,
            Flags::Supported => !is_for_debugging(flag),
            Flags::None => {
                LLC_AXES.iter().flat_map(|axis| axis.values).all(|value| !value.split(' ').any(|own| own == flag))
            }
        });
    }

    /// The number of the first case that is not to be run.
    fn end(&self) -> u64 {
        let artifacts = Some(self.artifacts.len() as u64).filter(|&count| count > 0);
        artifacts.into_iter().chain(self.cases).min().unwrap_or(u64::MAX)
    }

    fn profile(&self) -> Profile {
        self.compiler.under_test().profile()
    }

    /// The compiler and its baseline, which must both take each program.
    fn compilers(&self) -> impl Iterator<Item = &Compiler> {
        [&self.compiler].into_iter().chain(&self.baseline)
    }

    fn known_targets(&self) -> Result<Vec<Target>> {
        let check =
            |target: Target| self.compilers().try_for_each(|compiler| compiler.under_test().check_target(target));
        if !self.targets.is_empty() {
            self.targets.iter().copied().try_for_each(check)?;
            return Ok(self.targets.clone());
        }
        let known: Vec<Target> = Target::all().filter(|&target| check(target).is_ok()).collect();
        if known.is_empty() {
            return Err(Error::Tool(format!("{} lists no processor that the simulator has", self.compiler.describe())));
        }
        Ok(known)
    }

    fn usable_stages(&self) -> Result<Vec<Stage>> {
        let refuser = |stage: Stage| {
            self.compilers().find(|compiler| compiler.under_test().profile().language_for(stage).is_none())
        };
        match self.stages.iter().find_map(|&stage| refuser(stage)) {
            Some(compiler) if self.stages != STAGES => {
                Err(Error::Usage(format!("{} takes only LLVM IR, which is the stage `generic`", compiler.describe())))
            }
            _ => Ok(self.stages.iter().copied().filter(|&stage| refuser(stage).is_none()).collect()),
        }
    }

    fn random(&self, case: u64) -> Xoshiro256PlusPlus {
        Xoshiro256PlusPlus::seed_from_u64(hash(self.seed, case))
    }
}

fn stage_name(stage: Stage) -> &'static str {
    match stage {
        Stage::Generic => "generic",
        Stage::Selected => "selected",
        _ => "allocated",
    }
}
