//! Shares work among the compilations of one module.

use crate::emit::Memo;
use crate::{Compilation, Compiled, Error, Pass, Strategy};
use lanefuzz_isa::Target;
use lanefuzz_mir::Module;
use std::iter;
use std::sync::Arc;

/// Compiles one module under many strategies, with the results that [`compile`](crate::compile) would give.
///
/// Strategies that agree up to [`Session::SELECTED`] share those passes.
pub struct Session<'a> {
    module: &'a Module,
    target: Target,
    selected: Vec<(Strategy, Compilation)>,
    memo: Memo,
}

type Stepped = Result<Compilation, Error>;

impl<'a> Session<'a> {
    /// The last pass before registers are given out.
    pub const SELECTED: Pass = Pass::Coalesce;
    /// The last pass before frame lowering.
    pub const ALLOCATED: Pass = Pass::CheckAllocation;

    /// A session that has compiled nothing.
    pub fn new(module: &'a Module, target: Target) -> Session<'a> {
        Session { module, target, selected: Vec::new(), memo: Memo::default() }
    }

    /// Does what [`compile`](crate::compile) does.
    pub fn compile(&mut self, strategy: &Strategy) -> Result<Compiled, Error> {
        self.select(strategy)?.finish_with(&mut self.memo)
    }

    /// Does what [`Session::compile`] does for each strategy, but faster. Successive ones that agree up to
    /// [`Session::ALLOCATED`] share those passes. Those that lower to the same code share the rest, and the result.
    pub fn compile_all(&mut self, strategies: &[Strategy]) -> Vec<Result<Arc<Compiled>, Error>> {
        let groups = || strategies.chunk_by(|one, next| agree(one, next, Self::ALLOCATED));
        let mut allocated: Vec<_> = groups().map(|group| self.select(&group[0])).collect();
        run_in_turn(&mut allocated, Self::ALLOCATED);

        let copies =
            allocated.into_iter().zip(groups()).flat_map(|(shared, group)| iter::repeat_n(shared, group.len()));
        let mut lowered: Vec<_> =
            copies.zip(strategies).map(|(copy, strategy)| Ok(copy?.under(self.module, strategy))).collect();
        run_in_turn(&mut lowered, Pass::LowerFrame);

        let mut distinct = Vec::new();
        let positions: Vec<usize> = lowered.into_iter().map(|new| position_among(&mut distinct, new)).collect();
        run_in_turn(&mut distinct, Pass::RelaxBranches);
        let compiled: Vec<_> =
            distinct.into_iter().map(|relaxed| relaxed?.finish_with(&mut self.memo).map(Arc::new)).collect();
        positions.into_iter().map(|position| compiled[position].clone()).collect()
    }

    fn select(&mut self, strategy: &Strategy) -> Stepped {
        let known = self.selected.iter().position(|(known, _)| agree(known, strategy, Self::SELECTED));
        let index = known.unwrap_or(self.selected.len());
        if known.is_none() {
            let mut compilation = Compilation::new(self.module, self.target, strategy)?;
            compilation.run_through(Self::SELECTED)?;
            self.selected.push((*strategy, compilation));
        }
        Ok(self.selected[index].1.clone().under(self.module, strategy))
    }
}

/// The position in `distinct` of a compilation that ends like `new`, which is added if there is none.
fn position_among(distinct: &mut Vec<Stepped>, new: Stepped) -> usize {
    let is_twin = |known: &Stepped| matches!((known, &new), (Ok(known), Ok(new)) if new.ends_like(known));
    distinct.iter().position(is_twin).unwrap_or_else(|| {
        distinct.push(new);
        distinct.len() - 1
    })
}

/// Whether the passes up to and including `last` do the same under both.
fn agree(one: &Strategy, other: &Strategy, last: Pass) -> bool {
    one.spliced(last, other) == *other
}

/// Runs each pass up to `last` on all the compilations in turn. The host's caches and branch predictor then know the pass,
/// and much of its input.
fn run_in_turn(compilations: &mut [Stepped], last: Pass) {
    for &pass in Pass::ALL.iter().filter(|&&pass| pass <= last) {
        for entry in compilations.iter_mut() {
            if let Ok(Err(error)) = entry.as_mut().map(|compilation| compilation.run_through(pass)) {
                *entry = Err(error);
            }
        }
    }
}
