//! The state of one AMD GPU wave, and what each instruction does to it.
//!
//! The simulator and the reference interpreter share this crate. A [`Wave`] holds the registers, [`Memories`] what
//! lies outside them, and a [`Step`] is one instruction, prepared once and executed any number of times. Control
//! flow, waits and time belong to the caller.
//!
//! Every bit of every register and memory is defined or not. Copying undefined bits is harmless; an address, an
//! index or an EXEC mask that depends on one is a [`Trap`].
//!
//! ```
//! use lanefuzz_isa::{Inst, Op, Processor, Reg, Src, Target};
//! use lanefuzz_wave::{Lds, Memories, Memory, PrivateMemory, Scratch, Step, Wave};
//!
//! let target = Target::from(Processor::GFX1030);
//! let mut inst = Inst::new(Op::V_AND_B32.e32());
//! inst.dst = Some(Reg::vgpr(1));
//! inst.src[..2].copy_from_slice(&[Src::Const(0xff), Reg::vgpr(0).into()]);
//!
//! let (mut wave, mut scratch) = (Wave::new(target.wave), Scratch::default());
//! let (global, lds) = (&mut Memory::strict(), &mut Lds::default());
//! let mut memories = Memories { global, lds, private: PrivateMemory::Swizzled(&mut scratch) };
//! Step::new(&inst, target)?.execute(&mut wave, &mut memories)?;
//!
//! // Nothing wrote v0, but the AND defines the bits that it clears.
//! assert_eq!(wave.lane(Reg::vgpr(1), 0).to_string(), "0x000000??");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod access;
mod bits;
mod branch;
mod chain;
mod conversion;
mod cross_lane;
mod dispatch;
mod float;
mod lanes;
mod matrix;
mod memory;
mod moves;
mod number;
mod rule;
mod salu;
mod scalars;
mod service;
mod shortcut;
mod simd;
mod source;
mod step;
mod trap;
mod valu;
mod value;
mod vector;
mod wave;

pub use access::{flat_scratch, flat_scratch_init, scratch_descriptor};
pub use branch::Condition;
pub use chain::Interruption;
pub use dispatch::{Dispatch, address};
pub use lanes::{MAX_LANES, Row, lanes_of};
pub use memory::{Access, Contents, Lds, Memories, Memory, Private, PrivateMemory, Scratch, accesses};
pub use service::Service;
pub use simd::Simd;
pub use step::{Step, StepOptions};
pub use trap::{Demand, Executed, Space, Trap, Unsupported};
pub use value::{Origin, Site, Value, Wide, Word};
pub use vector::Vector;
pub use wave::{Policy, Wave};
