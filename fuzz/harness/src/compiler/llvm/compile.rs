//! Gets code and MIR, and the facts about them, out of a build of LLVM.

use super::driver::Output;
use super::passes::Stop;
use super::probe::TRANSLATING;
use super::strategy::scratch_mode;
use super::{Driver, Llc};
use crate::compiler::build::{Build, Facts, Markers};
use crate::compiler::diagnosis::Attempt;
use crate::compiler::frame::has_placed_objects;
use crate::compiler::process::Finished;
use crate::compiler::{Frame, Refusal, fairness};
use crate::error::Error;
use crate::program::is_start;
use crate::program::marker::AssemblyMarker;
use crate::program::{Language, System, Unit, written};
use crate::text;
use crate::verdict::{Origin, PassRole, Reason, Strategy};
use lanefuzz_isa::{Generation, Processor, RegFile, RegSet, ScratchMode, Target};
use lanefuzz_mir::{self as mir, Function, Module, Parsed, Stage};
use std::sync::Arc;

/// Parts of the flags that decide how arguments are passed and how IR is read. Code for one program can be compared
/// only where these are the same.
const CONVENTION_FLAGS: [&str; 6] =
    ["mtriple", "mattr", "kernarg-preload", "flat-scratch", "code-object", "opaque-pointers"];

impl Llc {
    /// What it writes for `text`, which the user calls `name`.
    pub(super) fn run_text(
        &self,
        input: (&str, Language, &str),
        strategy: &Strategy,
        output: Output,
    ) -> Result<Vec<u8>, Refusal> {
        Ok(self.finish(input, strategy, output)?.stdout)
    }

    fn finish(
        &self,
        (name, language, text): (&str, Language, &str),
        strategy: &Strategy,
        output: Output,
    ) -> Result<Finished, Refusal> {
        let mut arguments = self.driver.arguments(&self.respelled_passes(strategy), self.has_processor_in_triple());
        arguments.extend(self.driver.piped(language, output).into_iter().map(str::to_owned));
        let attempt = Attempt { tool: &self.tool, compiler: self.driver.name(), input: name, input_alias: "<stdin>" };
        let finished = attempt.run(&arguments, text.as_bytes());
        finished.map_err(|refusal| {
            let refusal = fairness::excuse_short_branches(refusal.located(language, text), strategy);
            if language == Language::Mir { fairness::excuse_placeholders(refusal) } else { refusal }
        })
    }

    pub(super) fn run(&self, unit: &Unit, strategy: &Strategy, output: Output) -> Result<Vec<u8>, Refusal> {
        Ok(self.run_to_end(unit, strategy, output)?.stdout)
    }

    pub(super) fn run_to_end(&self, unit: &Unit, strategy: &Strategy, output: Output) -> Result<Finished, Refusal> {
        self.check_language(unit)?;
        let text = match &unit.ir {
            Some(ir) => ir.labelled.clone(),
            None => self.mir_text(unit, strategy.target.processor),
        };
        self.finish((&unit.name, unit.language(), &text), strategy, output)
    }

    pub(super) fn check_language(&self, unit: &Unit) -> Result<(), Error> {
        if self.driver == Driver::Clang && unit.ir.is_none() {
            return Err(Error::Usage(format!("{}: clang takes LLVM IR; MIR needs an llc", unit.name)));
        }
        Ok(())
    }

    /// The MIR of `unit` as it reads it.
    fn mir_text(&self, unit: &Unit, processor: Processor) -> Arc<str> {
        unit.spelled.get((self.path().display().to_string(), processor), || {
            let dialect = self.dialect(processor, unit.stage() == Some(Stage::Generic));
            unit.mir_in(&dialect, (processor, self.release), |section| self.reads_ir(section, processor))
        })
    }

    pub(super) fn reads_ir(&self, text: &str, processor: Processor) -> bool {
        let strategy = Strategy::new(processor.into(), vec!["-O0".to_owned()]);
        let compiled = self.run_text(("input", Language::Ir, text), &strategy, Output::Nothing);
        !matches!(compiled, Err(Refusal { outcome: Err(Error::Input(_)), .. }))
    }

    /// The functions that the parser understands of the MIR at `stop`. It is asked once for all of `unit`.
    fn mir_at(&self, unit: &Unit, strategy: &Strategy, stop: Stop) -> Result<Arc<Parsed>, Reason> {
        let strategy = strategy.with([stop.flag()]);
        unit.printed.get(vec![self.path().display().to_string(), strategy.to_string()], || {
            let is_final = matches!(stop, Stop::After(pass) if PassRole::DebugValues.is(pass));
            let printed = self.run(unit, &strategy, Output::Text).map_err(|refusal| match refusal.failure() {
                Some(failure) if is_final => Reason::Erratic(failure.message.clone()),
                _ => refusal.into_reason(),
            })?;
            let unreadable = |error: &mir::ParseError| Reason::Unreadable(format!("{stop}: {}", error.message));
            let parsed = mir::parse_each(&text::decode(&printed)).map_err(|error| unreadable(&error))?;
            match parsed.rejected.iter().find(|(_, error)| !error.unsupported) {
                Some((_, error)) => Err(unreadable(error)),
                None => Ok(Arc::new(parsed)),
            }
        })
    }

    /// The same, if the parser understands every function.
    pub(super) fn all_mir_at(&self, unit: &Unit, strategy: &Strategy, stop: Stop) -> Result<Arc<Parsed>, Refusal> {
        let parsed = self.mir_at(unit, strategy, stop)?;
        let Some((name, error)) = parsed.rejected.first() else { return Ok(parsed) };
        let reason = Reason::Unsupported(format!("the MIR of @{name} {stop} is not understood: {}", error.message));
        Err(Refusal::from(reason).in_function(Some(name.clone())))
    }

