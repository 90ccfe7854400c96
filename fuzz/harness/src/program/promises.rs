//! What LLVM IR promises of its values. An input that breaks a promise is undefined, whatever the code makes of it.
//!
//! Generic MIR has lost most of them. So the reference is made from IR in which each that can be checked is a division,
//! by zero if it is broken. The others are ruled out by compiling without them.

use lanefuzz_ir::{ItemKind, Module, Statement, Token, TokenKind, joined, replaced};
use rustc_hash::FxHashMap;
use std::ops::Range;

/// No object in LDS or on the stack has this many elements.
const MAX_INDEX: i32 = 1 << 20;

/// The metadata that makes a promise which is not checked, or not for every type.
const UNCHECKED: [&str; 16] = [
    "!tbaa",
    "!tbaa.struct",
    "!alias.scope",
    "!noalias",
    "!noalias.addrspace",
    "!invariant.load",
    "!invariant.group",
    "!amdgpu.noclobber",
    "!amdgpu.uniform",
    "!nonnull",
    "!nofpclass",
    "!dereferenceable",
    "!dereferenceable_or_null",
    "!callees",
    "!range",
    "!amdgpu.ignore.denormal.mode",
];
/// The attributes of a call that promise something of its result, or of what the callee does.
const OF_CALLS: [&str; 7] = ["zeroext", "signext", "nonnull", "readnone", "readonly", "memory", "range"];

/// `text` with a check after each promise, if it makes any. Lines keep their numbers.
pub(crate) fn checked(text: &str) -> Option<String> {
    let module = Module::read(text);
    let nodes = module.items().iter().filter(|item| item.kind() == ItemKind::Metadata);
    let nodes: FxHashMap<&str, &[Token]> = nodes.map(|node| (node.head()[0].text, node.head())).collect();

    let mut insertions = Vec::new();
    for statement in module.definitions().flat_map(|function| function.instructions()) {
        let mut check = Check { text: String::new(), name: format!("%lanefuzz.{}", insertions.len()), values: 0 };
        if let Some(holds) = check.condition(statement, &nodes) {
            check.value(&format!("udiv i1 true, {holds}"));
            let end = statement.tokens().last().expect("a statement has a token").span().end;
            insertions.push((end..end, check.text));
        }
    }
    (!insertions.is_empty()).then(|| replaced(text, insertions))
}

/// The instructions of one check.
struct Check {
    text: String,
    name: String,
    values: u32,
}

impl Check {
    fn value(&mut self, operation: &str) -> String {
        self.values += 1;
        let name = format!("{}.{}", self.name, self.values);
        self.text += &format!("  {name} = {operation}");
        name
    }

    /// The `i1` that says whether the statement's promise is kept.
    fn condition(&mut self, statement: &Statement, nodes: &FxHashMap<&str, &[Token]>) -> Option<String> {
        let tokens = statement.tokens();
        let after = |word: &str| Some(&tokens[tokens.iter().position(|token| token.text == word)? + 1..]);
        if let Some(arguments) = after("@llvm.assume") {
            return Some(arguments.iter().find(|token| token.kind == TokenKind::Local)?.text.to_owned());
        }
        if statement.opcode() == "getelementptr" {
            return self.stays_in_bounds(statement);
        }
        // Nothing may come between such a call and its return, and the promise of a vector is about each element.
        let is_vector =
            tokens.iter().take_while(|token| token.kind != TokenKind::Global).any(|token| token.text == "<");
        if is_vector || after("musttail").is_some() {
            return None;
        }
        let result = statement.result()?.text;

        let node = |kind: &str| Some(words(nodes.get(after(kind)?.first()?.text)?));
        if let Some(bounds) = node("!range") {
            let ranges = bounds.as_chunks::<4>().0.iter();
            let each: Vec<String> = ranges.map(|[ty, low, _, high]| self.within(result, ty, low, high)).collect();
            return each.into_iter().reduce(|one, other| self.value(&format!("or i1 {one}, {other}")));
        }
        if let Some([ty, low, high, ..]) = after("range").map(words).as_deref() {
            return Some(self.within(result, ty, low, high));
        }
        let alignment: u64 = node("!align")?.get(1)?.parse().ok()?;
        let loaded = statement.operands()[0];
        let ty = joined(&loaded[loaded.iter().position(|token| token.text == "ptr")?..]);
        let number = self.value(&format!("ptrtoint {ty} {result} to i64"));
        let low_bits = self.value(&format!("and i64 {number}, {}", alignment.saturating_sub(1)));
        Some(self.value(&format!("icmp eq i64 {low_bits}, 0")))
    }

    /// An index into LDS or the stack can be so large that it wraps around to a valid address, which `inbounds` rules out.
    fn stays_in_bounds(&mut self, statement: &Statement) -> Option<String> {
        let [head, base, indexes @ ..] = &statement.operands()[..] else { return None };
        let is_narrow = matches!(words(base)[..], ["ptr", "addrspace", "3" | "5", ..]) && base[0].text == "ptr";
        if !is_narrow || !words(head).contains(&"inbounds") {
            return None;
        }
        let variable = indexes.iter().filter_map(|index| match index {
            [ty, value] if value.kind == TokenKind::Local && ["i32", "i64"].contains(&ty.text) => {
                Some((ty.text, value.text))
            }
            _ => None,
        });
        let [low, high] = [-MAX_INDEX, MAX_INDEX].map(|bound| bound.to_string());
        let each: Vec<String> = variable.map(|(ty, value)| self.within(value, ty, &low, &high)).collect();
        each.into_iter().reduce(|one, other| self.value(&format!("and i1 {one}, {other}")))
    }

