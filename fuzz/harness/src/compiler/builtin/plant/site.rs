//! One instruction of compiled code, with the tests and the edits that the bugs share.
//!
//! A test gives `Option<()>`, so that a pattern reads as a row of `?`.

use lanefuzz_codegen::Path;
use lanefuzz_isa::{self as isa, Op, Reg, Role, ScratchMode, Target, abi};
use lanefuzz_mir::{BlockId, Function, Instr, InstrFlags, Opcode, Operand, Spill};

pub(super) struct Site<'a> {
    pub(super) function: &'a mut Function,
    pub(super) block: BlockId,
    pub(super) position: usize,
    pub(super) target: Target,
    pub(super) scratch: ScratchMode,
}

pub(super) fn require(condition: bool) -> Option<()> {
    condition.then_some(())
}

pub(super) fn is_on_path(instr: &Instr, paths: &[Path]) -> bool {
    Path::of(instr).any(|path| paths.contains(&path))
}

pub(super) fn spill_of(instr: &Instr) -> Option<Spill> {
    if let Opcode::Spill(spill) = instr.opcode { Some(spill) } else { None }
}

/// A target instruction with these explicit operands and its own implicit ones.
pub(super) fn build(opcode: impl Into<isa::Opcode>, explicit: impl IntoIterator<Item = Operand>) -> Instr {
    let opcode = opcode.into();
    let defs = opcode.implicit_defs().iter().copied().map(Operand::implicit_def);
    Instr::new(
        opcode,
        explicit.into_iter().chain(defs).chain(opcode.implicit_uses().iter().copied().map(Operand::implicit)),
    )
}

pub(super) const RELOADS: &[Path] = &[Path::MubufReload, Path::FlatReload];

impl Site<'_> {
    pub(super) fn instrs(&mut self) -> &mut Vec<Instr> {
        &mut self.function[self.block].instrs
    }

    pub(super) fn instr(&self) -> &Instr {
        &self.function[self.block].instrs[self.position]
    }

    pub(super) fn instr_mut(&mut self) -> &mut Instr {
        &mut self.function[self.block].instrs[self.position]
    }

    /// The instructions of the block before this one, the nearest first.
    pub(super) fn before(&self) -> impl Iterator<Item = &Instr> {
        self.function[self.block].instrs[..self.position].iter().rev()
    }

    /// The instructions of the block after this one.
    pub(super) fn after(&self) -> impl Iterator<Item = &Instr> {
        self.function[self.block].instrs[self.position + 1..].iter()
    }

    pub(super) fn is(&self, ops: &[Op]) -> Option<()> {
        require(ops.contains(&self.instr().opcode.op()?))
    }

    pub(super) fn is_on(&self, paths: &[Path]) -> Option<()> {
        require(is_on_path(self.instr(), paths))
    }

    pub(super) fn is_flagged(&self, flag: InstrFlags) -> Option<()> {
        require(self.instr().flags.contains(flag))
    }

    pub(super) fn writes(&self, reg: Reg) -> Option<()> {
        require(self.instr().def_count() > 0 && self.reg(0)? == reg)
    }

    pub(super) fn reg(&self, operand: usize) -> Option<Reg> {
        self.instr().operands.get(operand)?.as_physical()
    }

    /// The position of the operand that is the stack pointer or the frame pointer.
    pub(super) fn frame_register(&self) -> Option<usize> {
        let is_frame = |reg| [abi::STACK_POINTER, abi::FRAME_POINTER].contains(&reg);
        (self.instr().def_count()..self.instr().explicit().len())
            .find(|&operand| self.reg(operand).is_some_and(is_frame))
    }

    pub(super) fn position_of(&self, role: Role) -> Option<usize> {
        self.instr().opcode.as_target()?.position(role)
    }

    /// How far the frame registers are shifted left of a count of bytes.
    pub(super) fn stack_shift(&self) -> u32 {
        if self.scratch == ScratchMode::Mubuf { self.target.wave.log2() } else { 0 }
    }

    /// Changes the immediate with this role.
    pub(super) fn change(&mut self, role: Role, change: impl FnOnce(i64) -> i64) -> Option<()> {
        let position = self.position_of(role)?;
        let operand = &mut self.instr_mut().operands[position];
        *operand = Operand::Imm(change(operand.as_imm()?));
        Some(())
    }

    /// Removes the instruction, unless the harness finds a marker by it.
    pub(super) fn remove(&mut self) -> Option<()> {
        let position = self.position;
        require(self.instr().symbol.is_none()).map(|()| drop(self.instrs().remove(position)))
    }

    pub(super) fn replace(&mut self, mut instr: Instr) -> Option<()> {
        (instr.tag, instr.flags) = (self.instr().tag, self.instr().flags);
        require(self.instr().symbol.is_none()).map(|()| *self.instr_mut() = instr)
    }

    pub(super) fn append(&mut self, instr: Instr) -> Option<()> {
        let position = self.position + 1;
        require(!self.instr().opcode.is_terminator()).map(|()| self.instrs().insert(position, instr))
    }
}
