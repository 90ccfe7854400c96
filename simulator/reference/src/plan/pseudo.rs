//! Pseudo-instructions: copies, structured control flow, spills and indexing.

use super::Planner;
use super::generic::field;
use super::registers::{Hidden, part};
use crate::Marker;
use crate::action::{Action, Flow};
use crate::stop::{Outcome, unsupported};
use lanefuzz_isa::{Generation, Half, Inst, Op, Opcode, Reg, RegFile, Src};
use lanefuzz_mir::Pseudo::{self, *};
use lanefuzz_mir::{BlockId, FrameIndex, Indirect, IndirectKind, Instr, Operand, Relocation, Spill, SpillBank};
use lanefuzz_wave::Condition;

const AND: [Op; 2] = [Op::S_AND_B32, Op::S_AND_B64];
const AND_NOT: [Op; 2] = [Op::S_ANDN2_B32, Op::S_ANDN2_B64];
const OR: [Op; 2] = [Op::S_OR_B32, Op::S_OR_B64];

impl Planner<'_> {
    pub(super) fn pseudo(&mut self, opcode: Pseudo, instr: &Instr, block: BlockId, is_hoisted: bool) -> Outcome {
        match opcode {
            BUNDLE
            | LIFETIME_START
            | LIFETIME_END
            | FAKE_USE
            | ADJCALLSTACKUP
            | ADJCALLSTACKDOWN
            | WAVE_BARRIER
            | SCHED_BARRIER
            | SCHED_GROUP_BARRIER
            | IGLP_OPT
            | ATOMIC_FENCE
            | S_WAITCNT_soft
            | S_WAITCNT_VSCNT_soft
            | S_WAIT_LOADCNT_soft
            | S_WAIT_STORECNT_soft
            | S_WAIT_SAMPLECNT_soft
            | S_WAIT_BVHCNT_soft
            | S_WAIT_DSCNT_soft
            | S_WAIT_KMCNT_soft
            | S_WAITCNT_lds_direct
            | ASYNCMARK
            | WAIT_ASYNCMARK
            | SI_MASKED_UNREACHABLE => Ok(()),
            KILL => self.kill(instr),
            INLINEASM if Marker::has_no_code(self.function, instr) => self.empty_assembly(instr),
            EXP | EXP_DONE => self.machine_export(instr),
            SI_EARLY_TERMINATE_SCC0 => {
                self.emit(Action::Flow(Flow::Kill(field(Reg::SCC, 0, 1)?)));
                Ok(())
            }
            SI_PS_LIVE | SI_LIVE_MASK => self.operand(instr, 0).map(|to| self.copy(to, self.exec())),
            IMPLICIT_DEF if self.setting.is_lowered => Ok(()),
            // This is what becomes of a phi's `undef` there.
            IMPLICIT_DEF if self.function[block].ends_waterfall() => Ok(()),
            IMPLICIT_DEF => self.operand(instr, 0).map(|reg| self.emit(Action::Undefine(reg))),
            COPY
            | STRICT_WWM
            | WQM
            | SOFT_WQM
            | S_INVERSE_BALLOT_U32
            | S_INVERSE_BALLOT_U64
            | EXIT_STRICT_WWM
            | S_MOV_B64_IMM_PSEUDO
            | V_MOV_B64_PSEUDO
            | AV_MOV_B32_IMM_PSEUDO
            | AV_MOV_B64_IMM_PSEUDO => self.move_value(instr),
            WWM_COPY => self.in_all_lanes(|planner| planner.move_value(instr)),
            REG_SEQUENCE | INSERT_SUBREG => self.assemble(opcode, instr),
            SI_IF | SI_ELSE | SI_IF_BREAK | SI_LOOP | SI_END_CF | SI_WATERFALL_LOOP => {
                self.control(opcode, instr, block, is_hoisted)
            }
            SI_WHOLE_WAVE_FUNC_SETUP | ENTER_STRICT_WWM => self.enter_whole_wave(instr),
            V_SET_INACTIVE_B32 | V_SET_INACTIVE_B64 => self.set_inactive_pseudo(instr),
            SI_SPILL_S32_TO_VGPR => self.step(Op::V_WRITELANE_B32.plain(), instr.explicit()),
            SI_RESTORE_S32_FROM_VGPR => self.step(Op::V_READLANE_B32.plain(), instr.explicit()),
            S_MUL_U64_U32_PSEUDO | S_MUL_I64_I32_PSEUDO => self.step(Op::S_MUL_U64.plain(), instr.explicit()),
            S_GETPC_B64_pseudo => self.get_pc(instr),
            SI_PC_ADD_REL_OFFSET | SI_PC_ADD_REL_OFFSET64 => self.relative_address(instr),
            GET_GROUPSTATICSIZE => {
                self.operand(instr, 0).map(|to| self.emit(Action::Set { to, bits: self.function.info.lds_size.into() }))
            }
            _ if instr.opcode.is_return() => self.leave(instr).map(|flow| self.emit(Action::Flow(flow))),
            _ => match opcode.terminator_of().and_then(Opcode::from_mir_name) {
                Some(real) => self.step(real, instr.explicit()),
                None => unsupported(opcode.name()),
            },
        }
    }

    /// With virtual registers a `KILL` is a copy. With physical ones it only informs liveness.
    fn kill(&mut self, instr: &Instr) -> Outcome {
        let is_copy = instr.def_count() == 1 && instr.explicit().len() == 2 && instr.operands[0].as_virtual().is_some();
        if is_copy { self.move_value(instr) } else { Ok(()) }
    }

    /// Assembly with no instruction and no side effect passes on each input that is tied to an output.
    fn empty_assembly(&mut self, instr: &Instr) -> Outcome {
        let mut passed = Vec::new();
        for (position, operand) in instr.operands.iter().enumerate() {
            let Some(output) = operand.as_reg().filter(|input| !input.is_def()).and_then(|input| input.tied) else {
                continue;
            };
            passed.push((self.operand(instr, output.into())?, self.operand(instr, position)?));
        }
        for def in instr.defs() {
            let reg = self.registers.named(def);
            if !Marker::is_fixed(reg) && passed.iter().all(|&(to, _)| to != reg) {
                self.emit(Action::Undefine(reg));
            }
        }
        passed.into_iter().for_each(|(to, from)| self.copy(to, from));
        Ok(())
    }

    /// The operands are the target, four values, `vm`, `compr`, and a bit for each channel or each half of one.
    fn machine_export(&mut self, instr: &Instr) -> Outcome {
        let [Some(target), Some(compressed), Some(enabled)] =
            [0, 6, 7].map(|position| instr.operands.get(position)?.as_imm())
        else {
            return unsupported("this form of export");
        };
        if compressed != 0 && self.setting.target.generation() >= Generation::Gfx11 {
            return unsupported("a compressed export on this processor");
        }
        let (channels, bits) = if compressed != 0 { (2, 2) } else { (4, 1) };
        for channel in (0..channels).filter(|channel| enabled >> (bits * channel) & ((1 << bits) - 1) != 0) {
            let from = self.operand(instr, 1 + channel as usize)?;
            self.emit(Action::Export { target: target as u32 & 63, channel, from });
        }
        Ok(())
    }

    fn move_value(&mut self, instr: &Instr) -> Outcome {
        let (to, from) = (self.operand(instr, 0)?, self.operand(instr, 1)?);
        // A generic boolean is 0 or 1 in each lane here, and a mask only in the code.
        let is_mask =
            |operand: &Operand| operand.as_virtual().is_some_and(|vreg| self.function[vreg].bank == Some("vcc"));
        if is_mask(&instr.operands[1]) && !is_mask(&instr.operands[0])
            || is_mask(&instr.operands[0]) && instr.operands[1].as_physical().is_some()
        {
            return unsupported("a copy between a generic lane mask and another kind of register");
        }
        if to == Reg::SCC {
            let mut compare = Inst::new(if from.dwords() == 2 { Op::S_CMP_LG_U64 } else { Op::S_CMP_LG_U32 });
            compare.src[..2].copy_from_slice(&[from.into(), Src::Const(0)]);
            return self.execute(&compare);
        } else if from == Reg::SCC {
            self.emit(Action::Set { to, bits: 0 });
        } else if to.is_scalar()
            && !from.is_scalar()
            && instr.operands[1].as_virtual().is_none_or(|vreg| self.function[vreg].ty.is_none())
        {
            return unsupported("a copy from a vector register to a scalar one");
        }
        // The half says nothing of the rest of the register.
        if from.half().is_some() && to.half().is_none() && !to.overlaps(from) && !self.setting.is_lowered {
            self.emit(Action::Undefine(to));
        }
        self.copy(to, from);
        Ok(())
    }

    fn assemble(&mut self, opcode: Pseudo, instr: &Instr) -> Outcome {
        let to = self.operand(instr, 0)?;
        let base = if opcode == INSERT_SUBREG {
            self.operand(instr, 1)?
        } else {
            self.registers.hidden(Hidden::Undefined, to)
        };
        self.copy(to, base);
        for (position, pair) in instr.operands.windows(2).enumerate() {
            match pair[1] {
                Operand::SubReg(sub) if sub.first() + sub.dwords() <= to.dwords() => {
                    let from = self.operand(instr, position)?;
                    self.copy(part(to, sub), from);
                }
                Operand::SubReg(_) | Operand::Imm(_) => return unsupported("this subregister index"),
                _ => {}
            }
        }
        Ok(())
    }

    /// Turns on the lanes in the mask of an `SI_END_CF` or `SI_ELSE`.
    pub(super) fn restore_exec(&mut self, instr: &Instr) -> Outcome {
        let (exec, mask) = (self.exec(), self.operand(instr, instr.def_count())?);
        if instr.def_count() == 1 {
            let then_lanes = self.then_lanes(instr);
            self.copy(then_lanes, exec);
        }
        self.on_masks(OR, exec, exec, mask)
    }

    fn then_lanes(&mut self, si_else: &Instr) -> Reg {
        let result = si_else.operands[0].as_virtual().map_or(Hidden::Undefined, Hidden::Incoming);
        self.registers.hidden(result, self.exec())
    }

    fn control(&mut self, opcode: Pseudo, instr: &Instr, block: BlockId, is_hoisted: bool) -> Outcome {
        let exec = self.exec();
        if matches!(opcode, SI_END_CF | SI_ELSE) && !is_hoisted {
            self.restore_exec(instr)?;
        }
        match opcode {
            SI_END_CF => return Ok(()),
            SI_IF_BREAK => {
                let [to, condition, broken] = self.first_operands(instr)?;
                let leaving = self.registers.fresh(RegFile::Scalar, 2);
                return self
                    .on_masks(AND, leaving, exec, condition)
                    .and_then(|()| self.on_masks(OR, to, leaving, broken));
            }
            SI_IF => {
                let [waiting, condition] = self.first_operands(instr)?;
                self.on_masks(AND_NOT, waiting, exec, condition)?;
            }
            SI_ELSE => {
                let (waiting, then_lanes) = (self.operand(instr, 0)?, self.then_lanes(instr));
                self.on_masks(AND, waiting, exec, then_lanes)?;
            }
            _ => {}
        }
        if opcode != SI_WATERFALL_LOOP {
            let off = self.operand(instr, 0)?;
            self.feed_phis(block, Some(off));
            self.on_masks(AND_NOT, exec, exec, off)?;
        }
        let branch = if matches!(opcode, SI_IF | SI_ELSE) { Op::S_CBRANCH_EXECZ } else { Op::S_CBRANCH_EXECNZ };
        match Condition::of(branch, self.setting.target.wave).zip(instr.operands.iter().find_map(Operand::as_block)) {
            Some((condition, to)) => self.emit(Action::Flow(Flow::JumpIf(condition, to))),
            None => return unsupported("a branch with no target"),
        }
        Ok(())
    }

    pub(super) fn first_operands<const N: usize>(&mut self, instr: &Instr) -> Outcome<[Reg; N]> {
        let mut regs = [Reg::NULL; N];
        for (position, reg) in regs.iter_mut().enumerate() {
            *reg = self.operand(instr, position)?;
        }
        Ok(regs)
    }

    /// The generic form gives each lane a boolean for whether it called.
    pub(super) fn enter_whole_wave_function(&mut self, instr: &Instr) -> Outcome {
        let to = self.operand(instr, 0)?;
        self.in_all_lanes(|planner| planner.emit(Action::Set { to, bits: 0 }));
        self.emit(Action::Set { to, bits: 1 });
        self.emit(Action::Set { to: self.exec(), bits: self.setting.target.wave.full_mask() });
        Ok(())
    }

    fn enter_whole_wave(&mut self, instr: &Instr) -> Outcome {
        let (saved, exec) = (self.operand(instr, 0)?, self.exec());
        self.copy(saved, exec);
        self.emit(Action::Set { to: exec, bits: self.setting.target.wave.full_mask() });
        Ok(())
    }

    /// Before LLVM 20 the operands are the two values; since then each has modifiers, and the active lanes follow.
    fn set_inactive_pseudo(&mut self, instr: &Instr) -> Outcome {
        let has_modifiers = instr.explicit().len() > 3;
        let to = self.operand(instr, 0)?;
        let (active, inactive) = if has_modifiers { (2, 4) } else { (1, 2) };
        let (active, inactive) = (self.operand(instr, active)?, self.operand(instr, inactive)?);
        let mask = instr.explicit().get(5).and_then(Operand::as_reg);
        match mask.filter(|_| self.function.instrs().any(|other| other.opcode == ENTER_STRICT_WWM.into())) {
            Some(mask) => {
                let mut operands = [0, 3, 4, 1, 2, 5].map(|position| instr.operands[position]);
                // si-wqm puts the saved EXEC in the place of an undefined operand, and leaves the flag on it.
                operands[5] = Operand::read(mask.reg);
                self.step(Op::V_CNDMASK_B32.e64(), &operands)
            }
            None => {
                self.set_inactive(to, active, inactive);
                Ok(())
            }
        }
    }

    pub(super) fn set_inactive(&mut self, to: Reg, active: Reg, inactive: Reg) {
        let kept = self.registers.fresh(RegFile::Vector, to.dwords());
        self.copy(kept, active);
        self.in_all_lanes(|planner| planner.copy(to, inactive));
        self.copy(to, kept);
    }

    fn relative_address(&mut self, instr: &Instr) -> Outcome {
        let to = self.operand(instr, 0)?;
        let Some(&Operand::Global { name, offset, relocation }) = instr.operands.get(1) else {
            return unsupported("this form of address");
        };
        // Before LLVM 18, the addends already make up for the distance from the program counter.
        let is_adjusted = matches!(instr.operands.get(2), Some(&Operand::Global { offset: high, .. }) if high == offset.wrapping_add(8));
        let via_got =
            matches!(relocation, Some(Relocation::GotPcRel | Relocation::GotPcRel32Lo | Relocation::GotPcRel64));
        let (symbol, addend) = (self.symbol(&self.function[name]), offset - if is_adjusted { 4 } else { 0 });
        self.emit(Action::SymbolAddress { to, symbol, via_got, addend, shift: 0 });
        Ok(())
    }

    pub(super) fn spill(&mut self, spill: Spill, instr: &Instr) -> Outcome {
        let (data, Some(slot)) = (self.operand(instr, 0)?, instr.operands.get(1).and_then(Operand::as_frame)) else {
            return unsupported("a spill with no slot");
        };
        let offset = instr.operands.get(3).and_then(Operand::as_imm).unwrap_or(0) as u32;
        let action = Action::Spill { data, slot, offset, bytes: data.dwords() * 4, save: spill.save };
        match spill.bank {
            _ if spill.bits == 16 => self.spill_half(data, (slot, offset), spill.save),
            SpillBank::Sgpr => {
                let slot = self.registers.hidden(Hidden::SgprSlot(slot), Reg::sgprs(0, 32));
                if spill.save { self.copy(slot, data) } else { self.copy(data, slot) }
            }
            SpillBank::WholeWave | SpillBank::WholeWaveVgprOrAgpr => self.in_all_lanes(|planner| planner.emit(action)),
            _ => self.emit(action),
        }
        Ok(())
    }

    /// It goes through a whole register, so that a reload leaves the other half alone.
    fn spill_half(&mut self, half: Reg, (slot, offset): (FrameIndex, u32), save: bool) {
        let data = self.registers.fresh(RegFile::Vector, 1);
        if save {
            self.copy(data.with_half(Half::Low), half);
        }
        self.emit(Action::Spill { data, slot, offset, bytes: 2, save });
        if !save {
            self.copy(half, data.with_half(Half::Low));
        }
    }

    pub(super) fn indirect(&mut self, indirect: Indirect, instr: &Instr) -> Outcome {
        use IndirectKind::*;
        let [to, tuple, third] = self.first_operands(instr)?;
        let offset = match instr.explicit().iter().skip(3).rev().find(|operand| operand.as_reg().is_none()) {
            Some(&Operand::SubReg(sub)) => sub.first() as i32,
            Some(&Operand::Imm(offset)) if matches!(indirect.kind, Read | Write) => offset as i32,
            Some(&Operand::Imm(number)) if let Some(sub) = lanefuzz_mir::SubReg::from_number(number) => {
                sub.first() as i32
            }
            _ => return unsupported("a subregister index given by number"),
        };
        let (element, index) = match indirect.kind {
            Read | ReadGprIndex => {
                self.emit(Action::Indexed { tuple, element: to, index: third, offset, write: false });
                return Ok(());
            }
            WriteGprIndex => (third, self.operand(instr, 3)?),
            ScalarWriteMovrel | WriteMovrel => (third.dword(0), Reg::M0),
            Write | ScalarWriteMovrel64 => return unsupported(indirect.to_string()),
        };
        self.copy(to, tuple);
        self.emit(Action::Indexed { tuple: to, element: element.dword(0), index, offset, write: true });
        Ok(())
    }
}
