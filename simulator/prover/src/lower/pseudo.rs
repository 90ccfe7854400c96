//! Pseudo-instructions and markers. Those that are expanded within the proof's span mean what their expansions do.

use super::operands::inputs_of;
use super::{Lowered, Lowering};
use crate::cell::{Cell, Part};
use crate::code::{Action, Computation, Input, Meaning, logic};
use crate::term::Value;
use lanefuzz_isa::{Op, Opcode, Reg, abi};
use lanefuzz_mir::Pseudo::{self, *};
use lanefuzz_mir::{self as mir, Instr, Operand};

impl Lowering<'_, '_> {
    pub(super) fn pseudo(&mut self, opcode: Pseudo, instr: &Instr) -> Lowered {
        match opcode {
            BUNDLE | LIFETIME_START | LIFETIME_END | FAKE_USE | ADJCALLSTACKUP | ADJCALLSTACKDOWN => Ok(()),
            WAVE_BARRIER | SCHED_BARRIER | SCHED_GROUP_BARRIER | IGLP_OPT | SI_MASKED_UNREACHABLE => Ok(()),
            _ if opcode.name().starts_with("S_WAIT") => Ok(()),
            // With physical registers it only informs liveness.
            KILL if instr.def_count() != 1
                || instr.explicit().len() != 2
                || instr.explicit().iter().all(|operand| operand.as_virtual().is_none()) =>
            {
                Ok(())
            }
            // LLVM writes that of a value which the lanes that go round again still read, and counts on its register.
            IMPLICIT_DEF if self.is_after_waterfall_switch() => Ok(()),
            IMPLICIT_DEF => {
                let cells = self.output(instr, 0)?;
                // No other value lives in the inactive lanes of a register that is reserved for the whole wave.
                let reserved = &self.function.info.whole_wave_regs;
                let is_whole_wave = cells.iter().all(|cell| cell.physical().is_some_and(|reg| reserved.contains(&reg)));
                self.forget_in(cells, is_whole_wave);
                Ok(())
            }
            COPY | KILL | STRICT_WWM | WQM | SOFT_WQM | EXIT_STRICT_WWM | S_INVERSE_BALLOT_U32
            | S_INVERSE_BALLOT_U64 => self.move_value(instr, false),
            S_MOV_B64_IMM_PSEUDO | V_MOV_B64_PSEUDO | AV_MOV_B32_IMM_PSEUDO | AV_MOV_B64_IMM_PSEUDO => {
                self.move_value(instr, false)
            }
            WWM_COPY => self.move_value(instr, true),
            ENTER_STRICT_WWM => {
                let saved = self.output(instr, 0)?;
                self.save_exec(logic::OR, vec![Input::Known(Value::ONES); saved.len()], saved);
                Ok(())
            }
            SI_WHOLE_WAVE_FUNC_SETUP => {
                let (callers, exec) = (self.output(instr, 0)?, self.exec());
                if callers.len() != exec.len() {
                    return Err(format!("the mask of {} is not as wide as the wave", instr.opcode));
                }
                self.copy(inputs_of(&exec), callers);
                self.copy(vec![Input::Known(Value::ONES); exec.len()], exec);
                Ok(())
            }
            V_SET_INACTIVE_B32 | V_SET_INACTIVE_B64 => self.set_inactive(instr),
            SI_SPILL_S32_TO_VGPR => self.machine(Op::V_WRITELANE_B32.plain(), instr),
            SI_RESTORE_S32_FROM_VGPR => self.machine(Op::V_READLANE_B32.plain(), instr),
            S_MUL_U64_U32_PSEUDO | S_MUL_I64_I32_PSEUDO => self.machine(Op::S_MUL_U64.plain(), instr),
            S_GETPC_B64_pseudo => self.machine(Op::S_GETPC_B64.plain(), instr),
            PHI | REG_SEQUENCE | INSERT_SUBREG | EXTRACT_SUBREG | SUBREG_TO_REG | SI_END_CF | SI_IF_BREAK => {
                Err(format!("{} is left, which passes before allocation remove", opcode.name()))
            }
            INLINEASM => self.assembly(instr),
            _ => match opcode.terminator_of().and_then(Opcode::from_mir_name) {
                Some(real) => self.machine(real, instr),
                None => {
                    let name = self.names.plain(opcode.name());
                    let (inputs, outputs) = self.all_operands(instr, 0)?;
                    self.emit(Action::Pair(Box::new(self.effect(name, inputs, outputs))));
                    Ok(())
                }
            },
        }
    }

