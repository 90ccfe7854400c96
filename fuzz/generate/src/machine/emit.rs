//! Variables, and the appending of instructions.

use lanefuzz_isa::{self as isa, Feature, Op, RegFile, Role, Type, WaveSize};
use lanefuzz_mir::{Instr, Operand, Pseudo, Reg, RegClass, RegFlags, SubReg};

use super::Builder;

/// A virtual or a physical register, or a part of one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Variable {
    pub(super) reg: Reg,
    sub: SubReg,
    pub(super) file: RegFile,
    pub(super) dwords: u32,
    /// Whether it keeps its first value, which an allocator can then make again rather than spill.
    pub(super) is_constant: bool,
}

impl Variable {
    pub(super) fn physical(reg: isa::Reg) -> Self {
        Self { reg: reg.into(), sub: SubReg::NONE, file: reg.file(), dwords: reg.dwords(), is_constant: false }
    }

    pub(super) fn part(self, first: u32, dwords: u32) -> Self {
        match self.reg {
            _ if dwords == self.dwords => self,
            Reg::Physical(reg) => Self::physical(reg.slice(first, dwords)),
            _ => Self { sub: self.sub.compose(SubReg::new(first, dwords)), dwords, ..self },
        }
    }

    pub(super) fn read(self) -> Operand {
        Operand::read(self.reg).part(self.sub)
    }

    pub(super) fn def(self) -> Operand {
        self.read().with(RegFlags::DEF)
    }
}

