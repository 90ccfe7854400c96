//! Expands the pseudo-instructions that outlive allocation.
//!
//! Leaves: machine instructions, calls, returns, tail calls and empty inline assembly. Those keep their operands, which
//! tell the later passes what they read, and become machine instructions only as they are encoded.

use super::copies;
use super::dynamic_vgprs;
use crate::build::{MaskOp, TERMINATOR_FORMS, operands};
use crate::context::Context;
use crate::query::{self, InstrExt};
use crate::{Error, Path, legal};
use lanefuzz_isa::{Op, Processor, Reg, RegFile};
use lanefuzz_mir::{Function, IndirectKind, Instr, Opcode, Operand, Pseudo, RegFlags, SubReg};

/// The bits of `s_set_gpr_idx_on` that index the first source, and the result.
const INDEX_SOURCE: i32 = 1;
const INDEX_RESULT: i32 = 8;

type Expansion = Result<(), &'static str>;

pub(crate) fn run(function: &mut Function, context: &Context) -> Result<(), Error> {
    remove_branches_to_next_block(function);
    dynamic_vgprs::release_at_ends(function, context);
    query::expand_each(
        function,
        |instr| instr.op().is_none(),
        |function, mut instr, out| {
            if let Some(path) = call_path(&instr) {
                path.mark(&mut instr);
            }
            let is_kept = instr.opcode.is_call() || instr.opcode.is_return() || is_empty_assembly(function, &instr);
            if is_kept || instr.is(Pseudo::ATOMIC_FENCE) {
                out.push(instr);
                return Ok(());
            }
            let first = out.len();
            expand(function, context, &instr, out).map_err(|reason| query::unsupported(function, &instr, reason))?;
            if instr.symbol.is_some() && out.len() == first {
                out.push(context.instr(Op::S_NOP, []));
            }
            out[first..].iter_mut().for_each(|added| (added.flags, added.line) = (instr.flags, instr.line));
            if let Some(added) = out.get_mut(first) {
                added.symbol = instr.symbol;
                Path::of(&instr).for_each(|path| path.mark(added));
            }
            Ok(())
        },
    )
}

/// This must come before hazards are counted, as a branch is a wait state.
fn remove_branches_to_next_block(function: &mut Function) {
    for position in 1..function.layout.len() {
        let (block, next) = (function.layout[position - 1], function.layout[position]);
        function[block].instrs.pop_if(|last| {
            last.op() == Some(Op::S_BRANCH) && last.branch_target() == Some(next) && last.symbol.is_none()
        });
    }
}

fn call_path(instr: &Instr) -> Option<Path> {
    let path = if instr.opcode.is_chain_call() { Path::ChainCall } else { Path::TailCall };
    instr.opcode.is_tail_call().then_some(path).or(instr.opcode.is_call().then_some(Path::Call))
}

/// Whether `instr` is inline assembly that does nothing. It is encoded as one `s_nop 0`.
fn is_empty_assembly(function: &Function, instr: &Instr) -> bool {
    let is_blank = |text: &str| {
        text.split("\\0A")
            .flat_map(str::lines)
            .map(str::trim)
            .all(|line| ["", "s_nop 0"].contains(&line) || line.starts_with(';'))
    };
    instr.is(Pseudo::INLINEASM)
        && matches!(instr.operands.first(), Some(&Operand::External(text)) if is_blank(&function[text]))
}

fn physical(operand: Operand) -> Result<Reg, &'static str> {
    operand.as_physical().ok_or("an operand must be a physical register")
}

