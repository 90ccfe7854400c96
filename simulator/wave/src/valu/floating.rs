//! The arithmetic of each floating-point operation and conversion, rounded to nearest.
//!
//! Modes, modifiers and NaN results are settled around it, by the general path. Reciprocals, roots, logarithms,
//! exponentials and sines are as exact as the format allows, where the hardware's are within one unit in the last
//! place.

use half::{bf16, f16};
use lanefuzz_isa::Op;

use super::packed::half_dot;
use super::semantics::Denormals::{Flushed, Kept};
use super::semantics::{Semantics, common, frequent, rare};
use crate::bits::pack;
use crate::float::*;
use crate::rule::{BITWISE, BY_HALVES, MONOTONIC, STRICT};

pub(super) fn semantics(op: Op) -> Option<Semantics> {
    let families = [arithmetic, bfloats, rounding, transcendental, conversions, packing, graphics];
    families.into_iter().find_map(|family| family(op)).or_else(|| ordering(op).map(Semantics::selecting_number))
}

fn arithmetic(op: Op) -> Option<Semantics> {
    Some(match op {
        Op::V_ADD_F16 | Op::S_ADD_F16 => rare!(STRICT, |a: f16, b: f16| a + b).rounding(Exact::Add),
        Op::V_ADD_F32 | Op::S_ADD_F32 => frequent!(STRICT, |a: f32, b: f32| a + b).rounding(Exact::Add),
        Op::V_ADD_F64 => common!(STRICT, |a: f64, b: f64| a + b).rounding(Exact::Add),
        Op::V_SUB_F16 | Op::S_SUB_F16 => rare!(STRICT, |a: f16, b: f16| a - b).rounding(Exact::Subtract),
        Op::V_SUB_F32 | Op::S_SUB_F32 => frequent!(STRICT, |a: f32, b: f32| a - b).rounding(Exact::Subtract),
        Op::V_SUBREV_F16 => rare!(STRICT, |a: f16, b: f16| b - a).rounding(Exact::SubtractReversed),
        Op::V_SUBREV_F32 => common!(STRICT, |a: f32, b: f32| b - a).rounding(Exact::SubtractReversed),
        Op::V_MUL_F16 | Op::S_MUL_F16 => rare!(STRICT, |a: f16, b: f16| a * b).rounding(Exact::Multiply),
        Op::V_MUL_F32 | Op::S_MUL_F32 => frequent!(STRICT, |a: f32, b: f32| a * b).rounding(Exact::Multiply),
        Op::V_MUL_F64 => common!(STRICT, |a: f64, b: f64| a * b).rounding(Exact::Multiply),
        Op::V_MUL_LEGACY_F32 => rare!(STRICT, |a: f32, b: f32| if a == 0.0 || b == 0.0 { 0.0 } else { a * b }),
        Op::V_FMA_F16 | Op::V_FMAC_F16 | Op::V_FMAAK_F16 | Op::V_FMAMK_F16 | Op::S_FMAC_F16 => {
            rare!(STRICT, |a: f16, b: f16, c: f16| narrow_fma::<f16>(a.widen(), b.widen(), c.widen()))
                .rounding(Exact::Fma)
        }
        Op::V_FMA_F32
        | Op::V_FMAC_F32
        | Op::V_FMAAK_F32
        | Op::V_FMAMK_F32
        | Op::V_FMA_MIX_F32
        | Op::V_FMA_MIX_F32_BF16
        | Op::S_FMAC_F32
        | Op::S_FMAAK_F32
        | Op::S_FMAMK_F32 => frequent!(STRICT, f32::mul_add).rounding(Exact::Fma),
        Op::V_FMA_F64 | Op::V_FMAC_F64 | Op::V_FMAAK_F64 | Op::V_FMAMK_F64 => {
            frequent!(STRICT, f64::mul_add).rounding(Exact::Fma)
        }
        Op::V_FMA_LEGACY_F32 | Op::V_FMAC_LEGACY_F32 => {
            rare!(STRICT, |a: f32, b: f32, c: f32| if a == 0.0 || b == 0.0 { c } else { a.mul_add(b, c) })
        }
        Op::V_FMA_MIXLO_F16 | Op::V_FMA_MIXHI_F16 | Op::V_FMA_MIX_F16 => {
            rare!(STRICT, |a: f32, b: f32, c: f32| f16::from_f32(a.mul_add(b, c))).rounding(Exact::Fma)
        }
        Op::V_MAD_F16 | Op::V_MAC_F16 | Op::V_MADAK_F16 | Op::V_MADMK_F16 => {
            rare!(STRICT, |a: f16, b: f16, c: f16| flushed(a * b) + c).rounding(Exact::Mad).denormals(Flushed)
        }
        Op::V_MAD_F32 | Op::V_MAC_F32 | Op::V_MADAK_F32 | Op::V_MADMK_F32 | Op::V_MAD_MIX_F32 => {
            common!(STRICT, |a: f32, b: f32, c: f32| flushed(a * b) + c).rounding(Exact::Mad).denormals(Flushed)
        }
        Op::V_MAD_MIXLO_F16 | Op::V_MAD_MIXHI_F16 => {
            rare!(STRICT, |a: f32, b: f32, c: f32| f16::from_f32(flushed(a * b) + c))
        }
        Op::V_MAD_LEGACY_F32 | Op::V_MAC_LEGACY_F32 => {
            rare!(STRICT, |a: f32, b: f32, c: f32| c + if a == 0.0 || b == 0.0 { 0.0 } else { flushed(a * b) })
                .denormals(Flushed)
        }
        Op::V_DOT2_F32_BF16 | Op::V_DOT2C_F32_BF16 => rare!(STRICT, |a: u32, b: u32, c: f32, controls: u32| {
            half_dot(|bits| bf16::from_bits(bits).to_f64(), [a, b], c.into(), controls) as f32
        }),
        Op::V_DOT2_F16_F16 => rare!(STRICT, |a: u32, b: u32, c: f16, controls: u32| {
            f16::narrow(half_dot(|bits| f16::from_bits(bits).widen(), [a, b], c.widen(), controls))
        }),
        Op::V_DOT2_BF16_BF16 => rare!(STRICT, |a: u32, b: u32, c: u16, controls: u32| {
            let decode = |bits| bf16::from_bits(bits).to_f64();
            let sum = half_dot(decode, [a, b], decode(c), controls);
            if sum.is_nan() { bf16::NAN } else { bf16::from_f64(sum) }.to_bits()
        }),
        Op::V_DOT4_F32_FP8_FP8 => {
            rare!(STRICT, |a: u32, b: u32, c: f32| byte_dot([(Small::FP8, a), (Small::FP8, b)], c))
        }
        Op::V_DOT4_F32_FP8_BF8 => {
            rare!(STRICT, |a: u32, b: u32, c: f32| byte_dot([(Small::FP8, a), (Small::BF8, b)], c))
        }
        Op::V_DOT4_F32_BF8_FP8 => {
            rare!(STRICT, |a: u32, b: u32, c: f32| byte_dot([(Small::BF8, a), (Small::FP8, b)], c))
        }
        Op::V_DOT4_F32_BF8_BF8 => {
            rare!(STRICT, |a: u32, b: u32, c: f32| byte_dot([(Small::BF8, a), (Small::BF8, b)], c))
        }
        Op::V_DOT2_F32_F16 | Op::V_DOT2C_F32_F16 => rare!(STRICT, |a: u32, b: u32, c: f32, controls: u32| {
            half_dot(|bits| f16::from_bits(bits).widen(), [a, b], c.into(), controls) as f32
        }),
        Op::V_LDEXP_F16 => rare!(STRICT, |a: f16, exponent: i16| ldexp(a, exponent.into())).rounding(Exact::Ldexp),
        Op::V_LDEXP_F32 => rare!(STRICT, ldexp::<f32>).rounding(Exact::Ldexp),
        Op::V_LDEXP_F64 => rare!(STRICT, ldexp::<f64>).rounding(Exact::Ldexp),
        Op::V_DIV_SCALE_F32 => rare!(STRICT, div_scale::<f32>),
        Op::V_DIV_SCALE_F64 => rare!(STRICT, div_scale::<f64>),
        Op::V_DIV_FMAS_F32 => rare!(STRICT, div_fmas::<f32>).denormals(Kept),
        Op::V_DIV_FMAS_F64 => rare!(STRICT, div_fmas::<f64>).denormals(Kept),
        Op::V_DIV_FIXUP_F16 => rare!(STRICT, div_fixup::<f16>),
        Op::V_DIV_FIXUP_F32 => rare!(STRICT, div_fixup::<f32>),
        Op::V_DIV_FIXUP_F64 => rare!(STRICT, div_fixup::<f64>),
        _ => return None,
    })
}

