//! Gets code, and the facts about it, out of llc.

use super::Llc;
use super::strategy::{is_start, scratch_mode};
use crate::compiler::{Build, Facts, Frame, Refusal, Strategy, Unit, abi_convention, has_placed_objects};
use crate::oracle;
use crate::source::{Language, Source};
use crate::verdict::{Failure, Kind, Reason, Verdict};
use lanefuzz_isa::{Generation, Op, Reg, RegFile, RegSet};
use lanefuzz_mir::ir::Linkage;
use lanefuzz_mir::{self as mir, Function, Instr, Module, Stage};
use serde::{Deserialize, Serialize};

/// The last pass that changes MIR in every release.
const LAST_PASS: &str = "branch-relaxation";

/// Words of LLVM IR that let a compiler give other floating-point results than the exact ones.
const INEXACT: [&str; 9] =
    [" contract ", " fast ", " afn ", " reassoc ", " arcp ", " nsz ", "llvm.fmuladd", "-fp-math\"=\"true", "!fpmath"];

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
        let object = self.run(unit, strategy, &["-filetype=obj"])?;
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
        let can_be_seen = |input| ends_outside_saved(input, self.callee_saved(input, strategy));
        unit.module.functions.iter().try_for_each(can_be_seen)?;
        let mut build =
            Build::load(&object, unit, final_mir, (strategy.target, scratch_mode(unit, strategy), self.release))?;
        // Earlier releases were made before gfx12's hazards on SGPRs were published.
        build.checks.hazards = strategy.target.generation() < Generation::Gfx12 || self.release >= 21;
        build.touched = touched(&build);
        let facts = |input: &Function| {
            let frame =
                final_mir.function(&input.name).map_or(Frame::Unknown, |lowered| Frame::of_llvm(input, lowered));
            // llc makes the descriptor from the IR, which agrees with `argumentInfo` only if llc wrote that too.
            let is_real = input.layout.is_empty() || input.info.preloaded("workItemIDX").is_some();
            let is_dispatched = is_real && build.program.kernel(&input.name).is_some();
            Facts { is_dispatched, ..Facts::new(input, frame, self.callee_saved(input, strategy)) }
        };
        build.functions = unit.module.functions.iter().map(facts).collect();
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
                .chain(["-O0", "-global-isel", "-global-isel-abort=1"])
                .map(str::to_owned)
                .collect();
            (!is_inexact(unit, strategy))
                .then(|| self.mir_after(unit, &Strategy::new(strategy.target, flags), "irtranslator"))?
        } else {
            self.mir_after(unit, strategy, "finalize-isel")
        };
        parsed.ok()
    }
}

/// A test's range for branches may be too short for even the code of a long branch, and relaxation then has no end.
fn excuse_short_branches(refusal: Refusal, strategy: &Strategy) -> Refusal {
    let is_shortened = strategy.flags.iter().any(|flag| flag.contains("s-branch-bits"));
    let is_relaxing = |failure: &Failure| failure.pass.as_ref().is_some_and(|pass| pass.starts_with(LAST_PASS));
    match refusal {
        Refusal::Verdict(Verdict::Finding(hang))
            if hang.kind == Kind::Timeout && is_shortened && is_relaxing(&hang) =>
        {
            Reason::Unsupported(format!("no long branch fits in -amdgpu-s-branch-bits: {}", hang.message)).into()
        }
        refusal => refusal,
    }
}

/// On gfx908, llc takes the last VGPR that a function may use for itself, without looking whether the input uses it.
fn keeps_off_reserved(input: &Function, final_mir: &Module) -> Result<(), Reason> {
    let stated = |function: &Function| {
        Reg::from_mir_name(function.info.properties.scalar("vgprForAGPRCopy")?.strip_prefix('$')?)
    };
    let reserved = final_mir.function(&input.name).and_then(stated).filter(|_| stated(input).is_none());
    let named = || input.instrs().flat_map(Instr::regs).filter_map(|operand| operand.reg.as_physical());
    let has_agprs = || named().any(|reg| reg.file() == RegFile::Accumulator);
    match reserved.filter(|&reserved| named().any(|reg| reg.overlaps(reserved)) && has_agprs()) {
        Some(reg) => Err(Reason::Unsupported(format!(
            "@{} uses {reg}, which llc reserves for copies between AGPRs; name another in `vgprForAGPRCopy`",
            input.name
        ))),
        None => Ok(()),
    }
}

/// llc restores a callee-saved register before the function ends, even if the last instruction lists it as a result.
/// Only `SI_RETURN` keeps it from that.
fn ends_outside_saved(input: &Function, saved: RegSet) -> Result<(), Reason> {
    let is_end = |instr: &&Instr| {
        instr.opcode.op() == Some(Op::S_ENDPGM) || instr.opcode == mir::Pseudo::S_SETPC_B64_return.into()
    };
    let listed = input.instrs().filter(is_end).flat_map(Instr::reads).filter(|operand| operand.is_implicit());
    let written = oracle::written(input);
    let mut listed = listed.filter_map(|operand| operand.reg.as_physical()).flat_map(|reg| reg.whole().units());
    match listed.find(|&reg| saved.contains(reg) && written.contains(reg)) {
        Some(reg) => Err(Reason::Unsupported(format!(
            "@{} ends with a result in {reg}, which is callee-saved, so llc puts the caller's value back first",
            input.name
        ))),
        None => Ok(()),
    }
}

/// Whether floating-point operations may be contracted or approximated.
pub(crate) fn is_inexact(unit: &Unit, strategy: &Strategy) -> bool {
    INEXACT.iter().any(|word| unit.text().contains(word)) || strategy.flags.iter().any(|flag| flag.contains("fp-"))
}

fn touched(build: &Build) -> RegSet {
    let (program, wave) = (&build.program, build.target.wave);
    let insts = program
        .symbols()
        .iter()
        .filter(|symbol| symbol.is_function)
        .flat_map(|function| program.instructions(function, wave));
    let marked = build.marker_sites.iter().flat_map(|site| site.writes.iter().copied());
    insts.flat_map(|(_, inst)| inst.writes(wave)).chain(marked).map(Reg::whole).collect()
}
