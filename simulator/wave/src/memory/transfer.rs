//! Wave-wide loads and stores of [`Memory`].
//!
//! Each tries three ways in turn: one block copy where the lanes' dwords are consecutive, a tight loop where all
//! addresses lie in one span and every bit is defined, and lane by lane with every check.

use std::ops::Range;

use super::Access;
use super::global::{Memory, little_endian, put_little_endian};
use crate::lanes::{self, HALF, Row, for_halves, half, half_mut, lanes_of};
use crate::trap::{Executed, Space, Trap};
use crate::value::{Origin, Word};
use crate::vector::Vector;

const HALF_BYTES: usize = HALF * 4;
/// Up to this many bytes, looking at all of a window for undefined bits is quicker than looking lane by lane.
const SCANNED: u64 = 4096;

impl Memory {
    /// Reads into the access's lanes of `into`.
    #[inline(always)]
    pub fn load(&mut self, access: &Access<'_>, into: &mut [Vector]) -> Executed {
        self.races.iter_mut().for_each(|races| races.note(access, false));
        let mut rest = access.lanes;
        if let (4, [into]) = (access.bytes, &mut *into) {
            for_halves!((index, selected) in access.lanes => {
                if let Some(at) = self.consecutive(access, index, selected, false) {
                    let block = &self.bytes[at..at + HALF_BYTES];
                    for (bits, bytes) in half_mut(&mut into.bits, index).iter_mut().zip(block.as_chunks().0) {
                        *bits = u32::from_le_bytes(*bytes);
                    }
                    rest &= !(u64::from(selected) << (index * HALF));
                }
            });
            into.mark_defined(access.lanes);
        }
        if rest == 0 {
            return Ok(());
        }
        let access = Access { lanes: rest, ..*access };
        self.gather(&access, self.enclosing(&access), into)
    }

    /// Writes the access's lanes of `from`.
    #[inline(always)]
    pub fn store(&mut self, access: &Access<'_>, from: &[Vector]) -> Executed {
        self.races.iter_mut().for_each(|races| races.note(access, true));
        let mut rest = access.lanes;
        if let (4, [from]) = (access.bytes, from) {
            for_halves!((index, selected) in access.lanes => {
                // The halves are stored in order, so that the highest lane's value is the one that stays.
                let in_order = index == 0 || rest as u32 == 0;
                if in_order && from.tainted() & access.lanes == 0
                    && let Some(at) = self.consecutive(access, index, selected, true)
                {
                    let block = &mut self.bytes[at..at + HALF_BYTES];
                    for (bytes, bits) in block.as_chunks_mut().0.iter_mut().zip(half(from.bits(), index)) {
                        *bytes = bits.to_le_bytes();
                    }
                    if let Some(written) = self.written.get_mut(at..at + HALF_BYTES) {
                        written.fill(true);
                    }
                    rest &= !(u64::from(selected) << (index * HALF));
                }
            });
        }
        if rest != 0 {
            let access = Access { lanes: rest, ..*access };
            self.scatter(&access, self.enclosing(&access), from)?;
        }
        if self.races_are_undefined { self.mark_races(access, from) } else { Ok(()) }
    }

    /// The arena index of a whole half's dwords, if they are consecutive and now hold no undefined bit.
    #[inline(always)]
    fn consecutive(&mut self, access: &Access<'_>, index: usize, selected: u32, storing: bool) -> Option<usize> {
        let offsets = half(access.offsets, index);
        let mut strays = !selected;
        for (lane, &offset) in offsets.iter().enumerate() {
            strays |= offset.wrapping_sub(lane as u32 * 4) ^ offsets[0];
        }
        if strays != 0 || offsets[0] > u32::MAX - HALF_BYTES as u32 {
            return None;
        }
        let at = self.locate(access.base.wrapping_add(offsets[0].into()), HALF_BYTES as u64, storing)?;
        let undefined = self.undefined.get(at..at + HALF_BYTES);
        undefined.is_none_or(|bytes| bytes.iter().fold(0, |any, bits| any | bits) == 0).then_some(at)
    }

    /// The least offset of an access, and the bytes from there to the end of its last lane.
    #[inline(always)]
    fn enclosing(&self, access: &Access<'_>) -> (u32, u64) {
        let (least, greatest) = lanes::bounds(access.offsets, access.lanes);
        (least, u64::from(greatest - least) + u64::from(access.bytes))
    }

    fn gather(&mut self, access: &Access<'_>, (least, size): (u32, u64), into: &mut [Vector]) -> Executed {
        let Some(window) = self.defined_window(access, least, size, false) else {
            return self.load_by_lane(access, into);
        };
        for ((distance, size), into) in access.dwords().zip(into) {
            let window = &self.bytes[window.clone()][distance as usize..];
            match size {
                1 => gather::<1>(window, access, least, &mut into.bits),
                2 => gather::<2>(window, access, least, &mut into.bits),
                _ => gather::<4>(window, access, least, &mut into.bits),
            }
            into.mark_defined(access.lanes);
        }
        Ok(())
    }