/// The manual gives MODE no say over these, so they round to nearest and keep denormals.
fn bfloats(op: Op) -> Option<Semantics> {
    let semantics = match op {
        Op::V_PK_ADD_BF16 => rare!(STRICT, |a: bf16, b: bf16| narrow_fma::<bf16>(a.widen(), 1.0, b.widen())),
        Op::V_PK_MUL_BF16 => rare!(STRICT, |a: bf16, b: bf16| bf16::narrow(a.widen() * b.widen())),
        Op::V_PK_FMA_BF16 => {
            rare!(STRICT, |a: bf16, b: bf16, c: bf16| narrow_fma::<bf16>(a.widen(), b.widen(), c.widen()))
        }
        Op::V_FMA_MIXLO_BF16 | Op::V_FMA_MIXHI_BF16 | Op::V_FMA_MIX_BF16 => {
            rare!(STRICT, |a: f32, b: f32, c: f32| bf16::from_f32(a.mul_add(b, c)))
        }
        Op::V_PK_MIN_NUM_BF16 => rare!(STRICT, min::<bf16>).selecting_number(),
        Op::V_PK_MAX_NUM_BF16 => rare!(STRICT, max::<bf16>).selecting_number(),
        Op::V_RCP_BF16 => rare!(STRICT, |a: bf16| a.through(f64::recip)),
        Op::V_SQRT_BF16 => rare!(STRICT, |a: bf16| a.through(f64::sqrt)),
        Op::V_RSQ_BF16 => rare!(STRICT, |a: bf16| a.through(|a| a.sqrt().recip())),
        Op::V_EXP_BF16 => rare!(STRICT, |a: bf16| a.through(libm::exp2)),
        Op::V_LOG_BF16 => rare!(STRICT, |a: bf16| a.through(libm::log2)),
        Op::V_SIN_BF16 => rare!(STRICT, |a: bf16| a.through(sin_turns)),
        Op::V_COS_BF16 => rare!(STRICT, |a: bf16| a.through(cos_turns)),
        Op::V_TANH_BF16 => rare!(STRICT, |a: bf16| a.through(libm::tanh)),
        _ => return None,
    };
    Some(semantics.denormals(Kept))
}

