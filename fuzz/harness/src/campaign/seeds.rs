//! Cases that are variations of the user's own programs: each is one file, on one processor and under one strategy.

use super::search::Search;
use super::tracing::Suspect;
use super::{Campaign, Tally};
use crate::check::{CheckOptions, check};
use crate::compiler::{Compilation, Plan, Setting};
use crate::error::{Error, Result};
use crate::oracle::Inputs;
use crate::program::{Language, Source, System, Unit};
use crate::verdict::{Edits, Reason, Run, Strategy, Verdict};
use lanefuzz_isa::Target;
use lanefuzz_mir::Stage;
use rand::Rng;
use rand::seq::IndexedRandom;
use std::ops::Range;
use walkdir::WalkDir;

/// Fewer than `check` gives a function, since the next case of the file draws others.
const INPUTS: u32 = 12;
const MOST_FLAGS: usize = 3;

/// The programs that the campaign names. One that cannot be read is skipped with a warning, unless it is named itself.
pub(super) fn load(campaign: &Campaign, warnings: &mut Vec<String>) -> Result<Vec<Source>> {
    let mut seeds = Vec::new();
    for path in &campaign.seeds {
        let earlier = seeds.len();
        for entry in WalkDir::new(path).sort_by_file_name() {
            let entry = entry.map_err(|error| Error::Input(error.to_string()))?;
            let extension = entry.path().extension().unwrap_or_default().to_ascii_lowercase();
            let is_program = ["ll", "mir", "bc"].iter().any(|known| extension == *known);
            if !entry.path().is_file() || !is_program && entry.depth() > 0 {
                continue;
            }
            match campaign.compiler.read(entry.path()) {
                Ok(source) if source.language == Language::Ir && !campaign.profile().reads_ir => {}
                Ok(source) if source.language == Language::Mir && !campaign.profile().reads_mir => {}
                Ok(source) => seeds.push(source),
                Err(error) if entry.depth() == 0 => return Err(error),
                Err(error) => warnings.push(format!("a seed is skipped: {error}")),
            }
        }
        if seeds.len() == earlier {
            let compiler = campaign.compiler.describe();
            return Err(Error::Input(format!(
                "{}: there is no .ll, .bc or .mir file here that {compiler} takes",
                path.display()
            )));
        }
    }
    Ok(seeds)
}

pub(super) fn run(search: &Search, cases: Range<u64>, tally: &mut Tally) -> Result<Vec<Suspect>> {
    let mut suspects = Vec::new();
    for case in cases {
        tally.cases += 1;
        match search.vary(case, tally) {
            Ok(failed) => suspects.extend(failed),
            Err(Error::Input(why) | Error::Usage(why)) => tally.count_unusable(&Reason::Unsupported(why)),
            Err(error) => return Err(error),
        }
    }
    Ok(suspects)
}

