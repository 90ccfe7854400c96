//! The memories that a wave can reach.

mod contents;
mod fork;
mod gather;
mod global;
mod lds;
mod races;
mod scratch;
mod transfer;

pub use contents::Contents;
pub(crate) use gather::Places;
pub use global::Memory;
pub use lds::Lds;
pub use scratch::Scratch;

use crate::lanes::{Row, ZEROS};
use crate::trap::Executed;
use crate::vector::Vector;

/// Where each lane of a wave reads or writes.
///
/// The data travels in one [`Vector`] for each dword. An access of one or two bytes uses the low bits of the
/// first, and a load extends them with zeros.
#[derive(Clone, Copy, Debug)]
pub struct Access<'a> {
    /// The part of the address that all lanes share. The sum wraps, so this may stand for a negative number.
    pub base: u64,
    /// Each lane's own part.
    pub offsets: &'a Row,
    /// The lanes that take part.
    pub lanes: u64,
    /// Bytes for each lane.
    pub bytes: u32,
}

impl Access<'_> {
    /// The same address in every lane.
    pub fn uniform(address: u64, lanes: u64, bytes: u32) -> Self {
        Self { base: address, offsets: &ZEROS, lanes, bytes }
    }

    /// One lane's address.
    #[inline(always)]
    pub fn address(&self, lane: usize) -> u64 {
        self.base.wrapping_add(self.offsets[lane].into())
    }

    /// Each dword's distance from the address, and its size in bytes.
    #[inline(always)]
    fn dwords(&self) -> impl Iterator<Item = (u64, usize)> + use<> {
        let size = self.bytes.min(4) as usize;
        (0..u64::from(self.bytes.div_ceil(4))).map(move |dword| (dword * 4, size))
    }
}

/// Splits 64-bit addresses into accesses whose lanes share their high dword. There is usually one.
pub fn accesses<'a>(low: &'a Row, high: &'a Row, mut lanes: u64, bytes: u32) -> impl Iterator<Item = Access<'a>> {
    std::iter::from_fn(move || {
        let shared = (lanes != 0).then(|| high[crate::lanes::first_lane(lanes)])?;
        let group = crate::lanes::lanes_where(high, lanes, |bits, _| bits == shared);
        lanes &= !group;
        Some(Access { base: u64::from(shared) << 32, offsets: low, lanes: group, bytes })
    })
}

/// Memory of which each lane has its own, addressed by the per-lane offset that a private pointer holds.
pub trait Private {
    /// Reads into the access's lanes of `into`.
    fn load(&mut self, access: &Access<'_>, into: &mut [Vector]) -> Executed;

    /// Writes the access's lanes of `from`.
    fn store(&mut self, access: &Access<'_>, from: &[Vector]) -> Executed;
}

/// How scratch instructions find a wave's private memory.
pub enum PrivateMemory<'a> {
    /// As the hardware does: the buffer descriptor or FLAT_SCRATCH must point at the wave's scratch.
    Swizzled(&'a mut Scratch),
    /// By the offset alone. FLAT_SCRATCH and the descriptor's base are ignored, a buffer access is private if
    /// its descriptor is swizzled or undefined, and `soffset` counts bytes times the wave size.
    Ideal(&'a mut dyn Private),
}

impl PrivateMemory<'_> {
    /// Whether this is the hardware's scratch, with which go its errata.
    #[inline(always)]
    pub(crate) fn is_swizzled(&self) -> bool {
        matches!(self, Self::Swizzled(_))
    }
}

/// Everything that an instruction can reach besides registers.
pub struct Memories<'a> {
    /// Global and constant memory.
    pub global: &'a mut Memory,
    /// The workgroup's local data share.
    pub lds: &'a mut Lds,
    /// The wave's scratch.
    pub private: PrivateMemory<'a>,
}
