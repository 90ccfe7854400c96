//! Prints a code object as assembly from which llvm-mc makes the same sections.
//!
//! The instructions are decoded from the functions' bytes, so the listing cannot drift from the object.

use std::collections::BTreeSet;
use std::fmt::{self, Formatter};

use super::metadata::target_id;
use super::write::version;
use super::{Data, Function, KernelDescriptor, KernelMetadata, ObjectBuilder, Reference, Visibility};
use crate::{Inst, Role, Target, decode};

impl ObjectBuilder {
    /// The assembly.
    pub fn assembly(&self) -> impl fmt::Display {
        fmt::from_fn(|f| {
            writeln!(f, "\t.amdgcn_target \"{}\"", target_id(self.target.processor))?;
            writeln!(f, "\t.amdhsa_code_object_version {}", version(self.target.processor))?;
            for (number, function) in self.functions.iter().enumerate() {
                write_function(f, function, number, self.target)?;
            }
            self.data.iter().try_for_each(|data| write_data(f, data))?;
            write_metadata(f, self)
        })
    }
}

/// A symbol's name, in quotes if it needs them.
fn symbol(name: &str) -> impl fmt::Display {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "_.$".contains(c);
    let needs_quotes = !name.chars().all(is_plain) || name.starts_with(|c: char| c.is_ascii_digit());
    fmt::from_fn(move |f| if needs_quotes { write!(f, "{name:?}") } else { f.write_str(name) })
}

fn expression(reference: &Reference) -> String {
    format!("{}{}{:+}", symbol(&reference.symbol), reference.kind.specifier(), reference.addend)
}

fn write_header(f: &mut Formatter<'_>, name: &str, visibility: Visibility, kind: &str, align: usize) -> fmt::Result {
    let name = symbol(name);
    if visibility == Visibility::Protected {
        writeln!(f, "\t.globl {name}\n\t.protected {name}")?;
    }
    writeln!(f, "\t.p2align {}\n\t.type {name},@{kind}\n{name}:", align.max(1).ilog2())
}

fn write_function(f: &mut Formatter<'_>, function: &Function, number: usize, target: Target) -> fmt::Result {
    writeln!(f, "\n\t.text")?;
    write_header(f, &function.name, function.visibility, "function", function.align())?;
    write_code(f, function, number, target)?;
    writeln!(f, "\t.size {}, {}", symbol(&function.name), function.code.len())?;
    function.kernel.iter().try_for_each(|(descriptor, _)| write_descriptor(f, &function.name, descriptor, target))
}

/// A stretch of code: an instruction, or a word that is none.
struct Piece {
    start: usize,
    end: usize,
    inst: Option<Inst>,
}

impl Piece {
    fn branch_target(&self) -> Option<usize> {
        let branch = self.inst.filter(|inst| inst.opcode.operand(Role::Label).is_some())?;
        self.end.checked_add_signed(4 * branch.imm as isize)
    }
}

fn pieces(code: &[u8], target: Target) -> Vec<Piece> {
    let mut pieces: Vec<Piece> = Vec::new();
    let mut start = 0;
    while start < code.len() {
        let decoded = decode(&code[start..], target, start as u64).ok();
        let end = (start + decoded.map_or(4, |(_, size)| size)).min(code.len());
        pieces.push(Piece { start, end, inst: decoded.map(|(inst, _)| inst) });
        start = end;
    }
    pieces
}

fn write_code(f: &mut Formatter<'_>, function: &Function, number: usize, target: Target) -> fmt::Result {
    let mut pieces = pieces(&function.code, target);
    pieces.push(Piece { start: function.code.len(), end: function.code.len(), inst: None });
    let is_boundary = |offset: &usize| pieces.binary_search_by_key(offset, |piece| piece.start).is_ok();
    let targets: BTreeSet<usize> = pieces.iter().filter_map(Piece::branch_target).filter(is_boundary).collect();
    let block = |offset: usize| format!(".LBB{number}_{offset:x}");
    for piece in &pieces {
        if targets.contains(&piece.start) {
            writeln!(f, "{}:", block(piece.start))?;
        }
        for label in function.labels.iter().filter(|label| label.offset as usize == piece.start) {
            writeln!(f, "{}:", symbol(&label.name))?;
        }
        let reference = function.references.iter().find(|at| (piece.start..piece.end).contains(&(at.offset as usize)));
        let name = reference.map(expression).or(piece.branch_target().filter(is_boundary).map(block));
        match &piece.inst {
            Some(inst) => writeln!(f, "\t{}", inst.display(target).with_symbol(name.as_deref()))?,
            None => write_bytes(f, &function.code[piece.start..piece.end])?,
        }
    }
    Ok(())
}

