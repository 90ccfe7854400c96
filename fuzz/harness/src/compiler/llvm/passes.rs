//! The machine passes that llc runs, and its MIR after each.

use super::Llc;
use crate::compiler::{Refusal, Snapshots};
use crate::program::Unit;
use crate::program::is_start;
use crate::verdict::{PassRole, Strategy, is_same_pass};
use std::fmt;
use std::sync::Arc;

/// Passes that the target hangs on another one. `-stop-after` that one runs them too, and would give it their blame.
const INSERTED: [&str; 7] = [
    "si-opt-vgpr-liverange",
    "si-lower-control-flow",
    "rewrite-partial-reg-uses",
    "amdgpu-pre-ra-optimizations",
    "si-wqm",
    "si-optimize-exec-masking-pre-ra",
    "si-form-memory-clauses",
];

/// Where a run of llc ends and prints its MIR.
#[derive(Clone, Copy)]
pub(super) enum Stop<'a> {
    Before(&'a str),
    After(&'a str),
}

impl Stop<'_> {
    pub(super) fn flag(self) -> String {
        match self {
            Stop::Before(pass) => format!("-stop-before={pass}"),
            Stop::After(pass) => format!("-stop-after={pass}"),
        }
    }
}

impl fmt::Display for Stop<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Stop::Before(pass) => write!(out, "before {pass}"),
            Stop::After(pass) => write!(out, "after {pass}"),
        }
    }
}

/// Passes that change no instruction, or only gather facts for others, by a part of their names.
const ANALYSES: [&str; 31] = [
    "domtree",
    "loops",
    "block-freq",
    "branch-prob",
    "slotindexes",
    "liveintervals",
    "livestacks",
    "livedebug",
    "virtregmap",
    "liveregmatrix",
    "edge-bundles",
    "spill-code-placement",
    "remark-emitter",
    "machine-cycles",
    "-aa",
    "machineverifier",
    "resource-usage",
    "stack-frame-layout",
    "fentry",
    "xray",
    "sanmd",
    "fake-uses",
    "statepoint",
    "debugvalues",
    "targetlibinfo",
    "-info",
    "targetpassconfig",
    "machinemoduleinfo",
    "tracker",
    "regalloc-",
    "metadata",
];

/// One run of a pass.
pub(super) struct Instance {
    pub(super) name: String,
    /// How often it has run before.
    pub(super) earlier_runs: usize,
}

impl Llc {
    /// Each pass that may change the MIR, from instruction selection on.
    pub(super) fn passes(&self, unit: &Unit, strategy: &Strategy) -> Option<Vec<Instance>> {
        // With a starting pass, llc lists only what it runs, but `-stop-after` counts in the whole pipeline.
        let all = self.pipeline(&unstarted(strategy))?;
        let selection = all.iter().position(|name| PassRole::Selection.is(name))?;
        let first = if unit.ir.is_some() { selection } else { selection.max(start(&all, strategy).unwrap_or(0)) };

        let instance = |position: usize| Instance {
            name: all[position].clone(),
            earlier_runs: all[..position].iter().filter(|name| **name == all[position]).count(),
        };
        Some((first..all.len()).filter(|&position| !is_analysis(&all[position])).map(instance).collect())
    }

    pub(super) fn printed_snapshots<'a>(&'a self, unit: &'a Unit, strategy: &'a Strategy) -> Option<Snapshots<'a>> {
        let passes = self.passes(unit, strategy)?;
        let files = self.register_files(strategy);
        let names = (0..passes.len()).map(|position| display_name(&passes[..=position], files)).collect();
        let after = move |position: usize| {
            let inserted = passes.get(position + 1).filter(|next| INSERTED.contains(&next.name.as_str()));
            let Instance { name, earlier_runs } = inserted.unwrap_or(&passes[position]);
            let pass = format!("{name},{earlier_runs}");
            let stop = if inserted.is_some() { Stop::Before(&pass) } else { Stop::After(&pass) };
            let parsed = self.all_mir_at(unit, strategy, stop);
            Ok(Arc::new(parsed.map_err(Refusal::into_reason)?.module.clone()))
        };
        Some(Snapshots { passes: names, after: Box::new(after), are_printed: true })
    }

    /// Whether the strategy starts so late that the pass of this role never runs.
    pub(super) fn starts_after(&self, role: PassRole, strategy: &Strategy) -> bool {
        if !strategy.flags.iter().any(|flag| is_start(flag)) {
            return false;
        }
        // No flag changes the order of the late passes, and the plain pipeline is asked for only once.
        let all = self.pipeline(&Strategy::new(strategy.target, Vec::new())).unwrap_or_default();
        let last = all.iter().rposition(|pass| role.is(pass));
        start(&all, strategy).zip(last).is_some_and(|(first, last)| first > last)
    }

    /// What each run of an allocator allocates, in order. Later releases have a third for whole-wave registers.
    pub(super) fn register_files(&self, strategy: &Strategy) -> &'static [&'static str] {
        let passes = self.pipeline(&unstarted(strategy)).unwrap_or_default();
        match passes.iter().filter(|pass| PassRole::Allocation.is(pass)).count() {
            3.. => &["SGPR", "WWM", "VGPR"],
            _ => &["SGPR", "VGPR"],
        }
    }
}

fn is_analysis(name: &str) -> bool {
    // A later release may have put dashes between the words of a name.
    let undashed = name.replace('-', "");
    ["aa", "tti"].contains(&name) || ANALYSES.iter().any(|part| name.contains(part) || undashed.contains(part))
}

fn unstarted(strategy: &Strategy) -> Strategy {
    Strategy::new(strategy.target, strategy.flags.iter().filter(|flag| !is_start(flag)).cloned().collect())
}

/// The name of the last of `passes`. A rewriter only carries out what the allocator before it chose.
pub(super) fn display_name(passes: &[Instance], files: &[&str]) -> String {
    let last = &passes[passes.len() - 1];
    let latest = |role: PassRole| passes.iter().rfind(|pass| role.is(&pass.name));
    let round = match (PassRole::of(&last.name), latest(PassRole::Allocation)) {
        (Some(PassRole::Selection), _) => return "instruction selection".to_owned(),
        (Some(PassRole::Rewriting), Some(_)) => last.earlier_runs,
        // Allocators of different kinds are counted apart, but each is followed by one rewriter.
        (Some(PassRole::Allocation), _) => {
            last.earlier_runs.max(latest(PassRole::Rewriting).map_or(0, |rewriter| rewriter.earlier_runs + 1))
        }
        _ => return last.name.clone(),
    };
    let allocator = latest(PassRole::Allocation).unwrap_or(last);
    format!("{} ({})", allocator.name, files[round.min(files.len() - 1)])
}

/// The position in `all` of the first pass that runs.
fn start(all: &[String], strategy: &Strategy) -> Option<usize> {
    let (option, pass) = strategy.flags.iter().rfind(|flag| is_start(flag))?.split_once('=')?;
    let (name, instance) = pass.split_once(',').unwrap_or((pass, "0"));
    let mut positions = (0..all.len()).filter(|&position| is_same_pass(name, &all[position]));
    Some(positions.nth(instance.parse().ok()?)? + usize::from(option.ends_with("after")))
}
