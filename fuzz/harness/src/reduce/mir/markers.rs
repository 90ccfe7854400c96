//! Edits that make, trim and merge markers. One marker can define or observe any number of registers.

use super::{At, Id, Mir, instrs_mut};
use crate::reduce::{Edit, parts};
use lanefuzz_isa::{Op, Reg};
use lanefuzz_mir::{self as mir, Function, Instr, Operand, Pseudo, RegFlags, RegOperand};
use lanefuzz_reference::Marker;

pub(super) fn marker(operands: impl IntoIterator<Item = RegOperand>) -> Instr {
    let implicit = |operand: RegOperand| {
        let flags = operand.flags & (RegFlags::DEF | RegFlags::DEAD | RegFlags::UNDEF) | RegFlags::IMPLICIT;
        Operand::Reg(RegOperand { flags, tied: None, ..operand })
    };
    Instr::new(Op::S_NOP, [Operand::Imm(0)].into_iter().chain(operands.into_iter().map(implicit)))
}

fn is_nop_marker(function: &Function, instr: &Instr) -> bool {
    instr.opcode.op() == Some(Op::S_NOP) && Marker::is_marker(function, instr)
}

/// Whether a marker can define or observe the register.
fn is_data(function: &Function, operand: &RegOperand) -> bool {
    match operand.reg {
        mir::Reg::Virtual(vreg) => function[vreg].class.is_some(),
        mir::Reg::Physical(reg) => {
            let is_general = reg.is_sgpr() && !Reg::sgprs(30, 4).overlaps(reg) || !reg.is_scalar();
            is_general || Reg::VCC.contains(reg) || reg == Reg::SCC
        }
        mir::Reg::Placeholder(_) => false,
    }
}

/// Puts a marker in place of an instruction: one that defines its results, which frees what it read, or one that
/// observes its sources, which frees what read it.
pub(super) fn stand_ins(program: &Mir) -> Vec<Edit<Mir>> {
    program.at_free_instrs(|function, instr| {
        let is_plain = !is_nop_marker(function, instr) && !instr.opcode.is_phi();
        let stand_in = |is_def: bool| {
            move |at: At| {
                let is_kept = |operand: &&RegOperand| {
                    is_data(at.function, operand) && if is_def { operand.is_def() } else { operand.is_read() }
                };
                let kept: Vec<RegOperand> = at.instr().regs().filter(is_kept).copied().collect();
                (!kept.is_empty()).then(|| at.replace(marker(kept)))
            }
        };
        if is_plain { vec![stand_in(false), stand_in(true)] } else { Vec::new() }
    })
}

/// Whether the instruction may have any implicit operands.
fn is_open(function: &Function, instr: &Instr, entry: &str) -> bool {
    Marker::is_marker(function, instr) || instr.opcode.is_return() && function.name == entry
}

/// The open instructions, each with one of its implicit registers.
fn listed<'a>(function: &'a Function, entry: &'a str) -> impl Iterator<Item = (Id, &'a RegOperand)> {
    let open = function.instrs().filter(move |instr| is_open(function, instr, entry));
    open.flat_map(|instr| instr.regs().filter(|operand| operand.is_implicit()).map(|operand| (instr.line, operand)))
}

/// Drops registers from all markers, returns and lists of live-ins at once.
pub(super) fn registers(program: &Mir) -> Vec<Edit<Mir>> {
    program.in_functions(|function| {
        let (entry, mut regs) = (&program.fixed.entry, Vec::new());
        let live_ins = function.layout.iter().flat_map(|&block| &function[block].live_ins).map(|&(reg, _)| reg.into());
        for reg in listed(function, entry).map(|(_, operand)| operand.reg).chain(live_ins) {
            regs.extend((!regs.contains(&reg)).then_some(reg));
        }
        let ids: Vec<Id> = listed(function, entry).map(|(id, _)| id).collect();
        let drop_all = |regs: Vec<mir::Reg>| {
            let ids = ids.clone();
            move |function: &mut Function| {
                let is_kept = |reg: Reg| !regs.contains(&reg.into());
                instrs_mut(function)
                    .filter(|instr| ids.contains(&instr.line))
                    .for_each(|instr| drop_operands(instr, |operand| regs.contains(&operand.reg)));
                function.blocks.iter_mut().for_each(|block| block.live_ins.retain(|&(reg, _)| is_kept(reg)));
                function.live_ins.retain(|&(reg, _)| is_kept(reg));
                Some(())
            }
        };
        parts(&regs).map(drop_all).collect()
    })
}

