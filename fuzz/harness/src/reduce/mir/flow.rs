//! Edits that remove branches, the regions that they lead to, and what narrows EXEC for those.

use super::instructions::{remove, rename};
use super::structure::{is_call_frame, is_exec, is_restore, is_structural, narrows_exec, writes_exec};
use super::{At, Id, Mir};
use crate::reduce::Edit;
use lanefuzz_isa::Op;
use lanefuzz_mir::{self as mir, BlockId, Function, Generic, Instr, Operand, Stage};
use rustc_hash::FxHashSet;

pub(super) fn bypasses(program: &Mir) -> Vec<Edit<Mir>> {
    program.in_functions(|function| {
        let forks = function.layout.iter().copied().filter(|&block| function[block].successors.len() > 1);
        let edges = forks.flat_map(|block| function[block].successors.iter().rev().map(move |&to| (block, to)));
        edges.map(|(block, to)| move |function: &mut Function| bypass(function, block, to)).collect()
    })
}

/// Removes a jump to the next block.
pub(super) fn fallthroughs(program: &Mir) -> Vec<Edit<Mir>> {
    let fall_through = |mut at: At| {
        let next = at.function.layout.iter().skip_while(|&&block| block != at.block).nth(1);
        (at.instr().operands[0].as_block() == next.copied()).then(|| drop(at.remove()))
    };
    program.at_instrs(|_, instr| Vec::from_iter((instr.opcode.op() == Some(Op::S_BRANCH)).then_some(fall_through)))
}

/// Leaves all lanes on: throughout a function, or in the region that one instruction ends.
pub(super) fn unmaskings(program: &Mir) -> Vec<Edit<Mir>> {
    program.in_functions(|function| {
        let restores = function.instrs().filter(|instr| is_restore(instr)).map(|instr| Some(instr.line));
        [None]
            .into_iter()
            .chain(restores)
            .map(|restore| move |function: &mut Function| unmask(function, restore))
            .collect()
    })
}

fn unmask(function: &mut Function, restore: Option<Id>) -> Option<()> {
    // A loop that ends when its lanes have left would never end.
    let position = |block: BlockId| function.layout.iter().position(|&other| other == block);
    let goes_back = |&block: &BlockId| function[block].successors.iter().any(|&to| position(to) <= position(block));
    if function.stage() == Stage::Generic || function.layout.iter().any(goes_back) {
        return None;
    }
    let all = || {
        function
            .instrs()
            .filter(|instr| writes_exec(instr) && !instr.opcode.is_barrier())
            .map(|instr| instr.line)
            .collect()
    };
    let ids: Vec<Id> = restore.map_or_else(|| Some(all()), |restore| region(function, restore))?;
    remove(function, &ids)?;
    function.update_successors();
    remove_unreachable(function);
    Some(())
}

/// The instructions that change EXEC by the masks of the region that `restore` ends, back to the one that saves EXEC.
fn region(function: &Function, restore: Id) -> Option<Vec<Id>> {
    let instrs: Vec<&Instr> = function.instrs().collect();
    let end = instrs.iter().position(|instr| instr.line == restore)?;
    let explicit = |instr: &Instr| instr.regs().filter(|operand| !operand.is_implicit()).copied().collect::<Vec<_>>();
    let sources = |instr: &Instr| explicit(instr).into_iter().filter(|operand| operand.is_read()).map(|read| read.reg);
    let mut wanted: FxHashSet<mir::Reg> = sources(instrs[end]).filter(|&reg| !is_exec(reg)).collect();
    let mut masks = wanted.clone();
    let start = instrs[..end].iter().rposition(|instr| {
        let is_wanted = instr.def_count() > 0 && instr.defs().next().is_some_and(|def| wanted.remove(&def.reg));
        wanted.extend(sources(instr).filter(|&reg| is_wanted && !is_exec(reg)));
        masks.extend(&wanted);
        let saves = matches!(instr.opcode.op(), Some(Op::S_AND_SAVEEXEC_B32 | Op::S_AND_SAVEEXEC_B64))
            || sources(instr).all(is_exec);
        is_wanted && saves && instr.reads().any(|read| is_exec(read.reg))
    })?;
    for instr in &instrs[start..end] {
        if sources(instr).any(|reg| masks.contains(&reg)) && !writes_exec(instr) {
            masks.extend(instr.defs().take(instr.def_count()).map(|def| def.reg));
        }
    }
    let is_masking =
        |instr: &&&Instr| writes_exec(instr) && explicit(instr).iter().any(|operand| masks.contains(&operand.reg));
    Some(instrs[start..=end].iter().filter(is_masking).map(|instr| instr.line).collect())
}

