//! The MIR that a proof is about.

use lanefuzz_isa::abi::CalleeSaved;
use lanefuzz_isa::{RegSet, ScratchMode};
use lanefuzz_mir::Module;
use rustc_hash::FxHashMap;

/// Invariant: they are of the compilation that gives the code, and there are at least two.
pub(crate) struct Stages {
    pub(crate) all: Vec<Stage>,
    /// The passes from the first stage to the last, as blame names them.
    pub(crate) passes: Vec<String>,
    pub(crate) scratch: ScratchMode,
    pub(crate) stack_alignment: u32,
    pub(crate) masks: CalleeSaved,
    /// For each function, the registers that its convention has it preserve.
    pub(crate) duties: FxHashMap<String, RegSet>,
}

pub(crate) struct Stage {
    /// The pass that it comes after. The first comes before its pass.
    pub(crate) pass: String,
    pub(crate) is_lowered: bool,
    pub(crate) module: Module,
    /// The functions that could not be read, and why.
    pub(crate) unread: Vec<(String, String)>,
}
