//! Runs one wave until it ends, meets a barrier or has had its turn.

mod banks;
mod control;
mod observe;
mod rows;

use lanefuzz_isa::{Inst, Reg, ScratchMode, Target};
use lanefuzz_wave::{Lds, Memories, Memory, PrivateMemory, Scratch, Space, Trap, Wave};

use crate::checks::{Allocation, CallStack, Hazard, Interlocks, LdsOrder, Transitions, UndefinedStores, stack_pointer};
use crate::counts::Counts;
use crate::host::Host;
use crate::options::Options;
use crate::outcome::{Error, Fault, FaultKind, Outcome, Position, Stop};
use crate::program::{Code, Program};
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
    interlocks: Interlocks,
    pipeline: Option<Box<Pipeline>>,
}

impl Thread {
    /// The wave's number in its workgroup.
    fn number(&self) -> usize {
        self.id.1 as usize
    }

    pub(crate) fn reset(&mut self, position: Position, id: ([u32; 3], u32), target: Target, run: &Run<'_>) {
        (self.position, self.id, self.signals, self.jumped) = (position, id, 0, false);
        self.calls.clear();
        self.interlocks.reset(run.program, target, run.options, run.last_vgpr);
        self.pipeline = run.options.timing.then(Box::default);
    }
}

/// What a machine gathers across waves.
#[derive(Debug, Default)]
pub(crate) struct Records {
    pub(crate) counts: Counts,
    pub(crate) timing: Timing,
    /// Instructions executed since the machine was made.
    clock: u64,
    /// For each instruction, the clock at which a row last started there, and the row's end. Entries from earlier
    /// runs are older than the start of this one.
    last_run: Vec<(u64, Position)>,
    transitions: Transitions,
    stores: UndefinedStores,
    lds: LdsOrder,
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
    /// Where the outermost function returns by running into it, and the depth of calls in that function.
    pub(crate) epilog: Option<(Position, usize)>,
    /// Whether the outermost function ends by a chain call.
    pub(crate) is_chain: bool,
}

/// One run of a program.
pub(crate) struct Run<'a> {
    program: &'a Program,
    code: &'a Code,
    options: &'a Options<'a>,
    setting: Setting,
    host: &'a mut dyn Host,
    records: &'a mut Records,
    /// The clock at the start.
    start: u64,
    /// The clock from which the run counts as long enough for caching.
    hot_from: u64,
    /// The clock at which the step limit is reached.
    deadline: u64,
    /// A kernel's registers, if they are checked. [`Setting::allocation`] has them only if its code may exceed them.
    allocation: Option<Allocation>,
    /// The last register that a kernel has, if that is a VGPR.
    last_vgpr: Option<Reg>,
    /// Whether this workgroup's accesses to LDS can be out of order, and that is checked.
    watches_lds: bool,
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

/// A run shorter than this many instructions would not win back the cost of caching its checks.
const WARM_UP: u64 = 1 << 14;

impl<'a> Run<'a> {
    pub(crate) fn new(
        (program, code): (&'a Program, &'a Code),
        options: &'a Options<'a>,
        mut setting: Setting,
        host: &'a mut dyn Host,
        records: &'a mut Records,
    ) -> Self {
        let last_vgpr = setting.allocation.and_then(Allocation::last_vgpr);
        let allocation = if options.checks.registers { setting.allocation } else { None };
        setting.allocation = allocation.filter(|allocation| !allocation.covers(code.extents));
        records.timing = Timing::default();
        records.stores.clear();
        records.last_run.resize(code.instructions.len().max(records.last_run.len()), Default::default());
        records.transitions.clear();
        debug_assert!(options.markers.is_sorted_by_key(|marker| marker.address), "markers must be sorted by address");
        if options.counts {
            records.counts.cover(program.code_address, program.code_size());
        }
        // An earlier run that failed before its first step left an entry at the present clock.
        records.clock += 1;
        let start = records.clock;
        let (hot_from, deadline) = (start + WARM_UP, start.saturating_add(options.step_limit));
        Self {
            program,
            code,
            options,
            setting,
            host,
            records,
            start,
            hot_from,
            deadline,
            allocation,
            last_vgpr,
            watches_lds: false,
        }
    }

    /// Starts a workgroup of this many waves.
    pub(crate) fn start_group(&mut self, waves: usize, lds_bytes: u32) {
        let checks = self.options.checks;
        let checks_barriers = checks.barriers && waves > 1;
        self.watches_lds = checks.waits && self.code.reads_lds && (self.code.loads_into_lds || checks_barriers);
        if self.watches_lds {
            self.records.lds.reset(waves, lds_bytes, checks);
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
        let is_watched = self.setting.allocation.is_some() || self.setting.epilog.is_some();
        let observes = !markers.is_empty() || counts || trace || timing || is_watched;
        let paused = self.run(&mut active, until, observes);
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

    fn inst(&self, position: Position) -> Option<Inst> {
        self.program.inst(self.code, position).ok()
    }

    /// The instructions executed so far.
    pub(crate) fn steps(&self) -> u64 {
        self.records.clock - self.start
    }

    /// Counts instructions that other threads executed.
    pub(crate) fn add_steps(&mut self, steps: u64) {
        self.records.clock += steps;
        debug_assert!(self.records.clock < self.deadline, "a run that meets its limit does so in order");
    }

    /// Puts the step limit this many instructions from now.
    pub(crate) fn allow_steps(&mut self, steps: u64) {
        self.deadline = self.records.clock + steps;
    }

    /// How a kernel's run ends once all of its waves have.
    pub(crate) fn check_results(&self, memory: &Memory) -> Outcome {
        self.records.stores.culprit(memory).map_or(Outcome::Ended, |store| {
            let fault =
                self.fault(FaultKind::Trap(store.trap.clone()), store.position, None, (store.group, store.wave));
            Outcome::Fault(Box::new(fault))
        })
    }

    fn fault(
        &self,
        kind: FaultKind,
        position: Position,
        cause: Option<Position>,
        (group, wave): ([u32; 3], u32),
    ) -> Fault {
        let locate = |position| self.program.locate(self.code, position);
        Fault { kind, location: locate(position), cause: cause.map(locate), group, wave, shortfall: None }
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
            Stop::Fault { kind: FaultKind::Trap(trap), .. } if let Some(service) = trap.service() => {
                Err(Error::Service { location, service })
            }
            Stop::Fault { kind, cause, shortfall } => {
                let cause = cause.or_else(|| self.last_writer(&kind, position));
                Ok(Outcome::Fault(Box::new(Fault { shortfall, ..self.fault(kind, position, cause, active.thread.id) })))
            }
            Stop::Unsupported => {
                Err(Error::Unsupported { location, reason: self.program.refusal(self.code, position) })
            }
            Stop::UndefinedFunction(name) => Err(Error::UndefinedFunction { location, name }),
            Stop::Epilog => Ok(Outcome::Returned),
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
        if matches!(kind, FaultKind::Hazard { hazard: Hazard::ReleaseWithoutNop, .. }) {
            return None;
        }
        let now = self.records.clock;
        let rows = (0..).map(Position).zip(&self.records.last_run).filter(|(_, (clock, _))| *clock >= self.start);
        let runs = rows.flat_map(|(first, &(clock, end))| (clock..now).zip(first.up_to(end)));
        runs.filter(|&(_, position)| position != faulting && self.code[position].footprint.writes(reg))
            .max()
            .map(|(_, position)| position)
    }
}
