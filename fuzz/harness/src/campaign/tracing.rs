//! From a failed run to a finding on disk: blame and deduplication.
//!
//! A timed campaign gives blame a share of its time, so that it does not starve the search. A campaign of a number of
//! cases must give the same findings every time, so it traces every failure.

use super::search::Search;
use super::{Found, Summary, Tally};
use crate::compiler::{Compilation, Setting};
use crate::error::Result;
use crate::finding::{Finding, debugging_flags};
use crate::oracle::{Inputs, Runner};
use crate::program::{Language, Source, Unit};
use crate::verdict::{Blame, Failure, Kind, Proof, Reason, Run, Signature, Strategy, Verdict};
use std::cmp::Reverse;
use std::time::{Duration, Instant};

const TRACING_SHARE: f64 = 0.3;
/// This many failures that look alike are always traced.
const ALWAYS_TRACED: u64 = 2;
/// After this many, ever fewer failures that look alike are traced.
const OFTEN: u64 = 8;
/// Two strategies that are alike can share a wrong cause. Three seldom do.
const DECISIVE_VOTES: u32 = 3;

/// A run that failed, before it is traced to its cause.
pub(super) struct Suspect {
    pub(super) case: u64,
    pub(super) instructions: u64,
    /// The program alone, then with the others that it was compiled with.
    pub(super) sources: Vec<Source>,
    pub(super) function: String,
    pub(super) setting: Setting,
    pub(super) strategy: Strategy,
    /// Other strategies for the program, which vote on its cause.
    pub(super) untried: Vec<Strategy>,
    pub(super) inputs: Inputs,
    pub(super) failure: Failure,
    /// The signature that it had among other programs, if that is known. It is enough to count a duplicate.
    pub(super) cause: Option<String>,
}

pub(super) struct Traced {
    found: Found,
    /// A duplicate that will not be kept has none.
    evidence: Option<(Finding, Source)>,
}

