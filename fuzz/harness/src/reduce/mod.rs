//! Shrinks a failing program while it keeps failing for the same cause.
//!
//! Every result verifies, is defined in the reference, and has the signature of the original. The program shrinks
//! first, under the flags and inputs that it came with, so it still fails with those. Then they shrink too.

mod ir;
mod mir;
mod search;
mod setting;
mod test;

use crate::compiler::Compiler;
use crate::error::{Error, Result};
use crate::finding::Finding;
use crate::program::{Language, Source, Unit};
use crate::verdict::Run;
use search::Search;
use std::ops::Range;
use std::path::PathBuf;
use test::Test;

/// How to reduce.
#[non_exhaustive]
pub struct Reducer<'a> {
    /// The compiler that fails.
    pub compiler: &'a Compiler,
    /// Called with the program once it is known to fail, and with each smaller one. An error from it ends the reduction.
    pub on_progress: &'a (dyn Fn(&Finding, &Source) -> Result<()> + Sync),
    /// Asked between candidates. The best so far is the result.
    pub should_stop: &'a (dyn Fn() -> bool + Sync),
    /// The `lanefuzz` binary, which llvm-reduce runs as its test. Without it llvm-reduce is not run.
    pub lanefuzz: Option<PathBuf>,
}

/// Changes a program, or gives `None` and leaves it in no useful state. It names what it changes in a way that other
/// edits leave alone, so that edits can be made one after another.
type Edit<P> = Box<dyn Fn(&mut P) -> Option<()> + Send + Sync>;

/// Lists the edits of one kind, those that gain the most first.
type Kind<P> = fn(&P) -> Vec<Edit<P>>;

/// A program in a form that can be edited.
trait Program: Clone + Send + Sync + 'static {
    /// A few edits that each remove a large part, for a program that is too long to try every instruction of.
    const THINNING: &'static [&'static [Kind<Self>]];

    /// The edits that remove instructions, in phases. Those of a phase are listed once the phase before is over.
    const CUTTING: &'static [&'static [Kind<Self>]];

    /// Likewise, edits that seldom remove an instruction themselves, but let others go.
    const LOOSENING: &'static [&'static [Kind<Self>]] = &[];

    /// Likewise, the edits of what is left.
    const POLISHING: &'static [&'static [Kind<Self>]];

    /// What must go down with every edit: the instructions, and then whatever else.
    fn size(&self) -> Vec<u64>;

    /// The program after `edit` and the tidying that it needs, if that is a fair input.
    fn edited(&self, edit: &Edit<Self>) -> Option<Self>;

    fn source(&self) -> Source;

    fn unit(&self) -> Option<Unit>;

    /// All of `programs` as one, each with the [prefix](test::prefix) of its position, if they can share a module.
    fn link(programs: &[&Self]) -> Option<Unit>;

    fn instructions(&self) -> u64 {
        self.size()[0]
    }
}

/// All of `0..length`, then its halves, its quarters and so on, each from the end.
fn chunks(length: usize) -> impl Iterator<Item = Range<usize>> {
    let sizes = std::iter::successors((length > 0).then_some(length), |&size| (size > 1).then(|| size.div_ceil(2)));
    sizes.flat_map(move |size| (0..length).step_by(size).rev().map(move |start| start..length.min(start + size)))
}

/// The [`chunks`] of a list.
fn parts<T: Clone>(items: &[T]) -> impl Iterator<Item = Vec<T>> {
    chunks(items.len()).map(|range| items[range].to_vec())
}

/// The largest of those, down to sixteenths.
fn large_parts<T: Clone>(items: &[T]) -> impl Iterator<Item = Vec<T>> {
    parts(items).take(1 + 2 + 4 + 8 + 16)
}

impl<'a> Reducer<'a> {
    /// A reducer that says nothing and runs to the end.
    pub fn new(compiler: &'a Compiler) -> Reducer<'a> {
        Reducer { compiler, on_progress: &|_, _| Ok(()), should_stop: &|| false, lanefuzz: None }
    }

    /// The smallest program, strategy and inputs found that fail as `finding` says that `source` does.
    pub fn reduce(&self, finding: Finding, source: &Source) -> Result<(Finding, Source)> {
        let source = &finding.program(source);
        let unit = Unit::parse(source)?;
        let not_failing = || Error::Input(format!("{}: this does not fail with {}", source.name, finding.signature));
        let mut finding = finding.rerun(self.compiler, &unit)?.ok_or_else(not_failing)?;
        finding.set_compiler(self.compiler);
        (self.on_progress)(&finding, source)?;
        let (finding, source) = match source.language {
            Language::Mir => mir::shrink(self, finding, source, &unit)?,
            Language::Ir => ir::shrink(self, finding, source)?,
        };
        let unit = Unit::parse(&source)?;
        let finding = if (self.should_stop)() {
            finding
        } else {
            let finding = self.shrink_inputs(self.shrink_strategy(finding, &unit), &unit);
            // All tests so far were brief, and so left the proof out.
            let run = Test::strict(self.compiler, &finding).run(&unit).unwrap_or_else(|| finding.run.clone());
            finding.with_run(run)
        };
        let source = self.compiler.respelled(&source, finding.run.strategy.target);
        Ok((finding, source))
    }

    /// `program` reduced, and its finding, unless the search leaves it as it is.
    fn search<P: Program>(&self, program: P, finding: &Finding, ceiling: u64) -> Result<Option<(P, Finding)>> {
        let before = program.size();
        let result = Search::new(self, program, finding.clone(), ceiling).run()?;
        Ok((result.0.size() < before).then_some(result))
    }
}

impl Finding {
    /// Whether `source` fails for this finding's cause, under its strategy and on any of its inputs.
    pub fn is_shown_by(&self, source: &Source, compiler: &Compiler) -> Result<bool> {
        let unit = Unit::parse(source)?;
        if source.language == Language::Mir {
            source.verify(&unit.module, self.run.strategy.target)?;
        }
        Ok(self.rerun(compiler, &unit)?.is_some())
    }

    /// This finding as `unit` shows it now, on all its inputs. One of an earlier version gets today's signature.
    fn rerun(&self, compiler: &Compiler, unit: &Unit) -> Result<Option<Finding>> {
        let mut finding = self.clone();
        finding.inputs.widen();
        let run = Test::strict(compiler, &finding).outcome(unit)?;
        Ok(self.is_met_by(&run).then(|| finding.with_run(run)))
    }

    /// The same finding, as `run` shows it.
    fn with_run(mut self, run: Run) -> Finding {
        self.set_run(run);
        self
    }
}
