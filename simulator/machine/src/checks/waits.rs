//! Finds a register that is read or overwritten while its load is outstanding.
//!
//! Loads take effect at once in the simulator, so results cannot show a missing wait. This check keeps what the
//! program *knows* to have returned: each counter is a queue, and waiting for N leaves its newest N. Scalar loads
//! return in any order, so only a wait for 0 tells anything of them. A flat load must be waited for on both of its
//! counters, unless it cannot reach LDS. Up to gfx9 it then returns in any order too.
//!
//! Proves: on the path taken, no instruction can meet a load in flight. Cannot see: the order of memory accesses.

use lanefuzz_isa::{Feature, Generation, Op, Processor, Reg, RegFile, WaitCounts};

use super::replays::Replays;
use crate::outcome::{Checked, FaultKind, Position};
use crate::program::{Class, Counter, Footprint, Listing, Span, Traits, first_scalar};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Load {
    position: Position,
    counters: u8,
    /// How many operations each counter had seen, this one included.
    issued: [u32; 4],
    filter: u128,
    /// Whether only a wait for 0 shows that it has returned.
    is_unordered: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Waits {
    /// Invariant: the union of the filters of `loads`.
    filter: u128,
    loads: Vec<Load>,
    issued: [u32; 4],
    /// The hardware stalls rather than let a counter pass its limit.
    limits: [u32; 4],
    /// The counters whose loads write their registers in order.
    ordered: u8,
    flat_reaches_lds: bool,
    is_flat_unordered: bool,
    /// From gfx11: the last scratch store if it may be outstanding, and how many stores have followed it.
    scratch_store: Option<(Position, u8)>,
    can_release_vgprs: bool,
    /// On gfx11 a VALU may not use one half of a register while the other is loaded (llvm/llvm-project#157795).
    loads_hold_both_halves: bool,
    /// On gfx1250, the accesses that still need their sources.
    replays: Option<Replays>,
}

/// Loads that are never waited for are dropped from the list when it reaches this length.
const PRUNE_AT: usize = 256;

impl Waits {
    pub(crate) fn reset(&mut self, processor: Processor, flat_reaches_lds: bool) {
        // gfx8 has no other way to global memory, and a compiler that knows the address space waits on one counter.
        self.flat_reaches_lds = flat_reaches_lds && Op::GLOBAL_LOAD_DWORD.is_on(processor);
        self.is_flat_unordered = self.flat_reaches_lds && processor.is_gcn();
        self.can_release_vgprs = processor.has(Feature::VgprRelease);
        self.loads_hold_both_halves = processor.generation() == Generation::Gfx11;
        self.scratch_store = None;
        self.replays = processor.has(Feature::ReplayCounter).then(Replays::default);
        let limits = WaitCounts::limits(processor);
        self.limits = Counter::ALL
            .map(|counter| counter.of(&limits).filter(|_| counter != Counter::Scalar).map_or(u32::MAX, u32::from));
        self.ordered =
            Counter::Lds.bit() | if processor.generation() < Generation::Gfx12 { Counter::Load.bit() } else { 0 };
        self.wait_for_all();
    }

    /// Makes states that behave alike equal, by counting from zero.
    pub(crate) fn normalize(&mut self) {
        self.wait(&WaitCounts::default());
        let now = std::mem::take(&mut self.issued);
        for load in &mut self.loads {
            let matters = |index: usize| {
                load.counters >> index & 1 == 1 && index != Counter::Scalar as usize && !load.is_unordered
            };
            load.issued =
                std::array::from_fn(
                    |index| if matters(index) { load.issued[index].wrapping_sub(now[index]) } else { 0 },
                );
        }
    }

    /// Makes this cover `other` too, and says whether it did not. Both are normalized.
    ///
    /// Loads do not affect each other, so nothing is lost: each keeps the fewest operations that any path has after it.
    pub(crate) fn join(&mut self, other: &Waits) -> bool {
        let mut has_changed = false;
        for load in &other.loads {
            let Some(known) = self.loads.iter_mut().find(|known| known.position == load.position) else {
                self.loads.push(*load);
                has_changed = true;
                continue;
            };
            let before = *known;
            for index in (0..Counter::ALL.len()).filter(|index| load.counters >> index & 1 == 1) {
                let is_sooner = load.issued[index] as i32 > known.issued[index] as i32;
                if is_sooner || known.counters >> index & 1 == 0 {
                    known.issued[index] = load.issued[index];
                }
            }
            known.counters |= load.counters;
            has_changed |= *known != before;
        }
        self.filter |= other.filter;
        if let (Some(replays), Some(others)) = (&mut self.replays, &other.replays) {
            has_changed |= replays.join(others);
        }

        let nearest = self.scratch_store.into_iter().chain(other.scratch_store).min_by_key(|&(_, younger)| younger);
        has_changed | (std::mem::replace(&mut self.scratch_store, nearest) != nearest)
    }

    pub(crate) fn wait_for_all(&mut self) {
        self.filter = 0;
        self.loads.clear();
        self.replays.iter_mut().for_each(Replays::clear);
    }

    #[inline(always)]
    fn check(&mut self, footprint: &Footprint, code: &impl Listing) -> Checked {
        if footprint.filter & self.filter == 0 { Ok(()) } else { self.check_exactly(footprint, code) }
    }

    /// Checks something that is no instruction, but reads or writes registers.
    pub(crate) fn check_registers(&mut self, registers: &[Reg], is_write: bool, code: &impl Listing) -> Checked {
        if self.loads.is_empty() {
            return Ok(());
        }
        registers.iter().try_for_each(|&reg| self.check(&Footprint::of_register(reg, is_write), code))
    }

    pub(crate) fn check_all_registers(&mut self, code: &impl Listing) -> Checked {
        const LONGEST_TUPLE: u32 = 128;
        self.check_registers(&[Reg::sgprs(0, Reg::VCC.end())], false, code)?;
        for file in [RegFile::Vector, RegFile::Accumulator] {
            for first in (0..file.physical_count()).step_by(LONGEST_TUPLE as usize) {
                self.check_registers(&[Reg::new(file, first, LONGEST_TUPLE)], false, code)?;
            }
        }
        Ok(())
    }

    /// Checks an instruction against the loads before it, and remembers it.
    #[inline(always)]
    pub(crate) fn step(&mut self, footprint: &Footprint, position: Position, code: &impl Listing) -> Checked {
        self.check(footprint, code)?;
        match &footprint.class {
            &Class::Memory { counters, .. } => self.issue(counters, footprint.write_filter, position),
            Class::Wait(counts) if self.filter != 0 => self.wait(counts),
            _ => {}
        }
        if let Some(replays) = &mut self.replays {
            replays.step(footprint, position, code)?;
        }
        if self.can_release_vgprs { self.follow_scratch_stores(footprint, position) } else { Ok(()) }
    }

    #[inline(always)]
    fn follow_scratch_stores(&mut self, footprint: &Footprint, position: Position) -> Checked {
        if footprint.traits.contains(Traits::SCRATCH_STORE) {
            self.scratch_store = Some((position, 0));
            return Ok(());
        }
        let Some((store, younger)) = &mut self.scratch_store else { return Ok(()) };
        let left = match footprint.class {
            Class::Memory { counters, .. } if counters & Counter::Store.bit() != 0 => {
                *younger += 1;
                self.limits[Counter::Store as usize]
            }
            Class::Wait(WaitCounts { store: Some(left), .. }) => left.into(),
            _ if footprint.traits.contains(Traits::RELEASES_VGPRS) => return Err(FaultKind::EarlyRelease.after(*store)),
            _ => return Ok(()),
        };
        if u32::from(*younger) >= left {
            self.scratch_store = None;
        }
        Ok(())
    }

    #[inline(always)]
    fn issue(&mut self, counters: u8, filter: u128, position: Position) {
        // An access that may return early does not show that those before it have.
        let is_unordered = self.is_flat_unordered && counters.count_ones() > 1;
        if !is_unordered {
            for (index, issued) in self.issued.iter_mut().enumerate() {
                *issued = issued.wrapping_add(u32::from(counters >> index & 1));
            }
        }
        if filter != 0 {
            if self.loads.len() >= PRUNE_AT {
                self.wait(&WaitCounts::default());
            }
            // Only a flat access has two counters. It counts on both, wherever its data comes from.
            let is_awaited_on_all = self.flat_reaches_lds || counters.is_power_of_two();
            let counters = if is_awaited_on_all { counters } else { counters & !Counter::Lds.bit() };
            self.loads.push(Load { position, counters, issued: self.issued, filter, is_unordered });
            self.filter |= filter;
        }
    }

    fn wait(&mut self, counts: &WaitCounts) {
        let mut left = self.limits;
        for counter in Counter::ALL {
            if let Some(count) = counter.of(counts).filter(|&count| counter != Counter::Scalar || count == 0) {
                left[counter as usize] = count.into();
            }
        }
        let mut filter = 0;
        self.loads.retain_mut(|load| {
            for (index, left) in left.into_iter().enumerate() {
                let younger = if load.is_unordered { 0 } else { self.issued[index].wrapping_sub(load.issued[index]) };
                load.counters &= !(u8::from(younger >= left) << index);
            }
            filter |= if load.counters == 0 { 0 } else { load.filter };
            load.counters != 0
        });
        self.filter = filter;
    }

    #[inline(never)]
    fn check_exactly(&mut self, footprint: &Footprint, code: &impl Listing) -> Checked {
        if self.conflict(footprint, code).is_none() {
            return Ok(());
        }
        self.wait(&WaitCounts::default());
        match self.conflict(footprint, code) {
            Some((reg, is_write, load)) => Err(FaultKind::MissingWait { reg, is_write }.after(load)),
            None => Ok(()),
        }
    }

    fn conflict(&self, footprint: &Footprint, code: &impl Listing) -> Option<(Reg, bool, Position)> {
        self.loads.iter().filter(|load| load.filter & footprint.filter != 0).find_map(|load| {
            let loaded = code.footprint(load.position);
            let mut result = loaded.vector_writes[0];
            if self.loads_hold_both_halves && footprint.traits.contains(Traits::VALU) {
                result = result.whole().map(Span::of).unwrap_or_default();
            }
            let shared = |scalars: u128, vectors: &[_]| match scalars & loaded.scalar_writes {
                0 => vectors.iter().find_map(|&span| result.meets(span)),
                shared => Some(first_scalar(shared)),
            };
            // A flat load that has been waited for on one counter is an ordinary load on the other.
            let lands_later = matches!(footprint.class, Class::Memory { counters, .. }
                if counters == load.counters && counters.is_power_of_two() && counters & self.ordered != 0);
            let read = shared(footprint.scalar_reads, &footprint.vector_reads).map(|reg| (reg, false, load.position));
            read.or_else(|| {
                shared(footprint.scalar_writes, &footprint.vector_writes)
                    .filter(|_| !lands_later)
                    .map(|reg| (reg, true, load.position))
            })
        })
    }
}
