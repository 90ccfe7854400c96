//! What the checker works out about the allocator's input, once for any number of outputs.

use super::state::Name;
use super::{starts, units};
use crate::analysis::cfg::{Cfg, PerBlock};
use crate::analysis::intervals::{Accesses, Intervals, each_part};
use crate::analysis::numbering::Numbering;
use crate::analysis::physical::Liveness;
use crate::context::Context;
use crate::{query, registers};
use lanefuzz_isa::RegSet;
use lanefuzz_mir::Function;

/// A function before coalescing.
pub(crate) struct Input {
    pub(super) function: Function,
    pub(super) cfg: Cfg,
    /// The name of the first part of each virtual register.
    pub(super) first_name: Vec<u32>,
    /// The names that are live into each block. Were one missing, its uses would fail, so liveness is not trusted.
    pub(super) live_in: PerBlock<Vec<Name>>,
    /// The physical registers that it names.
    pub(super) mentioned: RegSet,
}

impl Input {
    pub(crate) fn new(function: &Function, context: &Context) -> Input {
        let (cfg, first_name) = (Cfg::new(function), starts(context, function.vregs.iter().map(|vreg| vreg.dwords())));
        let live_in = live_names(function, context, &cfg, &first_name);
        Input { function: function.clone(), cfg, first_name, live_in, mentioned: query::mentioned(function) }
    }
}

fn live_names(function: &Function, context: &Context, cfg: &Cfg, first_name: &[u32]) -> PerBlock<Vec<Name>> {
    let numbering = Numbering::new(function, cfg, &PerBlock::new(function, 1.0));
    let intervals = Intervals::new(Accesses::of_virtual_registers(function, &numbering, 0), &numbering);
    let physical = Liveness::new(function, context, RegSet::EMPTY);
    let mut names = PerBlock::new(function, Vec::new());
    for &block in &cfg.order {
        let live = physical.live_in(block).iter().filter(|&reg| registers::is_tracked(reg));
        names[block].extend(live.flat_map(units).map(Name));
    }
    for vreg in intervals.names() {
        for (position, parts) in intervals.live_ins(vreg, &numbering) {
            names[numbering.block(position).id]
                .extend(each_part(parts).map(|part| Name(first_name[vreg as usize] + part)));
        }
    }
    names
}
