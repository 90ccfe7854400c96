//! Verifies a program: every function, under every strategy.

mod batch;
mod judge;

pub(crate) use batch::{Batch, Member, Outcome};
pub(crate) use judge::{Depth, Judge, Question};

use crate::compiler::{Compilation, Compiler};
use crate::error::{Error, Result};
use crate::oracle::{Inputs, Runner};
use crate::program::{Source, Unit};
use crate::verdict::{FunctionReport, Reason, Run, Strategy, Verdict};
use lanefuzz_isa::Target;
use lanefuzz_mir::Function;
use lanefuzz_mir::ir::Linkage;
use rayon::prelude::*;
use std::sync::Arc;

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
        self.function.as_ref().is_none_or(|wanted| wanted == function)
    }
}

/// Verifies `source`. An internal function that others call is checked through its callers, whose arguments it may
/// have been compiled for.
pub fn check(source: &Source, options: &CheckOptions) -> Result<Vec<FunctionReport>> {
    let unit = Arc::new(Unit::parse(source)?);
    let strategies = options.compiler.under_test().strategies(&unit, options.target, options.flags.as_deref())?;
    if unit.ir.is_none() {
        for same_target in strategies.chunk_by(|one, next| one.target == next.target) {
            source.verify(&unit.module, same_target[0].target)?;
        }
    }

    let names = entry_points(&unit, options)?;
    let mut reports: Vec<_> =
        names.iter().map(|&name| FunctionReport { name: name.to_owned(), runs: Vec::new() }).collect();
    let judge_all = |runner: &mut Runner, strategy| judge_all(&unit, &names, strategy, options, runner);
    for outcomes in strategies.par_iter().map_init(Runner::default, judge_all).collect::<Result<Vec<_>>>()? {
        debug_assert_eq!(outcomes.len(), names.len(), "each function has a run under each strategy");
        for Outcome { member, run, .. } in outcomes {
            reports[member].runs.push(run);
        }
    }
    reports
        .par_iter_mut()
        .try_for_each_init(Runner::default, |runner, report| follow_up(&unit, report, options, runner))?;

    for (name, error) in unit.rejected.iter().filter(|(name, _)| options.wants(name)) {
        let verdict = Verdict::Inconclusive(Reason::Unsupported(format!("{}:{error}", source.name)));
        reports.push(FunctionReport { name: name.clone(), runs: vec![Run::new(&strategies[0], verdict)] });
    }
    Ok(reports)
}

fn judge_all(
    unit: &Arc<Unit>,
    names: &[&str],
    strategy: &Strategy,
    options: &CheckOptions,
    runner: &mut Runner,
) -> Result<Vec<Outcome>> {
    let members: Vec<_> =
        names.iter().map(|function| Member { function, prefix: None, inputs: &options.inputs }).collect();
    let link = |members: &[usize]| {
        if members.len() == names.len() {
            return Ok(unit.clone());
        }
        unit.only(&members.iter().map(|&member| names[member]).collect::<Vec<_>>()).map(Arc::new)
    };
    let compiler = &options.compiler;
    Batch { compiler, strategy, members: &members, link: &link, depth: Depth::Verdict, should_stop: &|| false }
        .run(runner)
}

/// Sets aside the findings that the baseline shares, and blames the first of the rest.
fn follow_up(unit: &Unit, report: &mut FunctionReport, options: &CheckOptions, runner: &mut Runner) -> Result<()> {
    let FunctionReport { name, runs } = report;
    if let Some(baseline) = &options.baseline {
        for run in runs.iter_mut().filter(|run| run.failure().is_some()) {
            let compilation = Compilation::new(&options.compiler, unit, &run.strategy);
            if let Some(reason) = compilation.excuse(baseline, name, &options.inputs, runner) {
                run.verdict = Verdict::Inconclusive(reason);
            }
        }
    }

    // A compiler that gave no code has already said all that there is to know.
    let first = runs.iter_mut().find(|run| run.failure().is_some());
    if let Some(run) = first.filter(|run| run.failure().is_some_and(|failure| failure.kind.is_wrong_code())) {
        *run = Compilation::new(&options.compiler, unit, &run.strategy).investigate(name, &options.inputs, runner)?;
    }
    Ok(())
}

/// The functions to run.
fn entry_points<'a>(unit: &'a Unit, options: &CheckOptions) -> Result<Vec<&'a str>> {
    let functions = &unit.module.functions;
    if let Some(wanted) = &options.function {
        return match unit.module.function(wanted) {
            Some(function) => Ok(vec![&function.name]),
            None if unit.rejected.iter().any(|(name, _)| name == wanted) => Ok(Vec::new()),
            None => Err(Error::Usage(format!("{}: there is no function `{wanted}`", unit.name))),
        };
    }

    let is_internal = |function: &Function| function.signature.linkage == Linkage::Internal;
    let are_all_internal = functions.iter().all(is_internal);
    let used = unit.used_functions();
    let is_entry =
        |function: &&Function| !is_internal(function) || are_all_internal || !used.contains(function.name.as_str());
    Ok(functions.iter().filter(is_entry).map(|function| function.name.as_str()).collect())
}
