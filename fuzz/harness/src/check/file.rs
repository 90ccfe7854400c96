//! Judges every function of one text under every plan. Neither a bad function nor a bad `RUN` line stops the others.

use super::scrutiny::Scrutiny;
use super::{Batch, CheckOptions, Depth, FileReport, Member, Method, Outcome, Question, proving};
use crate::compiler::{Compilation, Plan, Plans};
use crate::error::{Error, Result};
use crate::oracle::Runner;
use crate::program::{Language, RunLine, Source, Unit};
use crate::verdict::{Edits, FunctionReport, Proof, Reason, Run, Strategy, Verdict};
use lanefuzz_mir::Function;
use lanefuzz_mir::ir::{Linkage, Param};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use std::sync::Arc;

const POINTERS_NOTE: &str = "`undef` and `poison` pointers were given addresses, so that what goes through them counts";

/// Each run of a function costs a little for every other function of its module, so a larger file is judged in parts.
const MAX_TOGETHER: usize = 256;

struct File<'a> {
    source: &'a Source,
    unit: Arc<Unit>,
    /// Those that the user wants, in the order of the file.
    functions: Vec<&'a Function>,
    options: &'a CheckOptions,
    method: Method,
}

/// Verifies `source` as `lines` ask, which all have the same substitutions.
pub(super) fn check(
    source: &Source,
    lines: Vec<RunLine>,
    options: &CheckOptions,
    method: Method,
) -> Result<FileReport> {
    let substitutions = lines.first().map(|line| line.substitutions.clone()).unwrap_or_default();
    let mut edits = Edits { substitutions, ..Edits::default() };
    let written = source.edited(&edits);

    // A finding that is run again has the addresses in its text. Any `undef` that it has is a reducer's, and stays.
    // Code that is given was compiled from the text as it is.
    let is_given = options.compiler.under_test().profile().is_given;
    edits.defines_pointers = options.inputs.searches && !is_given;
    let mut compiled = source.edited(&edits);
    edits.defines_pointers = compiled != written;
    if is_given {
        compiled = compiled.without_markers();
    }

    if !lines.is_empty() && compiled.language == Language::Ir && compiled.instructions() == 0 {
        return Ok(FileReport::default());
    }
    let mut unit = Unit::parse(&compiled)?;
    unit.run_lines = lines;
    let Plans { plans, unused } =
        options.compiler.under_test().plans(&unit, options.target, options.flags.as_deref())?;

    let module = unit.module.clone();
    let functions: Vec<&Function> = module.functions.iter().filter(|function| options.wants(&function.name)).collect();
    if let (Some(launch), true) = (&options.inputs.launch, unit.ir.is_some()) {
        for kernel in functions.iter().filter(|function| function.is_kernel()) {
            let size = |param: &Param| param.by_reference.as_ref().unwrap_or(&param.ty).size();
            launch.check_fit(&kernel.name, &kernel.signature.params.iter().map(size).collect::<Vec<_>>())?;
        }
    }
    let file = File { source: &written, unit: Arc::new(unit), functions, options, method };
    let mut functions = file.judge(&plans)?;
    functions.extend(file.unread(&compiled, &plans[0].strategy));
    if let (Some(wanted), []) = (&options.function, &functions[..]) {
        return Err(Error::Usage(format!("{}: there is no function `{wanted}`", source.name)));
    }

    for run in functions.iter_mut().flat_map(|function| &mut function.runs) {
        run.edits = edits.clone();
        if edits.defines_pointers && run.failure().is_some() {
            run.notes.push(POINTERS_NOTE.to_owned());
        }
    }
    Ok(FileReport { functions, unused_lines: unused, notes: Vec::new() })
}

impl<'a> File<'a> {
    fn judge(&self, plans: &[Plan]) -> Result<Vec<FunctionReport>> {
        if self.functions.len() <= MAX_TOGETHER {
            return self.judge_whole(plans);
        }
        let Some([first, second]) = self.halves() else { return self.judge_whole(plans) };
        let (first, second) = rayon::join(|| first.judge(plans), || second.judge(plans));

        let positions: FxHashMap<&str, usize> =
            self.functions.iter().map(|function| function.name.as_str()).zip(0..).collect();
        let mut reports = [first?, second?].concat();
        reports.sort_by_key(|report| positions[report.name.as_str()]);
        Ok(reports)
    }

