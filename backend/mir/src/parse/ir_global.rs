//! The global variables of an IR module.

use super::cursor::Cursor;
use super::ir::{Context, linkage};
use super::{Result, float, ir_type};
use crate::AddressSpace;
use crate::ir::{Global, Initializer, IrType, Linkage};

/// No initializer that fits on a line reaches this far, short of padding it with `zeroinitializer`.
const MAX_BYTES: u32 = 1 << 24;

/// `@name = internal addrspace(4) constant [2 x i32] [i32 1, i32 2], align 4`. Aliases give `None`.
pub(super) fn parse(context: &Context, cursor: &mut Cursor) -> Result<Option<Global>> {
    cursor.expect("@")?;
    let name = cursor.name()?;
    cursor.expect("=")?;
    let (mut visible, mut space) = (Linkage::External, AddressSpace::FLAT);
    let constant = loop {
        visible = linkage(cursor.peek_word(), visible);
        match cursor.peek_word() {
            "global" | "constant" => break cursor.word() == "constant",
            "addrspace" if cursor.at("addrspace(") => space = ir_type::address_space(cursor)?,
            _ if cursor.skip_token().is_empty() => return Ok(None),
            _ => {}
        }
    };
    let mut global = Global { linkage: visible, constant, ..Global::new(name, space, context.types.parse(cursor)?) };
    if !(cursor.at_end() || cursor.at(",") || cursor.eat_word("undef") || cursor.eat_word("poison")) {
        // Contents that this parser cannot evaluate, such as constant expressions, stay unknown.
        let mut initializer = Initializer::default();
        let known = value(context, &mut { *cursor }, &global.ty, 0, &mut initializer).is_ok();
        global.initializer = known.then_some(initializer);
    }
    while !cursor.at_end() {
        if cursor.eat_word("align") {
            global.align = cursor.number::<u32>()?.max(1);
        } else if cursor.eat("!absolute_symbol") && cursor.eat("!") {
            global.address = context.numbers(cursor.word()).first().copied();
        } else {
            cursor.skip_token();
        }
    }
    Ok(Some(global))
}

fn value(context: &Context, cursor: &mut Cursor, ty: &IrType, offset: u32, out: &mut Initializer) -> Result<()> {
    if offset > MAX_BYTES {
        return Err(cursor.error("this initializer is too large"));
    } else if ["zeroinitializer", "null", "undef", "poison"].iter().any(|word| cursor.eat_word(word)) {
        return Ok(());
    }
    let mut put = |bytes: &[u8]| {
        out.bytes.resize(offset as usize, 0);
        out.bytes.extend(bytes);
    };
    let scalar = |bits: u64| bits.to_le_bytes().into_iter().take(ty.bits().div_ceil(8) as usize).collect::<Vec<_>>();
    match ty {
        IrType::Int(..=64) => put(&scalar(ir_type::integer(cursor)? as u64)),
        IrType::Float(_) | IrType::BFloat => put(&scalar(float::parse(cursor, ty)?)),
        IrType::Pointer(_) if cursor.eat_word("addrspacecast") => {
            cursor.expect("(")?;
            context.types.parse(cursor)?;
            value(context, cursor, ty, offset, out)?;
            cursor.expect("to")?;
            context.types.parse(cursor)?;
            cursor.expect(")")?;
        }
        IrType::Pointer(_) => out.pointers.push((offset, cursor.expect("@").and_then(|()| cursor.name())?)),
        IrType::Array(..) if cursor.eat_word("c") => put(&cursor.quoted()?),
        _ => return aggregate(context, cursor, ty, offset, out),
    }
    Ok(())
}

fn aggregate(context: &Context, cursor: &mut Cursor, ty: &IrType, offset: u32, out: &mut Initializer) -> Result<()> {
    let brackets = [("<{", "}>"), ("{", "}"), ("[", "]"), ("<", ">")].into_iter().find(|(open, _)| cursor.eat(open));
    let (_, close) = brackets.ok_or_else(|| cursor.expected("a constant"))?;
    for (member_offset, member) in ty.members() {
        context.types.parse(cursor)?;
        value(context, cursor, member, offset.saturating_add(member_offset), out)?;
        cursor.eat(",");
    }
    cursor.expect(close)
}
