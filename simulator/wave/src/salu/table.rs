//! The arithmetic of each scalar integer operation.
//!
//! A `bool` operand is SCC, and so is a `bool` result. Where the opcode table says that an operation writes SCC and
//! no flag is given here, SCC says whether the result is nonzero.

use lanefuzz_isa::Op;

use super::{Semantics, attempt};
use crate::bits::*;
use crate::chain::{quick, slowly};
use crate::number::{Arithmetic, Signature};
use crate::rule::{BITWISE, MONOTONIC, Rule, STRICT, UPWARD};
use crate::valu::{Predicate, holds};

macro_rules! scalar {
    ($rule:expr, $arithmetic:expr) => {
        scalar!($rule, $arithmetic, slowly)
    };
    ($rule:expr, $arithmetic:expr, $into_exec:expr) => {
        Semantics {
            signature: Signature::of(&$arithmetic),
            rule: $rule,
            evaluate: |operands| Arithmetic::apply(&$arithmetic, operands),
            quick: [quick!(|step, wave, memories| attempt::<false, _, _>(step, wave, $arithmetic)), $into_exec],
        }
    };
}

/// A bitwise operation that often writes EXEC, and so has a quick handler for that too.
macro_rules! masking {
    ($arithmetic:expr) => {
        scalar!(BITWISE, $arithmetic, quick!(|step, wave, memories| attempt::<true, _, _>(step, wave, $arithmetic)))
    };
}

/// The offset and width fields of `s_bfe`'s second operand.
const FIELD: u64 = 0x7f_003f;

pub(super) fn semantics(op: Op) -> Option<Semantics> {
    moves_and_logic(op).or_else(|| arithmetic(op)).or_else(|| bit_fields(op)).or_else(|| compare(op))
}

fn moves_and_logic(op: Op) -> Option<Semantics> {
    Some(match op {
        Op::S_MOV_B32 | Op::S_MOVK_I32 => masking!(|a: u32| a),
        Op::S_MOV_B64 => masking!(|a: u64| a),
        Op::S_CSELECT_B32 | Op::S_CMOV_B32 | Op::S_CMOVK_I32 => {
            scalar!(BITWISE, |a: u32, b: u32, scc: bool| if scc { a } else { b })
        }
        Op::S_CSELECT_B64 | Op::S_CMOV_B64 => scalar!(BITWISE, |a: u64, b: u64, scc: bool| if scc { a } else { b }),
        Op::S_NOT_B32 => masking!(|a: u32| !a),
        Op::S_NOT_B64 => masking!(|a: u64| !a),
        Op::S_AND_B32 => masking!(|a: u32, b: u32| a & b),
        Op::S_AND_B64 => masking!(|a: u64, b: u64| a & b),
        Op::S_OR_B32 => masking!(|a: u32, b: u32| a | b),
        Op::S_OR_B64 => masking!(|a: u64, b: u64| a | b),
        Op::S_XOR_B32 => masking!(|a: u32, b: u32| a ^ b),
        Op::S_XOR_B64 => masking!(|a: u64, b: u64| a ^ b),
        Op::S_ANDN2_B32 => masking!(|a: u32, b: u32| a & !b),
        Op::S_ANDN2_B64 => masking!(|a: u64, b: u64| a & !b),
        Op::S_ORN2_B32 => scalar!(BITWISE, |a: u32, b: u32| a | !b),
        Op::S_ORN2_B64 => scalar!(BITWISE, |a: u64, b: u64| a | !b),
        Op::S_NAND_B32 => scalar!(BITWISE, |a: u32, b: u32| !(a & b)),
        Op::S_NAND_B64 => scalar!(BITWISE, |a: u64, b: u64| !(a & b)),
        Op::S_NOR_B32 => scalar!(BITWISE, |a: u32, b: u32| !(a | b)),
        Op::S_NOR_B64 => scalar!(BITWISE, |a: u64, b: u64| !(a | b)),
        Op::S_XNOR_B32 => scalar!(BITWISE, |a: u32, b: u32| !(a ^ b)),
        Op::S_XNOR_B64 => scalar!(BITWISE, |a: u64, b: u64| !(a ^ b)),
        _ => return None,
    })
}

