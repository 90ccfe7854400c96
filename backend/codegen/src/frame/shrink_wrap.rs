//! Finds the smallest region of blocks that needs the frame, so that paths around it skip the prologue.
//!
//! The region is all that one block dominates. Callee-saved VGPRs are saved and restored in the active lanes only, so
//! the region must be entered and left under the EXEC that the function was called with.

use crate::analysis::cfg::{Cfg, Dominators, PerBlock};
use crate::analysis::physical::Liveness;
use crate::context::Context;
use crate::query::{self, InstrExt};
use lanefuzz_isa::{Reg, RegSet, abi};
use lanefuzz_mir::{BlockId, Function, Instr};

pub(super) struct Region {
    /// The block that starts with the prologue.
    pub(super) entry: BlockId,
    /// The blocks that end with an epilogue.
    pub(super) exits: Vec<BlockId>,
}

/// The region for a prologue that saves `saved`: the whole function, unless the strategy asks for less.
pub(super) fn find_region(function: &Function, context: &Context, saved: RegSet) -> Region {
    let is_hidden_temporary_saved = context.registers.agpr_copy.is_some_and(|reg| saved.overlaps(reg));
    let smaller =
        (context.strategy.shrink_wrap && !is_hidden_temporary_saved).then(|| shrink(function, context, saved));
    smaller.flatten().unwrap_or_else(|| {
        let exits = function.layout.iter().copied().filter(|&block| leaves(function, block)).collect();
        Region { entry: function.layout[0], exits }
    })
}

fn leaves(function: &Function, block: BlockId) -> bool {
    function[block].instrs.last().is_some_and(Instr::leaves_function)
}

fn shrink(function: &Function, context: &Context, mut saved: RegSet) -> Option<Region> {
    saved.insert(abi::STACK_POINTER);
    let needs_frame = |instr: &Instr| {
        let mut named = query::named_by(instr);
        if instr.opcode.is_return() {
            named.remove(abi::RETURN_ADDRESS);
        }
        super::needs_lowering(instr) || instr.opcode.is_call() || !(named & saved).is_empty()
    };
    let cfg = Cfg::new(function);
    let dominators = Dominators::new(function, &cfg);
    let liveness = Liveness::new(function, context, RegSet::EMPTY);
    let users = cfg.order.iter().copied().filter(|&block| function[block].instrs.iter().any(needs_frame));
    let lowest = users.reduce(|left, right| dominators.common(left, right))?;
    let first_exec_write = cfg.order.iter().position(|&block| function[block].instrs.iter().any(Instr::writes_exec));
    let candidates = std::iter::successors(Some(lowest), |&block| Some(dominators.parent(block)));
    candidates
        .take_while(|&block| block != cfg.order[0])
        .filter(|&block| first_exec_write.is_none_or(|first| cfg.rank[block] as usize <= first))
        .filter(|&block| !liveness.live_in(block).overlaps(Reg::SCC))
        .find_map(|entry| region_from(function, &cfg, &dominators, entry))
}

/// The region that `entry` dominates, if it runs at most once and every way out of it has room for an epilogue.
fn region_from(function: &Function, cfg: &Cfg, dominators: &Dominators<'_>, entry: BlockId) -> Option<Region> {
    let (mut inside, mut exits) = (PerBlock::new(function, false), Vec::new());
    for &block in &cfg.order {
        inside[block] = block == entry || inside[dominators.parent(block)];
    }
    for &block in &cfg.order[cfg.rank[entry] as usize..] {
        let successors = &function[block].successors;
        if successors.iter().any(|&successor| cfg.rank[successor] <= cfg.rank[entry]) {
            return None;
        }
        let instrs = &function[block].instrs;
        let ends_plainly =
            instrs[query::first_terminator(instrs)..].iter().all(|branch| branch.regs().next().is_none());
        match successors[..] {
            _ if !inside[block] => {}
            [next]
                if !inside[next] && ends_plainly && query::prologue_length(function, &function[next].instrs) == 0 =>
            {
                exits.push(block)
            }
            _ if successors.iter().any(|&successor| !inside[successor]) => return None,
            _ => exits.extend(leaves(function, block).then_some(block)),
        }
    }
    Some(Region { entry, exits })
}
