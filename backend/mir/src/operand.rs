//! The operands of an instruction.

use crate::{BlockId, FrameIndex, SubReg, Text, VReg};
use lanefuzz_isa as isa;

/// A name that stands for a register until lowering chooses one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Placeholder {
    /// `$noreg`.
    NoReg,
    /// `$sp_reg`.
    StackPointer,
    /// `$fp_reg`.
    FramePointer,
    /// `$private_rsrc_reg`.
    ScratchDescriptor,
}

impl Placeholder {
    pub(crate) const ALL: [(Placeholder, &str); 4] = [
        (Placeholder::NoReg, "noreg"),
        (Placeholder::StackPointer, "sp_reg"),
        (Placeholder::FramePointer, "fp_reg"),
        (Placeholder::ScratchDescriptor, "private_rsrc_reg"),
    ];
}

/// Any register that MIR can name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Reg {
    /// `%7`.
    Virtual(VReg),
    /// `$sgpr4_sgpr5`.
    Physical(isa::Reg),
    /// `$sp_reg` and the like.
    Placeholder(Placeholder),
}

impl Reg {
    /// The virtual register, if it is one.
    #[inline]
    pub fn as_virtual(self) -> Option<VReg> {
        if let Reg::Virtual(vreg) = self { Some(vreg) } else { None }
    }

    /// The physical register, if it is one.
    #[inline]
    pub fn as_physical(self) -> Option<isa::Reg> {
        if let Reg::Physical(reg) = self { Some(reg) } else { None }
    }
}

impl From<VReg> for Reg {
    fn from(vreg: VReg) -> Reg {
        Reg::Virtual(vreg)
    }
}

impl From<isa::Reg> for Reg {
    fn from(reg: isa::Reg) -> Reg {
        Reg::Physical(reg)
    }
}

impl From<Placeholder> for Reg {
    fn from(placeholder: Placeholder) -> Reg {
        Reg::Placeholder(placeholder)
    }
}

bitflags::bitflags! {
    /// How an instruction treats a register operand.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct RegFlags: u16 {
        /// It is written.
        const DEF = 1;
        /// It is not part of the encoding.
        const IMPLICIT = 1 << 1;
        /// It is read inside the bundle that wrote it.
        const INTERNAL = 1 << 2;
        /// Nothing reads what is written.
        const DEAD = 1 << 3;
        /// This is its last use.
        const KILLED = 1 << 4;
        /// Its value does not matter; on a subregister def, the rest of the register has none.
        const UNDEF = 1 << 5;
        /// It is written before the sources are read.
        const EARLY_CLOBBER = 1 << 6;
        /// Only debug information reads it.
        const DEBUG = 1 << 7;
        /// Another register would do as well.
        const RENAMABLE = 1 << 8;
    }
}

/// A register operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct RegOperand {
    /// The register.
    pub reg: Reg,
    /// The part of it.
    pub sub: SubReg,
    /// How it is treated.
    pub flags: RegFlags,
    /// `(tied-def N)`, where the text says so: the def that must share this use's register.
    pub tied: Option<u8>,
}

impl RegOperand {
    /// The whole of `reg`.
    pub fn new(reg: impl Into<Reg>, flags: RegFlags) -> RegOperand {
        RegOperand { reg: reg.into(), sub: SubReg::NONE, flags, tied: None }
    }

    /// Whether it is written.
    pub fn is_def(&self) -> bool {
        self.flags.contains(RegFlags::DEF)
    }

    /// Whether it is implicit.
    #[inline]
    pub fn is_implicit(&self) -> bool {
        self.flags.contains(RegFlags::IMPLICIT)
    }

    /// Whether it is a use whose value matters.
    pub fn is_read(&self) -> bool {
        !self.flags.intersects(RegFlags::DEF | RegFlags::UNDEF | RegFlags::DEBUG)
    }
}

named! {
    /// A `target-flags(..)` that says which part of a symbol's address an operand is.
    pub enum Relocation {
        GotPcRel = "amdgpu-gotprel",
        GotPcRel32Lo = "amdgpu-gotprel32-lo",
        GotPcRel32Hi = "amdgpu-gotprel32-hi",
        Rel32Lo = "amdgpu-rel32-lo",
        Rel32Hi = "amdgpu-rel32-hi",
        Abs32Lo = "amdgpu-abs32-lo",
        Abs32Hi = "amdgpu-abs32-hi",
        GotPcRel64 = "amdgpu-gotprel64",
        Rel64 = "amdgpu-rel64",
        Abs64 = "amdgpu-abs64",
    }
}

named! {
    /// The condition of a `G_ICMP`.
    pub enum IntPredicate {
        Eq = "eq", Ne = "ne", Ugt = "ugt", Uge = "uge", Ult = "ult", Ule = "ule",
        Sgt = "sgt", Sge = "sge", Slt = "slt", Sle = "sle",
    }
}