/// For a `saveexec`, the operation that it applies to its source and EXEC, and whether EXEC comes first.
pub(super) fn applied_to_exec(op: Op) -> Option<(Op, bool)> {
    Some(match op {
        Op::S_AND_SAVEEXEC_B32 => (Op::S_AND_B32, false),
        Op::S_AND_SAVEEXEC_B64 => (Op::S_AND_B64, false),
        Op::S_OR_SAVEEXEC_B32 => (Op::S_OR_B32, false),
        Op::S_OR_SAVEEXEC_B64 => (Op::S_OR_B64, false),
        Op::S_XOR_SAVEEXEC_B32 => (Op::S_XOR_B32, false),
        Op::S_XOR_SAVEEXEC_B64 => (Op::S_XOR_B64, false),
        Op::S_NAND_SAVEEXEC_B32 => (Op::S_NAND_B32, false),
        Op::S_NAND_SAVEEXEC_B64 => (Op::S_NAND_B64, false),
        Op::S_NOR_SAVEEXEC_B32 => (Op::S_NOR_B32, false),
        Op::S_NOR_SAVEEXEC_B64 => (Op::S_NOR_B64, false),
        Op::S_XNOR_SAVEEXEC_B32 => (Op::S_XNOR_B32, false),
        Op::S_XNOR_SAVEEXEC_B64 => (Op::S_XNOR_B64, false),
        Op::S_ANDN2_SAVEEXEC_B32 => (Op::S_ANDN2_B32, false),
        Op::S_ANDN2_SAVEEXEC_B64 => (Op::S_ANDN2_B64, false),
        Op::S_ORN2_SAVEEXEC_B32 => (Op::S_ORN2_B32, false),
        Op::S_ORN2_SAVEEXEC_B64 => (Op::S_ORN2_B64, false),
        Op::S_ANDN1_SAVEEXEC_B32 => (Op::S_ANDN2_B32, true),
        Op::S_ANDN1_SAVEEXEC_B64 => (Op::S_ANDN2_B64, true),
        Op::S_ORN1_SAVEEXEC_B32 => (Op::S_ORN2_B32, true),
        Op::S_ORN1_SAVEEXEC_B64 => (Op::S_ORN2_B64, true),
        _ => return None,
    })
}

/// For a `wrexec`, which gives its result the new EXEC, the `saveexec` that changes EXEC in the same way.
pub(super) fn without_saving(op: Op) -> Option<Op> {
    Some(match op {
        Op::S_ANDN1_WREXEC_B32 => Op::S_ANDN1_SAVEEXEC_B32,
        Op::S_ANDN1_WREXEC_B64 => Op::S_ANDN1_SAVEEXEC_B64,
        Op::S_ANDN2_WREXEC_B32 => Op::S_ANDN2_SAVEEXEC_B32,
        Op::S_ANDN2_WREXEC_B64 => Op::S_ANDN2_SAVEEXEC_B64,
        _ => return None,
    })
}

