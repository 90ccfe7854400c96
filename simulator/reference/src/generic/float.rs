//! The floating-point operations that IEEE 754 rounds exactly. A NaN result is undefined, as its payload is, and so is
//! any result that the compiler has a choice in.

use super::{Rule, Work};
use half::f16;
use lanefuzz_mir::Generic::{self, *};
use lanefuzz_mir::InstrFlags;
use lanefuzz_wave::{Wide, lanes_of};
use std::cmp::Ordering;

/// What a compiler may make of one operation, beside what its flags allow.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Latitude {
    /// It may be fused or approximated. A result is then certain only if nothing is rounded, and all is finite.
    pub(crate) may_round_otherwise: bool,
    /// Whether denormals may be taken for zero: those of 32 bits, and the others.
    pub(crate) may_flush: [bool; 2],
}

pub(super) fn is_modelled(opcode: Generic) -> bool {
    matches!(
        opcode,
        G_FADD
            | G_FSUB
            | G_FMUL
            | G_FDIV
            | G_FMA
            | G_FMAD
            | G_FSQRT
            | G_FLDEXP
            | G_FCANONICALIZE
            | G_FMINNUM
            | G_FMAXNUM
            | G_FMINNUM_IEEE
            | G_FMAXNUM_IEEE
            | G_FMINIMUM
            | G_FMAXIMUM
            | G_FMINIMUMNUM
            | G_FMAXIMUMNUM
            | G_FCEIL
            | G_FFLOOR
            | G_FRINT
            | G_FNEARBYINT
            | G_INTRINSIC_TRUNC
            | G_INTRINSIC_ROUND
            | G_INTRINSIC_ROUNDEVEN
            | G_FPEXT
            | G_FPTRUNC
            | G_FPTOSI
            | G_FPTOUI
            | G_FPTOSI_SAT
            | G_FPTOUI_SAT
            | G_SITOFP
            | G_UITOFP
            | G_IS_FPCLASS
    )
}

pub(super) fn decode(bits: u64, width: u32) -> f64 {
    match width {
        16 => f16::from_bits(bits as u16).to_f64(),
        32 => f32::from_bits(bits as u32).into(),
        _ => f64::from_bits(bits),
    }
}

