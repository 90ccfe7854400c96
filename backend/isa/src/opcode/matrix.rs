//! The shape and the formats of a matrix instruction, which its name spells.

use crate::{Inst, Processor, Role, Unit, WaveSize};

/// The format of one number in a matrix, or at either end of a conversion.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Element {
    /// Double precision.
    F64,
    /// Single precision.
    F32,
    /// Single precision, of which ten bits of the fraction count.
    Xf32,
    /// Half precision.
    F16,
    /// The high half of single precision.
    Bf16,
    /// Four bits of exponent and three of fraction.
    Fp8,
    /// Five bits of exponent and two of fraction.
    Bf8,
    /// Two bits of exponent and three of fraction.
    Fp6,
    /// Three bits of exponent and two of fraction.
    Bf6,
    /// Two bits of exponent and one of fraction.
    Fp4,
    /// An integer of this many bits, in two's complement.
    Signed(u8),
    /// An integer of this many bits.
    Unsigned(u8),
}

impl Element {
    /// The format that a word of an operation's name stands for, such as `BF16`.
    pub fn from_name(word: &str) -> Option<Self> {
        Some(match word {
            "F64" => Self::F64,
            "F32" => Self::F32,
            "XF32" => Self::Xf32,
            "F16" => Self::F16,
            "BF16" => Self::Bf16,
            "FP8" => Self::Fp8,
            "BF8" => Self::Bf8,
            "FP6" => Self::Fp6,
            "BF6" => Self::Bf6,
            "FP4" => Self::Fp4,
            "I32" => Self::Signed(32),
            "I8" => Self::Signed(8),
            "IU8" => Self::Unsigned(8),
            "IU4" => Self::Unsigned(4),
            _ => return None,
        })
    }

    /// The width.
    pub const fn bits(self) -> u32 {
        match self {
            Self::F64 => 64,
            Self::F32 | Self::Xf32 => 32,
            Self::F16 | Self::Bf16 => 16,
            Self::Fp8 | Self::Bf8 => 8,
            Self::Fp6 | Self::Bf6 => 6,
            Self::Fp4 => 4,
            Self::Signed(bits) | Self::Unsigned(bits) => bits as u32,
        }
    }
}

/// What a matrix instruction computes: `D = A B + C` for each of its blocks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Matrix {
    /// The rows and the columns of the result, which is square.
    pub size: u32,
    /// The columns of A and the rows of B.
    pub depth: u32,
    /// How many products it computes at once.
    pub blocks: u32,
    /// The formats of A and B.
    pub factors: [Element; 2],
    /// The format of C and D.
    pub result: Element,
    /// Whether two of every four elements in a row of A are zero, and are not stored. C is then in D's registers.
    pub is_sparse: bool,
    /// Whether runs of elements along the depth have a scale each.
    pub is_scaled: bool,
    /// How long those runs are.
    pub scaled_run: u32,
}

/// The formats that `cbsz` and `blgp` choose in an `f8f6f4` operation.
const MIXED_FORMATS: [Element; 5] = [Element::Fp8, Element::Bf8, Element::Fp6, Element::Bf6, Element::Fp4];

impl Inst {
    /// What it computes, if it is a matrix instruction.
    pub fn product(&self) -> Option<Matrix> {
        if self.opcode.unit() != Unit::Matrix {
            return None;
        }
        // As in `V_MFMA_SCALE_F32_32X32X8BF16_1K`.
        let (family, rest) = self.op().name().strip_prefix("V_")?.split_once('_')?;
        let unscaled = rest.strip_prefix("SCALE_").or(rest.strip_prefix("SCALE16_"));
        let (result, rest) = unscaled.unwrap_or(rest).split_once('_')?;
        let (size, rest) = rest.split_once('X')?;
        let rest = rest.split_once('X')?.1;
        let (depth, formats) = rest.split_at(rest.find(|letter: char| !letter.is_ascii_digit())?);

        let size: u32 = size.parse().ok()?;
        let result = Element::from_name(result)?;
        let result_bits = self.opcode.type_of(Role::Dst)?.dwords(WaveSize::W64) * 32 * 64;
        Some(Matrix {
            size,
            depth: depth.parse().ok()?,
            blocks: if family == "MFMA" { result_bits / (size * size * result.bits()) } else { 1 },
            factors: self.factor_formats(formats.trim_start_matches('_'))?,
            result,
            is_sparse: matches!(family, "SMFMAC" | "SWMMAC"),
            is_scaled: unscaled.is_some(),
            scaled_run: if self.op().name().contains("SCALE16") { 16 } else { 32 },
        })
    }

    fn factor_formats(&self, words: &str) -> Option<[Element; 2]> {
        if words.starts_with("F8F6F4") {
            let chosen = |control: u8| MIXED_FORMATS.get(usize::from(control)).copied();
            return Some([chosen(self.matrix.cbsz)?, chosen(self.matrix.blgp)?]);
        }
        let mut named = words.split('_').map_while(Element::from_name);
        let first = named.next()?;
        let with_sign = |format, slot: u8| match format {
            Element::Unsigned(bits) if self.neg >> slot & 1 != 0 => Element::Signed(bits),
            _ => format,
        };
        Some([with_sign(first, 0), with_sign(named.next().unwrap_or(first), 1)])
    }
}

impl Matrix {
    /// How long an MFMA holds the matrix unit, in passes of four clocks.
    pub fn passes(&self, processor: Processor) -> u32 {
        let is_gfx950 = processor.base() == Processor::GFX950;
        match (self.result, self.size) {
            (Element::F64, 4) => 4,
            (Element::F64, _) if is_gfx950 => 16,
            (Element::F64, _) => 8,
            (_, 4) => 2,
            _ if processor.is_gfx94x() && self.has_double_rate() => self.size / 4,
            _ => self.size / 2,
        }
    }

    /// From gfx942, a single block of narrow factors takes half the passes, unless it has eight-bit ones in `f8f6f4`.
    fn has_double_rate(&self) -> bool {
        let is_mixed = !self.is_sparse && self.size * self.depth == 2048;
        let has_bytes = self.factors.iter().any(|format| format.bits() == 8);
        self.blocks == 1 && self.factors[0] != Element::F32 && !(is_mixed && has_bytes)
    }
}
