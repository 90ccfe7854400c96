//! Records a run of MIR: what each instruction read, and which call it ran in.

use super::inquiry::{Inquiry, Snapshot};
use crate::oracle::{Runner, Sample};
use lanefuzz_isa::{Op, Reg, ScratchMode, Target, abi};
use lanefuzz_machine::{Duty, FaultKind};
use lanefuzz_mir::{Function, Instr, InstrFlags, Module};
use lanefuzz_reference::Site;
use lanefuzz_wave::{Wave, Word};
use std::ops::Range;
use std::sync::Arc;

/// The most steps that are recorded. A step keeps every lane of every VGPR that it reads, so a trace is large. A
/// fault is nearly always met early, so little is lost by leaving out the rest of a long run.
const MAX_STEPS: usize = 30_000;

/// The end of a call that the trace does not see return. It is later than any time.
const UNFINISHED: usize = usize::MAX;

/// A run of MIR, as far as it goes. A *time* is a position in `steps`.
pub(super) struct Trace {
    pub(super) module: Arc<Module>,
    pub(super) target: Target,
    pub(super) is_lowered: bool,
    /// How far the stack and frame pointers are shifted left of a count of bytes.
    pub(super) stack_shift: u32,
    pub(super) steps: Vec<Step>,
    /// The times that each call of a function spans, which include those of its callees.
    pub(super) calls: Vec<Range<usize>>,
    /// Whether the last step could not complete.
    pub(super) has_stopped: bool,
}

/// One execution of an instruction, and the state just before it.
pub(super) struct Step {
    pub(super) site: Site,
    /// The position in [`Trace::calls`] of the innermost call that the step runs in.
    pub(super) call: usize,
    pub(super) exec: u64,
    pub(super) stack_pointer: Option<u32>,
    pub(super) frame_pointer: Option<u32>,
    /// The value of the [`PreservedLane`] that the simulator saw a call change.
    preserved: Word,
    /// For each operand, its register and, if it is read, the value of each dword.
    pub(super) operands: Vec<Option<(Reg, Vec<Sample>)>>,
}

/// One lane of a register that the calling convention has a function preserve.
#[derive(Clone, Copy)]
pub(super) struct PreservedLane<'a> {
    /// The function that was called and the one that returned, which differ after a tail call. With none, any may be at fault.
    functions: Option<[&'a str; 2]>,
    pub(super) reg: Reg,
    pub(super) lane: u32,
}

/// A call that is in progress while [`Trace::find_calls`] walks the steps.
struct OpenCall {
    /// The position of the call in [`Trace::calls`].
    index: usize,
    /// Whether the function has returned or made a tail call. After a tail call it stays open until its callee ends.
    has_left: bool,
}

impl Inquiry<'_> {
    /// The lane that the compiled code should have preserved and did not, if that is what the simulator reported.
    pub(super) fn preserved_lane(&self) -> Option<PreservedLane<'_>> {
        let fault = self.witness.fault.as_ref()?;
        match &fault.kind {
            // The reference has a scratch base of its own, so a run of MIR cannot show that fault.
            FaultKind::Convention { duty: Duty::ScratchBase, .. } => None,
            FaultKind::Convention { function, reg, lane, .. } => {
                let functions =
                    Some([function, fault.location.function.as_ref().unwrap_or(function)].map(String::as_str));
                Some(PreservedLane { functions, reg: reg.dword(0), lane: lane.unwrap_or(0).into() })
            }
            // After a tail call, the function that returns is not the one that lost the address.
            FaultKind::ReturnAddress { expected, actual } => {
                let half = u32::from(*expected as u32 == *actual as u32);
                Some(PreservedLane { functions: None, reg: abi::RETURN_ADDRESS.dword(half), lane: 0 })
            }
            _ => None,
        }
    }
}

