//! The counts of a campaign. They add up in any order, so threads and shards do not change them.

use super::{Comparison, ProofCounts, stage_name};
use crate::compiler::Setting;
use crate::verdict::{Reason, Run, Strategy, Verdict};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

/// How often the built-in backend took one spill or frame path.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PathCounts {
    /// In the code.
    pub emitted: u64,
    /// In the simulator.
    pub executed: u64,
    /// In the simulator, with some lanes on and some off.
    pub partial: u64,
}

impl PathCounts {
    /// Adds `other` to this.
    pub fn add(&mut self, other: PathCounts) {
        self.emitted += other.emitted;
        self.executed += other.executed;
        self.partial += other.partial;
    }
}

/// The simulated cycles of some programs under one setting of a strategy, and under the default.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Cost {
    /// How many programs were timed.
    pub programs: u64,
    /// Their cycles with the setting.
    pub cycles: u64,
    /// Their cycles without it.
    pub default_cycles: u64,
}

impl Cost {
    pub(super) fn add(&mut self, other: Cost) {
        self.programs += other.programs;
        self.cycles += other.cycles;
        self.default_cycles += other.default_cycles;
    }

    /// How many times as long the programs take with the setting.
    pub(crate) fn ratio(&self) -> f64 {
        self.cycles as f64 / self.default_cycles.max(1) as f64
    }
}

/// Counts that add up over cases.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Tally {
    /// Programs generated.
    pub cases: u64,
    /// Those of them that were mutated from the working corpus.
    #[serde(default)]
    pub mutants: u64,
    /// Programs compiled one way and simulated.
    pub runs: u64,
    /// Instructions of input MIR, summed over runs.
    pub instructions: u64,
    /// Wave-instructions that the simulator executed.
    pub simulated: u64,
    /// Runs that proved nothing.
    pub inconclusive: u64,
    /// Those runs by the [label](Reason::label) of their reason, each with its count and one example.
    pub reasons: BTreeMap<String, (u64, String)>,
    /// Runs that were compared with something weaker than generic MIR, or than the input itself, by the note that says why.
    /// Each has its count and one example.
    #[serde(default)]
    pub weaker_references: BTreeMap<String, (u64, String)>,
    /// Runs that failed, duplicates included.
    pub failed: u64,
    /// Failed runs that looked like a known finding, and were not traced to their cause for lack of time.
    pub untraced: u64,
    /// For each processor, the counts of each path of the built-in backend.
    pub paths: BTreeMap<String, BTreeMap<String, PathCounts>>,
    /// The cost of each setting of a strategy, on a sample of programs.
    #[serde(default)]
    pub costs: BTreeMap<String, Cost>,
    /// The programs for each target.
    #[serde(default)]
    pub targets: BTreeMap<String, u64>,
    /// The programs of each stage.
    #[serde(default)]
    pub stages: BTreeMap<String, u64>,
    /// The programs that were compiled with each flag or setting.
    #[serde(default)]
    pub flags: BTreeMap<String, u64>,
    /// Beside a baseline, where each cause was met, by its signature.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub comparisons: BTreeMap<String, Comparison>,
    /// The programs for which the baseline gave no code.
    #[serde(default)]
    pub baseline_without_verdict: u64,
    /// What the prover made of the programs that it was given.
    #[serde(default)]
    pub proofs: ProofCounts,
}

impl Tally {
    pub(super) fn count_program(&mut self, setting: Setting, strategies: &[Strategy]) {
        let flags: BTreeSet<&String> = strategies.iter().flat_map(|strategy| &strategy.flags).collect();
        flags.into_iter().for_each(|flag| add_count(&mut self.flags, flag, 1));
        add_count(&mut self.targets, &setting.target.to_string(), 1);
        add_count(&mut self.stages, stage_name(setting.stage), 1);
    }

    /// Counts a program that gave no run.
    pub(super) fn count_unusable(&mut self, reason: &Reason) {
        self.runs += 1;
        self.count_inconclusive(reason);
    }

    pub(super) fn count(&mut self, run: &Run, instructions: u64) {
        self.runs += 1;
        self.instructions += instructions;
        match &run.verdict {
            Verdict::Clean { .. } => {}
            Verdict::Finding(_) => self.failed += 1,
            Verdict::Inconclusive(reason) => self.count_inconclusive(reason),
        }
        if let Some((what, why)) = run.notes.last().and_then(|note| note.split_once(": ")) {
            add_example(&mut self.weaker_references, what.to_owned(), (1, why.to_owned()));
        }
    }

    fn count_inconclusive(&mut self, reason: &Reason) {
        self.inconclusive += 1;
        self.reasons.entry(reason.label()).or_insert_with(|| (0, reason.to_string())).0 += 1;
    }

    /// Counts a run that had failed as inconclusive instead.
    pub(super) fn recount(&mut self, reason: &Reason) {
        self.failed -= 1;
        self.count_inconclusive(reason);
    }

    pub(super) fn rename_cause(&mut self, old: &str, new: &str) {
        if let Some(comparison) = self.comparisons.remove(old) {
            self.comparisons.entry(new.to_owned()).or_default().add(comparison);
        }
    }

    pub(crate) fn add(&mut self, other: Tally) {
        self.cases += other.cases;
        self.mutants += other.mutants;
        self.runs += other.runs;
        self.instructions += other.instructions;
        self.simulated += other.simulated;
        self.inconclusive += other.inconclusive;
        self.failed += other.failed;
        self.untraced += other.untraced;
        self.proofs.add(other.proofs);
        self.baseline_without_verdict += other.baseline_without_verdict;
        for (sums, counts) in
            [(&mut self.targets, other.targets), (&mut self.stages, other.stages), (&mut self.flags, other.flags)]
        {
            counts.iter().for_each(|(name, &count)| add_count(sums, name, count));
        }
        other
            .comparisons
            .into_iter()
            .for_each(|(cause, counts)| self.comparisons.entry(cause).or_default().add(counts));
        for (name, counted) in other.reasons {
            add_example(&mut self.reasons, name, counted);
        }
        for (name, counted) in other.weaker_references {
            add_example(&mut self.weaker_references, name, counted);
        }
        other.costs.into_iter().for_each(|(setting, cost)| self.costs.entry(setting).or_default().add(cost));
        for (processor, paths) in other.paths {
            let sums = self.paths.entry(processor).or_default();
            paths.into_iter().for_each(|(path, counts)| sums.entry(path).or_default().add(counts));
        }
    }

    /// The counts of each path, over all processors.
    pub fn path_totals(&self) -> BTreeMap<&str, PathCounts> {
        let mut totals = BTreeMap::<&str, PathCounts>::new();
        self.paths.values().flatten().for_each(|(path, counts)| totals.entry(path).or_default().add(*counts));
        totals
    }
}

fn add_count(counts: &mut BTreeMap<String, u64>, name: &str, count: u64) {
    match counts.get_mut(name) {
        Some(sum) => *sum += count,
        None => drop(counts.insert(name.to_owned(), count)),
    }
}

/// The example that is kept is the least, so that the order of adding does not matter.
pub(super) fn add_example(counts: &mut BTreeMap<String, (u64, String)>, name: String, (count, example): (u64, String)) {
    let (sum, kept) = counts.entry(name).or_insert_with(|| (0, example.clone()));
    *sum += count;
    if example < *kept {
        *kept = example;
    }
}
