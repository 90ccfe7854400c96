//! The arithmetic of each lanewise integer operation.
//!
//! A `bool` operand is the lane's bit of a mask, and a `bool` result goes to one.

use lanefuzz_isa::Op;

use super::packed::integer_dot;
use super::semantics::{Semantics, common, frequent, rare};
use crate::bits::*;
use crate::rule::{BITWISE, MONOTONIC, Rule, STRICT, UPWARD};

const LOW_24: u64 = 0xff_ffff;

pub(super) fn semantics(op: Op) -> Option<Semantics> {
    logic(op)
        .or_else(|| shifts(op))
        .or_else(|| sums(op))
        .or_else(|| products(op))
        .or_else(|| ordering(op))
        .or_else(|| bytes(op))
}

fn logic(op: Op) -> Option<Semantics> {
    Some(match op {
        Op::V_MOV_B32 | Op::V_ACCVGPR_READ_B32 | Op::V_ACCVGPR_WRITE_B32 | Op::V_ACCVGPR_MOV_B32 => {
            frequent!(BITWISE, |a: u32| a)
        }
        Op::V_MOV_B16 => common!(BITWISE, |a: u16| a),
        Op::V_MOV_B64 => common!(BITWISE, |a: u64| a),
        Op::V_CNDMASK_B32 => frequent!(BITWISE, |a: u32, b: u32, mask: bool| if mask { b } else { a }),
        Op::V_CNDMASK_B16 => common!(BITWISE, |a: u16, b: u16, mask: bool| if mask { b } else { a }),
        Op::V_NOT_B32 => common!(BITWISE, |a: u32| !a),
        Op::V_NOT_B16 => rare!(BITWISE, |a: u16| !a),
        Op::V_AND_B32 => frequent!(BITWISE, |a: u32, b: u32| a & b),
        Op::V_AND_B16 => common!(BITWISE, |a: u16, b: u16| a & b),
        Op::V_OR_B32 => frequent!(BITWISE, |a: u32, b: u32| a | b),
        Op::V_OR_B16 => common!(BITWISE, |a: u16, b: u16| a | b),
        Op::V_XOR_B32 => frequent!(BITWISE, |a: u32, b: u32| a ^ b),
        Op::V_XOR_B16 => common!(BITWISE, |a: u16, b: u16| a ^ b),
        Op::V_XNOR_B32 => common!(BITWISE, |a: u32, b: u32| !(a ^ b)),
        Op::V_OR3_B32 => common!(BITWISE, |a: u32, b: u32, c: u32| a | b | c),
        Op::V_XOR3_B32 => common!(BITWISE, |a: u32, b: u32, c: u32| a ^ b ^ c),
        Op::V_AND_OR_B32 => common!(BITWISE, |a: u32, b: u32, c: u32| a & b | c),
        Op::V_BFI_B32 => common!(BITWISE, |a: u32, b: u32, c: u32| a & b | !a & c),
        Op::V_BITOP3_B32 => common!(BITWISE, truth_table),
        Op::V_BITOP3_B16 => {
            rare!(BITWISE, |a: u16, b: u16, c: u16, table: u32| truth_table(a.into(), b.into(), c.into(), table) as u16)
        }
        Op::V_BFREV_B32 => common!(BITWISE, u32::reverse_bits),
        Op::V_FFBH_U32 => common!(MONOTONIC, |a: u32| found(a.leading_zeros(), 32)),
        Op::V_FFBL_B32 => common!(MONOTONIC, |a: u32| found(a.trailing_zeros(), 32)),
        Op::V_FFBH_I32 => rare!(Rule::signed(32), |a: i32| found((a ^ a >> 31).leading_zeros(), 32)),
        Op::V_BCNT_U32_B32 => common!(MONOTONIC, |a: u32, b: u32| a.count_ones().wrapping_add(b)),
        Op::V_MBCNT_LO_U32_B32 => {
            rare!(MONOTONIC, |a: u32, b: u32, lane: u32| count_below(a.into(), lane).wrapping_add(b))
        }
        Op::V_MBCNT_HI_U32_B32 => {
            rare!(MONOTONIC, |a: u32, b: u32, lane: u32| count_below(u64::from(a) << 32, lane).wrapping_add(b))
        }
        Op::V_PERMLANE_IDX_GEN_B32 => rare!(STRICT, |index: u32, width: u32, lane: u32| {
            let within = width.wrapping_sub(1);
            (index & within | lane & !within) << 2
        }),
        Op::V_CVT_U32_U16 => common!(BITWISE, |a: u16| u32::from(a)),
        Op::V_CVT_I32_I16 => common!(BITWISE, |a: i16| i32::from(a)),
        _ => return None,
    })
}

