//! Finds pairs of instructions that the hardware does not interlock, among those that spill code meets.
//!
//! On gfx9 a hazard lasts for a number of wait states, of which each instruction is one. From gfx11 it lasts until a
//! wait on the ALU's own counters. Cannot see: the hazards of DPP, matrix, LDS-direct and transcendental instructions.

use lanefuzz_isa::{Generation, Reg, Target, WaveSize};

use crate::outcome::{Checked, FaultKind, Hazard, Position};
use crate::program::{Class, Code, Footprint, Scalars, Span, first_scalar, scalars};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum Hazards {
    #[default]
    None,
    WaitStates(WaitStates),
    MaskWrites(MaskWrites),
    SgprReads(SgprReads),
}

impl Hazards {
    pub(crate) fn new(target: Target) -> Self {
        match (target.generation(), target.wave) {
            (Generation::Gfx9, _) => {
                Self::WaitStates(WaitStates { is_gfx94x: target.processor.is_gfx94x(), ..WaitStates::default() })
            }
            (Generation::Gfx11, WaveSize::W64) => Self::MaskWrites(MaskWrites::default()),
            (Generation::Gfx12, _) => Self::SgprReads(SgprReads::default()),
            _ => Self::None,
        }
    }

    /// Checks an instruction against those before it, and remembers it.
    #[inline(always)]
    pub(crate) fn step(&mut self, footprint: &Footprint, position: Position, code: &Code) -> Checked {
        match self {
            Self::None => Ok(()),
            Self::WaitStates(states) => states.step(footprint, position, code),
            Self::MaskWrites(writes) => writes.step(footprint),
            Self::SgprReads(reads) => reads.step(footprint),
        }
    }

    /// Makes states that behave alike equal, by dropping what has expired and resetting the clock.
    pub(crate) fn normalize(&mut self) {
        let Self::WaitStates(states) = self else { return };
        let now = std::mem::replace(&mut states.clock, LONGEST);
        let rebased = |clock: u64| (clock + LONGEST).checked_sub(now).filter(|&clock| clock > 0);
        for writer in states.sgprs.iter_mut().chain([&mut states.valu]) {
            *writer = writer.and_then(|(clock, position)| Some((rebased(clock)?, position)));
        }
        states.stores = states
            .stores
            .map(|store| store.and_then(|(clock, position, data)| Some((rebased(clock)?, position, data))));
    }

    /// A call or return takes longer than any number of wait states. What a callee starts is its own to finish.
    pub(crate) fn cross_call(&mut self) {
        match self {
            Self::WaitStates(states) => states.clock += LONGEST,
            Self::MaskWrites(writes) => *writes = MaskWrites::default(),
            Self::SgprReads(reads) => *reads = SgprReads::default(),
            Self::None => {}
        }
    }
}

/// The most wait states that a hazard needs.
const LONGEST: u64 = 5;

/// The registers that only lane operations wait for.
const EXEC: Scalars = scalars(Reg::EXEC);

/// The hazards of gfx9.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct WaitStates {
    is_gfx94x: bool,
    clock: u64,
    /// The VALUs that wrote an SGPR most recently, newest first, each with the clock after it.
    sgprs: [Option<(u64, Position)>; LONGEST as usize],
    valu: Option<(u64, Position)>,
    stores: [Option<(u64, Position, Span)>; 2],
}

impl WaitStates {
    #[inline(always)]
    fn step(&mut self, footprint: &Footprint, position: Position, code: &Code) -> Checked {
        let is_recent = |clock: u64| self.clock - clock < LONGEST;
        if self.sgprs[0].is_some_and(|(clock, _)| is_recent(clock)) {
            self.check_sgprs(footprint, code)?;
        }
        if footprint.is_vector_alu() {
            if self.stores[0].is_some_and(|(clock, ..)| is_recent(clock))
                || matches!(footprint.class, Class::Lane { .. })
            {
                self.check_vgprs(footprint, code)?;
            }
            self.valu = Some((self.clock + 1, position));
            if footprint.scalar_writes != 0 {
                self.sgprs.copy_within(..LONGEST as usize - 1, 1);
                self.sgprs[0] = self.valu;
            }
        } else if let Some(data) = footprint.late_data {
            self.stores = [Some((self.clock + 1, position, data)), self.stores[0]];
        }
        self.clock += if let Class::Nop(states) = footprint.class { states.into() } else { 1 };
        Ok(())
    }

    fn check_sgprs(&self, footprint: &Footprint, code: &Code) -> Checked {
        let check = |hazard, states: u64, read: Scalars| {
            let recent = self.sgprs.iter().flatten().take_while(|(clock, _)| self.clock - clock < states);
            let mut shared = recent.map(|&(_, writer)| (code[writer].footprint.scalar_writes & read, writer));
            shared
                .find(|&(set, _)| set != 0)
                .map_or(Ok(()), |(set, writer)| Err(FaultKind::Hazard { hazard, reg: first_scalar(set) }.after(writer)))
        };
        match footprint.class {
            Class::Memory { is_vector: true, .. } => check(Hazard::SgprThenMemory, 5, footprint.scalar_reads)?,
            Class::Lane { select, .. } => {
                check(Hazard::SgprThenLaneSelect, 4, select.map_or(0, |index| scalars(Reg::sgpr(index.into()))))?;
                check(Hazard::ExecThenLane, 4, if self.is_gfx94x { EXEC } else { 0 })?;
            }
            _ => {}
        }
        if self.is_gfx94x && footprint.is_vector_alu() {
            check(Hazard::SgprThenValu, 2, footprint.scalar_reads)
        } else {
            Ok(())
        }
    }

