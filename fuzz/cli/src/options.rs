//! Options that several commands share, beside those of the harness.

use lanefuzz_mir::Stage;

/// A stage that programs are generated at.
#[derive(Clone, Copy, Debug, clap::ValueEnum)]
pub(crate) enum StageArg {
    Generic,
    Selected,
    Allocated,
}

impl From<StageArg> for Stage {
    fn from(stage: StageArg) -> Stage {
        [Stage::Generic, Stage::Selected, Stage::Allocated][stage as usize]
    }
}
