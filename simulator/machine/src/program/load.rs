//! Places an object's sections in memory and applies its relocations.
//!
//! A linked object keeps its layout. A relocatable one has its code, its data and its global offset table at three
//! fixed addresses, so that the address of a variable does not depend on how the code was compiled.

use lanefuzz_isa::Target;
use lanefuzz_isa::object::{CodeObject, ReadError, Section, SectionKind, SymbolId, SymbolKind};
use lanefuzz_wave::{StepOptions, scratch_descriptor};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Data, Kernel, Program, Symbol};
use crate::launch::SCRATCH;

/// Why an object cannot be loaded.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum LoadError {
    /// The file is not a sound code object.
    #[error(transparent)]
    Read(#[from] ReadError),
    /// The sections do not fit within [`Program::MAX_BYTES`].
    #[error("section {0} takes the program past the limit of {limit} MiB", limit = Program::MAX_BYTES >> 20)]
    TooLarge(String),
    /// The code refers to an LDS variable that only a linker could place.
    #[error("the LDS variable {0} has no address")]
    UnplacedLds(String),
}

const DATA: u64 = Program::BASE + 2 * Program::MAX_BYTES;
const GOT: u64 = Program::BASE + 4 * Program::MAX_BYTES;
/// Data sections do not share a page of first-touch memory, whose protection they set.
const DATA_ALIGNMENT: u64 = 256;
const SCRATCH_SYMBOLS: [&str; 2] = ["SCRATCH_RSRC_DWORD0", "SCRATCH_RSRC_DWORD1"];

pub(super) fn load(bytes: &[u8], mut options: StepOptions) -> Result<Program, LoadError> {
    let object = CodeObject::read(bytes)?;
    options.has_sram_ecc |= object.needs_sram_ecc;
    let mut loader =
        Loader { addresses: place(&object)?, object: &object, got: FxHashMap::default(), undefined: Vec::new() };
    let is_code = |index: &usize| object.sections[*index].kind == SectionKind::Code;
    let code_address =
        (0..object.sections.len()).filter(is_code).map(|index| loader.addresses[index]).min().unwrap_or(Program::BASE);
    let (mut code, mut data) = (Vec::new(), Vec::new());
    for (index, section) in object.sections.iter().enumerate() {
        let (address, bytes) = (loader.addresses[index], loader.relocated(index)?);
        if section.kind == SectionKind::Code {
            let start = (address - code_address) as usize;
            code.resize(code.len().max(start + bytes.len()), 0);
            code[start..][..bytes.len()].copy_from_slice(&bytes);
        } else if !bytes.is_empty() {
            data.push(Data { address, bytes, writable: section.kind == SectionKind::Writable });
        }
    }
    data.extend(loader.got());
    let mut symbols = loader.symbols();
    Ok(Program {
        processor: object.processor,
        version: object.version,
        options,
        allows_xnack: object.allows_xnack,
        is_compiled: object.has_notes,
        code_address,
        functions: order_functions(&mut symbols, code_address + code.len() as u64),
        bytes: code,
        data,
        symbols,
        kernels: loader.kernels()?,
        undefined: loader.undefined,
        decoded: Default::default(),
    })
}

/// The address of each section.
fn place(object: &CodeObject<'_>) -> Result<Vec<u64>, LoadError> {
    let (mut ends, mut total) = ([0u64; 2], 0u64);
    let mut place = |section: &Section<'_>| {
        let is_data = section.kind != SectionKind::Code;
        let end = &mut ends[usize::from(is_data)];
        let (base, start) = match (object.is_linked, is_data) {
            (true, _) => (Program::BASE, section.address),
            (false, true) => (DATA, end.checked_next_multiple_of(section.align.max(DATA_ALIGNMENT))?),
            (false, false) => (Program::BASE, end.checked_next_multiple_of(section.align.max(4))?),
        };
        (*end, total) = (start.checked_add(section.size)?, total.checked_add(section.size)?);
        (*end <= Program::MAX_BYTES && total <= 2 * Program::MAX_BYTES).then(|| base + start)
    };
    object
        .sections
        .iter()
        .map(|section| place(section).ok_or_else(|| LoadError::TooLarge(section.name.to_owned())))
        .collect()
}

