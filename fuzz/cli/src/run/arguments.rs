//! A kernel's arguments, from `--arg` to bytes in memory.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use lanefuzz_isa::object::{Argument, KernelMetadata};
use lanefuzz_machine::Kernel;
use lanefuzz_wave::Memory;

use super::Error;

/// The most bytes in all buffers together.
const MAX_BUFFER_BYTES: u64 = 1 << 30;
const MAX_KERNARG_BYTES: u64 = 1 << 16;
/// Buffers lie far apart, so that running off one does not reach the next.
const FIRST_BUFFER: u64 = 0x1000_0000_0000;
const BUFFER_STRIDE: u64 = 1 << 36;
const LDS_ALIGNMENT: u32 = 16;

/// One `--arg`.
#[derive(Clone, Debug)]
pub(crate) enum ArgumentSpec {
    File(PathBuf),
    Zeros(u64),
    Lds(u32),
    Value(Vec<u8>),
}

impl FromStr for ArgumentSpec {
    type Err = String;

    fn from_str(spec: &str) -> Result<Self, String> {
        const KINDS: &str = "file, zeros, lds, hex, u8 to u64, i8 to i64, f16, f32 and f64";
        let (kind, text) = spec.split_once(':').ok_or(format!("expected KIND:VALUE, where the kinds are {KINDS}"))?;
        let parsed = match kind {
            "file" => Some(Self::File(text.into())),
            "zeros" => integer(text).map(Self::Zeros),
            "lds" => integer(text).map(Self::Lds),
            "hex" => hex_bytes(text).map(Self::Value),
            "u8" => integer(text).map(u8::to_le_bytes).map(Self::value),
            "u16" => integer(text).map(u16::to_le_bytes).map(Self::value),
            "u32" => integer(text).map(u32::to_le_bytes).map(Self::value),
            "u64" => integer(text).map(u64::to_le_bytes).map(Self::value),
            "i8" => integer(text).map(i8::to_le_bytes).map(Self::value),
            "i16" => integer(text).map(i16::to_le_bytes).map(Self::value),
            "i32" => integer(text).map(i32::to_le_bytes).map(Self::value),
            "i64" => integer(text).map(i64::to_le_bytes).map(Self::value),
            "f16" => text.parse().ok().map(half::f16::to_le_bytes).map(Self::value),
            "f32" => text.parse().ok().map(f32::to_le_bytes).map(Self::value),
            "f64" => text.parse().ok().map(f64::to_le_bytes).map(Self::value),
            _ => return Err(format!("unknown kind `{kind}`; the kinds are {KINDS}")),
        };
        parsed.ok_or(format!("`{text}` is not a value for `{kind}`"))
    }
}

impl ArgumentSpec {
    fn value<const N: usize>(bytes: [u8; N]) -> Self {
        Self::Value(bytes.to_vec())
    }

    /// Its size among the kernel's arguments.
    fn size(&self) -> u64 {
        match self {
            Self::File(_) | Self::Zeros(_) => 8,
            Self::Lds(_) => 4,
            Self::Value(bytes) => bytes.len() as u64,
        }
    }
}

fn integer<T: TryFrom<i128>>(text: &str) -> Option<T> {
    let (sign, digits) = text.strip_prefix('-').map_or((1, text), |digits| (-1, digits));
    let magnitude = digits.strip_prefix("0x").map_or_else(|| digits.parse(), |digits| u64::from_str_radix(digits, 16));
    T::try_from(sign * i128::from(magnitude.ok()?)).ok()
}

fn hex_bytes(text: &str) -> Option<Vec<u8>> {
    let byte = |at: usize| u8::from_str_radix(text.get(at..at + 2)?, 16).ok();
    (0..text.len().max(1)).step_by(2).map(byte).collect()
}

/// The arguments of one launch.
#[derive(Debug, Default)]
pub(crate) struct Arguments {
    pub(crate) kernarg: Vec<u8>,
    /// The bytes of dynamic LDS that `lds:` arguments ask for.
    pub(crate) lds: u32,
    /// For each argument, the address of its buffer.
    buffers: Vec<Option<u64>>,
    buffer_bytes: u64,
}

impl Arguments {
    /// Lays the arguments out as the metadata says, or else at their natural alignment, and maps their buffers.
    pub(crate) fn place(
        specs: &[ArgumentSpec],
        kernel: &Kernel,
        metadata: Option<&KernelMetadata>,
        memory: &mut Memory,
    ) -> Result<Self, Error> {
        let offsets = match metadata {
            Some(metadata) => declared_offsets(specs, kernel, metadata)?,
            None => packed_offsets(specs, kernel)?,
        };
        let mut arguments = Self::default();
        for (spec, offset) in specs.iter().zip(offsets) {
            if offset + spec.size() > MAX_KERNARG_BYTES {
                return Err(Error::Usage(format!(
                    "the arguments take more than the limit of {MAX_KERNARG_BYTES} bytes"
                )));
            }
            let (offset, bytes) = (offset as usize, arguments.bytes_of(spec, kernel, memory)?);
            arguments.kernarg.resize(arguments.kernarg.len().max(offset + bytes.len()), 0);
            arguments.kernarg[offset..][..bytes.len()].copy_from_slice(&bytes);
        }
        Ok(arguments)
    }