fn expand(function: &Function, context: &Context, instr: &Instr, out: &mut Vec<Instr>) -> Expansion {
    use Pseudo::*;
    let pseudo = match instr.opcode {
        Opcode::Pseudo(pseudo) => pseudo,
        Opcode::Indirect(indirect) => return expand_indexing(context, indirect.kind, instr.explicit(), out),
        _ => return Err("it should have been lowered earlier"),
    };
    if let Some(&(_, op)) = TERMINATOR_FORMS.iter().find(|form| form.0 == pseudo) {
        out.push(Instr::new(op, instr.operands.iter().copied()));
        return Ok(());
    }
    match (pseudo, instr.explicit()) {
        (IMPLICIT_DEF, _) => {}
        (COPY, &[_, Operand::Reg(source)]) if source.flags.contains(RegFlags::UNDEF) || instr.is_identity_copy() => {}
        (COPY, &[to, from]) => copies::expand(context, physical(to)?, physical(from)?, out)?,
        (
            S_MOV_B64_IMM_PSEUDO
            | V_MOV_B64_PSEUDO
            | AV_MOV_B32_IMM_PSEUDO
            | AV_MOV_B64_IMM_PSEUDO
            | S_INVERSE_BALLOT_U32
            | S_INVERSE_BALLOT_U64,
            &[to, from],
        ) => expand_move(context, physical(to)?, from, out)?,
        (GET_GROUPSTATICSIZE, &[to]) => out.push(context.instr(Op::S_MOV_B32, operands![to, function.info.lds_size])),
        (ENTER_STRICT_WWM, &[saved, lanes]) => out.push(context.mask_instr(MaskOp::OR_SAVE_EXEC, [saved, lanes])),
        (V_SET_INACTIVE_B32, &[result, _, active, _, inactive, Operand::Reg(lanes)]) => {
            out.push(context.instr(Op::V_CNDMASK_B32.e64(), [result, inactive, active, Operand::read(lanes.reg)]))
        }
        (EXIT_STRICT_WWM, &[exec, saved]) => out.push(context.mask_instr(MaskOp::MOV, [exec, saved])),
        (SI_SPILL_S32_TO_VGPR, values) => {
            out.push(Path::SgprToLane.on(context.instr(Op::V_WRITELANE_B32, values.iter().copied())))
        }
        (SI_RESTORE_S32_FROM_VGPR, values) => {
            out.push(Path::SgprFromLane.on(context.instr(Op::V_READLANE_B32, values.iter().copied())))
        }
        (S_GETPC_B64_pseudo, &[pair]) => read_program_counter(context, physical(pair)?, out),
        (SI_PC_ADD_REL_OFFSET, &[pair, low, high]) => {
            let pair = physical(pair)?;
            read_program_counter(context, pair, out);
            out.push(context.instr(Op::S_ADD_U32, operands![pair.dword(0), pair.dword(0), low]));
            out.push(context.instr(Op::S_ADDC_U32, operands![pair.dword(1), pair.dword(1), high]));
        }
        (SI_PC_ADD_REL_OFFSET64, &[pair, distance]) => {
            read_program_counter(context, physical(pair)?, out);
            out.push(context.instr(Op::S_ADD_U64, operands![pair, physical(pair)?, distance]));
        }
        (SI_BR_UNDEF, &[target]) => out.push(context.instr(Op::S_CBRANCH_SCC1, [target])),
        (SI_CS_CHAIN_TC_W32 | SI_CS_CHAIN_TC_W64, &[_, _, _, exec, ..]) => {
            out.push(context.mask_instr(MaskOp::MOV, operands![context.exec(), exec]));
            out.push(Instr::new(SI_TCRETURN, instr.operands[..3].iter().chain(&instr.operands[4..]).copied()));
        }
        // The wave goes to the fallback if it cannot have the VGPRs.
        (
            SI_CS_CHAIN_TC_W32_DVGPR | SI_CS_CHAIN_TC_W64_DVGPR,
            &[callee, _, _, exec, vgprs, fallback_exec, fallback, ..],
        ) => {
            out.push(context.instr(Op::S_ALLOC_VGPR, [vgprs]));
            out.push(context.instr(Op::S_CSELECT_B64, operands![physical(callee)?, callee, fallback]));
            out.push(context.mask_instr(MaskOp::SELECT, operands![context.exec(), exec, fallback_exec]));
            out.push(Instr::new(SI_TCRETURN, instr.operands[..3].iter().chain(&instr.operands[7..]).copied()));
        }
        (SI_TCRETURN | SI_TCRETURN_GFX | SI_TCRETURN_CHAIN, _) => {
            out.push(Instr::new(pseudo, instr.operands.iter().copied()))
        }
        (INLINEASM, _) => return Err("only empty inline assembly is supported"),
        _ => return Err("the backend has no expansion for it"),
    }
    Ok(())
}