struct Loader<'a> {
    object: &'a CodeObject<'a>,
    addresses: Vec<u64>,
    /// The slot of each address in the global offset table.
    got: FxHashMap<u64, usize>,
    undefined: Vec<(u64, String)>,
}

impl Loader<'_> {
    fn address(&mut self, id: SymbolId) -> Result<u64, LoadError> {
        let symbol = &self.object.symbols[id.0];
        Ok(match (symbol.section, symbol.kind) {
            (Some(section), _) => self.addresses[section.0] + symbol.offset,
            (None, SymbolKind::Absolute) => symbol.offset,
            // Mesa fills these in with the start of the scratch descriptor.
            (None, _) if let Some(dword) = SCRATCH_SYMBOLS.iter().position(|&name| name == symbol.name) => {
                scratch_descriptor(SCRATCH, self.object.processor.into())[dword].into()
            }
            (None, SymbolKind::Lds) => return Err(LoadError::UnplacedLds(symbol.name.to_owned())),
            (None, _) => {
                let address = Program::undefined_address(symbol.name);
                if self.undefined.iter().all(|known| known.0 != address) {
                    self.undefined.push((address, symbol.name.to_owned()));
                }
                address
            }
        })
    }

    fn relocated(&mut self, index: usize) -> Result<Vec<u8>, LoadError> {
        let section = &self.object.sections[index];
        let mut bytes = section.bytes.to_vec();
        // Zeros are no code, and decoding them would take memory in proportion to a size that the file only claims.
        if section.kind != SectionKind::Code {
            bytes.resize(section.size as usize, 0);
        }
        for relocation in &section.relocations {
            let mut target = relocation.symbol.map_or(Ok(Program::BASE), |symbol| self.address(symbol))?;
            if relocation.kind.uses_got() {
                let next = self.got.len();
                target = GOT + 8 * *self.got.entry(target).or_insert(next) as u64;
            }
            let value = relocation.kind.value(target, relocation.addend, self.addresses[index] + relocation.offset);
            let size = relocation.kind.size();
            bytes[relocation.offset as usize..][..size].copy_from_slice(&value.to_le_bytes()[..size]);
        }
        Ok(bytes)
    }

    fn got(&self) -> Option<Data> {
        let mut entries = vec![[0; 8]; self.got.len()];
        self.got.iter().for_each(|(address, &slot)| entries[slot] = address.to_le_bytes());
        (!entries.is_empty()).then(|| Data { address: GOT, bytes: entries.into_flattened(), writable: false })
    }

    fn symbols(&self) -> Vec<Symbol> {
        let kernels: FxHashSet<usize> = self.object.kernels.iter().map(|kernel| kernel.code.0).collect();
        let named = self.object.symbols.iter().enumerate().filter(|(_, symbol)| symbol.kind != SymbolKind::Section);
        let defined = named.filter_map(|(index, symbol)| {
            let section = symbol.section?.0;
            let is_entry = symbol.kind == SymbolKind::Function || kernels.contains(&index);
            let is_function = is_entry && self.object.sections[section].kind == SectionKind::Code;
            let address = self.addresses[section] + symbol.offset;
            Some(Symbol {
                name: symbol.name.to_owned(),
                address,
                size: symbol.size,
                is_function,
                is_global: symbol.is_global,
            })
        });
        defined.collect()
    }

    fn kernels(&mut self) -> Result<Vec<Kernel>, LoadError> {
        let kernels = self.object.kernels.iter().map(|kernel| {
            let target = Target { processor: self.object.processor, wave: kernel.descriptor.wave };
            Ok(Kernel {
                name: kernel.name.to_owned(),
                address: self.address(kernel.code)?,
                target,
                descriptor: kernel.descriptor,
            })
        });
        kernels.collect()
    }
}

/// The functions by address, one for each. Those without a size get one.
fn order_functions(symbols: &mut [Symbol], mut end: u64) -> Vec<usize> {
    let mut functions: Vec<usize> = (0..symbols.len()).filter(|&index| symbols[index].is_function).collect();
    // An empty function shares its address with the next.
    functions.sort_by_key(|&index| (symbols[index].address, symbols[index].size == 0));
    functions.dedup_by_key(|index| symbols[*index].address);
    for &index in functions.iter().rev() {
        let function = &mut symbols[index];
        if function.size == 0 {
            function.size = end.saturating_sub(function.address);
        }
        end = function.address;
    }
    functions
}
