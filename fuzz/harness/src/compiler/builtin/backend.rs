//! Drives the backend's passes, and plants a bug between them if there is one to plant.

use super::Plant;
use super::panic::catch_panic;
use super::spelling::as_llvm;
use crate::compiler::build::{Facts, Markers};
use crate::compiler::{Build, Frame, Refusal, Snapshots, Stage, Stages};
use crate::error::{Error, Result};
use crate::program::Unit;
use crate::verdict::{Failure, Kind, Reason};
use lanefuzz_codegen::{self as codegen, Compilation, Compiled, Pass, Session};
use lanefuzz_isa::Target;
use lanefuzz_isa::abi::{self, CalleeSaved};
use std::rc::Rc;
use std::sync::Arc;

/// The passes after this one add only instructions that change no value, and long branches.
const LAST_PROVED: Pass = Pass::CreateDuals;

/// Compiles one program under any number of strategies.
pub(super) struct Backend<'a> {
    unit: &'a Unit,
    target: Target,
    plant: Option<Plant>,
    masks: CalleeSaved,
    session: Session<'a>,
}

impl<'a> Backend<'a> {
    pub(super) fn new(unit: &'a Unit, target: Target, plant: Option<Plant>) -> Backend<'a> {
        let masks = CalleeSaved::of_release(target.processor, abi::LATEST_RELEASE);
        Backend { unit, target, plant, masks, session: Session::new(&unit.module, target) }
    }

    pub(super) fn compile(&mut self, strategy: &codegen::Strategy) -> Result<Build, Refusal> {
        let compiled = self.run(strategy)?;
        self.load(&compiled)
    }

    /// Does what [`Backend::compile`] does for each strategy, but faster. All are loaded before any is run, for the reason
    /// that the session runs each pass on all of them.
    pub(super) fn compile_all(&mut self, strategies: &[codegen::Strategy]) -> Vec<Result<Rc<Build>, Refusal>> {
        // A planted bug needs the strategies one by one, and so does finding out whose panic it was.
        let together = self.plant.is_none().then(|| catch_panic(|| self.session.compile_all(strategies)).ok());
        let Some(together) = together.flatten() else {
            return strategies.iter().map(|strategy| self.compile(strategy).map(Rc::new)).collect();
        };
        let mut loaded: Vec<(&Arc<Compiled>, Rc<Build>)> = Vec::new();
        let mut builds = Vec::new();
        for (strategy, compiled) in strategies.iter().zip(&together) {
            let compiled = compiled.as_ref().map_err(|error| refusal(error, || self.failing_pass(strategy)));
            builds.push(compiled.and_then(|compiled| {
                if let Some((_, build)) = loaded.iter().find(|(known, _)| Arc::ptr_eq(known, compiled)) {
                    return Ok(build.clone());
                }
                self.load(compiled).map(Rc::new).inspect(|build| loaded.push((compiled, build.clone())))
            }));
        }
        builds
    }

    fn load(&self, compiled: &Compiled) -> Result<Build, Refusal> {
        let markers = Markers::InMir(&compiled.module);
        let mut build = Build::load(compiled.object.clone(), self.unit, markers, self.target, self.masks)?;
        build.scratch = compiled.scratch;
        for (input, output) in self.unit.module.functions.iter().zip(&compiled.functions) {
            build.functions.push(Facts::new(input, Frame::of_builtin(input, &output.frame), output.callee_saved));
            let start = build.address(&output.name).unwrap_or(0);
            build.paths.extend(output.paths.iter().map(|&(path, offset)| (path, start + u64::from(offset))));
        }
        Ok(build)
    }

    pub(super) fn assembly(&mut self, strategy: &codegen::Strategy) -> Option<String> {
        self.run(strategy).ok().map(|compiled| compiled.assembly())
    }

    fn run(&mut self, strategy: &codegen::Strategy) -> Result<Compiled, Refusal> {
        let compiled = catch_panic(|| match self.plant {
            None => self.session.compile(strategy),
            Some(_) => self.run_pass_by_pass(strategy, &mut None),
        });
        match compiled {
            Ok(Ok(compiled)) => Ok(compiled),
            Ok(Err(error)) => Err(refusal(&error, || self.failing_pass(strategy))),
            Err((place, message)) => {
                let description = format!("the backend panicked at {place}: {message}");
                Err(Failure::of_compiler(Kind::Crash, description, &message, self.failing_pass(strategy)).into())
            }
        }
    }

    /// Compiles without the session, so that a bug can be planted after any pass. `last` follows the passes that end.
    fn run_pass_by_pass(
        &self,
        strategy: &codegen::Strategy,
        last: &mut Option<Pass>,
    ) -> Result<Compiled, codegen::Error> {
        let mut compilation = Compilation::new(&self.unit.module, self.target, strategy)?;
        while let Some(pass) = self.step(&mut compilation)? {
            *last = Some(pass);
        }
        compilation.finish()
    }

    /// Compiles again, to name the pass that fails.
    fn failing_pass(&self, strategy: &codegen::Strategy) -> Option<String> {
        let mut last = None;
        let _ = catch_panic(|| self.run_pass_by_pass(strategy, &mut last));
        Pass::ALL.iter().find(|&&pass| Some(pass) > last).map(Pass::to_string)
    }

    fn step(&self, compilation: &mut Compilation) -> Result<Option<Pass>, codegen::Error> {
        let pass = compilation.step()?;
        if let Some((plant, pass)) = self.plant.zip(pass) {
            let scratch = compilation.scratch_mode();
            plant.apply(pass, compilation.module_mut(), self.target, scratch);
        }
        Ok(pass)
    }

    pub(super) fn stages(&mut self, strategy: &codegen::Strategy, wants_each: bool) -> Result<Stages, Refusal> {
        let compiled = self.run(strategy)?;
        let duties = compiled.functions.iter().map(|function| (function.name.clone(), function.callee_saved)).collect();

        let was_lowered = self.unit.stage() == Some(lanefuzz_mir::Stage::Lowered);
        let failed = |error: codegen::Error| refusal(&error, || None);
        let mut compilation = Compilation::new(&self.unit.module, self.target, strategy).map_err(failed)?;
        let mut all = Vec::new();
        while let Some(pass) = self.step(&mut compilation).map_err(failed)?.filter(|&pass| pass <= LAST_PROVED) {
            if pass == Pass::Coalesce || pass == LAST_PROVED || wants_each && pass > Pass::Coalesce {
                let named = if pass == Pass::Coalesce { Pass::AllocateSgprs } else { pass };
                let is_lowered = was_lowered || pass >= Pass::LowerFrame;
                all.push(Stage {
                    pass: named.to_string(),
                    is_lowered,
                    module: compilation.module().clone(),
                    unread: Vec::new(),
                });
            }
        }
        let passes = Pass::ALL.iter().filter(|pass| (Pass::AllocateSgprs..=LAST_PROVED).contains(pass));
        Ok(Stages {
            all,
            passes: passes.map(Pass::to_string).collect(),
            scratch: compiled.scratch,
            stack_alignment: abi::STACK_ALIGNMENT,
            masks: self.masks,
            duties,
        })
    }

    /// Compiles with `function` in place of its namesake in the last of the stages, if the later passes take it.
    #[cfg(test)]
    pub(super) fn compile_with(
        &self,
        strategy: &codegen::Strategy,
        function: &lanefuzz_mir::Function,
    ) -> Option<Build> {
        let compiled = catch_panic(|| {
            let mut compilation = Compilation::new(&self.unit.module, self.target, strategy)?;
            while let Some(pass) = compilation.step()? {
                if pass == LAST_PROVED {
                    let mut functions = compilation.module_mut().functions.iter_mut();
                    *functions.find(|other| other.name == function.name).expect("it is one of them") = function.clone();
                }
            }
            compilation.finish()
        });
        self.load(&compiled.ok()?.ok()?).ok()
    }

    pub(super) fn snapshots(&self, strategy: &codegen::Strategy) -> Option<Snapshots<'static>> {
        let mut passes = Vec::new();
        let mut modules = Vec::new();
        let mut compilation = Compilation::new(&self.unit.module, self.target, strategy).ok()?;
        while let Ok(Ok(Some(pass))) = catch_panic(|| self.step(&mut compilation)) {
            passes.push(pass.to_string());
            modules.push(compilation.module().clone());
        }
        let after = move |position: usize| Ok(Arc::new(as_llvm(modules[position].clone())));
        Some(Snapshots { passes, after: Box::new(after), are_printed: false })
    }
}

fn refusal(error: &codegen::Error, pass: impl FnOnce() -> Option<String>) -> Refusal {
    match error {
        codegen::Error::OutOfRegisters { .. } => Reason::OutOfRegisters(error.to_string()).into(),
        codegen::Error::StrategyMismatch(_) => Error::Usage(error.to_string()).into(),
        codegen::Error::Misallocated { .. } => {
            Failure::of_compiler(Kind::Verifier, error.to_string(), "misallocated", pass()).into()
        }
        _ if error.is_bug() => Failure::of_compiler(Kind::Verifier, error.to_string(), "unencodable", pass()).into(),
        _ => Reason::Unsupported(error.to_string()).into(),
    }
}
