//! The loop that every thread of a campaign runs, and the state that they share.
//!
//! Invariant: the summary counts exactly the batches that its position marks as done. So a campaign that is killed
//! at any moment runs the others again, and ends as it would have.

use super::corpus::Corpus;
use super::steering::Steering;
use super::summary::Position;
use super::tracing::{Suspect, Traced};
use super::{Campaign, Found, Part, Progress, Summary, Tally, batched, cost, libfuzzer, seeds, single, spread};
use crate::compiler::Compiler;
use crate::error::Result;
use crate::finding::Finding;
use crate::oracle::Runner;
use crate::program::Source;
use crate::verdict::Signature;
use lanefuzz_isa::{ScratchMode, Target};
use lanefuzz_mir::{Function, Module, Stage};
use rayon::prelude::*;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::atomic::Ordering;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

const CHECKPOINT_INTERVAL: Duration = Duration::from_secs(1);

pub(super) struct Search<'a> {
    pub(super) campaign: &'a Campaign,
    pub(super) targets: Vec<Target>,
    pub(super) stages: Vec<Stage>,
    pub(super) batch_size: u64,
    started: Instant,
    /// The time that was spent before the campaign was resumed.
    earlier: Duration,
    state: Mutex<State>,
    pub(super) steering: Steering,
    pub(super) corpus: Corpus,
    pub(super) seeds: Vec<Source>,
}

pub(super) struct State {
    pub(super) summary: Summary,
    position: Position,
    next_batch: u64,
    saved: Instant,
    /// Set when a write failed in the middle of a batch. The summary then breaks the invariant, and is never saved.
    is_torn: bool,
    /// How many failures had each signature before blame, by the stage and the scratch mode of their programs.
    pub(super) looks: BTreeMap<(Signature, Stage, ScratchMode), u64>,
    /// The cases that the reducer could do nothing with, such as a crash that depends on the state of memory.
    pub(super) unreducible: BTreeSet<u64>,
    /// The time that threads have spent on blame, on reduction and on proofs.
    pub(super) tracing: Duration,
    pub(super) reducing: Duration,
    pub(super) proving: Duration,
}

pub(super) fn instruction_count(module: &Module) -> u64 {
    module.functions.iter().flat_map(Function::instrs).count() as u64
}

