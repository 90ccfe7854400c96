//! Removes branches, and the regions that they lead to.

use super::edit::rename;
use super::tidy::remove_dependents;
use lanefuzz_isa::Op;
use lanefuzz_mir::{BlockId, Function, Generic, Instr, Operand, Stage};

/// Makes `block` go on to `to` with the lanes that it has. Whatever narrowed EXEC for the branch goes too.
pub(super) fn bypass(function: &mut Function, block: BlockId, to: BlockId) -> Option<()> {
    let jump = if function.stage() == Stage::Generic {
        Instr::new(Generic::G_BR, [Operand::Block(to)])
    } else {
        Instr::new(Op::S_BRANCH, [Operand::Block(to)])
    };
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
    remove_dependents(function, true)?;
    merge_blocks(function);
    Some(())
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

fn trivial_phi(function: &Function, block: BlockId) -> Option<(usize, lanefuzz_mir::VReg, lanefuzz_mir::VReg)> {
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
        let restores = function[second].instrs.iter().any(|instr| {
            !instr.opcode.is_terminator()
                && super::edit::is_structural(function, instr)
                && !super::edit::is_call_frame(instr)
        });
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

/// Whether any lane is ever turned off.
pub(super) fn narrows_exec(function: &Function) -> bool {
    function.instrs().any(|instr| {
        super::edit::is_structural(function, instr)
            && !is_restore(instr)
            && !super::edit::is_call_frame(instr)
            && (instr.defs().next().is_some() || function.intrinsic(instr).is_some())
    })
}

/// `$exec = S_OR $exec, ..`.
pub(super) fn is_restore(instr: &Instr) -> bool {
    matches!(instr.opcode.op(), Some(Op::S_OR_B32 | Op::S_OR_B64))
        && instr.operands[0].as_physical().is_some_and(|reg| lanefuzz_isa::Reg::EXEC.contains(reg))
}
