//! What a module has at its top level.

use crate::{Statement, Token, TokenKind};
use std::borrow::Cow;
use std::ops::Range;

/// What an item is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ItemKind {
    /// `define`.
    Definition,
    /// `declare`.
    Declaration,
    /// `@name = ..`: a variable or an alias.
    Global,
    /// `%name = type ..`.
    Type,
    /// `attributes #0 = ..`.
    Attributes,
    /// `!name = ..`.
    Metadata,
    /// Anything else, such as `target triple = ..`.
    Other,
}

/// A function, a variable or any other entry of a module.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Item<'t> {
    kind: ItemKind,
    /// Invariant: there is at least one.
    head: Vec<Token<'t>>,
    body: Vec<Statement<'t>>,
    end: usize,
}

impl<'t> Item<'t> {
    /// Takes the first item off `tokens`.
    pub(crate) fn take(tokens: &mut &[Token<'t>]) -> Option<Item<'t>> {
        let kind = kind_at(tokens).or(tokens.first().map(|_| ItemKind::Other))?;
        let (head, rest) = tokens.split_at(head_length(tokens, kind));
        let has_body = kind == ItemKind::Definition && rest.first().is_some_and(|brace| brace.text == "{");
        let (braced, rest) = rest.split_at(if has_body { group_length(rest) } else { 0 });
        *tokens = rest;

        let inside = match braced {
            [_, inside @ .., brace] if brace.text == "}" => inside,
            [_, unclosed @ ..] => unclosed,
            [] => braced,
        };
        let end = braced.last().or(head.last())?.span().end;
        Some(Item { kind, head: head.to_vec(), body: Statement::split(inside), end })
    }

    /// What it is.
    pub fn kind(&self) -> ItemKind {
        self.kind
    }

    /// The name of a function or a global, without `@` or quotes.
    pub fn name(&self) -> Option<Cow<'t, str>> {
        Some(self.head[self.name_position()?].value())
    }

    fn name_position(&self) -> Option<usize> {
        let has_name = matches!(self.kind, ItemKind::Definition | ItemKind::Declaration | ItemKind::Global);
        if has_name { self.head.iter().position(|token| token.kind == TokenKind::Global) } else { None }
    }

    /// Its tokens, up to the body if it has one.
    pub fn head(&self) -> &[Token<'t>] {
        &self.head
    }

    /// The labels and instructions of a definition.
    pub fn body(&self) -> &[Statement<'t>] {
        &self.body
    }

    /// The instructions of a definition.
    pub fn instructions(&self) -> impl Iterator<Item = &Statement<'t>> {
        self.body.iter().filter(|statement| statement.is_instruction())
    }

    /// Its tokens, without the braces of its body.
    pub fn tokens(&self) -> impl Iterator<Item = &Token<'t>> {
        self.head.iter().chain(self.body.iter().flat_map(Statement::tokens))
    }

    /// Its tokens after its own name, where it may refer to others.
    pub(crate) fn tokens_after_name(&self) -> impl Iterator<Item = &Token<'t>> {
        self.tokens().skip(self.name_position().map_or(0, |position| position + 1))
    }

    /// Its bytes in the text.
    pub fn span(&self) -> Range<usize> {
        self.head[0].offset..self.end
    }
}

/// The kind of the item that `tokens` start with, if they start one.
fn kind_at(tokens: &[Token]) -> Option<ItemKind> {
    let first = tokens.first()?;
    let second = tokens.get(1).map_or("", |token| token.text);
    Some(match (first.kind, first.text, second) {
        (_, "define", _) => ItemKind::Definition,
        (_, "declare", _) => ItemKind::Declaration,
        (_, "attributes", _) => ItemKind::Attributes,
        (TokenKind::Global, _, "=") => ItemKind::Global,
        (TokenKind::Local, _, "=") => ItemKind::Type,
        (TokenKind::Metadata, _, "=") => ItemKind::Metadata,
        (_, "target", "triple" | "datalayout") | (_, "module", "asm") | (_, "source_filename", _) => ItemKind::Other,
        (TokenKind::Word, comdat, "=") if comdat.starts_with('$') => ItemKind::Other,
        _ => return None,
    })
}

/// How many of `tokens` come before the next item, or before the body of a definition.
fn head_length(tokens: &[Token], kind: ItemKind) -> usize {
    let mut depth = 0;
    let mut is_named = false;
    for (position, token) in tokens.iter().enumerate().skip(1) {
        // A brace before the name opens the type of the result.
        let opens_body = kind == ItemKind::Definition && is_named && depth <= 0 && token.text == "{";
        // No item has `define` inside it, so a bracket that is never closed does not hide the functions after it.
        let starts_item = token.text == "define" || depth <= 0 && kind_at(&tokens[position..]).is_some();
        if opens_body || starts_item {
            return position;
        }
        is_named |= token.kind == TokenKind::Global;
        depth += token.nesting();
    }
    tokens.len()
}

/// How many of `tokens` the braces that they start with enclose, themselves included.
fn group_length(tokens: &[Token]) -> usize {
    let mut depth = 0;
    for (position, token) in tokens.iter().enumerate() {
        match token.text {
            "define" => return position,
            "{" => depth += 1,
            "}" if depth == 1 => return position + 1,
            "}" => depth -= 1,
            _ => {}
        }
    }
    tokens.len()
}
