//! Saves callee-saved VGPRs with the block instructions of gfx12, which move those of 32 registers that M0 selects.

use crate::Path;
use crate::build::{Address, operands};
use crate::context::Context;
use lanefuzz_isa::{Form, Op, Reg, RegFile, RegSet};
use lanefuzz_mir::{FrameIndex, Function, Instr, ObjectKind, Operand, StackObject};

const BLOCK: u32 = 32;

pub(super) struct Block {
    tuple: Reg,
    /// A bit for each register of the tuple that is saved.
    mask: u32,
    slot: FrameIndex,
}

impl Block {
    /// Takes blocks out of the VGPRs in `saved`, and adds their slots. A register with no neighbour is left.
    pub(super) fn gather(function: &mut Function, saved: &mut RegSet) -> Vec<Block> {
        let mut blocks = Vec::new();
        let vgprs: Vec<Reg> = saved.in_file(RegFile::Vector).collect();
        let shares_block = |one: &Reg, other: &Reg| one.index() / BLOCK == other.index() / BLOCK;
        for members in vgprs.chunk_by(shares_block).filter(|members| members.len() > 1) {
            let mask = members.iter().fold(0u32, |mask, reg| mask | 1 << (reg.index() % BLOCK));
            // Each register has its place in memory, whether it is moved or not.
            let size = 4 * (BLOCK - mask.leading_zeros());
            let slot = function.frame.add(StackObject::new(ObjectKind::Default, size, 4));
            blocks.push(Block { tuple: Reg::vgprs(members[0].index() / BLOCK * BLOCK, BLOCK), mask, slot });
            members.iter().for_each(|&reg| saved.remove(reg));
        }
        blocks
    }

    /// The code that saves or restores it. M0 must be free.
    pub(super) fn code(&self, context: &Context, is_save: bool) -> [Instr; 2] {
        let op = if is_save { Op::SCRATCH_STORE_BLOCK } else { Op::SCRATCH_LOAD_BLOCK };
        let address = Address { base: Operand::Frame(self.slot), ..Address::ZERO };
        let mut transfer = context.memory_instr(op.form(Form::SADDR), Operand::read(self.tuple), address);
        if is_save {
            Path::BlockSave.mark(&mut transfer);
        } else {
            // The registers that the mask leaves out live on through the load.
            transfer.operands.push(Operand::implicit(self.tuple));
        }
        [context.instr(Op::S_MOV_B32, operands![Reg::M0, self.mask]), transfer]
    }
}
