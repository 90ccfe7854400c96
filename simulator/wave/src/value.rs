//! Values whose bits may be undefined, and where the undefined bits came from.

use std::fmt;

use lanefuzz_isa::Reg;

/// Some bits, and which of them are undefined. An undefined bit still holds 0 or 1, but nothing may rely on which.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Value<T> {
    /// The bits.
    pub bits: T,
    /// A 1 for each bit that is undefined.
    pub undefined: T,
}

/// The contents of a scalar register, or of one lane of a vector register.
pub type Word = Value<u32>;

/// The contents of a register pair, or a lane mask.
pub type Wide = Value<u64>;

macro_rules! value_methods {
    ($bits:ty) => {
        impl Value<$bits> {
            /// No bit is defined.
            pub const UNDEFINED: Self = Self { bits: 0, undefined: <$bits>::MAX };

            /// A wholly defined value.
            #[inline]
            pub const fn defined(bits: $bits) -> Self {
                Self { bits, undefined: 0 }
            }

            /// The bits, if all are defined.
            #[inline]
            pub const fn get(self) -> Option<$bits> {
                if self.undefined == 0 { Some(self.bits) } else { None }
            }

            /// Whether `other` defines every bit that `self` defines, and to the same value.
            #[inline]
            pub const fn is_refined_by(self, other: Self) -> bool {
                ((self.bits ^ other.bits) | other.undefined) & !self.undefined == 0
            }

            /// Applies a function that only moves, repeats or clears bits.
            #[inline]
            pub fn rearrange(self, moves: impl Fn($bits) -> $bits) -> Self {
                Self { bits: moves(self.bits), undefined: moves(self.undefined) }
            }

            /// Takes the bits under `mask` from `other`, and the rest from `self`.
            #[inline]
            pub const fn merge(self, other: Self, mask: $bits) -> Self {
                Self {
                    bits: self.bits & !mask | other.bits & mask,
                    undefined: self.undefined & !mask | other.undefined & mask,
                }
            }
        }

        /// Hexadecimal, with `?` for a digit that has an undefined bit.
        impl fmt::Display for Value<$bits> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("0x")?;
                (0..<$bits>::BITS).step_by(4).rev().try_for_each(|shift| match self.undefined >> shift & 15 {
                    0 => write!(f, "{:x}", self.bits >> shift & 15),
                    _ => f.write_str("?"),
                })
            }
        }
    };
}
value_methods!(u32);
value_methods!(u64);

impl Wide {
    /// Whether any bit is set, if the defined bits settle that.
    #[inline]
    pub(crate) const fn is_nonzero(self) -> Option<bool> {
        if self.bits & !self.undefined != 0 {
            Some(true)
        } else if self.undefined == 0 {
            Some(false)
        } else {
            None
        }
    }

    /// Joins two words.
    #[inline]
    pub const fn from_words(low: Word, high: Word) -> Self {
        Self {
            bits: low.bits as u64 | (high.bits as u64) << 32,
            undefined: low.undefined as u64 | (high.undefined as u64) << 32,
        }
    }

    /// Bits 0 to 31.
    #[inline]
    pub const fn low(self) -> Word {
        Word { bits: self.bits as u32, undefined: self.undefined as u32 }
    }

    /// Bits 32 to 63.
    #[inline]
    pub const fn high(self) -> Word {
        Word { bits: (self.bits >> 32) as u32, undefined: (self.undefined >> 32) as u32 }
    }
}

impl From<Word> for Wide {
    #[inline]
    fn from(word: Word) -> Self {
        Self::from_words(word, Word::defined(0))
    }
}

/// Names an instruction in an [`Origin`], by a number of the caller's choice.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Site(pub u32);

/// Where undefined bits came from.
///
/// A register or scratch slot remembers one origin: that of the last undefined bits written to any of its lanes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Origin {
    /// Not recorded.
    #[default]
    Unknown,
    /// This register was read before anything wrote it.
    Unwritten(Reg),
    /// This register was declared dead, by a marker or a call.
    Clobbered(Reg),
    /// Scratch at this per-lane offset was read before anything wrote it.
    Scratch(u32),
    /// LDS held undefined bytes at this address.
    Lds(u32),
    /// Global memory held undefined bytes at this address.
    Global(u64),
    /// This instruction's result is not specified.
    Instruction(Site),
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unknown => f.write_str("an unrecorded source"),
            Self::Unwritten(reg) => write!(f, "{reg}, which was never written"),
            Self::Clobbered(reg) => write!(f, "{reg}, which was clobbered"),
            Self::Scratch(offset) => write!(f, "scratch offset {offset}, which was never written"),
            Self::Lds(address) => write!(f, "undefined bytes at LDS address {address}"),
            Self::Global(address) => write!(f, "undefined bytes at address {address:#x}"),
            Self::Instruction(site) => write!(f, "the unspecified result of instruction {}", site.0),
        }
    }
}
