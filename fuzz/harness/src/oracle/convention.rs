//! Hand-written MIR may itself change what the calling convention preserves, and then no compiler is to blame.

use super::Start;
use crate::input::Registers;
use crate::verdict::Reason;
use lanefuzz_isa::{Reg, RegSet, ScratchMode, abi};
use lanefuzz_mir::{Function, Instr, Pseudo, Stage};
use lanefuzz_reference::Placement;
use lanefuzz_wave::Wave;

/// Whether the input kept EXEC, the frame registers and the inactive lanes. `after` is its wave at the return.
/// An error is for an input that no compiler could make run.
pub(super) fn is_kept_by_input(
    (function, stage): (&Function, Stage),
    (start, placement): (Start, &Placement),
    after: &Wave,
) -> Result<bool, Reason> {
    if assembly_destroys_descriptor(function, start) {
        return Err(Reason::Undefined("inline assembly destroys the scratch descriptor, which is reserved".into()));
    }
    let (Some((_, registers)), Stage::Selected | Stage::Allocated) = (&start.input.call, stage) else {
        return Ok(true);
    };
    let saves_link =
        start.build.facts(start.function).is_some_and(|facts| facts.callee_saved.contains(abi::RETURN_ADDRESS));
    let loses_link = stage == Stage::Allocated
        && !saves_link
        && after.wide(abi::RETURN_ADDRESS).get() != Some(placement.return_address());
    if loses_link && function.instrs().any(|instr| instr.opcode.is_return()) && start.build.release >= 15 {
        return Err(Reason::Undefined(
            "the function destroys its return address, and no later pass would save it".into(),
        ));
    } else if function.is_kernel() && !function.frame.objects.is_empty() && !can_set_up_scratch(function, start) {
        return Err(Reason::Unsupported(
            "an entry function with a frame needs its scratch inputs in `argumentInfo`".into(),
        ));
    }
    Ok(!function.is_kernel()
        && function.scratch_descriptor() == abi::SCRATCH_DESCRIPTOR
        && keeps_registers(function, registers, start, after))
}

/// A kernel with no stack object may have its descriptor anywhere, and the compiler then keeps clear of the assembly.
fn assembly_destroys_descriptor(function: &Function, start: Start) -> bool {
    let is_fixed = !function.is_kernel() || !function.frame.objects.is_empty();
    start.build.scratch == ScratchMode::Mubuf
        && start.build.is_from_ir()
        && is_fixed
        && written_by_assembly(function).any(|reg| reg.overlaps(abi::SCRATCH_DESCRIPTOR))
}

/// The physical registers that a function's inline assembly writes.
pub(crate) fn written_by_assembly(function: &Function) -> impl Iterator<Item = Reg> {
    let assembly = function.instrs().filter(|instr| instr.opcode == Pseudo::INLINEASM.into());
    assembly.flat_map(Instr::defs).filter_map(|def| def.reg.as_physical())
}

fn can_set_up_scratch(function: &Function, start: Start) -> bool {
    let base = if start.build.scratch == ScratchMode::Mubuf { "privateSegmentBuffer" } else { "flatScratchInit" };
    let has_inputs = [base, "privateSegmentWaveByteOffset"].iter().all(|name| function.info.preloaded(name).is_some());
    has_inputs || start.build.target.processor.has_architected_flat_scratch()
}

fn keeps_registers(function: &Function, registers: &Registers, start: Start, after: &Wave) -> bool {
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
