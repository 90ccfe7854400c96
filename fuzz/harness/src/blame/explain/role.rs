//! What an instruction that a pass added is for.

use super::comparison::Comparison;
use super::frame::{adjustment, is_frame_register};
use super::moves::{is_move, is_whole_wave, lane_moved, reaches_scratch};
use lanefuzz_isa::{Op, Reg};
use lanefuzz_mir::Opcode;

/// The most instructions that it takes to compute an offset.
const OFFSET_LENGTH: usize = 5;

impl Comparison {
    /// The role of this step of the wrong run, as a signature spells it.
    pub(super) fn role(&self, time: usize) -> &'static str {
        let (instr, function) = (self.wrong.instr(time), self.wrong.function(time));
        let adjusts_frame = adjustment(instr).filter(|&(reg, _)| is_frame_register(function, reg));
        let reads_register = self.wrong.steps[time].reads().any(|reg| !Reg::EXEC.contains(reg));
        if self.is_original(time) {
            "original"
        } else if instr.opcode.op() == Some(Op::S_GETPC_B64) {
            "branch"
        } else if is_whole_wave(instr) || self.wrong.defs(time).any(|(_, def)| Reg::EXEC.overlaps(def)) {
            "whole-wave"
        } else if self.wrong.is_frame_code(time) {
            "prologue"
        } else if self.is_spill(time) {
            "spill"
        } else if is_move(instr) {
            "copy"
        } else if adjusts_frame.is_some_and(|(_, added)| added < 0) {
            "undo"
        } else if self.computes_offset(time) {
            "offset"
        } else if self.lowers_frames()
            && (reads_register || matches!(instr.opcode.op(), Some(Op::S_MOV_B32 | Op::V_MOV_B32)))
        {
            "address"
        } else if instr.def_count() == 0 {
            "spill"
        } else {
            "copy"
        }
    }

    fn is_spill(&self, time: usize) -> bool {
        let instr = self.wrong.instr(time);
        let moves_to_slot =
            matches!(instr.opcode, Opcode::Spill(_)) || reaches_scratch(instr) || lane_moved(instr).is_some();
        moves_to_slot && !self.is_original(time)
    }

    /// Whether the step's result goes into the address of a spill or a reload that follows.
    fn computes_offset(&self, time: usize) -> bool {
        let general = |time| self.wrong.defs(time).map(|(_, def)| def).filter(|def| def.is_sgpr() || !def.is_scalar());
        let mut parts: Vec<Reg> = general(time).collect();
        for next in (time + 1..self.wrong.steps.len()).take(OFFSET_LENGTH).take_while(|&next| !self.is_original(next)) {
            let (step, instr) = (&self.wrong.steps[next], self.wrong.instr(next));
            // The data of an access comes first.
            let sources =
                (usize::from(reaches_scratch(instr))..instr.explicit().len()).filter_map(|position| step.reg(position));
            let is_fed = sources.skip(usize::from(!reaches_scratch(instr))).any(|source| parts.contains(&source));
            match reaches_scratch(instr) {
                true => return is_fed,
                false if is_fed => parts.extend(general(next)),
                false => {}
            }
        }
        false
    }
}
