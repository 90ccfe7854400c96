//! Writes `.mir` text that llc reads.

mod asm;
mod header;
mod instr;
mod ir;
mod memory;

pub use ir::ir_header;

use crate::{Block, Function, Instr, InstrFlags, Module};
use std::fmt::{self, Display, Formatter};

/// The text of a module.
pub fn print(module: &Module) -> String {
    let text = fmt::from_fn(|f| {
        let section = module.ir.as_deref().map_or_else(|| ir::derive(module), str::to_owned);
        if !section.is_empty() {
            writeln!(f, "--- |")?;
            section.lines().try_for_each(|line| writeln!(f, "  {line}"))?;
            writeln!(f, "...")?;
        }
        let has_ir = module.ir.is_some();
        module.functions.iter().try_for_each(|function| Printer { function, has_ir }.document(f))
    });
    text.to_string()
}

/// The text of one instruction of `function`.
pub fn instr_text(function: &Function, instr: &Instr) -> String {
    fmt::from_fn(|f| Printer { function, has_ir: true }.instr(f, instr)).to_string()
}

#[derive(Clone, Copy)]
struct Printer<'a> {
    function: &'a Function,
    /// Whether the IR values, blocks and metadata that the function names are there to be named.
    has_ir: bool,
}

impl Printer<'_> {
    fn document(self, f: &mut Formatter) -> fmt::Result {
        writeln!(f, "---")?;
        header::write(f, &self.header(), 0)?;
        writeln!(f, "body: |")?;
        for (position, &block) in self.function.layout.iter().enumerate() {
            f.write_str(if position == 0 { "" } else { "\n" })?;
            self.block_head(f, &self.function[block], position)?;
            self.instrs(f, &self.function[block].instrs)?;
        }
        writeln!(f, "...")
    }

    fn block_head(self, f: &mut Formatter, block: &Block, position: usize) -> fmt::Result {
        write!(f, "  bb.{}", block.number)?;
        if let Some(name) = block.name.as_ref().filter(|_| self.has_ir) {
            write!(f, ".{}", ir_name(name))?;
        }
        let attributes: Vec<_> = block.attributes.iter().filter(|text| self.has_ir || !text.contains("%ir")).collect();
        if attributes.is_empty() { writeln!(f, ":") } else { writeln!(f, " ({}):", commas(&attributes)) }?;
        let weighted = block.probabilities.len() == block.successors.len();
        let successors = block.successors.iter().enumerate().map(|(index, &successor)| {
            let probability = if weighted { format!("({:#010x})", block.probabilities[index]) } else { String::new() };
            format!("%bb.{}{probability}", self.function[successor].number)
        });
        if !block.successors.is_empty() {
            writeln!(f, "    successors: {}", commas(successors))?;
        } else if !self.function.implied_successors(position).is_empty() {
            writeln!(f, "    successors:")?;
        }
        let live_ins = block.live_ins.iter().map(|(reg, lanes)| match lanes {
            Some(lanes) => format!("{}:{lanes:#018X}", reg.mir_name()),
            None => reg.mir_name().to_string(),
        });
        if block.live_ins.is_empty() { Ok(()) } else { writeln!(f, "    liveins: {}", commas(live_ins)) }
    }

    fn instrs(self, f: &mut Formatter, instrs: &[Instr]) -> fmt::Result {
        let printable = |instr: &&Instr| self.has_ir || !instr.opcode.is_debug();
        for bundle in instrs.chunk_by(|_, next| next.flags.contains(InstrFlags::BUNDLED)) {
            for (index, instr) in bundle.iter().filter(printable).enumerate() {
                f.write_str(if index == 0 { "    " } else { "      " })?;
                self.instr(f, instr)?;
                f.write_str(if index == 0 && bundle.len() > 1 { " {\n" } else { "\n" })?;
            }
            f.write_str(if bundle.len() > 1 { "    }\n" } else { "" })?;
        }
        Ok(())
    }
}

fn commas<T: Display>(items: impl IntoIterator<Item = T> + Clone) -> impl Display {
    fmt::from_fn(move |f| {
        let mut items = items.clone().into_iter().enumerate();
        items.try_for_each(|(index, item)| write!(f, "{}{item}", if index == 0 { "" } else { ", " }))
    })
}

/// The names of the set flags, in lower case with `-` for `_`, each followed by a space.
fn flag_words<F: bitflags::Flags>(flags: F) -> String {
    flags.iter_names().map(|(name, _)| name.to_ascii_lowercase().replace('_', "-") + " ").collect()
}

/// A name as IR writes it: in quotes unless it is a plain identifier or a number.
fn ir_name(name: &str) -> String {
    let is_plain = !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_.$-".contains(&byte));
    let is_ambiguous = name.starts_with(|c: char| c.is_ascii_digit()) && name.parse::<u32>().is_err();
    if is_plain && !is_ambiguous { name.to_owned() } else { quoted(name.as_bytes()) }
}

fn quoted(bytes: &[u8]) -> String {
    let escape = |&byte: &u8| match byte {
        b' '..=b'~' if byte != b'"' && byte != b'\\' => char::from(byte).to_string(),
        _ => format!("\\{byte:02X}"),
    };
    format!("\"{}\"", bytes.iter().map(escape).collect::<String>())
}
