//! Chooses what each function of a build is compared with.
//!
//! MIR is its own reference. For LLVM IR it is the earliest MIR of the compiler's that can be run, and failing that the
//! code of another strategy. Each is made on first need, and one function does not spoil it for the others.
//!
//! Invariant: whoever gets a weaker reference is told why each better one would not do.

use super::rounding::Rounding;
use crate::compiler::{Build, Compilation};
use crate::program::calls;
use crate::verdict::{Origin, Reason, Strategy};
use lanefuzz_isa::{ScratchMode, Target};
use lanefuzz_mir::{Function, InstrFlags, Module, Stage};
use lanefuzz_reference::Program;
use std::cell::OnceCell;
use std::sync::Arc;

/// The flags that let a compiler give other floating-point results than the exact ones.
const FREEDOMS: InstrFlags = InstrFlags::CONTRACT
    .union(InstrFlags::AFN)
    .union(InstrFlags::REASSOC)
    .union(InstrFlags::ARCP)
    .union(InstrFlags::NSZ);

/// What compiled code is held against.
#[derive(Clone)]
pub(crate) enum Reference {
    Mir(Arc<Program>),
    /// Where no MIR can be run: the code of another strategy, and a module that has the signatures.
    Peer(Arc<Build>, Arc<Module>),
}

/// The best reference that there is for one function.
pub(crate) struct Choice {
    pub(crate) reference: Reference,
    pub(crate) origin: Origin,
    /// The position of the function in the reference's module.
    pub(crate) function: usize,
    /// Each better reference, and why it would not do.
    pub(crate) passed_over: Vec<(Origin, Reason)>,
    /// How far the code's floating-point results may be from the reference's.
    pub(crate) rounding: Rounding,
    /// Whether the program has lifetime markers. The translation to generic MIR drops them.
    pub(crate) has_lifetimes: bool,
}

/// The references of one unit, as far as they have been needed.
#[derive(Default)]
pub(crate) struct References {
    /// The input's own MIR, which serves every strategy with this target and scratch mode.
    input: Option<((Target, ScratchMode), Arc<Program>)>,
    /// The strategy that `translations` and `peer` are for.
    strategy: Option<Strategy>,
    translations: Vec<(Origin, Result<Translation, Reason>)>,
    peer: Option<Option<Arc<Build>>>,
}

/// MIR of LLVM IR, ready to run.
struct Translation {
    program: Arc<Program>,
    /// The same, for functions whose floating-point results are the compiler's choice.
    inexact: OnceCell<Arc<Program>>,
    /// The functions that it lacks, and why.
    missing: Vec<(String, String)>,
}

impl Reference {
    pub(crate) fn module(&self) -> &Arc<Module> {
        match self {
            Reference::Mir(program) => program.module(),
            Reference::Peer(_, module) => module,
        }
    }

    /// Whether it leaves results of this function or its callees open, which the code gives a value.
    pub(crate) fn is_partial(&self, name: &str) -> bool {
        let Reference::Mir(program) = self else { return false };
        calls::called(program.module(), name).into_iter().any(|function| program.is_partial(function))
    }

    pub(crate) fn is_same(&self, other: &Reference) -> bool {
        match (self, other) {
            (Reference::Mir(one), Reference::Mir(other)) => Arc::ptr_eq(one, other),
            (Reference::Peer(one, _), Reference::Peer(other, _)) => Arc::ptr_eq(one, other),
            _ => false,
        }
    }
}

impl Choice {
    fn new(
        reference: Reference,
        origin: Origin,
        name: &str,
        passed_over: Vec<(Origin, Reason)>,
    ) -> Result<Choice, Reason> {
        let function = reference.module().functions.iter().position(|function| function.name == name);
        let function =
            function.ok_or_else(|| Reason::Unsupported("the compiler emits no code for this function".into()))?;
        Ok(Choice { reference, origin, function, passed_over, rounding: Rounding::Same, has_lifetimes: false })
    }
}

