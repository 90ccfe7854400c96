//! Finds the values that are computed in every lane, whatever EXEC holds.
//!
//! They are the operand of a `strict.wwm` and, backward from there, the pure instructions that it depends on, as
//! far as a `set.inactive`. A copy into a register flagged `WWM_REG` is one too.

use super::Planner;
use lanefuzz_mir::{Generic, Instr, Opcode, Pseudo, VReg};

/// For each virtual register, whether its def runs in every lane.
pub(super) fn registers(planner: &Planner) -> Vec<bool> {
    let function = planner.function;
    let is = |instr: &Instr, pseudo: Pseudo, names: &[&str]| {
        instr.opcode == pseudo.into() || function.intrinsic(instr).is_some_and(|name| names.contains(&name))
    };
    let sources = |instr: &Instr| instr.reads().filter_map(|operand| operand.reg.as_virtual()).collect::<Vec<VReg>>();
    let roots =
        function.instrs().filter(|instr| is(instr, Pseudo::STRICT_WWM, &["llvm.amdgcn.strict.wwm", "llvm.amdgcn.wwm"]));
    let mut pending: Vec<VReg> = roots.flat_map(sources).collect();
    if function.instrs().any(|instr| instr.opcode == Pseudo::ENTER_STRICT_WWM.into()) {
        pending.clear();
    }
    let mut whole_wave = vec![false; function.vregs.len()];
    while let Some(vreg) = pending.pop() {
        let Some(def) = planner.definitions[vreg.0 as usize].filter(|_| !whole_wave[vreg.0 as usize]) else { continue };
        if is(def, Pseudo::V_SET_INACTIVE_B32, &["llvm.amdgcn.set.inactive"]) {
            pending.extend(def.explicit().iter().skip(3).filter_map(|operand| operand.as_virtual()));
        } else if is_pure(def) {
            whole_wave[vreg.0 as usize] = true;
            pending.extend(sources(def));
        }
    }
    for instr in function.instrs().filter(|instr| instr.opcode == Pseudo::COPY.into()) {
        if let Some(vreg) = instr.operands[0].as_virtual().filter(|&vreg| function[vreg].whole_wave) {
            whole_wave[vreg.0 as usize] = true;
        }
    }
    whole_wave
}

fn is_pure(instr: &Instr) -> bool {
    let is_division =
        matches!(instr.opcode, Opcode::Generic(Generic::G_UDIV | Generic::G_SDIV | Generic::G_UREM | Generic::G_SREM));
    instr.memory.is_empty() && !instr.opcode.is_phi() && !instr.opcode.is_terminator() && !is_division
}
