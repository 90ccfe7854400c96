//! Where physical registers are live.

use super::cfg::{Cfg, PerBlock};
use crate::context::Context;
use crate::query::InstrExt;
use lanefuzz_isa::{Reg, RegSet};
use lanefuzz_mir::{BlockId, Function, Instr};

/// The registers whose old values `instr` ends. Writing half of one does not.
fn overwritten(instr: &Instr) -> impl Iterator<Item = Reg> {
    instr.physical_defs().filter(|reg| reg.half().is_none())
}

/// Liveness of the physical registers.
pub(crate) struct Liveness<'a> {
    context: &'a Context,
    /// What is live when the function returns, beyond the return's operands.
    at_return: RegSet,
    live_in: PerBlock<RegSet>,
}

impl<'a> Liveness<'a> {
    pub(crate) fn new(function: &Function, context: &'a Context, at_return: RegSet) -> Liveness<'a> {
        let cfg = Cfg::new(function);
        let mut liveness = Liveness { context, at_return, live_in: PerBlock::new(function, RegSet::EMPTY) };
        let mut killed = PerBlock::new(function, RegSet::EMPTY);
        for &block in &cfg.order {
            let (mut exposed, ended) = (RegSet::EMPTY, &mut killed[block]);
            for instr in function[block].instrs.iter().rev() {
                liveness.step_noting(function, instr, &mut exposed, |reg| ended.insert(reg));
                context.clobbered_by(function, instr).into_iter().for_each(|clobbered| *ended |= clobbered);
            }
            liveness.live_in[block] = exposed;
        }
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for &block in cfg.order.iter().rev() {
                let live = liveness.live_in[block] | (liveness.live_out(function, block) - killed[block]);
                changed |= std::mem::replace(&mut liveness.live_in[block], live) != live;
            }
        }
        liveness
    }

    pub(crate) fn live_in(&self, block: BlockId) -> RegSet {
        self.live_in[block]
    }

    pub(crate) fn live_out(&self, function: &Function, block: BlockId) -> RegSet {
        function[block].successors.iter().fold(RegSet::EMPTY, |live, &successor| live | self.live_in[successor])
    }

    /// Takes `live` from after `instr` to before it.
    pub(crate) fn step_over(&self, function: &Function, instr: &Instr, live: &mut RegSet) {
        self.step_noting(function, instr, live, drop);
    }

    /// Like [`Liveness::step_over`], and tells `note` of each register that `instr` overwrites.
    #[inline]
    fn step_noting(&self, function: &Function, instr: &Instr, live: &mut RegSet, mut note: impl FnMut(Reg)) {
        if let Some(clobbered) = self.context.clobbered_by(function, instr) {
            *live = *live - clobbered;
        }
        for reg in overwritten(instr) {
            live.remove(reg);
            note(reg);
        }
        live.extend(instr.reads().filter_map(|read| read.reg.as_physical()));
        if instr.leaves_function() {
            *live |= self.at_return;
        }
    }
}

/// Sets each block's `liveins` to the registers that are live into it, as LLVM's verifier wants them.
pub(crate) fn update_live_ins(function: &mut Function, context: &Context) {
    let liveness = Liveness::new(function, context, RegSet::EMPTY);
    let tracked = |reg: &Reg| crate::registers::is_tracked(*reg);
    for position in 0..function.layout.len() {
        let block = function.layout[position];
        function[block].live_ins = liveness.live_in(block).iter().filter(tracked).map(|reg| (reg, None)).collect();
    }
}