impl References {
    /// The best reference for the function of this name in `build`.
    pub(crate) fn choose(&mut self, compilation: Compilation, build: &Build, name: &str) -> Result<Choice, Reason> {
        if let Some(other) = compilation.compiler.other_object(compilation.unit, build) {
            let reference = Reference::Peer(Arc::new(other?), compilation.unit.module.clone());
            let choice = Choice::new(reference, Origin::OtherObject, name, Vec::new())?;
            return Ok(Choice { rounding: Rounding::Unknown, ..choice });
        }

        let mut passed_over = Vec::new();
        let (reference, origin) = match compilation.unit.ir {
            None => (self.of_input(compilation, build, name), Origin::Input),
            Some(_) => self.of_ir(compilation, build, name, &mut passed_over)?,
        };
        let rounding = Rounding::of(compilation, &reference, origin, name);
        let has_lifetimes = compilation.unit.ir.as_ref().is_some_and(|ir| ir.with_lifetimes.contains(name));
        Ok(Choice { rounding, has_lifetimes, ..Choice::new(reference, origin, name, passed_over)? })
    }

    /// The MIR after selection, for a function that [`References::choose`] gave generic MIR.
    pub(crate) fn second(&mut self, compilation: Compilation, build: &Build, name: &str) -> Option<Choice> {
        let profile = compilation.compiler.profile();
        if !profile.shows_selection && !profile.is_given {
            return None;
        }
        let origin = selection(compilation);
        let reference = self.of_translation(compilation, build, name, origin).ok()?;
        let rounding = Rounding::of(compilation, &reference, origin, name);
        Some(Choice { rounding, ..Choice::new(reference, origin, name, Vec::new()).ok()? })
    }

    fn of_input(&mut self, compilation: Compilation, build: &Build, name: &str) -> Reference {
        let setting = (build.target, build.scratch);
        self.input.take_if(|(known, _)| *known != setting);
        let (_, program) =
            self.input.get_or_insert_with(|| (setting, build.reference_for(compilation.unit.module.clone())));
        let grants_freedom = |function: &Function| {
            let mut attributes = function.signature.attributes.iter();
            attributes.any(|(key, value)| key.ends_with("-fp-math") && value == "true")
                || function.instrs().any(|instr| instr.flags.intersects(FREEDOMS))
        };
        let module = &compilation.unit.module;
        if compilation.unit.stage() == Some(Stage::Generic)
            && (has_float_flag(compilation) || module.function(name).is_some_and(grants_freedom))
        {
            return Reference::Mir(Arc::new(program.inexact()));
        }
        Reference::Mir(program.clone())
    }

    fn of_ir(
        &mut self,
        compilation: Compilation,
        build: &Build,
        name: &str,
        passed_over: &mut Vec<(Origin, Reason)>,
    ) -> Result<(Reference, Origin), Reason> {
        if self.strategy.as_ref() != Some(compilation.strategy) {
            *self = References { strategy: Some(compilation.strategy.clone()), ..References::default() };
        }

        let is_inexact = is_inexact(compilation, name);
        for origin in [Origin::IrTranslator, selection(compilation), Origin::OtherStrategy] {
            // Only the compiler's own selection says how it has chosen to round.
            let profile = compilation.compiler.profile();
            let shows_rounding = origin == Origin::Selection && profile.shows_selection;
            let reference = match origin {
                Origin::IrTranslator if names_masks(compilation) => {
                    Err(Reason::Unsupported("the IR handles the masks of control flow itself".into()))
                }
                Origin::IrTranslator => self.of_translation(compilation, build, name, origin),
                _ if is_inexact && !shows_rounding && !profile.is_given => {
                    Err(Reason::Unsupported("its floating-point operations may be contracted or approximated".into()))
                }
                Origin::OtherStrategy => self.of_peer(compilation, build, name),
                _ => self.of_translation(compilation, build, name, origin),
            };
            match reference {
                Ok(reference) => return Ok((reference, origin)),
                Err(reason) => passed_over.push((origin, reason)),
            }
        }
        Err(lack_of_reference(passed_over))
    }

    fn of_translation(
        &mut self,
        compilation: Compilation,
        build: &Build,
        name: &str,
        origin: Origin,
    ) -> Result<Reference, Reason> {
        let position = self.translations.iter().position(|(known, _)| *known == origin).unwrap_or_else(|| {
            self.translations.push((origin, Translation::new(compilation, build, origin)));
            self.translations.len() - 1
        });
        let Translation { program, inexact, missing } =
            self.translations[position].1.as_ref().map_err(Reason::clone)?;

        let mut needed: Vec<&str> = calls::reachable(program.module(), &[name]).into_iter().collect();
        needed.sort_unstable();
        for function in needed {
            if let Some((_, why)) = missing.iter().find(|(other, _)| other == function) {
                return Err(Reason::Unsupported(format!("in @{function}, {why}")));
            }
            if let Some(stop) = program.first_unsupported(function) {
                return Err(stop.into());
            }
        }
        if origin == Origin::IrTranslator && confuses_bfloat(compilation, name, program.module()) {
            return Err(Reason::Unsupported("this release's generic MIR cannot tell `bfloat` from `half`".into()));
        }
        if origin == Origin::IrTranslator && is_inexact(compilation, name) {
            return Ok(Reference::Mir(inexact.get_or_init(|| Arc::new(program.inexact())).clone()));
        }
        Ok(Reference::Mir(program.clone()))
    }

