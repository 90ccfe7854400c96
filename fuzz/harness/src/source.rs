//! A program as text.

use crate::error::{Error, Result};
use crate::llc::Llc;
use lanefuzz_isa::Target;
use lanefuzz_mir::{self as mir, Module, ParseError};
use serde::{Deserialize, Serialize};
use std::path::Path;

/// The language of a [`Source`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Language {
    /// Machine IR.
    Mir,
    /// LLVM IR.
    Ir,
}

impl Language {
    /// The extension of its files.
    pub fn extension(self) -> &'static str {
        if self == Language::Mir { "mir" } else { "ll" }
    }

    /// What starts a comment.
    pub(crate) fn comment(self) -> char {
        if self == Language::Mir { '#' } else { ';' }
    }
}

/// A program, with the name that messages call it by.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Source {
    /// The name, usually a path.
    pub name: String,
    /// The language.
    pub language: Language,
    /// The text, with `\n` line ends and no byte order mark.
    pub text: String,
}

impl Source {
    /// A program that is already in memory.
    pub fn new(name: impl Into<String>, language: Language, text: &str) -> Source {
        Source { name: name.into(), language, text: text.trim_start_matches('\u{feff}').replace("\r\n", "\n") }
    }

    pub(crate) fn of_module(name: &str, module: &Module) -> Source {
        Source { name: name.to_owned(), language: Language::Mir, text: mir::print(module) }
    }

    /// Reads a `.mir`, `.ll` or `.bc` file. Bitcode needs `llc`, to find the `llvm-dis` beside it.
    pub fn read(path: &Path, llc: Option<&Llc>) -> Result<Source> {
        let (name, mut bytes) = (path.display().to_string(), std::fs::read(path).map_err(Error::file(path))?);
        let is_bitcode = bytes.starts_with(b"BC\xc0\xde");
        if is_bitcode {
            let llc = llc.ok_or_else(|| Error::Usage(format!("{name}: this is LLVM bitcode, which needs --llc")))?;
            bytes = llc.disassemble(&bytes).map_err(|why| Error::Input(format!("{name}: {why}")))?;
        }
        let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
        if text.contains('\0') {
            return Err(Error::Input(format!("{name}: this is not text; expected a .mir, .ll or .bc file")));
        }
        let is_ir =
            match path.extension().and_then(|extension| extension.to_str()).map(str::to_ascii_lowercase).as_deref() {
                Some("mir") => false,
                Some("ll") => true,
                _ => is_bitcode || !text.lines().any(|line| line.starts_with("---") || line.starts_with("name:")),
            };
        Ok(Source::new(name, if is_ir { Language::Ir } else { Language::Mir }, &text))
    }

    /// How many instructions it has. Those of LLVM IR are counted by their indented lines.
    pub fn instructions(&self) -> usize {
        let is_code = |line: &&str| {
            line.starts_with([' ', '\t']) && !line.trim_start().starts_with(';') && !line.trim().is_empty()
        };
        match self.language {
            Language::Ir => self.text.lines().filter(is_code).count(),
            Language::Mir => mir::parse_each(&self.text)
                .map_or(0, |parsed| parsed.module.functions.iter().map(|function| function.instrs().count()).sum()),
        }
    }

    /// The program as MIR that verifies on `target`.
    pub fn parse_mir(&self, target: Target) -> Result<Module> {
        if self.language != Language::Mir {
            return Err(Error::Usage(format!("{}: the built-in backend takes MIR; LLVM IR needs --llc", self.name)));
        }
        let module = mir::parse(&self.text).map_err(|error| self.syntax_error(&error))?;
        self.verify(&module, target).map(|()| module)
    }

    pub(crate) fn verify(&self, module: &Module, target: Target) -> Result<()> {
        let faults = module.functions.iter().flat_map(|function| mir::verify(function, target));
        let messages: Vec<String> =
            faults.map(|fault| format!("{}:{}: {fault}", self.name, fault.line.max(1))).collect();
        if messages.is_empty() { Ok(()) } else { Err(Error::Input(messages.join("\n"))) }
    }

    pub(crate) fn syntax_error(&self, error: &ParseError) -> Error {
        Error::Input(format!("{}:{error}", self.name))
    }
}
