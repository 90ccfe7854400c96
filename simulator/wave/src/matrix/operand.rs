//! Reads the registers of a matrix as numbers, and writes them back.

use lanefuzz_isa::{Element, Processor, Src};

use crate::float::{Format, Rounding, Small};
use crate::lanes::{MAX_LANES, Row, lanes_of};
use crate::source::Slot;
use crate::value::{Origin, Wide, Word};
use crate::wave::Wave;

/// One item of every lane.
pub(super) type Numbers<T> = [T; MAX_LANES];

/// The precision in which a product is summed.
pub(super) trait Real: Copy + Default + std::ops::Neg<Output = Self> + From<f32> + Into<f64> {
    fn from_double(number: f64) -> Self;

    fn to_single(self) -> f32;

    fn fused(self, factor: Self, addend: Self) -> Self;
}

macro_rules! real {
    ($($type:ty),*) => {$(
        impl Real for $type {
            #[inline(always)]
            fn from_double(number: f64) -> Self {
                number as Self
            }

            #[inline(always)]
            fn to_single(self) -> f32 {
                self as f32
            }

            #[inline(always)]
            fn fused(self, factor: Self, addend: Self) -> Self {
                self.mul_add(factor, addend)
            }
        }
    )*};
}
real!(f32, f64);

/// A matrix in registers.
#[derive(Clone, Copy, Debug)]
pub(super) struct Operand {
    pub(super) slot: Slot,
    pub(super) format: Element,
    pub(super) small: Option<Small>,
    pub(super) items: u32,
    /// Where the first item starts, and the bits from one to the next.
    pub(super) first_bit: u32,
    pub(super) stride: u32,
}

impl Operand {
    pub(super) fn new(slot: Slot, format: Element, items: u32, processor: Processor) -> Self {
        Self { slot, format, small: Small::of(format, processor), items, first_bit: 0, stride: format.bits() }
    }

    fn slots(&self) -> impl Iterator<Item = Slot> {
        (0..(self.items * self.stride).div_ceil(32)).map(|dword| self.slot.plus(dword))
    }

    /// Where its undefined bits came from, if it has any.
    #[inline(always)]
    pub(super) fn taint(&self, wave: &Wave) -> Option<Origin> {
        let tainted = self.slots().find(|&slot| wave.at(slot).tainted() & wave.all_lanes() != 0)?;
        Some(wave.origin(tainted.reg()))
    }

    /// The register in which an item starts, and at which bit.
    #[inline(always)]
    fn position(&self, item: usize) -> (Slot, u32) {
        let bit = self.first_bit + item as u32 * self.stride;
        (self.slot.plus(bit / 32), bit % 32)
    }

    /// Reads one item. With `flushes`, a denormal reads as zero.
    #[inline(always)]
    pub(super) fn read<T: Real>(&self, wave: &Wave, item: usize, flushes: bool, into: &mut Numbers<T>) {
        let (slot, shift) = self.position(item);
        let (low, high) = (wave.at(slot).bits(), wave.at(slot.plus(1)).bits());
        let mut bits: Row = [0; MAX_LANES];
        for lane in 0..MAX_LANES {
            // Six bits may go on in the next register.
            bits[lane] = low[lane] >> shift | high[lane] << 1 << (31 - shift);
        }

        let spare = 32u32.saturating_sub(self.format.bits());
        let mut singles = [0.0; MAX_LANES];
        macro_rules! each {
            ($into:ident, |$lane:ident| $number:expr) => {
                for $lane in 0..MAX_LANES {
                    $into[$lane] = $number;
                }
            };
        }
        match (self.format, self.small) {
            (_, Some(small)) => {
                let decode = small.decoder();
                each!(singles, |lane| decode(bits[lane]));
            }
            (Element::F32, _) => each!(singles, |lane| f32::from_bits(bits[lane])),
            (Element::Xf32, _) => each!(singles, |lane| f32::from_bits(bits[lane] & !0x1fff)),
            (Element::Signed(_), _) => {
                return each!(into, |lane| T::from_double(((bits[lane] << spare) as i32 >> spare).into()));
            }
            (Element::Unsigned(_), _) => {
                return each!(into, |lane| T::from_double((bits[lane] << spare >> spare).into()));
            }
            _ => {
                let double = |lane: usize| f64::from_bits(u64::from(low[lane]) | u64::from(high[lane]) << 32);
                return each!(into, |lane| T::from_double(double(lane)));
            }
        }
        if flushes {
            let least = self.small.map_or(f32::MIN_POSITIVE, Small::least_normal);
            each!(singles, |lane| if singles[lane].abs() < least {
                0f32.copysign(singles[lane])
            } else {
                singles[lane]
            });
        }
        each!(into, |lane| T::from(singles[lane]));
    }

