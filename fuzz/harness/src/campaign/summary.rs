//! What a campaign did.

use super::{Part, Tally};
use crate::error::{Error, Result};
use crate::finding::Finding;
use crate::program::Language;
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
    /// How it is known that the baseline has this cause too.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub old_because: Option<String>,
    /// The flags of the case that is kept which are only for debugging LLVM. Once it is reduced, it needs them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub debugging_flags: Vec<String>,
    /// Whether that case is MIR.
    #[serde(default)]
    pub is_mir: bool,
    /// The name of the cause in the list that comes with lanefuzz, if that is how it is known. A cause may have a few signatures.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub known_as: Option<String>,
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
    /// The baseline, with its version.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub baseline: Option<String>,
    /// The causes that the baseline has too. One has a folder only if the baseline got one of its programs right.
    #[serde(default)]
    pub old_causes: Vec<Found>,
    /// What earlier campaigns left in the folder, and this one did not meet.
    #[serde(default)]
    pub earlier: Vec<Found>,
    /// The findings whose folders are damaged or gone.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub lost: Vec<Found>,
    /// What was skipped, and what to do about it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
    /// How it was run. A merged campaign has one for each that went into it.
    #[serde(default)]
    pub parts: Vec<Part>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) is_merged: bool,
    /// [`Summary::gaps`] as of the last report, for scripts.
    #[serde(default)]
    gaps: Vec<String>,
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
            baseline: None,
            old_causes: Vec::new(),
            earlier: Vec::new(),
            lost: Vec::new(),
            warnings: Vec::new(),
            parts: Vec::new(),
            is_merged: false,
            gaps: Vec::new(),
            unfinished: None,
        }
    }

    /// Reads the summary of the campaign in `folder`, which may have been moved since.
    pub fn load(folder: &Path) -> Result<Summary> {
        if folder.is_dir() && !Summary::is_in(folder) {
            return Err(Error::Input(format!("{}: there is no {FILE} here, so this is no campaign", folder.display())));
        }
        let mut summary: Summary = stored::read(&folder.join(FILE), FORMAT)?;
        let lists = [&mut summary.findings, &mut summary.old_causes, &mut summary.earlier, &mut summary.lost];
        for found in lists.into_iter().flatten().filter(|found| !found.path.as_os_str().is_empty()) {
            found.path = folder.join("findings").join(found.path.file_name().unwrap_or_default());
        }
        // The first release kept no parts, but did say whether it had ended.
        if summary.parts.is_empty() && !summary.is_finished() {
            summary.parts.push(Part { shards: 1, ..Part::default() });
        }
        Ok(summary)
    }

    /// Whether the campaign ran to its end. If not, running it again in the same folder resumes it.
    pub fn is_finished(&self) -> bool {
        self.unfinished.is_none()
    }

    /// Whether it has a finding that no known-findings file lists, and that the baseline does not have.
    pub fn has_new_finding(&self) -> bool {
        self.findings.iter().any(|found| !found.is_known)
    }

    /// How many known causes it met.
    pub fn known_causes(&self) -> usize {
        let known = self.findings.iter().filter(|found| found.is_known);
        known.map(|found| found.known_as.as_ref().unwrap_or(&found.signature)).collect::<BTreeSet<_>>().len()
    }

    /// Skips the findings that can no longer be read, and brings the list of gaps up to date.
    pub fn settle(&mut self) {
        self.skip_damaged();
        self.gaps = self.gaps();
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
        self.baseline = self.baseline.take().or(other.baseline);
        self.tally.add(other.tally);
        self.parts.extend(other.parts);
        self.lost.extend(other.lost);
        self.warnings.extend(other.warnings);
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
                known.old_because = known.old_because.take().or(found.old_because.clone());
                if known.rank() <= found.rank() {
                    return false;
                }
                let old_because = known.old_because.take();
                *known = Found { count: known.count, first_seconds: known.first_seconds, old_because, ..found };
            }
        }
        true
    }
}

impl Found {
    /// The first program of a cause, of which nothing more is known yet.
    pub(crate) fn new(finding: &Finding, path: PathBuf) -> Found {
        let (debugging_flags, is_mir) = (finding.debugging_flags(), finding.language == Language::Mir);
        Found {
            path,
            kind: finding.kind,
            debugging_flags,
            is_mir,
            ..Found::without_folder(&finding.signature, 1, None)
        }
    }

    pub(super) fn of_baseline(signature: &str, count: u64, because: String) -> Found {
        Found::without_folder(signature, count, Some(because))
    }

    fn without_folder(signature: &str, count: u64, old_because: Option<String>) -> Found {
        Found {
            kind: Kind::of_signature(signature),
            signature: signature.to_owned(),
            path: PathBuf::new(),
            count,
            first_seconds: 0.0,
            case: 0,
            instructions: 0,
            is_reduced: false,
            is_known: false,
            old_because,
            debugging_flags: Vec::new(),
            is_mir: false,
            known_as: None,
        }
    }

    /// How far the case is from what users compile: whether it has a flag for debugging, and whether it is MIR.
    pub(super) fn remoteness(&self) -> (bool, bool) {
        (!self.debugging_flags.is_empty(), self.is_mir)
    }

    /// Of the cases of one cause, the lowest is kept.
    pub(super) fn rank(&self) -> impl Ord + use<> {
        (self.remoteness(), !self.is_reduced, self.instructions, self.case)
    }

    /// Reports list the lowest first: what is new, what needs no flag for debugging, wrong code, and IR.
    pub fn priority(&self) -> impl Ord + use<> {
        (self.is_known, !self.debugging_flags.is_empty(), !self.kind.is_wrong_code(), self.is_mir)
    }

    /// What a reader should know of the flags for debugging, if it has any.
    pub fn caveat(&self) -> Option<String> {
        let verb = if self.is_reduced { "needs" } else { "may need" };
        (!self.debugging_flags.is_empty())
            .then(|| format!("It {verb} a flag for debugging: {}", self.debugging_flags.join(" ")))
    }
}
