//! What compilers really write: code objects, bundles, fat objects, libraries, archives, and Triton's folders.

mod bundle;
mod extent;
mod lines;
mod names;
mod triton;
mod walk;

pub(crate) use lines::source_lines;
pub(crate) use names::{is_named, readable, template};
pub(crate) use triton::TritonKernel;

use crate::error::{Error, Result};
use crate::text;
use extent::Extent;
use lanefuzz_isa::Processor;
use lanefuzz_isa::object::{CodeObject, SymbolKind};
use lanefuzz_machine::Program;
use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};
use walk::{Image, Kind};

/// Room for a program's code and data, and for debug information.
const MAX_OBJECT_BYTES: u64 = 4 * Program::MAX_BYTES;
/// A library has thousands of kernels, and a message names this many.
const MAX_LISTED: usize = 12;

/// What [`Piece::Other`] calls the code that `-fgpu-rdc` leaves for the linker.
pub(crate) const BITCODE: &str = "bitcode";

/// The code of one source file for one processor.
pub(crate) enum Piece<'a> {
    /// With what reads it.
    Code(Processor, &'a dyn Fn() -> Result<Vec<u8>>),
    /// For the processor of this name, which the simulator lacks.
    Other(String),
}

/// A file with device code in it.
#[derive(Clone, Debug)]
pub(crate) struct Binary {
    path: PathBuf,
    contents: Extent,
}

impl Binary {
    pub(crate) fn open(path: &Path) -> Result<Binary> {
        if path.is_file() {
            let contents = std::fs::File::open(path).and_then(Extent::of_file).map_err(Error::file(path))?;
            return Ok(Binary { path: path.to_owned(), contents });
        }
        // A pipe can be read only once.
        Ok(Binary::of_bytes(path, read_whole(path)?))
    }

    pub(crate) fn of_bytes(path: &Path, bytes: Vec<u8>) -> Binary {
        Binary { path: path.to_owned(), contents: Extent::of_bytes(bytes) }
    }

