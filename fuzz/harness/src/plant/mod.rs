//! Planted bugs: mutations of the built-in backend's output, which show that a campaign can fail.

use lanefuzz_codegen::Pass;
use lanefuzz_isa::{ScratchMode, Target};
use lanefuzz_mir::Module;
use std::fmt;
use std::str::FromStr;

/// A planted bug.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Plant(());

impl Plant {
    /// Every planted bug.
    pub fn all() -> impl Iterator<Item = Plant> {
        [Plant(())].into_iter()
    }

    /// What it does wrong.
    pub fn description(self) -> &'static str {
        "No load is waited for."
    }

    /// Called after each pass.
    pub(crate) fn apply(self, pass: Pass, module: &mut Module, _: Target, _: ScratchMode) {
        for block in
            module.functions.iter_mut().flat_map(|function| &mut function.blocks).filter(|_| pass == Pass::InsertWaits)
        {
            block.instrs.retain(|instr| !instr.opcode.to_string().starts_with("S_WAIT"));
        }
    }
}

impl fmt::Display for Plant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("no-waits")
    }
}

impl FromStr for Plant {
    type Err = String;

    fn from_str(name: &str) -> Result<Plant, String> {
        Plant::all()
            .find(|plant| plant.to_string() == name)
            .ok_or_else(|| format!("no planted bug is called `{name}`; see `lanefuzz list plants`"))
    }
}
