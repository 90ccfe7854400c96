//! Inputs for a function that comes with no harness and no launch description.
//!
//! An input depends only on the seed, its index, and what the function says of itself. Each value is hashed from
//! its own place, so that removing an argument from a program leaves the others as they were.

mod function;
mod kernel;
mod launch;
mod values;

pub(crate) use function::{Registers, result_registers};
pub use launch::{Argument, Launch};
pub(crate) use values::{Pool, hash};

use lanefuzz_isa::{ScratchMode, Target};
use lanefuzz_mir::Function;
use lanefuzz_reference::Caller;
use lanefuzz_wave::{Dispatch, Memory};
use std::fmt;

/// Which inputs a function is run on.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub struct Inputs {
    /// Seeds them all.
    pub seed: u64,
    /// How many are chosen.
    pub count: u32,
    /// Replaces the chosen ones, for a kernel.
    pub launch: Option<Launch>,
    /// Leaves only the chosen input of this index.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub only: Option<u32>,
    /// Leaves only these lanes of a chosen input on. A kernel gets as many work-items as are left.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub lanes: Option<u64>,
}

impl fmt::Display for Inputs {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.only {
            Some(index) => write!(f, "input {index} from the seed {}", self.seed)?,
            None => write!(f, "{} inputs from the seed {}", self.count, self.seed)?,
        }
        if let Some(lanes) = self.lanes {
            write!(f, ", in the lanes {lanes:#x}")?;
        }
        Ok(())
    }
}

impl Default for Inputs {
    fn default() -> Inputs {
        Inputs { seed: 0, count: 48, launch: None, only: None, lanes: None }
    }
}

/// One way to start a function.
#[derive(Clone)]
pub(crate) struct Input {
    pub(crate) index: u32,
    /// Seeds global memory, markers and synthetic callees.
    pub(crate) seed: u64,
    /// For a function, this is the launch that its implicit arguments describe.
    pub(crate) dispatch: Dispatch,
    /// Buffers whose contents the user gave.
    pub(crate) buffers: Vec<(u64, Vec<u8>)>,
    /// `None` for a kernel.
    pub(crate) call: Option<(Caller, Registers)>,
}

/// What inputs are chosen from.
pub(crate) struct Interface<'a> {
    pub(crate) function: &'a Function,
    pub(crate) target: Target,
    pub(crate) scratch: ScratchMode,
    /// Whether a dispatch starts it. Other entry functions are called, with what their `argumentInfo` lists.
    pub(crate) is_dispatched: bool,
    pub(crate) pool: &'a Pool,
    pub(crate) seed: u64,
    /// The lanes that may be on.
    pub(crate) lanes: Option<u64>,
}

impl Interface<'_> {
    fn exec(&self, values: &values::Values) -> u64 {
        let chosen = values.exec(self.target.wave);
        let lanes = self.lanes.unwrap_or(u64::MAX) & self.target.wave.full_mask();
        // No function is entered with every lane off.
        [chosen & lanes, lanes].into_iter().find(|&exec| exec != 0).unwrap_or(chosen)
    }

    pub(crate) fn input(&self, index: u32) -> Input {
        let values = self.pool.values(self.seed, index);
        if self.is_dispatched {
            return Input {
                index,
                seed: values.seed,
                dispatch: kernel::dispatch(self, &values),
                buffers: Vec::new(),
                call: None,
            };
        }
        let kernarg = if self.function.is_kernel() { kernel::arguments(self, &values) } else { Vec::new() };
        let dispatch = Dispatch::new([1024, 1, 1], [self.target.wave.lanes(), 1, 1], kernarg);
        let call = Some(function::call(self, &values, &dispatch));
        Input { index, seed: values.seed, dispatch, buffers: Vec::new(), call }
    }
}

impl Input {
    /// The incoming stack pointer, in bytes for each lane.
    pub(crate) fn stack_pointer(&self) -> u32 {
        self.call.as_ref().map_or(0, |(caller, _)| caller.stack_pointer)
    }

    /// Makes `memory` what the run starts with.
    pub(crate) fn prepare(&self, memory: &mut Memory, code_object_version: u32) {
        memory.reset(self.seed);
        for (address, contents) in &self.buffers {
            memory.map(*address, contents, true);
        }
        self.dispatch.write(memory, code_object_version);
    }
}
