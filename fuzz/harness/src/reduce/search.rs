//! Applies edits for as long as the program keeps failing.
//!
//! Blame is slow, so edits are first only screened, and only their result is tested in full. If that has drifted
//! to another cause, the search goes back, and from then on blames every candidate.
//!
//! Invariant: which edits are taken does not depend on the number of threads.

use super::test::{Outcome, Test};
use super::{Edit, Kind, Program, Reducer};
use crate::check::Depth;
use crate::error::Result;
use crate::finding::Finding;
use crate::program::Unit;
use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashSet};
use std::collections::VecDeque;
use std::hash::BuildHasher;
use std::ops::RangeInclusive;

/// A module for llc has about this many instructions, so that compiling it outweighs starting.
const MODULE_INSTRUCTIONS: u64 = 1500;
const MODULE_CANDIDATES: RangeInclusive<u64> = 4..=40;
/// How many such modules are tried at a time.
const MODULES: usize = 2;

/// A program of more instructions is thinned first.
const LONG: u64 = 150;

pub(super) struct Search<'a, P> {
    reducer: &'a Reducer<'a>,
    /// The smallest program that has passed the whole test, and its finding.
    best: (P, Finding),
    /// What the edits so far have made of it.
    current: P,
    depth: Depth,
    /// The hashes of the programs that were found dull.
    dull: FxHashSet<u64>,
    /// Progress is reported only below this many instructions.
    ceiling: u64,
}

/// A program that is smaller than the current one.
struct Candidate<P> {
    program: P,
    hash: u64,
}

