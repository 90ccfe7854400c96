//! Waits for a load just before its register is next read or written, and for no more loads than that takes.
//!
//! Vector memory and LDS each answer in order, so a wait can leave the loads after the wanted one outstanding. Scalar
//! loads answer in any order, and a flat load through either counter, so while one is outstanding its counters wait for
//! 0. By the convention, a function starts by waiting for its caller's loads, and returns with none of its own
//! outstanding.

use super::{Tracker, insert_tracked};
use crate::context::Context;
use crate::query::InstrExt;
use lanefuzz_isa::{AccessKind, Feature, Op, Pattern, Processor, Reg, RegSet, Role, Space, WaitCounts};
use lanefuzz_mir::{Function, Instr, Operand, Pseudo};
use smallvec::SmallVec;

pub(crate) fn run(function: &mut Function, context: &Context) {
    insert_tracked(
        function,
        Outstanding {
            context,
            loads: SmallVec::new(),
            loaded: RegSet::EMPTY,
            flat_accesses: [false; 2],
            fills_lds: false,
        },
    );
    let entry = function.layout[0];
    if !function.is_kernel() {
        let mut loads = WaitCounts::ALL;
        loads.store = None;
        function[entry].instrs.splice(..0, instructions(context, loads));
    }
    function.blocks.iter_mut().for_each(|block| block.instrs.retain(|instr| !instr.is(Pseudo::ATOMIC_FENCE)));
}

pub(super) fn instructions(context: &Context, counts: WaitCounts) -> impl Iterator<Item = Instr> {
    counts.operations(context.processor()).map(|(op, imm)| {
        context.instr_by_role(op.plain(), |info| {
            if info.role == Role::Imm { Operand::Imm(i64::from(imm as u16)) } else { Operand::read(Reg::NULL) }
        })
    })
}

#[derive(Clone, Copy, PartialEq)]
enum Queue {
    Vector,
    Lds,
    Scalar,
}

#[derive(Clone, Copy)]
struct Load {
    reg: Reg,
    queue: Queue,
    /// How many operations have joined the queue since, on the path with the fewest.
    younger: u8,
}

#[derive(Clone)]
struct Outstanding<'a> {
    context: &'a Context,
    loads: SmallVec<[Load; 8]>,
    /// Invariant: it holds the register of every load. Most instructions name none, and this says so at once.
    loaded: RegSet,
    /// Whether a flat access may be outstanding in the vector queue, and in the LDS queue.
    flat_accesses: [bool; 2],
    /// Whether a load into LDS may be outstanding.
    fills_lds: bool,
}

impl Outstanding<'_> {
    /// Before gfx12, scalar loads and LDS share a counter.
    fn shares_counter(&self) -> bool {
        !self.context.processor().has(Feature::SplitCounters)
    }

    fn is_in_order(&self, queue: Queue) -> bool {
        match queue {
            Queue::Vector => !self.flat_accesses[0],
            Queue::Lds => {
                let has_scalar_load = self.loads.iter().any(|load| load.queue == Queue::Scalar);
                !(self.flat_accesses[1] || self.shares_counter() && has_scalar_load)
            }
            Queue::Scalar => false,
        }
    }

    /// For each queue, how many operations `instr` lets stay outstanding.
    fn needs(&self, instr: &Instr, own_queues: &[Queue]) -> [Option<u8>; 3] {
        let mut needs = [None; 3];
        let drains = instr.opcode.is_call() || instr.leaves_function();
        let is_awaited = |operand: &Operand| operand.as_physical().is_some_and(|reg| self.loaded.overlaps(reg));
        if !drains && !instr.operands.iter().any(is_awaited) {
            return needs;
        }
        for load in &self.loads {
            // Before gfx12, two vector loads write their register in order.
            let follows = own_queues == [Queue::Vector]
                && load.queue == Queue::Vector
                && self.shares_counter()
                && self.is_in_order(load.queue);
            if drains || instr.reads_reg(load.reg) || !follows && instr.writes_reg(load.reg) {
                let count = if self.is_in_order(load.queue) { load.younger } else { 0 };
                needs[load.queue as usize] =
                    Some(needs[load.queue as usize].map_or(count, |known: u8| known.min(count)));
            }
        }
        needs
    }

    fn wait(&mut self, mut needs: [Option<u8>; 3], also_stores: bool, needed: &mut Vec<Instr>) {
        let (limits, mut counts) = (WaitCounts::limits(self.context.processor()), WaitCounts::default());
        // The largest count means not to wait at all.
        let below = |count: Option<u8>, limit: Option<u8>| count.map(|count| count.min(limit.unwrap_or(1) - 1));
        (counts.load, counts.lds, counts.scalar) =
            (below(needs[0], limits.load), below(needs[1], limits.lds), needs[2]);
        counts.store = also_stores.then_some(0);
        needed.extend(instructions(self.context, counts));
        if self.shares_counter() && needs[1..].contains(&Some(0)) {
            needs[1..].fill(Some(0));
        }
        self.loads.retain(|load| needs[load.queue as usize].is_none_or(|count| load.younger < count));
        if self.loads.is_empty() {
            self.loaded = RegSet::EMPTY;
        }
        self.flat_accesses = [0, 1].map(|queue| self.flat_accesses[queue] && needs[queue] != Some(0));
        self.fills_lds &= needs[0] != Some(0);
    }
}

