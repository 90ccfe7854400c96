//! A loaded code object.

mod banks;
mod code;
mod export;
mod footprint;
mod load;
mod prepare;
mod traits;

pub(crate) use code::{Callee, Code, Control, Extents, Flow, Listing};
pub(crate) use footprint::{Class, Counter, Footprint, Scalars, Span, first_scalar, scalars};
pub use load::LoadError;
pub(crate) use prepare::{allocated_registers, extents};
pub(crate) use traits::Traits;

use std::hash::Hasher;
use std::ops::Range;
use std::sync::OnceLock;

use lanefuzz_isa::object::KernelDescriptor;
use lanefuzz_isa::{DecodeError, Inst, Processor, RegSet, Target, VgprBanks, WaveSize, decode};
use lanefuzz_wave::{Memory, Site, Step, StepOptions, Unsupported};

use crate::outcome::{Location, Position};
use banks::{banks_after, in_banks, starts_afresh};

/// A code object, placed in memory and relocated. Its code is decoded once, when it first runs.
#[derive(Debug)]
pub struct Program {
    processor: Processor,
    version: u8,
    options: StepOptions,
    pub(crate) allows_xnack: bool,
    is_compiled: bool,
    pub(crate) code_address: u64,
    /// All code sections, with zeros between them.
    bytes: Vec<u8>,
    data: Vec<Data>,
    symbols: Vec<Symbol>,
    /// The indexes in `symbols` of the functions, by address.
    functions: Vec<usize>,
    undefined: Vec<(u64, String)>,
    kernels: Vec<Kernel>,
    decoded: [OnceLock<Code>; 2],
}

#[derive(Debug)]
struct Data {
    address: u64,
    bytes: Vec<u8>,
    writable: bool,
}

/// A symbol that the object defines.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Symbol {
    /// The name.
    pub name: String,
    /// The address in a run.
    pub address: u64,
    /// The size. A function that states none reaches to the next.
    pub size: u64,
    /// Whether it names a function or a kernel.
    pub is_function: bool,
    /// Whether other objects can refer to it.
    pub is_global: bool,
}

/// A kernel of a [`Program`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Kernel {
    /// The name.
    pub name: String,
    /// The address of its code.
    pub address: u64,
    /// The processor, and the wave size from the descriptor.
    pub target: Target,
    /// How to launch it.
    pub descriptor: KernelDescriptor,
}

impl Program {
    /// Where a linked object, or a relocatable one's code, is placed.
    pub(crate) const BASE: u64 = 0x7e00_1000_0000;
    /// The return address of a call from outside.
    pub(crate) const CALLER: u64 = 0x7e00_0ca1_1e40;
    /// The most bytes of code, and of data, that a program may have.
    pub const MAX_BYTES: u64 = 1 << 26;

    /// Loads a relocatable or linked object.
    pub fn load(bytes: &[u8]) -> Result<Self, LoadError> {
        Self::load_with(bytes, StepOptions::default())
    }

    /// Like [`Program::load`], and chooses how instructions are prepared.
    pub fn load_with(bytes: &[u8], options: StepOptions) -> Result<Self, LoadError> {
        load::load(bytes, options)
    }

    /// The address that any program gives a symbol that it only declares. Each has 16 MiB to itself.
    pub fn undefined_address(name: &str) -> u64 {
        let mut hasher = rustc_hash::FxHasher::default();
        hasher.write(name.as_bytes());
        0x6000_0000_0000 + ((hasher.finish() % (1 << 20)) << 24)
    }

    /// The processor that the object is for.
    pub fn processor(&self) -> Processor {
        self.processor
    }

    /// The version of the code object format, which decides the hidden kernel arguments.
    pub fn code_object_version(&self) -> u32 {
        self.version.into()
    }

    /// Whether a compiler seems to have written it, and no person.
    pub fn is_compiled(&self) -> bool {
        self.is_compiled
    }

    /// The kernels.
    pub fn kernels(&self) -> &[Kernel] {
        &self.kernels
    }

    /// The kernel with this name.
    pub fn kernel(&self, name: &str) -> Option<&Kernel> {
        self.kernels.iter().find(|kernel| kernel.name == name)
    }

    /// The names that the object uses and does not define.
    pub fn undefined_symbols(&self) -> impl Iterator<Item = &str> {
        self.undefined.iter().map(|(_, name)| name.as_str())
    }

    /// The symbols that the object defines, local labels among them.
    pub fn symbols(&self) -> &[Symbol] {
        &self.symbols
    }

    /// The defined symbol with this name.
    pub fn symbol(&self, name: &str) -> Option<&Symbol> {
        self.symbols.iter().find(|symbol| symbol.name == name)
    }

    /// An address in the code, as a disassembler shows it.
    pub fn file_address(&self, address: u64) -> u64 {
        address.wrapping_sub(Self::BASE)
    }

    /// The function that holds an address.
    pub fn function_at(&self, address: u64) -> Option<&Symbol> {
        let after = self.functions.partition_point(|&index| self.symbols[index].address <= address);
        let function = &self.symbols[*self.functions[..after].last()?];
        (address - function.address < function.size).then_some(function)
    }

