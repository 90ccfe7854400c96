//! The source lines of a code object that has debug information.

use addr2line::gimli::{self, EndianSlice, LittleEndian, SectionId};
use object::LittleEndian as Le;
use object::elf::{ET_REL, FileHeader64, SHF_EXECINSTR, SHT_SYMTAB};
use object::read::elf::{FileHeader, Rela, SectionHeader, Sym};

/// `R_AMDGPU_ABS64`. Every other relocation of a debug section has 32 bits.
const WIDE_RELOCATION: u32 = 3;

/// `file:line` for each address, as a disassembler shows it, that has one.
pub(crate) fn source_lines(object: &[u8], addresses: &[u64]) -> Vec<Option<String>> {
    let lines = || {
        let sections = gimli::DwarfSections::load(|id| Ok::<_, ()>(section(object, id).unwrap_or_default())).ok()?;
        let context =
            addr2line::Context::from_dwarf(sections.borrow(|bytes| EndianSlice::new(bytes, LittleEndian))).ok()?;
        let line = |&address: &u64| {
            let location = context.find_location(address).ok()??;
            Some(format!("{}:{}", location.file?, location.line?))
        };
        Some(addresses.iter().map(line).collect())
    };
    lines().unwrap_or_else(|| vec![None; addresses.len()])
}

/// A debug section with its relocations applied.
fn section(object: &[u8], id: SectionId) -> Option<Vec<u8>> {
    let header = FileHeader64::<Le>::parse(object).ok()?;
    let sections = header.sections(Le, object).ok()?;
    let (index, section) = sections.section_by_name(Le, id.name().as_bytes())?;
    let mut bytes = section.data(Le, object).ok()?.to_vec();
    if header.e_type(Le) != ET_REL {
        return Some(bytes);
    }

    // Before linking, every section of code starts at zero, so an address means something only if there is one.
    let code = sections
        .iter()
        .filter(|section| section.sh_flags(Le) & u64::from(SHF_EXECINSTR) != 0 && section.sh_size(Le) > 0);
    if code.count() != 1 {
        return None;
    }
    let symbols = sections.symbols(Le, object, SHT_SYMTAB).ok()?;
    let tables = sections.iter().filter(|table| table.sh_info(Le) as usize == index.0);
    for relocation in tables.filter_map(|table| table.rela(Le, object).ok()?).flat_map(|(entries, _)| entries) {
        let symbol = symbols.symbol(relocation.symbol(Le, false)?).ok()?;
        let value = symbol.st_value(Le).wrapping_add_signed(relocation.r_addend(Le));
        let size = if relocation.r_type(Le, false) == WIDE_RELOCATION { 8 } else { 4 };
        let place = bytes.get_mut(usize::try_from(relocation.r_offset(Le)).ok()?..)?.get_mut(..size)?;
        place.copy_from_slice(&value.to_le_bytes()[..size]);
    }
    Some(bytes)
}
