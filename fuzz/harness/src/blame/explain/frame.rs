//! Rules that the stack pointer, the frame pointer and EXEC obey after frame lowering.
//!
//! A wrong pointer misplaces all that is reached through it, so a breach of a rule explains whatever comes after it.

use super::comparison::{Anchor, Comparison};
use super::exec::{moved_to_exec, saves_exec};
use super::moves::reaches_scratch;
use crate::blame::trace::{Trace, is_frame_code};
use lanefuzz_isa::{Op, Reg, abi};
use lanefuzz_mir::{Function, Instr, InstrFlags, ObjectKind, Operand};

/// The least alignment of a frame, in bytes. Any frame may be given spill slots, which are dwords.
const MIN_FRAME_ALIGNMENT: u32 = 4;

/// The lowest private address that is negative when read as signed. Only an offset that has wrapped leads there.
const FIRST_NEGATIVE_ADDRESS: u32 = 1 << 31;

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
    /// A frame register is shifted, and the result is not the address that it stands for.
    NotUnscaled,
    /// EXEC is saved for whole-wave code, and not put back.
    ExecNotRestored,
    /// A spill or a reload lies outside the frame.
    Outside,
}

impl Comparison {
    /// The first breach before `end`, and its time.
    pub(super) fn first_breach(&self, end: usize) -> Option<(usize, Breach)> {
        if !self.lowers_frames() {
            return None;
        }
        let end = end.min(self.wrong.steps.len());

        let mut breaches = Vec::new();
        if let Some(breach) = self.first_breach_by_added_step(end) {
            breaches.push(breach);
        }
        // This breach shows only at the anchor after the alloca, so it still counts if that anchor is at `end`.
        if let Some(time) = self.unreserved_alloca()
            && time <= end
        {
            breaches.push((time, Breach::AllocaNotReserved));
        }
        if let Some(time) = self.unrestored_exec(end) {
            breaches.push((time, Breach::ExecNotRestored));
        }
        breaches.into_iter().min_by_key(|&(time, _)| time)
    }

    fn first_breach_by_added_step(&self, end: usize) -> Option<(usize, Breach)> {
        for time in 0..end {
            if !self.is_original(time)
                && let Some(breach) = self.wrong.breach_at(time)
            {
                return Some((time, breach));
            }
        }
        None
    }

    /// The first step of a body to save EXEC, in a function to which the pass has added more saves than restores.
    fn unrestored_exec(&self, end: usize) -> Option<usize> {
        let mut is_unbalanced = Vec::new();
        for after in &self.wrong.module.functions {
            let before = self.right.module.function(&after.name);
            is_unbalanced.push(before.is_some_and(|before| exec_save_surplus(after) > exec_save_surplus(before)));
        }

        (0..end).find(|&time| {
            let function = self.wrong.steps[time].site.function;
            is_unbalanced[function] && saves_exec(self.wrong.instr(time)) && !self.wrong.is_frame_code(time)
        })
    }

    /// The first anchor before which the stack grows in the right run, and does not in the wrong one.
    fn unreserved_alloca(&self) -> Option<usize> {
        let gap = self.anchors.windows(2).find(|gap| self.lacks_stack_growth(gap[0], gap[1]))?;
        Some(gap[1].wrong)
    }

    fn lacks_stack_growth(&self, from: Anchor, to: Anchor) -> bool {
        // Calls, prologues and epilogues move the stack pointer too, so a gap with one of them says nothing.
        let is_one_call = self.right.steps[from.right].call == self.right.steps[to.right].call;
        is_one_call
            && self.right.stack_grows(from.right, to.right) == Some(true)
            && self.wrong.stack_grows(from.wrong, to.wrong) == Some(false)
            && !(from.wrong..to.wrong).any(|time| self.wrong.is_frame_code(time))
    }
}

impl Trace {
    /// The rule that a step which the pass added breaks, if any.
    fn breach_at(&self, time: usize) -> Option<Breach> {
        debug_assert!(self.is_lowered, "the rules hold only after frame lowering");
        let instr = self.instr(time);
        if reaches_scratch(instr) {
            return self.is_outside_frame(time).then_some(Breach::Outside);
        }
        if self.misscales_frame_register(time) {
            return Some(Breach::NotUnscaled);
        }
        if !self.is_frame_code(time) {
            return self.is_never_undone(time).then_some(Breach::NotUndone);
        }

        // A kernel has no caller, and its frame starts at address 0, so the remaining rules are not for it.
        if self.function(time).is_kernel() {
            return None;
        }
        if sets_in_prologue(instr, abi::FRAME_POINTER) {
            return self.breach_of_prologue(time);
        }
        self.fails_to_release_frame(time).then_some(Breach::NotReleased)
    }

