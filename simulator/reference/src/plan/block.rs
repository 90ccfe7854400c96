//! The order of things within a block: phis, EXEC restores, the body, then the edges out.
//!
//! A phi is two copies, as LLVM lowers it: each predecessor writes a hidden register before its terminators, and
//! the block reads it. `SI_END_CF` and `SI_ELSE` turn their lanes back on at the top of their block, wherever they stand.

use super::Planner;
use super::generic::field;
use super::registers::Hidden;
use crate::action::{Action, Flow};
use crate::generic::Rule;
use crate::stop::{Outcome, unsupported};
use crate::{Marker, StopKind};
use lanefuzz_isa::{Op, Reg, RegFile};
use lanefuzz_mir::{Bank, Block, BlockId, Generic, Instr, Opcode, Operand, Pseudo, RegFlags};

impl Planner<'_> {
    pub(super) fn block(&mut self, block: BlockId, next: Option<BlockId>, whole_wave: &[bool]) {
        let instrs = &self.function[block].instrs;
        let phis = instrs.iter().take_while(|instr| instr.opcode.is_phi()).count();
        let terminators = instrs.iter().position(|instr| instr.opcode.is_terminator()).unwrap_or(instrs.len());
        let hoisted = hoisted_restore(instrs);
        self.position = 0;
        self.enter_phis(&instrs[..phis], true);
        if let Some(restore) = hoisted {
            self.or_refuse(|planner| planner.restore_exec(&instrs[restore]));
        }
        self.enter_phis(&instrs[..phis], false);
        for (position, instr) in instrs.iter().enumerate().skip(phis) {
            self.position = position as u32;
            if position == terminators {
                self.feed_phis(block, None);
            }
            let is_whole_wave =
                instr.defs().filter_map(|def| def.reg.as_virtual()).any(|vreg| whole_wave[vreg.0 as usize]);
            let translate = |planner: &mut Self| planner.instr(instr, block, next, hoisted == Some(position));
            self.or_refuse(|planner| if is_whole_wave { planner.in_all_lanes(translate) } else { translate(planner) });
        }
        self.position = instrs.len() as u32;
        if terminators == instrs.len() {
            self.feed_phis(block, None);
        }
        self.emit(match next.filter(|next| self.function[block].successors.contains(next)) {
            Some(next) => Action::Flow(Flow::Jump(next)),
            None => Action::Refuse(StopKind::Undefined("control runs off the end of a block".into())),
        });
    }

    fn or_refuse(&mut self, translate: impl FnOnce(&mut Self) -> Outcome) {
        let start = self.actions.len();
        if let Err(why) = translate(self) {
            self.actions.truncate(start);
            self.emit(Action::Refuse(why));
        }
    }

    fn instr(&mut self, instr: &Instr, block: BlockId, next: Option<BlockId>, is_hoisted: bool) -> Outcome {
        if instr.opcode.is_debug() {
            return Ok(());
        }
        self.refuse_unlowered_booleans(instr)?;
        if self.setting.is_traced {
            let registers = instr.operands.iter().map(|operand| self.registers.of(operand).ok()).collect();
            self.emit(Action::Trace(registers));
        }
        if instr.opcode.leaves_whole_wave() {
            self.restore_callers_exec(instr)?;
        }
        if Marker::is_inert(self.function, instr) {
            return self.marker(instr);
        } else if instr.opcode.is_call() || instr.opcode.is_tail_call() {
            return self.call(instr, block);
        }
        self.forget_unwritten_parts(instr);
        match instr.opcode {
            Opcode::Target(opcode) => self.machine(opcode, instr, block),
            Opcode::Generic(opcode) => self.generic(opcode, instr, block, next),
            Opcode::Pseudo(opcode) => self.pseudo(opcode, instr, block, is_hoisted),
            Opcode::Spill(spill) => self.spill(spill, instr),
            Opcode::Indirect(indirect) => self.indirect(indirect, instr),
            other => unsupported(other.to_string()),
        }
    }

    fn refuse_unlowered_booleans(&self, instr: &Instr) -> Outcome {
        let mut classes = instr.regs().filter_map(|operand| self.function[operand.reg.as_virtual()?].class);
        if classes.any(|class| class.bank() == Bank::Bool) {
            unsupported("`vreg_1`, which is not yet a lane mask")
        } else {
            Ok(())
        }
    }

    /// `undef %0.sub1 = ..` says that the rest of `%0` has no value, unless this very instruction reads it.
    fn forget_unwritten_parts(&mut self, instr: &Instr) {
        for def in instr.defs().filter(|def| def.flags.contains(RegFlags::UNDEF) && !def.sub.is_none()) {
            let is_read = instr.reads().any(|read| read.reg == def.reg);
            if let Some(vreg) = def.reg.as_virtual().filter(|_| !is_read) {
                self.emit(Action::Undefine(self.registers.place(vreg)));
            }
        }
    }

    fn marker(&mut self, instr: &Instr) -> Outcome {
        if Marker::is_marker(self.function, instr) {
            self.forget_unwritten_parts(instr);
            let mut registers = Vec::new();
            for (position, operand) in instr.operands.iter().enumerate() {
                registers.push(self.observed(instr, position)?.or(self.registers.of(operand).ok()));
            }
            let marker = Marker::new(instr, |position| registers[position]);
            self.actions.extend(marker.map(|marker| (Action::Marker(Box::new(marker)), self.position)));
        }
        if instr.opcode.op() == Some(Op::S_ENDPGM) {
            self.emit(Action::Flow(Flow::End));
        }
        Ok(())
    }

    /// For a generic value that does not fill its register, a copy whose other bits are undefined.
    fn observed(&mut self, marker: &Instr, position: usize) -> Outcome<Option<Reg>> {
        let operand = &marker.operands[position];
        let Some(info) = operand.as_virtual().map(|vreg| &self.function[vreg]) else { return Ok(None) };
        let Some(ty) = info.ty.filter(|ty| !ty.bits().is_multiple_of(32) || ty.element.bits() < 16) else {
            return Ok(None);
        };
        let may_be_mask = ty.bits() == 1 && info.bank.is_none_or(|bank| bank == "vcc");
        if ty.is_vector() || ty.bits() > 32 || may_be_mask {
            return unsupported("a marker on a generic value whose place in registers is the compiler's choice");
        }
        let padded = self.registers.fresh(RegFile::Vector, 1);
        let value = self.typed(marker, position)?.element(0)?;
        self.compute(Rule::Of(Generic::G_ANYEXT), field(padded, 0, 32)?, &[value]);
        Ok(Some(padded))
    }

    /// The register that a phi defines, and the one that its value arrives in.
    fn phi_registers(&mut self, phi: &Instr) -> Option<(Reg, Reg)> {
        let vreg = phi.operands.first()?.as_virtual()?;
        let to = self.registers.place(vreg);
        Some((to, self.registers.hidden(Hidden::Incoming(vreg), to)))
    }

    fn enter_phis(&mut self, phis: &[Instr], scalars: bool) {
        for phi in phis {
            if let Some((to, incoming)) = self.phi_registers(phi).filter(|(to, _)| to.is_scalar() == scalars) {
                self.copy(to, incoming);
            }
        }
    }

    /// Sends the values on to the successors' phis: all of them, or just one that a terminator has now defined.
    pub(super) fn feed_phis(&mut self, block: BlockId, only: Option<Reg>) {
        let function = self.function;
        let phis = |successor: &BlockId| function[*successor].instrs.iter().take_while(|instr| instr.opcode.is_phi());
        for phi in function[block].successors.iter().flat_map(phis) {
            let value = phi.operands.windows(2).find(|pair| pair[1] == Operand::Block(block));
            if value.is_some_and(|pair| is_kept_by_waterfall(&function[block], &pair[0])) {
                continue;
            }
            let from = value
                .and_then(|pair| self.registers.of(&pair[0]).ok())
                .filter(|&from| only.is_none_or(|only| only == from));
            if let (Some((_, incoming)), Some(from)) = (self.phi_registers(phi), from) {
                self.copy(incoming, from);
            }
        }
    }
}

/// Whether `operand` is an `undef` that comes round the waterfall loop which `block` ends. LLVM writes that of a value
/// which the lanes that go round again still read, and counts on its register to keep it.
fn is_kept_by_waterfall(block: &Block, operand: &Operand) -> bool {
    operand.as_reg().is_some_and(|operand| operand.flags.contains(RegFlags::UNDEF)) && block.ends_waterfall()
}

/// The position of the restore that takes effect at the top of the block: the first, if its mask is ready there.
fn hoisted_restore(instrs: &[Instr]) -> Option<usize> {
    let position =
        instrs.iter().position(|instr| matches!(instr.opcode, Opcode::Pseudo(Pseudo::SI_END_CF | Pseudo::SI_ELSE)))?;
    let mask = instrs[position].reads().next()?.reg;
    let mut earlier = instrs[..position].iter().filter(|instr| !instr.opcode.is_phi());
    (!earlier.any(|instr| instr.defs().any(|def| def.reg == mask))).then_some(position)
}
