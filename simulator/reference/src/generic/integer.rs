//! Integer and pointer operations. Sources arrive extended with zeros, and results are cut to their width later.

use super::field::mask;
use super::{Rule, Work};
use crate::stop::{Outcome, undefined};
use lanefuzz_mir::Generic::{self, *};
use lanefuzz_mir::{InstrFlags, IntPredicate};
use lanefuzz_wave::{Wave, Wide, lanes_of};

pub(super) fn is_modelled(opcode: Generic) -> bool {
    is_division(opcode)
        || matches!(
            opcode,
            G_ADD
                | G_PTR_ADD
                | G_SUB
                | G_MUL
                | G_UMULH
                | G_SMULH
                | G_AND
                | G_PTRMASK
                | G_OR
                | G_XOR
                | G_SHL
                | G_LSHR
                | G_ASHR
                | G_FSHL
                | G_FSHR
                | G_ROTL
                | G_ROTR
                | G_UBFX
                | G_SBFX
                | G_UADDO
                | G_USUBO
                | G_SADDO
                | G_SSUBO
                | G_UMULO
                | G_SMULO
                | G_UADDE
                | G_USUBE
                | G_SADDE
                | G_SSUBE
                | G_USHLSAT
                | G_SSHLSAT
                | G_ABDU
                | G_ABDS
                | G_ASSERT_ZEXT
                | G_ASSERT_SEXT
                | G_ASSERT_ALIGN
                | G_UADDSAT
                | G_SADDSAT
                | G_USUBSAT
                | G_SSUBSAT
                | G_UMIN
                | G_UMAX
                | G_SMIN
                | G_SMAX
                | G_ABS
                | G_CTLZ
                | G_CTLZ_ZERO_UNDEF
                | G_CTTZ
                | G_CTTZ_ZERO_UNDEF
                | G_CTPOP
                | G_BSWAP
                | G_BITREVERSE
                | G_UCMP
                | G_SCMP
                | G_SELECT
                | G_TRUNC
                | G_ANYEXT
                | G_ZEXT
                | G_SEXT
                | G_SEXT_INREG
                | G_PTRTOINT
                | G_INTTOPTR
                | G_FNEG
                | G_FABS
                | G_FCOPYSIGN
        )
}

fn is_division(opcode: Generic) -> bool {
    matches!(opcode, G_UDIV | G_SDIV | G_UREM | G_SREM)
}

/// The width of an operation's first source.
#[derive(Clone, Copy)]
struct Width(u32);

impl Width {
    fn signed(self, value: u64) -> i64 {
        (value << (64 - self.0)) as i64 >> (64 - self.0)
    }

    fn wide(self, value: u64) -> i128 {
        self.signed(value).into()
    }

    fn sign(self) -> u64 {
        1 << (self.0 - 1)
    }

    fn fits_unsigned(self, value: i128) -> bool {
        (0..=mask(self.0).into()).contains(&value)
    }

    fn fits_signed(self, value: i128) -> bool {
        self.wide(value as u64) == value
    }

    fn saturate(self, value: i128) -> u64 {
        value.clamp(self.wide(self.sign()), self.wide(self.sign() - 1)) as u64
    }

    /// The top half of `high:low` shifted left.
    fn funnel(self, high: u64, low: u64, by: u64) -> u64 {
        ((u128::from(high) << self.0 | u128::from(low)) << by >> self.0) as u64
    }
}

pub(super) fn run(work: &mut Work) -> Outcome {
    let width = Width(work.operation.from[0].width());
    match work.operation.rule {
        Rule::Of(opcode) if is_division(opcode) => divide(work, opcode, width)?,
        Rule::Of(opcode) => compute(work, opcode, width),
        Rule::Overflow(opcode) => work.map(|a, b, carry| overflows(opcode, width, a, b, carry).into()),
        Rule::Compare(predicate) => compare(work, predicate, width),
        _ => work.map(|a, _, _| a),
    }
    for lane in lanes_of(work.tainted()) {
        let spread = spread(work, width, lane);
        work.result.spoil(lane, spread);
    }
    if let Rule::Of(opcode) = work.operation.rule {
        make_poison(work, opcode, width);
    } else if work.operation.flags.contains(InstrFlags::SAMESIGN) {
        work.poison_where(|a, b, _| (a ^ b) & width.sign() != 0);
    }
    Ok(())
}

