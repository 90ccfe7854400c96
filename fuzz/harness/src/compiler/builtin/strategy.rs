//! The strategies of the built-in backend: those that `check` tries, and those that a campaign draws.

use crate::compiler::Setting;
use crate::error::{Error, Result};
use crate::program::Unit;
use crate::verdict::Strategy;
use lanefuzz_codegen::{self as codegen, Scratch, Session};
use lanefuzz_isa::{ScratchMode, Target};
use lanefuzz_mir::Stage;
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};

/// How many mixed strategies `check` tries, after those that change one axis each.
const MIXED_STRATEGIES: usize = 24;

/// The settings that each make up to three times as much code, of the same few sequences over and over.
const COSTLY: [(&str, &str); 4] = [
    ("sgpr-allocator", "fast"),
    ("sgpr-allocator", "spill-all"),
    ("vgpr-allocator", "spill-all"),
    ("sgpr-spill", "memory"),
];
/// How often those are drawn, beside the others. At the same rate they would take most of the time.
const COSTLY_SHARE: f64 = 0.25;

/// How many ways a campaign's program is allocated, and how many ways the frame of each allocation is lowered.
const ALLOCATIONS: usize = 8;
pub(super) const FRAMES: usize = 3;

pub(super) fn parse(strategy: &Strategy) -> Result<codegen::Strategy> {
    if strategy.flags.iter().any(|flag| flag.starts_with('-')) {
        return Err(Error::Usage(
            "these look like flags of llc, which need --llc; the built-in backend takes axis=value".into(),
        ));
    }
    let spelled = if strategy.flags.is_empty() { "default".to_owned() } else { strategy.flags.join(",") };
    spelled.parse().map_err(|error: codegen::ParseStrategyError| Error::Usage(error.to_string()))
}

fn spelled(target: Target, strategy: &codegen::Strategy) -> Strategy {
    Strategy::new(target, strategy.settings().into_iter().map(|(axis, value)| format!("{axis}={value}")).collect())
}

fn axes(unit: &Unit) -> impl Iterator<Item = &'static codegen::Axis> {
    let stage = unit.stage().unwrap_or(Stage::Generic);
    codegen::Strategy::AXES.iter().filter(move |axis| stage <= axis.stage)
}

/// A strategy with each axis that bears on `unit` changed or not at random. Its scratch mode may not fit.
fn drawn(unit: &Unit, random: &mut impl Rng) -> codegen::Strategy {
    let mut strategy = codegen::Strategy::default();
    let chance = random.random_range(0.2..0.7);
    for axis in axes(unit) {
        let Some(&value) = axis.values[1..].choose(random) else { continue };
        let share = if COSTLY.contains(&(axis.name, value)) { COSTLY_SHARE } else { 1.0 };
        if random.random_bool(chance * share) {
            strategy.set(axis.name, value).expect("an axis takes its own values");
        }
    }
    // These two take long too, and are on by default. They only rearrange what the other axes make.
    strategy.schedule &= random.random_bool(COSTLY_SHARE);
    strategy.rotate &= random.random_bool(COSTLY_SHARE);
    strategy
}

/// `strategy`, in the default scratch mode if its own does not fit.
fn fitted(mut strategy: codegen::Strategy, unit: &Unit, target: Target) -> codegen::Strategy {
    if !strategy.fits(&unit.module, target) {
        strategy.scratch = Scratch::Default;
    }
    strategy
}

/// The strategies of one case. They form a tree, so that the passes before each fork run only once: one selection,
/// several allocations of it, and several frames for each of those.
pub(super) fn tree(unit: &Unit, setting: Setting, random: &mut impl Rng) -> Vec<Strategy> {
    let mut selection = fitted(drawn(unit, random), unit, setting.target);
    if setting.stage != Stage::Generic {
        selection.scratch = if setting.scratch == ScratchMode::Mubuf { Scratch::Mubuf } else { Scratch::Flat };
    }
    // A program that is allocated already has no allocation to share.
    let shared = if setting.stage == Stage::Allocated { Session::SELECTED } else { Session::ALLOCATED };

    let mut strategies = Vec::new();
    for _ in 0..ALLOCATIONS {
        let allocation = selection.spliced(Session::SELECTED, &drawn(unit, random));
        for _ in 0..FRAMES {
            strategies.push(spelled(setting.target, &allocation.spliced(shared, &drawn(unit, random))));
        }
    }
    strategies
}

/// `base` with each other value of each axis.
pub(super) fn variations(unit: &Unit, base: &Strategy) -> Vec<Strategy> {
    let settings = axes(unit).flat_map(|axis| axis.values[1..].iter().map(|value| format!("{}={value}", axis.name)));
    settings.map(|setting| base.with([setting])).collect()
}

/// The default, each value of each axis, and some mixtures.
pub(super) fn all(unit: &Unit, target: Target) -> Vec<Strategy> {
    let default = Strategy::new(target, Vec::new());
    let single =
        [default.clone()].into_iter().chain(variations(unit, &default)).filter_map(|single| parse(&single).ok());
    let mut random = rand_xoshiro::Xoshiro256PlusPlus::seed_from_u64(0);
    let mixed = (0..MIXED_STRATEGIES).map(|_| fitted(drawn(unit, &mut random), unit, target));

    let mut strategies = Vec::new();
    for strategy in single.chain(mixed).filter(|strategy| strategy.fits(&unit.module, target)) {
        let strategy = spelled(target, &strategy);
        if !strategies.contains(&strategy) {
            strategies.push(strategy);
        }
    }
    if strategies.is_empty() { vec![default] } else { strategies }
}

/// The settings, where the user has written some as `axis value`.
pub(super) fn joined(words: &[String]) -> Vec<String> {
    let is_bare = |word: &String| !word.contains(['=', ',']) && !word.starts_with('-');
    let mut words = words.iter().peekable();
    let mut settings = Vec::new();
    while let Some(word) = words.next() {
        let value = words.next_if(|next| is_bare(word) && word != "default" && is_bare(next));
        settings.push(value.map_or_else(|| word.clone(), |value| format!("{word}={value}")));
    }
    settings
}
