//! The cells and the values that operands stand for.

use super::{Lowered, Lowering};
use crate::cell::{Cell, Home, Part};
use crate::code::{Action, Input, Meaning};
use crate::term::{Head, Value};
use lanefuzz_isa::{self as isa, Unit};
use lanefuzz_mir::{Bank, Instr, Operand, Placeholder, Reg, RegFlags, RegOperand};

/// The cells of `$sp_reg` and its like.
pub(crate) fn placeholder(placeholder: Placeholder) -> Vec<Cell> {
    let dwords = if placeholder == Placeholder::ScratchDescriptor { 4 } else { 1 };
    (0..dwords).map(|dword| Cell::new(Home::Unnamed, 1 + placeholder as u32, dword)).collect()
}

/// Scalars that no instruction can name.
pub(super) fn temporaries(dwords: usize) -> Vec<Cell> {
    (0..dwords as u32).map(|dword| Cell::new(Home::Unnamed, 0, dword)).collect()
}

pub(super) fn inputs_of(cells: &[Cell]) -> Vec<Input> {
    cells.iter().copied().map(Input::Cell).collect()
}

/// What is left of `cells` besides `taken`, which may be a half of one.
pub(super) fn without(cells: Vec<Cell>, taken: Cell) -> Vec<Cell> {
    let rest = |cell: Cell| match (cell.part, taken.part) {
        _ if cell.with(taken.part) != taken => Some(cell),
        (Part::Whole | Part::High, Part::Low) => Some(cell.with(Part::High)),
        (Part::Whole | Part::Low, Part::High) => Some(cell.with(Part::Low)),
        _ => None,
    };
    cells.into_iter().filter_map(rest).collect()
}

impl Lowering<'_, '_> {
    pub(super) fn cells(&mut self, operand: &RegOperand) -> Vec<Cell> {
        let cells = match operand.reg {
            Reg::Physical(reg) => return self.physical(reg),
            Reg::Placeholder(name) => return placeholder(name),
            Reg::Virtual(vreg) => {
                let info = &self.function[vreg];
                let is_scalar = info.class.is_some_and(|class| class.bank() == Bank::Sgpr);
                let home = if is_scalar { Home::VirtualScalar } else { Home::VirtualVector };
                let sub = operand.sub;
                let part = match sub.high_half() {
                    Some(true) => Part::High,
                    Some(false) => Part::Low,
                    None if info.class.is_some_and(|class| class.bits() == 16) => Part::Low,
                    None => Part::Whole,
                };
                let dwords = if sub.is_none() { 0..info.dwords() } else { sub.first()..sub.first() + sub.dwords() };
                dwords.map(|dword| Cell::new(home, vreg.0, dword).with(part)).collect::<Vec<_>>()
            }
        };
        self.code.has_halves |= cells[0].part != Part::Whole;
        cells
    }

    pub(super) fn physical(&mut self, reg: isa::Reg) -> Vec<Cell> {
        self.code.named.insert(reg.whole());
        self.code.has_halves |= reg.half().is_some();
        Cell::all_of(reg)
    }

    pub(super) fn output(&mut self, instr: &Instr, position: usize) -> Lowered<Vec<Cell>> {
        let operand = instr.operands.get(position).and_then(Operand::as_reg);
        Ok(self.cells(operand.ok_or_else(|| format!("{} lacks a register", instr.opcode))?))
    }

    pub(super) fn read(&mut self, operand: &RegOperand) -> Vec<Input> {
        let cells = self.cells(operand);
        match operand.reg {
            _ if operand.flags.contains(RegFlags::UNDEF) && self.believes_undef() => {
                vec![Input::Known(Value::UNDEFINED); cells.len()]
            }
            Reg::Physical(reg) if reg.is_null() => vec![Input::Known(Value::ZERO); cells.len()],
            Reg::Placeholder(Placeholder::NoReg) => vec![Input::Known(Value::ZERO)],
            _ => inputs_of(&cells),
        }
    }

