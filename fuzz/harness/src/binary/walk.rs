//! Finds the device code in a file, however it is wrapped.

use super::bundle::{self, BUNDLE, COMPRESSED, OFFLOAD_BINARY, Unwrapped, invalid};
use super::extent::Extent;
use crate::text;
use lanefuzz_isa::Processor;
use object::elf::{ELFMAG, EM_AMDGPU, FileHeader64};
use object::read::archive::ArchiveFile;
use object::read::elf::{FileHeader, SectionHeader};
use object::{Endianness, ReadCache};
use std::io;

/// An archive of objects with compressed bundles nests four deep.
const MAX_DEPTH: u32 = 6;
/// The sections in which a linker has put the wrappers of many source files one after another.
const SECTIONS: [&[u8]; 2] = [b".hip_fatbin", b".llvm.offloading"];
const BITCODE: &[u8] = b"BC\xc0\xde";
/// Room for any magic, and for the header of an ELF file.
const HEAD_BYTES: u64 = 64;
/// Wrappers are aligned to a page.
const PADDING_BYTES: u64 = 4096;

/// The code of one source file for one processor.
#[derive(Clone, Debug)]
pub(super) struct Image {
    pub(super) kind: Kind,
    pub(super) extent: Extent,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Code(Processor),
    /// Code for a processor that the simulator lacks, with the best name that there is for that.
    Foreign(String),
    /// What `-fgpu-rdc` leaves for the linker to compile.
    Bitcode,
}

/// Calls `visit` with each image, in the order of the file. Says whether the file is of any kind that can hold one.
pub(super) fn walk(file: &Extent, visit: &mut dyn FnMut(Image) -> io::Result<()>) -> io::Result<bool> {
    Walk { visit }.any(file, None, 0)
}

struct Walk<'a> {
    visit: &'a mut dyn FnMut(Image) -> io::Result<()>,
}

impl Walk<'_> {
    /// `name` is that of its entry in a bundle.
    fn any(&mut self, extent: &Extent, name: Option<&str>, depth: u32) -> io::Result<bool> {
        if depth > MAX_DEPTH {
            return Err(invalid(format!("bundles and archives nest more than {MAX_DEPTH} deep")));
        }
        let head = extent.head(HEAD_BYTES)?;
        if head.starts_with(&ELFMAG) {
            self.elf(extent, name, depth)?;
        } else if head.starts_with(&object::archive::MAGIC) {
            self.archive(extent, depth)?;
        } else if unwrapper(&head).is_some() {
            self.wrappers(extent, depth)?;
        } else if head.starts_with(BITCODE) && depth > 0 && !name.is_some_and(|name| name.starts_with("host")) {
            (self.visit)(Image { kind: Kind::Bitcode, extent: extent.clone() })?;
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    fn elf(&mut self, extent: &Extent, name: Option<&str>, depth: u32) -> io::Result<()> {
        let data = &ReadCache::new(extent.clone());
        let header = FileHeader64::<Endianness>::parse(data)
            .map_err(|error| invalid(format!("corrupt code object: {error}")))?;
        let endian = header.endian().map_err(invalid)?;
        if header.e_machine(endian) == EM_AMDGPU {
            let kind = kind_of_code(header.e_flags(endian) as u8, name);
            return (self.visit)(Image { kind, extent: extent.clone() });
        }

        let sections = header.sections(endian, data).map_err(invalid)?;
        for section in sections.iter() {
            let section_name = sections.section_name(endian, section).map_err(invalid)?;
            let Some((offset, size)) = section.file_range(endian) else { continue };
            if SECTIONS.contains(&section_name) {
                self.wrappers(&extent.part(offset, size)?, depth + 1)?;
            } else if let Some(entry) = section_name.strip_prefix(BUNDLE) {
                self.any(&extent.part(offset, size)?, Some(&text::decode(entry)), depth + 1)?;
            }
        }
        Ok(())
    }

    fn archive(&mut self, extent: &Extent, depth: u32) -> io::Result<()> {
        let data = &ReadCache::new(extent.clone());
        for member in ArchiveFile::parse(data).map_err(invalid)?.members() {
            let (offset, size) = member.map_err(invalid)?.file_range();
            self.any(&extent.part(offset, size)?, None, depth + 1)?;
        }
        Ok(())
    }

    /// Any number of wrappers, with zeros between them.
    fn wrappers(&mut self, extent: &Extent, depth: u32) -> io::Result<()> {
        let mut rest = extent.clone();
        while rest.size() > 0 {
            let head = rest.head(PADDING_BYTES)?;
            let zeros = head.iter().take_while(|&&byte| byte == 0).count() as u64;
            if zeros > 0 {
                rest = rest.from(zeros)?;
                continue;
            }

            let offset = extent.size() - rest.size();
            let unwrap = unwrapper(&head).ok_or_else(|| invalid(format!("no bundle starts {offset} bytes in")))?;
            let Unwrapped { entries, size } = unwrap(&rest)?;
            for (name, entry) in entries {
                // An entry that is a wrapper again could be this very one.
                if name.is_some() && unwrapper(&entry.head(HEAD_BYTES)?).is_some() {
                    return Err(invalid("an entry of a bundle is a bundle"));
                }
                self.any(&entry, name.as_deref(), depth + 1)?;
            }
            debug_assert!(size > 0, "a wrapper has a header, so the walk goes on");
            rest = rest.from(size)?;
        }
        Ok(())
    }
}

fn unwrapper(head: &[u8]) -> Option<fn(&Extent) -> io::Result<Unwrapped>> {
    match head {
        _ if head.starts_with(BUNDLE) => Some(bundle::bundle),
        _ if head.starts_with(COMPRESSED) => Some(bundle::compressed),
        _ if head.starts_with(OFFLOAD_BINARY) => Some(bundle::offload_binary),
        _ => None,
    }
}

/// An entry has a name such as `hipv4-amdgcn-amd-amdhsa--gfx906:xnack-`.
fn kind_of_code(machine: u8, entry: Option<&str>) -> Kind {
    if let Some(processor) = Processor::from_elf_machine(machine) {
        return Kind::Code(processor);
    }
    let named = entry.and_then(|entry| entry[entry.find("gfx")?..].split(':').next());
    Kind::Foreign(named.map_or_else(|| format!("ELF machine {machine:#x}"), str::to_owned))
}
