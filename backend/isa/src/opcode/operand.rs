//! Descriptions of an opcode's explicit operands.

use crate::{RegFile, WaveSize};

/// What an operand means, which is also where it goes in an [`Inst`](crate::Inst).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Role {
    /// The result.
    Dst,
    /// The second result, such as a carry.
    Dst2,
    /// The value that the result keeps in the lanes or bits that are not written.
    Old,
    /// The source in this slot of [`Inst::src`](crate::Inst::src).
    Src(u8),
    /// The `neg`, `abs`, `sext` and `op_sel` bits of that source.
    SrcModifiers(u8),
    /// Saturates the result.
    Clamp,
    /// Scales a floating-point result.
    Omod,
    /// Unused: LLVM keeps these bits in the sources' modifiers.
    OpSel,
    /// Unused, like [`Role::OpSel`].
    OpSelHi,
    /// Unused, like [`Role::OpSel`].
    NegLo,
    /// Unused, like [`Role::OpSel`].
    NegHi,
    /// A memory instruction's immediate offset, or the first of two.
    Offset,
    /// The second offset of an LDS instruction with two addresses.
    Offset1,
    /// The cache bits.
    CachePolicy,
    /// Tells LLVM that a buffer is swizzled. It is not encoded.
    Swizzled,
    /// Selects the global data share rather than LDS.
    Gds,
    /// An immediate that is no source: a `simm16`, a `v_bitop3` truth table, a byte or index selector.
    Imm,
    /// A branch target: a block in MIR, and a count of dwords from the next instruction in machine code.
    Label,
    /// DPP's lane pattern.
    DppControl,
    /// DPP's mask of rows to write.
    RowMask,
    /// DPP's mask of banks to write.
    BankMask,
    /// Makes a lane with no source read zero.
    BoundControl,
    /// Lets a lane read an inactive one.
    FetchInactive,
    /// SDWA's part of the result.
    DstSelect,
    /// SDWA's treatment of the rest of the result.
    DstUnused,
    /// SDWA's part of that source.
    SrcSelect(u8),
    /// A matrix instruction's broadcast size, or the format of its first factor.
    Cbsz,
    /// A matrix instruction's broadcast block.
    Abid,
    /// A matrix instruction's lane group pattern, or the format of its second factor.
    Blgp,
    /// The byte that a conversion of gfx12 reads or writes. It is kept in [`Inst::op_sel`](crate::Inst::op_sel).
    ByteSelect,
    /// The set of indexes that a sparse WMMA uses. It is kept in [`Inst::op_sel`](crate::Inst::op_sel).
    IndexKey,
    /// Says that the next WMMA has the same factor of this number.
    Reuse(u8),
    /// Takes the scales of that factor of a WMMA from the upper 16 lanes.
    UpperScales(u8),
    /// The format of the scales of that factor.
    ScaleFormat(u8),
}

impl Role {
    /// The slot of a memory instruction's address VGPRs.
    pub const ADDRESS: Self = Self::Src(0);
    /// The slot of the data that a store or an atomic writes.
    pub const DATA: Self = Self::Src(1);
    /// The slot of a memory instruction's SGPR base (`saddr`, `sbase`) or buffer descriptor.
    pub const BASE: Self = Self::Src(2);
    /// The slot of a buffer instruction's or a scalar load's `soffset`.
    pub const SCALAR_OFFSET: Self = Self::Src(3);
    /// The slot of an LDS instruction's second data operand.
    pub const DATA1: Self = Self::Src(4);

    /// How many roles have a [`Role::key`].
    pub(crate) const KEYS: usize = 14;

    /// A small number for each of the roles that are looked up all the time.
    #[inline]
    pub(crate) fn key(self) -> Option<usize> {
        Some(match self {
            Self::Src(slot @ ..6) => slot.into(),
            Self::Dst => 6,
            Self::Dst2 => 7,
            Self::Old => 8,
            Self::Offset => 9,
            Self::Offset1 => 10,
            Self::Imm => 11,
            Self::Label => 12,
            Self::FetchInactive => 13,
            _ => return None,
        })
    }
}

