//! Cases for a compiler that costs nothing to start: one program at a time, under many strategies.

use super::corpus::Recipe;
use super::proving::Passed;
use super::search::{Search, instruction_count};
use super::tracing::Suspect;
use super::{PathCounts, Tally};
use crate::check::{Depth, Judge, Question};
use crate::compiler::{Build, Compilation, Compiler, Setting};
use crate::error::Result;
use crate::oracle::{Inputs, Runner};
use crate::program::{Source, Unit, marker};
use crate::verdict::{Run, Strategy, Verdict};
use lanefuzz_codegen::Path;
use lanefuzz_generate::Config;
use lanefuzz_isa::Target;
use lanefuzz_mir::{Module, Stage};
use rand::Rng;
use rand::seq::IndexedRandom;
use rand_xoshiro::Xoshiro256PlusPlus;
use rustc_hash::FxBuildHasher;
use std::hash::BuildHasher;
use std::ops::Range;

/// Cases that a thread takes at a time, so that it seldom meets the others.
pub(super) const BATCH: u64 = 8;
/// Full, sparse, without lane 0, and a single lane.
const INPUTS: u32 = 4;

pub(super) fn run(search: &Search, cases: Range<u64>, runner: &mut Runner, tally: &mut Tally) -> Result<Vec<Suspect>> {
    let mut suspects = Vec::new();
    for case in cases.take_while(|_| !search.is_over()) {
        let random = &mut search.campaign.random(case);
        let mut config = search.config(case, random);
        config.has_chains |= config.stage == Stage::Generic;
        let recipe = search.corpus.recipe(case, config, random);
        tally.cases += 1;
        tally.mutants += u64::from(recipe.is_derived());

        let Tried { suspect, paths, clean } = run_case(&recipe, &search.campaign.compiler, random, runner, tally)?;
        if let Some(suspect) = suspect {
            suspects.push(Suspect { case, ..suspect });
            continue;
        }
        search.corpus.offer(&recipe, &paths)?;
        if let Some(strategy) = clean.choose(random)
            && search.wants_proofs(case)
        {
            suspects.extend(prove(search, case, (&recipe, strategy), runner, tally)?);
        }
    }
    Ok(suspects)
}

/// What became of a program under all its strategies.
pub(super) struct Tried {
    pub(super) suspect: Option<Suspect>,
    paths: Vec<PathCounts>,
    clean: Vec<Strategy>,
}

fn setting_of(recipe: &Recipe) -> Setting {
    let Config { target, stage, scratch, .. } = recipe.config;
    Setting { target, stage, scratch, start_flags: &[] }
}

fn source_of(unit: &Unit) -> Source {
    Source::of_module(&unit.name, &marker::unlabelled(Module::clone(&unit.module)))
}

fn prove(
    search: &Search,
    case: u64,
    (recipe, strategy): (&Recipe, &Strategy),
    runner: &mut Runner,
    tally: &mut Tally,
) -> Result<Vec<Suspect>> {
    let (module, entry) = recipe.program();
    let unit = Unit::of_module("generated.mir", module);
    let passed = Passed {
        case,
        module: &unit.module,
        entry: &entry,
        inputs: &Inputs::drawn(case, INPUTS),
        setting: setting_of(recipe),
        source: Box::new(|| source_of(&unit)),
    };
    search.prove(Compilation::new(&search.campaign.compiler, &unit, strategy), &[passed], runner, tally)
}

/// Stops at the first strategy that fails.
pub(super) fn run_case(
    recipe: &Recipe,
    compiler: &Compiler,
    random: &mut Xoshiro256PlusPlus,
    runner: &mut Runner,
    tally: &mut Tally,
) -> Result<Tried> {
    let (module, function) = recipe.program();
    let unit = Unit::of_module("generated.mir", module);
    let instructions = instruction_count(&unit.module);
    let inputs = Inputs::drawn(random.random(), INPUTS);
    let setting = setting_of(recipe);
    let strategies = compiler.under_test().random_strategies(&unit, setting, random);

    tally.count_program(setting, &strategies);

    let mut judge = Judge::default();
    let mut objects = Vec::new();
    let mut paths = vec![PathCounts::default(); Path::ALL.len()];
    let mut suspect = None;
    let mut clean = Vec::new();
    runner.counts = true;
    let builds = compiler.under_test().compile_each(&unit, &strategies);
    for (position, (strategy, build)) in strategies.iter().zip(builds).enumerate() {
        let mut question = Question::new(&function, &inputs, Depth::Verdict);
        let run = match build {
            Ok(build) => {
                question.first_input = first_unused_input(&build, &mut objects);
                runner.machine.counts().clear();
                let run = judge.judge(Compilation::new(compiler, &unit, strategy), &build, question, runner);
                count_paths(&build, runner, &mut paths);
                run
            }
            Err(refusal) => Run::new(strategy, refusal.outcome?),
        };
        tally.count(&run, instructions);

        if let Verdict::Clean { .. } = run.verdict {
            clean.push(run.strategy);
        } else if let Verdict::Finding(failure) = run.verdict {
            let mut untried = strategies[position + 1..].to_vec();
            // A program that few strategies get wrong needs more of them for a vote on its cause.
            untried.extend(compiler.under_test().random_strategies(&unit, setting, random));
            suspect = Some(Suspect {
                case: 0,
                instructions,
                sources: vec![source_of(&unit)],
                function: function.clone(),
                setting,
                strategy: run.strategy,
                untried,
                inputs: Inputs { count: question.first_input + INPUTS, ..inputs.clone() },
                failure: *failure,
                cause: None,
            });
            break;
        }
    }
    tally.simulated += std::mem::take(&mut runner.simulated);
    add_paths(tally, setting.target, &paths);
    Ok(Tried { suspect, paths, clean })
}

/// Strategies that differ can give the same code, which then gets the next inputs, so that no run repeats another.
/// `objects` are the hashes of those of the case so far.
fn first_unused_input(build: &Build, objects: &mut Vec<u64>) -> u32 {
    let object = FxBuildHasher.hash_one(&build.object);
    let repeats = objects.iter().filter(|&&earlier| earlier == object).count() as u32;
    objects.push(object);
    repeats * INPUTS
}

fn count_paths(build: &Build, runner: &mut Runner, paths: &mut [PathCounts]) {
    for &(path, address) in &build.paths {
        let executions = runner.machine.counts().at(address);
        paths[path as usize].add(PathCounts { emitted: 1, executed: executions.total(), partial: executions.partial });
    }
}

fn add_paths(tally: &mut Tally, target: Target, paths: &[PathCounts]) {
    let sums = tally.paths.entry(target.processor.to_string()).or_default();
    for (path, &counts) in Path::ALL.iter().zip(paths).filter(|(_, counts)| counts.emitted > 0) {
        sums.entry(path.name().to_owned()).or_default().add(counts);
    }
}