    /// Two files, each with half of the functions and all that those may call. There are none if that saves nothing, as
    /// when a table names every function.
    fn halves(&self) -> Option<[File<'a>; 2]> {
        let used = self.unit.used_functions();
        let (internal, outer): (Vec<&Function>, Vec<&Function>) =
            self.functions.iter().partition(|function| is_internal(function, &used));
        let half = |functions: &[&'a Function]| {
            let names: Vec<&str> = functions.iter().map(|function| function.name.as_str()).collect();
            let mut unit = self.unit.only(&names).ok()?;
            unit.run_lines = self.unit.run_lines.clone();
            let is_smaller = 4 * unit.module.functions.len() < 3 * self.unit.module.functions.len();
            is_smaller.then(|| File { unit: Arc::new(unit), functions: functions.to_vec(), ..*self })
        };
        let (first, second) = outer.split_at(outer.len() / 2);
        let mut halves = [half(first)?, half(second)?];

        // An internal function stays with a caller.
        let names = halves.each_ref().map(|half| half.unit.module.clone());
        let names = names
            .each_ref()
            .map(|module| module.functions.iter().map(|function| &function.name).collect::<FxHashSet<_>>());
        for function in internal {
            halves[names.iter().position(|names| names.contains(&function.name))?].functions.push(function);
        }
        Some(halves)
    }

    fn judge_whole(&self, plans: &[Plan]) -> Result<Vec<FunctionReport>> {
        let report = |function: &&Function| FunctionReport { name: function.name.clone(), runs: Vec::new() };
        let mut reports: Vec<_> = self.functions.iter().map(report).collect();

        let under_plan = |runner: &mut Runner, plan| self.judge_under(plan, runner);
        for runs in plans.par_iter().map_init(Runner::default, under_plan).collect::<Result<Vec<_>>>()? {
            debug_assert_eq!(runs.len(), reports.len(), "each function has a run under each plan");
            runs.into_iter().for_each(|(function, run)| reports[function].runs.push(run));
        }

        let scrutiny = Scrutiny::new(self.source, &self.unit, plans, self.options);
        reports
            .par_iter_mut()
            .try_for_each_init(Runner::default, |runner, report| scrutiny.follow_up(report, runner))?;
        for (run, plan) in reports.iter_mut().flat_map(|report| report.runs.iter_mut().zip(plans)) {
            run.notes.splice(..0, plan.departure.clone());
        }
        Ok(reports)
    }

    /// A run for each function, with its position. Those that get the same strategy are compiled together.
    fn judge_under(&self, plan: &Plan, runner: &mut Runner) -> Result<Vec<(usize, Run)>> {
        let mut runs = Vec::new();
        let mut groups: Vec<(Strategy, Vec<usize>)> = Vec::new();
        for (position, function) in self.functions.iter().enumerate() {
            match self.strategy_for(plan, function) {
                Err(reason) => runs.push((position, Run::new(&plan.strategy, Verdict::Inconclusive(reason)))),
                Ok(strategy) => match groups.iter_mut().find(|(known, _)| *known == strategy) {
                    Some((_, group)) => group.push(position),
                    None => groups.push((strategy, vec![position])),
                },
            }
        }

        for (strategy, group) in groups {
            let reason = match self.judge_together(&strategy, group.clone(), runner) {
                Ok(judged) => {
                    runs.extend(judged);
                    continue;
                }
                Err(Error::Usage(message)) if plan.line.is_some() => Reason::Unsupported(message),
                Err(Error::Input(message)) => Reason::BadInput(message),
                Err(error) => return Err(error),
            };
            let run = Run::new(&strategy, Verdict::Inconclusive(reason));
            runs.extend(group.into_iter().map(|position| (position, run.clone())));
        }
        Ok(runs)
    }

    fn strategy_for(&self, plan: &Plan, function: &Function) -> Result<Strategy, Reason> {
        let strategy = self.options.compiler.under_test().strategy_for(&self.unit, plan, function)?;
        let is_read = self.unit.ir.is_none() && !self.unit.is_outline;
        let faults = if is_read { self.source.faults(function, strategy.target) } else { None };
        // Tests of one pass have instructions that are not yet legal, and llc's verifier lets more through than ours.
        let reason = if plan.line.is_some() { Reason::Unsupported } else { Reason::BadInput };
        faults.map_or(Ok(strategy), |faults| Err(reason(faults)))
    }

