//! Finds the generic operation that instruction selection got wrong.
//!
//! Selection leaves no instruction in place, so the two runs are compared by their values. A generic value is *lost* if
//! the selected run never reads it. That is so of all that follows from the fault, and also of what was only folded into
//! its user. So the search goes back from a lost result through lost values, and takes the earliest of the kind that is
//! least likely to be folded. In a large program that is a guess, which reduction puts right.

use super::flaw::Constants;
use super::inquiry::{Flawed, Inquiry, Snapshot, State};
use super::trace::Trace;
use crate::compiler::Compilation;
use crate::oracle::Runner;
use crate::verdict::{Blame, Explanation, Flaw};
use lanefuzz_isa::Op;
use lanefuzz_mir::Generic::*;
use lanefuzz_mir::{Function, Instr, Module, Opcode, Stage, VReg, instr_text};
use lanefuzz_wave::lanes_of;
use rustc_hash::{FxHashMap, FxHashSet};

const NO_PROMOTION: &str = "-disable-promote-alloca-to-vector";

/// A generic value: the position of its function, and its register.
type Value = (usize, VReg);

/// What nearly every program has, to reach its arguments and its memory.
const ADDRESSING: [Opcode; 3] =
    [Opcode::Generic(G_PTR_ADD), Opcode::Generic(G_FRAME_INDEX), Opcode::Generic(G_INTRINSIC)];

/// How much an operation says of a fault. One that is folded into its user more often says less.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Weight {
    Telling,
    Plain,
    Moving,
}

impl Inquiry<'_> {
    /// The blame, if `right` is generic MIR and `wrong` breaks no rule that says more.
    pub(super) fn blame_selection(
        &self,
        compilation: Compilation,
        passes: &[String],
        right: &Snapshot,
        wrong: &Flawed,
        runner: &mut Runner,
    ) -> Option<Blame> {
        let is_generic = right.program.module().functions.iter().any(|function| function.stage() == Stage::Generic);
        // The last MIR that is right is generic too where none of those between could be run.
        let is_selected =
            wrong.snapshot.program.module().functions.iter().any(|function| function.stage() <= Stage::Selected);
        if !is_generic || !is_selected || passes.len() > 1 || wrong.flaw.is_some() || wrong.unencodable.is_some() {
            return None;
        }
        let module = wrong.snapshot.program.module();
        let flaw = Flaw::of_missing_base(module).or_else(|| Flaw::of_empty_field(module));
        if let Some(flaw) = flaw.or_else(|| self.promoted_object(compilation, right, runner)) {
            return Some(Blame { flaw: Some(flaw), ..Blame::of_passes(passes.to_vec(), self.start.build.scratch) });
        }
        let [generic, selected] = [right, &wrong.snapshot].map(|snapshot| Trace::new(self, snapshot, runner));
        let dropped = dropped_bit_test(&generic.module, &selected.module);
        let first = dropped.or_else(|| first_wrong(&generic, &lost_values(&generic, &selected)));

        let is_global =
            compilation.strategy.flags.iter().any(|flag| flag == "-global-isel" || flag == "-global-isel=1");
        let selector = if is_global { "global" } else { "dag" };
        let named = first.or_else(|| most_telling(&generic.module));
        let operation = match named {
            _ if dropped.is_some() => "bit-test".to_owned(),
            Some((function, instr)) => family(function, instr),
            None => "other".to_owned(),
        };
        let explanation = first.map(|(function, instr)| Explanation {
            function: function.name.clone(),
            instruction: instr_text(function, instr),
            ..Explanation::default()
        });
        let detail = Some(format!("{selector}/{operation}"));
        Some(Blame { explanation, detail, ..Blame::of_passes(passes.to_vec(), self.start.build.scratch) })
    }

    /// A pass on IR moves stack objects into registers. It prints no MIR, so only turning it off tells it from selection.
    fn promoted_object(&self, compilation: Compilation, right: &Snapshot, runner: &mut Runner) -> Option<Flaw> {
        let has_objects = right.program.module().functions.iter().any(|function| !function.frame.objects.is_empty());
        if !has_objects || compilation.strategy.flags.iter().any(|flag| flag == NO_PROMOTION) {
            return None;
        }
        let strategy = compilation.strategy.clone().with([NO_PROMOTION.to_owned()]);
        let snapshots = Compilation { strategy: &strategy, ..compilation }.snapshots()?;
        let State::Right(_) = self.state_of(self.module(&snapshots, 0)?, false, runner) else { return None };
        let description = format!("the code is right if its stack objects stay in memory, by {NO_PROMOTION}");
        Some(Flaw { name: "promoted-object".to_owned(), description })
    }
}

