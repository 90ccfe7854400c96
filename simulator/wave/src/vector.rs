//! The contents of a vector register.

use crate::chain::all_lanes;
use crate::lanes::{self, HALF, Half, MAX_LANES, Row, lanes_of};
use crate::value::{Origin, Word};

/// One dword for each lane, with undefinedness bit by bit.
///
/// Invariant: `partial` is a subset of `tainted`, and `undefined[lane]` has meaning only for a lane in `partial`.
/// So asking whether the active lanes are defined is one AND, and making a register undefined writes no row.
#[derive(Clone, Debug)]
#[repr(C, align(64))]
pub struct Vector {
    pub(crate) bits: Row,
    /// The lanes that have an undefined bit.
    tainted: u64,
    /// The tainted lanes that also have a defined bit.
    partial: u64,
    origin: Origin,
    undefined: Row,
}

impl Default for Vector {
    fn default() -> Self {
        Self::UNDEFINED
    }
}

impl Vector {
    /// No bit of any lane is defined.
    pub const UNDEFINED: Self = Self {
        bits: [0; MAX_LANES],
        tainted: u64::MAX,
        partial: 0,
        origin: Origin::Unknown,
        undefined: [0; MAX_LANES],
    };

    /// A wholly defined vector.
    pub const fn defined(bits: Row) -> Self {
        Self { bits, tainted: 0, ..Self::UNDEFINED }
    }

    /// The same word in every lane.
    pub fn splat(word: Word) -> Self {
        let mut vector = Self::UNDEFINED;
        vector.fill(word, u64::MAX);
        vector
    }

    /// Every lane's bits, defined or not.
    #[inline]
    pub fn bits(&self) -> &Row {
        &self.bits
    }

    /// The lanes that have an undefined bit. Above a wave's last lane, the mask means nothing.
    #[inline]
    pub fn tainted(&self) -> u64 {
        self.tainted
    }

    /// Where the undefined bits came from.
    #[inline]
    pub fn origin(&self) -> Origin {
        self.origin
    }

    /// Records where the undefined bits came from.
    #[inline]
    pub fn set_origin(&mut self, origin: Origin) {
        self.origin = origin;
    }

    /// One lane's word.
    #[inline]
    pub fn lane(&self, lane: usize) -> Word {
        let undefined = match (self.tainted >> lane & 1, self.partial >> lane & 1) {
            (0, _) => 0,
            (_, 0) => u32::MAX,
            _ => self.undefined[lane],
        };
        Word { bits: self.bits[lane], undefined }
    }

    /// Sets one lane's word.
    #[inline]
    pub fn set_lane(&mut self, lane: usize, word: Word) {
        self.bits[lane] = word.bits;
        self.mark_defined(1 << lane);
        if word.undefined != 0 {
            self.tainted |= 1 << lane;
            self.partial |= u64::from(word.undefined != u32::MAX) << lane;
            self.undefined[lane] = word.undefined;
        }
    }

    /// Sets the selected lanes to one word.
    #[inline]
    pub fn fill(&mut self, word: Word, lanes: u64) {
        self.write(&[word.bits; MAX_LANES], lanes);
        match word.undefined {
            0 => {}
            u32::MAX => self.tainted |= lanes,
            _ => lanes_of(lanes).for_each(|lane| self.set_lane(lane, word)),
        }
    }

    /// Sets the selected lanes to defined bits.
    #[inline(always)]
    pub fn write(&mut self, bits: &Row, lanes: u64) {
        lanes::blend(&mut self.bits, bits, lanes);
        self.mark_defined(lanes);
    }

    /// Copies the selected lanes, with their undefined bits.
    #[inline(always)]
    pub fn copy_from(&mut self, from: &Self, lanes: u64) {
        self.write(&from.bits, lanes);
        if from.tainted & lanes != 0 {
            self.copy_taint(from, lanes);
        }
    }

