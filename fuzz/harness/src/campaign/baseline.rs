//! Tells what a patch broke from what it only moved.
//!
//! Any change to allocation makes old bugs hit other programs. So a cause that only the patched compiler met on some
//! program is new only if the baseline does not have it: on another program of the campaign, on the patched compiler's
//! own MIR, or on a variation of the program.

use super::search::Search;
use super::{Found, Summary, Tally};
use crate::check::{Depth, Question, check};
use crate::compiler::{Compilation, Compiler};
use crate::error::Result;
use crate::finding::Finding;
use crate::oracle::Runner;
use crate::program::{Source, Unit, calls, marker};
use crate::verdict::{Kind, PassRole, Run};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

/// One signature can stand for two bugs. A patch has added to a cause that the baseline has, if it would have that many
/// more programs by chance less often than this. A gate meets tens of causes on each of thousands of patches.
const CHANCE: f64 = 1e-5;

/// On how many programs each compiler met one cause.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Comparison {
    /// The compiler under test, where the baseline was right.
    pub only_tested: u64,
    /// The baseline, where the compiler under test was right.
    pub only_baseline: u64,
    /// The baseline, where the compiler under test was not right either.
    pub both: u64,
}

impl Comparison {
    pub(super) fn add(&mut self, other: Comparison) {
        self.only_tested += other.only_tested;
        self.only_baseline += other.only_baseline;
        self.both += other.both;
    }

    fn of_baseline(self) -> u64 {
        self.only_baseline + self.both
    }

    /// The chance of this many programs or more on the patch's side, if each were as likely to fall on the other: the
    /// sign test.
    fn chance(self) -> f64 {
        let total = self.only_tested + self.only_baseline;
        // The terms are kept as logarithms, since 2 to the power of some thousand programs is past any float.
        let mut term = -(total as f64) * std::f64::consts::LN_2;
        let mut sum = 0.0;
        for fewer in 0..=self.only_baseline {
            sum += term.exp();
            term += ((total - fewer) as f64 / (fewer + 1) as f64).ln();
        }
        sum.min(1.0)
    }
}

impl Tally {
    fn comparison(&self, cause: &str) -> Comparison {
        self.comparisons.get(cause).copied().unwrap_or_default()
    }
}

impl Summary {
    /// Moves the findings that the baseline has too to `old_causes`, and lists there those that only the baseline met.
    pub(crate) fn set_old_causes_apart(&mut self) {
        self.rejoin_old_causes();
        for found in &mut self.findings {
            let comparison = self.tally.comparison(&found.signature);
            if comparison.chance() < CHANCE {
                found.old_because = None;
            } else if comparison.of_baseline() > 0 {
                found.old_because = Some(met_by_baseline(comparison));
            }
        }
        self.old_causes.extend(self.findings.extract_if(.., |found| found.old_because.is_some()));

        for (cause, &comparison) in self.tally.comparisons.iter().filter(|(_, comparison)| comparison.of_baseline() > 0)
        {
            if self.findings.iter().chain(&self.old_causes).all(|found| found.signature != *cause) {
                self.old_causes.push(Found::of_baseline(cause, comparison.both, met_by_baseline(comparison)));
            }
        }
        self.old_causes.sort_by(|one, other| one.signature.cmp(&other.signature));
    }

    /// Undoes that, for a campaign that is to go on or to be merged.
    pub(crate) fn rejoin_old_causes(&mut self) {
        let with_folders =
            std::mem::take(&mut self.old_causes).into_iter().filter(|found| !found.path.as_os_str().is_empty());
        for found in with_folders {
            self.merge(found);
        }
    }

    /// How sure it is that the baseline lacks the cause of this finding, if there is a baseline.
    pub fn confidence(&self, found: &Found) -> Option<String> {
        self.baseline.as_ref()?;
        let comparison = self.tally.comparison(&found.signature);
        let word = match comparison.chance() {
            ..0.001 => "Certain",
            ..0.1 => "Likely",
            _ => "Possible",
        };
        Some(format!(
            "{word} regression: {} of {} programs fail this way where the baseline is right, and {} the other way round. \
             A cause that both had would split so unevenly with a chance of {:.1e}.",
            comparison.only_tested,
            self.tally.cases,
            comparison.only_baseline,
            comparison.chance(),
        ))
    }
}

fn met_by_baseline(comparison: Comparison) -> String {
    format!("the baseline has it on {} of the campaign's programs", comparison.of_baseline())
}

