//! Runs both functions along every path, until the states at their branches cover all that comes there.
//!
//! The two are matched by what they do and not by their blocks, so blocks may be split, merged, copied and moved. At each
//! pair of branches, states are kept apart by whether the lane is on, and by which of the saved masks will turn it on.

use crate::cell::Cell;
use crate::code::{Code, End, Flag};
use crate::convention::{self, Duties};
use crate::flow::{self, Flow};
use crate::frame::Frame;
use crate::lead::{Failure, Mismatch};
use crate::lower::{Names, lower};
use crate::merge::{Meeting, merge};
use crate::run::{Choices, Ran, Run, Workshop};
use crate::state::{Side, State};
use crate::term::{Head, Linear, Name, Terms, Value};
use crate::{Outcome, Setting};
use lanefuzz_isa::abi::FRAME_POINTER;
use lanefuzz_mir::{Function, Stage};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeSet;

/// A proof runs each step a few times for each level of branches and loops around it. Far more than that is a function
/// whose paths do not meet.
const STEPS_PER_STEP: u64 = 2000;
const SPARE_STEPS: u64 = 100_000;
/// Past this many states at one pair of branches, the saved masks no longer keep them apart.
const MAX_CASES: usize = 48;
/// How many branches in a row the target may have dropped, because both their ways do the same.
const MAX_DROPPED_BRANCHES: u32 = 10;

/// What is to be proved.
pub(crate) struct Problem<'a> {
    pub(crate) setting: &'a Setting,
    pub(crate) frame: Frame,
    /// All by [`Side`].
    codes: [Code<'a>; 2],
    flows: [Flow; 2],
    endless: [FxHashSet<usize>; 2],
    pub(crate) exec: Vec<Cell>,
    pub(crate) has_halves: bool,
    pub(crate) has_lanes: bool,
    pub(crate) write_lane: Name,
    pub(crate) lane_value: Name,
    pub(crate) address: Name,
    calls: [Name; 2],
}

impl<'a> Problem<'a> {
    pub(crate) fn code(&self, side: Side) -> &Code<'a> {
        &self.codes[side as usize]
    }

    /// Whether the block closes a loop that has no branch.
    pub(crate) fn is_endless(&self, side: Side, block: usize) -> bool {
        self.endless[side as usize].contains(&block)
    }

    /// Whether it is what the caller had in an SGPR that it counts on. No argument of the program's is.
    pub(crate) fn is_saved_scalar(&self, value: Value, terms: &Terms) -> bool {
        let Head::Entry(cell) = terms[value].head else {
            let stack_pointer = Linear { base: Value::STACK, scale: self.frame.scale, rest: Value::ZERO, offset: 0 };
            return terms.linear(value) == stack_pointer;
        };
        cell.physical().is_some_and(|reg| reg.is_sgpr() && (self.setting.duty.contains(reg) || reg == FRAME_POINTER))
    }

    pub(crate) fn passes_scratch(&self, name: Name) -> bool {
        self.calls.contains(&name)
    }
}

/// What keeps the states at one pair of branches apart.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Case {
    came_on: bool,
    is_on: bool,
    /// The lane's bit in each of the source's saved masks, for each half of the wave.
    masks: Vec<[Option<bool>; 2]>,
}

/// The state of one case at the ends of two blocks.
struct Entry {
    blocks: [usize; 2],
    is_on: bool,
    meeting: Meeting,
    state: State,
}

struct Search<'a> {
    problem: &'a Problem<'a>,
    shop: Workshop,
    duties: Duties,
    entries: Vec<Entry>,
    cases: FxHashMap<[usize; 2], FxHashMap<Case, usize>>,
    /// Earlier blocks come first. So do lanes that are on, since their inputs show best which instructions are a pair.
    pending: BTreeSet<(u32, bool, bool, usize)>,
    budget: u64,
}

