//! The files of a finding's folder.

use super::edits::Written;
use super::{FORMAT, Finding, diff, issue, lit};
use crate::compiler::Compiler;
use crate::error::{Error, Result};
use crate::program::{Language, Source, Unit};
use crate::verdict::WrongValue;
use crate::{stored, text};
use std::fs;
use std::path::{Path, PathBuf};

const RECORD: &str = "finding.json";
const ASSEMBLY: &str = "repro.s";
const DIFF: &str = "assembly.diff";
/// How many strategies are tried in search of one that passes. A program that is not reduced is slow to compile.
const TRIES: usize = 40;
const TRIES_UNREDUCED: usize = 3;

pub(crate) struct Files(Vec<super::edits::File>);

impl Files {
    pub(crate) fn write(self, folder: &Path) -> Result<()> {
        replace(folder, self.0)
    }
}

impl Finding {
    /// Whether `folder` holds a finding.
    pub fn is_in(folder: &Path) -> bool {
        stored::file_in(folder, RECORD).is_file()
    }

    /// Reads the finding in `folder`, and its program.
    pub fn load(folder: &Path) -> Result<(Finding, Source)> {
        let finding: Finding = stored::read(&stored::own_file(folder, RECORD)?, FORMAT)?;
        let source = Source::read_text(&stored::own_file(folder, finding.reproducer_name())?)?;
        Ok((finding, source))
    }

    /// Whether `folder` is what is left of a finding whose record is gone.
    pub fn is_remnant(folder: &Path) -> bool {
        !Finding::is_in(folder) && folder.join("explanation.txt").exists() && folder.join("issue.md").exists()
    }

    /// What to tell the user of a folder that [`Finding::load`] has failed on.
    pub fn damage_report(folder: &Path, error: &Error) -> String {
        format!(
            "the finding in {} is skipped: {error}. Restore it, or delete the folder and run its campaign in a new --out",
            folder.display()
        )
    }

    /// Whether a reducer or the user has worked on the program in its folder, so that a new one would be a loss.
    pub(crate) fn is_worked_on(&self, folder: &Path) -> bool {
        self.has_original(folder) || Written::of(folder).is_edited(&self.reproducer_name())
    }

    pub(crate) fn has_original(&self, folder: &Path) -> bool {
        stored::file_in(folder, format!("original.{}", self.language.extension())).exists()
    }

    /// Gives a finding's folder a name that no new finding takes, and gives that path.
    pub(crate) fn set_aside(folder: &Path) -> Result<PathBuf> {
        let name = folder.file_name().unwrap_or_default().to_string_lossy();
        let mut paths = (1..).map(|number| folder.with_file_name(format!("{name}.earlier-{number}")));
        let free = paths.find(|path| !path.exists()).expect("a folder has only so many entries");
        fs::rename(folder, &free).map_err(Error::file(folder))?;
        Ok(free)
    }

    /// The name of its folder, which needs no quoting or escaping.
    pub(crate) fn folder_name(&self) -> String {
        self.signature.chars().map(|c| if c.is_ascii_alphanumeric() || c == '-' { c } else { '_' }).take(160).collect()
    }

    pub(crate) fn reproducer_name(&self) -> String {
        format!("repro.{}", self.language.extension())
    }

    /// Writes the folder whole or not at all, in place of any finding that is there. `original` is the program before
    /// it was reduced to `source`. A file that the user has changed is kept, and the new one goes beside it.
    pub fn save(&self, folder: &Path, source: &Source, original: Option<&Source>, compiler: &Compiler) -> Result<()> {
        self.files(source, original, compiler).write(folder)
    }

