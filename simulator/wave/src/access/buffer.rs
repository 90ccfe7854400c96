//! Addressing through a buffer descriptor: linear and swizzled buffers with their range check, and scratch.

use lanefuzz_isa::{Form, Generation, Inst, Reg, Target, WaveSize};

use super::address::{Place, Route, defined, plus, unswizzle};
use crate::lanes::{Row, ZEROS, first_lane, lanes_of};
use crate::memory::{Memories, PrivateMemory};
use crate::source::{Slot, Source};
use crate::trap::{Demand, Executed, Trap};
use crate::wave::Wave;

/// The second dword's bit that turns swizzling on.
const SWIZZLE: u32 = 1 << 31;
/// The second dword's stride. That of scratch is zero.
const STRIDE: u32 = 0x3fff << 16;
/// The fourth dword's bit that adds the lane's number to the index.
const ADD_LANE: u32 = 1 << 23;
const INDEX_STRIDE_SHIFT: u32 = 21;

const LAYOUT: u32 = ADD_LANE | 3 << INDEX_STRIDE_SHIFT;

#[inline(always)]
fn index_stride(wave: WaveSize) -> u32 {
    (wave.log2() - 3) << INDEX_STRIDE_SHIFT
}

/// The descriptor of swizzled scratch at `base`, as the runtime makes it.
pub fn scratch_descriptor(base: u64, target: Target) -> [u32; 4] {
    let format = if target.generation() == Generation::Gfx9 { 0 } else { 0x3101_6000 };
    [base as u32, (base >> 32) as u32 & 0xffff | SWIZZLE, u32::MAX, format | ADD_LANE | index_stride(target.wave)]
}

/// Whether the halves of a descriptor are those of the scratch at `base`.
#[inline(always)]
pub(super) fn describes_scratch([start, rest]: [u64; 2], base: u64, size: WaveSize) -> bool {
    start == base | u64::from(SWIZZLE) << 32 && (rest >> 32) as u32 & LAYOUT == ADD_LANE | index_stride(size)
}

/// The four dwords of a descriptor.
#[derive(Clone, Copy)]
pub(super) struct Descriptor([u32; 4]);

impl Descriptor {
    #[inline(always)]
    pub(super) fn read(wave: &Wave, reg: Reg) -> Executed<Self> {
        let (low, high) =
            (wave.demand(Demand::Address, reg.slice(0, 2))?, wave.demand(Demand::Address, reg.slice(2, 2))?);
        Ok(Self([low as u32, (low >> 32) as u32, high as u32, (high >> 32) as u32]))
    }

    #[inline(always)]
    pub(super) fn base(self) -> u64 {
        u64::from(self.0[0]) | u64::from(self.0[1] & 0xffff) << 32
    }

    pub(super) fn stride(self) -> u64 {
        (self.0[1] >> 16 & 0x3fff).into()
    }

    pub(super) fn records(self) -> u64 {
        self.0[2].into()
    }
}

/// The address operands of a `buffer_*` instruction.
#[derive(Clone, Debug)]
pub(super) struct Buffer {
    pub(super) descriptor: Reg,
    pub(super) scalar_offset: Source,
    index: Option<Slot>,
    offset: Option<Slot>,
    pub(super) immediate: u32,
    generation: Generation,
}

impl Buffer {
    pub(super) fn new(inst: &Inst, target: Target) -> Option<Self> {
        let (form, vector) = (inst.opcode.form, inst.address().map(Slot::of));
        Some(Self {
            descriptor: inst.base()?,
            scalar_offset: Source::of(inst.scalar_offset(), 0),
            index: vector.filter(|_| form.has_any(Form::IDXEN | Form::BOTHEN)),
            offset: vector.filter(|_| !form.has(Form::IDXEN)).map(|slot| slot.plus(form.has(Form::BOTHEN).into())),
            immediate: inst.imm as u32,
            generation: target.generation(),
        })
    }

    pub(super) fn is_uniform(&self) -> bool {
        self.index.is_none() && self.offset.is_none()
    }

    #[inline(always)]
    pub(super) fn uniform_scratch_offset(&self, wave: &Wave, memories: &Memories<'_>) -> Executed<Option<u64>> {
        Ok(self.scratch_base(wave, memories)?.map(|base| base.wrapping_add(self.immediate.into())))
    }

