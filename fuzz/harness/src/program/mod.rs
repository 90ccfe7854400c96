//! A program under test: its text, its MIR or IR, its markers, and what it says of how to compile it.

pub(crate) mod calls;
mod completion;
pub(crate) mod marker;
mod precision;
mod registers;
pub(crate) mod run_line;
mod setting;
mod source;
mod unit;

pub(crate) use registers::{written, written_by_assembly};
pub(crate) use setting::{unknown_processor, with_wave};
pub use source::{Language, Source};
pub(crate) use unit::Unit;
