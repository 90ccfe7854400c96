//! A function of LLVM IR as blocks of lines, of which only the names are understood.
//!
//! Invariant: every value, parameter and block has a name that is no number, so that any of them can go.

use super::types;
use lanefuzz_ir::{self as ir, Item, Token, TokenKind};
use rustc_hash::{FxHashMap, FxHashSet};
use std::sync::Arc;

#[derive(Clone)]
pub(super) struct Function {
    pub(super) name: Arc<str>,
    /// From `define` to before the brace.
    pub(super) head: Arc<str>,
    pub(super) blocks: Vec<Block>,
}

#[derive(Clone)]
pub(super) struct Block {
    /// As an operand names it.
    pub(super) name: Arc<str>,
    /// The last is the terminator.
    pub(super) lines: Vec<Arc<Line>>,
}

pub(super) struct Line {
    /// Its position in the original, by which edits name it.
    pub(super) id: usize,
    pub(super) text: String,
    pub(super) result: Option<String>,
    pub(super) opcode: String,
    /// The values and blocks that it names.
    pub(super) uses: Vec<String>,
    pub(super) ty: Option<String>,
    /// Where the operands start in `text`.
    operands_offset: usize,
}

/// `text` with each token replaced for which `new_text` has another.
pub(super) fn renamed(text: &str, mut new_text: impl FnMut(&Token) -> Option<String>) -> String {
    ir::replaced(text, ir::tokens(text).filter_map(|token| Some((token.span(), new_text(&token)?))))
}

pub(super) fn name_of_parameter(parameter: &str) -> Option<String> {
    Some(ir::tokens(parameter).last()?.text.to_owned())
}

fn without_numbers(tokens: &[Token]) -> String {
    let is_numbered = |token: &Token| token.kind == TokenKind::Local && token.text[1..].parse::<u32>().is_ok();
    renamed(&ir::joined(tokens), |token| is_numbered(token).then(|| format!("%n.{}", &token.text[1..])))
}

impl Line {
    pub(super) fn new(id: usize, text: String) -> Arc<Line> {
        let tokens: Vec<Token> = ir::tokens(&text).collect();
        let (result, rest) = match &tokens[..] {
            [result, equals, rest @ ..] if equals.text == "=" => (Some(result.text.to_owned()), rest),
            all => (None, all),
        };
        let skipped = usize::from(rest.first().is_some_and(|word| word.text.ends_with("tail")));
        let (opcode, operands) =
            rest[skipped..].split_first().map_or(("", rest), |(word, operands)| (word.text, operands));
        let uses =
            operands.iter().filter(|token| token.kind == TokenKind::Local).map(|token| token.text.to_owned()).collect();
        let ty = result.as_ref().and_then(|_| types::of_result(opcode, operands));
        let (opcode, operands_offset) = (opcode.to_owned(), operands.first().map_or(text.len(), |token| token.offset));
        Arc::new(Line { id, text, result, opcode, uses, ty, operands_offset })
    }

    pub(super) fn operands(&self) -> Vec<Token<'_>> {
        ir::tokens(&self.text[self.operands_offset..]).collect()
    }

    pub(super) fn with_operands(&self, operands: &str) -> Arc<Line> {
        Line::new(self.id, format!("{}{operands}", &self.text[..self.operands_offset]))
    }

    pub(super) fn is_phi(&self) -> bool {
        self.opcode == "phi"
    }

    /// Whether it does more than give its result. Only a call to an intrinsic or to assembly is known not to.
    pub(super) fn has_effect(&self) -> bool {
        let has = |word: &str| self.text.contains(word);
        match self.opcode.as_str() {
            _ if self.result.is_none() => true,
            "call" => !has("@llvm.") && !has(" asm ") || has("sideeffect") || has("atomic"),
            "load" => has("volatile") || has("atomic"),
            opcode => ["atomicrmw", "cmpxchg"].contains(&opcode),
        }
    }
}

impl Function {
    /// `ids` numbers its lines.
    pub(super) fn new(item: &Item, ids: &mut impl Iterator<Item = usize>) -> Function {
        let name = item.name().unwrap_or_default().into();
        let mut function = Function { name, head: without_numbers(item.head()).into(), blocks: Vec::new() };

        // A parameter with no name, and then an entry block with none, have the next number.
        let mut numbered = 0;
        let mut parameters = function.parameters();
        for parameter in parameters.iter_mut().filter(|parameter| *parameter != "...") {
            let has_name = ir::tokens(parameter).skip(1).last().is_some_and(|last| last.kind == TokenKind::Local);
            if !has_name {
                *parameter += &format!(" %n.{numbered}");
            }
            numbered += usize::from(parameter.contains("%n."));
        }
        function.set_parameters(&parameters);

        for statement in item.body() {
            let first = &statement.tokens()[0];
            if first.kind == TokenKind::Label {
                let label = format!("%{}", first.text.trim_end_matches(':'));
                let name = without_numbers(&ir::tokens(&label).collect::<Vec<_>>()).into();
                function.blocks.push(Block { name, lines: Vec::new() });
                continue;
            }
            if function.blocks.is_empty() {
                function.blocks.push(Block { name: format!("%n.{numbered}").into(), lines: Vec::new() });
            }
            let line = Line::new(ids.next().expect("the numbers do not end"), without_numbers(statement.tokens()));
            function.blocks.last_mut().expect("a block was begun").lines.push(line);
        }
        function
    }

