//! The three outcomes of a run: clean, a finding, or inconclusive.

use crate::WrongValue;
use crate::input::Input;
use serde::{Deserialize, Serialize};
use std::fmt;

/// The outcome of one function, compiled one way.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    /// The code agreed with the reference, and passed every check, on each input that could be compared.
    Clean {
        /// The inputs that were compared.
        compared: u32,
        /// The inputs on which the reference is undefined, runs too long or observes nothing.
        dropped: u32,
    },
    /// The compiler is wrong.
    Finding(Box<Failure>),
    /// Nothing is known.
    Inconclusive(Reason),
}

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
        }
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
        }
    }

    pub(crate) fn on_input(kind: Kind, message: String, input: &Input) -> Failure {
        Failure {
            input: Some(input.index),
            exec: input.call.as_ref().map(|(_, registers)| registers.exec),
            ..Failure::new(kind, message)
        }
    }

    /// A failure of the compiler itself. `cause` is the line that says why.
    pub(crate) fn of_compiler(kind: Kind, message: impl Into<String>, cause: &str, pass: Option<String>) -> Failure {
        let is_word = |word: &&str| word.chars().all(|c| c.is_ascii_alphabetic() || "_-:,.".contains(c));
        let words =
            cause.split_whitespace().filter(is_word).map(|word| word.trim_matches(|c: char| !c.is_ascii_alphabetic()));
        let gist = words.filter(|word| !word.is_empty()).take(8).collect::<Vec<_>>().join("-").to_ascii_lowercase();
        Failure { check: Some(gist), pass, ..Failure::new(kind, message) }
    }
}

/// Why a run proves nothing.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Reason {
    /// The parser, the reference, the simulator or the compiler does not know something in the program.
    #[error("{0}")]
    Unsupported(String),
    /// The program is undefined on every input.
    #[error("the reference gives no result on any input: {0}")]
    Undefined(String),
    /// The program runs too long or too deep on every input.
    #[error("the run was cut short on every input: {0}")]
    Limit(String),
    /// The program observes no defined value.
    #[error("the function stores, returns and marks no defined value, so there is nothing to compare")]
    NothingObserved,
    /// The compiler declined, for lack of registers.
    #[error("the compiler ran out of registers: {0}")]
    OutOfRegisters(String),
    /// The compiler is wrong, but the baseline is not right.
    #[error("the baseline does not get this right either: {0}")]
    Baseline(String),
}

impl Reason {
    /// The name in reports.
    pub fn name(&self) -> &'static str {
        match self {
            Reason::Unsupported(_) => "unsupported",
            Reason::Undefined(_) => "undefined",
            Reason::Limit(_) => "limit",
            Reason::NothingObserved => "nothing-observed",
            Reason::OutOfRegisters(_) => "out-of-registers",
            Reason::Baseline(_) => "baseline",
        }
    }
}
