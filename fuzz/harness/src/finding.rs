//! A finding as a folder that stands alone: it holds the program's text, so it replays whatever the generator becomes.

use crate::check::{CheckOptions, Depth, Job, Run, check};
use crate::compiler::{Compiler, Strategy, Unit};
use crate::error::{Error, Result};
use crate::llc::Llc;
use crate::oracle::{Inputs, Runner};
use crate::source::{Language, Source};
use crate::verdict::{Kind, Verdict};
use serde::{Deserialize, Serialize};
use std::fs;
use std::path::{Path, PathBuf};

const FORMAT: u32 = 1;
const RECORD: &str = "finding.json";

/// The contents of a finding's `finding.json`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Finding {
    format: u32,
    /// The kind.
    pub kind: Kind,
    /// The name of the cause.
    pub signature: String,
    /// The compiler and its version.
    pub compiler: String,
    /// The `llc` as it was named, if the compiler is one.
    pub llc: Option<PathBuf>,
    /// The planted bug, if the compiler is the built-in backend with one.
    pub plant: Option<String>,
    /// The language of the program.
    pub language: Language,
    /// The function that fails.
    pub function: String,
    /// The inputs that it is run on.
    pub inputs: Inputs,
    /// The strategy, what went wrong, and the blame.
    pub run: Run,
}

impl Finding {
    /// The finding that `run` is, if it is one.
    pub fn new(compiler: &Compiler, source: &Source, function: &str, inputs: &Inputs, run: Run) -> Option<Finding> {
        Some(Finding {
            format: FORMAT,
            kind: run.failure()?.kind,
            signature: run.signature()?,
            compiler: compiler.describe(),
            llc: compiler.llc().map(|llc| llc.path().to_owned()),
            plant: if let Compiler::Builtin(plant) = compiler { plant.map(|plant| plant.to_string()) } else { None },
            language: source.language,
            function: function.to_owned(),
            inputs: inputs.clone(),
            run,
        })
    }

    /// Whether `folder` holds a finding.
    pub fn is_in(folder: &Path) -> bool {
        folder.join(RECORD).is_file()
    }

    /// Reads the finding in `folder`, and its program.
    pub fn load(folder: &Path) -> Result<(Finding, Source)> {
        let finding: Finding = crate::stored::read(&folder.join(RECORD), FORMAT)?;
        let source = Source::read(&folder.join(format!("repro.{}", finding.language.extension())), None)?;
        Ok((finding, source))
    }

    /// The compiler that it was found with.
    pub fn compiler(&self) -> Result<Compiler> {
        match (&self.llc, &self.plant) {
            (Some(path), _) => Llc::open(path).map(Compiler::Llc),
            (None, plant) => plant
                .as_deref()
                .map(str::parse)
                .transpose()
                .map(Compiler::Builtin)
                .map_err(|error| Error::Input(format!("{error}"))),
        }
    }

    /// The options under which `check` meets this finding.
    pub fn options(&self, compiler: Compiler) -> CheckOptions {
        let (strategy, function) = (&self.run.strategy, Some(self.function.clone()));
        CheckOptions {
            target: Some(strategy.target),
            flags: Some(strategy.flags.clone()),
            function,
            inputs: self.inputs.clone(),
            ..CheckOptions::new(compiler)
        }
    }

    /// Compiles and runs the program again.
    pub fn replay(&self, source: &Source, compiler: Compiler) -> Result<Run> {
        let mut runs = check(source, &self.options(compiler))?.into_iter().flat_map(|report| report.runs);
        runs.next().ok_or_else(|| Error::Input(format!("{}: there is no function `{}`", source.name, self.function)))
    }

    /// The name of its folder.
    pub(crate) fn folder_name(&self) -> String {
        self.signature.chars().map(|c| if c.is_ascii_alphanumeric() || c == '-' { c } else { '_' }).take(160).collect()
    }

    /// Writes the program with a line that says how to compile it, whole or not at all.
    pub fn write_reproducer(&self, path: &Path, source: &Source) -> Result<()> {
        crate::stored::write(path, &self.reproducer(source))
    }

