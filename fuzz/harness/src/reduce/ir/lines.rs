//! LLVM IR as lines of text. Edits know only names, so some make no sense, and llc then rejects them.

use crate::compiler::Unit;
use crate::reduce::test::prefix;
use crate::reduce::{Edit, Kind, Program, parts};
use crate::source::{Language, Source};
use rustc_hash::FxHashSet;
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

#[derive(Clone)]
struct Line {
    /// Its position in the original, by which edits name it.
    id: usize,
    /// The position in the original of its function's first line, if it is part of a function.
    function: Option<usize>,
    text: Arc<str>,
}

/// The text, cut before and after each name that starts with `%` or `@`.
fn pieces(text: &str) -> impl Iterator<Item = &str> {
    let mut rest = text;
    std::iter::from_fn(move || {
        let after_first = rest.chars().next()?.len_utf8();
        let is_name = rest.starts_with(['%', '@']);
        let ends =
            |c: char| if is_name { !c.is_ascii_alphanumeric() && !"._$-".contains(c) } else { c == '%' || c == '@' };
        let piece;
        (piece, rest) = rest.split_at(rest[after_first..].find(ends).map_or(rest.len(), |end| after_first + end));
        Some(piece)
    })
}

fn renamed(text: &str, new_name: impl Fn(&str) -> Option<String>) -> String {
    pieces(text).map(|piece| new_name(piece).unwrap_or_else(|| piece.to_owned())).collect()
}

impl Line {
    fn result(&self) -> Option<&str> {
        self.text
            .trim_start()
            .split_once(" = ")
            .map(|(name, _)| name)
            .filter(|name| name.starts_with('%') && !name.contains(' '))
    }

    fn operation(&self) -> &str {
        let mut words = self.text.split_whitespace();
        words.nth(if self.result().is_some() { 2 } else { 0 }).unwrap_or_default()
    }

    fn is_instruction(&self) -> bool {
        self.function.is_some() && self.text.starts_with([' ', '\t'])
    }

    /// Whether it must stay for its block to be whole, or is a part of a `switch`.
    fn is_structural(&self) -> bool {
        !self.is_instruction()
            || self.text.contains("label %")
            || matches!(self.operation(), "ret" | "unreachable" | "]")
    }

    /// The function that it begins or declares.
    fn function_name(&self) -> Option<&str> {
        let is_head = self.text.starts_with("define") || self.text.starts_with("declare");
        pieces(&self.text).find(|piece| is_head && piece.starts_with('@'))
    }
}

impl Lines {
    pub(super) fn new(source: &Source, entry: &str) -> Lines {
        let mut function = None;
        let line = |(id, text): (usize, &str)| {
            function = if text.starts_with("define") { Some(id) } else { function };
            let line = Line { id, function, text: text.into() };
            function = function.filter(|_| !text.trim_end().ends_with('}') || line.is_instruction());
            line
        };
        let is_code = |(_, text): &(usize, &str)| !text.trim().is_empty() && !text.trim_start().starts_with(';');
        let lines = source.text.lines().enumerate().filter(is_code).map(line).collect();
        Lines { lines, names: Arc::new((source.name.clone(), entry.to_owned())) }
    }

    /// Removes a line, and puts `value` wherever its result is used.
    fn replace(&mut self, id: usize, value: &str) -> Option<()> {
        let removed = self.lines.remove(self.lines.iter().position(|line| line.id == id)?);
        let Some(result) = removed.result() else { return Some(()) };
        for line in self.lines.iter_mut().filter(|line| line.function == removed.function && line.text.contains(result))
        {
            line.text = renamed(&line.text, |name| (name == result).then(|| value.to_owned())).into();
        }
        Some(())
    }

    /// The lines of `ids`, and those that use their results, as far as they may go.
    fn with_users(&self, ids: &[usize]) -> Vec<usize> {
        let mut lost = FxHashSet::default();
        let is_lost = |line: &&Line| {
            let uses_lost = line.operation() != "phi"
                && pieces(&line.text).any(|name| lost.contains(&(line.function, name.to_owned())));
            let is_lost = !line.is_structural() && (ids.contains(&line.id) || uses_lost);
            lost.extend(line.result().filter(|_| is_lost).map(|result| (line.function, result.to_owned())));
            is_lost
        };
        self.lines.iter().filter(is_lost).map(|line| line.id).collect()
    }

    fn removable(&self) -> Vec<usize> {
        self.lines.iter().filter(|line| !line.is_structural()).map(|line| line.id).collect()
    }

    fn remove_unused_functions(&mut self) {
        let is_used = |lines: &[Line], head: &Line, name: &str| {
            let mut others = lines
                .iter()
                .filter(|line| line.id != head.id && (line.function.is_none() || line.function != head.function));
            name[1..] == self.names.1
                || name == "@"
                || others.any(|line| line.text.contains(name) && pieces(&line.text).any(|piece| piece == name))
        };
        while let Some(head) =
            self.lines.iter().find(|line| line.function_name().is_some_and(|name| !is_used(&self.lines, line, name)))
        {
            let id = head.id;
            self.lines.retain(|line| line.id != id && line.function != Some(id));
        }
    }
}

/// Removes runs of instructions with all that uses them.
fn removals(program: &Lines) -> Vec<Edit<Lines>> {
    let remove = |ids: Vec<usize>| -> Edit<Lines> {
        Box::new(move |program| {
            program.with_users(&ids).into_iter().rev().filter_map(|id| program.replace(id, ZERO)).last()
        })
    };
    parts(&program.removable()).map(remove).collect()
}

/// Lets the users of a result read its first operand, or else zero.
fn simplifications(program: &Lines) -> Vec<Edit<Lines>> {
    let simplify = |(id, forwards): (usize, bool)| -> Edit<Lines> {
        Box::new(move |program| {
            let line = program.lines.iter().find(|line| line.id == id && line.result().is_some())?;
            let source = pieces(&line.text).filter(|piece| piece.starts_with('%')).nth(1);
            let value =
                if forwards { source.filter(|_| SAME_TYPE.contains(&line.operation()))? } else { ZERO }.to_owned();
            program.replace(id, &value)
        })
    };
    program.removable().into_iter().rev().flat_map(|id| [(id, true), (id, false)]).map(simplify).collect()
}

impl Program for Lines {
    const CUTTING: &'static [&'static [Kind<Lines>]] = &[&[removals], &[simplifications]];
    const POLISHING: &'static [&'static [Kind<Lines>]] = &[];

    fn size(&self) -> Vec<u64> {
        vec![self.lines.iter().filter(|line| line.is_instruction()).count() as u64]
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
        let (mut text, mut shared) = (String::new(), FxHashSet::default());
        for (position, program) in programs.iter().enumerate() {
            let defined: Vec<&str> =
                program.lines.iter().filter(|line| line.function.is_some()).filter_map(Line::function_name).collect();
            // A name in quotes cannot take a prefix, and variables have addresses that depend on the rest of the module.
            if defined.contains(&"@") || program.lines.iter().any(|line| line.text.starts_with('@')) {
                return None;
            }
            for line in program.lines.iter().filter(|line| line.function.is_some() || shared.insert(line.id)) {
                text += &renamed(&line.text, |name| {
                    defined.contains(&name).then(|| format!("@{}{}", prefix(position), &name[1..]))
                });
                text.push('\n');
            }
        }
        Unit::parse(&Source::new(&programs.first()?.names.0, Language::Ir, &text)).ok()
    }
}
