//! Loads and stores of defined bits at scattered addresses within one span, in a loop for each width.

use std::ops::Range;

use super::Access;
use super::global::{Memory, little_endian, put_little_endian};
use crate::lanes::{self, HALF, for_halves, lanes_of};
use crate::vector::Vector;

/// Calls a method with the access's bytes and dwords as constants.
macro_rules! by_width {
    ($access:ident, $memory:ident.$method:ident($($argument:expr),*)) => {
        match $access.bytes {
            1 => $memory.$method::<1, 1>($($argument),*),
            2 => $memory.$method::<2, 1>($($argument),*),
            4 => $memory.$method::<4, 1>($($argument),*),
            8 => $memory.$method::<8, 2>($($argument),*),
            12 => $memory.$method::<12, 3>($($argument),*),
            16 => $memory.$method::<16, 4>($($argument),*),
            _ => None,
        }
    };
}

/// Runs `$body` for each lane of `$mask`, lowest first. A whole half is a counted loop, which the compiler unrolls.
macro_rules! for_lanes {
    ($lane:ident in $mask:expr => $body:block) => {
        for_halves!((index, selected) in $mask => {
            if selected == u32::MAX {
                for $lane in index * HALF..index * HALF + HALF $body
            } else {
                for $lane in lanes_of(u64::from(selected) << (index * HALF)) $body
            }
        })
    };
}

/// The part of the arena that encloses an access.
#[derive(Clone, Copy)]
struct Window {
    /// The arena index that offset 0 stands for. It wraps where that is before the arena.
    origin: usize,
    least: u32,
    size: usize,
}

impl Window {
    fn range(self) -> Range<usize> {
        let start = self.origin.wrapping_add(self.least as usize);
        start..start + self.size
    }

    /// A lane's bytes within the window.
    #[inline(always)]
    fn of_lane<const BYTES: usize>(self, access: &Access<'_>, lane: usize) -> Range<usize> {
        let start = access.offsets[lane].wrapping_sub(self.least) as usize;
        start..start + BYTES
    }
}

impl Memory {
    /// Says whether it could do the load. If not, it has changed nothing.
    #[inline(always)]
    pub(super) fn gather(&mut self, access: &Access<'_>, into: &mut [Vector]) -> bool {
        let Some(window) = self.window(access, false) else { return false };
        by_width!(access, self.gather_width(window, access, into)).is_some()
    }

    /// Says whether it could do the store. If not, it has changed nothing.
    #[inline(always)]
    pub(super) fn scatter(&mut self, access: &Access<'_>, from: &[Vector]) -> bool {
        // First-touch memory keeps a record of each byte that is written.
        if self.seed.is_some() || from.iter().any(|from| from.tainted() & access.lanes != 0) {
            return false;
        }
        let Some(window) = self.window(access, true) else { return false };
        by_width!(access, self.scatter_width(window, access, from)).is_some()
    }

    #[inline(always)]
    fn window(&mut self, access: &Access<'_>, storing: bool) -> Option<Window> {
        let (least, greatest) = lanes::bounds(access.offsets, access.lanes);
        let size = u64::from(greatest - least) + u64::from(access.bytes);
        let start = self.locate(access.base.wrapping_add(least.into()), size, storing)?;
        Some(Window { origin: start.wrapping_sub(least as usize), least, size: size as usize })
    }

    /// Whether a byte that the access reaches has an undefined bit.
    #[inline(always)]
    fn reaches_undefined<const BYTES: usize>(&self, window: Window, access: &Access<'_>) -> bool {
        let Some(undefined) = self.undefined.get(window.range()) else { return false };
        let mut any = 0;
        for_lanes!(lane in access.lanes => {
            for dword in undefined[window.of_lane::<BYTES>(access, lane)].chunks(4) {
                any |= little_endian(dword);
            }
        });
        any != 0
    }

    #[inline(never)]
    fn gather_width<const BYTES: usize, const DWORDS: usize>(
        &mut self,
        window: Window,
        access: &Access<'_>,
        into: &mut [Vector],
    ) -> Option<()> {
        let into: &mut [Vector; DWORDS] = into.try_into().ok()?;
        if self.reaches_undefined::<BYTES>(window, access) {
            return None;
        }
        let bytes = &self.bytes[window.range()];
        for_lanes!(lane in access.lanes => {
            let own = &bytes[window.of_lane::<BYTES>(access, lane)];
            for dword in 0..DWORDS {
                into[dword].bits[lane] = little_endian(&own[4 * dword..][..BYTES.min(4)]);
            }
        });
        into.iter_mut().for_each(|register| register.mark_defined(access.lanes));
        self.mark_lanes::<BYTES>(window.origin, access, false);
        Some(())
    }

    #[inline(never)]
    fn scatter_width<const BYTES: usize, const DWORDS: usize>(
        &mut self,
        window: Window,
        access: &Access<'_>,
        from: &[Vector],
    ) -> Option<()> {
        let from: &[Vector; DWORDS] = from.try_into().ok()?;
        let bytes = &mut self.bytes[window.range()];
        for_lanes!(lane in access.lanes => {
            let own = &mut bytes[window.of_lane::<BYTES>(access, lane)];
            for dword in 0..DWORDS {
                put_little_endian(&mut own[4 * dword..][..BYTES.min(4)], from[dword].bits[lane]);
            }
        });
        if let Some(undefined) = self.undefined.get_mut(window.range()) {
            for_lanes!(lane in access.lanes => {
                undefined[window.of_lane::<BYTES>(access, lane)].fill(0);
            });
        }
        self.mark_lanes::<BYTES>(window.origin, access, true);
        Some(())
    }
}
