//! A finding as a folder that stands alone: it holds the program's text, so it replays whatever the generator becomes.

mod diff;
mod edits;
mod excerpt;
mod folder;
mod issue;
mod lit;
mod releases;
mod reproducer;
mod title;

pub use releases::Releases;

use crate::check::{CheckOptions, check};
use crate::compiler::{Compiler, Details, Llc, Record, Trust, is_for_debugging};
use crate::error::{Error, Result};
use crate::oracle::Inputs;
use crate::program::{Language, Source, flags};
use crate::verdict::{Kind, Run, Signature, Strategy, WrongValue};
use serde::{Deserialize, Serialize};
use std::path::PathBuf;

const FORMAT: u32 = 1;

/// The contents of a finding's `finding.json`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Finding {
    format: u32,
    /// The kind.
    pub kind: Kind,
    /// The name of the cause.
    pub signature: String,
    /// By which version of signatures it is named.
    #[serde(default = "first_version")]
    signature_version: u32,
    /// The compiler and its version.
    pub compiler: String,
    /// The `llc` as it was named, if the compiler is one.
    pub llc: Option<PathBuf>,
    /// The planted bug, if the compiler is the built-in backend with one.
    pub plant: Option<String>,
    #[serde(flatten)]
    details: Details,
    /// The compiler that gets the program right, if it was found beside a baseline.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub baseline: Option<String>,
    /// What the installed releases of LLVM make of the program, if they were tried.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub releases: Option<Releases>,
    /// The language of the program.
    pub language: Language,
    /// The function that fails.
    pub function: String,
    /// The inputs that it is run on.
    pub inputs: Inputs,
    /// The strategy, what went wrong, and the blame.
    pub run: Run,
}

pub(crate) fn debugging_flags(strategy: &Strategy) -> Vec<String> {
    strategy.flags.iter().filter(|flag| is_for_debugging(flag)).cloned().collect()
}

fn first_version() -> u32 {
    1
}

impl Finding {
    /// The finding that `run` is, if it is one.
    pub fn new(compiler: &Compiler, source: &Source, function: &str, inputs: &Inputs, run: Run) -> Option<Finding> {
        let Record { llc, plant, details } = compiler.under_test().record();
        Some(Finding {
            format: FORMAT,
            kind: run.failure()?.kind,
            signature: run.signature()?,
            signature_version: Signature::VERSION,
            compiler: compiler.describe(),
            llc,
            plant,
            details,
            baseline: None,
            releases: None,
            language: source.language,
            function: function.to_owned(),
            inputs: inputs.meeting(run.failure()?),
            run,
        })
    }

    /// Makes it the finding that `run` is, under today's name.
    pub(crate) fn set_run(&mut self, run: Run) {
        if let (Some(failure), Some(signature)) = (run.failure(), run.signature()) {
            (self.kind, self.signature, self.signature_version) = (failure.kind, signature, Signature::VERSION);
        }
        (self.run, self.releases) = (run, None);
    }

    /// Whether its signature is of today's version, and so stands for no cause that has another today.
    pub(crate) fn is_exact(&self) -> bool {
        self.signature_version >= Signature::VERSION
    }

    /// Whether `run` fails for its cause, as far as its version of signatures can tell.
    pub(crate) fn is_met_by(&self, run: &Run) -> bool {
        let has_cause = self.run.blame.iter().flat_map(|blame| &blame.explanation).any(|found| found.cause.is_some());
        match &run.names()[..] {
            [today, ..] if self.is_exact() => Signature::may_become(&self.signature, today),
            [today, first_version, ..] if has_cause => [today, first_version].contains(&&self.signature),
            names => names.contains(&self.signature),
        }
    }

    /// The flags of its strategy that are only for debugging LLVM.
    pub fn debugging_flags(&self) -> Vec<String> {
        debugging_flags(&self.run.strategy)
    }

    /// What was compiled for `source`. `check` may have edited the file first, and a finding is of the edited text.
    pub(crate) fn program(&self, source: &Source) -> Source {
        source.edited(&self.run.edits)
    }

    /// The compiler that it was found with.
    pub fn compiler(&self) -> Result<Compiler> {
        self.compiler_with(None)
    }

    /// The same, but `llc` takes the place of the llc that it was found with, or that supplied the reference.
    pub fn compiler_with(&self, llc: Option<&Llc>) -> Result<Compiler> {
        self.record().open(llc)
    }

    /// Says that `baseline` gets the program right.
    pub fn set_baseline(&mut self, baseline: Option<&Compiler>) {
        self.baseline = baseline.map(Compiler::identify);
    }

    /// Readies a finding that may be a stranger's. It fails if the finding names a program that `trust` does not allow,
    /// and gives a note if flags had to be dropped. `has_own_llc` says that the user's takes the place of its llc.
    pub fn admit(&mut self, trust: &Trust, has_own_llc: bool) -> Result<Option<String>> {
        trust.allow(&self.record(), has_own_llc)?;
        Ok(self.disarm(trust))
    }

    /// The same, for a finding that is to be run on another compiler than its own.
    pub fn disarm(&mut self, trust: &Trust) -> Option<String> {
        if trust.is_full() { None } else { flags::note(&flags::remove_harmful(&mut self.run.strategy.flags)) }
    }

    /// Whether its flags reach nothing outside the compiler.
    pub(crate) fn is_harmless(&self) -> bool {
        flags::remove_harmful(&mut self.run.strategy.flags.clone()).is_empty()
    }

    /// Makes it a finding of `compiler`, which has been seen to fail in the same way.
    pub(crate) fn set_compiler(&mut self, compiler: &Compiler) {
        Record { llc: self.llc, plant: self.plant, details: self.details } = compiler.under_test().record();
        self.compiler = compiler.describe();
    }

    pub(crate) fn record(&self) -> Record {
        Record { llc: self.llc.clone(), plant: self.plant.clone(), details: self.details.clone() }
    }

    /// The options under which `check` meets this finding.
    pub fn options(&self, compiler: Compiler) -> CheckOptions {
        let strategy = &self.run.strategy;
        CheckOptions {
            target: Some(strategy.target),
            flags: Some(strategy.flags.clone()),
            function: Some(self.function.clone()),
            inputs: self.inputs.clone(),
            ..CheckOptions::new(compiler)
        }
    }

    /// Compiles and runs the program again.
    pub fn replay(&self, source: &Source, compiler: Compiler) -> Result<Run> {
        let source = &self.program(source);
        let mut runs = check(source, &self.options(compiler))?.into_iter().flat_map(|report| report.runs);
        let absent = || Error::Input(format!("{}: there is no function `{}`", source.name, self.function));
        let run = runs.next().ok_or_else(absent)?;
        Ok(if self.kind == Kind::Decline { run.with_decline_as_failure() } else { run })
    }

    /// EXEC and the wrong values, where they first show if blame found that, and else where they were seen.
    pub(crate) fn wrong_values(&self) -> Option<(Option<u64>, &[WrongValue])> {
        match self.run.blame.as_ref().and_then(|blame| blame.first_wrong()) {
            Some(explanation) if !explanation.values.is_empty() => Some((Some(explanation.exec), &explanation.values)),
            _ => self.run.failure().map(|failure| (failure.exec, &failure.values[..])),
        }
    }

    /// What went wrong and why, for a person to read.
    pub(crate) fn narrative(&self) -> String {
        self.run.narrative().unwrap_or_default()
    }
}