/// A compare of a value's lowest bit, where the selected code masks nothing with 1. A flag has too few values to be seen to
/// be lost, so the fault would go to whatever operation uses it.
fn dropped_bit_test<'a>(generic: &'a Module, selected: &Module) -> Option<(&'a Function, &'a Instr)> {
    generic.functions.iter().find_map(|function| {
        let compare = lowest_bit_test(function)?;
        (!masks_lowest_bit(selected.function(&function.name)?)).then_some((function, compare))
    })
}

fn lowest_bit_test(generic: &Function) -> Option<&Instr> {
    let constants = Constants::of(generic);
    let is_mask = |instr: &&Instr| instr.opcode == G_AND.into() && constants.value(&instr.operands[2]) == Some(1);
    let bits: Vec<VReg> = generic.instrs().filter(is_mask).filter_map(|mask| mask.operands[0].as_virtual()).collect();
    let is_of_bit = |compare: &Instr| compare.operands[2].as_virtual().is_some_and(|value| bits.contains(&value));
    generic.instrs().find(|instr| instr.opcode == G_ICMP.into() && is_of_bit(instr))
}

fn masks_lowest_bit(selected: &Function) -> bool {
    let constants = Constants::of(selected);
    selected.instrs().any(|instr| {
        let name = instr.opcode.op().map_or("", Op::name);
        let has_one = instr.explicit().iter().any(|operand| constants.value(operand) == Some(1));
        name.contains("BITCMP") || has_one && (name.contains("_AND_") || name.contains("_BFE_"))
    })
}

/// Each value that `generic` reads and `selected` does not, with the time at which that is first so.
fn lost_values(generic: &Trace, selected: &Trace) -> FxHashMap<Value, usize> {
    // A narrow value may be in any part of a register, beside anything.
    let mut seen = FxHashSet::default();
    for step in &selected.steps {
        for sample in step.operands.iter().flatten().flat_map(|(_, samples)| samples) {
            for lane in lanes_of(step.exec) {
                let word = sample.lane(lane).bits;
                seen.extend([(lane, 32, word), (lane, 16, word & 0xffff), (lane, 16, word >> 16)]);
            }
        }
    }

    let mut lost = FxHashMap::default();
    for (time, step) in generic.steps.iter().enumerate() {
        for (operand, read) in generic.instr(time).operands.iter().zip(&step.operands) {
            let (Some(vreg), Some((_, samples))) = (operand.as_virtual(), read) else { continue };
            let Some(ty) = generic.function(time)[vreg].ty else { continue };
            let is_missed = |(dword, sample): (u32, &crate::oracle::Sample)| {
                let bits = ty.bits().saturating_sub(32 * dword).min(32);
                let mask = (u64::MAX << bits ^ u64::MAX) as u32;
                let is_unseen = |lane| {
                    let word = sample.lane(lane);
                    word.undefined & mask == 0 && !seen.contains(&(lane, bits, word.bits & mask))
                };
                // Nothing is known of any other width, and what it is made of may be lost.
                ![16, 32].contains(&bits) || lanes_of(step.exec).any(is_unseen)
            };
            // The objects of the two runs are at different addresses.
            if ty.address_space().is_none() && (0..).zip(samples).any(is_missed) {
                lost.entry((step.site.function, vreg)).or_insert(time);
            }
        }
    }
    lost
}

