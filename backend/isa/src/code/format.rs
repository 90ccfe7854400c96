//! Where the fields of each encoding lie, in each generation.

use Field::*;

use crate::{Encoding, Generation, Opcode, Processor, Role, Type};

/// A field of an instruction's machine code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Field {
    Number,
    Dst,
    Dst2,
    Src0,
    Src1,
    Src2,
    Src3,
    Src4,
    Src5,
    Imm,
    Abs,
    Neg,
    OpSel,
    OpSelHi,
    Clamp,
    Omod,
    Address,
    Data,
    Data1,
    Base,
    ScalarOffset,
    CachePolicy,
    ScalesOffset,
    /// One bit for the result and the data, or for an MFMA's result and addend.
    Accumulator,
    /// One bit for each of an MFMA's factors.
    AccumulatorSources,
    Offen,
    Idxen,
    /// Whether a scratch instruction has an address VGPR, or a scalar load an immediate offset.
    HasAddress,
    HasScalarOffset,
    Gds,
    /// Makes a load go into LDS.
    ToLds,
    /// Bits that turn an instruction into one that the table lacks.
    Unsupported,
    BufferFormat,
    Cbsz,
    Abid,
    Blgp,
    DstSelect,
    DstUnused,
    SrcSelect,
    Sext,
    DppControl,
    RowMask,
    BankMask,
    BoundControl,
    FetchInactive,
}

const FIELD_COUNT: usize = FetchInactive as usize + 1;

pub(super) const SOURCES: [Field; 3] = [Src0, Src1, Src2];
/// The source fields of each component of a `V_DUAL`, with the first of its slots.
pub(super) const PAIR_SOURCES: [(u8, [Field; 3]); 2] = [(0, SOURCES), (3, [Src3, Src4, Src5])];

/// A value for each field.
pub(super) struct Fields {
    values: [u32; FIELD_COUNT],
    /// The fields given a value other than zero, for the error if that does not fit.
    filled: [Option<Field>; FIELD_COUNT],
}

impl Fields {
    pub(super) fn new() -> Self {
        Self { values: [0; FIELD_COUNT], filled: [None; FIELD_COUNT] }
    }

    pub(super) fn get(&self, field: Field) -> u32 {
        self.values[field as usize]
    }

    pub(super) fn is_set(&self, field: Field) -> bool {
        self.get(field) != 0
    }

    pub(super) fn set(&mut self, field: Field, value: impl Into<u32>) {
        self.values[field as usize] = value.into();
        self.filled[field as usize] = Some(field);
    }

    /// Moves the bits that have a place among the pieces out of the fields and into machine code.
    pub(super) fn take(&mut self, pieces: &[Piece]) -> u128 {
        pieces.iter().fold(0, |code, piece| {
            let value = &mut self.values[piece.field as usize];
            let bits = *value >> piece.shift & piece.mask();
            *value ^= bits << piece.shift;
            code | u128::from(bits) << piece.position
        })
    }

    /// A field with bits that no piece has taken.
    pub(super) fn leftover(&self) -> Option<Field> {
        self.filled[self.values.iter().position(|&value| value != 0)?]
    }

    /// Adds the bits that the pieces hold in this machine code.
    pub(super) fn read(&mut self, pieces: &[Piece], code: u128) {
        for piece in pieces {
            self.values[piece.field as usize] |= ((code >> piece.position) as u32 & piece.mask()) << piece.shift;
        }
    }
}

/// `width` bits of a field, from bit `shift` of its value, at `position` in the machine code.
#[derive(Clone, Copy)]
pub(super) struct Piece {
    field: Field,
    position: u8,
    width: u8,
    shift: u8,
}

impl Piece {
    fn mask(self) -> u32 {
        (1 << self.width) - 1
    }
}

const fn at(field: Field, position: u8, width: u8) -> Piece {
    Piece { field, position, width, shift: 0 }
}

const fn part(field: Field, shift: u8, position: u8, width: u8) -> Piece {
    Piece { field, position, width, shift }
}

/// An encoding in one generation.
#[derive(Clone, Copy)]
pub(super) struct Format {
    /// The fixed bits of the first word.
    pub(super) prefix: u32,
    /// Which bits those are.
    mask: u32,
    pub(super) words: usize,
    pub(super) pieces: &'static [Piece],
}

