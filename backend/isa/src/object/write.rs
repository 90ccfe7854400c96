//! Writes a relocatable code object, in version 5 of the format, or 6 where it must.

use object::write::{self as out, Object};
use object::{
    Architecture, BinaryFormat, Endianness, FileFlags, RelocationFlags, SectionKind, SymbolFlags, SymbolKind,
    SymbolScope, elf,
};

use super::metadata::Metadata;
use super::{DESCRIPTOR_SUFFIX, KernelDescriptor, KernelMetadata, METADATA_NOTE, RelocationKind};
use crate::{Feature, Processor, Target};

const S_NOP: [u8; 4] = 0xbf80_0000_u32.to_le_bytes();

/// Who can refer to a symbol.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Visibility {
    /// Only this object.
    Local,
    /// Any object in the same link. Nothing can replace it, so code may reach it without the GOT.
    #[default]
    Protected,
}

/// A local symbol within a function.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Label {
    /// The name.
    pub name: String,
    /// The offset of its instruction from the start of the function.
    pub offset: u32,
}

/// A place that is to hold a symbol's address. Its bytes are zero until then.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reference {
    /// The offset of the place in its function or data. In code, it is that of a literal.
    pub offset: u32,
    /// How the address goes there.
    pub kind: RelocationKind,
    /// The symbol, which the object need not define.
    pub symbol: String,
    /// What to add to the address.
    pub addend: i64,
}

/// A function or a kernel.
#[derive(Clone, Debug, Default)]
pub struct Function {
    /// The name.
    pub name: String,
    /// Who can refer to it.
    pub visibility: Visibility,
    /// The machine code.
    pub code: Vec<u8>,
    /// The local symbols in it.
    pub labels: Vec<Label>,
    /// The literals to relocate.
    pub references: Vec<Reference>,
    /// What makes it a kernel.
    pub kernel: Option<(KernelDescriptor, KernelMetadata)>,
}

impl Function {
    pub(super) fn align(&self) -> usize {
        if self.kernel.is_some() { 256 } else { 4 }
    }
}

/// A variable or a constant in global memory.
#[derive(Clone, Debug, Default)]
pub struct Data {
    /// The name.
    pub name: String,
    /// Who can refer to it.
    pub visibility: Visibility,
    /// Whether programs may write it.
    pub is_writable: bool,
    /// The alignment: a power of two, or zero for none.
    pub align: u32,
    /// The initial contents.
    pub bytes: Vec<u8>,
    /// The addresses within it.
    pub references: Vec<Reference>,
}

/// The contents of a code object that is to be written.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ObjectBuilder {
    /// The target.
    pub target: Target,
    /// The functions, in the order of their code.
    pub functions: Vec<Function>,
    /// The data.
    pub data: Vec<Data>,
}

impl ObjectBuilder {
    /// An object with nothing in it.
    pub fn new(target: Target) -> Self {
        Self { target, functions: Vec::new(), data: Vec::new() }
    }

    /// The ELF file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut writer = Writer::new(self.target.processor);
        self.functions.iter().for_each(|function| writer.add_function(function));
        self.data.iter().for_each(|data| writer.add_data(data));
        writer.add_metadata(&self.metadata());
        writer.finish()
    }

    pub(super) fn metadata(&self) -> Metadata {
        let kernels = self.functions.iter().filter_map(|function| {
            let (descriptor, metadata) = function.kernel.as_ref()?;
            Some(KernelMetadata {
                name: function.name.clone(),
                symbol: format!("{}{DESCRIPTOR_SUFFIX}", function.name),
                lds_size: descriptor.lds_size,
                private_size: descriptor.private_size,
                kernarg_size: descriptor.kernarg_size,
                has_dynamic_stack: descriptor.has_dynamic_stack,
                wave_size: descriptor.wave.lanes(),
                ..metadata.clone()
            })
        });
        Metadata::new(self.target.processor, kernels.collect())
    }
}

struct Writer {
    processor: Processor,
    object: Object<'static>,
    text: out::SectionId,
    rodata: out::SectionId,
    data: Option<out::SectionId>,
    /// Each reference with its section and the offset of its owner. They wait until all symbols are defined.
    references: Vec<(out::SectionId, u64, Reference)>,
}

impl Writer {
    fn new(processor: Processor) -> Self {
        // The `object` crate has no AMD GPU architecture. This one has the same class, byte order and kind of
        // relocation, and `finish` puts the right machine in the header.
        let mut object = Object::new(BinaryFormat::Elf, Architecture::X86_64, Endianness::Little);
        object.flags = FileFlags::Elf {
            os_abi: ELFOSABI_AMDGPU_HSA,
            abi_version: version(processor) - 2,
            e_flags: elf_flags(processor),
        };
        let text = object.add_section(Vec::new(), b".text".to_vec(), SectionKind::Text);
        let rodata = object.add_section(Vec::new(), b".rodata".to_vec(), SectionKind::ReadOnlyData);
        Self { processor, object, text, rodata, data: None, references: Vec::new() }
    }

