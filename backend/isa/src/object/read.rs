//! Reads a code object, relocatable or linked.
//!
//! Leaves: every symbol and relocation within the bounds of its section, so that a loader can index without checks.

use object::elf::{self, FileHeader64, SectionHeader64};
use object::read::elf::{FileHeader, Rela, SectionHeader, SectionTable, Sym, SymbolTable};
use object::{LittleEndian as Le, SectionIndex};
use rustc_hash::{FxHashMap, FxHashSet};

use super::metadata::Metadata;
use super::{DESCRIPTOR_SUFFIX, KernelDescriptor, KernelMetadata, METADATA_NOTE, RelocationKind};
use crate::Processor;
use crate::processor::unsupported_by_machine;

type Header = FileHeader64<Le>;

/// Why bytes are not a code object that can be read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ReadError {
    /// The file does not start as ELF does.
    #[error("not an ELF file")]
    NotElf,
    /// The file is ELF for another machine.
    #[error("not an AMD GPU code object")]
    NotAmdGpu,
    /// The processor is not one of [`Processor::all`].
    #[error("the object is for the processor {}, which is not supported", unsupported_by_machine(*.0))]
    UnknownProcessor(u8),
    /// The file is truncated or contradicts itself.
    #[error("corrupt code object: {0}")]
    Corrupt(String),
}

impl From<object::read::Error> for ReadError {
    fn from(error: object::read::Error) -> Self {
        Self::Corrupt(error.to_string())
    }
}

fn corrupt(cause: impl Into<String>) -> ReadError {
    ReadError::Corrupt(cause.into())
}

/// The position of a section in [`CodeObject::sections`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SectionId(pub usize);

/// The position of a symbol in [`CodeObject::symbols`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SymbolId(pub usize);

/// What a section holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SectionKind {
    /// Instructions.
    Code,
    /// Constant data.
    ReadOnly,
    /// Data that can be written.
    Writable,
}

/// A section that is loaded.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Section<'data> {
    /// The name.
    pub name: &'data str,
    /// What it holds.
    pub kind: SectionKind,
    /// In a linked object, its distance from the load address. Otherwise zero.
    pub address: u64,
    /// The alignment: a power of two.
    pub align: u64,
    /// The size, which exceeds that of `bytes` for a section of zeros. Nothing bounds it then.
    pub size: u64,
    /// The contents.
    pub bytes: &'data [u8],
    /// The places in it to patch.
    pub relocations: Vec<Relocation>,
}

/// What a symbol names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SymbolKind {
    /// A function or a kernel.
    Function,
    /// Data.
    Data,
    /// The start of a section.
    Section,
    /// A label, or a symbol of unstated kind.
    Label,
    /// A number, which is its `offset`.
    Absolute,
    /// An LDS variable that is still to be placed. Its `offset` is its alignment.
    Lds,
}

/// A symbol.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Symbol<'data> {
    /// The name.
    pub name: &'data str,
    /// What it names.
    pub kind: SymbolKind,
    /// Its section. It has none if it is undefined, absolute or in LDS.
    pub section: Option<SectionId>,
    /// Its offset in that section.
    pub offset: u64,
    /// Its size, or zero.
    pub size: u64,
    /// Whether other objects can refer to it.
    pub is_global: bool,
}

/// A place to patch with an address.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Relocation {
    /// The offset of the place in its section.
    pub offset: u64,
    /// How to patch it.
    pub kind: RelocationKind,
    /// The symbol whose address goes there. Without one, it is the load address.
    pub symbol: Option<SymbolId>,
    /// What to add to that address.
    pub addend: i64,
}

/// A kernel.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Kernel<'data> {
    /// The name.
    pub name: &'data str,
    /// The symbol of its code, which is defined in a code section.
    pub code: SymbolId,
    /// How to launch it.
    pub descriptor: KernelDescriptor,
}

/// A code object, which borrows the bytes of its file.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct CodeObject<'data> {
    /// The processor that it is for.
    pub processor: Processor,
    /// The version of the code object format: 4, 5 or 6 from the releases that matter here.
    pub version: u8,
    /// Whether a linker has placed the sections.
    pub is_linked: bool,
    /// Whether it may run with XNACK, under which the hardware repeats memory instructions after a page fault.
    pub allows_xnack: bool,
    /// Whether it was compiled only for processors with SRAM ECC on.
    pub needs_sram_ecc: bool,
    /// The sections to load.
    pub sections: Vec<Section<'data>>,
    /// The symbols, local labels among them.
    pub symbols: Vec<Symbol<'data>>,
    /// The kernels.
    pub kernels: Vec<Kernel<'data>>,
    /// Whether it has an ELF note. Every compiler writes one, and assembly that a person wrote seldom has any.
    pub has_notes: bool,
    metadata: Option<&'data [u8]>,
}