    /// Where an access lies in the arena, if that is one span, and every byte that it reaches is defined.
    fn defined_window(&mut self, access: &Access<'_>, least: u32, size: u64, storing: bool) -> Option<Range<usize>> {
        let at = self.locate(access.base.wrapping_add(least.into()), size, storing)?;
        let window = at..at + size as usize;
        let is_tainted = |bytes: &[u8]| bytes.iter().fold(0, |any, bits| any | bits) != 0;
        let reached = |undefined: &[u8], lane: usize| {
            is_tainted(&undefined[(access.offsets[lane] - least) as usize..][..access.bytes as usize])
        };
        match self.undefined.get(window.clone()) {
            Some(undefined)
                if (size > SCANNED || is_tainted(undefined))
                    && lanes_of(access.lanes).any(|lane| reached(undefined, lane)) =>
            {
                None
            }
            _ => Some(window),
        }
    }

    fn load_by_lane(&mut self, access: &Access<'_>, into: &mut [Vector]) -> Executed {
        for lane in lanes_of(access.lanes) {
            for ((distance, size), into) in access.dwords().zip(&mut *into) {
                let address = access.address(lane).wrapping_add(distance);
                let word = match self.read(address, size) {
                    Ok(word) => word,
                    // A load may be widened within its 16 aligned bytes, and so past the end of its buffer.
                    Err(_) if distance != 0 && address / 16 == access.address(lane) / 16 => Word::UNDEFINED,
                    Err(trap) => return Err(in_lane(trap, lane)),
                };
                into.set_lane(lane, word);
                if word.undefined != 0 {
                    into.set_origin(self.origin(address));
                }
            }
        }
        Ok(())
    }

    pub(crate) fn origin(&self, address: u64) -> Origin {
        if self.space == Space::Lds { Origin::Lds(address as u32) } else { Origin::Global(address) }
    }

    fn scatter(&mut self, access: &Access<'_>, (least, size): (u32, u64), from: &[Vector]) -> Executed {
        let is_plain = self.seed.is_none() && from.iter().all(|from| from.tainted() & access.lanes == 0);
        let Some(window) = is_plain.then(|| self.defined_window(access, least, size, true)).flatten() else {
            return self.store_by_lane(access, from);
        };
        let window = &mut self.bytes[window];
        match access.bytes {
            1 => scatter::<1>(window, access, least, from),
            2 => scatter::<2>(window, access, least, from),
            _ => scatter::<4>(window, access, least, from),
        }
        Ok(())
    }

    fn store_by_lane(&mut self, access: &Access<'_>, from: &[Vector]) -> Executed {
        for lane in lanes_of(access.lanes) {
            for ((distance, size), from) in access.dwords().zip(from) {
                let address = access.address(lane).wrapping_add(distance);
                self.write(address, size, from.lane(lane)).map_err(|trap| in_lane(trap, lane))?;
            }
        }
        Ok(())
    }

    /// Makes undefined each bit that does not now hold what some lane stored there.
    fn mark_races(&mut self, access: &Access<'_>, from: &[Vector]) -> Executed {
        let offsets = || lanes_of(access.lanes).map(|lane| u64::from(access.offsets[lane]));
        if offsets().zip(offsets().skip(1)).all(|(low, high)| low + u64::from(access.bytes) <= high) {
            return Ok(());
        }
        for lane in lanes_of(access.lanes) {
            for ((distance, size), from) in access.dwords().zip(from) {
                let address = access.address(lane).wrapping_add(distance);
                let (stored, now) = (from.lane(lane), self.read(address, size)?);
                let undefined = (stored.bits ^ now.bits) | stored.undefined | now.undefined;
                self.write(address, size, Word { undefined: undefined & u32::MAX >> (32 - 8 * size), ..now })?;
            }
        }
        Ok(())
    }
}

fn gather<const SIZE: usize>(window: &[u8], access: &Access<'_>, least: u32, into: &mut Row) {
    for lane in lanes_of(access.lanes) {
        let at = (access.offsets[lane] - least) as usize;
        into[lane] = little_endian(&window[at..at + SIZE]);
    }
}

fn scatter<const SIZE: usize>(window: &mut [u8], access: &Access<'_>, least: u32, from: &[Vector]) {
    for lane in lanes_of(access.lanes) {
        for (dword, from) in from.iter().enumerate() {
            let at = (access.offsets[lane] - least) as usize + 4 * dword;
            put_little_endian(&mut window[at..at + SIZE], from.bits()[lane]);
        }
    }
}

fn in_lane(mut trap: Box<Trap>, number: usize) -> Box<Trap> {
    if let Trap::OutOfBounds { lane, .. } | Trap::ReadOnly { lane, .. } = &mut *trap {
        *lane = Some(number as u8);
    }
    trap
}