fn byte_dot(factors: [(Small, u32); 2], addend: f32) -> f32 {
    let product =
        |byte: u32| factors.iter().map(|(format, bits)| f64::from(format.decode(bits >> (8 * byte)))).product::<f64>();
    ((0..4).map(product).sum::<f64>() + f64::from(addend)) as f32
}

/// The operations for cube maps and lighting.
fn graphics(op: Op) -> Option<Semantics> {
    Some(match op {
        Op::V_CUBEID_F32 => rare!(STRICT, |x: f32, y: f32, z: f32| cube_face(x, y, z)[0]),
        Op::V_CUBESC_F32 => rare!(STRICT, |x: f32, y: f32, z: f32| cube_face(x, y, z)[1]),
        Op::V_CUBETC_F32 => rare!(STRICT, |x: f32, y: f32, z: f32| cube_face(x, y, z)[2]),
        Op::V_CUBEMA_F32 => rare!(STRICT, |x: f32, y: f32, z: f32| 2.0 * cube_face(x, y, z)[3]),
        Op::V_MULLIT_F32 => rare!(STRICT, |a: f32, b: f32, c: f32| match b > f32::MIN && c > 0.0 {
            true if a == 0.0 || b == 0.0 => 0.0,
            true => a * b,
            false => f32::MIN,
        }),
        _ => return None,
    })
}

