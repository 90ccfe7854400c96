//! The labels and instructions of a function's body.

use crate::{Token, TokenKind};

/// The instructions that end a block.
const TERMINATORS: [&str; 8] = ["ret", "br", "switch", "unreachable", "indirectbr", "invoke", "callbr", "resume"];
/// The other instructions that need not name a result.
const EFFECTS: [&str; 3] = ["store", "fence", "call"];
const CALL_MARKS: [&str; 3] = ["tail", "musttail", "notail"];
/// Instructions whose result may be left unnamed. None of these words is also an operator of a constant.
const ACCESSES: [&str; 4] = ["load", "atomicrmw", "cmpxchg", "alloca"];

/// A label, an instruction or a debug record.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Statement<'t> {
    /// Invariant: there is at least one.
    tokens: Vec<Token<'t>>,
}

/// The callee of a call to inline assembly.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct InlineAsm<'t> {
    /// `sideeffect`.
    pub has_side_effects: bool,
    /// The string that holds the code.
    pub code: Token<'t>,
    /// The string that holds the constraints.
    pub constraints: Token<'t>,
}

impl<'t> Statement<'t> {
    /// Cuts the tokens between a function's braces into statements. Line ends have no bearing on that.
    pub(crate) fn split(body: &[Token<'t>]) -> Vec<Statement<'t>> {
        let mut statements: Vec<Statement> = Vec::new();
        let mut depth = 0;
        for (position, token) in body.iter().enumerate() {
            match statements.last_mut() {
                Some(last) if depth > 0 || !starts_statement(body, position) => last.tokens.push(*token),
                _ => statements.push(Statement { tokens: vec![*token] }),
            }
            depth += token.nesting();
        }
        statements
    }

    /// Its tokens.
    pub fn tokens(&self) -> &[Token<'t>] {
        &self.tokens
    }

    /// Whether it is neither a label nor a debug record.
    pub fn is_instruction(&self) -> bool {
        !matches!(self.tokens[0].kind, TokenKind::Label | TokenKind::Group)
    }

    /// The `%name` that it defines.
    pub fn result(&self) -> Option<Token<'t>> {
        is_assignment(&self.tokens).then_some(self.tokens[0])
    }

    /// The word that says what it does, such as `call` for a `tail call`.
    pub fn opcode(&self) -> &'t str {
        let operation = &self.tokens[if self.result().is_some() { 2 } else { 0 }..];
        operation.iter().map(|token| token.text).find(|word| !CALL_MARKS.contains(word)).unwrap_or_default()
    }

    /// Its tokens, cut at each comma that is outside all brackets. The first part has the result and the opcode too.
    pub fn operands(&self) -> Vec<&[Token<'t>]> {
        let mut depth = 0;
        let is_separator = |token: &Token| {
            depth += token.nesting();
            depth == 0 && token.text == ","
        };
        self.tokens.split(is_separator).collect()
    }

    /// Whether it ends its block.
    pub fn is_terminator(&self) -> bool {
        TERMINATORS.contains(&self.opcode())
    }

    /// The inline assembly that it calls.
    pub fn inline_asm(&self) -> Option<InlineAsm<'t>> {
        let callee = &self.tokens[self.tokens.iter().position(|token| token.text == "asm")?..];
        let mut strings = callee.iter().filter(|token| token.kind == TokenKind::String);
        Some(InlineAsm {
            has_side_effects: callee.iter().any(|token| token.text == "sideeffect"),
            code: *strings.next()?,
            constraints: *strings.next()?,
        })
    }
}

fn is_assignment(tokens: &[Token]) -> bool {
    matches!(tokens, [name, sign, ..] if name.kind == TokenKind::Local && sign.text == "=")
}

/// Whether the token at `position`, which is outside all brackets, is the first of a statement.
fn starts_statement(body: &[Token], position: usize) -> bool {
    let token = &body[position];
    let Some(previous) = body[..position].last() else { return true };
    let is_opcode =
        [&TERMINATORS[..], &EFFECTS, &CALL_MARKS, &ACCESSES].iter().any(|words| words.contains(&token.text));
    let continues = previous.text == "=" || CALL_MARKS.contains(&previous.text);

    token.kind == TokenKind::Label
        || previous.kind == TokenKind::Label
        || token.text.starts_with("#dbg_")
        || is_assignment(&body[position..])
        || is_opcode && !continues
}