impl Format {
    const fn new(prefix: u32, position: u32, words: usize, pieces: &'static [Piece]) -> Self {
        Self { prefix: prefix << position, mask: u32::MAX << position, words, pieces }
    }

    /// This format with the two bits that tell flat, scratch and global apart.
    const fn segment(&self, encoding: Encoding, position: u32) -> Self {
        let segment = match encoding {
            Encoding::Scratch => 1,
            Encoding::Global => 2,
            _ => 0,
        };
        Self { prefix: self.prefix | segment << position, mask: self.mask | 3 << position, ..*self }
    }

    pub(super) fn matches(&self, word: u32) -> bool {
        word & self.mask == self.prefix
    }

    /// How many bits a field has.
    pub(super) fn width(&self, field: Field) -> u32 {
        self.pieces.iter().filter(|piece| piece.field == field).map(|piece| u32::from(piece.width)).sum()
    }
}

#[rustfmt::skip]
mod formats {
    use super::{Field::*, Format, Piece, at, part};

    pub(super) const SOP1: Format = Format::new(0x17d, 23, 1, &[at(Dst, 16, 7), at(Number, 8, 8), at(Src0, 0, 8)]);
    pub(super) const SOPC: Format = Format::new(0x17e, 23, 1, &[at(Number, 16, 7), at(Src1, 8, 8), at(Src0, 0, 8)]);
    pub(super) const SOPP: Format = Format::new(0x17f, 23, 1, &[at(Number, 16, 7), at(Imm, 0, 16)]);
    pub(super) const SOPK: Format = Format::new(0xb, 28, 1, &[at(Number, 23, 5), at(Dst, 16, 7), at(Imm, 0, 16)]);
    pub(super) const SOP2: Format = Format::new(2, 30, 1, &[at(Number, 23, 7), at(Dst, 16, 7), at(Src1, 8, 8), at(Src0, 0, 8)]);
    pub(super) const VOP1: Format = Format::new(0x3f, 25, 1, &[at(Dst, 17, 8), at(Number, 9, 8), at(Src0, 0, 9)]);
    pub(super) const VOPC: Format = Format::new(0x3e, 25, 1, &[at(Number, 17, 8), at(Src1, 9, 8), at(Src0, 0, 9)]);
    pub(super) const VOP2: Format = Format::new(0, 31, 1, &[at(Number, 25, 6), at(Dst, 17, 8), at(Src1, 9, 8), at(Src0, 0, 9)]);

    pub(super) const VOP3: &[Piece] = &[
        at(Number, 16, 10), at(Clamp, 15, 1), at(OpSel, 11, 4), at(Abs, 8, 3), at(Dst, 0, 8),
        at(Src0, 32, 9), at(Src1, 41, 9), at(Src2, 50, 9), at(Omod, 59, 2), at(Neg, 61, 3),
    ];
    /// The field `Abs` holds `neg_hi` for packed operations.
    pub(super) const VOP3P: &[Piece] = &[
        at(Number, 16, 7), at(Clamp, 15, 1), part(OpSelHi, 2, 14, 1), at(OpSel, 11, 3), at(Abs, 8, 3), at(Dst, 0, 8),
        at(Src0, 32, 9), at(Src1, 41, 9), at(Src2, 50, 9), at(OpSelHi, 59, 2), at(Neg, 61, 3),
    ];
    pub(super) const VOP3P_12: Format = Format::new(0xcc, 24, 2, &[
        at(Number, 16, 8), at(Clamp, 15, 1), part(OpSelHi, 2, 14, 1), at(OpSel, 11, 3), at(Abs, 8, 3), at(Dst, 0, 8),
        at(Src0, 32, 9), at(Src1, 41, 9), at(Src2, 50, 9), at(OpSelHi, 59, 2), at(Neg, 61, 3),
    ]);
    pub(super) const MFMA: Format = Format::new(0x1a7, 23, 2, &[
        at(Number, 16, 7), at(Accumulator, 15, 1), at(Abid, 11, 4), at(Cbsz, 8, 3), at(Dst, 0, 8),
        at(Src0, 32, 9), at(Src1, 41, 9), at(Src2, 50, 9), at(AccumulatorSources, 59, 2), at(Blgp, 61, 3),
    ]);
    pub(super) const VOPD: Format = Format::new(0x32, 26, 2, &[
        at(Number, 17, 9), at(Src1, 9, 8), at(Src0, 0, 9), at(Src3, 32, 9), at(Src4, 41, 8), part(Dst2, 1, 49, 7), at(Dst, 56, 8),
    ]);
    pub(in super::super) const LONG_VOPD: Format = Format::new(0xcf, 24, 3, &[
        at(Number, 12, 13), at(Src0, 0, 9), at(Src3, 32, 9), at(Neg, 41, 6), at(Src1, 48, 8), at(Src2, 56, 8),
        at(Dst, 64, 8), at(Src4, 72, 8), at(Src5, 80, 8), at(Dst2, 88, 8),
    ]);

