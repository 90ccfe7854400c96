//! The two ways in which an entry point with dynamic VGPRs can start.
//!
//! On a compute queue the trap handler may overwrite the bottom of its stack, with the VGPRs that it has taken. LLVM's
//! prologue asks the hardware which kind of queue it is on, and places the frame accordingly. Each answer is proved apart.

use lanefuzz_isa::Op;
use lanefuzz_mir::{Function, Instr, Operand, RegFlags};

/// The operand of `s_getreg_b32` for the two bits of `HW_ID2` that are zero only on a graphics queue.
const MICROENGINE: i64 = 24 | 8 << 6 | 1 << 11;

/// `target` with its prologue's question answered, if it asks one.
pub(crate) fn answered(target: &Function, is_compute: bool) -> Option<Function> {
    let entry = target.layout[0];
    let asks = |pair: &[Instr]| match (pair[0].explicit(), pair[1].explicit()) {
        (&[answer, Operand::Imm(MICROENGINE)], &[Operand::Imm(0), tested]) => {
            let ops = (pair[0].opcode.op(), pair[1].opcode.op());
            ops == (Some(Op::S_GETREG_B32), Some(Op::S_CMP_LG_U32)) && answer.as_physical() == tested.as_physical()
        }
        _ => false,
    };
    let start = target[entry].instrs.windows(2).position(asks)?;

    let mut answered = target.clone();
    let instrs = &mut answered[entry].instrs;
    instrs[start] = constant_move(instrs[start].operands[0], is_compute.into());
    for instr in &mut instrs[start + 2..] {
        *instr = match (instr.opcode.op(), instr.explicit()) {
            (Some(Op::S_CMOVK_I32), &[to, Operand::Imm(short), ..]) if is_compute => {
                constant_move(to, (short as i16).into())
            }
            (Some(Op::S_CMOVK_I32), _) => Instr::new(Op::S_NOP, [Operand::Imm(0)]),
            (Some(Op::S_CSELECT_B32), &[to, Operand::Imm(compute), Operand::Imm(graphics)]) => {
                constant_move(to, if is_compute { compute } else { graphics })
            }
            (Some(Op::S_MOV_B32), _) => continue,
            _ => break,
        };
    }
    Some(answered)
}

fn constant_move(to: Operand, constant: i64) -> Instr {
    Instr::new(Op::S_MOV_B32, [to.with(RegFlags::DEF), Operand::Imm(constant)])
}
