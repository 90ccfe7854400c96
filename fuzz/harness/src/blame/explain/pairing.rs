//! Finds the instructions that a pass left in place, by a diff of each function.
//!
//! Moves are never paired. They are what allocation and frame lowering add and remove, and no diff could tell them
//! apart.

use super::exec::switches_lanes;
use super::moves::{is_move, is_stack_or_frame_pointer};
use crate::blame::trace::is_frame_code;
use lanefuzz_isa::Reg;
use lanefuzz_mir::{Function, Instr, MemTarget, Module, ObjectKind, RegOperand, Stage};
use lanefuzz_reference::Site;
use rustc_hash::{FxBuildHasher, FxHashMap};
use similar::{Algorithm, DiffOp};
use std::hash::BuildHasher;

/// An instruction that may be paired.
struct Candidate<'a> {
    site: Site,
    instr: &'a Instr,
    /// A hash of what the pass should not have changed in the instruction.
    fingerprint: u64,
    /// The instruction's line, or 0 if that says nothing.
    line: u32,
    /// Whether it says that it accesses a spill slot.
    is_spill: bool,
}

/// For each instruction of `before` that is still there, its site in `after`. With `keeps_lines`, an instruction has
/// the same `line` in both, which tells like ones apart.
pub(super) fn pair(before: &Module, after: &Module, keeps_lines: bool) -> FxHashMap<Site, Site> {
    let mut pairs = FxHashMap::default();
    for (old_index, function) in before.functions.iter().enumerate() {
        let Some(new_index) = after.functions.iter().position(|other| other.name == function.name) else { continue };

        let stage = function.stage();
        let old = candidates(before, old_index, stage, keeps_lines);
        let new = candidates(after, new_index, stage, keeps_lines);
        pair_by_diff(&old, &new, stage, &mut pairs);
    }
    pairs
}

fn pair_by_diff(old: &[Candidate], new: &[Candidate], stage: Stage, pairs: &mut FxHashMap<Site, Site>) {
    let key = |candidate: &Candidate| (candidate.fingerprint, candidate.line);
    let old_keys: Vec<_> = old.iter().map(key).collect();
    let new_keys: Vec<_> = new.iter().map(key).collect();

    // Once registers are allocated they make most keys unique, and the old keys are nearly all among the new, so the
    // shortest diff is the right one. Before that many keys are alike, and the few unique ones must lead the diff.
    let algorithm = if stage >= Stage::Allocated { Algorithm::Myers } else { Algorithm::Patience };
    for operation in similar::capture_diff_slices(algorithm, &old_keys, &new_keys) {
        let old = &old[operation.old_range()];
        let new = &new[operation.new_range()];
        if let DiffOp::Equal { .. } = operation {
            debug_assert_eq!(old.len(), new.len());
            for (from, to) in old.iter().zip(new) {
                pairs.insert(from.site, to.site);
            }
        } else {
            pair_lowered(old, new, pairs);
        }
    }
}

/// Pairs the instructions that the diff sees as changed only because their frame indexes were replaced.
fn pair_lowered(old: &[Candidate], mut new: &[Candidate], pairs: &mut FxHashMap<Site, Site>) {
    for from in old {
        if !has_frame_index(from.instr) || only_takes_address(from.instr) {
            continue;
        }
        // A spill may store the same register, and differs only in what it says of memory.
        let is_alike = |to: &Candidate| (from.line, from.is_spill) == (to.line, to.is_spill);
        let found = new.iter().position(|to| is_alike(to) && is_lowering_of(from.instr, to.instr));
        let Some(position) = found else { continue };
        pairs.insert(from.site, new[position].site);

        // The pass keeps the instructions in order, so the next pair lies after this one.
        new = &new[position + 1..];
    }
}

/// The instructions of one function that may be paired. `stage` is that of the function before the pass.
fn candidates(module: &Module, index: usize, stage: Stage, keeps_lines: bool) -> Vec<Candidate<'_>> {
    let function = &module.functions[index];
    let mut candidates = Vec::new();
    for &block in &function.layout {
        let instrs = &function[block].instrs;
        for (position, instr) in instrs.iter().enumerate() {
            if !may_pair(instr, &instrs[..position], stage) {
                continue;
            }

            // A return may be replaced by its expansion, which need not have its line.
            let line = if keeps_lines && !instr.opcode.is_return() { instr.line } else { 0 };
            let site = Site { function: index, block, position };
            let is_spill = instr.memory.iter().any(
                |memory| matches!(memory.target, MemTarget::Object(object) if function.frame[object].kind == ObjectKind::SpillSlot),
            );
            candidates.push(Candidate {
                site,
                instr,
                fingerprint: fingerprint(function, instr, stage),
                line,
                is_spill,
            });
        }
    }
    candidates
}

/// `earlier` is what comes before `instr` in its block.
fn may_pair(instr: &Instr, earlier: &[Instr], stage: Stage) -> bool {
    if is_move(instr) || instr.opcode.is_phi() || instr.opcode.is_debug() {
        return false;
    }

    // A function that was not lowered had no prologue or epilogue, so the pass has added this.
    if stage < Stage::Lowered && is_frame_code(instr) {
        return false;
    }

    // Frame lowering adds switches of EXEC that look just like those that were there.
    !(stage == Stage::Allocated && switches_lanes(instr, earlier))
}

fn fingerprint(function: &Function, instr: &Instr, stage: Stage) -> u64 {
    // The expansion of a return has another opcode, so all returns count as alike.
    if instr.opcode.is_return() {
        return 0;
    }

    let mut operands = Vec::new();
    for operand in instr.explicit() {
        // Until registers are allocated, the pass may change them.
        let reg = if stage >= Stage::Allocated { operand.as_physical() } else { None };
        operands.push((reg, operand.as_imm(), operand.as_frame().is_some()));
    }
    let symbol = instr.symbol.map(|symbol| &function[symbol]);
    FxBuildHasher.hash_one((instr.opcode, symbol, operands))
}

pub(super) fn has_frame_index(instr: &Instr) -> bool {
    instr.operands.iter().any(|operand| operand.as_frame().is_some())
}

/// Whether the instruction does no more than compute a frame address. Such an instruction reads nothing that could
/// be compared, and may become any sequence at all.
fn only_takes_address(instr: &Instr) -> bool {
    let reads_data = instr.reads().any(|read| !read.is_implicit() || read.reg == Reg::SCC.into());
    let reaches_memory = instr.opcode.op().is_some_and(|op| op.access().is_some());
    instr.def_count() > 0 && !reads_data && !reaches_memory
}

/// Whether `lowered` is `instr` with something else in place of its frame indexes.
fn is_lowering_of(instr: &Instr, lowered: &Instr) -> bool {
    // The pass may choose another encoding of the same operation.
    let is_same_operation = match instr.opcode.op() {
        Some(op) => lowered.opcode.op() == Some(op),
        None => lowered.opcode == instr.opcode,
    };
    let kinds = |instr: &Instr| {
        Vec::from_iter(instr.memory.iter().map(|memory| (memory.flags, matches!(memory.target, MemTarget::Object(_)))))
    };
    if !is_same_operation || kinds(instr) != kinds(lowered) {
        return false;
    }

    // The operands may change places, and the pass chooses anew which frame register to use.
    let is_kept = |operand: &RegOperand| {
        lowered.regs().any(|other| other.reg == operand.reg && other.is_def() == operand.is_def())
    };
    let mut operands = instr.explicit().iter().filter_map(|operand| operand.as_reg());
    operands.all(|operand| is_stack_or_frame_pointer(operand) || is_kept(operand))
}
