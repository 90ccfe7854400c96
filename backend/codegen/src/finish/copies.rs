//! Expands a `COPY` between physical registers.

use crate::Path;
use crate::build::operands;
use crate::context::Context;
use lanefuzz_isa::RegFile::{Accumulator, Scalar, Vector};
use lanefuzz_isa::{Form, Op, Reg};
use lanefuzz_mir::Instr;

/// Appends the moves, or says why there are none for these registers.
pub(super) fn expand(context: &Context, to: Reg, from: Reg, out: &mut Vec<Instr>) -> Result<(), &'static str> {
    if to == Reg::SCC || from == Reg::SCC {
        out.push(copy_scc(context, to, from));
        return Ok(());
    }
    if to.half().is_some() && to.file() == Vector && context.processor().has_true16() {
        out.push(context.instr(Op::V_MOV_B16.form(Form::T16 | Form::E64), operands![to, from]));
        return Ok(());
    }
    if to.half().is_some() || from.half() == Some(lanefuzz_isa::Half::High) {
        return Err("16-bit copies need true16 and a VGPR destination");
    }
    let dwords = to.dwords().min(from.dwords());
    let in_pairs =
        to.is_scalar() && from.is_scalar() && [dwords, to.index(), from.index()].iter().all(|number| number % 2 == 0);
    let width = if in_pairs { 2 } else { 1 };
    let is_upward = to.file() == from.file() && to.index() > from.index();
    for step in 0..dwords / width {
        // Where the tuples overlap, a register is read before it is overwritten.
        let offset = width * if is_upward { dwords / width - 1 - step } else { step };
        copy_piece(context, to.slice(offset, width), from.whole().slice(offset, width), out)?;
    }
    Ok(())
}

fn copy_scc(context: &Context, to: Reg, from: Reg) -> Instr {
    match (to == Reg::SCC, to.dwords().max(from.dwords())) {
        (true, 1) => context.instr(Op::S_CMP_LG_U32, operands![from, 0]),
        (true, _) => context.instr(Op::S_CMP_LG_U64, operands![from, 0]),
        (false, _) if !to.is_scalar() => context.instr(Op::V_MOV_B32.e32(), operands![to, from]),
        (false, 1) => context.instr(Op::S_CSELECT_B32, operands![to, 1, 0]),
        (false, _) => context.instr(Op::S_CSELECT_B64, operands![to, 1, 0]),
    }
}

fn copy_piece(context: &Context, to: Reg, from: Reg, out: &mut Vec<Instr>) -> Result<(), &'static str> {
    let opcode = match (to.file(), from.file()) {
        (Scalar, Scalar) if to.dwords() == 2 => Op::S_MOV_B64.plain(),
        (Scalar, Scalar) => Op::S_MOV_B32.plain(),
        (Scalar, _) => return Err("a vector register cannot be copied to an SGPR"),
        (Vector, Accumulator) => Op::V_ACCVGPR_READ_B32.e64(),
        (Vector, _) => Op::V_MOV_B32.e32(),
        (Accumulator, Vector) => Op::V_ACCVGPR_WRITE_B32.e64(),
        (Accumulator, _) if !context.processor().has_unified_agprs() => {
            let vgpr = context.registers.agpr_copy.ok_or("no VGPR is free for copying to an AGPR")?;
            copy_piece(context, vgpr, from, out)?;
            out.push(Path::AgprThroughVgpr.on(context.instr(Op::V_ACCVGPR_WRITE_B32.e64(), operands![to, vgpr])));
            return Ok(());
        }
        (Accumulator, Scalar) => Op::V_ACCVGPR_WRITE_B32.e64(),
        (Accumulator, Accumulator) => Op::V_ACCVGPR_MOV_B32.plain(),
    };
    out.push(context.instr(opcode, operands![to, from]));
    Ok(())
}