/// The face that a direction points at, the two coordinates on it, and the direction's part along its axis.
fn cube_face(x: f32, y: f32, z: f32) -> [f32; 4] {
    if z.abs() >= x.abs() && z.abs() >= y.abs() {
        if z < 0.0 { [5.0, -x, -y, z] } else { [4.0, x, -y, z] }
    } else if y.abs() >= x.abs() {
        if y < 0.0 { [3.0, x, -z, y] } else { [2.0, x, z, y] }
    } else if x < 0.0 {
        [1.0, z, -y, x]
    } else {
        [0.0, -z, -y, x]
    }
}

#[inline(always)]
fn flushed<T: Float>(number: T) -> T {
    T::from_raw(T::FORMAT.flush(number.raw()))
}

fn ordering(op: Op) -> Option<Semantics> {
    Some(match op {
        Op::V_MIN_F16 | Op::S_MIN_F16 => rare!(STRICT, min::<f16>),
        Op::V_MIN_F32 | Op::S_MIN_F32 => rare!(STRICT, min::<f32>).quickly(frequent!(STRICT, min_of_ordered)),
        Op::V_MIN_F64 | Op::V_MIN_NUM_F64 => rare!(STRICT, min::<f64>),
        Op::V_MAX_F16 | Op::S_MAX_F16 => rare!(STRICT, max::<f16>),
        Op::V_MAX_F32 | Op::S_MAX_F32 => rare!(STRICT, max::<f32>).quickly(frequent!(STRICT, max_of_ordered)),
        Op::V_MAX_F64 | Op::V_MAX_NUM_F64 => rare!(STRICT, max::<f64>),
        Op::V_MIN3_F16 => rare!(STRICT, |a: f16, b: f16, c: f16| min(min(a, b), c)),
        Op::V_MIN3_F32 => rare!(STRICT, |a: f32, b: f32, c: f32| min(min(a, b), c)),
        Op::V_MAX3_F16 => rare!(STRICT, |a: f16, b: f16, c: f16| max(max(a, b), c)),
        Op::V_MAX3_F32 => rare!(STRICT, |a: f32, b: f32, c: f32| max(max(a, b), c)),
        Op::V_MED3_F16 => rare!(STRICT, median::<f16>),
        Op::V_MED3_F32 => rare!(STRICT, median::<f32>),
        Op::V_MINMAX_F16 => rare!(STRICT, |a: f16, b: f16, c: f16| max(min(a, b), c)),
        Op::V_MINMAX_F32 => rare!(STRICT, |a: f32, b: f32, c: f32| max(min(a, b), c)),
        Op::V_MAXMIN_F16 => rare!(STRICT, |a: f16, b: f16, c: f16| min(max(a, b), c)),
        Op::V_MAXMIN_F32 => rare!(STRICT, |a: f32, b: f32, c: f32| min(max(a, b), c)),
        Op::V_MINIMUM_F16 | Op::S_MINIMUM_F16 => rare!(STRICT, minimum::<f16>),
        Op::V_MINIMUM_F32 | Op::S_MINIMUM_F32 => rare!(STRICT, minimum::<f32>),
        Op::V_MINIMUM_F64 => rare!(STRICT, minimum::<f64>),
        Op::V_MAXIMUM_F16 | Op::S_MAXIMUM_F16 => rare!(STRICT, maximum::<f16>),
        Op::V_MAXIMUM_F32 | Op::S_MAXIMUM_F32 => rare!(STRICT, maximum::<f32>),
        Op::V_MAXIMUM_F64 => rare!(STRICT, maximum::<f64>),
        Op::V_MINIMUM3_F16 => rare!(STRICT, |a: f16, b: f16, c: f16| minimum(minimum(a, b), c)),
        Op::V_MINIMUM3_F32 => rare!(STRICT, |a: f32, b: f32, c: f32| minimum(minimum(a, b), c)),
        Op::V_MAXIMUM3_F16 => rare!(STRICT, |a: f16, b: f16, c: f16| maximum(maximum(a, b), c)),
        Op::V_MAXIMUM3_F32 => rare!(STRICT, |a: f32, b: f32, c: f32| maximum(maximum(a, b), c)),
        Op::V_MINIMUMMAXIMUM_F16 => rare!(STRICT, |a: f16, b: f16, c: f16| maximum(minimum(a, b), c)),
        Op::V_MINIMUMMAXIMUM_F32 => rare!(STRICT, |a: f32, b: f32, c: f32| maximum(minimum(a, b), c)),
        Op::V_MAXIMUMMINIMUM_F16 => rare!(STRICT, |a: f16, b: f16, c: f16| minimum(maximum(a, b), c)),
        Op::V_MAXIMUMMINIMUM_F32 => rare!(STRICT, |a: f32, b: f32, c: f32| minimum(maximum(a, b), c)),
        _ => return None,
    })
}

