//! The blocks of a function.

use super::cursor::{Cursor, Line};
use super::scope::{Scope, numbered_name};
use super::{ParseError, Result, instr};
use crate::{BlockId, InstrFlags};

/// Parses the labels first, so that a branch can name a later block.
pub(super) fn parse(scope: &mut Scope, lines: &[Line], first_line: u32) -> Result<()> {
    let cursors = || lines.iter().filter(|line| !line.is_blank_in_yaml()).map(|&line| Cursor::new(line));
    let mut body = Body { scope, block: None, in_bundle: false, states_successors: Vec::new() };
    for mut cursor in cursors().filter(|cursor| cursor.at("bb.")) {
        body.declare(&mut cursor)?;
    }
    for mut cursor in cursors() {
        body.line(&mut cursor)?;
    }
    if body.block.is_none() {
        return Err(ParseError::new(first_line, 1, "this function has no blocks"));
    }
    for (position, _) in body.states_successors.iter().enumerate().filter(|(_, stated)| !**stated) {
        scope.function.blocks[position].successors = scope.function.implied_successors(position);
    }
    Ok(())
}

struct Body<'s, 'f> {
    scope: &'s mut Scope<'f>,
    block: Option<BlockId>,
    in_bundle: bool,
    states_successors: Vec<bool>,
}

impl Body<'_, '_> {
    /// `bb.3.name (align 16):`.
    fn declare(&mut self, cursor: &mut Cursor) -> Result<()> {
        let start = *cursor;
        cursor.expect("bb.")?;
        let (number, name) = numbered_name(cursor)?;
        let function = &mut *self.scope.function;
        let next = function.next_block.max(number + 1);
        let block = function.append_block();
        (function[block].number, function[block].name, function.next_block) = (number, name, next);
        if cursor.eat("(") {
            while !cursor.at_end() && !cursor.eat(")") {
                function[block].attributes.push(cursor.skip_until(|next| next.at(",") || next.at(")")).to_owned());
                cursor.eat(",");
            }
        }
        self.states_successors.push(false);
        match self.scope.blocks.insert(number, block) {
            Some(_) => Err(start.error(format!("a second block `bb.{number}`"))),
            None => cursor.expect(":"),
        }
    }

    fn line(&mut self, cursor: &mut Cursor) -> Result<()> {
        if cursor.at("bb.") {
            self.block = Some(BlockId(self.block.map_or(0, |block| block.0 + 1)));
            self.in_bundle = false;
            return Ok(());
        }
        while !cursor.at_end() {
            let block = self.block.ok_or_else(|| cursor.expected("a block label such as `bb.0:`"))?;
            if cursor.eat("successors:") {
                self.successors(cursor, block)?;
            } else if cursor.eat("liveins:") {
                self.live_ins(cursor, block)?;
            } else if self.in_bundle && cursor.eat("}") {
                self.in_bundle = false;
            } else {
                self.instr(cursor, block)?;
            }
        }
        Ok(())
    }

    fn instr(&mut self, cursor: &mut Cursor, block: BlockId) -> Result<()> {
        let mut instr = instr::parse(self.scope, cursor)?;
        instr.flags.set(InstrFlags::BUNDLED, self.in_bundle);
        self.scope.function[block].instrs.push(instr);
        if cursor.eat("{") {
            self.in_bundle = true;
        } else if !(cursor.at_end() || self.in_bundle && cursor.at("}")) {
            return Err(cursor.expected("`,` or the end of the line"));
        }
        Ok(())
    }

    fn successors(&mut self, cursor: &mut Cursor, block: BlockId) -> Result<()> {
        self.states_successors[block.0 as usize] = true;
        separated(cursor, |cursor| {
            let successor = self.scope.block(cursor)?;
            self.scope.function[block].successors.push(successor);
            if cursor.eat("(") {
                self.scope.function[block].probabilities.push(cursor.number()?);
                cursor.expect(")")?;
            }
            Ok(())
        })
    }

    fn live_ins(&mut self, cursor: &mut Cursor, block: BlockId) -> Result<()> {
        separated(cursor, |cursor| {
            let reg = self.scope.physical(cursor)?;
            let lanes = if cursor.eat(":") { Some(cursor.number()?) } else { None };
            self.scope.function[block].live_ins.push((reg, lanes));
            Ok(())
        })
    }
}

/// Items with commas between them, to the end of the line.
fn separated(cursor: &mut Cursor, mut item: impl FnMut(&mut Cursor) -> Result<()>) -> Result<()> {
    while !cursor.at_end() {
        item(cursor)?;
        if !cursor.at_end() {
            cursor.expect(",")?;
        }
    }
    Ok(())
}