impl Trace {
    /// Runs `snapshot` on the failing input.
    pub(super) fn new(inquiry: &Inquiry, snapshot: &Snapshot, runner: &mut Runner) -> Trace {
        let program = snapshot.program.traced();
        let preserved = inquiry.preserved_lane();

        let mut steps = Vec::new();
        let mut record = |site: Site, registers: &[Option<Reg>], wave: &Wave| {
            if steps.len() < MAX_STEPS {
                steps.push(Step::new(site, instr_at(program.module(), site), registers, preserved, wave));
            }
        };
        let mut recorder = inquiry.recorder();
        recorder.tracer = Some(&mut record);
        let outcome = runner.interpret(&program, inquiry.start, &snapshot.placement, recorder);

        // A full trace may have been cut short, and then its last step is not the one that failed.
        let has_last_step = (1..MAX_STEPS).contains(&steps.len());

        // With MUBUF scratch the pointers count the bytes of the whole wave, not those of one lane.
        let build = inquiry.start.build;
        let stack_shift = if build.scratch == ScratchMode::Mubuf { build.target.wave.log2() } else { 0 };

        let mut trace = Trace {
            module: program.module().clone(),
            target: build.target,
            is_lowered: program.is_lowered(),
            stack_shift,
            has_stopped: outcome.is_err() && has_last_step,
            steps,
            calls: Vec::new(),
        };
        trace.find_calls();
        trace
    }

    /// Fills in `calls`, and the call of each step.
    fn find_calls(&mut self) {
        let mut stack: Vec<OpenCall> = Vec::new();
        for time in 0..self.steps.len() {
            if stack.is_empty() || self.enters_callee(time - 1) {
                stack.push(OpenCall { index: self.calls.len(), has_left: false });
                self.calls.push(time..UNFINISHED);
            }

            let opcode = self.instr(time).opcode;
            let innermost = stack.last_mut().expect("a call was opened if none was in progress");
            innermost.has_left = opcode.is_tail_call() || self.returns(time);
            self.steps[time].call = innermost.index;

            // The end of the wave ends every call. A return also ends the calls that led here by tail calls.
            let ends_wave = opcode.op() == Some(Op::S_ENDPGM);
            let enters_callee = self.enters_callee(time);
            while let Some(call) = stack.pop_if(|call| ends_wave || call.has_left && !enters_callee) {
                self.calls[call.index].end = time + 1;
            }
        }
    }

    pub(super) fn function(&self, time: usize) -> &Function {
        &self.module.functions[self.steps[time].site.function]
    }

    pub(super) fn instr(&self, time: usize) -> &Instr {
        instr_at(&self.module, self.steps[time].site)
    }

    /// The machine operation of the step, unless it is a pseudo-instruction.
    pub(super) fn op(&self, time: usize) -> Option<Op> {
        self.instr(time).opcode.op()
    }

    /// The innermost call that the step at `time` runs in.
    pub(super) fn call(&self, time: usize) -> &Range<usize> {
        let call = &self.calls[self.steps[time].call];
        debug_assert!(call.contains(&time), "a call spans its own steps");
        call
    }

    /// Whether the step calls a function that has MIR, which runs next.
    pub(super) fn enters_callee(&self, time: usize) -> bool {
        let opcode = self.instr(time).opcode;
        if !opcode.is_call() && !opcode.is_tail_call() {
            return false;
        }
        if time + 1 >= self.steps.len() {
            return false;
        }

        // A callee without MIR leaves no steps, so the next step is then in the middle of a caller.
        let entry = self.function(time + 1).instrs().find(|instr| !instr.opcode.is_debug());
        entry.is_some_and(|entry| std::ptr::eq(entry, self.instr(time + 1)))
    }

    pub(super) fn returns(&self, time: usize) -> bool {
        if self.instr(time).opcode.is_return() {
            return true;
        }

        // An expanded return is `s_setpc_b64`. So is a long branch, but its block has a successor.
        let block = &self.function(time)[self.steps[time].site.block];
        self.op(time) == Some(Op::S_SETPC_B64) && block.successors.is_empty()
    }

