//! AMDGPU intrinsics in generic MIR.
//!
//! The masks of the control-flow intrinsics are modelled lane by lane: each lane holds 1 if it is in the mask.

use super::generic::field;
use super::{Planner, registers};
use crate::action::{Action, Flow};
use crate::generic::{Field, Rule};
use crate::stop::{Outcome, undefined, unsupported};
use lanefuzz_isa::{Feature, Generation, Processor, Reg, RegFile};
use lanefuzz_mir::Generic::*;
use lanefuzz_mir::ir::Convention;
use lanefuzz_mir::{AddressSpace, FloatPredicate, Instr, IntPredicate, Opcode, Operand};

/// The intrinsics that only order, delay or inform.
const HINTS: [&str; 17] = [
    "asyncmark",
    "wait.asyncmark",
    "end.cf",
    "wave.barrier",
    "sched.barrier",
    "sched.group.barrier",
    "iglp.opt",
    "s.waitcnt",
    "s.sleep",
    "s.nop",
    "s.setprio",
    "s.barrier.signal",
    "s.dcache.inv",
    "s.dcache.wb",
    "s.incperflevel",
    "s.decperflevel",
    "donothing",
];
/// The number of LLVM's first predicate for integers. Those for floats start at 0.
const FIRST_INT_PREDICATE: i64 = 32;

/// The intrinsics that read what the launch supplied.
fn launch_value(name: &str, processor: Processor) -> Option<Field> {
    let whole = |reg: Reg| Field::new(reg, 0, reg.dwords() * 32);
    let axis = || ["x", "y", "z"].iter().position(|axis| name.ends_with(axis)).map(|axis| axis as u32);
    match name {
        "kernarg.segment.ptr" => whole(registers::KERNARG_POINTER),
        "implicitarg.ptr" => whole(registers::IMPLICIT_ARGUMENT_POINTER),
        "dispatch.ptr" => whole(registers::DISPATCH_POINTER),
        "queue.ptr" => whole(registers::QUEUE_POINTER),
        "dispatch.id" => whole(registers::DISPATCH_ID),
        "wave.id" => Field::new(Reg::ttmp(8), 25, 5),
        // No input has a helper lane.
        "ps.live" | "live.mask" => Some(Field::Constant(1)),
        _ if name.starts_with("workgroup.id.") => whole(registers::WORKGROUP_IDS.dword(axis()?)),
        _ if name.starts_with("workitem.id.") => Field::new(registers::work_item_ids(processor), axis()? * 10, 10),
        _ => None,
    }
}

