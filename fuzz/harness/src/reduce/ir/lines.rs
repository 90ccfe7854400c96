//! LLVM IR as lines of text. Edits know only names, so some make no sense, and llc then rejects them.

use super::line_of;
use crate::program::{Language, Source, Unit};
use crate::reduce::test::prefix;
use crate::reduce::{Edit, Kind, Program, large_parts, parts};
use lanefuzz_ir::{self as ir, Item, ItemKind, Statement, Token, TokenKind};
use rustc_hash::{FxHashMap, FxHashSet};
use std::sync::Arc;

/// A constant of every type.
const ZERO: &str = "zeroinitializer";
/// The operations whose result has the type of their first operand.
const SAME_TYPE: [&str; 14] =
    ["add", "sub", "mul", "and", "or", "xor", "shl", "lshr", "ashr", "fadd", "fsub", "fmul", "freeze", "insertelement"];

#[derive(Clone)]
pub(super) struct Lines {
    lines: Vec<Line>,
    /// The name of the file and of the function under test.
    names: Arc<(String, String)>,
}

/// A statement, the head of an item, or the brace that ends a function.
#[derive(Clone)]
struct Line {
    /// Its position in the original, by which edits name it.
    id: usize,
    /// The `id` of its function's head, if it is part of a definition.
    function: Option<usize>,
    role: Role,
    text: Arc<str>,
}

#[derive(Clone)]
enum Role {
    /// It defines or declares the function of this name.
    Head(Arc<str>),
    /// It defines a variable or an alias.
    Global,
    Instruction {
        result: Option<Arc<str>>,
        opcode: Arc<str>,
        is_terminator: bool,
    },
    Other,
}

/// `text` with each token replaced for which `new_text` has another.
fn renamed(text: &str, new_text: impl Fn(&Token) -> Option<String>) -> String {
    ir::replaced(text, ir::tokens(text).filter_map(|token| Some((token.span(), new_text(&token)?))))
}

impl Role {
    fn of_item(item: &Item) -> Role {
        match (item.kind(), item.name()) {
            (ItemKind::Definition | ItemKind::Declaration, Some(name)) => Role::Head(name.into()),
            (ItemKind::Global, _) => Role::Global,
            _ => Role::Other,
        }
    }

    fn of_statement(statement: &Statement) -> Role {
        if !statement.is_instruction() {
            return Role::Other;
        }
        Role::Instruction {
            result: statement.result().map(|result| result.text.into()),
            opcode: statement.opcode().into(),
            is_terminator: statement.is_terminator(),
        }
    }
}

impl Line {
    fn result(&self) -> Option<&str> {
        if let Role::Instruction { result, .. } = &self.role { result.as_deref() } else { None }
    }

    fn opcode(&self) -> Option<&str> {
        if let Role::Instruction { opcode, .. } = &self.role { Some(opcode) } else { None }
    }

    /// Its first operand with a name, if that has the type of its result.
    fn first_operand(&self) -> Option<&str> {
        self.result().filter(|_| self.opcode().is_some_and(|opcode| SAME_TYPE.contains(&opcode)))?;
        Some(self.tokens(TokenKind::Local).nth(1)?.text)
    }

    /// Whether its block is still whole without it.
    fn is_removable(&self) -> bool {
        matches!(self.role, Role::Instruction { is_terminator: false, .. })
    }

    /// The function that it begins or declares.
    fn function_name(&self) -> Option<&str> {
        if let Role::Head(name) = &self.role { Some(name) } else { None }
    }

    fn tokens(&self, kind: TokenKind) -> impl Iterator<Item = Token<'_>> {
        ir::tokens(&self.text).filter(move |token| token.kind == kind)
    }
}

impl Lines {
    pub(super) fn new(source: &Source, entry: &str) -> Lines {
        let mut lines: Vec<Line> = Vec::new();
        for item in ir::Module::read(&source.text).items() {
            let function = (item.kind() == ItemKind::Definition).then_some(lines.len());
            let mut push = |role, text: String| lines.push(Line { id: lines.len(), function, role, text: text.into() });
            if function.is_none() {
                push(Role::of_item(item), ir::joined(item.head()));
                continue;
            }
            push(Role::of_item(item), ir::joined(item.head()) + " {");
            for statement in item.body() {
                push(Role::of_statement(statement), line_of(statement));
            }
            push(Role::Other, "}".to_owned());
        }
        Lines { lines, names: Arc::new((source.name.clone(), entry.to_owned())) }
    }

    /// Removes lines, and puts a value wherever the result of each is used. That may be the result of an earlier one.
    fn replace(&mut self, values: &FxHashMap<usize, String>) -> Option<()> {
        let mut new_names: FxHashMap<(Option<usize>, String), String> = FxHashMap::default();
        let before = self.lines.len();
        for line in self.lines.extract_if(.., |line| values.contains_key(&line.id)) {
            let value = &values[&line.id];
            let value = new_names.get(&(line.function, value.clone())).unwrap_or(value).clone();
            new_names.extend(line.result().map(|result| ((line.function, result.to_owned()), value)));
        }
        for line in self.lines.iter_mut().filter(|line| line.text.contains('%')) {
            let function = line.function;
            let new_name = |token: &Token| match token.kind {
                TokenKind::Local => new_names.get(&(function, token.text.to_owned())).cloned(),
                _ => None,
            };
            line.text = renamed(&line.text, new_name).into();
        }
        (self.lines.len() < before).then_some(())
    }

