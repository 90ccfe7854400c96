//! What is known of a run: clean, a finding or inconclusive, with the evidence and the name of the cause.
//!
//! All of it is plain data, which findings store.

mod blame;
mod evidence;
mod failure;
mod pass;
mod proof;
mod run;
mod signature;
mod strategy;

pub use blame::{Blame, Cause, Explanation, Flaw};
pub use evidence::{Coverage, Evidence};
pub use failure::{Failure, Kind, Steering, WrongValue};
pub(crate) use pass::{PassRole, is_same_pass};
pub use proof::Proof;
pub use run::{Edits, FunctionReport, Origin, Run, UnusedLine};
pub(crate) use signature::Signature;
pub use strategy::Strategy;

use serde::{Deserialize, Serialize};

/// The outcome of one function, compiled one way.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    /// The code agreed with the reference, and passed every check, on each input that could be compared. With
    /// none compared, [`Run::proof`] has a proof.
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
    /// The input breaks a rule that the compiler may rely on.
    #[error("{detail}")]
    Unfair {
        /// The name of the [`Rule`](crate::Rule).
        rule: String,
        /// How it is broken.
        detail: String,
    },
    /// The compiler prints MIR in a spelling that lanefuzz does not know.
    #[error("the compiler's MIR CANNOT BE READ, so it needs a later lanefuzz: {0}")]
    Unreadable(String),
    /// The function is not valid, though others of its file are.
    #[error("{0}")]
    BadInput(String),
    /// What ran agreed with the reference, but it was too little to go by.
    #[error("{0}")]
    TooLittleRan(String),
    /// A failure did not come again from the program's text. Unless the compiler is not deterministic, lanefuzz has a bug.
    #[error("this did not fail again from its text: {0}")]
    NotRepeated(String),
    /// Something else ended the compiler, such as a user or a lack of memory.
    #[error("{0}")]
    Killed(String),
    /// The compiler gave code, and then failed when it was asked for the MIR of that code.
    #[error("the compiler gave code, and FAILED on the same input when asked for its MIR: {0}")]
    Erratic(String),
    /// The code agrees with the reference, and neither gives the output that the launch expects.
    #[error("the compiler is not to blame, since the reference does not give the expected output either: {0}")]
    Unexpected(String),
    /// The prover has a lead, and no run confirms it.
    #[error("no run confirms this lead: {0}")]
    Lead(String),
    /// Only a proof was asked for, and there is none.
    #[error("{0}")]
    NotProved(String),
}

/// What stands between a compiler's name and its own words, where it gives no code for a valid program.
const DECLINES: &str = " declines: ";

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
            Reason::Unfair { .. } => "unfair",
            Reason::Unreadable(_) => "unreadable",
            Reason::BadInput(_) => "bad-input",
            Reason::TooLittleRan(_) => "too-little-ran",
            Reason::NotRepeated(_) => "not-repeated",
            Reason::Killed(_) => "killed",
            Reason::Erratic(_) => "erratic",
            Reason::Unexpected(_) => "unexpected-output",
            Reason::Lead(_) => "lead",
            Reason::NotProved(_) => "not-proved",
        }
    }

    pub(crate) fn declined(compiler: &str, words: &str) -> Reason {
        Reason::Unsupported(format!("{compiler}{DECLINES}{words}"))
    }

    /// The compiler's words, if the reason is that it declined.
    pub(crate) fn decline(&self) -> Option<&str> {
        match self {
            Reason::OutOfRegisters(words) => Some(words),
            Reason::Unsupported(message) => Some(message.lines().next()?.split_once(DECLINES)?.1),
            _ => None,
        }
    }

    /// What summaries count it under: its name, and for an unfair input that of the rule too.
    pub fn label(&self) -> String {
        match self {
            Reason::Unfair { rule, .. } => format!("{}/{rule}", self.name()),
            _ => self.name().to_owned(),
        }
    }
}
