//! Under XNACK, the hardware may issue a run of accesses again after a page fault, and reads their operands again.

use lanefuzz_isa::Reg;

use super::refuse;
use super::rules::Hazard;
use crate::outcome::{Checked, Position};
use crate::program::{Class, Footprint, Scalars, Span, Traits, first_scalar};

/// Only LLVM asserts the rule, and it looks no further back than this.
const REACH: usize = 5;

/// The end of the run of scalar accesses, or of vector accesses, that ends with the previous instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Clause {
    is_vector: bool,
    last: Position,
    /// Newest first. Those before the run's start name no register.
    accesses: [Access; REACH],
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
struct Access {
    scalar_reads: Scalars,
    scalar_writes: Scalars,
    /// The address, and the data of a store.
    vector_reads: [Span; 2],
    vector_writes: Span,
    is_load: bool,
}

impl Clause {
    #[inline(always)]
    pub(super) fn step(clause: &mut Option<Self>, footprint: &Footprint, position: Position) -> Checked {
        match footprint.class {
            Class::Memory { is_vector, .. } if !footprint.traits.contains(Traits::LDS) => {
                clause.take_if(|clause| clause.is_vector != is_vector);
                let clause = clause.get_or_insert(Self { is_vector, last: position, accesses: Default::default() });
                clause.add(Access::of(footprint), position)
            }
            _ => {
                *clause = None;
                Ok(())
            }
        }
    }

    fn add(&mut self, access: Access, position: Position) -> Checked {
        // A run's first load may overwrite what it likes, unless another follows.
        if self.accesses.iter().any(|earlier| earlier.is_load) {
            let all = || self.accesses.iter().chain([&access]);
            let overwritten = all().find_map(|writer| all().find_map(|reader| writer.overwrites(reader)));
            match overwritten {
                Some(reg) if access.is_load => return refuse(Hazard::ClauseAddress, reg, self.last),
                // LLVM ends a run before a store that follows a load, lest the two have one address. That is not checked.
                _ if !access.is_load => self.accesses = Default::default(),
                _ => {}
            }
        }
        self.accesses.rotate_right(1);
        self.accesses[0] = access;
        self.last = position;
        Ok(())
    }
}

impl Access {
    fn of(footprint: &Footprint) -> Self {
        let is_load = footprint.write_filter != 0;
        let data = if is_load { Span::default() } else { footprint.vector_reads[1] };
        Self {
            scalar_reads: footprint.scalar_reads,
            scalar_writes: footprint.scalar_writes,
            vector_reads: [footprint.vector_reads[0], data],
            vector_writes: footprint.vector_writes[0],
            is_load,
        }
    }

    fn overwrites(&self, reader: &Access) -> Option<Reg> {
        match self.scalar_writes & reader.scalar_reads {
            0 => reader.vector_reads.iter().find_map(|&span| self.vector_writes.meets(span)),
            shared => Some(first_scalar(shared)),
        }
    }
}
