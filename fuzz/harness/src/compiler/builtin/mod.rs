//! The built-in backend as a compiler under test. It runs in this process, with no text in between.

mod backend;
mod panic;
mod plant;
mod spelling;
mod strategy;

pub use plant::Plant;

use super::plan::target_of_file;
use super::under_test::Builds;
use super::{Build, Compiler, Plans, Profile, Record, Refusal, Setting, Snapshots, SpillSite, Stages, UnderTest};
use crate::error::{Error, Result};
use crate::program::Unit;
use crate::verdict::Strategy;
use backend::Backend;
use lanefuzz_codegen::{Pass, Path};
use lanefuzz_isa::{Target, abi};
use lanefuzz_mir::{Function, Module, Stage};
use rand_xoshiro::Xoshiro256PlusPlus;
use std::sync::Arc;
use std::time::Duration;

/// How many instructions of input are compiled at once, over all strategies. More is faster, but the largest programs
/// would then decide a campaign's memory.
const INSTRUCTIONS_TOGETHER: usize = 5000;

/// All that tells one built-in compiler from another is the bug that is planted in it.
impl UnderTest for Option<Plant> {
    fn describe(&self) -> String {
        let version = env!("CARGO_PKG_VERSION");
        match self {
            None => format!("lanefuzz {version}"),
            Some(plant) => format!("lanefuzz {version} with the planted bug {plant}"),
        }
    }

    fn record(&self) -> Record {
        Record { plant: self.map(|plant| plant.to_string()), ..Record::default() }
    }

    fn profile(&self) -> Profile {
        Profile {
            reads_mir: true,
            reads_ir: false,
            batch_size: 1,
            time_limit: None,
            counts_paths: true,
            shows_selection: false,
            shows_stages: true,
            is_given: false,
            release: abi::LATEST_RELEASE,
        }
    }

    fn check_target(&self, _: Target) -> Result<()> {
        Ok(())
    }

    fn plans(&self, unit: &Unit, target: Option<Target>, flags: Option<&[String]>) -> Result<Plans> {
        if unit.ir.is_some() {
            return Err(Error::Usage(format!("{}: the built-in backend takes MIR; LLVM IR needs --llc", unit.name)));
        }
        let (target, departure) = target_of_file(unit, target)?;
        let strategies = match flags {
            Some(flags) => vec![Strategy::new(target, strategy::joined(flags))],
            None => strategy::all(unit, target),
        };
        Ok(Plans::of(strategies, departure))
    }

    fn random_strategies(&self, unit: &Unit, setting: Setting, random: &mut Xoshiro256PlusPlus) -> Vec<Strategy> {
        strategy::tree(unit, setting, random)
    }

    fn compile(&self, unit: &Unit, strategy: &Strategy) -> Result<Build, Refusal> {
        Backend::new(unit, strategy.target, *self).compile(&strategy::parse(strategy)?)
    }

    fn compile_each<'a>(&'a self, unit: &'a Unit, strategies: &'a [Strategy]) -> Builds<'a> {
        let Some(first) = strategies.first() else { return Box::new(std::iter::empty()) };
        debug_assert!(strategies.iter().all(|strategy| strategy.target == first.target), "a session has one target");
        let mut backend = Backend::new(unit, first.target, *self);

        // With a planted bug nothing is shared, and the first strategy often ends the case.
        let instructions = unit.module.functions.iter().flat_map(Function::instrs).count().max(1);
        let allocations = (INSTRUCTIONS_TOGETHER / instructions / strategy::FRAMES).max(1);
        let together = if self.is_some() { 1 } else { allocations * strategy::FRAMES };

        Box::new(strategies.chunks(together).flat_map(move |strategies| {
            let parse = |strategy| strategy::parse(strategy).expect("the backend reads the strategies that it drew");
            backend.compile_all(&strategies.iter().map(parse).collect::<Vec<_>>())
        }))
    }

    fn assembly(&self, unit: &Unit, strategy: &Strategy) -> Option<String> {
        Backend::new(unit, strategy.target, *self).assembly(&strategy::parse(strategy).ok()?)
    }

    fn with_time_limit(&self, _: Duration) -> Compiler {
        Compiler::Builtin(*self)
    }

    fn spill_sites(&self, _: &Unit, _: &Strategy, build: &Build) -> Vec<SpillSite> {
        const RELOADS: [Path; 4] = [Path::SgprFromLane, Path::SgprFromMemory, Path::MubufReload, Path::FlatReload];
        let spills = build.paths.iter().filter(|(path, _)| path.is_spill());
        spills.map(|&(path, address)| SpillSite { address, is_reload: RELOADS.contains(&path) }).collect()
    }

    fn variations(&self, unit: &Unit, base: &Strategy) -> Vec<Strategy> {
        strategy::variations(unit, base)
    }

    fn snapshots<'a>(&'a self, unit: &'a Unit, strategy: &'a Strategy) -> Option<Snapshots<'a>> {
        Backend::new(unit, strategy.target, *self).snapshots(&strategy::parse(strategy).ok()?)
    }

    fn stages(&self, unit: &Unit, strategy: &Strategy, wants_each: bool) -> Result<Stages, Refusal> {
        Backend::new(unit, strategy.target, *self).stages(&strategy::parse(strategy)?, wants_each)
    }

    fn later_stages(&self, unit: &Unit, strategy: &Strategy) -> Vec<Arc<Module>> {
        let Some(snapshots) = self.snapshots(unit, strategy) else { return Vec::new() };
        let stops = [(Stage::Allocated, Pass::CheckAllocation), (Stage::Selected, Pass::Coalesce)];
        let later = stops.into_iter().filter(|&(stage, _)| Some(stage) > unit.stage());
        let after = |pass: Pass| (snapshots.after)(snapshots.passes.iter().position(|name| name == pass.name())?).ok();
        later.filter_map(|(_, pass)| after(pass)).collect()
    }

    fn unplanted(&self) -> Option<Compiler> {
        self.is_some().then_some(Compiler::Builtin(None))
    }
}

#[cfg(test)]
impl Compiler {
    pub(crate) const CORRECT: Compiler = Compiler::Builtin(None);

    pub(crate) fn with_plant(plant: Option<Plant>) -> Compiler {
        Compiler::Builtin(plant)
    }

    /// What the correct built-in backend makes of `unit`, were `function` the outcome of frame lowering.
    pub(crate) fn build_with(unit: &Unit, strategy: &Strategy, function: &Function) -> Option<Build> {
        Backend::new(unit, strategy.target, None).compile_with(&strategy::parse(strategy).ok()?, function)
    }
}
