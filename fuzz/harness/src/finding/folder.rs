//! The files of a finding's folder.

use super::{FORMAT, Finding, diff, issue, lit};
use crate::compiler::Compiler;
use crate::error::Result;
use crate::program::{Language, Source, Unit};
use crate::verdict::WrongValue;
use crate::{stored, text};
use std::fs;
use std::path::{Path, PathBuf};

const RECORD: &str = "finding.json";
const ASSEMBLY: &str = "repro.s";
const DIFF: &str = "assembly.diff";
/// How many strategies are tried in search of one that passes. A program that is not reduced is slow to compile.
const TRIES: usize = 24;
const TRIES_UNREDUCED: usize = 3;

impl Finding {
    /// Whether `folder` holds a finding.
    pub fn is_in(folder: &Path) -> bool {
        stored::file_in(folder, RECORD).is_file()
    }

    /// Reads the finding in `folder`, and its program.
    pub fn load(folder: &Path) -> Result<(Finding, Source)> {
        let finding: Finding = stored::read(&stored::file_in(folder, RECORD), FORMAT)?;
        let source = Source::read_text(&stored::file_in(folder, finding.reproducer_name()))?;
        Ok((finding, source))
    }

    /// The name of its folder, which needs no quoting or escaping.
    pub(crate) fn folder_name(&self) -> String {
        self.signature.chars().map(|c| if c.is_ascii_alphanumeric() || c == '-' { c } else { '_' }).take(160).collect()
    }

    pub(crate) fn reproducer_name(&self) -> String {
        format!("repro.{}", self.language.extension())
    }

    /// Writes the folder whole or not at all, in place of any finding that is there. `original` is the program before
    /// it was reduced to `source`.
    pub fn save(&self, folder: &Path, source: &Source, original: Option<&Source>, compiler: &Compiler) -> Result<()> {
        // The files are for the compiler to read as they stand.
        let source = &compiler.respelled(&self.program(source), self.run.strategy.target);
        let assembly = match Unit::parse(source) {
            Ok(unit) if self.kind.is_wrong_code() => compiler.under_test().assembly(&unit, &self.run.strategy),
            _ => None,
        };
        let diff = original.and(assembly.as_deref()).and_then(|code| diff::find(self, source, compiler, code, TRIES));
        let extension = source.language.extension();
        let files = [
            (self.reproducer_name(), Some(self.reproducer(source))),
            (format!("original.{extension}"), original.map(|original| original.text.clone())),
            (format!("lit-test.{extension}"), Some(lit::test(self, source, compiler))),
            ("issue.md".to_owned(), Some(issue::draft(self, source, diff.as_deref()))),
            ("explanation.txt".to_owned(), Some(self.explanation())),
            (ASSEMBLY.to_owned(), assembly),
            (DIFF.to_owned(), diff),
            (RECORD.to_owned(), Some(stored::json(self))),
        ];
        let files: Vec<(String, String)> = files.into_iter().filter_map(|(name, text)| Some((name, text?))).collect();
        let is_replacing = Finding::is_in(folder);
        stored::write_folder(folder, &files)?;
        let stale = optional_files().filter(|name| is_replacing && files.iter().all(|(written, _)| written != name));
        stale.for_each(|name| drop(fs::remove_file(folder.join(name))));
        Ok(())
    }

    /// Saves it as it stands, with its diff, in a folder of `parent` that is named for its cause. Gives that folder.
    pub fn save_in(&self, parent: &Path, source: &Source, compiler: &Compiler) -> Result<PathBuf> {
        let folder = parent.join(self.folder_name());
        self.save(&folder, source, None, compiler)?;
        Finding::add_diff(&folder, compiler).map(|()| folder)
    }

    /// Copies the finding in one folder to another, in place of any that is there.
    pub(crate) fn copy(from: &Path, to: &Path) -> Result<()> {
        stored::copy_folder(from, to)?;
        let stale = optional_files().filter(|name| !stored::file_in(from, name).exists());
        stale.for_each(|name| drop(fs::remove_file(to.join(name))));
        Ok(())
    }

    /// The diff of the assembly in a finding's folder, if it has one.
    pub(crate) fn diff_in(folder: &Path) -> Option<String> {
        text::read(&stored::file_in(folder, DIFF)).ok()
    }

    /// Adds the diff to a finding that was saved without being reduced, and will stay so.
    pub(crate) fn add_diff(folder: &Path, compiler: &Compiler) -> Result<()> {
        if folder.join(DIFF).exists() {
            return Ok(());
        }
        let (finding, source) = Finding::load(folder)?;
        let assembly = text::read(&folder.join(ASSEMBLY)).ok();
        let diff = assembly.and_then(|code| diff::find(&finding, &source, compiler, &code, TRIES_UNREDUCED));
        diff.map_or(Ok(()), |diff| stored::write(&folder.join(DIFF), &diff))
    }

    fn explanation(&self) -> String {
        let Finding { signature, compiler, function, inputs, run, .. } = self;
        let mut text = format!("{signature}\n{compiler}, {}, @{function}\n", run.strategy);
        text += &format!("{inputs}\n\n{}\n", self.narrative());
        text.extend(run.notes.iter().map(|note| format!("note: {note}\n")));
        if let Some((_, values @ [_, _, ..])) = self.wrong_values() {
            text += "\nEvery wrong value there:\n";
            text.extend(values.iter().map(|value: &WrongValue| format!("  {value}\n")));
        }
        text
    }
}

/// The files that one finding has and another may lack.
fn optional_files() -> impl Iterator<Item = String> {
    let programs =
        |language: Language| ["repro", "original", "lit-test"].map(|name| format!("{name}.{}", language.extension()));
    [Language::Mir, Language::Ir].into_iter().flat_map(programs).chain([ASSEMBLY, DIFF].map(str::to_owned))
}