    /// Reads one item as NaN where it has an undefined bit, and as zero elsewhere.
    pub(super) fn read_taint<T: Real>(&self, wave: &Wave, item: usize, into: &mut Numbers<T>) {
        let (slot, shift) = self.position(item);
        let (low, high) = (wave.at(slot), wave.at(slot.plus(1)));
        let mask = u64::MAX >> (64 - self.format.bits()) << shift;
        for (lane, number) in into.iter_mut().enumerate() {
            let is_undefined = Wide::from_words(low.lane(lane), high.lane(lane)).undefined & mask != 0;
            *number = T::from(if is_undefined { f32::NAN } else { 0.0 });
        }
    }

    /// Writes one item in every lane. With `saturates`, what is out of range becomes the nearest number that is not.
    #[inline(always)]
    pub(super) fn write<T: Real>(&self, wave: &mut Wave, item: usize, numbers: &Numbers<T>, saturates: bool) {
        let (slot, shift) = self.position(item);
        let lanes = wave.all_lanes();
        let mut bits: Row = [0; MAX_LANES];
        match (self.format, self.small) {
            (_, Some(small)) => {
                let register = wave.at_mut(slot);
                for lane in lanes_of(lanes) {
                    let number = Format::F64.decode(settled(numbers[lane].into()));
                    let word = Word::defined(small.encode(number, Rounding::NearestEven, saturates) << shift);
                    register.set_lane(lane, register.lane(lane).merge(word, 0xffff << shift));
                }
                return;
            }
            (Element::F32, _) => {
                // Magnitudes are ordered as their bits are, and on integers the host takes several lanes at once.
                const SIGN: u32 = 1 << 31;
                let default_nan = Format::F32.default_nan() as u32;
                let largest = if saturates { f32::MAX } else { f32::INFINITY }.to_bits();
                for lane in 0..MAX_LANES {
                    let number = numbers[lane].to_single().to_bits();
                    let clamped = (number & !SIGN).min(largest) | number & SIGN;
                    let nan = u32::from(number & !SIGN > f32::INFINITY.to_bits()).wrapping_neg();
                    bits[lane] = default_nan & nan | clamped & !nan;
                }
            }
            (Element::F64, _) => {
                let doubles = numbers.map(|number| settled(number.into()));
                wave.at_mut(slot.plus(1)).write(&doubles.map(|double| (double >> 32) as u32), lanes);
                bits = doubles.map(|double| double as u32);
            }
            _ if saturates => bits = numbers.map(|number| number.into() as i32 as u32),
            _ => bits = numbers.map(|number| number.into() as i64 as u32),
        }
        wave.at_mut(slot).write(&bits, lanes);
    }

    /// Makes one item undefined in the lanes where `taint` is NaN.
    pub(super) fn write_taint<T: Real>(&self, wave: &mut Wave, item: usize, taint: &Numbers<T>, origin: Origin) {
        let (slot, shift) = self.position(item);
        let mask = (u64::MAX >> (64 - self.format.bits()) << shift) as u32;
        for lane in lanes_of(wave.all_lanes()).filter(|&lane| taint[lane].to_single().is_nan()) {
            for register in wave.tuple_mut(slot, self.format.bits().div_ceil(32)) {
                let word = register.lane(lane);
                register.set_lane(lane, Word { undefined: word.undefined | mask, ..word });
                register.set_origin(origin);
            }
        }
    }
}

/// The bits of a number, with one NaN for all, since hosts differ in theirs.
fn settled(number: f64) -> u64 {
    if number.is_nan() { Format::F64.default_nan() } else { number.to_bits() }
}

/// The number that a constant addend puts in every element of C.
pub(super) fn constant(src: Src, result: &Operand) -> Option<f64> {
    let bits = src.constant()?;
    let single = f32::from_bits(bits as u32);
    Some(match (result.format, result.small) {
        (Element::Signed(_), _) => (bits as i32).into(),
        (Element::F64, _) if bits >> 32 != 0 => f64::from_bits(bits),
        // The inline floating-point constants are decoded in single precision, and the integers are raw bits.
        _ if single.is_normal() => single.into(),
        (Element::F64, _) => f64::from_bits(i64::from(bits as i32) as u64),
        (_, Some(small)) => small.decode(bits as u32).into(),
        _ => single.into(),
    })
}
