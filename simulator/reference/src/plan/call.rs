//! Calls and returns.

use super::Planner;
use super::generic::field;
use crate::action::{Action, Call, Flow};
use crate::generic::Rule;
use crate::stop::{Outcome, unsupported};
use lanefuzz_isa::abi::{self, Convention};
use lanefuzz_isa::{Op, Reg, RegFile, RegSet};
use lanefuzz_mir::{BlockId, Instr, Opcode, Operand, Pseudo, RegOperand};

/// The size of a call's stack arguments, which either end of its call sequence may state.
pub(super) fn stack_bytes(instr: &Instr) -> Option<u32> {
    let is_sequence = matches!(instr.opcode, Opcode::Pseudo(Pseudo::ADJCALLSTACKUP | Pseudo::ADJCALLSTACKDOWN));
    instr
        .operands
        .iter()
        .filter_map(Operand::as_imm)
        .filter(|_| is_sequence)
        .max()
        .map(|bytes| bytes.clamp(0, 1 << 16) as u32)
}

/// The registers that a call or return passes values in.
fn passed<'i>(operands: impl Iterator<Item = &'i RegOperand>) -> impl Iterator<Item = Reg> {
    let is_frame = |reg: Reg| reg == abi::SCRATCH_DESCRIPTOR || (30..=33).contains(&reg.index());
    let physical = operands.filter(|operand| operand.is_implicit()).filter_map(|operand| operand.reg.as_physical());
    physical.filter(move |&reg| {
        !reg.is_scalar() || reg.is_sgpr() && !is_frame(reg) || Reg::VCC.contains(reg) || reg == Reg::SCC
    })
}

impl Planner<'_> {
    pub(super) fn call(&mut self, instr: &Instr, block: BlockId) -> Outcome {
        let link = (instr.def_count() == 1).then(|| self.operand(instr, 0)).transpose()?;
        // A wave here is never refused VGPRs, so a chain call never takes its fallback.
        let is_chain = instr.opcode.is_chain_call();
        let preserved = self.preserved(instr);
        let mut results: Vec<Reg> = passed(instr.defs()).collect();
        if instr.opcode.is_tail_call() {
            // It names no results, but returns this function's. A value takes at most a VGPR for each of its bytes.
            results.extend((0..self.function.signature.result.ty.size().min(32)).map(Reg::vgpr));
        }
        let is_lost = |reg: &Reg| !preserved.contains(*reg) && !results.iter().any(|result| result.overlaps(*reg));
        let following = self.function[block].instrs.iter().skip(self.position as usize);
        let call = Call {
            target: self.operand(instr, instr.def_count() + usize::from(instr.opcode.leaves_whole_wave()))?,
            link: link.or((!instr.opcode.is_tail_call()).then_some(abi::RETURN_ADDRESS)),
            arguments: passed(instr.reads()).collect(),
            clobbers: self.named.iter().filter(is_lost).collect(),
            results,
            convention: if self.mask(instr).contains("si_gfx") { Convention::Gfx } else { Convention::C },
            stack_bytes: following.filter_map(stack_bytes).next().unwrap_or(0),
            exec: is_chain.then(|| self.operand(instr, 3)).transpose()?,
        };
        self.emit(Action::Flow(Flow::Call(Box::new(call))));
        Ok(())
    }

    fn mask(&self, call: &Instr) -> &str {
        let name =
            |operand: &Operand| if let Operand::RegMask(mask) = *operand { Some(&self.function[mask]) } else { None };
        call.operands.iter().find_map(name).unwrap_or("")
    }

    /// The registers that survive a call: those in its mask, and those that no function allocates.
    fn preserved(&self, instr: &Instr) -> RegSet {
        let mut preserved = match self.mask(instr) {
            "csr_amdgpu_noregs" => RegSet::EMPTY,
            mask if mask.starts_with("CustomRegMask") => mask
                .split(['(', ',', ')'])
                .filter_map(|name| Reg::from_mir_name(name.trim()))
                .filter(|reg| reg.half().is_none())
                .collect(),
            mask if mask.contains("si_gfx") => self.setting.callee_saved.under(Convention::Gfx),
            _ => self.setting.callee_saved.under(Convention::C),
        };
        let info = &self.function.info;
        preserved.extend([info.scratch_descriptor, info.frame_pointer].iter().filter_map(|reg| reg.as_physical()));
        preserved.extend([abi::STACK_POINTER, Reg::EXEC, Reg::MODE, Reg::FLAT_SCRATCH, Reg::NULL64]);
        preserved.extend([
            Reg::SHARED_BASE,
            Reg::SHARED_LIMIT,
            Reg::PRIVATE_BASE,
            Reg::PRIVATE_LIMIT,
            Reg::FLAT_SCRATCH_BASE,
            Reg::ttmp(0).slice(0, 16),
        ]);
        preserved
    }

    /// Before a whole-wave function leaves, only the lanes that called it stay on.
    pub(super) fn restore_callers_exec(&mut self, instr: &Instr) -> Outcome {
        let (exec, callers) = (self.exec(), self.operand(instr, 0)?);
        if callers.is_scalar() {
            self.copy(exec, callers);
            return Ok(());
        }
        let mask = self.registers.fresh(RegFile::Vector, exec.dwords());
        self.compute(Rule::Ballot, field(mask, 0, self.setting.target.wave.lanes())?, &[field(callers, 0, 1)?]);
        exec.units().zip(mask.units()).try_for_each(|(to, from)| {
            self.step(Op::V_READLANE_B32.plain(), &[Operand::def(to), Operand::read(from), Operand::Imm(0)])
        })
    }

    pub(super) fn leave(&mut self, instr: &Instr) -> Outcome<Flow> {
        if instr.reads().any(|operand| operand.is_implicit() && operand.reg.as_virtual().is_some()) {
            return unsupported("a return with results in virtual registers; put them on an `S_NOP` before it");
        }
        let link = instr.explicit().first().and_then(Operand::as_physical).filter(|reg| reg.dwords() == 2);
        let link = if instr.opcode.leaves_whole_wave() { None } else { link };
        let mut results: Vec<Reg> = passed(instr.reads()).collect();
        if instr.opcode == Pseudo::SI_RETURN_TO_EPILOG.into() {
            results.extend(instr.explicit().iter().filter_map(Operand::as_physical));
        }
        Ok(Flow::Return { results: results.into(), link: link.unwrap_or(abi::RETURN_ADDRESS) })
    }
}
