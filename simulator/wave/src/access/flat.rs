//! The 64-bit addresses of `global_*` and `flat_*`, and the memory that each one names.

use lanefuzz_isa::{Access, Feature, Inst, Reg, Space, Target};

use super::address::{Place, Route, defined, flat_scratch_offset, unswizzle};
use crate::dispatch::address::{
    FLAT_SCRATCH_BASE, FLAT_SCRATCH_LANE_SHIFT, FLAT_SCRATCH_SHIFT, PRIVATE_APERTURE, SHARED_APERTURE,
};
use crate::lanes::{self, Row, ZEROS, first_lane, lanes_of};
use crate::memory::{Memories, PrivateMemory};
use crate::number::{join, split};
use crate::source::Slot;
use crate::trap::{self, Demand, Executed, Trap};
use crate::wave::Wave;

/// 64 bits in each lane, whose high dword chooses the memory before the immediate is added.
#[derive(Clone, Copy, Debug)]
pub(super) struct Pointers {
    pub(super) slot: Slot,
    pub(super) immediate: i32,
    apertures: Apertures,
    /// The erratum of RDNA 1: the immediate does not count in global memory.
    pub(super) drops_immediate: bool,
}

/// How a flat address finds the wave's scratch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Apertures {
    /// Every address is global.
    None,
    /// FLAT_SCRATCH is its address.
    ByAddress,
    /// On gfx8, FLAT_SCRATCH has each lane's size, and then the wave's offset in units of 256 bytes.
    ByOffset,
}

impl Pointers {
    pub(super) fn new(inst: &Inst, space: Space, target: Target) -> Option<Self> {
        let apertures = match space {
            Space::Flat if target.processor.has(Feature::ScratchInstructions) => Apertures::ByAddress,
            Space::Flat => Apertures::ByOffset,
            _ => Apertures::None,
        };
        let drops_immediate = space == Space::Flat && inst.imm != 0 && target.processor.has(Feature::FlatOffsetIgnored);
        Some(Self { slot: Slot::of(inst.address()?), immediate: inst.imm, apertures, drops_immediate })
    }

    #[inline(always)]
    pub(super) fn route(&self, wave: &Wave, memories: &Memories<'_>, lanes: u64, bytes: u32) -> Executed<(Route, Row)> {
        let low = defined(wave, self.slot, lanes)?;
        let high = defined(wave, self.slot.plus(1), lanes)?;
        let shared = high[first_lane(lanes)];
        let (place, base) = match (u64::from(shared) << 32, self.apertures) {
            (base, Apertures::None) => (Place::Global, base),
            (SHARED_APERTURE, _) => (Place::Lds, 0),
            (PRIVATE_APERTURE, Apertures::ByAddress) => (Place::Private, flat_scratch_offset(wave, memories)?),
            (PRIVATE_APERTURE, Apertures::ByOffset) => (Place::Private, gfx8_scratch_offset(wave, memories)?),
            (base, _) => (Place::Global, base),
        };

        let is_dropped = self.drops_immediate && place == Place::Global && memories.private.is_swizzled();
        let base = if is_dropped { base } else { base.wrapping_add_signed(self.immediate.into()) };
        let group = lanes::lanes_where(high, lanes, |bits, _| bits == shared);
        Ok((Route::new(place, base, group, bytes), *low))
    }
}

/// What the launch gives a kernel in `flatScratchInit`, for scratch at `base` with `size` bytes for each lane.
pub fn flat_scratch_init(base: u64, size: u32, target: Target) -> u64 {
    if target.processor.has(Feature::ScratchInstructions) { base } else { join([base as u32, size]) }
}

/// What a prologue makes of that in FLAT_SCRATCH.
pub fn flat_scratch(base: u64, size: u32, target: Target) -> u64 {
    if target.processor.has(Feature::ScratchInstructions) { base } else { join([size, base as u32 >> 8]) }
}

