//! Rules that the stack pointer, the frame pointer and EXEC obey after frame lowering.
//!
//! A wrong pointer misplaces all that is reached through it, so a breach of a rule explains whatever comes after it.

use super::comparison::{Anchor, Comparison};
use super::moves::reaches_scratch;
use super::pairing::{moved_to_exec, saves_exec};
use crate::blame::trace::Trace;
use lanefuzz_isa::{Op, Reg, abi};
use lanefuzz_mir::{Function, Instr, InstrFlags, ObjectKind, Operand};

/// A rule that is broken.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Breach {
    /// The prologue sets the frame pointer, and leaves the stack pointer below the frame's end.
    NotReserved,
    /// The frame pointer is not aligned for the frame's objects.
    NotAligned,
    /// The epilogue does not give the stack pointer its incoming value.
    NotReleased,
    /// A dynamic alloca does not move the stack pointer past itself.
    AllocaNotReserved,
    /// An offset that is added to a frame register stays there.
    NotUndone,
    /// EXEC is saved for whole-wave code, and not put back.
    ExecNotRestored,
    /// A spill or a reload lies outside the frame.
    Outside,
}

pub(super) fn has_dynamic_alloca(function: &Function) -> bool {
    function.frame.objects.iter().any(|object| object.kind == ObjectKind::VariableSized)
}

fn sets(instr: &Instr, reg: Reg, flag: InstrFlags) -> bool {
    instr.flags.contains(flag) && instr.def_count() == 1 && instr.operands[0].as_physical() == Some(reg)
}

/// Whether the prologue moves `reg`, and does not just borrow it.
fn is_set_up(function: &Function, reg: Reg) -> bool {
    let setters = || function.instrs().filter(|instr| sets(instr, reg, InstrFlags::FRAME_SETUP));
    let is_from_stack = |instr: &Instr| instr.reads().any(|read| read.reg == abi::STACK_POINTER.into());
    match reg {
        abi::STACK_POINTER => setters().filter_map(|instr| Some(adjustment(instr)?.1)).sum::<i64>() != 0,
        _ => setters().any(is_from_stack),
    }
}

/// The register and the constant, if the instruction adds the one to the other in place.
pub(super) fn adjustment(instr: &Instr) -> Option<(Reg, i64)> {
    let sign = match instr.opcode.op()? {
        Op::S_ADD_I32 | Op::S_ADD_U32 | Op::S_ADDC_U32 => 1,
        Op::S_SUB_I32 | Op::S_SUB_U32 | Op::S_SUBB_U32 => -1,
        _ => return None,
    };
    let (reg, sources) = (instr.operands[0].as_physical()?, instr.operands.get(1..3)?);
    let constant = sources.iter().find_map(Operand::as_imm)? as i32;
    sources.iter().any(|source| source.as_physical() == Some(reg)).then_some((reg, sign * i64::from(constant)))
}

pub(super) fn is_frame_register(function: &Function, reg: Reg) -> bool {
    [abi::STACK_POINTER, abi::FRAME_POINTER].contains(&reg) || reg == abi::BASE_POINTER && is_set_up(function, reg)
}

impl Comparison {
    /// The first breach before `end`, and its time.
    pub(super) fn first_breach(&self, end: usize) -> Option<(usize, Breach)> {
        let end = self.lowers_frames().then_some(end.min(self.wrong.steps.len()))?;
        let breaches = [
            (0..end).filter(|&time| !self.is_original(time)).find_map(|time| Some((time, self.wrong.breach_at(time)?))),
            self.unreserved_alloca().filter(|&time| time <= end).map(|time| (time, Breach::AllocaNotReserved)),
            self.unrestored_exec(end).map(|time| (time, Breach::ExecNotRestored)),
        ];
        breaches.into_iter().flatten().min_by_key(|&(time, _)| time)
    }

    /// The first step to save EXEC in a function to which the pass has added more saves of it than restores.
    fn unrestored_exec(&self, end: usize) -> Option<usize> {
        let surplus = |function: &Function| {
            let restores = function.instrs().filter_map(moved_to_exec).filter(|source| source.as_reg().is_some());
            function.instrs().filter(|instr| saves_exec(instr)).count() as isize - restores.count() as isize
        };
        let is_unbalanced = |after: &Function| {
            self.right.module.function(&after.name).is_some_and(|before| surplus(after) > surplus(before))
        };
        let unbalanced: Vec<bool> = self.wrong.module.functions.iter().map(is_unbalanced).collect();
        (0..end).find(|&time| {
            unbalanced[self.wrong.steps[time].site.function]
                && saves_exec(self.wrong.instr(time))
                && !self.wrong.is_frame_code(time)
        })
    }

