//! Shares work among the compilations of one module.

use crate::emit::Memo;
use crate::{Compilation, Compiled, Error, Pass, Strategy};
use lanefuzz_isa::Target;
use lanefuzz_mir::Module;

/// Compiles one module under many strategies, with the results that [`compile`](crate::compile) would give.
///
/// Strategies that agree up to [`Session::SELECTED`] share those passes. So do successive ones that agree up to
/// [`Session::ALLOCATED`].
pub struct Session<'a> {
    module: &'a Module,
    target: Target,
    selected: Vec<Checkpoint>,
    allocated: Option<Checkpoint>,
    memo: Memo,
}

/// A compilation that has run the passes up to and including `last`.
struct Checkpoint {
    strategy: Strategy,
    last: Pass,
    compilation: Compilation,
}

impl Checkpoint {
    fn new(mut compilation: Compilation, strategy: &Strategy, last: Pass) -> Result<Checkpoint, Error> {
        compilation.run_through(last)?;
        Ok(Checkpoint { strategy: *strategy, last, compilation })
    }

    fn serves(&self, strategy: &Strategy) -> bool {
        self.strategy.spliced(self.last, strategy) == *strategy
    }
}

impl<'a> Session<'a> {
    /// The last pass before registers are given out.
    pub const SELECTED: Pass = Pass::Coalesce;
    /// The last pass before frame lowering.
    pub const ALLOCATED: Pass = Pass::CheckAllocation;

    /// A session that has compiled nothing.
    pub fn new(module: &'a Module, target: Target) -> Session<'a> {
        Session { module, target, selected: Vec::new(), allocated: None, memo: Memo::default() }
    }

    /// Does what [`compile`](crate::compile) does.
    pub fn compile(&mut self, strategy: &Strategy) -> Result<Compiled, Error> {
        let compilation = self.allocate(strategy)?;
        compilation.finish_with(&mut self.memo)
    }

    /// Does what [`Session::compile`] does for each strategy. Each late pass runs on all of them in turn, which is faster
    /// because the host's caches and branch predictor then know the pass, and much of its input.
    pub fn compile_all(&mut self, strategies: &[Strategy]) -> Vec<Result<Compiled, Error>> {
        let mut all: Vec<_> = strategies.iter().map(|strategy| self.allocate(strategy)).collect();
        for &pass in Pass::ALL {
            for entry in &mut all {
                if let Ok(Err(error)) = entry.as_mut().map(|compilation| compilation.run_through(pass)) {
                    *entry = Err(error);
                }
            }
        }
        all.into_iter().map(|compilation| compilation?.finish_with(&mut self.memo)).collect()
    }

    fn allocate(&mut self, strategy: &Strategy) -> Result<Compilation, Error> {
        let checkpoint = match self.allocated.take().filter(|checkpoint| checkpoint.serves(strategy)) {
            Some(checkpoint) => checkpoint,
            None => match self.select(strategy)? {
                selected if selected.has_work_through(Self::ALLOCATED) => {
                    Checkpoint::new(selected, strategy, Self::ALLOCATED)?
                }
                allocated => return Ok(allocated),
            },
        };
        Ok(self.allocated.insert(checkpoint).compilation.fork(self.module, strategy))
    }

    fn select(&mut self, strategy: &Strategy) -> Result<Compilation, Error> {
        let known = self.selected.iter().position(|checkpoint| checkpoint.serves(strategy));
        let index = known.unwrap_or(self.selected.len());
        if known.is_none() {
            let compilation = Compilation::new(self.module, self.target, strategy)?;
            self.selected.push(Checkpoint::new(compilation, strategy, Self::SELECTED)?);
        }
        Ok(self.selected[index].compilation.fork(self.module, strategy))
    }
}
