//! Asks a build of LLVM about itself: its triple, processors, flags, passes, call masks and spelling of MIR.
//!
//! Each question costs a start of the compiler, so it is put only when it is needed, and only once.

use super::driver::Output;
use super::{Driver, LLC_AXES, Llc};
use crate::compiler::build::Conventions;
use crate::compiler::process::Finished;
use crate::memo::Memo;
use crate::program::Language;
use crate::text;
use crate::verdict::{PassRole, Strategy, is_same_pass};
use lanefuzz_isa::abi::CalleeSaved;
use lanefuzz_isa::{Processor, Reg, RegSet};
use lanefuzz_mir::{self as mir, Dialect};
use std::sync::{Arc, OnceLock};

/// A call under each convention that has callee-saved registers.
const CALLS: &str = "\
declare void @ordinary()
declare amdgpu_gfx void @gfx()
define void @calls() {
  call void @ordinary()
  call amdgpu_gfx void @gfx()
  ret void
}
";
/// What generic MIR spells differently from release to release.
const GENERIC: &str = "\
declare i32 @llvm.ctlz.i32(i32, i1)
define i32 @generic(i32 %x) {
  %y = call i32 @llvm.ctlz.i32(i32 %x, i1 true)
  ret i32 %y
}
";
/// The types whose register classes inline assembly is likely to have.
const ASSEMBLY_TYPES: [&str; 7] = ["i32", "i64", "<3 x i32>", "<4 x i32>", "<8 x i32>", "<16 x i32>", "<32 x i32>"];

/// What a build has said so far.
#[derive(Debug, Default)]
pub(super) struct Answers {
    has_processor_in_triple: OnceLock<bool>,
    processors_and_features: OnceLock<String>,
    complaints_of_axes: OnceLock<String>,
    pipelines: Memo<Strategy, Option<Arc<[String]>>>,
    conventions: Memo<Processor, Conventions>,
    /// By the processor, and by whether the MIR is generic.
    dialects: Memo<(Processor, bool), Arc<Dialect>>,
}

/// The flags that make generic MIR of LLVM IR, and change nothing else. What cannot be translated is marked as failed.
pub(super) const TRANSLATING: [&str; 3] = ["-O0", "-global-isel", "-global-isel-abort=0"];

fn with_flags(processor: Processor, flags: &[&str]) -> Strategy {
    Strategy::new(processor.into(), Vec::new()).with(flags.iter().copied())
}

impl Llc {
    /// What it says when it is given `strategy`, just as that is spelled, and some LLVM IR.
    fn ask(&self, strategy: &Strategy, ir: &str, output: Output) -> Option<Finished> {
        self.ask_with_triple(strategy, ir, output, self.has_processor_in_triple())
    }

    fn ask_with_triple(&self, strategy: &Strategy, ir: &str, output: Output, has_processor: bool) -> Option<Finished> {
        let mut arguments = self.driver.arguments(strategy, has_processor);
        arguments.extend(self.driver.piped(Language::Ir, output).into_iter().map(str::to_owned));
        self.tool.run(&arguments, ir.as_bytes()).ok()
    }

    /// Whether it wants the likes of `amdgpu9.00`. The plain `amdgcn` is kept for as long as that draws no complaint,
    /// because every release reads a `RUN` line that has it.
    pub(super) fn has_processor_in_triple(&self) -> bool {
        let is_content = |has_processor| {
            let finished =
                self.ask_with_triple(&with_flags(Processor::GFX900, &[]), "", Output::Nothing, has_processor);
            finished.is_some_and(|finished| finished.succeeded() && !finished.stderr.contains("warning"))
        };
        *self.answers.has_processor_in_triple.get_or_init(|| !is_content(false) && is_content(true))
    }

    /// Whether it has this processor or feature. It only warns of one that it does not know.
    pub(super) fn lists(&self, name: &str) -> bool {
        let help = self.answers.processors_and_features.get_or_init(|| {
            let flag = if self.driver == Driver::Llc { "-mcpu=help" } else { "-mattr=+help" };
            let mut arguments =
                self.driver.arguments(&with_flags(Processor::GFX900, &[flag]), self.has_processor_in_triple());
            match self.driver {
                Driver::Llc => arguments.retain(|argument| argument != "-mcpu=gfx900"),
                Driver::Clang => {
                    arguments.extend(self.driver.piped(Language::Ir, Output::Nothing).into_iter().map(str::to_owned))
                }
            }
            self.tool.run(&arguments, &[]).map(|finished| finished.text()).unwrap_or_default()
        });
        help.lines().any(|line| line.split_whitespace().next() == Some(name))
    }

    /// Whether it has this flag of an axis. It is given them all, since even `--help-hidden` leaves some out.
    pub(super) fn takes(&self, flag: &str) -> bool {
        let complaints = self.answers.complaints_of_axes.get_or_init(|| {
            let values = LLC_AXES.iter().flat_map(|axis| axis.values);
            let flags: Vec<&str> = values.flat_map(|value| value.split(' ')).collect();
            self.ask(&with_flags(Processor::GFX900, &flags), "", Output::Nothing)
                .map(|finished| finished.text())
                .unwrap_or_default()
        });
        !complaints.contains(&format!("Unknown command line argument '{flag}'"))
    }