    /// The first anchor before which the stack grows in the right run, and not by one aligned unit in the wrong one.
    fn unreserved_alloca(&self) -> Option<usize> {
        let grows = |trace: &Trace, from: usize, to: usize| {
            let growth = trace.steps[to].stack_pointer?.wrapping_sub(trace.steps[from].stack_pointer?) as i32;
            Some(growth >> trace.stack_shift >= abi::STACK_ALIGNMENT as i32)
        };
        let is_breach = |pair: &&[Anchor]| {
            let [from, to] = [pair[0], pair[1]];
            self.right.steps[from.right].call == self.right.steps[to.right].call
                && grows(&self.right, from.right, to.right) == Some(true)
                && grows(&self.wrong, from.wrong, to.wrong) == Some(false)
                && !(from.wrong..to.wrong).any(|time| self.wrong.is_frame_code(time))
        };
        self.anchors.windows(2).find(is_breach).map(|pair| pair[1].wrong)
    }
}

impl Trace {
    fn breach_at(&self, time: usize) -> Option<Breach> {
        let instr = self.instr(time);
        if reaches_scratch(instr) {
            self.is_outside_frame(time).then_some(Breach::Outside)
        } else if !self.is_frame_code(time) {
            self.is_never_undone(time).then_some(Breach::NotUndone)
        } else if self.function(time).is_kernel() {
            None
        } else if sets(instr, abi::FRAME_POINTER, InstrFlags::FRAME_SETUP) {
            self.breach_of_prologue(time)
        } else {
            self.keeps_stack(time).then_some(Breach::NotReleased)
        }
    }

    fn block(&self, time: usize) -> (&[Instr], &[Instr]) {
        let site = self.steps[time].site;
        self.function(time)[site.block].instrs.split_at(site.position)
    }

    fn is_outside_frame(&self, time: usize) -> bool {
        let function = self.function(time);
        let floor = self.steps[self.call(time).start].stack_pointer.unwrap_or(0) >> self.stack_shift;
        let frame = if function.is_kernel() { 0..function.frame.size } else { floor..1 << 31 };
        self.addresses(time).iter().any(|&(address, lanes)| lanes != 0 && !frame.contains(&address))
    }

    /// Whether the step adds to a frame register, and its block's additions to that register do not cancel.
    fn is_never_undone(&self, time: usize) -> bool {
        let Some((reg, _)) = adjustment(self.instr(time)) else { return false };
        let (function, (before, after)) = (self.function(time), self.block(time));
        let in_body = before
            .iter()
            .chain(after)
            .filter(|instr| !instr.flags.intersects(InstrFlags::FRAME_SETUP | InstrFlags::FRAME_DESTROY));
        let total: i64 =
            in_body.filter_map(adjustment).filter(|(other, _)| *other == reg).map(|(_, added)| added).sum();
        total != 0 && is_frame_register(function, reg) && !(reg == abi::STACK_POINTER && has_dynamic_alloca(function))
    }

    /// At a step that sets the frame pointer.
    fn breach_of_prologue(&self, time: usize) -> Option<Breach> {
        let function = self.function(time);
        let is_last =
            !self.block(time).1[1..].iter().any(|instr| sets(instr, abi::FRAME_POINTER, InstrFlags::FRAME_SETUP));
        let objects = function.frame.objects.iter().filter(|object| !object.fixed && object.size > 0);
        let may_realign = function.signature.attribute("no-realign-stack").is_none();
        let align =
            objects.map(|object| object.align).max().filter(|_| may_realign).unwrap_or(1).max(4) << self.stack_shift;
        if !is_last {
            None
        } else if !self.steps.get(time + 1)?.frame_pointer?.is_multiple_of(align) {
            Some(Breach::NotAligned)
        } else {
            (function.frame.size > 0 && !is_set_up(function, abi::STACK_POINTER)).then_some(Breach::NotReserved)
        }
    }

    /// Whether the step is the one by which an epilogue frees the frame, and fails to. Bit 0 may be carrying SCC.
    fn keeps_stack(&self, time: usize) -> bool {
        let frees = |instr: &Instr| sets(instr, abi::STACK_POINTER, InstrFlags::FRAME_DESTROY);
        let after = self.steps.get(time + 1).map(|step| step.stack_pointer.map(|pointer| pointer & !1));
        frees(self.instr(time))
            && !self.block(time).0.iter().any(frees)
            && after.is_some_and(|after| after != self.steps[self.call(time).start].stack_pointer)
            && is_set_up(self.function(time), abi::FRAME_POINTER)
    }
}