fn shifts(op: Op) -> Option<Semantics> {
    const FIELD: Rule = BITWISE.given(1, 31).given(2, 31);
    Some(match op {
        Op::V_LSHLREV_B16 => common!(BITWISE.given(0, 15), |count: u16, a: u16| a << (count & 15)),
        Op::V_LSHRREV_B16 => common!(BITWISE.given(0, 15), |count: u16, a: u16| a >> (count & 15)),
        Op::V_ASHRREV_I16 => common!(BITWISE.given(0, 15), |count: u16, a: i16| a >> (count & 15)),
        Op::V_LSHLREV_B32 => frequent!(BITWISE.given(0, 31), |count: u32, a: u32| a.wrapping_shl(count)),
        Op::V_LSHRREV_B32 => frequent!(BITWISE.given(0, 31), |count: u32, a: u32| a.wrapping_shr(count)),
        Op::V_ASHRREV_I32 => frequent!(BITWISE.given(0, 31), |count: u32, a: i32| a.wrapping_shr(count)),
        Op::V_LSHLREV_B64 => common!(BITWISE.given(0, 63), |count: u32, a: u64| a.wrapping_shl(count)),
        Op::V_LSHRREV_B64 => common!(BITWISE.given(0, 63), |count: u32, a: u64| a.wrapping_shr(count)),
        Op::V_ASHRREV_I64 => common!(BITWISE.given(0, 63), |count: u32, a: i64| a.wrapping_shr(count)),
        Op::V_LSHL_OR_B32 => common!(BITWISE.given(1, 31), |a: u32, count: u32, c: u32| a.wrapping_shl(count) | c),
        Op::V_BFE_U32 => {
            common!(FIELD, |a: u32, offset: u32, width: u32| a.wrapping_shr(offset) & !u32::MAX.wrapping_shl(width))
        }
        Op::V_BFE_I32 => common!(FIELD, |a: i32, offset: u32, width: u32| {
            let spare = width.wrapping_neg();
            if width & 31 == 0 { 0 } else { a.wrapping_shr(offset).wrapping_shl(spare).wrapping_shr(spare) }
        }),
        Op::V_BFM_B32 => {
            rare!(MONOTONIC.given(0, 31).given(1, 31), |a: u32, b: u32| (!u32::MAX.wrapping_shl(a)).wrapping_shl(b))
        }
        Op::V_ALIGNBIT_B32 => common!(BITWISE.given(2, 31), funnel_shift),
        Op::V_ALIGNBYTE_B32 => rare!(BITWISE.given(2, 3), |a: u32, b: u32, count: u16| funnel_shift(a, b, count << 3)),
        _ => return None,
    })
}

