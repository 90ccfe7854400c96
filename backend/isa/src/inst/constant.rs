//! Inline constants and literals.

use crate::Type;

const ZERO_CODE: u16 = 128;
const LAST_POSITIVE_CODE: u16 = 192;
const LAST_NEGATIVE_CODE: u16 = 208;
const FIRST_FLOAT_CODE: u16 = 240;

/// 0.5, -0.5, 1, -1, 2, -2, 4, -4 and 1/2π at each precision.
const HALVES: [u64; 9] = [0x3800, 0xb800, 0x3c00, 0xbc00, 0x4000, 0xc000, 0x4400, 0xc400, 0x3118];
const BFLOATS: [u64; 9] = [0x3f00, 0xbf00, 0x3f80, 0xbf80, 0x4000, 0xc000, 0x4080, 0xc080, 0x3e22];
const SINGLES: [u64; 9] = [
    0x3f00_0000,
    0xbf00_0000,
    0x3f80_0000,
    0xbf80_0000,
    0x4000_0000,
    0xc000_0000,
    0x4080_0000,
    0xc080_0000,
    0x3e22_f983,
];
const DOUBLES: [u64; 9] = [
    0x3fe0 << 48,
    0xbfe0 << 48,
    0x3ff0 << 48,
    0xbff0 << 48,
    0x4000 << 48,
    0xc000 << 48,
    0x4010 << 48,
    0xc010 << 48,
    0x3fc4_5f30_6dc9_c882,
];

impl Type {
    /// The width of a constant of this type.
    pub(crate) const fn constant_bits(self) -> u32 {
        match self {
            Self::B16 | Self::F16 | Self::Bf16 => 16,
            Self::B64 | Self::I64 | Self::F64 | Self::Mask => 64,
            _ => 32,
        }
    }

    /// The bits that an operand of this type reads for an immediate in MIR, if it is no wider than the operand.
    pub fn constant(self, immediate: i64) -> Option<u64> {
        let unused = 64 - self.constant_bits();
        let bits = (immediate as u64) << unused >> unused;
        (bits == immediate as u64 || immediate << unused >> unused == immediate).then_some(bits)
    }

    /// Whether these bits are one of the floating-point inline constants of this type.
    pub fn has_inline_float(self, bits: u64) -> bool {
        self.inline_floats().contains(&bits)
    }

    fn inline_floats(self) -> &'static [u64] {
        match self {
            Self::B16 => &[],
            Self::F16 | Self::PackedF16 => &HALVES,
            Self::Bf16 | Self::PackedBf16 => &BFLOATS,
            _ if self.constant_bits() == 64 => &DOUBLES,
            _ => &SINGLES,
        }
    }
}

/// The operand code of an inline constant with these bits.
pub(crate) fn inline_code(bits: u64, ty: Type) -> Option<u16> {
    let unused = 64 - ty.constant_bits();
    match (bits << unused) as i64 >> unused {
        _ if bits << unused >> unused != bits => None,
        number @ 0..=64 => Some(ZERO_CODE + number as u16),
        number @ -16..0 => Some(LAST_POSITIVE_CODE + number.unsigned_abs() as u16),
        _ => ty.inline_floats().iter().position(|&float| float == bits).map(|index| FIRST_FLOAT_CODE + index as u16),
    }
}

/// The bits of the inline constant with this operand code.
pub(crate) fn inline_value(code: u16, ty: Type) -> Option<u64> {
    match code {
        ZERO_CODE..=LAST_POSITIVE_CODE => Some(u64::from(code - ZERO_CODE)),
        _ if (LAST_POSITIVE_CODE..=LAST_NEGATIVE_CODE).contains(&code) => {
            ty.constant(-i64::from(code - LAST_POSITIVE_CODE))
        }
        _ => {
            let index = usize::from(code.checked_sub(FIRST_FLOAT_CODE)?);
            // A 16-bit integer operand reads the low half of the single-precision constant.
            if ty == Type::B16 {
                SINGLES.get(index).map(|bits| bits & 0xffff)
            } else {
                ty.inline_floats().get(index).copied()
            }
        }
    }
}

/// The literal that an operand reads as these bits.
pub(crate) fn literal_bits(bits: u64, ty: Type) -> Option<u32> {
    let literal = if ty == Type::F64 { bits >> 32 } else { bits } as u32;
    (literal_value(literal, ty) == bits).then_some(literal)
}

/// The bits that an operand reads from this literal.
pub(crate) fn literal_value(literal: u32, ty: Type) -> u64 {
    match ty {
        Type::F64 => u64::from(literal) << 32,
        Type::I64 => literal as i32 as u64,
        _ => literal.into(),
    }
}
