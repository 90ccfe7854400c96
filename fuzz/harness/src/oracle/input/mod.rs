//! Inputs for a function that comes with no harness and no launch description.
//!
//! An input depends only on the seed, its index, and what the function says of itself. Each value is hashed from
//! its own place, so that removing an argument from a program leaves the others as they were.

mod expectation;
mod function;
mod kernel;
mod launch;
mod lds;
mod shader;
mod style;
mod values;

pub use expectation::Expectation;
pub(crate) use expectation::{Element, Tolerance};
pub(crate) use function::Registers;
pub(super) use function::{reads_undefined_flags, scalars};
pub use launch::{Argument, Launch};
pub(super) use lds::LdsPlan;
pub(super) use style::{FIRST_STYLED, STYLES};
pub(super) use values::keep_promises;
pub(crate) use values::{Pool, hash};

use crate::compiler::Build;
use crate::program::LDS_WINDOW;
use crate::verdict::{Failure, Steering};
use lanefuzz_isa::Reg;
use lanefuzz_mir::Function;
use lanefuzz_mir::ir::Signature;
use lanefuzz_reference::Caller;
use lanefuzz_wave::{Contents, Dispatch, Memory, Row};
use std::fmt;
use std::ops::Range;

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
    /// Whether more inputs are searched for, until all the spill code has run. A verdict then has its evidence.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub searches: bool,
    /// Changes the input that `only` names.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub steering: Option<Steering>,
    /// The bytes of dynamic LDS. Without them, a kernel that declares some gets all that is left.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub lds: Option<u32>,
    /// Whether the prover has a lead, so that the search is worth far more.
    #[serde(skip)]
    pub(crate) follows_lead: bool,
}

impl Inputs {
    /// Just this many plain inputs.
    pub(crate) fn drawn(seed: u64, count: u32) -> Inputs {
        Inputs { seed, count, searches: false, ..Inputs::default() }
    }

    /// These, and a long search for more.
    pub(crate) fn for_lead(&self) -> Inputs {
        Inputs { count: self.count.max(Inputs::default().count), searches: true, follows_lead: true, ..self.clone() }
    }

    /// Undoes what a reducer has narrowed. An input that only a search would find again stays the only one.
    pub(crate) fn widen(&mut self) {
        self.lanes = None;
        self.only.take_if(|index| *index < FIRST_STYLED && self.steering.is_none());
    }

    /// Inputs that meet `failure` again with no search.
    pub(crate) fn meeting(&self, failure: &Failure) -> Inputs {
        let mut inputs = Inputs { searches: false, ..self.clone() };
        if failure.steering.is_some() || failure.input.is_some_and(|index| index >= FIRST_STYLED) {
            inputs.only = failure.input;
            inputs.steering = failure.steering.clone();
        }
        inputs
    }
}

/// Which input of a seed.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Pick {
    pub(super) index: u32,
    pub(super) steering: Steering,
}

impl Pick {
    pub(super) fn plain(index: u32) -> Pick {
        Pick { index, steering: Steering::default() }
    }

    /// Whether its values are chosen to keep a function defined.
    pub(super) fn is_tame(&self) -> bool {
        style::Style::of_input(self.index).is_some_and(style::Style::is_tame) && self.steering == Steering::default()
    }

    /// Whether its arguments are small and its memory holds ordinary floating-point numbers.
    pub(super) fn has_floats(&self) -> bool {
        let style = style::Style::of_input(self.index);
        matches!(style, Some(style::Style::Floats(_))) && self.steering == Steering::default()
    }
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
        Inputs {
            seed: 0,
            count: 48,
            launch: None,
            only: None,
            lanes: None,
            searches: true,
            steering: None,
            lds: None,
            follows_lead: false,
        }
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
    /// The parts of memory whose contents are given.
    pub(crate) buffers: Vec<(u64, Vec<u8>)>,
    /// What all the rest holds.
    pub(super) contents: Contents,
    /// The addresses of LDS that memory holds.
    lds_window: Range<u32>,
    /// For a search, the value of each dword of the arguments, by its place.
    pub(super) drawn: Vec<(u64, Row)>,
    /// `None` for a kernel.
    pub(crate) call: Option<(Caller, Registers)>,
}

/// What inputs are chosen from.
pub(crate) struct Interface<'a> {
    pub(crate) function: &'a Function,
    /// As the input has it. A compiler may give a kernel more parameters.
    pub(crate) signature: &'a Signature,
    pub(crate) build: &'a Build,
    pub(super) lds: LdsPlan,
    /// Whether a dispatch starts it. Other entry functions are called, with what their `argumentInfo` lists.
    pub(crate) is_dispatched: bool,
    pub(crate) pool: &'a Pool,
    pub(crate) inputs: &'a Inputs,
    /// Whether SCC and VCC get values, though the function does not say that it receives them.
    pub(super) sets_flags: bool,
}