named! {
    /// The condition of a `G_FCMP`. As a number, bits 0 to 3 accept equal, greater, less and unordered.
    pub enum FloatPredicate {
        False = "false", Oeq = "oeq", Ogt = "ogt", Oge = "oge", Olt = "olt", Ole = "ole", One = "one", Ord = "ord",
        Uno = "uno", Ueq = "ueq", Ugt = "ugt", Uge = "uge", Ult = "ult", Ule = "ule", Une = "une", True = "true",
    }
}

/// An operand. Names and other text are kept by the [`Function`](crate::Function), so that this is `Copy`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Operand {
    /// A register.
    Reg(RegOperand),
    /// A plain number.
    Imm(i64),
    /// `i32 7`: the value of a `G_CONSTANT`.
    Int {
        /// The width of the type.
        bits: u16,
        /// The value, sign-extended.
        value: i64,
    },
    /// `float 1.5`: the value of a `G_FCONSTANT`.
    Float {
        /// 16, 32 or 64.
        bits: u16,
        /// The IEEE encoding at that width.
        encoding: u64,
    },
    /// `%bb.2`.
    Block(BlockId),
    /// `%stack.1` or `%fixed-stack.0`.
    Frame(FrameIndex),
    /// `target-flags(amdgpu-rel32-lo) @name + 4`.
    Global {
        /// The name, without `@` or quotes.
        name: Text,
        /// The addend.
        offset: i32,
        /// The part of the address.
        relocation: Option<Relocation>,
    },
    /// `&name` or `&"text"`: an external symbol, or the text of inline assembly.
    External(Text),
    /// `%subreg.sub1`.
    SubReg(SubReg),
    /// `intrinsic(@llvm.amdgcn.if)`; the text is `llvm.amdgcn.if`.
    Intrinsic(Text),
    /// `intpred(ult)`.
    IntPredicate(IntPredicate),
    /// `floatpred(olt)`.
    FloatPredicate(FloatPredicate),
    /// `shufflemask(1, undef)`; the text is what the brackets hold. See [`Function::shuffle_mask`](crate::Function::shuffle_mask).
    ShuffleMask(Text),
    /// The registers that a call preserves: `csr_amdgpu`, or `CustomRegMask(..)` as written.
    RegMask(Text),
    /// Metadata, a CFI directive, an MC symbol or a symbolic immediate, as written.
    Other(Text),
}

impl Operand {
    /// An explicit use.
    #[inline]
    pub fn read(reg: impl Into<Reg>) -> Operand {
        Operand::Reg(RegOperand::new(reg, RegFlags::empty()))
    }

    /// An explicit def.
    #[inline]
    pub fn def(reg: impl Into<Reg>) -> Operand {
        Operand::read(reg).with(RegFlags::DEF)
    }

    /// An implicit use.
    #[inline]
    pub fn implicit(reg: impl Into<Reg>) -> Operand {
        Operand::read(reg).with(RegFlags::IMPLICIT)
    }

    /// An implicit def.
    #[inline]
    pub fn implicit_def(reg: impl Into<Reg>) -> Operand {
        Operand::def(reg).with(RegFlags::IMPLICIT)
    }

    /// The same operand with `flags` added, if it is a register.
    #[inline]
    pub fn with(mut self, flags: RegFlags) -> Operand {
        if let Some(operand) = self.as_reg_mut() {
            operand.flags |= flags;
        }
        self
    }

    /// The part `sub` of this operand, if it is a virtual register.
    pub fn part(mut self, sub: SubReg) -> Operand {
        if let Some(operand) = self.as_reg_mut() {
            operand.sub = operand.sub.compose(sub);
        }
        self
    }

    /// The register operand, if it is one.
    pub fn as_reg(&self) -> Option<&RegOperand> {
        if let Operand::Reg(operand) = self { Some(operand) } else { None }
    }

    /// The register operand, if it is one.
    pub fn as_reg_mut(&mut self) -> Option<&mut RegOperand> {
        if let Operand::Reg(operand) = self { Some(operand) } else { None }
    }

    /// The virtual register, if it is one.
    #[inline]
    pub fn as_virtual(&self) -> Option<VReg> {
        self.as_reg()?.reg.as_virtual()
    }

    /// The physical register, if it is one.
    #[inline]
    pub fn as_physical(&self) -> Option<isa::Reg> {
        self.as_reg()?.reg.as_physical()
    }

    /// The bits of a number of any kind.
    #[inline]
    pub fn as_imm(&self) -> Option<i64> {
        match *self {
            Operand::Imm(value) | Operand::Int { value, .. } => Some(value),
            Operand::Float { encoding, .. } => Some(encoding as i64),
            _ => None,
        }
    }

    /// The block, if it is one.
    pub fn as_block(&self) -> Option<BlockId> {
        if let Operand::Block(block) = *self { Some(block) } else { None }
    }

    /// The stack object, if it is one.
    pub fn as_frame(&self) -> Option<FrameIndex> {
        if let Operand::Frame(index) = *self { Some(index) } else { None }
    }

    /// Whether it is an implicit register.
    #[inline]
    pub fn is_implicit(&self) -> bool {
        self.as_reg().is_some_and(RegOperand::is_implicit)
    }
}
