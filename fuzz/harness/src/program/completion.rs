//! Makes the MIR of a file into something that llc can read, and compile to the end.

use super::written;
use lanefuzz_isa::{Op, Processor, Reg, abi};
use lanefuzz_mir::{self as mir, Function, Instr, Operand, Stage};

/// Supplies what tests that stop after one pass leave out: an end for the last block, and the frame's registers.
pub(super) fn complete(function: &mut Function) {
    renumber_emergency_slot(function);
    let is_generic = function.stage() == Stage::Generic;
    for block in function.layout.clone() {
        let is_open = !function[block].instrs.iter().any(|instr| instr.opcode.is_barrier());
        if is_open && function[block].successors.is_empty() {
            let results = if is_generic { results(&function[block].instrs) } else { Vec::new() };
            let operands = [Operand::Imm(0)].into_iter().chain(results.into_iter().map(Operand::implicit));
            function[block].instrs.push(Instr::new(Op::S_ENDPGM, operands));
        }
    }
    let is_unset = |reg: mir::Reg| reg.as_physical().is_none();
    if function.is_kernel() || !may_use_stack(function) {
        return;
    }
    let names = |reg: Reg| {
        function
            .instrs()
            .flat_map(Instr::regs)
            .any(|operand| operand.reg.as_physical().is_some_and(|named| named != reg && named.overlaps(reg)))
    };
    let (has_descriptor, has_frame_pointer) = (names(abi::SCRATCH_DESCRIPTOR), names(abi::FRAME_POINTER));
    let info = &mut function.info;
    if is_unset(info.stack_pointer) {
        info.stack_pointer = abi::STACK_POINTER.into();
        if is_unset(info.scratch_descriptor) && !has_descriptor {
            info.scratch_descriptor = abi::SCRATCH_DESCRIPTOR.into();
        }
    }
    if is_unset(info.frame_pointer) && !has_frame_pointer {
        info.frame_pointer = abi::FRAME_POINTER.into();
    }
}

/// A test of GlobalISel keeps a value alive by copying it to a physical register.
fn results(instrs: &[Instr]) -> Vec<Reg> {
    let copies = instrs.iter().filter(|instr| instr.opcode == mir::Pseudo::COPY.into());
    let mut results: Vec<Reg> = Vec::new();
    for reg in copies.filter_map(|copy| copy.operands.first()?.as_physical()) {
        results.retain(|earlier| !earlier.overlaps(reg));
        results.push(reg);
    }
    results
}

/// Whether it has a stack object, or may get one for a spill or a save.
fn may_use_stack(function: &Function) -> bool {
    let saved = abi::Convention::C.callee_saved(Processor::GFX90A, abi::LATEST_RELEASE);
    let saves = || !function.info.whole_wave_regs.is_empty() || !(written(function) & saved).is_empty();
    let stage = function.stage();
    !function.frame.objects.is_empty() || stage <= Stage::Selected || stage == Stage::Allocated && saves()
}

/// llc prints `scavengeFI` as the object's ID, but reads it as its position, which is less once objects have died.
fn renumber_emergency_slot(function: &mut Function) {
    const KEY: &str = "scavengeFI";
    let ids = || function.frame.objects.iter().filter(|object| !object.fixed).map(|object| object.id as usize);
    let stated =
        function.info.properties.scalar(KEY).and_then(|name| name.strip_prefix("%stack.")?.parse::<usize>().ok());
    if let Some(position) = stated.filter(|&id| id >= ids().count()).and_then(|id| ids().position(|other| other == id))
    {
        function.info.properties.set(KEY, format!("%stack.{position}"));
    }
}
