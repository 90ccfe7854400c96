//! Whether a candidate fails for the same cause as the original.

use super::{Program, chunks};
use crate::check::{Depth, Judge, Question};
use crate::compiler::{Compilation, Compiler, Refusal};
use crate::error::Result;
use crate::finding::Finding;
use crate::oracle::{Inputs, Runner};
use crate::program::Unit;
use crate::verdict::{Kind, Run, Signature, Verdict};
use std::cell::Cell;

/// What a test of several candidates at once has shown of one.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Outcome {
    Interesting,
    Dull,
    Untested,
}

#[derive(Clone, Copy)]
pub(super) struct Test<'a> {
    pub(super) compiler: &'a Compiler,
    pub(super) finding: &'a Finding,
    /// Short of blame, any failure that looks the same will do.
    pub(super) depth: Depth,
    /// Whether blame need only say if the cause is the same. That takes two looks at the MIR in place of eight.
    pub(super) is_brief: bool,
}

/// The start of the names of the candidate at `position` in a module of several.
pub(super) fn prefix(position: usize) -> String {
    format!("candidate{position}_")
}

fn with_runner<T>(work: impl FnOnce(&mut Runner) -> T) -> T {
    thread_local!(static RUNNER: Cell<Option<Runner>> = const { Cell::new(None) });
    let mut runner = RUNNER.take().unwrap_or_default();
    let result = work(&mut runner);
    RUNNER.set(Some(runner));
    result
}

impl<'a> Test<'a> {
    /// The whole test, which every result must pass.
    pub(super) fn strict(compiler: &'a Compiler, finding: &'a Finding) -> Test<'a> {
        Test { compiler, finding, depth: Depth::Blame, is_brief: false }
    }

    fn question<'q>(self, function: &'q str) -> Question<'q>
    where
        'a: 'q,
    {
        let blame = self.finding.run.blame.as_ref().map(|blame| blame.shown_by.as_deref().unwrap_or(blame));
        let suspects = blame.map(|blame| &blame.passes[..]).unwrap_or_default();
        Question {
            suspects: if self.is_brief { suspects } else { &[] },
            ..Question::new(function, &self.finding.inputs, self.depth)
        }
    }

    fn compilation(self, unit: &'a Unit) -> Compilation<'a> {
        Compilation::new(self.compiler, unit, &self.finding.run.strategy)
    }

    /// The run of `unit`, if it is interesting.
    pub(super) fn run(self, unit: &Unit) -> Option<Run> {
        self.outcome(unit).ok().filter(|run| self.accepts(run))
    }

    pub(super) fn outcome(self, unit: &Unit) -> Result<Run> {
        let question = self.question(&self.finding.function);
        with_runner(|runner| self.compilation(unit).run(question, runner))
    }

    /// A small set of lanes with which `unit` is still interesting, if there is one. It is compiled only once.
    pub(super) fn fewest_lanes(self, unit: &Unit) -> Option<u64> {
        let compilation = self.compilation(unit);
        let build = compilation.build().ok()?;
        let mut judge = Judge::default();
        let mut fails = |lanes: u64| {
            let inputs = Inputs { lanes: Some(lanes), ..self.finding.inputs.clone() };
            let question = Question::new(&self.finding.function, &inputs, Depth::Verdict);
            self.looks_alike(&with_runner(|runner| judge.judge(compilation, &build, question, runner)).verdict)
        };

        let all = build.target.wave.full_mask();
        let mut lanes = all;
        for run in chunks(all.count_ones() as usize) {
            let fewer = lanes & !(u64::MAX >> (64 - run.len()) << run.start);
            lanes = if fewer != 0 && fewer != lanes && fails(fewer) { fewer } else { lanes };
        }
        (lanes != all).then_some(lanes)
    }

    fn accepts(self, run: &Run) -> bool {
        match self.depth {
            Depth::Blame => run.signature().is_some_and(|name| Signature::may_become(&self.finding.signature, &name)),
            _ => self.looks_alike(&run.verdict),
        }
    }

    /// A wrong value may trip a check, or be seen before it does.
    fn looks_alike(self, verdict: &Verdict) -> bool {
        let (Verdict::Finding(seen), Some(wanted)) = (verdict, self.finding.run.failure()) else { return false };
        let is_by_value = self.finding.signature.starts_with(Kind::Miscompile.name());
        is_by_value && seen.kind == Kind::Miscompile || Signature::new(seen, None) == Signature::new(wanted, None)
    }

    /// Tests the candidates in one module, so that the compiler starts only once for them all.
    pub(super) fn screen<P: Program>(self, candidates: &[&P]) -> Vec<Outcome> {
        let outcome = |is_interesting| if is_interesting { Outcome::Interesting } else { Outcome::Dull };
        let Some(unit) = (candidates.len() > 1).then(|| P::link(candidates)).flatten() else {
            let is_interesting = |candidate: &&P| candidate.unit().is_some_and(|unit| self.run(&unit).is_some());
            return candidates.iter().map(is_interesting).map(outcome).collect();
        };
        let compilation = self.compilation(&unit);
        match compilation.build() {
            Ok(_) if !self.finding.kind.is_wrong_code() => vec![Outcome::Dull; candidates.len()],
            Ok(build) => {
                let mut judge = Judge::default();
                let mut run = |position| {
                    let name = prefix(position) + &self.finding.function;
                    let question = self.question(&name);
                    with_runner(|runner| judge.judge(compilation, &build, question, runner))
                };
                (0..candidates.len()).map(|position| outcome(self.accepts(&run(position)))).collect()
            }
            Err(refusal) => self.screen_around(candidates, &refusal),
        }
    }

    /// The compiler has stopped at one of the candidates, which it may have named.
    fn screen_around<P: Program>(self, candidates: &[&P], refusal: &Refusal) -> Vec<Outcome> {
        let function = refusal.function.as_deref().unwrap_or_default();
        let Some(named) = (0..candidates.len()).find(|&position| function.starts_with(&prefix(position))) else {
            let (first, second) = candidates.split_at(candidates.len() / 2);
            return [self.screen(first), self.screen(second)].concat();
        };
        if refusal.outcome.as_ref().is_ok_and(|verdict| self.looks_alike(verdict)) {
            let outcomes = std::iter::repeat_n(Outcome::Dull, named).chain([Outcome::Interesting]);
            return outcomes.chain(std::iter::repeat(Outcome::Untested)).take(candidates.len()).collect();
        }
        let mut outcomes = self.screen(&[&candidates[..named], &candidates[named + 1..]].concat());
        outcomes.insert(named, Outcome::Dull);
        outcomes
    }
}
