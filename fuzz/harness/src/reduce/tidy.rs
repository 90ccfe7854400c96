//! Removes what an edit has left without a source or without a purpose.

use super::edit::{is_call_frame, is_structural};
use super::flow;
use lanefuzz_isa::{Reg, RegSet, abi};
use lanefuzz_mir::{Block, FrameIndex, Function, Instr, MemTarget, Module, Opcode, Operand, RegOperand};
use lanefuzz_reference::Marker;

fn defined(function: &Function) -> Vec<bool> {
    let mut defined = vec![false; function.vregs.len()];
    function
        .instrs()
        .flat_map(Instr::defs)
        .filter_map(|def| def.reg.as_virtual())
        .for_each(|vreg| defined[vreg.0 as usize] = true);
    defined
}

/// Removes every instruction that reads a register with no def. A marker only loses that operand. Fails if that
/// would take a terminator, or, unless a branch has just gone, anything else that keeps EXEC in order.
pub(super) fn remove_dependents(function: &mut Function, after_branch: bool) -> Option<()> {
    loop {
        let (defined, mut changed) = (defined(function), false);
        let is_lost = |operand: &RegOperand| {
            !operand.is_def() && operand.reg.as_virtual().is_some_and(|vreg| !defined[vreg.0 as usize])
        };
        for block in function.layout.clone() {
            for position in (0..function[block].instrs.len()).rev() {
                let instr = &function[block].instrs[position];
                if !instr.regs().any(is_lost) {
                    continue;
                } else if Marker::is_marker(function, instr) && instr.opcode.as_target().is_some() {
                    function[block].instrs[position].operands.retain(|operand| !operand.as_reg().is_some_and(is_lost));
                } else if instr.opcode.is_terminator() || !after_branch && is_structural(function, instr) {
                    return None;
                } else {
                    function[block].instrs.remove(position);
                }
                changed = true;
            }
        }
        if !changed {
            return Some(());
        }
    }
}

/// Counts the reads of physical registers that neither their block's live-ins nor an earlier instruction of it
/// supply. Reserved registers make some of these in any program, but an edit must not add any.
pub(super) fn unfed_reads(module: &Module) -> usize {
    let physical = |operand: &RegOperand| operand.reg.as_physical().map(Reg::whole);
    let in_block = |block: &Block| {
        let mut fed: RegSet = block.live_ins.iter().map(|(reg, _)| reg.whole()).collect();
        fed.extend([Reg::EXEC, Reg::MODE, Reg::FLAT_SCRATCH, Reg::sgprs(32, 2)]);
        let unfed = block.instrs.iter().map(|instr| {
            let count = instr
                .reads()
                .filter_map(physical)
                .filter(|&reg| !fed.overlaps(reg) && reg != abi::SCRATCH_DESCRIPTOR)
                .count();
            fed.extend(instr.defs().filter_map(physical));
            count
        });
        unfed.sum::<usize>()
    };
    module.functions.iter().flat_map(|function| function.layout.iter().map(|&block| in_block(&function[block]))).sum()
}

/// Tidies `module` around the function `entry`.
pub(super) fn module(module: &mut Module, entry: &str) {
    module.functions.iter_mut().for_each(function);
    let operands = module.functions.iter().flat_map(|function| {
        function.instrs().flat_map(|instr| &instr.operands).map(move |operand| (function, operand))
    });
    let named = operands.filter_map(|(function, operand)| {
        if let Operand::Global { name, .. } = *operand { Some(function[name].to_owned()) } else { None }
    });
    let in_tables = module
        .globals
        .iter()
        .flat_map(|global| &global.initializer)
        .flat_map(|contents| &contents.pointers)
        .map(|(_, name)| name.clone());
    let named: Vec<String> = named.chain(in_tables).chain([entry.to_owned()]).collect();
    if module.ir.is_none() {
        module.functions.retain(|function| named.contains(&function.name));
        module.declarations.retain(|(name, _)| named.contains(name));
        module.globals.retain(|global| named.contains(&global.name));
    }
}

fn function(function: &mut Function) {
    let has_restores_to_spare = !flow::narrows_exec(function);
    for block in function.layout.clone() {
        let instrs = &mut function[block].instrs;
        instrs.retain(|instr| !(has_restores_to_spare && flow::is_restore(instr)));
        let frames: Vec<usize> = (0..instrs.len()).filter(|&position| is_call_frame(&instrs[position])).collect();
        for pair in frames.rchunks_exact(2) {
            if !instrs[pair[0]..pair[1]]
                .iter()
                .any(|instr| instr.opcode.is_call() || matches!(instr.opcode, Opcode::Generic(_)))
            {
                pair.iter().rev().for_each(|&position| drop(instrs.remove(position)));
            }
        }
    }
    flow::merge_blocks(function);
    let defined = defined(function);
    function.live_ins.retain(|(_, copy)| copy.is_none_or(|vreg| defined[vreg.0 as usize]));
}

/// Removes a stack object that no instruction uses.
pub(super) fn remove_object(function: &mut Function, position: usize) -> Option<()> {
    let removed = FrameIndex(position as u32);
    let renumber = |index: &mut FrameIndex| (*index != removed).then(|| index.0 -= u32::from(*index > removed));
    for block in function.layout.clone() {
        for instr in &mut function[block].instrs {
            instr
                .operands
                .iter_mut()
                .try_for_each(|operand| if let Operand::Frame(index) = operand { renumber(index) } else { Some(()) })?;
            instr.memory.iter_mut().try_for_each(|memory| {
                if let MemTarget::Object(index) = &mut memory.target { renumber(index) } else { Some(()) }
            })?;
        }
    }
    function.frame.objects.remove(position);
    Some(())
}