fn rounding(op: Op) -> Option<Semantics> {
    Some(match op {
        Op::V_FLOOR_F16 | Op::S_FLOOR_F16 => rare!(STRICT, |a: f16| a.through(f64::floor)),
        Op::V_FLOOR_F32 | Op::S_FLOOR_F32 => common!(STRICT, f32::floor),
        Op::V_FLOOR_F64 => rare!(STRICT, f64::floor),
        Op::V_CEIL_F16 | Op::S_CEIL_F16 => rare!(STRICT, |a: f16| a.through(f64::ceil)),
        Op::V_CEIL_F32 | Op::S_CEIL_F32 => common!(STRICT, f32::ceil),
        Op::V_CEIL_F64 => rare!(STRICT, f64::ceil),
        Op::V_TRUNC_F16 | Op::S_TRUNC_F16 => rare!(STRICT, |a: f16| a.through(f64::trunc)),
        Op::V_TRUNC_F32 | Op::S_TRUNC_F32 => common!(STRICT, f32::trunc),
        Op::V_TRUNC_F64 => rare!(STRICT, f64::trunc),
        Op::V_RNDNE_F16 | Op::S_RNDNE_F16 => rare!(STRICT, |a: f16| a.through(f64::round_ties_even)),
        Op::V_RNDNE_F32 | Op::S_RNDNE_F32 => common!(STRICT, f32::round_ties_even),
        Op::V_RNDNE_F64 => rare!(STRICT, f64::round_ties_even),
        Op::V_FRACT_F16 => rare!(STRICT, fract::<f16>),
        Op::V_FRACT_F32 => rare!(STRICT, fract::<f32>),
        Op::V_FRACT_F64 => rare!(STRICT, fract::<f64>),
        Op::V_FREXP_MANT_F16 => rare!(STRICT, |a: f16| frexp(a).0),
        Op::V_FREXP_MANT_F32 => rare!(STRICT, |a: f32| frexp(a).0),
        Op::V_FREXP_MANT_F64 => rare!(STRICT, |a: f64| frexp(a).0),
        Op::V_FREXP_EXP_I16_F16 => rare!(STRICT, |a: f16| frexp(a).1 as i16),
        Op::V_FREXP_EXP_I32_F32 => rare!(STRICT, |a: f32| frexp(a).1),
        Op::V_FREXP_EXP_I32_F64 => rare!(STRICT, |a: f64| frexp(a).1),
        _ => return None,
    })
}

