//! The three helpers of the correctly rounded division sequence.
//!
//! `v_div_scale` moves the operands away from the ends of the exponent range, and says whether that changed their
//! quotient; `v_div_fmas` undoes the change in its last rounding; `v_div_fixup` settles the special cases.
//!
//! The manuals' pseudocode does not divide correctly as printed: it gives `v_div_fmas` one fixed factor, and scales
//! a huge denominator up. Here the directions are those that make the sequence exact, which the `divide` test
//! kernels check against the host.

use super::exact::scaled_fma;
use super::{Float, ldexp};

/// The power of two by which operands are scaled, and the exponent gap at which a quotient nears overflow.
fn limits<T: Float>() -> (i32, i32) {
    if T::FORMAT.bits == 64 { (128, 768) } else { (64, 96) }
}

/// Scales `operand`, which is either the denominator or the numerator.
pub(crate) fn div_scale<T: Float>(operand: T, denominator: T, numerator: T) -> (T, bool) {
    let (format, (scale, gap)) = (T::FORMAT, limits::<T>());
    let difference = format.exponent(numerator.raw()) - format.exponent(denominator.raw());
    if denominator.widen() == 0.0 || numerator.widen() == 0.0 {
        return (T::from_raw(format.default_nan()), difference.abs() >= gap);
    }
    let least_normal = format.decode(1 << format.fraction);
    let tiny_reciprocal = (1.0 / denominator.widen()).abs() < least_normal;
    // The manuals ask only whether it is denormal. Tests that were run on a GPU show the same gap as for a huge one.
    let tiny_quotient = difference <= -gap || (numerator.widen() / denominator.widen()).abs() < least_normal;
    let only = |which: T, scale| (if operand == which { ldexp(operand, scale) } else { operand }, true);
    let both = |scale| (ldexp(operand, scale), false);
    if difference >= gap {
        only(denominator, scale)
    } else if format.is_denormal(denominator.raw()) {
        both(scale)
    } else if tiny_reciprocal {
        if tiny_quotient { only(denominator, -scale) } else { both(-scale) }
    } else if tiny_quotient {
        only(numerator, scale)
    } else if format.exponent(numerator.raw()) <= if format.bits == 64 { 53 } else { 23 } {
        both(scale)
    } else {
        (operand, false)
    }
}

/// The last step: `c` is the quotient so far, so its size tells which way the operands were scaled.
pub(crate) fn div_fmas<T: Float>(a: T, b: T, c: T, scaled: bool) -> T {
    let scale = match (scaled, T::FORMAT.exponent(c.raw()) > T::FORMAT.bias()) {
        (false, _) => 0,
        (true, true) => limits::<T>().0,
        (true, false) => -limits::<T>().0,
    };
    T::from_raw(scaled_fma(T::FORMAT, [a.raw(), b.raw(), c.raw()], scale))
}

/// Gives `quotient` its sign, or replaces it where an operand is zero, infinite or NaN, or the result out of range.
pub(crate) fn div_fixup<T: Float>(quotient: T, denominator: T, numerator: T) -> T {
    let format = T::FORMAT;
    let (below, above) = (denominator.widen(), numerator.widen());
    if !below.is_finite() || !above.is_finite() || below == 0.0 || above == 0.0 {
        return T::narrow(above / below);
    }
    let gap = format.exponent(numerator.raw()) - format.exponent(denominator.raw());
    let magnitude = if gap < -(format.bias() + format.fraction as i32) {
        0
    } else if quotient.widen().is_finite() {
        quotient.raw() & !format.sign()
    } else {
        format.infinity()
    };
    T::from_raw(magnitude | (denominator.raw() ^ numerator.raw()) & format.sign())
}