fn write_bytes(f: &mut Formatter<'_>, bytes: &[u8]) -> fmt::Result {
    bytes
        .chunks(16)
        .try_for_each(|line| writeln!(f, "\t.byte {}", line.iter().map(u8::to_string).collect::<Vec<_>>().join(", ")))
}

fn write_descriptor(f: &mut Formatter<'_>, name: &str, descriptor: &KernelDescriptor, target: Target) -> fmt::Result {
    writeln!(f, "\t.section .rodata,\"a\",@progbits\n\t.p2align 6\n\t.amdhsa_kernel {}", symbol(name))?;
    for (directive, value) in descriptor.directives(target.processor) {
        writeln!(f, "\t\t.amdhsa_{directive} {value}")?;
    }
    writeln!(f, "\t.end_amdhsa_kernel")
}

fn write_data(f: &mut Formatter<'_>, data: &Data) -> fmt::Result {
    writeln!(f, "\n\t{}", if data.is_writable { ".data" } else { ".section .rodata,\"a\",@progbits" })?;
    write_header(f, &data.name, data.visibility, "object", data.align as usize)?;
    let mut references: Vec<&Reference> = data.references.iter().collect();
    references.sort_by_key(|reference| reference.offset);
    let mut written = 0;
    for reference in references {
        write_bytes(f, &data.bytes[written..reference.offset as usize])?;
        writeln!(f, "\t.{}byte {}", reference.kind.size(), expression(reference))?;
        written = reference.offset as usize + reference.kind.size();
    }
    write_bytes(f, &data.bytes[written..])?;
    writeln!(f, "\t.size {}, {}", symbol(&data.name), data.bytes.len())
}

fn write_metadata(f: &mut Formatter<'_>, object: &ObjectBuilder) -> fmt::Result {
    let kernels = object.metadata().kernels;
    writeln!(f, "\n\t.amdgpu_metadata\n---\namdhsa.kernels:{}", if kernels.is_empty() { " []" } else { "" })?;
    kernels.iter().try_for_each(|kernel| write_kernel_metadata(f, kernel))?;
    writeln!(f, "amdhsa.target: {}", target_id(object.target.processor))?;
    writeln!(f, "amdhsa.version: [1, 2]\n...\n\t.end_amdgpu_metadata")
}

fn write_kernel_metadata(f: &mut Formatter<'_>, kernel: &KernelMetadata) -> fmt::Result {
    writeln!(f, "  - .name: !str {:?}\n    .symbol: !str {:?}", kernel.name, kernel.symbol)?;
    writeln!(f, "    .uses_dynamic_stack: {}", kernel.has_dynamic_stack)?;
    for (key, value) in [
        ("agpr_count", kernel.agpr_count),
        ("group_segment_fixed_size", kernel.lds_size),
        ("kernarg_segment_align", kernel.kernarg_align),
        ("kernarg_segment_size", kernel.kernarg_size),
        ("max_flat_workgroup_size", kernel.max_workgroup_size),
        ("private_segment_fixed_size", kernel.private_size),
        ("sgpr_count", kernel.sgpr_count),
        ("sgpr_spill_count", kernel.sgpr_spill_count),
        ("vgpr_count", kernel.vgpr_count),
        ("vgpr_spill_count", kernel.vgpr_spill_count),
        ("wavefront_size", kernel.wave_size),
    ] {
        writeln!(f, "    .{key}: {value}")?;
    }
    writeln!(f, "    .args:{}", if kernel.arguments.is_empty() { " []" } else { "" })?;
    for argument in &kernel.arguments {
        let space =
            argument.address_space.as_ref().map(|space| format!(", .address_space: {space}")).unwrap_or_default();
        writeln!(
            f,
            "      - {{ .offset: {}, .size: {}, .value_kind: {}{space} }}",
            argument.offset, argument.size, argument.kind
        )?;
    }
    Ok(())
}
