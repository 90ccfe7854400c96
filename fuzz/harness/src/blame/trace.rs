//! What each instruction of a run read, and which call it ran in.

use super::{Inquiry, Snapshot};
use crate::oracle::{Runner, Sample};
use lanefuzz_isa::{Op, Reg, ScratchMode, Target, abi};
use lanefuzz_machine::{Duty, FaultKind};
use lanefuzz_mir::{Function, Instr, InstrFlags, Module};
use lanefuzz_reference::Site;
use lanefuzz_wave::{Wave, Word};
use std::ops::Range;
use std::sync::Arc;

/// A fault is nearly always met early, and a trace is large.
const MAX_STEPS: usize = 30_000;

/// One execution of an instruction, and the state just before it.
pub(super) struct Step {
    pub(super) site: Site,
    /// Its position in [`Trace::calls`].
    pub(super) call: usize,
    pub(super) exec: u64,
    pub(super) stack_pointer: Option<u32>,
    pub(super) frame_pointer: Option<u32>,
    /// The value of the [`Promise`] that the simulator saw broken.
    promised: Word,
    /// For each operand, its register and, if it is read, the value of each dword.
    pub(super) operands: Vec<Option<(Reg, Vec<Sample>)>>,
}

/// A run of MIR, as far as it goes. A time is a position in `steps`.
pub(super) struct Trace {
    pub(super) module: Arc<Module>,
    pub(super) target: Target,
    pub(super) is_lowered: bool,
    /// How far the stack and frame pointers are shifted left of a count of bytes.
    pub(super) stack_shift: u32,
    pub(super) steps: Vec<Step>,
    /// The times of each call of a function, with those of its callees.
    pub(super) calls: Vec<Range<usize>>,
    /// Whether the last step could not complete.
    pub(super) has_stopped: bool,
}

/// One lane of a register that the calling convention has a function preserve.
#[derive(Clone, Copy)]
pub(super) struct Promise<'a> {
    function: &'a str,
    pub(super) reg: Reg,
    pub(super) lane: u32,
}

impl Inquiry<'_> {
    /// The promise that the compiled code broke. The scratch base is left out: the reference has one of its own.
    pub(super) fn promise(&self) -> Option<Promise<'_>> {
        match &self.evidence.fault.as_ref()?.kind {
            FaultKind::Convention { function, duty, reg, lane, .. } if *duty != Duty::ScratchBase => {
                Some(Promise { function, reg: reg.dword(0), lane: lane.unwrap_or(0).into() })
            }
            _ => None,
        }
    }
}

pub(super) fn instr(module: &Module, site: Site) -> &Instr {
    &module.functions[site.function][site.block].instrs[site.position]
}

impl Trace {
    pub(super) fn new(inquiry: &Inquiry, snapshot: &Snapshot, runner: &mut Runner) -> Trace {
        let (program, promise, mut steps) = (snapshot.program.traced(), inquiry.promise(), Vec::new());
        let mut record = |site: Site, registers: &[Option<Reg>], wave: &Wave| {
            if steps.len() < MAX_STEPS {
                steps.push(Step::new(site, instr(program.module(), site), registers, promise, wave));
            }
        };
        let mut recorder = inquiry.recorder();
        recorder.tracer = Some(&mut record);
        let has_failed = runner.interpret(&program, inquiry.start, &snapshot.placement, recorder).is_err();
        let build = inquiry.start.build;
        let mut trace = Trace {
            module: program.module().clone(),
            target: build.target,
            is_lowered: program.is_lowered(),
            stack_shift: if build.scratch == ScratchMode::Mubuf { build.target.wave.log2() } else { 0 },
            has_stopped: has_failed && (1..MAX_STEPS).contains(&steps.len()),
            steps,
            calls: Vec::new(),
        };
        trace.find_calls();
        trace
    }

