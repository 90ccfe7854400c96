//! What each setting of a strategy costs in simulated cycles.
//!
//! The timing model slows the simulator, and a case's strategies differ in many settings at once. So cases are not
//! timed. Now and then one more program is compiled by default and with single settings changed, and those are.

use super::search::Search;
use super::{Cost, Tally};
use crate::compiler::{Compiler, Strategy, Unit};
use crate::job::{Depth, Job};
use crate::oracle::{Inputs, Runner};
use crate::source::{Language, Source};
use crate::verdict::Verdict;
use lanefuzz_generate::{Config, generate_seeded};
use lanefuzz_mir::Stage;
use rand::Rng;
use std::ops::Range;

/// These make the samples about a hundredth of the work. llc has to be started for each of their runs.
const CASES_PER_SAMPLE: u64 = 128;
const LLC_CASES_PER_SAMPLE: u64 = 2048;
const SETTINGS_PER_SAMPLE: usize = 4;

/// Takes the samples that fall among `cases`, which are the same whatever the threads and shards.
pub(super) fn sample(search: &Search, cases: Range<u64>, runner: &mut Runner, tally: &mut Tally) {
    let period = if search.campaign.compiler.llc().is_some() { LLC_CASES_PER_SAMPLE } else { CASES_PER_SAMPLE };
    // The first sample comes early, but a campaign of a few cases pays for none.
    for case in cases.filter(|case| case % period == period / 32 && !search.is_over()) {
        runner.cycles = Some(0);
        for (setting, cost) in compare(search, case / period, runner).unwrap_or_default() {
            tally.costs.entry(setting).or_default().add(cost);
        }
        runner.cycles = None;
    }
}

/// The cost of the next few settings in turn, on a new program. Only code that is right is timed.
fn compare(search: &Search, sample: u64, runner: &mut Runner) -> Option<Vec<(String, Cost)>> {
    let (tested, random) = (&search.campaign.compiler, &mut search.campaign.random(sample));
    // A planted bug is no part of what a strategy costs.
    let compiler = if tested.llc().is_some() { tested } else { &Compiler::Builtin(None) };
    let mut config = Config::new(search.targets[random.random_range(..search.targets.len())], Stage::Generic);
    config.release = compiler.release();
    let program = generate_seeded(random.random(), &config);
    let unit = match compiler.llc() {
        Some(_) => Unit::parse(&Source::new("generated.ll", Language::Ir, &program.ir()?)).ok()?,
        None => Unit::of_module("generated.mir", program.module),
    };
    let inputs = Inputs { seed: random.random(), count: 1, ..Inputs::default() };
    let mut cycles = |strategy: &Strategy| {
        let run = Job { compiler, unit: &unit, strategy, inputs: &inputs }.run(&program.entry, runner, Depth::Glance);
        let cycles = runner.cycles.replace(0);
        cycles.filter(|_| run.is_ok_and(|run| matches!(run.verdict, Verdict::Clean { .. })))
    };
    let default = Strategy::new(config.target, Vec::new());
    let (default_cycles, variations) = (cycles(&default)?, compiler.neighbours(&unit, &default));
    let first = (sample as usize).wrapping_mul(SETTINGS_PER_SAMPLE).checked_rem(variations.len())?;
    let chosen = variations.iter().cycle().skip(first).take(SETTINGS_PER_SAMPLE);
    let cost = |strategy: &Strategy| {
        Some((strategy.flags.join(" "), Cost { programs: 1, cycles: cycles(strategy)?, default_cycles }))
    };
    Some(chosen.filter_map(cost).collect())
}
