//! Respells the built-in backend's last MIR as LLVM's, which is what the reference runs.
//!
//! The backend leaves every distance from the program counter to its encoder. LLVM has them in the operands.

use lanefuzz_isa::Op;
use lanefuzz_mir::{Instr, Module, Operand, Relocation};

/// The bytes of an instruction without its literal, and of a literal.
const DWORD: i32 = 4;
/// Stands for the distance of a long branch. It is no value that a register which the branch overwrites may well hold.
const FAR: i64 = 0x5eed_f00c;

pub(super) fn as_llvm(mut module: Module) -> Module {
    for block in module.functions.iter_mut().flat_map(|function| &mut function.blocks) {
        let mut since_read = None;
        for instr in block.instrs.iter_mut().filter(|instr| instr.opcode.as_target().is_some()) {
            since_read = match instr.opcode.op() {
                Some(Op::S_GETPC_B64) => Some(0),
                _ => since_read.map(|distance| respell(instr, distance + DWORD)),
            };
        }
    }
    module
}

/// `distance` is that of the instruction's literal from the program counter. Gives that of the instruction's end.
fn respell(instr: &mut Instr, mut distance: i32) -> i32 {
    let is_branch = instr.opcode.is_terminator();
    for operand in &mut instr.operands {
        match operand {
            Operand::Global { relocation: None | Some(Relocation::Abs32Lo | Relocation::Abs32Hi), .. } => {}
            Operand::Global { offset, .. } => (*offset, distance) = (*offset + distance, distance + DWORD),
            // The reference takes a long branch to its block's successor, however far that is.
            Operand::Block(_) if !is_branch => *operand = Operand::Imm(FAR),
            _ => {}
        }
    }
    distance
}
