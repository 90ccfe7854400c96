//! Runs one wave until it ends, meets a barrier or has had its turn.

mod control;
mod observe;

use lanefuzz_isa::{Inst, ScratchMode, Target};
use lanefuzz_wave::{Lds, Memories, Memory, PrivateMemory, Scratch, Space, Trap, Wave};

use crate::checks::{Allocation, CallStack, FrameAccesses, Hazards, UndefinedStores, Waits, stack_pointer};
use crate::counts::Counts;
use crate::host::Host;
use crate::options::{Checks, Options};
use crate::outcome::{Checked, Error, Fault, FaultKind, Outcome, Position, Stop};
use crate::program::{Code, Control, Flow, Program};
use crate::timing::{Pipeline, Timing};

/// A wave's state other than its registers and scratch.
#[derive(Debug, Default)]
pub(crate) struct Thread {
    pub(crate) position: Position,
    /// The workgroup's IDs, and the wave's number in it.
    pub(crate) id: ([u32; 3], u32),
    /// How many barriers the wave has reached.
    pub(crate) signals: u64,
    /// Whether the wave came to `position` by a jump. Kept only while observing.
    jumped: bool,
    calls: CallStack,
    waits: Waits,
    hazards: Hazards,
    pipeline: Option<Box<Pipeline>>,
}

impl Thread {
    pub(crate) fn reset(&mut self, position: Position, id: ([u32; 3], u32), target: Target, options: &Options<'_>) {
        (self.position, self.id, self.signals, self.jumped) = (position, id, 0, false);
        self.calls.clear();
        self.waits.reset(target.processor);
        self.hazards = if options.checks.hazards { Hazards::new(target) } else { Hazards::None };
        self.pipeline = options.timing.then(Box::default);
    }
}

/// What a machine gathers across waves.
#[derive(Debug, Default)]
pub(crate) struct Records {
    pub(crate) counts: Counts,
    pub(crate) timing: Timing,
    /// Instructions executed since the machine was made.
    pub(crate) clock: u64,
    /// For each instruction, the clock when it last ran with checks on. Stale entries are older than any live call.
    last_run: Vec<u64>,
    is_marked: Vec<bool>,
    frames: FrameAccesses,
    stores: UndefinedStores,
}

/// Why a wave gave way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Pause {
    Turn,
    Barrier,
    Ended,
    Returned,
}

/// What a launch or a call decides for all of its waves.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Setting {
    pub(crate) scratch_mode: ScratchMode,
    /// Whether the size of the stack is only a guess.
    pub(crate) has_dynamic_stack: bool,
    pub(crate) allocation: Option<Allocation>,
}

/// One run of a program.
pub(crate) struct Run<'a> {
    program: &'a Program,
    code: &'a Code,
    options: &'a Options<'a>,
    setting: Setting,
    host: &'a mut dyn Host,
    records: &'a mut Records,
    /// The clock at which the step limit is reached.
    deadline: u64,
}

/// The running wave.
struct Active<'a> {
    thread: &'a mut Thread,
    wave: &'a mut Wave,
    memories: Memories<'a>,
}

/// The [`Scratch`] of memories that this crate put together.
#[inline(always)]
fn scratch<'a>(memories: &'a mut Memories<'_>) -> &'a mut Scratch {
    match &mut memories.private {
        PrivateMemory::Swizzled(scratch) => scratch,
        PrivateMemory::Ideal(_) => unreachable!("the simulator's scratch is swizzled"),
    }
}

/// An access this far above the stack pointer may still be to a leaf function's frame.
const LARGEST_FRAME: u64 = 1 << 18;