pub(crate) fn search(source: &Function, target: &Function, setting: &Setting, keeps_history: bool) -> Outcome {
    if source.layout.is_empty() || target.layout.is_empty() || source.stage() == Stage::Generic {
        return Outcome::NotUnderstood("the function has no selected instructions".into());
    }
    let mut terms = Terms::new(setting.stack_alignment);
    let frame = match Frame::new(source, target, setting, &mut terms) {
        Ok(frame) => frame,
        Err(lead) => return Outcome::Lead(lead),
    };
    let mut names = Names::default();
    let codes =
        [(source, true), (target, false)].map(|function| lower(function, setting, &frame, &mut terms, &mut names));
    let problem = Problem {
        setting,
        frame,
        flows: codes.each_ref().map(Flow::new),
        endless: codes.each_ref().map(flow::endless_loops),
        exec: Cell::exec(setting.target.wave),
        has_halves: codes.iter().any(|code| code.has_halves),
        has_lanes: codes.iter().any(|code| code.has_lanes),
        write_lane: names.plain("write lane"),
        lane_value: names.plain("lane value"),
        address: names.plain("address"),
        calls: [names.plain("call"), names.plain("tail call")],
        codes,
    };

    let (state, duties, set_up) = convention::enter(&problem, &mut terms);
    let size: usize = problem.codes.iter().map(|code| code.blocks.len() + code.steps().count()).sum();
    let mut search = Search {
        problem: &problem,
        shop: Workshop::new(terms, set_up, names.count(), keeps_history),
        duties,
        entries: Vec::new(),
        cases: FxHashMap::default(),
        pending: BTreeSet::new(),
        budget: SPARE_STEPS + STEPS_PER_STEP * size as u64,
    };
    search.explore(state).err().unwrap_or(Outcome::Proved)
}

/// How a run ended.
enum Arrival {
    /// At the ends of these blocks.
    Branches([usize; 2]),
    Exit,
}

impl Search<'_> {
    fn explore(&mut self, entry: State) -> Result<(), Outcome> {
        let exec = entry.words(Side::Source, &self.problem.exec);
        for (lane, came_on) in entry.lane.cases(&self.shop.terms, &exec) {
            self.run_all_ways(&State { lane, came_on, ..entry.clone() }, [0, 0])?;
        }

        while let Some((.., number)) = self.pending.pop_first() {
            let Entry { blocks, is_on, ref state, .. } = self.entries[number];
            let mut state = state.clone();
            let ends = [0, 1].map(|side| &self.problem.codes[side].blocks[blocks[side]].end);
            let tests_exec = matches!(ends[0], End::Branch { flag: Flag::Exec, .. });
            // The second way is that of a flag that is set.
            for way in (0..ends[0].successors().len()).filter(|&way| way == 1 || !(tests_exec && is_on)) {
                if tests_exec && way == 1 {
                    state.non_empty = Some(state.words(Side::Target, &self.problem.exec));
                }
                self.run_all_ways(&state, ends.map(|end| end.successors()[way]))?;
            }
        }
        Ok(())
    }

    fn run_all_ways(&mut self, state: &State, start: [usize; 2]) -> Result<(), Outcome> {
        let mut choices = Choices::default();
        loop {
            if self.shop.steps > self.budget {
                return Err(Outcome::NotUnderstood("it has too many cases of EXEC to follow".into()));
            }
            let mut run = Run::new(self.problem, &mut self.shop, state.clone(), &mut choices, start);
            match run_once(&mut run, start, &self.duties) {
                Ok(Arrival::Branches(blocks)) => {
                    let state = run.state;
                    self.arrive(state, blocks);
                }
                Ok(Arrival::Exit) => {}
                Err(failure) => return Err(failure.outcome(&mut run)),
            }
            if !choices.advance() {
                return Ok(());
            }
        }
    }

    fn arrive(&mut self, mut state: State, blocks: [usize; 2]) {
        let problem = self.problem;
        for ((cells, flow), block) in state.cells.iter_mut().zip(&problem.flows).zip(blocks) {
            cells.retain(|&cell, _| flow.may_matter(cell, block));
            self.shop.steps += cells.len() as u64 / 8;
        }
        let masks = state.words(Side::Source, &problem.flows[0].masks[blocks[0]]);
        let exec = state.words(Side::Source, &problem.exec);

        for (lane, is_on) in state.lane.cases(&self.shop.terms, &exec) {
            let terms = &mut self.shop.terms;
            let bits = |&mask| [0, 1].map(|half| lane.bit(terms, mask, half).ok().filter(|_| lane.may_be_in(half)));
            let mut case = Case { came_on: state.came_on, is_on, masks: masks.iter().map(bits).collect() };
            let cases = self.cases.entry(blocks).or_default();
            if cases.len() >= MAX_CASES && !cases.contains_key(&case) {
                case.masks.clear();
            }
            state.lane = lane;

            let number = *cases.entry(case).or_insert(self.entries.len());
            let known = self.entries.get(number);
            let meeting = known.map_or(Meeting { number: number as u32, oldest: terms.next() }, |entry| entry.meeting);
            let Some(merged) = merge(known.map(|entry| &entry.state), &state, meeting, &problem.exec, terms) else {
                continue;
            };

            let entry = Entry { blocks, is_on, meeting, state: merged };
            if number == self.entries.len() {
                self.entries.push(entry)
            } else {
                self.entries[number] = entry
            }
            self.pending.insert((problem.flows[0].rank[blocks[0]], !state.came_on, !is_on, number));
        }
    }
}

