//! Which instructions only move a value.

use crate::blame::trace::is_frame_code;
use lanefuzz_isa::{Op, Reg, Space, abi};
use lanefuzz_mir::{Instr, Opcode, Operand, Pseudo, RegOperand, SpillBank};

/// Whether the instruction computes nothing, and reaches no memory but spill slots.
pub(super) fn is_move(instr: &Instr) -> bool {
    matches!(instr.opcode, Opcode::Spill(_)) || is_copy(instr) || lane_moved(instr).is_some() || informs_liveness(instr)
}

/// Whether the instruction copies one register to another, in such a way that a value can be followed through it.
pub(super) fn is_copy(instr: &Instr) -> bool {
    if !has_copy_opcode(instr) {
        return false;
    }
    let [Operand::Reg(to), Operand::Reg(from)] = instr.explicit() else { return false };

    // Outside a prologue or an epilogue, such a copy makes a new value: the address of a stack object.
    if is_stack_or_frame_pointer(from) && !is_frame_code(instr) {
        return false;
    }
    !is_untraceable(to) && !is_untraceable(from)
}

fn has_copy_opcode(instr: &Instr) -> bool {
    use Op::*;
    matches!(instr.opcode, Opcode::Pseudo(Pseudo::COPY | Pseudo::WWM_COPY | Pseudo::V_MOV_B64_PSEUDO))
        || matches!(instr.opcode.op(), Some(S_MOV_B32 | S_MOV_B64 | V_MOV_B32 | V_MOV_B64))
        || matches!(instr.opcode.op(), Some(V_ACCVGPR_READ_B32 | V_ACCVGPR_WRITE_B32 | V_ACCVGPR_MOV_B32))
}

/// Whether no value can be followed through the register. Added code changes EXEC and SCC and changes them back by
/// arithmetic.
fn is_untraceable(operand: &RegOperand) -> bool {
    let Some(reg) = operand.reg.as_physical() else { return false };
    Reg::EXEC.contains(reg) || reg == Reg::SCC
}

pub(super) fn is_stack_or_frame_pointer(operand: &RegOperand) -> bool {
    operand.reg == abi::STACK_POINTER.into() || operand.reg == abi::FRAME_POINTER.into()
}

/// The lane of a VGPR that the instruction moves an SGPR to or from.
pub(super) fn lane_moved(instr: &Instr) -> Option<u32> {
    let has_lane_opcode = matches!(instr.opcode.op(), Some(Op::V_READLANE_B32 | Op::V_WRITELANE_B32))
        || matches!(instr.opcode, Opcode::Pseudo(Pseudo::SI_SPILL_S32_TO_VGPR | Pseudo::SI_RESTORE_S32_FROM_VGPR));
    if !has_lane_opcode {
        return None;
    }
    let [to, Operand::Reg(_), Operand::Imm(lane), rest @ ..] = instr.explicit() else { return None };

    // A write to a lane takes the other lanes from its last operand. Unless that is the destination itself, the
    // instruction merges two values, which is more than a move.
    let register = |operand: &Operand| operand.as_reg().map(|operand| operand.reg);
    if rest.first().is_some_and(|other_lanes| register(other_lanes) != register(to)) {
        return None;
    }

    // The hardware reads no more than the low six bits of a lane's number.
    Some(*lane as u32 % 64)
}

/// Whether the instruction is there only for the compiler's liveness analysis, and does nothing when it runs.
pub(super) fn informs_liveness(instr: &Instr) -> bool {
    matches!(instr.opcode, Opcode::Pseudo(Pseudo::KILL | Pseudo::IMPLICIT_DEF | Pseudo::BUNDLE))
}

/// Whether the pseudo-instruction acts on all lanes, whatever EXEC holds.
pub(in crate::blame) fn is_whole_wave(instr: &Instr) -> bool {
    match instr.opcode {
        Opcode::Spill(spill) => matches!(spill.bank, SpillBank::WholeWave | SpillBank::WholeWaveVgprOrAgpr),
        Opcode::Pseudo(pseudo) => {
            matches!(pseudo, Pseudo::WWM_COPY | Pseudo::SI_SPILL_S32_TO_VGPR | Pseudo::V_SET_INACTIVE_B32)
        }
        _ => false,
    }
}

/// Whether the instruction is a scratch or a buffer access, which are the two that spill code uses.
pub(in crate::blame) fn reaches_scratch(instr: &Instr) -> bool {
    let access = instr.opcode.op().and_then(Op::access);
    access.is_some_and(|access| matches!(access.space, Space::Scratch | Space::Buffer))
}