    /// Whether the step is part of a prologue or an epilogue.
    pub(super) fn is_frame_code(&self, time: usize) -> bool {
        is_frame_code(self.instr(time))
    }

    /// The times of `call` up to its return, or up to its tail call. By then it must have restored what it preserves.
    pub(super) fn until_exit(&self, call: &Range<usize>) -> Range<usize> {
        let own = self.steps[call.start].call;
        let is_tail_call = |&time: &usize| self.steps[time].call == own && self.instr(time).opcode.is_tail_call();
        let tail_call = (call.start..call.end.min(self.steps.len())).find(is_tail_call);
        call.start..tail_call.map_or(call.end, |time| time + 1)
    }

    /// The first call to leave its function without having kept `preserved`, until it does.
    pub(super) fn first_call_changing(&self, preserved: PreservedLane) -> Option<Range<usize>> {
        let calls = self.calls.iter().map(|call| self.until_exit(call));
        let changing = calls.filter(|call| self.changes(call, preserved));
        changing.min_by_key(|call| call.end)
    }

    fn changes(&self, call: &Range<usize>, preserved: PreservedLane) -> bool {
        // A function that never returns owes its caller nothing.
        if call.end == UNFINISHED || self.op(call.end - 1) == Some(Op::S_ENDPGM) {
            return false;
        }
        if preserved.functions.is_some_and(|names| !names.contains(&self.function(call.start).name.as_str())) {
            return false;
        }

        let [at_entry, at_return] = self.preserved_values(call);
        !at_entry.is_refined_by(at_return)
    }

    /// The values of the [`PreservedLane`] at the start and at the end of `call`.
    pub(super) fn preserved_values(&self, call: &Range<usize>) -> [Word; 2] {
        debug_assert!(call.end <= self.steps.len(), "the call has ended");
        [self.steps[call.start].preserved, self.steps[call.end - 1].preserved]
    }
}

impl Step {
    /// `registers` has the register that the interpreter uses for each operand of `instr`.
    fn new(
        site: Site,
        instr: &Instr,
        registers: &[Option<Reg>],
        preserved: Option<PreservedLane>,
        wave: &Wave,
    ) -> Step {
        let mut operands = Vec::with_capacity(registers.len());
        for (operand, &reg) in instr.operands.iter().zip(registers) {
            operands.push(match (operand.as_reg(), reg) {
                (Some(operand), Some(reg)) if operand.is_read() => Some((reg, Sample::of(wave, reg).collect())),
                (Some(_), Some(reg)) => Some((reg, Vec::new())),
                _ => None,
            });
        }

        let preserved = match preserved {
            Some(preserved) => wave.lane(preserved.reg, preserved.lane as usize),
            None => Word::UNDEFINED,
        };
        Step {
            site,
            // The calls are found once the run is over.
            call: 0,
            exec: wave.exec().bits,
            stack_pointer: wave.scalar(abi::STACK_POINTER).get(),
            frame_pointer: wave.scalar(abi::FRAME_POINTER).get(),
            preserved,
            operands,
        }
    }

    /// The register of the operand at `position`.
    pub(super) fn reg(&self, position: usize) -> Option<Reg> {
        let (reg, _) = self.operands.get(position)?.as_ref()?;
        Some(*reg)
    }

    /// The registers whose values the step read.
    pub(super) fn reads(&self) -> impl Iterator<Item = Reg> {
        let registers = self.operands.iter().flatten();
        registers.filter(|(_, values)| !values.is_empty()).map(|(reg, _)| *reg)
    }
}

/// Whether the instruction is part of a prologue or an epilogue.
pub(super) fn is_frame_code(instr: &Instr) -> bool {
    instr.flags.intersects(InstrFlags::FRAME_SETUP | InstrFlags::FRAME_DESTROY)
}

fn instr_at(module: &Module, site: Site) -> &Instr {
    &module.functions[site.function][site.block].instrs[site.position]
}
