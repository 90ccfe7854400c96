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

/// For each instruction of `before` that is still there, its site in `after`.
pub(super) fn pair(before: &Module, after: &Module) -> FxHashMap<Site, Site> {
    let mut pairs = FxHashMap::default();
    for (index, function) in before.functions.iter().enumerate() {
        if let Some(other) = after.functions.iter().position(|other| other.name == function.name) {
            pair_functions((index, function), (other, &after.functions[other]), &mut pairs);
        }
    }
    pairs
}

fn pair_functions(before: (usize, &Function), after: (usize, &Function), pairs: &mut FxHashMap<Site, Site>) {
    let stage = before.1.stage();
    let (old, new) = (listing(before, stage), listing(after, stage));
    let keys = |function, listing: &Listing| listing.iter().map(|(_, instr)| key(function, instr, stage)).collect();
    let (old_keys, new_keys): (Vec<u64>, Vec<u64>) = (keys(before.1, &old), keys(after.1, &new));
    // Once registers are allocated they make most keys unique, and the old keys are nearly all among the new.
    let algorithm = if stage >= Stage::Allocated { Algorithm::Myers } else { Algorithm::Patience };
    for operation in similar::capture_diff_slices(algorithm, &old_keys, &new_keys) {
        let (old, mut new) = (old[operation.old_range()].iter(), new[operation.new_range()].iter());
        if let DiffOp::Equal { .. } = operation {
            pairs.extend(old.zip(new).map(|((from, _), (to, _))| (*from, *to)));
            continue;
        }
        for (from, instr) in old.filter(|(_, instr)| has_frame_index(instr) && !only_takes_address(instr)) {
            let found = new.clone().position(|(_, lowered)| is_lowering_of(instr, lowered));
            pairs.extend(found.and_then(|position| new.nth(position)).map(|(to, _)| (*from, *to)));
        }
    }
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

/// Whether the last of `instrs` turns lanes on for whole-wave code, or off again. Frame lowering adds more of the same.
fn switches_lanes(instrs: &[Instr]) -> bool {
    use Op::*;
    let is_exec = |operand: &Operand| operand.as_physical().is_some_and(|reg| Reg::EXEC.contains(reg));
    let saves_exec = |instr: &Instr| match (instr.opcode.op(), instr.explicit()) {
        (
            Some(S_OR_SAVEEXEC_B32 | S_OR_SAVEEXEC_B64 | S_XOR_SAVEEXEC_B32 | S_XOR_SAVEEXEC_B64),
            [_, Operand::Imm(_)],
        ) => true,
        (Some(S_MOV_B32 | S_MOV_B64), [_, source]) => is_exec(source),
        _ => false,
    };
    let Some((last, earlier)) = instrs.split_last() else { return false };
    match (last.opcode.op(), last.explicit()) {
        (Some(S_MOV_B32 | S_MOV_B64), [to, source]) if is_exec(to) => source.as_physical().is_none_or(|saved| {
            let overlaps = |reg: Option<Reg>| reg.is_some_and(|reg| reg.overlaps(saved));
            earlier
                .iter()
                .rfind(|instr| instr.defs().any(|def| overlaps(def.reg.as_physical())))
                .is_some_and(saves_exec)
        }),
        _ => saves_exec(last),
    }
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
