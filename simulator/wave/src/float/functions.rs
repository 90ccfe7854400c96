//! Floating-point operations that are the same in every format.

use std::f64::consts::TAU;

use super::Float;

/// `a * b + c` for half precision, in which double precision holds enough of the sum to round it once.
pub(crate) fn narrow_fma<T: Float>(a: f64, b: f64, c: f64) -> T {
    T::narrow(a.mul_add(b, c))
}

/// The lesser number, with -0 below +0. A quiet NaN is passed over, and a signalling one gives NaN.
#[inline(always)]
pub(crate) fn min<T: Float>(a: T, b: T) -> T {
    choose(a, b, a < b, a.raw() | b.raw())
}

/// The counterpart of [`min`].
#[inline(always)]
pub(crate) fn max<T: Float>(a: T, b: T) -> T {
    choose(a, b, a > b, a.raw() & b.raw())
}

#[inline(always)]
fn choose<T: Float>(a: T, b: T, prefer_a: bool, if_equal: u64) -> T {
    let format = T::FORMAT;
    if format.is_signalling(a.raw()) | format.is_signalling(b.raw()) {
        T::from_raw(format.default_nan())
    } else if prefer_a | b.is_not_a_number() {
        a
    } else if a == b {
        T::from_raw(if_equal)
    } else {
        b
    }
}

/// [`min`], or a NaN if either is one. The host has an instruction for nearly this.
#[inline(always)]
pub(crate) fn min_of_ordered(a: f32, b: f32) -> f32 {
    // The two choices differ only for zeros and NaNs, and a NaN stays one whatever bits are added to it.
    let (one, other) = (if a < b { a } else { b }, if b < a { b } else { a });
    f32::from_bits(one.to_bits() | other.to_bits())
}

/// The counterpart of [`min_of_ordered`].
#[inline(always)]
pub(crate) fn max_of_ordered(a: f32, b: f32) -> f32 {
    -min_of_ordered(-a, -b)
}

/// IEEE 754's `minimum`, which any NaN wins.
pub(crate) fn minimum<T: Float>(a: T, b: T) -> T {
    [a, b].into_iter().find(|number| number.is_not_a_number()).unwrap_or(min(a, b))
}

/// IEEE 754's `maximum`.
pub(crate) fn maximum<T: Float>(a: T, b: T) -> T {
    [a, b].into_iter().find(|number| number.is_not_a_number()).unwrap_or(max(a, b))
}

pub(crate) fn median<T: Float>(a: T, b: T, c: T) -> T {
    let greatest = max(max(a, b), c);
    if a.is_not_a_number() || b.is_not_a_number() || c.is_not_a_number() {
        min(min(a, b), c)
    } else if greatest == a {
        max(b, c)
    } else if greatest == b {
        max(a, c)
    } else {
        max(a, b)
    }
}

pub(crate) fn ldexp<T: Float>(number: T, exponent: i32) -> T {
    number.through(|number| libm::scalbn(number, exponent))
}

/// The fraction in `[0.5, 1)` with the number's sign, and the exponent. Infinities and NaNs keep exponent 0.
pub(crate) fn frexp<T: Float>(number: T) -> (T, i32) {
    let (fraction, exponent) = libm::frexp(number.widen());
    if number.widen().is_finite() { (T::narrow(fraction), exponent) } else { (number, 0) }
}

/// The distance up from the floor, which stays below one.
pub(crate) fn fract<T: Float>(number: T) -> T {
    let fraction = number.through(|number| number - number.floor());
    if fraction.widen() >= 1.0 { T::from_raw(fraction.raw() - 1) } else { fraction }
}

/// The sine of an angle in turns.
pub(crate) fn sin_turns(turns: f64) -> f64 {
    // Folding into a quarter turn keeps the zeros exact.
    let reduced = turns - turns.round_ties_even();
    let folded = if reduced.abs() > 0.25 { 0.5f64.copysign(reduced) - reduced } else { reduced };
    if turns == 0.0 { turns } else { libm::sin(folded * TAU) }
}

/// The cosine of an angle in turns.
pub(crate) fn cos_turns(turns: f64) -> f64 {
    sin_turns(0.25 - (turns - turns.round_ties_even()).abs())
}

/// Whether the number's class is in a `v_cmp_class` mask.
pub(crate) fn is_in_class<T: Float>(number: T, classes: u32) -> bool {
    let (format, bits) = (T::FORMAT, number.raw());
    let distance_from_zero = match bits & !format.sign() {
        0 => 0,
        _ if format.is_denormal(bits) => 1,
        magnitude if magnitude < format.infinity() => 2,
        _ => 3,
    };
    let class = match (format.is_nan(bits), bits & format.sign() != 0) {
        (true, _) => u32::from(!format.is_signalling(bits)),
        (false, true) => 5 - distance_from_zero,
        (false, false) => 6 + distance_from_zero,
    };
    classes >> class & 1 == 1
}

/// The first 1201 bits of the fraction of 2/π, highest first.
const TWO_OVER_PI: [u64; 19] = [
    0xa2f9_836e_4e44_1529,
    0xfc27_57d1_f534_ddc0,
    0xdb62_9599_3c43_9041,
    0xfe51_63ab_debb_c561,
    0xb724_6e3a_424d_d2e0,
    0x0649_2eea_09d1_921c,
    0xfe1d_eb1c_b129_a73e,
    0xe882_35f5_2ebb_4484,
    0xe99c_7026_b45f_7e41,
    0x3991_d639_8353_39f4,
    0x9c84_5f8b_bdf9_283b,
    0x1ff8_97ff_de05_980f,
    0xef2f_118b_5a0a_6d1f,
    0x6d36_7ecf_27cb_09b7,
    0x4f46_3f66_9e5f_ea2d,
    0x7527_bac7_ebe5_f17b,
    0x3d07_39f7_8a52_92ea,
    0x6bfb_5fb1_1f8d_5d08,
    0x5603_3046_fc7b_0000,
];

/// One 53-bit segment of 2/π, skipping the bits that only add whole turns to `angle` times it.
pub(crate) fn two_over_pi_segment(angle: f64, segment: u32) -> f64 {
    let exponent = f64::FORMAT.exponent(angle.to_bits());
    let skipped = (segment & 31) as i32 * 53 + (exponent - 1077).max(0);
    let word = |index: i32| u128::from(TWO_OVER_PI.get(index as usize).copied().unwrap_or(0));
    let window = (word(skipped / 64) << 64 | word(skipped / 64 + 1)) << (skipped % 64);
    libm::scalbn((window >> (128 - 53)) as f64, if exponent >= 1968 { 128 } else { 0 } - 53 - skipped)
}
