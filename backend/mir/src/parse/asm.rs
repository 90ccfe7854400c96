//! The flag words of an `INLINEASM`, as numbers or by name.

use super::Result;
use super::cursor::Cursor;
use super::scope::Scope;
use crate::Operand;
use crate::asm::{EFFECTS, EFFECTS_POSITION, FlagWord};

/// The operand at `position`, if it is a word that is spelled by name. A number is left for the caller to take.
pub(super) fn named_word(scope: &mut Scope, cursor: &mut Cursor, position: usize) -> Result<Option<Operand>> {
    if cursor.at_number() {
        note_class_in_comment(scope, *cursor);
        return Ok(None);
    }
    let word = if position == EFFECTS_POSITION { effects(cursor) } else { group(scope, cursor)? };
    scope.function.spelling.names_asm_words |= word.is_some();
    Ok(word.map(Operand::Imm))
}

/// `sideeffect attdialect`.
fn effects(cursor: &mut Cursor) -> Option<i64> {
    let mut bits = None;
    loop {
        let bit = match EFFECTS.iter().find(|(_, name)| cursor.eat_word(name)) {
            Some(&(bit, _)) => bit,
            None if cursor.eat_word("attdialect") => 0,
            None => return bits,
        };
        bits = Some(bits.unwrap_or(0) | bit);
    }
}

/// `regdef:VGPR_32`, `reguse tiedto:$0` or `clobber`.
fn group(scope: &mut Scope, cursor: &mut Cursor) -> Result<Option<i64>> {
    if cursor.peek_word() == "mem" {
        return Err(cursor.unsupported("inline assembly with an operand in memory is not supported"));
    }
    let Some(mut word) = FlagWord::of_kind(cursor.peek_word()) else { return Ok(None) };
    cursor.word();

    if !cursor.at("::") && cursor.eat(":") {
        word = word.with_class(Some(scope.function.spelling.class_named(cursor.word())));
    }
    if cursor.eat_word("tiedto") {
        cursor.expect(":")?;
        cursor.expect("$")?;
        word = word.with_tie(cursor.number()?);
    }
    Ok(Some(word.0.into()))
}

/// Only the comment of `1245194 /* regdef:VGPR_32 */` says which class the number stands for.
fn note_class_in_comment(scope: &mut Scope, cursor: Cursor) -> Option<()> {
    let (number, after) = cursor.rest().split_once(' ')?;
    let comment = after.trim_start().strip_prefix("/*")?.split_whitespace().next()?;
    let (_, name) = comment.split_once(':')?;
    let class = FlagWord(number.parse().ok()?).class()?;
    scope.function.spelling.note_class(class, name);
    Some(())
}
