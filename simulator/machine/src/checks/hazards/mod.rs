//! Finds instructions that are closer together than the hardware can interlock. [`rules`] lists them.
//!
//! Hazards are followed across branches, calls and returns, each of which counts as one instruction.
//! Cannot see: the hazards of image, interpolation and export instructions, and of trap handlers.

mod clause;
mod links;
mod matrix_gaps;
mod recent;
mod rules;
mod sgpr_writes;

pub(crate) use rules::Roles;
pub use rules::{Authority, Hazard};

use lanefuzz_isa::{Generation, Reg, Target, WaveSize};

use crate::outcome::{Checked, FaultKind, Position};
use crate::program::{Footprint, Listing, Span, Traits};
use clause::Clause;
use recent::Recent;
use sgpr_writes::{MaskWrites, SgprReads};

// The fields of `s_waitcnt_depctr`, each of which waits if it is zero.
const SA_SDST: u16 = 1;
const VA_VCC: u16 = 2;
const VA_SDST: u16 = 7 << 9;
const VA_VDST: u16 = 15 << 12;

/// The traits that a rule asks of the instruction just before another.
const OF_PREVIOUS: Traits = Traits::S_NOP.union(Traits::AGPR_READ).union(Traits::AGPR_WRITE).union(Traits::DOUBLE_MFMA);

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
}

impl Hazards {
    pub(crate) fn reset(&mut self, target: Target, has_xnack: bool, last_vgpr: Option<Reg>) {
        self.recent.clear();
        self.previous = Traits::empty();
        self.last_vgpr = last_vgpr.filter(|_| Hazard::ShiftByLastVgpr.is_on(target)).map(Span::of);
        self.tracker = match (target.generation(), target.wave) {
            (Generation::Gfx9, _) if has_xnack => Tracker::Clause(None),
            (Generation::Gfx11, WaveSize::W64) => Tracker::MaskWrites(MaskWrites::default()),
            (Generation::Gfx12, _) => Tracker::SgprReads(SgprReads::default()),
            _ => Tracker::None,
        };
    }

    /// Checks an instruction against those before it, and remembers it.
    #[inline(always)]
    pub(crate) fn step(&mut self, footprint: &Footprint, position: Position, code: &impl Listing) -> Checked {
        let previous = std::mem::replace(&mut self.previous, footprint.traits & OF_PREVIOUS);
        self.recent.step(footprint, position, previous, code)?;
        if footprint.traits.intersects(Traits::RELEASES_VGPRS | Traits::WIDE_SHIFT) {
            self.check_alone(footprint, previous)?;
        }
        match &mut self.tracker {
            Tracker::None => Ok(()),
            Tracker::Clause(clause) => Clause::step(clause, footprint, position),
            Tracker::MaskWrites(writes) => writes.step(footprint),
            Tracker::SgprReads(reads) => reads.step(footprint, code.target().wave),
        }
    }

    fn check_alone(&self, footprint: &Footprint, previous: Traits) -> Checked {
        if footprint.traits.contains(Traits::RELEASES_VGPRS) {
            let has_nop = previous.contains(Traits::S_NOP);
            return if has_nop { Ok(()) } else { refuse(Hazard::ReleaseWithoutNop, Reg::vgpr(0), None) };
        }
        let amount = self.last_vgpr.and_then(|last| last.meets(footprint.vector_reads[0]));
        amount.map_or(Ok(()), |reg| refuse(Hazard::ShiftByLastVgpr, reg, None))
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
            _ => return (before == other.tracker).then_some(false),
        }
        Some(self.tracker != before)
    }

    /// Control passes to another function.
    pub(crate) fn cross_call(&mut self, wave: WaveSize) {
        match &mut self.tracker {
            Tracker::MaskWrites(writes) => writes.cross_call(),
            Tracker::SgprReads(reads) => reads.cross_call(wave),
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
            Tracker::None => {}
        }
    }
}

#[cold]
fn refuse(hazard: Hazard, reg: Reg, cause: impl Into<Option<Position>>) -> Checked {
    Err(FaultKind::Hazard { hazard, reg }.after(cause))
}
