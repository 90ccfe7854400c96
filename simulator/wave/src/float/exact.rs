//! Arithmetic under the directed rounding modes, in software.
//!
//! Every operand is exact in quadruple precision, and rounding twice in one direction equals rounding once.

use rustc_apfloat::ieee::{Double, Half, Quad, Single};
use rustc_apfloat::{Float as _, FloatConvert, Round, Status};

use super::Format;
use crate::number::{Kind, MAX_OPERANDS, Signature};

/// What an instruction computes before it rounds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Exact {
    Add,
    Subtract,
    SubtractReversed,
    Multiply,
    Fma,
    /// A multiply and an add, each rounded.
    Mad,
    Ldexp,
    /// From another floating-point format, or from an unsigned integer.
    Convert,
    ConvertSigned,
}

impl Exact {
    /// The result's bits under one of MODE's rounding modes.
    pub(crate) fn evaluate(
        self,
        signature: &Signature,
        operands: [u64; MAX_OPERANDS],
        rounding: u32,
        to: Format,
    ) -> u64 {
        let round = [Round::NearestTiesToEven, Round::TowardPositive, Round::TowardNegative, Round::TowardZero];
        let round = round[rounding as usize];
        let signed = |position: usize| sign_extend(operands[position], signature.operands[position]);
        let [a, b, c] = [0, 1, 2].map(|position| match signature.operands[position].format() {
            Some(format) => widen(format, operands[position]),
            None => Quad::from_u128(operands[position].into()).value,
        });
        let result = match self {
            Self::Add => a.add_r(b, round).value,
            Self::Subtract => a.sub_r(b, round).value,
            Self::SubtractReversed => b.sub_r(a, round).value,
            Self::Multiply => a.mul_r(b, round).value,
            Self::Fma => a.mul_add_r(b, c, round).value,
            Self::Mad => widen(to, to.flush(narrow(to, a.mul_r(b, round).value, round))).add_r(c, round).value,
            Self::Ldexp => a.scalbn(signed(1).clamp(-4096, 4096) as i32),
            Self::Convert => a,
            Self::ConvertSigned => Quad::from_i128(signed(0).into()).value,
        };
        narrow(to, result, round)
    }
}

fn sign_extend(bits: u64, kind: Kind) -> i64 {
    (bits << (64 - kind.bits())) as i64 >> (64 - kind.bits())
}

fn widen(format: Format, bits: u64) -> Quad {
    match format.bits {
        16 => Half::from_bits(bits.into()).convert(&mut false).value,
        32 => Single::from_bits(bits.into()).convert(&mut false).value,
        _ => Double::from_bits(bits.into()).convert(&mut false).value,
    }
}

fn narrow(format: Format, number: Quad, round: Round) -> u64 {
    (match format.bits {
        16 => FloatConvert::<Half>::convert_r(number, round, &mut false).value.to_bits(),
        32 => FloatConvert::<Single>::convert_r(number, round, &mut false).value.to_bits(),
        _ => FloatConvert::<Double>::convert_r(number, round, &mut false).value.to_bits(),
    }) as u64
}

/// A single-precision number in half precision, rounded toward zero.
pub(crate) fn narrow_toward_zero(number: f32) -> u32 {
    narrow(Format::F16, widen(Format::F32, number.to_bits().into()), Round::TowardZero) as u32
}

/// `(a * b + c) * 2^scale`, rounded once to nearest.
pub(super) fn scaled_fma(format: Format, operands: [u64; 3], scale: i32) -> u64 {
    let [a, b, c] = operands.map(|bits| widen(format, bits));
    let sum = a.mul_add_r(b, c, Round::TowardZero);
    let odd = Quad::from_bits(sum.value.to_bits() | u128::from(sum.status.contains(Status::INEXACT)));
    narrow(format, odd.scalbn(scale), Round::NearestTiesToEven)
}
