//! Under XNACK, the hardware may issue a run of accesses again after a page fault, and reads their operands again.

use lanefuzz_isa::Reg;

use super::refuse;
use super::rules::Hazard;
use crate::outcome::{Checked, Position};
use crate::program::{Class, Footprint, Scalars, Span, Traits, first_scalar};

/// The run of scalar accesses, or of vector accesses, that ends with the previous instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Clause {
    is_vector: bool,
    last: Position,
    /// The registers that hold its addresses and the data of its stores.
    scalars: Scalars,
    vectors: [u64; Span::REGISTERS / 64],
    has_load: bool,
    /// Its first load may overwrite one of those, so that is a fault only once another load follows.
    overwritten: Option<Reg>,
}

impl Clause {
    #[inline(always)]
    pub(super) fn step(clause: &mut Option<Self>, footprint: &Footprint, position: Position) -> Checked {
        let Class::Memory { is_vector, .. } = footprint.class else {
            *clause = None;
            return Ok(());
        };
        if footprint.traits.contains(Traits::LDS) {
            *clause = None;
            return Ok(());
        }

        // LLVM ends a run before a store that follows a load, lest the two have one address. That is not checked.
        let is_load = footprint.write_filter != 0;
        let earlier = clause.filter(|clause| clause.is_vector == is_vector && (is_load || !clause.has_load));
        let start = Self { is_vector, last: position, scalars: 0, vectors: [0; _], has_load: false, overwritten: None };
        let longer = clause.insert(earlier.unwrap_or(start));
        longer.add(footprint, position);
        match (earlier, longer.overwritten) {
            (Some(earlier), Some(reg)) if earlier.has_load => refuse(Hazard::ClauseAddress, reg, earlier.last),
            _ => Ok(()),
        }
    }

    fn add(&mut self, access: &Footprint, position: Position) {
        self.last = position;
        self.has_load |= access.write_filter != 0;
        self.scalars |= access.scalar_reads;
        let operands = if access.write_filter != 0 { &access.vector_reads[..1] } else { &access.vector_reads[..2] };
        for index in operands.iter().flat_map(|span| span.registers()) {
            self.vectors[index / 64] |= 1 << (index % 64);
        }

        let is_operand =
            |reg: &Reg| Span::of(*reg).registers().any(|index| self.vectors[index / 64] >> (index % 64) & 1 != 0);
        let in_vectors = access.vector_writes[0].whole().and_then(|result| result.units().find(is_operand));
        let in_scalars = Some(self.scalars & access.scalar_writes).filter(|&shared| shared != 0).map(first_scalar);
        self.overwritten = self.overwritten.or(in_vectors).or(in_scalars);
    }
}
