//! Finds the memory and the addresses that a vector memory instruction reaches.

use lanefuzz_isa::{self as isa, Feature, Generation, Inst, Processor, Reg, Space, Target};

use super::buffer::Buffer;
use super::flat::{Pointers, Sum, offset_scale};
use crate::lanes::{Row, ZEROS, lanes_of, lanes_where};
use crate::memory::{Access, Memories, Private, PrivateMemory, Scratch};
use crate::source::{Slot, Source};
use crate::trap::{self, Demand, Executed, Trap};
use crate::vector::Vector;
use crate::wave::Wave;

/// How an instruction makes its addresses.
#[derive(Clone, Debug)]
pub(super) enum Address {
    /// `global_*` with an SGPR base and a 32-bit offset in each lane.
    Based {
        base: Reg,
        offsets: Slot,
        immediate: i32,
    },
    Pointers(Pointers),
    Sum(Sum),
    Scratch(ScratchAddress),
    Buffer(Buffer),
    Lds {
        offsets: Slot,
        immediate: u32,
        /// Whether M0 says where LDS ends.
        is_limited: bool,
    },
    /// LDS from M0 on, a dword for each lane.
    LdsByLane {
        immediate: u32,
    },
}

#[derive(Clone, Copy, Debug)]
pub(super) struct ScratchAddress {
    pub(super) scalar: Option<Reg>,
    pub(super) vector: Option<Slot>,
    pub(super) immediate: i32,
    /// What the VGPR counts, in bytes.
    scale: u32,
    processor: Processor,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Place {
    Global,
    Lds,
    Private,
}

/// Some lanes that reach one memory from one base. Their offsets are handed over separately.
#[derive(Clone, Copy, Debug)]
pub(super) struct Route {
    pub(super) place: Place,
    pub(super) base: u64,
    pub(super) lanes: u64,
    /// How many bytes of each lane's access lie within its buffer. A load reads zeros for the rest.
    pub(super) bytes: u32,
    /// The distance between a lane's dwords, which is more than four only in a swizzled buffer.
    pub(super) pitch: u32,
}

impl Address {
    pub(super) fn new(inst: &Inst, access: isa::Access, target: Target) -> Option<Self> {
        let vector = inst.address().map(Slot::of);
        let immediate = inst.imm;
        let base = inst.base().filter(|reg| !reg.is_null());
        let is_gfx1250 = target.processor.has(Feature::GlobalScratch);
        Some(match (access.space, base) {
            (Space::Global, Some(_)) | (Space::Flat, _) if is_gfx1250 => Self::Sum(Sum::new(inst, access)?),
            (Space::Global, Some(base)) => Self::Based { base, offsets: vector?, immediate },
            (Space::Global | Space::Flat, _) => Self::Pointers(Pointers::new(inst, access.space, target)?),
            (Space::Scratch, scalar) => {
                let scale = offset_scale(inst, access);
                Self::Scratch(ScratchAddress { scalar, vector, immediate, scale, processor: target.processor })
            }
            (Space::Buffer, _) => Self::Buffer(Buffer::new(inst, target)?),
            (Space::Lds, _) if vector.is_none() => Self::LdsByLane { immediate: immediate as u32 },
            (Space::Lds, _) => Self::lds(vector?, immediate as u32, target),
            _ => return None,
        })
    }

    pub(super) fn lds(offsets: Slot, immediate: u32, target: Target) -> Self {
        Self::Lds { offsets, immediate, is_limited: target.processor.has(Feature::LdsLimit) }
    }

    /// Whether every lane has the same address, as in a spill.
    pub(super) fn is_uniform(&self) -> bool {
        match self {
            Self::Scratch(scratch) => scratch.vector.is_none(),
            Self::Buffer(buffer) => buffer.is_uniform(),
            _ => false,
        }
    }

    /// For a uniform address, the per-lane offset if it is in scratch.
    #[inline(always)]
    pub(super) fn uniform_scratch_offset(&self, wave: &Wave, memories: &Memories<'_>) -> Executed<Option<u64>> {
        match self {
            Self::Scratch(scratch) => scratch.base(wave, memories).map(Some),
            Self::Buffer(buffer) => buffer.uniform_scratch_offset(wave, memories),
            _ => Ok(None),
        }
    }