    fn define(
        &mut self,
        name: &str,
        kind: SymbolKind,
        visibility: Visibility,
        section: out::SectionId,
        range: std::ops::Range<u64>,
    ) {
        let st_type = match kind {
            SymbolKind::Text => elf::STT_FUNC,
            SymbolKind::Data => elf::STT_OBJECT,
            _ => elf::STT_NOTYPE,
        };
        let (scope, binding, st_other) = match visibility {
            Visibility::Local => (SymbolScope::Compilation, elf::STB_LOCAL, elf::STV_DEFAULT),
            Visibility::Protected => (SymbolScope::Dynamic, elf::STB_GLOBAL, elf::STV_PROTECTED),
        };
        self.object.add_symbol(out::Symbol {
            name: name.into(),
            value: range.start,
            size: range.end - range.start,
            kind,
            scope,
            weak: false,
            section: out::SymbolSection::Section(section),
            flags: SymbolFlags::Elf { st_info: binding << 4 | st_type, st_other },
        });
    }

    fn append(
        &mut self,
        section: out::SectionId,
        bytes: &[u8],
        align: usize,
        references: &[Reference],
    ) -> std::ops::Range<u64> {
        let start = self.object.append_section_data(section, bytes, align as u64);
        self.references.extend(references.iter().map(|reference| (section, start, reference.clone())));
        start..start + bytes.len() as u64
    }

    fn add_function(&mut self, function: &Function) {
        let end = self.object.section(self.text).data().len();
        self.append(self.text, &S_NOP.repeat((end.next_multiple_of(function.align()) - end) / 4), 4, &[]);
        let range = self.append(self.text, &function.code, function.align(), &function.references);
        self.define(&function.name, SymbolKind::Text, function.visibility, self.text, range.clone());
        for label in &function.labels {
            let offset = range.start + u64::from(label.offset);
            self.define(&label.name, SymbolKind::Label, Visibility::Local, self.text, offset..offset);
        }
        if let Some((descriptor, _)) = &function.kernel {
            let offset = KernelDescriptor::ENTRY_OFFSET as u32;
            let entry =
                Reference { offset, kind: RelocationKind::Rel64, symbol: function.name.clone(), addend: offset.into() };
            let range =
                self.append(self.rodata, &descriptor.to_bytes(self.processor), KernelDescriptor::SIZE, &[entry]);
            let name = format!("{}{DESCRIPTOR_SUFFIX}", function.name);
            self.define(&name, SymbolKind::Data, function.visibility, self.rodata, range);
        }
    }

    fn add_data(&mut self, data: &Data) {
        let add_section = || self.object.add_section(Vec::new(), b".data".to_vec(), SectionKind::Data);
        let section = if data.is_writable { *self.data.get_or_insert_with(add_section) } else { self.rodata };
        let range = self.append(section, &data.bytes, data.align.max(1) as usize, &data.references);
        self.define(&data.name, SymbolKind::Data, data.visibility, section, range);
    }

    fn add_metadata(&mut self, metadata: &Metadata) {
        let (owner, kind) = METADATA_NOTE;
        let contents = rmp_serde::to_vec_named(metadata).expect("the metadata is plain data");
        let mut note = [owner.len() as u32 + 1, contents.len() as u32, kind].map(u32::to_le_bytes).concat();
        for part in [&[owner, b"\0"].concat(), &contents] {
            note.extend(part);
            note.resize(note.len().next_multiple_of(4), 0);
        }
        let section = self.object.add_section(Vec::new(), b".note".to_vec(), SectionKind::Note);
        self.object.section_mut(section).flags = object::SectionFlags::Elf { sh_flags: elf::SHF_ALLOC.into() };
        self.object.set_section_data(section, note, 4);
    }

    fn symbol(&mut self, name: &str) -> out::SymbolId {
        self.object.symbol_id(name.as_bytes()).unwrap_or_else(|| {
            self.object.add_symbol(out::Symbol {
                name: name.into(),
                value: 0,
                size: 0,
                kind: SymbolKind::Text,
                scope: SymbolScope::Dynamic,
                weak: false,
                section: out::SymbolSection::Undefined,
                flags: SymbolFlags::None,
            })
        })
    }

    fn finish(mut self) -> Vec<u8> {
        for (section, start, reference) in std::mem::take(&mut self.references) {
            let relocation = out::Relocation {
                offset: start + u64::from(reference.offset),
                symbol: self.symbol(&reference.symbol),
                addend: reference.addend,
                flags: RelocationFlags::Elf { r_type: reference.kind as u32 },
            };
            self.object.add_relocation(section, relocation).expect("ELF takes any relocation type");
        }
        let mut bytes = self.object.write().expect("the object has only what ELF can hold");
        let machine = std::mem::offset_of!(elf::FileHeader64<Endianness>, e_machine);
        bytes[machine..][..2].copy_from_slice(&elf::EM_AMDGPU.to_le_bytes());
        bytes
    }
}

const ELFOSABI_AMDGPU_HSA: u8 = 64;

pub(super) fn version(processor: Processor) -> u8 {
    if processor.has(Feature::Generic) { 6 } else { 5 }
}

/// The machine, "either setting" for XNACK and SRAM ECC where the processor has them, and a generic one's first version.
fn elf_flags(processor: Processor) -> u32 {
    let has = |feature| u32::from(processor.has(feature));
    u32::from(processor.elf_machine())
        | has(Feature::Xnack) << 8
        | has(Feature::SramEcc) << 10
        | has(Feature::Generic) << 24
}