    /// The lines of `ids`, and those that use their results, as far as they may go.
    fn with_users(&self, ids: &[usize]) -> Vec<usize> {
        let ids: FxHashSet<usize> = ids.iter().copied().collect();
        let mut lost_results = FxHashSet::default();
        let mut lost_lines = Vec::new();
        for line in self.lines.iter().filter(|line| line.is_removable()) {
            // A phi does as well with a constant, and its loop would take much else with it.
            let uses_lost = line.opcode() != Some("phi")
                && line.tokens(TokenKind::Local).any(|name| lost_results.contains(&(line.function, name.text)));
            if uses_lost || ids.contains(&line.id) {
                lost_results.extend(line.result().map(|result| (line.function, result)));
                lost_lines.push(line.id);
            }
        }
        lost_lines
    }

    fn removable(&self) -> Vec<usize> {
        self.lines.iter().filter(|line| line.is_removable()).map(|line| line.id).collect()
    }

    fn remove_unused_functions(&mut self) {
        let is_used = |lines: &[Line], head: &Line, name: &str| {
            let is_outside = |line: &&Line| line.id != head.id && line.function != Some(head.id);
            let mut others = lines.iter().filter(is_outside).filter(|line| line.text.contains('@'));
            name == self.names.1 || others.any(|line| line.tokens(TokenKind::Global).any(|token| token.value() == name))
        };
        while let Some(head) =
            self.lines.iter().find(|line| line.function_name().is_some_and(|name| !is_used(&self.lines, line, name)))
        {
            let id = head.id;
            self.lines.retain(|line| line.id != id && line.function != Some(id));
        }
    }
}

/// Removes a run of instructions with all that uses them.
fn removal(ids: Vec<usize>) -> Edit<Lines> {
    Box::new(move |program| {
        program.replace(&program.with_users(&ids).into_iter().map(|id| (id, ZERO.to_owned())).collect())
    })
}

/// Lets the users of each result of a run read its first operand.
fn shortcut(ids: Vec<usize>) -> Edit<Lines> {
    let ids: FxHashSet<usize> = ids.into_iter().collect();
    Box::new(move |program| {
        let lines = program.lines.iter().filter(|line| ids.contains(&line.id));
        let values = lines.filter_map(|line| Some((line.id, line.first_operand()?.to_owned()))).collect();
        program.replace(&values)
    })
}

fn removals(program: &Lines) -> Vec<Edit<Lines>> {
    parts(&program.removable()).map(removal).collect()
}

fn large_removals(program: &Lines) -> Vec<Edit<Lines>> {
    large_parts(&program.removable()).map(removal).collect()
}

fn large_shortcuts(program: &Lines) -> Vec<Edit<Lines>> {
    large_parts(&program.removable()).map(shortcut).collect()
}

/// Lets the users of a result read its first operand, or else zero.
fn simplifications(program: &Lines) -> Vec<Edit<Lines>> {
    let zero = |id: usize| -> Edit<Lines> {
        Box::new(move |program| program.replace(&[(id, ZERO.to_owned())].into_iter().collect()))
    };
    let results = program.lines.iter().rev().filter(|line| line.is_removable() && line.result().is_some());
    results.flat_map(|line| [shortcut(vec![line.id]), zero(line.id)]).collect()
}

impl Program for Lines {
    const THINNING: &'static [&'static [Kind<Lines>]] = &[&[large_removals], &[large_shortcuts]];
    const CUTTING: &'static [&'static [Kind<Lines>]] = &[&[removals], &[simplifications]];
    const POLISHING: &'static [&'static [Kind<Lines>]] = &[];

    fn size(&self) -> Vec<u64> {
        vec![self.lines.iter().filter(|line| line.opcode().is_some()).count() as u64]
    }

    fn edited(&self, edit: &Edit<Lines>) -> Option<Lines> {
        let mut program = self.clone();
        edit(&mut program)?;
        program.remove_unused_functions();
        Some(program)
    }

    fn source(&self) -> Source {
        Source::new(
            &self.names.0,
            Language::Ir,
            &self.lines.iter().flat_map(|line| [&line.text, "\n"]).collect::<String>(),
        )
    }

    fn unit(&self) -> Option<Unit> {
        Unit::parse(&self.source()).ok()
    }

    fn link(programs: &[&Lines]) -> Option<Unit> {
        let mut text = String::new();
        let mut shared = FxHashSet::default();
        for (position, program) in programs.iter().enumerate() {
            let defined: Vec<&str> =
                program.lines.iter().filter(|line| line.function.is_some()).filter_map(Line::function_name).collect();
            // Variables have addresses that depend on the rest of the module.
            if program.lines.iter().any(|line| matches!(line.role, Role::Global)) {
                return None;
            }
            for line in program.lines.iter().filter(|line| line.function.is_some() || shared.insert(line.id)) {
                text += &renamed(&line.text, |token| {
                    if token.kind != TokenKind::Global || !defined.contains(&&*token.value()) {
                        return None;
                    }
                    let (sign, name) = token.text.split_at(if token.text.starts_with("@\"") { 2 } else { 1 });
                    Some(format!("{sign}{}{name}", prefix(position)))
                });
                text.push('\n');
            }
        }
        Unit::parse(&Source::new(&programs.first()?.names.0, Language::Ir, &text)).ok()
    }
}
