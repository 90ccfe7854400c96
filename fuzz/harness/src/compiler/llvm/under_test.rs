//! What the harness may ask of a build of LLVM.

use super::driver::Output;
use super::strategy::{is_flat_scratch, scratch_mode};
use super::{Driver, Llc};
use crate::compiler::{
    Build, Compiler, Details, Plan, Plans, Profile, Record, Refusal, Setting, Snapshots, Stages, UnderTest, fairness,
};
use crate::error::{Error, Result};
use crate::program::is_start;
use crate::program::{Language, RunLine, Source, System, Unit};
use crate::text;
use crate::verdict::{Origin, Reason, Strategy};
use lanefuzz_isa::{ScratchMode, Target};
use lanefuzz_mir::{self as mir, Function, Parsed, Stage};
use rand_xoshiro::Xoshiro256PlusPlus;
use std::sync::Arc;
use std::time::Duration;

/// Starting takes as long as compiling three generated programs, so this many make it a small share.
const BATCH_SIZE: u64 = 96;

impl UnderTest for Llc {
    fn describe(&self) -> String {
        match self.driver {
            Driver::Llc => format!("LLVM {}", self.version),
            Driver::Clang => format!("clang {}", self.version),
        }
    }

    fn record(&self) -> Record {
        let details = Details {
            is_clang: self.driver == Driver::Clang,
            has_processor_in_triple: self.has_processor_in_triple(),
            ..Details::default()
        };
        Record { llc: Some(self.path().to_owned()), plant: None, details }
    }

    fn profile(&self) -> Profile {
        Profile {
            reads_mir: self.driver == Driver::Llc,
            reads_ir: true,
            batch_size: BATCH_SIZE,
            time_limit: Some(self.tool.time_limit),
            counts_paths: false,
            shows_selection: true,
            shows_stages: true,
            is_given: false,
            release: self.release,
        }
    }

    fn check_target(&self, target: Target) -> Result<()> {
        if self.lists(target.processor.name()) {
            return Ok(());
        }
        let compiler = self.describe();
        Err(Error::Usage(format!(
            "{compiler} does not know {}, and would silently compile for another processor",
            target.processor
        )))
    }

    fn plans(&self, unit: &Unit, target: Option<Target>, flags: Option<&[String]>) -> Result<Plans> {
        self.check_language(unit)?;
        match flags {
            Some(flags) => self.plans_of_flags(unit, target, flags),
            None => self.plans_of_file(unit, target),
        }
    }

    fn strategy_for(&self, unit: &Unit, plan: &Plan, function: &Function) -> Result<Strategy, Reason> {
        self.strategy_of_function(unit, plan, function)
    }

    fn fails_as_written(&self, source: &Source, line: Option<&RunLine>, strategy: &Strategy) -> bool {
        self.fails_by_hand(source, line, strategy)
    }

    fn random_strategies(&self, unit: &Unit, setting: Setting, random: &mut Xoshiro256PlusPlus) -> Vec<Strategy> {
        let start = if unit.ir.is_some() { &[] } else { setting.start_flags };
        let is_graphics = unit.ir.is_some() && unit.module.functions.iter().any(|function| unit.is_graphics(function));
        let base = Strategy::new(setting.target, Vec::from_iter(is_graphics.then(|| System::Pal.flag())))
            .with(start.iter().copied());
        let base = self.in_scratch_mode(self.respelled_passes(&base), setting.scratch);
        vec![self.random_strategy(unit, base, random)]
    }

    fn has_flag(&self, flag: &str) -> bool {
        self.takes(flag)
    }

    fn compile(&self, unit: &Unit, strategy: &Strategy) -> Result<Build, Refusal> {
        self.build(unit, strategy)
    }

    fn assembly(&self, unit: &Unit, strategy: &Strategy) -> Option<String> {
        Some(text::decode(&self.run(unit, strategy, Output::Text).ok()?))
    }

    fn with_time_limit(&self, limit: Duration) -> Compiler {
        Compiler::Llc(self.clone().with_timeout(limit))
    }

    fn variations(&self, unit: &Unit, base: &Strategy) -> Vec<Strategy> {
        self.single_variations(unit, base)
    }

    fn needs_flag(&self, unit: &Unit, flag: &str) -> bool {
        let says_what_mir = is_start(flag) || is_flat_scratch(flag) || flag.starts_with("-global-isel");
        System::is_flag(flag) || unit.ir.is_none() && says_what_mir
    }

    fn plainest(&self, unit: &Unit, strategy: &Strategy) -> Strategy {
        let is_free = |flag: &str| is_flat_scratch(flag) && unit.scratch_mode().is_none();
        let needed = strategy.flags.iter().filter(|flag| self.needs_flag(unit, flag) && !is_free(flag));
        Strategy::new(strategy.target, needed.cloned().collect())
    }

    fn snapshots<'a>(&'a self, unit: &'a Unit, strategy: &'a Strategy) -> Option<Snapshots<'a>> {
        self.printed_snapshots(unit, strategy)
    }

    fn stages(&self, unit: &Unit, strategy: &Strategy, wants_each: bool) -> Result<Stages, Refusal> {
        self.dumped_stages(unit, strategy, wants_each)
    }

    fn translate(&self, unit: &Unit, strategy: &Strategy, _: &Build, origin: Origin) -> Result<Arc<Parsed>, Reason> {
        self.translation(unit, strategy, origin)
    }

    fn peer(&self, unit: &Unit, strategy: &Strategy, _: &Build) -> Option<Build> {
        self.build_otherwise(unit, strategy)
    }

    fn excuse(&self, unit: &Unit, strategy: &Strategy, function: &str) -> Option<Reason> {
        if unit.ir.is_none() {
            let input = unit.module.function(function)?;
            let old_addends = || fairness::has_plain_addends(input).err().filter(|_| self.release >= 18);
            return fairness::places_work_item_ids(input).err().or_else(old_addends);
        }
        let has_descriptor =
            unit.module.function(function)?.is_kernel() && scratch_mode(unit, strategy) == ScratchMode::Mubuf;
        if !has_descriptor || !unit.has_markers {
            return None;
        }
        fairness::keeps_moved_descriptor(self.final_mir(unit, strategy).ok()?.module.function(function)?).err()
    }

    fn respelled(&self, source: &Source, target: Target) -> Source {
        let (Language::Mir, Ok(mut module)) = (source.language, mir::parse(&source.text)) else {
            return source.clone();
        };
        let is_generic = module.functions.iter().any(|function| function.stage() == Stage::Generic);
        if !self.dialect(target.processor, is_generic).respell(&mut module, target.processor) {
            return source.clone();
        }
        module.ir.take_if(|section| !self.reads_ir(section, target.processor));
        Source::of_module(&source.name, &module)
    }

    fn assembly_as_written(&self, source: &Source, strategy: &Strategy) -> Option<String> {
        let text = self.run_text((&source.name, source.language, &source.text), strategy, Output::Text).ok()?;
        Some(text::decode(&text))
    }

    fn llvm(&self) -> Option<&Llc> {
        Some(self)
    }
}
