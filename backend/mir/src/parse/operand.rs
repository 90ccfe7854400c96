//! One operand.

use super::cursor::Cursor;
use super::scope::Scope;
use super::{ParseError, Result, float, ir_type};
use crate::ir::IrType;
use crate::{
    AddressSpace, FloatPredicate, IntPredicate, NumberKind, Operand, Reg, RegFlags, RegOperand, Relocation, SubReg,
    Type,
};
use bitflags::Flags;

pub(super) fn parse(scope: &mut Scope, cursor: &mut Cursor) -> Result<Operand> {
    if cursor.at("%bb.") {
        scope.block(cursor).map(Operand::Block)
    } else if let Some(index) = scope.object(cursor)? {
        Ok(Operand::Frame(index))
    } else if cursor.eat("%subreg.") {
        subregister(cursor).map(Operand::SubReg)
    } else if at_register(cursor) {
        register(scope, cursor)
    } else if cursor.at_number() {
        cursor.bits64().map(Operand::Imm)
    } else if cursor.at("@") {
        global(scope, cursor, None)
    } else if cursor.eat("&") {
        Ok(Operand::External(scope.intern(&cursor.name()?)))
    } else if ["!", "<mcsymbol", ".", "blockaddress("].iter().any(|start| cursor.at(start)) {
        Ok(as_written(scope, cursor))
    } else {
        keyword(scope, cursor)
    }
}

fn as_written(scope: &mut Scope, cursor: &mut Cursor) -> Operand {
    Operand::Other(scope.intern(cursor.skip_until(|next| next.at(",") || next.at("::"))))
}

fn keyword(scope: &mut Scope, cursor: &mut Cursor) -> Result<Operand> {
    let start = *cursor;
    match cursor.word() {
        "target-flags" => match Relocation::from_name(bracketed(cursor)?) {
            Some(relocation) if cursor.at("@") => global(scope, cursor, Some(relocation)),
            _ => {
                *cursor = start;
                Ok(as_written(scope, cursor))
            }
        },
        "intrinsic" => Ok(Operand::Intrinsic(scope.intern(bracketed(cursor)?.trim_start_matches('@')))),
        "intpred" => IntPredicate::from_name(bracketed(cursor)?)
            .map(Operand::IntPredicate)
            .ok_or_else(|| start.error("unknown predicate")),
        "floatpred" => FloatPredicate::from_name(bracketed(cursor)?)
            .map(Operand::FloatPredicate)
            .ok_or_else(|| start.error("unknown predicate")),
        "shufflemask" => Ok(Operand::ShuffleMask(scope.intern(bracketed(cursor)?))),
        "CustomRegMask" => {
            bracketed(cursor)?;
            Ok(Operand::RegMask(scope.intern(cursor.since(start))))
        }
        mask if mask.starts_with("csr_") || mask.starts_with("amdgpu_all") => Ok(Operand::RegMask(scope.intern(mask))),
        _ => {
            *cursor = start;
            constant(cursor)
        }
    }
}

/// The text inside the round brackets that come next.
fn bracketed<'t>(cursor: &mut Cursor<'t>) -> Result<&'t str> {
    cursor.expect("(")?;
    let inside = cursor.skip_until(|next| next.at(")"));
    cursor.expect(")").map(|()| inside)
}

/// `i32 7` or `float 1.0`.
fn constant(cursor: &mut Cursor) -> Result<Operand> {
    let start = *cursor;
    match ir_type::scalar(cursor.word()).ok_or_else(|| start.expected("an operand"))? {
        IrType::Int(bits) => {
            let value = ir_type::integer(cursor).map_err(|error| start.unsupported(error.message))?;
            let unused = 64u32.saturating_sub(bits.into());
            Ok(Operand::Int { bits, value: value << unused >> unused })
        }
        ty @ (IrType::Float(_) | IrType::BFloat) => {
            Ok(Operand::Float { bits: ty.bits() as u16, encoding: float::parse(cursor, &ty)? })
        }
        _ => Err(start.unsupported("constants of this type are not supported")),
    }
}

fn global(scope: &mut Scope, cursor: &mut Cursor, relocation: Option<Relocation>) -> Result<Operand> {
    cursor.expect("@")?;
    Ok(Operand::Global { name: scope.intern(&cursor.name()?), offset: cursor.offset()?, relocation })
}

