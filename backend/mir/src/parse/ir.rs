//! The function heads and attribute groups of an IR module.

use super::cursor::{Cursor, Line};
use super::ir_type::{self, Types};
use super::{Result, ir_global};
use crate::Module;
use crate::ir::{Convention, Linkage, Param, Signature};
use rustc_hash::FxHashMap;

pub(super) fn parse(lines: &[Line]) -> Result<Module> {
    let joined = join_heads(lines);
    let cursors = || joined.iter().map(|(number, text)| Cursor::new(Line { number: *number, text }));
    let mut context = Context::default();
    for cursor in cursors() {
        context.note(cursor)?;
    }
    let mut module = Module::default();
    for mut cursor in cursors() {
        if cursor.eat_word("define") || cursor.eat_word("declare") {
            module.declarations.push(context.function(&mut cursor)?);
        } else if cursor.at("@") {
            module.globals.extend(ir_global::parse(&context, &mut cursor)?);
        }
    }
    Ok(module)
}

/// The lines that matter, with a parameter list that runs over several lines made into one.
fn join_heads(lines: &[Line]) -> Vec<(u32, String)> {
    let mut joined: Vec<(u32, String)> = Vec::new();
    let mut open = 0;
    for line in lines {
        let code = Cursor::new(*line).rest();
        let is_head = code.starts_with("define") || code.starts_with("declare");
        let is_type = code.starts_with('%') && code.contains("= type");
        match joined.last_mut() {
            Some((_, head)) if open > 0 => *head += &format!(" {}", Cursor::new(*line).skip_until(|_| false)),
            _ if is_head || is_type || code.starts_with(['@', '!']) || code.starts_with("attributes") => {
                joined.push((line.number, line.text.to_owned()));
            }
            _ => {}
        }
        if is_head || open > 0 {
            open += code.matches('(').count() as isize - code.matches(')').count() as isize;
        }
    }
    joined
}

/// What a function or global may refer to, wherever in the module it is defined.
#[derive(Default)]
pub(super) struct Context<'t> {
    pub(super) types: Types<'t>,
    metadata: FxHashMap<&'t str, Cursor<'t>>,
    groups: FxHashMap<&'t str, Cursor<'t>>,
}

impl<'t> Context<'t> {
    fn note(&mut self, mut cursor: Cursor<'t>) -> Result<()> {
        if cursor.eat_word("attributes") {
            cursor.expect("#")?;
            let number = cursor.word();
            cursor.expect("=").and_then(|()| cursor.expect("{"))?;
            self.groups.insert(number, cursor);
        } else if cursor.eat("!") {
            let number = cursor.word();
            self.metadata.insert(number, cursor);
        } else if cursor.eat("%") {
            let name = cursor.name()?;
            cursor.expect("=").and_then(|()| cursor.expect("type"))?;
            self.types.0.insert(name, cursor);
        }
        Ok(())
    }

    fn function(&self, cursor: &mut Cursor) -> Result<(String, Signature)> {
        let mut signature = Signature::default();
        while !ir_type::at_type(cursor) && !cursor.at_end() {
            signature.linkage = linkage(cursor.peek_word(), signature.linkage);
            signature.convention = Convention::from_name(cursor.peek_word()).unwrap_or(signature.convention);
            self.param_attribute(cursor, &mut signature.result)?;
        }
        signature.result.ty = self.types.parse(cursor)?;
        cursor.expect("@")?;
        let name = cursor.name()?;
        cursor.expect("(")?;
        while !cursor.eat("...") && !cursor.at(")") {
            let mut param = Param::new(self.types.parse(cursor)?);
            while !cursor.at_end() && !cursor.eat(",") && !cursor.at(")") {
                self.param_attribute(cursor, &mut param)?;
            }
            signature.params.push(param);
        }
        cursor.expect(")")?;
        self.attributes(cursor, &mut signature, true)?;
        cursor.skip_until(|next| next.at("!reqd_work_group_size"));
        if cursor.eat("!reqd_work_group_size") && cursor.eat("!") {
            signature.workgroup_size = self.numbers(cursor.word()).try_into().ok();
        }
        Ok((name, signature))
    }

    /// The numbers of a metadata node such as `!{i32 8, i32 9}`.
    pub(super) fn numbers(&self, node: &str) -> Vec<u32> {
        let fields = self.metadata.get(node).map_or("", Cursor::rest).split([',', '}']);
        fields.filter_map(|field| field.split_whitespace().last()?.parse().ok()).collect()
    }

    /// Takes one attribute, or one token of anything else.
    fn param_attribute(&self, cursor: &mut Cursor, param: &mut Param) -> Result<()> {
        let bracketed_type = |cursor: &mut Cursor| {
            cursor.expect("(")?;
            self.types.parse(cursor)
        };
        match cursor.skip_token() {
            "%" => drop(cursor.name()?),
            "inreg" => param.in_reg = true,
            "zeroext" => param.zero_extended = true,
            "signext" => param.sign_extended = true,
            "align" => param.align = Some(cursor.number::<u32>()?.max(1)),
            "byval" => param.by_value = Some(bracketed_type(cursor).and_then(|ty| cursor.expect(")").map(|()| ty))?),
            "byref" => {
                param.by_reference = Some(bracketed_type(cursor).and_then(|ty| cursor.expect(")").map(|()| ty))?)
            }
            "range" => {
                let low = bracketed_type(cursor).and_then(|_| ir_type::integer(cursor))?;
                let high = cursor.expect(",").and_then(|()| ir_type::integer(cursor))?;
                param.range = cursor.expect(")").map(|()| Some((low, high)))?;
            }
            _ => {}
        }
        Ok(())
    }

    fn attributes(&self, cursor: &mut Cursor, signature: &mut Signature, follow_groups: bool) -> Result<()> {
        while !cursor.at_end() && !cursor.at("{") && !cursor.at("}") && !cursor.at("!") {
            let start = *cursor;
            if cursor.eat("#") {
                if let Some(&(mut group)) = self.groups.get(cursor.word()).filter(|_| follow_groups) {
                    self.attributes(&mut group, signature, false)?;
                }
            } else if cursor.at("\"") {
                let key = cursor.name()?;
                signature.attributes.push((key, if cursor.eat("=") { cursor.name()? } else { String::new() }));
            } else {
                let word = cursor.skip_token();
                let takes_value = matches!(word, "align" | "section" | "gc");
                if takes_value || cursor.at("(") || cursor.eat("=") {
                    cursor.skip_token();
                }
                if !takes_value && !word.ends_with("unnamed_addr") && word != "comdat" {
                    signature.keywords.push(cursor.since(start).to_owned());
                }
            }
        }
        Ok(())
    }
}

/// The linkage after reading `word`.
pub(super) fn linkage(word: &str, before: Linkage) -> Linkage {
    match word {
        "internal" | "private" => Linkage::Internal,
        "hidden" | "protected" | "dso_local" if before == Linkage::External => Linkage::Bound,
        _ => before,
    }
}
