//! A program that is ready to be compiled.

use super::completion::complete;
use super::marker::{self, AssemblyMarker};
use super::ordering::Ordering;
use super::outline;
use super::{Language, RunLine, Source, calls, precision, promises};
use crate::error::{Error, Result};
use crate::memo::Memo;
use crate::verdict::Reason;
use lanefuzz_ir::{self as ir, References};
use lanefuzz_isa::Processor;
use lanefuzz_mir::ir::Convention;
use lanefuzz_mir::{self as mir, Dialect, Function, Module, ParseError, Parsed, Stage};
use rustc_hash::FxHashSet;
use std::sync::{Arc, OnceLock};

#[derive(Default)]
pub(crate) struct Unit {
    pub(crate) name: String,
    /// With its markers labelled. For LLVM IR, each function has a signature and no blocks.
    pub(crate) module: Arc<Module>,
    /// The functions that the parser does not understand.
    pub(crate) rejected: Vec<(String, ParseError)>,
    pub(crate) has_markers: bool,
    /// Those of the file's that compile this text.
    pub(crate) run_lines: Vec<RunLine>,
    /// `None` for MIR.
    pub(crate) ir: Option<Ir>,
    /// MIR as the user wrote it, if that says just what `module` does.
    written: Option<Arc<str>>,
    /// Whether `module` lacks instructions of `written`, so that it can be proved but not run.
    pub(crate) is_outline: bool,
    stage: OnceLock<Option<Stage>>,
    /// The text that each compiler reads, by the compiler's name.
    pub(crate) spelled: Memo<(String, Processor), Arc<str>>,
    /// The MIR that a compiler printed for each command line. The functions of the unit share it.
    pub(crate) printed: Memo<Vec<String>, Result<Arc<Parsed>, Reason>>,
}

/// What a unit of LLVM IR has beside its signatures.
pub(crate) struct Ir {
    /// The text as it was written.
    pub(crate) source: Source,
    /// The text with a label in each marker.
    pub(crate) labelled: Arc<str>,
    pub(crate) markers: Vec<AssemblyMarker>,
    /// The functions whose floating-point results are the compiler's choice.
    pub(crate) inexact: FxHashSet<String>,
    /// The functions that have `bfloat`, or may call one that has.
    pub(crate) with_bfloat: FxHashSet<String>,
    /// The functions that have lifetime markers, or may call one that has.
    pub(crate) with_lifetimes: FxHashSet<String>,
    pub(crate) ordering: Ordering,
    /// The functions that another function or a variable names.
    used: FxHashSet<String>,
    /// The functions that only a system for graphics takes, and those that may call one.
    graphics: FxHashSet<String>,
    /// The same program with a check after each promise, if it makes any.
    checked: OnceLock<Option<Box<Unit>>>,
}

impl Unit {
    pub(crate) fn parse(source: &Source) -> Result<Unit> {
        match source.language {
            Language::Mir => Unit::parse_mir(source),
            Language::Ir => Unit::parse_ir(source),
        }
    }

    fn parse_mir(source: &Source) -> Result<Unit> {
        let Parsed { mut module, rejected, .. } =
            mir::parse_each(&source.text).map_err(|error| source.syntax_error(&error))?;
        if let Some((_, error)) = rejected.iter().find(|(_, error)| !error.unsupported && module.functions.is_empty()) {
            return Err(source.syntax_error(error));
        }
        let as_parsed = module.clone();
        module.functions.iter_mut().for_each(complete);
        if !rejected.is_empty() {
            // The IR section defines the rejected functions too, and llc expects MIR for all that it defines.
            module.ir = None;
        }
        let mut unit = Unit { rejected, ..Unit::of_module(&source.name, module) };

        // Where nothing needs changing, llc gets the user's own text, and its messages have the user's line numbers.
        // It reads neither tabs, nor the `$vcc_lo` that it prints for wave32, nor a last line that does not end.
        let is_readable =
            !source.text.contains("$vcc_lo") && !source.text.contains('\t') && source.text.ends_with('\n');
        if is_readable && unit.rejected.is_empty() && *unit.module == as_parsed {
            unit.written = Some(source.text.as_str().into());
        }
        Ok(unit)
    }

