//! Tells from the shape of MIR where llc should start. A pass that is run twice, or left out, often makes it crash.

use super::Llc;
use crate::program::Unit;
use crate::program::is_start;
use crate::verdict::{PassRole, Strategy};
use lanefuzz_mir::Pseudo::{self, *};
use lanefuzz_mir::{Bank, Function, Instr, Opcode, RegFlags, RegOperand, SpillBank, Stage, VReg};
use rustc_hash::FxHashSet;

const GLOBAL_ISEL: &str = "-global-isel";
const GREEDY: &str = "-start-before=greedy";

impl Llc {
    /// `strategy` with a start that llc can make: its own, or else the inferred one.
    pub(super) fn started(&self, unit: &Unit, mut strategy: Strategy) -> Strategy {
        let has_start = strategy.flags.iter().any(|flag| is_start(flag));
        // Where GlobalISel gives up, the other selector starts again from the IR, which has nothing of the MIR.
        if unit.ir.is_none() {
            strategy.flags.retain(|flag| !flag.starts_with("-global-isel-abort"));
        }
        // `-run-pass` finds a pass of GlobalISel without this, and `-start-before` does not.
        if unit.stage() == Some(Stage::Generic) && !strategy.flags.iter().any(|flag| flag == GLOBAL_ISEL) {
            strategy.flags.retain(|flag| !flag.starts_with("-global-isel="));
            strategy.flags.push(GLOBAL_ISEL.to_owned());
        }
        if has_start && self.can_start(unit, &strategy) {
            return strategy;
        }
        let with = |start: &[&str]| {
            let kept = strategy.flags.iter().filter(|flag| !is_start(flag) && !start.contains(&flag.as_str())).cloned();
            Strategy::new(strategy.target, kept.chain(start.iter().map(|&flag| flag.to_owned())).collect())
        };
        match inferred(unit) {
            start @ [GREEDY] => {
                let mut starts =
                    PassRole::Allocation.names().iter().map(|allocator| with(&[&format!("-start-before={allocator}")]));
                starts.find(|strategy| self.can_start(unit, strategy)).unwrap_or_else(|| with(start))
            }
            start => with(start),
        }
    }

    /// Whether the passes from the strategy's start on take such MIR, and leave none of it unlowered. A test of one pass
    /// need not care.
    fn can_start(&self, unit: &Unit, strategy: &Strategy) -> bool {
        let Some(passes) = self.pipeline(strategy) else { return true };
        let runs = |role: PassRole| passes.iter().any(|pass| role.is(pass));
        let functions = &unit.module.functions;
        let is_ready = match unit.stage() {
            Some(Stage::Selected) => {
                let is_scalar = |function: &Function, vreg: VReg| {
                    function[vreg].class.is_some_and(|class| class.bank() == Bank::Sgpr)
                };
                let has_sgprs = functions.iter().any(|function| {
                    virtuals(function.instrs().flat_map(Instr::regs)).any(|vreg| is_scalar(function, vreg))
                });
                let allocators = || passes.iter().filter(|pass| PassRole::Allocation.is(pass)).count();
                allocators() >= if has_sgprs { self.register_files(strategy).len() } else { 1 }
                    && (!runs(PassRole::LiveVariables) || functions.iter().all(is_ssa))
            }
            Some(Stage::Allocated) => {
                runs(PassRole::FrameLowering) || functions.iter().all(|function| function.frame.objects.is_empty())
            }
            _ => true,
        };
        is_ready && !self.runs_no_pass(strategy)
    }

    /// Whether the starting pass is not one of the pipeline's own. llc then says nothing, and emits its input as it is.
    pub(super) fn runs_no_pass(&self, strategy: &Strategy) -> bool {
        // Every pipeline has branch relaxation, and only a start at that may leave it out.
        let is_relaxation = |pass: &str| PassRole::BranchRelaxation.is(pass);
        let starts_earlier = |flag: &String| is_start(flag) && !flag.split(['=', ',']).any(is_relaxation);
        strategy.flags.iter().any(starts_earlier)
            && self.pipeline(strategy).is_some_and(|passes| !passes.iter().any(|pass| is_relaxation(pass)))
    }
}

