//! Why a run ends before its program does.

use lanefuzz_wave::{Space, Trap};
use std::fmt;

/// An instruction of the program.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Place {
    /// The function's name.
    pub function: String,
    /// The block's number.
    pub block: u32,
    /// The instruction, as MIR.
    pub instruction: String,
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "`{}` in bb.{} of @{}", self.instruction, self.block, self.function)
    }
}

/// Why a run ends early.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum StopKind {
    /// The program's behaviour is undefined on this input.
    #[error("undefined behaviour: {0}")]
    Undefined(String),
    /// A private access is outside every live stack object, which is one kind of undefined behaviour.
    #[error("undefined behaviour: {0}")]
    StrayAccess(String),
    /// The interpreter has no meaning for an instruction.
    #[error("not supported: {0}")]
    Unsupported(String),
    /// The program ran for too long, or called too deeply.
    #[error("the {0} limit is reached")]
    Limit(&'static str),
}

impl From<Box<Trap>> for StopKind {
    fn from(trap: Box<Trap>) -> StopKind {
        if let Some(service) = trap.service() {
            return StopKind::Unsupported(format!("{service}, which needs the host's runtime"));
        }
        match *trap {
            Trap::OutOfBounds { space: Space::Private, .. } => StopKind::StrayAccess(trap.to_string()),
            _ => StopKind::Undefined(trap.to_string()),
        }
    }
}

/// A run that ended early. None of these says anything about a compiler.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{kind}, at {place}")]
#[non_exhaustive]
pub struct Stop {
    /// Why.
    pub kind: StopKind,
    /// Where.
    pub place: Place,
}

pub(crate) type Outcome<T = ()> = Result<T, StopKind>;

pub(crate) fn undefined<T>(why: impl Into<String>) -> Outcome<T> {
    Err(StopKind::Undefined(why.into()))
}

pub(crate) fn unsupported<T>(what: impl Into<String>) -> Outcome<T> {
    Err(StopKind::Unsupported(what.into()))
}
