//! Finds the opcode with a given number.

use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use crate::table::{self, Entry};
use crate::{Encoding, Form, Generation, Op, Opcode, Processor};

/// The suffixes that show in machine code, apart from the encoding and the number.
const VISIBLE: Form = Form::SDWA
    .with(Form::DPP)
    .with(Form::VGPRCD)
    .with(Form::OFFEN)
    .with(Form::IDXEN)
    .with(Form::BOTHEN)
    .with(Form::SADDR)
    .with(Form::ST)
    .with(Form::SVS)
    .with(Form::SGPR)
    .with(Form::IMM)
    .with(Form::RTN);

/// Suffixes that only constrain the register allocator.
const MIR_ONLY: Form =
    Form::MAC.with(Form::EXACT).with(Form::AGPR).with(Form::EARLY_CLOBBER).with(Form::MODE).with(Form::TWO_ADDRESS);

type Index = FxHashMap<(Encoding, u16), Vec<Opcode>>;

/// The opcodes with this number, the ones that the decoder prefers first.
pub(super) fn candidates(processor: Processor, encoding: Encoding, number: u32) -> &'static [Opcode] {
    static INDEXES: [OnceLock<Index>; Processor::DISTINCT] = [const { OnceLock::new() }; Processor::DISTINCT];
    let index = INDEXES[processor.isa_index()].get_or_init(|| build(processor));
    index.get(&(encoding, number as u16)).map_or(&[], Vec::as_slice)
}

/// Whether the opcode has just these of the suffixes that show in machine code.
pub(super) fn has_visible_form(opcode: Opcode, form: Form) -> bool {
    opcode.form.has(form) && !opcode.form.has_any(VISIBLE.without(form))
}

fn build(processor: Processor) -> Index {
    let mut index = Index::default();
    for entry in table::entries().filter(|entry| !entry.opcode.is_half_pseudo()) {
        let encoding = if entry.encoding == Encoding::Mfma { Encoding::Vop3p } else { entry.encoding };
        if let Some(code) = entry.code(processor) {
            index.entry((encoding, code.number)).or_default().push(entry.opcode);
        }
    }
    index.values_mut().for_each(|opcodes| opcodes.sort_by_key(|opcode| preference(opcode.entry())));
    index
}

/// True16 describes the hardware better than its stand-in does, and so does the latest revision.
fn preference(entry: &Entry) -> impl Ord + use<> {
    let Opcode { op, form } = entry.opcode;
    let is_tied = form.has_any(MIR_ONLY) || op.name().contains("twoaddr");
    (is_tied || op == Op::S_GETPC_B64 && form.has(Form::PSEUDO), std::cmp::Reverse(form))
}

/// The best name for an instruction that the table lacks, given its first word.
pub(super) fn name_of_unsupported(processor: Processor, word: u32, known: Option<(Encoding, u32)>) -> String {
    let Some((encoding, number)) = known
        .map(|(encoding, number)| (format!("{encoding:?}").to_lowercase(), number))
        .or_else(|| graphics_encoding(processor, word))
    else {
        return format!("{word:#010x}");
    };
    let listed = table::lines(include_str!("../../table/unsupported.tbl")).find_map(|line| {
        let mut columns = line.split('|').map(str::trim);
        let name = columns.next()?;
        columns.next().filter(|&listed| listed == encoding)?;
        table::has_number(columns.next()?, processor, number).then_some(name)
    });
    listed.map_or_else(|| format!("{encoding} opcode {number:#x}"), str::to_owned)
}

/// The name and the opcode number of an encoding that the table has no row of.
fn graphics_encoding(processor: Processor, word: u32) -> Option<(String, u32)> {
    let (name, number) = match (processor.generation().max(Generation::Gfx9), word >> 26) {
        (Generation::Gfx9, 0x3c) => ("image", word >> 18 & 0x7f),
        (Generation::Gfx10, 0x3c) => ("image", word >> 18 & 0x7f | (word & 1) << 7),
        (Generation::Gfx11, 0x3c) => ("image", word >> 18 & 0xff),
        (Generation::Gfx12, 0x34 | 0x39) => ("image", word >> 14 & 0xff),
        (Generation::Gfx9 | Generation::Gfx11, 0x3a) => ("tbuffer", word >> 15 & 0xf),
        (Generation::Gfx10, 0x3a) => ("tbuffer", word >> 16 & 7),
        (Generation::Gfx9, 0x31) | (_, 0x3e) => ("export", 0),
        _ => return None,
    };
    Some((name.to_owned(), number))
}
