//! Why code is wrong: the guilty pass, and what it did.

use super::WrongValue;
use serde::{Deserialize, Serialize};
use std::fmt;

/// How many wrong lanes are printed.
const SHOWN_LANES: usize = 2;

/// The cause of wrong code.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Blame {
    /// The guilty pass, or the passes in order if it is one of several. A compiler that shows no MIR has none.
    pub passes: Vec<String>,
    /// Whether the code reaches scratch by `mubuf` or by `flat` instructions.
    pub scratch: String,
    /// An instruction of the guilty pass's output that cannot be encoded, and why.
    pub unencodable: Option<String>,
    /// What is wrong with the guilty pass's output in itself, where no run gives a cause.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub flaw: Option<Flaw>,
    /// The first instruction that reads a wrong value.
    pub explanation: Option<Explanation>,
    /// What tells this cause from others of the pass that destroy the same thing, as the last parts of a signature.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub detail: Option<String>,
    /// Where the code first goes wrong, if that pass only carries out the guilty one's mistake.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shown_by: Option<Box<Blame>>,
}

impl Blame {
    /// Whether it says what the pass did wrong.
    pub(crate) fn has_cause(&self) -> bool {
        let is_explained = self.explanation.as_ref().is_some_and(|explanation| explanation.cause.is_some());
        is_explained || self.flaw.is_some() || self.unencodable.is_some()
    }

    /// Its own explanation, or that of the pass which shows it.
    pub(crate) fn first_wrong(&self) -> Option<&Explanation> {
        self.explanation.as_ref().or(self.shown_by.as_ref().and_then(|later| later.explanation.as_ref()))
    }
}

impl fmt::Display for Blame {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.passes[..] {
            [] => f.write_str("no pass can be blamed, since this compiler shows no MIR")?,
            [first, _, .., last] => write!(f, "guilty pass: one of those from {first} to {last}")?,
            passes => write!(f, "guilty pass: {}", passes.join(" or "))?,
        }
        if let Some(why) = &self.unencodable {
            write!(f, "\n{why}")?;
        }
        if let Some(flaw) = &self.flaw {
            write!(f, "\n{}", flaw.description)?;
        }
        if let Some(explanation) = &self.explanation {
            write!(f, "\n{explanation}")?;
        }
        if let Some(later) = &self.shown_by {
            write!(f, "\nit shows after {}", later.passes.join(" or "))?;
            later.explanation.iter().try_for_each(|explanation| write!(f, ": {explanation}"))?;
        }
        Ok(())
    }
}

/// A rule that a pass's output breaks.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Flaw {
    /// The rule, in words that hold no number.
    pub name: String,
    /// Where it is broken, for a person to read.
    pub description: String,
}

/// Where a wrong value first shows.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Explanation {
    /// The function.
    pub function: String,
    /// The first instruction that reads a wrong value, or that misuses the frame.
    pub instruction: String,
    /// The register that holds the value. It is empty if the instruction misuses the frame.
    pub register: String,
    /// The kind of that register: `scc`, `vcc`, `exec`, `m0`, `sgpr` or `vgpr`.
    pub destroyed: String,
    /// EXEC at the instruction.
    pub exec: u64,
    /// The wrong values.
    pub values: Vec<WrongValue>,
    /// The instruction that lost the value, or else the one that wrote the register last.
    pub culprit: Option<String>,
    /// What that instruction is for: `address`, `offset`, `undo`, `spill`, `copy`, `whole-wave`, `prologue` or `original`.
    pub role: Option<String>,
    /// EXEC at that instruction, if it did not have the wrong lanes on.
    pub culprit_exec: Option<u64>,
    /// The instruction that wrote the register before that.
    pub overwritten: Option<String>,
    /// What the pass did wrong.
    #[serde(default)]
    pub cause: Option<Cause>,
}

/// What a pass did wrong, in words that do not depend on the value that it happened to hit.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Cause {
    /// What was destroyed, such as `scc`, `lanes`, `slot` or `address`.
    pub lost: String,
    /// The role of the instruction that did it, such as `offset` or `prologue`.
    pub role: String,
    /// The same as a sentence.
    pub account: String,
}

impl fmt::Display for Explanation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.register.as_str() {
            "" => write!(f, "in @{}, at this instruction:\n  {}", self.function, self.instruction)?,
            register => {
                write!(f, "in @{}, {register} is wrong at this instruction:\n  {}", self.function, self.instruction)?
            }
        }
        for value in self.values.iter().take(SHOWN_LANES) {
            write!(f, "\n    {value}")?;
        }
        if self.values.len() > SHOWN_LANES {
            write!(f, "\n    and so on, in {} lanes of EXEC {:#x}", self.values.len(), self.exec)?;
        }
        match (&self.cause, &self.culprit) {
            (Some(cause), _) => write!(f, "\n{}", cause.account),
            (None, Some(culprit)) => write!(f, "\nit comes from `{culprit}`"),
            (None, None) => Ok(()),
        }
    }
}
