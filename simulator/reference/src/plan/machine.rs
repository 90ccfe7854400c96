//! Machine instructions. Their arithmetic is the simulator's; frame indexes and symbols are resolved here.

use super::Planner;
use crate::StopKind;
use crate::action::{Action, Flow};
use crate::stop::{Outcome, undefined, unsupported};
use lanefuzz_isa::{Arg, Flag, Generation, Inst, Op, Opcode, OperandInfo, Reg, RegFile, Role, Src, Type};
use lanefuzz_mir::Relocation::{self, *};
use lanefuzz_mir::{BlockId, Instr, Operand, Pseudo};
use lanefuzz_wave::{Condition, Site, Step, StepOptions};

impl Planner<'_> {
    pub(super) fn machine(&mut self, opcode: Opcode, instr: &Instr, block: BlockId) -> Outcome {
        let label = instr.operands.iter().find_map(Operand::as_block);
        self.since_getpc += 4;
        let flow = match (opcode.op, label, Condition::of(opcode.op, self.setting.target.wave)) {
            (Op::S_BRANCH, Some(to), _) => Flow::Jump(to),
            (_, Some(to), Some(condition)) => Flow::JumpIf(condition, to),
            (Op::S_BARRIER | Op::S_BARRIER_WAIT, ..) => Flow::Barrier,
            (Op::S_TRAP, ..) => return undefined("the program traps"),
            (Op::S_GETPC_B64, ..) => return self.get_pc(instr),
            (Op::S_ADD_PC_I64, ..) if let [far] = self.function[block].successors[..] => Flow::Jump(far),
            (Op::S_SETPC_B64, ..) => match self.function[block].successors[..] {
                [far] if self.function[block].instrs.iter().any(gets_pc) => Flow::Jump(far),
                _ => self.leave(instr)?,
            },
            _ if opcode.is(Flag::Branch) || opcode.is(Flag::Call) => return unsupported(opcode.to_string()),
            _ => return self.step(opcode, instr.explicit()),
        };
        self.emit(Action::Flow(flow));
        Ok(())
    }

    /// The program counter is zero here, so an address relative to it is absolute. By itself it is the compiler's choice.
    pub(super) fn get_pc(&mut self, instr: &Instr) -> Outcome {
        let to = self.operand(instr, 0)?;
        self.since_getpc = 0;
        let is_distance = |operand: &Operand| match *operand {
            Operand::Global { relocation, .. } => is_relative(relocation),
            Operand::Other(text) => self.function[text].contains("<mcsymbol"),
            Operand::Block(_) | Operand::External(_) => true,
            _ => false,
        };
        let additions =
            self.function.instrs().filter(|instr| matches!(instr.opcode.op(), Some(Op::S_ADD_U32 | Op::S_ADD_U64)));
        let is_base = additions.flat_map(|instr| &instr.operands).any(is_distance);
        self.emit(if is_base { Action::Set { to, bits: 0 } } else { Action::Undefine(to) });
        Ok(())
    }

    pub(super) fn step(&mut self, opcode: Opcode, operands: &[Operand]) -> Outcome {
        let infos = opcode.operands().iter().map(Some).chain(std::iter::repeat(None));
        let args = operands
            .iter()
            .zip(infos)
            .map(|(operand, info)| self.argument(operand, info))
            .collect::<Outcome<Vec<_>>>()?;
        let inst = Inst::from_operands(opcode, self.setting.target, &args);
        let mut inst = inst.map_err(|error| StopKind::Unsupported(error.to_string()))?;
        // Before frame lowering, a frame index is a whole address, whatever `soffset` holds.
        let address = opcode.position(Role::ADDRESS).and_then(|position| operands.get(position));
        if address.is_some_and(|operand| operand.as_frame().is_some())
            && inst.opcode.encoding() == lanefuzz_isa::Encoding::Buffer
        {
            inst.src[3] = Src::Const(0);
        }
        self.tie_halves(&inst);
        if let Some((to, old)) = inst.dst.zip(inst.old).filter(|(to, old)| to != old) {
            self.start_from_tied_source(&mut inst, to, old);
        }
        let is_exact = || operands.first().and_then(Operand::as_virtual).is_some_and(|vreg| self.exact.contains(&vreg));
        if self.setting.is_jittered && !is_exact() { self.execute_with_jitter(inst) } else { self.execute(&inst) }
    }

    /// On gfx11 a WMMA with 16-bit results writes one half of each register. In SSA form the other is the addend's if
    /// the two are tied, and else it is undefined.
    fn tie_halves(&mut self, inst: &Inst) {
        let is_gfx11 = self.setting.target.generation() == Generation::Gfx11;
        let writes_halves = is_gfx11 && inst.product().is_some_and(|matrix| matrix.result.bits() == 16);
        let Some(to) =
            inst.dst.filter(|&to| writes_halves && !self.setting.is_lowered && inst.src[2].reg() != Some(to))
        else {
            return;
        };
        match inst.src[2].reg().filter(|_| inst.op().name().contains("TIED")) {
            Some(addend) => self.in_all_lanes(|planner| planner.copy(to, addend)),
            None if inst.src.iter().filter_map(|src| src.reg()).any(|source| source.overlaps(to)) => {}
            None => self.emit(Action::Undefine(to)),
        }
    }

    /// An instruction that keeps part of its result starts from a copy of its tied source.
    fn start_from_tied_source(&mut self, inst: &mut Inst, to: Reg, old: Reg) {
        if inst.op() == Op::V_WRITELANE_B32 || inst.product().is_some() {
            self.in_all_lanes(|planner| planner.copy(to, old));
        } else {
            self.copy(to, old);
        }
        inst.old = Some(to);
    }

    pub(super) fn execute(&mut self, inst: &Inst) -> Outcome {
        let step = Step::with_options(inst, self.setting.target, StepOptions::default(), Site::default());
        self.emit(Action::Step(Box::new(step.map_err(|why| StopKind::Unsupported(why.to_string()))?)));
        Ok(())
    }

    /// A scalar instruction on lane masks, in the width of the wave.
    pub(super) fn on_masks(&mut self, [narrow, wide]: [Op; 2], to: Reg, left: Reg, right: Reg) -> Outcome {
        let dwords = self.setting.target.wave.mask_dwords();
        let mut inst = Inst::new(if dwords == 1 { narrow } else { wide });
        inst.dst = Some(to.slice(0, dwords));
        inst.src[..2].copy_from_slice(&[left, right].map(|reg| reg.slice(0, dwords).into()));
        self.execute(&inst)
    }

    fn argument(&mut self, operand: &Operand, info: Option<&OperandInfo>) -> Outcome<Arg> {
        match operand {
            // A tied use is the result's own register, even where it is `undef`.
            Operand::Reg(reg) if info.is_some_and(|info| info.tied_to.is_some()) => {
                Ok(self.registers.named(reg).into())
            }
            Operand::Reg(_) => self.registers.of(operand).map(Arg::Reg),
            // Symbolic control fields, such as that of `S_DELAY_ALU`, change no value.
            Operand::Other(_) if info.is_none_or(|info| info.ty == Type::Control) => Ok(Arg::Imm(0)),
            _ => match operand.as_imm() {
                Some(value) => Ok(Arg::Imm(value)),
                None => {
                    self.materialize(operand, info.is_none_or(|info| info.accepts.file(RegFile::Scalar))).map(Arg::Reg)
                }
            },
        }
    }

    /// The register of the operand at `position`, or a fresh one that holds its value.
    pub(super) fn operand(&mut self, instr: &Instr, position: usize) -> Outcome<Reg> {
        match instr.operands.get(position) {
            Some(operand @ Operand::Reg(_)) => self.registers.of(operand),
            Some(operand) => self.materialize(operand, true),
            None => unsupported("too few operands"),
        }
    }

    fn materialize(&mut self, operand: &Operand, scalar: bool) -> Outcome<Reg> {
        let is_wide = matches!(operand, Operand::Global { relocation: Some(Abs64 | Rel64 | GotPcRel64), .. });
        let dwords = if operand.as_imm().is_some() || is_wide { 2 } else { 1 };
        let to = self.registers.fresh(if scalar { RegFile::Scalar } else { RegFile::Vector }, dwords);
        let action = match *operand {
            Operand::Frame(object) => Action::FrameAddress { to, object },
            Operand::Global { name, offset, relocation } => {
                self.relocated(to, &self.function[name], offset, relocation)
            }
            // The distance of a long branch, whose target is the block's successor anyway.
            Operand::Other(text) if self.function[text].contains("<mcsymbol") => Action::Set { to, bits: 0 },
            _ => Action::Set {
                to,
                bits: operand.as_imm().map_or_else(|| unsupported("an operand of this kind"), Ok)? as u64,
            },
        };
        self.emit(action);
        Ok(to)
    }

    fn relocated(&mut self, to: Reg, name: &str, offset: i32, relocation: Option<Relocation>) -> Action {
        let is_relative = is_relative(relocation);

        if is_relative && !self.function.instrs().any(gets_pc) {
            return Action::Undefine(to);
        }
        // The addend makes up for the distance from the program counter to this literal, which follows its opcode.
        let addend = if is_relative { offset - self.since_getpc } else { offset };
        self.since_getpc += 4;
        let via_got = matches!(relocation, Some(GotPcRel | GotPcRel32Lo | GotPcRel32Hi | GotPcRel64));
        let shift = if matches!(relocation, Some(GotPcRel32Hi | Rel32Hi | Abs32Hi)) { 32 } else { 0 };
        Action::SymbolAddress { to, symbol: self.symbol(name), via_got, addend, shift }
    }
}

fn is_relative(relocation: Option<Relocation>) -> bool {
    !matches!(relocation, None | Some(Abs32Lo | Abs32Hi | Abs64))
}

fn gets_pc(instr: &Instr) -> bool {
    instr.opcode.op() == Some(Op::S_GETPC_B64) || instr.opcode == Pseudo::S_GETPC_B64_pseudo.into()
}
