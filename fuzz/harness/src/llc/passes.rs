//! The machine passes that llc runs, and its MIR after each.

use super::{Llc, process};
use crate::compiler::{Snapshots, Strategy, Unit};
use crate::source::Language;
use lanefuzz_mir::Module;
use std::sync::{Arc, PoisonError};

pub(super) const ALLOCATORS: [&str; 3] = ["greedy", "regallocbasic", "regallocfast"];
pub(crate) const RELAXATION: &str = "branch-relaxation";
/// Tells callers which registers a function writes. When llc stops before it, they are allocated without knowing.
pub(crate) const COLLECTOR: &str = "RegUsageInfoCollector";

/// A pass of every release that follows all that decide the code. Stopping at branch relaxation is not enough: callers
/// would not have learnt of their callees, and would have other registers than in the object.
pub(super) const LAST_PASS: &str = "livedebugvalues";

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

const REMEMBERED_PIPELINES: usize = 64;

impl Llc {
    /// Every pass that may change the program, in order.
    fn pipeline(&self, strategy: &Strategy) -> Option<Vec<String>> {
        let mut arguments = Llc::arguments(strategy);
        arguments.extend(["-debug-pass=Arguments", "-filetype=null"].map(str::to_owned));
        let stderr = process::run(&self.path, &arguments, &[], self.timeout).ok()?.stderr;
        let line =
            stderr.lines().filter_map(|line| line.strip_prefix("Pass Arguments:")).max_by_key(|line| line.len())?;
        let is_transform =
            |name: &&str| !["aa", "tti"].contains(name) && !ANALYSES.iter().any(|analysis| name.contains(analysis));
        Some(line.split_whitespace().map(|name| &name[1..]).filter(is_transform).map(str::to_owned).collect())
    }

    pub(super) fn remembered_pipeline(&self, strategy: Strategy) -> Option<Vec<String>> {
        let pipelines = || self.pipelines.lock().unwrap_or_else(PoisonError::into_inner);
        let known = pipelines().iter().find(|(known, _)| *known == strategy).map(|(_, passes)| passes.clone());
        known.or_else(|| {
            let (passes, mut pipelines) = (self.pipeline(&strategy)?, pipelines());
            pipelines.push_front((strategy, passes.clone()));
            pipelines.truncate(REMEMBERED_PIPELINES);
            Some(passes)
        })
    }

    /// Each pass that may change the MIR, from instruction selection on, with the number of its earlier runs.
    fn passes(&self, unit: &Unit, strategy: &Strategy) -> Option<Vec<(String, usize)>> {
        // With a starting pass, llc lists only what it runs, but `-stop-after` counts in the whole pipeline.
        let unstarted = strategy.flags.iter().filter(|flag| !super::strategy::is_start(flag)).cloned().collect();
        let all = self.remembered_pipeline(Strategy::new(strategy.target, unstarted))?;
        let selected = all.iter().position(|name| name == "finalize-isel")?;
        let first =
            if unit.language == Language::Ir { selected } else { selected.max(start(&all, strategy).unwrap_or(0)) };
        let count = |position: usize| all[..position].iter().filter(|name| **name == all[position]).count();
        Some((first..all.len()).map(|position| (all[position].clone(), count(position))).collect())
    }

    pub(crate) fn snapshots<'a>(&'a self, unit: &'a Unit, strategy: &'a Strategy) -> Option<Snapshots<'a>> {
        let passes = self.passes(unit, strategy)?;
        let names = (0..passes.len()).map(|position| self.display_name(&passes[..=position])).collect();
        let after = move |position: usize| {
            let (name, instance) = &passes[position];
            self.remembered_mir(unit, strategy, &format!("{name},{instance}"))
        };
        Some(Snapshots { passes: names, after: Box::new(after) })
    }

    /// The MIR after `pass`. llc is asked once for all the functions of `unit`.
    pub(super) fn remembered_mir(&self, unit: &Unit, strategy: &Strategy, pass: &str) -> Option<Arc<Module>> {
        let stop = format!("-stop-after={pass}");
        let run = || lanefuzz_mir::parse(&String::from_utf8_lossy(&self.run(unit, strategy, &[&stop]).ok()?)).ok();
        unit.printed([vec![self.path.display().to_string(), stop.clone()], Llc::arguments(strategy)].concat(), run)
    }

    /// What each run of an allocator allocates, in order.
    pub(super) fn register_files(&self) -> &'static [&'static str] {
        if self.release >= 20 { &["SGPR", "WWM", "VGPR"] } else { &["SGPR", "VGPR"] }
    }

    /// The name of the last of `passes`. A rewriter only carries out what the allocator before it chose.
    fn display_name(&self, passes: &[(String, usize)]) -> String {
        let is_allocator = |name: &str| ALLOCATORS.contains(&name);
        let (name, instance) = &passes[passes.len() - 1];
        let allocator = passes.iter().rfind(|(name, _)| is_allocator(name));
        let files = self.register_files();
        match allocator.filter(|_| is_allocator(name) || name == "virtregrewriter") {
            Some((allocator, earlier)) => {
                // Allocators of different kinds are counted apart, but each is followed by one rewriter.
                let rewriters =
                    passes.iter().rfind(|(name, _)| name == "virtregrewriter").map_or(0, |(_, earlier)| earlier + 1);
                let round = if name == "virtregrewriter" { *instance } else { rewriters.max(*earlier) };
                format!("{allocator} ({})", files[round.min(files.len() - 1)])
            }
            None if name == "finalize-isel" => "instruction selection".to_owned(),
            None => name.clone(),
        }
    }
}

/// The position in `all` of the first pass that runs.
fn start(all: &[String], strategy: &Strategy) -> Option<usize> {
    let (flag, pass) = strategy.flags.iter().rfind(|flag| super::strategy::is_start(flag))?.split_once('=')?;
    let (name, instance) =
        pass.split_once(',').map_or((pass, 0), |(name, instance)| (name, instance.parse().unwrap_or(0)));
    let position = all.iter().enumerate().filter(|(_, known)| *known == name).nth(instance)?.0;
    Some(position + usize::from(flag.ends_with("after")))
}
