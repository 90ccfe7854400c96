//! Runs a [`Program`]: the entry points, and what they take and give.

mod call;
mod execute;
mod jitter;
mod launch;
mod placement;

pub use placement::Placement;

use crate::action::RoutineId;
use crate::generic::Evaluator;
use crate::stack::Stack;
use crate::{Marker, Program, Stop, StopKind};
use call::Activation;
use lanefuzz_isa::Reg;
use lanefuzz_isa::abi::Convention;
use lanefuzz_mir::BlockId;
use lanefuzz_wave::{Dispatch, Lds, Memory, Scratch, Vector, Wave};

/// Gives meaning to what the program leaves open.
pub trait Host {
    /// Called at each marker instruction.
    fn marker(&mut self, marker: &Marker, wave: &mut Wave);

    /// Stands in for a function that the module only declares, and sets its results.
    fn call_external(&mut self, call: &ExternalCall, wave: &mut Wave);

    /// In a [traced](Program::traced) program, called before each instruction but a phi, with the register of each
    /// operand that has one.
    fn trace(&mut self, _site: Site, _registers: &[Option<Reg>], _wave: &Wave) {}
}

/// Where an instruction stands in the module.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Site {
    /// The position of its function.
    pub function: usize,
    /// Its block.
    pub block: BlockId,
    /// Its position in the block.
    pub position: usize,
}

/// A call to a function that the module only declares.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ExternalCall<'a> {
    /// The callee.
    pub name: &'a str,
    /// The registers of its arguments.
    pub arguments: &'a [Reg],
    /// The dwords of its arguments on the stack.
    pub stack_arguments: &'a [Vector],
    /// Lowered MIR no longer says how much it passes on the stack. These are then the dwords that it may have passed.
    pub possible_stack_arguments: &'a [Vector],
    /// The registers of its results.
    pub results: &'a [Reg],
    /// That of the call's register mask.
    pub convention: Convention,
}

impl ExternalCall<'_> {
    /// The name of a callee that is known only by its address, as that of a pointer among the inputs is.
    pub fn name_of(address: u64) -> String {
        format!("{address:#x}")
    }
}

/// The stack that a function is called with.
#[derive(Clone, Debug, Default)]
pub struct Caller {
    /// The stack pointer, in bytes for each lane.
    pub stack_pointer: u32,
    /// The dwords from the stack pointer up.
    pub stack_arguments: Vec<Vector>,
    /// The dwords that end at the stack pointer, which private pointers among the arguments may reach.
    pub frame: Vec<Vector>,
}

/// How a run ends, if it does.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Exit {
    /// Every wave ended the program.
    Ended,
    /// The function returned these registers.
    Returned(Vec<Reg>),
}

/// Runs programs. Reusing one saves most allocation.
#[derive(Default)]
pub struct Interpreter {
    threads: Vec<Thread>,
    waves: Vec<Wave>,
    lds: Lds,
    record: Record,
}

/// What the last run did.
#[derive(Default)]
struct Record {
    steps: u64,
    /// For each function, whether each block ran.
    reached: Vec<Vec<bool>>,
    step_limit: Option<u64>,
    has_frozen: bool,
}

/// One wave's state, apart from its registers.
#[derive(Default)]
struct Thread {
    activations: Vec<Activation>,
    stack: Stack,
    /// Takes the place of `stack` for lowered MIR.
    scratch: Scratch,
    evaluator: Evaluator,
}

/// What all waves of a run share.
struct Run<'a> {
    program: &'a Program,
    placement: &'a Placement,
    /// The address of each of the program's symbols.
    addresses: Vec<u64>,
    memory: &'a mut Memory,
    lds: &'a mut Lds,
    host: &'a mut dyn Host,
    record: &'a mut Record,
}

impl Interpreter {
    /// The most actions that one run executes, unless [`Interpreter::set_step_limit`] says otherwise.
    /// An instruction is one action, or a few.
    pub const STEP_LIMIT: u64 = 2_000_000;

    /// The most bytes of one dynamic alloca. Larger ones come from random inputs, and overflow a real stack.
    pub(crate) const MAX_ALLOCA: u32 = 2048;

    /// An interpreter that has run nothing.
    pub fn new() -> Interpreter {
        Interpreter::default()
    }

    /// Sets the most actions that each later run executes.
    pub fn set_step_limit(&mut self, limit: u64) {
        self.record.step_limit = Some(limit);
    }

