//! Says what an instruction that a pass added is for.

use super::comparison::Comparison;
use super::frame::{Adjustment, is_frame_register};
use super::moves::{is_move, is_whole_wave, lane_moved, reaches_scratch};
use super::writes::is_general;
use lanefuzz_isa::{Op, Reg};
use lanefuzz_mir::Opcode;

/// How far ahead, in steps, to look for the access that uses an offset.
///
/// This is the most instructions that it takes to compute one. An add that keeps SCC is three by itself, and the
/// offset may also have to be put in a register or scaled.
const OFFSET_LENGTH: usize = 5;

impl Comparison {
    /// The role of this step of the wrong run, as a signature spells it. Where several fit, the first here wins.
    pub(super) fn role(&self, time: usize) -> &'static str {
        let instr = self.wrong.instr(time);
        if self.is_original(time) {
            "original"
        } else if instr.opcode.op() == Some(Op::S_GETPC_B64) {
            // A pass adds a read of the program counter only to make a long branch.
            "branch"
        } else if is_whole_wave(instr) || self.writes_exec(time) {
            "whole-wave"
        } else if self.wrong.is_frame_code(time) {
            "prologue"
        } else if self.is_spill_or_reload(time) {
            "spill"
        } else if is_move(instr) {
            "copy"
        } else if self.undoes_offset(time) {
            "undo"
        } else if self.computes_offset(time) {
            "offset"
        } else if self.may_compute_address(time) {
            "address"
        } else if instr.def_count() == 0 {
            // An added step with no result can only be there to serve spill code.
            "spill"
        } else {
            // What is left computes a value again, in place of a copy of it.
            "copy"
        }
    }

    fn writes_exec(&self, time: usize) -> bool {
        self.wrong.defs(time).into_iter().any(|(_, def)| Reg::EXEC.overlaps(def))
    }

    fn is_spill_or_reload(&self, time: usize) -> bool {
        debug_assert!(!self.is_original(time), "the program's own accesses to scratch are no spills");
        let instr = self.wrong.instr(time);
        matches!(instr.opcode, Opcode::Spill(_)) || reaches_scratch(instr) || lane_moved(instr).is_some()
    }

    /// Whether the step subtracts from a frame register, as code does that has added an offset to it in place.
    fn undoes_offset(&self, time: usize) -> bool {
        let Some(adjustment) = Adjustment::of(self.wrong.instr(time)) else { return false };
        adjustment.amount < 0 && is_frame_register(self.wrong.function(time), adjustment.reg)
    }

    /// Whether the step's result goes into the address of a spill or a reload that follows.
    fn computes_offset(&self, time: usize) -> bool {
        let mut derived = self.general_defs(time);
        for next in (time + 1..self.wrong.steps.len()).take(OFFSET_LENGTH) {
            if self.is_original(next) {
                break;
            }

            let reads_derived = self.sources(next).iter().any(|source| derived.contains(source));
            if reaches_scratch(self.wrong.instr(next)) {
                return reads_derived;
            }
            if reads_derived {
                derived.extend(self.general_defs(next));
            }
        }
        false
    }

    /// The explicit registers of the step, without the data of an access or the result of anything else.
    fn sources(&self, time: usize) -> Vec<Reg> {
        let instr = self.wrong.instr(time);
        let step = &self.wrong.steps[time];
        let positions = 0..instr.explicit().len();
        if reaches_scratch(instr) {
            // The data is the first operand.
            positions.skip(1).filter_map(|position| step.reg(position)).collect()
        } else {
            // The result is the first register.
            positions.filter_map(|position| step.reg(position)).skip(1).collect()
        }
    }

    fn general_defs(&self, time: usize) -> Vec<Reg> {
        let defs = self.wrong.defs(time).into_iter().map(|(_, def)| def);
        defs.filter(|&def| is_general(def)).collect()
    }

    /// Whether the step may be a part of what frame lowering made of a frame index: arithmetic on a register, or the
    /// move of a constant. Every vector instruction reads EXEC, so that register does not count.
    fn may_compute_address(&self, time: usize) -> bool {
        let reads_register = self.wrong.steps[time].reads().any(|reg| !Reg::EXEC.contains(reg));
        let is_mov = matches!(self.wrong.op(time), Some(Op::S_MOV_B32 | Op::V_MOV_B32));
        self.lowers_frames() && (reads_register || is_mov)
    }
}
