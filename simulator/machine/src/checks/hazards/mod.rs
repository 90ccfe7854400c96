//! Finds instructions that are closer together than the hardware can interlock. [`rules`] lists them.
//!
//! Hazards are followed across branches, calls and returns, each of which counts as one instruction.
//! Cannot see: the hazards of image, interpolation and export instructions, and of trap handlers.

mod clause;
mod links;
mod matrix_gaps;
mod rdna1;
mod recent;
mod rules;
mod scratch_base;
mod sgpr_writes;

pub(crate) use rules::Roles;
pub use rules::{Authority, Hazard};

use lanefuzz_isa::{Feature, Generation, Op, Reg, Target, WaveSize};

use crate::outcome::{Checked, FaultKind, Position};
use crate::program::{Footprint, Listing, Span, Traits};
use clause::Clause;
use rdna1::Rdna1;
use recent::Recent;
use scratch_base::ScratchBase;
use sgpr_writes::{MaskWrites, SgprReads};

// The fields of `s_waitcnt_depctr`, each of which waits if it is zero.
const SA_SDST: u16 = 1;
const VA_VCC: u16 = 2;
const VM_VSRC: u16 = 7 << 2;
const VA_SDST: u16 = 7 << 9;
const VA_VDST: u16 = 15 << 12;

/// The traits that a rule asks of the instruction just before another.
const OF_PREVIOUS: Traits = Traits::S_NOP
    .union(Traits::AGPR_READ)
    .union(Traits::AGPR_WRITE)
    .union(Traits::DOUBLE_MFMA)
    .union(Traits::WRITES_MODE);

/// The traits of the instructions that can break a rule with no register in common with an earlier one.
const CHECKED_ALONE: Traits = Traits::RELEASES_VGPRS.union(Traits::WIDE_SHIFT).union(Traits::BRANCH_OVER_63);

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Hazards {
    recent: Recent,
    previous: Traits,
    tracker: Tracker,
    /// On gfx90a, the VGPR after which the wave has no register.
    last_vgpr: Option<Span>,
}

/// The state of the rules that only one generation has.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
enum Tracker {
    #[default]
    None,
    Clause(Option<Clause>),
    MaskWrites(MaskWrites),
    SgprReads(SgprReads),
    Rdna1(Rdna1),
    ScratchBase(ScratchBase),
}

impl Hazards {
    pub(crate) fn reset(&mut self, target: Target, has_xnack: bool, last_vgpr: Option<Reg>) {
        self.recent.clear();
        self.previous = Traits::empty();
        self.last_vgpr = last_vgpr.filter(|_| Hazard::ShiftByLastVgpr.is_on(target)).map(Span::of);
        let processor = target.processor;
        self.tracker = match (target.generation(), target.wave) {
            _ if processor.is_gcn() && has_xnack => Tracker::Clause(None),
            (Generation::Gfx11, WaveSize::W64) => Tracker::MaskWrites(MaskWrites::default()),
            _ if processor.has(Feature::SgprReadHazard) => Tracker::SgprReads(SgprReads::default()),
            _ if processor.has(Feature::Rdna1Hazards) => Tracker::Rdna1(Rdna1::default()),
            _ if processor.has(Feature::GlobalScratch) => Tracker::ScratchBase(ScratchBase::default()),
            _ => Tracker::None,
        };
    }

    /// Checks an instruction against those before it, and remembers it.
    #[inline(always)]
    pub(crate) fn step(&mut self, footprint: &Footprint, position: Position, code: &impl Listing) -> Checked {
        let previous = std::mem::replace(&mut self.previous, footprint.traits & OF_PREVIOUS);
        self.recent.step(footprint, position, previous, code)?;
        if footprint.traits.intersects(CHECKED_ALONE) || previous.contains(Traits::WRITES_MODE) {
            self.check_alone(footprint, previous, code.target())?;
        }
        match &mut self.tracker {
            Tracker::None => Ok(()),
            Tracker::Clause(clause) => Clause::step(clause, footprint, position),
            Tracker::MaskWrites(writes) => writes.step(footprint),
            Tracker::SgprReads(reads) => reads.step(footprint, code.target().wave),
            Tracker::Rdna1(rdna1) => rdna1.step(footprint),
            Tracker::ScratchBase(base) => base.step(footprint),
        }
    }

