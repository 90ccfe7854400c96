//! What the prover made of one function under one strategy.

use serde::{Deserialize, Serialize};
use std::fmt;

/// The outcome of a proof.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Proof {
    /// These passes keep what the function does, on every path, for every input and under every EXEC mask.
    Proved {
        /// The first of them.
        first_pass: String,
        /// The last.
        last_pass: String,
    },
    /// They do not on some path, which no input may take.
    Lead {
        /// The pass after the last MIR that is proved.
        pass: String,
        /// The first fact that does not hold, such as `scc` or `inactive-lanes`.
        fact: String,
        /// The use, the instruction that lost its value, and the path.
        description: String,
    },
    /// Nothing is known, for this reason.
    NotProved(String),
}

impl Proof {
    /// Whether it is [`Proof::Proved`].
    pub fn is_proved(&self) -> bool {
        matches!(self, Proof::Proved { .. })
    }
}

impl fmt::Display for Proof {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Proof::Proved { first_pass, last_pass } => write!(f, "proved from {first_pass} to {last_pass}"),
            Proof::Lead { pass, description, .. } => write!(f, "the proof fails after {pass}: {description}"),
            Proof::NotProved(why) => write!(f, "not proved: {why}"),
        }
    }
}
