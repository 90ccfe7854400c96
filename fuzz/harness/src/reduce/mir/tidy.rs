//! Removes what an edit has left without a source or without a purpose, and mends the flags of liveness.

use super::structure::{Structure, is_call_frame, is_restore, narrows_exec};
use super::supply::{Lack, Supply, keeps_rest};
use super::{Fixed, flow};
use crate::program::calls;
use lanefuzz_isa::{Op, Reg, RegSet};
use lanefuzz_mir::{self as mir, Function, Instr, Module, Opcode, Operand, RegFlags, VReg};
use rustc_hash::FxHashSet;

/// Fails if something that keeps control flow or EXEC in order has lost a source.
pub(super) fn module(module: &mut Module, fixed: &Fixed) -> Option<()> {
    let declared: Vec<String> = module.declarations.iter().map(|(name, _)| name.clone()).collect();
    for function in &mut module.functions {
        remove_dependents(function, fixed, &declared)?;
        remove_leftovers(function);
        flow::merge_blocks(function);
        mend_kills(function);
    }
    let named: Vec<String> = calls::reachable(module, &[&fixed.entry]).into_iter().map(str::to_owned).collect();
    if module.ir.is_none() {
        module.functions.retain(|function| named.contains(&function.name));
        module.declarations.retain(|(name, _)| named.contains(name));
        module.globals.retain(|global| named.contains(&global.name));
    }
    Some(())
}

fn remove_dependents(function: &mut Function, fixed: &Fixed, declared: &[String]) -> Option<()> {
    loop {
        let supply = Supply::new(function);
        let (mut lacks, supplied) = (supply.lacks(), supply.physical());
        lacks.retain(|lack| !fixed.unsupplied.has(function, lack));
        if lacks.is_empty() {
            for (block, supplied) in function.blocks.iter_mut().zip(supplied) {
                block.live_ins.retain(|(reg, _)| supplied.is_none_or(|supplied| supplied.overlaps(reg.whole())));
            }
            return Some(());
        }
        let structure = Structure::of(function);
        let mut bereft = FxHashSet::default();
        for lacks in lacks.chunk_by(|a, b| (a.block, a.position) == (b.block, b.position)).rev() {
            let instr = &function[lacks[0].block].instrs[lacks[0].position];
            let is_callee_declared = |operand: &Operand| matches!(*operand, Operand::Global { name, .. } if declared.iter().any(|known| *known == function[name]));
            let is_open = matches!(instr.opcode.op(), Some(Op::S_NOP | Op::S_ENDPGM))
                || instr.opcode.is_return() && function.name == fixed.entry
                || instr.opcode.is_call() && instr.operands.iter().any(is_callee_declared);
            let is_structural = structure.has(instr);
            if !mend(&mut function[lacks[0].block].instrs[lacks[0].position], lacks, is_open) {
                let instr = (!is_structural).then(|| function[lacks[0].block].instrs.remove(lacks[0].position))?;
                bereft.extend(instr.defs().filter_map(|def| def.reg.as_virtual()));
            }
        }
        remove_chains(function, bereft, &structure);
    }
}

/// Removes in one walk what reads a register that has lost its only def, and so on down each chain. Looking for lacks anew
/// would take a round for each link.
fn remove_chains(function: &mut Function, mut bereft: FxHashSet<VReg>, structure: &Structure) {
    let mut defs = vec![0u32; function.vregs.len()];
    let results = |instr: &Instr| Vec::from_iter(instr.defs().filter_map(|def| def.reg.as_virtual()));
    function.instrs().flat_map(results).for_each(|vreg| defs[vreg.0 as usize] += 1);

    for block in function.layout.clone() {
        function[block].instrs.retain(|instr| {
            // An implicit operand can go by itself.
            let mut sources = instr.reads().filter(|read| !read.is_implicit()).filter_map(|read| read.reg.as_virtual());
            if !sources.any(|vreg| bereft.contains(&vreg) && defs[vreg.0 as usize] == 0) || structure.has(instr) {
                return true;
            }
            for vreg in results(instr) {
                defs[vreg.0 as usize] -= 1;
                bereft.insert(vreg);
            }
            false
        });
    }
}

/// Whether the instruction can do without what it lacks, and now does. One that `is_open` can lose implicit operands.
fn mend(instr: &mut Instr, lacks: &[Lack], is_open: bool) -> bool {
    let is_lacking = |reg: mir::Reg| lacks.iter().any(|lack| lack.reg == Some(reg));
    instr.operands.retain(|operand| {
        !operand.as_reg().is_some_and(|read| is_open && read.is_implicit() && read.is_read() && is_lacking(read.reg))
    });
    instr.regs_mut().filter(|def| keeps_rest(def) && is_lacking(def.reg)).for_each(|def| def.flags |= RegFlags::UNDEF);
    let is_empty = instr.opcode.op() == Some(Op::S_NOP) && instr.regs().next().is_none();
    !is_empty && lacks.iter().all(|lack| lack.reg.is_some()) && !instr.reads().any(|read| is_lacking(read.reg))
}

/// Restores of EXEC where nothing narrows it, and the brackets of a call that is gone.
fn remove_leftovers(function: &mut Function) {
    let has_restores_to_spare = !narrows_exec(function);
    for block in &mut function.blocks {
        let instrs = &mut block.instrs;
        instrs.retain(|instr| !(has_restores_to_spare && is_restore(instr)));
        let brackets: Vec<usize> = (0..instrs.len()).filter(|&position| is_call_frame(&instrs[position])).collect();
        let needs_them = |instr: &Instr| instr.opcode.is_call() || matches!(instr.opcode, Opcode::Generic(_));
        for pair in brackets.rchunks_exact(2) {
            if !instrs[pair[0]..pair[1]].iter().any(needs_them) {
                pair.iter().rev().for_each(|&position| drop(instrs.remove(position)));
            }
        }
    }
    let defined: FxHashSet<mir::Reg> = function.instrs().flat_map(Instr::defs).map(|def| def.reg).collect();
    function.live_ins.retain(|(_, copy)| copy.is_none_or(|vreg| defined.contains(&vreg.into())));
}

/// With the def after it gone, the last use of a physical register may no longer be the last.
fn mend_kills(function: &mut Function) {
    for block in function.layout.clone() {
        let successors = function[block].successors.iter().flat_map(|&successor| &function[successor].live_ins);
        let mut live: RegSet = successors.map(|(reg, _)| reg.whole()).collect();
        for instr in function[block].instrs.iter_mut().rev() {
            instr.physical_defs().for_each(|reg| live.remove(reg.whole()));
            let is_live = |reg: mir::Reg| reg.as_physical().is_some_and(|reg| live.overlaps(reg.whole()));
            instr
                .regs_mut()
                .filter(|operand| is_live(operand.reg))
                .for_each(|operand| operand.flags -= RegFlags::KILLED);
            live.extend(instr.reads().filter_map(|read| read.reg.as_physical()).map(Reg::whole));
        }
    }
}
