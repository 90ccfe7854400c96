//! Reduces the findings of a campaign.
//!
//! A timed campaign gives reduction a share of its time, so that it does not starve the search. A campaign of a number
//! of cases must give the same findings every time, so it reduces the smallest case of each cause at its end.

use super::Found;
use super::search::Search;
use crate::error::Result;
use crate::finding::Finding;
use crate::reduce::Reducer;
use crate::source::Language;
use std::time::{Duration, Instant};

const REDUCING_SHARE: f64 = 0.1;
/// The longest that a timed campaign spends on one reduction.
const REDUCTION_TIME: Duration = Duration::from_secs(30);

impl Search<'_> {
    /// Marks the next finding as reduced, which keeps other threads and smaller cases away from its folder.
    fn claim(&self) -> Option<Found> {
        let mut state = self.state();
        let waiting = state.summary.findings.iter_mut().filter(|found| self.campaign.reduce && !found.is_reduced);
        let found = waiting.min_by_key(|found| (!found.kind.is_wrong_code(), found.instructions))?;
        found.is_reduced = true;
        Some(found.clone())
    }

    pub(super) fn reduce_if_due(&self) -> Result<()> {
        let has_time =
            self.campaign.time.is_some() && !self.is_over() && self.state().reducing < self.budget(REDUCING_SHARE);
        let Some(found) = has_time.then(|| self.claim()).flatten() else { return Ok(()) };
        let started = Instant::now();
        self.reduce(&found, &|| self.is_over() || started.elapsed() > REDUCTION_TIME)?;
        self.state().reducing += started.elapsed();
        Ok(())
    }

    pub(super) fn reduce_the_rest(&self) -> Result<()> {
        while let Some(found) = (self.campaign.time.is_none() && !self.is_stopped()).then(|| self.claim()).flatten() {
            self.reduce(&found, &|| self.is_stopped())?;
        }
        Ok(())
    }

    /// LLVM IR is left to `lanefuzz reduce`: llvm-reduce takes minutes.
    fn reduce(&self, found: &Found, should_stop: &(dyn Fn() -> bool + Sync)) -> Result<()> {
        let (compiler, (finding, source)) = (&self.campaign.compiler, Finding::load(&found.path)?);
        // A campaign that was killed just after saving a reduction finds it here.
        if source.language == Language::Ir || found.path.join("original.mir").exists() && self.is_resumed() {
            return Ok(());
        }
        let (finding, reduced) = Reducer { should_stop, ..Reducer::new(compiler) }.reduce(finding, &source)?;
        finding.save(&found.path, &reduced, Some(&source), compiler)
    }
}