fn sums(op: Op) -> Option<Semantics> {
    Some(match op {
        Op::V_ADD_U16 | Op::V_ADD_NC_U16 | Op::V_ADD_I16 => common!(UPWARD, u16::wrapping_add),
        Op::V_SUB_U16 | Op::V_SUB_NC_U16 | Op::V_SUB_I16 => common!(UPWARD, u16::wrapping_sub),
        Op::V_SUBREV_U16 => rare!(UPWARD, |a: u16, b: u16| b.wrapping_sub(a)),
        Op::V_ADD_U32 | Op::V_ADD_I32 => frequent!(UPWARD, u32::wrapping_add),
        Op::V_SUB_U32 | Op::V_SUB_I32 => frequent!(UPWARD, u32::wrapping_sub),
        Op::V_SUBREV_U32 => common!(UPWARD, |a: u32, b: u32| b.wrapping_sub(a)),
        Op::V_ADD_U64 => common!(UPWARD, u64::wrapping_add),
        Op::V_SUB_U64 => rare!(UPWARD, u64::wrapping_sub),
        Op::V_ADD_CO_U32 => common!(UPWARD, |a: u32, b: u32| add_with_carry(a, b, false)),
        Op::V_SUB_CO_U32 => common!(UPWARD, |a: u32, b: u32| subtract_with_borrow(a, b, false)),
        Op::V_SUBREV_CO_U32 => common!(UPWARD, |a: u32, b: u32| subtract_with_borrow(b, a, false)),
        Op::V_ADDC_U32 => common!(UPWARD, add_with_carry),
        Op::V_SUBB_U32 => common!(UPWARD, subtract_with_borrow),
        Op::V_SUBBREV_U32 => common!(UPWARD, |a: u32, b: u32, borrow: bool| subtract_with_borrow(b, a, borrow)),
        Op::V_ADD3_U32 => frequent!(UPWARD, |a: u32, b: u32, c: u32| a.wrapping_add(b).wrapping_add(c)),
        Op::V_XAD_U32 => common!(UPWARD, |a: u32, b: u32, c: u32| (a ^ b).wrapping_add(c)),
        Op::V_LSHL_ADD_U32 => {
            frequent!(UPWARD.given(1, 31), |a: u32, count: u32, c: u32| a.wrapping_shl(count).wrapping_add(c))
        }
        Op::V_ADD_LSHL_U32 => {
            common!(UPWARD.given(2, 31), |a: u32, b: u32, count: u32| a.wrapping_add(b).wrapping_shl(count))
        }
        // The hardware takes a count above 4 as 0.
        Op::V_LSHL_ADD_U64 => common!(UPWARD.given(1, 7), |a: u64, count: u32, c: u64| {
            (a << if count & 7 > 4 { 0 } else { count & 7 }).wrapping_add(c)
        }),
        _ => return None,
    })
}