    /// What [`Finding::save`] writes. Making it takes compilations.
    pub(crate) fn files(&self, source: &Source, original: Option<&Source>, compiler: &Compiler) -> Files {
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
            (format!("lit-test.{extension}"), Some(lit::test(self, source, compiler, diff.as_deref()))),
            ("issue.md".to_owned(), Some(issue::draft(self, source, assembly.as_deref(), diff.as_deref()))),
            ("explanation.txt".to_owned(), Some(self.explanation())),
            (ASSEMBLY.to_owned(), assembly),
            (DIFF.to_owned(), diff),
            (RECORD.to_owned(), Some(stored::json(self))),
        ];
        Files(files.into_iter().filter_map(|(name, text)| Some((name, text?.into_bytes()))).collect())
    }

    /// Saves it as it stands, with its diff, in a folder of `parent` that is named for its cause. Gives that folder. A
    /// finding that is there stays if its program is no larger, and is otherwise set aside.
    pub fn save_in(&self, parent: &Path, source: &Source, compiler: &Compiler) -> Result<PathBuf> {
        let folder = parent.join(self.folder_name());
        match Finding::load(&folder) {
            Ok((old, program)) if old.record() == self.record() && program.instructions() <= source.instructions() => {
                return Ok(folder);
            }
            Ok(_) => drop(Finding::set_aside(&folder)?),
            Err(_) => {}
        }
        self.save(&folder, source, None, compiler)?;
        Finding::add_diff(&folder, compiler).map(|()| folder)
    }

    /// Copies the finding in one folder to another, in place of any that is there.
    pub(crate) fn copy(from: &Path, to: &Path) -> Result<()> {
        let files = stored::read_folder(from)?;
        // A new folder takes the checksums along, so that what the user has edited is still known for theirs.
        if Finding::is_in(to) { replace(to, files) } else { stored::write_folder(to, &files) }
    }

    /// The diff of the assembly in a finding's folder, if it has one.
    pub(crate) fn diff_in(folder: &Path) -> Option<String> {
        text::read(&stored::own_file(folder, DIFF).ok()?).ok()
    }

    /// Adds the diff to a finding that was saved without being reduced, and will stay so.
    pub(crate) fn add_diff(folder: &Path, compiler: &Compiler) -> Result<()> {
        if folder.join(DIFF).exists() {
            return Ok(());
        }
        let (finding, source) = Finding::load(folder)?;
        let assembly = stored::own_file(folder, ASSEMBLY).and_then(|path| text::read(&path)).ok();
        let diff = assembly.and_then(|code| diff::find(&finding, &source, compiler, &code, TRIES_UNREDUCED));
        diff.map_or(Ok(()), |diff| Written::of(folder).update(vec![(DIFF.to_owned(), diff.into_bytes())], &[]))
    }

    fn explanation(&self) -> String {
        let Finding { signature, compiler, function, inputs, run, .. } = self;
        let mut text = format!("{signature}\n{compiler}, {}, @{function}\n", run.strategy);
        text.extend(self.baseline.iter().map(|baseline| format!("the baseline {baseline} gets it right\n")));
        text.extend(self.releases.iter().map(|releases| format!("{releases}\n")));
        text += &format!("{inputs}\n\n{}\n", self.narrative());
        text.extend(run.notes.iter().map(|note| format!("note: {note}\n")));
        if let Some((_, values @ [_, _, ..])) = self.wrong_values() {
            text += "\nEvery wrong value there:\n";
            text.extend(values.iter().map(|value: &WrongValue| format!("  {value}\n")));
        }
        text
    }
}

/// Writes the files of a finding, and removes those that only the one before it had.
fn replace(folder: &Path, files: Vec<super::edits::File>) -> Result<()> {
    let stale: Vec<String> = if Finding::is_in(folder) { optional_files().collect() } else { Vec::new() };
    Written::of(folder).update(files, &stale)
}

pub(super) fn all_files() -> impl Iterator<Item = String> {
    optional_files().chain([RECORD, "explanation.txt", "issue.md"].map(str::to_owned))
}

/// The files that one finding has and another may lack.
fn optional_files() -> impl Iterator<Item = String> {
    let programs =
        |language: Language| ["repro", "original", "lit-test"].map(|name| format!("{name}.{}", language.extension()));
    [Language::Mir, Language::Ir].into_iter().flat_map(programs).chain([ASSEMBLY, DIFF].map(str::to_owned))
}