impl Planner<'_> {
    pub(super) fn intrinsic(&mut self, instr: &Instr) -> Outcome {
        let full_name = self.function.intrinsic(instr).unwrap_or_default();
        let name = full_name.trim_start_matches("llvm.").trim_start_matches("amdgcn.");
        match name {
            _ if HINTS.contains(&name) => {}
            _ if let Some((form, operation)) =
                name.split_once(".buffer.").filter(|_| !instr.memory.is_empty() || name == "s.buffer.load") =>
            {
                self.buffer(instr, form, operation)?;
            }
            // LLVM makes it null, since there is nothing that it may be used to read.
            "kernarg.segment.ptr"
                if self.function.signature.params.is_empty() && self.function.info.kernarg_size == 0 =>
            {
                self.operand(instr, 0).map(|to| self.emit(Action::Undefine(to)))?;
            }
            // These conventions have no place for them.
            _ if name.starts_with("workgroup.id.")
                && matches!(self.function.signature.convention, Convention::Gfx | Convention::GfxWholeWave) =>
            {
                self.leave_open(instr)?;
            }
            _ if name.starts_with("workitem.id.") && self.function.signature.convention.is_shader() => {
                self.leave_open(instr)?;
            }
            // LLVM puts this where a divergent branch led to `unreachable`, and goes on to a return.
            "unreachable" => return undefined("the program reaches `unreachable`"),
            "make.buffer.rsrc" => self.make_descriptor(instr)?,
            "s.barrier" | "s.barrier.wait" => self.emit(Action::Flow(Flow::Barrier)),
            "kill" | "wqm.demote" => self.scalar(instr, 1).map(|lives| self.emit(Action::Flow(Flow::Kill(lives))))?,
            "exp" | "exp.compr" => self.export(instr, name == "exp.compr")?,
            "icmp" | "fcmp" => self.compare_lanes(instr, name == "fcmp")?,
            "ubfe" | "sbfe" => self.bit_field(instr, name == "sbfe")?,
            "is.shared" | "is.private" => {
                let space = if name == "is.shared" { AddressSpace::LOCAL } else { AddressSpace::PRIVATE };
                self.test_space(self.scalar(instr, 0)?, self.typed(instr, 2)?, space)?;
            }
            "inverse.ballot" => {
                let shifted = field(self.registers.fresh(RegFile::Vector, 2), 0, 64)?;
                let mask = self.scalar(instr, 2)?;
                self.compute(Rule::ReadFirstLane, shifted, &[mask]);
                let lane = field(self.registers.fresh(RegFile::Vector, 1), 0, 32)?;
                self.compute(Rule::LaneNumber, lane, &[]);
                self.compute(Rule::Of(G_LSHR), self.scalar(instr, 0)?, &[shifted, lane]);
            }
            "strict.wwm" | "wwm" | "wqm" | "softwqm" | "strict.wqm" => {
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
        let given = launch_value(name, self.setting.target.processor).or(constant);
        let rule = match name {
            _ if given.is_some() => Rule::Move,
            "loop" => Rule::Move,
            "if.break" => Rule::Of(G_OR),
            "ballot" => Rule::Ballot,
            "readfirstlane" => Rule::ReadFirstLane,
            "readlane" => Rule::ReadLane,
            "writelane" => Rule::WriteLane,
            "ds.bpermute" => Rule::Gather,
            "class" => Rule::Of(G_IS_FPCLASS),
            _ if is_pure(instr) => return self.leave_open(instr),
            _ => return unsupported(format!("the intrinsic `{full_name}`")),
        };
        // These reach lanes in which a generic value has no meaning.
        self.is_partial |= matches!(rule, Rule::Gather | Rule::ReadLane);
        if self.typed(instr, 0)?.ty.bits() > 64 {
            return self.leave_open(instr);
        }
        let operands = (2..instr.explicit().len().min(5)).map(|position| self.scalar(instr, position));
        let from = given.map(Ok).into_iter().chain(operands).collect::<Outcome<Vec<_>>>()?;
        if from.is_empty() {
            return unsupported("too few operands");
        }
        self.compute(rule, self.scalar(instr, 0)?, &from);
        Ok(())
    }

    /// A descriptor of its base, its stride, its number of records and its flags.
    fn make_descriptor(&mut self, instr: &Instr) -> Outcome {
        let to = self.typed(instr, 0)?;
        if to.ty.bits() != 128 || self.typed(instr, 2)?.ty.bits() != 64 {
            return unsupported("a fat pointer to a buffer, or a buffer that is not in global memory");
        }
        let is_wide = self.setting.target.processor.has(Feature::WideBuffers);
        let fields =
            if is_wide { [(0, 57), (108, 16), (57, 45), (124, 4)] } else { [(0, 48), (48, 16), (64, 32), (96, 32)] };
        to.reg.units().for_each(|to| self.emit(Action::Set { to, bits: 0 }));
        for (position, (offset, bits)) in (2..).zip(fields) {
            self.compute(Rule::Move, field(to.reg, offset, bits)?, &[self.scalar(instr, position)?]);
        }
        Ok(())
    }

    /// The operands are the target, a bit for each channel or each half of one, and the values.
    fn export(&mut self, instr: &Instr, is_compressed: bool) -> Outcome {
        let [Some(target), Some(enabled)] = [1, 2].map(|position| instr.operands.get(position)?.as_imm()) else {
            return unsupported("an export to no fixed target");
        };
        let (channels, bits) = if is_compressed { (2, 2) } else { (4, 1) };
        let is_unpacked = is_compressed && self.setting.target.generation() >= Generation::Gfx11;
        if is_unpacked {
            return unsupported("a compressed export on this processor");
        }
        for channel in (0..channels).filter(|channel| enabled >> (bits * channel) & ((1 << bits) - 1) != 0) {
            let from = self.typed(instr, 3 + channel as usize)?.reg;
            self.emit(Action::Export { target: target as u32 & 63, channel, from });
        }
        Ok(())
    }

    /// A ballot of a comparison, whose predicate is given by its number.
    fn compare_lanes(&mut self, instr: &Instr, is_float: bool) -> Outcome {
        let number = instr.operands.get(4).and_then(Operand::as_imm).unwrap_or(-1);
        let rule = if is_float {
            FloatPredicate::ALL.get(number as usize).copied().map(Rule::CompareFloats)
        } else {
            IntPredicate::ALL.get((number - FIRST_INT_PREDICATE) as usize).copied().map(Rule::Compare)
        };
        let may_flush = is_float && self.function.may_flush_denormals(self.typed(instr, 2)?.ty.bits());
        let (Some(rule), false) = (rule, may_flush) else { return self.leave_open(instr) };

        let holds = field(self.registers.fresh(RegFile::Vector, 1), 0, 1)?;
        self.compute(rule, holds, &[self.scalar(instr, 2)?, self.scalar(instr, 3)?]);
        self.compute(Rule::Ballot, self.scalar(instr, 0)?, &[holds]);
        Ok(())
    }

    /// A field that passes the end of its value, or whose numbers the hardware would cut, is left undefined.
    fn bit_field(&mut self, instr: &Instr, is_signed: bool) -> Outcome {
        self.is_partial = true;
        let [to, value, first, count] = [0, 2, 3, 4].map(|position| self.scalar(instr, position));
        let (to, count) = (to?, count?);
        self.compute(Rule::Of(if is_signed { G_SBFX } else { G_UBFX }), to, &[value?, first?, count]);
        // A shift by the whole width is poison.
        let nothing = field(self.registers.fresh(RegFile::Vector, 2), 0, to.width())?;
        self.compute(Rule::Move, nothing, &[Field::Constant(0)]);
        self.compute(Rule::Of(G_SHL), nothing, &[nothing, count]);
        self.compute(Rule::Of(G_XOR), to, &[to, nothing]);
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

/// Whether an intrinsic does nothing but give its results.
fn is_pure(instr: &Instr) -> bool {
    instr.def_count() > 0 && matches!(instr.opcode, Opcode::Generic(G_INTRINSIC | G_INTRINSIC_CONVERGENT))
}
