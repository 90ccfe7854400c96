//! What was seen to go wrong.

use serde::{Deserialize, Serialize};
use std::fmt;

/// How many words of a compiler's message name a crash. Those after them tend to be about the input.
const GIST_WORDS: usize = 8;

/// How a compiler went wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Kind {
    /// The code gives a wrong result.
    Miscompile,
    /// The code fails one of the simulator's checks.
    Check,
    /// The compiler crashes.
    Crash,
    /// The compiler's verifier, or its allocation checker, rejects the compiler's own MIR.
    Verifier,
    /// The compiler does not end.
    Timeout,
    /// The compiler declines a program that its baseline compiles.
    Decline,
}

impl Kind {
    /// The name in reports.
    pub fn name(self) -> &'static str {
        match self {
            Kind::Miscompile => "miscompile",
            Kind::Check => "check",
            Kind::Crash => "crash",
            Kind::Verifier => "verifier",
            Kind::Timeout => "timeout",
            Kind::Decline => "decline",
        }
    }

    /// Whether a reducer can ask for it. Each candidate that still hangs would take the whole time limit, and one that is
    /// declined need not be one that a baseline takes.
    pub(crate) fn is_reducible(self) -> bool {
        !matches!(self, Kind::Timeout | Kind::Decline)
    }

    /// The kind that a signature starts with.
    pub(crate) fn of_signature(signature: &str) -> Kind {
        let kinds = [Kind::Check, Kind::Crash, Kind::Verifier, Kind::Timeout, Kind::Decline];
        kinds.into_iter().find(|kind| signature.starts_with(kind.name())).unwrap_or(Kind::Miscompile)
    }

    /// Whether the compiler gave code, and the code is wrong.
    pub fn is_wrong_code(self) -> bool {
        matches!(self, Kind::Miscompile | Kind::Check)
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// What was seen to go wrong.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Failure {
    /// The kind.
    pub kind: Kind,
    /// What happened, for a person to read.
    pub message: String,
    /// For a failed check, its name. For a crash or a verifier failure, the gist of the message, with no numbers.
    pub check: Option<String>,
    /// For a failed check, which of its rules was broken.
    pub detail: Option<String>,
    /// For a crash or a verifier failure, the pass that the compiler names.
    pub pass: Option<String>,
    /// The index of the input.
    pub input: Option<u32>,
    /// EXEC where the wrong values were seen, or else on entry to a function.
    pub exec: Option<u64>,
    /// The wrong values.
    pub values: Vec<WrongValue>,
    /// What the search changed in that input.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub steering: Option<Steering>,
    /// The arguments of that input, for a person to read.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub arguments: Option<String>,
}

/// Changes to a drawn input, which make it go another way.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Steering {
    /// The dwords of arguments that have one value in all lanes, each by the place from which it would be drawn.
    pub arguments: Vec<(u64, u32)>,
    /// The dwords of memory that have a given value, each by its address.
    pub memory: Vec<(u64, u32)>,
    /// The lanes that are on.
    pub exec: Option<u64>,
}

impl Failure {
    pub(crate) fn new(kind: Kind, message: impl Into<String>) -> Failure {
        Failure {
            kind,
            message: message.into(),
            check: None,
            detail: None,
            pass: None,
            input: None,
            exec: None,
            values: Vec::new(),
            steering: None,
            arguments: None,
        }
    }

    /// A failure of the compiler itself. `cause` is the line that says why.
    pub(crate) fn of_compiler(kind: Kind, message: impl Into<String>, cause: &str, pass: Option<String>) -> Failure {
        Failure { check: Some(gist(cause)), pass, ..Failure::new(kind, message) }
    }

    /// Whether the compiler stopped with a message of its own, and not by a signal or an assertion alone.
    pub(crate) fn is_fatal_error(&self) -> bool {
        let is_error = |line: &str| {
            line.starts_with("error:") || line.contains("LLVM ERROR:") || line.contains("error in backend:")
        };
        self.kind == Kind::Crash && self.message.lines().any(is_error)
    }
}

/// The first words of `cause` that hold no number and no name.
fn gist(cause: &str) -> String {
    let is_plain = |word: &&str| word.chars().all(|c| c.is_ascii_alphabetic() || "_-:,.".contains(c));
    let words = cause.split_whitespace().filter(is_plain);
    let words = words.map(|word| word.trim_matches(|c: char| !c.is_ascii_alphabetic())).filter(|word| !word.is_empty());
    words.take(GIST_WORDS).collect::<Vec<_>>().join("-").to_ascii_lowercase()
}

/// One value that is not what the reference has.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct WrongValue {
    /// The lane, for a value of a vector register.
    pub lane: Option<u32>,
    /// The address, for a value in memory.
    pub address: Option<u64>,
    /// The reference's value in hexadecimal, with `?` for a digit that is not defined.
    pub expected: String,
    /// The value of the compiled code, likewise.
    pub actual: String,
}

impl fmt::Display for WrongValue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(lane) = self.lane {
            write!(f, "lane {lane}: ")?;
        }
        if let Some(address) = self.address {
            write!(f, "at {address:#x}: ")?;
        }
        write!(f, "expected {}, got {}", self.expected, self.actual)
    }
}
