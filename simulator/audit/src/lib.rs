//! Checks every path of every function of a code object, with no source and no launch.
//!
//! Each function is decoded into blocks. Its values are followed first, which finds its callees, and then its waits and
//! hazards, together with theirs. docs/audit.md says what each rule finds, and what none can see.

mod banks;
mod body;
mod census;
mod decode;
mod graph;
mod interlocks;
mod object;
mod restore;
mod rule;
mod values;

pub use census::Spills;
pub use rule::Rule;

use lanefuzz_isa::{Target, WaveSize};
use lanefuzz_machine::Program;

/// What is known of one function or kernel.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct FunctionAudit {
    /// Its symbol.
    pub name: String,
    /// The processor and the wave size.
    pub target: Target,
    /// How many instructions it has.
    pub instructions: usize,
    /// What is wrong with it, or may be.
    pub remarks: Vec<Remark>,
    /// Why some of it was not checked.
    pub gap: Option<String>,
    /// How many SGPRs, VGPRs and AGPRs it and its known callees name.
    pub registers: [u32; 3],
    /// Its spill code.
    pub spills: Spills,
}

/// A finding or a suspect.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Remark {
    /// The rule that is broken.
    pub rule: Rule,
    /// Whether it is a finding. A suspect is wrong only if some path can be taken, or has the shape of a known bug.
    pub is_certain: bool,
    /// What tells it from others of its rule, in words that hold no number.
    pub detail: String,
    /// What is wrong.
    pub message: String,
    /// Where that shows.
    pub at: Site,
    /// The earlier instruction that has a part in it.
    pub cause: Option<Site>,
    /// The addresses of the blocks on a shortest way from the function's entry, through the cause, to where it shows.
    pub path: Vec<u64>,
}

/// An instruction.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Site {
    /// Its address, as a disassembler shows it.
    pub address: u64,
    /// Its assembly.
    pub text: String,
}

/// Audits the functions of `program` that are wanted, on all cores. Without `wave`, one that is no kernel gets the wave
/// size that the kernels or its own instructions suggest.
pub fn audit(
    program: &Program,
    wave: Option<WaveSize>,
    is_wanted: &(dyn Fn(&str) -> bool + Sync),
) -> Vec<FunctionAudit> {
    object::audit(program, wave, is_wanted)
}
