//! The switches of llc that change how it spills and lays out frames.

use super::Llc;
use crate::program::Unit;
use crate::verdict::Strategy;
use lanefuzz_isa::{ScratchMode, Target};
use lanefuzz_mir::Stage;
use rand::Rng;
use rand::seq::IndexedRandom;

/// One way in which strategies for llc differ.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct LlcAxis {
    /// The alternatives to llc's default, each one or more flags.
    pub values: &'static [&'static str],
    /// What it decides.
    pub description: &'static str,
    /// The latest stage of MIR on which it has an effect. `None` is for LLVM IR alone.
    stage: Option<Stage>,
    /// How often a campaign varies it, beside the others.
    weight: f64,
    /// Whether its flags are only for those who debug LLVM. No front end passes them.
    pub is_for_debugging: bool,
}

const fn axis(stage: Option<Stage>, values: &'static [&'static str], description: &'static str) -> LlcAxis {
    LlcAxis { values, description, stage, weight: 1.0, is_for_debugging: true }
}

const fn supported(stage: Option<Stage>, values: &'static [&'static str], description: &'static str) -> LlcAxis {
    LlcAxis { is_for_debugging: false, ..axis(stage, values, description) }
}

const IR: Option<Stage> = None;
const SELECTED: Option<Stage> = Some(Stage::Selected);
const ALLOCATED: Option<Stage> = Some(Stage::Allocated);
const FLAT_SCRATCH: &str = "-mattr=+enable-flat-scratch";
const OLD_FLAT_SCRATCH: &str = "-amdgpu-enable-flat-scratch";

/// Every axis. An llc that lacks a flag is not given it.
pub const LLC_AXES: &[LlcAxis] = &[
    supported(IR, &["-O0", "-O1", "-O3"], "The optimization level, and with it the allocator."),
    supported(IR, &["-global-isel -global-isel-abort=0"], "GlobalISel in place of SelectionDAG."),
    axis(IR, &["-disable-promote-alloca-to-vector"], "Private arrays stay in memory."),
    axis(
        SELECTED,
        &["-sgpr-regalloc=basic", "-wwm-regalloc=basic", "-vgpr-regalloc=basic"],
        "The basic allocator for one register file.",
    ),
    axis(SELECTED, &["-stress-regalloc=24", "-stress-regalloc=48"], "Fewer registers in every class."),
    axis(
        SELECTED,
        &["-greedy-reverse-local-assignment", "-greedy-regclass-priority-trumps-globalness"],
        "The order in which live ranges get registers.",
    ),
    axis(SELECTED, &["-split-spill-mode=default", "-split-spill-mode=size"], "Where split ranges are copied."),
    axis(SELECTED, &["-enable-misched=0", "-amdgpu-use-amdgpu-trackers"], "Scheduling before allocation."),
    axis(SELECTED, &["-no-stack-slot-sharing"], "Spill slots are not shared."),
    axis(SELECTED, &["-amdgpu-prealloc-sgpr-spill-vgprs"], "VGPRs for SGPR spills are set aside first."),
    axis(SELECTED, &["-enable-ipra=0"], "Callers do not learn what their callees use."),
    axis(ALLOCATED, &["-amdgpu-spill-sgpr-to-vgpr=0"], "SGPRs are spilled to memory."),
    axis(ALLOCATED, &["-amdgpu-spill-vgpr-to-agpr=0"], "VGPRs and AGPRs are not spilled to each other."),
    supported(ALLOCATED, &[FLAT_SCRATCH], "`scratch_*` in place of MUBUF."),
    supported(ALLOCATED, &["-frame-pointer=all"], "Every function keeps a frame pointer."),
    // It reserves a base pointer, which allocated MIR may be using.
    supported(SELECTED, &["-stackrealign"], "Every frame is realigned."),
    // AMDGPU leaves it off, and it breaks so many prologues that it would hide the bugs of the rest.
    LlcAxis { weight: 0.15, ..axis(SELECTED, &["-enable-shrink-wrap"], "Prologues move in.") },
    axis(ALLOCATED, &["-amdgpu-s-branch-bits=5", "-amdgpu-s-branch-bits=7"], "More branches are long."),
    supported(ALLOCATED, &["-verify-machineinstrs"], "The machine verifier runs after each pass."),
];