    /// The route of the first of `lanes`, and of all the others that share it.
    #[inline(always)]
    pub(super) fn route(&self, wave: &Wave, memories: &Memories<'_>, lanes: u64, bytes: u32) -> Executed<(Route, Row)> {
        let route = |place, base, lanes| Route::new(place, base, lanes, bytes);
        Ok(match *self {
            Self::Based { base, offsets, immediate } => {
                let base = wave.demand(Demand::Address, base)?.wrapping_add_signed(immediate.into());
                (route(Place::Global, base, lanes), *defined(wave, offsets, lanes)?)
            }
            Self::Pointers(pointers) => pointers.route(wave, memories, lanes, bytes)?,
            Self::Sum(sum) => sum.route(wave, lanes, bytes)?,
            Self::Scratch(scratch) => {
                let (base, offsets) = scratch.by_lane(wave, memories, lanes)?;
                (route(Place::Private, base, lanes), offsets)
            }
            Self::Buffer(ref buffer) => buffer.route(wave, memories, lanes, bytes)?,
            Self::Lds { offsets, immediate, is_limited } => {
                let addresses = plus(defined(wave, offsets, lanes)?, immediate);
                if is_limited {
                    check_lds_limit(wave, &addresses, lanes)?;
                }
                (route(Place::Lds, 0, lanes), addresses)
            }
            Self::LdsByLane { immediate } => {
                let base = Source::Scalar(Reg::M0.index()).demand(wave, Demand::Address, 0xffff)? + immediate;
                (route(Place::Lds, base.into(), lanes), std::array::from_fn(|lane| 4 * lane as u32))
            }
        })
    }
}

impl ScratchAddress {
    /// The part of the offset that all lanes share. The SGPR is signed only from gfx12.
    #[inline(always)]
    fn base(&self, wave: &Wave, memories: &Memories<'_>) -> Executed<u64> {
        let start = flat_scratch_offset(wave, memories)?.wrapping_add_signed(self.immediate.into());
        let Some(scalar) = self.scalar else { return Ok(start) };
        let bits = wave.demand(Demand::Address, scalar)?;
        if self.meets_erratum() && memories.private.is_swizzled() {
            erratum(wave, "an SGPR and a negative immediate")?;
        }
        Ok(start.wrapping_add(if self.is_signed(memories) { bits as i32 as u64 } else { bits }))
    }

    /// Whether its parts are only added up, with no scale, and no erratum that aligned offsets could meet.
    pub(super) fn is_plain(&self) -> bool {
        !self.meets_erratum() && (self.vector.is_none() || self.scale == 1 && self.immediate % 4 == 0)
    }

    #[inline(always)]
    fn meets_erratum(&self) -> bool {
        self.scalar.is_some() && self.immediate < 0 && self.processor.has(Feature::NegativeScratchOffset)
    }

    #[inline(always)]
    fn is_signed(&self, memories: &Memories<'_>) -> bool {
        self.processor.generation() >= Generation::Gfx12 || !memories.private.is_swizzled()
    }

