//! Separates the pairs of instructions that the hardware does not interlock.
//!
//! GCN needs a number of wait states between them, which `s_nop` supplies. Later processors need a wait on a counter of
//! outstanding writes, or another vector instruction. Running the pass again adds nothing.
//!
//! The rules are written apart from the simulator's, so that each checks the other.

mod coexecution;
mod rdna1;
mod replays;
mod scratch_base;
mod sgpr_writes;
mod vector_results;
mod wait_states;

use crate::build::operands;
use crate::context::Context;
use crate::query::InstrExt;
use lanefuzz_isa::{Feature, Generation, Op, Reg, WaveSize};
use lanefuzz_mir::{Function, Instr};

pub(crate) fn run(function: &mut Function, context: &Context) {
    let processor = context.processor();
    let generation = processor.generation();
    if processor.is_gcn() {
        wait_states::run(function, context);
    }
    if generation >= Generation::Gfx11 || processor.has(Feature::Rdna1Hazards) {
        vector_results::run(function, context);
    }
    if processor.has(Feature::SgprReadHazard) || generation == Generation::Gfx11 && context.target.wave == WaveSize::W64
    {
        sgpr_writes::run(function, context);
    }
    if processor.has(Feature::Rdna1Hazards) {
        rdna1::run(function, context);
    }
    if processor.has(Feature::Coexecution) {
        coexecution::run(function, context);
    }
    if processor.has(Feature::GlobalScratch) {
        scratch_base::run(function, context);
    }
    // This is last, as the others may add instructions that write registers.
    if processor.has(Feature::ReplayCounter) {
        replays::run(function, context);
    }
}

fn registers_read(instr: &Instr) -> impl Iterator<Item = Reg> {
    instr.reads().filter_map(|read| read.reg.as_physical())
}

fn registers_written(instr: &Instr) -> impl Iterator<Item = Reg> {
    instr.physical_defs()
}

/// Whether `instr` waits for these fields of `s_waitcnt_depctr` to reach zero.
fn awaits(instr: &Instr, fields: i64) -> bool {
    instr.op() == Some(Op::S_WAITCNT_DEPCTR) && instr.operands[0].as_imm().is_some_and(|counts| counts & fields == 0)
}

fn wait_for(context: &Context, fields: i64) -> Instr {
    context.instr(Op::S_WAITCNT_DEPCTR, operands![0xffff & !fields])
}

fn is_vector_alu(instr: &Instr) -> bool {
    instr.opcode.as_target().is_some_and(|opcode| opcode.encoding().is_vector_alu())
}

/// Whether control goes to code that this pass cannot see.
fn is_opaque_jump(instr: &Instr) -> bool {
    instr.opcode.is_call() || instr.leaves_function()
}