fn first_wrong<'a>(generic: &'a Trace, lost: &FxHashMap<Value, usize>) -> Option<(&'a Function, &'a Instr)> {
    let mut defs = FxHashMap::default();
    let mut pending = Vec::new();
    for (position, function) in generic.module.functions.iter().enumerate() {
        for instr in function.instrs() {
            let results: Vec<VReg> = instr.defs().filter_map(|def| def.reg.as_virtual()).collect();
            // Stores, markers, and the copies that return or pass a value.
            if results.is_empty() && !instr.opcode.is_terminator() {
                pending.extend(sources(position, instr));
            }
            defs.extend(results.into_iter().map(|result| ((position, result), instr)));
        }
    }

    let mut reached = FxHashSet::default();
    let mut candidates = Vec::new();
    while let Some(value) = pending.pop() {
        let Some(&instr) = defs.get(&value) else { continue };
        let time = lost.get(&value);
        if time.is_none() || !reached.insert(value) {
            continue;
        }
        let function = &generic.module.functions[value.0];
        pending.extend(sources(value.0, instr));
        let is_flag = function[value.1].ty.is_some_and(|ty| ty.element.bits() == 1);
        if !is_flag && let Some(weight) = weight(instr) {
            candidates.push(((weight, time, value), function, instr));
        }
    }
    candidates.into_iter().min_by_key(|&(rank, ..)| rank).map(|(_, function, instr)| (function, instr))
}

/// A wrong value may equal some other by chance, as 0 and -1 do, and so not be lost. Then the program's own operations
/// name the fault, and a reduced program has few.
fn most_telling(module: &Module) -> Option<(&Function, &Instr)> {
    let instrs = module.functions.iter().flat_map(|function| function.instrs().map(move |instr| (function, instr)));
    let computes = |instr: &Instr| instr.defs().next().is_some() && !ADDRESSING.contains(&instr.opcode);
    let weighed = instrs.filter(|(_, instr)| computes(instr)).filter_map(|found| Some((weight(found.1)?, found)));
    weighed.min_by_key(|&(weight, _)| weight).map(|(_, found)| found)
}

fn sources(function: usize, instr: &Instr) -> impl Iterator<Item = Value> {
    instr.reads().filter_map(move |read| Some((function, read.reg.as_virtual()?)))
}

/// `None` is for what computes nothing.
fn weight(instr: &Instr) -> Option<Weight> {
    let Opcode::Generic(opcode) = instr.opcode else { return None };
    Some(match opcode {
        G_CONSTANT | G_FCONSTANT | G_IMPLICIT_DEF | G_BITCAST | G_FREEZE | G_CONSTANT_FOLD_BARRIER => return None,
        G_TRUNC | G_ZEXT | G_SEXT | G_ANYEXT | G_MERGE_VALUES | G_UNMERGE_VALUES | G_BUILD_VECTOR => Weight::Moving,
        G_EXTRACT_VECTOR_ELT | G_INSERT_VECTOR_ELT | G_PTRTOINT | G_INTTOPTR => Weight::Moving,
        G_ADD | G_SUB | G_MUL | G_AND | G_OR | G_XOR | G_SHL | G_LSHR | G_ASHR | G_SELECT => Weight::Plain,
        G_FNEG | G_FABS | G_FPEXT | G_SHUFFLE_VECTOR | G_LOAD => Weight::Plain,
        _ => Weight::Telling,
    })
}

/// The operation as a signature names it. Those that one piece of a selector lowers have one name.
fn family(function: &Function, instr: &Instr) -> String {
    let Opcode::Generic(opcode) = instr.opcode else { unreachable!("only a generic operation has a weight") };
    let name = match opcode {
        _ if let Some(name) = function.intrinsic(instr) => {
            name.trim_start_matches("llvm.").trim_start_matches("amdgcn.")
        }
        G_SDIV | G_SREM => "signed-division",
        G_UDIV | G_UREM => "unsigned-division",
        G_SHL | G_LSHR | G_ASHR => "shift",
        G_FSHL | G_FSHR => "funnel-shift",
        G_AND | G_OR | G_XOR => "logic",
        G_ADD | G_SUB => "add",
        G_SMIN | G_SMAX | G_UMIN | G_UMAX => "min-max",
        G_SADDSAT | G_SSUBSAT | G_UADDSAT | G_USUBSAT => "saturation",
        _ => opcode.name().trim_start_matches("G_"),
    };
    name.replace(['_', '.'], "-").to_ascii_lowercase()
}