fn compute(work: &mut Work, opcode: Generic, width: Width) {
    let (bits, modulus) = (width.0, u64::from(width.0));
    let offset_width = Width(work.operation.from.get(1).map_or(64, |field| field.width()));
    match opcode {
        G_ADD | G_UADDO | G_SADDO => work.map(|a, b, _| a.wrapping_add(b)),
        G_PTR_ADD => work.map(|a, b, _| a.wrapping_add_signed(offset_width.signed(b))),
        G_SUB | G_USUBO | G_SSUBO => work.map(|a, b, _| a.wrapping_sub(b)),
        G_UADDE | G_SADDE => work.map(|a, b, carry| a.wrapping_add(b).wrapping_add(carry)),
        G_USUBE | G_SSUBE => work.map(|a, b, borrow| a.wrapping_sub(b).wrapping_sub(borrow)),
        G_MUL | G_UMULO | G_SMULO => work.map(|a, b, _| a.wrapping_mul(b)),
        G_UMULH => work.map(|a, b, _| ((u128::from(a) * u128::from(b)) >> bits) as u64),
        G_SMULH => work.map(|a, b, _| ((width.wide(a) * width.wide(b)) >> bits) as u64),
        G_AND | G_PTRMASK => work.map(|a, b, _| a & b),
        G_OR => work.map(|a, b, _| a | b),
        G_XOR => work.map(|a, b, _| a ^ b),
        G_FSHL => work.map(|a, b, by| width.funnel(a, b, by % modulus)),
        G_FSHR => work.map(|a, b, by| width.funnel(a, b, modulus - by % modulus)),
        G_ROTL => work.map(|a, by, _| width.funnel(a, a, by % modulus)),
        G_ROTR => work.map(|a, by, _| width.funnel(a, a, modulus - by % modulus)),
        G_UADDSAT => work.map(|a, b, _| a.saturating_add(b).min(mask(bits))),
        G_USUBSAT => work.map(|a, b, _| a.saturating_sub(b)),
        G_SADDSAT => work.map(|a, b, _| width.saturate(width.wide(a) + width.wide(b))),
        G_SSUBSAT => work.map(|a, b, _| width.saturate(width.wide(a) - width.wide(b))),
        G_USHLSAT => work.map(|a, by, _| (u128::from(a) << (by & 63)).min(mask(bits).into()) as u64),
        G_SSHLSAT => work.map(|a, by, _| width.saturate(width.wide(a) << (by & 63))),
        G_ABDU => work.map(|a, b, _| a.abs_diff(b)),
        G_ABDS => work.map(|a, b, _| width.signed(a).abs_diff(width.signed(b))),
        G_UMIN => work.map(|a, b, _| a.min(b)),
        G_UMAX => work.map(|a, b, _| a.max(b)),
        G_SMIN => work.map(|a, b, _| width.signed(a).min(width.signed(b)) as u64),
        G_SMAX => work.map(|a, b, _| width.signed(a).max(width.signed(b)) as u64),
        G_ABS => work.map(|a, _, _| width.signed(a).unsigned_abs()),
        G_CTLZ | G_CTLZ_ZERO_UNDEF => work.map(|a, _, _| (a.leading_zeros() - (64 - bits)).into()),
        G_CTTZ | G_CTTZ_ZERO_UNDEF => work.map(|a, _, _| a.trailing_zeros().min(bits).into()),
        G_CTPOP => work.map(|a, _, _| a.count_ones().into()),
        G_UCMP => work.map(|a, b, _| a.cmp(&b) as i64 as u64),
        G_SCMP => work.map(|a, b, _| width.signed(a).cmp(&width.signed(b)) as i64 as u64),
        G_SELECT => work.map(|condition, yes, no| if condition & 1 != 0 { yes } else { no }),
        G_FNEG => work.map(|a, _, _| a ^ width.sign()),
        G_FCOPYSIGN => work.map(|a, b, _| a & !width.sign() | b >> (offset_width.0 - 1) << (bits - 1)),
        G_SHL => work.map(|a, by, _| a << (by & 63)),
        G_LSHR => work.map(|a, by, _| a >> (by & 63)),
        _ => work.map(|a, b, c| rearrange(opcode, width, a, b, c)),
    }
}

