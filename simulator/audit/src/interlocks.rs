//! Holds every path to the simulator's rules on waits and hazards, through calls and returns.
//!
//! A function has one state at its entry for all its callers, and returns to each. That joins paths which do not exist,
//! but a function waits for its caller's loads first, and hazards are short.

use crate::body::Body;
use crate::decode::Action;
use crate::rule::{Certainty, Flaw, Position, Rule};
use crate::values::{Destination, Facts};
use lanefuzz_isa::Encoding;
use lanefuzz_machine::{Breach, FaultKind, InFlight, Program, Usage};
use std::collections::{BTreeMap, BTreeSet};

/// Past this many ways for the last few instructions to have gone, a function is given up.
const MAX_WAYS: usize = 256;

/// A block, by its function's place among those that are walked together.
type Node = (usize, usize);

struct Walk<'a> {
    functions: &'a [(&'a Body<'a>, &'a Facts)],
    code: Vec<&'a Usage>,
    /// Where each function starts in `code`.
    starts: Vec<usize>,
    states: Vec<Vec<Option<InFlight>>>,
    pending: BTreeSet<Node>,
    /// For each function, the blocks that it returns to, and those that return wherever it does, by a tail call.
    returns: Vec<BTreeSet<Node>>,
    breaches: BTreeMap<usize, Breach>,
}

/// The flaws of each of some functions that call each other, or `None` if they have too many paths.
pub(crate) fn check(program: &Program, functions: &[(&Body, &Facts)]) -> Option<Vec<Vec<Flaw>>> {
    let strict = Walk::run(program, functions, true)?;
    // A compiler may know that a flat load cannot reach LDS, and then waits for less. Other code is held to a run's rule.
    let is_flat = |body: &Body| body.code.iter().any(|decoded| decoded.inst.opcode.encoding() == Encoding::Flat);
    let needs_lax =
        program.is_compiled() && !strict.breaches.is_empty() && functions.iter().any(|(body, _)| is_flat(body));
    let lax = if needs_lax { Some(Walk::run(program, functions, false)?) } else { None };
    let certain = lax.as_ref().unwrap_or(&strict);

    let mut flaws = vec![Vec::new(); functions.len()];
    let doubtful = strict.breaches.iter().filter(|(at, _)| !certain.breaches.contains_key(at));
    let all = certain.breaches.iter().map(|breach| (breach, Certainty::Finding));
    for ((&at, breach), certainty) in all.chain(doubtful.map(|breach| (breach, Certainty::Suspect))) {
        let (function, position) = strict.locate(at);
        let cause = breach.cause.map(|cause| strict.locate(cause)).filter(|&(other, _)| other == function);
        flaws[function].push(flaw(breach, certainty, position).after(cause.map(|(_, position)| position)));
    }
    Some(flaws)
}

fn flaw(breach: &Breach, certainty: Certainty, at: Position) -> Flaw {
    let mut message = breach.kind.to_string();
    if let Some(shortfall) = breach.shortfall {
        message += &format!("; the gap is {}, where {} is needed", shortfall.gap, shortfall.needed);
    }
    let (rule, detail) = match breach.kind {
        FaultKind::Hazard { hazard, .. } => (Rule::Hazard, format!("{hazard:?}").to_ascii_lowercase()),
        _ if certainty == Certainty::Suspect => {
            message += ", if a flat load reaches LDS";
            (Rule::Wait, "flat".to_owned())
        }
        FaultKind::MissingWait { reg, .. } => (Rule::Wait, if reg.is_scalar() { "sgpr" } else { "vgpr" }.to_owned()),
        FaultKind::EarlyOverwrite(_) => (Rule::Wait, "replay".to_owned()),
        _ => (Rule::Wait, "release".to_owned()),
    };
    Flaw::new(rule, certainty, at, message).about(detail)
}

