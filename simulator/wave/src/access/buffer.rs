//! Addressing through a buffer descriptor: linear and swizzled buffers with their range check, and scratch.

use lanefuzz_isa::{Feature, Form, Inst, Processor, Reg, Target};

use super::address::{Place, Route, defined, plus, unswizzle};
use super::descriptor::{Descriptor, STRIDE, SWIZZLE, Swizzle};
use crate::lanes::{Row, ZEROS, first_lane, lanes_of};
use crate::memory::{Memories, PrivateMemory};
use crate::source::{Slot, Source};
use crate::trap::{Demand, Executed, Trap};
use crate::wave::Wave;

/// The address operands of a `buffer_*` instruction.
#[derive(Clone, Debug)]
pub(super) struct Buffer {
    pub(super) descriptor: Reg,
    pub(super) scalar_offset: Source,
    pub(super) index: Option<Slot>,
    pub(super) offset: Option<Slot>,
    pub(super) immediate: u32,
    pub(super) processor: Processor,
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
            processor: target.processor,
        })
    }

    pub(super) fn is_uniform(&self) -> bool {
        self.index.is_none() && self.offset.is_none()
    }

    /// The wide descriptors of gfx1250 have no form for scratch.
    #[inline(always)]
    pub(super) fn may_be_scratch(&self) -> bool {
        !self.processor.has(Feature::WideBuffers)
    }

    #[inline(always)]
    pub(super) fn uniform_scratch_offset(&self, wave: &Wave, memories: &Memories<'_>) -> Executed<Option<u64>> {
        Ok(self.scratch_base(wave, memories)?.map(|base| base.wrapping_add(self.immediate.into())))
    }

    /// If the descriptor is that of scratch, the per-lane offset that its base and `soffset` stand for.
    #[inline(always)]
    fn scratch_base(&self, wave: &Wave, memories: &Memories<'_>) -> Executed<Option<u64>> {
        let scalar_offset = u64::from(self.scalar_offset.demand(wave, Demand::Address, u32::MAX)?);
        if !self.may_be_scratch() {
            return Ok(None);
        }
        let PrivateMemory::Swizzled(scratch) = &memories.private else {
            let second = wave.scalar(self.descriptor.dword(1));
            let is_scratch =
                (second.bits | second.undefined) & SWIZZLE != 0 && second.bits & !second.undefined & STRIDE == 0;
            return Ok(is_scratch.then_some(scalar_offset >> wave.size().log2()));
        };
        let descriptor = Descriptor::read(wave, self.descriptor, self.processor)?;
        if !descriptor.is_for_scratch() {
            return Ok(None);
        }
        if !descriptor.has_scratch_layout(wave.size()) || self.index.is_some() {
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
        let descriptor = Descriptor::read(wave, self.descriptor, self.processor)?;
        let scalar_offset = u64::from(self.scalar_offset.uniform(wave).bits);
        let indexes = self.index.map_or(Ok(&ZEROS), |slot| defined(wave, slot, lanes))?;
        let index = |lane: usize| u64::from(indexes[lane]) + if descriptor.adds_lane() { lane as u64 } else { 0 };
        let in_range = |lane: usize| {
            let limit = descriptor.limit(index(lane), self.index.is_some(), scalar_offset);
            let room = limit.saturating_sub(offsets[lane].into());
            let unit = bytes.min(4);
            room.min(bytes.into()) as u32 / unit * unit
        };
        let bytes = in_range(first_lane(lanes));
        let group = lanes_of(lanes).filter(|&lane| in_range(lane) == bytes).fold(0, |mask, lane| mask | 1 << lane);
        let mut route = Route::new(Place::Global, descriptor.base() + scalar_offset, group, bytes);

        let stride = descriptor.scaled_stride();
        let Some(Swizzle { element, records }) = descriptor.swizzle() else {
            lanes_of(group).for_each(|lane| offsets[lane] = offsets[lane].wrapping_add((index(lane) * stride) as u32));
            return Ok((route, offsets));
        };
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
}