    /// Runs a kernel's workgroups one after another. `memory` must already hold what [`Dispatch::write`] maps.
    pub fn dispatch(
        &mut self,
        (program, kernel): (&Program, &str),
        dispatch: &Dispatch,
        placement: &Placement,
        memory: &mut Memory,
        host: &mut dyn Host,
    ) -> Result<Exit, Stop> {
        let routine = find(program, kernel)?;
        let mut run = Run::new(program, placement, (memory, &mut self.lds), host, &mut self.record);
        let ([x, y, z], size) = (dispatch.groups(), program.setting.target.wave);
        for group in (0..z).flat_map(|z| (0..y).flat_map(move |y| (0..x).map(move |x| [x, y, z]))) {
            let count = dispatch.group_shape(group).iter().product::<u32>().div_ceil(size.lanes()) as usize;
            self.threads.resize_with(count.max(self.threads.len()), Thread::default);
            self.waves.resize_with(count.max(self.waves.len()), || Wave::new(size));
            let mut running: Vec<_> = self.threads.iter_mut().zip(&mut self.waves).take(count).collect();
            let end = placement.lds_size(program, routine).saturating_add(dispatch.dynamic_lds);
            let start = placement.lds_shift(program);
            run.lds.reset_to(start..end.min(start.saturating_add(program.setting.target.processor.lds_bytes())));
            for (number, (thread, wave)) in (0..).zip(&mut running) {
                run.start_wave(routine, dispatch, (group, number), thread, wave);
            }
            // Each round takes every wave to its next barrier.
            while !running.is_empty() {
                let exits = running.iter_mut().map(|(thread, wave)| run.resume(thread, wave));
                let mut exits = exits.collect::<Result<Vec<_>, _>>()?.into_iter();
                running.retain(|_| exits.next().flatten().is_none());
                run.memory.synchronize();
            }
        }
        Ok(Exit::Ended)
    }

    /// Runs a function on `wave`, in which the caller has set EXEC and the arguments. The results are left there.
    pub fn call(
        &mut self,
        (program, function): (&Program, &str),
        (caller, wave): (&Caller, &mut Wave),
        placement: &Placement,
        memory: &mut Memory,
        host: &mut dyn Host,
    ) -> Result<Exit, Stop> {
        let routine = find(program, function)?;
        self.threads.resize_with(self.threads.len().max(1), Thread::default);
        self.lds.reset_to(placement.lds_shift(program)..program.setting.target.processor.lds_bytes());
        let mut run = Run::new(program, placement, (memory, &mut self.lds), host, &mut self.record);
        run.start_function(routine, caller, &mut self.threads[0], wave);
        loop {
            if let Some(exit) = run.resume(&mut self.threads[0], wave)? {
                return Ok(exit);
            }
        }
    }

    /// The dword of every lane at an aligned offset of the last call's stack, unless nothing has touched it.
    pub fn stack(&self, offset: u32) -> Option<&Vector> {
        let thread = self.threads.first()?;
        thread.stack.peek(offset).or_else(|| thread.scratch.peek(offset))
    }

    /// The dwords that volatile stores of generic MIR left in the objects of the function that was last run, in its first
    /// wave. Their other lanes are undefined.
    pub fn volatile_dwords(&self) -> Vec<Vector> {
        let Some(thread) = self.threads.first() else { return Vec::new() };
        let objects = thread.activations.first().into_iter().flat_map(|outermost| &outermost.objects);
        objects.flat_map(|object| thread.stack.volatile_in(object.clone())).collect()
    }

    /// Every dword that the last run touched on the stack of its first wave, in no order.
    pub fn stack_dwords(&self) -> Vec<Vector> {
        let Some(thread) = self.threads.first() else { return Vec::new() };
        thread.stack.rows().chain(thread.scratch.touched_rows()).cloned().collect()
    }

    /// Whether the last run froze an undefined value. A compiler may have given that any other.
    pub fn has_frozen(&self) -> bool {
        self.record.has_frozen
    }

    /// Whether the last run reached LDS.
    pub fn has_used_lds(&self) -> bool {
        self.lds.is_used()
    }

    /// The actions that the last run executed.
    pub fn steps(&self) -> u64 {
        self.record.steps
    }

    /// Whether the last run reached a block of the function at this position in the module.
    pub fn reached(&self, function: usize, block: BlockId) -> bool {
        self.record.reached.get(function).and_then(|blocks| blocks.get(block.0 as usize)) == Some(&true)
    }
}

fn find(program: &Program, name: &str) -> Result<RoutineId, Stop> {
    let place = || crate::Place { function: name.to_owned(), ..Default::default() };
    program
        .routine(name)
        .ok_or_else(|| Stop { kind: StopKind::Unsupported("a function with no MIR".into()), place: place() })
}

impl<'a> Run<'a> {
    fn new(
        program: &'a Program,
        placement: &'a Placement,
        (memory, lds): (&'a mut Memory, &'a mut Lds),
        host: &'a mut dyn Host,
        record: &'a mut Record,
    ) -> Run<'a> {
        *record = Record {
            steps: 0,
            has_frozen: false,
            step_limit: record.step_limit,
            reached: program.routines.iter().map(|routine| vec![false; routine.blocks.len()]).collect(),
        };
        memory.set_races_undefined(true);
        let addresses = placement.place_symbols(program, memory);
        Run { program, placement, addresses, memory, lds, host, record }
    }
}
