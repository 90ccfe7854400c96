//! Floating point: formats, the MODE register, and the operations that Rust lacks.

mod division;
mod exact;
mod functions;
mod small;

pub(crate) use division::{div_fixup, div_fmas, div_scale};
pub(crate) use exact::{Exact, narrow_toward_zero};
pub(crate) use functions::*;
pub(crate) use small::{Rounding, Small, scale_factor};

use half::{bf16, f16};

use crate::number::{Number, join, split};

/// A binary interchange format. Its numbers are handled as the low bits of a `u64`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Format {
    pub(crate) bits: u32,
    pub(crate) fraction: u32,
}

impl Format {
    pub(crate) const F16: Self = Self { bits: 16, fraction: 10 };
    pub(crate) const BF16: Self = Self { bits: 16, fraction: 7 };
    pub(crate) const F32: Self = Self { bits: 32, fraction: 23 };
    pub(crate) const F64: Self = Self { bits: 64, fraction: 52 };

    #[inline(always)]
    pub(crate) const fn sign(self) -> u64 {
        1 << (self.bits - 1)
    }

    #[inline(always)]
    pub(crate) const fn infinity(self) -> u64 {
        (self.sign() - 1) >> self.fraction << self.fraction
    }

    #[inline(always)]
    pub(crate) const fn quiet_bit(self) -> u64 {
        1 << (self.fraction - 1)
    }

    /// What an invalid operation gives.
    pub(crate) const fn default_nan(self) -> u64 {
        self.sign() | self.infinity() | self.quiet_bit()
    }

    pub(crate) const fn bias(self) -> i32 {
        (self.infinity() >> self.fraction >> 1) as i32
    }

    /// The biased exponent.
    pub(crate) const fn exponent(self, bits: u64) -> i32 {
        ((bits & self.infinity()) >> self.fraction) as i32
    }

    #[inline(always)]
    pub(crate) const fn is_nan(self, bits: u64) -> bool {
        if self.bits == 64 {
            f64::from_bits(bits).is_nan()
        } else {
            (bits as u32 & (self.sign() - 1) as u32) as i32 > self.infinity() as i32
        }
    }

    #[inline(always)]
    pub(crate) const fn is_signalling(self, bits: u64) -> bool {
        // In 32 bits, a host vector holds twice the lanes.
        let is_quiet =
            if self.bits == 64 { bits & self.quiet_bit() != 0 } else { bits as u32 & self.quiet_bit() as u32 != 0 };
        self.is_nan(bits) & !is_quiet
    }

    #[inline(always)]
    pub(crate) const fn is_denormal(self, bits: u64) -> bool {
        (bits & self.infinity() == 0) & (bits & (self.sign() - 1) != 0)
    }

    #[inline(always)]
    pub(crate) const fn flush(self, bits: u64) -> u64 {
        if bits & self.infinity() == 0 { bits & self.sign() } else { bits }
    }

    pub(crate) fn decode(self, bits: u64) -> f64 {
        match self {
            Self::F16 => f16::from_raw(bits).widen(),
            Self::BF16 => bf16::from_raw(bits).widen(),
            Self::F32 => f32::from_raw(bits).widen(),
            _ => f64::from_bits(bits),
        }
    }

    pub(crate) fn encode(self, number: f64) -> u64 {
        match self {
            Self::F16 => f16::narrow(number).raw(),
            Self::BF16 => bf16::narrow(number).raw(),
            Self::F32 => f32::narrow(number).raw(),
            _ => number.to_bits(),
        }
    }
}

/// A floating-point type of the hardware.
pub(crate) trait Float: Number + PartialOrd {
    const FORMAT: Format;

    /// The same number, exactly.
    fn widen(self) -> f64;

    /// The nearest number, with ties to even.
    fn narrow(number: f64) -> Self;

    #[inline(always)]
    fn raw(self) -> u64 {
        join(self.to_dwords())
    }

    #[inline(always)]
    fn from_raw(bits: u64) -> Self {
        Self::from_dwords(split(bits))
    }

    #[inline(always)]
    fn is_not_a_number(self) -> bool {
        Self::FORMAT.is_nan(self.raw())
    }

    /// Applies a function in double precision.
    #[inline(always)]
    fn through(self, function: impl Fn(f64) -> f64) -> Self {
        Self::narrow(function(self.widen()))
    }
}

impl Float for f64 {
    const FORMAT: Format = Format::F64;

    #[inline(always)]
    fn widen(self) -> f64 {
        self
    }

    #[inline(always)]
    fn narrow(number: f64) -> Self {
        number
    }
}

impl Float for f32 {
    const FORMAT: Format = Format::F32;

    #[inline(always)]
    fn widen(self) -> f64 {
        self.into()
    }

    #[inline(always)]
    fn narrow(number: f64) -> Self {
        number as f32
    }
}

impl Float for f16 {
    const FORMAT: Format = Format::F16;

    fn widen(self) -> f64 {
        self.to_f32().into()
    }

    fn narrow(number: f64) -> Self {
        Self::from_f32(rounded_to_odd(number))
    }
}

impl Float for bf16 {
    const FORMAT: Format = Format::BF16;

    fn widen(self) -> f64 {
        self.to_f32().into()
    }

    fn narrow(number: f64) -> Self {
        Self::from_f32(rounded_to_odd(number))
    }
}

/// A single-precision number that rounds to 16 bits as this one does.
fn rounded_to_odd(number: f64) -> f32 {
    let nearest = number as f32;
    let inexact = f64::from(nearest) != number && nearest.is_finite();
    let toward_zero = nearest.to_bits() - u32::from(inexact && f64::from(nearest).abs() > number.abs());
    f32::from_bits(toward_zero | u32::from(inexact))
}

/// The MODE register.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Mode(pub(crate) u32);

impl Mode {
    /// What LLVM assumes of compute code: round to nearest, keep denormals, DX10 clamp, IEEE.
    pub(crate) const DEFAULT: Self = Self(0x3f0);

    /// Single precision has the low two bits of each four-bit field, and the other formats the high two.
    #[inline(always)]
    fn field(self, first_bit: u32, format: Format) -> u32 {
        self.0 >> (first_bit + if format.bits == 32 { 0 } else { 2 }) & 3
    }

    /// 0 is to nearest, 1 up, 2 down, 3 toward zero.
    #[inline(always)]
    pub(crate) fn rounding(self, format: Format) -> u32 {
        self.field(0, format)
    }

    #[inline(always)]
    pub(crate) fn flushes_inputs(self, format: Format) -> bool {
        self.field(4, format) & 1 == 0
    }

    #[inline(always)]
    pub(crate) fn flushes_results(self, format: Format) -> bool {
        self.field(4, format) & 2 == 0
    }

    /// Whether every format rounds to nearest, and none but single precision flushes denormals.
    #[inline(always)]
    pub(crate) fn is_plain_beyond_single(self) -> bool {
        self.0 & 0xcf == 0xc0
    }

    #[inline(always)]
    pub(crate) fn keeps_denormals(self) -> bool {
        self.0 & 0xf0 == 0xf0
    }

    pub(crate) fn clamps_nan_to_zero(self) -> bool {
        self.0 & 1 << 8 != 0
    }

    /// `FP16_OVFL`: a result of 16 bits or fewer that overflows becomes the largest number.
    #[inline(always)]
    pub(crate) fn clamps_overflow(self) -> bool {
        self.0 & 1 << 23 != 0
    }

    pub(crate) fn is_ieee(self) -> bool {
        self.0 & 1 << 9 != 0
    }
}
