//! The passes after frame lowering, which leave only instructions that the hardware can run as they stand.

pub(crate) mod branches;
pub(crate) mod clauses;
mod copies;
pub(crate) mod duals;
mod dynamic_vgprs;
pub(crate) mod hazards;
pub(crate) mod pseudos;
pub(crate) mod schedule;
pub(crate) mod waits;

use crate::analysis::cfg::{Cfg, PerBlock};
use lanefuzz_mir::{Function, Instr};

/// What a pass knows at a point, about instructions that may have run before it.
trait Tracker: Clone {
    /// Moves past `instr`, after adding to `needed` whatever must run before it.
    fn advance(&mut self, instr: &Instr, needed: &mut Vec<Instr>);

    /// Adds what is known on another path, and says whether that is news.
    fn merge(&mut self, other: &Self) -> bool;
}

/// Solves for the state on entry to each block, then inserts what the tracker asks for.
fn insert_tracked<T: Tracker>(function: &mut Function, entry: T) {
    let cfg = Cfg::new(function);
    // The last visit of a block starts from its final state, so what that visit asks for is what is inserted.
    let mut insertions = PerBlock::new(function, Vec::new());
    let mut needed = Vec::new();
    let visit = |block, state: &T| {
        let (mut state, found) = (state.clone(), &mut insertions[block]);
        Vec::clear(found);
        for (offset, instr) in function[block].instrs.iter().enumerate() {
            state.advance(instr, &mut needed);
            if !needed.is_empty() {
                found.extend(needed.drain(..).map(|instr| (offset, instr)));
            }
        }
        state
    };
    cfg.solve_forward(function, entry, visit, T::merge);
    for &block in cfg.order.iter() {
        let found: Vec<(usize, Instr)> = std::mem::take(&mut insertions[block]);
        if found.is_empty() {
            continue;
        }
        let mut merged = Vec::with_capacity(function[block].instrs.len() + found.len());
        let mut found = found.into_iter().peekable();
        for (offset, instr) in function[block].instrs.drain(..).enumerate() {
            while let Some((_, added)) = found.next_if(|(before, _)| *before == offset) {
                merged.push(added);
            }
            merged.push(instr);
        }
        function[block].instrs = merged;
    }
}