impl<'a, P: Program> Search<'a, P> {
    /// `program` must fail as `finding` says.
    pub(super) fn new(reducer: &'a Reducer<'a>, program: P, finding: Finding, ceiling: u64) -> Search<'a, P> {
        // Screening misses the failure of a program that runs long.
        let quick = Test { compiler: reducer.compiler, finding: &finding, depth: Depth::Screening, is_brief: true };
        let depth = if quick.screen(&[&program]) == [Outcome::Interesting] { Depth::Screening } else { Depth::Blame };
        Search {
            reducer,
            current: program.clone(),
            best: (program, finding),
            depth,
            dull: FxHashSet::default(),
            ceiling,
        }
    }

    /// Polishing is worth its many candidates only when no instruction will go, and may let more go.
    pub(super) fn run(mut self) -> Result<(P, Finding)> {
        self.thin()?;
        self.cut()?;
        self.loosen()?;
        loop {
            let before = self.best.0.instructions();
            if !self.round(P::POLISHING)? {
                self.round(P::POLISHING)?;
            }
            self.cut()?;
            if self.best.0.instructions() == before {
                return Ok(self.best);
            }
        }
    }

    /// Each round has a fixed number of candidates, and must remove a share of the program for another to follow. So all
    /// of them together take time in proportion to its length, where trying each instruction takes the square.
    fn thin(&mut self) -> Result<()> {
        while self.best.0.instructions() > LONG {
            let before = self.best.0.instructions();
            let depth = self.depth;
            self.round(P::THINNING)?;
            if depth == self.depth && 16 * self.best.0.instructions() > 15 * before {
                break;
            }
        }
        Ok(())
    }

    /// Goes on for as long as instructions go.
    fn cut(&mut self) -> Result<()> {
        loop {
            let before = (self.best.0.instructions(), self.depth);
            self.round(P::CUTTING)?;
            if before == (self.best.0.instructions(), self.depth) {
                return Ok(());
            }
        }
    }

    /// Comes before polishing, which takes away the pressure on registers that the last values could go under.
    fn loosen(&mut self) -> Result<()> {
        loop {
            let before = (self.best.0.size(), self.depth);
            self.round(P::LOOSENING)?;
            if before == (self.best.0.size(), self.depth) {
                return Ok(());
            }
            self.cut()?;
        }
    }

    /// Says whether it kept to the cause.
    fn round(&mut self, phases: &[&[Kind<P>]]) -> Result<bool> {
        for kinds in phases {
            if !self.sweep(kinds.iter().flat_map(|kind| kind(&self.current)).collect())? {
                return Ok(false);
            }
        }
        self.confirm()
    }

    /// Makes the current program the best, if its text passes the whole test, and else goes back.
    fn confirm(&mut self) -> Result<bool> {
        if self.current.size() == self.best.0.size() {
            return Ok(true);
        }
        let (source, test) = (self.current.source(), Test { depth: Depth::Blame, ..self.test() });
        let Some(run) = Unit::parse(&source).ok().and_then(|unit| test.run(&unit)) else {
            (self.current, self.depth) = (self.best.0.clone(), Depth::Blame);
            self.dull.clear();
            return Ok(false);
        };
        self.best = (self.current.clone(), self.best.1.clone().with_run(run));
        if self.current.instructions() < self.ceiling {
            (self.reducer.on_progress)(&self.best.1, &source)?;
        }
        Ok(true)
    }

    /// Says whether it kept to the cause, which is confirmed each time that a third of the program has gone.
    fn sweep(&mut self, mut edits: VecDeque<Edit<P>>) -> Result<bool> {
        while !edits.is_empty() && !(self.reducer.should_stop)() {
            if self.reducer.compiler.under_test().profile().is_batched() {
                self.take_together(&mut edits);
            } else {
                self.take_first(&mut edits);
            }
            if 3 * self.current.instructions() < 2 * self.best.0.instructions() && !self.confirm()? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn test(&self) -> Test<'_> {
        Test { compiler: self.reducer.compiler, finding: &self.best.1, depth: self.depth, is_brief: true }
    }

    fn candidate(&self, base: &P, edit: &Edit<P>) -> Option<Candidate<P>> {
        let program = base.edited(edit).filter(|program| program.size() < base.size())?;
        let hash = FxBuildHasher.hash_one(program.source().text);
        (!self.dull.contains(&hash)).then_some(Candidate { program, hash })
    }

    /// Tries an edit on each thread, and takes the first that works. Those after it wait for the next turn.
    fn take_first(&mut self, edits: &mut VecDeque<Edit<P>>) {
        let window = edits.len().min(rayon::current_num_threads());
        let attempt = |edit: &Edit<P>| {
            let candidate = self.candidate(&self.current, edit)?;
            Some((self.test().screen(&[&candidate.program])[0], candidate))
        };
        let attempts: Vec<_> = edits.make_contiguous()[..window].par_iter().map(attempt).collect();
        for attempt in attempts {
            edits.pop_front();
            match attempt {
                Some((Outcome::Interesting, candidate)) => return self.current = candidate.program,
                Some((_, candidate)) => drop(self.dull.insert(candidate.hash)),
                None => {}
            }
        }
    }

    /// Tries many edits, each by itself, and then takes as many together as it can of those that work.
    fn take_together(&mut self, edits: &mut VecDeque<Edit<P>>) {
        let (mut tried, mut seen) = (Vec::new(), FxHashSet::default());
        while let Some(edit) = edits.pop_front_if(|_| tried.len() < MODULES * self.module_size()) {
            let candidate = self.candidate(&self.current, &edit).filter(|candidate| seen.insert(candidate.hash));
            tried.extend(candidate.map(|candidate| (edit, candidate)));
        }
        let outcomes = self.screen(&tried.iter().map(|(_, candidate)| &candidate.program).collect::<Vec<_>>());
        let (mut working, mut untested) = (Vec::new(), Vec::new());
        for ((edit, candidate), outcome) in tried.into_iter().zip(outcomes) {
            match outcome {
                Outcome::Interesting => working.push((edit, candidate.program)),
                Outcome::Dull => drop(self.dull.insert(candidate.hash)),
                Outcome::Untested => untested.push(edit),
            }
        }
        let again = self.combine(working).into_iter().chain(untested);
        again.rev().for_each(|edit| edits.push_front(edit));
    }

    /// Piles up edits that each work, the best first, and takes the highest pile that does. Gives the edits above it.
    fn combine(&mut self, mut working: Vec<(Edit<P>, P)>) -> Vec<Edit<P>> {
        working.sort_by_cached_key(|(_, program)| program.size());
        let mut working = working.into_iter();
        let Some((_, first)) = working.next() else { return Vec::new() };
        let (mut piles, mut edits) = (vec![first], Vec::new());
        for (edit, _) in working {
            if let Some(candidate) = self.candidate(&piles[edits.len()], &edit) {
                piles.push(candidate.program);
                edits.push(edit);
            }
        }
        // A crash is seen only in the first candidate that has it.
        let outcomes = self.screen(&piles[1..].iter().rev().collect::<Vec<_>>());
        let height =
            edits.len() - outcomes.iter().position(|&outcome| outcome == Outcome::Interesting).unwrap_or(edits.len());
        self.current = piles.swap_remove(height);
        // The next has just been seen not to work on this pile.
        edits.into_iter().skip(height + 1).collect()
    }

    fn module_size(&self) -> usize {
        (MODULE_INSTRUCTIONS / self.current.instructions().max(1))
            .clamp(*MODULE_CANDIDATES.start(), *MODULE_CANDIDATES.end()) as usize
    }

    fn screen(&self, candidates: &[&P]) -> Vec<Outcome> {
        let size = candidates.len().div_ceil(candidates.len().div_ceil(self.module_size()).max(1)).max(1);
        candidates.par_chunks(size).flat_map_iter(|module| self.test().screen(module)).collect()
    }
}
