//! From a command line or a file's `RUN` lines to the strategy for each function.

use super::driver::Output;
use super::{Driver, Llc};
use crate::compiler::diagnosis::Attempt;
use crate::compiler::plan::{Plan, Plans, departure, target_of_file};
use crate::compiler::{Refusal, UnderTest};
use crate::error::{Error, Result};
use crate::program::{CommandLine, RunLine, Source, System, Unit, unknown_processor, with_wave};
use crate::verdict::{Reason, Strategy, UnusedLine};
use lanefuzz_isa::{Processor, Target};
use lanefuzz_mir::Function;

impl Llc {
    /// The plan for a command line, on the `given` target if there is one.
    fn plan_of(&self, unit: &Unit, line: CommandLine, given: Option<Target>) -> Result<Plan> {
        let (target, departure) = match (given.or(line.target()), &line.processor) {
            (None, Some(name)) => return Err(unknown_processor(name)),
            (target, _) => target_of_file(unit, target)?,
        };
        let target = with_wave(target.processor, line.wave.or(Some(target.wave)));
        self.check_target(target)?;
        Ok(Plan { system: line.system, departure, ..Plan::new(self.completed(unit, target, line.flags)) })
    }

    /// The one plan that the user's flags spell.
    pub(super) fn plans_of_flags(&self, unit: &Unit, target: Option<Target>, flags: &[String]) -> Result<Plans> {
        let line = CommandLine::parse(flags.iter().map(String::as_str));
        let chosen = target.or(line.target());
        check_attributes(unit, chosen)?;
        Ok(Plans { plans: vec![self.plan_of(unit, line, target)?], unused: Vec::new() })
    }

    /// Those of the file's `RUN` lines, or with none, the default and each of its variations.
    pub(super) fn plans_of_file(&self, unit: &Unit, given: Option<Target>) -> Result<Plans> {
        check_attributes(unit, given)?;
        if unit.run_lines.is_empty() {
            let default = self.plan_of(unit, CommandLine::default(), given)?.strategy;
            let variations = self.single_variations(unit, &default);
            return Ok(Plans::of([default].into_iter().chain(variations).collect(), None));
        }

        let mut plans = Plans::default();
        let mut unusable = Vec::new();
        for line in &unit.run_lines {
            match self.plan_of_line(unit, line, given) {
                Ok(plan) => plans.add(plan),
                Err(why) => unusable.push((line, why)),
            }
        }
        if !plans.plans.is_empty() {
            plans.unused = unusable.into_iter().map(|(line, reason)| UnusedLine { line: line.line, reason }).collect();
            return Ok(plans);
        }
        self.plans_of_stand_ins(unit, unusable, given)
    }

    fn plan_of_line(&self, unit: &Unit, line: &RunLine, given: Option<Target>) -> Result<Plan, String> {
        let target = line.usable_target(unit)?;
        if given.is_some_and(|given| given != target) {
            return Err(format!("it is for {target}, which is not the --target"));
        }
        let plan = self.plan_of(unit, self.with_own_features(line.command.clone()), Some(target));
        Ok(Plan { line: Some(line.clone()), ..plan.map_err(|error| error.to_string())? })
    }

    /// Where no line can be followed, what is nearest to each runs in its place. A target that the user gave takes over
    /// only the first.
    fn plans_of_stand_ins(&self, unit: &Unit, lines: Vec<(&RunLine, String)>, given: Option<Target>) -> Result<Plans> {
        // A line that has to fail, or that is for another architecture, says least of how the file can be compiled.
        let distance = |line: &RunLine| (line.must_fail, line.command.other_architecture.is_some());
        let least = lines.iter().map(|(line, _)| distance(line)).min();

        let mut plans = Plans::default();
        for (line, why) in lines {
            if Some(distance(line)) != least || given.is_some() && !plans.plans.is_empty() {
                plans.unused.push(UnusedLine { line: line.line, reason: why });
                continue;
            }
            let mut command = self.with_own_features(line.stand_in(unit));
            if given.is_some() {
                command.wave = None;
            } else if command.target().is_some_and(|target| self.check_target(target).is_err()) {
                command.processor = Some(Processor::GFX900.name().to_owned());
            }
            let plan = self.plan_of(unit, command, given)?;
            let departure = Some(departure(line, &why, plan.strategy.target));
            if !plans.has(&plan) {
                plans.plans.push(Plan { line: Some(line.clone()), departure, ..plan });
            } else {
                plans.unused.push(UnusedLine { line: line.line, reason: why });
            }
        }
        Ok(plans)
    }

