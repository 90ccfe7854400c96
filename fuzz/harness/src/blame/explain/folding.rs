//! Says whether a wrong address or carry comes of an add that has a frame index as an operand.
//!
//! Frame lowering folds the object's offset into such an add, by code of its own for each kind. So a fault there is
//! another than one in the code that puts an address in a register.

use super::comparison::Comparison;
use super::pairing::has_frame_index;
use crate::verdict::Explanation;
use lanefuzz_isa::{Op, Reg};
use lanefuzz_mir::Opcode;

/// As a signature names it, if frame lowering folds offsets into this operation.
pub(super) fn kind_of_add(op: Op) -> Option<&'static str> {
    match op {
        Op::S_ADD_I32 | Op::S_ADD_U32 => Some("scalar-add"),
        Op::V_ADD_U32 | Op::V_ADD_CO_U32 => Some("vector-add"),
        _ => None,
    }
}

impl Comparison {
    /// The kind of add, for a value that is first seen to be wrong at this time of the wrong run.
    pub(super) fn folded_add(&self, explanation: &Explanation, time: usize) -> Option<&'static str> {
        if !self.lowers_frames() {
            return None;
        }
        let cause = explanation.cause.as_ref()?;
        let is_of_flag = ["scc", "carry"].contains(&cause.lost.as_str());
        if cause.role != "address" || !is_of_flag && cause.lost != "address" {
            return None;
        }

        // The anchor that ends the gap is the reader, or follows it closely.
        let reader = self.anchors.get(self.wrong_gap(time)).map_or(self.right.steps.len() - 1, |anchor| anchor.right);
        let named = Reg::from_assembly_name(&explanation.register).or((cause.lost == "scc").then_some(Reg::SCC));
        let wanted = named.map_or_else(|| self.right.steps[reader].reads().collect(), |reg| vec![reg]);
        kind_of_add(self.right.op(self.source_with_frame_index(wanted, reader)?)?)
    }

    /// The latest step of the right run that has a frame index, and from which a value in `wanted` comes at `time`.
    fn source_with_frame_index(&self, mut wanted: Vec<Reg>, time: usize) -> Option<usize> {
        let mut slots = Vec::new();
        for earlier in (0..time).rev() {
            let instr = self.right.instr(earlier);
            let slot = if let Opcode::Spill(_) = instr.opcode { instr.operands[1].as_frame() } else { None };
            let defs = self.right.defs(earlier);
            if defs.is_empty() && slots.contains(&slot) {
                slots.retain(|other| *other != slot);
                wanted.extend(self.right.steps[earlier].reg(0));
            }
            let is_written = |reg: &Reg| defs.iter().any(|(_, def)| def.overlaps(*reg));
            if !wanted.iter().any(is_written) {
                continue;
            }
            // A reload only passes on what was spilled.
            if slot.is_some() {
                wanted.retain(|reg| !is_written(reg));
                slots.push(slot);
                continue;
            }
            if has_frame_index(instr) {
                return Some(earlier);
            }
            // A flag is not followed further, since the code that overwrites one is not that which set it.
            if wanted == [Reg::SCC] {
                return None;
            }
            wanted.retain(|reg| !is_written(reg));
            wanted.extend(self.right.steps[earlier].reads().filter(|reg| !Reg::EXEC.contains(*reg)));
        }
        None
    }
}
