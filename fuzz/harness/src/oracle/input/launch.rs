//! A launch that the user describes.

use super::{Expectation, Input, LdsPlan};
use crate::compiler::Build;
use crate::error::{Error, Result};
use crate::oracle::Observation;
use lanefuzz_machine::{self as machine, Arguments};
use lanefuzz_wave::{Contents, Dispatch, Memory};
use serde::{Deserialize, Serialize};

/// A launch that the user describes, in place of the chosen ones.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Launch {
    /// Work-items in each dimension.
    pub grid: [u32; 3],
    /// Work-items of a workgroup in each dimension.
    pub block: [u32; 3],
    /// The bytes of the explicit arguments, where there are no `arguments`.
    pub kernarg: Vec<u8>,
    /// The address and contents of each buffer that `kernarg` points to.
    pub buffers: Vec<(u64, Vec<u8>)>,
    /// Arguments that are placed where each kernel's metadata says.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub arguments: Vec<Argument>,
    /// What buffers should hold afterwards.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub expected: Vec<Expectation>,
    /// For a launch from a file, where its list of arguments is, and then where each is.
    #[serde(skip)]
    pub(crate) places: Vec<String>,
}

/// One argument of a kernel.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Argument {
    /// A pointer to a buffer with these contents.
    Buffer(#[serde(with = "hex")] Vec<u8>),
    /// A pointer to this many bytes of dynamic LDS.
    Lds(u32),
    /// These bytes.
    Value(#[serde(with = "hex")] Vec<u8>),
}

impl Argument {
    /// What the simulator needs to place it.
    pub fn to_place(&self) -> machine::Argument<'_> {
        match self {
            Argument::Buffer(_) => machine::Argument::Buffer,
            Argument::Lds(size) => machine::Argument::Lds(*size),
            Argument::Value(bytes) => machine::Argument::Value(bytes),
        }
    }

    /// The contents of its buffer, if it has one.
    pub fn contents(&self) -> Option<&[u8]> {
        if let Argument::Buffer(contents) = self { Some(contents) } else { None }
    }
}

impl Launch {
    /// A launch with no arguments.
    pub fn new(grid: [u32; 3], block: [u32; 3]) -> Launch {
        Launch { grid, block, ..Launch::default() }
    }

    /// Appends an argument to `kernarg` at its natural alignment.
    pub fn push_value(&mut self, bytes: &[u8]) {
        self.kernarg.resize(machine::Argument::Value(bytes).offset_after(self.kernarg.len()), 0);
        self.kernarg.extend(bytes);
    }

    /// Appends to `kernarg` a pointer to a buffer of its own.
    pub fn push_buffer(&mut self, contents: Vec<u8>) {
        let address = Arguments::buffer_address(self.buffers.len());
        self.push_value(&address.to_le_bytes());
        self.buffers.push((address, contents));
    }

    /// Says how `memory` differs from what is expected of it, if it does by more than the tolerance.
    pub fn first_miss(&self, memory: &Memory) -> Option<String> {
        self.expected.iter().find_map(|expectation| expectation.miss(memory))
    }

    /// The expectations that both runs meet.
    pub(in crate::oracle) fn met_by(&self, runs: [&Observation; 2]) -> Vec<&Expectation> {
        let is_met = |expectation: &&Expectation| runs.iter().all(|run| expectation.miss(&run.memory).is_none());
        self.expected.iter().filter(is_met).collect()
    }

    /// Fails if it is from a file, and does not fit a kernel whose arguments have these sizes.
    pub fn check_fit(&self, kernel: &str, sizes: &[u32]) -> Result<()> {
        let Some((list, places)) = self.places.split_first() else { return Ok(()) };
        if sizes.len() != self.arguments.len() {
            let counts = format!("takes {} arguments, and here are {}", sizes.len(), self.arguments.len());
            return Err(Error::Input(format!("{list}: {kernel} {counts}")));
        }
        for ((argument, &size), place) in self.arguments.iter().zip(sizes).zip(places) {
            let given = argument.to_place().size();
            if given != size as usize {
                return Err(Error::Input(format!(
                    "{place}: this argument has {given} bytes, where {kernel} takes {size}"
                )));
            }
        }
        Ok(())
    }

    /// The launch of the kernel with this name in `build`.
    pub(in crate::oracle) fn input(&self, seed: u64, build: &Build, kernel: &str, lds: LdsPlan) -> Input {
        let mut dispatch = Dispatch::new(self.grid, self.block, self.kernarg.clone());
        let mut buffers = self.buffers.clone();
        if let Some(placed) = self.place(build, kernel) {
            let contents = self.arguments.iter().filter_map(Argument::contents).map(<[u8]>::to_vec);
            buffers.extend(placed.buffers.into_iter().flatten().zip(contents));
            dispatch.kernarg = placed.kernarg;
            dispatch.dynamic_lds = placed.dynamic_lds;
        }
        // Arguments that point into dynamic LDS have said how much of it there is.
        if dispatch.dynamic_lds == 0 {
            dispatch.dynamic_lds = lds.dynamic;
        }
        let contents = Contents::Random;
        Input { index: 0, seed, dispatch, buffers, contents, lds_window: 0..0, drawn: Vec::new(), call: None }
    }

    /// One launch serves all the kernels of a file. Where it does not fit one's metadata, the arguments are packed.
    fn place(&self, build: &Build, kernel: &str) -> Option<Arguments> {
        if self.arguments.is_empty() {
            return None;
        }
        let mut kernel = build.program.kernel(kernel)?.clone();
        let arguments: Vec<_> = self.arguments.iter().map(Argument::to_place).collect();
        let metadata = kernel.metadata_in(&build.object).ok().flatten();
        Arguments::place(&arguments, &kernel, metadata.as_ref()).ok().or_else(|| {
            kernel.descriptor.kernarg_size = 0;
            Arguments::place(&arguments, &kernel, None).ok()
        })
    }
}