fn products(op: Op) -> Option<Semantics> {
    Some(match op {
        Op::V_MUL_LO_U16 => common!(UPWARD, u16::wrapping_mul),
        Op::V_MAD_U16 | Op::V_MAD_I16 => common!(UPWARD, |a: u16, b: u16, c: u16| a.wrapping_mul(b).wrapping_add(c)),
        Op::V_MAD_U32_U16 => rare!(UPWARD, |a: u16, b: u16, c: u32| (u32::from(a) * u32::from(b)).wrapping_add(c)),
        Op::V_MAD_I32_I16 => rare!(UPWARD, |a: i16, b: i16, c: i32| (i32::from(a) * i32::from(b)).wrapping_add(c)),
        Op::V_MUL_U32_U24 => frequent!(UPWARD, |a: u32, b: u32| u24(a).wrapping_mul(u24(b))),
        Op::V_MUL_I32_I24 => common!(UPWARD, |a: i32, b: i32| i24(a).wrapping_mul(i24(b))),
        Op::V_MAD_U32_U24 => common!(UPWARD, |a: u32, b: u32, c: u32| u24(a).wrapping_mul(u24(b)).wrapping_add(c)),
        Op::V_MAD_I32_I24 => common!(UPWARD, |a: i32, b: i32, c: i32| i24(a).wrapping_mul(i24(b)).wrapping_add(c)),
        Op::V_MUL_HI_U32_U24 => rare!(MONOTONIC, |a: u32, b: u32| high_product(u24(a), u24(b))),
        Op::V_MUL_HI_I32_I24 => {
            rare!(MONOTONIC.given(0, LOW_24).given(1, LOW_24), |a: i32, b: i32| signed_high_product(i24(a), i24(b)))
        }
        Op::V_MUL_LO_U32 => frequent!(UPWARD, u32::wrapping_mul),
        Op::V_MAD_U32 => common!(UPWARD, |a: u32, b: u32, c: u32| a.wrapping_mul(b).wrapping_add(c)),
        Op::V_MUL_U64 => rare!(UPWARD, u64::wrapping_mul),
        Op::V_MAD_NC_U64_U32 => rare!(UPWARD, |a: u32, b: u32, c: u64| (u64::from(a) * u64::from(b)).wrapping_add(c)),
        Op::V_MAD_NC_I64_I32 => rare!(UPWARD, |a: i32, b: i32, c: i64| (i64::from(a) * i64::from(b)).wrapping_add(c)),
        Op::V_MUL_HI_U32 => common!(MONOTONIC, high_product),
        Op::V_MUL_HI_I32 => common!(STRICT, signed_high_product),
        Op::V_MAD_U64_U32 => common!(UPWARD, |a: u32, b: u32, c: u64| {
            let sum = (u64::from(a) * u64::from(b)).wrapping_add(c);
            (sum, sum < c)
        }),
        // The flag is bit 64 of the exact sum, which is its sign.
        Op::V_MAD_I64_I32 => common!(UPWARD.with_strict_flag(), |a: i32, b: i32, c: i64| {
            let product = i64::from(a) * i64::from(b);
            let sum = product.wrapping_add(c);
            (sum, (product & c | (product ^ c) & sum) < 0)
        }),
        Op::V_DOT2_I32_I16 | Op::V_DOT2_U32_U16 | Op::V_DOT2C_I32_I16 => rare!(STRICT, integer_dot::<16>),
        Op::V_DOT4_I32_I8 | Op::V_DOT4_U32_U8 | Op::V_DOT4_I32_IU8 | Op::V_DOT4C_I32_I8 => {
            rare!(STRICT, integer_dot::<8>)
        }
        Op::V_DOT8_I32_I4 | Op::V_DOT8_U32_U4 | Op::V_DOT8_I32_IU4 | Op::V_DOT8C_I32_I4 => {
            rare!(STRICT, integer_dot::<4>)
        }
        _ => return None,
    })
}

