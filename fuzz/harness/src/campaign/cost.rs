//! What each setting of a strategy costs in simulated cycles.
//!
//! The timing model slows the simulator, and a case's strategies differ in many settings at once. So cases are not
//! timed. Now and then one more program is compiled by default and with single settings changed, and those are.

use super::search::Search;
use super::{Cost, Tally};
use crate::check::{Depth, Question};
use crate::compiler::Compilation;
use crate::oracle::{Inputs, Runner};
use crate::program::{Language, Source, Unit};
use crate::verdict::{Strategy, Verdict};
use lanefuzz_generate::{Config, generate_seeded};
use lanefuzz_mir::Stage;
use rand::Rng;
use std::ops::Range;

/// These make the samples about a hundredth of the work. A compiler that wants batches has to be started for each
/// of their runs.
const CASES_PER_SAMPLE: u64 = 128;
const BATCHED_CASES_PER_SAMPLE: u64 = 2048;
const SETTINGS_PER_SAMPLE: usize = 4;

/// Takes the samples that fall among `cases`, which are the same whatever the threads and shards.
pub(super) fn sample(search: &Search, cases: Range<u64>, runner: &mut Runner, tally: &mut Tally) {
    let period = if search.campaign.profile().is_batched() { BATCHED_CASES_PER_SAMPLE } else { CASES_PER_SAMPLE };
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
    let random = &mut search.campaign.random(sample);
    // A planted bug is no part of what a strategy costs.
    let unplanted = search.campaign.compiler.under_test().unplanted();
    let compiler = unplanted.as_ref().unwrap_or(&search.campaign.compiler);
    let profile = compiler.under_test().profile();

    let mut config = Config::new(search.targets[random.random_range(..search.targets.len())], Stage::Generic);
    config.release = profile.release;
    let program = generate_seeded(random.random(), &config);
    let unit = match profile.language_for(config.stage)? {
        Language::Ir => Unit::parse(&Source::new("generated.ll", Language::Ir, &program.ir()?)).ok()?,
        Language::Mir => Unit::of_module("generated.mir", program.module),
    };

    let inputs = Inputs::drawn(random.random(), 1);
    let question = Question::new(&program.entry, &inputs, Depth::Screening);
    let mut cycles = |strategy: &Strategy| {
        let run = Compilation::new(compiler, &unit, strategy).run(question, runner);
        let cycles = runner.cycles.replace(0);
        if matches!(run.ok()?.verdict, Verdict::Clean { .. }) { cycles } else { None }
    };
    let default = Strategy::new(config.target, Vec::new());
    let variations = Compilation::new(compiler, &unit, &default).neighbours();
    let first = (sample as usize).wrapping_mul(SETTINGS_PER_SAMPLE).checked_rem(variations.len())?;
    let default_cycles = cycles(&default)?;
    let chosen = variations.iter().cycle().skip(first).take(SETTINGS_PER_SAMPLE);
    let cost = |strategy: &Strategy| {
        Some((strategy.flags.join(" "), Cost { programs: 1, cycles: cycles(strategy)?, default_cycles }))
    };
    Some(chosen.filter_map(cost).collect())
}
