//! Cases for the built-in backend: the fast path, with no text and no process in it.

use super::corpus::Recipe;
use super::search::{Search, instruction_count};
use super::tracing::Suspect;
use super::{PathCounts, Tally};
use crate::compiler::{Build, Builtin, Strategy, Unit, random_strategy};
use crate::error::Result;
use crate::marker;
use crate::oracle::{Inputs, Runner, Standard, Subject};
use crate::plant::Plant;
use crate::source::Source;
use crate::verdict::Verdict;
use lanefuzz_codegen::{Path, Scratch};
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
const STRATEGIES: usize = 6;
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
    for _ in 0..STRATEGIES {
        let mut strategy = random_strategy(&unit, target, random);
        if config.stage != Stage::Generic {
            strategy.scratch = if config.scratch == ScratchMode::Mubuf { Scratch::Mubuf } else { Scratch::Flat };
        }
        let verdict = match compiler.compile(&strategy) {
            Ok(build) => judge(&mut subject, &build, runner, &mut paths),
            Err(refusal) => refusal.into_verdict()?,
        };
        tally.count(&verdict, instructions);
        if let Verdict::Finding(failure) = verdict {
            let (sources, strategy) = (
                vec![Source::of_module(&unit.name, &marker::unlabelled(Module::clone(&unit.module)))],
                Strategy::of_builtin(target, &strategy),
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

fn judge(subject: &mut Subject, build: &Build, runner: &mut Runner, paths: &mut [PathCounts]) -> Verdict {
    runner.machine.counts().clear();
    let (verdict, _) = subject.judge(runner, build);
    for &(path, address) in &build.paths {
        let executions = runner.machine.counts().at(address);
        paths[path as usize].add(PathCounts { emitted: 1, executed: executions.total(), partial: executions.partial });
    }
    verdict
}
