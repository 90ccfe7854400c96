//! The wrong code against the nearest code that is right.

use super::Finding;
use crate::compiler::{Compiler, Strategy, Unit};
use crate::job::{Depth, Job};
use crate::oracle::Runner;
use crate::source::Source;
use crate::verdict::{Reason, Verdict};
use similar::TextDiff;

/// A unified diff to `failing` from the nearest of `tries` strategies that passes. A planted bug that all of them meet
/// is shown against the backend without it.
pub(super) fn find(
    finding: &Finding,
    source: &Source,
    compiler: &Compiler,
    failing: &str,
    tries: usize,
) -> Option<String> {
    let (unit, strategy, mut runner) = (Unit::parse(source).ok()?, &finding.run.strategy, Runner::default());
    let mut passing_code = |compiler: &Compiler, strategy: &Strategy| {
        let job = Job { compiler, unit: &unit, strategy, inputs: &finding.inputs };
        let run = job.run(&finding.function, &mut runner, Depth::Glance).ok()?;
        // A program that was reduced to a failed check may have no value left to compare.
        matches!(run.verdict, Verdict::Clean { .. } | Verdict::Inconclusive(Reason::NothingObserved))
            .then(|| compiler.assembly(&unit, strategy))?
    };
    let mut candidates = by_distance(&unit, compiler, strategy).into_iter().take(tries);
    let (name, passing) =
        candidates.find_map(|other| Some((other.to_string(), passing_code(compiler, &other)?))).or_else(|| {
            finding.plant.as_ref()?;
            Some((format!("{strategy}, with no planted bug"), passing_code(&Compiler::Builtin(None), strategy)?))
        })?;
    let (from, to) = (format!("passes: {name}"), format!("fails: {strategy}"));
    Some(TextDiff::from_lines(passing.as_str(), failing).unified_diff().header(&from, &to).to_string())
}

/// The strategies that differ from `strategy` in one flag, then the one with no flag to spare and its own neighbours.
fn by_distance(unit: &Unit, compiler: &Compiler, strategy: &Strategy) -> Vec<Strategy> {
    let drop_flag = |strategy: Strategy, position| strategy.without(position, unit).unwrap_or(strategy);
    let mut bare = (0..strategy.flags.len()).rev().fold(strategy.clone(), drop_flag);
    if unit.scratch_mode().is_none() {
        bare.flags.retain(|flag| !flag.contains("flat-scratch"));
    }
    let mut strategies = compiler.neighbours(unit, strategy);
    for further in [bare.clone()].into_iter().chain(compiler.neighbours(unit, &bare)) {
        if further != *strategy && !strategies.contains(&further) {
            strategies.push(further);
        }
    }
    strategies
}
