//! Shapes that compute with the address of a stack object.

use lanefuzz_isa::{Generation, Op, Role, ScratchMode};
use lanefuzz_mir::{Operand, RegFlags};

use super::Builder;
use super::emit::Variable;

impl Builder<'_, '_, '_> {
    /// A frame index for a vector instruction, or a small constant in a program that has none there.
    pub(super) fn address_operand(&mut self) -> Operand {
        if self.computes_vector_addresses { Operand::Frame(self.choices.pick(&self.objects)) } else { Operand::Imm(40) }
    }

    /// A frame index for a scalar instruction, where the program and the release have them.
    pub(super) fn scalar_address_operand(&mut self) -> Option<Operand> {
        const FIRST_WITH_SCALAR_MUBUF_ADDRESS: u32 = 15;
        let is_allowed =
            self.config.scratch == ScratchMode::Flat || self.config.release >= FIRST_WITH_SCALAR_MUBUF_ADDRESS;
        (is_allowed && self.computes_scalar_addresses).then(|| Operand::Frame(self.choices.pick(&self.objects)))
    }

    pub(super) fn vector_address(&mut self) {
        const FIRST_WITH_ANY_OPERAND: u32 = 22;
        let (result, address) = (self.vector(), self.address_operand());
        let has_long_forms =
            self.config.release >= FIRST_WITH_ANY_OPERAND || self.config.target.generation() >= Generation::Gfx10;
        match self.choices.within(0..=8) {
            0 => {
                self.mix_in(result);
                self.emit(Op::V_MOV_B32.e32(), &[result.def(), address]);
            }
            1 | 2 if has_long_forms && !Op::V_ADD_U32.is_on(self.config.target.processor) => {
                self.address_with_carry(result, address)
            }
            1 | 2 if has_long_forms => {
                let other =
                    if self.choices.flip() { result.read() } else { Operand::Imm(self.choices.within(0..=64).into()) };
                let mut operands = [address, other];
                operands.rotate_left(self.choices.index(2));
                self.mix_in(result);
                let mut add = self.instr(Op::V_ADD_U32.e64(), &[result.def(), operands[0], operands[1]]);
                if let Some(clamp) = Op::V_ADD_U32.e64().position(Role::Clamp).filter(|_| self.choices.one_in(4)) {
                    add.operands[clamp] = Operand::Imm(1);
                }
                self.push(add);
            }
            4 if has_long_forms => self.address_among_three(result, address),
            5 if has_long_forms => self.address_with_carry(result, address),
            3 if !self.holds_vcc && Op::V_ADD_CO_U32.e32().is_on(self.config.target.processor) => {
                self.emit(Op::V_ADD_CO_U32.e32(), &[result.def(), address, result.read()]);
            }
            _ => {
                let others = [Op::V_XOR_B32, Op::V_SUB_U32, Op::V_SUBREV_U32, Op::V_OR_B32, Op::V_MAX_U32];
                let op = if self.choices.flip() { self.choices.pick(&others) } else { Op::V_ADD_U32 };
                self.emit(op.e32(), &[result.def(), address, result.read()]);
            }
        }
    }

    fn address_among_three(&mut self, result: Variable, address: Operand) {
        let op = self.pick_op(&[Op::V_ADD3_U32, Op::V_LSHL_ADD_U32, Op::V_MAD_U32_U24, Op::V_XAD_U32]);
        let mut sources = [result.read(), Operand::Imm(2), address];
        sources.swap(0, 2 * self.choices.index(2));
        self.emit(op.e64(), &[result.def(), sources[0], sources[1], sources[2]]);
    }

    /// An add whose carry goes to SGPRs of its own, where it is read or not.
    fn address_with_carry(&mut self, result: Variable, address: Operand) {
        self.with_helper(self.wave().mask_dwords(), |builder, carry| {
            let is_read = builder.choices.flip();
            let other = if builder.choices.flip() { result.read() } else { Operand::Imm(-16) };
            let carry_out = if is_read { carry.def() } else { carry.def().with(RegFlags::DEAD) };
            builder.mix_in(result);
            builder.emit(Op::V_ADD_CO_U32.e64(), &[result.def(), carry_out, address, other]);
            if is_read {
                builder.mix_in(result);
                builder.emit(Op::V_CNDMASK_B32.e64(), &[result.def(), Operand::Imm(1), result.read(), carry.read()]);
            } else if builder.is_allocated {
                // A helper stays live throughout.
                builder.emit(builder.for_wave(Op::S_MOV_B32, Op::S_MOV_B64), &[carry.def(), Operand::Imm(0)]);
            }
        });
    }

    pub(super) fn scalar_address(&mut self) {
        const FIRST_WITH_LITERAL_BESIDE: u32 = 22;
        let Some(address) = self.scalar_address_operand() else { return };
        let ops: &[Op] = if self.holds_scc {
            &[Op::S_MOV_B32, Op::S_MOV_B32, Op::S_MOV_B32, Op::S_MUL_I32]
        } else {
            let other = self.pick_op(&[Op::S_XOR_B32, Op::S_SUB_I32, Op::S_MAX_U32, Op::S_LSHL2_ADD_U32]);
            &[Op::S_MOV_B32, Op::S_ADD_I32, Op::S_ADD_I32, Op::S_ADD_U32, Op::S_OR_B32, other, other]
        };
        let op = self.choices.pick(ops);
        let other = match self.choices.within(0..=3) {
            0 => Operand::Imm(self.choices.within(0..=64).into()),
            1 if op == Op::S_ADD_I32 && self.config.release >= FIRST_WITH_LITERAL_BESIDE => self.immediate(),
            _ => self.scalar().read(),
        };
        let mut operands = [address, other];
        operands.rotate_left(if op == Op::S_MOV_B32 { 0 } else { self.choices.index(2) });
        self.with_scalar_result(|builder, result| builder.emit(op, &[result.def(), operands[0], operands[1]]));
    }
}
