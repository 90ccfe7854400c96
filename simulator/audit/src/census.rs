//! Counts the spill code of a function.

use crate::body::Body;
use crate::decode::Action;
use crate::rule::Position;
use lanefuzz_isa::{Op, Unit};

/// Instructions that look like spills. Machine code does not tell them from a program's own of the same form.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Spills {
    /// `v_writelane` with a constant lane.
    pub to_lanes: u32,
    /// Stores to a fixed place in scratch.
    pub to_scratch: u32,
    /// Writes of AGPRs in a function that has no matrix instruction.
    pub to_agprs: u32,
    /// The reloads of all three.
    pub reloads: u32,
    /// The spills and reloads that are in a loop.
    pub in_loops: u32,
}

/// `slot_accesses` are the instructions that reach a fixed place in scratch, in order.
pub(crate) fn count(body: &Body, slot_accesses: &[Position]) -> Spills {
    let has_matrix = body.target.processor.has_agprs()
        && body
            .code
            .iter()
            .any(|decoded| decoded.usage.register_counts()[2] > 0 && decoded.inst.opcode.unit() == Unit::Matrix);
    let mut spills = Spills::default();
    let mut is_in_loop = None;
    for position in body.reached() {
        let decoded = body.at(position);
        let has_constant_lane = decoded.inst.src[1].constant().is_some();
        let count = match (decoded.action, decoded.inst.op()) {
            (Action::WriteLane, _) if has_constant_lane => &mut spills.to_lanes,
            (Action::ReadLane, _) if has_constant_lane && spills.to_lanes > 0 => &mut spills.reloads,
            (_, Op::V_ACCVGPR_WRITE_B32) if !has_matrix => &mut spills.to_agprs,
            (_, Op::V_ACCVGPR_READ_B32) if !has_matrix => &mut spills.reloads,
            (Action::Memory, _) if slot_accesses.binary_search(&position).is_ok() => match decoded.inst.data() {
                Some(_) => &mut spills.to_scratch,
                None => &mut spills.reloads,
            },
            _ => continue,
        };
        *count += 1;
        let is_in_loop = is_in_loop.get_or_insert_with(|| body.graph.loops());
        spills.in_loops += u32::from(is_in_loop[body.graph.block_of(position)]);
    }
    spills
}
