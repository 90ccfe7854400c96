//! Moves to and from an element of a tuple that a register chooses. The pseudos and their expansions get one form.

use super::{Controls, Lowered, Lowering};
use crate::cell::Cell;
use crate::code::{Action, Computation, Input, Meaning};
use lanefuzz_isa::{Op, Reg, Role};
use lanefuzz_mir::{IndirectKind, Instr, Opcode, Operand, RegFlags, RegOperand, SubReg};

/// The bit of the mode of `s_set_gpr_idx_on` that indexes the result.
const INDEXES_RESULT: i64 = 8;

struct IndexedMove {
    tuple: Vec<Input>,
    /// The element that the index counts from.
    first: usize,
    index: Vec<Input>,
    /// The value that is written, or nothing for a read.
    value: Vec<Input>,
    outputs: Vec<Cell>,
}

impl Lowering<'_, '_> {
    /// Says how many of `instrs` make such a move, if the first starts one.
    pub(super) fn indexed(&mut self, instrs: &[Instr]) -> Lowered<Option<usize>> {
        let instr = &instrs[0];
        let m0 = |lowering: &mut Self| lowering.implicit_input(Reg::M0, instr);
        let (indexed, count) = match (instr.opcode, instr.opcode.op()) {
            (Opcode::Indirect(indirect), _) => (self.indirect_pseudo(indirect.kind, instr)?, 1),
            (_, Some(Op::V_MOVRELS_B32 | Op::S_MOVRELS_B32 | Op::S_MOVRELS_B64)) => {
                let index = m0(self);
                (self.expanded(instr, index, false)?, 1)
            }
            (_, Some(Op::V_MOVRELD_B32 | Op::S_MOVRELD_B32 | Op::S_MOVRELD_B64)) => {
                let index = m0(self);
                (self.expanded(instr, index, true)?, 1)
            }
            (_, Some(Op::S_SET_GPR_IDX_ON))
                if instrs.get(2).is_some_and(|off| off.opcode.op() == Some(Op::S_SET_GPR_IDX_OFF)) =>
            {
                let index = self.input(instr, 0, 1)?;
                let writes = instr.operands.get(1).and_then(Operand::as_imm) == Some(INDEXES_RESULT);
                (self.expanded(&instrs[1], index, writes)?, 3)
            }
            (_, Some(op)) if op.name().starts_with("S_SET_GPR_IDX") || op.name().contains("MOVREL") => {
                return Err(format!("{} chooses its registers as it runs", instr.opcode));
            }
            _ => return Ok(None),
        };

        let IndexedMove { tuple, first, index, value, outputs } = indexed;
        let controls: Controls = [(Role::Imm, first as i64)][..].into();
        let name = self.names.with(if value.is_empty() { "indexed read" } else { "indexed write" }, controls);
        self.emit(Action::Compute(Computation {
            name,
            meaning: Meaning::None,
            inputs: [index.clone(), value, tuple].concat(),
            outputs,
        }));
        // The index is kept in M0 while the mode is on.
        let is_by_mode = count == 3
            || matches!(instr.opcode, Opcode::Indirect(indirect) if matches!(indirect.kind, IndirectKind::ReadGprIndex | IndirectKind::WriteGprIndex));
        if is_by_mode {
            let m0 = self.physical(Reg::M0);
            self.compute("index mode", Meaning::None, index, m0);
        }
        Ok(Some(count))
    }

    fn indirect_pseudo(&mut self, kind: IndirectKind, instr: &Instr) -> Lowered<IndexedMove> {
        let first = match instr.explicit().last() {
            Some(&Operand::SubReg(sub)) => Some(sub),
            Some(&Operand::Imm(number)) => SubReg::from_number(number),
            _ => None,
        };
        let first = first.ok_or_else(|| format!("the element of {} is not known", instr.opcode))?.first() as usize;
        let (index, value) = match kind {
            IndirectKind::ReadGprIndex => (self.input(instr, 2, 1)?, Vec::new()),
            IndirectKind::WriteGprIndex => (self.input(instr, 3, 1)?, self.input(instr, 2, 1)?),
            IndirectKind::Read | IndirectKind::Write => {
                return Err(format!("{} is left, which selection expands", instr.opcode));
            }
            _ => (self.implicit_input(Reg::M0, instr), self.input(instr, 2, 1)?),
        };
        Ok(IndexedMove { tuple: self.input(instr, 1, 1)?, first, index, value, outputs: self.output(instr, 0)? })
    }

    /// The instruction names the element to count from, and has the whole tuple among its implicit operands.
    fn expanded(&mut self, instr: &Instr, index: Vec<Input>, writes: bool) -> Lowered<IndexedMove> {
        let element = self.output(instr, usize::from(!writes))?[0];
        let mut tuples = instr.regs().filter(|operand| operand.is_implicit() && !operand.is_def());
        let whole = tuples.find(|tuple| self.cells(tuple).contains(&element));
        let whole = whole.ok_or_else(|| format!("{} does not say which tuple it indexes", instr.opcode))?;

        let cells = self.cells(&RegOperand { flags: RegFlags::empty(), ..*whole });
        let first = cells.iter().position(|&cell| cell == element).expect("that is how it was found");
        let tuple = self.read(whole);
        if writes {
            return Ok(IndexedMove { tuple, first, index, value: self.input(instr, 1, 1)?, outputs: cells });
        }
        Ok(IndexedMove { tuple, first, index, value: Vec::new(), outputs: self.output(instr, 0)? })
    }
}
