//! Expands a line of the table into its opcodes, each with its operands in the order of LLVM 22's MIR.

mod memory;
mod vector;

use super::Entry;
use super::line::{IsaSet, Line};
use crate::{Encoding, Form, Op, Processor, Reg, WaveSize};

pub(super) fn entries(op: Op, line: &Line) -> Vec<Entry> {
    let mut entries = if line.encoding.is_vector_alu() {
        line.forms.iter().map(|&(form, only)| vector::entry(op, line, form, only)).collect()
    } else if line.encoding.is_scalar_alu() {
        line.forms.iter().map(|&(form, _)| Entry::as_stated(op, line, form, &[])).collect()
    } else {
        memory::entries(op, line)
    };
    entries.retain(|entry| entry.codes.iter().any(Option::is_some));
    if matches!(op, Op::S_MOVRELD_B32 | Op::S_MOVRELD_B64 | Op::V_MOVRELD_B32 | Op::V_MOVRELSD_B32) {
        // The register named is only the base of the one written.
        entries.iter_mut().for_each(|entry| entry.operands[0].is_def = false);
    }
    entries
}

impl Entry {
    /// The opcode with just what the line says, for the caller to adjust to its form.
    fn as_stated(op: Op, line: &Line, form: Form, usual_reads: &[Reg]) -> Self {
        let form = form | line.variant;
        Self {
            opcode: op.form(form),
            name: format!("{}{form}", line.name),
            encoding: line.encoding,
            operands: line.operands.clone(),
            positions: Default::default(),
            implied_vcc: Vec::new(),
            implicit_defs: line.writes.clone(),
            implicit_uses: line.reads.as_deref().unwrap_or(usual_reads).to_vec(),
            wave: [("_w32", WaveSize::W32), ("_w64", WaveSize::W64)]
                .into_iter()
                .find(|(suffix, _)| line.name.ends_with(suffix))
                .map(|(_, wave)| wave),
            codes: line.codes,
        }
    }

    /// Takes the opcode off the processors that fail the test.
    fn keep_on(&mut self, test: impl Fn(Processor) -> bool) {
        for processor in Processor::distinct().filter(|&processor| !test(processor)) {
            self.codes[processor.isa_index()] = None;
        }
    }

    fn restrict(&mut self, only: Option<IsaSet>) {
        self.keep_on(|processor| only.is_none_or(|only| only[processor.isa_index()]));
    }

    fn is_short(&self) -> bool {
        matches!(self.encoding, Encoding::Vop1 | Encoding::Vop2 | Encoding::Vopc)
    }
}
