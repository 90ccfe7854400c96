//! What every pass is told beside the function: the target, the strategy, and the registers that these leave.

use crate::budget::Registers;
use crate::{Strategy, registers};
use lanefuzz_isa::{self as isa, Processor, RegSet, ScratchMode, Target, abi};
use lanefuzz_mir::{Function, Instr, Operand, Text};

#[derive(Clone)]
pub(crate) struct Context {
    pub(crate) target: Target,
    pub(crate) strategy: Strategy,
    pub(crate) scratch: ScratchMode,
    pub(crate) registers: Registers,
    /// What a call to an ordinary function destroys, and one to an `amdgpu_gfx` function.
    clobbers: [RegSet; 2],
    /// What a call destroys, for each mask that the backend has written itself. Reading one takes long.
    pub(crate) own_masks: Vec<(Text, RegSet)>,
}

impl Context {
    pub(crate) fn new(function: &Function, target: Target, strategy: Strategy, scratch: ScratchMode) -> Context {
        let registers = Registers::new(function, target, &strategy, scratch);
        let clobbers =
            [abi::Convention::C, abi::Convention::Gfx].map(|convention| registers.all_but_saved(target, convention));
        Context { target, strategy, scratch, registers, clobbers, own_masks: Vec::new() }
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

    pub(crate) fn is_own_mask(&self, mask: Text) -> bool {
        self.own_masks.iter().any(|&(own, _)| own == mask)
    }

    fn clobbered_by_call(&self, function: &Function, instr: &Instr) -> RegSet {
        if let Some(&(_, clobbered)) =
            self.own_masks.iter().find(|&&(mask, _)| instr.operands.contains(&Operand::RegMask(mask)))
        {
            return clobbered;
        }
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