fn ordering(op: Op) -> Option<Semantics> {
    const I16: Rule = Rule::signed(16);
    const I32: Rule = Rule::signed(32);
    Some(match op {
        Op::V_MIN_U16 => common!(MONOTONIC, u16::min),
        Op::V_MAX_U16 => common!(MONOTONIC, u16::max),
        Op::V_MIN_I16 => common!(I16, i16::min),
        Op::V_MAX_I16 => common!(I16, i16::max),
        Op::V_MIN_U32 => common!(MONOTONIC, u32::min),
        Op::V_MAX_U32 => common!(MONOTONIC, u32::max),
        Op::V_MIN_I32 => common!(I32, i32::min),
        Op::V_MAX_I32 => common!(I32, i32::max),
        Op::V_MIN_U64 => rare!(MONOTONIC, u64::min),
        Op::V_MAX_U64 => rare!(MONOTONIC, u64::max),
        Op::V_MIN_I64 => rare!(Rule::signed(64), i64::min),
        Op::V_MAX_I64 => rare!(Rule::signed(64), i64::max),
        Op::V_ADD_MIN_U32 => rare!(MONOTONIC, |a: u32, b: u32, c: u32| a.saturating_add(b).min(c)),
        Op::V_ADD_MAX_U32 => rare!(MONOTONIC, |a: u32, b: u32, c: u32| a.saturating_add(b).max(c)),
        Op::V_ADD_MIN_I32 => rare!(I32, |a: i32, b: i32, c: i32| a.saturating_add(b).min(c)),
        Op::V_ADD_MAX_I32 => rare!(I32, |a: i32, b: i32, c: i32| a.saturating_add(b).max(c)),
        Op::V_PK_ADD_MIN_U16 => rare!(MONOTONIC, |a: u16, b: u16, c: u16| a.saturating_add(b).min(c)),
        Op::V_PK_ADD_MAX_U16 => rare!(MONOTONIC, |a: u16, b: u16, c: u16| a.saturating_add(b).max(c)),
        Op::V_PK_ADD_MIN_I16 => rare!(I16, |a: i16, b: i16, c: i16| a.saturating_add(b).min(c)),
        Op::V_PK_ADD_MAX_I16 => rare!(I16, |a: i16, b: i16, c: i16| a.saturating_add(b).max(c)),
        Op::V_MIN3_U16 => rare!(MONOTONIC, least::<u16>),
        Op::V_MIN3_I16 | Op::V_PK_MIN3_I16 => rare!(I16, least::<i16>),
        Op::V_MIN3_U32 => common!(MONOTONIC, least::<u32>),
        Op::V_MIN3_I32 => common!(I32, least::<i32>),
        Op::V_MAX3_U16 => rare!(MONOTONIC, greatest::<u16>),
        Op::V_MAX3_I16 | Op::V_PK_MAX3_I16 => rare!(I16, greatest::<i16>),
        Op::V_MAX3_U32 => common!(MONOTONIC, greatest::<u32>),
        Op::V_MAX3_I32 => common!(I32, greatest::<i32>),
        Op::V_MED3_U16 => rare!(MONOTONIC, median::<u16>),
        Op::V_MED3_I16 => rare!(I16, median::<i16>),
        Op::V_MED3_U32 => common!(MONOTONIC, median::<u32>),
        Op::V_MED3_I32 => common!(I32, median::<i32>),
        Op::V_MINMAX_U32 => rare!(MONOTONIC, |a: u32, b: u32, c: u32| a.min(b).max(c)),
        Op::V_MINMAX_I32 => rare!(I32, |a: i32, b: i32, c: i32| a.min(b).max(c)),
        Op::V_MAXMIN_U32 => rare!(MONOTONIC, |a: u32, b: u32, c: u32| a.max(b).min(c)),
        Op::V_MAXMIN_I32 => rare!(I32, |a: i32, b: i32, c: i32| a.max(b).min(c)),
        _ => return None,
    })
}

fn bytes(op: Op) -> Option<Semantics> {
    Some(match op {
        Op::V_PERM_B32 => common!(BITWISE.given(2, u64::MAX), permute_bytes),
        Op::V_SAD_U32 => rare!(STRICT, |a: u32, b: u32, c: u32| a.abs_diff(b).wrapping_add(c)),
        Op::V_SAD_U16 => rare!(STRICT, |a: u32, b: u32, c: u32| differences::<16>(a, b, false).wrapping_add(c)),
        Op::V_SAD_U8 => rare!(STRICT, |a: u32, b: u32, c: u32| differences::<8>(a, b, false).wrapping_add(c)),
        Op::V_SAD_HI_U8 => {
            rare!(STRICT, |a: u32, b: u32, c: u32| (differences::<8>(a, b, false) << 16).wrapping_add(c))
        }
        Op::V_QSAD_PK_U16_U8 => rare!(STRICT, |a: u64, b: u32, c: u64| sliding_differences(a, b, c, false)),
        Op::V_MQSAD_PK_U16_U8 => rare!(STRICT, |a: u64, b: u32, c: u64| sliding_differences(a, b, c, true)),
        // One dword of the result, whose window starts at this bit.
        Op::V_MQSAD_U32_U8 => {
            rare!(STRICT, |a: u64, b: u32, c: u32, start: u32| differences::<8>((a >> start) as u32, b, true)
                .wrapping_add(c))
        }
        Op::V_PRNG_B32 => rare!(STRICT, next_random),
        Op::V_MSAD_U8 => rare!(STRICT, |a: u32, b: u32, c: u32| differences::<8>(a, b, true).wrapping_add(c)),
        Op::V_LERP_U8 => rare!(STRICT, |a: u32, b: u32, c: u32| {
            let mean = |shift: u32| ((a >> shift & 255) + (b >> shift & 255) + (c >> shift & 1)) >> 1 << shift;
            mean(0) | mean(8) | mean(16) | mean(24)
        }),
        Op::V_CVT_PK_U16_U32 => rare!(STRICT, |a: u32, b: u32| pack(a.min(0xffff), b.min(0xffff))),
        Op::V_CVT_PK_I16_I32 => {
            rare!(STRICT, |a: i32, b: i32| pack(a.clamp(-0x8000, 0x7fff) as u32, b.clamp(-0x8000, 0x7fff) as u32))
        }
        Op::V_SAT_PK_U8_I16 => rare!(STRICT, |a: i32| pack_bytes((a as i16).into(), a >> 16, 0, 255)),
        Op::V_SAT_PK4_I4_I8 => rare!(STRICT, |a: u32| pack_nibbles(a, |byte| (byte as i8).clamp(-8, 7) as u8)),
        Op::V_SAT_PK4_U4_U8 => rare!(STRICT, |a: u32| pack_nibbles(a, |byte| byte.min(15))),
        Op::V_ASHR_PK_I8_I32 => rare!(STRICT, |a: i32, b: i32, count: u32| pack_bytes(
            a.wrapping_shr(count),
            b.wrapping_shr(count),
            -128,
            127
        )),
        Op::V_ASHR_PK_U8_I32 => {
            rare!(STRICT, |a: i32, b: i32, count: u32| pack_bytes(a.wrapping_shr(count), b.wrapping_shr(count), 0, 255))
        }
        _ => return None,
    })
}

