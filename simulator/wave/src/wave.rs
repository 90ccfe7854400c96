//! The registers of one wave.

use lanefuzz_isa::{Half, Reg, RegFile, WaveSize};

use crate::dispatch::address::{FLAT_SCRATCH_BASE, PRIVATE_APERTURE, SHARED_APERTURE};
use crate::float::Mode;
use crate::lanes::first_lane;
use crate::matrix;
use crate::number::split;
use crate::scalars::{Near, Scalars};
use crate::source::{Bank, Slot};
use crate::trap::{Demand, Executed, Trap};
use crate::valu::Workspace;
use crate::value::{Origin, Wide, Word};
use crate::vector::Vector;

static UNWRITTEN: Vector = Vector::UNDEFINED;

/// Registers that always read the same.
const CONSTANTS: [(Reg, u64); 6] = [
    (Reg::SHARED_BASE, SHARED_APERTURE),
    (Reg::SHARED_LIMIT, SHARED_APERTURE | u32::MAX as u64),
    (Reg::PRIVATE_BASE, PRIVATE_APERTURE),
    (Reg::PRIVATE_LIMIT, PRIVATE_APERTURE | u32::MAX as u64),
    (Reg::FLAT_SCRATCH_BASE, FLAT_SCRATCH_BASE),
    (Reg::NULL64, 0),
];

/// Choices that hold for a whole run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Policy {
    /// Whether an address, an index or EXEC with undefined bits is a trap. If not, the bits are used as they are.
    pub traps_on_undefined: bool,
    /// Whether a scratch access in a form that the processor is known to get wrong is a trap.
    pub traps_on_errata: bool,
    /// Whether the sign and payload of a NaN that arithmetic produces are undefined, as an oracle needs.
    pub nan_is_undefined: bool,
}

impl Default for Policy {
    fn default() -> Self {
        Self { traps_on_undefined: true, traps_on_errata: true, nan_is_undefined: false }
    }
}

/// The registers of one wave. Each file grows on demand, also past its physical size.
///
/// A new wave has every lane on, the default floating-point mode, and all other registers undefined.
#[derive(Debug)]
pub struct Wave {
    size: WaveSize,
    full: u64,
    /// Invariant: the active lanes, or none if only the complete handlers know the wave's state.
    pub(crate) quick_exec: u64,
    /// How undefined bits are treated.
    pub policy: Policy,
    /// Whether `s_set_gpr_idx_on` is in force.
    pub(crate) indexing: bool,
    pub(crate) scalars: Scalars,
    pub(crate) banks: [Vec<Vector>; Bank::COUNT],
    /// Holds a quick handler's result until its active lanes are picked out.
    pub(crate) staged: Box<[Vector; 2]>,
    pub(crate) workspace: Option<Box<Workspace>>,
    pub(crate) matrices: Option<Box<matrix::Workspace>>,
    /// What the clocks read last.
    pub(crate) clock: u64,
}

impl Wave {
    /// A wave in its initial state.
    pub fn new(size: WaveSize) -> Self {
        let (scalars, banks, staged) = Default::default();
        let mut wave = Self {
            size,
            full: 0,
            quick_exec: 0,
            policy: Policy::default(),
            indexing: false,
            scalars,
            banks,
            staged,
            workspace: None,
            matrices: None,
            clock: 0,
        };
        wave.reset(size);
        wave
    }

    /// Returns to the initial state, keeping the policy and the allocations.
    pub fn reset(&mut self, size: WaveSize) {
        (self.size, self.full, self.indexing) = (size, size.full_mask(), false);
        self.clock = 0;
        self.scalars.clear();
        for (bank, vectors) in Bank::ALL.into_iter().zip(&mut self.banks) {
            // Only what the last run used is kept, so that one large program does not slow down all that follow it.
            let is_unused = |vector: &mut Vector| {
                vector.lanes_with_defined_bits() == 0 && matches!(vector.origin(), Origin::Unwritten(_))
            };
            while vectors.pop_if(is_unused).is_some() {}
            for (index, vector) in vectors.iter_mut().enumerate() {
                vector.make_undefined(u64::MAX, Origin::Unwritten(Slot { bank, index: index as u32 }.reg()));
            }
        }
        self.at_mut(Slot::LANE_NUMBERS).write(&std::array::from_fn(|lane| lane as u32), u64::MAX);
        for (reg, bits) in CONSTANTS {
            self.scalars.define(Near::of(reg), 2, split(bits));
        }
        self.set_wide(Reg::EXEC, Wide::defined(self.full));
        self.set_scalar(Reg::MODE, Word::defined(Mode::DEFAULT.0));
    }