/// Takes the word that names a flag of `F`, in lower case with `-` for `_`.
pub(super) fn eat_flag<F: Flags + Copy>(cursor: &mut Cursor) -> Option<F> {
    let word = cursor.peek_word();
    let spelled = |name: &str| {
        name.bytes().map(|byte| if byte == b'_' { b'-' } else { byte.to_ascii_lowercase() }).eq(word.bytes())
    };
    let flag = F::FLAGS.iter().find(|flag| spelled(flag.name()))?;
    cursor.word();
    Some(*flag.value())
}

fn register_flag(cursor: &mut Cursor) -> Option<RegFlags> {
    if cursor.eat_word("implicit-def") {
        Some(RegFlags::IMPLICIT | RegFlags::DEF)
    } else if cursor.eat_word("debug-use") {
        Some(RegFlags::DEBUG)
    } else {
        eat_flag(cursor)
    }
}

pub(super) fn at_register(cursor: &Cursor) -> bool {
    let is_other = ["%bb.", "%stack.", "%fixed-stack.", "%subreg."].iter().any(|start| cursor.at(start));
    cursor.at("$")
        || cursor.at("%") && !is_other
        || cursor.peek_word() == "_"
        || register_flag(&mut { *cursor }).is_some()
}

/// `killed %3.sub0:vreg_64(s64)` and the like.
pub(super) fn register(scope: &mut Scope, cursor: &mut Cursor) -> Result<Operand> {
    let flags = std::iter::from_fn(|| register_flag(cursor)).collect();
    let mut operand = RegOperand::new(scope.reg(cursor)?, flags);
    if let Reg::Virtual(vreg) = operand.reg {
        if cursor.eat(".") {
            operand.sub = subregister(cursor)?;
        }
        if !cursor.at("::") && cursor.eat(":") {
            scope.constraint(cursor, vreg)?;
        }
    }
    while cursor.eat("(") {
        match operand.reg {
            _ if cursor.eat_word("tied-def") => operand.tied = Some(cursor.number()?),
            Reg::Virtual(vreg) => {
                let (ty, kind) = low_level_type(cursor)?;
                scope.function[vreg].ty = Some(ty);
                scope.function[vreg].kind = kind;
            }
            _ => return Err(cursor.error("a physical register has no type")),
        }
        cursor.expect(")")?;
    }
    Ok(Operand::Reg(operand))
}

fn subregister(cursor: &mut Cursor) -> Result<SubReg> {
    let start = *cursor;
    SubReg::from_name(cursor.word()).ok_or_else(|| start.expected("a subregister index such as `sub0`"))
}

/// Far beyond any register, and small enough that sizes cannot overflow.
const MAX_TYPE_NUMBER: u16 = 1 << 14;

/// `s32`, `f32`, `p1` or `<2 x s16>`.
pub(super) fn low_level_type(cursor: &mut Cursor) -> Result<(Type, Option<NumberKind>)> {
    if !cursor.eat("<") {
        return element_type(cursor);
    }
    let start = *cursor;
    let count = cursor.number()?;
    if !(1..=MAX_TYPE_NUMBER).contains(&count) {
        return Err(start.error("this number is out of range"));
    }
    cursor.expect("x")?;
    let (element, kind) = element_type(cursor)?;
    cursor.expect(">")?;
    Ok((Type { count, ..element }, kind))
}

fn element_type(cursor: &mut Cursor) -> Result<(Type, Option<NumberKind>)> {
    let start = *cursor;
    let word = cursor.word();
    let scalar = |(kind, prefix): (Option<NumberKind>, &str)| {
        let bits = word.strip_prefix(prefix)?.parse().ok().filter(|bits| (1..=MAX_TYPE_NUMBER).contains(bits))?;
        Some((Type::scalar(bits), kind))
    };
    let pointer = || Some((Type::pointer(AddressSpace(word.strip_prefix('p')?.parse().ok()?)), None));
    NumberKind::PREFIXES.into_iter().find_map(scalar).or_else(pointer).ok_or_else(|| {
        let is_pointer = word.strip_prefix('p').is_some_and(|space| space.parse::<u32>().is_ok());
        ParseError { unsupported: is_pointer, ..start.expected("a type such as `s32`") }
    })
}
