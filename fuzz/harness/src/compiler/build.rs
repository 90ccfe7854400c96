//! A code object, with the facts about it that an object does not hold.

use super::Frame;
use crate::program::{System, Unit, marker};
use crate::verdict::Reason;
use lanefuzz_codegen::Path;
use lanefuzz_isa::abi::{self, CalleeSaved};
use lanefuzz_isa::{Processor, Reg, RegSet, ScratchMode, Target};
use lanefuzz_machine::{self as machine, Checks};
use lanefuzz_mir::ir::{Convention, Linkage};
use lanefuzz_mir::{AddressSpace, Function, Instr, Module, Pseudo};
use lanefuzz_reference::{self as reference, Marker};
use std::sync::Arc;

/// The first callee-saved VGPR, and the end of those in which an `amdgpu_gfx` function returns values.
const FIRST_SAVED_VGPR: u32 = 40;
const GFX_RESULT_VGPRS: u32 = 136;
const CHAIN_DESCRIPTOR: Reg = Reg::sgprs(48, 4);

pub(crate) struct Build {
    pub(crate) object: Vec<u8>,
    pub(crate) program: machine::Program,
    pub(crate) target: Target,
    pub(crate) scratch: ScratchMode,
    pub(crate) system: System,
    /// The registers that its callers count on to survive a call.
    pub(crate) masks: CalleeSaved,
    pub(crate) checks: Checks,
    pub(crate) functions: Vec<Facts>,
    /// Parallel to `marker_sites`.
    pub(crate) markers: Vec<Marker>,
    pub(crate) marker_sites: Vec<machine::Marker>,
    /// The vector registers that the code and its markers write.
    pub(crate) touched: RegSet,
    /// The address of each spill or frame path that the compiler says it emitted.
    pub(crate) paths: Vec<(Path, u64)>,
    /// What was compiled. For LLVM IR, its functions have only their signatures.
    pub(crate) input: Arc<Module>,
}

/// What says which registers the markers of an object were given.
pub(super) enum Markers<'a> {
    /// Their labels. This is only for LLVM IR.
    ByLabels,
    /// The final MIR.
    InMir(&'a Module),
}

/// What a compiler keeps across calls.
#[derive(Clone, Copy, Debug)]
pub(super) struct Conventions {
    /// What a caller may count on.
    pub(super) masks: CalleeSaved,
    /// What a callee is held to.
    duties: CalleeSaved,
}

impl Conventions {
    pub(super) fn of_masks(masks: CalleeSaved) -> Conventions {
        Conventions { masks, duties: masks }
    }

    /// For a compiler that does not show its masks. No release is wrong by these.
    pub(super) fn of_any_release(processor: Processor) -> Conventions {
        Conventions { masks: CalleeSaved::by_any_release(processor), duties: CalleeSaved::by_every_release(processor) }
    }

    /// The registers that LLVM has this function preserve.
    pub(super) fn duty_of(&self, function: &Function, processor: Processor) -> RegSet {
        // Under IPRA, a function whose callers are all known saves nothing.
        if function.signature.linkage == Linkage::Internal {
            return RegSet::EMPTY;
        }
        let mut duty = self.duties.under(abi_convention(function.signature.convention));
        // The masks are the same for every processor, and list SGPRs that some lack.
        (processor.sgpr_count()..Processor::GFX1030.sgpr_count()).for_each(|index| duty.remove(Reg::sgpr(index)));
        duty
    }
}

pub(crate) struct Facts {
    pub(crate) name: String,
    pub(crate) frame: Frame,
    /// The registers whose active lanes it must preserve.
    pub(crate) callee_saved: RegSet,
    /// Whether it is started through its kernel descriptor.
    pub(crate) is_dispatched: bool,
    /// How it is entered and left, if it is not dispatched.
    pub(crate) convention: abi::Convention,
    /// Whether it may return by running past its last instruction.
    pub(crate) has_epilog: bool,
    pub(crate) scratch_descriptor: Reg,
}

impl Facts {
    /// Leaves the registers of the function's results out of `callee_saved`.
    pub(super) fn new(input: &Function, frame: Frame, mut callee_saved: RegSet) -> Facts {
        // What a chain call passes is as little the caller's as a result is.
        let is_chain = input.signature.convention.is_chain();
        let is_exit = |instr: &&Instr| instr.opcode.is_return() || is_chain && instr.opcode.is_tail_call();
        let returned = input.instrs().filter(is_exit).flat_map(Instr::reads);
        for reg in returned.filter(|operand| operand.is_implicit()).filter_map(|operand| operand.reg.as_physical()) {
            callee_saved.remove(reg.whole());
        }
        // LLVM IR does not name the registers of its result. Only a long one of another convention reaches saved ones.
        let is_long = input.signature.result.ty.bits() > FIRST_SAVED_VGPR * 32;
        if input.layout.is_empty() && input.signature.convention != Convention::C && is_long {
            callee_saved.remove(Reg::vgprs(0, GFX_RESULT_VGPRS));
        }
        // Nor does it name those of a chain call's arguments.
        if input.layout.is_empty() && is_chain {
            callee_saved = RegSet::EMPTY;
        }

        // An entry function of MIR that is no shader comes with its stack set up, as if it were called.
        let is_called_entry = input.is_kernel() && !input.signature.convention.is_shader();
        let mut instrs = input.instrs();
        let has_epilog = input.signature.convention.is_shader()
            || instrs.any(|instr| instr.opcode == Pseudo::SI_RETURN_TO_EPILOG.into());
        Facts {
            convention: if is_called_entry { abi::Convention::C } else { abi_convention(input.signature.convention) },
            has_epilog,
            name: input.name.clone(),
            frame,
            callee_saved,
            is_dispatched: input.is_kernel(),
            scratch_descriptor: if is_chain { CHAIN_DESCRIPTOR } else { input.scratch_descriptor() },
        }
    }
}

