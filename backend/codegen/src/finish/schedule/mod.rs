//! Reorders instructions so that others issue while a load or a result is on its way.
//!
//! Needs: only machine instructions, with no waits and no hazard's padding yet.
//! Leaves: the same instructions. None has passed one that is [fixed](is_movable), or that it depends on.
//!
//! It is a list scheduler for a wave that issues in order. In each cycle it takes, of the instructions whose operands
//! are ready, the one with the longest chain of latencies behind it. Independent loads so end up side by side.

mod graph;

use super::duals::{self, Pair};
use crate::context::Context;
use crate::query::InstrExt;
use crate::registers;
use graph::Graph;
use lanefuzz_isa::{Flag, Op, Pattern, Reg};
use lanefuzz_mir::{Function, Instr, Operand, RegOperand};
use smallvec::SmallVec;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// With `has_own_slots`, every spill slot was made by the allocator, so that the program cannot know its address.
pub(crate) fn run(function: &mut Function, context: &Context, has_own_slots: bool) {
    let mut graph = Graph::new(context.processor(), has_own_slots);
    let makes_pairs = duals::are_wanted(function, context);
    for block in &mut function.blocks {
        for region in block.instrs.split_mut(|instr| !is_movable(instr)).filter(|region| region.len() > 2) {
            graph.build(region);
            let may_pair = |node: usize| makes_pairs && Pair::may_hold(&region[node]);
            let places = list(&graph, may_pair, |first, second| {
                Pair::of(&region[first], &region[second], context.target).is_some()
            });
            permute(region, places);
        }
    }
}

/// Whether the operands of `instr`, and the memory that it accesses, say all that it depends on.
///
/// An instruction that writes EXEC or a mode is fixed, so the others need no order among them for reading those.
fn is_movable(instr: &Instr) -> bool {
    let Some(opcode) = instr.opcode.as_target() else { return false };
    let is_plain_access = opcode.access().is_some_and(|access| access.pattern == Pattern::Plain)
        && !opcode.is(Flag::SideEffects)
        && instr.symbol.is_none();
    let is_plain = |operand: &Operand| match operand {
        Operand::Reg(operand) => is_plain_register(operand),
        Operand::Imm(_) => true,
        // A symbol is counted from the `s_getpc_b64` just before it.
        _ => false,
    };
    (instr.is_pure() || is_plain_access) && opcode.op != Op::S_GETPC_B64 && instr.operands.iter().all(is_plain)
}

fn is_plain_register(operand: &RegOperand) -> bool {
    match operand.reg.as_physical() {
        // M0 picks registers that no operand names.
        Some(Reg::M0) | None => false,
        Some(reg) if registers::is_tracked(reg) || reg.is_null() => true,
        Some(reg) => !operand.is_def() && (operand.is_implicit() || Reg::EXEC.contains(reg)),
    }
}

/// The place of each node in the new order. A node that `may_pair` is followed by one that it `pairs` with, if one is ready.
fn list(graph: &Graph, may_pair: impl Fn(usize) -> bool, pairs: impl Fn(usize, usize) -> bool) -> Vec<usize> {
    let heights = graph.heights();
    let mut unmet = graph.predecessor_counts();
    let (mut earliest, mut places) = (vec![0; unmet.len()], vec![0; unmet.len()]);
    let roots = (0..unmet.len()).filter(|&node| unmet[node] == 0);
    let mut waiting: BinaryHeap<_> = roots.map(|node| Reverse((0, node))).collect();
    let mut ready = BinaryHeap::new();

    let mut clock = 0;
    let mut partner = None;
    for place in 0..unmet.len() {
        while let Some(&Reverse((cycle, node))) = waiting.peek()
            && (cycle <= clock || ready.is_empty() && partner.is_none())
        {
            clock = clock.max(cycle);
            waiting.pop();
            ready.push((heights[node], Reverse(node)));
        }
        let is_second = partner.is_some();
        let next = partner.take().or_else(|| ready.pop().map(|(_, Reverse(node))| node));
        let node = next.expect("edges only go forwards, so there is no cycle");
        if !is_second && may_pair(node) {
            partner = take_first(&mut ready, |other| pairs(node, other));
        }
        places[node] = place;
        for edge in graph.edges_from(node) {
            earliest[edge.to] = earliest[edge.to].max(clock + edge.latency);
            unmet[edge.to] -= 1;
            if unmet[edge.to] == 0 {
                waiting.push(Reverse((earliest[edge.to], edge.to)));
            }
        }
        clock += u32::from(partner.is_none());
    }
    places
}

/// Takes out the most urgent node that passes `test`. Few are tried, so that a wide region takes no quadratic time.
fn take_first(ready: &mut BinaryHeap<(u32, Reverse<usize>)>, test: impl Fn(usize) -> bool) -> Option<usize> {
    const TRIED: usize = 8;
    let mut passed = SmallVec::<[_; TRIED]>::new();
    let mut found = None;
    while found.is_none()
        && passed.len() < TRIED
        && let Some(entry @ (_, Reverse(node))) = ready.pop()
    {
        if test(node) { found = Some(node) } else { passed.push(entry) }
    }
    ready.extend(passed);
    found
}

fn permute(region: &mut [Instr], mut places: Vec<usize>) {
    for position in 0..region.len() {
        while places[position] != position {
            let place = places[position];
            region.swap(position, place);
            places.swap(position, place);
        }
    }
}
