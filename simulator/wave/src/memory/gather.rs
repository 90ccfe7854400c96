//! Loads and stores of defined bits at scattered addresses within one span, in a loop for each width.

use std::hint::cold_path;

use super::Access;
use super::global::{Memory, little_endian, put_little_endian};
use crate::chain::all_lanes;
use crate::lanes::{HALF, Half, first_lane, lanes_of, mix_half};
use crate::vector::Vector;

/// Calls a function with the access's bytes and dwords as constants.
macro_rules! by_width {
    ($access:ident, $function:ident($($argument:expr),*)) => {
        match $access.bytes {
            1 => $function::<1, 1>($($argument),*),
            2 => $function::<2, 1>($($argument),*),
            4 => $function::<4, 1>($($argument),*),
            8 => $function::<8, 2>($($argument),*),
            12 => $function::<12, 3>($($argument),*),
            16 => $function::<16, 4>($($argument),*),
            _ => None,
        }
    };
}

/// Where in a memory's arena each lane's `BYTES` are. A lane that is off has the place of one that is on.
pub(crate) struct Places<const HALVES: usize, const BYTES: usize> {
    lanes: u64,
    /// The part of the arena that the indices count in.
    start: usize,
    size: usize,
    /// Invariant: `BYTES` at each of these end within `size`.
    indices: [Half; HALVES],
}

/// One plane of the arena, cut to the size of some [`Places`].
///
/// One test of all indices together takes the place of a bounds check for each lane, which would be half of a lane's instructions.
struct Plane<'a, const HALVES: usize, const BYTES: usize> {
    bytes: &'a mut [u8],
    places: &'a Places<HALVES, BYTES>,
}

impl<const HALVES: usize, const BYTES: usize> Plane<'_, HALVES, BYTES> {
    #[inline(always)]
    #[allow(unsafe_code)]
    fn of_lane(&mut self, lane: usize) -> &mut [u8; BYTES] {
        let index = self.places.indices.as_flattened()[lane % (HALVES * HALF)] as usize;
        debug_assert!(index + BYTES <= self.bytes.len());
        // SAFETY: `bytes` has the size of `places`, within which `BYTES` fit at each of its indices.
        unsafe { &mut *self.bytes.as_mut_ptr().add(index).cast() }
    }
}

impl<const HALVES: usize, const BYTES: usize> Places<HALVES, BYTES> {
    /// The places of an access with some lanes on, if all lie in one span that allows it, and below the address `limit`.
    #[inline(always)]
    pub(crate) fn find(memory: &mut Memory, access: &Access<'_>, limit: u64, storing: bool) -> Option<Self> {
        let first = access.offsets[first_lane(access.lanes)];
        let (address, start, size) = memory.span_of(access.base.wrapping_add(first.into()), storing)?;
        // Indices have 32 bits. An offset with the same top bit as the first's cannot wrap around to one below 2 GiB.
        let size = size.min(limit.checked_sub(address)?).min(1 << 31) as u32;
        let first_index = access.base.wrapping_add(first.into()).wrapping_sub(address);
        (first_index < size.into()).then_some(())?;

        let mut indices = [[first; HALF]; HALVES];
        let offsets: &[Half] = access.offsets.as_chunks().0;
        if access.lanes == all_lanes(HALVES) {
            indices.copy_from_slice(&offsets[..HALVES]);
        } else {
            cold_path();
            for half in 0..HALVES {
                mix_half(&mut indices[half], &offsets[half], (access.lanes >> (half * HALF)) as u32);
            }
        }
        let mut greatest = 0;
        for index in indices.as_flattened_mut() {
            let is_far = (*index ^ first) & 1 << 31;
            *index = index.wrapping_add((first_index as u32).wrapping_sub(first)) | is_far;
            greatest = greatest.max(*index);
        }
        let fits = greatest <= size.checked_sub(BYTES as u32)?;
        fits.then_some(Self { lanes: access.lanes, start, size: size as usize, indices })
    }

    /// Gives nothing for a plane that the memory does not keep.
    #[inline(always)]
    fn within<'a>(&'a self, plane: &'a mut [u8]) -> Option<Plane<'a, HALVES, BYTES>> {
        Some(Plane { bytes: plane.get_mut(self.start..)?.get_mut(..self.size)?, places: self })
    }

