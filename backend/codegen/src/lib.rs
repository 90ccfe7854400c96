//! A compiler backend from MIR, at any stage, to AMDHSA code objects.
//!
//! [`compile`] runs every [`Pass`] under one [`Strategy`]. A [`Compilation`] runs them one at a time, and a
//! [`Session`] shares the early ones among many strategies. [`calls`] builds the generic MIR of the calling convention.
//!
//! ```
//! use lanefuzz_codegen::{Strategy, compile};
//!
//! let text = "
//! ---
//! name: twice
//! body: |
//!   bb.0:
//!     liveins: $vgpr0
//!     %0:_(s32) = COPY $vgpr0
//!     %1:_(s32) = G_ADD %0, %0
//!     $vgpr0 = COPY %1(s32)
//!     SI_RETURN implicit $vgpr0
//! ...
//! ";
//! let strategy: Strategy = "vgpr-allocator=fast".parse()?;
//! let compiled = compile(&lanefuzz_mir::parse(text)?, "gfx1030".parse()?, &strategy)?;
//! assert!(compiled.assembly().contains("v_add_nc_u32_e64 v0, v0, v0"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod allocate;
mod analysis;
mod budget;
mod build;
pub mod calls;
mod compiled;
mod context;
mod emit;
mod error;
mod finish;
mod frame;
mod legal;
mod pass;
mod path;
mod pipeline;
mod prepare;
mod query;
mod realign;
mod registers;
mod round;
mod scratch_mode;
mod select;
mod session;
mod state;
mod strategy;

pub use compiled::{Compiled, CompiledFunction};
pub use error::{Error, Site};
pub use frame::FrameLayout;
pub use pass::Pass;
pub use path::Path;
pub use pipeline::{Compilation, compile};
pub use session::Session;
pub use strategy::{
    Allocator, Axis, FarOffset, Indexing, ParseStrategyError, PointerSave, Scratch, SgprSpill, Splitting, Strategy,
    VectorFile, VectorSpill,
};
