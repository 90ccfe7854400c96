//! A memory operand.

use super::cursor::Cursor;
use super::scope::Scope;
use super::{Result, operand};
use crate::{AddressSpace, MemFlags, MemOperand, MemTarget, Text, Type};

pub(super) fn parse(scope: &mut Scope, cursor: &mut Cursor) -> Result<MemOperand> {
    cursor.expect("(")?;
    let mut memory = MemOperand::new(flags(cursor), Type::S8, 0, AddressSpace::FLAT);
    memory.target_flags = text(scope, cursor.skip_until(|next| !next.at("\"")));
    memory.flags |= flags(cursor);
    if !memory.flags.intersects(MemFlags::LOAD | MemFlags::STORE) {
        return Err(cursor.expected("`load` or `store`"));
    }
    memory.ordering = ordering(scope, cursor);
    memory.ty = size(cursor)?;
    if ["from", "into", "on"].iter().any(|word| cursor.eat_word(word)) {
        memory.target = target(scope, cursor)?;
        memory.offset = cursor.offset()?;
    }
    if matches!(memory.target, MemTarget::Object(_) | MemTarget::Stack) {
        memory.space = AddressSpace::PRIVATE;
    }
    options(scope, cursor, &mut memory)?;
    cursor.expect(")").map(|()| memory)
}

fn flags(cursor: &mut Cursor) -> MemFlags {
    std::iter::from_fn(|| operand::eat_flag::<MemFlags>(cursor)).collect()
}

fn text(scope: &mut Scope, text: &str) -> Option<Text> {
    (!text.is_empty()).then(|| scope.intern(text))
}

fn ordering(scope: &mut Scope, cursor: &mut Cursor) -> Option<Text> {
    let start = *cursor;
    if cursor.eat_word("syncscope") {
        cursor.skip_token();
    }
    cursor.skip_until(|next| next.at("(") || next.at(")") || next.at("unknown-size") || next.at_number());
    text(scope, cursor.since(start))
}

fn size(cursor: &mut Cursor) -> Result<Option<Type>> {
    if cursor.eat_word("unknown-size") {
        Ok(None)
    } else if cursor.at_number() {
        Ok(Some(Type::scalar(u16::from(cursor.number::<u8>()?.max(1)) * 8)))
    } else {
        cursor.expect("(")?;
        let (ty, _) = operand::low_level_type(cursor)?;
        cursor.expect(")").map(|()| Some(ty))
    }
}

fn target(scope: &mut Scope, cursor: &mut Cursor) -> Result<MemTarget> {
    let start = *cursor;
    if let Some(index) = scope.object(cursor)? {
        return Ok(MemTarget::Object(index));
    } else if cursor.eat_word("stack") {
        return Ok(MemTarget::Stack);
    } else if cursor.eat_word("unknown-address") {
        return Ok(MemTarget::Unknown);
    } else if cursor.eat("`") {
        cursor.skip_until(|next| next.at("`"));
        cursor.expect("`")?;
    } else {
        cursor.skip_until(|next| [",", ")", "+", "- "].iter().any(|end| next.at(end)));
    }
    Ok(MemTarget::Other(scope.intern(cursor.since(start))))
}

fn options(scope: &mut Scope, cursor: &mut Cursor, memory: &mut MemOperand) -> Result<()> {
    let (mut align, mut base_align, mut metadata) = (None, None, Vec::new());
    while cursor.eat(",") {
        if cursor.eat_word("align") {
            align = Some(cursor.number()?);
        } else if cursor.eat_word("basealign") {
            base_align = Some(cursor.number()?);
        } else if cursor.eat_word("addrspace") {
            memory.space = AddressSpace(cursor.number()?);
        } else {
            metadata.push(cursor.skip_until(|next| next.at(",") || next.at(")")));
        }
    }
    // LLVM omits `align` where it equals the size, and it never exceeds what the offset allows.
    let natural = memory.ty.map_or(1, |ty| ty.bytes().next_power_of_two());
    let stated: u32 = align.or(base_align).unwrap_or(natural);
    memory.align = 1 << stated.max(1).trailing_zeros().min(memory.offset.trailing_zeros());
    memory.metadata = text(scope, &metadata.join(", "));
    Ok(())
}