/// gfx1200 gives the address zero-extended from 48 bits.
pub(super) fn read_program_counter(context: &Context, pair: Reg, out: &mut Vec<Instr>) {
    out.push(context.instr(Op::S_GETPC_B64, operands![pair]));
    if context.processor().base() == Processor::GFX1200 {
        out.push(context.instr(Op::S_SEXT_I32_I16, operands![pair.dword(1), pair.dword(1)]));
    }
}

fn expand_move(context: &Context, to: Reg, from: Operand, out: &mut Vec<Instr>) -> Expansion {
    if let Some(from) = from.as_physical() {
        return copies::expand(context, to, from, out);
    }
    for (reg, offset) in to.units().zip(0..) {
        let constant = query::constant_dword(from, offset);
        if reg.file() == RegFile::Accumulator && !constant.as_imm().is_some_and(legal::is_inline) {
            let vgpr = context.registers.agpr_copy.ok_or("an AGPR takes only an inline constant")?;
            out.push(context.move_constant(vgpr, constant));
            copies::expand(context, reg, vgpr, out)?;
        } else {
            out.push(context.move_constant(reg, constant));
        }
    }
    Ok(())
}

/// The move names the first register of the tuple, and has the whole of it as an implicit operand.
fn expand_indexing(context: &Context, kind: IndirectKind, explicit: &[Operand], out: &mut Vec<Instr>) -> Expansion {
    use IndirectKind::*;
    let tuple = physical(*explicit.get(1).ok_or("it lacks operands")?)?;
    let first = match explicit[explicit.len() - 1] {
        Operand::SubReg(sub) => Some(sub),
        other => other.as_imm().and_then(SubReg::from_number),
    };
    let first = first.ok_or("its last operand must be a subregister index")?.first();
    let (opcode, values, index) = match (kind, explicit) {
        (ScalarWriteMovrel, &[_, _, value, _]) => {
            (Op::S_MOVRELD_B32.plain(), operands![tuple.dword(first), value], None)
        }
        (ScalarWriteMovrel64, &[_, _, value, _]) => {
            (Op::S_MOVRELD_B64.plain(), operands![tuple.slice(first, 2), value], None)
        }
        (WriteMovrel, &[_, _, value, _]) => (Op::V_MOVRELD_B32.e32(), operands![tuple.dword(first), value], None),
        (WriteGprIndex, &[_, _, value, index, _]) => {
            (Op::V_MOV_B32.e32(), operands![tuple.dword(first), value], Some((index, INDEX_RESULT)))
        }
        (ReadGprIndex, &[result, _, index, _]) => {
            (Op::V_MOV_B32.e32(), operands![result, tuple.dword(first)], Some((index, INDEX_SOURCE)))
        }
        _ => return Err("it should have been expanded at the end of selection"),
    };
    let mut access = context.instr(opcode, values);
    access.operands.extend((kind != ReadGprIndex).then(|| Operand::implicit_def(tuple)));
    access.operands.push(Operand::implicit(tuple));
    out.extend(index.map(|(index, mode)| context.instr(Op::S_SET_GPR_IDX_ON, operands![index, mode])));
    out.push(access);
    out.extend(index.map(|_| context.instr(Op::S_SET_GPR_IDX_OFF, [])));
    Ok(())
}
