//! What a verdict rests on.

use serde::{Deserialize, Serialize};
use std::fmt;

/// How much of a function's code was tried, and what was held against the reference.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Evidence {
    /// The instructions that put a spilled or saved register away.
    pub spills: Coverage,
    /// The instructions that get one back.
    pub reloads: Coverage,
    /// How many compare instructions were seen to run.
    pub compares: u32,
    /// How many of those were seen both to hold and not to.
    pub compares_both_ways: u32,
    /// What was compared, such as `results` or `memory`.
    pub compared: Vec<String>,
    /// The stages of the compiler that the reference shares with the code, so that their faults do not show.
    pub stages_not_covered: Vec<String>,
    /// The other functions of the file that ran.
    pub callees: Vec<String>,
}

/// How many instructions of one kind there are, and how many of them ran.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Coverage {
    /// In the code.
    pub present: u32,
    /// Under any EXEC.
    pub ran: u32,
    /// With every lane on.
    pub full: u32,
    /// With some lanes on.
    pub partial: u32,
    /// With no lane on.
    pub empty: u32,
}

impl fmt::Display for Evidence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Evidence { spills, reloads, .. } = self;
        if spills.present + reloads.present == 0 {
            f.write_str("no spills or reloads")?;
        } else {
            write!(
                f,
                "{} of {} spills and {} of {} reloads ran",
                spills.ran, spills.present, reloads.ran, reloads.present
            )?;
        }

        let counts = [
            ("full", spills.full + reloads.full),
            ("partial", spills.partial + reloads.partial),
            ("empty", spills.empty + reloads.empty),
        ];
        let masks: Vec<&str> = counts.into_iter().filter(|&(_, count)| count > 0).map(|(mask, _)| mask).collect();
        if !masks.is_empty() {
            write!(f, " (EXEC {})", masks.join(", "))?;
        }
        if self.compares > 0 {
            write!(f, "; {} of {} compares went both ways", self.compares_both_ways, self.compares)?;
        }
        write!(f, "; compared: {}", self.compared.join(", "))?;
        if !self.stages_not_covered.is_empty() {
            write!(f, "; not covered: {}", self.stages_not_covered.join(", "))?;
        }
        Ok(())
    }
}
