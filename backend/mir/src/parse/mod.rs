//! Reads `.mir` text.

mod asm;
mod body;
mod cursor;
mod float;
mod header;
mod instr;
mod ir;
mod ir_global;
mod ir_type;
mod memory;
mod operand;
mod scope;
mod yaml;

use crate::{Function, Module};
use cursor::Line;
use lanefuzz_ir::ItemKind;
use std::sync::Arc;

/// Text that is not MIR, or not MIR that this crate knows.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{line}:{column}: {message}")]
#[non_exhaustive]
pub struct ParseError {
    /// The line, from 1.
    pub line: u32,
    /// The column, from 1.
    pub column: u32,
    /// What is wrong.
    pub message: String,
    /// Whether the text may well be valid, and only uses an opcode or operand that this crate lacks.
    pub unsupported: bool,
}

impl ParseError {
    fn new(line: u32, column: u32, message: impl Into<String>) -> ParseError {
        ParseError { line, column, message: message.into(), unsupported: false }
    }
}

type Result<T> = std::result::Result<T, ParseError>;

/// The result of [`parse_each`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Parsed {
    /// The functions that were read.
    pub module: Module,
    /// The name of each other function, and why it was not.
    pub rejected: Vec<(String, ParseError)>,
}

/// Parses a `.mir` file, stopping at the first error.
pub fn parse(text: &str) -> Result<Module> {
    let Parsed { module, rejected } = parse_each(text)?;
    rejected.into_iter().next().map_or(Ok(module), |(_, error)| Err(error))
}

/// Parses a `.mir` file. A function with an error in it is set aside, and the others are still read.
pub fn parse_each(text: &str) -> Result<Parsed> {
    let mut parsed = Parsed { module: Module::default(), rejected: Vec::new() };
    let lines = lines(text);
    for (index, (marker, document)) in documents(&lines).into_iter().enumerate() {
        if index == 0 && marker.trim_start_matches('-').trim_start().starts_with('|') {
            // A comment of YAML starts at the margin, and is no part of the IR.
            let lines = document.iter().map(|line| if line.text.starts_with('#') { "" } else { line.text });
            let section = lines.collect::<Vec<_>>().join("\n");
            parsed.module = ir::parse(&lanefuzz_ir::Module::read(&section), document[0].number)?;
            parsed.module.ir = Some(unindent(document).into());
        } else {
            add_function(&mut parsed, document)?;
        }
    }
    if parsed.module.functions.is_empty() && parsed.rejected.is_empty() {
        return Err(ParseError::new(
            1,
            1,
            "no machine function here: expected a `---` document with `name:` and `body:`",
        ));
    }
    Ok(parsed)
}

/// Reads the signatures and globals of LLVM IR text. Every function, defined or not, is a declaration of the result.
pub fn parse_ir(text: &str) -> Result<Module> {
    ir::parse(&lanefuzz_ir::Module::read(text), 1)
}

/// Like [`parse_ir`], but each function that the IR defines is a function of the result, with no blocks.
pub fn parse_ir_functions(ir: &lanefuzz_ir::Module) -> Result<Module> {
    let mut module = ir::parse(ir, 1)?;
    let heads = ir.items().iter().filter(|item| matches!(item.kind(), ItemKind::Definition | ItemKind::Declaration));
    for (head, (name, signature)) in heads.zip(std::mem::take(&mut module.declarations)) {
        if head.kind() == ItemKind::Definition {
            module.functions.push(Function { signature: Arc::new(signature), ..Function::new(name) });
        } else {
            module.declarations.push((name, signature));
        }
    }
    Ok(module)
}

fn lines(text: &str) -> Vec<Line<'_>> {
    let text = text.strip_prefix('\u{feff}').unwrap_or(text);
    (1..).zip(text.lines()).map(|(number, text)| Line { number, text }).collect()
}

/// Splits at `---` and `...`, and gives each document that holds more than comments with its opening line.
fn documents<'a, 't>(lines: &'a [Line<'t>]) -> Vec<(&'t str, &'a [Line<'t>])> {
    let is_marker = |line: &Line| line.text.starts_with("---") || line.text.starts_with("...");
    let with_marker =
        |chunk: &'a [Line<'t>]| if is_marker(&chunk[0]) { (chunk[0].text, &chunk[1..]) } else { ("", chunk) };
    let chunks = lines.chunk_by(|_, next| !is_marker(next)).map(with_marker);
    chunks.filter(|(_, document)| !document.iter().all(Line::is_blank_in_yaml)).collect()
}

fn unindent(document: &[Line]) -> String {
    let content = || document.iter().filter(|line| !line.text.starts_with('#'));
    let indent = content().find(|line| !line.text.trim().is_empty()).map_or(0, Line::indent);
    content().flat_map(|line| [&line.text[line.indent().min(indent)..], "\n"]).collect()
}

fn add_function(parsed: &mut Parsed, document: &[Line]) -> Result<()> {
    let (header_lines, body_lines) = split_body(document);
    let header = header::Header::parse(&header_lines, document[0].number)?;
    let module = &mut parsed.module;
    if module.function(&header.name).is_some() {
        return Err(ParseError::new(document[0].number, 1, format!("a second function named `{}`", header.name)));
    }
    let mut function = Function::new(header.name.clone());
    let declared = module.declarations.iter().position(|(name, _)| *name == function.name);
    let mut scope = scope::Scope::new(&mut function);
    match header.apply(&mut scope).and_then(|()| body::parse(&mut scope, body_lines, document[0].number)) {
        Ok(()) => {
            function.signature =
                Arc::new(declared.map(|index| module.declarations.remove(index).1).unwrap_or_default());
            module.functions.push(function);
        }
        Err(error) => parsed.rejected.push((function.name, error)),
    }
    Ok(())
}

/// Takes the block scalar under `body:` out of a document. It has a syntax of its own, and may be indented by tabs.
fn split_body<'a, 't>(document: &'a [Line<'t>]) -> (Vec<Line<'t>>, &'a [Line<'t>]) {
    let is_body_key = |line: &Line| {
        line.text.trim_start().strip_prefix("body").is_some_and(|rest| rest.trim_start().starts_with(':'))
    };
    let Some(key) = document.iter().position(is_body_key) else { return (document.to_vec(), &[]) };
    let rest = &document[key + 1..];
    let inside = |line: &&Line| line.is_blank_in_yaml() || line.indent() > document[key].indent();
    let (body, after) = rest.split_at(rest.iter().take_while(inside).count());
    ([&document[..key], after].concat(), body)
}
