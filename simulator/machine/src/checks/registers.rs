//! Finds registers beyond those that a kernel descriptor allocates.
//!
//! Cannot see: a register that is only reached by an index.

use lanefuzz_isa::{Inst, Reg};

use crate::outcome::{Checked, FaultKind};
use crate::program::{Extents, allocated_registers};

/// How many registers of each file a wave has.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Allocation(pub(crate) [u32; 3]);

impl Allocation {
    /// Whether code with these extents passes the check.
    pub(crate) fn covers(self, extents: Extents) -> bool {
        extents.into_iter().zip(self.0).all(|(extent, count)| u32::from(extent) <= count)
    }

    /// The last register of all, where AGPRs would follow it and there are none.
    pub(crate) fn last_vgpr(self) -> Option<Reg> {
        let [_, vgprs, agprs] = self.0;
        if agprs == 0 { vgprs.checked_sub(1).map(Reg::vgpr) } else { None }
    }

    pub(crate) fn check(self, inst: &Inst) -> Checked {
        let count = |reg: Reg| self.0[reg.file() as usize];
        match allocated_registers(inst).find(|&reg| reg.end() > count(reg)) {
            Some(reg) => Err(FaultKind::RegisterCount { reg, count: count(reg) }.after(None)),
            None => Ok(()),
        }
    }
}
