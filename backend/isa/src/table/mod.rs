//! The opcode table: the rows in `table/*.tbl`, read on first use and expanded into one entry for each opcode.
//!
//! A row states an operation's operands once, for its longest form. [`layout`] derives the other forms from that.
//! The rows are part of the program, so a malformed one panics with its text, and any test finds it.

mod dual;
mod layout;
mod line;

pub(crate) use dual::{component as dual_component, short_pair};
pub(crate) use line::has_number;

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use crate::opcode::Flags;
use crate::{Access, Encoding, Form, Op, Opcode, OperandInfo, Processor, Reg, Role, Unit, WaveSize};
use line::Line;

/// In the order in which `build.rs` declares their operations.
const TABLES: [&str; 6] = [
    include_str!("../../table/scalar.tbl"),
    include_str!("../../table/vector.tbl"),
    include_str!("../../table/compare.tbl"),
    include_str!("../../table/matrix.tbl"),
    include_str!("../../table/lds.tbl"),
    include_str!("../../table/memory.tbl"),
];

/// Those whose operations come after `V_DUAL`. A released [`Op`] keeps its number, so new ones go at the end.
const LATER_TABLES: [&str; 6] = [
    include_str!("../../table/formats.tbl"),
    include_str!("../../table/sparse.tbl"),
    include_str!("../../table/transfers.tbl"),
    include_str!("../../table/hints.tbl"),
    include_str!("../../table/wide.tbl"),
    include_str!("../../table/wmma.tbl"),
];

/// What all forms of an operation share.
pub(crate) struct Row {
    pub(crate) name: &'static str,
    pub(crate) flags: Flags,
    pub(crate) unit: Unit,
    pub(crate) access: Option<Access>,
    /// Sorted by form.
    entries: Vec<Entry>,
    /// Parallel to `entries`, and small enough to search at every question about an opcode.
    pub(crate) variants: Vec<Variant>,
}

impl Row {
    fn new(name: &'static str, flags: Flags, unit: Unit, access: Option<Access>) -> Self {
        Self { name, flags, unit, access, entries: Vec::new(), variants: Vec::new() }
    }

    fn add(&mut self, mut entry: Entry) {
        for (position, operand) in entry.operands.iter().enumerate().rev() {
            if let Some(key) = operand.role.key() {
                entry.positions[key] = Some(position as u8);
            }
        }
        let isas = entry.codes.iter().rfold(0, |isas, code| isas << 1 | u16::from(code.is_some()));
        let place = self.variants.partition_point(|variant| variant.form <= entry.opcode.form);
        self.variants.insert(place, Variant { form: entry.opcode.form, isas });
        self.entries.insert(place, entry);
    }

    #[inline]
    fn find(&self, opcode: Opcode) -> Option<&Entry> {
        let position = match opcode.op {
            Op::V_DUAL => self.find_among_many(opcode.form),
            // Any other operation has few forms, and its commonest come first.
            _ => self.variants.iter().position(|variant| variant.form == opcode.form),
        };
        self.entries.get(position?)
    }

    /// Out of line, so that [`Row::find`] is small enough to be inlined.
    #[inline(never)]
    fn find_among_many(&self, form: Form) -> Option<usize> {
        self.variants.binary_search_by_key(&form, |variant| variant.form).ok()
    }
}

/// One form of an operation.
#[derive(Clone, Copy)]
pub(crate) struct Variant {
    pub(crate) form: Form,
    /// A bit for each instruction set that has it.
    isas: u16,
}

const _: () = assert!(Processor::DISTINCT <= u16::BITS as usize);

impl Variant {
    #[inline]
    pub(crate) fn is_on(self, processor: Processor) -> bool {
        self.isas >> processor.isa_index() & 1 == 1
    }
}

/// An opcode's number in its encoding, and its name in assembly, on one instruction set.
#[derive(Clone, Copy)]
pub(crate) struct Code {
    pub(crate) number: u16,
    pub(crate) mnemonic: &'static str,
}

/// A [`Code`] for each instruction set that has the opcode.
pub(crate) type Codes = [Option<Code>; Processor::DISTINCT];