impl<'data> CodeObject<'data> {
    /// Reads an ELF file.
    pub fn read(data: &'data [u8]) -> Result<Self, ReadError> {
        if !data.starts_with(&elf::ELFMAG) {
            return Err(ReadError::NotElf);
        }
        let header = Header::parse(data)?;
        if header.e_machine(Le) != elf::EM_AMDGPU {
            return Err(ReadError::NotAmdGpu);
        }
        let machine = header.e_flags(Le) as u8;
        // Each feature is absent (0), for either setting (1), off (2) or on (3).
        let feature = |shift: u32| header.e_flags(Le) >> shift & 3;
        let object = Self {
            processor: Processor::from_elf_machine(machine).ok_or(ReadError::UnknownProcessor(machine))?,
            version: header.e_ident().abi_version.saturating_add(2),
            is_linked: header.e_type(Le) != elf::ET_REL,
            allows_xnack: matches!(feature(8), 1 | 3),
            needs_sram_ecc: feature(10) == 3,
            sections: Vec::new(),
            symbols: Vec::new(),
            kernels: Vec::new(),
            has_notes: false,
            metadata: None,
        };
        Reader { data, table: header.sections(Le, data)?, loaded: Vec::new(), symbol_tables: Vec::new(), object }.read()
    }

    /// The metadata of the kernels that have any. It is parsed on each call, because a launch can do without it.
    pub fn metadata(&self) -> Result<Vec<KernelMetadata>, ReadError> {
        let Some(note) = self.metadata else { return Ok(Vec::new()) };
        let mut reader = rmp_serde::Deserializer::from_read_ref(note);
        reader.set_max_depth(16);
        let metadata: Result<Metadata, _> = serde::Deserialize::deserialize(&mut reader);
        Ok(metadata.map_err(|error| corrupt(format!("unreadable metadata: {error}")))?.kernels)
    }
}

struct Reader<'data> {
    data: &'data [u8],
    table: SectionTable<'data, Header>,
    /// What became of each ELF section.
    loaded: Vec<Option<SectionId>>,
    /// Each symbol table's section, and the positions of its symbols.
    symbol_tables: Vec<(SectionIndex, std::ops::Range<usize>)>,
    object: CodeObject<'data>,
}

