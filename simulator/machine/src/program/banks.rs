//! Predicts the VGPR banks of each instruction, on a processor that has them.
//!
//! Code is decoded in the banks that the instructions above it leave, and starts from the first bank again after a call
//! or a jump. That is always right for a compiler's code. A run does not rely on it: where the wave has other banks, it
//! decodes the instruction again.

use lanefuzz_isa::{Feature, Inst, Op, Target, VgprBanks};

/// What a decoded instruction is in these banks.
#[inline]
pub(super) fn in_banks(inst: Inst, banks: VgprBanks) -> Inst {
    if banks == VgprBanks::FIRST { inst } else { inst.in_banks(banks) }
}

/// The banks that this leaves, unless it takes them from a register.
pub(super) fn banks_after(inst: &Inst, banks: VgprBanks, target: Target) -> Option<VgprBanks> {
    if target.processor.has(Feature::VgprBanks) { banks.after(inst) } else { Some(VgprBanks::FIRST) }
}

/// Whether control comes to what follows this operation only from elsewhere.
pub(super) fn starts_afresh(op: Op) -> bool {
    let is_jump = matches!(op, Op::S_BRANCH | Op::S_ADD_PC_I64 | Op::S_SETPC_B64 | Op::S_SWAPPC_B64 | Op::S_CALL_B64);
    is_jump || matches!(op, Op::S_ENDPGM | Op::S_CODE_END)
}