    fn find_calls(&mut self) {
        // The calls in progress, each with whether it has handed the wave on by a tail call.
        let mut open: Vec<(usize, bool)> = Vec::new();
        for time in 0..self.steps.len() {
            if open.is_empty() || self.enters_callee(time - 1) {
                open.push((self.calls.len(), false));
                self.calls.push(time..usize::MAX);
            }
            let (last, opcode) = (open.len() - 1, self.instr(time).opcode);
            self.steps[time].call = open[last].0;
            open[last].1 = opcode.is_tail_call() || self.returns(time);
            let ends_wave = opcode.op() == Some(Op::S_ENDPGM);
            while let Some((call, _)) = open.pop_if(|(_, has_left)| ends_wave || *has_left && !self.enters_callee(time))
            {
                self.calls[call].end = time + 1;
            }
        }
    }

    pub(super) fn function(&self, time: usize) -> &Function {
        &self.module.functions[self.steps[time].site.function]
    }

    pub(super) fn instr(&self, time: usize) -> &Instr {
        instr(&self.module, self.steps[time].site)
    }

    /// The call that the step at `time` belongs to.
    pub(super) fn call(&self, time: usize) -> &Range<usize> {
        &self.calls[self.steps[time].call]
    }

    /// Whether the step calls a function that has MIR, which runs next.
    pub(super) fn enters_callee(&self, time: usize) -> bool {
        let is_first = |next: &Step| {
            let first = self.function(time + 1).instrs().find(|instr| !instr.opcode.is_debug());
            first.is_some_and(|first| std::ptr::eq(first, instr(&self.module, next.site)))
        };
        let opcode = self.instr(time).opcode;
        (opcode.is_call() || opcode.is_tail_call()) && self.steps.get(time + 1).is_some_and(is_first)
    }

    pub(super) fn returns(&self, time: usize) -> bool {
        let (opcode, block) = (self.instr(time).opcode, self.steps[time].site.block);
        opcode.is_return() || opcode.op() == Some(Op::S_SETPC_B64) && self.function(time)[block].successors.is_empty()
    }

    /// Whether the step is part of a prologue or an epilogue.
    pub(super) fn is_frame_code(&self, time: usize) -> bool {
        self.instr(time).flags.intersects(InstrFlags::FRAME_SETUP | InstrFlags::FRAME_DESTROY)
    }

    /// The first call to end without keeping `promise`.
    pub(super) fn breach(&self, promise: Promise) -> Option<&Range<usize>> {
        let breaks = |call: &&Range<usize>| {
            let has_returned =
                call.end <= self.steps.len() && self.instr(call.end - 1).opcode.op() != Some(Op::S_ENDPGM);
            has_returned
                && self.function(call.start).name == promise.function
                && !self.steps[call.start].promised.is_refined_by(self.steps[call.end - 1].promised)
        };
        self.calls.iter().filter(breaks).min_by_key(|call| call.end)
    }

    /// The values of the broken promise at the start and at the end of `call`.
    pub(super) fn promised(&self, call: &Range<usize>) -> [Word; 2] {
        [call.start, call.end - 1].map(|time| self.steps[time].promised)
    }
}

impl Step {
    fn new(site: Site, instr: &Instr, registers: &[Option<Reg>], promise: Option<Promise>, wave: &Wave) -> Step {
        let operands = instr.operands.iter().zip(registers).map(|(operand, &reg)| {
            let is_read = operand.as_reg()?.is_read();
            Some((reg?, if is_read { Sample::of(wave, reg?).collect() } else { Vec::new() }))
        });
        Step {
            site,
            call: 0,
            exec: wave.exec().bits,
            stack_pointer: wave.scalar(abi::STACK_POINTER).get(),
            frame_pointer: wave.scalar(abi::FRAME_POINTER).get(),
            promised: promise.map_or(Word::UNDEFINED, |promise| wave.lane(promise.reg, promise.lane as usize)),
            operands: operands.collect(),
        }
    }

    /// The register of the operand at `position`.
    pub(super) fn reg(&self, position: usize) -> Option<Reg> {
        self.operands.get(position)?.as_ref().map(|(reg, _)| *reg)
    }

    /// The registers whose values it read.
    pub(super) fn reads(&self) -> impl Iterator<Item = Reg> {
        self.operands.iter().flatten().filter(|(_, values)| !values.is_empty()).map(|(reg, _)| *reg)
    }
}
