//! Finds code of the shapes that known mistakes have. Each gives the text of the instruction that shows it.

use super::explain::{is_whole_wave, reaches_scratch};
use lanefuzz_isa::{Op, Reg, RegSet, Role, abi};
use lanefuzz_mir::{Bank, Function, Instr, Opcode, Operand, Pseudo, RegOperand, instr_text};

/// The first reload or copy into a vector register above the instruction that gives a join block its lanes back.
pub(super) fn stranded_at_join(function: &Function) -> Option<String> {
    let is_move = |instr: &Instr| matches!(instr.opcode, Opcode::Spill(_)) || instr.opcode == Pseudo::COPY.into();
    let is_scalar = |instr: &Instr| instr.regs().all(|named| named.reg.as_physical().is_some_and(Reg::is_scalar));
    function.layout.iter().find_map(|&block| {
        let instrs = &function[block].instrs;
        let restore = instrs.iter().position(|instr| written(instr).any(|reg| reg.overlaps(Reg::EXEC)))?;
        if !matches!(instrs[restore].opcode.op(), Some(Op::S_OR_B32 | Op::S_OR_B64)) {
            return None;
        }
        // Where the last arm and the join are one block, that arm's own work is above the restore.
        let above = &instrs[..restore];
        if !above.iter().all(|instr| is_move(instr) || is_scalar(instr)) {
            return None;
        }
        let is_masked = |instr: &&Instr| is_move(instr) && !is_whole_wave(instr);
        let stranded = above.iter().filter(is_masked).find(|instr| written(instr).any(|reg| !reg.is_scalar()))?;
        Some(instr_text(function, stranded))
    })
}

/// A kernel's scratch descriptor goes in the last of its SGPRs, which were chosen before it had a frame register there.
pub(super) fn frame_register_in_descriptor(function: &Function) -> Option<String> {
    let overlaps = |instr: &&Instr| {
        let (Some(descriptor), Some(offset)) = (named(instr, Role::BASE), named(instr, Role::SCALAR_OFFSET)) else {
            return false;
        };
        descriptor.contains(offset) && [abi::STACK_POINTER, abi::FRAME_POINTER].contains(&offset)
    };
    Some(instr_text(function, function.instrs().find(overlaps)?))
}

/// An offset that is put in a VGPR while the caller's inactive lanes are on, in a function that never stores that VGPR there.
pub(super) fn offset_in_inactive_lanes(function: &Function) -> Option<String> {
    let mut saved = RegSet::EMPTY;
    for &block in &function.layout {
        let mut is_widened = false;
        let mut offsets = Vec::new();
        for instr in &function[block].instrs {
            if written(instr).any(|reg| reg.overlaps(Reg::EXEC)) {
                is_widened = instr.explicit().last() == Some(&Operand::Imm(-1));
                offsets.clear();
            } else if is_widened && reaches_scratch(instr) {
                let address = named(instr, Role::ADDRESS).filter(|&reg| !saved.overlaps(reg));
                if let Some(&(_, offset)) = offsets.iter().find(|&&(reg, _)| Some(reg) == address) {
                    return Some(instr_text(function, offset));
                }
                saved.extend(named(instr, Role::DATA));
            } else if is_widened && instr.opcode.op() == Some(Op::V_MOV_B32) {
                offsets.extend(written(instr).map(|reg| (reg, instr)));
            }
        }
    }
    None
}

/// A frame register is unscaled in place to stand for an address, and scaled again before anything has read it.
pub(super) fn address_undone_unread(function: &Function) -> Option<String> {
    let works_in_place = |instr: &Instr, op: Op| {
        let reg = instr.operands.first().and_then(Operand::as_physical);
        instr.opcode.op() == Some(op)
            && reg.is_some_and(|reg| [abi::STACK_POINTER, abi::FRAME_POINTER].contains(&reg))
            && reg == instr.operands[1].as_physical()
    };
    function.layout.iter().find_map(|&block| {
        let instrs = &function[block].instrs;
        let mut shifts = (0..instrs.len()).filter(|&position| works_in_place(&instrs[position], Op::S_LSHR_B32));
        shifts.find_map(|shift| {
            let next = instrs[shift + 1..].iter().find(|instr| !works_in_place(instr, Op::S_ADD_I32))?;
            works_in_place(next, Op::S_LSHL_B32).then(|| instr_text(function, next))
        })
    })
}

fn named(instr: &Instr, role: Role) -> Option<Reg> {
    instr.operands.get(instr.opcode.as_target()?.position(role)?)?.as_physical()
}

fn written(instr: &Instr) -> impl Iterator<Item = Reg> {
    instr.defs().filter_map(|def| def.reg.as_physical())
}

/// The first vector instruction between the end of a waterfall loop and a terminator that restores EXEC.
pub(super) fn stranded_after_waterfall(function: &Function) -> Option<String> {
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
        let restore = instrs.iter().position(|instr| written(instr).any(|reg| reg.overlaps(Reg::EXEC)))?;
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
