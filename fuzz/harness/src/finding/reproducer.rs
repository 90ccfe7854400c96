//! A finding's program, under a header that says how to compile it.

use super::Finding;
use crate::error::Result;
use crate::llc::Llc;
use crate::source::Source;
use crate::{quote, stored};
use std::path::Path;

impl Finding {
    /// Writes the program with a line that says how to compile it, whole or not at all.
    pub fn write_reproducer(&self, path: &Path, source: &Source) -> Result<()> {
        stored::write(path, &self.reproducer(source))
    }

    /// For the built-in backend this is a corpus file too.
    pub(crate) fn reproducer(&self, source: &Source) -> String {
        let header = match self.llc {
            Some(_) => format!("{} -o -", self.run_line()),
            None => format!("lanefuzz v1: {}\n{}", quote::shell(&self.arguments()), self.run_line()),
        };
        let sign = source.language.comment();
        let is_header = |line: &&str| {
            line.strip_prefix(sign)
                .is_some_and(|rest| ["RUN:", "lanefuzz v1:"].iter().any(|word| rest.trim_start().starts_with(word)))
        };
        let program = source.text.lines().filter(|line| !is_header(line));
        program.fold(quote::comment(sign, &header), |text, line| text + line + "\n")
    }

    /// The command as lit takes it, for which `%s` is the file and `%%` is a percent sign.
    pub(super) fn run_line(&self) -> String {
        format!("RUN: {}", self.command("%s", &quote::shell(&self.arguments()).replace('%', "%%")))
    }

    /// The command that meets the finding in the reproducer.
    pub(super) fn shell_command(&self) -> String {
        let output = if self.llc.is_some() { " -o -" } else { "" };
        self.command(&self.reproducer_name(), &quote::shell(&self.arguments())) + output
    }

    fn command(&self, file: &str, arguments: &str) -> String {
        match self.llc {
            Some(_) => format!("llc {arguments} {file}"),
            None => format!("lanefuzz check {file} {arguments}"),
        }
    }

    /// Those of llc, or of `lanefuzz check` for the built-in backend.
    fn arguments(&self) -> Vec<String> {
        let (strategy, inputs) = (&self.run.strategy, &self.inputs);
        if self.llc.is_some() {
            return Llc::arguments(strategy);
        }
        let mut words: Vec<String> = self.plant.iter().map(|plant| format!("--plant={plant}")).collect();
        words.extend([format!("--target={}", strategy.target), format!("--function={}", self.function)]);
        words.extend([format!("--seed={}", inputs.seed), format!("--inputs={}", inputs.count), "--".to_owned()]);
        words.extend(strategy.flags.iter().cloned().chain(strategy.flags.is_empty().then(|| "default".to_owned())));
        words
    }
}
