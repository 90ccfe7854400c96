//! Recognizes the instructions that switch lanes on for whole-wave code, and off again after it.

use lanefuzz_isa::{Op, Reg};
use lanefuzz_mir::{Instr, Operand};

/// Whether the instruction puts EXEC aside, as whole-wave code begins by doing.
pub(in crate::blame) fn saves_exec(instr: &Instr) -> bool {
    use Op::*;
    let [_, source] = instr.explicit() else { return false };
    match instr.opcode.op() {
        // With a register as their source, these belong to the program's own branches.
        Some(S_OR_SAVEEXEC_B32 | S_OR_SAVEEXEC_B64 | S_XOR_SAVEEXEC_B32 | S_XOR_SAVEEXEC_B64) => {
            source.as_imm().is_some()
        }
        Some(S_MOV_B32 | S_MOV_B64) => is_exec(source),
        _ => false,
    }
}

/// What the instruction moves to EXEC.
pub(in crate::blame) fn moved_to_exec(instr: &Instr) -> Option<&Operand> {
    match (instr.opcode.op()?, instr.explicit()) {
        (Op::S_MOV_B32 | Op::S_MOV_B64, [to, source]) if is_exec(to) => Some(source),
        _ => None,
    }
}

/// Whether `instr` begins or ends whole-wave code. `earlier` is what comes before it in its block.
pub(super) fn switches_lanes(instr: &Instr, earlier: &[Instr]) -> bool {
    if saves_exec(instr) {
        return true;
    }
    let Some(source) = moved_to_exec(instr) else { return false };

    // A constant picks the lanes for whole-wave code. A register ends that code only if EXEC was saved in it.
    let Some(saved) = source.as_physical() else { return true };
    let last_def = earlier.iter().rfind(|other| defines(other, saved));
    last_def.is_some_and(saves_exec)
}

fn defines(instr: &Instr, reg: Reg) -> bool {
    instr.physical_defs().any(|def| def.overlaps(reg))
}

fn is_exec(operand: &Operand) -> bool {
    operand.as_physical().is_some_and(|reg| Reg::EXEC.contains(reg))
}
