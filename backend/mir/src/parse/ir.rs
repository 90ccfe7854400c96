//! The function heads and attribute groups of an IR module.

use super::cursor::{Cursor, Line};
use super::ir_type::{self, Types};
use super::{Result, ir_global};
use crate::Module;
use crate::ir::{Convention, Linkage, Param, Signature};
use lanefuzz_ir::{self as text, Item, ItemKind};
use rustc_hash::FxHashMap;

/// `first_line` is the line of the file on which the IR starts.
pub(super) fn parse(ir: &text::Module, first_line: u32) -> Result<Module> {
    let heads: Vec<String> = ir.items().iter().map(|item| head_text(ir, item)).collect();
    let cursors = || {
        let lines = ir.items().iter().map(|item| first_line + item.head()[0].line - 1);
        lines.zip(&heads).map(|(number, text)| Cursor::new(Line { number, text }))
    };

    let mut context = Context::default();
    for (item, cursor) in ir.items().iter().zip(cursors()) {
        context.note(item.kind(), cursor)?;
    }
    let mut module = Module::default();
    for (item, mut cursor) in ir.items().iter().zip(cursors()) {
        match item.kind() {
            ItemKind::Definition | ItemKind::Declaration => module.declarations.push(context.function(&mut cursor)?),
            ItemKind::Global if let Some(alias) = alias(item) => module.aliases.push(alias),
            ItemKind::Global => module.globals.extend(ir_global::parse(&context, &mut cursor)?),
            _ => {}
        }
    }
    Ok(module)
}

/// The two names of `@alias = alias T, ptr @symbol`. One that points into its symbol is left out.
fn alias(item: &Item) -> Option<(String, String)> {
    let has = |word: &str| item.head().iter().any(|token| token.text == word);
    let symbol = item.head()[1..].iter().find(|token| token.kind == text::TokenKind::Global)?;
    let names = (item.name()?.into_owned(), symbol.value().into_owned());
    (has("alias") && !has("getelementptr")).then_some(names)
}

/// The head of an item on one line. It keeps its indentation, so that an error has the right column.
fn head_text(ir: &text::Module, item: &Item) -> String {
    let indentation = ir.text()[..item.span().start].bytes().rev().take_while(|byte| b" \t".contains(byte)).count();
    " ".repeat(indentation) + &text::joined(item.head())
}

/// What a function or global may refer to, wherever in the module it is defined.
#[derive(Default)]
pub(super) struct Context<'t> {
    pub(super) types: Types<'t>,
    metadata: FxHashMap<&'t str, Cursor<'t>>,
    groups: FxHashMap<&'t str, Cursor<'t>>,
}

impl<'t> Context<'t> {
    fn note(&mut self, kind: ItemKind, mut cursor: Cursor<'t>) -> Result<()> {
        match kind {
            ItemKind::Attributes => {
                cursor.expect("attributes")?;
                cursor.expect("#")?;
                let number = cursor.word();
                cursor.expect("=")?;
                cursor.expect("{")?;
                self.groups.insert(number, cursor);
            }
            ItemKind::Metadata => {
                cursor.expect("!")?;
                self.metadata.insert(cursor.word(), cursor);
            }
            ItemKind::Type => {
                cursor.expect("%")?;
                let name = cursor.name()?;
                cursor.expect("=")?;
                cursor.expect("type")?;
                self.types.0.insert(name, cursor);
            }
            _ => {}
        }
        Ok(())
    }

    /// The head that follows `define` or `declare`.
    fn function(&self, cursor: &mut Cursor) -> Result<(String, Signature)> {
        cursor.word();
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
            "align" => {
                let has_brackets = cursor.eat("(");
                param.align = Some(cursor.number::<u32>()?.max(1));
                if has_brackets {
                    cursor.expect(")")?;
                }
            }
            "byval" => param.by_value = Some(bracketed_type(cursor).and_then(|ty| cursor.expect(")").map(|()| ty))?),
            "byref" => {
                param.by_reference = Some(bracketed_type(cursor).and_then(|ty| cursor.expect(")").map(|()| ty))?)
            }
            "nofpclass" => param.excludes_floats = true,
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
