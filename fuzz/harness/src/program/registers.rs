//! The physical registers that a function writes.

use lanefuzz_isa::{Reg, RegSet};
use lanefuzz_mir::{Function, Instr, Pseudo};

/// By any instruction.
pub(crate) fn written(function: &Function) -> RegSet {
    function.instrs().flat_map(Instr::defs).filter_map(|def| Some(def.reg.as_physical()?.whole())).collect()
}

/// By its inline assembly.
pub(crate) fn written_by_assembly(function: &Function) -> impl Iterator<Item = Reg> {
    let assembly = function.instrs().filter(|instr| instr.opcode == Pseudo::INLINEASM.into());
    assembly.flat_map(Instr::defs).filter_map(|def| def.reg.as_physical())
}