    fn move_value(&mut self, instr: &Instr, is_whole_wave: bool) -> Lowered {
        let to = self.output(instr, 0)?;
        let from = self.input(instr, 1, to.len() as u32)?;
        let is_half = |cell: Cell| cell.part != Part::Whole;
        if to == [Cell::SCC] {
            self.compute("non-zero", Meaning::NonZero, from, to);
        } else if from == [Input::Cell(Cell::SCC)] {
            let mut inputs = vec![Input::Known(Value::ZERO); 2 * to.len()];
            inputs[0] = Input::Known(self.terms.constant(1));
            let name = if to.len() == 1 { Op::S_CSELECT_B32 } else { Op::S_CSELECT_B64 }.name();
            self.compute(name, Meaning::Select, [inputs, from].concat(), to);
        } else if !to[0].is_vector() && from[0].is_vector() {
            return Err("a copy from a vector register to a scalar one".into());
        } else if is_half(to[0]) || from[0].cell().is_some_and(is_half) {
            self.copy_part(from[0], to[0]);
        } else if from.len() == to.len() {
            self.emit(Action::Move { from, to, is_whole_wave });
        } else {
            return Err("a copy between registers of different widths".into());
        }
        Ok(())
    }

    /// Before LLVM 20 the operands are the two values. Since then it is a select on the EXEC from before whole-wave mode.
    fn set_inactive(&mut self, instr: &Instr) -> Lowered {
        let to = self.output(instr, 0)?;
        if instr.explicit().len() == 3 {
            let active = self.input(instr, 1, to.len() as u32)?;
            let inactive = self.input(instr, 2, to.len() as u32)?;
            if active.len() != to.len() || inactive.len() != to.len() {
                return Err("the operands of a `set.inactive` differ in width".into());
            }
            self.emit(Action::SetInactive { active, inactive, to });
            self.forget(vec![Cell::SCC]);
            return Ok(());
        }
        let mut select = instr.clone();
        let operands: Option<Vec<Operand>> =
            [0, 3, 4, 1, 2, 5].into_iter().map(|position| instr.operands.get(position).copied()).collect();
        select.operands = operands.ok_or("a `set.inactive` lacks an operand")?;
        // si-wqm puts the saved EXEC in the place of an undefined operand, and leaves the flag on it.
        if let Some(mask) = select.operands[5].as_reg_mut() {
            mask.flags = lanefuzz_mir::RegFlags::empty();
        }
        self.machine(Op::V_CNDMASK_B32.e64(), &select)
    }

    /// An `S_NOP` or an `S_ENDPGM`, which observes its uses and gives its defs new values.
    pub(super) fn marker(&mut self, instr: &Instr) -> Lowered {
        let (inputs, mut outputs) = self.all_operands(instr, instr.explicit().len())?;
        let fixed = [Reg::EXEC, Reg::MODE, Reg::FLAT_SCRATCH, abi::STACK_POINTER];
        outputs.retain(|cell| !cell.physical().is_some_and(|reg| fixed.iter().any(|fixed| fixed.contains(reg))));

        let op = instr.opcode.op().expect("a marker is a machine instruction");
        if op == Op::S_ENDPGM || !inputs.is_empty() || !outputs.is_empty() {
            let name = self.names.plain(op.name());
            let mut marker = self.effect(name, inputs, outputs);
            marker.outputs.drain(..2);
            marker.last_part = self.last_part(instr);
            self.emit(Action::Pair(Box::new(marker)));
        }
        Ok(())
    }

    /// Whether a waterfall loop has already turned on the lanes of its next trip.
    fn is_after_waterfall_switch(&self) -> bool {
        let block = &self.function[self.site.block];
        let mut later = block.instrs[self.site.position as usize..].iter().flat_map(Instr::physical_defs);
        block.ends_waterfall() && !later.any(|reg| reg.overlaps(Reg::EXEC))
    }

