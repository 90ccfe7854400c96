//! Cases for the built-in backend: the fast path, with no text and no process in it.

use super::corpus::Recipe;
use super::search::{Search, instruction_count};
use super::tracing::Suspect;
use super::{PathCounts, Tally};
use crate::compiler::{Build, Builtin, Strategy, Unit, fitted, random_strategy};
use crate::error::Result;
use crate::marker;
use crate::oracle::{Inputs, Runner, Standard, Subject};
use crate::plant::Plant;
use crate::source::Source;
use crate::verdict::Verdict;
use lanefuzz_codegen::{self as codegen, Path, Scratch, Session};
use lanefuzz_generate::Config;
use lanefuzz_isa::{ScratchMode, Target, abi};
use lanefuzz_mir::{Module, Stage};
use lanefuzz_reference::Program;
use rand::Rng;
use rand::seq::IndexedRandom;
use std::ops::Range;
use std::sync::Arc;

/// Cases that a thread takes at a time, so that it seldom meets the others.
pub(super) const BATCH: u64 = 8;
/// How many ways a program is allocated, and how many ways the frame of each allocation is lowered.
const ALLOCATIONS: usize = 8;
const FRAMES: usize = 3;
/// How many instructions of input are compiled at once, over all strategies. More is faster, but the largest programs
/// would then decide a campaign's memory.
const INSTRUCTIONS_TOGETHER: usize = 5000;
/// Full, sparse, without lane 0, and a single lane.
const INPUTS: u32 = 4;

pub(super) fn random_config(targets: &[Target], stages: &[Stage], random: &mut impl Rng) -> Config {
    let (target, stage) =
        (targets[random.random_range(..targets.len())], *stages.choose(random).unwrap_or(&Stage::Generic));
    let mut config = Config::new(target, stage);
    config.scratch = *target.processor.scratch_modes().choose(random).unwrap_or(&config.scratch);
    config
}

pub(super) fn run(
    search: &Search,
    plant: Option<Plant>,
    cases: Range<u64>,
    runner: &mut Runner,
    tally: &mut Tally,
) -> Result<Vec<Suspect>> {
    let mut suspects = Vec::new();
    for case in cases.take_while(|_| !search.is_over()) {
        tally.cases += 1;
        let random = &mut search.campaign.random(case);
        let mut config = random_config(&search.targets, &search.campaign.stages, random);
        config.has_chains = true;
        let recipe = search.corpus.recipe(case, config, random);
        tally.mutants += u64::from(recipe.is_derived());
        match run_case(&recipe, plant, random, runner, tally)? {
            (Some(suspect), _) => suspects.push(Suspect { case, ..suspect }),
            (None, paths) => search.corpus.offer(&recipe, &paths)?,
        }
    }
    Ok(suspects)
}

/// Gives the counts of each path too. Stops at the first strategy that fails.
pub(super) fn run_case(
    recipe: &Recipe,
    plant: Option<Plant>,
    random: &mut impl Rng,
    runner: &mut Runner,
    tally: &mut Tally,
) -> Result<(Option<Suspect>, Vec<PathCounts>)> {
    let ((module, name), config) = (recipe.program(), &recipe.config);
    let (unit, target) = (Unit::of_module("generated.mir", module), config.target);
    let (inputs, instructions) =
        (Inputs { seed: random.random(), count: INPUTS, ..Inputs::default() }, instruction_count(&unit.module));
    let program = Program::new(unit.module.clone(), target, config.scratch, abi::LATEST_RELEASE);
    let entry =
        unit.module.functions.iter().position(|function| function.name == name).expect("a program has its entry");
    let mut subject = Subject::new(Standard::Reference(Arc::new(program)), entry, inputs.clone());
    let (mut compiler, mut paths) = (Builtin::new(&unit, target, plant), vec![PathCounts::default(); Path::ALL.len()]);
    let mut suspect = None;
    runner.counts = true;
    let (strategies, mut objects) = (strategies(&unit, config, random), Vec::new());
    // With a planted bug nothing is shared, and the first strategy often ends the case.
    let together = if plant.is_some() {
        1
    } else {
        (INSTRUCTIONS_TOGETHER / instructions.max(1) as usize / FRAMES).max(1) * FRAMES
    };
    for (strategy, build) in
        strategies.iter().zip(strategies.chunks(together).flat_map(|some| compiler.compile_all(some)))
    {
        let numbers = build.as_ref().map_or(0..INPUTS, |build| unused_inputs(build, &mut objects));
        let inputs = Inputs { count: numbers.end, ..inputs.clone() };
        let verdict = match build {
            Ok(build) => judge(&mut subject, &build, numbers, runner, &mut paths),
            Err(refusal) => refusal.into_verdict()?,
        };
        tally.count(&verdict, instructions);
        if let Verdict::Finding(failure) = verdict {
            let (sources, strategy) = (
                vec![Source::of_module(&unit.name, &marker::unlabelled(Module::clone(&unit.module)))],
                Strategy::of_builtin(target, strategy),
            );
            suspect = Some(Suspect {
                case: 0,
                instructions,
                sources,
                function: name,
                strategy,
                inputs,
                failure: *failure,
                cause: None,
            });
            break;
        }
    }
    tally.simulated += std::mem::take(&mut runner.simulated);
    let sums = tally.paths.entry(target.processor.to_string()).or_default();
    for (path, counts) in Path::ALL.iter().zip(paths.iter().copied()).filter(|(_, counts)| counts.emitted > 0) {
        sums.entry(path.name().to_owned()).or_default().add(counts);
    }
    Ok((suspect, paths))
}

/// The strategies of one case. They form a tree, so that the passes before each fork run only once: one selection,
/// several allocations of it, and several frames for each of those.
fn strategies(unit: &Unit, config: &Config, random: &mut impl Rng) -> Vec<codegen::Strategy> {
    let mut draw = || random_strategy(unit, random);
    let mut selection = fitted(draw(), unit, config.target);
    if config.stage != Stage::Generic {
        selection.scratch = if config.scratch == ScratchMode::Mubuf { Scratch::Mubuf } else { Scratch::Flat };
    }
    let mut strategies = Vec::new();
    for _ in 0..ALLOCATIONS {
        let allocation = selection.spliced(Session::SELECTED, &draw());
        // A program that is allocated already has no allocation to share.
        let shared = if config.stage == Stage::Allocated { Session::SELECTED } else { Session::ALLOCATED };
        strategies.extend((0..FRAMES).map(|_| allocation.spliced(shared, &draw())));
    }
    strategies
}

/// The numbers of the inputs for `build`. Strategies that differ can give the same code, which then gets the next ones,
/// so that no run repeats another. `objects` are those of the case so far.
fn unused_inputs(build: &Build, objects: &mut Vec<u64>) -> Range<u32> {
    let repeats = objects.iter().filter(|&&digest| digest == build.digest).count() as u32;
    objects.push(build.digest);
    repeats * INPUTS..(repeats + 1) * INPUTS
}

fn judge(
    subject: &mut Subject,
    build: &Build,
    inputs: Range<u32>,
    runner: &mut Runner,
    paths: &mut [PathCounts],
) -> Verdict {
    runner.machine.counts().clear();
    let (verdict, _) = subject.judge_on(runner, build, inputs);
    for &(path, address) in &build.paths {
        let executions = runner.machine.counts().at(address);
        paths[path as usize].add(PathCounts { emitted: 1, executed: executions.total(), partial: executions.partial });
    }
    verdict
}
