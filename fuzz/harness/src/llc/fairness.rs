//! Inputs and flags that break one of llc's unwritten rules. What llc makes of them is inconclusive, not a finding.

use super::Llc;
use super::passes::{LAST_PASS, RELAXATION};
use super::strategy::scratch_mode;
use crate::compiler::{Refusal, Strategy, Unit};
use crate::oracle;
use crate::source::Language;
use crate::verdict::{Failure, Kind, Reason, Verdict};
use lanefuzz_isa::{Op, Reg, RegFile, RegSet, ScratchMode};
use lanefuzz_mir::{self as mir, Function, Instr, Module};

impl Llc {
    /// MIR that no pass has run on cannot be emitted.
    pub(super) fn excuse_bad_start(&self, refusal: Refusal, strategy: &Strategy) -> Refusal {
        match refusal {
            Refusal::Verdict(Verdict::Finding(_)) if self.runs_no_pass(strategy) => {
                Reason::Unsupported(format!("llc cannot start at the pass that this MIR is ready for: {strategy}"))
                    .into()
            }
            refusal => refusal,
        }
    }

    /// Why the wrong code of a kernel of LLVM IR is no finding, if its inline assembly destroys the scratch descriptor. llc
    /// reserves the last four SGPRs of a kernel's budget for that, and only its final MIR says which they are.
    pub(crate) fn excuse_lost_descriptor(&self, unit: &Unit, strategy: &Strategy, name: &str) -> Option<Reason> {
        let has_descriptor =
            unit.module.function(name)?.is_kernel() && scratch_mode(unit, strategy) == ScratchMode::Mubuf;
        let is_at_risk = has_descriptor && unit.language == Language::Ir && unit.has_markers;
        let module = is_at_risk.then(|| self.remembered_mir(unit, strategy, LAST_PASS))??;
        let kernel = module.function(name)?;
        let descriptor = kernel.info.scratch_descriptor.as_physical()?;
        oracle::written_by_assembly(kernel).any(|reg| reg.overlaps(descriptor)).then(|| {
            Reason::Undefined(format!(
                "inline assembly destroys {descriptor}, which is reserved for the scratch descriptor"
            ))
        })
    }
}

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