    /// The number of lanes.
    #[inline(always)]
    pub fn size(&self) -> WaveSize {
        self.size
    }

    /// The mask with every lane on.
    #[inline(always)]
    pub fn all_lanes(&self) -> u64 {
        self.full
    }

    /// The first dword of a scalar register.
    #[inline(always)]
    pub fn scalar(&self, reg: Reg) -> Word {
        self.scalars.get(reg.index())
    }

    /// Sets the first dword of a scalar register. A write to `null` is dropped.
    #[inline]
    pub fn set_scalar(&mut self, reg: Reg, word: Word) {
        self.set_scalar_from(reg, word, Origin::Unknown);
    }

    /// Like [`Wave::set_scalar`], and records where any undefined bits came from.
    #[inline(always)]
    pub(crate) fn set_scalar_from(&mut self, reg: Reg, word: Word, origin: Origin) {
        if !Reg::NULL64.indexes().contains(&reg.index()) {
            self.scalars.set(reg.index(), word);
            if Reg::EXEC.indexes().contains(&reg.index()) {
                self.refresh_quick_exec();
            }
            if word.undefined != 0 {
                self.scalars.set_origin(reg.index(), origin);
            }
        }
    }

    /// One scalar register extended with zeros, or the first two of a tuple.
    #[inline(always)]
    pub fn wide(&self, reg: Reg) -> Wide {
        let high = if reg.dwords() > 1 { self.scalars.get(reg.index() + 1) } else { Word::defined(0) };
        Wide::from_words(self.scalar(reg), high)
    }

    /// Sets one scalar register, or the first two of a tuple.
    #[inline]
    pub fn set_wide(&mut self, reg: Reg, value: Wide) {
        self.set_wide_from(reg, value, Origin::Unknown);
    }

    /// Like [`Wave::set_wide`], and records where any undefined bits came from.
    #[inline(always)]
    pub(crate) fn set_wide_from(&mut self, reg: Reg, value: Wide, origin: Origin) {
        self.set_scalar_from(reg, value.low(), origin);
        if reg.dwords() > 1 {
            self.set_scalar_from(reg.dword(1), value.high(), origin);
        }
    }

    /// EXEC, cut to the wave's size.
    #[inline(always)]
    pub fn exec(&self) -> Wide {
        self.pair_at(Near::of(Reg::EXEC)).rearrange(|bits| bits & self.full)
    }

    /// Two scalar registers.
    #[inline(always)]
    pub(crate) fn pair_at(&self, first: Near) -> Wide {
        let [low, high] = self.scalars.pair(first);
        Wide::from_words(low, high)
    }

    /// Sets as much of EXEC as the wave uses.
    #[inline]
    pub fn set_exec(&mut self, lanes: u64) {
        self.set_wide(Reg::exec(self.size), Wide::defined(lanes));
    }

    /// The active lanes, or a trap if EXEC has undefined bits.
    #[inline(always)]
    pub fn active(&self) -> Executed<u64> {
        let exec = self.exec();
        if exec.undefined != 0 {
            self.refuse(Demand::Exec, Reg::exec(self.size), 0)?;
        }
        Ok(exec.bits)
    }

    /// The first register of a VGPR or AGPR tuple.
    #[inline]
    pub fn vector(&self, reg: Reg) -> &Vector {
        self.at(Slot::of(reg))
    }

    /// The first register of a VGPR or AGPR tuple, to write.
    #[inline]
    pub fn vector_mut(&mut self, reg: Reg) -> &mut Vector {
        self.at_mut(Slot::of(reg))
    }

    /// All registers of a VGPR or AGPR tuple, as [`Memory::load`](crate::Memory::load) and its kin take them.
    #[inline]
    pub fn vectors_mut(&mut self, reg: Reg) -> &mut [Vector] {
        self.tuple_mut(Slot::of(reg), reg.dwords())
    }

