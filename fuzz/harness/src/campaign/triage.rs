//! Reduces the new findings of a campaign.
//!
//! A timed campaign reduces as it goes, within a share of its time, and does the rest when its time is up. A campaign of a
//! number of cases must give the same findings every time, so it reduces the best case of each cause at its end.

use super::Found;
use super::search::Search;
use crate::compiler::Compilation;
use crate::error::{Error, Result};
use crate::finding::Finding;
use crate::oracle::Runner;
use crate::program::{Source, Unit};
use crate::reduce::Reducer;
use std::fs;
use std::time::{Duration, Instant};

const REDUCING_SHARE: f64 = 0.3;
/// The longest that a timed campaign spends on the program of one finding, unless that is large.
const REDUCTION_TIME: Duration = Duration::from_secs(30);
/// Each test of a program with more instructions takes seconds. So it waits for the end of the campaign, by when a small
/// one of the same cause has usually come, and then gets time in proportion.
const LARGE: u64 = 1000;
/// The part of its time that a campaign spends at its end on lifting, for all its findings together.
const LIFTING_SHARE: f64 = 0.1;
/// A shorter search for IR compiles too few programs to be worth starting.
const LEAST_LIFTING_TIME: Duration = Duration::from_secs(5);

impl Search<'_> {
    fn is_new(&self, signature: &str) -> bool {
        !self.campaign.known.contains(signature)
    }

    /// Marks the next finding as reduced, which keeps other threads and like cases away from its folder.
    fn claim(&self, most_instructions: u64) -> Option<Found> {
        let state = &mut *self.state();
        let is_waiting = |found: &&mut Found| {
            !found.is_reduced
                && !state.unreducible.contains(&found.case)
                && found.kind.is_reducible()
                && self.is_new(&found.signature)
                && found.instructions <= most_instructions
        };
        let waiting = state.summary.findings.iter_mut().filter(is_waiting);
        let found = waiting.min_by_key(|found| (found.priority(), found.instructions))?;
        found.is_reduced = true;
        Some(found.clone())
    }

    pub(super) fn reduce_if_due(&self) -> Result<()> {
        // Beside a baseline, it is known only at the end which findings are worth it.
        let is_timely = self.campaign.reduce && self.campaign.time.is_some() && self.campaign.baseline.is_none();
        while is_timely && !self.is_over() && self.state().reducing < self.budget(REDUCING_SHARE) {
            let Some(found) = self.claim(LARGE) else { break };
            let started = Instant::now();
            self.reduce(&found)?;
            self.state().reducing += started.elapsed();
        }
        Ok(())
    }

    pub(super) fn reduce_the_rest(&self) -> Result<()> {
        while self.campaign.reduce && !self.is_stopped() {
            let Some(found) = self.claim(u64::MAX) else { break };
            self.reduce(&found)?;
        }
        Ok(())
    }

    /// Looks for LLVM IR that shows each new finding in MIR. That depends on the clock, so only a timed campaign does.
    pub(super) fn lift_the_rest(&self) -> Result<()> {
        let campaign = self.campaign;
        let Some(time) = campaign.time else { return Ok(()) };
        if !campaign.reduce || campaign.baseline.is_some() {
            return Ok(());
        }
        let mut waiting = self.state().summary.findings.clone();
        waiting.retain(|found| found.is_mir && found.kind.is_wrong_code() && self.is_new(&found.signature));
        waiting.sort_by_key(Found::priority);

        let time = time.mul_f64(LIFTING_SHARE);
        waiting.truncate(time.div_duration_f64(LEAST_LIFTING_TIME) as usize);
        for found in waiting.iter().take_while(|_| !self.is_stopped()) {
            let Ok((finding, _)) = Finding::load(&found.path) else { continue };
            let share = time / waiting.len() as u32;
            let Some((lifted, source)) = finding.lift(&campaign.compiler, share, &campaign.stop)? else { continue };
            let instructions = source.instructions() as u64;
            let new = Found {
                count: 0,
                instructions,
                first_seconds: found.first_seconds,
                ..Found::new(&lifted, found.path.clone())
            };
            if self.state().summary.merge(new) {
                lifted.save(&found.path, &source, None, &campaign.compiler)?;
            }
        }
        self.reduce_the_rest()
    }

    /// A reducer may end at a program that no longer shows what the patch broke.
    fn is_shared_by_baseline(&self, finding: &Finding, source: &Source) -> bool {
        let (Some(baseline), Ok(unit)) = (&self.campaign.baseline, Unit::parse(source)) else { return false };
        let compilation = Compilation::new(&self.campaign.compiler, &unit, &finding.run.strategy);
        compilation
            .excuse(baseline, &finding.run, (&finding.function, &finding.inputs), &mut Runner::default())
            .is_some()
    }

    fn reduce(&self, found: &Found) -> Result<()> {
        // The summary will say that it is damaged.
        let Ok((finding, source)) = Finding::load(&found.path) else { return Ok(()) };
        // A campaign that was killed just after saving a reduction finds it here.
        if finding.is_worked_on(&found.path) {
            return Ok(());
        }
        let started = Instant::now();
        let time = REDUCTION_TIME.mul_f64(found.instructions.max(LARGE) as f64 / LARGE as f64);
        let should_stop = &|| self.is_stopped() || self.campaign.time.is_some() && started.elapsed() > time;
        let reducer = Reducer { should_stop, ..Reducer::new(&self.campaign.compiler) };
        let (mut finding, reduced) = match reducer.reduce(finding, &source) {
            // A failure that does not come again is still a finding.
            Err(Error::Input(_)) => return self.give_up(found),
            reduced => reduced?,
        };

        if self.is_stopped() && self.campaign.time.is_none() {
            // A campaign that is resumed must end as if it had not been stopped.
            return self.give_up(found);
        }
        if reduced.instructions() as u64 > LARGE && reduced.instructions() >= source.instructions() {
            return self.give_up(found);
        }
        if should_stop() {
            // The time was for the program. Its idle flags go in any case.
            let reducer = Reducer { should_stop: &|| self.is_stopped(), ..Reducer::new(&self.campaign.compiler) };
            finding = reducer.shrink_strategy(finding, &Unit::parse(&reduced)?);
        }
        if self.is_shared_by_baseline(&finding, &reduced) {
            return Ok(());
        }
        self.replace(found, finding, [&source, &reduced])
    }

    /// Takes back the claim that `found` is reduced. This run of the campaign does not try it again.
    fn give_up(&self, found: &Found) -> Result<()> {
        let mut state = self.state();
        state.unreducible.insert(found.case);
        let claimed = state.summary.findings.iter_mut().filter(|other| other.signature == found.signature);
        claimed.for_each(|found| found.is_reduced = false);
        Ok(())
    }

    /// Puts the reduced finding in the place of the one that was claimed. It may have turned out to have another name.
    fn replace(&self, claimed: &Found, mut finding: Finding, [original, reduced]: [&Source; 2]) -> Result<()> {
        let compiler = &self.campaign.compiler;
        if self.is_new(&finding.signature) && !self.is_stopped() {
            finding.try_releases(reduced);
        }
        let files = finding.files(reduced, Some(original), compiler);

        let mut state = self.state();
        let summary = &mut state.summary;
        // A better case may have taken its place meanwhile.
        let is_claimed = |found: &Found| found.signature == claimed.signature && found.case == claimed.case;
        let Some(position) = summary.findings.iter().position(is_claimed) else { return Ok(()) };
        let old = summary.findings.remove(position);
        let path = old.path.with_file_name(finding.folder_name());
        let is_renamed = finding.signature != old.signature;
        let new = Found {
            signature: finding.signature.clone(),
            path,
            kind: finding.kind,
            debugging_flags: finding.debugging_flags(),
            ..old.clone()
        };
        if is_renamed {
            self.take_over(summary, &new)?;
            summary.tally.rename_cause(&old.signature, &new.signature);
        }
        let path = new.path.clone();
        if summary.merge(new) {
            files.write(&path)?;
        }
        if path != old.path {
            self.save(&mut state, false)?;
            fs::remove_dir_all(&old.path).map_err(Error::file(&old.path))?;
        }
        Ok(())
    }
}
