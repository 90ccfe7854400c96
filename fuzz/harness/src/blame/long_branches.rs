//! Undoes llc's branch relaxation, to learn whether MIR was right before it.

use lanefuzz_isa::Op;
use lanefuzz_mir::{Instr, Module, Operand};

/// `module` with a plain branch for each long one. What was spilled to free their registers is still spilled.
pub(super) fn shortened(module: &Module) -> Module {
    let mut module = module.clone();
    for function in &mut module.functions {
        for block in function.layout.clone() {
            // A long branch reads the program counter, adds to it and jumps. A return has no successor.
            let block = &mut function[block];
            let start = block.instrs.iter().rposition(|instr| instr.opcode.op() == Some(Op::S_GETPC_B64));
            let jumps = block.instrs.last().is_some_and(|last| last.opcode.op() == Some(Op::S_SETPC_B64));
            if let (true, Some(start), &[target]) = (jumps, start, &block.successors[..]) {
                block.instrs.truncate(start);
                block.instrs.push(Instr::new(Op::S_BRANCH, [Operand::Block(target)]));
            }
        }
    }
    module
}