/// Makes `block` go on to `to` with the lanes that it has. Whatever narrowed EXEC for the branch goes too.
fn bypass(function: &mut Function, block: BlockId, to: BlockId) -> Option<()> {
    (function.layout.contains(&block) && function[block].successors.contains(&to)).then_some(())?;
    let id = function[block].instrs.last()?.line;
    let mut jump = if function.stage() == Stage::Generic {
        Instr::new(Generic::G_BR, [Operand::Block(to)])
    } else {
        Instr::new(Op::S_BRANCH, [Operand::Block(to)])
    };
    jump.line = id;
    let condition = function[block]
        .instrs
        .iter()
        .find(|instr| instr.opcode == Generic::G_BRCOND.into())
        .map(|branch| branch.operands[0].as_virtual());
    let marks_branch =
        |instr: &Instr| function.intrinsic(instr).is_some() && Some(instr.operands[0].as_virtual()) == condition;
    let kept = function[block]
        .instrs
        .iter()
        .filter(|instr| !instr.opcode.is_terminator() && !marks_branch(instr))
        .cloned()
        .chain([jump])
        .collect();
    function[block].instrs = kept;
    function.update_successors();
    remove_unreachable(function);
    remove_orphans(function)
}

/// Removes what reads a virtual register that no longer has a def, even if it restores EXEC: its region is gone.
fn remove_orphans(function: &mut Function) -> Option<()> {
    loop {
        let defined: FxHashSet<mir::Reg> = function.instrs().flat_map(Instr::defs).map(|def| def.reg).collect();
        let is_orphan =
            |instr: &Instr| instr.reads().any(|read| read.reg.as_virtual().is_some() && !defined.contains(&read.reg));
        let orphans: Vec<&Instr> =
            function.instrs().filter(|instr| is_orphan(instr) && instr.opcode.op() != Some(Op::S_NOP)).collect();
        if orphans.is_empty() {
            return Some(());
        }
        let ids: Vec<_> =
            orphans.iter().map(|instr| (!instr.opcode.is_terminator()).then_some(instr.line)).collect::<Option<_>>()?;
        remove(function, &ids)?;
    }
}

fn remove_unreachable(function: &mut Function) {
    let mut reached = vec![function.layout[0]];
    let mut next = 0;
    while let Some(&block) = reached.get(next) {
        let new: Vec<BlockId> =
            function[block].successors.iter().copied().filter(|successor| !reached.contains(successor)).collect();
        reached.extend(new);
        next += 1;
    }
    function.layout.retain(|block| reached.contains(block));
    let predecessors = function.predecessors();
    for block in reached {
        for phi in function[block].instrs.iter_mut().take_while(|instr| instr.opcode.is_phi()) {
            let is_live = |pair: &&[Operand]| {
                pair.get(1)
                    .and_then(Operand::as_block)
                    .is_some_and(|from| predecessors[block.0 as usize].contains(&from))
            };
            phi.operands = phi.operands[..1]
                .iter()
                .chain(phi.operands[1..].chunks(2).filter(is_live).flatten())
                .copied()
                .collect();
        }
        while let Some((position, to, from)) = trivial_phi(function, block) {
            function[block].instrs.remove(position);
            rename(function, to, from);
        }
    }
}

fn trivial_phi(function: &Function, block: BlockId) -> Option<(usize, mir::VReg, mir::VReg)> {
    function[block].instrs.iter().enumerate().find_map(|(position, instr)| match instr.operands[..] {
        [to, Operand::Reg(from), _] if instr.opcode.is_phi() && from.sub.is_none() => {
            Some((position, to.as_virtual()?, from.reg.as_virtual()?))
        }
        _ => None,
    })
}

/// Joins each block with the next, where that is its only successor and has no other way in.
pub(super) fn merge_blocks(function: &mut Function) {
    for position in (1..function.layout.len()).rev() {
        let (first, second) = (function.layout[position - 1], function.layout[position]);
        let is_jump = |instr: &Instr| instr.opcode == Generic::G_BR.into() || instr.opcode.op() == Some(Op::S_BRANCH);
        let only_jumps = function[first].instrs.iter().all(|instr| !instr.opcode.is_terminator() || is_jump(instr));
        let has_phi = function[second].instrs.first().is_some_and(|instr| instr.opcode.is_phi());
        // A block's EXEC restore must stay at its top.
        let restores = function[second]
            .instrs
            .iter()
            .any(|instr| !instr.opcode.is_terminator() && is_structural(function, instr) && !is_call_frame(instr));
        if function[first].successors != [second]
            || function.predecessors()[second.0 as usize] != [first]
            || !only_jumps
            || has_phi
            || restores && narrows_exec(function)
        {
            continue;
        }
        let mut moved = std::mem::take(&mut function[second]);
        function[first].instrs.retain(|instr| !is_jump(instr));
        function[first].instrs.append(&mut moved.instrs);
        (function[first].successors, function[first].probabilities) = (moved.successors, moved.probabilities);
        function.layout.remove(position);
        let phis = function.blocks.iter_mut().flat_map(|block| &mut block.instrs).filter(|instr| instr.opcode.is_phi());
        phis.flat_map(|phi| &mut phi.operands)
            .filter(|operand| **operand == Operand::Block(second))
            .for_each(|operand| *operand = Operand::Block(first));
    }
}