impl<'a> Walk<'a> {
    fn run(program: &Program, functions: &'a [(&'a Body, &'a Facts)], flat_reaches_lds: bool) -> Option<Walk<'a>> {
        let mut walk = Walk {
            functions,
            code: Vec::new(),
            starts: Vec::new(),
            states: functions.iter().map(|(body, _)| vec![None; body.graph.blocks.len()]).collect(),
            pending: BTreeSet::new(),
            returns: vec![BTreeSet::new(); functions.len()],
            breaches: BTreeMap::new(),
        };
        for (function, (body, _)) in functions.iter().enumerate() {
            walk.starts.push(walk.code.len());
            walk.code.extend(body.code.iter().map(|decoded| &decoded.usage));

            let mut state = InFlight::new(program, body.target, body.kernel, flat_reaches_lds);
            // A shader has no descriptor. It differs from a function in that it never returns.
            if body.kernel.is_none() && body.code.iter().any(|decoded| decoded.action == Action::Jump) {
                state.cross_call();
            }
            walk.arrive((function, body.graph.entry), &mut state);
        }
        walk.link_returns();

        while let Some(node) = walk.pending.pop_first() {
            let state = walk.states[node.0][node.1].clone().expect("a block is pending once it has a state");
            if state.ways() > MAX_WAYS {
                return None;
            }
            walk.pass(node, state);
        }
        Some(walk)
    }

    fn locate(&self, position: usize) -> (usize, Position) {
        let function = self.starts.partition_point(|&start| start <= position) - 1;
        (function, (position - self.starts[function]) as Position)
    }

    /// The function at an address, if it is one of these. They are in order.
    fn function_at(&self, address: u64) -> Option<usize> {
        self.functions.binary_search_by_key(&address, |(body, _)| body.symbol.address).ok()
    }

    fn link_returns(&mut self) {
        let mut has_changed = true;
        while std::mem::take(&mut has_changed) {
            for (caller, (body, facts)) in self.functions.iter().enumerate() {
                for (&position, destination) in &facts.destinations {
                    let &Destination::Function(address) = destination else { continue };
                    let Some(callee) = self.function_at(address) else { continue };
                    let known = self.returns[callee].len();
                    if body.at(position).action == Action::Call {
                        self.returns[callee].insert((caller, body.graph.block_of(position) + 1));
                    } else {
                        let callers = self.returns[caller].clone();
                        self.returns[callee].extend(callers);
                    }
                    has_changed |= self.returns[callee].len() > known;
                }
            }
        }
    }

    fn arrive(&mut self, (function, block): Node, state: &mut InFlight) {
        let has_changed = match &mut self.states[function][block] {
            Some(known) => known.join(state, &self.code),
            empty => {
                *empty = Some(state.clone());
                true
            }
        };
        if has_changed {
            self.pending.insert((function, block));
        }
    }

    fn pass(&mut self, (function, number): Node, mut state: InFlight) {
        let (body, facts) = self.functions[function];
        let block = &body.graph.blocks[number];
        let start = self.starts[function];
        for position in start + block.start as usize..start + block.end as usize {
            if let Some(breach) = state.step(&self.code, position) {
                self.breaches.entry(position).or_insert(breach);
            }
        }

        let last = block.end.saturating_sub(1);
        if let Some(&destination) = facts.destinations.get(&last)
            && block.start < block.end
        {
            state.cross_call();
            let callee =
                if let Destination::Function(address) = destination { self.function_at(address) } else { None };
            if let Some(callee) = callee {
                self.arrive((callee, self.functions[callee].0.graph.entry), &mut state);
            }
            if destination == Destination::Caller {
                if let Some(breach) = state.leave(&self.code) {
                    self.breaches.entry(start + last as usize).or_insert(breach);
                }
                self.returns[function].clone().into_iter().for_each(|node| self.arrive(node, &mut state));
            }
            // What a known callee leaves comes with its returns.
            state.outlast();
        }
        block.successors().for_each(|next| self.arrive((function, next), &mut state));
    }
}
