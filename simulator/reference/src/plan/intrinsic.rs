//! AMDGPU intrinsics in generic MIR.
//!
//! The masks of the control-flow intrinsics are modelled lane by lane: each lane holds 1 if it is in the mask.

use super::generic::field;
use super::{Planner, registers};
use crate::action::{Action, Flow};
use crate::generic::{Field, Rule};
use crate::stop::{Outcome, unsupported};
use lanefuzz_isa::{Reg, RegFile};
use lanefuzz_mir::Generic::*;
use lanefuzz_mir::Instr;

/// The intrinsics that read what the launch supplied.
fn launch_value(name: &str) -> Option<Field> {
    let whole = |reg: Reg| Field::new(reg, 0, reg.dwords() * 32);
    let axis = || ["x", "y", "z"].iter().position(|axis| name.ends_with(axis)).map(|axis| axis as u32);
    match name {
        "kernarg.segment.ptr" => whole(registers::KERNARG_POINTER),
        "implicitarg.ptr" => whole(registers::IMPLICIT_ARGUMENT_POINTER),
        "dispatch.ptr" => whole(registers::DISPATCH_POINTER),
        "queue.ptr" => whole(registers::QUEUE_POINTER),
        "dispatch.id" => whole(registers::DISPATCH_ID),
        _ if name.starts_with("workgroup.id.") => whole(registers::WORKGROUP_IDS.dword(axis()?)),
        _ if name.starts_with("workitem.id.") => Field::new(registers::WORK_ITEM_IDS, axis()? * 10, 10),
        _ => None,
    }
}

impl Planner<'_> {
    pub(super) fn intrinsic(&mut self, instr: &Instr) -> Outcome {
        let full_name = self.function.intrinsic(instr).unwrap_or_default();
        let name = full_name.trim_start_matches("llvm.").trim_start_matches("amdgcn.");
        match name {
            "end.cf" | "unreachable" | "wave.barrier" | "sched.barrier" | "s.waitcnt" | "s.sleep" | "s.nop"
            | "s.setprio" => {}
            "s.barrier" => self.emit(Action::Flow(Flow::Barrier)),
            "strict.wwm" | "wwm" => {
                let (to, from) = (self.operand(instr, 0)?, self.operand(instr, 2)?);
                self.copy(to, from);
            }
            "set.inactive" => {
                let (to, active, inactive) =
                    (self.operand(instr, 0)?, self.operand(instr, 2)?, self.operand(instr, 3)?);
                self.set_inactive(to, active, inactive);
            }
            // Where the code is, and how much LDS the module needs, are for the compiler to choose.
            "returnaddress" | "groupstaticsize" => self.operand(instr, 0).map(|to| self.emit(Action::Undefine(to)))?,
            "if" | "else" => {
                let [taken, waiting, condition] =
                    [self.scalar(instr, 0)?, self.scalar(instr, 1)?, self.scalar(instr, 3)?];
                self.compute(Rule::Move, taken, &[condition]);
                self.compute(Rule::Of(G_XOR), waiting, &[taken, Field::Constant(1)]);
            }
            "mbcnt.lo" | "mbcnt.hi" => self.count_lanes_below(instr, name == "mbcnt.hi")?,
            _ => return self.simple_intrinsic(instr, name, full_name),
        }
        Ok(())
    }

    fn scalar(&self, instr: &Instr, position: usize) -> Outcome<Field> {
        let value = self.typed(instr, position)?;
        field(value.reg, 0, value.ty.bits())
    }

    /// The intrinsics that are one operation on their operands.
    fn simple_intrinsic(&mut self, instr: &Instr, name: &str, full_name: &str) -> Outcome {
        let constant = (name == "wavefrontsize").then(|| Field::Constant(self.setting.target.wave.lanes().into()));
        let given = launch_value(name).or(constant);
        let rule = match name {
            _ if given.is_some() => Rule::Move,
            "loop" => Rule::Move,
            "if.break" => Rule::Of(G_OR),
            "ballot" => Rule::Ballot,
            "readfirstlane" => Rule::ReadFirstLane,
            "readlane" => Rule::ReadLane,
            "writelane" => Rule::WriteLane,
            _ => return unsupported(format!("the intrinsic `{full_name}`")),
        };
        let operands = (2..instr.explicit().len().min(5)).map(|position| self.scalar(instr, position));
        let from = given.map(Ok).into_iter().chain(operands).collect::<Outcome<Vec<_>>>()?;
        if from.is_empty() {
            return unsupported("too few operands");
        }
        self.compute(rule, self.scalar(instr, 0)?, &from);
        Ok(())
    }

    /// Adds the number of set bits in one half of a mask that belong to lower lanes.
    fn count_lanes_below(&mut self, instr: &Instr, high: bool) -> Outcome {
        let [to, mask, addend] = [self.scalar(instr, 0)?, self.scalar(instr, 2)?, self.scalar(instr, 3)?];
        let temporary = self.registers.fresh(RegFile::Vector, 2);
        let (below, half) = (field(temporary, 0, 64)?, field(temporary, if high { 32 } else { 0 }, 32)?);
        self.compute(Rule::LaneNumber, below, &[]);
        self.compute(Rule::Of(G_SHL), below, &[Field::Constant(1), below]);
        self.compute(Rule::Of(G_SUB), below, &[below, Field::Constant(1)]);
        self.compute(Rule::Of(G_AND), half, &[half, mask]);
        self.compute(Rule::Of(G_CTPOP), half, &[half]);
        self.compute(Rule::Of(G_ADD), to, &[half, addend]);
        Ok(())
    }
}
