//! Puts `s_clause` before each run of loads, which then reach memory with no other wave's accesses between them.
//!
//! Needs: every wait and all padding for hazards, since none of those may stand inside a clause.

use crate::build::operands;
use crate::context::Context;
use crate::query;
use lanefuzz_isa::{AccessKind, Encoding, Op, Pattern, RegSet, Target};
use lanefuzz_mir::{Function, Instr};

/// The most instructions in a clause on gfx12. Earlier processors allow more.
const LONGEST: usize = 32;

pub(crate) fn exist_on(target: Target) -> bool {
    Op::S_CLAUSE.is_on(target.processor)
}

pub(crate) fn run(function: &mut Function, context: &Context) {
    // The encoder would put changes of bank into a clause.
    if !context.strategy.clauses || !exist_on(context.target) || query::needs_banks(function, context.processor()) {
        return;
    }
    for block in &mut function.blocks {
        let mut clauses = Vec::new();
        let mut start = 0;
        while start < block.instrs.len() {
            let length = length_of_clause(&block.instrs[start..]);
            if length > 1 {
                clauses.push((start, length));
            }
            start += length.max(1);
        }
        if clauses.is_empty() {
            continue;
        }

        let mut clauses = clauses.into_iter().peekable();
        for (position, instr) in std::mem::take(&mut block.instrs).into_iter().enumerate() {
            if let Some((_, length)) = clauses.next_if(|&(start, _)| start == position) {
                block.instrs.push(context.instr(Op::S_CLAUSE, operands![length as u32 - 1]));
            }
            block.instrs.push(instr);
        }
    }
}

/// How many of the first instructions can form a clause.
fn length_of_clause(instrs: &[Instr]) -> usize {
    let Some(kind) = kind_of_load(&instrs[0]) else { return 0 };
    let mut sources = RegSet::EMPTY;
    let mut results = RegSet::EMPTY;
    let joins = |instr: &&Instr| {
        sources.extend(instr.reads().filter_map(|read| read.reg.as_physical()));
        results.extend(instr.physical_defs());
        // After a page fault the whole clause is issued again, so it must leave its sources alone.
        kind_of_load(instr) == Some(kind) && (sources & results).is_empty()
    };
    instrs.iter().take(LONGEST).take_while(joins).count()
}

/// Loads of one encoding can share a clause.
fn kind_of_load(instr: &Instr) -> Option<Encoding> {
    let opcode = instr.opcode.as_target()?;
    let access = opcode.access()?;
    let is_load = access.kind == AccessKind::Load && access.pattern == Pattern::Plain && instr.symbol.is_none();
    let encoding = opcode.encoding();
    (is_load && (encoding.is_vector_memory() || encoding == Encoding::Smem)).then_some(encoding)
}
