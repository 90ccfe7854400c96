//! The hazard of gfx1250 in which `src_flat_scratch_base` reads as what was last written to `s102` or `s103`.

use super::{awaits, registers_written, wait_for};
use crate::context::Context;
use crate::finish::{Tracker, insert_tracked};
use crate::query::InstrExt;
use lanefuzz_isa::Reg;
use lanefuzz_mir::{Function, Instr};

/// The fields of `s_waitcnt_depctr` that count the SGPR writes of both ALUs.
const SGPR_WRITES: i64 = 0x0e01;
const MISTAKEN: Reg = Reg::sgprs(102, 2);

pub(super) fn run(function: &mut Function, context: &Context) {
    if function.instrs().any(|instr| instr.reads_reg(Reg::FLAT_SCRATCH_BASE)) {
        insert_tracked(function, ScratchBase { context, may_be_mistaken: !function.is_kernel() });
    }
}

#[derive(Clone)]
struct ScratchBase<'a> {
    context: &'a Context,
    may_be_mistaken: bool,
}

impl Tracker for ScratchBase<'_> {
    fn advance(&mut self, instr: &Instr, needed: &mut Vec<Instr>) {
        let adds_wait = self.may_be_mistaken && instr.reads_reg(Reg::FLAT_SCRATCH_BASE);
        if adds_wait {
            needed.push(wait_for(self.context, SGPR_WRITES));
        }
        self.may_be_mistaken &= !adds_wait && !awaits(instr, SGPR_WRITES);
        self.may_be_mistaken |= instr.opcode.is_call() || registers_written(instr).any(|reg| reg.overlaps(MISTAKEN));
    }

    fn merge(&mut self, other: &Self) -> bool {
        let is_news = other.may_be_mistaken && !self.may_be_mistaken;
        self.may_be_mistaken |= is_news;
        is_news
    }
}