/// The single-precision ones flush denormals whatever MODE says.
fn transcendental(op: Op) -> Option<Semantics> {
    Some(match op {
        Op::V_RCP_F16 | Op::V_S_RCP_F16 => rare!(STRICT, |a: f16| a.through(f64::recip)),
        Op::V_RCP_F32 | Op::V_RCP_IFLAG_F32 | Op::V_S_RCP_F32 => common!(STRICT, f32::recip).denormals(Flushed),
        Op::V_RCP_F64 => rare!(STRICT, f64::recip),
        Op::V_SQRT_F16 | Op::V_S_SQRT_F16 => rare!(STRICT, |a: f16| a.through(f64::sqrt)),
        Op::V_SQRT_F32 | Op::V_S_SQRT_F32 => common!(STRICT, f32::sqrt).denormals(Flushed),
        Op::V_SQRT_F64 => rare!(STRICT, f64::sqrt),
        Op::V_RSQ_F16 | Op::V_S_RSQ_F16 => rare!(STRICT, |a: f16| a.through(|a| a.sqrt().recip())),
        Op::V_RSQ_F32 | Op::V_S_RSQ_F32 => rare!(STRICT, |a: f32| a.through(|a| a.sqrt().recip())).denormals(Flushed),
        Op::V_RSQ_F64 => rare!(STRICT, |a: f64| a.sqrt().recip()),
        Op::V_EXP_F16 | Op::V_S_EXP_F16 => rare!(STRICT, |a: f16| a.through(libm::exp2)),
        Op::V_EXP_F32 | Op::V_EXP_LEGACY_F32 | Op::V_S_EXP_F32 => {
            rare!(STRICT, |a: f32| a.through(libm::exp2)).denormals(Flushed)
        }
        Op::V_LOG_F16 | Op::V_S_LOG_F16 => rare!(STRICT, |a: f16| a.through(libm::log2)),
        Op::V_LOG_F32 | Op::V_LOG_LEGACY_F32 | Op::V_S_LOG_F32 => {
            rare!(STRICT, |a: f32| a.through(libm::log2)).denormals(Flushed)
        }
        Op::V_TANH_F16 => rare!(STRICT, |a: f16| a.through(libm::tanh)),
        Op::V_TANH_F32 => rare!(STRICT, |a: f32| a.through(libm::tanh)),
        Op::V_TRIG_PREOP_F64 => rare!(STRICT, two_over_pi_segment),
        Op::V_SIN_F16 => rare!(STRICT, |a: f16| a.through(sin_turns)),
        Op::V_SIN_F32 => rare!(STRICT, |a: f32| a.through(sin_turns)),
        Op::V_COS_F16 => rare!(STRICT, |a: f16| a.through(cos_turns)),
        Op::V_COS_F32 => rare!(STRICT, |a: f32| a.through(cos_turns)),
        _ => return None,
    })
}

/// Rust's casts to integers saturate and take NaN to zero, as the hardware's do.
fn conversions(op: Op) -> Option<Semantics> {
    Some(match op {
        Op::V_CVT_F16_F32 | Op::S_CVT_F16_F32 => rare!(STRICT, f16::from_f32).rounding(Exact::Convert),
        Op::V_CVT_F32_F16 | Op::S_CVT_F32_F16 | Op::S_CVT_HI_F32_F16 => rare!(STRICT, f16::to_f32),
        Op::V_CVT_F32_F64 => common!(STRICT, |a: f64| a as f32).rounding(Exact::Convert),
        Op::V_CVT_F64_F32 => common!(STRICT, |a: f32| f64::from(a)),
        Op::V_CVT_F32_BF16 => rare!(BITWISE, |a: u16| u32::from(a) << 16),
        Op::V_CVT_F16_U16 => rare!(STRICT, |a: u16| f16::from_f32(a.into())).rounding(Exact::Convert),
        Op::V_CVT_F16_I16 => rare!(STRICT, |a: i16| f16::from_f32(a.into())).rounding(Exact::ConvertSigned),
        Op::V_CVT_F32_U32 | Op::S_CVT_F32_U32 => common!(STRICT, |a: u32| a as f32).rounding(Exact::Convert),
        Op::V_CVT_F32_I32 | Op::S_CVT_F32_I32 => common!(STRICT, |a: i32| a as f32).rounding(Exact::ConvertSigned),
        Op::V_CVT_F64_U32 => rare!(STRICT, |a: u32| f64::from(a)),
        Op::V_CVT_F64_I32 => rare!(STRICT, |a: i32| f64::from(a)),
        Op::V_CVT_F32_UBYTE0 => rare!(MONOTONIC, |a: u32| f32::from(a as u8)),
        Op::V_CVT_F32_UBYTE1 => rare!(MONOTONIC, |a: u32| f32::from((a >> 8) as u8)),
        Op::V_CVT_F32_UBYTE2 => rare!(MONOTONIC, |a: u32| f32::from((a >> 16) as u8)),
        Op::V_CVT_F32_UBYTE3 => rare!(MONOTONIC, |a: u32| f32::from((a >> 24) as u8)),
        Op::V_CVT_OFF_F32_I4 => rare!(MONOTONIC.given(0, 15), |a: i32| (a << 28 >> 28) as f32 / 16.0),
        Op::V_CVT_U16_F16 => rare!(STRICT, |a: f16| a.to_f32() as u16),
        Op::V_CVT_I16_F16 => rare!(STRICT, |a: f16| a.to_f32() as i16),
        Op::V_CVT_U32_F32 | Op::S_CVT_U32_F32 => common!(STRICT, |a: f32| a as u32),
        Op::V_CVT_I32_F32 | Op::S_CVT_I32_F32 => common!(STRICT, |a: f32| a as i32),
        Op::V_CVT_U32_F64 => rare!(STRICT, |a: f64| a as u32),
        Op::V_CVT_I32_F64 => rare!(STRICT, |a: f64| a as i32),
        Op::V_CVT_FLR_I32_F32 => rare!(STRICT, |a: f32| a.floor() as i32),
        Op::V_CVT_RPI_I32_F32 => rare!(STRICT, |a: f32| (a + 0.5).floor() as i32),
        Op::V_CVT_NORM_U16_F16 => rare!(STRICT, |a: f16| unsigned_norm(a) as u16),
        Op::V_CVT_NORM_I16_F16 => rare!(STRICT, |a: f16| signed_norm(a) as u16),
        _ => return None,
    })
}