/// Sums, products and quotients of narrower numbers are so nearly exact in `f64` that rounding twice changes nothing.
pub(super) fn encode(value: f64, width: u32) -> Option<u64> {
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

fn least_normal(width: u32) -> f64 {
    match width {
        16 => f16::MIN_POSITIVE.to_f64(),
        32 => f32::MIN_POSITIVE.into(),
        _ => f64::MIN_POSITIVE,
    }
}

pub(super) fn is_denormal(value: f64, width: u32) -> bool {
    value != 0.0 && value.abs() < least_normal(width)
}

pub(super) fn run(work: &mut Work) {
    let from = work.operation.from[0].width();
    let tainted = work.tainted();
    for lane in lanes_of(work.lanes) {
        let bits = work.bits(lane);
        let result = match work.operation.rule {
            _ if tainted >> lane & 1 != 0 => None,
            Rule::CompareFloats(predicate) => {
                Some(predicate as u64 >> relation(decode(bits[0], from), decode(bits[1], from)) & 1)
            }
            Rule::Of(opcode) => compute(work, opcode, bits),
            _ => None,
        };

        let is_poison = makes_poison(work, bits, result);
        *work.has_poison |= is_poison;
        let certain = result.filter(|&result| !is_poison && !is_choice(work, bits, result));
        work.result.set_lane(lane, certain.map_or(Wide::UNDEFINED, Wide::defined));
    }
}

/// The operation's sources and its result, as far as they are floating-point numbers, each with its width.
fn numbers(work: &Work, bits: [u64; 3], result: Option<u64>) -> impl Iterator<Item = (f64, u32)> {
    let operation = work.operation;
    let (sources, has_result) = match operation.rule {
        Rule::Of(G_SITOFP | G_UITOFP) => (0, true),
        Rule::Of(G_FPTOSI | G_FPTOUI | G_FPTOSI_SAT | G_FPTOUI_SAT | G_IS_FPCLASS) => (1, false),
        Rule::Of(G_FLDEXP) => (1, true),
        Rule::CompareFloats(_) => (2, false),
        _ => (3, true),
    };
    let sources = operation.from.iter().zip(bits).take(sources);
    let result = result.filter(|_| has_result).map(|bits| (&operation.to, bits));
    sources.chain(result).map(|(field, bits)| (decode(bits, field.width()), field.width()))
}

fn makes_poison(work: &Work, bits: [u64; 3], result: Option<u64>) -> bool {
    let operation = work.operation;
    match operation.rule {
        Rule::Of(G_FPTOSI | G_FPTOUI) => result.is_none(),
        Rule::Of(G_UITOFP) => {
            operation.flags.contains(InstrFlags::NNEG) && bits[0] >> (operation.from[0].width() - 1) != 0
        }
        _ => {
            // What grants a function that latitude may also promise that it has only finite numbers.
            let is_finite = operation.flags.intersects(InstrFlags::NNAN | InstrFlags::NINF)
                || operation.latitude.may_round_otherwise;
            is_finite && numbers(work, bits, result).any(|(value, _)| !value.is_finite())
        }
    }
}

/// Whether a compiler may rightly give another result than this one.
fn is_choice(work: &Work, bits: [u64; 3], result: u64) -> bool {
    let operation = work.operation;
    let numbers = || numbers(work, bits, Some(result));
    // A result that only rounding has made normal may be flushed too.
    let may_flush = |(value, width): (f64, u32)| {
        operation.latitude.may_flush[usize::from(width != 32)] && value != 0.0 && value.abs() <= least_normal(width)
    };
    if numbers().any(may_flush) {
        return true;
    }
    if !operation.latitude.may_round_otherwise {
        return false;
    }

    // The function's attributes may say that it has no NaN or infinity, and that a zero's sign does not matter.
    let is_ordinary = |(value, width): (f64, u32)| value.is_finite() && !is_denormal(value, width);
    let [a, b, c] = bits.map(|bits| decode(bits, operation.from[0].width()));
    let value = decode(result, operation.to.width());
    let is_certain = match operation.rule {
        Rule::CompareFloats(_) => a != 0.0 || b != 0.0,
        Rule::Of(G_FPTOSI | G_FPTOUI | G_FPTOSI_SAT | G_FPTOUI_SAT | G_SITOFP | G_UITOFP | G_IS_FPCLASS) => true,
        _ if value == 0.0 => false,
        Rule::Of(G_FADD) => is_sum(value, a, b),
        Rule::Of(G_FSUB) => is_sum(value, a, -b),
        Rule::Of(G_FMUL) => is_product(value, a, b),
        Rule::Of(G_FMA | G_FMAD) => {
            let product =
                encode(a * b, operation.to.width()).map_or(f64::NAN, |bits| decode(bits, operation.to.width()));
            is_ordinary((product, operation.to.width())) && is_product(product, a, b) && is_sum(value, product, c)
        }
        Rule::Of(G_FPTRUNC) => value == a,
        // Even an exact quotient or root may be missed by an approximation.
        Rule::Of(G_FDIV | G_FSQRT) => false,
        _ => true,
    };
    !(is_certain && numbers().all(is_ordinary))
}

fn is_sum(sum: f64, a: f64, b: f64) -> bool {
    sum - a == b && sum - b == a
}

fn is_product(product: f64, a: f64, b: f64) -> bool {
    // The error of a smaller product may itself be too small to show.
    const LEAST: f64 = 1e-270;
    a.mul_add(b, -product) == 0.0 && product.abs() > LEAST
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

/// The bit of a test for classes that accepts this number.
fn class(bits: u64, width: u32) -> u32 {
    let value = decode(bits, width);
    if value.is_nan() {
        let quiet_bit = [9, 22, 51][width as usize / 32];
        return (bits >> quiet_bit & 1) as u32;
    }
    // The negative classes run from infinity to zero in bits 2 to 5, and the positive ones back in bits 6 to 9.
    let magnitude =
        u32::from(value != 0.0) + u32::from(value.abs() >= least_normal(width)) + u32::from(value.is_infinite());
    if value.is_sign_negative() { 5 - magnitude } else { 6 + magnitude }
}

fn compute(work: &Work, opcode: Generic, bits: [u64; 3]) -> Option<u64> {
    let from = work.operation.from[0].width();
    let to = work.operation.to.width();
    let signed = |source: usize| {
        let unused = 64 - work.operation.from[source].width();
        (bits[source] << unused) as i64 >> unused
    };
    let [a, b, c] = bits.map(|bits| decode(bits, from));

    let value = match opcode {
        G_FADD => a + b,
        G_FSUB => a - b,
        G_FMUL => a * b,
        G_FDIV => a / b,
        G_FSQRT => a.sqrt(),
        G_FMA | G_FMAD if from == 32 => (a as f32).mul_add(b as f32, c as f32).into(),
        G_FMA | G_FMAD => a.mul_add(b, c),
        G_FLDEXP => scaled(a, signed(1))?,
        G_FMINNUM | G_FMINNUM_IEEE | G_FMINIMUM | G_FMINIMUMNUM => ordered(a, b)?.0,
        G_FMAXNUM | G_FMAXNUM_IEEE | G_FMAXIMUM | G_FMAXIMUMNUM => ordered(a, b)?.1,
        G_FCEIL => a.ceil(),
        G_FFLOOR => a.floor(),
        G_INTRINSIC_TRUNC => a.trunc(),
        G_INTRINSIC_ROUND => a.round(),
        G_FRINT | G_FNEARBYINT | G_INTRINSIC_ROUNDEVEN => a.round_ties_even(),
        G_FPTOSI => return to_integer(a, -(1 << (to - 1))..1 << (to - 1)),
        G_FPTOUI => return to_integer(a, 0..1 << to),
        G_FPTOSI_SAT => return Some((a as i128).clamp(-(1 << (to - 1)), (1 << (to - 1)) - 1) as u64),
        G_FPTOUI_SAT => return Some((a as i128).clamp(0, (1 << to) - 1) as u64),
        G_IS_FPCLASS => return Some(bits[1] >> class(bits[0], from) & 1),
        G_SITOFP => from_integer(signed(0).into(), to),
        G_UITOFP => from_integer(bits[0].into(), to),
        _ => a,
    };
    encode(value, to)
}

/// The lesser and the greater. Of two zeros either may be chosen, and a signalling NaN may be quieted or ignored.
pub(super) fn ordered(a: f64, b: f64) -> Option<(f64, f64)> {
    let is_choice = a.is_nan() || b.is_nan() || a == b && a.to_bits() != b.to_bits();
    (!is_choice).then(|| (a.min(b), a.max(b)))
}

/// `value` times a power of two, if `f64` has that power.
fn scaled(value: f64, exponent: i64) -> Option<f64> {
    (-1022..=1023).contains(&exponent).then(|| value * f64::from_bits(((exponent + 1023) as u64) << 52))
}

fn to_integer(value: f64, range: std::ops::Range<i128>) -> Option<u64> {
    (!value.is_nan() && range.contains(&(value as i128))).then_some(value as i128 as u64)
}

fn from_integer(value: i128, width: u32) -> f64 {
    if width == 32 { (value as f32).into() } else { value as f64 }
}
