//! Verifies a program: every function, under every strategy.

mod batch;
mod file;
mod judge;
#[cfg(test)]
mod mutations;
pub(crate) mod proving;
mod scrutiny;

pub(crate) use batch::{Batch, Member, Outcome};
pub(crate) use judge::{Depth, Judge, Question};

use crate::binary;
use crate::compiler::Compiler;
use crate::error::{Error, Result};
use crate::oracle::Inputs;
use crate::program::{RunLine, Source, flags};
use crate::verdict::{FunctionReport, Reason, UnusedLine, Verdict};
use lanefuzz_isa::Target;

/// What to check a program with.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct CheckOptions {
    /// The compiler under test.
    pub compiler: Compiler,
    /// With a baseline, only what it gets right counts as a finding.
    pub baseline: Option<Compiler>,
    /// The target, if it is not to come from the file.
    pub target: Option<Target>,
    /// The flags of the one strategy to try. Without them, all are tried.
    pub flags: Option<Vec<String>>,
    /// The one function to run. Without it, all are run.
    pub function: Option<String>,
    /// The inputs.
    pub inputs: Inputs,
}

impl CheckOptions {
    /// Every function under every strategy of `compiler`.
    pub fn new(compiler: Compiler) -> CheckOptions {
        CheckOptions { compiler, baseline: None, target: None, flags: None, function: None, inputs: Inputs::default() }
    }

    fn wants(&self, function: &str) -> bool {
        self.function.as_ref().is_none_or(|wanted| binary::is_named(function, wanted))
    }
}

/// All that is known of one file.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct FileReport {
    /// Each function, in the order of the file.
    pub functions: Vec<FunctionReport>,
    /// Each `RUN` line that gave no verdict.
    pub unused_lines: Vec<UnusedLine>,
    /// What else the user should know, such as flags that were dropped.
    pub notes: Vec<String>,
}

/// Runs and proves `source`. An internal function is checked through the callers that reach it, since it may have been
/// compiled for their arguments, and by itself if none does.
pub fn check(source: &Source, options: &CheckOptions) -> Result<Vec<FunctionReport>> {
    Ok(check_file(source, options)?.functions)
}

/// Does what [`check`] does, and says which `RUN` lines could not be followed too.
pub fn check_file(source: &Source, options: &CheckOptions) -> Result<FileReport> {
    verify(source, options, Method::Run)
}

/// Proves the allocation and the frame of each function of `source`. Code is run only to confirm a lead.
pub fn prove_file(source: &Source, options: &CheckOptions) -> Result<FileReport> {
    verify(source, options, Method::Prove)
}

#[derive(Clone, Copy, PartialEq)]
enum Method {
    Run,
    Prove,
}

fn verify(source: &Source, options: &CheckOptions, method: Method) -> Result<FileReport> {
    source.check_limits()?;
    let lines = source.run_lines();
    let mut report = FileReport::default();
    if options.flags.is_none() {
        for line in &lines {
            report
                .notes
                .extend(flags::note(&line.dropped).map(|note| format!("{}:{}: {note}", source.name, line.line)));
        }
    }
    for same_text in by_text(&lines, options) {
        report.merge(file::check(source, same_text, options, method)?);
    }
    report.unused_lines.sort_by_key(|unused| unused.line);

    // A test may be of what a compiler says to bad input, or be for a processor on which it is valid.
    let runs = report.functions.iter().flat_map(|function| &function.runs);
    let is_meant = lines.iter().any(|line| line.must_fail) || runs.clone().any(|run| !run.notes.is_empty());
    let faults: Option<Vec<&str>> = runs.map(|run| bad_input(&run.verdict)).collect();
    match faults {
        Some(mut faults) if !faults.is_empty() && !is_meant => {
            faults.dedup();
            Err(Error::Input(faults.join("\n")))
        }
        _ => Ok(report),
    }
}

fn bad_input(verdict: &Verdict) -> Option<&str> {
    if let Verdict::Inconclusive(Reason::BadInput(message)) = verdict { Some(message) } else { None }
}

/// The lines, in groups that `sed` makes the same text for. Flags from the user are for the first text.
fn by_text(lines: &[RunLine], options: &CheckOptions) -> Vec<Vec<RunLine>> {
    let mut groups: Vec<Vec<RunLine>> = Vec::new();
    for line in lines {
        match groups.iter_mut().find(|group| group[0].substitutions == line.substitutions) {
            Some(group) => group.push(line.clone()),
            None => groups.push(vec![line.clone()]),
        }
    }
    if options.flags.is_some() || groups.is_empty() {
        groups.resize(1, Vec::new());
    }
    groups
}

impl FileReport {
    fn merge(&mut self, other: FileReport) {
        self.unused_lines.extend(other.unused_lines);
        if self.functions.is_empty() {
            self.functions = other.functions;
            return;
        }
        for function in other.functions {
            match self.functions.iter_mut().find(|known| known.name == function.name) {
                Some(known) => known.runs.extend(function.runs),
                None => self.functions.push(function),
            }
        }
    }
}
