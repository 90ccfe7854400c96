//! Looks for the inputs that run all of a function's spill code, and says how far it came.
//!
//! First come the plain inputs, then one of each style, then more of the styles on which the function is defined. An
//! input that reaches something new is then varied: in its EXEC, and so that each compare on its way goes the other way.
//! The work is counted in steps, so the same seed gives the same verdict on any machine.

use super::compares::CompareLog;
use super::input::{FIRST_STYLED, Pick, STYLES};
use super::observation::Observation;
use super::rounding::Rounding;
use super::steering::Sources;
use super::{Judgement, Oracle, Reference, Runner, Tried, Witness, are_too_long, verdict_without_finding};
use crate::compiler::{Build, SpillSite, fairness};
use crate::verdict::{Coverage, Evidence, Reason, Steering, Verdict};
use lanefuzz_machine::Counts;
use rustc_hash::FxHashSet;
use std::collections::{BTreeSet, VecDeque};

/// The steps that may be spent on further inputs, for each plain one. They take about as long as starting llc twice.
const STEPS_PER_INPUT: u64 = 12_000;
/// A step of the reference works lane by lane, and costs about this many of the simulator's.
const REFERENCE_STEP: u64 = 4;
/// What setting a run up costs, in steps.
const START: u64 = 1_500;
/// Watching compares makes a run several times slower, so it stops after this many steps in all.
const WATCHED_STEPS: u64 = 200_000;
/// How many times the usual steps are spent on a lead.
const LEAD_FACTOR: u64 = 6;
/// With fewer compared inputs than this, beside others that were dropped, a verdict would rest on luck.
const ENOUGH_INPUTS: u32 = 8;
/// Every other lane, and the upper half of a wave32. Neither has lane 0.
const PARTIAL_MASKS: [u64; 2] = [0xaaaa_aaaa_aaaa_aaaa, 0xffff_0000];

/// What a steered input is for. It is not run if another has got there first.
#[derive(Clone, Copy)]
enum Goal {
    Compare(u64),
    Masks,
}

pub(super) struct Search<'a> {
    oracle: &'a mut Oracle,
    runner: &'a mut Runner,
    build: &'a Build,
    sites: &'a [SpillSite],
    compares: CompareLog,
    compared: u32,
    dropped: Vec<Reason>,
    /// What has been held against the reference, such as `memory`.
    kinds: BTreeSet<&'static str>,
    steps: u64,
    watched_steps: u64,
    /// How many outcomes of compares and masks of spills have been seen.
    progress: usize,
    pending: VecDeque<(Goal, Pick)>,
    seen: FxHashSet<Pick>,
}

type Found = Box<(Verdict, Witness)>;

impl<'a> Search<'a> {
    pub(super) fn run(
        oracle: &'a mut Oracle,
        runner: &'a mut Runner,
        build: &'a Build,
        sites: &'a [SpillSite],
    ) -> Judgement {
        let was_counting = std::mem::replace(&mut runner.counts, true);
        runner.machine.counts().clear();
        let mut search = Search {
            oracle,
            runner,
            build,
            sites,
            compares: CompareLog::default(),
            compared: 0,
            dropped: Vec::new(),
            kinds: BTreeSet::new(),
            steps: 0,
            watched_steps: 0,
            progress: 0,
            pending: VecDeque::new(),
            seen: FxHashSet::default(),
        };
        let explored = search.explore();
        search.runner.counts = was_counting;
        match explored {
            Ok(()) => search.conclude(),
            Err(found) => Judgement { verdict: found.0, witness: Some(found.1), evidence: None },
        }
    }

    fn explore(&mut self) -> Result<(), Found> {
        if self.oracle.has_one_input(self.build) {
            return self.try_pick(self.oracle.pick(0)).map(drop);
        }
        let count = self.oracle.inputs.count;
        for index in 0..count {
            if are_too_long(&self.dropped) {
                break;
            }
            self.try_pick(Pick::plain(index))?;
        }

        // The plain inputs of a long function use up any budget, and it may be defined on none of them.
        let budget = (self.effort() * STEPS_PER_INPUT * u64::from(count)).max(self.steps / 2);
        self.steps = 0;
        self.draw_styles(count, budget / 2)?;
        self.steer(budget)
    }