/// The checks that a compiler answers for.
fn checks_for(unit: &Unit) -> Checks {
    let ordering = unit.ir.as_ref().map(|ir| ir.ordering);
    let mut checks = Checks::ALL;
    // A barrier that is missing is missing from the program.
    checks.races = false;
    checks.barriers = ordering.is_some_and(|ordering| ordering.fences_barriers);
    checks.clauses = !ordering.is_some_and(|ordering| ordering.has_assembly);
    checks
}

fn abi_convention(convention: Convention) -> abi::Convention {
    match convention {
        Convention::Gfx | Convention::GfxWholeWave => abi::Convention::Gfx,
        Convention::Chain => abi::Convention::Chain,
        Convention::ChainPreserve => abi::Convention::ChainPreserve,
        _ if convention.is_entry() => abi::Convention::Kernel,
        _ => abi::Convention::C,
    }
}

impl Build {
    /// Loads `object`, in the processor's default scratch mode and with no facts of its functions yet.
    pub(super) fn load(
        object: Vec<u8>,
        unit: &Unit,
        markers: Markers,
        target: Target,
        masks: CalleeSaved,
    ) -> Result<Build, Reason> {
        let program = machine::Program::load(&object)
            .map_err(|error| Reason::Unsupported(format!("the object cannot be loaded: {error}")))?;

        let located = match (markers, &unit.ir) {
            (Markers::ByLabels, Some(ir)) => marker::locate_by_labels(&ir.markers, &program),
            (Markers::InMir(final_mir), _) if unit.has_markers => {
                marker::locate(&unit.module, final_mir, (&program, target.wave))
            }
            _ => Ok(Vec::new()),
        };
        let mut located = located.map_err(Reason::Unsupported)?;
        located.sort_by_key(|(site, _)| site.address);
        let (marker_sites, markers): (Vec<machine::Marker>, _) = located.into_iter().unzip();

        let mut touched = program.written_vectors(target.wave);
        let marked = marker_sites.iter().flat_map(|site| &site.writes);
        touched.extend(marked.filter(|reg| !reg.is_scalar()).map(|reg| reg.whole()));
        Ok(Build {
            object,
            program,
            target,
            scratch: target.processor.default_scratch_mode(),
            system: System::Hsa,
            masks,
            checks: checks_for(unit),
            functions: Vec::new(),
            markers,
            marker_sites,
            touched,
            paths: Vec::new(),
            input: unit.module.clone(),
        })
    }

    /// `module` ready for the reference to run, under the conventions of this build.
    pub(crate) fn reference_for(&self, module: Arc<Module>) -> Arc<reference::Program> {
        Arc::new(reference::Program::with_masks(module, self.target, self.scratch, self.masks))
    }

    /// Whether the input was LLVM IR, whose functions have no blocks here.
    pub(crate) fn is_from_ir(&self) -> bool {
        self.input.functions.iter().all(|function| function.layout.is_empty())
    }

    /// Whether the function's code has an instruction that may reach scratch.
    pub(crate) fn has_scratch_access(&self, function: &str) -> bool {
        let mut code = self
            .program
            .symbol(function)
            .into_iter()
            .flat_map(|symbol| self.program.instructions(symbol, self.target.wave));
        code.any(|(_, inst)| super::spills::may_reach_scratch(&inst))
    }

    pub(crate) fn facts(&self, function: &str) -> Option<&Facts> {
        self.functions.iter().find(|facts| facts.name == function)
    }

    pub(crate) fn address(&self, symbol: &str) -> Option<u64> {
        self.program.symbol(self.input.resolved(symbol)).map(|symbol| symbol.address)
    }

    /// The address of every function and variable of the input, defined or not. Those in LDS are not the object's to place.
    pub(crate) fn symbols(&self) -> Vec<(String, u64)> {
        let variables =
            self.input.globals.iter().filter(|global| global.space != AddressSpace::LOCAL).map(|global| &global.name);
        let functions = self
            .input
            .functions
            .iter()
            .map(|function| &function.name)
            .chain(self.input.declarations.iter().map(|(name, _)| name));
        let address = |name: &String| {
            (name.clone(), self.address(name).unwrap_or_else(|| machine::Program::undefined_address(name)))
        };
        variables.chain(functions).map(address).collect()
    }

    /// That of a function that is only declared.
    pub(crate) fn declared_convention(&self, name: &str) -> Option<abi::Convention> {
        let (_, signature) = self.input.declarations.iter().find(|(declared, _)| declared == name)?;
        Some(abi_convention(signature.convention))
    }
}
