//! A program that is ready to be compiled.

use super::calls;
use super::completion::complete;
use crate::error::{Error, Result};
use crate::ir_text::Definitions;
use crate::marker;
use crate::source::{Language, Source};
use lanefuzz_isa::{Encoding, Processor, Reg, ScratchMode, Target, WaveSize, abi};
use lanefuzz_mir::{self as mir, Function, Instr, Module, Operand, ParseError, Stage};
use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

pub(crate) struct Unit {
    pub(crate) name: String,
    pub(crate) language: Language,
    /// With its markers labelled. For LLVM IR, each function has a signature and no blocks.
    pub(crate) module: Arc<Module>,
    /// The functions that the parser does not understand.
    pub(crate) rejected: Vec<(String, ParseError)>,
    pub(crate) has_markers: bool,
    /// The registers of each marker, where all are clobbers in LLVM IR.
    pub(crate) clobbers: Option<Vec<Vec<Reg>>>,
    /// The comments of the file, which may hold `RUN` lines.
    pub(crate) comments: Vec<String>,
    /// LLVM IR as it was written.
    ir: Option<Source>,
    text: OnceLock<String>,
    stage: OnceLock<Option<Stage>>,
    /// The MIR that llc printed for each command line of blame, which the functions of the unit share.
    printed: Mutex<HashMap<Vec<String>, Option<Arc<Module>>>>,
}

impl Unit {
    pub(crate) fn parse(source: &Source) -> Result<Unit> {
        let comments = source
            .text
            .lines()
            .filter_map(|line| line.trim_start().strip_prefix(['#', ';']))
            .map(str::to_owned)
            .collect();
        let unit = match source.language {
            Language::Mir => Unit::parse_mir(source)?,
            Language::Ir => Unit::parse_ir(source)?,
        };
        Ok(Unit { comments, ..unit })
    }

    fn parse_mir(source: &Source) -> Result<Unit> {
        let parsed = mir::parse_each(&source.text).map_err(|error| source.syntax_error(&error))?;
        if let Some((_, error)) = parsed.rejected.iter().find(|(_, error)| !error.unsupported) {
            return Err(source.syntax_error(error));
        }
        let mut module = parsed.module;
        let written = module.clone();
        module.functions.iter_mut().for_each(complete);
        let is_as_written = module == written;
        if !parsed.rejected.is_empty() {
            // The IR section defines the rejected functions too, and llc expects MIR for all that it defines.
            module.ir = None;
        }
        let unit = Unit { rejected: parsed.rejected, ..Unit::of_module(&source.name, module) };
        // Where nothing needs changing, llc gets the user's own text, and its messages have the user's line numbers.
        if is_as_written
            && unit.rejected.is_empty()
            && !unit.has_markers
            && !source.text.contains("$vcc_lo")
            && !source.text.contains('\t')
            && source.text.ends_with('\n')
        {
            unit.text.get_or_init(|| source.text.clone());
        }
        Ok(unit)
    }

    fn parse_ir(source: &Source) -> Result<Unit> {
        let mut module = mir::parse_ir(&source.text).map_err(|error| source.syntax_error(&error))?;
        let heads = source
            .text
            .lines()
            .map(str::trim_start)
            .filter(|line| line.starts_with("define") || line.starts_with("declare"));
        for (head, (name, signature)) in heads.zip(std::mem::take(&mut module.declarations)) {
            if head.starts_with("define") {
                let mut function = Function::new(name);
                function.signature = Arc::new(signature);
                module.functions.push(function);
            } else {
                module.declarations.push((name, signature));
            }
        }
        if module.functions.is_empty() {
            return Err(Error::Input(format!("{}:1:1: no function is defined here", source.name)));
        }
        let (text, has_markers) = marker::label_ir(&source.text);
        let clobbers = marker::plain_clobbers(&text);
        let (name, module, text) = (source.name.clone(), Arc::new(module), text.into());
        let (ir, (rejected, comments, stage, printed)) = (Some(source.clone()), Default::default());
        Ok(Unit {
            name,
            language: Language::Ir,
            module,
            rejected,
            has_markers,
            clobbers,
            comments,
            ir,
            text,
            stage,
            printed,
        })
    }

    pub(crate) fn of_module(name: &str, mut module: Module) -> Unit {
        let has_markers = marker::label_mir(&mut module);
        let (rejected, comments, text, stage, printed) = Default::default();
        Unit {
            name: name.to_owned(),
            language: Language::Mir,
            module: Arc::new(module),
            rejected,
            has_markers,
            clobbers: None,
            ir: None,
            comments,
            text,
            stage,
            printed,
        }
    }

    /// What `print` gives, which is called once for each command line.
    pub(crate) fn printed(&self, command: Vec<String>, print: impl FnOnce() -> Option<Module>) -> Option<Arc<Module>> {
        let printed = || self.printed.lock().unwrap_or_else(PoisonError::into_inner);
        let known = printed().get(&command).cloned();
        known.unwrap_or_else(|| {
            let module = print().map(Arc::new);
            printed().insert(command, module.clone());
            module
        })
    }