    /// The parts of the head before, between and after the parentheses of the parameters.
    pub(super) fn split_head(&self) -> [&str; 3] {
        let tokens: Vec<Token> = ir::tokens(&self.head).collect();
        let open =
            tokens.iter().position(|token| token.kind == TokenKind::Global).map_or(tokens.len(), |name| name + 1);
        let Some([first, .., last]) = tokens.get(open..open + types::bracketed(&tokens[open..])) else {
            return [&self.head, "", ""];
        };
        [&self.head[..first.offset], &self.head[first.span().end..last.offset], &self.head[last.span().end..]]
    }

    pub(super) fn parameters(&self) -> Vec<String> {
        let tokens: Vec<Token> = ir::tokens(self.split_head()[1]).collect();
        types::listed(&tokens).into_iter().map(ir::joined).collect()
    }

    /// Whether inline assembly wants in an SGPR what is computed from a parameter in a VGPR. No compiler can do that,
    /// and llc fails on it just as where it has wrongly put a uniform value in a VGPR.
    pub(super) fn asks_for_divergent_sgpr(&self) -> bool {
        if self.head.contains("amdgpu_kernel") {
            return false;
        }
        let in_vgprs = self.parameters().into_iter().filter(|parameter| !parameter.contains("inreg"));
        self.asks_for_sgpr_from(in_vgprs.filter_map(|parameter| name_of_parameter(&parameter)).collect())
    }

    /// Whether inline assembly wants in an SGPR what is computed from one of these values.
    pub(super) fn asks_for_sgpr_from(&self, mut divergent: FxHashSet<String>) -> bool {
        for line in self.lines() {
            let makes_uniform = ["readfirstlane", "readlane", "ballot"].iter().any(|name| line.text.contains(name));
            if makes_uniform || !line.uses.iter().any(|used| divergent.contains(used)) {
                continue;
            }
            let constraints = line.text.split_once(" asm ").and_then(|(_, rest)| rest.split('"').nth(3));
            if constraints.is_some_and(|list| list.split(',').any(|one| matches!(one, "s" | "=s"))) {
                return true;
            }
            divergent.extend(line.result.clone());
        }
        false
    }

    pub(super) fn set_parameters(&mut self, parameters: &[String]) {
        let [before, _, after] = self.split_head();
        self.head = format!("{before}({}){after}", parameters.join(", ")).into();
    }

    pub(super) fn lines(&self) -> impl DoubleEndedIterator<Item = &Arc<Line>> {
        self.blocks.iter().flat_map(|block| &block.lines)
    }

    pub(super) fn lines_mut(&mut self) -> impl Iterator<Item = &mut Arc<Line>> {
        self.blocks.iter_mut().flat_map(|block| &mut block.lines)
    }

    /// Removes the lines for which `value_of` gives a value, and puts that wherever the result of each is used. It may be
    /// the result of another that goes. Says whether any went.
    pub(super) fn replace(&mut self, mut value_of: impl FnMut(&Line) -> Option<String>) -> bool {
        let (mut values, mut any) = (FxHashMap::default(), false);
        for block in &mut self.blocks {
            block.lines.retain(|line| {
                let Some(value) = value_of(line) else { return true };
                values.extend(line.result.clone().map(|result| (result, value)));
                any = true;
                false
            });
        }
        self.rename(&values);
        any
    }

    pub(super) fn rename(&mut self, names: &FxHashMap<String, String>) {
        // Phis can stand for each other in a circle, and then hold nothing.
        let last_name = |name: &str| {
            let mut chain = std::iter::successors(names.get(name), |name| names.get(*name)).take(names.len());
            let last = chain.by_ref().last()?;
            Some(if names.contains_key(last) { super::ZERO } else { last }.to_owned())
        };
        for line in self.lines_mut().filter(|line| line.uses.iter().any(|name| names.contains_key(name))) {
            *line = Line::new(line.id, renamed(&line.text, |token| last_name(token.text)));
        }
    }

    /// Removes the lines whose results nothing with an effect depends on, and says whether there were any.
    pub(super) fn remove_dead(&mut self) -> bool {
        let mut unreached: FxHashMap<&str, &Line> = self
            .lines()
            .filter(|line| !line.has_effect())
            .filter_map(|line| Some((line.result.as_deref()?, &**line)))
            .collect();
        let mut pending: Vec<&Line> = self.lines().filter(|line| line.has_effect()).map(Arc::as_ref).collect();
        while let Some(line) = pending.pop() {
            pending.extend(line.uses.iter().filter_map(|name| unreached.remove(name.as_str())));
        }
        let dead: rustc_hash::FxHashSet<usize> = unreached.values().map(|line| line.id).collect();
        self.blocks.iter_mut().for_each(|block| block.lines.retain(|line| !dead.contains(&line.id)));
        !dead.is_empty()
    }

    pub(super) fn print(&self, text: &mut String) {
        text.extend([&*self.head, " {\n"]);
        for block in &self.blocks {
            text.extend([&block.name[1..], ":\n"]);
            text.extend(block.lines.iter().flat_map(|line| ["  ", &line.text, "\n"]));
        }
        *text += "}\n";
    }
}
