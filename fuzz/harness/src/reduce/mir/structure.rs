//! The instructions that keep control flow, EXEC and the stack in order. None may go or change by itself.

use super::Id;
use lanefuzz_isa::{Op, Reg};
use lanefuzz_mir::{self as mir, Function, Instr, Opcode, Operand, Pseudo};
use rustc_hash::FxHashSet;

pub(super) struct Structure(FxHashSet<Id>);

impl Structure {
    /// The arithmetic on saved copies of EXEC is included. Without it a region could turn on lanes that were off.
    pub(super) fn of(function: &Function) -> Structure {
        let (mut ids, mut masks) = (FxHashSet::default(), FxHashSet::<mir::Reg>::default());
        let has_regions = function.instrs().any(writes_exec);
        for instr in function.instrs() {
            let is_mask = |operand: &Operand| {
                operand.as_reg().is_some_and(|read| read.is_read() && (is_exec(read.reg) || masks.contains(&read.reg)))
            };
            let makes_mask =
                has_regions && (writes_exec(instr) || is_logic(instr) && instr.explicit().iter().any(is_mask));
            for def in instr.defs().filter(|def| !def.is_implicit()) {
                masks.remove(&def.reg);
                masks.extend(makes_mask.then_some(def.reg));
            }
            ids.extend((makes_mask || is_structural(function, instr)).then_some(instr.line));
        }
        Structure(ids)
    }

    pub(super) fn has(&self, instr: &Instr) -> bool {
        self.0.contains(&instr.line)
    }
}

fn is_logic(instr: &Instr) -> bool {
    use Op::*;
    matches!(instr.opcode, Opcode::Pseudo(Pseudo::COPY | Pseudo::PHI))
        || matches!(
            instr.opcode.op(),
            Some(S_MOV_B32 | S_MOV_B64 | S_AND_B32 | S_AND_B64 | S_XOR_B32 | S_XOR_B64 | S_OR_B32 | S_OR_B64)
        )
}

/// Whether the instruction itself changes control flow, EXEC or the stack.
pub(super) fn is_structural(function: &Function, instr: &Instr) -> bool {
    let intrinsic = function.intrinsic(instr).and_then(|name| name.strip_prefix("llvm.amdgcn."));
    let is_control = matches!(intrinsic, Some("if" | "else" | "loop" | "if.break" | "end.cf"));
    is_control || writes_exec(instr) || instr.opcode.is_terminator() || is_call_frame(instr)
}

pub(super) fn is_exec(reg: mir::Reg) -> bool {
    reg.as_physical().is_some_and(|reg| Reg::EXEC.overlaps(reg))
}

pub(super) fn writes_exec(instr: &Instr) -> bool {
    instr.defs().any(|def| is_exec(def.reg))
}

pub(super) fn is_call_frame(instr: &Instr) -> bool {
    matches!(instr.opcode, Opcode::Pseudo(Pseudo::ADJCALLSTACKUP | Pseudo::ADJCALLSTACKDOWN))
}

/// `$exec = S_OR $exec, ..`.
pub(super) fn is_restore(instr: &Instr) -> bool {
    matches!(instr.opcode.op(), Some(Op::S_OR_B32 | Op::S_OR_B64))
        && instr.operands[0].as_reg().is_some_and(|def| is_exec(def.reg))
}

/// Whether any lane is ever turned off.
pub(super) fn narrows_exec(function: &Function) -> bool {
    let may_narrow = |instr: &Instr| instr.defs().next().is_some() || function.intrinsic(instr).is_some();
    function
        .instrs()
        .any(|instr| is_structural(function, instr) && !is_restore(instr) && !is_call_frame(instr) && may_narrow(instr))
}
