//! Finds vector code that runs before its block has its lanes back. Each gives the text of the first such instruction.

use super::explain::is_whole_wave;
use super::shapes::writes_exec;
use lanefuzz_isa::{Op, Reg};
use lanefuzz_mir::{Bank, Function, Instr, Opcode, Pseudo, RegOperand, instr_text};

/// The first reload or copy into a vector register above the instruction that gives a join block its lanes back.
pub(super) fn at_join(function: &Function) -> Option<String> {
    let is_move = |instr: &Instr| matches!(instr.opcode, Opcode::Spill(_)) || instr.opcode == Pseudo::COPY.into();
    let is_scalar = |instr: &Instr| instr.regs().all(|named| named.reg.as_physical().is_some_and(Reg::is_scalar));
    function.layout.iter().find_map(|&block| {
        let instrs = &function[block].instrs;
        let restore = instrs.iter().position(writes_exec)?;
        if !matches!(instrs[restore].opcode.op(), Some(Op::S_OR_B32 | Op::S_OR_B64)) {
            return None;
        }
        // Where the last arm and the join are one block, that arm's own work is above the restore.
        let above = &instrs[..restore];
        if !above.iter().all(|instr| is_move(instr) || is_scalar(instr)) {
            return None;
        }
        let is_masked = |instr: &&Instr| is_move(instr) && !is_whole_wave(instr);
        let stranded =
            above.iter().filter(is_masked).find(|instr| instr.physical_defs().any(|reg| !reg.is_scalar()))?;
        Some(instr_text(function, stranded))
    })
}

/// The first vector instruction between the end of a waterfall loop and a terminator that restores EXEC.
pub(super) fn after_waterfall(function: &Function) -> Option<String> {
    let ends_loop = |instr: &Instr| {
        instr.opcode == Pseudo::SI_WATERFALL_LOOP.into() || instr.opcode.op() == Some(Op::S_CBRANCH_EXECNZ)
    };
    let restores_exec = |instr: &Instr| {
        let is_move = [Pseudo::S_MOV_B32_term, Pseudo::S_MOV_B64_term].iter().any(|&own| instr.opcode == own.into());
        is_move && instr.operands[0].as_physical().is_some_and(|reg| reg.overlaps(Reg::EXEC))
    };
    let is_vector = |operand: &RegOperand| match operand.reg.as_virtual() {
        Some(vreg) => function[vreg].class.is_some_and(|class| class.bank() != Bank::Sgpr),
        None => operand.reg.as_physical().is_some_and(|reg| !reg.is_scalar()),
    };
    let needs_lanes = |instr: &&Instr| {
        let is_inert = instr.opcode.is_phi() || instr.opcode.is_debug() || instr.opcode == Pseudo::IMPLICIT_DEF.into();
        !is_inert && instr.regs().any(is_vector)
    };

    let loops = function.layout.iter().filter(|&&block| function[block].instrs.iter().any(ends_loop));
    let mut exits = loops.flat_map(|&block| function[block].successors.iter().copied());
    exits.find_map(|exit| {
        let instrs = &function[exit].instrs;
        // A later write to EXEC belongs to a branch of the program.
        let restore = instrs.iter().position(writes_exec)?;
        if !restores_exec(&instrs[restore]) {
            return None;
        }
        // The copy for a phi of the next block will go above the terminators too.
        let next = function[exit].successors.iter().flat_map(|&next| &function[next].instrs);
        let mut phis = next.filter(|instr| instr.opcode.is_phi() && instr.defs().any(is_vector));
        let stranded = instrs[..restore].iter().find(needs_lanes).or_else(|| phis.next())?;
        Some(instr_text(function, stranded))
    })
}
