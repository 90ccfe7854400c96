//! Runs one input, in the reference or in the simulator.

use super::input::Input;
use super::observation::Observation;
use super::recorder::{MachineHost, Recorder};
use crate::compiler::Build;
use lanefuzz_isa::abi::Convention;
use lanefuzz_isa::{Op, Reg, RegSet, WaveSize};
use lanefuzz_machine::{self as machine, Checks, Machine, Outcome};
use lanefuzz_reference::{Caller, Exit, Interpreter, Placement, Program, Stop};
use lanefuzz_wave::{Memory, Vector, Wave};

/// Bytes of stack for each lane: enough for the reference's deepest recursion in frames of some size.
pub(super) const STACK_SIZE: u32 = 1 << 19;

/// The interpreter and the simulator, with all that they can reuse from run to run.
pub(crate) struct Runner {
    pub(crate) interpreter: Interpreter,
    pub(crate) machine: Machine,
    /// The registers of the last function that the reference ran, and of the last that the simulator did.
    pub(crate) reference_wave: Wave,
    machine_wave: Wave,
    spare: Option<Memory>,
    /// Whether the simulator counts the executions of each instruction.
    pub(crate) counts: bool,
    /// The wave-instructions simulated since this was last taken.
    pub(crate) simulated: u64,
    /// With `Some`, runs are timed and their cycles are added here.
    pub(crate) cycles: Option<u64>,
}

impl Default for Runner {
    fn default() -> Runner {
        Runner {
            interpreter: Interpreter::new(),
            machine: Machine::new(),
            reference_wave: Wave::new(WaveSize::W64),
            machine_wave: Wave::new(WaveSize::W64),
            spare: None,
            counts: false,
            simulated: 0,
            cycles: None,
        }
    }
}

/// Why compiled code did not reach its end.
pub(crate) enum Halt {
    Fault(Box<machine::Fault>),
    Error(machine::Error),
}

/// What ends a run of compiled code early.
#[derive(Clone, Copy)]
pub(crate) struct Limits {
    pub(crate) checks: Checks,
    pub(crate) steps: u64,
}

/// What is run, and from what state.
#[derive(Clone, Copy)]
pub(crate) struct Start<'a> {
    pub(crate) function: &'a str,
    pub(crate) input: &'a Input,
    /// Gives the addresses and contents of the module's data.
    pub(crate) build: &'a Build,
}

impl Start<'_> {
    /// Gives `wave` the registers of a function's entry. With `marks`, those that it must preserve are marked.
    pub(crate) fn set_registers(&self, wave: &mut Wave, marks: bool) {
        wave.reset(self.build.target.wave);
        if let Some((_, registers)) = &self.input.call {
            if marks {
                let saved = self.build.facts(self.function).map_or(RegSet::EMPTY, |facts| facts.callee_saved);
                registers.mark(wave, saved, self.build.touched);
            }
            registers.set(wave);
        }
    }

    /// Whether it is a shader whose lanes have all been killed. It may end the program, or go on to its epilog.
    fn has_died(&self, wave: &Wave) -> bool {
        wave.exec().bits == 0
            && self.build.facts(self.function).is_some_and(|facts| facts.convention == Convention::Kernel)
    }
}

/// The address after a function. An empty one at the end of an object is taken to have the padding there.
fn end_of(function: &machine::Symbol, build: &Build) -> u64 {
    let first = build.program.instructions(function, build.target.wave).next();
    let is_empty = first.is_some_and(|(_, inst)| inst.op() == Op::S_CODE_END);
    function.address + if is_empty { 0 } else { function.size }
}

fn needs_stack(recorder: &Recorder) -> bool {
    recorder.guide.is_some_and(|guide| !guide.volatile.is_empty())
}

/// The dwords of the caller's frame after a call.
fn caller_frame<'a>(caller: &Caller, peek: impl Fn(u32) -> Option<&'a Vector>) -> Vec<&'a Vector> {
    let bottom = caller.stack_pointer - 4 * caller.frame.len() as u32;
    (bottom..caller.stack_pointer).step_by(4).map(|offset| peek(offset).unwrap_or(&Vector::UNDEFINED)).collect()
}

impl Runner {
    fn memory(&mut self, start: Start) -> Memory {
        let mut memory = self.spare.take().unwrap_or_else(|| Memory::first_touch(0));
        memory.set_races_undefined(false);
        start.input.prepare(&mut memory, start.build.program.code_object_version());
        memory
    }

    /// Keeps an observation's allocations for the next run.
    pub(crate) fn recycle(&mut self, observation: Observation) {
        self.spare = Some(observation.memory);
    }