    fn reproducer(&self, source: &Source) -> String {
        let (strategy, comment) = (&self.run.strategy, source.language.comment());
        let line = match self.llc {
            Some(_) => format!("RUN: llc {} %s -o -", quoted(&Llc::arguments(strategy))),
            None => {
                let plant = self.plant.iter().flat_map(|plant| ["--plant".to_owned(), plant.clone()]);
                let words = plant
                    .chain(["--target".to_owned(), strategy.target.to_string(), "--".to_owned()])
                    .chain(strategy.flags.iter().cloned());
                format!(
                    "lanefuzz v1: {}{}",
                    quoted(&words.collect::<Vec<_>>()),
                    if strategy.flags.is_empty() { " default" } else { "" }
                )
            }
        };
        let is_header = |line: &&str| {
            line.strip_prefix(comment)
                .is_some_and(|rest| ["RUN:", "lanefuzz v1:"].iter().any(|word| rest.trim_start().starts_with(word)))
        };
        source
            .text
            .lines()
            .filter(|line| !is_header(line))
            .fold(format!("{comment} {line}\n"), |text, line| text + line + "\n")
    }

    /// The assembly of a strategy that differs in one flag and passes, against that of the one that fails.
    fn diff(&self, source: &Source, compiler: &Compiler, failing: &str) -> Option<String> {
        let (unit, strategy) = (Unit::parse(source).ok()?, &self.run.strategy);
        let passes = |strategy: &Strategy| {
            let run = Job { compiler, unit: &unit, strategy, inputs: &self.inputs }.run(
                &self.function,
                &mut Runner::default(),
                Depth::Verdict,
            );
            run.is_ok_and(|run| matches!(run.verdict, Verdict::Clean { .. }))
        };
        let nearest = compiler.neighbours(&unit, strategy).into_iter().find(passes)?;
        let passing = compiler.assembly(&unit, &nearest)?;
        let (from, to) = (format!("passes: {nearest}"), format!("fails: {strategy}"));
        Some(similar::TextDiff::from_lines(passing.as_str(), failing).unified_diff().header(&from, &to).to_string())
    }

    /// Writes the folder whole or not at all, in place of any that is there.
    pub fn save(&self, folder: &Path, source: &Source, original: Option<&Source>, compiler: &Compiler) -> Result<()> {
        let extension = source.language.extension();
        let narrative = format!(
            "{}\n{}, {}, @{}\n\n{}\n",
            self.signature,
            self.compiler,
            self.run.strategy,
            self.function,
            self.run.narrative().unwrap_or_default()
        );
        let mut files =
            vec![(format!("repro.{extension}"), self.reproducer(source)), ("explanation.txt".to_owned(), narrative)];
        files.extend(original.map(|original| (format!("original.{extension}"), original.text.clone())));
        let assembly = self
            .kind
            .is_wrong_code()
            .then(|| compiler.assembly(&Unit::parse(source).ok()?, &self.run.strategy))
            .flatten();
        files.extend(
            assembly
                .as_ref()
                .and_then(|text| self.diff(source, compiler, text))
                .map(|diff| ("assembly.diff".to_owned(), diff))
                .filter(|_| original.is_some()),
        );
        files.extend(assembly.map(|text| ("repro.s".to_owned(), text)));
        files.push((RECORD.to_owned(), crate::stored::text(self)));
        let parent = folder.parent().unwrap_or(Path::new("."));
        fs::create_dir_all(parent).map_err(Error::file(parent))?;
        if Finding::is_in(folder) {
            // Each file is replaced at once, the record last. Until then the old record still names the same cause.
            let stale = ["assembly.diff", "original.mir", "original.ll", "repro.mir", "repro.ll"]
                .into_iter()
                .filter(|stale| files.iter().all(|(name, _)| name != stale));
            files.iter().try_for_each(|(name, text)| crate::stored::write(&folder.join(name), text))?;
            stale.for_each(|name| drop(fs::remove_file(folder.join(name))));
            return Ok(());
        }
        let draft = tempfile::Builder::new().prefix(".draft-").tempdir_in(parent).map_err(Error::file(parent))?;
        files.iter().try_for_each(|(name, text)| crate::stored::write(&draft.path().join(name), text))?;
        fs::rename(draft.path(), folder).map_err(Error::file(folder))
    }
}

/// Words as a shell reads them back. Flags hold `=` and `+` all the time, and need no quotes for those.
fn quoted(words: &[String]) -> String {
    let is_plain =
        |word: &str| !word.is_empty() && word.chars().all(|c| c.is_ascii_alphanumeric() || "-=+,._/".contains(c));
    let quote = |word: &String| {
        if is_plain(word) { word.clone() } else { shlex::try_quote(word).unwrap_or_default().into_owned() }
    };
    words.iter().map(quote).collect::<Vec<_>>().join(" ")
}
