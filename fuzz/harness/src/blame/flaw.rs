//! What can be seen to be wrong in MIR without comparing it with other MIR.

use super::machine_instruction;
use crate::verdict::Flaw;
use lanefuzz_isa::{self as isa, Op, ScratchMode, Target, abi};
use lanefuzz_mir::{Function, Instr, Module, Operand, instr_text};
use lanefuzz_reference::{Stop, StopKind};

impl Flaw {
    /// The input was defined on the same values, so it is the compiler that made the access stray.
    pub(super) fn of_stop(stop: Stop) -> Option<Flaw> {
        let StopKind::StrayAccess(_) = stop.kind else { return None };
        let description = format!("after it, this access is outside every stack object:\n  {}", stop.place);
        Some(Flaw { name: "stray-access".to_owned(), description })
    }

    /// A scalar load from a small constant address, which is an offset from a kernel's arguments in a function that has
    /// no pointer to them. That breaks whatever goes through the pointer that is made of it, so no operation names it.
    pub(super) fn of_missing_base(module: &Module) -> Option<Flaw> {
        const NULL_PAGE: std::ops::Range<i64> = 1..4096;
        let flaw = |function: &Function| {
            let is_small =
                |instr: &&Instr| matches!(instr.explicit(), [_, Operand::Imm(value)] if NULL_PAGE.contains(value));
            let constants = function.instrs().filter(is_small).filter_map(|instr| instr.operands[0].as_virtual());
            let constants: Vec<_> = constants.collect();
            let is_based_on_one = |instr: &&Instr| {
                let base = instr.operands.get(1).and_then(Operand::as_virtual);
                instr.opcode.op() == Some(Op::S_LOAD_DWORD) && base.is_some_and(|base| constants.contains(&base))
            };
            let load = instr_text(function, function.instrs().find(is_based_on_one)?);
            let description = format!("after it, @{} loads from an offset with no base:\n  {load}", function.name);
            Some(Flaw { name: "missing-base".to_owned(), description })
        };
        module.functions.iter().filter(|function| !function.is_kernel()).find_map(flaw)
    }

    /// A call that passes an argument where the callee expects the scratch descriptor.
    pub(super) fn of_calls(module: &Module, scratch: ScratchMode) -> Option<Flaw> {
        let is_part = |reg: &isa::Reg| *reg != abi::SCRATCH_DESCRIPTOR && abi::SCRATCH_DESCRIPTOR.contains(*reg);
        let flaw = |function: &Function, call: &Instr| {
            let arguments = call.reads().filter(|operand| operand.is_implicit());
            let reg = arguments.filter_map(|operand| operand.reg.as_physical()).find(is_part)?;
            let description = format!(
                "after it, a call in @{} passes an argument in {reg}, over the scratch descriptor",
                function.name
            );
            Some(Flaw { name: "argument-in-descriptor".to_owned(), description })
        };
        if scratch != ScratchMode::Mubuf {
            return None;
        }
        module.functions.iter().find_map(|function| {
            let mut calls = function.instrs().filter(|instr| instr.opcode.is_call() || instr.opcode.is_tail_call());
            calls.find_map(|call| flaw(function, call))
        })
    }
}

/// A scratch access whose offset does not fit its field.
pub(super) fn unencodable(module: &Module, target: Target) -> Option<String> {
    let fault = |function: &Function, instr| {
        let inst = machine_instruction(instr, target)?;
        let range = match inst.opcode.encoding() {
            isa::Encoding::Scratch => target.processor.scratch_offsets(),
            isa::Encoding::Buffer => target.processor.buffer_offsets(),
            _ => return None,
        };
        let offset = instr.operands.get(inst.opcode.position(isa::Role::Offset)?)?.as_imm()?;
        let fits = (i64::from(*range.start())..=i64::from(*range.end())).contains(&offset);
        (!fits).then(|| {
            format!(
                "the offset {offset} does not fit the instruction, which takes {range:?}:\n  {}",
                instr_text(function, instr)
            )
        })
    };
    module.functions.iter().find_map(|function| function.instrs().find_map(|instr| fault(function, instr)))
}
