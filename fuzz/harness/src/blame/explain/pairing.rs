//! Finds the instructions that a pass left in place.
//!
//! Moves are never paired. They are what allocation and frame lowering add and remove, and no diff could tell them apart.

use super::moves::is_move;
use lanefuzz_isa::{Op, Reg, abi};
use lanefuzz_mir::{Function, Instr, InstrFlags, Module, Operand, Stage};
use lanefuzz_reference::Site;
use rustc_hash::{FxBuildHasher, FxHashMap};
use similar::{Algorithm, DiffOp};
use std::hash::BuildHasher;

type Listing<'a> = Vec<(Site, &'a Instr)>;

/// For each instruction of `before` that is still there, its site in `after`. With `keeps_lines`, an instruction has
/// the same `line` in both, which tells like ones apart.
pub(super) fn pair(before: &Module, after: &Module, keeps_lines: bool) -> FxHashMap<Site, Site> {
    let mut pairs = FxHashMap::default();
    for (index, function) in before.functions.iter().enumerate() {
        if let Some(other) = after.functions.iter().position(|other| other.name == function.name) {
            pairs.extend(pair_functions((index, function), (other, &after.functions[other]), keeps_lines));
        }
    }
    pairs
}

fn pair_functions(before: (usize, &Function), after: (usize, &Function), keeps_lines: bool) -> Vec<(Site, Site)> {
    let (stage, mut pairs) = (before.1.stage(), Vec::new());
    let line = |instr: &Instr| if keeps_lines && !instr.opcode.is_return() { instr.line } else { 0 };
    let (old, new) = (listing(before, stage), listing(after, stage));
    let keys = |function, listing: &Listing| {
        listing.iter().map(|(_, instr)| (key(function, instr, stage), line(instr))).collect()
    };
    let (old_keys, new_keys): (Vec<_>, Vec<_>) = (keys(before.1, &old), keys(after.1, &new));
    // Once registers are allocated they make most keys unique, and the old keys are nearly all among the new.
    let algorithm = if stage >= Stage::Allocated { Algorithm::Myers } else { Algorithm::Patience };
    for operation in similar::capture_diff_slices(algorithm, &old_keys, &new_keys) {
        let (old, mut new) = (old[operation.old_range()].iter(), new[operation.new_range()].iter());
        if let DiffOp::Equal { .. } = operation {
            pairs.extend(old.zip(new).map(|((from, _), (to, _))| (*from, *to)));
            continue;
        }
        for (from, instr) in old.filter(|(_, instr)| has_frame_index(instr) && !only_takes_address(instr)) {
            let found =
                new.clone().position(|(_, lowered)| line(instr) == line(lowered) && is_lowering_of(instr, lowered));
            pairs.extend(found.and_then(|position| new.nth(position)).map(|(to, _)| (*from, *to)));
        }
    }
    pairs
}

/// The instructions that may be paired. `stage` is that of the function before the pass.
fn listing((index, function): (usize, &Function), stage: Stage) -> Listing<'_> {
    let instrs = function.layout.iter().flat_map(|&block| {
        let site = move |(position, instr)| (Site { function: index, block, position }, instr);
        function[block].instrs.iter().enumerate().map(site)
    });
    let is_new = |instr: &Instr| {
        stage < Stage::Lowered && instr.flags.intersects(InstrFlags::FRAME_SETUP | InstrFlags::FRAME_DESTROY)
    };
    let may_pair =
        |instr: &Instr| !is_move(instr) && !is_new(instr) && !instr.opcode.is_phi() && !instr.opcode.is_debug();
    let is_bracket =
        |site: &Site| stage == Stage::Allocated && switches_lanes(&function[site.block].instrs[..=site.position]);
    instrs.filter(|(site, instr)| may_pair(instr) && !is_bracket(site)).collect()
}

fn is_exec(operand: &Operand) -> bool {
    operand.as_physical().is_some_and(|reg| Reg::EXEC.contains(reg))
}

/// Whether the instruction puts EXEC aside, as whole-wave code begins by doing.
pub(super) fn saves_exec(instr: &Instr) -> bool {
    use Op::*;
    match (instr.opcode.op(), instr.explicit()) {
        (Some(S_OR_SAVEEXEC_B32 | S_OR_SAVEEXEC_B64 | S_XOR_SAVEEXEC_B32 | S_XOR_SAVEEXEC_B64), [_, source]) => {
            source.as_imm().is_some()
        }
        (Some(S_MOV_B32 | S_MOV_B64), [_, source]) => is_exec(source),
        _ => false,
    }
}

/// What the instruction moves to EXEC.
pub(super) fn moved_to_exec(instr: &Instr) -> Option<&Operand> {
    match (instr.opcode.op()?, instr.explicit()) {
        (Op::S_MOV_B32 | Op::S_MOV_B64, [to, source]) if is_exec(to) => Some(source),
        _ => None,
    }
}

/// Whether the last of `instrs` turns lanes on for whole-wave code, or off again. Frame lowering adds more of the same.
fn switches_lanes(instrs: &[Instr]) -> bool {
    let Some((last, earlier)) = instrs.split_last() else { return false };
    let is_saved_exec = |saved: Reg| {
        let sets = |instr: &&Instr| instr.defs().filter_map(|def| def.reg.as_physical()).any(|reg| reg.overlaps(saved));
        earlier.iter().rfind(sets).is_some_and(saves_exec)
    };
    saves_exec(last) || moved_to_exec(last).is_some_and(|source| source.as_physical().is_none_or(is_saved_exec))
}

fn key(function: &Function, instr: &Instr, stage: Stage) -> u64 {
    if instr.opcode.is_return() {
        // Its expansion has another opcode.
        return 0;
    }
    let part = |operand: &Operand| {
        let reg = operand.as_physical().filter(|_| stage >= Stage::Allocated);
        (reg, operand.as_imm(), operand.as_frame().is_some())
    };
    let parts: Vec<_> = instr.explicit().iter().map(part).collect();
    FxBuildHasher.hash_one((instr.opcode, instr.symbol.map(|symbol| &function[symbol]), parts))
}

pub(super) fn has_frame_index(instr: &Instr) -> bool {
    instr.operands.iter().any(|operand| operand.as_frame().is_some())
}

/// Such an instruction reads nothing that could be compared, and may become any sequence at all.
fn only_takes_address(instr: &Instr) -> bool {
    let reads_data = instr.reads().any(|read| !read.is_implicit() || read.reg == Reg::SCC.into());
    instr.def_count() > 0 && !reads_data && instr.opcode.op().is_none_or(|op| op.access().is_none())
}

/// Whether `lowered` is `instr` with something else in place of its frame indexes.
fn is_lowering_of(instr: &Instr, lowered: &Instr) -> bool {
    let mut regs =
        instr.explicit().iter().filter_map(Operand::as_reg).filter(|operand| {
            ![abi::STACK_POINTER, abi::FRAME_POINTER].iter().any(|&frame| operand.reg == frame.into())
        });
    instr.opcode.op().map_or(instr.opcode == lowered.opcode, |op| Some(op) == lowered.opcode.op())
        && instr.memory.len() == lowered.memory.len()
        && regs
            .all(|operand| lowered.regs().any(|other| other.reg == operand.reg && other.is_def() == operand.is_def()))
}
