//! Shrinks a failing program while it keeps failing for the same cause.
//!
//! A candidate is kept only if it verifies, is defined in the reference, and has the signature of the original.
//! Candidates are tried in parallel but taken in order, so the result does not depend on the number of threads.

mod edit;
mod flow;
mod ir;
mod tidy;

use crate::check::{Job, Run};
use crate::compiler::{Compiler, Strategy, Unit};
use crate::error::{Error, Result};
use crate::finding::Finding;
use crate::oracle::Runner;
use crate::source::{Language, Source};
use edit::Edit;
use lanefuzz_mir::{self as mir, Function, Module};
use rayon::prelude::*;
use rustc_hash::FxHashSet;
use std::hash::BuildHasher;
use std::path::PathBuf;
use std::sync::Mutex;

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
    /// The hashes of the texts that were tried.
    seen: Mutex<FxHashSet<u64>>,
}

impl<'a> Reducer<'a> {
    /// A reducer that says nothing and runs to the end.
    pub fn new(compiler: &'a Compiler) -> Reducer<'a> {
        Reducer { compiler, on_progress: &|_, _| Ok(()), should_stop: &|| false, lanefuzz: None }
    }

    /// The smallest program and strategy found that fail as `finding` says that `source` does.
    pub fn reduce(&self, mut finding: Finding, source: &Source) -> Result<(Finding, Source)> {
        let mut source = source.clone();
        if self.test(&finding, &Unit::parse(&source)?, &finding.run.strategy, &mut Runner::default()).is_none() {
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

    /// The run of `unit`, if it fails for the finding's cause. Blame is slow, so it comes last.
    fn test(&self, finding: &Finding, unit: &Unit, strategy: &Strategy, runner: &mut Runner) -> Option<Run> {
        let job = Job { compiler: self.compiler, unit, strategy, inputs: &finding.inputs };
        job.run(&finding.function, runner, true).ok().filter(|run| run.signature().as_ref() == Some(&finding.signature))
    }

    fn shrink_mir(&self, finding: &mut Finding, source: &Source) -> Result<Source> {
        let module = mir::parse_each(&source.text).map_err(|error| source.syntax_error(&error))?.module;
        let mut search = Search {
            reducer: self,
            finding: finding.clone(),
            name: source.name.clone(),
            module,
            seen: Mutex::default(),
        };
        while search.round()? {}
        *finding = search.finding;
        Ok(Source::of_module(&source.name, &search.module))
    }

    /// Drops each flag that does not matter, and says whether there was one.
    fn shrink_strategy(&self, finding: &mut Finding, source: &Source) -> Result<bool> {
        let (unit, before) = (Unit::parse(source)?, finding.run.strategy.flags.len());
        for position in (0..before).rev().take_while(|_| !(self.should_stop)()) {
            let strategy = finding.run.strategy.without(position, &unit);
            if let Some(run) =
                strategy.and_then(|strategy| self.test(finding, &unit, &strategy, &mut Runner::default()))
            {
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
            let mut next = 0;
            loop {
                let edits = kind(&self.module);
                let Some((position, module, run)) = self.first_success(edits.get(next..).unwrap_or_default()) else {
                    break;
                };
                (next, self.module, self.finding.run) = (next + position, module, run);
                (self.reducer.on_progress)(&self.finding, &Source::of_module(&self.name, &self.module))?;
            }
        }
        Ok(size(&self.module) < before)
    }

    fn first_success(&self, edits: &[Edit]) -> Option<(usize, Module, Run)> {
        let width = rayon::current_num_threads();
        edits.chunks(width).enumerate().take_while(|_| !(self.reducer.should_stop)()).find_map(|(window, edits)| {
            let attempt = |(offset, edit): (usize, &Edit)| {
                self.attempt(edit).map(|(module, run)| (window * width + offset, module, run))
            };
            edits.par_iter().enumerate().find_map_first(attempt)
        })
    }

    fn attempt(&self, edit: &Edit) -> Option<(Module, Run)> {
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
        // The test is of the text, since that is what will be saved. Only failures are remembered, so that a
        // success that loses to an earlier one in its window is not lost for good.
        let source = Source::of_module(&self.name, &module);
        let key = rustc_hash::FxBuildHasher.hash_one(&source.text);
        let seen = || self.seen.lock().unwrap_or_else(std::sync::PoisonError::into_inner);
        if seen().contains(&key) {
            return None;
        }
        let run = Unit::parse(&source)
            .ok()
            .and_then(|unit| self.reducer.test(&self.finding, &unit, strategy, &mut Runner::default()));
        seen().extend(run.is_none().then_some(key));
        Some((module, run?))
    }
}
