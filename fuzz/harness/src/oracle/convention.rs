//! Hand-written MIR may itself change what the calling convention preserves, and then no compiler is to blame.
//!
//! In both functions, `after` is the wave as the reference left it.

use super::Start;
use super::input::Registers;
use crate::compiler::fairness;
use crate::program::written;
use crate::verdict::Reason;
use lanefuzz_isa::{Reg, ScratchMode, abi};
use lanefuzz_mir::{Function, Stage};
use lanefuzz_reference::Placement;
use lanefuzz_wave::Wave;

/// The registers with which a function is called, if it may name physical ones at will. Generic MIR cannot, and lowered
/// MIR is held to the convention as it stands.
fn entry_registers<'a>(stage: Stage, start: Start<'a>) -> Option<&'a Registers> {
    let (_, registers) = start.input.call.as_ref()?;
    matches!(stage, Stage::Selected | Stage::Allocated).then_some(registers)
}

/// Fails for an input that no compiler could make run.
pub(super) fn check_fairness(
    function: &Function,
    stage: Stage,
    start: Start,
    placement: &Placement,
    after: &Wave,
) -> Result<(), Reason> {
    fairness::keeps_descriptor(function, start.build)?;
    if entry_registers(stage, start).is_none() {
        return Ok(());
    }
    if stage == Stage::Allocated && after.wide(abi::RETURN_ADDRESS).get() != Some(placement.return_address()) {
        fairness::may_lose_return_address(function, start.build)?;
    }
    fairness::can_reach_scratch(function, !function.frame.objects.is_empty(), start.build)
}

/// Whether the input kept EXEC, the frame registers and the inactive lanes.
pub(super) fn is_kept_by_input(function: &Function, stage: Stage, start: Start, after: &Wave) -> bool {
    let Some(registers) = entry_registers(stage, start) else { return true };
    if function.is_kernel() || function.scratch_descriptor() != abi::SCRATCH_DESCRIPTOR {
        return false;
    }

    // A function that makes calls copies the descriptor to where it already is.
    let written = written(function);
    let makes_calls = function.instrs().any(|instr| instr.opcode.is_call() || instr.opcode.is_tail_call());
    let loses_descriptor =
        start.build.scratch == ScratchMode::Mubuf && written.overlaps(abi::SCRATCH_DESCRIPTOR) && !makes_calls;
    if after.exec().get() != Some(registers.exec) || written.contains(abi::FRAME_POINTER) || loses_descriptor {
        return false;
    }

    // Frame lowering saves the inactive lanes of the registers that the function lists as whole-wave.
    let is_listed = |reg: Reg| function.info.whole_wave_regs.iter().any(|listed| listed.contains(reg));
    let mut unsaved = written.iter().filter(|&reg| !reg.is_scalar() && !is_listed(reg));
    !unsaved.any(|reg| changes_inactive_lanes(reg, registers, after))
}

fn changes_inactive_lanes(reg: Reg, before: &Registers, after: &Wave) -> bool {
    let inactive = after.all_lanes() & !before.exec;
    match before.vector(reg) {
        Some(argument) => argument.lanes_not_refined_by(after.vector(reg), inactive) != 0,
        // Any other register started undefined.
        None => after.vector(reg).lanes_with_defined_bits() & inactive != 0,
    }
}
