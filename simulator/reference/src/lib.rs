//! A reference interpreter for AMD GPU MIR at any stage: the oracle.
//!
//! It runs a wave at a time, with unlimited registers, ideal spill slots and a frame layout of its own, and knows
//! nothing of the compiler under test. Undefined bits are tracked as in the simulator, and only defined ones may be
//! compared. [`Program::new`] translates a module once; an [`Interpreter`] then runs it on any number of inputs.
//!
//! Lowered MIR has no frame objects left, so it runs on the simulator's scratch model instead. That serves blame.

mod action;
mod generic;
mod marker;
mod plan;
mod run;
mod stack;
mod stop;

pub use marker::Marker;
pub use plan::Program;
pub use run::{Caller, Exit, ExternalCall, Host, Interpreter, Placement, Site};
pub use stop::{Place, Stop, StopKind};