    /// What llc is given.
    pub(crate) fn text(&self) -> &str {
        self.text.get_or_init(|| mir::print(&marker::sized(Module::clone(&self.module))))
    }

    /// The earliest stage of any function. LLVM IR comes before them all.
    pub(crate) fn stage(&self) -> Option<Stage> {
        let functions = self.module.functions.iter().filter(|_| self.language == Language::Mir);
        *self.stage.get_or_init(|| functions.map(Function::stage).min())
    }

    /// These functions, and all that they may call.
    pub(crate) fn only(&self, names: &[impl AsRef<str>]) -> Result<Unit> {
        let Some(source) = &self.ir else { return Ok(Unit::of_module(&self.name, calls::only(&self.module, names))) };
        let is_wanted = |position: usize| {
            self.module
                .functions
                .get(position)
                .is_none_or(|function| names.iter().any(|name| name.as_ref() == function.name))
        };
        Unit::parse_ir(&Source::new(&self.name, Language::Ir, &Definitions::new(&source.text).only(is_wanted)))
    }

    /// The target that the functions' attributes name.
    pub(crate) fn stated_target(&self) -> Option<Target> {
        let processor = Processor::from_name(self.attribute("target-cpu")?)?;
        Some(Target {
            processor,
            wave: self.stated_wave().filter(|_| processor.has_wave32()).unwrap_or(processor.default_wave()),
        })
    }

    /// The wave size that the attributes name, or else that the MIR's own EXEC has.
    pub(crate) fn stated_wave(&self) -> Option<WaveSize> {
        let named = [(WaveSize::W64, "+wavefrontsize64"), (WaveSize::W32, "+wavefrontsize32")]
            .into_iter()
            .find(|(_, name)| self.has_feature(name));
        let explicit = self.instrs().flat_map(Instr::explicit).filter_map(Operand::as_physical);
        let has_wide_exec = explicit.clone().any(|reg| reg == Reg::EXEC).then_some(WaveSize::W64);
        let has_narrow_exec = || explicit.clone().any(|reg| reg == Reg::EXEC_LO).then_some(WaveSize::W32);
        named.map(|(wave, _)| wave).or(has_wide_exec).or_else(has_narrow_exec)
    }

    /// The first target on which all the MIR verifies.
    pub(crate) fn inferred_target(&self) -> Target {
        let fits = |target: &Target| {
            let verifies = |function| self.language == Language::Ir || mir::verify(function, *target).is_empty();
            self.stated_wave().is_none_or(|wave| wave == target.wave) && self.module.functions.iter().all(verifies)
        };
        self.stated_target().or_else(|| Target::all().find(fits)).unwrap_or(Processor::GFX900.into())
    }

    pub(crate) fn attribute(&self, key: &str) -> Option<&str> {
        self.module.functions.iter().find_map(|function| function.signature.attribute(key))
    }

    pub(crate) fn has_feature(&self, feature: &str) -> bool {
        self.attribute("target-features").is_some_and(|features| features.split(',').any(|named| named == feature))
    }

    fn instrs(&self) -> impl Iterator<Item = &Instr> + Clone {
        self.module
            .functions
            .iter()
            .flat_map(|function| function.layout.iter().flat_map(|&block| &function[block].instrs))
    }

    /// The scratch mode that the MIR is already committed to.
    pub(crate) fn scratch_mode(&self) -> Option<ScratchMode> {
        let has = |encoding| {
            self.instrs().any(|instr| {
                instr
                    .opcode
                    .as_target()
                    .is_some_and(|opcode| opcode.encoding() == encoding && !instr.explicit().is_empty())
            })
        };
        let mut calls = self.instrs().filter(|instr| instr.opcode.is_call() || instr.opcode.is_tail_call()).peekable();
        let mut kernels = self
            .module
            .functions
            .iter()
            .filter(|function| function.is_kernel() && !function.info.preloaded.is_empty())
            .peekable();
        let mut live_ins = self
            .module
            .functions
            .iter()
            .flat_map(|function| function.layout.first().map(|&entry| &function[entry].live_ins))
            .flatten();
        let has_own_descriptor =
            self.module.functions.iter().any(|function| function.scratch_descriptor() != abi::SCRATCH_DESCRIPTOR);
        if has(Encoding::Scratch) || self.has_feature("+enable-flat-scratch") {
            Some(ScratchMode::Flat)
        } else if kernels.peek().is_some() || calls.peek().is_some() {
            let passes_descriptor =
                calls.flat_map(Instr::reads).any(|operand| operand.reg == abi::SCRATCH_DESCRIPTOR.into());
            let is_mubuf =
                passes_descriptor || kernels.any(|kernel| kernel.info.preloaded("privateSegmentBuffer").is_some());
            is_mubuf.then_some(ScratchMode::Mubuf).or(self.module.ir.is_some().then_some(ScratchMode::Flat))
        } else if has(Encoding::Buffer) {
            Some(ScratchMode::Mubuf)
        } else {
            live_ins
                .any(|&(reg, _)| reg.dwords() < 4 && abi::SCRATCH_DESCRIPTOR.contains(reg) && !has_own_descriptor)
                .then_some(ScratchMode::Flat)
        }
    }
}