    fn last_part(&self, marker: &Instr) -> Option<[usize; 3]> {
        let last = marker.reads().last().filter(|last| !last.sub.is_none())?;
        let after = self.function[last.reg.as_virtual()?].dwords().checked_sub(last.sub.first() + last.sub.dwords())?;
        Some([last.sub.dwords(), last.sub.first(), after].map(|dwords| dwords as usize))
    }

    fn assembly(&mut self, instr: &Instr) -> Lowered {
        let (Some(&Operand::External(text)), Some(extra)) =
            (instr.operands.first(), instr.operands.get(1).and_then(Operand::as_imm))
        else {
            return Err("inline assembly of an unknown form".into());
        };
        // A group of operands starts with a word that names their class, which allocation may change.
        let mut bare = instr.clone();
        let mut previous_was_word = false;
        bare.operands.drain(..2);
        bare.operands.retain(|operand| {
            previous_was_word = !previous_was_word && matches!(operand, Operand::Imm(_));
            !previous_was_word
        });

        let name = self.names.plain(format!("asm {}", &self.function[text]));
        let (inputs, outputs) = self.all_operands(&bare, 0)?;
        let mut paired = self.effect(name, inputs, outputs);
        // With no side effects, no load and no store, it may be dropped.
        const EFFECTS: i64 = 1 | 8 | 16;
        if extra & EFFECTS == 0 {
            paired.is_ordered = false;
            paired.outputs.drain(..2);
        }
        self.emit(Action::Pair(Box::new(paired)));
        Ok(())
    }

    /// The address of a symbol: a pseudo, or the program counter and one add or two. Says how many instructions that takes.
    pub(super) fn symbol_address(&mut self, instrs: &[Instr]) -> Lowered<Option<usize>> {
        let symbol = |instr: &Instr| {
            instr
                .operands
                .iter()
                .copied()
                .find(|operand| matches!(operand, Operand::Global { .. } | Operand::External(_)))
        };
        let is = |position: usize, op: Op| instrs.get(position).is_some_and(|instr| instr.opcode.op() == Some(op));
        let first_add = 1 + usize::from(is(1, Op::S_SEXT_I32_I16));
        let is_counter = is(0, Op::S_GETPC_B64) || instrs[0].opcode == S_GETPC_B64_pseudo.into();
        let is_wide = instrs[0].opcode == SI_PC_ADD_REL_OFFSET64.into() || is_counter && is(first_add, Op::S_ADD_U64);
        let (symbol, count) =
            if matches!(instrs[0].opcode, mir::Opcode::Pseudo(SI_PC_ADD_REL_OFFSET | SI_PC_ADD_REL_OFFSET64)) {
                (symbol(&instrs[0]), 1)
            } else if is_wide {
                (symbol(&instrs[first_add]), first_add + 1)
            } else if is_counter && is(first_add, Op::S_ADD_U32) && is(first_add + 1, Op::S_ADDC_U32) {
                (symbol(&instrs[first_add]), first_add + 2)
            } else {
                return Ok(None);
            };
        let name = match symbol {
            // The addend makes up for the distance from the program counter, in a way that differs by release.
            Some(Operand::Global { name, relocation, .. }) => {
                format!("the address of @{} {relocation:?}", &self.function[name])
            }
            Some(Operand::External(name)) => format!("the address of &{}", &self.function[name]),
            _ => return Ok(None),
        };

        let outputs = self.output(&instrs[0], 0)?;
        for (add, part) in instrs[..count].iter().skip(first_add).zip(outputs.chunks(if is_wide { 2 } else { 1 })) {
            if self.output(add, 0)? != part || self.input(add, 1, 1)? != inputs_of(part) {
                return Ok(None);
            }
        }
        let name = self.names.plain(name);
        let outputs = if is_wide { outputs } else { [outputs, vec![Cell::SCC]].concat() };
        self.emit(Action::Compute(Computation { name, meaning: Meaning::None, inputs: Vec::new(), outputs }));
        Ok(Some(count))
    }
}