    /// Makes the selected lanes wholly undefined.
    #[inline]
    pub fn make_undefined(&mut self, lanes: u64, origin: Origin) {
        self.tainted |= lanes;
        self.partial &= !lanes;
        self.origin = origin;
    }

    /// The selected lanes in which `other` lacks or changes a bit that `self` defines.
    #[inline]
    pub fn lanes_not_refined_by(&self, other: &Self, lanes: u64) -> u64 {
        let whole = lanes & !self.tainted;
        let changed = lanes::lanes_where(&self.bits, whole, |bits, lane| bits != other.bits[lane as usize % MAX_LANES]);
        let partly = lanes_of(lanes & self.partial).filter(|&lane| !self.lane(lane).is_refined_by(other.lane(lane)));
        partly.fold(changed | whole & other.tainted, |mask, lane| mask | 1 << lane)
    }

    /// The lanes that have a defined bit.
    #[inline]
    pub fn lanes_with_defined_bits(&self) -> u64 {
        !self.tainted | self.partial
    }

    #[inline(always)]
    pub(crate) fn mark_defined(&mut self, lanes: u64) {
        self.tainted &= !lanes;
        self.partial &= !lanes;
    }

    /// Sets every lane of a wave of this many halves to defined bits.
    #[inline(always)]
    pub(crate) fn overwrite<const HALVES: usize>(&mut self, halves: &[Half; HALVES]) {
        self.bits[..HALVES * HALF].copy_from_slice(halves.as_flattened());
        (self.tainted, self.partial) = (0, 0);
    }

    /// Sets the selected lanes of a wave of this many halves to defined bits, unless there are none.
    #[inline(always)]
    pub(crate) fn write_halves<const HALVES: usize>(&mut self, halves: &[Half; HALVES], lanes: u64) -> Option<()> {
        if lanes == all_lanes(HALVES) {
            self.overwrite(halves);
        } else {
            (lanes != 0).then_some(())?;
            for (index, half) in halves[..HALVES].iter().enumerate() {
                lanes::mix_half(lanes::half_mut(&mut self.bits, index), half, (lanes >> (index * HALF)) as u32);
            }
            self.mark_defined(lanes);
        }
        Some(())
    }

    /// The bits of a wave of this many halves, if the selected lanes are defined.
    #[inline(always)]
    pub(crate) fn defined_halves<const HALVES: usize>(&self, lanes: u64) -> Option<&[Half; HALVES]> {
        if self.tainted & lanes == 0 { self.bits.as_chunks().0.first_chunk() } else { None }
    }

    /// Needs the selected lanes marked defined.
    fn copy_taint(&mut self, from: &Self, lanes: u64) {
        self.tainted |= from.tainted & lanes;
        self.partial |= from.partial & lanes;
        lanes::blend(&mut self.undefined, &from.undefined, from.partial & lanes);
        self.origin = from.origin;
    }

    /// Applies to the selected lanes a function that only moves, repeats or clears bits. The other lanes are lost.
    #[inline(always)]
    pub(crate) fn rearrange(&mut self, lanes: u64, moves: impl Fn(u32) -> u32) {
        for lane in lanes_of(self.tainted & lanes) {
            let word = self.lane(lane);
            self.set_lane(lane, Word { undefined: moves(word.undefined), ..word });
        }
        self.bits.iter_mut().for_each(|bits| *bits = moves(*bits));
    }

    /// Takes the bits under `mask` from `from`, in the selected lanes.
    pub(crate) fn merge(&mut self, from: &Self, mask: u32, lanes: u64) {
        let tainted = (self.tainted | from.tainted) & lanes;
        for lane in lanes_of(tainted) {
            self.set_lane(lane, self.lane(lane).merge(from.lane(lane), mask));
        }
        let merged: Row = std::array::from_fn(|lane| self.bits[lane] & !mask | from.bits[lane] & mask);
        lanes::blend(&mut self.bits, &merged, lanes & !tainted);
        if from.tainted & lanes != 0 {
            self.origin = from.origin;
        }
    }
}
