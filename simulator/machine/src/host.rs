//! What the simulator asks of, and tells, the program that runs it.

use lanefuzz_isa::{Inst, RegSet};
use lanefuzz_wave::{Scratch, Wave};

use crate::program::Symbol;

/// Supplies what an object does not say, and observes a run. Every method has a default.
pub trait Host {
    /// The registers that `function` must preserve in its active lanes, which leaves out those of its results.
    ///
    /// The stack and frame pointers, EXEC, the scratch registers and all inactive lanes are checked in any case.
    fn callee_saved(&mut self, _function: &Symbol) -> RegSet {
        RegSet::EMPTY
    }

    /// Called at [`Options::markers`](crate::Options::markers)`[index]`.
    fn marker(&mut self, _index: usize, _wave: &mut Wave) {}

    /// Stands in for a function that the object only declares, and says whether it did. The machine then returns to
    /// the address that was in `s[30:31]`.
    fn call_undefined(&mut self, _name: &str, _wave: &mut Wave, _scratch: &mut Scratch) -> bool {
        false
    }

    /// The name of a function that lies at `address` in some other object, if there is one. It counts as declared.
    fn foreign_function(&mut self, _address: u64) -> Option<String> {
        None
    }

    /// Called at each wave's `s_endpgm`.
    fn end_program(&mut self, _wave: &Wave) {}

    /// Called when tracing, each time a wave starts or resumes. Waves are numbered within their workgroup.
    fn switch_wave(&mut self, _group: [u32; 3], _number: u32, _wave: &Wave) {}

    /// Called when tracing, after each instruction.
    fn trace(&mut self, _address: u64, _inst: &Inst, _wave: &Wave) {}
}

/// A host that keeps every default.
#[derive(Clone, Copy, Debug)]
pub struct NoHost;

impl Host for NoHost {}