    #[inline(always)]
    fn by_lane(&self, wave: &Wave, memories: &Memories<'_>, lanes: u64) -> Executed<(u64, Row)> {
        let base = self.base(wave, memories)?;
        let Some(vector) = self.vector else { return Ok((base, ZEROS)) };
        let offsets = defined(wave, vector, lanes)?;
        if self.immediate < 0
            && self.immediate % 4 != 0
            && self.processor.has(Feature::NegativeUnalignedScratchOffset)
            && memories.private.is_swizzled()
        {
            erratum(wave, "a VGPR and a negative immediate that is no multiple of four")?;
        }
        if self.is_signed(memories) {
            return Ok((0, offsets.map(|offset| offset.wrapping_mul(self.scale).wrapping_add(base as u32))));
        }
        if self.processor.has(Feature::ScratchSwizzleCarry)
            && self.scalar.is_some()
            && lanes_where(offsets, lanes, |offset, _| offset % 4 + base as u32 % 4 >= 4) != 0
        {
            erratum(wave, "a carry out of the low two bits of its VGPR and SGPR")?;
        }
        Ok((base, *offsets))
    }
}

/// The hardware drops an access at or above M0. Compilers set M0 to allow all, so here it is out of bounds.
fn check_lds_limit(wave: &Wave, addresses: &Row, lanes: u64) -> Executed {
    let limit = wave.demand(Demand::Address, Reg::M0)?;
    let Some(lane) = lanes_of(lanes).find(|&lane| u64::from(addresses[lane]) >= limit) else { return Ok(()) };
    let address = addresses[lane].into();
    Err(Box::new(Trap::OutOfBounds { space: trap::Space::Lds, address, lane: Some(lane as u8) }))
}

#[cold]
fn erratum(wave: &Wave, what: &'static str) -> Executed {
    if wave.policy.traps_on_errata { Err(Box::new(Trap::ScratchErratum(what))) } else { Ok(()) }
}

#[inline(always)]
pub(super) fn plus(row: &Row, addend: u32) -> Row {
    let mut sums = *row;
    sums.iter_mut().for_each(|bits| *bits = bits.wrapping_add(addend));
    sums
}

/// The bits of an address register, or a trap if any of `lanes` has an undefined one.
#[inline(always)]
pub(super) fn defined(wave: &Wave, slot: Slot, lanes: u64) -> Executed<&Row> {
    let vector = wave.at(slot);
    if vector.tainted() & lanes != 0 {
        wave.refuse(Demand::Address, slot.reg(), vector.tainted() & lanes)?;
    }
    Ok(vector.bits())
}

#[inline(always)]
pub(super) fn flat_scratch_offset(wave: &Wave, memories: &Memories<'_>) -> Executed<u64> {
    match &memories.private {
        PrivateMemory::Swizzled(scratch) => unswizzle(wave.demand(Demand::Address, Reg::FLAT_SCRATCH)?, scratch, wave),
        PrivateMemory::Ideal(_) => Ok(0),
    }
}

/// The per-lane offset that the unswizzled part of an address stands for.
#[inline(always)]
pub(super) fn unswizzle(address: u64, scratch: &Scratch, wave: &Wave) -> Executed<u64> {
    let distance = address.wrapping_sub(scratch.base());
    if distance & u64::from(4 * wave.size().lanes() - 1) != 0 {
        return Err(Box::new(Trap::ScratchBase { distance }));
    }
    Ok((distance as i64 >> wave.size().log2()) as u64)
}

impl Route {
    #[inline(always)]
    pub(super) fn new(place: Place, base: u64, lanes: u64, bytes: u32) -> Self {
        Self { place, base, lanes, bytes, pitch: 4 }
    }

    /// The route of one dword alone.
    fn of_dword(&self, dword: usize) -> Self {
        Self::new(self.place, self.base + dword as u64 * u64::from(self.pitch), self.lanes, self.bytes.min(4))
    }

    #[cold]
    fn load_apart(&self, memories: &mut Memories<'_>, offsets: &Row, into: &mut [Vector]) -> Executed {
        into.chunks_mut(1).enumerate().try_for_each(|(dword, into)| self.of_dword(dword).load(memories, offsets, into))
    }

    #[cold]
    fn store_apart(&self, memories: &mut Memories<'_>, offsets: &Row, from: &[Vector]) -> Executed {
        from.chunks(1).enumerate().try_for_each(|(dword, from)| self.of_dword(dword).store(memories, offsets, from))
    }

    #[inline(always)]
    pub(super) fn load(&self, memories: &mut Memories<'_>, offsets: &Row, into: &mut [Vector]) -> Executed {
        if self.pitch != 4 {
            return self.load_apart(memories, offsets, into);
        }
        let mut access = Access { base: self.base, offsets, lanes: self.lanes, bytes: self.bytes };
        let memory = match (self.place, &mut memories.private) {
            (Place::Private, PrivateMemory::Swizzled(scratch)) => return scratch.load(&access, into),
            (Place::Private, PrivateMemory::Ideal(private)) => return private.load(&access, into),
            (Place::Global, _) => &mut *memories.global,
            (Place::Lds, _) => memories.lds.or_window(memories.global, &mut access),
        };
        memory.load(&access, into)
    }

    #[inline(always)]
    pub(super) fn store(&self, memories: &mut Memories<'_>, offsets: &Row, from: &[Vector]) -> Executed {
        if self.pitch != 4 {
            return self.store_apart(memories, offsets, from);
        }
        let access = Access { base: self.base, offsets, lanes: self.lanes, bytes: self.bytes };
        let memory = match (self.place, &mut memories.private) {
            (Place::Private, PrivateMemory::Swizzled(scratch)) => return scratch.store(&access, from),
            (Place::Private, PrivateMemory::Ideal(private)) => return private.store(&access, from),
            (Place::Global, _) => &mut *memories.global,
            (Place::Lds, _) => return memories.lds.store(memories.global, access, from),
        };
        memory.store(&access, from)
    }
}