    fn of_peer(&mut self, compilation: Compilation, build: &Build, name: &str) -> Result<Reference, Reason> {
        let Compilation { compiler, unit, strategy } = compilation;
        let is_placed_by_mir = |function: &Function| {
            unit.is_graphics(function) || function.signature.params.iter().any(|param| param.in_reg)
        };
        if unit.module.function(name).is_some_and(is_placed_by_mir) {
            return Err(Reason::Unsupported("only MIR says where its arguments go".into()));
        }
        match self.peer.get_or_insert_with(|| compiler.peer(unit, strategy, build).map(Arc::new)) {
            Some(peer) => Ok(Reference::Peer(peer.clone(), unit.module.clone())),
            None => Err(Reason::Unsupported("no other strategy compiles it".into())),
        }
    }
}

impl Translation {
    fn new(compilation: Compilation, build: &Build, origin: Origin) -> Result<Translation, Reason> {
        let parsed = compilation.compiler.translate(compilation.unit, compilation.strategy, build, origin)?;
        let mut missing: Vec<(String, String)> =
            parsed.rejected.iter().map(|(name, error)| (name.clone(), error.message.clone())).collect();

        // What GlobalISel gave up on is printed as far as it came.
        let mut module = parsed.module.clone();
        for function in module.functions.extract_if(.., |function| function.properties.is_true("failedISel")) {
            missing.push((function.name, "GlobalISel gives up".to_owned()));
        }
        Ok(Translation { program: build.reference_for(Arc::new(module)), inexact: OnceCell::new(), missing })
    }
}

fn selection(compilation: Compilation) -> Origin {
    if compilation.compiler.profile().is_given { Origin::OtherSelection } else { Origin::Selection }
}

/// Whether the function's floating-point results may depend on the strategy.
fn is_inexact(compilation: Compilation, name: &str) -> bool {
    has_float_flag(compilation) || compilation.unit.ir.as_ref().is_some_and(|ir| ir.inexact.contains(name))
}

/// The likes of `-fp-contract=fast` and `-enable-unsafe-fp-math`. HIP and Triton fuse by default, whatever the IR says.
fn has_float_flag(compilation: Compilation) -> bool {
    compilation.compiler.profile().is_given || compilation.strategy.flags.iter().any(|flag| flag.contains("fp-"))
}

/// Up to release 22, generic MIR has one type for `half` and `bfloat`, and passes `bfloat` unlike SelectionDAG.
fn confuses_bfloat(compilation: Compilation, name: &str, module: &Module) -> bool {
    let has_kinds = || module.functions.iter().flat_map(|function| &function.vregs).any(|vreg| vreg.kind.is_some());
    compilation.unit.ir.as_ref().is_some_and(|ir| ir.with_bfloat.contains(name)) && !has_kinds()
}

/// The generic reference has those masks lane by lane, which is right only for what the compiler itself does with them.
fn names_masks(compilation: Compilation) -> bool {
    let mut declarations = compilation.unit.module.declarations.iter();
    declarations.any(|(name, _)| {
        ["llvm.amdgcn.if.", "llvm.amdgcn.else.", "llvm.amdgcn.loop."]
            .iter()
            .any(|start| format!("{name}.").starts_with(start))
    })
}

/// Why there is no reference, given why each would not do.
fn lack_of_reference(passed_over: &[(Origin, Reason)]) -> Reason {
    if let Some((_, unreadable)) = passed_over.iter().find(|(_, reason)| matches!(reason, Reason::Unreadable(_))) {
        return unreadable.clone();
    }
    let notes: Vec<String> = passed_over.iter().map(|(origin, reason)| origin.note(reason)).collect();
    Reason::Unsupported(format!("there is nothing to compare the code with\n{}", notes.join("\n")))
}
