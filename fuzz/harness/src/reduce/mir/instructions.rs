//! Edits that remove instructions, or put simpler ones in their place.

use super::structure::Structure;
use super::{At, Id, Mir, instrs_mut};
use crate::reduce::{Edit, large_parts, parts};
use lanefuzz_isa::{Op, Reg};
use lanefuzz_mir::{Bank, Function, Generic, Instr, Operand, RegFlags, VReg};
use rustc_hash::{FxHashMap, FxHashSet};

/// The instructions that may go by themselves, in order.
pub(super) fn removable(function: &Function) -> Vec<Id> {
    let structure = Structure::of(function);
    function.instrs().filter(|instr| !structure.has(instr)).map(|instr| instr.line).collect()
}

/// Fails if all are gone already.
pub(super) fn remove(function: &mut Function, ids: &[Id]) -> Option<()> {
    let before = function.instrs().count();
    let ids: FxHashSet<Id> = ids.iter().copied().collect();
    function.blocks.iter_mut().for_each(|block| block.instrs.retain(|instr| !ids.contains(&instr.line)));
    (function.instrs().count() < before).then_some(())
}

/// Removes runs of instructions.
pub(super) fn removals(program: &Mir) -> Vec<Edit<Mir>> {
    program.in_functions(|function| {
        parts(&removable(function)).map(|ids| move |function: &mut Function| remove(function, &ids)).collect()
    })
}

pub(super) fn large_removals(program: &Mir) -> Vec<Edit<Mir>> {
    program.in_functions(|function| {
        large_parts(&removable(function)).map(|ids| move |function: &mut Function| remove(function, &ids)).collect()
    })
}

/// Removes long runs of instructions from a chain that must stay whole: the users of each read its first source.
pub(super) fn large_shortcuts(program: &Mir) -> Vec<Edit<Mir>> {
    program.in_functions(|function| {
        large_parts(&removable(function)).map(|ids| move |function: &mut Function| shortcut(function, &ids)).collect()
    })
}

fn shortcut(function: &mut Function, ids: &[Id]) -> Option<()> {
    let ids: FxHashSet<Id> = ids.iter().copied().collect();
    let mut forwarded: FxHashMap<VReg, VReg> = FxHashMap::default();
    let mut removed = Vec::new();
    for instr in function.instrs().filter(|instr| ids.contains(&instr.line)) {
        let Some(result) = sole_result(instr) else { continue };
        let Some(source) = alike_sources(function, instr, result).next() else { continue };
        forwarded.insert(result, forwarded.get(&source).copied().unwrap_or(source));
        removed.push(instr.line);
    }
    remove(function, &removed)?;

    for operand in instrs_mut(function).flat_map(Instr::regs_mut) {
        let Some(vreg) = operand.reg.as_virtual() else { continue };
        operand.reg = forwarded.get(&vreg).copied().unwrap_or(vreg).into();
        operand.flags -= RegFlags::KILLED | RegFlags::DEAD;
    }
    Some(())
}

/// The registers that `instr` reads, and that could stand for its result.
fn alike_sources(function: &Function, instr: &Instr, result: VReg) -> impl Iterator<Item = VReg> {
    let kind = |vreg: VReg| (function[vreg].class, function[vreg].ty);
    let whole = instr.reads().filter(|operand| operand.sub.is_none() && !instr.opcode.is_phi());
    let sources = whole.filter_map(|operand| operand.reg.as_virtual());
    sources.filter(move |&source| source != result && kind(source) == kind(result))
}

/// Lets the users of a result read one of its sources, or else a constant.
pub(super) fn simplifications(program: &Mir) -> Vec<Edit<Mir>> {
    program.at_free_instrs(|function, instr| {
        let Some(result) = sole_result(instr) else { return Vec::new() };
        let sources = alike_sources(function, instr, result).map(Some);
        let simplify = |source: Option<VReg>| {
            move |at: At| match source {
                Some(source) => forward(at, source),
                None => make_constant(at),
            }
        };
        sources.chain([None]).map(simplify).collect()
    })
}

fn sole_result(instr: &Instr) -> Option<VReg> {
    let first = instr.operands.first()?.as_reg().filter(|def| instr.def_count() == 1 && def.sub.is_none())?;
    first.reg.as_virtual()
}

fn forward(mut at: At, source: VReg) -> Option<()> {
    let instr = at.remove();
    instr.reads().find(|read| read.reg == source.into())?;
    rename(at.function, sole_result(&instr)?, source);
    Some(())
}

pub(super) fn rename(function: &mut Function, from: VReg, to: VReg) {
    for operand in instrs_mut(function).flat_map(Instr::regs_mut) {
        if operand.reg == from.into() || operand.reg == to.into() {
            (operand.reg, operand.flags) = (to.into(), operand.flags - RegFlags::KILLED - RegFlags::DEAD);
        }
    }
}

fn make_constant(at: At) -> Option<()> {
    let result = sole_result(at.instr())?;
    let (def, info) = (Operand::def(result), &at.function[result]);
    let instr = match (info.ty, info.class.map(|class| (class.bank(), class.bits()))) {
        (Some(ty), None) if !ty.is_vector() && ty.address_space().is_none() && ty.bits() <= 64 => {
            let value = if ty.bits() == 1 { -1 } else { 3 };
            Instr::new(Generic::G_CONSTANT, [def, Operand::Int { bits: ty.bits() as u16, value }])
        }
        (None, Some((Bank::Sgpr, 32))) => Instr::new(Op::S_MOV_B32, [def, Operand::Imm(3)]),
        (None, Some((Bank::Sgpr, 64))) => Instr::new(Op::S_MOV_B64, [def, Operand::Imm(12)]),
        (None, Some((Bank::Vgpr, 32))) => {
            Instr::new(Op::V_MOV_B32.e32(), [def, Operand::Imm(3), Operand::implicit(Reg::EXEC)])
        }
        _ => return None,
    };
    at.replace(instr);
    Some(())
}