impl<'a> Run<'a> {
    pub(crate) fn new(
        (program, code): (&'a Program, &'a Code),
        options: &'a Options<'a>,
        mut setting: Setting,
        host: &'a mut dyn Host,
        records: &'a mut Records,
    ) -> Self {
        setting.allocation =
            setting.allocation.filter(|allocation| options.checks.registers && !allocation.covers(code.extents));
        records.timing = Timing::default();
        records.frames.clear();
        records.stores.clear();
        records.last_run.resize(code.instructions.len().max(records.last_run.len()), 0);
        records.is_marked.clear();
        if !options.markers.is_empty() {
            records.is_marked.resize(code.instructions.len(), false);
        }
        for position in options.markers.iter().filter_map(|marker| code.position(program, marker.address)) {
            records.is_marked[position.index()] = true;
        }
        if options.counts {
            records.counts.cover(program.code_address, program.code_size());
        }
        Self {
            program,
            code,
            options,
            setting,
            host,
            deadline: records.clock.saturating_add(options.step_limit),
            records,
        }
    }

    /// Runs a wave for at most `turn` instructions. The error is how the whole run ends.
    pub(crate) fn resume(
        &mut self,
        (thread, wave, scratch): (&mut Thread, &mut Wave, &mut Scratch),
        (global, lds): (&mut Memory, &mut Lds),
        turn: u64,
    ) -> Result<Pause, Result<Outcome, Error>> {
        let Options { checks, markers, counts, trace, timing, .. } = *self.options;
        (wave.policy.traps_on_undefined, wave.policy.traps_on_errata) = (checks.undefined, checks.scratch);
        if trace {
            self.host.switch_wave(thread.id.0, thread.id.1, wave);
        }
        let mut active =
            Active { thread, wave, memories: Memories { global, lds, private: PrivateMemory::Swizzled(scratch) } };
        let until = self.records.clock.saturating_add(turn).min(self.deadline);
        let observes = !markers.is_empty() || counts || trace || timing || self.setting.allocation.is_some();
        let paused = match (checks != Checks::NONE, observes) {
            (_, true) => self.run::<true, true>(&mut active, until),
            (true, false) => self.run::<true, false>(&mut active, until),
            (false, false) => self.run::<false, false>(&mut active, until),
        };
        match paused {
            Ok(Pause::Turn) if self.records.clock >= self.deadline => Err(self.conclude(Stop::StepLimit, &mut active)),
            Ok(pause) => {
                if let (Pause::Ended | Pause::Returned, Some(pipeline)) = (pause, &active.thread.pipeline) {
                    pipeline.retire(&mut self.records.timing);
                }
                Ok(pause)
            }
            Err(stop) => Err(self.conclude(*stop, &mut active)),
        }
    }

    /// The interpreter's loop. The position and the clock live in locals, and are written back around anything rare.
    fn run<const CHECKS: bool, const OBSERVES: bool>(&mut self, active: &mut Active<'_>, until: u64) -> Checked<Pause> {
        loop {
            let (mut position, mut clock) = (active.thread.position, self.records.clock);
            let reached = self.run_plain::<CHECKS, OBSERVES>(active, &mut position, &mut clock, until);
            (active.thread.position, self.records.clock) = (position, clock);
            let Some(control) = reached? else { return Ok(Pause::Turn) };
            let pause = self.control(control, active)?;
            if OBSERVES {
                self.after(active, position, active.thread.position);
            }
            if let Some(pause) = pause {
                return Ok(pause);
            }
        }
    }

    /// Runs steps and branches, up to some other control instruction, which it starts and returns.
    #[inline(always)]
    fn run_plain<const CHECKS: bool, const OBSERVES: bool>(
        &mut self,
        active: &mut Active<'_>,
        position: &mut Position,
        clock: &mut u64,
        until: u64,
    ) -> Checked<Option<Control>> {
        let (code, checks_waits) = (self.code, self.options.checks.waits);
        let instructions = code.instructions.as_slice();
        while *clock < until {
            let instruction = &instructions[position.index()];
            *clock += 1;
            if OBSERVES {
                self.before(active, *position)?;
            }
            if CHECKS {
                self.records.last_run[position.index()] = *clock;
                active.thread.waits.check(&instruction.footprint, code)?;
                active.thread.hazards.step(&instruction.footprint, *position, code)?;
            }
            let next = match instruction.flow {
                Flow::Next => {
                    instruction.step.execute(active.wave, &mut active.memories)?;
                    position.next()
                }
                Flow::Access => {
                    instruction.step.execute(active.wave, &mut active.memories)?;
                    if CHECKS {
                        if checks_waits {
                            active.thread.waits.record(&instruction.footprint, *position);
                        }
                        self.check_access(active, *position)?;
                    }
                    position.next()
                }
                Flow::Branch { condition: Some(condition), .. } if !condition.holds(active.wave)? => position.next(),
                Flow::Branch { target, .. } => target,
                Flow::Rare(control) => return Ok(Some(control)),
            };
            if OBSERVES {
                self.after(active, *position, next);
            }
            *position = next;
        }
        Ok(None)
    }

