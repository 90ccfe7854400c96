//! Lets an instruction's arithmetic be written once, as a closure on ordinary Rust numbers.
//!
//! The closure's types say how wide each operand is and whether it is floating-point. The loops over lanes, the
//! modifiers and the tracking of undefined bits are derived from them.

use half::{bf16, f16};

use crate::float::Format;

/// The most operands that a closure takes.
pub(crate) const MAX_OPERANDS: usize = 4;

/// The type of an operand or result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Absent,
    /// One bit: a lane's bit of a mask, or SCC.
    Flag,
    B16,
    B32,
    B64,
    F16,
    Bf16,
    F32,
    F64,
}

impl Kind {
    pub(crate) const fn bits(self) -> u32 {
        match self {
            Self::Absent => 0,
            Self::Flag => 1,
            Self::B16 | Self::F16 | Self::Bf16 => 16,
            Self::B32 | Self::F32 => 32,
            Self::B64 | Self::F64 => 64,
        }
    }

    pub(crate) const fn mask(self) -> u64 {
        if self.bits() == 0 { 0 } else { u64::MAX >> (64 - self.bits()) }
    }

    pub(crate) const fn dwords(self) -> usize {
        self.bits().div_ceil(32) as usize
    }

    pub(crate) const fn format(self) -> Option<Format> {
        match self {
            Self::F16 => Some(Format::F16),
            Self::Bf16 => Some(Format::BF16),
            Self::F32 => Some(Format::F32),
            Self::F64 => Some(Format::F64),
            _ => None,
        }
    }
}

/// A low and a high dword.
pub(crate) type Dwords = [u32; 2];

#[inline(always)]
pub(crate) fn join([low, high]: Dwords) -> u64 {
    u64::from(low) | u64::from(high) << 32
}

#[inline(always)]
pub(crate) fn split(bits: u64) -> Dwords {
    [bits as u32, (bits >> 32) as u32]
}

/// A Rust type that a closure can take.
pub(crate) trait Number: Copy {
    const KIND: Kind;

    fn from_dwords(dwords: Dwords) -> Self;

    fn to_dwords(self) -> Dwords;
}

macro_rules! numbers {
    ($($number:ty: $kind:ident, $from:expr, $to:expr;)*) => {$(
        impl Number for $number {
            const KIND: Kind = Kind::$kind;

            #[inline(always)]
            fn from_dwords(dwords: Dwords) -> Self {
                ($from)(dwords)
            }

            #[inline(always)]
            fn to_dwords(self) -> Dwords {
                ($to)(self)
            }
        }
    )*};
}

numbers! {
    bool: Flag, |[low, _]: Dwords| low & 1 != 0, |flag| [u32::from(flag), 0];
    u16: B16, |[low, _]: Dwords| low as u16, |bits| [u32::from(bits), 0];
    i16: B16, |[low, _]: Dwords| low as i16, |bits| [u32::from(bits as u16), 0];
    u32: B32, |[low, _]: Dwords| low, |bits| [bits, 0];
    i32: B32, |[low, _]: Dwords| low as i32, |bits| [bits as u32, 0];
    u64: B64, join, split;
    i64: B64, |dwords| join(dwords) as i64, |bits| split(bits as u64);
    f16: F16, |[low, _]: Dwords| f16::from_bits(low as u16), |number: f16| [u32::from(number.to_bits()), 0];
    bf16: Bf16, |[low, _]: Dwords| bf16::from_bits(low as u16), |number: bf16| [u32::from(number.to_bits()), 0];
    f32: F32, |[low, _]: Dwords| f32::from_bits(low), |number: f32| [number.to_bits(), 0];
    f64: F64, |dwords| f64::from_bits(join(dwords)), |number: f64| split(number.to_bits());
}

/// What a closure can return: a number, a flag, or a number and a flag.
pub(crate) trait Answer {
    const KIND: Kind;
    const HAS_FLAG: bool;

    fn parts(self) -> (Dwords, bool);
}

impl<T: Number> Answer for T {
    const KIND: Kind = if Self::HAS_FLAG { Kind::Absent } else { <T as Number>::KIND };
    const HAS_FLAG: bool = matches!(<T as Number>::KIND, Kind::Flag);

    #[inline(always)]
    fn parts(self) -> (Dwords, bool) {
        let dwords = self.to_dwords();
        if Self::HAS_FLAG { ([0; 2], dwords[0] != 0) } else { (dwords, false) }
    }
}

impl<T: Number> Answer for (T, bool) {
    const KIND: Kind = <T as Number>::KIND;
    const HAS_FLAG: bool = true;

    #[inline(always)]
    fn parts(self) -> (Dwords, bool) {
        (self.0.to_dwords(), self.1)
    }
}

/// The types that a closure takes and returns.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Signature {
    pub(crate) operands: [Kind; MAX_OPERANDS],
    pub(crate) result: Kind,
    pub(crate) has_flag: bool,
}

impl Signature {
    pub(crate) fn of<Operands, F: Arithmetic<Operands>>(_: &F) -> Self {
        F::SIGNATURE
    }

    pub(crate) const fn arity(&self) -> usize {
        let mut count = 0;
        while count < MAX_OPERANDS && !matches!(self.operands[count], Kind::Absent) {
            count += 1;
        }
        count
    }

    pub(crate) const fn has_floats(&self) -> bool {
        self.result.format().is_some() || self.operands[0].format().is_some()
    }
}

/// A closure of one to four [`Number`]s.
pub(crate) trait Arithmetic<Operands> {
    const SIGNATURE: Signature;

    fn apply(&self, operands: [Dwords; MAX_OPERANDS]) -> (Dwords, bool);
}

macro_rules! arithmetic {
    ($($operand:ident $position:literal),*) => {
        impl<F: Fn($($operand),*) -> R, R: Answer, $($operand: Number),*> Arithmetic<($($operand,)*)> for F {
            const SIGNATURE: Signature = {
                let mut operands = [Kind::Absent; MAX_OPERANDS];
                $(operands[$position] = <$operand as Number>::KIND;)*
                Signature { operands, result: R::KIND, has_flag: R::HAS_FLAG }
            };

            #[inline(always)]
            fn apply(&self, operands: [Dwords; MAX_OPERANDS]) -> (Dwords, bool) {
                self($($operand::from_dwords(operands[$position])),*).parts()
            }
        }
    };
}
arithmetic!(A 0);
arithmetic!(A 0, B 1);
arithmetic!(A 0, B 1, C 2);
arithmetic!(A 0, B 1, C 2, D 3);