/// The arithmetic of an integer operation whose `clamp` bit is set, if that changes it.
pub(super) fn saturating(op: Op) -> Option<Semantics> {
    Some(match op {
        Op::V_ADD_U16 | Op::V_ADD_NC_U16 => rare!(STRICT, u16::saturating_add),
        Op::V_SUB_U16 | Op::V_SUB_NC_U16 => rare!(STRICT, u16::saturating_sub),
        Op::V_SUBREV_U16 => rare!(STRICT, |a: u16, b: u16| b.saturating_sub(a)),
        Op::V_ADD_I16 => rare!(STRICT, i16::saturating_add),
        Op::V_SUB_I16 => rare!(STRICT, i16::saturating_sub),
        Op::V_ADD_U32 => rare!(STRICT, u32::saturating_add),
        Op::V_SUB_U32 => rare!(STRICT, u32::saturating_sub),
        Op::V_SUBREV_U32 => rare!(STRICT, |a: u32, b: u32| b.saturating_sub(a)),
        Op::V_ADD_I32 => rare!(STRICT, i32::saturating_add),
        Op::V_SUB_I32 => rare!(STRICT, i32::saturating_sub),
        Op::V_ADD_CO_U32 => rare!(STRICT, |a: u32, b: u32| (a.saturating_add(b), a.checked_add(b).is_none())),
        Op::V_SUB_CO_U32 => rare!(STRICT, |a: u32, b: u32| (a.saturating_sub(b), a < b)),
        Op::V_SUBREV_CO_U32 => rare!(STRICT, |a: u32, b: u32| (b.saturating_sub(a), b < a)),
        Op::V_ADDC_U32 => rare!(STRICT, |a: u32, b: u32, carry: bool| limited(add_with_carry(a, b, carry), u32::MAX)),
        Op::V_SUBB_U32 => rare!(STRICT, |a: u32, b: u32, borrow: bool| limited(subtract_with_borrow(a, b, borrow), 0)),
        Op::V_SUBBREV_U32 => {
            rare!(STRICT, |a: u32, b: u32, borrow: bool| limited(subtract_with_borrow(b, a, borrow), 0))
        }
        Op::V_MAD_U32_U16 => rare!(STRICT, |a: u16, b: u16, c: u32| (u32::from(a) * u32::from(b)).saturating_add(c)),
        Op::V_MAD_I32_I16 => rare!(STRICT, |a: i16, b: i16, c: i32| (i32::from(a) * i32::from(b)).saturating_add(c)),
        Op::V_MAD_U64_U32 => rare!(STRICT, |a: u32, b: u32, c: u64| {
            limited((u64::from(a) * u64::from(b)).overflowing_add(c), u64::MAX)
        }),
        Op::V_ADD_U64 => rare!(STRICT, u64::saturating_add),
        Op::V_SUB_U64 => rare!(STRICT, u64::saturating_sub),
        Op::V_MAD_NC_U64_U32 => rare!(STRICT, |a: u32, b: u32, c: u64| (u64::from(a) * u64::from(b)).saturating_add(c)),
        Op::V_MAD_NC_I64_I32 => rare!(STRICT, |a: i32, b: i32, c: i64| (i64::from(a) * i64::from(b)).saturating_add(c)),
        // On a minimum or a maximum, the bit makes a negative result zero.
        Op::V_ADD_MIN_I32 => rare!(STRICT, |a: i32, b: i32, c: i32| a.saturating_add(b).min(c).max(0)),
        Op::V_ADD_MAX_I32 => rare!(STRICT, |a: i32, b: i32, c: i32| a.saturating_add(b).max(c).max(0)),
        Op::V_PK_ADD_MIN_I16 => rare!(STRICT, |a: i16, b: i16, c: i16| a.saturating_add(b).min(c).max(0)),
        Op::V_PK_ADD_MAX_I16 => rare!(STRICT, |a: i16, b: i16, c: i16| a.saturating_add(b).max(c).max(0)),
        Op::V_PK_MIN3_I16 => rare!(STRICT, |a: i16, b: i16, c: i16| least(a, b, c).max(0)),
        Op::V_PK_MAX3_I16 => rare!(STRICT, |a: i16, b: i16, c: i16| greatest(a, b, c).max(0)),
        Op::V_ADD_MIN_U32 | Op::V_ADD_MAX_U32 | Op::V_PK_ADD_MIN_U16 | Op::V_PK_ADD_MAX_U16 => return ordering(op),
        Op::V_SAD_U32 => rare!(STRICT, |a: u32, b: u32, c: u32| a.abs_diff(b).saturating_add(c)),
        Op::V_SAD_U16 => rare!(STRICT, |a: u32, b: u32, c: u32| differences::<16>(a, b, false).saturating_add(c)),
        Op::V_SAD_U8 => rare!(STRICT, |a: u32, b: u32, c: u32| differences::<8>(a, b, false).saturating_add(c)),
        Op::V_MSAD_U8 => rare!(STRICT, |a: u32, b: u32, c: u32| differences::<8>(a, b, true).saturating_add(c)),
        Op::V_MAD_U16 => rare!(STRICT, |a: u16, b: u16, c: u16| a.saturating_mul(b).saturating_add(c)),
        Op::V_MAD_I16 => rare!(STRICT, |a: i16, b: i16, c: i16| (i32::from(a) * i32::from(b) + i32::from(c))
            .clamp(-0x8000, 0x7fff) as i16),
        Op::V_MUL_U32_U24 => rare!(STRICT, |a: u32, b: u32| u24(a).saturating_mul(u24(b))),
        Op::V_MUL_I32_I24 => rare!(STRICT, |a: i32, b: i32| i24(a).saturating_mul(i24(b))),
        Op::V_MAD_U32_U24 => rare!(STRICT, |a: u32, b: u32, c: u32| u24(a).saturating_mul(u24(b)).saturating_add(c)),
        Op::V_MAD_I32_I24 => rare!(STRICT, |a: i32, b: i32, c: i32| {
            (i64::from(i24(a)) * i64::from(i24(b)) + i64::from(c)).clamp(i32::MIN.into(), i32::MAX.into()) as i32
        }),
        _ => return None,
    })
}

