//! A compiler backend from MIR to AMDHSA code objects.

pub mod calls;
mod error;

pub use error::{Error, Site};