    /// If the descriptor is that of scratch, the per-lane offset that its base and `soffset` stand for.
    #[inline(always)]
    fn scratch_base(&self, wave: &Wave, memories: &Memories<'_>) -> Executed<Option<u64>> {
        let scalar_offset = u64::from(self.scalar_offset.demand(wave, Demand::Address, u32::MAX)?);
        let PrivateMemory::Swizzled(scratch) = &memories.private else {
            let second = wave.scalar(self.descriptor.dword(1));
            let is_scratch =
                (second.bits | second.undefined) & SWIZZLE != 0 && second.bits & !second.undefined & STRIDE == 0;
            return Ok(is_scratch.then_some(scalar_offset >> wave.size().log2()));
        };
        let descriptor = Descriptor::read(wave, self.descriptor)?;
        if descriptor.0[1] & (SWIZZLE | STRIDE) != SWIZZLE {
            return Ok(None);
        }
        let layout = descriptor.0[3] & LAYOUT;
        if layout != ADD_LANE | index_stride(wave.size()) || self.index.is_some() {
            return Err(Box::new(Trap::ScratchDescriptor { reg: self.descriptor }));
        }
        unswizzle(descriptor.base() + scalar_offset, scratch, wave).map(Some)
    }

    #[inline(always)]
    pub(super) fn route(&self, wave: &Wave, memories: &Memories<'_>, lanes: u64, bytes: u32) -> Executed<(Route, Row)> {
        let offsets = match self.offset {
            Some(slot) => plus(defined(wave, slot, lanes)?, self.immediate),
            None => plus(&ZEROS, self.immediate),
        };
        match self.scratch_base(wave, memories)? {
            Some(base) => Ok((Route::new(Place::Private, base, lanes, bytes), offsets)),
            None => self.global_route(wave, lanes, bytes, offsets),
        }
    }

    /// Groups the lanes by how much of their access passes the range check.
    fn global_route(&self, wave: &Wave, lanes: u64, bytes: u32, mut offsets: Row) -> Executed<(Route, Row)> {
        let descriptor = Descriptor::read(wave, self.descriptor)?;
        let scalar_offset = u64::from(self.scalar_offset.uniform(wave).bits);
        let indexes = self.index.map_or(Ok(&ZEROS), |slot| defined(wave, slot, lanes))?;
        let index =
            |lane: usize| u64::from(indexes[lane]) + if descriptor.0[3] & ADD_LANE == 0 { 0 } else { lane as u64 };
        let in_range = |lane: usize| {
            let room = self.limit(descriptor, index(lane), scalar_offset).saturating_sub(offsets[lane].into());
            let unit = bytes.min(4);
            room.min(bytes.into()) as u32 / unit * unit
        };
        let bytes = in_range(first_lane(lanes));
        let group = lanes_of(lanes).filter(|&lane| in_range(lane) == bytes).fold(0, |mask, lane| mask | 1 << lane);
        let mut route = Route::new(Place::Global, descriptor.base() + scalar_offset, group, bytes);

        let stride = self.stride(descriptor);
        let Some(element) = self.swizzled_element(descriptor) else {
            lanes_of(group).for_each(|lane| offsets[lane] = offsets[lane].wrapping_add((index(lane) * stride) as u32));
            return Ok((route, offsets));
        };
        // The same element of this many records lies side by side.
        let records = 8 << (descriptor.0[3] >> INDEX_STRIDE_SHIFT & 3);
        for lane in lanes_of(group) {
            let (index, offset) = (index(lane), u64::from(offsets[lane]));
            let row = (index / records * stride + offset / element * element) * records;
            offsets[lane] = (row + index % records * element + offset % element) as u32;
        }
        if element == 4 {
            route.pitch = 4 * records as u32;
        }
        Ok((route, offsets))
    }

    /// The bytes from one record to the next, which gfx12 can scale.
    fn stride(&self, descriptor: Descriptor) -> u64 {
        let scale = if self.generation >= Generation::Gfx12 { descriptor.0[3] >> 18 & 3 } else { 0 };
        descriptor.stride() * [1, 4, 8, 32][scale as usize]
    }

    /// The bytes of a record that stay together, if the buffer is swizzled.
    fn swizzled_element(&self, descriptor: Descriptor) -> Option<u64> {
        match (descriptor.0[1] >> 30, self.generation >= Generation::Gfx11) {
            (1, true) | (2 | 3, false) => Some(4),
            (3, true) => Some(16),
            _ => None,
        }
    }

    /// The first offset that is out of range. From gfx10 the descriptor chooses the rule.
    fn limit(&self, descriptor: Descriptor, index: u64, scalar_offset: u64) -> u64 {
        const BY_INDEX: u32 = 1;
        const RAW: u32 = 3;
        let is_indexed = self.index.is_some() || self.swizzled_element(descriptor).is_some();
        let rule = match self.generation {
            Generation::Gfx9 if is_indexed && descriptor.stride() != 0 => BY_INDEX,
            Generation::Gfx9 => RAW,
            _ => descriptor.0[3] >> 28 & 3,
        };
        match rule {
            0 if index < descriptor.records() => self.stride(descriptor),
            BY_INDEX if index < descriptor.records() => u64::MAX,
            2 if descriptor.records() != 0 => u64::MAX,
            RAW => descriptor.records().saturating_sub(scalar_offset),
            _ => 0,
        }
    }
}