    /// Every pass that it runs under `strategy`, in order, by its own names.
    pub(super) fn pipeline(&self, strategy: &Strategy) -> Option<Arc<[String]>> {
        let strategy = self.respelled_passes(strategy);
        self.answers.pipelines.get(strategy.clone(), || {
            let stderr = self.ask(&strategy.with(["-debug-pass=Arguments"]), "", Output::Nothing)?.stderr;
            // The shorter lists are of what single passes run for themselves.
            let list =
                stderr.lines().filter_map(|line| line.strip_prefix("Pass Arguments:")).max_by_key(|list| list.len())?;
            Some(list.split_whitespace().map(|name| name.trim_start_matches('-').to_owned()).collect())
        })
    }

    /// Its own name for the pass that some release calls `name`.
    fn own_name(&self, name: &str, processor: Processor) -> Option<String> {
        let find_under = |flags: &[&str]| {
            self.pipeline(&with_flags(processor, flags))?.iter().find(|own| is_same_pass(name, own)).cloned()
        };
        if PassRole::Translation.is(name) {
            find_under(&TRANSLATING)
        } else {
            find_under(&[]).or_else(|| find_under(&TRANSLATING))
        }
    }

    /// `strategy` with its own names for the passes that it starts and stops at.
    pub(super) fn respelled_passes(&self, strategy: &Strategy) -> Strategy {
        let respelled = |flag: &str| {
            let names_pass = |(option, _): &(&str, &str)| option.starts_with("-start-") || option.starts_with("-stop-");
            let (option, value) = flag.split_once('=').filter(names_pass)?;
            let (name, instance) = value.split_at(value.find(',').unwrap_or(value.len()));
            Some(format!("{option}={}{instance}", self.own_name(name, strategy.target.processor)?))
        };
        let flags = strategy.flags.iter().map(|flag| respelled(flag).unwrap_or_else(|| flag.clone()));
        Strategy::new(strategy.target, flags.collect())
    }

    /// What its calls preserve. That comes from their masks, which are its promise, and not from what a callee of its
    /// happens to save.
    pub(super) fn conventions(&self, processor: Processor) -> Conventions {
        let of_masks = || {
            let selection = PassRole::Selection.name();
            let flags = [
                "-O0",
                &format!("-stop-after={selection}"),
                &format!("-print-after={selection}"),
                "-print-regmask-num-regs=-1",
            ];
            let dump = self.ask(&with_flags(processor, &flags), CALLS, Output::Text)?.stderr;
            Some(Conventions::of_masks(CalleeSaved::new(
                mask_of_call(&dump, "@ordinary")?,
                mask_of_call(&dump, "@gfx")?,
            )))
        };
        self.answers.conventions.get(processor, || of_masks().unwrap_or_else(|| Conventions::of_any_release(processor)))
    }

    /// The spelling of MIR that it reads, which is the one that it prints.
    pub(super) fn dialect(&self, processor: Processor, is_generic: bool) -> Arc<Dialect> {
        let printed = |flags: &[&str], role: PassRole, ir: &str| {
            let strategy = with_flags(processor, flags).with([format!("-stop-after={}", role.name())]);
            let finished = self.ask(&self.respelled_passes(&strategy), ir, Output::Text)?;
            Some(mir::parse_each(&text::decode(&finished.stdout)).ok()?.module)
        };
        self.answers.dialects.get((processor, is_generic), || {
            let mut dialect = Dialect::default();
            if let Some(sample) = printed(&[], PassRole::Selection, &assembly_sample(processor)) {
                dialect.learn(&sample);
            }
            if is_generic && let Some(sample) = printed(&TRANSLATING, PassRole::Translation, GENERIC) {
                dialect.learn(&sample);
            }
            Arc::new(dialect)
        })
    }
}

/// The general registers in the mask of the call to `callee`, in a dump that lists them all.
fn mask_of_call(dump: &str, callee: &str) -> Option<RegSet> {
    let call = dump.lines().find(|line| line.contains(callee) && line.contains("<regmask"))?;
    let names = call.split_once("<regmask")?.1.split('>').next()?.split_whitespace();
    // Halves and tuples are listed too, and have an underscore.
    let regs = names.filter(|name| !name.contains('_')).filter_map(Reg::from_mir_name);
    Some(regs.filter(|reg| reg.is_sgpr() || !reg.is_scalar()).collect())
}

/// A function with inline assembly for each register file and width, whose MIR shows the numbers of their classes.
fn assembly_sample(processor: Processor) -> String {
    let files: &[&str] = if processor.has_agprs() { &["s", "v", "a"] } else { &["s", "v"] };
    let mut text = String::from("define void @classes() {\n");
    for file in files {
        for ty in ASSEMBLY_TYPES {
            text += &format!("  call {ty} asm sideeffect \"\", \"={file}\"()\n");
        }
    }
    text + "  ret void\n}\n"
}
