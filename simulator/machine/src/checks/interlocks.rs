//! The two checks that depend only on the path taken, waits and hazards, and a cache that makes them free in loops.
//!
//! A row of instructions always takes one state of these checks to the same next state. Once a run has gone on for a
//! while, states are numbered and those transitions remembered, so that a hot row costs one look-up.

use std::ops::Range;

use lanefuzz_isa::{Reg, Target};
use rustc_hash::FxHashMap;

use super::{Hazards, Waits};
use crate::options::Options;
use crate::outcome::{Position, Stop};
use crate::program::{Code, Program};

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct State {
    pub(crate) waits: Waits,
    pub(crate) hazards: Hazards,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct StateId(u32);

/// The transitions seen in one run.
#[derive(Debug, Default)]
pub(crate) struct Transitions {
    states: Vec<State>,
    ids: FxHashMap<State, StateId>,
    /// By the row's first instruction.
    after_row: FxHashMap<(Position, StateId), StateId>,
}

const MAX_STATES: usize = 1 << 14;

impl Transitions {
    pub(crate) fn clear(&mut self) {
        if !self.states.is_empty() {
            *self = Self::default();
        }
    }

    fn number(&mut self, state: &mut State) -> Option<StateId> {
        state.waits.normalize();
        let known = self.ids.get(state).copied();
        if known.is_some() || self.states.len() == MAX_STATES {
            return known;
        }
        let id = StateId(self.states.len() as u32);
        self.states.push(state.clone());
        self.ids.insert(state.clone(), id);
        Some(id)
    }
}

/// One wave's state in these checks.
#[derive(Debug, Default)]
pub(crate) struct Interlocks {
    /// Stale while `id` is set.
    state: State,
    id: Option<StateId>,
    checks_waits: bool,
    checks_hazards: bool,
}

/// The first instruction of a row that fails a check, and how.
pub(crate) type Failure = (Position, Box<Stop>);

impl Interlocks {
    /// `last_vgpr` is the last register that the wave has, if that is a VGPR.
    pub(crate) fn reset(&mut self, program: &Program, target: Target, options: &Options<'_>, last_vgpr: Option<Reg>) {
        let checks = options.checks;
        self.state.waits.reset(target.processor, options.flat_reaches_lds);
        self.state.hazards.reset(target, program.allows_xnack && checks.clauses, last_vgpr);
        self.id = None;
        self.checks_waits = checks.waits;
        self.checks_hazards = checks.hazards;
    }

    pub(crate) fn state(&mut self, transitions: &Transitions) -> &mut State {
        if let Some(id) = self.id.take() {
            self.state.clone_from(&transitions.states[id.0 as usize]);
        }
        &mut self.state
    }

    /// Takes the state past some instructions.
    pub(crate) fn pass(&mut self, row: Range<Position>, code: &Code, transitions: &Transitions) -> Result<(), Failure> {
        let Self { checks_waits, checks_hazards, .. } = *self;
        let State { waits, hazards } = self.state(transitions);
        for (index, instruction) in (row.start.0..).zip(&code.instructions[row.start.index()..row.end.index()]) {
            let (position, footprint) = (Position(index), &instruction.footprint);
            if checks_waits {
                waits.step(footprint, position, code).map_err(|stop| (position, stop))?;
            }
            if checks_hazards {
                hazards.step(footprint, position, code).map_err(|stop| (position, stop))?;
            }
        }
        Ok(())
    }

    /// The number of its state, if that has one. It has after [`Interlocks::pass_cached`] has passed.
    #[inline(always)]
    pub(crate) fn state_id(&self) -> Option<StateId> {
        self.id
    }

    /// Like [`Interlocks::pass`], for a row that always has this end when it has this start. Says whether it passed;
    /// if not, the state is as before.
    #[inline(always)]
    pub(crate) fn pass_cached(&mut self, row: Range<Position>, code: &Code, transitions: &mut Transitions) -> bool {
        let known = self.id.and_then(|id| transitions.after_row.get(&(row.start, id)).copied());
        known.or_else(|| self.learn(row, code, transitions)).inspect(|&next| self.id = Some(next)).is_some()
    }

    #[inline(never)]
    fn learn(&mut self, row: Range<Position>, code: &Code, transitions: &mut Transitions) -> Option<StateId> {
        let before = self.id.or_else(|| transitions.number(&mut self.state))?;
        self.id = Some(before);
        if let Some(&after) = transitions.after_row.get(&(row.start, before)) {
            return Some(after);
        }
        let after = self.pass(row.clone(), code, transitions).ok().and_then(|()| transitions.number(&mut self.state));
        self.id = Some(before);
        transitions.after_row.insert((row.start, before), after?);
        after
    }
}