    pub(super) const SMEM_9: Format = Format::new(0x30, 26, 2, &[
        at(Number, 18, 8), at(HasAddress, 17, 1), at(CachePolicy, 16, 1), at(HasScalarOffset, 14, 1), at(Dst, 6, 7),
        part(Base, 1, 0, 6), at(Imm, 32, 21), at(ScalarOffset, 57, 7),
    ]);
    pub(super) const SMEM_10: Format = Format::new(0x3d, 26, 2, &[
        at(Number, 18, 8), at(CachePolicy, 16, 1), part(CachePolicy, 2, 14, 1), at(Dst, 6, 7),
        part(Base, 1, 0, 6), at(Imm, 32, 21), at(ScalarOffset, 57, 7),
    ]);
    pub(super) const SMEM_11: Format = Format::new(0x3d, 26, 2, &[
        at(Number, 18, 8), at(CachePolicy, 14, 1), part(CachePolicy, 2, 13, 1), at(Dst, 6, 7),
        part(Base, 1, 0, 6), at(Imm, 32, 21), at(ScalarOffset, 57, 7),
    ]);
    pub(super) const SMEM_12: Format = Format::new(0x3d, 26, 2, &[
        at(CachePolicy, 23, 2), part(CachePolicy, 3, 21, 2), part(CachePolicy, 5, 20, 1), at(Number, 13, 6), at(Dst, 6, 7),
        part(Base, 1, 0, 6), at(Imm, 32, 24), at(ScalesOffset, 56, 1), at(ScalarOffset, 57, 7),
    ]);

    pub(super) const DS_9: Format = Format::new(0x36, 26, 2, &[
        at(Accumulator, 25, 1), at(Number, 17, 8), at(Gds, 16, 1), at(Imm, 0, 16),
        at(Address, 32, 8), at(Data, 40, 8), at(Data1, 48, 8), at(Dst, 56, 8),
    ]);
    pub(super) const DS_10: Format = Format::new(0x36, 26, 2, &[
        at(Number, 18, 8), at(Gds, 17, 1), at(Imm, 0, 16), at(Address, 32, 8), at(Data, 40, 8), at(Data1, 48, 8), at(Dst, 56, 8),
    ]);

    pub(super) const BUFFER_9: Format = Format::new(0x38, 26, 2, &[
        at(Number, 18, 7), part(CachePolicy, 1, 17, 1), at(ToLds, 16, 1), part(CachePolicy, 4, 15, 1), at(CachePolicy, 14, 1),
        at(Idxen, 13, 1), at(Offen, 12, 1), at(Imm, 0, 12),
        at(Address, 32, 8), at(Data, 40, 8), part(Base, 2, 48, 5), at(Accumulator, 55, 1), at(ScalarOffset, 56, 8),
    ]);
    pub(super) const BUFFER_10: Format = Format::new(0x38, 26, 2, &[
        at(Number, 18, 8), at(ToLds, 16, 1), part(CachePolicy, 2, 15, 1), at(CachePolicy, 14, 1),
        at(Idxen, 13, 1), at(Offen, 12, 1), at(Imm, 0, 12),
        at(Address, 32, 8), at(Data, 40, 8), part(Base, 2, 48, 5), part(CachePolicy, 1, 54, 1), at(Unsupported, 55, 1), at(ScalarOffset, 56, 8),
    ]);
    pub(super) const BUFFER_11: Format = Format::new(0x38, 26, 2, &[
        at(Number, 18, 8), at(CachePolicy, 14, 1), part(CachePolicy, 1, 12, 2), at(Imm, 0, 12),
        at(Address, 32, 8), at(Data, 40, 8), part(Base, 2, 48, 5), at(Unsupported, 53, 1), at(Offen, 54, 1), at(Idxen, 55, 1), at(ScalarOffset, 56, 8),
    ]);
    pub(super) const BUFFER_12: Format = Format::new(0x31, 26, 3, &[
        at(Unsupported, 22, 1), at(Number, 14, 8), part(CachePolicy, 5, 7, 1), at(ScalarOffset, 0, 7),
        at(Data, 32, 8), at(Base, 41, 7), part(CachePolicy, 3, 50, 2), at(CachePolicy, 52, 3), at(BufferFormat, 55, 7), at(Offen, 62, 1), at(Idxen, 63, 1),
        at(Address, 64, 8), at(Imm, 72, 24),
    ]);

