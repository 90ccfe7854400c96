//! Where a value can be kept.

use lanefuzz_isa::Reg;
use lanefuzz_mir::FrameIndex;

/// What holds a dword for each lane. A scalar location has only lane 0.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Location {
    Register(Reg),
    /// A dword of a spill slot of one call, before frame lowering.
    Slot {
        call: usize,
        object: FrameIndex,
        dword: u32,
    },
    /// The dword at this private address, after frame lowering.
    Scratch(u32),
}

/// One lane of a location.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Cell {
    pub(super) location: Location,
    pub(super) lane: u32,
}

impl Cell {
    /// The cell that `lane` reads when it names `reg`. Both halves of a VGPR are one location.
    pub(super) fn of_register(reg: Reg, lane: u32) -> Cell {
        let lane = if reg.is_scalar() { 0 } else { lane };
        Cell { location: Location::Register(reg.whole()), lane }
    }

    pub(super) fn register(self) -> Option<Reg> {
        match self.location {
            Location::Register(reg) => Some(reg),
            Location::Slot { .. } | Location::Scratch(_) => None,
        }
    }

    pub(super) fn is_register(self) -> bool {
        matches!(self.location, Location::Register(_))
    }

    pub(super) fn is_scratch(self) -> bool {
        matches!(self.location, Location::Scratch(_))
    }
}

/// Whether `lane` is in the lane mask `mask`.
pub(super) fn has_lane(mask: u64, lane: u32) -> bool {
    debug_assert!(lane < u64::BITS, "a wave has at most 64 lanes");
    mask >> lane & 1 != 0
}
