//! Shapes that keep SCC or VCC live: out of a user of a frame index, across anything, and into another such user.

use lanefuzz_isa::{Generation, Op, Reg};
use lanefuzz_mir::Operand;

use super::Builder;
use super::emit::Variable;

impl Builder<'_, '_, '_> {
    pub(super) fn hold_scc(&mut self, budget: u32) {
        self.set_scc();
        self.holds_scc = true;
        self.interlude(budget, 4);
        self.holds_scc = false;
        // The other operand is a register, because a frame index may need the instruction's one literal.
        let first = self.scalar_address_operand().filter(|_| self.choices.flip()).unwrap_or(Operand::Imm(7));
        let mut operands = [first, self.scalar().read()];
        operands.rotate_left(self.choices.index(2));
        let op = self.choices.pick(&[Op::S_CSELECT_B32, Op::S_CSELECT_B32, Op::S_ADDC_U32]);
        self.with_scalar_result(|builder, result| builder.emit(op, &[result.def(), operands[0], operands[1]]));
    }

    pub(super) fn set_scc(&mut self) {
        let Some(address) = self.scalar_address_operand().filter(|_| self.choices.flip()) else {
            let operands = [self.scalar().read(), Operand::Imm(self.choices.within(0..=7).into())];
            return self.emit_with_flag(Op::S_BITCMP1_B32, &operands);
        };
        let before = self.emitted;
        self.with_scalar_result(|builder, other| builder.set_scc_from_address(address, other));
        if self.emitted == before {
            let other = self.scalar().read();
            self.emit_with_flag(Op::S_CMP_LT_U32, &[address, other]);
        }
    }

    /// Gives `other` a value at which the flag is about to flip, and then combines it with the address.
    fn set_scc_from_address(&mut self, address: Operand, other: Variable) {
        if self.choices.flip() {
            self.emit(Op::S_MOV_B32, &[other.def(), address]);
            let (op, mut operands) = (
                self.choices.pick(&[Op::S_CMP_EQ_U32, Op::S_CMP_LG_U32, Op::S_CMP_LT_U32, Op::S_CMP_GE_U32]),
                [address, other.read()],
            );
            operands.rotate_left(self.choices.index(2));
            return self.emit_with_flag(op, &operands);
        }
        let (op, value) = self.choices.pick(&[
            (Op::S_ADD_U32, -8),
            (Op::S_ADD_I32, i32::MAX - 8),
            (Op::S_AND_B32, 4),
            (Op::S_OR_B32, 0),
            (Op::S_ADD_I32, 4),
        ]);
        self.emit(Op::S_MOV_B32, &[other.def(), Operand::Imm(value.into())]);
        self.emit_with_flag(op, &[other.def(), address, other.read()]);
    }

    pub(super) fn hold_vcc(&mut self, budget: u32) {
        self.set_vcc();
        self.holds_vcc = true;
        self.interlude(budget, 4);
        self.holds_vcc = false;
        let (result, other) = (self.vector(), self.vector());
        if self.choices.flip() {
            self.emit(Op::V_ADDC_U32.e32(), &[result.def(), Operand::Imm(3), result.read()]);
        } else {
            // Before gfx10, VCC is all that the instruction can read from the scalar side.
            let takes_address = self.config.target.generation() >= Generation::Gfx10 && self.choices.flip();
            let first = if takes_address { self.address_operand() } else { Operand::Imm(5) };
            self.emit(Op::V_CNDMASK_B32.e32(), &[result.def(), first, other.read()]);
        }
        self.mix_in(result);
    }

    fn set_vcc(&mut self) {
        let value = self.vector();
        if self.choices.flip() {
            let other = if self.choices.flip() { self.address_operand() } else { self.scalar().read() };
            return self.emit_with_flag(Op::V_CMP_LT_U32.e32(), &[other, value.read()]);
        }
        // Small negative numbers, so that an address carries out of them in some lanes.
        self.mix_in(value);
        let high_bits = Operand::Imm(-1 << self.choices.pick(&[6, 10, 14, 16]));
        self.emit(Op::V_OR_B32.e32(), &[value.def(), high_bits, value.read()]);
        let address = self.address_operand();
        if Op::V_ADD_CO_U32.e32().is_on(self.config.target.processor) {
            self.emit_with_flag(Op::V_ADD_CO_U32.e32(), &[value.def(), address, value.read()]);
        } else {
            self.emit(
                Op::V_ADD_CO_U32.e64(),
                &[value.def(), Operand::def(Reg::vcc(self.wave())), address, value.read()],
            );
        }
    }
}
