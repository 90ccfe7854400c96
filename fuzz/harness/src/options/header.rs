//! The lines `# lanefuzz v1: ..` of a corpus file, each of which is one way to check it.

use super::CheckArgs;
use crate::check::CheckOptions;
use crate::compiler::Trust;
use crate::error::{Error, Result};
use crate::program::{Source, flags};
use clap::Parser;
use std::path::Path;

const START: &str = "lanefuzz v";

/// One way to check a corpus file.
#[derive(Debug)]
pub struct Header {
    /// The file and the line, as messages give them.
    place: String,
    text: String,
    words: Words,
}

#[derive(Debug, Parser)]
#[command(name = "lanefuzz v1:", no_binary_name = true)]
struct Words {
    #[arg(long)]
    expect: Option<String>,
    #[command(flatten)]
    check: CheckArgs,
}

impl Header {
    /// The headers of `source`. A file with none has one with no options: it must be clean under every strategy of the
    /// built-in backend.
    pub fn all_in(source: &Source) -> Result<Vec<Header>> {
        let mut lines: Vec<(u32, &str)> =
            source.comments().filter_map(|(number, comment)| Some((number, comment.strip_prefix(START)?))).collect();
        if lines.is_empty() {
            lines.push((1, "1:"));
        }
        lines.into_iter().map(|(number, line)| Header::parse(format!("{}:{number}", source.name), line)).collect()
    }

    /// `line` starts with the version.
    fn parse(place: String, line: &str) -> Result<Header> {
        let text = line.strip_prefix("1:").ok_or_else(|| error_at(&place, "this header needs a later lanefuzz"))?;
        let words = shlex::split(text).ok_or_else(|| error_at(&place, "a quote is not closed"))?;
        let words = Words::try_parse_from(words).map_err(|error| error_at(&place, &error.to_string()))?;
        Ok(Header { place, text: text.trim().to_owned(), words })
    }

    /// Its options, as they are written.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The start of the signature, where the compiler is known to fail.
    pub fn expected(&self) -> Option<&str> {
        self.words.expect.as_deref()
    }

    /// Readies a header that may be a stranger's, as [`Finding::admit`](crate::Finding::admit) does. `llc` takes the place
    /// of the one that it names.
    pub fn admit(&mut self, trust: &Trust, llc: Option<&Path>) -> Result<Option<String>> {
        let CheckArgs { compiler, flags: given, .. } = &mut self.words.check;
        let named = if llc.is_some() { None } else { compiler.llc.as_ref() };
        let allowed = compiler.command.iter().try_for_each(|line| trust.allow_command(line));
        let allowed = allowed
            .and_then(|()| named.into_iter().chain(&compiler.baseline).try_for_each(|path| trust.allow_program(path)));
        allowed.map_err(|error| error_at(&self.place, &error.to_string()))?;

        if let (Some(named), Some(llc)) = (&mut compiler.llc, llc) {
            llc.clone_into(named);
        }
        let dropped = if trust.is_full() { Vec::new() } else { flags::remove_harmful(given) };
        if given.is_empty() && !dropped.is_empty() {
            // With no flags at all, it would be checked under every strategy.
            given.push("-O2".to_owned());
        }
        Ok(flags::note(&dropped).map(|note| format!("{}: {note}", self.place)))
    }

    /// Opens the compilers that it names.
    pub fn options(&self) -> Result<CheckOptions> {
        self.words.check.options().map_err(|error| error_at(&self.place, &error.to_string()))
    }
}

/// The parser of options follows its message with hints for a terminal.
fn error_at(place: &str, cause: &str) -> Error {
    Error::Input(format!("{place}: {}", cause.trim_start_matches("error: ").lines().next().unwrap_or_default()))
}