    /// Each dword of each lane, unless one has an undefined bit.
    #[inline(always)]
    pub(crate) fn gather<const DWORDS: usize>(&self, memory: &mut Memory) -> Option<[[Half; HALVES]; DWORDS]> {
        if let Some(mut undefined) = self.within(&mut memory.undefined) {
            let mut any = 0;
            for lane in 0..HALVES * HALF {
                let mut own = [0; 16];
                own[..BYTES].copy_from_slice(undefined.of_lane(lane));
                any |= u128::from_le_bytes(own);
            }
            (any == 0).then_some(())?;
        }
        self.mark(memory, false);

        let mut bytes = self.within(&mut memory.bytes)?;
        let mut by_lane = [[[0; BYTES]; HALF]; HALVES];
        for (lane, own) in by_lane.as_flattened_mut().iter_mut().enumerate() {
            *own = *bytes.of_lane(lane);
        }
        let mut loaded = [[[0; HALF]; HALVES]; DWORDS];
        for (lane, own) in by_lane.as_flattened().iter().enumerate() {
            for (dword, row) in loaded.iter_mut().enumerate() {
                row.as_flattened_mut()[lane] = little_endian(&own[4 * dword..][..BYTES.min(4)]);
            }
        }
        Some(loaded)
    }

    /// Stores the lowest lane first, and declines undefined bits.
    #[inline(always)]
    pub(crate) fn scatter<const DWORDS: usize>(&self, memory: &mut Memory, from: &[Vector; DWORDS]) -> Option<()> {
        from.iter().all(|from| from.tainted() & self.lanes == 0).then_some(())?;
        let mut bytes = self.within(&mut memory.bytes)?;
        if self.lanes == all_lanes(HALVES) {
            for lane in 0..HALVES * HALF {
                put(bytes.of_lane(lane), from, lane);
            }
        } else {
            cold_path();
            for lane in lanes_of(self.lanes) {
                put(bytes.of_lane(lane), from, lane);
            }
        }

        if let Some(mut undefined) = self.within(&mut memory.undefined) {
            for lane in 0..HALVES * HALF {
                *undefined.of_lane(lane) = [0; BYTES];
            }
        }
        self.mark(memory, true);
        Some(())
    }

    #[inline(always)]
    fn mark(&self, memory: &mut Memory, storing: bool) {
        if let Some(mut uses) = self.within(&mut memory.uses) {
            for lane in lanes_of(self.lanes) {
                super::fork::mark(uses.of_lane(lane), storing);
            }
        }
    }
}

#[inline(always)]
fn put<const BYTES: usize, const DWORDS: usize>(own: &mut [u8; BYTES], from: &[Vector; DWORDS], lane: usize) {
    for (dword, from) in from.iter().enumerate() {
        put_little_endian(&mut own[4 * dword..][..BYTES.min(4)], from.bits[lane]);
    }
}

impl Memory {
    /// Says whether it could do the load. If not, it has changed nothing.
    pub(super) fn gather(&mut self, access: &Access<'_>, into: &mut [Vector]) -> bool {
        by_width!(access, gather_into(self, access, into)).is_some()
    }

    /// Says whether it could do the store. If not, it has changed nothing.
    pub(super) fn scatter(&mut self, access: &Access<'_>, from: &[Vector]) -> bool {
        by_width!(access, scatter_from(self, access, from)).is_some()
    }

    /// Whether an access needs a look for races.
    #[inline(always)]
    pub(crate) fn minds_races(&self, storing: bool) -> bool {
        self.races.is_some() || storing && self.races_are_undefined
    }
}

fn gather_into<const BYTES: usize, const DWORDS: usize>(
    memory: &mut Memory,
    access: &Access<'_>,
    into: &mut [Vector],
) -> Option<()> {
    let loaded = Places::<2, BYTES>::find(memory, access, u64::MAX, false)?.gather::<DWORDS>(memory)?;
    into.iter_mut().zip(&loaded).try_for_each(|(register, halves)| register.write_halves(halves, access.lanes))
}

fn scatter_from<const BYTES: usize, const DWORDS: usize>(
    memory: &mut Memory,
    access: &Access<'_>,
    from: &[Vector],
) -> Option<()> {
    Places::<2, BYTES>::find(memory, access, u64::MAX, true)?.scatter::<DWORDS>(memory, from.try_into().ok()?)
}