fn arithmetic(op: Op) -> Option<Semantics> {
    Some(match op {
        Op::S_ADD_U32 => scalar!(UPWARD, u32::overflowing_add),
        Op::S_SUB_U32 => scalar!(UPWARD, u32::overflowing_sub),
        Op::S_ADD_I32 | Op::S_ADDK_I32 => scalar!(UPWARD.with_strict_flag(), i32::overflowing_add),
        Op::S_SUB_I32 => scalar!(UPWARD.with_strict_flag(), i32::overflowing_sub),
        Op::S_ADDC_U32 => scalar!(UPWARD, add_with_carry),
        Op::S_SUBB_U32 => scalar!(UPWARD, subtract_with_borrow),
        Op::S_ADD_U64 => scalar!(UPWARD, u64::wrapping_add),
        Op::S_SUB_U64 => scalar!(UPWARD, u64::wrapping_sub),
        Op::S_MUL_I32 | Op::S_MULK_I32 => scalar!(UPWARD, u32::wrapping_mul),
        Op::S_MUL_U64 => scalar!(UPWARD, u64::wrapping_mul),
        Op::S_MUL_HI_U32 => scalar!(MONOTONIC, high_product),
        Op::S_MUL_HI_I32 => scalar!(STRICT, signed_high_product),
        Op::S_LSHL1_ADD_U32 => scalar!(UPWARD, |a: u32, b: u32| shift_and_add(a, 1, b)),
        Op::S_LSHL2_ADD_U32 => scalar!(UPWARD, |a: u32, b: u32| shift_and_add(a, 2, b)),
        Op::S_LSHL3_ADD_U32 => scalar!(UPWARD, |a: u32, b: u32| shift_and_add(a, 3, b)),
        Op::S_LSHL4_ADD_U32 => scalar!(UPWARD, |a: u32, b: u32| shift_and_add(a, 4, b)),
        Op::S_MIN_U32 => scalar!(MONOTONIC, |a: u32, b: u32| (a.min(b), a < b)),
        Op::S_MAX_U32 => scalar!(MONOTONIC, |a: u32, b: u32| (a.max(b), a > b)),
        Op::S_MIN_I32 => scalar!(Rule::signed(32), |a: i32, b: i32| (a.min(b), a < b)),
        Op::S_MAX_I32 => scalar!(Rule::signed(32), |a: i32, b: i32| (a.max(b), a > b)),
        Op::S_ABS_I32 => scalar!(STRICT, i32::wrapping_abs),
        Op::S_ABSDIFF_I32 => scalar!(STRICT, |a: i32, b: i32| a.wrapping_sub(b).wrapping_abs()),
        _ => return None,
    })
}

#[inline(always)]
fn shift_and_add(a: u32, shift: u32, b: u32) -> (u32, bool) {
    let sum = (u64::from(a) << shift) + u64::from(b);
    (sum as u32, sum >> 32 != 0)
}

