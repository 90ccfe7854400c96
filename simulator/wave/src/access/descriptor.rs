//! The fields of a buffer descriptor, and its range check.

use lanefuzz_isa::{Feature, Generation, Processor, Reg, Target, WaveSize};

use crate::trap::{Demand, Executed};
use crate::wave::Wave;

/// The second dword's bit that turns swizzling on.
pub(super) const SWIZZLE: u32 = 1 << 31;
/// The second dword's stride. That of scratch is zero.
pub(super) const STRIDE: u32 = 0x3fff << 16;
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
    let format = if target.processor.is_gcn() { 0 } else { 0x3101_6000 };
    [base as u32, (base >> 32) as u32 & 0xffff | SWIZZLE, u32::MAX, format | ADD_LANE | index_stride(target.wave)]
}

/// Whether the halves of a descriptor are those of the scratch at `base`.
#[inline(always)]
pub(super) fn describes_scratch([start, rest]: [u64; 2], base: u64, size: WaveSize) -> bool {
    start == base | u64::from(SWIZZLE) << 32 && (rest >> 32) as u32 & LAYOUT == ADD_LANE | index_stride(size)
}

/// A descriptor, as one processor reads it.
#[derive(Clone, Copy)]
pub(super) struct Descriptor {
    bits: u128,
    processor: Processor,
}

/// How a swizzled buffer interleaves its records.
pub(super) struct Swizzle {
    /// The bytes of a record that stay together.
    pub(super) element: u64,
    /// The same element of this many records lies side by side.
    pub(super) records: u64,
}

impl Descriptor {
    #[inline(always)]
    pub(super) fn read(wave: &Wave, reg: Reg, processor: Processor) -> Executed<Self> {
        let low = wave.demand(Demand::Address, reg.slice(0, 2))?;
        let high = wave.demand(Demand::Address, reg.slice(2, 2))?;
        Ok(Self::new([low, high], processor))
    }

    #[inline(always)]
    pub(super) fn new([low, high]: [u64; 2], processor: Processor) -> Self {
        Self { bits: u128::from(high) << 64 | u128::from(low), processor }
    }

    #[inline(always)]
    fn field(self, first: u32, width: u32) -> u64 {
        (self.bits >> first) as u64 & !(u64::MAX << width)
    }

    #[inline(always)]
    fn dword(self, index: u32) -> u32 {
        self.field(32 * index, 32) as u32
    }

    #[inline(always)]
    fn is_wide(self) -> bool {
        self.processor.has(Feature::WideBuffers)
    }

    #[inline(always)]
    pub(super) fn base(self) -> u64 {
        self.field(0, if self.is_wide() { 57 } else { 48 })
    }

    fn stride(self) -> u64 {
        self.field(if self.is_wide() { 108 } else { 48 }, 14)
    }

    fn records(self) -> u64 {
        if self.is_wide() { self.field(57, 45) } else { self.field(64, 32) }
    }

    /// Whether it is swizzled and has no stride, as only that of scratch is.
    #[inline(always)]
    pub(super) fn is_for_scratch(self) -> bool {
        self.dword(1) & (SWIZZLE | STRIDE) == SWIZZLE
    }

    #[inline(always)]
    pub(super) fn has_scratch_layout(self, size: WaveSize) -> bool {
        self.dword(3) & LAYOUT == ADD_LANE | index_stride(size)
    }

    /// Whether an access with no index reaches the base plus its offsets.
    pub(super) fn is_linear(self) -> bool {
        !self.is_for_scratch() && !self.adds_lane() && self.swizzle().is_none()
    }

    pub(super) fn adds_lane(self) -> bool {
        !self.is_wide() && self.dword(3) & ADD_LANE != 0
    }

    /// The bytes from one record to the next, which gfx12 can scale.
    pub(super) fn scaled_stride(self) -> u64 {
        let scale = match self.processor.generation() {
            Generation::Gfx12 => self.field(if self.is_wide() { 122 } else { 114 }, 2),
            _ => 0,
        };
        self.stride() * [1, 4, 8, 32][scale as usize]
    }

    pub(super) fn swizzle(self) -> Option<Swizzle> {
        if self.is_wide() {
            return (self.field(124, 1) == 1).then_some(Swizzle { element: 16, records: 32 });
        }
        let element = match (self.field(62, 2), self.processor.generation() >= Generation::Gfx11) {
            (1, true) | (2 | 3, false) => 4,
            (3, true) => 16,
            _ => return None,
        };
        Some(Swizzle { element, records: 8 << (self.dword(3) >> INDEX_STRIDE_SHIFT & 3) })
    }

    /// The first offset that is out of range for a scalar load.
    pub(super) fn scalar_limit(self) -> u64 {
        if self.is_wide() { self.records() } else { self.records() * self.stride().max(1) }
    }

    /// The first offset within a record that is out of range. From gfx10 the descriptor chooses the rule.
    pub(super) fn limit(self, index: u64, has_index: bool, scalar_offset: u64) -> u64 {
        const BY_INDEX: u64 = 1;
        const RAW: u64 = 3;
        let is_swizzled = self.swizzle().is_some();
        let rule = match self.processor.generation() {
            _ if self.is_wide() && is_swizzled => return u64::MAX,
            _ if self.is_wide() => return self.limit_in_bytes(index, self.field(125, 1) == 1, scalar_offset),
            // gfx8 counts its records in bytes, unless they are swizzled.
            Generation::Gfx8 if !is_swizzled => return self.limit_in_bytes(index, false, scalar_offset),
            Generation::Gfx8 | Generation::Gfx9 if (has_index || is_swizzled) && self.stride() != 0 => BY_INDEX,
            Generation::Gfx8 | Generation::Gfx9 => RAW,
            _ => self.field(124, 2),
        };
        match rule {
            0 if index < self.records() => self.scaled_stride(),
            BY_INDEX if index < self.records() => u64::MAX,
            2 if self.records() != 0 => u64::MAX,
            RAW => self.records().saturating_sub(scalar_offset),
            _ => 0,
        }
    }

    fn limit_in_bytes(self, index: u64, stays_in_record: bool, scalar_offset: u64) -> u64 {
        let room = self.records().saturating_sub(index * self.scaled_stride());
        let room = if stays_in_record { room.min(self.scaled_stride()) } else { room };
        room.saturating_sub(scalar_offset)
    }
}
