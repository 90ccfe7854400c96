//! Branches and loops, in the form that LLVM's lowering of control flow leaves.

use lanefuzz_isa::{Op, Reg, RegFile};
use lanefuzz_mir::{BlockId, Instr, Operand, Pseudo, RegFlags};

use super::Builder;
use super::emit::Variable;

pub(super) const MAX_DEPTH: u32 = 3;

impl Builder<'_, '_, '_> {
    /// Continues in a block, which becomes the last of the layout.
    fn enter(&mut self, block: BlockId) {
        self.function.layout.push(block);
        self.function[block].live_ins = self.live_ins();
        self.block = block;
    }

    fn region(&mut self, budget: u32, is_skippable: bool) {
        let (block, count) = (self.function.create_block(), self.choices.within(1..=(budget / 3).clamp(1, 16)));
        self.enter(block);
        let was_skippable = self.is_skippable;
        self.is_skippable |= is_skippable;
        self.depth += 1;
        self.fill(count);
        self.depth -= 1;
        self.is_skippable = was_skippable;
    }

    pub(super) fn uniform_if(&mut self, budget: u32) {
        let join = self.function.create_block();
        self.set_scc();
        if self.choices.flip() {
            self.holds_scc = true;
            self.interlude(budget, 2);
            self.holds_scc = false;
        }
        self.emit(Op::S_CBRANCH_SCC1, &[Operand::Block(join)]);
        self.region(budget, false);
        self.enter(join);
    }

    pub(super) fn repeat(&mut self, budget: u32) {
        self.with_helper(1, |builder, counter| {
            let trips = Operand::Imm(builder.choices.within(2..=3).into());
            builder.emit(Op::S_MOV_B32, &[counter.def(), trips]);
            let header = builder.function.layout.len();
            builder.region(budget, false);
            builder.emit(Op::S_ADD_I32, &[counter.def(), counter.read(), Operand::Imm(-1)]);
            builder.emit_with_flag(Op::S_CMP_LG_U32, &[counter.read(), Operand::Imm(0)]);
            builder.emit(Op::S_CBRANCH_SCC1, &[Operand::Block(builder.function.layout[header])]);
            let exit = builder.function.create_block();
            builder.enter(exit);
        });
    }

    pub(super) fn divergent_if(&mut self, budget: u32) {
        self.with_helper(self.wave().mask_dwords(), |builder, saved| {
            let (exec, has_else) = (Reg::exec(builder.wave()), builder.choices.one_in(3));
            builder.narrow_exec(saved, has_else);
            builder.masked_region(budget);
            if has_else {
                builder
                    .emit(builder.for_wave(Op::S_OR_SAVEEXEC_B32, Op::S_OR_SAVEEXEC_B64), &[saved.def(), saved.read()]);
                let pseudo = builder.for_wave(Pseudo::S_XOR_B32_term, Pseudo::S_XOR_B64_term);
                let mut flip = builder.instr(
                    builder.for_wave(Op::S_XOR_B32, Op::S_XOR_B64),
                    &[Operand::def(exec), Operand::read(exec), saved.read()],
                );
                flip.opcode = if builder.is_allocated { flip.opcode } else { pseudo.into() };
                builder.push(flip);
                builder.masked_region(budget);
            }
            builder.emit(
                builder.for_wave(Op::S_OR_B32, Op::S_OR_B64),
                &[Operand::def(exec), Operand::read(exec), saved.read()],
            );
        });
    }

    /// Turns off some lanes. `saved` gets the lanes that were on, or for an `else` just those turned off.
    fn narrow_exec(&mut self, saved: Variable, has_else: bool) {
        let exec = Reg::exec(self.wave());
        let xor = self.for_wave(Op::S_XOR_B32, Op::S_XOR_B64);
        let (left, right) = (self.vector(), self.vector());
        // Against zero, the condition holds in no lane.
        let right = if left == right && self.may_run_empty {
            Operand::Imm(0)
        } else if left == right {
            self.scalar().read()
        } else {
            right.read()
        };
        if self.is_allocated {
            self.emit(Op::V_CMP_LT_U32.e64(), &[saved.def(), left.read(), right]);
            self.emit(self.for_wave(Op::S_AND_SAVEEXEC_B32, Op::S_AND_SAVEEXEC_B64), &[saved.def(), saved.read()]);
            if has_else {
                self.emit(xor, &[saved.def(), Operand::read(exec), saved.read()]);
            }
            return;
        }
        self.with_helper(saved.dwords, |builder, taken| {
            builder.emit(Op::V_CMP_LT_U32.e64(), &[taken.def(), left.read(), right]);
            // The claim to write EXEC keeps the scheduler from moving vector instructions below the copy.
            builder.push(Instr::new(
                Pseudo::COPY,
                [saved.def(), Operand::read(exec), Operand::def(exec).with(RegFlags::IMPLICIT)],
            ));
            builder.emit(builder.for_wave(Op::S_AND_B32, Op::S_AND_B64), &[taken.def(), saved.read(), taken.read()]);
            if has_else {
                builder.emit(xor, &[saved.def(), taken.read(), saved.read()]);
            }
            builder.push(Instr::new(
                builder.for_wave(Pseudo::S_MOV_B32_term, Pseudo::S_MOV_B64_term),
                [Operand::def(exec), taken.read()],
            ));
        });
    }

    /// A region under a narrowed EXEC, after which a new block is open. Most are skipped when no lane is on.
    fn masked_region(&mut self, budget: u32) {
        let join = self.function.create_block();
        let is_skipped = !(self.is_allocated && self.may_run_empty && self.choices.flip());
        if is_skipped {
            self.emit(Op::S_CBRANCH_EXECZ, &[Operand::Block(join)]);
        }
        let assigned = if is_skipped && self.assigns_in_arms { self.set_aside_vectors() } else { Vec::new() };
        self.region(budget, is_skipped);
        for variable in assigned {
            // This goes round `push`: the old value is connected to the new one by the edge that skips the region.
            let (scalar, vector) = (self.scalar().read(), self.vector().read());
            let assignment = self.instr(Op::V_XOR_B32.e32(), &[variable.def(), scalar, vector]);
            self.function[self.block].instrs.push(assignment);
            self.variables.push(variable);
        }
        self.enter(join);
    }

    /// Takes some VGPRs out of use, to be assigned at the end of a region, as the phis after an arm are. Within the
    /// region they seem dead, yet their inactive lanes are not.
    fn set_aside_vectors(&mut self) -> Vec<Variable> {
        let mut taken = Vec::new();
        for _ in 0..self.choices.within(0..=4) {
            let is_single =
                |&index: &usize| (self.variables[index].file, self.variables[index].dwords) == (RegFile::Vector, 1);
            // The first stays, so that there is always a VGPR to compute with.
            let index = self.choices.among((0..self.variables.len()).filter(is_single).skip(1));
            taken.extend(index.map(|index| self.variables.remove(index)));
        }
        taken
    }
}