fn run_once(run: &mut Run, start: [usize; 2], duties: &Duties) -> Ran<Arrival> {
    let problem = run.problem;
    let in_target = run.go(Side::Target, start[1])?;
    let mut in_source = run.go(Side::Source, start[0])?;
    let mut first_failure = None;
    for _ in 0..=MAX_DROPPED_BRANCHES {
        let failure = match meet(run, [in_source, in_target], duties) {
            Ok(arrival) => return Ok(arrival),
            Err(failure) => first_failure.take().unwrap_or(failure),
        };

        // The target may have dropped this branch, so the source goes on alone.
        let End::Branch { flag, to, .. } = problem.code(Side::Source).blocks[in_source].end else {
            return Err(failure);
        };
        let way = run.choose(2);
        if flag == Flag::Exec
            && way == 0
            && run.state.lane.is_in(&run.shop.terms, &run.state.words(Side::Source, &problem.exec)) == Some(true)
        {
            return Ok(Arrival::Exit);
        }
        match run.go(Side::Source, to[way]) {
            Ok(block) => in_source = block,
            Err(_) => return Err(failure),
        }
        first_failure = Some(failure);
    }
    Err(first_failure.expect("each round that does not return has one"))
}

/// Checks that the two sides, at the ends of `blocks`, have done the same and go the same way.
fn meet(run: &mut Run, blocks: [usize; 2], duties: &Duties) -> Ran<Arrival> {
    let problem = run.problem;
    let [source, target] = [0, 1].map(|side| &problem.codes[side].blocks[blocks[side]]);
    if matches!(source.end, End::Unreachable) {
        return Ok(Arrival::Exit);
    }
    if let Some(site) = run.unmatched_effect() {
        return Err(Box::new(Failure::Extra(site)));
    }

    match (&source.end, &target.end) {
        (End::Exit { .. }, End::Exit { link }) => {
            link.iter().try_for_each(|link| duties.check(run, link, target.site))?;
            return Ok(Arrival::Exit);
        }
        (End::Branch { flag, inputs, .. }, End::Branch { flag: other_flag, inputs: other_inputs, .. })
            if flag == other_flag =>
        {
            for (&input, &other) in inputs.iter().zip(other_inputs) {
                let (expected, found) = (run.read_in(Side::Source, input), run.read_in(Side::Target, other));
                if !run.shop.terms.allows(expected, found) {
                    return Err(Box::new(Failure::Value(Mismatch { site: target.site, expected, found })));
                }
            }
        }
        (End::Jump(_), End::Jump(_)) => {}
        _ => return Err(Box::new(Failure::Missing { wanted: source.site, instead: Some(target.site) })),
    }
    run.exec()?;
    Ok(Arrival::Branches(blocks))
}