    /// A function's instructions with their addresses, leaving out any that cannot be decoded.
    ///
    /// Each is in the VGPR banks that those above it set, and in the first bank again after a call or a jump.
    pub fn instructions(&self, function: &Symbol, wave: WaveSize) -> impl Iterator<Item = (u64, Inst)> + use<'_> {
        let (mut offsets, target) = (self.offsets(function), Target { processor: self.processor, wave });
        let mut banks = VgprBanks::FIRST;
        let decoded = std::iter::from_fn(move || {
            let offset = offsets.clone().next()?;
            let decoded = self.decode(offset, banks, target).ok();
            offsets.start += decoded.map_or(4, |(_, size)| size);
            banks = match &decoded {
                Some((inst, _)) if !starts_afresh(inst.op()) => banks_after(inst, banks, target).unwrap_or(banks),
                _ => VgprBanks::FIRST,
            };
            Some(decoded.map(|(inst, _)| (self.code_address + u64::from(offset), inst)))
        });
        decoded.flatten()
    }

    /// The machine code of a function.
    pub fn bytes_of(&self, function: &Symbol) -> &[u8] {
        let Range { start, end } = self.offsets(function);
        &self.bytes[start as usize..end as usize]
    }

    /// The functions and kernels in order of their addresses, one for each address.
    pub fn functions(&self) -> impl ExactSizeIterator<Item = &Symbol> {
        self.functions.iter().map(|&index| &self.symbols[index])
    }

    /// The pointer that is at `address` before any run, if that is in the data or the global offset table.
    pub fn pointer_at(&self, address: u64) -> Option<u64> {
        let bytes_in =
            |data: &Data| data.bytes.get(address.checked_sub(data.address)? as usize..)?.first_chunk().copied();
        self.data.iter().find_map(bytes_in).map(u64::from_le_bytes)
    }

    /// The vector registers that any instruction has as a destination.
    pub fn written_vectors(&self, wave: WaveSize) -> RegSet {
        let spans = self.code(wave).instructions.iter().flat_map(|instruction| instruction.footprint.vector_writes);
        spans.filter_map(footprint::Span::whole).collect()
    }

    /// Maps the data sections and the global offset table, as they are before any run.
    pub fn map_data(&self, memory: &mut Memory) {
        self.data.iter().for_each(|data| memory.map(data.address, &data.bytes, data.writable));
    }

    pub(crate) fn code(&self, wave: WaveSize) -> &Code {
        self.decoded[wave as usize]
            .get_or_init(|| Code::new(self, Target { processor: self.processor, wave }, self.options))
    }

    pub(crate) fn code_size(&self) -> usize {
        self.bytes.len()
    }

    pub(crate) fn undefined_at(&self, address: u64) -> Option<&str> {
        self.undefined.iter().find(|undefined| undefined.0 == address).map(|undefined| undefined.1.as_str())
    }

    pub(crate) fn offsets(&self, function: &Symbol) -> Range<u32> {
        let offset = |address: u64| address.saturating_sub(self.code_address).min(self.bytes.len() as u64) as u32;
        offset(function.address)..offset(function.address.saturating_add(function.size))
    }

    pub(crate) fn address(&self, code: &Code, position: Position) -> u64 {
        self.code_address + u64::from(code[position].offset)
    }

    /// The instruction at `position`, in the banks that are predicted there.
    pub(crate) fn inst(&self, code: &Code, position: Position) -> Result<Inst, DecodeError> {
        self.decode(code[position].offset, code[position].banks, code.target).map(|(inst, _)| inst)
    }

    pub(crate) fn step(&self, inst: &Inst, target: Target) -> Result<Step, Unsupported> {
        Step::with_options(inst, target, self.options, Site::default())
    }

    pub(crate) fn decode(&self, offset: u32, banks: VgprBanks, target: Target) -> Result<(Inst, u32), DecodeError> {
        let file_address = self.file_address(self.code_address + u64::from(offset));
        decode(&self.bytes[offset as usize..], target, file_address)
            .map(|(inst, size)| (in_banks(inst, banks), size as u32))
    }

    /// Cuts the code at the start of each function. Each stretch is decoded by itself, so that data or an unknown
    /// instruction cannot hide an entry.
    fn stretches(&self) -> impl Iterator<Item = Range<u32>> {
        let starts = self.functions.iter().map(|&index| self.offsets(&self.symbols[index]).start);
        let ends = starts.chain([self.bytes.len() as u32]);
        ends.scan(0, |start, end| Some(std::mem::replace(start, end)..end))
    }

    pub(crate) fn locate(&self, code: &Code, position: Position) -> Location {
        let address = self.address(code, position);
        let text = match self.inst(code, position) {
            Ok(inst) => inst.display(code.target).to_string(),
            Err(DecodeError::Unknown { name, .. }) => name,
            Err(_) => "(end of code)".to_owned(),
        };
        let function = self.function_at(address).map(|function| function.name.clone());
        Location { function, address, file_address: self.file_address(address), text }
    }

    /// Why the instruction at `position` cannot run.
    pub(crate) fn refusal(&self, code: &Code, position: Position) -> String {
        let refused = self.inst(code, position).ok().and_then(|inst| self.step(&inst, code.target).err());
        refused.map_or("it is not in the opcode table".to_owned(), |unsupported| unsupported.to_string())
    }
}
