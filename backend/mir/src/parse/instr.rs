//! One instruction.

use super::cursor::Cursor;
use super::scope::Scope;
use super::{Result, asm, memory, operand};
use crate::dialect::is_float_arithmetic;
use crate::{Instr, InstrFlags, NumberKind, Operand, Operands, Pseudo, RegFlags, VReg};

const TRAILERS: [&str; 8] = [
    "post-instr-symbol",
    "heap-alloc-marker",
    "pcsections",
    "mmra",
    "cfi-type",
    "deactivation-symbol",
    "debug-instr-number",
    "debug-location",
];

pub(super) fn parse(scope: &mut Scope, cursor: &mut Cursor) -> Result<Instr> {
    let defs = defs(scope, cursor)?;
    let mut flags = InstrFlags::empty();
    while let Some(flag) = operand::eat_flag::<InstrFlags>(cursor).filter(|&flag| flag != InstrFlags::BUNDLED) {
        flags |= flag;
    }
    let (start, name) = (*cursor, cursor.word());
    if !name.starts_with(|c: char| c.is_ascii_uppercase()) {
        return Err(start.expected("an opcode"));
    }
    let opcode = scope.function.spelling.read_opcode(name);
    let opcode = opcode.ok_or_else(|| start.unsupported(format!("unknown opcode `{name}`")))?;
    let mut instr = Instr { flags, line: cursor.line_number(), ..Instr::new(opcode, defs) };
    operands(scope, cursor, &mut instr)?;

    // Whatever reads a type sees only its width, and would take these numbers for IEEE halves.
    let is_bfloat = |vreg: VReg| scope.function[vreg].kind == Some(NumberKind::BFloat);
    if is_float_arithmetic(opcode) && instr.operands.iter().filter_map(Operand::as_virtual).any(is_bfloat) {
        return Err(start.unsupported(format!("`{name}` on bfloat is not supported")));
    }
    if cursor.eat("::") {
        instr.memory.push(memory::parse(scope, cursor)?);
        while cursor.eat(",") {
            instr.memory.push(memory::parse(scope, cursor)?);
        }
    }
    Ok(instr)
}

fn defs(scope: &mut Scope, cursor: &mut Cursor) -> Result<Operands> {
    let mut defs = Operands::new();
    while operand::at_register(cursor) {
        defs.push(operand::register(scope, cursor)?.with(RegFlags::DEF));
        if !cursor.eat(",") {
            cursor.expect("=")?;
            break;
        }
    }
    Ok(defs)
}

fn ends_operands(cursor: &Cursor) -> bool {
    cursor.at_end() || cursor.at("::") || cursor.at("}") || cursor.rest().trim_end() == "{"
}

fn operands(scope: &mut Scope, cursor: &mut Cursor, instr: &mut Instr) -> Result<()> {
    if instr.opcode.is_debug() {
        // Debug operands have a grammar of their own, and only their registers and objects matter here.
        let is_known = |cursor: &Cursor| operand::at_register(cursor) || cursor.at("%");
        while !ends_operands(cursor) {
            let text = |cursor: &mut Cursor, scope: &mut Scope| scope.intern(cursor.skip_until(|next| next.at(",")));
            instr.operands.push(if is_known(cursor) {
                operand::parse(scope, cursor)?
            } else {
                Operand::Other(text(cursor, scope))
            });
            cursor.eat(",");
        }
    }
    while !ends_operands(cursor) && !cursor.at("{") {
        if cursor.eat_word("pre-instr-symbol") {
            cursor.expect("<mcsymbol")?;
            instr.symbol = Some(scope.intern(&cursor.name()?));
            cursor.expect(">")?;
        } else if TRAILERS.contains(&cursor.peek_word()) {
            instr.trailer = Some(scope.intern(cursor.skip_until(ends_operands)));
        } else if instr.opcode == Pseudo::INLINEASM.into()
            && let Some(word) = asm::named_word(scope, cursor, instr.operands.len())?
        {
            instr.operands.push(word);
        } else {
            instr.operands.push(operand::parse(scope, cursor)?);
        }
        if !cursor.eat(",") {
            break;
        }
    }
    Ok(())
}
