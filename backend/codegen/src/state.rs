//! What a compilation keeps for one function, beside its MIR.

use crate::allocate;
use crate::context::Context;
use crate::frame::FrameLayout;
use lanefuzz_isa::RegSet;
use lanefuzz_mir::Stage;
use std::sync::Arc;

/// What is kept for one function from pass to pass.
#[derive(Clone)]
pub(crate) struct State {
    pub(crate) context: Context,
    pub(crate) frame: FrameLayout,
    pub(crate) input_stage: Stage,
    /// The allocator's input, for the checker.
    pub(crate) unallocated: Option<Arc<allocate::check::Input>>,
    /// The registers that it will not write, though its convention would let it.
    pub(crate) promised: RegSet,
}
