//! Gives AGPRs to the registers of an `av_*` class, which may be in either vector file.
//!
//! Needs: no PHIs, and tied operands in one register.
//! Leaves: an `av_*` class, which is then allocated as VGPRs, only where some instruction could not take an AGPR.

use crate::context::Context;
use crate::query::InstrExt;
use crate::registers;
use lanefuzz_isa::{Encoding, Op, RegFile, Role};
use lanefuzz_mir::{Bank, Function, Instr, Opcode, Pseudo, VRegInfo};

pub(crate) fn run(function: &mut Function, context: &Context) {
    let is_free =
        |vreg: &VRegInfo| !vreg.whole_wave && vreg.class.is_some_and(|class| class.bank() == Bank::VgprOrAgpr);
    let mut moves: Vec<bool> = function.vregs.iter().map(is_free).collect();
    if !context.processor().has_agprs() || !moves.contains(&true) {
        return;
    }
    for instr in function.instrs() {
        for (position, operand) in instr.operands.iter().enumerate() {
            if let (Some(vreg), Some(operand)) = (operand.as_virtual(), operand.as_reg()) {
                moves[vreg.0 as usize] &= operand.sub.high_half().is_none() && takes_agpr(context, instr, position);
            }
        }
    }
    for (vreg, _) in function.vregs.iter_mut().zip(moves).filter(|&(_, moves)| moves) {
        vreg.class = Some(registers::class(context.processor(), RegFile::Accumulator, vreg.dwords()));
    }
}

/// Whether the operand at `position` can be an AGPR, whatever files the others are in.
fn takes_agpr(context: &Context, instr: &Instr, position: usize) -> bool {
    let opcode = match instr.opcode {
        Opcode::Target(opcode) => opcode,
        Opcode::Pseudo(pseudo) => {
            use Pseudo::*;
            return matches!(pseudo, COPY | IMPLICIT_DEF | AV_MOV_B32_IMM_PSEUDO | AV_MOV_B64_IMM_PSEUDO);
        }
        _ => return false,
    };
    let Some(info) = opcode.operands().get(position) else { return instr.op() == Some(Op::S_NOP) };
    // One bit gives the file of a memory instruction's result and data, and one that of an MFMA's result and addend.
    let is_independent = match opcode.encoding() {
        Encoding::Mfma => matches!(info.role, Role::Src(0 | 1)),
        _ if opcode.access().is_some() => {
            let data =
                [Role::Dst, Role::Old, Role::DATA, Role::DATA1].into_iter().filter_map(|role| opcode.operand(role));
            context.processor().has_unified_agprs() && data.count() == 1
        }
        _ => false,
    };
    is_independent && info.accepts.file(RegFile::Accumulator)
}