impl Search<'_> {
    fn vary(&self, case: u64, tally: &mut Tally) -> Result<Vec<Suspect>> {
        let (campaign, random) = (self.campaign, &mut self.campaign.random(case));
        // Each file has its turn in a round, which starts elsewhere for each seed.
        let written =
            &self.seeds[(case.wrapping_add(crate::oracle::hash(campaign.seed, 0)) % self.seeds.len() as u64) as usize];
        let (seed, unit, plan) = self.as_asked(written, random)?;
        let plain = self.plain_strategy(&unit, plan, random);
        let mut strategy = plain.clone();
        for _ in 0..random.random_range(0..=MOST_FLAGS) {
            let variations = campaign.compiler.under_test().variations(&unit, &strategy);
            let mut variation = variations.choose(random).unwrap_or(&strategy).clone();
            campaign.restrict(&mut variation);
            if plain.flags.iter().all(|flag| variation.flags.contains(flag)) {
                strategy = variation;
            }
        }

        let source = seed.varied(random);
        let inputs = Inputs { seed: random.random(), count: INPUTS, ..Inputs::default() };
        let options = CheckOptions {
            target: Some(strategy.target),
            flags: Some(strategy.flags.clone()),
            baseline: campaign.baseline.clone(),
            inputs: inputs.clone(),
            ..CheckOptions::new(campaign.compiler.clone())
        };
        let (target, stage) = (strategy.target, unit.stage().unwrap_or(Stage::Generic));
        let setting = Setting { target, stage, scratch: target.processor.default_scratch_mode(), start_flags: &[] };
        tally.count_program(setting, std::slice::from_ref(&strategy));

        let mut suspects = Vec::new();
        let instructions = source.instructions() as u64;
        for report in check(&source, &options)? {
            for run in report.runs {
                let run = self.excused(run, &unit, &report.name, &plain);
                tally.count(&run, 0);
                let Some(failure) = run.failure() else { continue };
                suspects.push(Suspect {
                    case,
                    instructions,
                    sources: alone_and_whole(source.edited(&run.edits), &report.name),
                    function: report.name.clone(),
                    setting,
                    inputs: inputs.meeting(failure),
                    failure: failure.clone(),
                    cause: run.signature(),
                    strategy: run.strategy,
                    untried: Vec::new(),
                });
            }
        }
        tally.instructions += instructions;
        Ok(suspects)
    }

    /// The file as one of its `RUN` lines would compile it, or as it would be compiled with none.
    fn as_asked(&self, written: &Source, random: &mut impl Rng) -> Result<(Source, Unit, Plan)> {
        let mut lines = written.run_lines();
        let substitutions = lines.choose(random).map(|line| line.substitutions.clone()).unwrap_or_default();
        lines.retain(|line| line.substitutions == substitutions);
        let source = written.edited(&Edits { substitutions, ..Edits::default() });
        let mut unit = Unit::parse(&source)?;
        unit.run_lines = lines;

        let plans = self.campaign.compiler.under_test().plans(&unit, None, None)?.plans;
        let plan = if unit.run_lines.is_empty() { plans.first() } else { plans.choose(random) };
        let plan = plan.expect("there is always a plan").clone();
        Ok((source, unit, plan))
    }

    /// The plan's own flags, half the time on another processor. The wave size is part of a program's meaning, and MIR has
    /// the instructions of one generation.
    fn plain_strategy(&self, unit: &Unit, plan: Plan, random: &mut impl Rng) -> Strategy {
        let mut strategy = plan.strategy.with(plan.system.filter(|&system| system != System::Hsa).map(System::flag));
        let own = strategy.target;
        let fits = |target: &&Target| {
            target.wave == own.wave && (unit.ir.is_some() || target.generation() == own.generation())
        };
        let others: Vec<&Target> = self.targets.iter().filter(fits).collect();
        let is_bound =
            unit.attribute("target-cpu").is_some() || strategy.flags.iter().any(|flag| flag.starts_with("-mattr"));
        if !is_bound && (random.random() || !self.targets.contains(&own)) {
            strategy.target = others.choose(random).map_or(own, |&&other| other);
        }
        strategy
    }

    /// A compiler that fails on the seed as it is says nothing of the variation. The seed may well not be for this processor.
    fn excused(&self, run: Run, seed: &Unit, function: &str, plain: &Strategy) -> Run {
        if run.failure().is_none_or(|failure| failure.kind.is_wrong_code()) {
            return run;
        }
        let verifying =
            run.strategy.flags.iter().filter(|flag| *flag == "-verify-machineinstrs" && !plain.flags.contains(flag));
        let plain = Strategy::new(run.strategy.target, plain.flags.clone()).with(verifying.cloned());
        let compiles = |unit: Unit| Compilation::new(&self.campaign.compiler, &unit, &plain).build().is_ok();
        if seed.only(&[function]).is_ok_and(compiles) {
            return run;
        }
        let reason = format!("{}: @{function} does not compile for {} as it is, either", seed.name, plain.target);
        Run::new(&run.strategy, Verdict::Inconclusive(Reason::Unsupported(reason)))
    }
}

/// The function with its callees, which makes the better finding, and then the whole file.
fn alone_and_whole(whole: Source, function: &str) -> Vec<Source> {
    let alone = Unit::parse(&whole).and_then(|unit| unit.only(&[function])).ok().map(|unit| match unit.ir {
        Some(ir) => ir.source,
        None => Source::of_module(&whole.name, &crate::program::marker::unlabelled(Clone::clone(&*unit.module))),
    });
    alone.into_iter().chain([whole]).collect()
}
