//! What a campaign did.

use super::Tally;
use crate::error::{Error, Result};
use crate::stored;
use crate::verdict::Kind;
use serde::{Deserialize, Serialize, Serializer};
use std::collections::BTreeSet;
use std::fmt;
use std::path::{Path, PathBuf};

const FORMAT: u32 = 1;
const FILE: &str = "campaign.json";

/// One cause that a campaign met.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Found {
    /// The kind.
    pub kind: Kind,
    /// The name of the cause.
    pub signature: String,
    /// The finding's folder.
    #[serde(serialize_with = "lossily")]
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

/// JSON cannot hold a path that is not UTF-8. Only its last part is read back, and that is ASCII.
fn lossily<S: Serializer>(path: &Path, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(&path.display())
}

/// A known finding that a campaign did not meet.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Unmet {
    /// The name of the cause.
    pub signature: String,
    /// Whether its folder still fails for this cause, if it has one that can be replayed.
    pub reproduces: Option<bool>,
}

impl fmt::Display for Unmet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the known finding {} {}", self.signature, self.state())
    }
}

impl Unmet {
    pub(crate) fn state(&self) -> &'static str {
        match self.reproduces {
            None => "did not turn up",
            Some(true) => "did not turn up, but still reproduces",
            Some(false) => "no longer reproduces",
        }
    }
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
    /// The known findings that did not turn up.
    #[serde(default)]
    pub unmet: Vec<Unmet>,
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
            unmet: Vec::new(),
            unfinished: None,
        }
    }

    /// Reads the summary of the campaign in `folder`, which may have been moved since.
    pub fn load(folder: &Path) -> Result<Summary> {
        if folder.is_dir() && !Summary::is_in(folder) {
            return Err(Error::Input(format!("{}: there is no {FILE} here, so this is no campaign", folder.display())));
        }
        let mut summary: Summary = stored::read(&folder.join(FILE), FORMAT)?;
        summary
            .findings
            .iter_mut()
            .for_each(|found| found.path = folder.join("findings").join(found.path.file_name().unwrap_or_default()));
        Ok(summary)
    }

    /// Whether the campaign ran to its end. If not, running it again in the same folder resumes it.
    pub fn is_finished(&self) -> bool {
        self.unfinished.is_none()
    }

    pub(crate) fn is_in(folder: &Path) -> bool {
        folder.join(FILE).is_file()
    }

    pub(crate) fn save(&self, folder: &Path) -> Result<()> {
        stored::write(&folder.join(FILE), &stored::json(self))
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
