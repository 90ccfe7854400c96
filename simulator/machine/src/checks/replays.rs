//! Finds a register that is overwritten while a memory instruction that reads it may yet be repeated.
//!
//! gfx1250 repeats an access whose address fails to translate, and then reads its operands and EXEC again. `xcnt` counts
//! the accesses that are not yet translated. Vector accesses are translated in order, and scalar ones in any. The manual
//! names only the counter, so the rest is as LLVM has it.

use lanefuzz_isa::Reg;

use crate::outcome::{Checked, FaultKind, Position};
use crate::program::{Class, Counter, Footprint, Listing, Traits, first_scalar, scalars};

/// The hardware stalls rather than count more.
const MOST: u8 = 63;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Access {
    position: Position,
    /// How many accesses have followed it.
    younger: u8,
    is_vector: bool,
    is_store: bool,
}

/// The accesses that may be repeated.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Replays(Vec<Access>);

impl Replays {
    pub(super) fn clear(&mut self) {
        self.0.clear();
    }

    /// Makes this cover `other` too, and says whether it did not.
    pub(super) fn join(&mut self, other: &Replays) -> bool {
        let before = self.0.clone();
        for access in &other.0 {
            match self.0.iter_mut().find(|known| known.position == access.position) {
                Some(known) => known.younger = known.younger.min(access.younger),
                None => self.0.push(*access),
            }
        }
        self.0 != before
    }

    pub(super) fn step(&mut self, footprint: &Footprint, position: Position, code: &impl Listing) -> Checked {
        let is_access = footprint.traits.intersects(Traits::VECTOR_MEMORY | Traits::SCALAR_MEMORY);
        match footprint.class {
            _ if footprint.traits.contains(Traits::AWAITS_REPLAYS) => self.clear(),
            Class::ReplayWait(left) => {
                self.0.retain(|access| if access.is_vector { access.younger < left } else { left != 0 })
            }
            Class::Wait(counts) => self.retire(counts.scalar, counts.load, counts.store),
            // LLVM does not count an asynchronous copy.
            Class::Memory { counters, .. } if counters == Counter::Async.bit() => {}
            Class::Memory { counters, is_vector } if is_access => {
                // The hardware waits by itself between the two kinds.
                self.0.retain(|access| access.is_vector == is_vector && access.younger + 1 < MOST);
                if is_vector {
                    self.retire_overwritten(footprint, code);
                } else {
                    self.check(footprint, code)?;
                }
                self.0.iter_mut().for_each(|access| access.younger += 1);
                self.0.push(Access { position, younger: 0, is_vector, is_store: counters & Counter::Store.bit() != 0 });
            }
            _ => self.check(footprint, code)?,
        }
        Ok(())
    }

    /// An access that is done was translated, and so were the vector accesses before it.
    fn retire(&mut self, scalars_left: Option<u8>, loads_left: Option<u8>, stores_left: Option<u8>) {
        if scalars_left == Some(0) {
            self.0.retain(|access| access.is_vector);
        }
        for (is_store, left) in [(true, stores_left), (false, loads_left)] {
            let Some(left) = left else { continue };
            let mut of_kind = self.0.iter().rev().filter(|access| access.is_vector && access.is_store == is_store);
            if let Some(&done) = of_kind.nth(left.into()) {
                self.0.retain(|access| access.younger < done.younger);
            }
        }
    }

    /// LLVM takes a vector load that overwrites an earlier access's source to wait for that one's translation.
    fn retire_overwritten(&mut self, load: &Footprint, code: &impl Listing) {
        let overwritten = self.0.iter().filter(|access| access.source_written_by(load, code).is_some());
        if let Some(latest) = overwritten.map(|access| access.younger).min() {
            self.0.retain(|access| access.younger < latest);
        }
    }

    fn check(&self, writer: &Footprint, code: &impl Listing) -> Checked {
        for access in &self.0 {
            if let Some(reg) = access.source_written_by(writer, code) {
                return Err(FaultKind::EarlyOverwrite(reg).after(access.position));
            }
        }
        Ok(())
    }
}

impl Access {
    fn source_written_by(&self, writer: &Footprint, code: &impl Listing) -> Option<Reg> {
        let reader = code.footprint(self.position);
        let exec = if self.is_vector { scalars(Reg::EXEC) } else { 0 };
        match writer.scalar_writes & (reader.scalar_reads | exec) {
            0 => writer
                .vector_writes
                .iter()
                .find_map(|span| reader.vector_reads.iter().find_map(|read| span.meets(*read))),
            shared => Some(first_scalar(shared)),
        }
    }
}
