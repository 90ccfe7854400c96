//! The kinds of register that are allocated apart, each in a round of its own.

use lanefuzz_isa::RegFile;
use lanefuzz_mir::{Bank, VRegInfo};

/// A kind of register that is allocated on its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Round {
    Sgpr,
    WholeWave,
    Vgpr,
    Agpr,
}

impl Round {
    pub(crate) fn of(vreg: &VRegInfo) -> Round {
        match vreg.class.map(|class| class.bank()) {
            Some(Bank::Sgpr | Bank::Bool) | None => Round::Sgpr,
            Some(Bank::Agpr) => Round::Agpr,
            Some(_) if vreg.whole_wave => Round::WholeWave,
            Some(Bank::Vgpr | Bank::VgprOrAgpr) => Round::Vgpr,
        }
    }

    pub(crate) fn file(self) -> RegFile {
        match self {
            Round::Sgpr => RegFile::Scalar,
            Round::WholeWave | Round::Vgpr => RegFile::Vector,
            Round::Agpr => RegFile::Accumulator,
        }
    }

    /// Whether its spill code moves only the active lanes.
    pub(crate) fn depends_on_exec(self) -> bool {
        matches!(self, Round::Vgpr | Round::Agpr)
    }
}
