//! Shapes that compute, observe and destroy values, and that reach global memory.

use lanefuzz_isa::{Form, Op, RegFile};
use lanefuzz_mir::{AddressSpace, MemFlags, MemOperand, Operand, RegFlags, Type};

use super::Builder;
use super::emit::Variable;
use crate::clobber;

/// The high halves of the addresses of the memory that is read and the memory that is written.
const INPUT_REGION: i64 = 0x1230;
const OUTPUT_REGION: i64 = 0x4560;

impl Builder<'_, '_, '_> {
    pub(super) fn vector_arithmetic(&mut self) {
        let (result, op) = (self.vector(), self.choices.pick(&[Op::V_ADD_U32, Op::V_XOR_B32, Op::V_SUB_U32]));
        let other = match self.choices.within(0..=4) {
            0 | 1 if !self.is_allocated => {
                self.variable(RegFile::Scalar, |variable| variable.is_constant).map_or(Operand::Imm(3), Variable::read)
            }
            0..=2 => self.scalar().read(),
            _ => Some(self.vector()).filter(|&other| other != result).map_or_else(|| self.immediate(), Variable::read),
        };
        self.emit(op.e32(), &[result.def(), other, result.read()]);
    }

    pub(super) fn scalar_arithmetic(&mut self) {
        let op = if self.holds_scc { Op::S_MUL_I32 } else { self.choices.pick(&[Op::S_ADD_I32, Op::S_XOR_B32]) };
        let (left, right) = (self.scalar().read(), Operand::Imm((self.choices.constant() | 1).into()));
        self.with_scalar_result(|builder, result| builder.emit(op, &[result.def(), left, right]));
    }

    /// Moves a value out of an AGPR, or into one.
    pub(super) fn accumulator(&mut self) {
        let Some(variable) = self.variable(RegFile::Accumulator, |_| true) else { return };
        let (accumulator, vector) = (self.any_dword(variable), self.vector());
        self.mix_in(vector);
        if self.choices.flip() {
            self.emit(Op::V_ACCVGPR_WRITE_B32.e64(), &[accumulator.def(), vector.read()]);
        } else {
            self.emit(Op::V_ACCVGPR_READ_B32.e64(), &[vector.def(), accumulator.read()]);
        }
    }

    pub(super) fn observe_one(&mut self) {
        let variable = self.choices.pick(&self.variables);
        self.marker([variable.read()]);
    }

    pub(super) fn redefine(&mut self) {
        let variable = self.choices.pick(&self.variables);
        if !variable.is_constant {
            self.marker([variable.read()]);
            self.marker([variable.def()]);
        }
    }

    pub(super) fn clobber(&mut self) {
        let registers = match self.uses_all_banks && self.choices.flip() {
            true => clobber::banks(self.choices),
            false => clobber::registers(self.choices, self.config.target.processor, self.budget),
        };
        self.marker(registers.into_iter().map(|reg| Operand::def(reg).with(RegFlags::DEAD)));
    }

    /// A load or a store at a fixed address, so that spills come next to operations that are still in flight.
    pub(super) fn global_access(&mut self, budget: u32) {
        let is_store = !self.function.is_kernel() && self.choices.one_in(3);
        self.with_helper(2, |builder, base| {
            let undef = if builder.is_allocated { RegFlags::empty() } else { RegFlags::UNDEF };
            let low = Operand::Imm((1024 * builder.choices.within(0..=7)).into());
            builder.emit(Op::S_MOV_B32, &[base.part(0, 1).def().with(undef), low]);
            builder.emit(
                Op::S_MOV_B32,
                &[base.part(1, 1).def(), Operand::Imm(if is_store { OUTPUT_REGION } else { INPUT_REGION })],
            );
            if is_store || builder.is_skippable || builder.choices.flip() {
                builder.vector_access(base, is_store);
            } else {
                builder.scalar_load(base);
            }
        });
        self.interlude(budget, 2);
    }

    fn scalar_load(&mut self, base: Variable) {
        let fits = |variable: &Variable| !variable.is_constant && variable.dwords <= 8;
        let Some(variable) = self.variable(RegFile::Scalar, fits) else { return };
        let op = [Op::S_LOAD_DWORD, Op::S_LOAD_DWORDX2, Op::S_LOAD_DWORDX4, Op::S_LOAD_DWORDX8]
            [variable.dwords.ilog2() as usize];
        let memory =
            MemOperand::new(MemFlags::LOAD, Type::scalar(32 * variable.dwords as u16), 4, AddressSpace::CONSTANT);
        self.push(self.instr(op.form(Form::IMM), &[variable.def(), base.read()]).with_memory(memory));
    }

    /// Each lane has its own dword. The variable that holds its offset is mixed in first, and loses its value.
    fn vector_access(&mut self, base: Variable, is_store: bool) {
        let (offset, data) = (self.vector(), self.vector());
        self.mix_in(offset);
        self.emit(Op::V_MBCNT_LO_U32_B32.e64(), &[offset.def(), Operand::Imm(-1), Operand::Imm(0)]);
        if self.wave().lanes() > 32 {
            self.emit(Op::V_MBCNT_HI_U32_B32.e64(), &[offset.def(), Operand::Imm(-1), offset.read()]);
        }
        self.emit(Op::V_LSHLREV_B32.e32(), &[offset.def(), Operand::Imm(2), offset.read()]);
        if !Op::GLOBAL_LOAD_DWORD.is_on(self.config.target.processor) {
            return self.flat_access(base, offset, is_store.then_some(data));
        }
        let (op, flags, operands) = match is_store {
            true => (Op::GLOBAL_STORE_DWORD, MemFlags::STORE, [offset.read(), data.read(), base.read()]),
            false => (Op::GLOBAL_LOAD_DWORD, MemFlags::LOAD, [offset.def(), base.read(), offset.read()]),
        };
        let memory = MemOperand::new(flags, Type::S32, 4, AddressSpace::GLOBAL);
        self.push(self.instr(op.form(Form::SADDR), &operands).with_memory(memory));
    }

    /// gfx8 takes the whole address in VGPRs, so a variable must lend a pair.
    fn flat_access(&mut self, base: Variable, offset: Variable, stored: Option<Variable>) {
        let Some(tuple) = self.variable(RegFile::Vector, |variable| variable.dwords > 1) else { return };
        let address = tuple.part(0, 2);
        let [low, high] = [0, 1].map(|half| address.part(half, 1));
        self.emit(Op::V_OR_B32.e32(), &[low.def(), base.part(0, 1).read(), offset.read()]);
        self.emit(Op::V_MOV_B32.e32(), &[high.def(), base.part(1, 1).read()]);
        let (op, flags, operands) = match stored {
            Some(data) => (Op::FLAT_STORE_DWORD, MemFlags::STORE, [address.read(), data.read()]),
            None => (Op::FLAT_LOAD_DWORD, MemFlags::LOAD, [low.def(), address.read()]),
        };
        let memory = MemOperand::new(flags, Type::S32, 4, AddressSpace::GLOBAL);
        self.push(self.instr(op, &operands).with_memory(memory));
    }
}
