//! A program under test: its text, its MIR or IR, its markers, and what it says of how to compile it.

pub(crate) mod calls;
mod command_line;
mod completion;
pub(crate) mod flags;
pub(crate) mod limits;
mod lit;
pub(crate) mod marker;
mod ordering;
mod outline;
mod pointers;
mod precision;
pub(crate) mod promises;
mod registers;
mod run_line;
mod setting;
mod source;
mod system;
mod unit;
mod variation;

pub(crate) use command_line::{CommandLine, is_start};
pub(crate) use pointers::LDS_WINDOW;
pub(crate) use registers::{written, written_by_assembly};
pub(crate) use run_line::RunLine;
pub(crate) use setting::{unknown_processor, with_wave};
pub use source::{Language, Source};
pub(crate) use system::System;
pub(crate) use unit::Unit;
