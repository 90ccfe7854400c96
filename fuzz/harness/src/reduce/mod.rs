//! Shrinks a failing program while it keeps failing for the same cause.
//!
//! A candidate is kept only if it verifies, is defined in the reference, and has the signature of the original.
//! That test is slow, so a sweep first takes each candidate that fails in the same way at a glance, and tests only
//! its result in full. If that has drifted to another cause, the sweep is made again with care.
//! Candidates are tried in parallel but taken in order, so the result does not depend on the number of threads.

mod edit;
mod flow;
mod ir;
mod tidy;

use crate::blame::signature;
use crate::check::{Depth, Job, Run};
use crate::compiler::{Compiler, Strategy, Unit};
use crate::error::{Error, Result};
use crate::finding::Finding;
use crate::oracle::Runner;
use crate::source::{Language, Source};
use edit::Edit;
use lanefuzz_mir::{self as mir, Function, Module};
use rayon::prelude::*;
use std::cell::Cell;
use std::path::PathBuf;

/// How to reduce.
#[non_exhaustive]
pub struct Reducer<'a> {
    /// The compiler that fails.
    pub compiler: &'a Compiler,
    /// Called with each smaller program. An error from it ends the reduction.
    pub on_progress: &'a (dyn Fn(&Finding, &Source) -> Result<()> + Sync),
    /// Asked between candidates. The best so far is the result.
    pub should_stop: &'a (dyn Fn() -> bool + Sync),
    /// The `lanefuzz` binary, which llvm-reduce runs as its test. Without it LLVM IR keeps its size.
    pub lanefuzz: Option<PathBuf>,
}

/// A reduction in progress.
struct Search<'a> {
    reducer: &'a Reducer<'a>,
    finding: Finding,
    name: String,
    module: Module,
}

impl<'a> Reducer<'a> {
    /// A reducer that says nothing and runs to the end.
    pub fn new(compiler: &'a Compiler) -> Reducer<'a> {
        Reducer { compiler, on_progress: &|_, _| Ok(()), should_stop: &|| false, lanefuzz: None }
    }

    /// The smallest program and strategy found that fail as `finding` says that `source` does.
    pub fn reduce(&self, mut finding: Finding, source: &Source) -> Result<(Finding, Source)> {
        let mut source = source.clone();
        if self.test(&finding, &Unit::parse(&source)?, &finding.run.strategy, Depth::Blame).is_none() {
            return Err(Error::Input(format!("{}: this does not fail with {}", source.name, finding.signature)));
        }
        loop {
            source = match source.language {
                Language::Mir => self.shrink_mir(&mut finding, &source)?,
                Language::Ir => ir::shrink(self, &mut finding, &source)?,
            };
            if !self.shrink_strategy(&mut finding, &source)? || source.language == Language::Ir {
                return Ok((finding, source));
            }
        }
    }

    /// The run of `unit`, if it fails for the finding's cause, as far as `depth` shows.
    fn test(&self, finding: &Finding, unit: &Unit, strategy: &Strategy, depth: Depth) -> Option<Run> {
        thread_local!(static RUNNER: Cell<Option<Runner>> = const { Cell::new(None) });
        let (failure, mut runner) = (finding.run.failure()?, RUNNER.take().unwrap_or_default());
        let run = Job { compiler: self.compiler, unit, strategy, inputs: &finding.inputs }
            .run(&finding.function, &mut runner, depth)
            .ok();
        RUNNER.set(Some(runner));
        run.filter(|run| match depth {
            Depth::Blame => run.signature().as_ref() == Some(&finding.signature),
            _ => run.failure().is_some_and(|other| signature(other, None) == signature(failure, None)),
        })
    }

    fn shrink_mir(&self, finding: &mut Finding, source: &Source) -> Result<Source> {
        let module = mir::parse_each(&source.text).map_err(|error| source.syntax_error(&error))?.module;
        let mut search = Search { reducer: self, finding: finding.clone(), name: source.name.clone(), module };
        while search.round()? {}
        *finding = search.finding;
        Ok(Source::of_module(&source.name, &search.module))
    }

    /// Drops each flag that does not matter, and says whether there was one.
    fn shrink_strategy(&self, finding: &mut Finding, source: &Source) -> Result<bool> {
        let (unit, before) = (Unit::parse(source)?, finding.run.strategy.flags.len());
        for position in (0..before).rev().take_while(|_| !(self.should_stop)()) {
            let strategy = finding.run.strategy.without(position, &unit);
            if let Some(run) = strategy.and_then(|strategy| self.test(finding, &unit, &strategy, Depth::Blame)) {
                finding.run = run;
                (self.on_progress)(finding, source)?;
            }
        }
        Ok(finding.run.strategy.flags.len() < before)
    }
}

/// What must go down with every step: instructions above all, then blocks, operands, frame bytes and digits.
fn size(module: &Module) -> [u64; 5] {
    let sum =
        |measure: &dyn Fn(&Function) -> usize| module.functions.iter().map(|function| measure(function) as u64).sum();
    let operands = |function: &Function| {
        let live_ins: usize = function.layout.iter().map(|&block| function[block].live_ins.len()).sum();
        function.instrs().map(|instr| instr.operands.len()).sum::<usize>() + live_ins
    };
    [
        sum(&|function| function.instrs().count()),
        sum(&|function| function.layout.len()),
        sum(&operands) + u64::from(module.ir.is_some()),
        sum(&|function| function.frame.objects.iter().map(|object| object.size as usize + object.align as usize).sum()),
        sum(&|function| {
            function
                .instrs()
                .flat_map(|instr| &instr.operands)
                .filter_map(|operand| operand.as_imm())
                .map(|value| 64 - value.unsigned_abs().leading_zeros() as usize)
                .sum()
        }),
    ]
}

impl Search<'_> {
    /// Tries every kind of edit once, and says whether any was kept.
    fn round(&mut self) -> Result<bool> {
        let before = size(&self.module);
        for kind in edit::KINDS {
            let start = self.module.clone();
            if self.sweep(kind, Depth::Glance)? && !self.confirm()? {
                self.module = start;
                self.sweep(kind, Depth::Blame)?;
            }
        }
        Ok(size(&self.module) < before)
    }