fn queues_of(op: Op, processor: Processor) -> &'static [Queue] {
    let Some(access) = op.access() else {
        return match op.unit() {
            lanefuzz_isa::Unit::Lds => &[Queue::Lds],
            lanefuzz_isa::Unit::ScalarMemory => &[Queue::Scalar],
            _ => &[],
        };
    };
    match access.space {
        Space::Scalar | Space::ScalarBuffer => &[Queue::Scalar],
        Space::Lds => &[Queue::Lds],
        Space::Flat => &[Queue::Vector, Queue::Lds],
        // From gfx10 on, stores have a counter of their own.
        _ if access.kind == AccessKind::Store && processor.has(Feature::StoreCounter) => &[],
        _ => &[Queue::Vector],
    }
}

impl Tracker for Outstanding<'_> {
    fn advance(&mut self, instr: &Instr, needed: &mut Vec<Instr>) {
        let queues = instr.op().map_or(&[][..], |op| queues_of(op, self.context.processor()));
        if instr.is(Pseudo::ATOMIC_FENCE) || matches!(instr.op(), Some(Op::S_BARRIER | Op::S_BARRIER_SIGNAL_IMM)) {
            self.wait([Some(0); 3], true, needed);
        } else if !self.loads.is_empty() {
            let needs = self.needs(instr, queues);
            if needs != [None; 3] {
                self.wait(needs, false, needed);
            }
        }
        if self.fills_lds && (queues.contains(&Queue::Lds) || instr.opcode.is_call() || instr.leaves_function()) {
            self.wait([Some(0), None, None], false, needed);
        }
        self.fills_lds |= instr.op().and_then(Op::access).is_some_and(|access| access.pattern == Pattern::ToLds);
        if queues.len() > 1 || instr.opcode.is_call() {
            // A callee may return with flat stores outstanding, but it is only loads that are counted past them.
            self.flat_accesses = [queues.len() > 1; 2];
        }
        for &queue in queues {
            let result = instr.operands[..instr.def_count()].first().and_then(Operand::as_physical);
            // An atomic with no result is a store.
            let is_counted =
                result.is_some() || queue != Queue::Vector || !self.context.processor().has(Feature::StoreCounter);
            self.loads.retain(|load| !(load.queue == queue && Some(load.reg) == result));
            self.loads
                .iter_mut()
                .filter(|load| load.queue == queue && is_counted)
                .for_each(|load| load.younger = load.younger.saturating_add(1));
            self.loads.extend(result.map(|reg| Load { reg, queue, younger: 0 }));
            self.loaded.extend(result);
        }
    }

    fn merge(&mut self, other: &Self) -> bool {
        let flat_accesses = [0, 1].map(|queue| self.flat_accesses[queue] || other.flat_accesses[queue]);
        let mut changed = std::mem::replace(&mut self.flat_accesses, flat_accesses) != flat_accesses;
        changed |= other.fills_lds && !self.fills_lds;
        self.fills_lds |= other.fills_lds;
        self.loaded |= other.loaded;
        for load in &other.loads {
            match self.loads.iter_mut().find(|known| (known.reg, known.queue) == (load.reg, load.queue)) {
                Some(known) if known.younger <= load.younger => continue,
                Some(known) => known.younger = load.younger,
                None => self.loads.push(*load),
            }
            changed = true;
        }
        changed
    }
}
