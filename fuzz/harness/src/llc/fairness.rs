//! Inputs and flags that break one of llc's unwritten rules. What llc makes of them is inconclusive, not a finding.

use super::passes::RELAXATION;
use crate::compiler::{Refusal, Strategy};
use crate::oracle;
use crate::verdict::{Failure, Kind, Reason, Verdict};
use lanefuzz_isa::{Op, Reg, RegFile, RegSet};
use lanefuzz_mir::{self as mir, Function, Instr, Module};

/// A test's range for branches may be too short for even the code of a long branch, and relaxation then has no end.
pub(super) fn excuse_short_branches(refusal: Refusal, strategy: &Strategy) -> Refusal {
    let is_shortened = strategy.flags.iter().any(|flag| flag.contains("s-branch-bits"));
    let is_relaxing = |failure: &Failure| failure.pass.as_ref().is_some_and(|pass| pass.starts_with(RELAXATION));
    match refusal {
        Refusal::Verdict(Verdict::Finding(hang))
            if hang.kind == Kind::Timeout && is_shortened && is_relaxing(&hang) =>
        {
            Reason::Unsupported(format!("no long branch fits in -amdgpu-s-branch-bits: {}", hang.message)).into()
        }
        refusal => refusal,
    }
}

/// On gfx908, llc takes the last VGPR that a function may use for itself, without looking whether the input uses it.
pub(super) fn keeps_off_reserved(input: &Function, final_mir: &Module) -> Result<(), Reason> {
    let stated = |function: &Function| {
        Reg::from_mir_name(function.info.properties.scalar("vgprForAGPRCopy")?.strip_prefix('$')?)
    };
    let reserved = final_mir.function(&input.name).and_then(stated).filter(|_| stated(input).is_none());
    let named = || input.instrs().flat_map(Instr::regs).filter_map(|operand| operand.reg.as_physical());
    let has_agprs = || named().any(|reg| reg.file() == RegFile::Accumulator);
    match reserved.filter(|&reserved| named().any(|reg| reg.overlaps(reserved)) && has_agprs()) {
        Some(reg) => Err(Reason::Unsupported(format!(
            "@{} uses {reg}, which llc reserves for copies between AGPRs; name another in `vgprForAGPRCopy`",
            input.name
        ))),
        None => Ok(()),
    }
}

/// llc restores a callee-saved register before the function ends, even if the last instruction lists it as a result.
/// Only `SI_RETURN` keeps it from that.
pub(super) fn ends_outside_saved(input: &Function, saved: RegSet) -> Result<(), Reason> {
    let is_end = |instr: &&Instr| {
        instr.opcode.op() == Some(Op::S_ENDPGM) || instr.opcode == mir::Pseudo::S_SETPC_B64_return.into()
    };
    let listed = input.instrs().filter(is_end).flat_map(Instr::reads).filter(|operand| operand.is_implicit());
    let mut listed = listed.filter_map(|operand| operand.reg.as_physical()).flat_map(|reg| reg.whole().units());
    match listed.find(|&reg| saved.contains(reg) && oracle::written(input).contains(reg)) {
        Some(reg) => Err(Reason::Unsupported(format!(
            "@{} ends with a result in {reg}, which is callee-saved, so llc puts the caller's value back first",
            input.name
        ))),
        None => Ok(()),
    }
}
