//! A finding's program, under a header that says how to compile it.

use super::Finding;
use crate::error::Result;
use crate::program::Source;
use crate::{quote, stored};
use std::path::Path;

impl Finding {
    /// Writes the program with a line that says how to compile it, whole or not at all.
    pub fn write_reproducer(&self, path: &Path, source: &Source) -> Result<()> {
        stored::write(path, &self.reproducer(&self.program(source)))
    }

    /// The program with a line that says how to compile it. Where lanefuzz itself has to run the compiler, this is a corpus file too.
    pub fn reproducer(&self, source: &Source) -> String {
        let header = match self.llc_flags() {
            Some(_) => format!("{} -o -", self.run_line()),
            None => format!("lanefuzz v1: {}\n{}", quote::shell(&self.check_options()), self.run_line()),
        };
        let sign = source.language.comment();
        let is_header = |line: &&str| {
            line.strip_prefix(sign)
                .is_some_and(|rest| ["RUN:", "lanefuzz v1:"].iter().any(|word| rest.trim_start().starts_with(word)))
        };
        let program = source.text.lines().filter(|line| !is_header(line));
        program.fold(quote::comment(sign, &header), |text, line| text + line + "\n")
    }

    /// The flags of llc that meet the finding, if its compiler takes such.
    pub(super) fn llc_flags(&self) -> Option<Vec<String>> {
        self.record().llc_flags(&self.run.strategy)
    }

    /// The command as lit takes it, for which `%s` is the file and `%%` is a percent sign.
    pub(super) fn run_line(&self) -> String {
        let quoted = |words: &[String]| quote::shell(words).replace('%', "%%");
        match self.llc_flags() {
            Some(flags) => format!("RUN: llc {} %s", quoted(&flags)),
            None => format!("RUN: lanefuzz check %s {}", quoted(&self.check_options())),
        }
    }

    /// The command that meets the finding in the reproducer.
    pub(super) fn shell_command(&self) -> String {
        let file = self.reproducer_name();
        match self.record().llvm_command(&self.run.strategy, &file) {
            Some(words) => quote::shell(&words),
            None => format!("lanefuzz check {file} {}", quote::shell(&self.check_options())),
        }
    }

    /// The options of `lanefuzz check` that meet the finding.
    fn check_options(&self) -> Vec<String> {
        let record = self.record();
        let strategy = &self.run.strategy;
        let mut words = record.check_options();
        words.extend([format!("--target={}", strategy.target), format!("--function={}", self.function)]);
        words.extend([format!("--seed={}", self.inputs.seed), format!("--inputs={}", self.inputs.count)]);
        words.push("--".to_owned());
        words.extend(record.check_flags(strategy));
        words
    }
}
