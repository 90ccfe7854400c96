//! The hazards of RDNA 1, which last until some other instruction ends them, however long that takes.

use lanefuzz_isa::{Op, Reg, WaitCounts};

use super::rules::Hazard;
use super::{SA_SDST, VM_VSRC, refuse};
use crate::outcome::Checked;
use crate::program::{Class, Footprint, Scalars, Traits, first_scalar, scalars};

/// The wait states between a floating-point atomic and `s_denorm_mode`.
const ATOMIC_GAP: u8 = 3;

/// The two kinds of access that a branch must not part.
const SEGMENTS: Traits = Traits::LDS.union(Traits::NOT_FLAT);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Rdna1 {
    read_by_vector_access: Scalars,
    read_by_scalar_access: Scalars,
    /// Whether something other than a VALU may still be reading EXEC.
    is_exec_read: bool,
    /// Which of [`SEGMENTS`] the last access was to, and the same if a branch has followed it.
    segment: Traits,
    segment_before_branch: Traits,
    /// The wait states that a floating-point atomic still needs.
    atomic_gap: u8,
}

impl Rdna1 {
    pub(super) fn step(&mut self, footprint: &Footprint) -> Checked {
        self.follow_vector_accesses(footprint)?;
        self.follow_scalar_accesses(footprint)?;
        self.follow_exec(footprint)?;
        self.follow_segments(footprint)?;
        self.follow_atomics(footprint)
    }

    fn follow_vector_accesses(&mut self, footprint: &Footprint) -> Checked {
        let traits = footprint.traits;
        match footprint.class {
            _ if traits.intersects(Traits::VECTOR_MEMORY | Traits::LDS) => {
                self.read_by_vector_access |= footprint.scalar_reads | scalars(Reg::EXEC);
            }
            Class::VectorAlu | Class::Lane { .. } => self.read_by_vector_access = 0,
            Class::Wait(WaitCounts { load: Some(0), lds: Some(0), .. }) => self.read_by_vector_access = 0,
            Class::AluWait(fields) if fields & VM_VSRC == 0 => self.read_by_vector_access = 0,
            _ => {
                let implied = if traits.contains(Traits::IMPLIES_EXEC_WRITE) { scalars(Reg::EXEC) } else { 0 };
                refuse_any(
                    Hazard::MemoryThenScalarWrite,
                    footprint.scalar_writes & !implied & self.read_by_vector_access,
                )?;
            }
        }
        Ok(())
    }

    fn follow_scalar_accesses(&mut self, footprint: &Footprint) -> Checked {
        let traits = footprint.traits;
        match footprint.class {
            _ if traits.contains(Traits::SCALAR_MEMORY) => self.read_by_scalar_access |= footprint.scalar_reads,
            _ if traits.contains(Traits::VALU) => {
                refuse_any(Hazard::ScalarLoadThenValuWrite, footprint.scalar_writes & self.read_by_scalar_access)?;
            }
            Class::Wait(WaitCounts { scalar: Some(0), .. }) => self.read_by_scalar_access = 0,
            Class::ScalarAlu if !traits.contains(Traits::SOPP) => self.read_by_scalar_access = 0,
            _ => {}
        }
        Ok(())
    }

    fn follow_exec(&mut self, footprint: &Footprint) -> Checked {
        let traits = footprint.traits;
        if self.is_exec_read && traits.contains(Traits::VALU_WRITES_EXEC) {
            return refuse(Hazard::ExecReadThenValuWrite, Reg::EXEC, None);
        }
        let is_wait = matches!(footprint.class, Class::AluWait(fields) if fields & SA_SDST == 0);
        if is_wait || traits.contains(Traits::VALU_WRITES_SGPR) {
            self.is_exec_read = false;
        } else if !traits.contains(Traits::VALU) {
            let is_vector_access = traits.intersects(Traits::VECTOR_MEMORY | Traits::LDS);
            self.is_exec_read |= is_vector_access || footprint.scalar_reads & scalars(Reg::EXEC) != 0;
        }
        Ok(())
    }

    fn follow_segments(&mut self, footprint: &Footprint) -> Checked {
        let segment = footprint.traits & SEGMENTS;
        if !segment.is_empty() && !segment.contains(self.segment_before_branch) {
            let reg = footprint.vector_reads.iter().find_map(|span| span.whole());
            return refuse(Hazard::LdsAndMemoryAcrossBranch, reg.unwrap_or(Reg::EXEC), None);
        }
        if !segment.is_empty() || matches!(footprint.class, Class::Wait(WaitCounts { store: Some(0), .. })) {
            self.segment = segment;
            self.segment_before_branch = Traits::empty();
        } else if footprint.traits.contains(Traits::BRANCH) {
            self.segment_before_branch |= self.segment;
        }
        Ok(())
    }

    fn follow_atomics(&mut self, footprint: &Footprint) -> Checked {
        if self.atomic_gap > 0 && footprint.op == Op::S_DENORM_MODE {
            return refuse(Hazard::AtomicThenDenormMode, Reg::MODE, None);
        }
        self.atomic_gap = match footprint.class {
            _ if footprint.traits.contains(Traits::FLOAT_ATOMIC) => ATOMIC_GAP,
            Class::VectorAlu | Class::Lane { .. } | Class::Wait(_) => 0,
            Class::Nop(states) => self.atomic_gap.saturating_sub(states),
            _ => self.atomic_gap.saturating_sub(1),
        };
        Ok(())
    }

    pub(super) fn join(&mut self, other: &Rdna1) {
        self.read_by_vector_access |= other.read_by_vector_access;
        self.read_by_scalar_access |= other.read_by_scalar_access;
        self.is_exec_read |= other.is_exec_read;
        self.segment |= other.segment;
        self.segment_before_branch |= other.segment_before_branch;
        self.atomic_gap = self.atomic_gap.max(other.atomic_gap);
    }
}

fn refuse_any(hazard: Hazard, registers: Scalars) -> Checked {
    if registers == 0 { Ok(()) } else { refuse(hazard, first_scalar(registers), None) }
}