    /// Whether the file starts as an object, a bundle or an archive does.
    pub(crate) fn is_at(path: &Path) -> bool {
        let magics = [
            &object::elf::ELFMAG[..],
            &object::archive::MAGIC,
            bundle::BUNDLE,
            bundle::COMPRESSED,
            bundle::OFFLOAD_BINARY,
        ];
        let head = || Binary::open(path).ok()?.contents.head(bundle::BUNDLE.len() as u64).ok();
        path.is_file() && head().is_some_and(|head| magics.iter().any(|magic| head.starts_with(magic)))
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    fn walk(&self, mut visit: impl FnMut(Image) -> io::Result<()>) -> Result<()> {
        match walk::walk(&self.contents, &mut visit) {
            Ok(true) => Ok(()),
            Ok(false) => Err(self.error("not an ELF file, a bundle or an archive")),
            Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => Err(self.error("the file is cut short")),
            Err(error) => Err(self.error(error)),
        }
    }

    /// Calls `visit` with each piece, in the order of the file. Only what it asks for is read.
    pub(crate) fn each_piece(&self, mut visit: impl FnMut(Piece)) -> Result<()> {
        self.walk(|Image { kind, extent }| {
            let read = || match extent.size() {
                ..=MAX_OBJECT_BYTES => extent.to_vec().map_err(|error| Error::Input(error.to_string())),
                _ => Err(Error::Input(too_large())),
            };
            visit(match kind {
                Kind::Code(processor) => Piece::Code(processor, &read),
                Kind::Foreign(name) => Piece::Other(name),
                Kind::Bitcode => Piece::Other(BITCODE.to_owned()),
            });
            Ok(())
        })
    }

    fn error(&self, cause: impl ToString) -> Error {
        in_file(&self.path, cause.to_string())
    }

    /// The processor to take its code for. `asked` must be among those that it has, and `hinted` settles a choice.
    pub(crate) fn processor(&self, asked: Option<Processor>, hinted: Option<Processor>) -> Result<Processor> {
        let mut kinds = Vec::new();
        self.walk(|image| {
            if !kinds.contains(&image.kind) {
                kinds.push(image.kind);
            }
            Ok(())
        })?;

        let known =
            kinds.iter().filter_map(|kind| if let Kind::Code(processor) = kind { Some(*processor) } else { None });
        let known: Vec<Processor> = known.collect();
        let like = |wanted: Processor| {
            let nearest = known.iter().find(|&&processor| processor == wanted);
            nearest.or_else(|| known.iter().find(|processor| processor.base() == wanted.base())).copied()
        };
        let chosen = match (asked, &known[..]) {
            (Some(asked), _) => like(asked),
            (None, [only]) => Some(*only),
            (None, _) => hinted.and_then(like),
        };
        chosen.ok_or_else(|| self.error(lack_of_processor(&kinds, asked)))
    }

    /// The code object for `processor` that defines most of the `functions`. With none named, it must have only one
    /// with kernels.
    pub(crate) fn code(&self, processor: Processor, functions: &[&str]) -> Result<Vec<u8>> {
        let mut best: Option<(usize, Vec<u8>)> = None;
        let mut kernels = BTreeSet::new();
        let mut is_ambiguous = false;
        self.walk(|image| {
            if image.kind != Kind::Code(processor) {
                return Ok(());
            }
            if image.extent.size() > MAX_OBJECT_BYTES {
                return Err(bundle::invalid(too_large()));
            }
            let bytes = image.extent.to_vec()?;
            let object = CodeObject::read(&bytes).map_err(bundle::invalid)?;

            // The same kernels come again for each setting of XNACK.
            let earlier = kernels.len();
            kernels.extend(object.kernels.iter().map(|kernel| kernel.name.to_owned()));
            is_ambiguous |= earlier > 0 && kernels.len() > earlier;
            let score = if functions.is_empty() { object.kernels.len() } else { count_defined(&object, functions) };
            if best.as_ref().is_none_or(|&(most, _)| score > most) {
                best = Some((score, bytes));
            }
            Ok(())
        })?;

        let (score, bytes) = best.ok_or_else(|| self.error(format!("it has no code for {processor}")))?;
        let kernels = listed(kernels.iter().map(String::as_str));
        match functions {
            [] if is_ambiguous => {
                Err(self.error(format!("there are several kernels; choose one with --kernel: {kernels}")))
            }
            [name] if score == 0 => Err(self.error(format!("there is no kernel `{name}`, only: {kernels}"))),
            [_, _, ..] if score == 0 => {
                Err(self.error(format!("it has none of the program's functions, only: {kernels}")))
            }
            _ => Ok(bytes),
        }
    }
}

/// The bytes of a file that has one object, or its assembly.
pub(crate) fn read_whole(path: &Path) -> Result<Vec<u8>> {
    text::read_at_most(path, MAX_OBJECT_BYTES)?.ok_or_else(|| in_file(path, too_large()))
}

fn in_file(path: &Path, cause: String) -> Error {
    Error::Input(format!("{}: {cause}", path.display()))
}

fn too_large() -> String {
    format!("the code object is larger than the limit of {} MiB", MAX_OBJECT_BYTES >> 20)
}

fn count_defined(object: &CodeObject, functions: &[&str]) -> usize {
    let is_code = |symbol: &&lanefuzz_isa::object::Symbol| {
        symbol.section.is_some() && matches!(symbol.kind, SymbolKind::Function | SymbolKind::Label)
    };
    let defined: BTreeSet<&str> = object.symbols.iter().filter(is_code).map(|symbol| symbol.name).collect();
    match functions {
        // Only a user gives a name that is not mangled, and gives only one.
        [wanted] => usize::from(defined.iter().any(|symbol| is_named(symbol, wanted))),
        _ => functions.iter().filter(|function| defined.contains(*function)).count(),
    }
}

/// The first few of these symbols, as a user would write them.
pub(crate) fn listed<'a>(symbols: impl ExactSizeIterator<Item = &'a str>) -> String {
    let more = symbols.len().saturating_sub(MAX_LISTED);
    let names = symbols.take(MAX_LISTED).map(readable).collect::<Vec<_>>().join(", ");
    if more > 0 { format!("{names} and {more} more") } else { names }
}

fn lack_of_processor(kinds: &[Kind], asked: Option<Processor>) -> String {
    let name = |kind: &Kind| match kind {
        Kind::Code(processor) => Some(processor.to_string()),
        Kind::Foreign(name) => Some(format!("{name} (a processor that is not supported)")),
        Kind::Bitcode => None,
    };
    let names = kinds.iter().filter_map(name).collect::<Vec<_>>().join(", ");
    match asked {
        _ if kinds.is_empty() => "not an AMD GPU code object, and none is bundled in it".to_owned(),
        _ if names.is_empty() => "its device code is bitcode, as -fgpu-rdc leaves it; give the linked file".to_owned(),
        Some(asked) => format!("it has no code for {asked}, only for {names}"),
        None if kinds.iter().any(|kind| matches!(kind, Kind::Code(_))) => {
            format!("it has code for several processors; choose one with --target: {names}")
        }
        None => format!("it has code only for {names}"),
    }
}
