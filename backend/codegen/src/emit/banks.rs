//! Selects the banks of VGPRs that each instruction names, with `s_set_vgpr_msb`.
//!
//! Invariant: every field names the first bank between blocks, and at calls and returns, as LLVM's convention has it.

use lanefuzz_isa::{Arg, Flag, Inst, Op, Target, VgprBanks};

#[derive(Default)]
pub(super) struct Banks {
    current: VgprBanks,
    /// `s_set_vgpr_msb` is lost if it directly follows an `s_setreg`.
    follows_setreg: bool,
}

impl Banks {
    /// `inst` with the low bits of its VGPRs' numbers, after whatever must come before it.
    pub(super) fn prepare(&mut self, inst: &Inst, target: Target) -> Result<Vec<Inst>, &'static str> {
        let (low, mut wanted) =
            inst.split_banks(self.current).ok_or("its VGPRs are in banks that do not go together")?;
        let is_setreg = matches!(inst.op(), Op::S_SETREG_B32 | Op::S_SETREG_IMM32_B32);
        if is_setreg || inst.opcode.is(Flag::Terminator) || inst.opcode.is(Flag::Call) {
            wanted = VgprBanks::FIRST;
        }
        let mut code = self.select(wanted, target);
        code.push(low);
        self.current = wanted.after(inst).ok_or("it takes the banks of VGPRs from a register")?;
        self.follows_setreg = is_setreg;
        Ok(code)
    }

    /// What ends a block.
    pub(super) fn reset(&mut self, target: Target) -> Vec<Inst> {
        let mut code = self.select(VgprBanks::FIRST, target);
        if std::mem::take(&mut self.follows_setreg) {
            code.push(with_immediate(Op::S_NOP, 0, target));
        }
        code
    }

    fn select(&mut self, wanted: VgprBanks, target: Target) -> Vec<Inst> {
        let mut code = Vec::new();
        if wanted != self.current {
            if std::mem::take(&mut self.follows_setreg) {
                code.push(with_immediate(Op::S_NOP, 0, target));
            }
            code.push(with_immediate(Op::S_SET_VGPR_MSB, wanted.immediate(self.current), target));
            self.current = wanted;
        }
        code
    }
}

pub(super) fn with_immediate(op: Op, immediate: i32, target: Target) -> Inst {
    Inst::from_operands(op.plain(), target, &[Arg::Imm(immediate.into())]).expect("the operation takes one immediate")
}