    /// Whether the stack pointer rises between two steps by one aligned unit or more, which is the least that an
    /// alloca takes. The result is `None` if the pointer is undefined.
    fn stack_grows(&self, from: usize, to: usize) -> Option<bool> {
        let before = self.steps[from].stack_pointer?;
        let after = self.steps[to].stack_pointer?;
        let bytes = after.wrapping_sub(before) as i32 >> self.stack_shift;
        Some(bytes >= abi::STACK_ALIGNMENT as i32)
    }

    fn incoming_stack_pointer(&self, time: usize) -> Option<u32> {
        self.steps[self.call(time).start].stack_pointer
    }

    /// The instructions of the step's block, and the position of the step's own among them.
    fn block(&self, time: usize) -> (&[Instr], usize) {
        let site = self.steps[time].site;
        (&self.function(time)[site.block].instrs, site.position)
    }

    fn is_outside_frame(&self, time: usize) -> bool {
        let function = self.function(time);
        let frame = if function.is_kernel() {
            0..function.frame.size
        } else {
            // Realignment and dynamic allocas move the end of a function's frame, so only its start is checked.
            let start = self.incoming_stack_pointer(time).unwrap_or(0) >> self.stack_shift;
            start..FIRST_NEGATIVE_ADDRESS
        };
        self.addresses(time).iter().any(|&(address, lanes)| lanes != 0 && !frame.contains(&address))
    }

    /// With MUBUF scratch, the only use of shifting a frame register is to divide it by the wave size.
    fn misscales_frame_register(&self, time: usize) -> bool {
        let (value, amount) = match (self.op(time), self.instr(time).explicit()) {
            (Some(Op::S_LSHR_B32), [_, value, amount]) | (Some(Op::V_LSHRREV_B32), [_, amount, value]) => {
                (value, amount)
            }
            _ => return false,
        };
        let is_frame =
            |operand: &Operand| operand.as_physical().is_some_and(|reg| is_frame_register(self.function(time), reg));
        // A kernel may use those registers for anything.
        let is_scaled = self.stack_shift > 0 && !self.function(time).is_kernel();
        is_scaled && (is_frame(amount) || is_frame(value) && amount.as_imm() != Some(self.stack_shift.into()))
    }

    /// Whether the step adds to a frame register, and its block's additions to that register do not cancel.
    fn is_never_undone(&self, time: usize) -> bool {
        let Some(Adjustment { reg, .. }) = Adjustment::of(self.instr(time)) else { return false };
        let function = self.function(time);

        // A dynamic alloca moves the stack pointer for good.
        if reg == abi::STACK_POINTER && has_dynamic_alloca(function) {
            return false;
        }

        let (instrs, _) = self.block(time);
        let mut total = 0;
        for (position, instr) in instrs.iter().enumerate() {
            // Such an add only carries SCC into a bit that the shift keeps.
            let is_shifted = instr.opcode.op() == Some(Op::S_ADDC_U32)
                && instrs.get(position + 1).is_some_and(|next| next.opcode.op() == Some(Op::S_LSHR_B32));
            if !is_frame_code(instr)
                && !is_shifted
                && let Some(adjustment) = Adjustment::of(instr)
                && adjustment.reg == reg
            {
                total += adjustment.amount;
            }
        }
        total != 0 && is_frame_register(function, reg)
    }

    fn breach_of_prologue(&self, time: usize) -> Option<Breach> {
        debug_assert!(sets_in_prologue(self.instr(time), abi::FRAME_POINTER));
        let function = self.function(time);

        // Realignment takes several steps, and only the last leaves the frame pointer aligned.
        let (instrs, position) = self.block(time);
        if instrs[position + 1..].iter().any(|instr| sets_in_prologue(instr, abi::FRAME_POINTER)) {
            return None;
        }

        let frame_pointer = self.steps.get(time + 1)?.frame_pointer?;
        if !frame_pointer.is_multiple_of(frame_alignment(function) << self.stack_shift) {
            return Some(Breach::NotAligned);
        }
        if function.frame.size > 0 && !reserves_frame(function) {
            return Some(Breach::NotReserved);
        }
        None
    }

