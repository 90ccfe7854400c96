//! What changes for a function whose wave takes its VGPRs in blocks, with `s_alloc_vgpr`.

use crate::build::operands;
use crate::context::Context;
use crate::query::{self, InstrExt};
use lanefuzz_isa::Op;
use lanefuzz_mir::{Function, Instr};
use std::convert::Infallible;

/// A wave must give its blocks back before it ends.
pub(super) fn release_at_ends(function: &mut Function, context: &Context) {
    if function.vgpr_block_size().is_none() || !Op::S_ALLOC_VGPR.is_on(context.processor()) {
        return;
    }
    let is_kernel = function.is_kernel();
    let is_end = |instr: &Instr| instr.op() == Some(Op::S_ENDPGM) || is_kernel && instr.opcode.is_return();
    let Ok(()) = query::expand_each(function, is_end, |_, end, out| {
        out.extend([context.instr(Op::S_ALLOC_VGPR, operands![0]), end]);
        Ok::<(), Infallible>(())
    });
}
