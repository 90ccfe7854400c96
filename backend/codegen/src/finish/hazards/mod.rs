//! Separates the pairs of instructions that the hardware does not interlock.
//!
//! gfx9 needs a number of wait states between them, which `s_nop` supplies. gfx11 and gfx12 need a wait on a counter of
//! outstanding writes, or another vector instruction. Running the pass again adds nothing.
//!
//! The rules are written apart from the simulator's, so that each checks the other.

mod sgpr_writes;
mod vector_results;
mod wait_states;

use crate::context::Context;
use crate::query::InstrExt;
use lanefuzz_isa::{Generation, WaveSize};
use lanefuzz_mir::{Function, Instr};

pub(crate) fn run(function: &mut Function, context: &Context) {
    let generation = context.target.generation();
    if generation == Generation::Gfx9 {
        wait_states::run(function, context);
    }
    if generation >= Generation::Gfx11 {
        vector_results::run(function, context);
    }
    if matches!((generation, context.target.wave), (Generation::Gfx11, WaveSize::W64) | (Generation::Gfx12, _)) {
        sgpr_writes::run(function, context);
    }
}

fn is_vector_alu(instr: &Instr) -> bool {
    instr.opcode.as_target().is_some_and(|opcode| opcode.encoding().is_vector_alu())
}

/// Whether control goes to code that this pass cannot see.
fn is_opaque_jump(instr: &Instr) -> bool {
    instr.opcode.is_call() || instr.leaves_function()
}