/// A result with its carry, which is `limit` if the carry is set.
fn limited<T>((result, carries): (T, bool), limit: T) -> (T, bool) {
    (if carries { limit } else { result }, carries)
}

#[inline(always)]
fn u24(bits: u32) -> u32 {
    bits & LOW_24 as u32
}

#[inline(always)]
fn i24(bits: i32) -> i32 {
    bits << 8 >> 8
}

#[inline(always)]
fn least<T: Ord>(a: T, b: T, c: T) -> T {
    a.min(b).min(c)
}

#[inline(always)]
fn greatest<T: Ord>(a: T, b: T, c: T) -> T {
    a.max(b).max(c)
}

#[inline(always)]
fn median<T: Ord + Copy>(a: T, b: T, c: T) -> T {
    a.min(b).max(a.max(b).min(c))
}

fn count_below(mask: u64, lane: u32) -> u32 {
    (mask & !u64::MAX.wrapping_shl(lane)).count_ones()
}

#[inline(always)]
fn funnel_shift(high: u32, low: u32, count: u16) -> u32 {
    low.wrapping_shr(count.into()) | (high << 1).wrapping_shl(!u32::from(count))
}

/// Each bit of the result is the bit of `table` that the three operands' bits number, `a`'s being the highest.
#[inline(always)]
fn truth_table(a: u32, b: u32, c: u32, table: u32) -> u32 {
    let entry = |index: u32| (table >> index & 1).wrapping_neg();
    let choose = |by: u32, if_clear: u32, if_set: u32| by & if_set | !by & if_clear;
    let by_c = |index: u32| choose(c, entry(index), entry(index + 1));
    choose(a, choose(b, by_c(0), by_c(2)), choose(b, by_c(4), by_c(6)))
}

