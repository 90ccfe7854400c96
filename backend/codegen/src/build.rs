//! Builds instructions, with the control operands and implicit registers that the opcode table gives them.

use crate::context::Context;
use lanefuzz_isa::{self as isa, Op, RegFile, Role, abi};
use lanefuzz_mir::{
    AddressSpace, BlockId, FrameIndex, Instr, MemFlags, MemOperand, MemTarget, Operand, Operands, Pseudo, RegFlags,
    Spill, SpillBank, Type, VReg,
};

/// Anything that can stand in an operand list. A register becomes a use; the builder makes defs of those that are.
pub(crate) trait IntoOperand {
    fn operand(self) -> Operand;
}

macro_rules! into_operand {
    ($($type:ty => $convert:expr,)*) => {$(
        impl IntoOperand for $type {
            fn operand(self) -> Operand {
                $convert(self)
            }
        }
    )*};
}

into_operand! {
    Operand => std::convert::identity,
    VReg => Operand::read,
    isa::Reg => Operand::read,
    BlockId => Operand::Block,
    FrameIndex => Operand::Frame,
    i64 => Operand::Imm,
    i32 => |value| Operand::Imm(i64::from(value)),
    u32 => |value| Operand::Imm(i64::from(value as i32)),
}

/// An array of operands, from registers, numbers and blocks.
macro_rules! operands {
    ($($operand:expr),* $(,)?) => { [$($crate::build::IntoOperand::operand($operand)),*] };
}
pub(crate) use operands;

/// An operation on lane masks, at both widths.
#[derive(Clone, Copy)]
pub(crate) struct MaskOp(Op, Op);

impl MaskOp {
    pub(crate) const MOV: MaskOp = MaskOp(Op::S_MOV_B32, Op::S_MOV_B64);
    pub(crate) const NOT: MaskOp = MaskOp(Op::S_NOT_B32, Op::S_NOT_B64);
    pub(crate) const AND: MaskOp = MaskOp(Op::S_AND_B32, Op::S_AND_B64);
    pub(crate) const AND_NOT: MaskOp = MaskOp(Op::S_ANDN2_B32, Op::S_ANDN2_B64);
    pub(crate) const OR: MaskOp = MaskOp(Op::S_OR_B32, Op::S_OR_B64);
    pub(crate) const XOR: MaskOp = MaskOp(Op::S_XOR_B32, Op::S_XOR_B64);
    pub(crate) const SELECT: MaskOp = MaskOp(Op::S_CSELECT_B32, Op::S_CSELECT_B64);
    pub(crate) const AND_SAVE_EXEC: MaskOp = MaskOp(Op::S_AND_SAVEEXEC_B32, Op::S_AND_SAVEEXEC_B64);
    pub(crate) const OR_SAVE_EXEC: MaskOp = MaskOp(Op::S_OR_SAVEEXEC_B32, Op::S_OR_SAVEEXEC_B64);
    pub(crate) const XOR_SAVE_EXEC: MaskOp = MaskOp(Op::S_XOR_SAVEEXEC_B32, Op::S_XOR_SAVEEXEC_B64);
}

/// Each `*_term` pseudo with the instruction that it is.
pub(crate) const TERMINATOR_FORMS: [(Pseudo, Op); 12] = [
    (Pseudo::S_MOV_B32_term, Op::S_MOV_B32),
    (Pseudo::S_MOV_B64_term, Op::S_MOV_B64),
    (Pseudo::S_XOR_B32_term, Op::S_XOR_B32),
    (Pseudo::S_XOR_B64_term, Op::S_XOR_B64),
    (Pseudo::S_OR_B32_term, Op::S_OR_B32),
    (Pseudo::S_OR_B64_term, Op::S_OR_B64),
    (Pseudo::S_AND_B32_term, Op::S_AND_B32),
    (Pseudo::S_AND_B64_term, Op::S_AND_B64),
    (Pseudo::S_ANDN2_B32_term, Op::S_ANDN2_B32),
    (Pseudo::S_ANDN2_B64_term, Op::S_ANDN2_B64),
    (Pseudo::S_AND_SAVEEXEC_B32_term, Op::S_AND_SAVEEXEC_B32),
    (Pseudo::S_AND_SAVEEXEC_B64_term, Op::S_AND_SAVEEXEC_B64),
];

/// The operands of a memory instruction. Those that its form lacks are ignored.
#[derive(Clone, Copy)]
pub(crate) struct Address {
    pub(crate) vector: Operand,
    /// An SGPR base, or a buffer descriptor.
    pub(crate) base: Operand,
    /// A buffer instruction's `soffset`.
    pub(crate) scalar_offset: Operand,
    pub(crate) offset: i64,
}

impl Address {
    pub(crate) const ZERO: Address =
        Address { vector: Operand::Imm(0), base: Operand::Imm(0), scalar_offset: Operand::Imm(0), offset: 0 };
}

impl Context {
    /// The processor's revision of `opcode`, with `values` for its results, sources and immediate, in that order.
    /// Modifiers are zero.
    pub(crate) fn instr(&self, opcode: impl Into<isa::Opcode>, values: impl IntoIterator<Item = Operand>) -> Instr {
        let mut values = values.into_iter();
        self.instr_by_role(opcode.into(), |info| {
            match info.accepts != isa::Accepts::FIELD || matches!(info.role, Role::Imm | Role::Label) {
                true => values.next().unwrap_or(Operand::Imm(0)),
                false => Operand::Imm(0),
            }
        })
    }