    /// A range may wrap.
    fn within(&mut self, value: &str, ty: &str, low: &str, high: &str) -> String {
        let distance = self.value(&format!("sub {ty} {value}, {low}"));
        let length = self.value(&format!("sub {ty} {high}, {low}"));
        self.value(&format!("icmp ult {ty} {distance}, {length}"))
    }
}

/// The types and numbers among `tokens`.
fn words<'t>(tokens: &[Token<'t>]) -> Vec<&'t str> {
    tokens.iter().filter(|token| token.kind == TokenKind::Word).map(|token| token.text).collect()
}

/// `text` without the promises that are not checked, and their names, if it makes any.
pub(crate) fn without_unchecked(text: &str) -> Option<(String, Vec<String>)> {
    let module = Module::read(text);
    let mut removed: Vec<(&str, &[Token])> = Vec::new();
    for item in module.items() {
        removed.extend(attributes(item.head(), &["nofpclass"]));
        for statement in item.instructions() {
            let tokens = statement.tokens();
            let is_unchecked = |triple: &&[Token]| triple[0].text == "," && UNCHECKED.contains(&triple[1].text);
            let named = tokens.windows(3).filter(is_unchecked).filter(|triple| triple[2].text != "!");
            removed.extend(named.map(|triple| (triple[1].text, triple)));

            // What stands among the arguments says how they are passed.
            if statement.opcode() == "call" {
                let callee = tokens.iter().skip(1).position(|token| token.text.starts_with(['@', '%'])).unwrap_or(0);
                removed.extend(attributes(&tokens[..callee], &OF_CALLS));
                removed.extend(attributes(tokens, &["nofpclass"]));
            }
        }
    }
    let mut edits: Vec<(&str, Range<usize>, &str)> = removed
        .iter()
        .map(|(name, tokens)| (*name, tokens[0].offset..tokens[tokens.len() - 1].span().end, ""))
        .collect();
    for item in module.items() {
        let unused_inputs = item.head().iter().filter(|token| token.text.starts_with("\"amdgpu-no-"));
        edits.extend(unused_inputs.map(|token| (token.text, token.span(), "\"lanefuzz\"")));
        let is_in_memory =
            item.kind() == ItemKind::Global && !words(item.head()).windows(2).any(|pair| pair == ["addrspace", "3"]);
        let contents = item.head().iter().filter(|token| is_in_memory && ["undef", "poison"].contains(&token.text));
        edits.extend(contents.map(|token| ("a variable that starts as `undef`", token.span(), "zeroinitializer")));
        let assembly = item.instructions().filter_map(|statement| pure_assembly(statement.tokens()));
        edits.extend(assembly.map(|token| ("`asm` that has no `sideeffect`", token.span(), "asm sideeffect")));
    }
    edits.sort_by_key(|(_, span, _)| span.start);

    let stripped = replaced(text, edits.iter().map(|(_, span, new)| (span.clone(), (*new).to_owned())));
    let mut names: Vec<String> = edits.iter().map(|(name, ..)| (*name).to_owned()).collect();
    names.sort();
    names.dedup();
    (!names.is_empty()).then_some((stripped, names))
}

/// The word `asm`, where it promises that instructions give the same wherever they are moved, and under any EXEC.
fn pure_assembly<'a, 't>(tokens: &'a [Token<'t>]) -> Option<&'a Token<'t>> {
    let has_instructions =
        |text: &str| text.strip_prefix('"').is_some_and(|code| !code.trim_start().starts_with([';', '"']));
    tokens.windows(2).find(|pair| pair[0].text == "asm" && has_instructions(pair[1].text)).map(|pair| &pair[0])
}

/// Whether a value may be `undef` or `poison` in whole or in part, of which other code cannot know. A part of a vector
/// shows only where assembly is handed all of it.
pub(crate) fn merges_undefined(text: &str, has_markers: bool) -> bool {
    let is_merge = |opcode: &str| opcode == "phi" || has_markers && opcode.starts_with("insert");
    let module = Module::read(text);
    let statements = module.definitions().flat_map(|function| function.instructions());
    let mut merges = statements.filter(|statement| is_merge(statement.opcode()));
    merges.any(|merge| merge.tokens().iter().any(|token| ["undef", "poison"].contains(&token.text)))
}

/// Each of these attributes among `tokens`, with what it has in brackets.
fn attributes<'a, 't>(tokens: &'a [Token<'t>], names: &[&str]) -> Vec<(&'t str, &'a [Token<'t>])> {
    let whole = |start: usize| {
        let rest = &tokens[start..];
        let has_brackets = rest.get(1).is_some_and(|next| next.text == "(");
        let last = if has_brackets { rest.iter().position(|token| token.text == ")").unwrap_or(0) } else { 0 };
        (rest[0].text, &rest[..=last])
    };
    (0..tokens.len()).filter(|&start| names.contains(&tokens[start].text)).map(whole).collect()
}