impl Builder<'_, '_, '_> {
    pub(super) fn wave(&self) -> WaveSize {
        self.config.target.wave
    }

    /// Of two operations on lane masks, the one for this wave size.
    pub(super) fn for_wave<T>(&self, narrow: T, wide: T) -> T {
        if self.wave() == WaveSize::W32 { narrow } else { wide }
    }

    pub(super) fn new_virtual(&mut self, file: RegFile, dwords: u32) -> Variable {
        let is_aligned = self.config.target.processor.needs_aligned_tuples();
        let class = match file {
            RegFile::Scalar => RegClass::sgpr(dwords),
            RegFile::Vector => RegClass::vgpr(dwords, is_aligned),
            RegFile::Accumulator => RegClass::agpr(dwords, is_aligned),
        };
        Variable { reg: self.function.add_vreg(class).into(), sub: SubReg::NONE, file, dwords, is_constant: false }
    }

    pub(super) fn push(&mut self, mut instr: Instr) {
        // LLVM wants all the values of one virtual register connected, so what overwrites a variable must also read it.
        // Only a marker or a copy can take the extra operand, because frame lowering counts those of the others.
        let is_overwritten = |variable: &&Variable| {
            variable.reg.as_virtual().is_some()
                && instr.defs().any(|def| def.reg == variable.reg && def.sub.is_none())
                && instr.reads().all(|read| read.reg != variable.reg)
        };
        if let Some(&variable) = self.variables.iter().find(is_overwritten) {
            if instr.def_count() > 0 {
                let result = self.new_virtual(variable.file, variable.dwords);
                instr.operands[0] = result.def();
                self.push(std::mem::replace(&mut instr, Instr::new(Pseudo::COPY, [variable.def(), result.read()])));
            }
            instr.operands.push(Operand::implicit(variable.reg));
        }
        self.function[self.block].instrs.push(instr);
        self.emitted += 1;
    }

    /// An instruction with these register and value operands. Its controls are zero, and the flags it writes are dead.
    pub(super) fn instr(&self, opcode: impl Into<isa::Opcode>, values: &[Operand]) -> Instr {
        /// Up to this release of LLVM, buffer instructions have one more control.
        const LAST_WITH_TFE: u32 = 15;
        let opcode = self.on_processor(opcode.into());
        let mut values = values.iter().copied();
        let is_value = |role, ty| ty != Type::Control || matches!(role, Role::Imm | Role::Label | Role::Offset);
        let explicit =
            opcode.operands().iter().map(|info| is_value(info.role, info.ty).then(|| values.next()).flatten());
        let mut instr = Instr::new(opcode, explicit.map(|value| value.unwrap_or(Operand::Imm(0))));
        if opcode.encoding() == isa::Encoding::Buffer && self.config.release <= LAST_WITH_TFE {
            instr.operands.push(Operand::Imm(0));
        }
        let dead_flag = |reg| if reg == isa::Reg::EXEC { RegFlags::empty() } else { RegFlags::DEAD };
        instr
            .operands
            .extend(opcode.implicit_defs().iter().map(|&reg| Operand::implicit_def(reg).with(dead_flag(reg))));
        instr.operands.extend(opcode.implicit_uses().iter().copied().map(Operand::implicit));
        instr
    }

    /// gfx8 adds and subtracts only with a carry into VCC. While that is held, an XOR mixes the values just as well.
    fn on_processor(&self, opcode: isa::Opcode) -> isa::Opcode {
        match opcode.op {
            _ if self.config.target.processor.has(Feature::AddWithoutCarry) => opcode,
            Op::V_ADD_U32 | Op::V_SUB_U32 | Op::V_SUBREV_U32 if self.holds_vcc => Op::V_XOR_B32.e32(),
            Op::V_ADD_U32 => Op::V_ADD_CO_U32.e32(),
            Op::V_SUB_U32 => Op::V_SUB_CO_U32.e32(),
            Op::V_SUBREV_U32 => Op::V_SUBREV_CO_U32.e32(),
            _ => opcode,
        }
    }

    /// One of the operations that the processor has.
    pub(super) fn pick_op(&mut self, ops: &[Op]) -> Op {
        let processor = self.config.target.processor;
        *self.choices.among(ops.iter().filter(|op| op.is_on(processor))).expect("the processor has one of them")
    }

    pub(super) fn emit(&mut self, opcode: impl Into<isa::Opcode>, values: &[Operand]) {
        self.push(self.instr(opcode, values));
    }

    /// Like [`Self::emit`], for an instruction whose flag is read later.
    pub(super) fn emit_with_flag(&mut self, opcode: impl Into<isa::Opcode>, values: &[Operand]) {
        let mut instr = self.instr(opcode, values);
        instr.regs_mut().for_each(|operand| operand.flags -= RegFlags::DEAD);
        self.push(instr);
    }

    /// An `S_NOP` to which the harness gives meaning: a def gets a seeded value, and a use is compared.
    pub(super) fn marker(&mut self, operands: impl IntoIterator<Item = Operand>) {
        let implicit = operands.into_iter().map(|operand| operand.with(RegFlags::IMPLICIT));
        self.push(Instr::new(Op::S_NOP, std::iter::once(Operand::Imm(0)).chain(implicit)));
    }

    pub(super) fn immediate(&mut self) -> Operand {
        Operand::Imm(self.choices.constant().into())
    }

    /// Any variable of a file that passes a test.
    pub(super) fn variable(&mut self, file: RegFile, test: impl Fn(&Variable) -> bool) -> Option<Variable> {
        self.choices.among(self.variables.iter().filter(|variable| variable.file == file && test(variable))).copied()
    }

    pub(super) fn any_dword(&mut self, variable: Variable) -> Variable {
        variable.part(self.choices.within(0..=variable.dwords - 1), 1)
    }

    /// One VGPR of some variable.
    pub(super) fn vector(&mut self) -> Variable {
        let variable = self.variable(RegFile::Vector, |_| true).expect("every function has a vector variable");
        self.any_dword(variable)
    }

    /// One SGPR of some variable, to read.
    pub(super) fn scalar(&mut self) -> Variable {
        let variable = self.variable(RegFile::Scalar, |_| true).expect("every function has a scalar variable");
        self.any_dword(variable)
    }

    /// Has `write` put a value in some SGPR, and makes sure that the value is seen. It adds nothing if there is no SGPR
    /// that may change here.
    pub(super) fn with_scalar_result(&mut self, write: impl FnOnce(&mut Self, Variable)) {
        if self.is_skippable {
            return self.with_helper(1, |builder, result| {
                write(builder, result);
                builder.mix_in(result);
            });
        }
        let variable = self
            .variable(RegFile::Scalar, |variable| !variable.is_constant)
            .expect("the first scalar variable can change");
        let result = self.any_dword(variable);
        write(self, result);
        self.mix_in(result);
    }

    /// Adds a register to a VGPR, so that its value counts even if it is overwritten later.
    pub(super) fn mix_in(&mut self, value: Variable) {
        let sum = self.vector();
        let other = if sum == value { Operand::Imm(1) } else { value.read() };
        self.emit(Op::V_ADD_U32.e32(), &[sum.def(), other, sum.read()]);
    }

    /// Lends `use_it` some SGPRs that are no variable. An allocated function may have none to spare.
    pub(super) fn with_helper(&mut self, dwords: u32, use_it: impl FnOnce(&mut Self, Variable)) {
        if !self.is_allocated {
            let helper = self.new_virtual(RegFile::Scalar, dwords);
            return use_it(self, helper);
        }
        if let Some(pair) = self.helpers.pop() {
            use_it(self, pair.part(0, dwords));
            self.helpers.push(pair);
        }
    }
}
