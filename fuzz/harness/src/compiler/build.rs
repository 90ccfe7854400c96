//! A code object, with the facts about it that an object does not hold.

use super::{Frame, Refusal, Unit};
use crate::marker;
use crate::verdict::Reason;
use lanefuzz_codegen::Path;
use lanefuzz_isa::{Reg, RegSet, ScratchMode, Target, abi};
use lanefuzz_machine::{self as machine, Checks};
use lanefuzz_mir::ir::Convention;
use lanefuzz_mir::{Function, Instr, Module};
use lanefuzz_reference::Marker;
use lanefuzz_wave::StepOptions;
use rustc_hash::FxBuildHasher;
use std::hash::BuildHasher;
use std::sync::Arc;

pub(crate) struct Build {
    pub(crate) program: machine::Program,
    /// A hash of the object.
    pub(crate) digest: u64,
    pub(crate) target: Target,
    pub(crate) scratch: ScratchMode,
    pub(crate) release: u32,
    pub(crate) checks: Checks,
    pub(crate) functions: Vec<Facts>,
    /// Parallel to `marker_sites`.
    pub(crate) markers: Vec<Marker>,
    pub(crate) marker_sites: Vec<machine::Marker>,
    /// The vector registers that the code and its markers write.
    pub(crate) touched: RegSet,
    /// The address of each spill or frame path that the built-in backend emitted.
    pub(crate) paths: Vec<(Path, u64)>,
    input: Arc<Module>,
}

pub(crate) struct Facts {
    pub(crate) name: String,
    pub(crate) frame: Frame,
    /// The registers whose active lanes it must preserve.
    pub(crate) callee_saved: RegSet,
    /// Whether it is started through its kernel descriptor.
    pub(crate) is_dispatched: bool,
    pub(crate) scratch_descriptor: Reg,
}

impl Facts {
    /// Leaves the registers of the function's results out of `callee_saved`.
    pub(crate) fn new(input: &Function, frame: Frame, mut callee_saved: RegSet) -> Facts {
        let returned = input.instrs().filter(|instr| instr.opcode.is_return()).flat_map(Instr::reads);
        returned
            .filter(|operand| operand.is_implicit())
            .filter_map(|operand| operand.reg.as_physical())
            .for_each(|reg| callee_saved.remove(reg.whole()));
        if input.layout.is_empty()
            && input.signature.convention != Convention::C
            && input.signature.result.ty.bits() > 40 * 32
        {
            callee_saved.remove(Reg::vgprs(0, 136));
        }
        let (is_dispatched, scratch_descriptor) = (input.is_kernel(), input.scratch_descriptor());
        Facts { name: input.name.clone(), frame, callee_saved, is_dispatched, scratch_descriptor }
    }
}

pub(crate) fn abi_convention(convention: Convention) -> abi::Convention {
    match convention {
        Convention::Gfx | Convention::GfxWholeWave => abi::Convention::Gfx,
        Convention::Chain => abi::Convention::Chain,
        Convention::ChainPreserve => abi::Convention::ChainPreserve,
        _ if convention.is_entry() => abi::Convention::Kernel,
        _ => abi::Convention::C,
    }
}

impl Build {
    /// Loads `object`. `final_mir` has the markers with the registers that they were given.
    pub(crate) fn load(
        object: &[u8],
        unit: &Unit,
        final_mir: &Module,
        (target, scratch, release): (Target, ScratchMode, u32),
    ) -> Result<Build, Refusal> {
        let mut options = StepOptions::default();
        options.hashes_opaque = true;
        let program = machine::Program::load_with(object, options)
            .map_err(|error| Reason::Unsupported(format!("the object cannot be loaded: {error}")))?;
        let located = match &unit.clobbers {
            _ if !unit.has_markers => Ok(Vec::new()),
            Some(clobbers) => Ok(marker::locate_clobbers(clobbers, &program)),
            None => marker::locate(&unit.module, final_mir, (&program, target.wave)),
        };
        let mut located = located.map_err(Reason::Unsupported)?;
        located.sort_by_key(|(site, _)| site.address);
        let (marker_sites, markers): (Vec<machine::Marker>, _) = located.into_iter().unzip();
        let mut touched = program.written_vectors(target.wave);
        touched.extend(
            marker_sites.iter().flat_map(|site| &site.writes).filter(|reg| !reg.is_scalar()).map(|reg| reg.whole()),
        );
        let (functions, paths, input) = (Vec::new(), Vec::new(), unit.module.clone());
        Ok(Build {
            program,
            digest: FxBuildHasher.hash_one(object),
            target,
            scratch,
            release,
            checks: Checks::ALL,
            functions,
            markers,
            marker_sites,
            touched,
            paths,
            input,
        })
    }

    /// Whether the input was LLVM IR, whose functions have no blocks here.
    pub(crate) fn is_from_ir(&self) -> bool {
        self.input.functions.iter().all(|function| function.layout.is_empty())
    }

    pub(crate) fn facts(&self, function: &str) -> Option<&Facts> {
        self.functions.iter().find(|facts| facts.name == function)
    }

    pub(crate) fn address(&self, symbol: &str) -> Option<u64> {
        self.program.symbol(symbol).map(|symbol| symbol.address)
    }

    /// The address of every function and variable of the input, defined or not. Those in LDS are not the object's to place.
    pub(crate) fn symbols(&self) -> Vec<(String, u64)> {
        let variables = self
            .input
            .globals
            .iter()
            .filter(|global| global.space != lanefuzz_mir::AddressSpace::LOCAL)
            .map(|global| &global.name);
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

    /// What a function that is only declared must preserve.
    pub(crate) fn saved_by_declared(&self, name: &str) -> RegSet {
        let declared = self.input.declarations.iter().find(|(declared, _)| declared == name);
        abi_convention(declared.map_or(Convention::C, |(_, signature)| signature.convention))
            .callee_saved(self.target.processor, self.release)
    }
}
