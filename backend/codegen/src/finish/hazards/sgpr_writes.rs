//! The hazards of gfx11 and gfx12 on SGPRs that the vector ALU has read.

use super::{is_opaque_jump, is_vector_alu, wait_for};
use crate::context::Context;
use crate::finish::{Tracker, insert_tracked};
use crate::query::{self, InstrExt};
use lanefuzz_isa::{Feature, Op, Reg, RegSet, Type};
use lanefuzz_mir::{Function, Instr};

pub(super) fn run(function: &mut Function, context: &Context) {
    let watched = watched_sgprs(function, context);
    // The call that entered the function has just written the return address.
    let by_scalar = (!function.is_kernel()).then_some(lanefuzz_isa::abi::RETURN_ADDRESS).into_iter().collect();
    insert_tracked(function, SgprWrites { context, watched: &watched, by_scalar, by_vector: RegSet::EMPTY });
}

/// The fields of `s_waitcnt_depctr` that count SGPR writes by the scalar ALU, and SGPR and VCC writes by the vector
/// ALU.
const SCALAR_WRITES: i64 = 0x0001;
const VECTOR_WRITES: i64 = 0x0e02;

/// The SGPRs whose writes need a wait: on gfx12 the pairs that the vector ALU reads, and on gfx11 those that it reads
/// as lane masks. Other functions may have read any.
fn watched_sgprs(function: &Function, context: &Context) -> RegSet {
    let all: RegSet = (0..Reg::VCC.end()).step_by(2).map(|first| Reg::sgprs(first, 2)).collect();
    if !function.is_kernel() || query::has_calls(function) {
        return all;
    }
    let mut watched = RegSet::EMPTY;
    for (instr, opcode) in function
        .instrs()
        .filter(|instr| is_vector_alu(instr))
        .filter_map(|instr| Some((instr, instr.opcode.as_target()?)))
    {
        for (position, read) in
            instr.operands.iter().enumerate().filter_map(|(position, operand)| Some((position, operand.as_reg()?)))
        {
            let counts = context.processor().has(Feature::SgprReadHazard)
                || opcode.operands().get(position).is_none_or(|info| info.ty == Type::Mask);
            let sgprs = read.reg.as_physical().filter(|reg| counts && reg.is_scalar() && !read.is_def());
            watched.extend(sgprs.into_iter().flat_map(Reg::units).map(|sgpr| Reg::sgprs(sgpr.index() & !1, 2)));
        }
    }
    watched & all
}

#[derive(Clone)]
struct SgprWrites<'a> {
    context: &'a Context,
    watched: &'a RegSet,
    by_scalar: RegSet,
    by_vector: RegSet,
}

impl SgprWrites<'_> {
    fn complete(&mut self, fields: i64) {
        if fields & SCALAR_WRITES != 0 {
            self.by_scalar = RegSet::EMPTY;
        }
        if fields & VECTOR_WRITES == VECTOR_WRITES {
            self.by_vector = RegSet::EMPTY;
        }
    }
}

impl Tracker for SgprWrites<'_> {
    fn advance(&mut self, instr: &Instr, needed: &mut Vec<Instr>) {
        if instr.op() == Some(Op::S_WAITCNT_DEPCTR) {
            return self.complete(!instr.operands[0].as_imm().unwrap_or(-1));
        }
        let is_vector = is_vector_alu(instr);
        let reads = |written: &RegSet| match is_opaque_jump(instr) {
            _ if written.is_empty() => false,
            true => true,
            false => instr
                .reads()
                .filter_map(|read| read.reg.as_physical())
                .any(|reg| reg.is_scalar() && written.overlaps(reg)),
        };
        let after_vector = (is_vector || is_opaque_jump(instr)) && reads(&self.by_vector);
        let fields =
            if reads(&self.by_scalar) { SCALAR_WRITES } else { 0 } | if after_vector { VECTOR_WRITES } else { 0 };
        if fields != 0 {
            needed.push(wait_for(self.context, fields));
        }
        self.complete(fields);

        let written = instr
            .defs()
            .filter_map(|def| def.reg.as_physical())
            .filter(|&reg| reg.is_scalar() && self.watched.overlaps(reg));
        if is_vector {
            self.by_vector.extend(written);
        } else if instr.opcode.is_call()
            || instr.opcode.as_target().is_some_and(|opcode| opcode.encoding().is_scalar_alu())
        {
            self.by_scalar.extend(written);
        }
    }

    fn merge(&mut self, other: &Self) -> bool {
        let merged = (self.by_scalar | other.by_scalar, self.by_vector | other.by_vector);
        let changed = merged != (self.by_scalar, self.by_vector);
        (self.by_scalar, self.by_vector) = merged;
        changed
    }
}
