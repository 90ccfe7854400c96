//! Tries a finding on each release of LLVM that is installed.

use super::Finding;
use crate::check::{Depth, Question};
use crate::compiler::{Compilation, Compiler, Llc, UnderTest};
use crate::oracle::Runner;
use crate::program::{Source, Unit};
use crate::verdict::{Failure, Reason, Strategy, Verdict};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use std::fmt;

/// Major releases of LLVM, the oldest first. One that does not take the program or its flags is in neither list.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Releases {
    /// Those that fail on this very program in the same way: with wrong values, with a missing wait, or without code.
    pub wrong: Vec<u32>,
    /// Those that get it right.
    pub right: Vec<u32>,
}

impl fmt::Display for Releases {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let list = |releases: &[u32]| match releases {
            [] => "none".to_owned(),
            _ => releases.iter().map(u32::to_string).collect::<Vec<_>>().join(", "),
        };
        write!(f, "Of the releases that were tried, wrong in: {}. Right in: {}.", list(&self.wrong), list(&self.right))
    }
}

/// Whether it is wrong code, and whether that is only for its timing. Many programs meet a hazard in some old release.
fn manner(failure: &Failure) -> (bool, bool) {
    (failure.kind.is_wrong_code(), matches!(failure.check.as_deref(), Some("wait" | "hazard")))
}

impl Finding {
    /// Fills in [`Finding::releases`] from each llc in `PATH`, if it is a finding of LLVM's.
    pub fn try_releases(&mut self, source: &Source) {
        let (Some(_), Ok(unit)) = (&self.llc, Unit::parse(&self.program(source))) else { return };
        let outcome = |llc: &Llc| Some((llc.profile().release, self.is_wrong_in(llc, &unit)?));
        let outcomes: Vec<(u32, bool)> = Llc::installed().par_iter().filter_map(outcome).collect();
        let those =
            |wanted: bool| outcomes.iter().filter(|outcome| outcome.1 == wanted).map(|outcome| outcome.0).collect();
        self.releases = Some(Releases { wrong: those(true), right: those(false) });
    }

    fn is_wrong_in(&self, llc: &Llc, unit: &Unit) -> Option<bool> {
        let (compiler, strategy) = (Compiler::from(llc.clone()), self.strategy_in(llc, unit)?);
        let question = Question::new(&self.function, &self.inputs, Depth::Verdict);
        match Compilation::new(&compiler, unit, &strategy).run(question, &mut Runner::default()).ok()?.verdict {
            Verdict::Finding(failure) => (manner(&failure) == manner(self.run.failure()?)).then_some(true),
            Verdict::Clean { .. } | Verdict::Inconclusive(Reason::NothingObserved) => Some(false),
            Verdict::Inconclusive(_) => None,
        }
    }

    /// Its strategy as another llc spells it.
    fn strategy_in(&self, llc: &Llc, unit: &Unit) -> Option<Strategy> {
        let Strategy { target, flags } = &self.run.strategy;
        let plan = llc.plans(unit, Some(*target), Some(flags)).ok()?.plans.into_iter().next()?;
        llc.strategy_for(unit, &plan, unit.module.function(&self.function)?).ok()
    }

    /// The finding and its program as the newest installed release that has the fault takes them.
    pub(super) fn on_newest(&self, source: &Source) -> Option<(Finding, Source)> {
        let newest = *self.releases.as_ref()?.wrong.last()?;
        let llc = Llc::installed().iter().find(|llc| llc.profile().release == newest)?;
        let mut finding = self.clone();
        finding.run.strategy = self.strategy_in(llc, &Unit::parse(source).ok()?)?;
        finding.set_compiler(&Compiler::from(llc.clone()));
        Some((finding, llc.respelled(source, self.run.strategy.target)))
    }
}
