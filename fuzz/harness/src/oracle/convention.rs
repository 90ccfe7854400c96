//! Hand-written MIR may itself change what the calling convention preserves, and then no compiler is to blame.

use super::Start;
use lanefuzz_isa::{Reg, RegSet, ScratchMode, abi};
use lanefuzz_mir::{Function, Instr, Stage};
use lanefuzz_wave::Wave;

/// Whether the input kept EXEC, the frame registers and the inactive lanes. `after` is its wave at the return.
pub(super) fn is_kept_by_input(function: &Function, start: Start, after: &Wave) -> bool {
    let (Some((_, registers)), Stage::Selected | Stage::Allocated) = (&start.input.call, function.stage()) else {
        return true;
    };
    let written = written(function);
    let makes_calls = function.instrs().any(|instr| instr.opcode.is_call() || instr.opcode.is_tail_call());
    let loses_descriptor =
        start.build.scratch == ScratchMode::Mubuf && written.overlaps(abi::SCRATCH_DESCRIPTOR) && !makes_calls;
    if after.exec().get() != Some(registers.exec) || written.contains(abi::FRAME_POINTER) || loses_descriptor {
        return false;
    }
    // Frame lowering saves the inactive lanes of the registers that the function lists as whole-wave.
    let is_listed = |reg: &Reg| function.info.whole_wave_regs.iter().any(|listed| listed.contains(*reg));
    let inactive = after.all_lanes() & !registers.exec;
    let changes = |reg: Reg| match registers.vector(reg) {
        Some(before) => before.lanes_not_refined_by(after.vector(reg), inactive) != 0,
        None => after.vector(reg).lanes_with_defined_bits() & inactive != 0,
    };
    !written.iter().filter(|reg| !reg.is_scalar() && !is_listed(reg)).any(changes)
}

/// The physical registers that a function's instructions write.
pub(crate) fn written(function: &Function) -> RegSet {
    function.instrs().flat_map(Instr::defs).filter_map(|def| Some(def.reg.as_physical()?.whole())).collect()
}