/// Drops one observation of a register that something else reads too.
pub(super) fn observations(program: &Mir) -> Vec<Edit<Mir>> {
    program.in_functions(|function| {
        let reads = |reg: mir::Reg| function.instrs().flat_map(Instr::reads).filter(|read| read.reg == reg).count();
        let repeated =
            listed(function, &program.fixed.entry).filter(|(_, operand)| operand.is_read() && reads(operand.reg) > 1);
        let drop_one = |(id, &dropped): (Id, &RegOperand)| {
            move |function: &mut Function| {
                At::find(function, id).map(|mut at| drop_operands(at.instr_mut(), |operand| *operand == dropped))
            }
        };
        repeated.map(drop_one).collect()
    })
}

fn drop_operands(instr: &mut Instr, is_dropped: impl Fn(&RegOperand) -> bool) {
    // Inline assembly has a flag word before each register.
    let width = if instr.opcode == Pseudo::INLINEASM.into() { 2 } else { 1 };
    for position in (width - 1..instr.operands.len()).rev() {
        let operand = instr.operands.get(position).and_then(Operand::as_reg);
        if operand.is_some_and(|operand| operand.is_implicit() && is_dropped(operand)) {
            instr.operands.drain(position + 1 - width..=position);
        }
    }
}

/// Merges markers with the next instruction, or makes arguments of what they define.
pub(super) fn merges(program: &Mir) -> Vec<Edit<Mir>> {
    let edits = [merge_with_next, make_arguments];
    let runs = |function: &Function| {
        let markers = function.instrs().filter(|instr| is_nop_marker(function, instr));
        let ids: Vec<_> = markers.map(|instr| instr.line).filter(|_| function.name == program.fixed.entry).collect();
        let runs = edits.into_iter().flat_map(|edit| parts(&ids).map(move |ids| (edit, ids)));
        let each = |(edit, ids): (fn(At) -> Option<()>, Vec<_>)| {
            move |function: &mut Function| ids.iter().filter_map(|&id| edit(At::find(function, id)?)).last()
        };
        runs.map(each).collect()
    };
    program.in_functions(runs)
}

fn overlaps(first: &RegOperand, second: &RegOperand) -> bool {
    match (first.reg.as_physical(), second.reg.as_physical()) {
        (Some(first), Some(second)) => first.overlaps(second),
        _ => first.reg == second.reg,
    }
}

/// Changes nothing if it fails.
fn merge_with_next(mut at: At) -> Option<()> {
    let (instr, next) = (at.instr(), at.function[at.block].instrs.get(at.position + 1)?);
    let only_observes = instr.regs().all(|operand| !operand.is_def() && operand.reg.as_physical().is_some());
    let is_end = next.opcode.is_return() || next.opcode.op() == Some(Op::S_ENDPGM);
    let is_independent = !instr.defs().any(|def| next.regs().any(|other| overlaps(def, other)));
    (is_independent && is_nop_marker(at.function, next) || is_end && only_observes).then_some(())?;
    let operands = at.remove().operands.into_iter().skip(1).collect::<Vec<_>>();
    let next = at.instr_mut();
    let new: Vec<Operand> = operands.into_iter().filter(|operand| !next.operands.contains(operand)).collect();
    next.operands.extend(new);
    Some(())
}

/// Changes nothing if it fails.
fn make_arguments(mut at: At) -> Option<()> {
    let argument = |operand: &RegOperand| {
        operand
            .reg
            .as_physical()
            .filter(|&reg| operand.is_def() && !operand.flags.contains(RegFlags::DEAD) && reg != Reg::SCC)
    };
    let regs: Vec<Reg> = at.instr().regs().map(argument).collect::<Option<_>>()?;
    (at.block == at.function.layout[0] && !at.function.is_kernel()).then(|| at.remove())?;
    let live_ins = &mut at.function[at.block].live_ins;
    live_ins.retain(|&(listed, _)| !regs.iter().any(|reg| reg.contains(listed)));
    live_ins.extend(regs.into_iter().map(|reg| (reg, None)));
    Some(())
}
