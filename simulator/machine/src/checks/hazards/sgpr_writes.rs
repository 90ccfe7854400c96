//! The hazards of RDNA in which a write to an SGPR that a VALU has read is not interlocked with the next read.

use lanefuzz_isa::{Reg, WaveSize, abi};

use super::rules::Hazard;
use super::{SA_SDST, VA_SDST, VA_VCC};
use crate::outcome::{Checked, FaultKind};
use crate::program::{Class, Footprint, Scalars, Traits, first_scalar, scalars};

/// The SGPRs and VCC, which these hazards concern.
const HAZARDOUS: Scalars = (1 << Reg::VCC.end()) - 1;
const VCC: Scalars = scalars(Reg::VCC);
/// They lie in the SGPRs' file, and gfx12 passes the workgroup's IDs in them.
const TRAP_TEMPORARIES: Scalars = scalars(Reg::ttmp(0)) * 0xffff;

#[inline(always)]
fn refuse(hazard: Hazard, registers: Scalars) -> Checked {
    if registers == 0 { Ok(()) } else { Err(FaultKind::Hazard { hazard, reg: first_scalar(registers) }.after(None)) }
}

/// The writes that are not known to be done, by the kind of ALU that made them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
struct Pending {
    by_salu: Scalars,
    by_valu: Scalars,
}

impl Pending {
    /// A SALU that reads a register waits for all earlier VALU writes of that kind.
    #[inline(always)]
    fn salu(&mut self, footprint: &Footprint, exposed: Scalars) -> Checked {
        refuse(Hazard::SaluWriteAfterValuRead, footprint.scalar_reads & self.by_salu)?;
        let awaited = footprint.scalar_reads & (HAZARDOUS | TRAP_TEMPORARIES);
        for kind in [VCC, !VCC].into_iter().filter(|kind| awaited & kind != 0) {
            self.by_valu &= !kind;
        }
        self.by_valu &= !footprint.scalar_writes;
        self.by_salu |= footprint.scalar_writes & exposed;
        Ok(())
    }

    #[inline(always)]
    fn valu(&mut self, footprint: &Footprint, exposed: Scalars) -> Checked {
        refuse(Hazard::SaluWriteAfterValuRead, footprint.scalar_reads & self.by_salu)?;
        refuse(Hazard::ValuWriteAfterValuRead, footprint.scalar_reads & self.by_valu)?;
        self.by_salu &= !footprint.scalar_writes;
        self.by_valu |= footprint.scalar_writes & exposed;
        Ok(())
    }

    #[inline(always)]
    fn wait(&mut self, fields: u16) {
        let waits = |field: u16, registers: Scalars| if fields & field == 0 { registers } else { 0 };
        self.by_salu &= !waits(SA_SDST, HAZARDOUS);
        self.by_valu &= !(waits(VA_VCC, VCC) | waits(VA_SDST, !VCC));
    }

    fn join(&mut self, other: Pending) {
        self.by_salu |= other.by_salu;
        self.by_valu |= other.by_valu;
    }

    /// A call's own write of the return address is done before the callee starts.
    fn cross_call(&mut self) {
        self.by_salu &= !scalars(abi::RETURN_ADDRESS);
    }
}

/// The hazard of gfx11 in wave64: an ALU overwrites a mask that the last VALU with a scalar operand still reads.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct MaskWrites {
    mask: Scalars,
    pending: Pending,
}

impl MaskWrites {
    #[inline(always)]
    pub(super) fn step(&mut self, footprint: &Footprint) -> Checked {
        match footprint.class {
            Class::AluWait(fields) => self.pending.wait(fields),
            Class::ScalarAlu => self.pending.salu(footprint, self.mask)?,
            Class::VectorAlu | Class::Lane { .. } => {
                self.pending.valu(footprint, self.mask)?;
                if footprint.scalar_reads != 0 || footprint.has_literal {
                    self.mask = footprint.mask.map_or(0, scalars) & HAZARDOUS;
                    return Ok(());
                }
            }
            _ => {}
        }
        // Whatever overwrote the mask answers for it. A load into it is awaited long after the VALU is done.
        self.mask &= !footprint.scalar_writes;
        Ok(())
    }

    pub(super) fn join(&mut self, other: &MaskWrites) {
        self.mask |= other.mask;
        self.pending.join(other.pending);
    }

    pub(super) fn cross_call(&mut self) {
        self.pending.cross_call();
    }
}

/// The hazards of gfx12: once a VALU has read an SGPR pair, writes to it are no longer interlocked with reads.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct SgprReads {
    tracked: Scalars,
    pending: Pending,
    /// The `ds_nop`s in a row since a VALU last read an SGPR.
    nops: u8,
}

impl SgprReads {
    #[inline(always)]
    pub(super) fn step(&mut self, footprint: &Footprint, wave: WaveSize) -> Checked {
        const EVEN: Scalars = Scalars::MAX / 3;
        let reads = footprint.scalar_reads & HAZARDOUS;
        match footprint.class {
            Class::ScalarAlu => self.pending.salu(footprint, self.tracked)?,
            Class::VectorAlu | Class::Lane { .. } => {
                self.pending.valu(footprint, self.tracked)?;
                self.tracked |= ((reads | reads >> 1) & EVEN) * 3;
            }
            Class::AluWait(fields) => self.pending.wait(fields),
            _ if footprint.traits.contains(Traits::AWAITS_SGPRS) => self.pending = Pending::default(),
            _ => {}
        }
        if footprint.traits.contains(Traits::DS_NOP) {
            self.nops = Self::flushing_nops(wave).min(self.nops + 1);
            if self.nops == Self::flushing_nops(wave) {
                self.tracked = 0;
            }
        } else if self.tracked != 0 || self.nops < Self::flushing_nops(wave) {
            self.nops = 0;
        }
        Ok(())
    }

    /// A run of this many `ds_nop`s makes the hardware forget what was read.
    fn flushing_nops(wave: WaveSize) -> u8 {
        (wave.lanes() / 8) as u8
    }

    /// The other side may have read any SGPR, unless it ran those `ds_nop`s last.
    pub(super) fn cross_call(&mut self, wave: WaveSize) {
        self.pending.cross_call();
        if self.nops < Self::flushing_nops(wave) {
            self.tracked = HAZARDOUS;
        }
    }

    pub(super) fn join(&mut self, other: &SgprReads) {
        self.tracked |= other.tracked;
        self.pending.join(other.pending);
        self.nops = self.nops.min(other.nops);
    }

    pub(super) fn forget_writes(&mut self) {
        self.pending = Pending::default();
    }
}
