//! What a launch should leave in a buffer.

use half::{bf16, f16};
use lanefuzz_wave::Memory;
use serde::{Deserialize, Serialize};

/// The type of the numbers in a buffer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Element {
    U8,
    U16,
    U32,
    U64,
    I8,
    I16,
    I32,
    I64,
    F16,
    Bf16,
    F32,
    F64,
}

/// A number may be off by `absolute`, plus `relative` times the magnitude of the expected one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Tolerance {
    pub(crate) relative: f64,
    pub(crate) absolute: f64,
}

// A launch file with a NaN for a tolerance is refused.
impl Eq for Tolerance {}

/// The expected contents of a buffer after a launch.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Expectation {
    pub(crate) name: String,
    pub(crate) address: u64,
    pub(crate) element: Element,
    #[serde(with = "hex")]
    pub(crate) contents: Vec<u8>,
    pub(crate) tolerance: Tolerance,
}

impl Element {
    pub(crate) fn size(self) -> usize {
        match self {
            Element::U8 | Element::I8 => 1,
            Element::U16 | Element::I16 | Element::F16 | Element::Bf16 => 2,
            Element::U32 | Element::I32 | Element::F32 => 4,
            Element::U64 | Element::I64 | Element::F64 => 8,
        }
    }

    pub(crate) fn is_float(self) -> bool {
        matches!(self, Element::F16 | Element::Bf16 | Element::F32 | Element::F64)
    }

    fn number(self, bits: u64) -> f64 {
        let unused = 64 - 8 * self.size() as u32;
        match self {
            Element::U8 | Element::U16 | Element::U32 | Element::U64 => bits as f64,
            Element::I8 | Element::I16 | Element::I32 | Element::I64 => ((bits << unused) as i64 >> unused) as f64,
            Element::F16 => f16::from_bits(bits as u16).into(),
            Element::Bf16 => bf16::from_bits(bits as u16).into(),
            Element::F32 => f32::from_bits(bits as u32).into(),
            Element::F64 => f64::from_bits(bits),
        }
    }

    /// The bytes of the element that is nearest to `number`, or for an integer, next below it.
    pub(crate) fn bytes(self, number: f64) -> impl Iterator<Item = u8> {
        let bits = match self {
            Element::F16 => f16::from_f64(number).to_bits().into(),
            Element::Bf16 => bf16::from_f64(number).to_bits().into(),
            Element::F32 => (number as f32).to_bits().into(),
            Element::F64 => number.to_bits(),
            _ => number.floor() as i128 as u64,
        };
        bits.to_le_bytes().into_iter().take(self.size())
    }
}

impl Expectation {
    pub(in crate::oracle) fn covers(&self, address: u64) -> bool {
        (self.address..self.address + self.contents.len() as u64).contains(&address)
    }

    /// Says how `memory` misses it, if it does. Elements with undefined bits are passed over.
    pub(super) fn miss(&self, memory: &Memory) -> Option<String> {
        let size = self.element.size();
        let wrong_element = |(index, wanted): (usize, &[u8])| {
            let start = self.address + (index * size) as u64;
            let bytes = (start..start + size as u64)
                .map(|address| memory.peek(address).filter(|byte| byte.undefined == 0).map(|byte| byte.bits));
            let found: Vec<u8> = bytes.collect::<Option<_>>()?;
            let [wanted, found] = [wanted, &found].map(little_endian);
            (!self.allows(wanted, found)).then_some((index, wanted, found))
        };
        let mut wrong = self.contents.chunks(size).enumerate().filter_map(wrong_element);
        let (index, wanted, found) = wrong.next()?;

        let Expectation { name, element, .. } = self;
        let [wanted, found] = [wanted, found].map(|bits| element.number(bits));
        let counts = format!("{} of {}", 1 + wrong.count(), self.contents.len() / size);
        Some(format!("{name}[{index}] is {found}, not {wanted}; {counts} elements are beyond the tolerance"))
    }

    fn allows(&self, wanted_bits: u64, found_bits: u64) -> bool {
        let [wanted, found] = [wanted_bits, found_bits].map(|bits| self.element.number(bits));
        let Tolerance { relative, absolute } = self.tolerance;
        // Two large integers may be one number in double precision.
        let is_exact = !self.element.is_float() && self.tolerance == Tolerance::default();
        let is_near = wanted.is_finite() && (wanted - found).abs() <= absolute + relative * wanted.abs();
        wanted_bits == found_bits || wanted.is_nan() && found.is_nan() || is_near && !is_exact
    }
}

fn little_endian(bytes: &[u8]) -> u64 {
    bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte))
}
