//! What a campaign did.

use crate::verdict::{Kind, Verdict};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::PathBuf;

pub(super) const FORMAT: u32 = 1;

/// How often the built-in backend took one spill or frame path.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PathCounts {
    /// In the code.
    pub emitted: u64,
    /// In the simulator.
    pub executed: u64,
    /// In the simulator, with some lanes on and some off.
    pub partial: u64,
}

impl PathCounts {
    /// Adds `other` to this.
    pub fn add(&mut self, other: PathCounts) {
        self.emitted += other.emitted;
        self.executed += other.executed;
        self.partial += other.partial;
    }
}

/// Counts that add up over cases.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Tally {
    /// Programs generated.
    pub cases: u64,
    /// Programs compiled one way and simulated.
    pub runs: u64,
    /// Instructions of input MIR, summed over runs.
    pub instructions: u64,
    /// Wave-instructions that the simulator executed.
    pub simulated: u64,
    /// Runs that proved nothing.
    pub inconclusive: u64,
    /// Those runs by the name of their reason, each with its count and one example.
    pub reasons: BTreeMap<String, (u64, String)>,
    /// Runs that failed, duplicates included.
    pub failed: u64,
    /// Failed runs that looked like a known finding, and were not traced to their cause for lack of time.
    pub untraced: u64,
    /// For each processor, the counts of each path of the built-in backend.
    pub paths: BTreeMap<String, BTreeMap<String, PathCounts>>,
}

impl Tally {
    pub(super) fn count(&mut self, verdict: &Verdict, instructions: u64) {
        self.runs += 1;
        self.instructions += instructions;
        match verdict {
            Verdict::Clean { .. } => {}
            Verdict::Finding(_) => self.failed += 1,
            Verdict::Inconclusive(reason) => {
                self.inconclusive += 1;
                self.reasons.entry(reason.name().to_owned()).or_insert_with(|| (0, reason.to_string())).0 += 1;
            }
        }
    }

    pub(super) fn add(&mut self, other: Tally) {
        self.cases += other.cases;
        self.runs += other.runs;
        self.instructions += other.instructions;
        self.simulated += other.simulated;
        self.inconclusive += other.inconclusive;
        self.failed += other.failed;
        self.untraced += other.untraced;
        for (name, (count, example)) in other.reasons {
            self.reasons.entry(name).or_insert((0, example)).0 += count;
        }
        for (processor, paths) in other.paths {
            let sums = self.paths.entry(processor).or_default();
            paths.into_iter().for_each(|(path, counts)| sums.entry(path).or_default().add(counts));
        }
    }

    /// The counts of each path, over all processors.
    pub fn path_totals(&self) -> BTreeMap<&str, PathCounts> {
        let mut totals = BTreeMap::<&str, PathCounts>::new();
        self.paths.values().flatten().for_each(|(path, counts)| totals.entry(path).or_default().add(*counts));
        totals
    }
}

/// One cause that a campaign met.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Found {
    /// The kind.
    pub kind: Kind,
    /// The name of the cause.
    pub signature: String,
    /// The finding's folder.
    pub path: PathBuf,
    /// How many programs met it.
    pub count: u64,
    /// The seconds from the start of the campaign to the first of them.
    pub first_seconds: f64,
    /// The case that is kept, which is the smallest.
    pub case: u64,
    /// Its instructions, before reduction.
    pub instructions: u64,
}

/// The contents of a campaign's `campaign.json`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Summary {
    pub(super) format: u32,
    /// The compiler and its version.
    pub compiler: String,
    /// The seed.
    pub seed: u64,
    /// The time on the clock.
    pub seconds: f64,
    /// The counts.
    #[serde(flatten)]
    pub tally: Tally,
    /// The causes, in the order of their signatures.
    pub findings: Vec<Found>,
}
