//! What a campaign did.

use crate::error::Result;
use crate::stored;
use crate::verdict::{Kind, Verdict};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

const FORMAT: u32 = 1;
const FILE: &str = "campaign.json";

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

    /// Counts a run that had failed as `verdict` instead.
    pub(super) fn recount(&mut self, verdict: &Verdict) {
        (self.runs, self.failed) = (self.runs - 1, self.failed - 1);
        self.count(verdict, 0);
    }

    pub(crate) fn add(&mut self, other: Tally) {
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
    /// Whether the program that is kept has been reduced.
    pub is_reduced: bool,
    /// Whether a known-findings file lists it.
    pub is_known: bool,
}

/// Where a campaign that was cut short takes up again.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Position {
    pub(super) identity: String,
    /// Every batch before this one is counted, and so are those in `beyond`.
    pub(super) done: u64,
    pub(super) beyond: BTreeSet<u64>,
}

/// The contents of a campaign's `campaign.json`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Summary {
    format: u32,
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
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) unfinished: Option<Position>,
}

impl Summary {
    pub(crate) fn new(compiler: String, seed: u64) -> Summary {
        Summary {
            format: FORMAT,
            compiler,
            seed,
            seconds: 0.0,
            tally: Tally::default(),
            findings: Vec::new(),
            unfinished: None,
        }
    }

    /// Reads the summary of the campaign in `folder`, which may have been moved since.
    pub fn load(folder: &Path) -> Result<Summary> {
        let mut summary: Summary = stored::read(&folder.join(FILE), FORMAT)?;
        summary
            .findings
            .iter_mut()
            .for_each(|found| found.path = folder.join("findings").join(found.path.file_name().unwrap_or_default()));
        Ok(summary)
    }

    pub(crate) fn is_in(folder: &Path) -> bool {
        folder.join(FILE).is_file()
    }

    pub(crate) fn save(&self, folder: &Path) -> Result<()> {
        stored::write(&folder.join(FILE), &stored::text(self))
    }

    /// Adds another campaign or shard, which ran beside this one.
    pub(crate) fn absorb(&mut self, other: Summary) {
        if !self.compiler.split(", ").any(|compiler| compiler == other.compiler) {
            self.compiler += &format!(", {}", other.compiler);
        }
        (self.seconds, self.unfinished) = (self.seconds.max(other.seconds), None);
        self.tally.add(other.tally);
        for found in other.findings {
            self.merge(found);
        }
    }

    /// Counts `found`, and says whether it is now the case that is kept for its cause.
    pub(crate) fn merge(&mut self, found: Found) -> bool {
        match self.findings.binary_search_by(|known| known.signature.cmp(&found.signature)) {
            Err(position) => self.findings.insert(position, found),
            Ok(position) => {
                let known = &mut self.findings[position];
                (known.count, known.first_seconds) =
                    (known.count + found.count, known.first_seconds.min(found.first_seconds));
                if known.rank() <= found.rank() {
                    return false;
                }
                *known = Found { count: known.count, first_seconds: known.first_seconds, ..found };
            }
        }
        true
    }
}

impl Found {
    /// The lowest is kept.
    fn rank(&self) -> (bool, u64, u64) {
        (!self.is_reduced, self.instructions, self.case)
    }
}
