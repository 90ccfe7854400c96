//! Chooses between MUBUF and flat scratch, for a module as a whole.

use crate::query::InstrExt;
use crate::{Error, Scratch, Strategy};
use lanefuzz_isa::{self as isa, ScratchMode, Space, Target, abi};
use lanefuzz_mir::{Function, Module, Reg, Stage};

impl Strategy {
    /// The scratch mode that this strategy gives `module`, or an error if the input or the processor rules it out.
    pub fn scratch_mode(&self, module: &Module, target: Target) -> Result<ScratchMode, Error> {
        let used = module.functions.iter().find_map(|function| implied_mode(function, target));
        let mode = match self.scratch {
            Scratch::Default => used.unwrap_or(target.processor.default_scratch_mode()),
            Scratch::Mubuf => ScratchMode::Mubuf,
            Scratch::Flat => ScratchMode::Flat,
        };
        if !target.processor.scratch_modes().contains(&mode) {
            return Err(Error::StrategyMismatch(match mode {
                ScratchMode::Mubuf => "the processor has no MUBUF scratch",
                _ => "the processor has no flat scratch",
            }));
        }
        if used.is_some_and(|used| used != mode) {
            return Err(Error::StrategyMismatch("the input was written for the other scratch mode"));
        }
        Ok(mode)
    }

    /// Whether this strategy agrees with the input and the processor.
    pub fn fits(&self, module: &Module, target: Target) -> bool {
        self.scratch_mode(module, target).is_ok()
    }
}

/// The scratch mode that a function already depends on.
fn implied_mode(function: &Function, target: Target) -> Option<ScratchMode> {
    let info = &function.info;
    let descriptor = info.scratch_descriptor.as_physical().unwrap_or(abi::SCRATCH_DESCRIPTOR);
    if !target.processor.scratch_modes().contains(&ScratchMode::Flat) {
        return None;
    }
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
            instr.physical_defs().any(overwrites).then_some(ScratchMode::Flat)
        }
    })
}
