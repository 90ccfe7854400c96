//! gfx1250 may repeat a memory instruction until its address is translated, so its sources must last until then.

use super::{is_opaque_jump, registers_read, registers_written};
use crate::build::operands;
use crate::context::Context;
use crate::finish::{Tracker, insert_tracked};
use crate::query::InstrExt;
use lanefuzz_isa::{Encoding, Op, Opcode, Reg, RegSet};
use lanefuzz_mir::{Function, Instr};

pub(super) fn run(function: &mut Function, context: &Context) {
    insert_tracked(function, Untranslated { context, sources: RegSet::EMPTY });
}

#[derive(Clone)]
struct Untranslated<'a> {
    context: &'a Context,
    sources: RegSet,
}

impl Tracker for Untranslated<'_> {
    fn advance(&mut self, instr: &Instr, needed: &mut Vec<Instr>) {
        let encoding = instr.opcode.as_target().map(Opcode::encoding);
        // Vector accesses are translated in order, and the hardware waits by itself before one for the scalar ones.
        if encoding.is_some_and(Encoding::is_vector_memory) {
            return self.sources.extend(registers_read(instr).chain([Reg::EXEC]));
        }

        // It does so at every jump too.
        let is_wait = instr.op() == Some(Op::S_WAIT_XCNT) && instr.operands[0].as_imm() == Some(0);
        if is_wait || is_opaque_jump(instr) || instr.opcode.is_terminator() {
            self.sources = RegSet::EMPTY;
        } else if registers_written(instr).any(|reg| self.sources.overlaps(reg)) {
            needed.push(self.context.instr(Op::S_WAIT_XCNT, operands![0]));
            self.sources = RegSet::EMPTY;
        }
        if encoding == Some(Encoding::Smem) {
            self.sources.extend(registers_read(instr));
        }
    }

    fn merge(&mut self, other: &Self) -> bool {
        let before = self.sources;
        self.sources |= other.sources;
        before != self.sources
    }
}