    fn judge_together(
        &self,
        strategy: &Strategy,
        mut group: Vec<usize>,
        runner: &mut Runner,
    ) -> Result<Vec<(usize, Run)>> {
        let used = self.unit.used_functions();
        let is_internal = |position: usize| is_internal(self.functions[position], &used);
        group.sort_by_key(|&position| is_internal(position));
        let member = |&position: &usize| Member {
            function: &self.functions[position].name,
            prefix: None,
            inputs: &self.options.inputs,
            is_internal: is_internal(position),
        };
        let members: Vec<Member> = group.iter().map(member).collect();

        // One function that the user asks for is compiled among the others, as they would compile it.
        let link = |linked: &[usize]| {
            if linked.len() == self.functions.len() {
                return Ok(self.unit.clone());
            }
            self.unit.only(&linked.iter().map(|&member| members[member].function).collect::<Vec<_>>()).map(Arc::new)
        };
        let compiler = &self.options.compiler;
        if self.method == Method::Prove {
            let unit = link(&Vec::from_iter(0..members.len()))?;
            let compilation = Compilation::new(compiler, &unit, strategy);
            let proofs =
                proving::proofs(compilation, &members.iter().map(|member| member.function).collect::<Vec<_>>())?;
            let judge = |(member, proof): (&Member, _)| {
                proving::verdict_of(compilation, self.question(member.function), proof, runner)
            };
            return Ok(group
                .into_iter()
                .zip(members.iter().zip(proofs).map(judge).collect::<Result<Vec<Run>>>()?)
                .collect());
        }

        let batch =
            Batch { compiler, strategy, members: &members, link: &link, depth: Depth::Verdict, should_stop: &|| false };
        let mut outcomes = batch.run(runner)?;
        // A finding that is replayed has only its own inputs.
        if self.options.inputs.searches && compiler.under_test().profile().shows_stages {
            let compiled = outcomes.chunk_by_mut(|one, other| Arc::ptr_eq(&one.neighbours, &other.neighbours));
            for together in compiled.filter(|together| together[0].may_have_code) {
                let unit = link(&together[0].neighbours)?;
                self.add_proofs(together, &members, Compilation::new(compiler, &unit, strategy), runner)?;
            }
        }
        Ok(outcomes.into_iter().map(|outcome| (group[outcome.member], outcome.run)).collect())
    }

    /// `outcomes` are of functions that were compiled together.
    fn add_proofs(
        &self,
        outcomes: &mut [Outcome],
        members: &[Member],
        compilation: Compilation,
        runner: &mut Runner,
    ) -> Result<()> {
        let functions: Vec<&str> = outcomes.iter().map(|outcome| members[outcome.member].function).collect();
        // The runs have already said whatever is wrong with the input.
        let proofs = proving::proofs(compilation, &functions).unwrap_or_default();
        for ((outcome, function), proof) in outcomes.iter_mut().zip(functions).zip(proofs) {
            let proof = proof.unwrap_or_else(|reason| Proof::NotProved(reason.to_string()));
            outcome.run = proving::weigh(compilation, self.question(function), outcome.run.clone(), proof, runner)?;
        }
        Ok(())
    }

    fn question<'q>(&'q self, function: &'q str) -> Question<'q> {
        Question::new(function, &self.options.inputs, Depth::Verdict)
    }

    /// The reports of the functions that the parser gave up on. They cannot be run, but may be proved.
    fn unread(&self, source: &Source, strategy: &Strategy) -> impl Iterator<Item = FunctionReport> {
        let mut proved = self.prove_unread(source).unwrap_or_default();
        self.unit.rejected.iter().filter(|(name, _)| self.options.wants(name)).map(move |(name, error)| {
            let message = format!("{}:{error}", self.source.name);
            let has_proof = |report: &FunctionReport| report.runs.iter().any(|run| run.proof.is_some());
            if let Some(position) = proved.iter().position(|report| report.name == *name && has_proof(report)) {
                let mut report = proved.swap_remove(position);
                report.runs.iter_mut().for_each(|run| run.notes.push(format!("it cannot be run: {message}")));
                return report;
            }
            let reason = if error.unsupported { Reason::Unsupported(message) } else { Reason::BadInput(message) };
            FunctionReport { name: name.clone(), runs: vec![Run::new(strategy, Verdict::Inconclusive(reason))] }
        })
    }

    /// Gives the text as it is to a compiler that has a parser of its own.
    fn prove_unread(&self, source: &Source) -> Option<Vec<FunctionReport>> {
        let CheckOptions { compiler, target, flags, .. } = self.options;
        let profile = compiler.under_test().profile();
        if self.unit.rejected.is_empty() || !profile.shows_stages || compiler.under_test().llvm().is_none() {
            return None;
        }
        let mut unit = Unit::outline(source)?;
        unit.run_lines = self.unit.run_lines.clone();
        let plans = compiler.under_test().plans(&unit, *target, flags.as_deref()).ok()?.plans;
        let module = unit.module.clone();
        let functions = module.functions.iter().collect();
        File { unit: Arc::new(unit), functions, method: Method::Prove, ..*self }.judge_whole(&plans).ok()
    }
}

/// Whether it may have been compiled for its callers. `used` has the functions that something names.
fn is_internal(function: &Function, used: &FxHashSet<&str>) -> bool {
    function.signature.linkage == Linkage::Internal && used.contains(function.name.as_str())
}
