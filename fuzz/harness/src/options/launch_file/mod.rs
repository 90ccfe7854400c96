//! A launch that a TOML file describes. docs/launches.md has the format.

mod buffers;
mod npy;
mod schema;
mod starter;

use super::MAX_WORK_ITEMS;
use super::argument::{ArgumentSpec, Spec, integer};
use crate::error::{Error, Result};
use crate::oracle::{Argument, Launch};
use crate::text;
use lanefuzz_machine::Arguments;
use schema::{Document, Value, Version};
use std::ops::Range;
use std::path::Path;
use toml::Spanned;

const VERSION: u32 = 1;
/// Large arrays belong in files of their own.
const MAX_FILE_BYTES: u64 = 1 << 22;
/// Buffers lie 64 GiB apart, and there is room for some more than this.
const MAX_BUFFERS: usize = 1000;

/// What a launch file says.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct LaunchFile {
    /// The launch, with its buffers filled.
    pub launch: Launch,
    /// The kernel, if it names one.
    pub kernel: Option<String>,
    /// The bytes of dynamic LDS, if it gives them.
    pub lds: Option<u32>,
    /// The name and the address of each buffer.
    pub buffers: Vec<(String, u64)>,
}

struct Reader<'a> {
    path: &'a Path,
    text: &'a str,
    /// The names of the buffers, in the order of their addresses.
    names: Vec<String>,
    /// The most bytes that all buffers together may have, and how many of them are left.
    limit: u64,
    room: u64,
}

/// A value in memory.
struct Laid {
    bytes: Vec<u8>,
    align: usize,
}

impl LaunchFile {
    /// Reads the file, and those that it names, which are relative to it. The buffers may have `limit` bytes in all.
    pub fn read(path: &Path, limit: u64) -> Result<LaunchFile> {
        let too_large =
            format!("{}: the file is larger than the limit of {} MiB", path.display(), MAX_FILE_BYTES >> 20);
        let text = text::decode(&text::read_at_most(path, MAX_FILE_BYTES)?.ok_or(Error::Input(too_large))?);
        Reader { path, text: &text, names: Vec::new(), limit, room: limit }.read()
    }
}

impl Reader<'_> {
    fn read(mut self) -> Result<LaunchFile> {
        // A later version may have keys that this one would only call unknown.
        let Version { version } = self.parse()?;
        if *version.get_ref() != VERSION {
            return Err(self.error(version.span(), format!("version {} needs a later lanefuzz", version.get_ref())));
        }
        let document: Document = self.parse()?;
        if let Some((name, _)) = document.buffers.iter().nth(MAX_BUFFERS) {
            return Err(self.error(name.span(), format!("there are more than the limit of {MAX_BUFFERS} buffers")));
        }
        self.names = document.buffers.keys().map(|name| name.get_ref().clone()).collect();

        let mut launch = Launch::new(document.grid.0, document.block.get_ref().0);
        if launch.block.iter().map(|&size| u128::from(size)).product::<u128>() > MAX_WORK_ITEMS {
            return Err(
                self.error(document.block.span(), format!("a workgroup has at most {MAX_WORK_ITEMS} work-items"))
            );
        }
        for (number, (name, buffer)) in document.buffers.iter().enumerate() {
            let address = Arguments::buffer_address(number);
            let (contents, element) = self.contents(name, buffer)?;
            launch.expected.extend(self.expectation(name, buffer, (address, contents.len(), element))?);
            launch.buffers.push((address, contents));
        }

        launch.places.push(self.place(document.args.as_ref().map_or(0..0, Spanned::span)));
        for value in document.args.iter().flat_map(Spanned::get_ref) {
            launch.places.push(self.place(value.span()));
            launch.arguments.push(self.argument(value)?);
        }
        let buffers = self.names.into_iter().zip((0..).map(Arguments::buffer_address)).collect();
        Ok(LaunchFile { launch, kernel: document.kernel, lds: document.lds, buffers })
    }

    fn parse<T: serde::de::DeserializeOwned>(&self) -> Result<T> {
        toml::from_str(self.text).map_err(|error| self.error(error.span().unwrap_or(0..0), error.message()))
    }

    fn place(&self, span: Range<usize>) -> String {
        let line = 1 + self.text.bytes().take(span.start).filter(|&byte| byte == b'\n').count();
        format!("{}:{line}", self.path.display())
    }

    fn error(&self, span: Range<usize>, cause: impl std::fmt::Display) -> Error {
        Error::Input(format!("{}: {cause}", self.place(span)))
    }

    fn argument(&self, value: &Spanned<Value>) -> Result<Argument> {
        if let Value::Word(word) = value.get_ref()
            && let Ok(ArgumentSpec(Spec::Lds(size))) = word.parse()
        {
            return Ok(Argument::Lds(size));
        }
        Ok(Argument::Value(self.laid(value)?.bytes))
    }

    fn laid(&self, value: &Spanned<Value>) -> Result<Laid> {
        let error = |cause: String| self.error(value.span(), cause);
        let bytes = match value.get_ref() {
            Value::Struct(fields) => return self.laid_struct(fields),
            Value::Word(word) if word.starts_with('@') => {
                self.pointer(&word[1..]).map_err(error)?.to_le_bytes().to_vec()
            }
            Value::Word(word) => match word.parse::<ArgumentSpec>().map_err(error)?.0 {
                // Bytes that are spelled out go just where they stand.
                Spec::Value(bytes) if word.starts_with("hex:") => return Ok(Laid { bytes, align: 1 }),
                Spec::Value(bytes) => bytes,
                Spec::Lds(_) => return Err(error("only an argument itself can point to dynamic LDS".into())),
                Spec::File(_) | Spec::Zeros(_) => {
                    return Err(error("describe a buffer under [buffers.NAME], and write \"@NAME\" here".into()));
                }
            },
        };
        Ok(Laid { align: bytes.len(), bytes })
    }

    /// The fields as C lays them out.
    fn laid_struct(&self, fields: &[Spanned<Value>]) -> Result<Laid> {
        let mut whole = Laid { bytes: Vec::new(), align: 1 };
        for field in fields {
            let Laid { bytes, align } = self.laid(field)?;
            whole.bytes.resize(whole.bytes.len().next_multiple_of(align), 0);
            whole.bytes.extend(bytes);
            whole.align = whole.align.max(align);
        }
        whole.bytes.resize(whole.bytes.len().next_multiple_of(whole.align), 0);
        Ok(whole)
    }

    /// The address that `NAME` or `NAME+BYTES` stands for.
    fn pointer(&self, text: &str) -> Result<u64, String> {
        let (name, offset) = text.split_once('+').unwrap_or((text, "0"));
        let offset: u32 = integer(offset.trim()).ok_or(format!("`{offset}` is not a count of bytes"))?;
        let number = self.names.iter().position(|known| known == name.trim());
        let number = number.ok_or(format!("there is no [buffers.{name}]"))?;
        Ok(Arguments::buffer_address(number) + u64::from(offset))
    }
}
