//! The interpreter's loop: a row of steps, then the control instruction that ends it.

use std::ops::Range;
use std::sync::PoisonError;

use lanefuzz_wave::{Condition, Interruption, Step};

use super::{Active, Pause, Run, scratch};
use crate::options::Checks;
use crate::outcome::{Checked, FaultKind, Position};
use crate::program::Flow;

impl Run<'_> {
    pub(super) fn run(&mut self, active: &mut Active<'_>, until: u64, observes: bool) -> Checked<Pause> {
        let is_checked = self.options.checks != Checks::NONE;
        // Before this clock, no row can pass the step limit.
        let whole_until = until.min(self.deadline.saturating_sub(Step::MAX_ROW as u64));
        loop {
            let is_hot = !observes && !self.watches_lds && self.records.clock >= self.hot_from;
            if is_hot && self.code.keeps_banks && self.unpredicted_banks(active).is_none() {
                if is_checked {
                    self.run_hot::<true>(active, whole_until)
                } else {
                    self.run_hot::<false>(active, whole_until)
                }?;
            }
            if self.records.clock >= until {
                return Ok(Pause::Turn);
            }
            let first = active.thread.position;
            let banks = self.unpredicted_banks(active);
            let last = self.before(active, first, if banks.is_some() { first } else { self.code[first].row_last })?;
            match banks {
                Some(banks) => self.run_in_banks(active, first, banks, is_checked)?,
                None => self.run_row(active, first..last.next(), is_checked)?,
            }
            active.thread.position = last;
            let mut pause = None;
            match self.code[last].flow {
                Flow::Branch { condition, target }
                    if condition.map_or(Ok(true), |condition| condition.holds(active.wave))? =>
                {
                    active.thread.position = target;
                }
                Flow::Rare(control) => pause = self.control(control, active)?,
                _ => active.thread.position = last.next(),
            }
            self.after(active, last, active.thread.position);
            if let Some(pause) = pause {
                return Ok(pause);
            }
        }
    }

    /// Waits and hazards are checked first, for the whole row, but reported only once the steps before them have run.
    pub(super) fn run_row(&mut self, active: &mut Active<'_>, row: Range<Position>, is_checked: bool) -> Checked {
        if is_checked {
            self.records.last_run[row.start.index()] = (self.records.clock, row.end);
            let interlocks = &mut active.thread.interlocks;
            let may_cache = self.watches_lds
                && self.records.clock >= self.hot_from
                && row.end == self.code[row.start].row_last.next();
            if !(may_cache && interlocks.pass_cached(row.clone(), self.code, &mut self.records.transitions))
                && let Err((position, stop)) = interlocks.pass(row.clone(), self.code, &self.records.transitions)
            {
                self.run_steps(active, row.start..position)?;
                active.thread.position = position;
                return Err(stop);
            }
        }
        if self.watches_lds { self.run_watching_lds(active, row) } else { self.run_steps(active, row) }
    }

    /// Stops before each access to LDS, whose addresses are known only then.
    fn run_watching_lds(&mut self, active: &mut Active<'_>, row: Range<Position>) -> Checked {
        let (code, number) = (self.code, active.thread.number());
        let mut next = row.start;
        for position in row.start.up_to(row.end) {
            let footprint = &code[position].footprint;
            self.records.lds.count(number, &footprint.class);
            if let Some(access) = &footprint.lds {
                self.run_steps(active, next..position)?;
                next = position;
                active.thread.position = position;
                self.records.lds.access((number, active.wave), access, position, code)?;
            }
        }
        self.run_steps(active, next..row.end)
    }

    /// Runs whole rows and their branches with as little as possible in between, and stops at the start of any other.
    #[inline(never)]
    fn run_hot<const CHECKS: bool>(&mut self, active: &mut Active<'_>, until: u64) -> Checked {
        let code = self.code;
        while self.records.clock < until {
            let first = active.thread.position;
            let last = code[first].row_last;
            let (condition, target, end) = match &code[last].flow {
                Flow::Next => (&None, last.next(), last.next()),
                Flow::Branch { condition, target } => (condition, *target, last),
                Flow::Rare(_) => break,
            };
            let (steps, length) = (&code.steps[first.index()..end.index()], u64::from(last.0 - first.0) + 1);
            let interlocks = &mut active.thread.interlocks;
            let before = interlocks.state_id();
            if CHECKS && !interlocks.pass_cached(first..last.next(), code, &mut self.records.transitions) {
                break;
            }

            // Once the checks of a row that branches to itself leave their state as they found it, they do so on every trip.
            let (trips, executed) = match condition {
                Some(condition) if target == first && before == interlocks.state_id() => {
                    repeat(steps, condition, (until - self.records.clock).div_ceil(length), active)
                }
                _ => (1, Step::execute_row(steps, active.wave, &mut active.memories)),
            };
            self.records.clock += trips * length;
            if CHECKS {
                self.records.last_run[first.index()] = (self.records.clock - length, last.next());
            }
            if let Err(interruption) = executed {
                self.continue_row(active, *interruption, end)?;
            }
            let holds = condition.as_ref().map_or(Ok(true), |condition| condition.holds(active.wave));
            let is_taken = holds.inspect_err(|_| active.thread.position = last)?;
            active.thread.position = if is_taken { target } else { last.next() };
        }
        Ok(())
    }

    fn run_steps(&mut self, active: &mut Active<'_>, row: Range<Position>) -> Checked {
        self.records.clock += u64::from(row.end.0 - row.start.0);
        let executed =
            Step::execute_row(&self.code.steps[row.start.index()..row.end.index()], active.wave, &mut active.memories);
        executed.or_else(|interruption| self.continue_row(active, *interruption, row.end))
    }

    /// Deals with an interruption, and runs the rest of the row if it was no fault.
    #[inline(never)]
    pub(super) fn continue_row(
        &mut self,
        active: &mut Active<'_>,
        mut interruption: Interruption,
        end: Position,
    ) -> Checked {
        loop {
            let next = end.index() - interruption.remaining;
            active.thread.position = Position(next as u32 - 1);
            let checked = interruption.trap.map_or_else(|| self.check_access(active), |trap| Err(trap.into()));
            checked.inspect_err(|_| self.records.clock -= interruption.remaining as u64)?;
            match Step::execute_row(&self.code.steps[next..end.index()], active.wave, &mut active.memories) {
                Ok(()) => return Ok(()),
                Err(again) => interruption = *again,
            }
        }
    }

    fn check_access(&mut self, active: &mut Active<'_>) -> Checked {
        let position = active.thread.position;
        if let Some((lane, offset)) = scratch(&mut active.memories).take_below_floor()
            && self.code.frames.lock().unwrap_or_else(PoisonError::into_inner).is_own_frame(
                self.program,
                self.code,
                position,
            )
        {
            let stack_pointer = active.thread.calls.top().map_or(0, |activation| activation.floor);
            return Err(FaultKind::BelowStack { lane, offset, stack_pointer }.after(None));
        }
        if let Some(addresses) = active.memories.global.take_undefined_writes()
            && let Some(inst) = self.inst(position).filter(|_| self.options.checks.results)
        {
            self.records.stores.record(addresses, &inst, active.wave, active.thread.id, position);
        }
        Ok(())
    }
}

/// Runs a row, and again while `condition` holds, at most `most` times. Gives how many trips it began, and how the last ended.
#[inline(never)]
fn repeat(
    steps: &[Step],
    condition: &Condition,
    most: u64,
    active: &mut Active<'_>,
) -> (u64, Result<(), Box<Interruption>>) {
    let (wave, memories) = (&mut *active.wave, &mut active.memories);
    let mut trips = 1;
    loop {
        let executed = Step::execute_row(steps, wave, memories);
        if executed.is_err() || trips == most || !matches!(condition.holds(wave), Ok(true)) {
            return (trips, executed);
        }
        trips += 1;
    }
}