    fn check_alone(&self, footprint: &Footprint, previous: Traits, target: Target) -> Checked {
        let traits = footprint.traits;
        let lacks_nop = traits.contains(Traits::RELEASES_VGPRS) && !previous.contains(Traits::S_NOP);
        if lacks_nop && Hazard::ReleaseWithoutNop.is_on(target) {
            return refuse(Hazard::ReleaseWithoutNop, Reg::vgpr(0), None);
        }
        if traits.contains(Traits::BRANCH_OVER_63) {
            return refuse(Hazard::BranchOver63, Reg::NULL, None);
        }
        if footprint.op == Op::S_SET_VGPR_MSB && previous.contains(Traits::WRITES_MODE) {
            return refuse(Hazard::SetregThenBanks, Reg::MODE, None);
        }
        match self.last_vgpr.and_then(|last| last.meets(footprint.vector_reads[0])) {
            Some(reg) if traits.contains(Traits::WIDE_SHIFT) => refuse(Hazard::ShiftByLastVgpr, reg, None),
            _ => Ok(()),
        }
    }

    pub(crate) fn normalize(&mut self, code: &impl Listing) {
        self.recent.normalize(code);
    }

    /// Makes this cover `other` too, and says whether it did not. That cannot be done if they differ in the last few
    /// instructions.
    pub(crate) fn join(&mut self, other: &Hazards, code: &impl Listing) -> Option<bool> {
        if !self.recent.is_like(&other.recent, code) || self.previous != other.previous {
            return None;
        }
        let before = self.tracker;
        match (&mut self.tracker, &other.tracker) {
            (Tracker::MaskWrites(writes), Tracker::MaskWrites(others)) => writes.join(others),
            (Tracker::SgprReads(reads), Tracker::SgprReads(others)) => reads.join(others),
            (Tracker::Rdna1(rdna1), Tracker::Rdna1(other)) => rdna1.join(other),
            (Tracker::ScratchBase(base), Tracker::ScratchBase(other)) => base.join(other),
            _ => return (before == other.tracker).then_some(false),
        }
        Some(self.tracker != before)
    }

    /// Control passes to another function.
    pub(crate) fn cross_call(&mut self, wave: WaveSize) {
        match &mut self.tracker {
            Tracker::MaskWrites(writes) => writes.cross_call(),
            Tracker::SgprReads(reads) => reads.cross_call(wave),
            // Only LLVM asserts these, and it follows them within one function.
            Tracker::Rdna1(rdna1) => *rdna1 = Rdna1::default(),
            Tracker::ScratchBase(base) => *base = ScratchBase::default(),
            Tracker::None | Tracker::Clause(_) => {}
        }
    }

    /// A function that is not in the object has run, for longer than any hazard lasts.
    pub(crate) fn outlast(&mut self) {
        self.recent.clear();
        match &mut self.tracker {
            Tracker::MaskWrites(writes) => *writes = MaskWrites::default(),
            Tracker::SgprReads(reads) => reads.forget_writes(),
            Tracker::Clause(clause) => *clause = None,
            Tracker::Rdna1(rdna1) => *rdna1 = Rdna1::default(),
            Tracker::ScratchBase(base) => *base = ScratchBase::default(),
            Tracker::None => {}
        }
    }
}

#[cold]
fn refuse(hazard: Hazard, reg: Reg, cause: impl Into<Option<Position>>) -> Checked {
    Err(FaultKind::Hazard { hazard, reg }.after(cause))
}
