//! A kernel's arguments and the shape of its launch, as a command line spells them.

use crate::error::{Error, Result};
use crate::oracle::Argument;
use crate::text::read_at_most;
use std::path::PathBuf;
use std::str::FromStr;

/// One `--arg`, such as `file:x.bin`, `zeros:4096` or `u32:7`.
#[derive(Clone, Debug)]
pub struct ArgumentSpec(pub(super) Spec);

#[derive(Clone, Debug)]
pub(super) enum Spec {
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
            "file" => Some(Spec::File(text.into())),
            "zeros" => integer(text).map(Spec::Zeros),
            "lds" => integer(text).map(Spec::Lds),
            "hex" => hex::decode(text).ok().filter(|bytes| !bytes.is_empty()).map(Spec::Value),
            "u8" => integer(text).map(u8::to_le_bytes).map(Spec::value),
            "u16" => integer(text).map(u16::to_le_bytes).map(Spec::value),
            "u32" => integer(text).map(u32::to_le_bytes).map(Spec::value),
            "u64" => integer(text).map(u64::to_le_bytes).map(Spec::value),
            "i8" => integer(text).map(i8::to_le_bytes).map(Spec::value),
            "i16" => integer(text).map(i16::to_le_bytes).map(Spec::value),
            "i32" => integer(text).map(i32::to_le_bytes).map(Spec::value),
            "i64" => integer(text).map(i64::to_le_bytes).map(Spec::value),
            "f16" => text.parse().ok().map(half::f16::to_le_bytes).map(Spec::value),
            "f32" => text.parse().ok().map(f32::to_le_bytes).map(Spec::value),
            "f64" => text.parse().ok().map(f64::to_le_bytes).map(Spec::value),
            _ => return Err(format!("unknown kind `{kind}`; the kinds are {KINDS}")),
        };
        parsed.map(ArgumentSpec).ok_or(format!("`{text}` is not a value for `{kind}`"))
    }
}

impl Spec {
    fn value<const N: usize>(bytes: [u8; N]) -> Spec {
        Spec::Value(bytes.to_vec())
    }
}

impl ArgumentSpec {
    /// The arguments, with their files read. All their buffers together may have `limit` bytes.
    pub fn load_all(specs: &[ArgumentSpec], limit: u64) -> Result<Vec<Argument>> {
        let too_large = || Error::Usage(format!("the buffers take more than the limit of {} MiB", limit >> 20));
        let mut room = limit;
        let mut arguments = Vec::new();
        for ArgumentSpec(spec) in specs {
            let argument = match spec {
                Spec::File(path) => Argument::Buffer(read_at_most(path, room)?.ok_or_else(too_large)?),
                Spec::Zeros(size) if *size > room => return Err(too_large()),
                Spec::Zeros(size) => Argument::Buffer(vec![0; *size as usize]),
                Spec::Lds(size) => Argument::Lds(*size),
                Spec::Value(bytes) => Argument::Value(bytes.clone()),
            };
            room -= argument.contents().map_or(0, |contents| contents.len() as u64);
            arguments.push(argument);
        }
        Ok(arguments)
    }
}

pub(super) fn integer<T: TryFrom<i128>>(text: &str) -> Option<T> {
    let (sign, digits) = text.strip_prefix('-').map_or((1, text), |digits| (-1, digits));
    let magnitude = digits.strip_prefix("0x").map_or_else(|| digits.parse(), |digits| u64::from_str_radix(digits, 16));
    T::try_from(sign * i128::from(magnitude.ok()?)).ok()
}

/// The size of a grid or a workgroup: `X`, `X,Y` or `X,Y,Z`.
pub fn parse_shape(text: &str) -> Result<[u32; 3], String> {
    let mut shape = [1; 3];
    for (axis, size) in text.split([',', 'x']).enumerate() {
        let size = size
            .trim()
            .parse()
            .ok()
            .filter(|&size| size > 0)
            .ok_or(format!("`{size}` is not a count from 1 to {}", u32::MAX))?;
        *shape.get_mut(axis).ok_or("there are at most three dimensions")? = size;
    }
    Ok(shape)
}