    pub(super) const FLAT_9: Format = Format::new(0x37, 26, 2, &[
        part(CachePolicy, 4, 25, 1), at(Number, 18, 7), at(CachePolicy, 16, 2), at(HasAddress, 13, 1), at(Imm, 0, 13),
        at(Address, 32, 8), at(Data, 40, 8), at(Base, 48, 7), at(Accumulator, 55, 1), at(Dst, 56, 8),
    ]);
    pub(super) const FLAT_10: Format = Format::new(0x37, 26, 2, &[
        at(Number, 18, 7), at(CachePolicy, 16, 2), at(ToLds, 13, 1), part(CachePolicy, 2, 12, 1), at(Imm, 0, 12),
        at(Address, 32, 8), at(Data, 40, 8), at(Base, 48, 7), at(Dst, 56, 8),
    ]);
    pub(super) const FLAT_11: Format = Format::new(0x37, 26, 2, &[
        at(Number, 18, 7), at(CachePolicy, 14, 2), part(CachePolicy, 2, 13, 1), at(Imm, 0, 13),
        at(Address, 32, 8), at(Data, 40, 8), at(Base, 48, 7), at(HasAddress, 55, 1), at(Dst, 56, 8),
    ]);
    pub(super) const FLAT_12: Format = Format::new(0x3b, 26, 3, &[
        at(Number, 14, 8), part(CachePolicy, 5, 7, 1), at(Base, 0, 7),
        at(Dst, 32, 8), at(ScalesOffset, 48, 1), at(HasAddress, 49, 1), part(CachePolicy, 3, 50, 2), at(CachePolicy, 52, 3), at(Data, 55, 8),
        at(Address, 64, 8), at(Imm, 72, 24),
    ]);

    /// A VOP3 instruction's scalar second result, in place of `Abs` and `OpSel`.
    pub(in super::super) const CARRY: &[Piece] = &[at(Dst2, 8, 7)];

    /// The two dwords before an MFMA that give its scales, which are `Src0` and `Src1` here.
    pub(super) const MFMA_SCALES: Format = Format::new(0xd3ac, 16, 2, &[
        at(OpSel, 11, 2), at(Src0, 32, 9), at(Src1, 41, 9), at(OpSelHi, 59, 2),
    ]);
    /// The same before a WMMA. `Neg` and `Abs` hold the formats of the scales, and `Src2` always names `v0`.
    pub(super) const WMMA_SCALES: &[Piece] = &[
        part(OpSelHi, 2, 14, 1), at(OpSel, 11, 3), at(Abs, 8, 2),
        at(Src0, 32, 9), at(Src1, 41, 9), at(Src2, 50, 9), at(OpSelHi, 59, 2), at(Neg, 61, 2),
    ];

    // The words that follow an instruction, with positions counted from their own start.

    /// Bit 8 of a source is inverted here: it marks a scalar.
    pub(in super::super) const SDWA_SOURCES: &[Piece] = &[
        at(Src0, 0, 8), at(SrcSelect, 16, 3), at(Sext, 19, 1), at(Neg, 20, 1), at(Abs, 21, 1), part(Src0, 8, 23, 1),
        part(SrcSelect, 3, 24, 3), part(Sext, 1, 27, 1), part(Neg, 1, 28, 1), part(Abs, 1, 29, 1), part(Src1, 8, 31, 1),
    ];
    pub(in super::super) const SDWA_RESULT: &[Piece] = &[at(DstSelect, 8, 3), at(DstUnused, 11, 2), at(Clamp, 13, 1), at(Omod, 14, 2)];
    /// Bit 7 says that the result is not VCC.
    pub(in super::super) const SDWA_MASK: &[Piece] = &[at(Dst2, 8, 8)];
    pub(in super::super) const DPP: &[Piece] = &[
        at(Src0, 0, 8), at(DppControl, 8, 9), at(FetchInactive, 18, 1), at(BoundControl, 19, 1), at(BankMask, 24, 4), at(RowMask, 28, 4),
    ];
    pub(in super::super) const DPP_MODIFIERS: &[Piece] = &[at(Neg, 20, 1), at(Abs, 21, 1), part(Neg, 1, 22, 1), part(Abs, 1, 23, 1)];
    pub(in super::super) const DPP8: &[Piece] = &[at(Src0, 0, 8), at(DppControl, 8, 24)];
}