    /// For MIR with opcodes that the parser does not know, and that a compiler may.
    pub(crate) fn outline(source: &Source) -> Option<Unit> {
        let module = outline::read(&source.text)?;
        let written = Some(source.text.as_str().into());
        Some(Unit { name: source.name.clone(), module: Arc::new(module), written, is_outline: true, ..Unit::default() })
    }

    fn parse_ir(source: &Source) -> Result<Unit> {
        let text = ir::Module::read(&source.text);
        let module = mir::parse_ir_functions(&text).map_err(|error| source.syntax_error(&error))?;
        if module.functions.is_empty() {
            return Err(Error::Input(format!("{}:1:1: no function is defined here", source.name)));
        }

        let references = References::new(&text);
        let used = text.items().iter().enumerate().filter(|&(item, _)| references.is_used(item));
        let is_for_graphics = |item: &ir::Item| {
            let has_convention = |token: &ir::Token| Convention::from_name(token.text).is_some_and(is_for_graphics);
            item.kind() == ir::ItemKind::Definition && item.head().iter().any(has_convention)
        };
        let has_bfloat = |item: &ir::Item| item.tokens().any(|token| token.text == "bfloat");
        let names_reaching = |is_seed: &dyn Fn(&ir::Item) -> bool| {
            let reaches = references.reaching(text.items().iter().map(is_seed).collect());
            let items = text.items().iter().zip(reaches).filter(|(_, reaches)| *reaches);
            items.filter_map(|(item, _)| Some(item.name()?.into_owned())).collect()
        };
        let markers = AssemblyMarker::all_in(&text);
        let ir = Ir {
            source: source.clone(),
            labelled: marker::label_ir(&source.text, &markers).into(),
            markers,
            inexact: precision::inexact_functions(&text, &references),
            used: used.filter_map(|(_, item)| Some(item.name()?.into_owned())).collect(),
            graphics: names_reaching(&is_for_graphics),
            with_bfloat: names_reaching(&has_bfloat),
            with_lifetimes: names_reaching(&|item| item.name().is_some_and(|name| name.starts_with("llvm.lifetime."))),
            ordering: Ordering::of(&text),
            checked: OnceLock::new(),
        };
        Ok(Unit {
            name: source.name.clone(),
            module: Arc::new(module),
            has_markers: !ir.markers.is_empty(),
            ir: Some(ir),
            ..Unit::default()
        })
    }

    pub(crate) fn of_module(name: &str, mut module: Module) -> Unit {
        let has_markers = marker::label_mir(&mut module);
        Unit { name: name.to_owned(), module: Arc::new(module), has_markers, ..Unit::default() }
    }

    pub(crate) fn language(&self) -> Language {
        if self.ir.is_some() { Language::Ir } else { Language::Mir }
    }

    /// The MIR for a compiler that reads `dialect`. `reads_ir` says whether it takes the IR section of another release.
    pub(crate) fn mir_in(
        &self,
        dialect: &Dialect,
        (processor, release): (Processor, u32),
        reads_ir: impl FnOnce(&str) -> bool,
    ) -> Arc<str> {
        /// The first release in which `S_NOP` has side effects.
        const FIRST_WITH_FIXED_NOPS: u32 = 18;
        if let Some(text) = self.written.as_ref()
            && self.is_outline
        {
            return text.clone();
        }
        let mut module = marker::sized(Module::clone(&self.module));
        if release < FIRST_WITH_FIXED_NOPS {
            marker::chain(&mut module);
        }
        if !dialect.respell(&mut module, processor) {
            return self.written.clone().unwrap_or_else(|| mir::print(&module).into());
        }
        // Without the section, the printer writes the signatures and variables again, as every release reads them.
        module.ir.take_if(|section| !reads_ir(section));
        mir::print(&module).into()
    }