impl<'a> Search<'a> {
    pub(super) fn new(campaign: &'a Campaign, targets: Vec<Target>, stages: Vec<Stage>) -> Result<Search<'a>> {
        let corpus = Corpus::open(campaign, &targets)?;
        let mut warnings = corpus.warnings.clone();
        let seeds = seeds::load(campaign, &mut warnings)?;
        let files: Vec<&String> = corpus.given.iter().chain(seeds.iter().map(|seed| &seed.text)).collect();
        let batch_size = spread::batch_size(campaign, targets.len() * stages.len());
        let mut identity = campaign.identity(&targets, &files, Some(campaign.shard.index));
        // A position counts batches, and the first release had them all of one size.
        if batch_size != campaign.profile().batch_size.max(single::BATCH) {
            identity += &format!(" in batches of {batch_size}");
        }

        let part = campaign.part(campaign.identity(&targets, &files, None));
        let mut summary = Search::summary_to_fill(campaign, &identity, part)?;
        summary.warnings.extend(warnings);
        let position = summary.unfinished.take().unwrap_or(Position { identity, ..Position::default() });
        let earlier = Duration::try_from_secs_f64(summary.seconds).unwrap_or_default();
        let started = Instant::now();
        let state = State {
            summary,
            next_batch: position.done,
            position,
            saved: started,
            is_torn: false,
            looks: BTreeMap::new(),
            unreducible: BTreeSet::new(),
            tracing: Duration::ZERO,
            reducing: Duration::ZERO,
            proving: Duration::ZERO,
        };
        let state = Mutex::new(state);
        let search = Search {
            campaign,
            targets,
            stages,
            batch_size,
            started,
            earlier,
            state,
            steering: Steering::default(),
            corpus,
            seeds,
        };

        // From here on, a finding that the summary does not list is this campaign's own, and no earlier one.
        search.save(&mut search.state(), false)?;
        Ok(search)
    }

    /// That of the campaign in the folder, if it is this one and was cut short. Otherwise a new one, which lists what is there.
    fn summary_to_fill(campaign: &Campaign, identity: &str, part: Part) -> Result<Summary> {
        let mut stored = Summary::is_in(&campaign.out).then(|| Summary::load(&campaign.out)).transpose()?;
        let is_same =
            |summary: &mut Summary| summary.unfinished.as_ref().is_some_and(|position| position.identity == identity);
        let mut summary = match stored.take_if(is_same) {
            Some(resumed) => resumed,
            None => {
                let mut summary = Summary::new(campaign.compiler.describe(), campaign.seed);
                summary.list_earlier(&campaign.out, stored)?;
                summary
            }
        };
        let date = summary.parts.pop().map(|earlier| earlier.date).filter(|date| !date.is_empty());
        summary.parts = vec![Part { date: date.unwrap_or(part.date.clone()), ..part }];
        summary.baseline = campaign.baseline.as_ref().map(Compiler::identify);
        summary.rejoin_old_causes();
        summary.skip_damaged();
        Ok(summary)
    }

    pub(super) fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn elapsed(&self) -> Duration {
        self.earlier + self.started.elapsed()
    }

    pub(super) fn is_stopped(&self) -> bool {
        self.campaign.stop.load(Ordering::Relaxed)
    }

    /// Whether a timed campaign should drop what it is doing. One of a number of cases ends each batch that it starts.
    pub(super) fn is_over(&self) -> bool {
        self.campaign.time.is_some_and(|time| self.elapsed() >= time || self.is_stopped())
    }

    /// This shard's next batch that is not done, with its cases.
    fn take_batch(&self) -> Option<(u64, Range<u64>)> {
        let (campaign, mut state) = (self.campaign, self.state());
        let batch = (state.next_batch..)
            .find(|batch| !state.position.beyond.contains(batch) && *batch >= state.position.done)?;
        state.next_batch = batch + 1;
        let size = self.batch_size;
        let first = batch.checked_mul(campaign.shard.count)?.checked_add(campaign.shard.index)?.checked_mul(size)?;
        Some((batch, first..campaign.end().min(first.saturating_add(size)))).filter(|(_, cases)| !cases.is_empty())
    }

    pub(super) fn work(&self, progress: Progress) -> Result<()> {
        let mut runner = Runner::default();
        while let Some((batch, cases)) = (!self.is_over() && !self.is_stopped()).then(|| self.take_batch()).flatten() {
            let mut tally = Tally::default();
            // What blame and the samples simulated after the last batch belongs to no case.
            runner.simulated = 0;
            let suspects = self.run_cases(cases.clone(), &mut runner, &mut tally)?;
            let traced = self.trace_all(suspects, &mut runner, &mut tally)?;
            cost::sample(self, cases, &mut runner, &mut tally);
            self.record(batch, tally, traced, progress)?;
            self.reduce_if_due()?;
        }
        Ok(())
    }

    fn run_cases(&self, cases: Range<u64>, runner: &mut Runner, tally: &mut Tally) -> Result<Vec<Suspect>> {
        if !self.seeds.is_empty() {
            seeds::run(self, cases, tally)
        } else if self.campaign.profile().is_batched() {
            batched::run(self, cases, runner, tally)
        } else if self.campaign.artifacts.is_empty() {
            single::run(self, cases, runner, tally)
        } else {
            libfuzzer::run(self, cases, runner, tally)
        }
    }

    /// Counts a batch and marks it as done, under one lock. A new cause is saved at once.
    fn record(&self, batch: u64, tally: Tally, traced: Vec<Traced>, progress: Progress) -> Result<()> {
        let mut state = self.state();
        let (known, is_due) = (state.summary.findings.len(), state.saved.elapsed() >= CHECKPOINT_INTERVAL);
        let kept = traced.into_iter().try_for_each(|traced| self.keep(&mut state.summary, traced));
        state.is_torn |= kept.is_err();
        kept?;
        state.summary.tally.add(tally);
        state.position.mark_done(batch);
        if self
            .campaign
            .sought
            .as_ref()
            .is_some_and(|sought| state.summary.findings.iter().any(|found| found.signature == *sought))
        {
            self.campaign.stop.store(true, Ordering::Relaxed);
        }
        progress(&state.summary.tally, state.summary.findings.len());
        if is_due || state.summary.findings.len() > known { self.save(&mut state, false) } else { Ok(()) }
    }

    pub(super) fn save(&self, state: &mut State, is_finished: bool) -> Result<()> {
        if state.is_torn {
            return Ok(());
        }
        (state.summary.seconds, state.saved) = (self.elapsed().as_secs_f64(), Instant::now());
        state.summary.parts.iter_mut().for_each(|part| part.is_finished = is_finished);
        state.summary.unfinished = (!is_finished).then(|| state.position.clone());
        state.summary.save(&self.campaign.out)
    }

    pub(super) fn finish(&self) -> Result<Summary> {
        self.save(&mut self.state(), false)?;
        self.seek_in_baseline()?;
        self.reduce_the_rest()?;
        self.lift_the_rest()?;
        self.add_diffs()?;
        let mut state = self.state();
        self.save(&mut state, !self.is_stopped())?;
        Ok(state.summary.clone())
    }

    /// A reduction brings its own diff. The other findings wait until now, when no smaller case will replace them.
    fn add_diffs(&self) -> Result<()> {
        self.state().summary.skip_damaged();
        let findings = self.state().summary.findings.clone();
        let wants_diff = |found: &&Found| found.kind.is_wrong_code() && !self.campaign.known.contains(&found.signature);
        let waiting = findings
            .par_iter()
            .filter(|found| wants_diff(found) && !self.is_stopped() && self.campaign.sought.is_none());
        waiting.try_for_each(|found| Finding::add_diff(&found.path, &self.campaign.compiler))
    }
}

impl Position {
    fn mark_done(&mut self, batch: u64) {
        self.beyond.insert(batch);
        while self.beyond.remove(&self.done) {
            self.done += 1;
        }
    }
}