    /// The operand at `position`. If it is no register, it has this many dwords.
    pub(super) fn input(&mut self, instr: &Instr, position: usize, dwords: u32) -> Lowered<Vec<Input>> {
        let operand = instr.operands.get(position).ok_or_else(|| format!("{} lacks an operand", instr.opcode))?;
        let text = match *operand {
            Operand::Reg(ref operand) => return Ok(self.read(operand)),
            Operand::Frame(index) => {
                let address = self.frame.address(&self.function.frame[index], self.terms);
                return Ok(vec![Input::Known(address.ok_or("the address of a spill slot is taken")?)]);
            }
            _ if let Some(bits) = operand.as_imm() => {
                let halves = [bits as u32, (bits >> 32) as u32].into_iter().take(dwords.max(1) as usize);
                return Ok(halves.map(|half| Input::Known(self.terms.constant(half))).collect());
            }
            Operand::Global { name, offset, relocation } => {
                format!("@{} + {offset} {relocation:?}", &self.function[name])
            }
            Operand::External(text) | Operand::Other(text) => self.function[text].to_owned(),
            Operand::RegMask(_) => return Ok(Vec::new()),
            ref other => format!("{other:?}"),
        };
        let name = self.names.plain(text);
        Ok((0..dwords.clamp(1, 2) as u8)
            .map(|dword| Input::Known(self.terms.make(Head::Apply(name, dword), &[])))
            .collect())
    }

    /// The cells of a register that the hardware uses without naming it. EXEC and VCC are as wide as the wave.
    pub(super) fn implicit(&mut self, reg: isa::Reg) -> Vec<Cell> {
        let is_mask = reg == isa::Reg::EXEC || reg == isa::Reg::VCC;
        self.physical(if is_mask { reg.slice(0, self.setting.target.wave.mask_dwords()) } else { reg })
    }

    pub(super) fn implicit_input(&mut self, reg: isa::Reg, instr: &Instr) -> Vec<Input> {
        let cells = self.implicit(reg);
        let is_undefined = |operand: &RegOperand| {
            let is_named = operand.is_implicit() && operand.reg.as_physical().is_some_and(|named| named.overlaps(reg));
            is_named && !operand.is_def() && operand.flags.contains(RegFlags::UNDEF)
        };
        if self.believes_undef() && !cells[0].is_exec() && instr.regs().any(is_undefined) {
            return vec![Input::Known(Value::UNDEFINED); cells.len()];
        }
        inputs_of(&cells)
    }

    /// The inputs and the outputs of an instruction whose every operand counts, from the one at `first` on.
    pub(super) fn all_operands(&mut self, instr: &Instr, first: usize) -> Lowered<(Vec<Input>, Vec<Cell>)> {
        let mut inputs = Vec::new();
        let mut outputs: Vec<Cell> = Vec::new();
        for (position, operand) in instr.operands.iter().enumerate().skip(first) {
            let Some(def) = operand.as_reg().filter(|operand| operand.is_def()) else {
                inputs.extend(self.input(instr, position, 1)?);
                continue;
            };
            // An allocator adds the whole tuple after a part of it, to keep its liveness right.
            let cells = self.cells(def);
            let is_tuple_of_earlier =
                def.is_implicit() && outputs.iter().any(|earlier| cells.contains(&earlier.with(Part::Whole)));
            if !is_tuple_of_earlier || self.is_source && def.reg.as_virtual().is_some() {
                outputs.extend(cells);
            }
        }
        Ok((inputs, outputs))
    }

    /// An encoding has one field for two tied operands, and an early result is written before the sources are read.
    pub(super) fn check_constraints(&mut self, instr: &Instr) {
        let infos = instr.opcode.as_target().map_or(&[][..], isa::Opcode::operands);
        let is_matrix = instr.opcode.as_target().is_some_and(|opcode| opcode.unit() == Unit::Matrix);
        let physical = |position: usize| instr.operands.get(position)?.as_physical();
        for (position, operand) in instr.operands.iter().enumerate() {
            let Some((used, reg)) = operand.as_reg().filter(|used| used.is_read()).zip(physical(position)) else {
                continue;
            };
            let tied =
                infos.get(position).and_then(|info| info.tied_to).or(used.tied).and_then(|def| physical(def.into()));
            if tied.is_some_and(|tied| tied != reg) {
                self.emit(Action::Fault("two operands that are tied have different registers".to_owned()));
            }
            let is_early = |def: &&RegOperand| def.flags.contains(RegFlags::EARLY_CLOBBER) && !def.is_implicit();
            let overlaps = |early: isa::Reg| early.overlaps(reg) && !(is_matrix && early == reg);
            let early =
                instr.defs().filter(is_early).filter_map(|def| def.reg.as_physical()).find(|&early| overlaps(early));
            // It does no harm to a part of the source that is undefined.
            if let Some(early) = early
                && tied.is_none()
                && !used.is_implicit()
            {
                let cells = self.physical(early);
                self.compute("an early result", Meaning::None, inputs_of(&cells), cells);
            }
        }
    }
}