/// Each selector picks one of the eight bytes (0 to 7), a halfword's sign (8 to 11), zeros (12) or ones.
#[inline(always)]
fn permute_bytes(high: u32, low: u32, selectors: u32) -> u32 {
    let byte = |shift: u32| {
        let selector = selectors >> shift & 255;
        let picked = (if selector & 4 == 0 { low } else { high }) >> ((selector & 3) * 8);
        let sign = ((if selector & 2 == 0 { low } else { high }) >> (15 + (selector & 1) * 16) & 1).wrapping_neg();
        let constant = u32::from(selector > 12).wrapping_neg();
        let bits = if selector < 8 {
            picked
        } else if selector < 12 {
            sign
        } else {
            constant
        };
        (bits & 255) << shift
    };
    byte(0) | byte(8) | byte(16) | byte(24)
}

/// The sum of the absolute differences of the operands' elements. If `masked`, a zero in `b` is left out.
fn differences<const BITS: u32>(a: u32, b: u32, masked: bool) -> u32 {
    let elements = |bits: u32| (0..32 / BITS).map(move |index| bits >> (index * BITS) & ((1 << BITS) - 1));
    elements(a).zip(elements(b)).filter(|&(_, b)| !masked || b != 0).map(|(a, b)| a.abs_diff(b)).sum()
}

/// The sums of differences for four windows of `a`, a byte apart, each added to its 16 bits of `sums`.
fn sliding_differences(a: u64, b: u32, sums: u64, masked: bool) -> u64 {
    let sum = |window: u32| {
        let difference = differences::<8>((a >> (8 * window)) as u32, b, masked);
        u64::from((difference as u16).wrapping_add((sums >> (16 * window)) as u16)) << (16 * window)
    };
    (0..4).map(sum).sum()
}

fn pack_nibbles(bytes: u32, saturate: impl Fn(u8) -> u8) -> u16 {
    bytes.to_be_bytes().into_iter().fold(0, |packed, byte| packed << 4 | u16::from(saturate(byte) & 15))
}

fn pack_bytes(low: i32, high: i32, least: i32, greatest: i32) -> u16 {
    u16::from_le_bytes([low, high].map(|number| number.clamp(least, greatest) as u8))
}