    /// Takes each edit of one kind that passes the test, and says whether there was one.
    fn sweep(&mut self, kind: fn(&Module) -> Vec<Edit>, depth: Depth) -> Result<bool> {
        let (mut next, mut changed) = (0, false);
        while let Some((position, module, run)) =
            self.first_success(kind(&self.module).get(next..).unwrap_or_default(), depth)
        {
            (next, self.module, changed) = (next + position, module, true);
            if depth == Depth::Blame {
                self.announce(run)?;
            }
        }
        Ok(changed)
    }

    fn confirm(&mut self) -> Result<bool> {
        let unit = Unit::parse(&Source::of_module(&self.name, &self.module))?;
        let run = self.reducer.test(&self.finding, &unit, &self.finding.run.strategy, Depth::Blame);
        run.map_or(Ok(false), |run| self.announce(run).map(|()| true))
    }

    fn announce(&mut self, run: Run) -> Result<()> {
        self.finding.run = run;
        (self.reducer.on_progress)(&self.finding, &Source::of_module(&self.name, &self.module))
    }

    fn first_success(&self, edits: &[Edit], depth: Depth) -> Option<(usize, Module, Run)> {
        let width = rayon::current_num_threads();
        edits.chunks(width).enumerate().take_while(|_| !(self.reducer.should_stop)()).find_map(|(window, edits)| {
            let attempt = |(offset, edit): (usize, &Edit)| {
                self.attempt(edit, depth).map(|(module, run)| (window * width + offset, module, run))
            };
            edits.par_iter().enumerate().find_map_first(attempt)
        })
    }

    fn attempt(&self, edit: &Edit, depth: Depth) -> Option<(Module, Run)> {
        let (mut module, strategy) = (self.module.clone(), &self.finding.run.strategy);
        edit.apply(&mut module)?;
        tidy::module(&mut module, &self.finding.function);
        let is_valid = || module.functions.iter().all(|function| mir::verify(function, strategy.target).is_empty());
        if size(&module) >= size(&self.module)
            || !is_valid()
            || tidy::unfed_reads(&module) > tidy::unfed_reads(&self.module)
        {
            return None;
        }
        // The test is of the text, since that is what will be saved.
        let unit = Unit::parse(&Source::of_module(&self.name, &module)).ok()?;
        Some((module, self.reducer.test(&self.finding, &unit, strategy, depth)?))
    }
}
