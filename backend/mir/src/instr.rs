//! An instruction.

use crate::{MemOperand, Opcode, Operand, RegOperand, Text};

bitflags::bitflags! {
    /// The words before an opcode.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct InstrFlags: u32 {
        /// Part of the prologue.
        const FRAME_SETUP = 1;
        /// Part of the epilogue.
        const FRAME_DESTROY = 1 << 1;
        /// A NaN is poison.
        const NNAN = 1 << 2;
        /// An infinity is poison.
        const NINF = 1 << 3;
        /// The sign of zero does not matter.
        const NSZ = 1 << 4;
        /// A reciprocal may replace a division.
        const ARCP = 1 << 5;
        /// It may be fused with another operation.
        const CONTRACT = 1 << 6;
        /// It may be approximated.
        const AFN = 1 << 7;
        /// It may be reassociated.
        const REASSOC = 1 << 8;
        /// Unsigned overflow is poison.
        const NUW = 1 << 9;
        /// Signed overflow is poison.
        const NSW = 1 << 10;
        /// Losing set bits is poison.
        const EXACT = 1 << 11;
        /// It raises no floating-point exception.
        const NOFPEXCEPT = 1 << 12;
        /// It must not be merged with its like.
        const NOMERGE = 1 << 13;
        /// Its condition is hard to predict.
        const UNPREDICTABLE = 1 << 14;
        /// The call is not convergent.
        const NOCONVERGENT = 1 << 15;
        /// A negative source is poison.
        const NNEG = 1 << 16;
        /// A bit set in both sources is poison.
        const DISJOINT = 1 << 17;
        /// Overflow of an unsigned pointer by a signed offset is poison.
        const NUSW = 1 << 18;
        /// Sources of different signs are poison.
        const SAMESIGN = 1 << 19;
        /// Leaving the object is poison.
        const INBOUNDS = 1 << 20;
        /// A copy that live-range splitting made.
        const LR_SPLIT = 1 << 21;
        /// It is in a bundle with the instruction before it. Printed as braces.
        const BUNDLED = 1 << 31;
    }
}

/// An instruction's operands: explicit defs, the other explicit operands, then implicit registers.
pub type Operands = Vec<Operand>;

/// An instruction.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Instr {
    /// What it does.
    pub opcode: Opcode,
    /// The operands, in LLVM's order.
    pub operands: Operands,
    /// The memory operands.
    pub memory: Vec<MemOperand>,
    /// The words before the opcode.
    pub flags: InstrFlags,
    /// Belongs to whoever is compiling: zero when parsed, and not printed.
    pub tag: u16,
    /// `pre-instr-symbol`: a label that the code object gives this instruction.
    pub symbol: Option<Text>,
    /// `debug-location` and its like, as written.
    pub trailer: Option<Text>,
    /// The line it was parsed from, or 0.
    pub line: u32,
}

impl Instr {
    /// An instruction with just these operands.
    #[inline]
    pub fn new(opcode: impl Into<Opcode>, operands: impl IntoIterator<Item = Operand>) -> Instr {
        let (opcode, operands) = (opcode.into(), operands.into_iter().collect());
        Instr {
            opcode,
            operands,
            memory: Vec::new(),
            flags: InstrFlags::empty(),
            tag: 0,
            symbol: None,
            trailer: None,
            line: 0,
        }
    }

    /// The same instruction with one more memory operand.
    pub fn with_memory(mut self, memory: MemOperand) -> Instr {
        self.memory.reserve_exact(1);
        self.memory.push(memory);
        self
    }

    /// The number of explicit defs: the operands left of `=`.
    #[inline]
    pub fn def_count(&self) -> usize {
        let is_explicit_def =
            |operand: &&Operand| operand.as_reg().is_some_and(|reg| reg.is_def() && !reg.is_implicit());
        self.operands.iter().take_while(is_explicit_def).count()
    }

    /// The operands before the first implicit register.
    #[inline]
    pub fn explicit(&self) -> &[Operand] {
        &self.operands[..self.operands.iter().position(Operand::is_implicit).unwrap_or(self.operands.len())]
    }

    /// Every register operand.
    #[inline]
    pub fn regs(&self) -> impl Iterator<Item = &RegOperand> {
        self.operands.iter().filter_map(Operand::as_reg)
    }

    /// Every register operand.
    #[inline]
    pub fn regs_mut(&mut self) -> impl Iterator<Item = &mut RegOperand> {
        self.operands.iter_mut().filter_map(Operand::as_reg_mut)
    }

    /// The registers written, implicit ones included.
    #[inline]
    pub fn defs(&self) -> impl Iterator<Item = &RegOperand> {
        self.regs().filter(|operand| operand.is_def())
    }

    /// The physical ones among [`defs`](Instr::defs).
    #[inline]
    pub fn physical_defs(&self) -> impl Iterator<Item = lanefuzz_isa::Reg> {
        self.defs().filter_map(|def| def.reg.as_physical())
    }

    /// The uses whose values matter, implicit ones included.
    #[inline]
    pub fn reads(&self) -> impl Iterator<Item = &RegOperand> {
        self.regs().filter(|operand| operand.is_read())
    }
}
