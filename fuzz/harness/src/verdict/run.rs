//! One function under one strategy, and under all.

use super::{Blame, Evidence, Failure, Kind, Proof, Reason, Signature, Strategy, Verdict};
use serde::{Deserialize, Serialize};

/// What compiled code is compared with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Origin {
    /// The MIR of the input itself.
    Input,
    /// The generic MIR that llc's `irtranslator` makes of the IR.
    IrTranslator,
    /// The MIR after instruction selection, which is therefore not checked.
    Selection,
    /// The code of another strategy, since no MIR can be run.
    OtherStrategy,
    /// What another compiler selects for the IR. Floating-point results may differ by what rounding explains.
    OtherSelection,
    /// Another object, which the user gave.
    OtherObject,
}

impl Origin {
    /// The stages whose faults this reference would have too.
    pub(crate) fn shared_stages(self) -> &'static [&'static str] {
        match self {
            Origin::Input => &[],
            Origin::IrTranslator => &["the IR passes of -O0"],
            Origin::Selection => &["IR passes", "instruction selection"],
            Origin::OtherStrategy => &["whatever two optimization levels share"],
            Origin::OtherSelection => &["whatever the two compilers share up to instruction selection"],
            Origin::OtherObject => &["whatever the two objects share"],
        }
    }

    /// Says that this reference could not be used, and why.
    pub(crate) fn note(self, reason: &Reason) -> String {
        let name = match self {
            Origin::Input => "the input",
            Origin::IrTranslator => "generic MIR",
            Origin::Selection => "selected MIR",
            Origin::OtherStrategy => "another strategy",
            Origin::OtherSelection => "another compiler's selected MIR",
            Origin::OtherObject => "the other object",
        };
        let reason = reason.to_string();
        format!("{name} cannot be the reference: {}", reason.split_whitespace().collect::<Vec<_>>().join(" "))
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
    /// Whether some instructions ran as a hash of their inputs. Only a finding of release 0.1.0 says so.
    pub is_hashed: bool,
    /// The numbers of the reference's blocks that no input reached.
    pub unreached_blocks: Vec<u32>,
    /// For the first finding of wrong code in a function, its cause.
    pub blame: Option<Blame>,
    /// Why each better reference could not be used, and what else makes the verdict weaker than it could be.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
    /// How much of the code ran, where inputs were searched and no finding cut that short.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub evidence: Option<Evidence>,
    /// How the program that was compiled differs from the file.
    #[serde(default, skip_serializing_if = "Edits::is_empty")]
    pub edits: Edits,
    /// What the prover made of its allocation and its frame, if it was asked.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub proof: Option<Proof>,
}

/// Changes to a file before it is compiled.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Edits {
    /// What the `sed` of a `RUN` line replaces, and with what.
    pub substitutions: Vec<(String, String)>,
    /// Whether `undef` and `poison` pointers are given addresses.
    pub defines_pointers: bool,
}

impl Edits {
    fn is_empty(&self) -> bool {
        *self == Edits::default()
    }
}

/// A `RUN` line under which nothing was compiled.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct UnusedLine {
    /// Its number in the file.
    pub line: u32,
    /// Why.
    pub reason: String,
}

impl Run {
    /// The note on a failure of passes that are proved.
    pub(crate) const CONTRADICTION: &str =
        "the guilty pass is proved, so this is a BUG IN LANEFUZZ: either the proof or the finding is wrong";

    pub(crate) fn new(strategy: &Strategy, verdict: Verdict) -> Run {
        Run {
            strategy: strategy.clone(),
            verdict,
            reference: None,
            is_hashed: false,
            unreached_blocks: Vec::new(),
            blame: None,
            notes: Vec::new(),
            evidence: None,
            edits: Edits::default(),
            proof: None,
        }
    }

    /// The run as it counts beside a baseline, where to decline is to fail.
    pub(crate) fn with_decline_as_failure(mut self) -> Run {
        if let Verdict::Inconclusive(reason) = &self.verdict
            && let Some(words) = reason.decline()
        {
            // What comes before is the place, and the name of the function.
            let cause = if matches!(reason, Reason::OutOfRegisters(_)) {
                "out of registers"
            } else {
                words.rsplit("): ").next().unwrap_or(words)
            };
            self.verdict =
                Verdict::Finding(Box::new(Failure::of_compiler(Kind::Decline, reason.to_string(), cause, None)));
        }
        self
    }

    /// Whether the compiler gave code, as far as that is known.
    pub(crate) fn has_code(&self) -> bool {
        self.failure().map_or(self.reference.is_some(), |failure| failure.kind.is_wrong_code())
    }

    /// Whether this run of a baseline is better than a failure of this kind.
    pub(crate) fn improves_on(&self, kind: Kind) -> bool {
        if kind.is_wrong_code() { matches!(self.verdict, Verdict::Clean { .. }) } else { self.has_code() }
    }

    /// The name of the cause, if this is a finding. Two findings of one bug share it.
    pub fn signature(&self) -> Option<String> {
        Some(Signature::new(self.failure()?, self.blame.as_ref()).to_string())
    }

    /// The signature, then what earlier versions of lanefuzz called the same finding.
    pub fn names(&self) -> Vec<String> {
        let Some(failure) = self.failure() else { return Vec::new() };
        let recent = [Signature::new, Signature::of_version_1].map(|name| name(failure, self.blame.as_ref()));
        let former = Signature::former(failure, self.blame.as_ref());
        recent.iter().chain(&former).map(Signature::to_string).collect()
    }

    /// What went wrong and why, for a person to read, if this is a finding.
    pub fn narrative(&self) -> Option<String> {
        let failure = self.failure()?;
        let mut text = failure.message.clone();
        if let Some(exec) = failure.exec
            && !failure.values.is_empty()
        {
            text += &format!(" (EXEC {exec:#x})");
        }

        // An explanation has wrong values of its own, which are nearer to the cause.
        let is_explained = self.blame.as_ref().is_some_and(|blame| blame.first_wrong().is_some());
        for value in failure.values.iter().take(if is_explained { 1 } else { 3 }) {
            text += &format!("\n  {value}");
        }
        if let Some(blame) = &self.blame {
            text += &format!("\n{blame}");
        }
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