    /// Tries each style, and then those that gave a defined run again, until `wanted` inputs have been compared.
    fn draw_styles(&mut self, wanted: u32, budget: u64) -> Result<(), Found> {
        let mut indexes: VecDeque<u32> = (FIRST_STYLED..FIRST_STYLED + STYLES).collect();
        // A function that runs too long on random counts may well end on small ones, which come first.
        let earlier = self.dropped.len();
        while let Some(index) = indexes.pop_front() {
            let is_repeat = index >= FIRST_STYLED + STYLES;
            let is_spent = self.steps > budget && (self.compared == 0 || self.compared >= ENOUGH_INPUTS);
            let is_first_few = index < FIRST_STYLED + ENOUGH_INPUTS / 2;
            if is_repeat && self.compared >= wanted || is_spent && !is_first_few {
                break;
            }
            let is_too_long = are_too_long(&self.dropped[earlier..]);
            if is_too_long && !is_repeat {
                continue;
            }
            if self.try_pick(Pick::plain(index))? {
                indexes.push_back(index + STYLES);
            }
        }
        Ok(())
    }

    fn steer(&mut self, budget: u64) -> Result<(), Found> {
        while let Some((goal, pick)) = self.pending.pop_front()
            && self.steps <= budget
        {
            let is_met = match goal {
                Goal::Compare(address) => self.compares.outcomes[&address].is_complete(),
                Goal::Masks => self.has_all_masks(),
            };
            // A lead may need several things at once, each of which has been seen by itself.
            if !is_met || self.oracle.inputs.follows_lead {
                self.try_pick(pick)?;
            }
        }
        Ok(())
    }

    fn effort(&self) -> u64 {
        if self.oracle.inputs.follows_lead { LEAD_FACTOR } else { 1 }
    }

    /// Says whether the input was compared.
    fn try_pick(&mut self, pick: Pick) -> Result<bool, Found> {
        self.compares.start_run();
        let is_watched = self.watched_steps < self.effort() * WATCHED_STEPS;
        let watcher = if is_watched { Some(&mut self.compares) } else { None };
        let tried = self.oracle.try_input(self.runner, self.build, &pick, watcher);
        let simulated = if tried.is_ok() { self.runner.machine.steps() } else { 0 };
        self.steps += START + REFERENCE_STEP * self.runner.interpreter.steps() + simulated;
        if is_watched {
            self.watched_steps += simulated;
        }

        let is_compared = match tried {
            // Code cannot say that it is undefined on an input, as it is on many that are random or extreme. Nor can
            // MIR that another compiler has selected.
            Ok(Tried::Disagreed(_)) if self.oracle.is_independent() && !self.is_tame(&pick) => self.drop_input(
                fairness::NO_REFERENCE.broken("two compilations disagree, on an input that may be undefined"),
            ),
            Ok(Tried::Disagreed(disagreement)) => return Err(Box::new(self.oracle.finding(disagreement, &pick))),
            // A function that shows nothing still has a frame and a convention. But where the reference has left values
            // open, there was more to see.
            Ok(Tried::ShowedNothing) if self.oracle.is_partial => self.drop_input(Reason::NothingObserved),
            Ok(Tried::Agreed | Tried::ShowedNothing) => true,
            Err(reason) => self.drop_input(reason),
        };
        let trial = self.oracle.trials.take(&pick);
        if let (true, Ok(expected)) = (is_compared, &trial.expected) {
            self.compared += 1;
            self.kinds.extend(expected.observation.kinds());
            if expected.keeps_convention && self.oracle.has_caller() {
                self.kinds.insert("the calling convention");
            }
            self.follow(pick, &trial.input, &expected.observation);
        }
        Ok(is_compared)
    }

    fn is_tame(&self, pick: &Pick) -> bool {
        let is_allowed_for = matches!(self.oracle.rounding, Rounding::Free { .. }) && pick.has_floats();
        pick.is_tame() || is_allowed_for || self.oracle.has_one_input(self.build)
    }

    fn drop_input(&mut self, reason: Reason) -> bool {
        self.dropped.push(reason);
        false
    }

