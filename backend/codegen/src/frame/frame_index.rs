//! Replaces the frame indexes in an ordinary instruction.
//!
//! An index is folded where the instruction has room for it. Otherwise its address is computed whole, into a register
//! of the kind that the operand takes, so the instruction's own results and flags come out as they would have.

use super::scavenger::{Lowering, Step, Stuck};
use super::scratch::Place;
use crate::build::operands;
use crate::query::InstrExt;
use crate::{Path, legal};
use lanefuzz_isa::{self as isa, Flag, Form, Op, Reg, RegFile, Role, ScratchMode, Space, abi};
use lanefuzz_mir::{Instr, Operand, Pseudo, RegFlags};

impl Lowering<'_> {
    /// Appends `instr` and the code around it, one frame index at a time.
    pub(super) fn lower_frame_indexes(&mut self, mut instr: Instr) -> Step {
        let indexes =
            instr.operands.iter().enumerate().find_map(|(position, operand)| Some((position, operand.as_frame()?)));
        let Some((position, object)) = indexes else {
            self.out.push(instr);
            self.keep_scc = self.keep_scc_after;
            return Ok(());
        };
        let place = self.place_of(object)?;
        if position == 1 && matches!(instr.op(), Some(Op::V_READFIRSTLANE_B32 | Op::V_READLANE_B32)) {
            let symbol = instr.symbol;
            instr = self.context.instr(Op::S_MOV_B32, operands![instr.operands[0], object]);
            instr.symbol = symbol;
        }
        if let Some((result, addend)) = self.as_address_computation(&instr, position) {
            let first = self.out.len();
            self.compute_address(result, place.plus(addend));
            self.out[first].symbol = instr.symbol;
            Path::of(&instr).for_each(|path| path.mark(&mut self.out[first]));
            return Ok(());
        }
        if self.fold_into_access(&mut instr, position, place) || self.fold_into_source(&mut instr, position, place) {
            return self.lower_frame_indexes(Path::FrameIndexFolded.on(instr));
        }
        self.lower_through_register(instr, position, place)
    }

    /// The result and the constant, if all that `instr` does is add one to the frame index.
    fn as_address_computation(&self, instr: &Instr, position: usize) -> Option<(Reg, i32)> {
        let opcode = instr.opcode.as_target().filter(|opcode| !opcode.form.has_any(Form::SDWA | Form::DPP))?;
        let result = instr.operands[0].as_physical().filter(|reg| reg.is_sgpr() || reg.file() == RegFile::Vector)?;
        let has_extra_operands = instr.operands.len()
            != opcode.operands().len() + opcode.implicit_defs().len() + opcode.implicit_uses().len();
        let is_clamped = instr.operand(Role::Clamp).is_some_and(|clamp| *clamp != Operand::Imm(0));
        let addend = match opcode.op {
            _ if has_extra_operands || is_clamped => return None,
            Op::S_MOV_B32 | Op::V_MOV_B32 => 0,
            Op::S_ADD_I32 | Op::S_ADD_U32 if !self.keep_scc_after => instr.operands[3 - position].as_imm()?,
            Op::V_ADD_U32 => instr.operands[3 - position].as_imm()?,
            _ => return None,
        };
        Some((result, addend as i32))
    }

    fn compute_address(&mut self, reg: Reg, place: Place) {
        let first = self.out.len();
        if reg.is_scalar() {
            self.scalar_address(reg, place)
        } else {
            self.vector_address(reg, place)
        }
        if self.out.len() == first {
            self.emit(Op::S_MOV_B32, operands![reg, reg]);
        }
        self.mark(if reg.is_scalar() { Path::FrameIndexInSgpr } else { Path::FrameIndexInVgpr });
    }

    /// Makes a scratch access of a frame index go through the frame register, with the rest in its offset.
    fn fold_into_access(&self, instr: &mut Instr, position: usize, place: Place) -> bool {
        let Some(opcode) = instr.opcode.as_target() else { return false };
        let (Some(access), Some(offset_position)) = (opcode.access(), opcode.position(Role::Offset)) else {
            return false;
        };
        let offset = place.offset.wrapping_add(instr.operands[offset_position].as_imm().unwrap_or(0) as i32);
        let base = place.base.map(Operand::read);
        match (access.space, opcode.operands()[position].role, opcode.position(Role::SCALAR_OFFSET)) {
            (Space::Scratch, Role::BASE, _) if self.fits_offset(offset) && base.is_some() => {
                instr.operands[position] = base.unwrap_or(Operand::Imm(0));
                instr.operands[offset_position] = Operand::Imm(offset.into());
                true
            }
            (Space::Buffer, Role::ADDRESS, Some(scalar_position)) if opcode.form.has(Form::OFFEN) => {
                // Some releases name the frame register beside the index, which counts from there already.
                let scalar_offset = &mut instr.operands[scalar_position];
                if scalar_offset
                    .as_physical()
                    .is_some_and(|reg| [abi::STACK_POINTER, abi::FRAME_POINTER].contains(&reg))
                {
                    *scalar_offset = Operand::Imm(0);
                }
                if *scalar_offset != Operand::Imm(0)
                    || !self.fits_offset(offset)
                    || self.context.scratch != ScratchMode::Mubuf
                {
                    return false;
                }
                *scalar_offset = base.filter(|_| !self.plan.is_kernel).unwrap_or(Operand::Imm(0));
                instr.operands[offset_position] = Operand::Imm(offset.into());
                instr.operands.remove(position);
                instr.opcode =
                    isa::Opcode { form: opcode.form.without(Form::OFFEN).with(Form::OFFSET), ..opcode }.into();
                true
            }
            _ => false,
        }
    }

    /// In a kernel an address is a constant, and with flat scratch the first object's is the frame register.
    fn fold_into_source(&self, instr: &mut Instr, position: usize, place: Place) -> bool {
        let value = match place.base {
            _ if self.plan.is_kernel => Operand::Imm(place.offset.into()),
            Some(base) if place.offset == 0 && self.context.stack_shift() == 0 => Operand::read(base),
            _ => return false,
        };
        let is_alu = instr.op().is_some_and(|op| op.access().is_none());
        let fits = is_alu && legal::fits(self.context.processor(), &[], instr, position, value);
        if fits {
            instr.operands[position] = value;
        }
        fits
    }

    /// Tries the instruction's own result, a dead register, the frame register, and then a borrowed register.
    fn lower_through_register(&mut self, mut instr: Instr, position: usize, place: Place) -> Step {
        let takes_vgpr = match instr.opcode.as_target() {
            Some(opcode) => opcode.operands().get(position).is_some_and(|info| info.accepts.file(RegFile::Vector)),
            None => instr.is(Pseudo::AV_MOV_B32_IMM_PSEUDO),
        };
        let file = if takes_vgpr { RegFile::Vector } else { RegFile::Scalar };
        let spare = self.reusable_result(&instr, file).or_else(|| self.find_dead(file, 1));
        let is_last_index = instr.operands.iter().filter(|operand| operand.as_frame().is_some()).count() == 1;
        let in_place = place
            .base
            .filter(|&base| !takes_vgpr && is_last_index && !instr.reads_reg(base) && !instr.writes_reg(base));
        let (ends_block, writes_exec) = (instr.opcode.is_terminator() || instr.opcode.is_call(), instr.writes_exec());
        let mut through = |this: &mut Self, reg: Reg, path: Option<Path>| {
            this.compute_address(reg, place);
            path.into_iter().for_each(|path| this.mark(path));
            instr.operands[position] = Operand::read(reg);
            this.lower_frame_indexes(instr.clone())
        };
        match (spare, in_place) {
            (Some(reg), _) => self.holding(reg, |this| through(this, reg, None)),
            // Nothing can be put back after a terminator.
            _ if ends_block => Err(Stuck::NoRegister(file)),
            (None, Some(base)) => {
                through(self, base, Some(Path::FrameIndexInPlace)).map(|()| self.restore_frame_register(base, place))
            }
            _ if takes_vgpr => self.borrow_vgpr(writes_exec, |this, reg| through(this, reg, Some(Path::EmergencyVgpr))),
            _ => self.borrow_sgpr(|this, reg| through(this, reg, None)),
        }
    }

    /// A register of the result, if the instruction overwrites it and does not read it.
    fn reusable_result(&self, instr: &Instr, file: RegFile) -> Option<Reg> {
        let opcode =
            instr.opcode.as_target().filter(|opcode| opcode.def_count() > 0 && self.context.strategy.scavenge)?;
        let writes_all = !opcode.form.has_any(Form::SDWA | Form::DPP)
            && !opcode.is(Flag::CrossLane)
            && !opcode.operands()[0].ty.is_16_bit()
            && !matches!(opcode.op, Op::S_CMOV_B32 | Op::S_CMOV_B64)
            && !instr.reads_reg(Reg::M0);
        let result = instr.operands[0]
            .as_reg()
            .filter(|result| writes_all && !result.flags.contains(RegFlags::EARLY_CLOBBER))?;
        let reg = result.reg.as_physical().filter(|reg| reg.file() == file && reg.half().is_none())?.dword(0);
        (self.context.registers.allocatable.overlaps(reg) && !instr.reads_reg(reg)).then_some(reg)
    }
}