/// All that is known about one opcode.
#[derive(Clone)]
pub(crate) struct Entry {
    pub(crate) opcode: Opcode,
    pub(crate) name: String,
    pub(crate) encoding: Encoding,
    pub(crate) operands: Vec<OperandInfo>,
    /// The position in `operands` of each role that has a [`Role::key`].
    positions: [Option<u8>; Role::KEYS],
    /// The roles that VCC fills without being named.
    pub(crate) implied_vcc: Vec<Role>,
    pub(crate) implicit_defs: Vec<Reg>,
    pub(crate) implicit_uses: Vec<Reg>,
    /// The only wave size at which it exists, if there is one.
    pub(crate) wave: Option<WaveSize>,
    codes: Codes,
}

impl Entry {
    pub(crate) fn code(&self, processor: Processor) -> Option<Code> {
        self.codes[processor.isa_index()]
    }

    #[inline]
    pub(crate) fn position(&self, role: Role) -> Option<usize> {
        match role.key() {
            Some(key) => self.positions[key].map(usize::from),
            None => self.operands.iter().position(|operand| operand.role == role),
        }
    }

    #[inline]
    pub(crate) fn operand(&self, role: Role) -> Option<&OperandInfo> {
        self.operands.get(self.position(role)?)
    }
}

static ROWS: LazyLock<Vec<Row>> = LazyLock::new(read_rows);

static BY_NAME: LazyLock<FxHashMap<&'static str, Opcode>> =
    LazyLock::new(|| entries().map(|entry| (entry.name.as_str(), entry.opcode)).collect());

/// MIR names that mean the same to the hardware as another.
const ALIASES: [(&str, &str); 5] = [
    ("S_GETREG_B32_const", "S_GETREG_B32"),
    ("S_MOV_B32_sideeffects", "S_MOV_B32"),
    ("V_MOV_B32_indirect_read", "V_MOV_B32_e32"),
    ("V_MOV_B32_indirect_write", "V_MOV_B32_e32"),
    ("V_MUL_LO_I32_e64", "V_MUL_LO_U32_e64"),
];

#[inline]
pub(crate) fn row(op: Op) -> &'static Row {
    &ROWS[op as usize]
}

#[inline(always)]
pub(crate) fn entry(opcode: Opcode) -> Option<&'static Entry> {
    row(opcode.op).find(opcode)
}

pub(crate) fn entries() -> impl Iterator<Item = &'static Entry> {
    ROWS.iter().flat_map(|row| &row.entries)
}

pub(crate) fn by_name(name: &str) -> Option<Opcode> {
    let alias = || ALIASES.iter().find(|alias| alias.0 == name).and_then(|alias| BY_NAME.get(alias.1));
    let padded = || BY_NAME.get(name.strip_suffix("_pad_s_nop")?);
    // Releases 15 to 17 had dual opcodes only for gfx11, and did not say so in their names.
    let early_dual = || BY_NAME.get(format!("V_DUAL_{}_gfx11", name.strip_prefix("V_DUAL_")?).as_str());
    BY_NAME.get(name).or_else(alias).or_else(padded).or_else(early_dual).copied()
}

/// The lines of a table that hold rows.
pub(crate) fn lines(table: &'static str) -> impl Iterator<Item = &'static str> {
    table.lines().filter(|line| !line.is_empty() && !line.starts_with('#'))
}

fn read_rows() -> Vec<Row> {
    let mut rows = Vec::with_capacity(Op::ALL.len());
    add_rows(&mut rows, &TABLES);
    rows.push(Row::new("V_DUAL", Flags::default(), Unit::Vector, None));
    add_rows(&mut rows, &LATER_TABLES);
    for pair in dual::entries(&rows) {
        rows[Op::V_DUAL as usize].add(pair);
    }
    rows
}

fn add_rows(rows: &mut Vec<Row>, tables: &[&'static str]) {
    for text in tables.iter().flat_map(|table| lines(table)) {
        let line = Line::parse(text).unwrap_or_else(|| panic!("malformed row in the opcode table: {text}"));
        if rows.last().is_none_or(|row| row.name != line.name) {
            rows.push(Row::new(line.name, line.flags, line.unit, line.access));
        }
        let last = rows.len() - 1;
        layout::entries(Op::ALL[last], &line).into_iter().for_each(|entry| rows[last].add(entry));
    }
}