impl Search<'_> {
    /// Looks for each cause that still seems new in the baseline, close to the program that showed it.
    pub(super) fn seek_in_baseline(&self) -> Result<()> {
        let Some(baseline) = &self.campaign.baseline else { return Ok(()) };
        let doubtful: Vec<Found> = {
            let summary = &mut self.state().summary;
            summary.set_old_causes_apart();
            let is_doubtful = |found: &&Found| summary.tally.comparison(&found.signature).chance() >= CHANCE;
            summary.findings.iter().filter(is_doubtful).cloned().collect()
        };

        let seek = |found: &Found| {
            if self.is_stopped() {
                return None;
            }
            let (finding, source) = Finding::load(&found.path).ok()?;
            let unit = Unit::parse(&source).ok()?;
            let inquiry = Inquiry { tested: &self.campaign.compiler, baseline, finding: &finding, unit: &unit };
            Some((found.signature.clone(), inquiry.on_tested_mir().or_else(|| inquiry.on_variations())?))
        };
        let old: Vec<(String, String)> = doubtful.par_iter().filter_map(seek).collect();

        let summary = &mut self.state().summary;
        for (signature, because) in old {
            summary
                .findings
                .iter_mut()
                .filter(|found| found.signature == signature)
                .for_each(|found| found.old_because = Some(because.clone()));
        }
        summary.set_old_causes_apart();
        Ok(())
    }
}

/// One finding of the compiler under test, on a program that the baseline gets right.
struct Inquiry<'a> {
    tested: &'a Compiler,
    baseline: &'a Compiler,
    finding: &'a Finding,
    unit: &'a Unit,
}

impl Inquiry<'_> {
    /// Hands the baseline what the patched compiler had made of the program before its spills and its frame were lowered.
    /// If that is right and the baseline then goes wrong too, the patch only brought about what sets the bug off.
    fn on_tested_mir(&self) -> Option<String> {
        let Finding { function, run, .. } = self.finding;
        let snapshots = Compilation::new(self.tested, self.unit, &run.strategy).snapshots()?;
        for role in [PassRole::FrameLowering, PassRole::SgprSpillLowering] {
            let Some(module) =
                snapshots.position(role).and_then(|position| (snapshots.after)(position.checked_sub(1)?).ok())
            else {
                continue;
            };
            let module = marker::unlabelled(calls::only(&module, &[function]));

            let mut options = self.finding.options(self.baseline.clone());
            let flags = options.flags.get_or_insert_default();
            flags.retain(|flag| !flag.starts_with("-start-") && !flag.starts_with("-global-isel"));
            flags.push(format!("-start-before={}", role.name()));
            options.inputs.widen();

            let reports = check(&Source::of_module("patched.mir", &module), &options).unwrap_or_default();
            let is_alike = |other: &Run| {
                other.failure().is_some_and(|failure| failure.kind.is_wrong_code() == self.finding.kind.is_wrong_code())
            };
            if reports.iter().flat_map(|report| &report.runs).any(is_alike) {
                return Some(format!("the baseline fails too, on this compiler's own MIR from before {}", role.name()));
            }
        }
        None
    }

    /// Tries the baseline under each strategy that differs in one flag, since those move registers and slots about as a
    /// patch does.
    fn on_variations(&self) -> Option<String> {
        let Finding { function, inputs, run, signature, kind, .. } = self.finding;
        let neighbours = Compilation::new(self.baseline, self.unit, &run.strategy).neighbours();
        let mut runner = Runner::default();
        for strategy in neighbours.iter().filter(|_| *kind != Kind::Timeout) {
            let compilation = Compilation::new(self.baseline, self.unit, strategy);
            let Ok(run) = compilation.run(Question::new(function, inputs, Depth::Blame), &mut runner) else { continue };
            if run.with_decline_as_failure().names().contains(signature) {
                return Some(format!("the baseline has it on the same program under {strategy}"));
            }
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use super::Comparison;

    #[test]
    fn the_chance_is_the_tail_of_a_fair_coin() {
        let chance = |only_tested, only_baseline| Comparison { only_tested, only_baseline, both: 9 }.chance();
        assert!((chance(3, 0) - 0.125).abs() < 1e-12);
        assert!((chance(3, 1) - 5.0 / 16.0).abs() < 1e-12);
        assert!((chance(2000, 2000) - 0.5).abs() < 0.01);
    }
}