impl Interface<'_> {
    fn exec(&self, values: &values::Values) -> u64 {
        let wave = self.build.target.wave;
        let chosen = values.exec(wave);
        let lanes = self.inputs.lanes.unwrap_or(u64::MAX) & wave.full_mask();
        // No function is entered with every lane off.
        [chosen & lanes, lanes].into_iter().find(|&exec| exec != 0).unwrap_or(chosen)
    }

    pub(super) fn input(&self, pick: &Pick) -> Input {
        let target = self.build.target;
        let values = self.pool.values(self.inputs.seed, pick, self.inputs.searches);
        let steered = pick.steering.memory.iter();
        let mut buffers: Vec<_> = steered.map(|(address, dword)| (*address, dword.to_le_bytes().into())).collect();

        let mut call = None;
        let mut dispatch;
        if self.is_dispatched {
            dispatch = kernel::dispatch(self, &values);
        } else {
            let is_shader = self.signature.convention.is_shader();
            let has_kernarg = self.function.is_kernel() && !is_shader;
            let kernarg = if has_kernarg { kernel::arguments(self, &values) } else { Vec::new() };
            dispatch = Dispatch::new([1024, 1, 1], [target.wave.lanes(), 1, 1], kernarg);

            let (caller, mut registers) = function::call(self, &values, &dispatch);
            if is_shader {
                buffers.push(shader::scratch_table(self, &mut registers));
            }
            call = Some((caller, registers));
        }
        dispatch.dynamic_lds = self.lds.dynamic;

        Input {
            index: pick.index,
            seed: values.seed,
            dispatch,
            buffers,
            contents: values.style.map(|style| style.contents(values.seed, target)).unwrap_or_default(),
            lds_window: if self.lds.has_window { LDS_WINDOW } else { 0..0 },
            drawn: values.drawn.unwrap_or_default().into_inner(),
            call,
        }
    }
}

impl Input {
    /// The same, but any address of LDS exists, and shows among the pages of memory once it is touched.
    pub(super) fn with_all_lds_in_memory(&self) -> Input {
        Input { lds_window: 0..u32::MAX, ..self.clone() }
    }

    /// The incoming stack pointer, in bytes for each lane.
    /// The first dwords of a kernel's arguments, or the registers that a function receives, with the values of one lane.
    pub(super) fn arguments_text(&self, function: &Function, lane: usize) -> Option<String> {
        const SHOWN: usize = 16;
        let Some((_, registers)) = &self.call else {
            let size: u64 =
                function.signature.params.iter().map(|param| u64::from(param.ty.size()).next_multiple_of(4)).sum();
            let dwords = self.dispatch.kernarg.as_chunks().0.iter().take(SHOWN.min(size as usize / 4));
            let dwords: Vec<String> = dwords.map(|&bytes| format!("{:#x}", u32::from_le_bytes(bytes))).collect();
            return (!dwords.is_empty())
                .then(|| format!("the kernel's arguments, as dwords, start {}", dwords.join(" ")));
        };
        let value =
            |reg: Reg| if reg.is_scalar() { registers.scalar(reg) } else { registers.vector(reg)?.lane(lane).get() };
        let received = function[*function.layout.first()?].live_ins.iter().flat_map(|(reg, _)| reg.units());
        let values: Vec<String> =
            received.filter_map(|reg| Some(format!("{reg} = {:#x}", value(reg)?))).take(SHOWN).collect();
        (!values.is_empty()).then(|| format!("on entry, in lane {lane}: {}", values.join(", ")))
    }

    pub(crate) fn stack_pointer(&self) -> u32 {
        self.call.as_ref().map_or(0, |(caller, _)| caller.stack_pointer)
    }

    /// The same input with SCC and VCC the other way.
    pub(super) fn with_other_flags(&self) -> Input {
        let mut other = self.clone();
        other.call.iter_mut().for_each(|(_, registers)| registers.flip_flags());
        other
    }

    /// Makes `memory` what the run starts with.
    pub(crate) fn prepare(&self, memory: &mut Memory, code_object_version: u32) {
        memory.reset(self.seed);
        memory.set_contents(self.contents.clone());
        memory.set_lds_window(self.lds_window.clone());
        for (address, contents) in &self.buffers {
            memory.map(*address, contents, true);
        }
        self.dispatch.write(memory, code_object_version);
    }
}