impl Search<'_> {
    pub(super) fn budget(&self, share: f64) -> Duration {
        self.elapsed().mul_f64(share * rayon::current_num_threads() as f64)
    }

    /// Whether blame stays within its share of the time if it takes `cost` more.
    pub(super) fn can_afford(&self, cost: Duration) -> bool {
        !self.is_over() && self.state().tracing + cost < self.budget(TRACING_SHARE)
    }

    /// How many programs have met the cause of this name.
    pub(super) fn count_of(&self, cause: &str) -> u64 {
        self.known(cause).map_or(0, |known| known.count)
    }

    fn known(&self, cause: &str) -> Option<Found> {
        self.state().summary.findings.iter().find(|known| known.signature == cause).cloned()
    }

    /// One more of a known cause, unless `suspect` is a better example of it and there is time to trace that. A hang is
    /// too slow to see again.
    fn duplicate(&self, suspect: &Suspect) -> Option<Found> {
        let known = self.known(suspect.cause.as_ref()?)?;
        let is_mir = suspect.sources[0].language == Language::Mir;
        let remoteness = (!debugging_flags(&suspect.strategy).is_empty(), is_mir);
        let is_alike = !known.is_reduced && remoteness == known.remoteness();
        let is_better = known.kind != Kind::Timeout
            && !(self.campaign.time.is_some() && self.campaign.known.contains(&known.signature))
            && (remoteness < known.remoteness() || is_alike && suspect.instructions < known.instructions);
        // A campaign of a number of cases must keep the same one whatever the order in which its threads meet them.
        let has_time = self.campaign.time.is_none() || self.can_afford(Duration::ZERO);
        let is_tied = self.campaign.time.is_none() && is_alike && suspect.instructions == known.instructions;
        (!(is_better || is_tied) || !has_time).then_some(Found {
            count: 1,
            instructions: u64::MAX,
            is_reduced: false,
            ..known
        })
    }

    fn is_worth_tracing(&self, Suspect { failure, setting, cause, .. }: &Suspect) -> bool {
        // A wrong result looks like any other, but bugs differ by the stage of the input and by the scratch mode.
        let look = (Signature::new(failure, None), setting.stage, setting.scratch);
        let seen = *self.state().looks.entry(look).and_modify(|seen| *seen += 1).or_insert(1);
        // A campaign that has seen a failure must not end as clean.
        let is_needed = self.state().summary.findings.is_empty();
        let profile = self.campaign.profile();
        match profile.time_limit {
            _ if self.campaign.must_trace_all() => true,
            Some(time_limit) if failure.kind == Kind::Timeout => is_needed && seen == 1 || self.can_afford(time_limit),
            _ if is_needed || cause.is_some() => true,
            // A quick compiler meets a bug many times a second, and the thousandth failure seldom tells more.
            _ if !profile.is_batched() && seen > OFTEN && !seen.is_power_of_two() => false,
            _ => seen <= ALWAYS_TRACED && !self.is_over() || self.can_afford(Duration::ZERO),
        }
    }

    /// Finds the causes of a batch's failures.
    pub(super) fn trace_all(
        &self,
        suspects: Vec<Suspect>,
        runner: &mut Runner,
        tally: &mut Tally,
    ) -> Result<Vec<Traced>> {
        let mut traced = Vec::new();
        for suspect in suspects {
            let next = self.trace(suspect, &traced, runner, tally)?;
            traced.extend(next);
        }
        Ok(traced)
    }

    /// Runs a failure again from its text, as a replay will, and finds its cause. `earlier` are of the same batch.
    fn trace(
        &self,
        suspect: Suspect,
        earlier: &[Traced],
        runner: &mut Runner,
        tally: &mut Tally,
    ) -> Result<Option<Traced>> {
        let traced = match self.duplicate(&suspect) {
            Some(found) => Ok(Traced { found, evidence: None }),
            None if !self.is_worth_tracing(&suspect) => {
                tally.untraced += 1;
                return Ok(None);
            }
            None => {
                let started = Instant::now();
                let traced = self.retrace(&suspect, earlier, runner)?;
                self.state().tracing += started.elapsed();
                traced
            }
        };

        let evidence = traced.iter().filter_map(|traced| traced.evidence.as_ref());
        let contradicted = evidence.filter(|(finding, _)| finding.run.proof.as_ref().is_some_and(Proof::is_proved));
        tally.proofs.contradicted += contradicted.count() as u64;

        match traced {
            Ok(traced) if self.campaign.baseline.is_some() => {
                tally.comparisons.entry(traced.found.signature.clone()).or_default().only_tested += 1;
                Ok(Some(traced))
            }
            Ok(traced) => Ok(Some(traced)),
            Err(reason) => {
                // The run was counted as failed, and is now counted as what it turned out to be.
                tally.recount(&reason);
                Ok(None)
            }
        }
    }

    fn retrace(&self, suspect: &Suspect, earlier: &[Traced], runner: &mut Runner) -> Result<Result<Traced, Reason>> {
        let campaign = self.campaign;
        let Suspect { case, instructions, function, inputs, failure, .. } = suspect;
        let mut last_verdict = None;
        for source in &suspect.sources {
            let unit = Unit::parse(source)?;
            let compilation = Compilation::new(&campaign.compiler, &unit, &suspect.strategy);
            let mut run = compilation.investigate(function, inputs, runner)?;
            if failure.kind == Kind::Decline {
                run = run.with_decline_as_failure();
            }
            // A cause that another program has just had needs no more votes. Only the batch is asked, since what other
            // threads have found by now differs from run to run.
            if !earlier.iter().any(|traced| run.signature().as_ref() == Some(&traced.found.signature)) {
                run = self.most_typical(run, &unit, suspect, runner)?;
            }
            let compilation = Compilation::new(&campaign.compiler, &unit, &run.strategy);
            last_verdict = Some(run.verdict.clone());
            let Some(mut finding) = Finding::new(&campaign.compiler, source, function, inputs, run.clone()) else {
                continue;
            };

            if let Some(baseline) = &campaign.baseline
                && let Some(reason) = compilation.excuse(baseline, &finding.run, (function, inputs), runner)
            {
                return Ok(Err(reason));
            }
            finding.set_baseline(campaign.baseline.as_ref());
            let path = campaign.out.join("findings").join(finding.folder_name());
            let first_seconds = self.elapsed().as_secs_f64();
            let found = Found { first_seconds, case: *case, instructions: *instructions, ..Found::new(&finding, path) };
            return Ok(Ok(Traced { found, evidence: Some((finding, source.clone())) }));
        }

        Ok(Err(match last_verdict {
            Some(Verdict::Inconclusive(reason @ Reason::Killed(_))) => reason,
            // A module has only a part of the time that one program gets by itself.
            _ if failure.kind == Kind::Timeout => {
                Reason::Limit("the compiler was slow on a module, and not on this alone".into())
            }
            _ => self.keep_unrepeated(suspect).map(|()| Reason::NotRepeated(failure.message.clone()))?,
        }))
    }

    /// One bug is now and then put down to a wrong cause, and that depends on the strategy. So a program that is wrong under
    /// several stands for the cause that most of them give.
    fn most_typical(&self, first: Run, unit: &Unit, suspect: &Suspect, runner: &mut Runner) -> Result<Run> {
        let is_wrong = |run: &Run| run.failure().is_some_and(|failure| failure.kind.is_wrong_code());
        if !is_wrong(&first) {
            return Ok(first);
        }
        let mut votes = vec![(first, 1)];
        for strategy in &suspect.untried {
            let compilation = Compilation::new(&self.campaign.compiler, unit, strategy);
            let run = compilation.investigate(&suspect.function, &suspect.inputs, runner)?;
            if !is_wrong(&run) {
                continue;
            }
            match votes.iter_mut().find(|(other, _)| other.signature() == run.signature()) {
                Some((_, count)) => *count += 1,
                None => votes.push((run, 1)),
            }
            if votes.iter().any(|&(_, count)| count == DECISIVE_VOTES) {
                break;
            }
        }
        let has_cause = |run: &Run| run.blame.as_ref().is_some_and(Blame::has_cause);
        let best = votes.into_iter().min_by_key(|(run, count)| Reverse((has_cause(run), *count)));
        Ok(best.expect("the first run has a vote").0)
    }

    /// Whoever mends lanefuzz needs the program.
    fn keep_unrepeated(&self, suspect: &Suspect) -> Result<()> {
        let Some(source) = suspect.sources.last() else { return Ok(()) };
        let Suspect { function, strategy, inputs, failure, .. } = suspect;
        let about = format!("@{function} under {strategy}, on {inputs}\n{}", failure.message);
        self.set_aside("unrepeated", suspect.case, source, &about)
    }

    pub(super) fn keep(&self, summary: &mut Summary, Traced { found, evidence }: Traced) -> Result<()> {
        self.take_over(summary, &found)?;
        summary.lost.retain(|lost| lost.signature != found.signature);
        let path = found.path.clone();
        match (summary.merge(found), evidence) {
            (true, Some((finding, source))) => finding.save(&path, &source, None, &self.campaign.compiler),
            _ => Ok(()),
        }
    }
}
