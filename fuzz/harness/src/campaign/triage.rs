//! From a failed run to a finding on disk: blame, deduplication and reduction.
//!
//! A timed campaign gives each of blame and reduction a share of its time, so that neither starves the search. A
//! campaign of a number of cases must give the same findings every time, so it traces every failure, and reduces
//! the smallest case of each cause at its end.

use super::search::Search;
use super::{Found, Summary, Tally};
use crate::blame::signature;
use crate::check::Job;
use crate::compiler::{Strategy, Unit};
use crate::error::Result;
use crate::finding::Finding;
use crate::oracle::{Inputs, Runner};
use crate::reduce::Reducer;
use crate::source::{Language, Source};
use crate::verdict::{Failure, Reason, Verdict};
use std::time::{Duration, Instant};

const TRACING_SHARE: f64 = 0.2;
const REDUCING_SHARE: f64 = 0.1;
/// This many failures that look alike are always traced.
const ALWAYS_TRACED: u64 = 2;
/// The longest that a timed campaign spends on one reduction.
const REDUCTION_TIME: Duration = Duration::from_secs(30);

/// A run that failed, before it is traced to its cause.
pub(super) struct Suspect {
    pub(super) case: u64,
    pub(super) instructions: u64,
    /// The program alone, then with the others that it was compiled with.
    pub(super) sources: Vec<Source>,
    pub(super) function: String,
    pub(super) strategy: Strategy,
    pub(super) inputs: Inputs,
    pub(super) failure: Failure,
}

pub(super) struct Traced {
    found: Found,
    finding: Finding,
    source: Source,
}

impl Search<'_> {
    fn budget(&self, share: f64) -> Duration {
        self.elapsed().mul_f64(share * rayon::current_num_threads() as f64)
    }

    fn is_worth_tracing(&self, Suspect { failure, strategy, .. }: &Suspect) -> bool {
        // A wrong result looks like any other, but bugs differ by the stage of the input and by the scratch mode.
        let telling = strategy
            .flags
            .iter()
            .filter(|flag| failure.kind.is_wrong_code() && (flag.starts_with("-start") || flag.contains("scratch")));
        let look = telling.fold(signature(failure, None), |look, flag| look + flag);
        let mut state = self.state();
        let seen = state.looks.entry(look).or_default();
        *seen += 1;
        let is_cheap = !failure.kind.is_wrong_code() && *seen <= ALWAYS_TRACED;
        let has_time =
            failure.kind.is_wrong_code() && (*seen <= ALWAYS_TRACED || state.tracing < self.budget(TRACING_SHARE));
        self.campaign.time.is_none() || state.summary.findings.is_empty() || !self.is_over() && (is_cheap || has_time)
    }

    /// Runs a failure again from its text, as a replay will, and finds its cause.
    pub(super) fn trace(&self, suspect: Suspect, runner: &mut Runner, tally: &mut Tally) -> Result<Option<Traced>> {
        if !self.is_worth_tracing(&suspect) {
            tally.untraced += 1;
            return Ok(None);
        }
        let started = Instant::now();
        let traced = self.retrace(suspect, runner)?;
        self.state().tracing += started.elapsed();
        // The run was counted as failed, and is now counted as what it turned out to be.
        Ok(traced.map_err(|reason| tally.recount(&Verdict::Inconclusive(reason))).ok())
    }

    fn retrace(&self, suspect: Suspect, runner: &mut Runner) -> Result<Result<Traced, Reason>> {
        let (campaign, Suspect { case, instructions, function, inputs, .. }) = (self.campaign, &suspect);
        for source in suspect.sources.iter().cloned() {
            let unit = Unit::parse(&source)?;
            let job = Job { compiler: &campaign.compiler, unit: &unit, strategy: &suspect.strategy, inputs };
            let Some(finding) =
                Finding::new(&campaign.compiler, &source, function, inputs, job.investigate(function, runner)?)
            else {
                continue;
            };
            if let Some(reason) = campaign.baseline.as_ref().and_then(|baseline| job.excuse(baseline, function, runner))
            {
                return Ok(Err(reason));
            }
            let found = Found {
                kind: finding.kind,
                signature: finding.signature.clone(),
                path: campaign.out.join("findings").join(finding.folder_name()),
                count: 1,
                first_seconds: self.elapsed().as_secs_f64(),
                case: *case,
                instructions: *instructions,
                is_reduced: false,
                is_known: false,
            };
            return Ok(Ok(Traced { found, finding, source }));
        }
        Ok(Err(Reason::Unsupported(format!("this did not fail again from its text: {}", suspect.failure.message))))
    }

    pub(super) fn keep(&self, summary: &mut Summary, Traced { found, finding, source }: Traced) -> Result<()> {
        let path = found.path.clone();
        if summary.merge(found) { finding.save(&path, &source, None, &self.campaign.compiler) } else { Ok(()) }
    }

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
