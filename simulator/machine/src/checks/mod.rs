//! The checks that span several instructions. Those that one instruction can make are in `lanefuzz-wave`.

mod convention;
mod every_path;
mod frame;
mod hazards;
mod interlocks;
mod lds;
mod registers;
mod replays;
mod results;
mod waits;

pub(crate) use convention::{CallStack, stack_pointer};
pub use every_path::{Breach, InFlight, Usage};
pub(crate) use frame::FrameAccesses;
use hazards::Hazards;
pub(crate) use hazards::Roles;
pub use hazards::{Authority, Hazard};
pub(crate) use interlocks::{Interlocks, Transitions};
pub(crate) use lds::{LdsOrder, LdsUse};
pub(crate) use registers::Allocation;
pub(crate) use results::UndefinedStores;
use waits::Waits;
