//! What can be seen to be wrong in MIR without comparing it with other MIR.

use super::machine_instruction;
use crate::verdict::Flaw;
use lanefuzz_isa::{self as isa, Op, ScratchMode, Target, abi};
use lanefuzz_mir::{Function, Instr, Module, Operand, Pseudo, VReg, instr_text};
use lanefuzz_reference::{Stop, StopKind};
use rustc_hash::FxHashMap;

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
            let constants = Constants::of(function);
            let is_based_on_one = |instr: &&Instr| {
                instr.opcode.op() == Some(Op::S_LOAD_DWORD)
                    && constants.value(&instr.operands[1]).is_some_and(|base| NULL_PAGE.contains(&base))
            };
            let load = instr_text(function, function.instrs().find(is_based_on_one)?);
            let description = format!("after it, @{} loads from an offset with no base:\n  {load}", function.name);
            Some(Flaw { name: "missing-base".to_owned(), description })
        };
        module.functions.iter().filter(|function| !function.is_kernel()).find_map(flaw)
    }

    /// The width of a `v_bfe` has five bits, so 32 means none. Its source is right, so no value is seen to be lost there.
    pub(super) fn of_empty_field(module: &Module) -> Option<Flaw> {
        module.functions.iter().find_map(|function| {
            let constants = Constants::of(function);
            let is_empty = |instr: &&Instr| {
                matches!(instr.opcode.op(), Some(Op::V_BFE_U32 | Op::V_BFE_I32))
                    && constants.value(&instr.operands[3]) == Some(32)
            };
            let extract = instr_text(function, function.instrs().find(is_empty)?);
            let description =
                format!("after it, @{} extracts a field of 32 bits, which gives 0:\n  {extract}", function.name);
            Some(Flaw { name: "empty-field".to_owned(), description })
        })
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

/// The virtual registers of a function in SSA form that are set to a number, or are copies of such.
pub(super) struct Constants(FxHashMap<VReg, i64>);

impl Constants {
    pub(super) fn of(function: &Function) -> Constants {
        let mut constants = Constants(FxHashMap::default());
        for instr in function.instrs() {
            let [to, from] = instr.explicit() else { continue };
            let is_move = from.as_imm().is_some() || instr.opcode == Pseudo::COPY.into();
            if let (true, Some(to), Some(value)) =
                (is_move && instr.def_count() == 1, to.as_virtual(), constants.value(from))
            {
                constants.0.insert(to, value);
            }
        }
        constants
    }

    pub(super) fn value(&self, operand: &Operand) -> Option<i64> {
        operand.as_imm().or_else(|| self.0.get(&operand.as_virtual()?).copied())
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