pub(super) use formats::{CARRY, DPP, DPP_MODIFIERS, DPP8, LONG_VOPD, SDWA_MASK, SDWA_RESULT, SDWA_SOURCES};

/// Every encoding that the first word tells apart, those with longer prefixes first. An MFMA looks like VOP3P.
pub(super) const BY_PREFIX: [Encoding; 17] = {
    use Encoding::*;
    [Sop1, Sopc, Sopp, Sopk, Sop2, Vop1, Vopc, Vop2, Vop3p, Vop3, Scratch, Global, Buffer, Flat, Smem, Ds, Vopd]
};

impl Opcode {
    /// The format of the two dwords with its scales, if it has any.
    pub(super) fn scales_format(self) -> Option<Format> {
        Some(match (self.encoding(), self.operand(Role::Src(4))?.ty) {
            (Encoding::Mfma, _) => formats::MFMA_SCALES,
            (Encoding::Vop3p, Type::B32) => WMMA_SCALES[0],
            (Encoding::Vop3p, _) => WMMA_SCALES[1],
            _ => return None,
        })
    }
}

/// With a scale for every 32 elements, and for every 16.
const WMMA_SCALES: [Format; 2] =
    [Format::new(0xcc35, 16, 2, formats::WMMA_SCALES), Format::new(0xcc3a, 16, 2, formats::WMMA_SCALES)];

/// The format of the scales that start with this word, if any do.
pub(super) fn scales_format(word: u32, processor: Processor) -> Option<Format> {
    let formats: &[Format] = match processor.base() {
        Processor::GFX950 => &[formats::MFMA_SCALES],
        Processor::GFX1250 => &WMMA_SCALES,
        _ => &[],
    };
    formats.iter().copied().find(|format| format.matches(word))
}

impl Encoding {
    #[inline]
    pub(super) fn format(self, processor: Processor) -> Format {
        use formats::*;
        let generation = processor.generation();
        // gfx8 has the formats of gfx9, and leaves some of their fields unused.
        let by_generation = |formats: &[Format; 4]| formats[generation.max(Generation::Gfx9) as usize];
        match self {
            Self::Sop1 => SOP1,
            Self::Sop2 => SOP2,
            Self::Sopc => SOPC,
            Self::Sopk => SOPK,
            Self::Sopp => SOPP,
            Self::Vop1 => VOP1,
            Self::Vop2 => VOP2,
            Self::Vopc => VOPC,
            Self::Vop3 => Format::new(if processor.is_gcn() { 0x34 } else { 0x35 }, 26, 2, VOP3),
            Self::Vop3p if generation == Generation::Gfx12 => VOP3P_12,
            Self::Vop3p => Format::new(if processor.is_gcn() { 0x1a7 } else { 0x198 }, 23, 2, VOP3P),
            Self::Mfma => MFMA,
            Self::Vopd => VOPD,
            Self::Smem => by_generation(&[SMEM_9, SMEM_10, SMEM_11, SMEM_12]),
            Self::Ds => by_generation(&[DS_9, DS_10, DS_10, DS_10]),
            Self::Buffer => by_generation(&[BUFFER_9, BUFFER_10, BUFFER_11, BUFFER_12]),
            Self::Flat | Self::Global | Self::Scratch => match generation {
                Generation::Gfx8 | Generation::Gfx9 => FLAT_9.segment(self, 14),
                Generation::Gfx10 => FLAT_10.segment(self, 14),
                Generation::Gfx11 => FLAT_11.segment(self, 16),
                Generation::Gfx12 => FLAT_12.segment(self, 24),
            },
        }
    }
}