/// The flags that start llc at the pass that `unit` is ready for.
fn inferred(unit: &Unit) -> &'static [&'static str] {
    let is_sgpr_spill = |opcode| matches!(opcode, Opcode::Spill(spill) if spill.bank == SpillBank::Sgpr);
    let all_are = |property: &str| unit.module.functions.iter().all(|function| function.properties.is_true(property));
    match unit.stage() {
        None => &[],
        Some(Stage::Generic) if all_are("regBankSelected") => &[GLOBAL_ISEL, "-start-before=instruction-select"],
        Some(Stage::Generic) if all_are("legalized") => &[GLOBAL_ISEL, "-start-after=legalizer"],
        Some(Stage::Generic) => &[GLOBAL_ISEL, "-start-after=irtranslator"],
        Some(Stage::Selected) => before_allocation(unit),
        Some(Stage::Allocated) if opcodes(unit).any(is_sgpr_spill) => &["-start-before=si-lower-sgpr-spills"],
        Some(Stage::Allocated) => &["-start-before=prologepilog"],
        Some(Stage::Lowered) => &["-start-after=prologepilog"],
    }
}

/// The earliest pass that still has something to remove.
fn before_allocation(unit: &Unit) -> &'static [&'static str] {
    let has = |pseudos: &[Pseudo]| opcodes(unit).any(|opcode| pseudos.iter().any(|&pseudo| opcode == pseudo.into()));
    // In SSA form only a waterfall loop has `_term` instructions, and it has a PHI too.
    let has_lowered_branches =
        opcodes(unit).any(|opcode| matches!(opcode, Opcode::Pseudo(pseudo) if pseudo.terminator_of().is_some()));
    let functions = &unit.module.functions;
    match has(&[PHI]) || functions.iter().all(is_ssa) && !has_lowered_branches {
        _ if has(&[SI_SPILL_S32_TO_VGPR]) => &["-start-after=si-lower-sgpr-spills"],
        true if functions.iter().any(lacks_a_def) => &["-start-before=phi-node-elimination"],
        true => &["-start-after=finalize-isel"],
        _ if has(&[SI_IF, SI_ELSE, SI_LOOP, SI_END_CF]) => &["-start-before=si-lower-control-flow"],
        _ if has(&[REG_SEQUENCE, INSERT_SUBREG, STRICT_WWM]) => &["-start-before=twoaddressinstruction"],
        _ => &[GREEDY],
    }
}

fn opcodes(unit: &Unit) -> impl Iterator<Item = Opcode> {
    unit.module.functions.iter().flat_map(Function::instrs).map(|instr| instr.opcode)
}

fn is_ssa(function: &Function) -> bool {
    let mut seen = FxHashSet::default();
    let mut defs = function.instrs().flat_map(Instr::defs);
    !function.properties.is_true("noPhis")
        && defs.all(|def| def.reg.as_virtual().is_none_or(|vreg| def.sub.is_none() && seen.insert(vreg)))
}

/// The optimizations on SSA form expect a def even of what is undefined. A later pass removes those.
fn lacks_a_def(function: &Function) -> bool {
    let defined: FxHashSet<VReg> = virtuals(function.instrs().flat_map(Instr::defs)).collect();
    let undefined = function.instrs().flat_map(Instr::regs).filter(|operand| operand.flags.contains(RegFlags::UNDEF));
    virtuals(undefined).any(|vreg| !defined.contains(&vreg))
}

fn virtuals<'a>(operands: impl Iterator<Item = &'a RegOperand>) -> impl Iterator<Item = VReg> {
    operands.filter_map(|operand| operand.reg.as_virtual())
}
