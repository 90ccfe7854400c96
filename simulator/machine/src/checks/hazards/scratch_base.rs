//! The hazard of gfx1250 in which a read of `src_flat_scratch_base` is given a recent write of `s102` or `s103`.

use lanefuzz_isa::Reg;

use super::rules::Hazard;
use super::{SA_SDST, VA_SDST, refuse};
use crate::outcome::Checked;
use crate::program::{Class, Footprint, Traits, scalars};

/// The SGPR that each half of the base is mistaken for, and the trait of an instruction that reads that half.
const HALVES: [(Reg, Traits); 2] =
    [(Reg::sgpr(102), Traits::READS_SCRATCH_BASE_LO), (Reg::sgpr(103), Traits::READS_SCRATCH_BASE_HI)];

/// A write is forwarded until this many more instructions have written SGPRs.
const FORWARDED_WRITES: u8 = 10;

/// For each half, how many more writes it needs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct ScratchBase([u8; 2]);

impl ScratchBase {
    pub(super) fn step(&mut self, footprint: &Footprint) -> Checked {
        let is_alu = matches!(footprint.class, Class::ScalarAlu | Class::VectorAlu | Class::Lane { .. });
        let is_wait = matches!(footprint.class, Class::AluWait(fields) if fields & (SA_SDST | VA_SDST) == 0);
        for (needed, (reg, reads)) in self.0.iter_mut().zip(HALVES) {
            if *needed > 0 && footprint.traits.contains(reads) {
                return refuse(Hazard::SgprThenScratchBase, reg, None);
            }
            if is_wait {
                *needed = 0;
            } else if is_alu && footprint.writes(reg) {
                *needed = FORWARDED_WRITES;
            } else if is_alu && footprint.scalar_writes & !scalars(Reg::SCC) != 0 {
                *needed = needed.saturating_sub(1);
            }
        }
        Ok(())
    }

    pub(super) fn join(&mut self, other: &ScratchBase) {
        self.0 = [0, 1].map(|half| self.0[half].max(other.0[half]));
    }
}
