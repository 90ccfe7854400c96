//! Reduces the findings of a campaign.
//!
//! A timed campaign gives reduction a share of its time, so that it does not starve the search. A campaign of a number
//! of cases must give the same findings every time, so it reduces the smallest case of each cause at its end.

use super::Found;
use super::search::Search;
use crate::compiler::Compilation;
use crate::error::{Error, Result};
use crate::finding::Finding;
use crate::oracle::Runner;
use crate::program::{Source, Unit};
use crate::reduce::Reducer;
use std::time::{Duration, Instant};

const REDUCING_SHARE: f64 = 0.08;
/// The longest that a timed campaign spends on one reduction.
const REDUCTION_TIME: Duration = Duration::from_secs(30);

impl Search<'_> {
    /// Marks the next finding as reduced, which keeps other threads and smaller cases away from its folder.
    fn claim(&self) -> Option<Found> {
        let mut state = self.state();
        let is_waiting = |found: &&mut Found| self.campaign.reduce && !found.is_reduced && found.kind.is_reducible();
        let waiting = state.summary.findings.iter_mut().filter(is_waiting);
        let found = waiting.min_by_key(|found| (!found.kind.is_wrong_code(), found.instructions))?;
        found.is_reduced = true;
        Some(found.clone())
    }

    pub(super) fn reduce_if_due(&self) -> Result<()> {
        let has_time = self.campaign.time.is_some()
            && self.campaign.baseline.is_none()
            && !self.is_over()
            && self.state().reducing < self.budget(REDUCING_SHARE);
        let Some(found) = has_time.then(|| self.claim()).flatten() else { return Ok(()) };
        let started = Instant::now();
        self.reduce(&found, &|| self.is_over() || started.elapsed() > REDUCTION_TIME)?;
        self.state().reducing += started.elapsed();
        Ok(())
    }

    pub(super) fn reduce_the_rest(&self) -> Result<()> {
        // Beside a baseline, it is only now known which findings are worth it.
        let is_due = self.campaign.time.is_none() || self.campaign.baseline.is_some();
        while let Some(found) = (is_due && !self.is_stopped()).then(|| self.claim()).flatten() {
            let started = Instant::now();
            self.reduce(&found, &|| {
                self.is_stopped() || self.campaign.time.is_some() && started.elapsed() > REDUCTION_TIME
            })?;
        }
        Ok(())
    }

    /// A reducer may end at a program that no longer shows what the patch broke.
    fn is_shared_by_baseline(&self, finding: &Finding, source: &Source) -> bool {
        let (Some(baseline), Ok(unit)) = (&self.campaign.baseline, Unit::parse(source)) else { return false };
        let compilation = Compilation::new(&self.campaign.compiler, &unit, &finding.run.strategy);
        compilation
            .excuse(baseline, &finding.run, (&finding.function, &finding.inputs), &mut Runner::default())
            .is_some()
    }

    /// LLVM IR only loses instructions: llvm-reduce starts llc for every candidate, and is left to `lanefuzz reduce`.
    fn reduce(&self, found: &Found, should_stop: &(dyn Fn() -> bool + Sync)) -> Result<()> {
        let compiler = &self.campaign.compiler;
        // The summary will say that it is damaged.
        let Ok((finding, source)) = Finding::load(&found.path) else { return Ok(()) };
        // A campaign that was killed just after saving a reduction finds it here.
        if finding.is_worked_on(&found.path) {
            return Ok(());
        }
        match (Reducer { should_stop, ..Reducer::new(compiler) }).reduce(finding, &source) {
            Ok((finding, reduced)) if self.is_shared_by_baseline(&finding, &reduced) => Ok(()),
            Ok((finding, reduced)) if self.campaign.time.is_some() || !should_stop() => {
                finding.save(&found.path, &reduced, Some(&source), compiler)
            }
            // A campaign that is resumed must end as if it had not been stopped.
            Ok(_) => {
                let mut state = self.state();
                let claimed = state.summary.findings.iter_mut().filter(|other| other.signature == found.signature);
                claimed.for_each(|found| found.is_reduced = false);
                Ok(())
            }
            // A failure that does not come again is still a finding.
            Err(Error::Input(_)) => Ok(()),
            Err(error) => Err(error),
        }
    }
}