    /// How many registers of a file have been touched so far, or a higher number.
    pub fn extent(&self, file: RegFile) -> u32 {
        match file {
            RegFile::Scalar => self.scalars.len(),
            _ => self.banks[Slot::of(Reg::new(file, 0, 1)).bank as usize].len() as u32,
        }
    }

    /// What one lane reads from the first dword of a register of any file. A half is extended with zeros.
    #[inline]
    pub fn lane(&self, reg: Reg, lane: usize) -> Word {
        let word = if reg.is_scalar() { self.scalar(reg) } else { self.vector(reg).lane(lane) };
        reg.half().map_or(word, |half| word.rearrange(|bits| bits >> half_shift(half) & 0xffff))
    }

    /// Where the undefined bits of a register's first dword came from.
    pub fn origin(&self, reg: Reg) -> Origin {
        let recorded = match reg.file() {
            RegFile::Scalar => self.scalars.origin(reg.index()),
            _ => self.banks[Slot::of(reg).bank as usize].get(reg.index() as usize).map(Vector::origin),
        };
        recorded.unwrap_or(Origin::Unwritten(reg.dword(0)))
    }

    /// Makes a register, tuple or half undefined: in `lanes` if it is a vector.
    pub fn make_undefined(&mut self, reg: Reg, lanes: u64) {
        let mask = reg.half().map_or(u32::MAX, |half| 0xffff << half_shift(half));
        for unit in reg.units() {
            let origin = Origin::Clobbered(unit);
            if unit.is_scalar() {
                let mask = if unit == Reg::SCC { 1 } else { mask };
                self.set_scalar_from(unit, self.scalar(unit).merge(Word::UNDEFINED, mask), origin);
            } else if mask == u32::MAX {
                self.vector_mut(unit).make_undefined(lanes, origin);
            } else {
                self.vector_mut(unit).merge(&UNWRITTEN, mask, lanes);
                self.vector_mut(unit).set_origin(origin);
            }
        }
    }

    /// Copies as many dwords as both tuples have, which may overlap, or one half.
    ///
    /// A vector is written in `lanes`. A scalar gets the first of those lanes from a vector.
    pub fn copy(&mut self, to: Reg, from: Reg, lanes: u64) {
        if to.half().is_some() || from.half().is_some() {
            return self.copy_half(to, from, lanes);
        }
        let dwords = to.dwords().min(from.dwords());
        for step in 0..dwords {
            let dword = if to.index() > from.index() { dwords - 1 - step } else { step };
            let (to, from) = (to.dword(dword), from.dword(dword));
            if to.is_scalar() {
                self.set_scalar_from(to, self.lane(from, first_lane(lanes)), self.origin(from));
            } else if from.is_scalar() {
                let (word, origin) = (self.scalar(from), self.origin(from));
                self.vector_mut(to).fill(word, lanes);
                if word.undefined != 0 {
                    self.vector_mut(to).set_origin(origin);
                }
            } else {
                self.copy_slot(Slot::of(to), Slot::of(from), lanes);
            }
        }
    }

    /// A whole register at either end stands for its low half.
    fn copy_half(&mut self, to: Reg, from: Reg, lanes: u64) {
        let [to_shift, from_shift] = [to, from].map(|reg| reg.half().map_or(0, half_shift));
        let mut moved = if from.is_scalar() { Vector::splat(self.scalar(from)) } else { self.vector(from).clone() };
        moved.rearrange(u64::MAX, |bits| bits >> from_shift << to_shift);
        moved.set_origin(self.origin(from));
        if to.is_scalar() {
            let merged = self.scalar(to).merge(moved.lane(first_lane(lanes)), 0xffff << to_shift);
            self.set_scalar_from(to, merged, moved.origin());
        } else {
            self.vector_mut(to).merge(&moved, 0xffff << to_shift, lanes);
        }
    }

    /// The bits of one or two scalar registers, or a trap if any is undefined.
    #[inline(always)]
    pub fn demand(&self, demand: Demand, reg: Reg) -> Executed<u64> {
        let value = self.wide(reg);
        if value.undefined != 0 {
            self.refuse(demand, reg, 0)?;
        }
        Ok(value.bits)
    }