    fn check_vgprs(&self, footprint: &Footprint, code: &Code) -> Checked {
        let states = if self.is_gfx94x { 2 } else { 1 };
        for &(_, store, data) in self.stores.iter().flatten().filter(|(clock, ..)| self.clock - clock < states) {
            if let Some(reg) = data.meets(footprint.vector_writes[0]) {
                return Err(FaultKind::Hazard { hazard: Hazard::StoreData, reg }.after(store));
            }
        }
        if let (true, Class::Lane { reads: true, .. }, Some((clock, writer))) =
            (self.is_gfx94x, footprint.class, self.valu)
            && clock == self.clock
            && let Some(reg) = code[writer].footprint.vector_writes[0].meets(footprint.vector_reads[0])
        {
            return Err(FaultKind::Hazard { hazard: Hazard::VgprThenReadLane, reg }.after(writer));
        }
        Ok(())
    }
}

/// The SGPRs and VCC: the registers that the later hazards concern.
const HAZARDOUS: Scalars = (1 << Reg::VCC.end()) - 1;
const VCC: Scalars = scalars(Reg::VCC);
/// They lie in the SGPRs' file, and gfx12 passes the workgroup's IDs in them.
const TRAP_TEMPORARIES: Scalars = scalars(Reg::ttmp(0)) * 0xffff;

// The fields of `s_waitcnt_depctr`, each of which waits if it is zero.
const SA_SDST: u16 = 1;
const VA_VCC: u16 = 2;
const VA_SDST: u16 = 7 << 9;

#[inline(always)]
fn refuse(hazard: Hazard, registers: Scalars) -> Checked {
    if registers == 0 { Ok(()) } else { Err(FaultKind::Hazard { hazard, reg: first_scalar(registers) }.after(None)) }
}

/// The hazard of gfx11 in wave64: a SALU overwrites a mask that the last VALU with a scalar operand still reads.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct MaskWrites {
    mask: Scalars,
    written: Scalars,
}

impl MaskWrites {
    #[inline(always)]
    fn step(&mut self, footprint: &Footprint) -> Checked {
        match footprint.class {
            Class::AluWait(fields) if fields & SA_SDST == 0 => self.written = 0,
            Class::ScalarAlu => {
                refuse(Hazard::SaluWriteAfterValuRead, footprint.scalar_reads & self.written)?;
                self.written |= footprint.scalar_writes & self.mask;
                self.mask &= !footprint.scalar_writes;
            }
            Class::VectorAlu | Class::Lane { .. } => {
                refuse(Hazard::SaluWriteAfterValuRead, footprint.scalar_reads & self.written)?;
                // VALUs run in order, so one that overwrites the mask is the last to read it.
                self.mask &= !footprint.scalar_writes;
                if footprint.scalar_reads != 0 || footprint.has_literal {
                    self.mask = footprint.mask.map_or(0, scalars) & HAZARDOUS;
                }
                self.written &= !footprint.scalar_writes;
            }
            // A load into the mask must be awaited before a SALU writes it, and by then the VALU is long done.
            Class::Memory { .. } => self.mask &= !footprint.scalar_writes,
            _ => {}
        }
        Ok(())
    }
}

/// The hazards of gfx12: once a VALU has read an SGPR pair, writes to it are no longer interlocked with reads.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct SgprReads {
    tracked: Scalars,
    by_salu: Scalars,
    by_valu: Scalars,
}

impl SgprReads {
    #[inline(always)]
    fn step(&mut self, footprint: &Footprint) -> Checked {
        const EVEN: Scalars = Scalars::MAX / 3;
        let (reads, writes) = (footprint.scalar_reads & HAZARDOUS, footprint.scalar_writes & self.tracked);
        match footprint.class {
            Class::ScalarAlu => {
                refuse(Hazard::SaluWriteAfterValuRead, reads & self.by_salu)?;
                // A SALU that reads a register waits for all earlier VALU writes of that kind.
                let awaited = footprint.scalar_reads & (HAZARDOUS | TRAP_TEMPORARIES);
                for kind in [VCC, !VCC].into_iter().filter(|kind| awaited & kind != 0) {
                    self.by_valu &= !kind;
                }
                self.by_valu &= !writes;
                self.by_salu |= writes;
            }
            Class::VectorAlu | Class::Lane { .. } if reads | writes != 0 => {
                refuse(Hazard::SaluWriteAfterValuRead, reads & self.by_salu)?;
                refuse(Hazard::ValuWriteAfterValuRead, reads & self.by_valu)?;
                self.by_salu &= !writes;
                self.by_valu |= writes;
                self.tracked |= ((reads | reads >> 1) & EVEN) * 3;
            }
            Class::AluWait(fields) => {
                let waits = |field: u16, registers: Scalars| if fields & field == 0 { registers } else { 0 };
                self.by_salu &= !waits(SA_SDST, HAZARDOUS);
                self.by_valu &= !(waits(VA_VCC, VCC) | waits(VA_SDST, !VCC));
            }
            // Memory instructions wait for all earlier writes to SGPRs.
            Class::Memory { .. } => (self.by_salu, self.by_valu) = (0, 0),
            _ => {}
        }
        Ok(())
    }
}