fn bit_fields(op: Op) -> Option<Semantics> {
    Some(match op {
        Op::S_LSHL_B32 => scalar!(BITWISE.given(1, 31), u32::wrapping_shl),
        Op::S_LSHL_B64 => scalar!(BITWISE.given(1, 63), u64::wrapping_shl),
        Op::S_LSHR_B32 => scalar!(BITWISE.given(1, 31), u32::wrapping_shr),
        Op::S_LSHR_B64 => scalar!(BITWISE.given(1, 63), u64::wrapping_shr),
        Op::S_ASHR_I32 => scalar!(BITWISE.given(1, 31), i32::wrapping_shr),
        Op::S_ASHR_I64 => scalar!(BITWISE.given(1, 63), i64::wrapping_shr),
        Op::S_BFM_B32 => {
            scalar!(MONOTONIC.given(0, 31).given(1, 31), |a: u32, b: u32| (!u32::MAX.wrapping_shl(a)).wrapping_shl(b))
        }
        Op::S_BFM_B64 => {
            scalar!(MONOTONIC.given(0, 63).given(1, 63), |a: u32, b: u32| (!u64::MAX.wrapping_shl(a)).wrapping_shl(b))
        }
        Op::S_BFE_U32 => {
            scalar!(BITWISE.given(1, FIELD), |a: u32, b: u32| extract(a.into(), b & 31, b >> 16 & 127) as u32)
        }
        Op::S_BFE_I32 => {
            scalar!(BITWISE.given(1, FIELD), |a: i32, b: u32| extract_signed(a.into(), b & 31, b >> 16 & 127) as i32)
        }
        Op::S_BFE_U64 => scalar!(BITWISE.given(1, FIELD), |a: u64, b: u32| extract(a, b & 63, b >> 16 & 127)),
        Op::S_BFE_I64 => scalar!(BITWISE.given(1, FIELD), |a: i64, b: u32| extract_signed(a, b & 63, b >> 16 & 127)),
        Op::S_SEXT_I32_I8 => scalar!(BITWISE, |a: u32| i32::from(a as i8)),
        Op::S_SEXT_I32_I16 => scalar!(BITWISE, |a: u32| i32::from(a as i16)),
        Op::S_PACK_LL_B32_B16 => scalar!(BITWISE, pack),
        Op::S_PACK_LH_B32_B16 => scalar!(BITWISE, |a: u32, b: u32| pack(a, b >> 16)),
        Op::S_PACK_HL_B32_B16 => scalar!(BITWISE, |a: u32, b: u32| pack(a >> 16, b)),
        Op::S_PACK_HH_B32_B16 => scalar!(BITWISE, |a: u32, b: u32| pack(a >> 16, b >> 16)),
        Op::S_BREV_B32 => scalar!(BITWISE, u32::reverse_bits),
        Op::S_BREV_B64 => scalar!(BITWISE, u64::reverse_bits),
        Op::S_BITSET0_B32 => scalar!(BITWISE.given(0, 31), |bit: u32, old: u32| old & !1u32.wrapping_shl(bit)),
        Op::S_BITSET1_B32 => scalar!(BITWISE.given(0, 31), |bit: u32, old: u32| old | 1u32.wrapping_shl(bit)),
        Op::S_BITSET0_B64 => scalar!(BITWISE.given(0, 63), |bit: u32, old: u64| old & !1u64.wrapping_shl(bit)),
        Op::S_BITSET1_B64 => scalar!(BITWISE.given(0, 63), |bit: u32, old: u64| old | 1u64.wrapping_shl(bit)),
        Op::S_BITREPLICATE_B64_B32 => scalar!(BITWISE, replicate),
        Op::S_WQM_B32 => scalar!(BITWISE, |a: u32| whole_quads(a.into()) as u32),
        Op::S_WQM_B64 => scalar!(BITWISE, whole_quads),
        Op::S_QUADMASK_B32 => scalar!(BITWISE, |a: u32| quad_mask(a.into()) as u32),
        Op::S_QUADMASK_B64 => scalar!(BITWISE, quad_mask),
        Op::S_BCNT0_I32_B32 => scalar!(MONOTONIC, u32::count_zeros),
        Op::S_BCNT0_I32_B64 => scalar!(MONOTONIC, u64::count_zeros),
        Op::S_BCNT1_I32_B32 => scalar!(MONOTONIC, u32::count_ones),
        Op::S_BCNT1_I32_B64 => scalar!(MONOTONIC, u64::count_ones),
        Op::S_FF0_I32_B32 => scalar!(MONOTONIC, |a: u32| found(a.trailing_ones(), 32)),
        Op::S_FF0_I32_B64 => scalar!(MONOTONIC, |a: u64| found(a.trailing_ones(), 64)),
        Op::S_FF1_I32_B32 => scalar!(MONOTONIC, |a: u32| found(a.trailing_zeros(), 32)),
        Op::S_FF1_I32_B64 => scalar!(MONOTONIC, |a: u64| found(a.trailing_zeros(), 64)),
        Op::S_FLBIT_I32_B32 => scalar!(MONOTONIC, |a: u32| found(a.leading_zeros(), 32)),
        Op::S_FLBIT_I32_B64 => scalar!(MONOTONIC, |a: u64| found(a.leading_zeros(), 64)),
        Op::S_FLBIT_I32 => scalar!(Rule::signed(32), |a: i32| found((a ^ a >> 31).leading_zeros(), 32)),
        Op::S_FLBIT_I32_I64 => scalar!(Rule::signed(64), |a: i64| found((a ^ a >> 63).leading_zeros(), 64)),
        Op::S_BITCMP0_B32 => scalar!(BITWISE.given(1, 31), |a: u32, bit: u32| a.wrapping_shr(bit) & 1 == 0),
        Op::S_BITCMP1_B32 => scalar!(BITWISE.given(1, 31), |a: u32, bit: u32| a.wrapping_shr(bit) & 1 == 1),
        Op::S_BITCMP0_B64 => scalar!(BITWISE.given(1, 63), |a: u64, bit: u32| a.wrapping_shr(bit) & 1 == 0),
        Op::S_BITCMP1_B64 => scalar!(BITWISE.given(1, 63), |a: u64, bit: u32| a.wrapping_shr(bit) & 1 == 1),
        _ => return None,
    })
}

fn compare(op: Op) -> Option<Semantics> {
    let predicate = Predicate::of(op)?;
    Some(match predicate.operands {
        "I32" => scalar!(predicate.rule(), holds::<i32>),
        "U32" => scalar!(predicate.rule(), holds::<u32>),
        "U64" => scalar!(predicate.rule(), holds::<u64>),
        _ => return None,
    })
}
