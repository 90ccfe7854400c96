//! The compilers under test, behind one face.

mod build;
mod builtin;
pub(crate) mod calls;
mod completion;
mod frame;
mod spelling;
mod unit;

pub(crate) use build::{Build, Facts, abi_convention};
pub(crate) use builtin::{Builtin, fitted, random_strategy};
pub(crate) use frame::{Frame, has_placed_objects};
pub(crate) use unit::Unit;

use crate::error::{Error, Result};
use crate::llc::Llc;
use crate::plant::Plant;
use crate::verdict::{Failure, Reason, Verdict};
use lanefuzz_isa::{Target, abi};
use lanefuzz_mir::Module;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// A compiler to test.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Compiler {
    /// The built-in backend, perhaps with a bug planted in its output.
    Builtin(Option<Plant>),
    /// An `llc`.
    Llc(Llc),
}

/// One way to compile: a target, and the flags of `llc` or the `axis=value` settings of the built-in backend.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Strategy {
    /// The processor and wave size.
    #[serde(with = "crate::spelled")]
    pub target: Target,
    /// The flags or settings.
    pub flags: Vec<String>,
}

impl Strategy {
    /// A strategy of these flags.
    pub fn new(target: Target, flags: Vec<String>) -> Strategy {
        Strategy { target, flags }
    }

    /// The strategy without one flag, unless that flag says what kind of MIR `unit` is.
    pub(crate) fn without(&self, position: usize, unit: &Unit) -> Option<Strategy> {
        let mut strategy = self.clone();
        let flag = strategy.flags.remove(position);
        let describes_input = ["-start-", "flat-scratch", "-global-isel"].iter().any(|word| flag.contains(word));
        (!describes_input || unit.language == crate::Language::Ir).then_some(strategy)
    }
}

impl std::fmt::Display for Strategy {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}", self.target)?;
        self.flags.iter().try_for_each(|flag| write!(f, " {flag}"))
    }
}

/// Why a compiler gave no code.
#[derive(Debug)]
pub(crate) enum Refusal {
    /// It failed or declined, which is the verdict on all that it was compiling.
    Verdict(Verdict),
    /// It was asked for something that makes no sense.
    Error(Error),
}

impl From<Failure> for Refusal {
    fn from(failure: Failure) -> Refusal {
        Refusal::Verdict(Verdict::Finding(Box::new(failure)))
    }
}

impl From<Reason> for Refusal {
    fn from(reason: Reason) -> Refusal {
        Refusal::Verdict(Verdict::Inconclusive(reason))
    }
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Refusal {
        Refusal::Error(error)
    }
}

impl Refusal {
    pub(crate) fn into_verdict(self) -> Result<Verdict> {
        match self {
            Refusal::Verdict(verdict) => Ok(verdict),
            Refusal::Error(error) => Err(error),
        }
    }
}

/// The MIR after each pass of one compilation, fetched on demand.
pub(crate) struct Snapshots<'a> {
    /// The passes by name, in order.
    pub(crate) passes: Vec<String>,
    pub(crate) after: Box<dyn Fn(usize) -> Option<Arc<Module>> + 'a>,
}

impl Compiler {
    /// Its name and version, as reports give them.
    pub fn describe(&self) -> String {
        match self {
            Compiler::Builtin(None) => format!("lanefuzz {}", env!("CARGO_PKG_VERSION")),
            Compiler::Builtin(Some(plant)) => {
                format!("lanefuzz {} with the planted bug {plant}", env!("CARGO_PKG_VERSION"))
            }
            Compiler::Llc(llc) => format!("LLVM {}", llc.version()),
        }
    }

    /// The `llc`, if it is one.
    pub fn llc(&self) -> Option<&Llc> {
        if let Compiler::Llc(llc) = self { Some(llc) } else { None }
    }

    /// The release of LLVM whose calling convention it follows.
    pub(crate) fn release(&self) -> u32 {
        self.llc().map_or(abi::LATEST_RELEASE, Llc::release)
    }

    pub(crate) fn compile(&self, unit: &Unit, strategy: &Strategy) -> Result<Build, Refusal> {
        match self {
            Compiler::Builtin(plant) => {
                Builtin::new(unit, strategy.target, *plant).compile(&builtin::parse_strategy(strategy)?)
            }
            Compiler::Llc(llc) => llc.compile(unit, strategy),
        }
    }

    /// The code as assembly, if there is any.
    pub(crate) fn assembly(&self, unit: &Unit, strategy: &Strategy) -> Option<String> {
        match self {
            Compiler::Builtin(plant) => {
                Builtin::new(unit, strategy.target, *plant).assembly(&builtin::parse_strategy(strategy).ok()?)
            }
            Compiler::Llc(llc) => llc.assembly(unit, strategy),
        }
    }

    pub(crate) fn snapshots<'a>(&'a self, unit: &'a Unit, strategy: &'a Strategy) -> Option<Snapshots<'a>> {
        match self {
            Compiler::Builtin(plant) => {
                Builtin::new(unit, strategy.target, *plant).snapshots(&builtin::parse_strategy(strategy).ok()?)
            }
            Compiler::Llc(llc) => llc.snapshots(unit, strategy),
        }
    }

    /// The strategies with one flag fewer than `strategy`, then those with one more.
    pub(crate) fn neighbours(&self, unit: &Unit, strategy: &Strategy) -> Vec<Strategy> {
        let more = match self {
            Compiler::Builtin(_) => builtin::variations(unit, strategy),
            Compiler::Llc(llc) => llc.variations(unit, strategy),
        };
        (0..strategy.flags.len()).filter_map(|position| strategy.without(position, unit)).chain(more).collect()
    }

    /// The strategies that `check` tries for `unit`. With `flags`, that is the one that they spell.
    pub(crate) fn strategies(
        &self,
        unit: &Unit,
        target: Option<Target>,
        flags: Option<&[String]>,
    ) -> Result<Vec<Strategy>> {
        match self {
            Compiler::Builtin(_) => builtin::strategies(unit, target, flags),
            Compiler::Llc(llc) => llc.strategies(unit, target, flags),
        }
    }
}
