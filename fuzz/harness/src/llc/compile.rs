//! Gets code, and the facts about it, out of llc.

use super::Llc;
use super::fairness::{ends_outside_saved, excuse_short_branches, keeps_off_reserved};
use super::passes::LAST_PASS;
use super::strategy::{is_start, scratch_mode};
use crate::compiler::{Build, Facts, Frame, Refusal, Strategy, Unit, abi_convention, has_placed_objects};
use crate::oracle;
use crate::source::{Language, Source};
use crate::verdict::Reason;
use lanefuzz_isa::{Generation, Reg, RegFile, RegSet};
use lanefuzz_mir::ir::Linkage;
use lanefuzz_mir::{self as mir, Function, Stage};
use serde::{Deserialize, Serialize};

/// What compiled code is compared with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Origin {
    /// The MIR of the input itself.
    Input,
    /// The generic MIR that llc's `irtranslator` makes of the IR.
    IrTranslator,
    /// The MIR after instruction selection, which is therefore not checked.
    Selection,
    /// The code of another strategy, since no MIR can be run.
    OtherStrategy,
}

impl Llc {
    pub(super) fn run(&self, unit: &Unit, strategy: &Strategy, extra: &[&str]) -> Result<Vec<u8>, Refusal> {
        let mut arguments = Llc::arguments(strategy);
        let language = if unit.language == Language::Mir { "-x=mir" } else { "-x=ir" };
        arguments.extend([language, "-o", "-"].iter().chain(extra).map(|&argument| argument.to_owned()));
        self.invoke(&arguments, &unit.name, unit.text()).map_err(|refusal| excuse_short_branches(refusal, strategy))
    }

    /// The functions that the parser understands of the MIR after `pass`.
    pub(super) fn mir_after(&self, unit: &Unit, strategy: &Strategy, pass: &str) -> Result<mir::Parsed, Refusal> {
        let text = self.run(unit, strategy, &[&format!("-stop-after={pass}")])?;
        let parsed = mir::parse_each(&String::from_utf8_lossy(&text));
        parsed.map_err(|error| Reason::Unsupported(format!("llc's MIR after {pass} cannot be read: {error}")).into())
    }

    pub(crate) fn assembly(&self, unit: &Unit, strategy: &Strategy) -> Option<String> {
        self.run(unit, strategy, &[]).ok().map(|text| String::from_utf8_lossy(&text).into_owned())
    }

    /// What llc prints for the text itself, whose markers have no labels.
    pub(crate) fn assembly_as_written(&self, source: &Source, strategy: &Strategy) -> Option<String> {
        let mut arguments = Llc::arguments(strategy);
        arguments
            .extend([if source.language == Language::Mir { "-x=mir" } else { "-x=ir" }, "-o", "-"].map(str::to_owned));
        self.invoke(&arguments, &source.name, &source.text).ok().map(|text| String::from_utf8_lossy(&text).into_owned())
    }

    pub(crate) fn compile(&self, unit: &Unit, strategy: &Strategy) -> Result<Build, Refusal> {
        let object =
            self.run(unit, strategy, &["-filetype=obj"]).map_err(|refusal| self.excuse_bad_start(refusal, strategy))?;
        let needs_mir =
            unit.has_markers && unit.clobbers.is_none() || unit.module.functions.iter().any(has_placed_objects);
        let lowered = needs_mir.then(|| self.mir_after(unit, strategy, LAST_PASS)).transpose()?;
        if let Some((name, error)) = lowered.iter().flat_map(|parsed| &parsed.rejected).next() {
            return Err(
                Reason::Unsupported(format!("llc's final MIR of @{name} cannot be read: {}", error.message)).into()
            );
        }
        let final_mir = lowered.as_ref().map_or(&*unit.module, |parsed| &parsed.module);
        unit.module.functions.iter().try_for_each(|input| keeps_off_reserved(input, final_mir))?;
        let saved: Vec<_> =
            unit.module.functions.iter().map(|input| (input, self.callee_saved(input, strategy))).collect();
        saved.iter().try_for_each(|&(input, saved)| ends_outside_saved(input, saved))?;
        let mut build =
            Build::load(&object, unit, final_mir, (strategy.target, scratch_mode(unit, strategy), self.release))?;
        // Earlier releases were made before gfx12's hazards on SGPRs were published.
        build.checks.hazards = strategy.target.generation() < Generation::Gfx12 || self.release >= 21;
        let facts = |(input, saved): (&Function, RegSet)| {
            let frame =
                final_mir.function(&input.name).map_or(Frame::Unknown, |lowered| Frame::of_llvm(input, lowered));
            // llc makes the descriptor from the IR, which agrees with `argumentInfo` only if llc wrote that too.
            let is_real = input.layout.is_empty() || input.info.preloaded("workItemIDX").is_some();
            let is_dispatched = is_real && build.program.kernel(&input.name).is_some();
            Facts { is_dispatched, ..Facts::new(input, frame, saved) }
        };
        build.functions = saved.into_iter().map(facts).collect();
        Ok(build)
    }

    fn callee_saved(&self, input: &Function, strategy: &Strategy) -> RegSet {
        // Under IPRA, a function whose callers are all known saves nothing.
        if input.signature.linkage == Linkage::Internal {
            return RegSet::EMPTY;
        }
        let mut saved =
            abi_convention(input.signature.convention).callee_saved(strategy.target.processor, self.release);
        // SGPRs are saved by si-lower-sgpr-spills and the rest by prologepilog, if llc starts early enough to run them.
        let starts_late =
            strategy.flags.iter().any(|flag| is_start(flag) && !flag.ends_with("before=si-lower-sgpr-spills"));
        let stage = if input.layout.is_empty() { Stage::Generic } else { input.stage() };
        let unsaved = |reg: &Reg| {
            stage == Stage::Lowered || stage == Stage::Allocated && starts_late && reg.file() == RegFile::Scalar
        };
        oracle::written(input).iter().filter(unsaved).for_each(|reg| saved.remove(reg));
        saved
    }

    /// The earliest MIR of LLVM IR that the reference may be run on.
    pub(crate) fn translate(&self, unit: &Unit, strategy: &Strategy, origin: Origin) -> Option<mir::Parsed> {
        let parsed = if origin == Origin::IrTranslator {
            let abi = strategy.flags.iter().filter(|flag| {
                ["mattr", "flat-scratch", "code-object", "opaque-pointers"].iter().any(|word| flag.contains(word))
            });
            let flags = abi
                .map(String::as_str)
                .chain(["-O0", "-global-isel", "-global-isel-abort=0"])
                .map(str::to_owned)
                .collect();
            self.mir_after(unit, &Strategy::new(strategy.target, flags), "irtranslator")
        } else {
            self.mir_after(unit, strategy, "finalize-isel")
        };
        parsed.ok()
    }
}
