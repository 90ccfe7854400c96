//! What a campaign was asked to test, and why it may not have.

use super::Summary;
use crate::verdict::Reason;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

/// One run of a campaign, or of one shard of it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Part {
    /// The command line, if it was run by one.
    pub command: Option<String>,
    /// When it started, in UTC.
    pub date: String,
    /// The version of lanefuzz.
    pub version: String,
    /// All that decides its cases, apart from its shard. Shards belong together if they have the same.
    pub options: String,
    /// Its shard, from 0.
    pub shard: u64,
    /// How many shards there are.
    pub shards: u64,
    /// The targets and the stages that the user named.
    pub asked_for: Vec<String>,
    /// Whether it was to run a number of cases, and not for a time.
    pub is_counted: bool,
    /// Whether it ran to its end.
    pub is_finished: bool,
}

impl Summary {
    /// Each reason why the lack of a new finding does not show that there is none. With any, the campaign is inconclusive.
    pub fn gaps(&self) -> Vec<String> {
        let mut gaps = self.missing_parts();
        gaps.extend(self.untested_programs());

        let tally = &self.tally;
        if tally.untraced > 0 {
            gaps.push(format!(
                "{} failures were not traced, so any may have a new cause; give --known to `fuzz` itself",
                tally.untraced
            ));
        }
        if let Some((count, example)) = tally.reasons.get(Reason::NotRepeated(String::new()).name()) {
            let example = example.lines().next().unwrap_or_default();
            gaps.push(format!(
                "{count} failures did not come again from their text, which is a BUG IN LANEFUZZ unless the compiler is not \
                 deterministic; their programs are in unrepeated/ ({example})"
            ));
        }
        if tally.proofs.contradicted > 0 {
            gaps.push(format!(
                "{} failures are blamed on a pass that is proved, which is a BUG IN LANEFUZZ; their findings say so",
                tally.proofs.contradicted
            ));
        }
        let lost = self.lost.iter().filter(|found| !found.is_known);
        gaps.extend(lost.map(|found| format!("the folder of the finding {} is damaged or gone", found.signature)));
        gaps
    }

    fn missing_parts(&self) -> Vec<String> {
        let mut gaps = Vec::new();
        for part in self.parts.iter().filter(|part| !part.is_finished && (part.is_counted || self.is_merged)) {
            let name = if part.shards > 1 {
                format!("shard {}/{}", number(part.shard, part.shards), part.shards)
            } else {
                "the campaign".into()
            };
            gaps.push(format!("{name} was cut short; the same `lanefuzz fuzz` command resumes it"));
        }

        let mut sharded = BTreeMap::<(&str, u64), BTreeSet<u64>>::new();
        for part in self.parts.iter().filter(|part| self.is_merged && part.shards > 1) {
            sharded.entry((&part.options, part.shards)).or_default().insert(part.shard);
        }
        let incomplete: Vec<_> =
            sharded.iter().filter(|&(&(_, count), present)| (present.len() as u64) < count).collect();
        if incomplete.len() > 1 {
            gaps.push("the shards were run with different options, so they are not parts of one campaign".to_owned());
        }
        for (&(_, count), present) in incomplete {
            const LISTED: usize = 20;
            let missing = (1..=count).filter(|shard| !present.contains(&(shard % count))).take(LISTED);
            let missing: Vec<String> = missing.map(|shard| shard.to_string()).collect();
            gaps.push(format!(
                "{} of {count} shards are missing: {}",
                count - present.len() as u64,
                missing.join(", ")
            ));
        }
        gaps
    }

    fn untested_programs(&self) -> Vec<String> {
        let tally = &self.tally;
        let mut gaps = Vec::new();
        if tally.runs <= tally.inconclusive {
            gaps.push("nothing was compared".to_owned());
        } else if 2 * tally.inconclusive > tally.runs {
            gaps.push(format!("most runs were inconclusive: {} of {}", tally.inconclusive, tally.runs));
        }
        if 2 * tally.baseline_without_verdict > tally.runs {
            let count = tally.baseline_without_verdict;
            gaps.push(format!(
                "the baseline did not compile {count} of {} programs, so there is little to compare with",
                tally.runs
            ));
        }

        // One shard need not have a share of each.
        let is_whole = |part: &&Part| part.is_finished && (part.shards == 1 || self.is_merged);
        let asked: BTreeSet<&String> = self.parts.iter().filter(is_whole).flat_map(|part| &part.asked_for).collect();
        let has_none = |name: &&String| !tally.targets.contains_key(*name) && !tally.stages.contains_key(*name);
        gaps.extend(
            asked.into_iter().filter(has_none).map(|name| format!("no program was for {name}; run more of them")),
        );
        gaps
    }

    /// What it covers, as a label and a text for each line of a report.
    pub fn coverage(&self) -> Vec<(&'static str, String)> {
        let distinct = |values: BTreeSet<&str>| values.into_iter().collect::<Vec<_>>().join("; ");
        let counted = |counts: &BTreeMap<String, u64>| {
            counts.iter().map(|(name, count)| format!("{name} ({count})")).collect::<Vec<_>>().join(", ")
        };
        // Shards differ only in their numbers and folders, so the first speaks for those with its options.
        let mut seen = BTreeSet::new();
        let firsts: Vec<&Part> = self.parts.iter().filter(|part| seen.insert(&part.options)).collect();
        let proofs = &self.tally.proofs;
        let tried = proofs.tried();
        let lines = [
            ("Command", distinct(firsts.iter().filter_map(|part| part.command.as_deref()).collect())),
            ("Date", distinct(firsts.iter().map(|part| part.date.as_str()).collect())),
            ("Baseline", self.baseline.clone().unwrap_or_default()),
            ("Programs by processor", counted(&self.tally.targets)),
            ("Programs by stage", counted(&self.tally.stages)),
            ("Programs by flag", counted(&self.tally.flags)),
            ("Proved", if tried > 0 { format!("{} of {tried} that were tried", proofs.proved) } else { String::new() }),
        ];
        lines.into_iter().filter(|(_, text)| !text.is_empty()).collect()
    }
}

/// Shard 0 is shard N, for those who count from 1.
fn number(shard: u64, shards: u64) -> u64 {
    if shard == 0 { shards } else { shard }
}
