//! A checking, cycle-approximate simulator of AMDHSA code objects.
//!
//! [`Program::load`] reads an object. A [`Machine`] then [dispatches](Machine::dispatch) its kernels or
//! [calls](Machine::call) its functions, any number of times. A run ends in an [`Outcome`], which may be a [`Fault`]
//! of the simulated program, or in an [`Error`], which says that the simulator could not tell.
//!
//! What each instruction computes is in `lanefuzz-wave`. This crate adds control flow, launches, the checks that
//! span several instructions, and time.

mod arguments;
mod checks;
mod counts;
mod execute;
mod grid;
mod host;
mod launch;
mod machine;
mod options;
mod outcome;
mod parallel;
mod program;
mod timing;

pub use arguments::{Argument, ArgumentError, Arguments};
pub use checks::{Authority, Breach, Hazard, InFlight, Usage};
pub use counts::{Counts, Executions};
pub use host::{Host, NoHost};
pub use machine::{Call, Machine};
pub use options::{Checks, Marker, Options};
pub use outcome::{Duty, Error, Fault, FaultKind, Location, Outcome, Shortfall, Unordered};
pub use program::{Kernel, LoadError, Program, Symbol};
pub use timing::{Timing, occupancy};
