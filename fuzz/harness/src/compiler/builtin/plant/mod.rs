//! Planted bugs: faults put into the backend's output on purpose, to show that a campaign can find each kind.
//!
//! A bug is a mutation of the MIR after one pass. It strikes wherever its pattern occurs, as a bug in that pass would,
//! and leaves code that still encodes. There is a file for each kind of spill bug that LLVM has had.

mod accumulators;
mod addresses;
mod convention;
mod dynamic_stack;
mod exec_restore;
mod flags;
mod site;
mod slots;
mod waits;
mod whole_wave;

use std::fmt;
use std::str::FromStr;

use lanefuzz_codegen::Pass;
use lanefuzz_isa::{ScratchMode, Target};
use lanefuzz_mir::Module;

use site::Site;

struct Bug {
    name: &'static str,
    description: &'static str,
    /// The pass whose output it changes.
    pass: Pass,
    /// Changes the code at one instruction, or gives `None` if the pattern is not there.
    mutate: fn(&mut Site<'_>) -> Option<()>,
}

const KINDS: [(&str, &[Bug]); 9] = [
    ("exec-restore", exec_restore::BUGS),
    ("frame-address", addresses::BUGS),
    ("whole-wave", whole_wave::BUGS),
    ("flags", flags::BUGS),
    ("agpr", accumulators::BUGS),
    ("convention", convention::BUGS),
    ("slots", slots::BUGS),
    ("waits", waits::BUGS),
    ("dynamic-alloca", dynamic_stack::BUGS),
];

/// A bug that can be planted in the built-in backend's output.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Plant {
    kind: usize,
    index: usize,
}

impl Plant {
    /// Every bug, kind by kind.
    pub fn all() -> impl Iterator<Item = Plant> + Clone {
        (0..KINDS.len()).flat_map(|kind| (0..KINDS[kind].1.len()).map(move |index| Plant { kind, index }))
    }

    fn bug(self) -> &'static Bug {
        &KINDS[self.kind].1[self.index]
    }

    /// The name that `--plant` takes.
    pub fn name(self) -> &'static str {
        self.bug().name
    }

    /// The kind of bug that it is, such as `frame-address`.
    pub fn kind(self) -> &'static str {
        KINDS[self.kind].0
    }

    /// One sentence on what goes wrong.
    pub fn description(self) -> &'static str {
        self.bug().description
    }

    /// Plants the bug, if `pass` is the one that it follows.
    pub(super) fn apply(self, pass: Pass, module: &mut Module, target: Target, scratch: ScratchMode) {
        let bug = self.bug();
        if pass != bug.pass {
            return;
        }
        for function in &mut module.functions {
            for block in function.layout.clone() {
                // Going backward, a mutation can add and remove instructions without moving those still to visit.
                for position in (0..function[block].instrs.len()).rev() {
                    (bug.mutate)(&mut Site { function, block, position, target, scratch });
                }
            }
        }
    }
}

impl fmt::Display for Plant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl fmt::Debug for Plant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Plant {
    type Err = crate::Error;

    fn from_str(name: &str) -> Result<Plant, Self::Err> {
        let unknown =
            || crate::Error::Usage(format!("there is no planted bug `{name}`; `lanefuzz list plants` names them"));
        Plant::all().find(|plant| plant.name() == name).ok_or_else(unknown)
    }
}