    /// Without metadata, says if the descriptor declares more bytes than padding or hidden arguments explain.
    pub(super) fn shortfall(&self, kernel: &Kernel) -> Option<String> {
        let (given, declared) = (self.kernarg.len(), kernel.descriptor.kernarg_size as usize);
        let fits = |hidden: usize| (given + hidden..=given.next_multiple_of(8) + hidden).contains(&declared);
        let is_short = declared != 0 && ![0, 56, 256].into_iter().any(fits);
        is_short.then(|| {
            format!("the arguments take {given} bytes, but the descriptor of {} declares {declared}", kernel.name)
        })
    }

    /// The address of the buffer of argument `index`.
    pub(crate) fn buffer(&self, index: usize) -> Result<u64, Error> {
        let why = match self.buffers.get(index) {
            Some(&Some(address)) => return Ok(address),
            Some(None) => "that argument is not a buffer".to_owned(),
            None => format!("there are {} arguments, counted from 0", self.buffers.len()),
        };
        Err(Error::Usage(format!("--dump {index}: {why}")))
    }

    fn bytes_of(&mut self, spec: &ArgumentSpec, kernel: &Kernel, memory: &mut Memory) -> Result<Vec<u8>, Error> {
        let (address, room) =
            (FIRST_BUFFER + BUFFER_STRIDE * self.buffers.len() as u64, MAX_BUFFER_BYTES - self.buffer_bytes);
        self.buffers.push(matches!(spec, ArgumentSpec::File(_) | ArgumentSpec::Zeros(_)).then_some(address));
        let contents = match *spec {
            ArgumentSpec::Value(ref bytes) => return Ok(bytes.clone()),
            ArgumentSpec::Lds(size) => {
                let fixed = kernel.descriptor.lds_size;
                let start = fixed.saturating_add(self.lds).div_ceil(LDS_ALIGNMENT).saturating_mul(LDS_ALIGNMENT);
                self.lds = (start - fixed).saturating_add(size);
                return Ok(start.to_le_bytes().to_vec());
            }
            ArgumentSpec::Zeros(size) => (size <= room).then(|| vec![0; size as usize]),
            ArgumentSpec::File(ref path) => read_at_most(path, room)?,
        };
        let contents = contents
            .ok_or(Error::Usage(format!("the buffers take more than the limit of {} MiB", MAX_BUFFER_BYTES >> 20)))?;
        self.buffer_bytes += contents.len() as u64;
        memory.map(address, &contents, true);
        Ok(address.to_le_bytes().to_vec())
    }
}

/// A file's contents, unless there are more than `limit` bytes.
pub(super) fn read_at_most(path: &Path, limit: u64) -> Result<Option<Vec<u8>>, Error> {
    let read = || {
        let (file, mut contents) = (File::open(path)?, Vec::new());
        let fits = file.metadata()?.len() <= limit && file.take(limit + 1).read_to_end(&mut contents)? as u64 <= limit;
        Ok(fits.then_some(contents))
    };
    read().map_err(Error::io(path))
}

fn declared_offsets(specs: &[ArgumentSpec], kernel: &Kernel, metadata: &KernelMetadata) -> Result<Vec<u64>, Error> {
    let declared: Vec<&Argument> = metadata.arguments.iter().filter(|argument| !argument.is_hidden()).collect();
    if declared.len() != specs.len() {
        let expected: Vec<String> = declared.iter().map(|argument| describe(argument)).collect();
        let (name, count, given) = (&kernel.name, declared.len(), specs.len());
        return Err(Error::Usage(format!(
            "{name} takes {count} arguments ({}), but {given} were given",
            expected.join(", ")
        )));
    }
    let offset = |(index, (spec, argument)): (usize, (&ArgumentSpec, &Argument))| {
        let is_lds = argument.kind == "dynamic_shared_pointer";
        if spec.size() != u64::from(argument.size) || is_lds != matches!(spec, ArgumentSpec::Lds(_)) {
            return Err(Error::Usage(format!("argument {index} of {} must be {}", kernel.name, describe(argument))));
        }
        Ok(argument.offset.into())
    };
    specs.iter().zip(declared).enumerate().map(offset).collect()
}

fn describe(argument: &Argument) -> String {
    match argument.kind.as_str() {
        "global_buffer" => "a buffer".to_owned(),
        "dynamic_shared_pointer" => "lds:BYTES".to_owned(),
        _ => format!("a value of {} bytes", argument.size),
    }
}

fn packed_offsets(specs: &[ArgumentSpec], kernel: &Kernel) -> Result<Vec<u64>, Error> {
    let mut end = 0u64;
    let offsets = specs.iter().map(|spec| {
        let offset = end.next_multiple_of(1 << spec.size().trailing_zeros().min(3));
        end = offset + spec.size();
        offset
    });
    let (offsets, declared) = (offsets.collect(), u64::from(kernel.descriptor.kernarg_size));
    if declared != 0 && end > declared {
        return Err(Error::Usage(format!(
            "the arguments take {end} bytes, but the descriptor of {} declares {declared}",
            kernel.name
        )));
    }
    Ok(offsets)
}