impl<'data> Reader<'data> {
    fn read(mut self) -> Result<CodeObject<'data>, ReadError> {
        let table = self.table;
        for header in table.iter() {
            let id = self.read_section(header)?;
            self.loaded.push(id);
        }
        for kind in [elf::SHT_SYMTAB, elf::SHT_DYNSYM] {
            self.read_symbols(&table.symbols(Le, self.data, kind)?)?;
        }
        table.iter().try_for_each(|header| self.read_relocations(header))?;
        self.find_kernels()?;
        Ok(self.object)
    }

    fn read_section(&mut self, header: &'data SectionHeader64<Le>) -> Result<Option<SectionId>, ReadError> {
        if let Some(mut notes) = header.notes(Le, self.data)? {
            while let Some(note) = notes.next()? {
                self.object.has_notes = true;
                if (note.name(), note.n_type(Le)) == METADATA_NOTE {
                    self.object.metadata = Some(note.desc());
                }
            }
        }
        let has = |flag: u32| header.sh_flags(Le) & u64::from(flag) != 0;
        if !has(elf::SHF_ALLOC) || !matches!(header.sh_type(Le), elf::SHT_PROGBITS | elf::SHT_NOBITS) {
            return Ok(None);
        }
        let name = text(self.table.section_name(Le, header)?)?;
        let (address, align, size) = (header.sh_addr(Le), header.sh_addralign(Le).max(1), header.sh_size(Le));
        if !align.is_power_of_two() || address.checked_add(size).is_none() {
            return Err(corrupt(format!("section {name} has an impossible address or alignment")));
        }
        let kind = match (has(elf::SHF_EXECINSTR), has(elf::SHF_WRITE)) {
            (true, _) => SectionKind::Code,
            (_, true) => SectionKind::Writable,
            _ => SectionKind::ReadOnly,
        };
        let address = if self.object.is_linked { address } else { 0 };
        let bytes = header.data(Le, self.data)?;
        self.object.sections.push(Section { name, kind, address, align, size, bytes, relocations: Vec::new() });
        Ok(Some(SectionId(self.object.sections.len() - 1)))
    }

    fn read_symbols(&mut self, table: &SymbolTable<'data, Header>) -> Result<(), ReadError> {
        const SHN_AMDGPU_LDS: u16 = 0xff00;
        let first = self.object.symbols.len();
        for symbol in table.iter().skip(1) {
            let name = text(table.symbol_name(Le, symbol)?)?;
            let section = self.loaded.get(usize::from(symbol.st_shndx(Le))).copied().flatten();
            let mut offset = symbol.st_value(Le);
            if let Some(section) = section.map(|id| &self.object.sections[id.0]) {
                let within = offset.checked_sub(section.address).filter(|&offset| offset <= section.size);
                offset = within.ok_or_else(|| corrupt(format!("symbol {name} lies outside {}", section.name)))?;
            }
            let kind = match (symbol.st_shndx(Le), symbol.st_type()) {
                (elf::SHN_ABS, _) => SymbolKind::Absolute,
                (SHN_AMDGPU_LDS, _) => SymbolKind::Lds,
                (_, elf::STT_FUNC) => SymbolKind::Function,
                (_, elf::STT_OBJECT) => SymbolKind::Data,
                (_, elf::STT_SECTION) => SymbolKind::Section,
                _ => SymbolKind::Label,
            };
            let (size, is_global) = (symbol.st_size(Le), symbol.st_bind() != elf::STB_LOCAL);
            self.object.symbols.push(Symbol { name, kind, section, offset, size, is_global });
        }
        self.symbol_tables.push((table.section(), first..self.object.symbols.len()));
        Ok(())
    }

    fn read_relocations(&mut self, header: &'data SectionHeader64<Le>) -> Result<(), ReadError> {
        // Up to release 18, only objects for HSA have addends in their relocations. The others have them in the code.
        let (entries, link): (Vec<_>, _) = match (header.rela(Le, self.data)?, header.rel(Le, self.data)?) {
            (Some((entries, link)), _) => (entries.iter().map(|entry| (*entry, true)).collect(), link),
            (_, Some((entries, link))) => (entries.iter().map(|entry| ((*entry).into(), false)).collect(), link),
            (None, None) => return Ok(()),
        };
        let symbols = self.symbol_tables.iter().find(|table| table.0 == link).map_or(0..0, |table| table.1.clone());
        let patched = self.loaded.get(header.sh_info(Le) as usize).copied().flatten();
        let is_dynamic = header.sh_flags(Le) & u64::from(elf::SHF_ALLOC) != 0;
        let applies = if self.object.is_linked { is_dynamic } else { patched.is_some() };
        if !applies {
            return Ok(());
        }
        for (entry, has_addend) in entries.iter().filter(|(entry, _)| entry.r_type(Le, false) != 0) {
            let number = entry.r_type(Le, false);
            let kind = RelocationKind::from_elf(number).ok_or_else(|| corrupt(format!("relocation type {number}")))?;
            let named =
                |index| symbols.clone().nth(index as usize).ok_or_else(|| corrupt("a relocation has no symbol"));
            let symbol = entry.r_sym(Le, false).checked_sub(1).map(named).transpose()?.map(SymbolId);
            let (section, offset) = self.place(patched, entry.r_offset(Le), kind)?;
            let in_place = || signed(&section.bytes[offset as usize..][..kind.size()]);
            let addend = if *has_addend { entry.r_addend(Le) } else { in_place() };
            section.relocations.push(Relocation { offset, kind, symbol, addend });
        }
        Ok(())
    }

    /// The section and the offset that a relocation patches. A linked object gives an address instead.
    fn place(
        &mut self,
        patched: Option<SectionId>,
        at: u64,
        kind: RelocationKind,
    ) -> Result<(&mut Section<'data>, u64), ReadError> {
        let is_linked = self.object.is_linked;
        let candidates = self.object.sections.iter_mut().enumerate();
        let mut candidates = candidates.filter(|&(index, _)| is_linked || patched == Some(SectionId(index)));
        let found = candidates.find_map(|(_, section)| {
            let offset = at.checked_sub(section.address)?;
            (offset.checked_add(kind.size() as u64)? <= section.bytes.len() as u64).then_some((section, offset))
        });
        found.ok_or_else(|| corrupt(format!("the relocation at {at:#x} lies outside its section")))
    }

    fn find_kernels(&mut self) -> Result<(), ReadError> {
        let CodeObject { processor, sections, symbols, kernels, .. } = &mut self.object;
        let is_code = |symbol: &Symbol| symbol.section.is_some_and(|id| sections[id.0].kind == SectionKind::Code);
        // The first of each name is kept.
        let code = symbols.iter().enumerate().rev().filter(|(_, symbol)| is_code(symbol));
        let code: FxHashMap<&str, usize> = code.map(|(position, symbol)| (symbol.name, position)).collect();
        let mut seen = FxHashSet::default();
        for symbol in symbols.iter() {
            let (Some(name), Some(section)) = (symbol.name.strip_suffix(DESCRIPTOR_SUFFIX), symbol.section) else {
                continue;
            };
            // A linked object has each kernel in both of its symbol tables.
            if symbol.kind != SymbolKind::Data || !seen.insert(name) {
                continue;
            }
            let bytes = sections[section.0].bytes.get(symbol.offset as usize..).and_then(<[u8]>::first_chunk);
            let bytes = bytes.ok_or_else(|| corrupt(format!("the descriptor of {name} is cut short")))?;
            let code = code.get(name).copied();
            let code = SymbolId(code.ok_or_else(|| corrupt(format!("kernel {name} has a descriptor but no code")))?);
            kernels.push(Kernel { name, code, descriptor: KernelDescriptor::from_bytes(bytes, *processor) });
        }
        Ok(())
    }
}

fn text(bytes: &[u8]) -> Result<&str, ReadError> {
    str::from_utf8(bytes).map_err(|_| corrupt("a name is not UTF-8"))
}

/// The number that up to eight bytes spell, lowest first.
fn signed(bytes: &[u8]) -> i64 {
    let mut top = [0; 8];
    top[8 - bytes.len()..].copy_from_slice(bytes);
    i64::from_le_bytes(top) >> (64 - 8 * bytes.len())
}