    /// The MIR that is emitted. Stopping at branch relaxation is not enough: callers would not have learnt of their
    /// callees, and would have other registers than in the object.
    pub(super) fn final_mir(&self, unit: &Unit, strategy: &Strategy) -> Result<Arc<Parsed>, Refusal> {
        self.all_mir_at(unit, strategy, Stop::After(PassRole::DebugValues.name()))
    }

    pub(super) fn build(&self, unit: &Unit, strategy: &Strategy) -> Result<Build, Refusal> {
        let object =
            self.run(unit, strategy, Output::Object).map_err(|refusal| self.excuse_bad_start(refusal, strategy))?;

        // The final MIR costs a second compilation. It says which registers markers have, and where stack objects are.
        let needs_mir = match &unit.ir {
            Some(ir) => !ir.markers.iter().all(AssemblyMarker::is_plain_clobber),
            None => unit.has_markers || unit.module.functions.iter().any(has_placed_objects),
        };
        let printed = if needs_mir { Some(self.final_mir(unit, strategy)?) } else { None };
        let final_mir = printed.as_ref().map_or(&*unit.module, |parsed| &parsed.module);

        let conventions = self.conventions(strategy.target.processor);
        let markers = if needs_mir { Markers::InMir(final_mir) } else { Markers::ByLabels };
        let mut build = Build::load(object, unit, markers, strategy.target, conventions.masks)?;
        build.scratch = scratch_mode(unit, strategy);
        build.system = System::of(strategy);
        build.checks.waits = !self.starts_after(PassRole::WaitInsertion, strategy);
        build.checks.hazards =
            self.knows_hazards(strategy.target) && !self.starts_after(PassRole::HazardRecognition, strategy);
        for input in &unit.module.functions {
            let saved = still_saved(input, conventions.duty_of(input, strategy.target.processor), strategy);
            let facts = facts(input, saved, final_mir, build.scratch);
            let is_dispatched = unit.is_launched(input) && build.program.kernel(&input.name).is_some();
            let facts = facts.map(|facts| Facts { is_dispatched, ..facts });
            build.functions.push(facts.map_err(|reason| Refusal::from(reason).in_function(Some(input.name.clone())))?);
        }
        Ok(build)
    }

    /// A build with no pass for gfx12's hazards on SGPRs was made before they were published.
    fn knows_hazards(&self, target: Target) -> bool {
        let lacks_pass = |passes: Arc<[String]>| !passes.iter().any(|pass| PassRole::SgprHazardWaits.is(pass));
        target.generation() < Generation::Gfx12
            || !self.pipeline(&Strategy::new(target, Vec::new())).is_some_and(lacks_pass)
    }

    /// The earliest MIR of LLVM IR that the reference may be run on.
    pub(super) fn translation(&self, unit: &Unit, strategy: &Strategy, origin: Origin) -> Result<Arc<Parsed>, Reason> {
        match origin {
            Origin::IrTranslator => {
                let translating = conventional(strategy).with(TRANSLATING);
                self.mir_at(unit.with_promises_checked(), &translating, Stop::After(PassRole::Translation.name()))
            }
            _ => self.mir_at(unit, strategy, Stop::After(PassRole::Selection.name())),
        }
    }

    /// The code at another optimization level, which brings another allocator.
    pub(super) fn build_otherwise(&self, unit: &Unit, strategy: &Strategy) -> Option<Build> {
        let level = if strategy.flags.iter().any(|flag| flag == "-O0") { "-O2" } else { "-O0" };
        self.build(unit, &conventional(strategy).with([level])).ok()
    }

    fn excuse_bad_start(&self, refusal: Refusal, strategy: &Strategy) -> Refusal {
        if refusal.failure().is_none() || !self.runs_no_pass(strategy) {
            return refusal;
        }
        fairness::NO_STARTING_PASS
            .broken(format!("llc cannot start at the pass that this MIR is ready for: {strategy}"))
            .into()
    }
}

/// `strategy` with only the flags that bear on the conventions.
fn conventional(strategy: &Strategy) -> Strategy {
    let flags = strategy.flags.iter().filter(|flag| CONVENTION_FLAGS.iter().any(|word| flag.contains(word)));
    Strategy::new(strategy.target, flags.cloned().collect())
}

/// `saved` without the registers that `input` writes, where llc starts too late to save them. SGPRs are saved when SGPR
/// spills are lowered, and the rest when the frame is.
pub(super) fn still_saved(input: &Function, mut saved: RegSet, strategy: &Strategy) -> RegSet {
    let saves_sgprs =
        |flag: &String| flag.strip_prefix("-start-before=").is_some_and(|pass| PassRole::SgprSpillLowering.is(pass));
    let starts_late = strategy.flags.iter().any(|flag| is_start(flag) && !saves_sgprs(flag));
    let stage = input.stage();
    for reg in written(input).iter() {
        if stage == Stage::Lowered || stage == Stage::Allocated && starts_late && reg.file() == RegFile::Scalar {
            saved.remove(reg);
        }
    }
    saved
}

/// Fails if the function is unfair.
fn facts(input: &Function, saved: RegSet, final_mir: &Module, scratch: ScratchMode) -> Result<Facts, Reason> {
    fairness::keeps_to_scratch_mode(input, scratch)?;
    fairness::keeps_off_agpr_copy_vgpr(input, final_mir)?;
    fairness::keeps_off_base_pointer(input, final_mir)?;
    fairness::ends_outside_saved(input, saved)?;

    let frame = final_mir.function(&input.name).map_or(Frame::Unknown, |lowered| Frame::of_llvm(input, lowered));
    Ok(Facts::new(input, frame, saved))
}
