//! The wrong code against the nearest code that is right.

use super::Finding;
use crate::check::{Depth, Question};
use crate::compiler::{Compilation, Compiler};
use crate::oracle::Runner;
use crate::program::{Source, Unit};
use crate::verdict::{Reason, Strategy, Verdict};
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
    let unit = Unit::parse(source).ok()?;
    let strategy = &finding.run.strategy;
    let mut runner = Runner::default();
    let mut passing_code = |compiler: &Compiler, strategy: &Strategy| {
        let question = Question::new(&finding.function, &finding.inputs, Depth::Screening);
        match Compilation::new(compiler, &unit, strategy).run(question, &mut runner).ok()?.verdict {
            // A program that was reduced to a failed check may have no value left to compare.
            Verdict::Clean { .. } | Verdict::Inconclusive(Reason::NothingObserved) => {
                compiler.under_test().assembly(&unit, strategy)
            }
            _ => None,
        }
    };

    let mut candidates = by_distance(Compilation::new(compiler, &unit, strategy)).into_iter().take(tries);
    let nearest = candidates.find_map(|other| Some((other.to_string(), passing_code(compiler, &other)?)));
    let (name, passing) = nearest.or_else(|| {
        let code = passing_code(&compiler.under_test().unplanted()?, strategy)?;
        Some((format!("{strategy}, with no planted bug"), code))
    })?;
    let diff = TextDiff::from_lines(passing.as_str(), failing);
    Some(diff.unified_diff().header(&format!("passes: {name}"), &format!("fails: {strategy}")).to_string())
}

/// The strategies that differ in one flag, then the one with no flag to spare and its own neighbours.
fn by_distance(compilation: Compilation) -> Vec<Strategy> {
    let plainest = compilation.compiler.plainest(compilation.unit, compilation.strategy);
    let around_plainest = Compilation { strategy: &plainest, ..compilation }.neighbours();

    let mut strategies = compilation.neighbours();
    for further in [plainest].into_iter().chain(around_plainest) {
        if further != *compilation.strategy && !strategies.contains(&further) {
            strategies.push(further);
        }
    }
    strategies
}
