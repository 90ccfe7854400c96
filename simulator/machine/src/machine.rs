//! The simulator's entry points: launching a kernel, and calling a function.

use lanefuzz_isa::abi::Convention;
use lanefuzz_isa::{Reg, ScratchMode, Target, abi};
use lanefuzz_wave::{Dispatch, Memory, Scratch, Vector, Wave, Wide, Word, flat_scratch, scratch_descriptor};

use crate::counts::Counts;
use crate::execute::{Pause, Records, Run, Setting, Thread};
use crate::grid::{Grid, Workgroup};
use crate::host::Host;
use crate::launch;
use crate::options::Options;
use crate::outcome::{Error, Outcome};
use crate::parallel;
use crate::program::{Kernel, Program};
use crate::timing::Timing;

/// Runs programs. Reusing one saves nearly all allocation.
#[derive(Debug, Default)]
pub struct Machine {
    workgroup: Workgroup,
    /// The wave of a called function, apart from its registers.
    callee: (Thread, Scratch),
    records: Records,
    steps: u64,
}

/// A call from outside the program.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Call<'a> {
    /// The function's address.
    pub function: u64,
    /// How the function was compiled to reach scratch.
    pub scratch_mode: ScratchMode,
    /// The incoming stack pointer, in bytes for each lane.
    pub stack_pointer: u32,
    /// The dwords from the stack pointer up.
    pub stack_arguments: &'a [Vector],
    /// The dwords that end at the stack pointer, for private pointers among the arguments to reach.
    pub caller_frame: &'a [Vector],
    /// Where the function expects the scratch descriptor, for MUBUF.
    pub scratch_descriptor: Reg,
    /// How it is entered and left. With [`Convention::Kernel`] it is a shader: it has no caller, and sets its own stack
    /// up.
    pub convention: Convention,
    /// The address after its last instruction, if it returns by running on into an epilog there.
    pub epilog: Option<u64>,
}

impl Call<'_> {
    /// The global address of the wave's scratch, for an entry function that sets FLAT_SCRATCH up itself.
    pub const SCRATCH: u64 = launch::SCRATCH;

    /// A call with no arguments on the stack.
    pub fn new(function: u64, scratch_mode: ScratchMode, stack_pointer: u32) -> Self {
        Self {
            function,
            scratch_mode,
            stack_pointer,
            stack_arguments: &[],
            caller_frame: &[],
            scratch_descriptor: abi::SCRATCH_DESCRIPTOR,
            convention: Convention::C,
            epilog: None,
        }
    }
}

impl Machine {
    /// The most scratch that a lane can have, in bytes.
    pub(crate) const MAX_SCRATCH: u32 = 1 << 20;

    /// The most work-items that a grid can have.
    pub(crate) const MAX_GRID: u64 = 1 << 28;

    /// A machine that has run nothing.
    pub fn new() -> Self {
        Self::default()
    }

    /// Maps the program's data and the launch's into `memory`, and runs a kernel's workgroups one after another.
    pub fn dispatch(
        &mut self,
        program: &Program,
        kernel: &Kernel,
        dispatch: &Dispatch,
        memory: &mut Memory,
        options: &Options<'_>,
        host: &mut dyn Host,
    ) -> Result<Outcome, Error> {
        let grid = Grid::prepare(program, kernel, dispatch, memory, options)?;
        let mut run = grid.start(host, &mut self.records);
        let ended = (0..grid.groups()).try_for_each(|group| self.workgroup.run(&grid, group, &mut run, memory));
        let outcome = ended.err().unwrap_or_else(|| Ok(run.check_results(memory)));
        self.steps = run.steps();
        outcome
    }

    /// Like [`Machine::dispatch`], with the same outcome, memory and steps, on a thread for each of `hosts` after the first.
    ///
    /// Workgroups run side by side only as far as none reads what another writes, and not under a trace, markers, counts
    /// or timing. The first host sees all that runs in order. The others may also see runs that are thrown away.
    ///
    /// # Panics
    ///
    /// If there is no host.
    pub fn dispatch_in_parallel<H: Host + Send>(
        &mut self,
        program: &Program,
        kernel: &Kernel,
        dispatch: &Dispatch,
        memory: &mut Memory,
        options: &Options<'_>,
        hosts: &mut [H],
    ) -> Result<Outcome, Error> {
        let grid = Grid::prepare(program, kernel, dispatch, memory, options)?;
        let (host, helpers) = hosts.split_first_mut().expect("a dispatch needs a host");
        let mut run = grid.start(host, &mut self.records);
        let ended = parallel::run(&grid, &mut self.workgroup, &mut run, memory, helpers);
        let outcome = ended.err().unwrap_or_else(|| Ok(run.check_results(memory)));
        self.steps = run.steps();
        outcome
    }