/// Whether `flag` is that of an axis for debugging, with any value.
pub(crate) fn is_for_debugging(flag: &str) -> bool {
    let name = |flag: &str| flag.trim_start_matches('-').split('=').next().unwrap_or_default().to_owned();
    let mut values = LLC_AXES.iter().filter(|axis| axis.is_for_debugging).flat_map(|axis| axis.values);
    values.any(|value| name(value) == name(flag))
}

pub(super) fn is_flat_scratch(flag: &str) -> bool {
    flag == FLAT_SCRATCH || flag == OLD_FLAT_SCRATCH || flag == "-mattr=enable-flat-scratch"
}

pub(super) fn scratch_mode(unit: &Unit, strategy: &Strategy) -> ScratchMode {
    let is_flat = strategy.flags.iter().any(|flag| is_flat_scratch(flag)) || unit.has_feature("+enable-flat-scratch");
    if is_flat { ScratchMode::Flat } else { strategy.target.processor.default_scratch_mode() }
}

impl Llc {
    fn flat_scratch(&self) -> &'static str {
        if self.lists("enable-flat-scratch") { FLAT_SCRATCH } else { OLD_FLAT_SCRATCH }
    }

    /// Completes `flags` with the starting pass and the scratch mode that the input needs.
    pub(super) fn completed(&self, unit: &Unit, target: Target, flags: Vec<String>) -> Strategy {
        let strategy = self.respelled_passes(&self.started(unit, Strategy::new(target, flags)));
        let mode = unit.scratch_mode().filter(|&mode| mode != scratch_mode(unit, &strategy));
        self.in_scratch_mode(strategy, mode.unwrap_or(ScratchMode::Mubuf))
    }

    /// Turns flat scratch on if that is `mode`, and not the processor's default.
    pub(in crate::compiler) fn in_scratch_mode(&self, mut strategy: Strategy, mode: ScratchMode) -> Strategy {
        if mode == ScratchMode::Flat && strategy.target.processor.default_scratch_mode() != mode {
            strategy.flags.push(self.flat_scratch().to_owned());
        }
        strategy
    }

    /// `base` with one more value of `axis`, if this llc has it and it makes sense there.
    fn varied(&self, unit: &Unit, base: &Strategy, axis: &LlcAxis, value: &str) -> Option<Strategy> {
        let name = |flag: &str| {
            flag.split('=').next().map(|name| if name.starts_with("-O") { "-O".to_owned() } else { name.to_owned() })
        };
        let has = |part: &str| base.flags.iter().any(|flag| flag.contains(part));
        let is_possible = match value {
            _ if unit.stage() > axis.stage => false,
            FLAT_SCRATCH => {
                base.target.processor.scratch_modes().contains(&ScratchMode::Flat)
                    && unit.scratch_mode().is_none()
                    && scratch_mode(unit, base) == ScratchMode::Mubuf
            }
            // Without optimization, llc has only the passes that the fast allocator needs.
            "-O0" if has("-regalloc=") => false,
            _ if value.contains("-regalloc=basic") && (has("greedy") || has("-O0")) => false,
            _ if value.contains("agpr") && !base.target.processor.has_agprs() => false,
            _ => value
                .split(' ')
                .all(|flag| self.takes(flag) && !base.flags.iter().any(|given| name(given) == name(flag))),
        };
        let value = if value == FLAT_SCRATCH { self.flat_scratch() } else { value };
        is_possible.then(|| base.with(value.split(' ')))
    }

    /// `base` with each value of each axis that it does not set.
    pub(super) fn single_variations(&self, unit: &Unit, base: &Strategy) -> Vec<Strategy> {
        LLC_AXES
            .iter()
            .flat_map(|axis| axis.values.iter().filter_map(|value| self.varied(unit, base, axis, value)))
            .collect()
    }

    /// `base` with each axis but the scratch mode changed or not at random.
    pub(super) fn random_strategy(&self, unit: &Unit, mut base: Strategy, random: &mut impl Rng) -> Strategy {
        let chance = random.random_range(0.05..0.4);
        for axis in LLC_AXES.iter().filter(|axis| axis.values != [FLAT_SCRATCH]) {
            let value = axis.values.choose(random).expect("an axis has a value");
            if random.random_bool(chance * axis.weight) {
                base = self.varied(unit, &base, axis, value).unwrap_or(base);
            }
        }
        base
    }
}