    #[inline(always)]
    fn check_access(&mut self, active: &mut Active<'_>, position: Position) -> Checked {
        if let Some((lane, offset)) = scratch(&mut active.memories).take_below_floor()
            && self.records.frames.is_own_frame(self.program, self.code, position)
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

    fn inst(&self, position: Position) -> Option<Inst> {
        self.program.decode(self.code[position].offset, self.code.target).ok().map(|(inst, _)| inst)
    }

    /// How a kernel's run ends once all of its waves have.
    pub(crate) fn check_results(&self, memory: &Memory) -> Outcome {
        self.records.stores.culprit(memory).map_or(Outcome::Ended, |store| {
            self.fault(FaultKind::Trap(store.trap.clone()), store.position, None, (store.group, store.wave))
        })
    }

    fn fault(
        &self,
        kind: FaultKind,
        position: Position,
        cause: Option<Position>,
        (group, wave): ([u32; 3], u32),
    ) -> Outcome {
        let locate = |position| self.program.locate(self.code, position);
        Outcome::Fault(Box::new(Fault { kind, location: locate(position), cause: cause.map(locate), group, wave }))
    }

    fn conclude(&self, stop: Stop, active: &mut Active<'_>) -> Result<Outcome, Error> {
        let position = active.thread.position;
        let (location, size) =
            (Box::new(self.program.locate(self.code, position)), scratch(&mut active.memories).size());
        let reach = u64::from(size.max(stack_pointer(active.wave, self.setting.scratch_mode))) + LARGEST_FRAME;
        match stop {
            Stop::Fault { kind: FaultKind::Trap(Trap::OutOfBounds { space: Space::Private, address, .. }), .. }
                if self.setting.has_dynamic_stack && address < reach =>
            {
                Err(Error::StackOverflow { location, size })
            }
            Stop::Fault { kind, cause } => {
                let cause = cause.or_else(|| self.last_writer(&kind, position));
                Ok(self.fault(kind, position, cause, active.thread.id))
            }
            Stop::Unsupported => {
                Err(Error::Unsupported { location, reason: self.program.refusal(self.code, position) })
            }
            Stop::UndefinedFunction(name) => Err(Error::UndefinedFunction { location, name }),
            Stop::StepLimit => Err(Error::StepLimit { location, limit: self.options.step_limit }),
            Stop::StackOverflow => Err(Error::StackOverflow { location, size }),
        }
    }

    /// The instruction of this run, other than the faulting one, that last wrote the register that a fault names.
    fn last_writer(&self, kind: &FaultKind, faulting: Position) -> Option<Position> {
        let (FaultKind::Convention { reg, .. }
        | FaultKind::Hazard { reg, .. }
        | FaultKind::Trap(Trap::Undefined { reg, .. })) = *kind
        else {
            return None;
        };
        let start = self.deadline.saturating_sub(self.options.step_limit);
        let positions = (0..self.code.instructions.len() as u32).map(Position).filter(|&position| position != faulting);
        let writers = positions.filter(|&position| {
            self.records.last_run[position.index()] > start && self.code[position].footprint.writes(reg)
        });
        writers.max_by_key(|position| self.records.last_run[position.index()])
    }
}