    /// The trap for a use of undefined bits in `reg`, or in `lanes` of it, unless the policy lets that pass.
    #[cold]
    pub fn refuse(&self, demand: Demand, reg: Reg, lanes: u64) -> Executed {
        if !self.policy.traps_on_undefined {
            return Ok(());
        }
        let lane = first_lane(lanes);
        let unit = reg.units().find(|&unit| self.lane(unit, lane).undefined != 0).unwrap_or(reg);
        let lane = (!reg.is_scalar()).then_some(lane as u8);
        Err(Box::new(Trap::Undefined { demand, reg: unit, lane, origin: self.origin(unit) }))
    }

    #[inline(always)]
    pub(crate) fn mode(&self) -> Mode {
        Mode(self.scalar(Reg::MODE).bits)
    }

    #[inline(always)]
    pub(crate) fn refresh_quick_exec(&mut self) {
        let exec = self.exec();
        self.quick_exec = if exec.undefined == 0 && !self.indexing { exec.bits } else { 0 };
    }

    pub(crate) fn set_indexing(&mut self, indexing: bool) {
        self.indexing = indexing;
        self.refresh_quick_exec();
    }

    #[inline(always)]
    pub(crate) fn at(&self, slot: Slot) -> &Vector {
        self.banks[slot.bank as usize].get(slot.index as usize).unwrap_or(&UNWRITTEN)
    }

    #[inline(always)]
    pub(crate) fn at_mut(&mut self, slot: Slot) -> &mut Vector {
        &mut self.tuple_mut(slot, 1)[0]
    }

    #[inline(always)]
    pub(crate) fn tuple_mut(&mut self, slot: Slot, dwords: u32) -> &mut [Vector] {
        let range = slot.index as usize..slot.index as usize + dwords as usize;
        if range.end > self.banks[slot.bank as usize].len() {
            self.grow_bank(slot.bank, range.end);
        }
        &mut self.banks[slot.bank as usize][range]
    }

    #[cold]
    fn grow_bank(&mut self, bank: Bank, count: usize) {
        let vectors = &mut self.banks[bank as usize];
        let first = vectors.len();
        vectors.resize(count, Vector::UNDEFINED);
        for (index, vector) in vectors.iter_mut().enumerate().skip(first) {
            vector.set_origin(Origin::Unwritten(Slot { bank, index: index as u32 }.reg()));
        }
    }

    #[inline(always)]
    pub(crate) fn copy_slot(&mut self, to: Slot, from: Slot, lanes: u64) {
        self.at_mut(to);
        self.at_mut(from);
        let (to_index, from_index) = (to.index as usize, from.index as usize);
        if to.bank == from.bank {
            if let Ok([to, from]) = self.banks[to.bank as usize].get_disjoint_mut([to_index, from_index]) {
                to.copy_from(from, lanes);
            }
        } else if let Ok([to, from]) = self.banks.get_disjoint_mut([to.bank as usize, from.bank as usize]) {
            to[to_index].copy_from(&from[from_index], lanes);
        }
    }
}

impl Clone for Wave {
    fn clone(&self) -> Self {
        let (scalars, banks) = (self.scalars.clone(), self.banks.clone());
        Self { scalars, banks, staged: Box::default(), workspace: None, matrices: None, ..*self }
    }

    fn clone_from(&mut self, from: &Self) {
        (self.size, self.full, self.policy, self.indexing) = (from.size, from.full, from.policy, from.indexing);
        self.quick_exec = from.quick_exec;
        self.clock = from.clock;
        self.scalars.clone_from(&from.scalars);
        for (mine, theirs) in self.banks.iter_mut().zip(&from.banks) {
            mine.resize(theirs.len(), Vector::UNDEFINED);
            for (mine, theirs) in mine.iter_mut().zip(theirs) {
                mine.make_undefined(u64::MAX, theirs.origin());
                mine.copy_from(theirs, theirs.lanes_with_defined_bits() & from.full);
            }
        }
    }
}

pub(crate) fn half_shift(half: Half) -> u32 {
    if half == Half::High { 16 } else { 0 }
}