    /// Whether the step is the one by which an epilogue frees the frame, and it leaves a wrong stack pointer.
    fn fails_to_release_frame(&self, time: usize) -> bool {
        // The first write frees the frame. Later ones only borrow the stack pointer, or take SCC out of it.
        let frees_frame = |instr: &Instr| sets(instr, abi::STACK_POINTER, InstrFlags::FRAME_DESTROY);
        let (instrs, position) = self.block(time);
        if !frees_frame(&instrs[position]) || instrs[..position].iter().any(frees_frame) {
            return false;
        }

        // Bit 0 of the stack pointer may be carrying SCC.
        let Some(next) = self.steps.get(time + 1) else { return false };
        let released = next.stack_pointer.map(|pointer| pointer & !1);

        // A function without a frame pointer has not moved the stack pointer, and so has nothing to free.
        released != self.incoming_stack_pointer(time) && is_set_from_stack(self.function(time), abi::FRAME_POINTER)
    }
}

/// The addition of a constant to an SGPR, in place.
#[derive(Clone, Copy)]
pub(super) struct Adjustment {
    pub(super) reg: Reg,
    pub(super) amount: i64,
}

impl Adjustment {
    pub(super) fn of(instr: &Instr) -> Option<Adjustment> {
        let sign = match instr.opcode.op()? {
            Op::S_ADD_I32 | Op::S_ADD_U32 | Op::S_ADDC_U32 => 1,
            Op::S_SUB_I32 | Op::S_SUB_U32 | Op::S_SUBB_U32 => -1,
            _ => return None,
        };

        let reg = instr.operands[0].as_physical()?;
        let sources = instr.operands.get(1..3)?;
        if !sources.iter().any(|source| source.as_physical() == Some(reg)) {
            return None;
        }

        // MIR may spell a negative constant as an unsigned 32-bit number.
        let constant = sources.iter().find_map(Operand::as_imm)? as i32;
        Some(Adjustment { reg, amount: sign * i64::from(constant) })
    }
}

/// Whether `function` reaches its frame through `reg`. The base pointer is an ordinary SGPR unless it is set up.
pub(super) fn is_frame_register(function: &Function, reg: Reg) -> bool {
    match reg {
        abi::STACK_POINTER | abi::FRAME_POINTER => true,
        abi::BASE_POINTER => is_set_from_stack(function, reg),
        _ => false,
    }
}

pub(super) fn has_dynamic_alloca(function: &Function) -> bool {
    function.frame.objects.iter().any(|object| object.kind == ObjectKind::VariableSized)
}

/// The alignment that the frame pointer must have, in bytes.
fn frame_alignment(function: &Function) -> u32 {
    let mut alignment = MIN_FRAME_ALIGNMENT;
    if function.signature.attribute("no-realign-stack").is_some() {
        return alignment;
    }

    // Fixed objects lie in the caller's frame, and an object with no size takes no room in this one.
    for object in &function.frame.objects {
        if !object.fixed && object.size > 0 {
            alignment = alignment.max(object.align);
        }
    }
    alignment
}

/// How many more times the function saves EXEC than it restores it.
fn exec_save_surplus(function: &Function) -> isize {
    let mut surplus = 0;
    for instr in function.instrs() {
        if saves_exec(instr) {
            surplus += 1;
        }
        if moved_to_exec(instr).is_some_and(|source| source.as_reg().is_some()) {
            surplus -= 1;
        }
    }
    surplus
}

/// Whether the prologue moves the stack pointer for good, and does not just borrow it to reach a far offset.
fn reserves_frame(function: &Function) -> bool {
    let setters = function.instrs().filter(|instr| sets_in_prologue(instr, abi::STACK_POINTER));
    let total: i64 = setters.filter_map(Adjustment::of).map(|adjustment| adjustment.amount).sum();
    total != 0
}

/// Whether the prologue derives `reg` from the stack pointer, and does not just borrow it.
fn is_set_from_stack(function: &Function, reg: Reg) -> bool {
    debug_assert!(reg != abi::STACK_POINTER, "`reserves_frame` answers for the stack pointer");
    let mut setters = function.instrs().filter(|instr| sets_in_prologue(instr, reg));
    setters.any(|instr| instr.reads().any(|read| read.reg == abi::STACK_POINTER.into()))
}

fn sets_in_prologue(instr: &Instr, reg: Reg) -> bool {
    sets(instr, reg, InstrFlags::FRAME_SETUP)
}

/// Whether the instruction has `flag`, and has `reg` as its one result.
fn sets(instr: &Instr, reg: Reg, flag: InstrFlags) -> bool {
    instr.flags.contains(flag) && instr.def_count() == 1 && instr.operands[0].as_physical() == Some(reg)
}
