//! Lowers divergent control flow to operations on EXEC, like LLVM's `SILowerControlFlow`.
//!
//! Leaves: each EXEC restore at the top of its block, with only scalar code above it, and each write that switches
//! lanes off among the terminators. No terminator writes a virtual register, so every value can be spilled.
//!
//! Every region is jumped over when no lane enters it, so the code inside may count on an active lane. Unlike LLVM's,
//! this runs before PHIs are eliminated.

use crate::Error;
use crate::build::{MaskOp, operands};
use crate::context::Context;
use crate::query::{self, InstrExt};
use lanefuzz_isa::Op;
use lanefuzz_mir::{Function, Instr, Opcode, Operand, Pseudo, RegClass};

pub(crate) fn run(function: &mut Function, context: &Context) -> Result<(), Error> {
    let exec = context.exec();
    let is_marker = |instr: &Instr| {
        use Pseudo::*;
        matches!(instr.opcode, Opcode::Pseudo(SI_IF | SI_ELSE | SI_IF_BREAK | SI_LOOP | SI_END_CF | SI_WATERFALL_LOOP))
    };
    query::expand_each(function, is_marker, |function, instr, out| {
        let Opcode::Pseudo(pseudo) = instr.opcode else { unreachable!("a marker is a pseudo-instruction") };
        let mut new_mask = || function.add_vreg(RegClass::sgpr(context.mask_dwords()));
        match (pseudo, &instr.operands[..]) {
            (Pseudo::SI_IF, &[waiting, condition, join, ..]) => {
                let entering = new_mask();
                out.push(context.mask_instr(MaskOp::AND, operands![entering, exec, condition]));
                out.push(context.mask_instr(MaskOp::XOR, operands![waiting, exec, entering]));
                out.push(context.exec_terminator(MaskOp::MOV, operands![entering]));
                out.push(context.instr(Op::S_CBRANCH_EXECZ, [join]));
            }
            (Pseudo::SI_ELSE, &[waiting, others, join, ..]) => {
                hoist(out, others, context.mask_instr(MaskOp::OR_SAVE_EXEC, [waiting, others]));
                out.push(context.exec_terminator(MaskOp::XOR, operands![exec, as_use(waiting)]));
                out.push(context.instr(Op::S_CBRANCH_EXECZ, [join]));
            }
            (Pseudo::SI_IF_BREAK, &[finished, condition, earlier, ..]) => {
                let leaving = new_mask();
                out.push(context.mask_instr(MaskOp::AND, operands![leaving, exec, condition]));
                out.push(context.mask_instr(MaskOp::OR, operands![finished, leaving, earlier]));
            }
            (Pseudo::SI_LOOP, &[finished, header, ..]) => {
                out.push(context.exec_terminator(MaskOp::AND_NOT, operands![exec, finished]));
                out.push(context.instr(Op::S_CBRANCH_EXECNZ, [header]));
            }
            (Pseudo::SI_END_CF, &[waiting, ..]) => {
                hoist(out, waiting, context.mask_instr(MaskOp::OR, operands![exec, exec, waiting]))
            }
            (Pseudo::SI_WATERFALL_LOOP, &[header, ..]) => out.push(context.instr(Op::S_CBRANCH_EXECNZ, [header])),
            _ => return Err(query::unsupported(function, &instr, "it lacks operands")),
        }
        Ok(())
    })
}

fn as_use(def: Operand) -> Operand {
    def.as_reg().map_or(def, |def| Operand::read(def.reg).part(def.sub))
}

/// Places an EXEC restore as early in the block so far as it can go: after the PHIs, the def of its `mask`, and any
/// other change of EXEC.
fn hoist(block: &mut Vec<Instr>, mask: Operand, restore: Instr) {
    let mask = mask.as_reg().map(|mask| mask.reg);
    let is_needed =
        |instr: &Instr| instr.opcode.is_phi() || instr.writes_exec() || instr.defs().any(|def| Some(def.reg) == mask);
    block.insert(block.iter().rposition(is_needed).map_or(0, |last| last + 1), restore);
}