/// The arithmetic of an operation with a packed result whose `clamp` bit is set.
pub(super) fn clamped(op: Op) -> Option<Semantics> {
    // A NaN gives 0, as the usual mode asks.
    fn unit(number: f32) -> u32 {
        narrow_toward_zero(if number > 0.0 { number.min(1.0) } else { 0.0 })
    }
    (op == Op::V_CVT_PKRTZ_F16_F32).then(|| rare!(BY_HALVES, |a: f32, b: f32| pack(unit(a), unit(b))))
}

fn packing(op: Op) -> Option<Semantics> {
    Some(match op {
        Op::V_PACK_B32_F16 => rare!(BY_HALVES, pack_halves),
        Op::V_CVT_PKRTZ_F16_F32 | Op::S_CVT_PK_RTZ_F16_F32 => {
            rare!(BY_HALVES, |a: f32, b: f32| pack(narrow_toward_zero(a), narrow_toward_zero(b)))
        }
        Op::V_CVT_PK_F16_F32 => rare!(BY_HALVES, |a: f32, b: f32| pack_halves(f16::from_f32(a), f16::from_f32(b))),
        Op::V_CVT_PK_BF16_F32 => rare!(BY_HALVES, |a: f32, b: f32| pack(
            bf16::from_f32(a).to_bits().into(),
            bf16::from_f32(b).to_bits().into()
        )),
        Op::V_CVT_PK_U8_F32 => rare!(STRICT, |a: f32, byte: u32, others: u32| {
            let shift = 8 * (byte & 3);
            others & !(0xff << shift) | u32::from(a.round_ties_even() as u8) << shift
        }),
        Op::V_CVT_PK_U16_F32 => rare!(BY_HALVES, |a: f32, b: f32| pack((a as u16).into(), (b as u16).into())),
        Op::V_CVT_PK_I16_F32 => rare!(BY_HALVES, |a: f32, b: f32| pack(a as i16 as u32, b as i16 as u32)),
        Op::V_CVT_PKNORM_U16_F32 => rare!(BY_HALVES, |a: f32, b: f32| pack(unsigned_norm(a), unsigned_norm(b))),
        Op::V_CVT_PKNORM_I16_F32 => rare!(BY_HALVES, |a: f32, b: f32| pack(signed_norm(a), signed_norm(b))),
        Op::V_CVT_PKNORM_U16_F16 => rare!(BY_HALVES, |a: f16, b: f16| pack(unsigned_norm(a), unsigned_norm(b))),
        Op::V_CVT_PKNORM_I16_F16 => rare!(BY_HALVES, |a: f16, b: f16| pack(signed_norm(a), signed_norm(b))),
        _ => return None,
    })
}

fn pack_halves(low: f16, high: f16) -> u32 {
    pack(low.to_bits().into(), high.to_bits().into())
}

fn unsigned_norm<T: Float>(number: T) -> u32 {
    (number.widen().clamp(0.0, 1.0) * 65535.0).round_ties_even() as u32
}

fn signed_norm<T: Float>(number: T) -> u32 {
    (number.widen().clamp(-1.0, 1.0) * 32767.0).round_ties_even() as i32 as u32
}
