//! Edits of what is left around the instructions: stack objects, numbers and attributes.

use super::pressure::is_budget;
use super::{At, Mir, instrs_mut};
use crate::reduce::{Edit, parts};
use lanefuzz_mir::{FrameIndex, Function, Instr, MemTarget, ObjectKind, Opcode, Operand, Pseudo};
use std::sync::Arc;

/// The largest number that an instruction holds without a literal.
const INLINE: u64 = 64;

/// How many attributes the function has, apart from its budget.
pub(super) fn count(function: &Function) -> usize {
    function.signature.attributes.iter().filter(|(name, _)| !is_budget(function, name)).count()
}

/// What may become of a stack object.
#[derive(Clone, Copy)]
enum Shrinking {
    Remove,
    Size(u32),
    Align,
}

pub(super) fn objects(program: &Mir) -> Vec<Edit<Mir>> {
    program.in_functions(|function| {
        let objects = || function.frame.iter().filter(|(_, object)| !object.fixed);
        let unused: Vec<u32> = objects()
            .filter(|&(index, _)| users(function, index).next().is_none())
            .map(|(_, object)| object.id)
            .collect();
        let removals = parts(&unused).map(|ids| (ids, Shrinking::Remove));
        let smaller =
            objects().filter(|(_, object)| object.kind != ObjectKind::VariableSized).flat_map(|(_, object)| {
                // Just past the limits of immediate offsets and of inline constants.
                let sizes =
                    [4, 8, 16, 68, 2048, 4096].into_iter().filter(|&size| size < object.size).map(Shrinking::Size);
                sizes.chain([Shrinking::Align]).map(|shrinking| (vec![object.id], shrinking))
            });
        let each = |(ids, shrinking): (Vec<u32>, Shrinking)| {
            move |function: &mut Function| ids.iter().filter_map(|&id| shrink(function, id, shrinking)).last()
        };
        removals.chain(smaller).map(each).collect()
    })
}

fn users(function: &Function, index: FrameIndex) -> impl Iterator<Item = &Instr> {
    function.instrs().filter(move |instr| {
        instr.operands.contains(&Operand::Frame(index))
            || instr.memory.iter().any(|memory| memory.target == MemTarget::Object(index))
    })
}

fn shrink(function: &mut Function, id: u32, shrinking: Shrinking) -> Option<()> {
    let (index, object) = function.frame.iter().find(|(_, object)| !object.fixed && object.id == id)?;
    // A slot of SGPRs has no bounds in the reference.
    let spilled = users(function, index)
        .map(|instr| if let Opcode::Spill(spill) = instr.opcode { spill.bits / 8 } else { 0 })
        .max();
    match shrinking {
        Shrinking::Size(size) if (spilled.unwrap_or(0).into()..object.size).contains(&size) => {
            function.frame[index].size = size
        }
        Shrinking::Align if object.align > 4 => function.frame[index].align = 4,
        // The object of a dynamic alloca has no user, and says that the stack pointer moves.
        Shrinking::Remove
            if spilled.is_none() && !(object.kind == ObjectKind::VariableSized && moves_stack(function)) =>
        {
            remove(function, index)
        }
        _ => return None,
    }
    Some(())
}

fn moves_stack(function: &Function) -> bool {
    function.instrs().any(|instr| {
        instr.opcode == lanefuzz_mir::Generic::G_DYN_STACKALLOC.into()
            || instr.defs().any(|def| !def.is_implicit() && def.reg == function.info.stack_pointer)
    })
}

fn remove(function: &mut Function, removed: FrameIndex) {
    let renumber = |index: &mut FrameIndex| index.0 -= u32::from(*index > removed);
    for instr in instrs_mut(function) {
        let named = instr
            .operands
            .iter_mut()
            .filter_map(|operand| if let Operand::Frame(index) = operand { Some(index) } else { None });
        let reached = instr
            .memory
            .iter_mut()
            .filter_map(|memory| if let MemTarget::Object(index) = &mut memory.target { Some(index) } else { None });
        named.chain(reached).for_each(renumber);
    }
    function.frame.objects.remove(removed.0 as usize);
}

pub(super) fn numbers(program: &Mir) -> Vec<Edit<Mir>> {
    program.at_free_instrs(|_, instr| {
        let is_plain = instr.memory.is_empty() && instr.opcode != Pseudo::INLINEASM.into();
        let is_large = |&position: &usize| {
            is_plain && instr.operands[position].as_imm().is_some_and(|value| value.unsigned_abs() > INLINE)
        };
        let simplify = |position: usize| {
            move |mut at: At| match at.instr_mut().operands.get_mut(position)? {
                Operand::Imm(value) | Operand::Int { value, .. } if value.unsigned_abs() > INLINE => {
                    *value = 7;
                    Some(())
                }
                _ => None,
            }
        };
        (0..instr.operands.len()).filter(is_large).map(simplify).collect()
    })
}

/// Those of a kernel say which registers its launch fills, as does its `argumentInfo`, and so they stay.
pub(super) fn attributes(program: &Mir) -> Vec<Edit<Mir>> {
    program.in_functions(|function| {
        let is_alone = program.module.ir.is_none()
            && program.module.functions.len() == 1
            && program.module.declarations.is_empty();
        let is_free = is_alone && !function.is_kernel() && function.stage() != lanefuzz_mir::Stage::Generic;
        let names = function.signature.attributes.iter().map(|(name, _)| name.clone());
        let names: Vec<String> = names.filter(|name| is_free && !is_budget(function, name)).collect();
        let drop_all = |names: Vec<String>| {
            move |function: &mut Function| {
                Arc::make_mut(&mut function.signature).attributes.retain(|(name, _)| !names.contains(name));
                Some(())
            }
        };
        parts(&names).map(drop_all).collect()
    })
}