    pub(crate) fn interpret(
        &mut self,
        program: &Program,
        start: Start,
        placement: &Placement,
        mut recorder: Recorder,
    ) -> Result<Observation, Stop> {
        let mut memory = self.memory(start);
        if recorder.watches_races {
            memory.watch_races();
        }
        if !placement.symbols.is_empty() {
            start.build.program.map_data(&mut memory);
        }

        let entry = (program, start.function);
        let wave = &mut self.reference_wave;
        start.set_registers(wave, program.is_lowered());
        match &start.input.call {
            None => {
                self.interpreter.dispatch(entry, &start.input.dispatch, placement, &mut memory, &mut recorder)?;
                recorder.finish(None, &[], wave);
            }
            Some((caller, _)) => {
                match self.interpreter.call(entry, (caller, wave), placement, &mut memory, &mut recorder)? {
                    Exit::Returned(_) if start.has_died(wave) => recorder.finish(None, &[], wave),
                    Exit::Returned(results) => recorder.finish(
                        Some(&results),
                        &caller_frame(caller, |offset| self.interpreter.stack(offset)),
                        wave,
                    ),
                    Exit::Ended => recorder.finish(None, &[], wave),
                }
            }
        }
        Ok(Observation {
            stack: if needs_stack(&recorder) { self.interpreter.stack_dwords() } else { Vec::new() },
            volatile: self.interpreter.volatile_dwords(),
            has_used_lds: self.interpreter.has_used_lds(),
            agreed: recorder.agreed,
            events: recorder.events,
            memory,
        })
    }

    /// `results` are the registers that a function returns, where the recorder has no guide.
    pub(crate) fn simulate(
        &mut self,
        start: Start,
        limits: Limits,
        recorder: Recorder,
        results: &[Reg],
    ) -> Result<Observation, Halt> {
        let build = start.build;
        let mut memory = self.memory(start);
        let mut options = machine::Options::default();
        options.checks = limits.checks;
        options.step_limit = limits.steps;
        options.stack_size = STACK_SIZE;
        options.markers = &build.marker_sites;
        options.counts = self.counts;
        options.timing = self.cycles.is_some();
        options.flat_reaches_lds = recorder.guide.is_none_or(|guide| guide.has_used_lds);
        options.trace = recorder.machine_tracer.is_some();

        let mut host = MachineHost { recorder, build };
        let wave = &mut self.machine_wave;
        let absent = || Halt::Error(machine::Error::Launch(format!("the object does not define `{}`", start.function)));
        start.set_registers(wave, true);
        let outcome = match &start.input.call {
            None => {
                let kernel = build.program.kernel(start.function).ok_or_else(absent)?;
                self.machine.dispatch(&build.program, kernel, &start.input.dispatch, &mut memory, &options, &mut host)
            }
            Some((caller, _)) => {
                let mut call = machine::Call::new(
                    build.address(start.function).ok_or_else(absent)?,
                    build.scratch,
                    caller.stack_pointer,
                );
                call.stack_arguments = &caller.stack_arguments;
                call.caller_frame = &caller.frame;
                if let Some(facts) = build.facts(start.function) {
                    call.scratch_descriptor = facts.scratch_descriptor;
                    call.convention = facts.convention;
                    let symbol = build.program.symbol(start.function).filter(|_| facts.has_epilog);
                    call.epilog = symbol.map(|symbol| end_of(symbol, build));
                }
                self.machine.call(&build.program, &call, wave, &mut memory, &options, &mut host)
            }
        };

        self.simulated += self.machine.steps();
        self.cycles = self.cycles.map(|cycles| cycles + self.machine.timing().cycles);
        match (outcome.map_err(Halt::Error)?, &start.input.call) {
            (Outcome::Fault(fault), _) => return Err(Halt::Fault(fault)),
            (Outcome::Returned, Some((caller, _))) if !start.has_died(wave) => {
                host.recorder.finish(
                    Some(results),
                    &caller_frame(caller, |offset| self.machine.stack().peek(offset)),
                    wave,
                );
            }
            _ => host.recorder.finish(None, &[], wave),
        }
        let scratch =
            if start.input.call.is_some() { Some(self.machine.stack()) } else { self.machine.stack_of_first_wave() };
        let stack = scratch.filter(|_| needs_stack(&host.recorder)).map(|scratch| scratch.touched_rows().to_vec());
        Ok(Observation {
            stack: stack.unwrap_or_default(),
            volatile: Vec::new(),
            // Code does not say where its flat accesses can go.
            has_used_lds: true,
            agreed: host.recorder.agreed,
            events: host.recorder.events,
            memory,
        })
    }
}
