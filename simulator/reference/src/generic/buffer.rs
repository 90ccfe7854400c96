//! The address that a buffer intrinsic reaches, where every processor agrees on it.
//!
//! Processors differ in whether `soffset` counts in the range check, and a compiler may merge or split accesses. So only
//! an access that is wholly inside its buffer, or wholly outside it, is defined.

use super::Field;
use crate::stop::{Outcome, undefined};
use lanefuzz_isa::{Feature, Generation, Processor, Reg};
use lanefuzz_wave::{Wave, Wide, lanes_of};

/// The second dword's bits that turn swizzling on, and the fourth's that adds the lane's number to the index.
const SWIZZLE: u32 = 3 << 30;
const ADD_LANE: u32 = 1 << 23;
/// From gfx10, this in the fourth dword chooses the range check of a plain buffer.
const RAW_CHECK: u32 = 3 << 28;
/// An offset from here up may wrap once its neighbours are merged with it.
const NEAR_WRAP: u64 = 0xffff_0000;

pub(crate) struct BufferAddress {
    /// Takes the pointer.
    pub(crate) to: Reg,
    pub(crate) descriptor: Reg,
    pub(crate) index: Option<Field>,
    pub(crate) offset: Field,
    pub(crate) scalar_offset: Field,
    pub(crate) bytes: u32,
    pub(crate) processor: Processor,
}

impl BufferAddress {
    pub(crate) fn run(&self, wave: &mut Wave) -> Outcome {
        let mut inside = 0;
        for lane in lanes_of(wave.active()?) {
            let Some(address) = self.address(wave, lane)? else { continue };
            let pointer = Wide::defined(address);
            wave.vector_mut(self.to.dword(0)).set_lane(lane, pointer.low());
            wave.vector_mut(self.to.dword(1)).set_lane(lane, pointer.high());
            inside |= 1 << lane;
        }
        wave.set_exec(inside);
        Ok(())
    }

    /// `None` is out of range.
    fn address(&self, wave: &Wave, lane: usize) -> Outcome<Option<u64>> {
        let words: Option<Vec<u32>> = self.descriptor.units().map(|unit| wave.lane(unit, lane).get()).collect();
        let fields = [self.index.unwrap_or(Field::Constant(0)), self.offset, self.scalar_offset];
        let (Some(words @ [_, _, _, _]), [Some(index), Some(offset), Some(scalar_offset)]) =
            (words.as_deref(), fields.map(|field| field.lane(wave, lane).get()))
        else {
            return undefined("a buffer's address depends on undefined bits");
        };

        let Descriptor { base, stride, records, is_linear, has_raw_check } = Descriptor::new(words, self.processor);
        let end = offset + scalar_offset + u64::from(self.bytes);
        let address = base + index * stride + offset + scalar_offset;

        // gfx8 and gfx1250 count the size in bytes even where there is a stride.
        let counts_bytes = self.processor.generation() == Generation::Gfx8 || self.processor.has(Feature::WideBuffers);
        let is_inside = match (stride, self.index) {
            _ if !is_linear || index * stride >= NEAR_WRAP => false,
            (0, None) if has_raw_check && (records..NEAR_WRAP).contains(&offset) => return Ok(None),
            (0, _) => has_raw_check && end <= records && index < records,
            (_, Some(_)) if counts_bytes => end <= stride && index * stride + end <= records,
            (_, Some(_)) => index < records && end <= stride.min(records),
            (_, None) => false,
        };
        if is_inside { Ok(Some(address)) } else { undefined("processors differ on this access to a buffer") }
    }
}

struct Descriptor {
    base: u64,
    stride: u64,
    records: u64,
    /// Whether an address is only the sum of the base, the index times the stride, and the offsets.
    is_linear: bool,
    has_raw_check: bool,
}

impl Descriptor {
    fn new(words: &[u32], processor: Processor) -> Descriptor {
        let all = words.iter().rev().fold(0u128, |all, &word| all << 32 | u128::from(word));
        let bits = |first: u32, count: u32| (all >> first) as u64 & !(u64::MAX << count);
        if processor.has(Feature::WideBuffers) {
            // These bits scale the stride, swizzle, and keep an access within its record.
            let is_linear = bits(122, 4) == 0;
            return Descriptor {
                base: bits(0, 57),
                stride: bits(108, 14),
                records: bits(57, 45),
                is_linear,
                has_raw_check: true,
            };
        }
        Descriptor {
            base: bits(0, 48),
            stride: bits(48, 14),
            records: bits(64, 32),
            is_linear: words[1] & SWIZZLE == 0 && words[3] & ADD_LANE == 0,
            has_raw_check: processor.is_gcn() || words[3] & RAW_CHECK == RAW_CHECK,
        }
    }
}