    /// The earliest stage of any function. LLVM IR comes before them all.
    pub(crate) fn stage(&self) -> Option<Stage> {
        let earliest = || self.module.functions.iter().map(Function::stage).min();
        if self.ir.is_some() { None } else { *self.stage.get_or_init(earliest) }
    }

    /// The functions that another function or a variable names.
    pub(crate) fn used_functions(&self) -> FxHashSet<&str> {
        match &self.ir {
            Some(ir) => ir.used.iter().map(String::as_str).collect(),
            None => calls::used(&self.module).collect(),
        }
    }

    /// Whether the function needs a system for graphics.
    pub(crate) fn is_graphics(&self, function: &Function) -> bool {
        match &self.ir {
            Some(ir) => ir.graphics.contains(&function.name),
            None => function.signature.convention.is_shader(),
        }
    }

    /// Whether the function is a kernel that a dispatch can start. llc makes the descriptor from the IR, which agrees
    /// with `argumentInfo` only if llc wrote that too.
    pub(crate) fn is_launched(&self, function: &Function) -> bool {
        let is_real = self.ir.is_some() || function.info.preloaded("workItemIDX").is_some();
        is_real && function.is_kernel() && !function.signature.convention.is_shader()
    }

    /// Whether LLVM IR calls a kernel or a shader.
    pub(crate) fn calls_entry_function(&self) -> bool {
        let Some(ir) = &self.ir else { return false };
        let defined = self.module.functions.iter().map(|function| (&function.name, &*function.signature));
        let declared = self.module.declarations.iter().map(|(name, signature)| (name, signature));
        let entries: FxHashSet<&str> = defined
            .chain(declared)
            .filter(|(_, signature)| signature.convention.is_entry())
            .map(|(name, _)| name.as_str())
            .collect();

        let is_entry = |token: &ir::Token| match token.kind {
            ir::TokenKind::Global => entries.contains(&*token.value()),
            _ => Convention::from_name(token.text).is_some_and(Convention::is_entry),
        };
        let text = ir::Module::read(&ir.source.text);
        let mut calls =
            text.definitions().flat_map(ir::Item::instructions).filter(|statement| statement.opcode() == "call");
        calls.any(|call| call.tokens().iter().take_while(|token| token.text != "(").any(is_entry))
    }

    /// What the generic reference is made from: the same program, which is undefined where it breaks a promise.
    pub(crate) fn with_promises_checked(&self) -> &Unit {
        let Some(ir) = &self.ir else { return self };
        let checked = ir.checked.get_or_init(|| {
            let text = promises::checked(&ir.source.text)?;
            Unit::parse_ir(&Source::new(&self.name, Language::Ir, &text)).ok().map(Box::new)
        });
        checked.as_deref().unwrap_or(self)
    }

    /// These functions, and all that they may call.
    pub(crate) fn only(&self, names: &[&str]) -> Result<Unit> {
        if self.is_outline {
            return Err(Error::Input("it has instructions that are not known".into()));
        }
        let Some(Ir { source, .. }) = &self.ir else {
            return Ok(Unit::of_module(&self.name, calls::only(&self.module, names)));
        };
        let wanted: FxHashSet<&str> = names.iter().copied().collect();
        let text = ir::Module::read(&source.text).only(|name| wanted.contains(name));
        Unit::parse_ir(&Source::new(&self.name, Language::Ir, &text))
    }

    /// The `target triple` of the IR, or of the IR section.
    pub(crate) fn triple(&self) -> Option<String> {
        let text = self.ir.as_ref().map(|ir| ir.source.text.as_str()).or(self.module.ir.as_deref())?;
        Some(ir::Module::read(text).triple()?.into_owned())
    }
}

fn is_for_graphics(convention: Convention) -> bool {
    convention.is_shader() || convention.is_chain() || [Convention::Gfx, Convention::GfxWholeWave].contains(&convention)
}
