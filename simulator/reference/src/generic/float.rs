//! The floating-point operations that IEEE 754 rounds exactly. A NaN result is undefined, as its payload is.

use super::{Rule, Work};
use half::f16;
use lanefuzz_mir::Generic::{self, *};
use lanefuzz_mir::InstrFlags;
use lanefuzz_wave::{Wide, lanes_of};
use std::cmp::Ordering;

pub(super) fn is_modelled(opcode: Generic) -> bool {
    matches!(
        opcode,
        G_FADD
            | G_FSUB
            | G_FMUL
            | G_FMA
            | G_FCANONICALIZE
            | G_FMINNUM
            | G_FMAXNUM
            | G_FCEIL
            | G_FFLOOR
            | G_FRINT
            | G_FNEARBYINT
            | G_INTRINSIC_TRUNC
            | G_INTRINSIC_ROUNDEVEN
            | G_FPEXT
            | G_FPTRUNC
            | G_FPTOSI
            | G_FPTOUI
            | G_SITOFP
            | G_UITOFP
    )
}

fn decode(bits: u64, width: u32) -> f64 {
    match width {
        16 => f16::from_bits(bits as u16).to_f64(),
        32 => f32::from_bits(bits as u32).into(),
        _ => f64::from_bits(bits),
    }
}

/// Sums and products of narrower numbers are so nearly exact in `f64` that rounding twice changes nothing.
fn encode(value: f64, width: u32) -> Option<u64> {
    (!value.is_nan()).then(|| match width {
        16 => f16::from_f32(to_odd(value)).to_bits().into(),
        32 => (value as f32).to_bits().into(),
        _ => value.to_bits(),
    })
}

/// Rounds to the neighbour with an odd last bit, which keeps a second rounding exact.
fn to_odd(value: f64) -> f32 {
    let nearest = value as f32;
    let toward_zero = nearest.to_bits() - u32::from(f64::from(nearest).abs() > value.abs());
    f32::from_bits(toward_zero | u32::from(f64::from(nearest) != value))
}

pub(super) fn run(work: &mut Work) {
    let (from, to, tainted) = (work.operation.from[0].width(), work.operation.to.width(), work.tainted());
    for lane in lanes_of(work.lanes) {
        let bits = work.bits(lane);
        let result = match work.operation.rule {
            _ if tainted >> lane & 1 != 0 => None,
            Rule::CompareFloats(predicate) => {
                Some(predicate as u64 >> relation(decode(bits[0], from), decode(bits[1], from)) & 1)
            }
            Rule::Of(opcode) => compute(opcode, bits, from, to),
            _ => None,
        };
        let is_poison = makes_poison(work, bits, result);
        *work.has_poison |= is_poison;
        work.result.set_lane(lane, result.filter(|_| !is_poison).map_or(Wide::UNDEFINED, Wide::defined));
    }
}

fn makes_poison(work: &Work, bits: [u64; 3], result: Option<u64>) -> bool {
    let operation = work.operation;
    let sources = operation.from.iter().zip(bits).map(|(field, bits)| decode(bits, field.width()));
    let mut values = sources.chain(result.map(|bits| decode(bits, operation.to.width())));
    match operation.rule {
        Rule::Of(G_FPTOSI | G_FPTOUI) => result.is_none(),
        Rule::Of(G_UITOFP) => {
            operation.flags.contains(InstrFlags::NNEG) && bits[0] >> (operation.from[0].width() - 1) != 0
        }
        _ => operation.flags.intersects(InstrFlags::NNAN | InstrFlags::NINF) && values.any(|value| !value.is_finite()),
    }
}

/// The bit of a predicate that accepts these two.
fn relation(a: f64, b: f64) -> u32 {
    match a.partial_cmp(&b) {
        Some(Ordering::Equal) => 0,
        Some(Ordering::Greater) => 1,
        Some(Ordering::Less) => 2,
        None => 3,
    }
}

fn compute(opcode: Generic, bits: [u64; 3], from: u32, to: u32) -> Option<u64> {
    let [a, b, c] = bits.map(|bits| decode(bits, from));
    let value = match opcode {
        G_FADD => a + b,
        G_FSUB => a - b,
        G_FMUL => a * b,
        G_FMA if from == 32 => (a as f32).mul_add(b as f32, c as f32).into(),
        G_FMA => a.mul_add(b, c),
        // Either zero may be chosen, and a signalling NaN may be quieted or ignored.
        G_FMINNUM | G_FMAXNUM if a.is_nan() || b.is_nan() || a == b && bits[0] != bits[1] => return None,
        G_FMINNUM => a.min(b),
        G_FMAXNUM => a.max(b),
        G_FCEIL => a.ceil(),
        G_FFLOOR => a.floor(),
        G_INTRINSIC_TRUNC => a.trunc(),
        G_FRINT | G_FNEARBYINT | G_INTRINSIC_ROUNDEVEN => a.round_ties_even(),
        G_FPTOSI => return to_integer(a, -(1 << (to - 1))..1 << (to - 1)),
        G_FPTOUI => return to_integer(a, 0..1 << to),
        G_SITOFP => from_integer(i128::from((bits[0] << (64 - from)) as i64 >> (64 - from)), to),
        G_UITOFP => from_integer(bits[0].into(), to),
        _ => a,
    };
    encode(value, to)
}

fn to_integer(value: f64, range: std::ops::Range<i128>) -> Option<u64> {
    (!value.is_nan() && range.contains(&(value as i128))).then_some(value as i128 as u64)
}

fn from_integer(value: i128, width: u32) -> f64 {
    if width == 32 { (value as f32).into() } else { value as f64 }
}