    /// Lines up the variations of an input, if it reached anything new.
    fn follow(&mut self, pick: Pick, input: &super::Input, observation: &Observation) {
        let masks = coverage(self.sites.iter(), self.runner.machine.counts());
        let progress = self.compares.progress() + (masks.full + masks.partial + masks.empty) as usize;
        if std::mem::replace(&mut self.progress, progress) == progress && !self.oracle.inputs.follows_lead {
            return;
        }

        let mut variations = Vec::new();
        for exec in [u64::MAX].into_iter().chain(PARTIAL_MASKS) {
            variations.push((Goal::Masks, Steering { exec: Some(exec), ..pick.steering.clone() }));
        }
        if !self.compares.operands.is_empty() {
            let sources = Sources::new(input, &observation.memory);
            for (&address, operands) in &self.compares.operands {
                let turning = sources.turning(&pick.steering, operands);
                variations.extend(turning.into_iter().map(|steering| (Goal::Compare(address), steering)));
            }
        }
        for (goal, steering) in variations {
            let varied = Pick { index: pick.index, steering };
            if self.seen.insert(varied.clone()) {
                self.pending.push_back((goal, varied));
            }
        }
    }

    /// No function is entered with an empty EXEC, so only a compare can bring that about.
    fn has_all_masks(&mut self) -> bool {
        let masks = coverage(self.sites.iter(), self.runner.machine.counts());
        masks.full == masks.ran && masks.partial == masks.ran
    }

    fn conclude(self) -> Judgement {
        let counts = self.runner.machine.counts();
        let outcomes = self.compares.outcomes.values();
        let mut compared: Vec<String> = self.kinds.iter().map(|&kind| kind.to_owned()).collect();
        compared.push("the frame".to_owned());
        let evidence = Evidence {
            spills: coverage(self.sites.iter().filter(|site| !site.is_reload), counts),
            reloads: coverage(self.sites.iter().filter(|site| site.is_reload), counts),
            compares: outcomes.len() as u32,
            compares_both_ways: outcomes.filter(|outcomes| outcomes.went_both_ways()).count() as u32,
            compared,
            stages_not_covered: Vec::new(),
            callees: self.oracle.reached_callees(),
        };

        let needed =
            if self.oracle.has_one_input(self.build) { 1 } else { ENOUGH_INPUTS.min(self.oracle.inputs.count) };
        let lack = lack_of_evidence(&evidence, (self.compared, needed), &self.dropped);
        let verdict = match (verdict_without_finding(self.compared, self.dropped), lack) {
            (Verdict::Clean { .. }, Some(lack)) => Verdict::Inconclusive(Reason::TooLittleRan(lack)),
            (verdict, _) => verdict,
        };
        Judgement { verdict, witness: None, evidence: (self.compared > 0).then_some(evidence) }
    }
}

impl Oracle {
    /// Whether the reference comes from another compilation than the code.
    fn is_independent(&self) -> bool {
        matches!(self.reference, Reference::Peer(..)) || matches!(self.rounding, Rounding::Free { .. })
    }

    fn reached_callees(&self) -> Vec<String> {
        let Reference::Mir(program) = &self.reference else { return Vec::new() };
        let functions = program.module().functions.iter().enumerate();
        let reached = functions.filter(|&(position, _)| position != self.function && self.is_called[position]);
        reached.map(|(_, function)| function.name.clone()).collect()
    }
}

fn coverage<'s>(sites: impl Iterator<Item = &'s SpillSite>, counts: &Counts) -> Coverage {
    let mut coverage = Coverage::default();
    for executions in sites.map(|site| counts.at(site.address)) {
        coverage.present += 1;
        coverage.ran += u32::from(executions.total() > 0);
        coverage.full += u32::from(executions.full > 0);
        coverage.partial += u32::from(executions.partial > 0);
        coverage.empty += u32::from(executions.empty > 0);
    }
    coverage
}

/// Why agreement on what ran is not enough to call the function clean.
fn lack_of_evidence(evidence: &Evidence, (compared, needed): (u32, u32), dropped: &[Reason]) -> Option<String> {
    if let Some(reason) = dropped.first()
        && compared < needed
    {
        return Some(format!("only {compared} inputs could be compared, and {} were dropped: {reason}", dropped.len()));
    }
    // The saves of a prologue run on every input, so that some ran would say nothing of the rest.
    let present = evidence.spills.present + evidence.reloads.present;
    let ran = evidence.spills.ran + evidence.reloads.ran;
    (2 * ran < present).then(|| format!("no input reached {} of its {present} spills and reloads", present - ran))
}
