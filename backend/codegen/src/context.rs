//! What every pass is told beside the function: the target, the strategy, and the registers that these leave.

use crate::query::InstrExt;
use crate::registers::{self, Registers};
use crate::{Error, Scratch, Strategy};
use lanefuzz_isa::{self as isa, Processor, RegSet, ScratchMode, Space, Target, abi};
use lanefuzz_mir::{Function, Instr, Module, Reg, Stage};

#[derive(Clone)]
pub(crate) struct Context {
    pub(crate) target: Target,
    pub(crate) strategy: Strategy,
    pub(crate) scratch: ScratchMode,
    pub(crate) registers: Registers,
    /// What a call to an ordinary function destroys, and one to an `amdgpu_gfx` function.
    clobbers: [RegSet; 2],
}

impl Context {
    pub(crate) fn new(function: &Function, target: Target, strategy: Strategy, scratch: ScratchMode) -> Context {
        let registers = Registers::new(function, target, &strategy, scratch);
        let clobbers =
            [abi::Convention::C, abi::Convention::Gfx].map(|convention| registers.all_but_saved(target, convention));
        Context { target, strategy, scratch, registers, clobbers }
    }

    pub(crate) fn processor(&self) -> Processor {
        self.target.processor
    }

    pub(crate) fn exec(&self) -> isa::Reg {
        isa::Reg::exec(self.target.wave)
    }

    /// The number of SGPRs in a lane mask.
    pub(crate) fn mask_dwords(&self) -> u32 {
        self.target.wave.mask_dwords()
    }

    /// The base-2 logarithm of what the stack pointer counts for each byte of a lane.
    pub(crate) fn stack_shift(&self) -> u32 {
        if self.scratch == ScratchMode::Mubuf { self.target.wave.log2() } else { 0 }
    }

    /// The registers that any call in `function` destroys.
    pub(crate) fn clobbered_in(&self, function: &Function) -> RegSet {
        function
            .instrs()
            .filter_map(|instr| self.clobbered_by(function, instr))
            .fold(RegSet::EMPTY, |all, one| all | one)
    }

    /// The registers that `instr` destroys, if it is a call that comes back.
    #[inline]
    pub(crate) fn clobbered_by(&self, function: &Function, instr: &Instr) -> Option<RegSet> {
        instr.opcode.is_call().then(|| self.clobbered_by_call(function, instr))
    }

    fn clobbered_by_call(&self, function: &Function, instr: &Instr) -> RegSet {
        let everything = || self.registers.all_but_saved(self.target, abi::Convention::Kernel);
        match registers::mask_of(function, instr) {
            mask if mask.starts_with("CustomRegMask") => {
                everything() - mask.split(['(', ',', ')']).filter_map(isa::Reg::from_mir_name).collect()
            }
            mask if mask.ends_with("noregs") => everything(),
            mask => self.clobbers[usize::from(registers::convention_of_mask(mask) == abi::Convention::Gfx)],
        }
    }
}

/// The scratch mode for a module: the one `wanted`, unless the processor or the input rules it out.
pub(crate) fn scratch_mode(module: &Module, target: Target, wanted: Scratch) -> Result<ScratchMode, Error> {
    let used = module.functions.iter().find_map(|function| implied_mode(function, target));
    let mode = match wanted {
        Scratch::Default => used.unwrap_or(target.processor.default_scratch_mode()),
        Scratch::Mubuf => ScratchMode::Mubuf,
        Scratch::Flat => ScratchMode::Flat,
    };
    if !target.processor.scratch_modes().contains(&mode) {
        return Err(Error::StrategyMismatch("the processor has no MUBUF scratch"));
    }
    if used.is_some_and(|used| used != mode) {
        return Err(Error::StrategyMismatch("the input was written for the other scratch mode"));
    }
    Ok(mode)
}

/// The scratch mode that a function already depends on.
fn implied_mode(function: &Function, target: Target) -> Option<ScratchMode> {
    let info = &function.info;
    let descriptor = info.scratch_descriptor.as_physical().unwrap_or(abi::SCRATCH_DESCRIPTOR);
    if function.is_kernel() && !info.preloaded.is_empty() && info.preloaded("privateSegmentBuffer").is_none() {
        return Some(ScratchMode::Flat);
    }
    if function.stage() == Stage::Generic || !target.processor.scratch_modes().contains(&ScratchMode::Mubuf) {
        return None;
    }
    let is_descriptor = |reg: Reg| reg == info.scratch_descriptor || reg == Reg::Physical(descriptor);
    function.instrs().find_map(|instr| match instr.op().and_then(isa::Op::access).map(|access| access.space) {
        Some(Space::Scratch) => Some(ScratchMode::Flat),
        Some(Space::Buffer) if instr.reads().any(|read| is_descriptor(read.reg)) => Some(ScratchMode::Mubuf),
        _ => {
            // Only code for flat scratch keeps its own values where the descriptor would be.
            let overwrites = |reg: isa::Reg| reg.overlaps(descriptor) && reg != descriptor;
            instr.defs().filter_map(|def| def.reg.as_physical()).any(overwrites).then_some(ScratchMode::Flat)
        }
    })
}
