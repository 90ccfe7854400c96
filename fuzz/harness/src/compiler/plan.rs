//! The ways in which `check` compiles a file, and which of its `RUN` lines give none.

use crate::error::{Error, Result};
use crate::program::{CommandLine, RunLine, System, Unit, with_wave};
use crate::verdict::{Strategy, UnusedLine};
use lanefuzz_isa::{Processor, Target};

/// Features that describe other hardware than the processor's own, by the starts of their names.
const OTHER_HARDWARE: [&str; 5] =
    ["architected-", "max-private-element-size-8", "max-private-element-size-16", "packed-tid", "wavefrontsize16"];

/// One way to compile a file. A function may ask for a variation of it.
#[derive(Clone)]
pub(crate) struct Plan {
    pub(crate) strategy: Strategy,
    /// The system that its command line names.
    pub(crate) system: Option<System>,
    pub(crate) line: Option<RunLine>,
    /// How it departs from what its line says. Every verdict under it repeats this.
    pub(crate) departure: Option<String>,
}

#[derive(Default)]
pub(crate) struct Plans {
    /// Invariant: there is at least one.
    pub(crate) plans: Vec<Plan>,
    pub(crate) unused: Vec<UnusedLine>,
}

impl Plan {
    pub(super) fn new(strategy: Strategy) -> Plan {
        Plan { strategy, system: None, line: None, departure: None }
    }
}

impl Plans {
    pub(super) fn of(strategies: Vec<Strategy>, departure: Option<String>) -> Plans {
        let plan = |strategy| Plan { departure: departure.clone(), ..Plan::new(strategy) };
        Plans { plans: strategies.into_iter().map(plan).collect(), unused: Vec::new() }
    }
}

impl RunLine {
    /// The target that it compiles the file for, or why it cannot be followed.
    pub(super) fn usable_target(&self, unit: &Unit) -> Result<Target, String> {
        if self.must_fail {
            return Err("it expects llc to fail".into());
        }
        if let Some(feeder) = &self.feeder {
            return Err(format!("its input is {feeder}, which is not made"));
        }
        if let Some(architecture) = &self.command.other_architecture {
            return Err(format!("it is for {architecture}, which the simulator lacks"));
        }
        if let Some(flag) = self.command.flags.iter().find(|flag| is_other_hardware(flag)) {
            return Err(format!("{flag} describes hardware that the simulator lacks"));
        }
        let Some(name) = self.command.processor.clone().or_else(|| unit.stated_processor()) else {
            return Err("it names no processor, and the simulator lacks llc's default".into());
        };
        let processor = Processor::from_name(&name).ok_or_else(|| format!("the simulator lacks {name}"))?;
        Ok(with_wave(processor, self.command.wave))
    }

    /// What is nearest to it among the things that can be run.
    pub(super) fn stand_in(&self, unit: &Unit) -> CommandLine {
        let mut command = self.command.clone();
        command.flags.retain(|flag| !is_other_hardware(flag));
        if command.other_architecture.take().is_some() {
            command.flags.clear();
        }
        let named = command.processor.take().or_else(|| unit.stated_processor());
        let processor = match named.as_deref() {
            Some(name) => Processor::from_name(name).unwrap_or_else(|| nearest_processor(name)),
            None => unit.fitting_target().processor,
        };
        CommandLine { processor: Some(processor.name().to_owned()), ..command }
    }
}

fn is_other_hardware(flag: &str) -> bool {
    let feature = flag.strip_prefix("-mattr=").unwrap_or_default().trim_start_matches(['+', '-']);
    OTHER_HARDWARE.iter().any(|start| feature.starts_with(start))
}

/// One of the nearest generation, or else the oldest that the simulator has.
fn nearest_processor(name: &str) -> Processor {
    let generations = [("gfx11", Processor::GFX1150), ("gfx12", Processor::GFX1200), ("gfx13", Processor::GFX1200)];
    generations.into_iter().find(|(start, _)| name.starts_with(start)).map_or(Processor::GFX803, |(_, nearest)| nearest)
}

/// What a verdict says where no line could be followed.
pub(super) fn departure(line: &RunLine, why: &str, target: Target) -> String {
    format!("NO RUN LINE CAN BE FOLLOWED, so this is line {} on {target} ({why})", line.line)
}

/// The target for a compiler that takes only that from the `RUN` lines, and how that departs from them.
pub(super) fn target_of_file(unit: &Unit, given: Option<Target>) -> Result<(Target, Option<String>), Error> {
    let lines = &unit.run_lines;
    if let Some(target) = given.or_else(|| lines.iter().find_map(|line| line.command.target())) {
        return Ok((target, None));
    }
    let Some(line) = lines.iter().find(|line| line.command.processor.is_some()) else {
        return Ok((unit.inferred_target()?, None));
    };
    let target = line.stand_in(unit).target().expect("a stand-in is a known processor");
    Ok((target, line.usable_target(unit).err().map(|why| departure(line, &why, target))))
}
