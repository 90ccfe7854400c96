//! The hazards of gfx1250, whose transcendental and matrix instructions run on beside the vector ones that follow.

use super::{is_opaque_jump, is_vector_alu, registers_read, registers_written};
use crate::context::Context;
use crate::finish::{Tracker, insert_tracked};
use crate::query::InstrExt;
use lanefuzz_isa::{Op, Reg, Role, Unit};
use lanefuzz_mir::{Function, Instr, Operand};
use smallvec::SmallVec;

/// The vector instructions that can start before a transcendental one is done, and before the slowest WMMA is.
const BESIDE_TRANSCENDENTAL: u8 = 1;
const BESIDE_MATRIX: u8 = 9;

pub(super) fn run(function: &mut Function, context: &Context) {
    insert_tracked(function, Running { context, held: SmallVec::new() });
}

/// A register of an instruction that is still running.
#[derive(Clone, Copy, PartialEq)]
struct Held {
    reg: Reg,
    unit: Unit,
    is_result: bool,
    /// The vector instructions that must yet pass.
    remaining: u8,
}

fn unit_of(op: Op) -> Unit {
    if op.is_transcendental() { Unit::Transcendental } else { op.unit() }
}

impl Held {
    fn is_disturbed_by(&self, instr: &Instr) -> bool {
        let is_in_order = instr.op().is_some_and(|op| unit_of(op) == self.unit);
        let is_factor = |slot| {
            instr.operand(Role::Src(slot)).and_then(Operand::as_physical).is_some_and(|reg| reg.overlaps(self.reg))
        };
        match self.unit {
            // A WMMA may accumulate on the result of another at once.
            Unit::Matrix if is_in_order => {
                self.is_result && [0, 1, 3, 4].into_iter().any(is_factor) || self.is_index_of(instr)
            }
            _ if is_in_order => false,
            _ => instr.writes_reg(self.reg) || self.is_result && instr.reads_reg(self.reg),
        }
    }

    /// A sparse WMMA has its indexes where another has its addend.
    fn is_index_of(&self, instr: &Instr) -> bool {
        let third = instr.operand(Role::Src(2)).and_then(Operand::as_physical);
        self.is_result && third.is_some_and(|reg| reg.overlaps(self.reg) && reg != self.reg)
    }
}

#[derive(Clone)]
struct Running<'a> {
    context: &'a Context,
    held: SmallVec<[Held; 8]>,
}

impl Running<'_> {
    fn pass(&mut self, count: u8) {
        self.held.retain(|held| {
            held.remaining = held.remaining.saturating_sub(count);
            held.remaining > 0
        });
    }
}

impl Tracker for Running<'_> {
    fn advance(&mut self, instr: &Instr, needed: &mut Vec<Instr>) {
        if !is_vector_alu(instr) && !is_opaque_jump(instr) {
            return;
        }
        let disturbed = self.held.iter().filter(|held| is_opaque_jump(instr) || held.is_disturbed_by(instr));
        let missing = disturbed.map(|held| held.remaining).max().unwrap_or(0);
        needed.extend((0..missing).map(|_| self.context.instr(Op::V_NOP.e32(), [])));
        self.pass(missing + 1);

        let (unit, remaining) = match instr.op().map(unit_of) {
            Some(Unit::Transcendental) => (Unit::Transcendental, BESIDE_TRANSCENDENTAL),
            Some(Unit::Matrix) => (Unit::Matrix, BESIDE_MATRIX),
            _ => return,
        };
        let results = registers_written(instr).map(|reg| Held { reg, unit, is_result: true, remaining });
        let sources = registers_read(instr).map(|reg| Held { reg, unit, is_result: false, remaining });
        self.held.extend(results.chain(sources).filter(|held| !held.reg.overlaps(Reg::EXEC)));
    }

    fn merge(&mut self, other: &Self) -> bool {
        let news: SmallVec<[Held; 8]> = other.held.iter().filter(|held| !self.held.contains(held)).copied().collect();
        self.held.extend_from_slice(&news);
        !news.is_empty()
    }
}