/// The type of an operand's value, as far as it decides its width and how constants are read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Type {
    /// A control field, not a value.
    Control,
    /// A 16-bit integer.
    B16,
    /// A half-precision number.
    F16,
    /// A bfloat16 number.
    Bf16,
    /// A 32-bit integer, or raw bits.
    B32,
    /// A single-precision number.
    F32,
    /// A 64-bit integer or raw bits, to which a literal is zero-extended.
    B64,
    /// A signed 64-bit integer, to which a literal is sign-extended.
    I64,
    /// A double-precision number, of which a literal is the high half.
    F64,
    /// Two 16-bit integers.
    PackedB16,
    /// Two half-precision numbers.
    PackedF16,
    /// Two bfloat16 numbers.
    PackedBf16,
    /// Two 32-bit values in a register pair. A constant is the low one.
    PackedB32,
    /// One bit for each lane, in one SGPR or two.
    Mask,
    /// A tuple of three registers or more.
    Dwords(u8),
}

impl Type {
    /// How many registers the value takes.
    pub const fn dwords(self, wave: WaveSize) -> u32 {
        match self {
            Self::Control => 0,
            Self::B64 | Self::I64 | Self::F64 | Self::PackedB32 => 2,
            Self::Mask => wave.mask_dwords(),
            Self::Dwords(count) => count as u32,
            _ => 1,
        }
    }

    /// Whether the value is a single 16-bit number.
    pub const fn is_16_bit(self) -> bool {
        matches!(self, Self::B16 | Self::F16 | Self::Bf16)
    }

    /// Whether the value is a single floating-point number.
    pub const fn is_float(self) -> bool {
        matches!(self, Self::F16 | Self::Bf16 | Self::F32 | Self::F64)
    }
}

/// What may stand in an operand's place.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Accepts(u8);

impl Accepts {
    /// Only a plain number: the operand is a control field.
    pub const FIELD: Self = Self(0);
    /// A register of the scalar file.
    pub const SGPR: Self = Self(1);
    /// A VGPR.
    pub const VGPR: Self = Self(2);
    /// An AGPR. For the data of a memory instruction, only with [`crate::Processor::has_unified_agprs`].
    pub const AGPR: Self = Self(4);
    /// An inline constant.
    pub const INLINE: Self = Self(8);
    /// A literal. In a 64-bit vector encoding, only with [`crate::Processor::has_vop3_literal`].
    pub const LITERAL: Self = Self(16);

    /// What either accepts.
    pub const fn or(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    /// What this accepts and `other` does not.
    pub const fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    /// Whether this accepts all that `other` does.
    pub const fn has(self, other: Self) -> bool {
        self.0 & other.0 == other.0
    }

    /// Whether this accepts registers of that file.
    pub const fn file(self, file: RegFile) -> bool {
        self.has(match file {
            RegFile::Scalar => Self::SGPR,
            RegFile::Vector => Self::VGPR,
            RegFile::Accumulator => Self::AGPR,
        })
    }

    /// Whether this accepts a register of any file.
    pub const fn registers(self) -> bool {
        self.0 & Self::SGPR.or(Self::VGPR).or(Self::AGPR).0 != 0
    }
}

/// One explicit operand of an opcode.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct OperandInfo {
    /// What it means.
    pub role: Role,
    /// The type of its value.
    pub ty: Type,
    /// What may stand there.
    pub accepts: Accepts,
    /// Whether MIR has it left of the `=`. The destination of a `movreld` is not.
    pub is_def: bool,
    /// For a def, whether it may not overlap any source.
    pub is_early_clobber: bool,
    /// For a use, the position of the def that must get the same register.
    pub tied_to: Option<u8>,
    /// Whether a register here is half of a VGPR.
    pub is_half: bool,
    /// Whether a VGPR here must be one of the first 128.
    pub is_low_128: bool,
}

impl OperandInfo {
    pub(crate) const fn value(role: Role, ty: Type, accepts: Accepts) -> Self {
        let is_def = matches!(role, Role::Dst | Role::Dst2);
        Self { role, ty, accepts, is_def, is_early_clobber: false, tied_to: None, is_half: false, is_low_128: false }
    }

    pub(crate) const fn field(role: Role) -> Self {
        Self::value(role, Type::Control, Accepts::FIELD)
    }

    /// This def's operand as the use with `role` that is tied to it.
    pub(crate) const fn tied_use(self, role: Role, def: u8) -> Self {
        Self { role, is_def: false, is_early_clobber: false, tied_to: Some(def), ..self }
    }
}