    /// A load into `data`, or a store of it.
    pub(crate) fn memory_instr(&self, opcode: isa::Opcode, data: Operand, address: Address) -> Instr {
        self.instr_by_role(opcode, |info| match info.role {
            Role::Dst | Role::DATA => data,
            Role::ADDRESS => address.vector,
            Role::BASE => address.base,
            Role::SCALAR_OFFSET => address.scalar_offset,
            Role::Offset => Operand::Imm(address.offset),
            _ => Operand::Imm(0),
        })
    }

    pub(crate) fn instr_by_role(
        &self,
        opcode: isa::Opcode,
        mut operand: impl FnMut(&isa::OperandInfo) -> Operand,
    ) -> Instr {
        let opcode = self.revision(opcode);
        let (explicit, defs, uses) = (opcode.operands(), opcode.implicit_defs(), opcode.implicit_uses());
        let mut operands = Operands::with_capacity(explicit.len() + defs.len() + uses.len());
        operands.extend(explicit.iter().map(|info| {
            let early = if info.is_early_clobber { RegFlags::EARLY_CLOBBER } else { RegFlags::empty() };
            if info.is_def { operand(info).with(RegFlags::DEF | early) } else { operand(info) }
        }));
        operands.extend(defs.iter().map(|&reg| Operand::implicit_def(reg)));
        operands.extend(uses.iter().map(|&reg| Operand::implicit(reg)));
        Instr::new(opcode, operands)
    }

    pub(crate) fn revision(&self, opcode: isa::Opcode) -> isa::Opcode {
        opcode.on(self.processor()).unwrap_or_else(|| panic!("{} has no {opcode}", self.processor()))
    }

    pub(crate) fn mask_op(&self, MaskOp(narrow, wide): MaskOp) -> Op {
        if self.mask_dwords() == 1 { narrow } else { wide }
    }

    pub(crate) fn mask_instr(&self, op: MaskOp, values: impl IntoIterator<Item = Operand>) -> Instr {
        self.instr(self.mask_op(op), values)
    }

    /// Sets EXEC to `op` of `sources`, as a terminator, so that nothing is placed between it and the branch.
    pub(crate) fn exec_terminator(&self, op: MaskOp, sources: impl IntoIterator<Item = Operand>) -> Instr {
        let mut instr = self.mask_instr(op, [Operand::read(self.exec())].into_iter().chain(sources));
        let form = TERMINATOR_FORMS.iter().find(|form| form.1 == self.mask_op(op));
        instr.opcode = form.expect("the operation has a terminator form").0.into();
        instr
    }

    /// Moves 32 bits that are not in a register into `reg`.
    pub(crate) fn move_constant(&self, reg: isa::Reg, constant: Operand) -> Instr {
        match reg.file() {
            RegFile::Scalar => self.instr(Op::S_MOV_B32, operands![reg, constant]),
            RegFile::Vector => self.instr(Op::V_MOV_B32.e32(), operands![reg, constant]),
            RegFile::Accumulator => self.instr(Op::V_ACCVGPR_WRITE_B32.e64(), operands![reg, constant]),
        }
    }

    /// Writes `value` to one lane of `vgpr`, and keeps the others.
    pub(crate) fn write_lane(&self, vgpr: isa::Reg, value: isa::Reg, lane: u32) -> Instr {
        self.instr(Op::V_WRITELANE_B32, operands![vgpr, value, lane, vgpr])
    }

    pub(crate) fn read_lane(&self, sgpr: isa::Reg, vgpr: isa::Reg, lane: u32) -> Instr {
        self.instr(Op::V_READLANE_B32, operands![sgpr, vgpr, lane])
    }
}

pub(crate) fn copy(destination: impl IntoOperand, source: impl IntoOperand) -> Instr {
    Instr::new(Pseudo::COPY, [destination.operand().with(RegFlags::DEF), source.operand()])
}

pub(crate) fn implicit_def(destination: impl IntoOperand) -> Instr {
    Instr::new(Pseudo::IMPLICIT_DEF, [destination.operand().with(RegFlags::DEF)])
}

/// The pseudo that stores `reg` to `slot`, or loads it from there.
pub(crate) fn spill(bank: SpillBank, save: bool, reg: isa::Reg, slot: FrameIndex) -> Instr {
    spill_at(bank, save, reg, (slot, 0))
}

/// The same, at an offset in bytes into the slot.
pub(crate) fn spill_at(bank: SpillBank, save: bool, reg: isa::Reg, (slot, offset): (FrameIndex, u32)) -> Instr {
    debug_assert!(offset == 0 || bank != SpillBank::Sgpr, "the pseudos for SGPRs have no offset");
    let (data, exec) = (if save { Operand::read(reg) } else { Operand::def(reg) }, Operand::implicit(isa::Reg::EXEC));
    let operands = match bank {
        SpillBank::Sgpr => Vec::from(operands![data, slot, exec, Operand::implicit(abi::STACK_POINTER)]),
        _ => Vec::from(operands![data, slot, abi::STACK_POINTER, offset, exec]),
    };
    let bits = 32 * reg.dwords() as u16;
    let memory = MemOperand::new(
        if save { MemFlags::STORE } else { MemFlags::LOAD },
        Type::scalar(bits),
        4,
        AddressSpace::PRIVATE,
    );
    Instr::new(Spill { bank, bits, save }, operands).with_memory(memory.at(MemTarget::Object(slot), offset as i32))
}