    /// Tests keep features that llc no longer has, and it ignores them.
    fn with_own_features(&self, mut command: CommandLine) -> CommandLine {
        let is_known = |feature: &str| self.lists(feature.trim_start_matches(['+', '-']));
        command.flags.retain(|flag| flag.strip_prefix("-mattr=").is_none_or(is_known));
        command
    }

    /// Whether it fails on `source` when it is run as the file says, or as the user would by hand.
    pub(super) fn fails_by_hand(&self, source: &Source, line: Option<&RunLine>, strategy: &Strategy) -> bool {
        let compiled = match line {
            Some(line) if self.driver == Driver::Llc => self.run_as_written(source, line),
            _ => self.run_text((&source.name, source.language, &source.text), strategy, Output::Object).map(drop),
        };
        match compiled {
            Ok(()) => false,
            Err(refusal) if refusal.failure().is_some() => true,
            // It cannot read the file or the line as they stand, which may be of another release.
            Err(_) => line.is_none_or(|line| !line.command.stops_early),
        }
    }

    fn run_as_written(&self, source: &Source, line: &RunLine) -> Result<(), Refusal> {
        let mut arguments = line.written.clone();
        arguments.extend(self.driver.piped(source.language, Output::Text).into_iter().map(str::to_owned));
        let attempt = Attempt { tool: &self.tool, compiler: "llc", input: &source.name, input_alias: "<stdin>" };
        attempt.run(&arguments, source.text.as_bytes()).map(drop)
    }

    /// A function's attributes override the command line, and only some systems can start it.
    pub(super) fn strategy_of_function(
        &self,
        unit: &Unit,
        plan: &Plan,
        function: &Function,
    ) -> Result<Strategy, Reason> {
        let mut strategy = plan.strategy.clone();
        let stated = function.signature.attribute("target-cpu").filter(|name| !name.is_empty());
        if let Some(name) = stated.filter(|&name| name != strategy.target.processor.name()) {
            let lacking = || Reason::Unsupported(format!("its \"target-cpu\" is {name}, which the simulator lacks"));
            strategy.target = Processor::from_name(name).ok_or_else(lacking)?.into();
            self.check_target(strategy.target).map_err(|error| Reason::Unsupported(error.to_string()))?;
        }
        let features = function.signature.attribute("target-features").unwrap_or_default();
        let wave = CommandLine::parse(["-mattr", features]).wave;
        strategy.target = with_wave(strategy.target.processor, wave.or(Some(strategy.target.wave)));

        if unit.is_graphics(function) {
            let of_module = || unit.triple().map(|triple| System::in_triple(&triple));
            strategy.flags.push(plan.system.or_else(of_module).unwrap_or(System::Pal).flag());
        } else if let Some(system @ (System::Bare | System::Mesa)) = plan.system
            && unit.ir.is_none()
            && !unit.is_launched(function)
        {
            // An entry function of MIR has the inputs that this system's prologue needs. Kernels are launched only under
            // HSA, and ordinary functions are the same under all.
            strategy.flags.push(system.flag());
        }
        Ok(strategy)
    }
}

impl Plans {
    fn has(&self, plan: &Plan) -> bool {
        self.plans.iter().any(|known| known.strategy == plan.strategy && known.system == plan.system)
    }

    /// Lines that differ only in what they print, or in where they stop, come to the same.
    fn add(&mut self, plan: Plan) {
        if !self.has(&plan) {
            self.plans.push(plan);
        }
    }
}

/// Fails if the user chose a target that llc would ignore for the whole file.
fn check_attributes(unit: &Unit, chosen: Option<Target>) -> Result<()> {
    let Some(target) = chosen else { return Ok(()) };
    let is_other = |stated: &str| !stated.is_empty() && stated != target.processor.name();
    let overrides = |function: &Function| function.signature.attribute("target-cpu").is_some_and(is_other);
    match unit.attribute("target-cpu") {
        Some(stated) if unit.module.functions.iter().all(overrides) => Err(Error::Usage(format!(
            "{}: its functions have \"target-cpu\"=\"{stated}\", which llc would use in place of {target}",
            unit.name
        ))),
        _ => Ok(()),
    }
}