    /// Maps the program's data into `memory`, and runs a function on `wave`.
    ///
    /// The caller sets EXEC and the arguments. This adds the return address, the stack pointer, FLAT_SCRATCH and, for
    /// MUBUF, the scratch descriptor. The results are left in `wave` and in [`Machine::stack`].
    pub fn call(
        &mut self,
        program: &Program,
        call: &Call<'_>,
        wave: &mut Wave,
        memory: &mut Memory,
        options: &Options<'_>,
        host: &mut dyn Host,
    ) -> Result<Outcome, Error> {
        if call.epilog == Some(call.function) {
            self.steps = 0;
            self.callee.1.reset(launch::SCRATCH, 0);
            return Ok(Outcome::Returned);
        }
        let code = program.code(wave.size());
        let entry = code.position(program, call.function).ok_or_else(|| Error::no_entry("the function"))?;
        let (thread, scratch) = &mut self.callee;
        let size = launch::scratch_size(
            u64::from(call.stack_pointer) + 4 * call.stack_arguments.len() as u64 + u64::from(options.stack_size),
        )?;
        prepare_call(call, code.target, size, wave, scratch);
        program.map_data(memory);
        self.workgroup.lds.reset(code.target.processor.lds_bytes());

        let is_shader = call.convention == Convention::Kernel;
        let setting = Setting {
            scratch_mode: call.scratch_mode,
            has_dynamic_stack: true,
            allocation: None,
            epilog: call.epilog.and_then(|address| Some((code.position(program, address)?, usize::from(!is_shader)))),
            is_chain: matches!(call.convention, Convention::Chain | Convention::ChainPreserve),
        };
        let mut run = Run::new((program, code), options, setting, host, &mut self.records);
        thread.reset(entry, ([0; 3], 0), code.target, &run);
        run.start_group(1, code.target.processor.lds_bytes());
        if !is_shader {
            run.enter((thread, wave, scratch), call.function, Program::CALLER);
        }
        let outcome = loop {
            match run.resume((thread, wave, scratch), (memory, &mut self.workgroup.lds), u64::MAX) {
                Ok(Pause::Turn | Pause::Barrier) => {}
                Ok(Pause::Ended) => break Ok(Outcome::Ended),
                Ok(Pause::Returned) => break Ok(Outcome::Returned),
                Err(outcome) => break outcome,
            }
        };
        self.steps = run.steps();
        outcome
    }

    /// The scratch as the last call left it.
    pub fn stack(&self) -> &Scratch {
        &self.callee.1
    }

    /// The scratch of the first wave of the last workgroup that was dispatched in order.
    pub fn stack_of_first_wave(&self) -> Option<&Scratch> {
        self.workgroup.first_scratch()
    }

    /// The wave-instructions that the last run executed.
    pub fn steps(&self) -> u64 {
        self.steps
    }

    /// The cost of the last run, if [`Options::timing`] was on.
    pub fn timing(&self) -> Timing {
        self.records.timing
    }

    /// The executions in all runs with [`Options::counts`] on, since they were last cleared.
    pub fn counts(&mut self) -> &mut Counts {
        &mut self.records.counts
    }
}

fn prepare_call(call: &Call<'_>, target: Target, size: u32, wave: &mut Wave, scratch: &mut Scratch) {
    scratch.reset(launch::SCRATCH, size);
    let bottom = call.stack_pointer.saturating_sub(4 * call.caller_frame.len() as u32);
    for (offset, dword) in (bottom..).step_by(4).zip(call.caller_frame.iter().chain(call.stack_arguments)) {
        scratch.row(offset).copy_from(dword, wave.all_lanes());
    }
    if call.convention == Convention::Kernel {
        if target.processor.has_architected_flat_scratch() {
            wave.set_wide(Reg::FLAT_SCRATCH, Wide::defined(launch::SCRATCH));
        }
        return;
    }
    let mut stack_pointer = call.stack_pointer;
    if call.scratch_mode == ScratchMode::Mubuf {
        stack_pointer <<= target.wave.log2();
        let descriptor = call.scratch_descriptor.units().zip(scratch_descriptor(launch::SCRATCH, target));
        descriptor.for_each(|(reg, bits)| wave.set_scalar(reg, Word::defined(bits)));
    }
    wave.set_scalar(abi::STACK_POINTER, Word::defined(stack_pointer));
    wave.set_wide(Reg::FLAT_SCRATCH, Wide::defined(flat_scratch(launch::SCRATCH, size, target)));
    wave.set_wide(abi::RETURN_ADDRESS, Wide::defined(Program::CALLER));
}
