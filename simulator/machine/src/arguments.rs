//! Places the arguments of a launch in a kernel's argument segment.

use lanefuzz_isa::object::{self, KernelMetadata};

use crate::program::Kernel;

/// Buffers lie far apart, so that running off one does not reach the next.
const FIRST_BUFFER: u64 = 0x1000_0000_0000;
const BUFFER_STRIDE: u64 = 1 << 36;
/// Enough for any type that a pointer into dynamic LDS may point at.
const LDS_ALIGNMENT: u32 = 16;
/// The sizes that the hidden arguments have: none, those of code object version 4, and those of later versions.
const HIDDEN_BYTES: [usize; 3] = [0, 56, 256];

/// One explicit argument of a kernel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Argument<'a> {
    /// A pointer to a buffer of its own, which the caller maps.
    Buffer,
    /// A pointer to this many bytes of dynamic LDS.
    Lds(u32),
    /// These bytes.
    Value(&'a [u8]),
}

impl Argument<'_> {
    /// The bytes that it takes among the arguments.
    pub fn size(self) -> usize {
        match self {
            Self::Buffer => 8,
            Self::Lds(_) => 4,
            Self::Value(bytes) => bytes.len(),
        }
    }

    /// Where it goes after `end` bytes of others, if nothing says its type. It is then aligned as the widest scalar
    /// that it could be made of.
    pub fn offset_after(self, end: usize) -> usize {
        end.next_multiple_of(1 << self.size().trailing_zeros().min(3))
    }
}

/// Why arguments do not fit a kernel.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct ArgumentError(String);

/// The arguments of one launch, in their places.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Arguments {
    /// The bytes of the explicit arguments.
    pub kernarg: Vec<u8>,
    /// The bytes of dynamic LDS that they ask for.
    pub dynamic_lds: u32,
    /// For each argument, the address of its buffer.
    pub buffers: Vec<Option<u64>>,
}

impl Arguments {
    /// The most bytes of explicit arguments.
    pub const MAX_BYTES: usize = 1 << 16;

    /// Places `arguments` where the kernel's metadata says, or with none, one after another.
    pub fn place(
        arguments: &[Argument],
        kernel: &Kernel,
        metadata: Option<&KernelMetadata>,
    ) -> Result<Self, ArgumentError> {
        let offsets = match metadata {
            Some(metadata) => declared_offsets(arguments, kernel, metadata)?,
            None => packed_offsets(arguments, kernel)?,
        };

        let mut placed = Self::default();
        for (&argument, offset) in arguments.iter().zip(offsets) {
            let end = offset + argument.size();
            if end > Self::MAX_BYTES {
                return Err(ArgumentError(format!(
                    "the arguments take more than the limit of {} bytes",
                    Self::MAX_BYTES
                )));
            }
            let bytes = placed.bytes_of(argument, kernel);
            placed.kernarg.resize(placed.kernarg.len().max(end), 0);
            placed.kernarg[offset..end].copy_from_slice(&bytes);
        }
        Ok(placed)
    }

    /// The address of the buffer with this number.
    pub fn buffer_address(number: usize) -> u64 {
        FIRST_BUFFER + BUFFER_STRIDE * number as u64
    }

    /// Says so, if the descriptor declares more bytes than these arguments, padding and the hidden ones explain.
    pub fn shortfall(&self, kernel: &Kernel) -> Option<String> {
        let given = self.kernarg.len();
        let declared = kernel.descriptor.kernarg_size as usize;
        let explains = |hidden: usize| (given + hidden..=given.next_multiple_of(8) + hidden).contains(&declared);
        let is_short = declared != 0 && !HIDDEN_BYTES.into_iter().any(explains);
        is_short.then(|| size_mismatch(given, kernel))
    }

    fn bytes_of(&mut self, argument: Argument, kernel: &Kernel) -> Vec<u8> {
        let address = Self::buffer_address(self.buffers.len());
        self.buffers.push((argument == Argument::Buffer).then_some(address));
        match argument {
            Argument::Buffer => address.to_le_bytes().to_vec(),
            Argument::Value(bytes) => bytes.to_vec(),
            Argument::Lds(size) => {
                let fixed = kernel.descriptor.lds_size;
                let start =
                    fixed.saturating_add(self.dynamic_lds).div_ceil(LDS_ALIGNMENT).saturating_mul(LDS_ALIGNMENT);
                self.dynamic_lds = (start - fixed).saturating_add(size);
                start.to_le_bytes().to_vec()
            }
        }
    }
}

impl Kernel {
    /// What the metadata of `object`, which this kernel was loaded from, says of it.
    pub fn metadata_in(&self, object: &[u8]) -> Result<Option<KernelMetadata>, object::ReadError> {
        let describes =
            |metadata: &KernelMetadata| metadata.symbol.strip_suffix(".kd").unwrap_or(&metadata.name) == self.name;
        Ok(object::CodeObject::read(object)?.metadata()?.into_iter().find(describes))
    }
}

fn declared_offsets(
    arguments: &[Argument],
    kernel: &Kernel,
    metadata: &KernelMetadata,
) -> Result<Vec<usize>, ArgumentError> {
    let name = &kernel.name;
    let declared: Vec<&object::Argument> = metadata.arguments.iter().filter(|argument| !argument.is_hidden()).collect();
    if declared.len() != arguments.len() {
        let expected = declared.iter().map(|argument| describe(argument)).collect::<Vec<_>>().join(", ");
        let message =
            format!("{name} takes {} arguments ({expected}), but {} were given", declared.len(), arguments.len());
        return Err(ArgumentError(message));
    }

    let mut offsets = Vec::new();
    for (index, (given, declared)) in arguments.iter().zip(declared).enumerate() {
        let wants_lds = declared.kind == "dynamic_shared_pointer";
        if given.size() != declared.size as usize || wants_lds != matches!(given, Argument::Lds(_)) {
            return Err(ArgumentError(format!("argument {index} of {name} must be {}", describe(declared))));
        }
        offsets.push(declared.offset as usize);
    }
    Ok(offsets)
}

fn describe(argument: &object::Argument) -> String {
    match argument.kind.as_str() {
        "global_buffer" => "a buffer".to_owned(),
        "dynamic_shared_pointer" => "lds:BYTES".to_owned(),
        _ => format!("a value of {} bytes", argument.size),
    }
}

fn packed_offsets(arguments: &[Argument], kernel: &Kernel) -> Result<Vec<usize>, ArgumentError> {
    let mut offsets = Vec::new();
    let mut end = 0;
    for argument in arguments {
        let offset = argument.offset_after(end);
        offsets.push(offset);
        end = offset + argument.size();
    }

    let declared = kernel.descriptor.kernarg_size as usize;
    if declared != 0 && end > declared {
        return Err(ArgumentError(size_mismatch(end, kernel)));
    }
    Ok(offsets)
}

fn size_mismatch(given: usize, kernel: &Kernel) -> String {
    let declared = kernel.descriptor.kernarg_size;
    format!("the arguments take {given} bytes, but the descriptor of {} declares {declared}", kernel.name)
}
