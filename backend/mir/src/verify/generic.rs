//! The shapes and types of generic instructions.

use super::{Check, require};
use crate::Generic::{self, *};
use crate::{Function, Instr, Operand, Type};

/// One letter an operand: `d` a def, `r` a register, `i` a number, `b` a block, `*` anything. A final `+` repeats the
/// letter before it. `None` is for the opcodes whose operands vary too much to say.
fn shape(opcode: Generic) -> Option<&'static str> {
    Some(match opcode {
        G_CONSTANT | G_FCONSTANT => "di",
        G_IMPLICIT_DEF | G_STACKSAVE => "d",
        G_FRAME_INDEX | G_GLOBAL_VALUE => "d*",
        G_ASSERT_ZEXT | G_ASSERT_SEXT | G_ASSERT_ALIGN | G_SEXT_INREG | G_EXTRACT | G_DYN_STACKALLOC => "dri",
        G_TRUNC | G_ANYEXT | G_ZEXT | G_SEXT | G_BITCAST | G_PTRTOINT | G_INTTOPTR | G_ADDRSPACE_CAST | G_FREEZE => {
            "dr"
        }
        G_LOAD | G_ZEXTLOAD | G_SEXTLOAD | G_FNEG | G_FABS | G_ABS | G_CTPOP | G_CTLZ | G_CTTZ | G_BSWAP => "dr",
        G_SHL | G_LSHR | G_ASHR | G_PTR_ADD | G_PTRMASK | G_EXTRACT_VECTOR_ELT => "drr",
        G_SELECT | G_FSHL | G_FSHR | G_UBFX | G_SBFX | G_FMA | G_INSERT_VECTOR_ELT => "drrr",
        G_UADDO | G_USUBO | G_SADDO | G_SSUBO | G_UMULO | G_SMULO => "ddrr",
        G_UADDE | G_USUBE => "ddrrr",
        G_ICMP | G_FCMP => "d*rr",
        G_INSERT => "drri",
        G_SHUFFLE_VECTOR => "drr*",
        G_MERGE_VALUES | G_BUILD_VECTOR | G_BUILD_VECTOR_TRUNC | G_CONCAT_VECTORS => "dr+",
        G_STORE => "rr",
        G_BR => "b",
        G_BRCOND => "rb",
        _ if is_uniformly_typed(opcode) => "drr",
        _ => return None,
    })
}

fn is_uniformly_typed(opcode: Generic) -> bool {
    matches!(
        opcode,
        G_ADD
            | G_SUB
            | G_MUL
            | G_UMULH
            | G_SMULH
            | G_UDIV
            | G_SDIV
            | G_UREM
            | G_SREM
            | G_AND
            | G_OR
            | G_XOR
            | G_UMIN
            | G_UMAX
            | G_SMIN
            | G_SMAX
            | G_FADD
            | G_FSUB
            | G_FMUL
            | G_FDIV
    )
}

fn has_shape(operands: &[Operand], shape: &str) -> bool {
    let letters = shape.trim_end_matches('+').as_bytes();
    let fits = |(index, operand): (usize, &Operand)| match letters[index.min(letters.len() - 1)] {
        b'd' => operand.as_reg().is_some_and(|reg| reg.is_def()),
        b'r' => operand.as_reg().is_some_and(|reg| !reg.is_def()),
        b'i' => operand.as_imm().is_some(),
        b'b' => operand.as_block().is_some(),
        _ => true,
    };
    let count_fits = operands.len() == letters.len() || operands.len() > letters.len() && shape.ends_with('+');
    count_fits && operands.iter().enumerate().all(fits)
}

pub(super) fn check(function: &Function, opcode: Generic, instr: &Instr) -> Check {
    require(shape(opcode).is_none_or(|shape| has_shape(instr.explicit(), shape)), "wrong operands for this opcode")?;
    let registers = instr.explicit().iter().filter_map(Operand::as_reg);
    let types: Option<Vec<Type>> = registers.map(|operand| function[operand.reg.as_virtual()?].ty).collect();
    let Some(types) = types else {
        return require(shape(opcode).is_none(), "a generic instruction takes typed virtual registers");
    };
    let same = |types: &[Type]| types.iter().all(|ty| *ty == types[0]);
    let total = |types: &[Type]| types.iter().map(|ty| ty.bits()).sum::<u32>();
    let is_typed = match (opcode, &types[..]) {
        (G_SHL | G_LSHR | G_ASHR, &[to, from, by]) => to == from && by.count == to.count,
        (G_PTR_ADD | G_PTRMASK, &[to, from, _]) => to == from && to.address_space().is_some(),
        (G_TRUNC, &[to, from]) => to.count == from.count && to.bits() < from.bits(),
        (G_ZEXT | G_SEXT | G_ANYEXT, &[to, from]) => to.count == from.count && to.bits() > from.bits(),
        (G_BITCAST, &[to, from]) => to.bits() == from.bits(),
        (G_ICMP | G_FCMP, &[to, left, right]) => left == right && to.count == left.count,
        (G_SELECT, &[to, _, yes, no]) => to == yes && to == no,
        (G_LOAD | G_ZEXTLOAD | G_SEXTLOAD | G_STORE, &[_, pointer]) => {
            require(instr.memory.len() == 1, "a load or store needs one memory operand")?;
            pointer.address_space().is_some()
        }
        (G_MERGE_VALUES | G_BUILD_VECTOR | G_CONCAT_VECTORS, [whole, parts @ ..])
        | (G_UNMERGE_VALUES, [parts @ .., whole]) => same(parts) && total(parts) == whole.bits(),
        (G_EXTRACT_VECTOR_ELT, &[element, vector, _]) => element == vector.element_type(),
        (G_INSERT_VECTOR_ELT, &[to, vector, element, _]) => to == vector && element == vector.element_type(),
        _ => !is_uniformly_typed(opcode) || same(&types),
    };
    require(is_typed, "the types do not fit this opcode")
}
