//! Judges many functions under one strategy, in as few compilations as can be.
//!
//! A compiler stops at the first function that it fails on. That one is set apart, and the others are compiled again.

use super::judge::{Depth, Judge, Question, inseparable};
use super::proving;
use crate::compiler::{Compilation, Compiler, Refusal};
use crate::error::{Error, Result};
use crate::oracle::{Inputs, Runner};
use crate::program::Unit;
use crate::verdict::{Kind, Reason, Run, Strategy, Verdict};
use std::sync::Arc;

/// A function to judge.
pub(crate) struct Member<'a> {
    pub(crate) function: &'a str,
    /// For a generated program, what the names of all its functions start with.
    pub(crate) prefix: Option<String>,
    pub(crate) inputs: &'a Inputs,
    /// Whether it may have been compiled for its callers' arguments. It is then run by itself only if none reaches it,
    /// so it comes after them.
    pub(crate) is_internal: bool,
}

/// What became of a member. Members are known by their positions.
pub(crate) struct Outcome {
    pub(crate) member: usize,
    pub(crate) run: Run,
    /// The members that it was compiled with, itself among them.
    pub(crate) neighbours: Arc<[usize]>,
    /// False if the compiler failed on them, or declined.
    pub(crate) may_have_code: bool,
    /// For a generated program, the shapes of its frame code.
    pub(crate) shapes: Vec<u64>,
}

pub(crate) struct Batch<'a> {
    pub(crate) compiler: &'a Compiler,
    pub(crate) strategy: &'a Strategy,
    pub(crate) members: &'a [Member<'a>],
    /// Makes a unit of some of the members.
    pub(crate) link: &'a dyn Fn(&[usize]) -> Result<Arc<Unit>>,
    pub(crate) depth: Depth,
    /// Whether to leave the rest unjudged.
    pub(crate) should_stop: &'a dyn Fn() -> bool,
}

impl Member<'_> {
    fn owns(&self, function: &str) -> bool {
        self.prefix.as_ref().map_or(function == self.function, |prefix| function.starts_with(prefix))
    }
}

impl Batch<'_> {
    /// An outcome for each member, in no order, unless it is stopped.
    pub(crate) fn run(&self, runner: &mut Runner) -> Result<Vec<Outcome>> {
        let mut outcomes = Vec::new();
        self.run_some((0..self.members.len()).collect(), &mut outcomes, runner)?;
        Ok(outcomes)
    }

    fn run_some(&self, mut untried: Vec<usize>, outcomes: &mut Vec<Outcome>, runner: &mut Runner) -> Result<()> {
        // The members before the one that the compiler stopped at are likely to be good, and wait to go all together.
        let mut passed = Vec::new();
        while !untried.is_empty() && !(self.should_stop)() {
            let Some(refusal) = self.try_together(&untried, outcomes, runner) else { break };
            let named = refusal
                .function
                .as_deref()
                .and_then(|function| untried.iter().position(|&member| self.members[member].owns(function)));
            let verdict = self.verdict_of(refusal, &untried)?;

            let Some(position) = named.or((untried.len() == 1).then_some(0)) else {
                self.run_some(untried.split_off(untried.len() / 2), outcomes, runner)?;
                continue;
            };
            outcomes.push(self.refused(untried[position], verdict, &untried, runner)?);
            passed.extend(untried.drain(..position));
            untried.remove(0);
        }
        if passed.is_empty() { Ok(()) } else { self.run_some(passed, outcomes, runner) }
    }

    /// Judges the members, or else says why the compiler made no code for them.
    fn try_together(&self, members: &[usize], outcomes: &mut Vec<Outcome>, runner: &mut Runner) -> Option<Refusal> {
        let mut judge_all = || {
            let unit = (self.link)(members)?;
            let compilation = Compilation::new(self.compiler, &unit, self.strategy);
            let build = compilation.build()?;

            let mut judge = Judge::default();
            let neighbours: Arc<[usize]> = members.into();
            for &member in members {
                let run = match self.through_caller(member, outcomes) {
                    Some(run) => run,
                    None => judge.judge(compilation, &build, self.question(member), runner),
                };
                let shapes = self.members[member].prefix.iter().flat_map(|prefix| build.frame_shapes(prefix)).collect();
                outcomes.push(Outcome { member, run, neighbours: neighbours.clone(), may_have_code: true, shapes });
            }
            Ok(())
        };
        judge_all().err()
    }

    /// The run of an internal function that a caller has reached.
    fn through_caller(&self, member: usize, outcomes: &[Outcome]) -> Option<Run> {
        let Member { function, is_internal: true, .. } = self.members[member] else { return None };
        let has_reached = |caller: &&Outcome| {
            let mut callees = caller.run.evidence.iter().flat_map(|evidence| &evidence.callees);
            matches!(caller.run.verdict, Verdict::Clean { .. }) && callees.any(|callee| callee == function)
        };
        let caller = outcomes.iter().find(has_reached)?;
        let mut run = Run { unreached_blocks: Vec::new(), ..caller.run.clone() };
        run.notes = vec![format!("it is internal, and ran as part of @{}", self.members[caller.member].function)];
        Some(run)
    }

    fn question(&self, member: usize) -> Question<'_> {
        Question::new(self.members[member].function, self.members[member].inputs, self.depth)
    }

    /// Input that the compiler rejects is an error only if it is all as the user gave it, and no function is to blame.
    fn verdict_of(&self, refusal: Refusal, members: &[usize]) -> Result<Verdict> {
        let is_generated = self.members[members[0]].prefix.is_some();
        let reason = match refusal.outcome {
            Err(Error::Input(message)) if is_generated => Reason::declined("the compiler", &message),
            Err(Error::Input(message)) if refusal.function.is_some() => Reason::BadInput(message),
            Err(Error::Input(message)) if members.len() < self.members.len() => inseparable(&message),
            outcome => return outcome,
        };
        Ok(Verdict::Inconclusive(reason))
    }

    /// The outcome of the member that the compiler stopped at, with this verdict, while it compiled `neighbours`.
    fn refused(&self, member: usize, verdict: Verdict, neighbours: &[usize], runner: &mut Runner) -> Result<Outcome> {
        let mut run = Run::new(self.strategy, verdict);
        // A campaign runs each failure again by itself, when it has the time. A user's function is given its due here:
        // the time may have run out on the others, or the compiler may have failed on one that is no member.
        let is_generated = self.members[member].prefix.is_some();
        let is_bad = matches!(run.verdict, Verdict::Inconclusive(Reason::BadInput(_)));
        if !is_generated
            && !is_bad
            && let Ok(unit) = (self.link)(neighbours)
            && unit.module.functions.len() > 1
        {
            let alone =
                Compilation::new(self.compiler, &unit, self.strategy).run_alone(self.question(member), runner)?;
            let needs_neighbours = neighbours.len() > 1
                && alone.failure().is_none()
                && run.failure().is_some_and(|failure| failure.kind != Kind::Timeout);
            if !needs_neighbours {
                run = alone;
            }
        }
        // Its code may only have been more than lanefuzz can run.
        let may_have_code = matches!(&run.verdict, Verdict::Inconclusive(reason) if proving::is_lack_of_a_run(reason));
        Ok(Outcome { member, run, neighbours: neighbours.into(), may_have_code, shapes: Vec::new() })
    }
}
