//! The floating-point formats of 16 bits and fewer, described by their fields.

use lanefuzz_isa::{Element, Processor};

/// Which bit patterns are not finite numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Specials {
    /// The top exponent holds infinity and the NaNs.
    Ieee,
    /// Only the pattern of all ones is NaN.
    TopIsNan,
    /// Minus zero is NaN, as on gfx942.
    MinusZeroIsNan,
    None,
}

/// A format whose numbers are all exact in single precision.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Small {
    exponent: u32,
    fraction: u32,
    bias: i32,
    specials: Specials,
}

/// How a number that lies between two of a format is rounded.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Rounding {
    NearestEven,
    /// Adds these bits as a fraction of the last place, and truncates.
    Stochastic(u32),
}

impl Small {
    pub(crate) const FP8: Self = Self { exponent: 4, fraction: 3, bias: 7, specials: Specials::TopIsNan };
    pub(crate) const BF8: Self = Self { exponent: 5, fraction: 2, bias: 15, specials: Specials::Ieee };
    /// A format for scales, whose eight bits leave no room for the sign.
    pub(crate) const E5M3: Self = Self { exponent: 5, fraction: 3, bias: 15, specials: Specials::TopIsNan };

    pub(crate) fn of(element: Element, processor: Processor) -> Option<Self> {
        let plain =
            |exponent, fraction, specials| Self { exponent, fraction, bias: (1 << (exponent - 1)) - 1, specials };
        let unsigned_zero = |usual: Self| Self { bias: usual.bias + 1, specials: Specials::MinusZeroIsNan, ..usual };
        let has_unsigned_zero = processor.base() == Processor::GFX942;
        Some(match element {
            Element::F16 => plain(5, 10, Specials::Ieee),
            Element::Bf16 => plain(8, 7, Specials::Ieee),
            Element::Fp8 if has_unsigned_zero => unsigned_zero(Self::FP8),
            Element::Bf8 if has_unsigned_zero => unsigned_zero(Self::BF8),
            Element::Fp8 => Self::FP8,
            Element::Bf8 => Self::BF8,
            Element::Fp6 => plain(2, 3, Specials::None),
            Element::Bf6 => plain(3, 2, Specials::None),
            Element::Fp4 => plain(2, 1, Specials::None),
            _ => return None,
        })
    }

    #[inline(always)]
    fn sign(self) -> u32 {
        1 << (self.exponent + self.fraction)
    }

    /// The magnitude of the largest finite number.
    #[inline(always)]
    fn largest(self) -> u32 {
        match self.specials {
            Specials::Ieee => self.sign() - (1 << self.fraction) - 1,
            Specials::TopIsNan => self.sign() - 2,
            Specials::MinusZeroIsNan | Specials::None => self.sign() - 1,
        }
    }

    /// The number in the low bits.
    #[inline(always)]
    pub(crate) fn decode(self, bits: u32) -> f32 {
        self.decoder()(bits)
    }

    /// The same for many numbers. All that depends on the format is worked out first, and the rest has no branch, so
    /// that the host decodes several lanes at once.
    #[inline(always)]
    pub(crate) fn decoder(self) -> impl Fn(u32) -> f32 {
        let (sign_bit, largest) = (self.sign(), self.largest());
        let sign_shift = 31 - self.exponent - self.fraction;
        let magnitude_shift = 23 - self.fraction;
        // In single precision the same fields give the number times a fixed power of two, denormals too.
        let rebias = f32::from_bits(((2 * 127 - self.bias) as u32) << 23);
        // A format that lacks one of these has bits for it that no number has.
        let infinity = if self.specials == Specials::Ieee { largest + 1 } else { u32::MAX };
        let other_nan = if self.specials == Specials::MinusZeroIsNan { sign_bit } else { u32::MAX };

        move |bits| {
            let mask = |condition: bool| u32::from(condition).wrapping_neg();
            let magnitude = bits & (sign_bit - 1);
            let sign = bits & sign_bit;
            let finite = (f32::from_bits(magnitude << magnitude_shift) * rebias).to_bits();

            let special = mask(magnitude > largest) | mask(sign | magnitude == other_nan);
            let special_bits = f32::NAN.to_bits() & (f32::INFINITY.to_bits() | !mask(magnitude == infinity));
            f32::from_bits(sign << sign_shift | special_bits & special | finite & !special)
        }
    }

    /// The smallest number that is not denormal.
    #[inline(always)]
    pub(crate) fn least_normal(self) -> f32 {
        self.decode(1 << self.fraction)
    }

    /// With `saturates`, a number that is too large becomes the largest, and not infinity or NaN.
    pub(crate) fn encode(self, number: f64, rounding: Rounding, saturates: bool) -> u32 {
        let sign = if number.is_sign_negative() { self.sign() } else { 0 };
        let magnitude = if number.is_finite() { self.round(number.abs(), rounding) } else { u64::MAX };
        let keeps_infinity = number.is_infinite() && self.sign() > u8::MAX.into();
        match self.specials {
            Specials::MinusZeroIsNan if magnitude == 0 => 0,
            _ if magnitude <= self.largest().into() => sign | magnitude as u32,
            Specials::None => sign | self.largest(),
            _ if saturates && !number.is_nan() && !keeps_infinity => sign | self.largest(),
            Specials::Ieee if number.is_nan() => sign | (self.largest() + 1) | 1 << (self.fraction - 1),
            Specials::Ieee | Specials::TopIsNan => sign | (self.largest() + 1),
            Specials::MinusZeroIsNan => self.sign(),
        }
    }

    /// The bits of a finite magnitude, as if the exponent had no upper end.
    fn round(self, magnitude: f64, rounding: Rounding) -> u64 {
        let exponent = ((magnitude.to_bits() >> 52) as i32 - 1023).max(1 - self.bias);
        let places = libm::scalbn(magnitude, self.fraction as i32 - exponent);
        let rounded = match rounding {
            Rounding::NearestEven => places.round_ties_even(),
            Rounding::Stochastic(random) => (places + libm::scalbn(random.into(), -32)).floor(),
        };
        // The leading one adds to the exponent's field, and so does a carry out of the fraction.
        (((exponent + self.bias - 1) as u64) << self.fraction) + rounded as u64
    }
}

/// The power of two that an eight-bit scale stands for.
pub(crate) fn scale_factor(exponent: u32) -> f64 {
    match exponent as u8 {
        u8::MAX => f64::NAN,
        exponent => libm::scalbn(1.0, i32::from(exponent) - 127),
    }
}
