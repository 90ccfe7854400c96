//! A program as text.

use super::{RunLine, limits, pointers, run_line};
use crate::error::{Error, Result};
use crate::text;
use crate::verdict::Edits;
use lanefuzz_isa::Target;
use lanefuzz_mir::{self as mir, Function, Module, ParseError};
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

    /// Reads a `.mir` or `.ll` file.
    pub(crate) fn read_text(path: &Path) -> Result<Source> {
        Source::of_file(path, &Source::read_bytes(path)?)
    }

    /// Those of a file, or of standard input for `-`.
    pub(crate) fn read_bytes(path: &Path) -> Result<Vec<u8>> {
        text::read_at_most(path, limits::MAX_FILE_BYTES)?.ok_or_else(|| limits::too_large(&path.display().to_string()))
    }

    pub(crate) fn check_limits(&self) -> Result<()> {
        limits::check(self)
    }

    /// The program that the file at `path` holds as text.
    pub(crate) fn of_file(path: &Path, bytes: &[u8]) -> Result<Source> {
        let name = path.display().to_string();
        let text = text::decode(bytes);
        if text.contains('\0') {
            return Err(Error::Input(format!("{name}: this is not text; expected a .mir, .ll or .bc file")));
        }

        let has_documents = || text.lines().any(|line| line.starts_with("---") || line.starts_with("name:"));
        if let Some(line) = text.lines().position(is_banner_of_dump)
            && !has_documents()
        {
            return Err(Error::Input(format!(
                "{name}:{}: this is a dump from -print-after or -print-before, which not even llc can read; \
                 `llc -stop-after=PASS -o FILE.mir` writes the MIR at the same point",
                line + 1
            )));
        }

        let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
        let is_mir = extension == "mir" || extension != "ll" && has_documents();
        let source = Source::new(name, if is_mir { Language::Mir } else { Language::Ir }, &text);
        source.check_limits().map(|()| source)
    }

    /// Each comment that has a line to itself, with the number of that line.
    pub(crate) fn comments(&self) -> impl Iterator<Item = (u32, &str)> {
        let lines = (1..).zip(self.text.lines());
        lines.filter_map(|(number, line)| Some((number, line.trim_start().strip_prefix(['#', ';'])?.trim_start())))
    }

    /// The runs of llc that it asks for.
    pub(crate) fn run_lines(&self) -> Vec<RunLine> {
        run_line::all_in(self)
    }

    /// The program that is compiled in its place.
    pub(crate) fn edited(&self, edits: &Edits) -> Source {
        let mut text = edits.substitutions.iter().fold(self.text.clone(), |text, (from, to)| text.replace(from, to));
        if edits.defines_pointers && self.language == Language::Ir {
            text = pointers::defined(&text).unwrap_or(text);
        }
        Source { text, name: self.name.clone(), language: self.language }
    }

    /// The program as a compiler that labels no marker has seen it. Inline assembly with no code then only passes
    /// values on.
    pub(crate) fn without_markers(self) -> Source {
        if self.language != Language::Ir {
            return self;
        }
        let keywords = lanefuzz_ir::tokens(&self.text).filter(|token| token.text == "sideeffect");
        let text = lanefuzz_ir::replaced(&self.text, keywords.map(|token| (token.span(), String::new())));
        Source { text, ..self }
    }

    /// The function whose definition has this line.
    pub(crate) fn function_at(&self, line: u32) -> Option<String> {
        if self.language == Language::Mir {
            let earlier = self.text.lines().take(line as usize);
            let name = earlier.filter_map(|text| text.strip_prefix("name:")).last()?;
            return Some(name.trim().trim_matches(['\'', '"']).to_owned());
        }
        let module = lanefuzz_ir::Module::read(&self.text);
        let function = module.definitions().find(|function| function.tokens().any(|token| token.line == line))?;
        Some(function.name()?.into_owned())
    }

    /// How many instructions it has.
    pub fn instructions(&self) -> usize {
        match self.language {
            Language::Ir => {
                lanefuzz_ir::Module::read(&self.text).definitions().flat_map(|function| function.instructions()).count()
            }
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
        let faults: Vec<String> =
            module.functions.iter().filter_map(|function| self.faults(function, target)).collect();
        if faults.is_empty() { Ok(()) } else { Err(Error::Input(faults.join("\n"))) }
    }

    /// A line for each fault that the verifier finds in one of its functions, if there is any.
    pub(crate) fn faults(&self, function: &Function, target: Target) -> Option<String> {
        let faults = mir::verify(function, target);
        let lines: Vec<String> =
            faults.iter().map(|fault| format!("{}:{}: {fault}", self.name, fault.line.max(1))).collect();
        (!lines.is_empty()).then(|| lines.join("\n"))
    }

    pub(crate) fn syntax_error(&self, error: &ParseError) -> Error {
        Error::Input(format!("{}:{error}", self.name))
    }
}

fn is_banner_of_dump(line: &str) -> bool {
    line.starts_with("# Machine code for function ") && line.contains(':')
}