/// The operations that only move, repeat or clear the bits of their first source.
#[inline]
fn rearrange(opcode: Generic, width: Width, value: u64, by: u64, count: u64) -> u64 {
    let extent = |bits: u64| bits.clamp(1, 64) as u32;
    match opcode {
        G_SHL => value << (by & 63),
        G_LSHR => value >> (by & 63),
        G_ASHR => (width.signed(value) >> (by & 63)) as u64,
        G_UBFX | G_SBFX if count == 0 => 0,
        G_UBFX => value >> (by & 63) & mask(extent(count)),
        G_SBFX => Width(extent(count)).signed(value >> (by & 63)) as u64,
        G_SEXT => width.signed(value) as u64,
        G_SEXT_INREG => Width(extent(by)).signed(value) as u64,
        G_BSWAP => value.swap_bytes() >> (64 - width.0),
        G_BITREVERSE => value.reverse_bits() >> (64 - width.0),
        G_FABS => value & !width.sign(),
        _ => value,
    }
}

/// The undefined bits of one lane's result.
fn spread(work: &Work, width: Width, lane: usize) -> u64 {
    let count = work.operation.from.len();
    let [a, b, c] =
        [0, 1, 2].map(|index| if index < count { work.sources[index].lane(lane) } else { Wide::defined(0) });
    let any = a.undefined | b.undefined | c.undefined;
    match work.operation.rule {
        Rule::Move | Rule::Of(G_ASSERT_ZEXT | G_ASSERT_SEXT | G_ASSERT_ALIGN) => a.undefined,
        Rule::Of(G_SELECT) if a.undefined & 1 == 0 => {
            if a.bits & 1 != 0 {
                b.undefined
            } else {
                c.undefined
            }
        }
        _ if *work.has_poison => u64::MAX,
        Rule::Of(G_AND | G_PTRMASK) => any & (a.bits | a.undefined) & (b.bits | b.undefined),
        Rule::Of(G_OR) => any & (!a.bits | a.undefined) & (!b.bits | b.undefined),
        Rule::Of(G_XOR | G_FNEG) => any,
        Rule::Of(G_ADD | G_SUB | G_MUL | G_PTR_ADD) => any | any.wrapping_neg(),
        Rule::Of(
            opcode @ (G_SHL | G_LSHR | G_ASHR | G_UBFX | G_SBFX | G_SEXT | G_SEXT_INREG | G_BSWAP | G_BITREVERSE
            | G_FABS | G_TRUNC | G_ANYEXT | G_ZEXT | G_PTRTOINT | G_INTTOPTR),
        ) if b.undefined | c.undefined == 0 => rearrange(opcode, width, a.undefined, b.bits, c.bits),
        _ => u64::MAX,
    }
}

fn make_poison(work: &mut Work, opcode: Generic, width: Width) {
    let (flags, bits) = (work.operation.flags, u64::from(width.0));
    match opcode {
        G_ANYEXT => lanes_of(work.lanes).for_each(|lane| work.result.spoil(lane, !mask(width.0))),
        G_SHL | G_LSHR | G_ASHR | G_USHLSAT | G_SSHLSAT => work.poison_where(|_, by, _| by >= bits),
        G_ASSERT_ZEXT => work.poison_where(|a, kept, _| a & !mask(kept.clamp(1, 64) as u32) != 0),
        G_ASSERT_SEXT => work.poison_where(|a, kept, _| Width(kept.clamp(1, 64) as u32).signed(a) != width.signed(a)),
        G_ASSERT_ALIGN => work.poison_where(|a, align, _| !a.is_multiple_of(align)),
        G_UBFX | G_SBFX => work.poison_where(|_, first, count| first >= bits || count == 0 || count > bits - first),
        G_CTLZ_ZERO_UNDEF | G_CTTZ_ZERO_UNDEF => work.poison_where(|a, _, _| a == 0),
        _ => {}
    }
    let narrow = Width(work.operation.to.width());
    let exact = move |a: i128, b: i128| match opcode {
        G_ADD => a + b,
        G_SUB => a - b,
        G_MUL => a.saturating_mul(b),
        G_SHL => a << (b & 63),
        _ => a,
    };
    if flags.contains(InstrFlags::NUW) && opcode != G_PTR_ADD {
        work.poison_where(|a, b, _| !narrow.fits_unsigned(exact(a.into(), b.into())));
    }
    if flags.contains(InstrFlags::NSW) && opcode != G_PTR_ADD {
        work.poison_where(|a, b, _| !narrow.fits_signed(exact(width.wide(a), width.wide(b))));
    }
    if flags.contains(InstrFlags::NUW) && opcode == G_PTR_ADD {
        work.poison_where(|a, b, _| !width.fits_unsigned(i128::from(a) + i128::from(b)));
    }
    if flags.contains(InstrFlags::EXACT) {
        work.poison_where(|a, b, _| match opcode {
            G_UDIV => a % b != 0,
            G_SDIV => width.wide(a) % width.wide(b) != 0,
            _ => u64::from(a.trailing_zeros()) < b,
        });
    }
    if flags.contains(InstrFlags::DISJOINT) {
        work.poison_where(|a, b, _| a & b != 0);
    }
    if flags.contains(InstrFlags::NNEG) {
        work.poison_where(|a, _, _| a & width.sign() != 0);
    }
}