/// The offset in FLAT_SCRATCH counts from an address that only the hardware knows. Here that is the multiple of 4 GiB
/// below the wave's scratch.
fn gfx8_scratch_offset(wave: &Wave, memories: &Memories<'_>) -> Executed<u64> {
    let PrivateMemory::Swizzled(scratch) = &memories.private else { return Ok(0) };
    let [_size, offset] = split(wave.demand(Demand::Address, Reg::FLAT_SCRATCH)?);
    let hidden_base = scratch.base() >> 32 << 32;
    unswizzle(hidden_base + (u64::from(offset) << 8), scratch, wave)
}

/// An address of gfx1250, whose parts are added up before the sum chooses the memory.
#[derive(Clone, Copy, Debug)]
pub(super) struct Sum {
    /// With a base, each lane has a signed offset of 32 bits. Without one, it has 64.
    pub(super) base: Option<Reg>,
    pub(super) slot: Slot,
    /// What an offset counts, in bytes.
    pub(super) scale: u32,
    pub(super) immediate: i32,
    is_flat: bool,
}

impl Sum {
    pub(super) fn new(inst: &Inst, access: Access) -> Option<Self> {
        Some(Self {
            base: inst.base().filter(|reg| !reg.is_null()),
            slot: Slot::of(inst.address()?),
            scale: offset_scale(inst, access),
            immediate: inst.imm,
            is_flat: access.space == Space::Flat,
        })
    }

    pub(super) fn route(&self, wave: &Wave, lanes: u64, bytes: u32) -> Executed<(Route, Row)> {
        let [low, high] = self.addresses(wave, lanes)?;
        let shared = high[first_lane(lanes)];
        if self.is_flat && is_scratch(shared) {
            let group = lanes::lanes_where(&high, lanes, |bits, _| is_scratch(bits));
            return Ok((Route::new(Place::Private, 0, group, bytes), scratch_offsets([&low, &high], group)?));
        }

        let (place, base) = match u64::from(shared) << 32 {
            SHARED_APERTURE if self.is_flat => (Place::Lds, 0),
            base => (Place::Global, base),
        };
        let group = lanes::lanes_where(&high, lanes, |bits, _| bits == shared);
        Ok((Route::new(place, base, group, bytes), low))
    }

    /// The low and the high dword of each lane's address.
    fn addresses(&self, wave: &Wave, lanes: u64) -> Executed<[Row; 2]> {
        let first = defined(wave, self.slot, lanes)?;
        let (base, second) = match self.base {
            Some(base) => (wave.demand(Demand::Address, base)?, None),
            None => (0, Some(defined(wave, self.slot.plus(1), lanes)?)),
        };
        let base = base.wrapping_add_signed(self.immediate.into());

        let [mut low, mut high] = [ZEROS; 2];
        for lane in lanes_of(lanes) {
            let own = match second {
                Some(second) => join([first[lane], second[lane]]),
                None => (i64::from(first[lane] as i32) * i64::from(self.scale)) as u64,
            };
            [low[lane], high[lane]] = split(base.wrapping_add(own));
        }
        Ok([low, high])
    }
}

/// How many bytes the offset in a register counts.
pub(super) fn offset_scale(inst: &Inst, access: Access) -> u32 {
    if inst.scales_offset { access.bytes } else { 1 }
}

fn is_scratch(high: u32) -> bool {
    (u64::from(high) << 32 ^ FLAT_SCRATCH_BASE) >> FLAT_SCRATCH_SHIFT == 0
}

/// The hardware lets a lane reach another's scratch. Compilers never mean to, so here that is out of bounds.
fn scratch_offsets([low, high]: [&Row; 2], lanes: u64) -> Executed<Row> {
    let mut offsets = ZEROS;
    for lane in lanes_of(lanes) {
        let own_base = FLAT_SCRATCH_BASE + ((lane as u64) << FLAT_SCRATCH_LANE_SHIFT);
        let address = join([low[lane], high[lane]]).wrapping_sub(own_base);
        let outside = || Box::new(Trap::OutOfBounds { space: trap::Space::Private, address, lane: Some(lane as u8) });
        offsets[lane] = u32::try_from(address).ok().ok_or_else(outside)?;
    }
    Ok(offsets)
}
