//! Under XNACK, the hardware may issue a run of loads again after a page fault, and reads their addresses again.

use lanefuzz_isa::{Reg, RegFile};

use super::refuse;
use super::rules::Hazard;
use crate::outcome::{Checked, Position};
use crate::program::{Class, Footprint, Scalars, Traits, first_scalar};

/// The run of scalar loads, or of vector loads, that ends with the previous instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Clause {
    is_vector: bool,
    last: Position,
    /// The SGPRs and the VGPRs that hold its addresses.
    scalars: Scalars,
    vectors: [u64; 4],
    /// A single load may overwrite its own address, so that is a fault only once another follows.
    overwritten: Option<Reg>,
}

impl Clause {
    #[inline(always)]
    pub(super) fn step(clause: &mut Option<Self>, footprint: &Footprint, position: Position) -> Checked {
        match footprint.class {
            Class::Memory { is_vector, .. }
                if footprint.write_filter != 0 && !footprint.traits.contains(Traits::LDS) =>
            {
                let earlier = clause.filter(|clause| clause.is_vector == is_vector);
                let mut longer = earlier.unwrap_or(Self {
                    is_vector,
                    last: position,
                    scalars: 0,
                    vectors: [0; 4],
                    overwritten: None,
                });
                longer.add(footprint, position);
                *clause = Some(longer);
                earlier
                    .zip(longer.overwritten)
                    .map_or(Ok(()), |(earlier, reg)| refuse(Hazard::ClauseAddress, reg, earlier.last))
            }
            _ => {
                *clause = None;
                Ok(())
            }
        }
    }

    fn add(&mut self, load: &Footprint, position: Position) {
        self.last = position;
        self.scalars |= load.scalar_reads;
        for index in load.vector_reads[0].registers() {
            self.vectors[index / 64 % 4] |= 1 << (index % 64);
        }

        let is_address = |reg: &Reg| {
            reg.file() == RegFile::Vector && self.vectors[reg.index() as usize / 64] >> (reg.index() % 64) & 1 != 0
        };
        let in_vectors = load.vector_writes[0].whole().and_then(|result| result.units().find(is_address));
        let in_scalars = Some(self.scalars & load.scalar_writes).filter(|&shared| shared != 0).map(first_scalar);
        self.overwritten = self.overwritten.or(in_vectors).or(in_scalars);
    }
}