fn divide(work: &mut Work, opcode: Generic, width: Width) -> Outcome {
    let is_signed = matches!(opcode, G_SDIV | G_SREM);
    let extend = |value: u64| if is_signed { width.wide(value) } else { value.into() };
    for lane in lanes_of(work.lanes) {
        let [a, b, _] = work.bits(lane).map(extend);
        if b == 0 || work.sources[1].undefined(lane) != 0 || is_signed && !width.fits_signed(a / b) {
            // No program divides truth values, so that is how a promise of LLVM IR is made to outlast translation.
            if width.0 == 1 {
                return undefined(format!("lane {lane} breaks an assumption or a promise of the IR"));
            }
            return undefined(format!("lane {lane} divides by zero, by an undefined value, or with overflow"));
        }
        work.result.bits[lane] = if matches!(opcode, G_UDIV | G_SDIV) { a / b } else { a % b } as u64;
    }
    Ok(())
}

fn overflows(opcode: Generic, width: Width, a: u64, b: u64, carry: u64) -> bool {
    let (left, right) = (i128::from(a), i128::from(b));
    match opcode {
        G_UADDO => !width.fits_unsigned(left + right),
        G_USUBO => a < b,
        G_UADDE => !width.fits_unsigned(left + right + i128::from(carry)),
        G_USUBE => left < right + i128::from(carry),
        G_UMULO => !width.fits_unsigned(left.saturating_mul(right)),
        G_SADDO => !width.fits_signed(width.wide(a) + width.wide(b)),
        G_SSUBO => !width.fits_signed(width.wide(a) - width.wide(b)),
        G_SADDE => !width.fits_signed(width.wide(a) + width.wide(b) + i128::from(carry)),
        G_SSUBE => !width.fits_signed(width.wide(a) - width.wide(b) - i128::from(carry)),
        _ => !width.fits_signed(width.wide(a) * width.wide(b)),
    }
}

fn compare(work: &mut Work, predicate: IntPredicate, width: Width) {
    use IntPredicate::*;
    let bias = if matches!(predicate, Sgt | Sge | Slt | Sle) { width.sign() } else { 0 };
    match predicate {
        Eq => work.map(|a, b, _| (a == b).into()),
        Ne => work.map(|a, b, _| (a != b).into()),
        Ugt | Sgt => work.map(|a, b, _| (a ^ bias > b ^ bias).into()),
        Uge | Sge => work.map(|a, b, _| (a ^ bias >= b ^ bias).into()),
        Ult | Slt => work.map(|a, b, _| (a ^ bias < b ^ bias).into()),
        Ule | Sle => work.map(|a, b, _| (a ^ bias <= b ^ bias).into()),
    }
}

/// One step of reaching an element by a variable index.
pub(super) fn choose(work: &mut Work, wave: &Wave) {
    let Rule::Choose(wanted) = work.operation.rule else { return };
    work.operation.to.read(wave, work.lanes, work.result);
    for lane in lanes_of(work.lanes) {
        match work.sources[0].lane(lane).get() {
            Some(index) if index == wanted => work.result.set_lane(lane, work.sources[1].lane(lane)),
            // The last source is the number of elements.
            Some(index) if index < work.sources[2].bits[lane] => {}
            _ => {
                work.result.spoil(lane, u64::MAX);
                *work.has_poison = true;
            }
        }
    }
}
