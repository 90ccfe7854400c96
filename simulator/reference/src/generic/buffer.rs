//! The address that a buffer intrinsic reaches, where every processor agrees on it.
//!
//! Processors differ in whether `soffset` counts in the range check, and a compiler may merge or split accesses. So only
//! an access that is wholly inside its buffer, or wholly outside it, is defined.

use super::Field;
use crate::stop::{Outcome, undefined};
use lanefuzz_isa::Reg;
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
    /// Whether the descriptor chooses its range check.
    pub(crate) has_check_field: bool,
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
        let (Some(&[low, high, records, flags]), [Some(index), Some(offset), Some(scalar_offset)]) =
            (words.as_deref(), fields.map(|field| field.lane(wave, lane).get()))
        else {
            return undefined("a buffer's address depends on undefined bits");
        };

        let base = u64::from(low) | u64::from(high & 0xffff) << 32;
        let stride = u64::from(high >> 16 & 0x3fff);
        let records = u64::from(records);
        let end = offset + scalar_offset + u64::from(self.bytes);
        let address = base + index * stride + offset + scalar_offset;

        let has_raw_check = !self.has_check_field || flags & RAW_CHECK == RAW_CHECK;
        let is_inside = match (stride, self.index) {
            _ if high & SWIZZLE != 0 || flags & ADD_LANE != 0 || index * stride >= NEAR_WRAP => false,
            (0, None) if has_raw_check && (records..NEAR_WRAP).contains(&offset) => return Ok(None),
            (0, _) => has_raw_check && end <= records && index < records,
            (_, Some(_)) => index < records && end <= stride.min(records),
            (_, None) => false,
        };
        if is_inside { Ok(Some(address)) } else { undefined("processors differ on this access to a buffer") }
    }
}
