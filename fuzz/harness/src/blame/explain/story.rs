//! Puts a loss or a breach into words: a sentence for the reader, and the parts of a signature.

use super::comparison::Comparison;
use super::frame::{Breach, has_dynamic_alloca};
use super::location::Cell;
use super::loss::Loss;
use super::moves::{lane_moved, reaches_scratch};
use super::{Cause, Explanation};
use crate::blame::machine_instruction;
use lanefuzz_isa::{Op, Reg, abi};
use lanefuzz_mir::{Pseudo, RegOperand, instr_text};

/// The most characters of an instruction that are shown. The implicit operands of a call or a marker can fill many
/// lines, and would bury the sentence around them.
const MAX_TEXT: usize = 160;

/// What begins the parts of a MIR instruction that do not help a reader: its memory operands and its symbol.
const MIR_TAILS: [&str; 2] = [" :: ", ", pre-instr-symbol"];

/// The kind of a register, as a signature spells it.
pub(super) fn class(reg: Reg) -> &'static str {
    for (special, name) in [(Reg::SCC, "scc"), (Reg::VCC, "vcc"), (Reg::EXEC, "exec"), (Reg::M0, "m0")] {
        if special.contains(reg) {
            return name;
        }
    }
    if reg.is_scalar() { "sgpr" } else { "vgpr" }
}

pub(super) fn cause(lost: &str, role: &str, account: String) -> Cause {
    Cause { lost: lost.to_owned(), role: role.to_owned(), account }
}

impl Comparison {
    /// The step of the wrong run as assembly where it is a machine's instruction, and else as MIR.
    pub(super) fn text(&self, time: usize) -> String {
        let instr = self.wrong.instr(time);
        let target = self.wrong.target;

        // An `s_nop` is a marker, whose meaning lies in implicit operands that only MIR shows.
        if let Some(inst) = machine_instruction(instr, target)
            && inst.opcode.is_on(target.processor)
            && inst.op() != Op::S_NOP
        {
            return inst.display(target).to_string();
        }

        let text = instr_text(self.wrong.function(time), instr);
        let first_tail = MIR_TAILS.iter().filter_map(|tail| text.find(tail)).min();
        let end = first_tail.unwrap_or(text.len());
        text[..end].chars().take(MAX_TEXT).collect()
    }

    /// An explanation that points at this step, and says nothing yet.
    pub(super) fn at(&self, time: usize) -> Explanation {
        Explanation {
            function: self.wrong.function(time).name.clone(),
            instruction: self.text(time),
            exec: self.wrong.steps[time].exec,
            ..Explanation::default()
        }
    }

    /// Completes the explanation of the wrong value in `cell` at `time`.
    pub(super) fn tell_loss(&self, explanation: &mut Explanation, loss: Loss, cell: Cell, time: usize) {
        let last_writer = self.wrong_flow.last_write(&self.wrong, cell, time).map(|write| write.time);
        let loss = match (loss, last_writer) {
            (Loss::Overwritten(first, lost), Some(last))
                if lost.register() == Some(Reg::SCC) && self.hides_live_scc(first, last) =>
            {
                Loss::Overwritten(last, lost)
            }
            _ => loss,
        };
        let culprit = match loss {
            Loss::Overwritten(culprit, _)
            | Loss::LaneOff(culprit)
            | Loss::Misplaced(culprit, _)
            | Loss::Miscomputed(culprit)
            | Loss::Carry(culprit)
            | Loss::Unsaved(culprit) => Some(culprit),
            // The fault is a step that is not there, so the reader is shown where the wrong value came from.
            Loss::Missing { .. } | Loss::Unrestored(_) => last_writer,
        };
        explanation.culprit = culprit.map(|time| self.text(time));
        explanation.role = culprit.map(|time| self.role(time).to_owned());

        match loss {
            Loss::LaneOff(culprit) => explanation.culprit_exec = Some(self.wrong.steps[culprit].exec),
            Loss::Overwritten(culprit, overwritten) if overwritten == cell => {
                let def = self.wrong_flow.history(cell, culprit).find(|write| self.is_original(write.time));
                explanation.overwritten = def.map(|write| self.text(write.time));
            }
            _ => {}
        }

        // The first write destroys SCC, and names the cause. A reader also wants the last, whose flag is read.
        let mut cause = self.cause_of_loss(loss, explanation);
        if cell.register() == Some(Reg::SCC)
            && last_writer != culprit
            && let Some(last) = last_writer
            && let Some(first) = &explanation.culprit
            && let Some(earlier) = &explanation.overwritten
        {
            cause.account = format!("the pass put `{}` between it and `{earlier}`, after `{first}`", self.text(last));
        }
        explanation.cause = Some(cause);
    }

    /// Frame indexes are lowered from the end of a block. An address that overwrites SCC makes it look dead above, so a
    /// spill's offset that overwrites it there is not to blame.
    fn hides_live_scc(&self, first: usize, last: usize) -> bool {
        let overwrites = !self.is_original(last) && matches!(self.wrong.op(last), Some(Op::S_ADD_I32 | Op::S_LSHR_B32));
        overwrites && self.role(first) == "offset" && self.role(last) == "address"
    }

    fn cause_of_loss(&self, loss: Loss, explanation: &Explanation) -> Cause {
        let culprit = explanation.culprit.as_deref().unwrap_or_default();
        match loss {
            Loss::Overwritten(time, cell) => match cell.register() {
                Some(reg) => self.cause_of_overwritten_register(time, cell, reg, explanation),
                None => self.cause_of_overwritten_slot(time),
            },
            Loss::LaneOff(time) => {
                let exec = self.wrong.steps[time].exec;
                let role = if self.wrong.is_frame_code(time) { "prologue" } else { "spill" };
                let account = format!("it goes through `{culprit}`, which ran with those lanes off (EXEC {exec:#x})");
                cause("lanes", role, account)
            }
            Loss::Misplaced(_, spilled) => {
                let account = format!("`{culprit}` does not read where `{}` put it", self.text(spilled.written_at()));
                if spilled.cell.is_register() {
                    cause("lane", "spill", account)
                } else {
                    cause("address", "offset", account)
                }
            }
            Loss::Missing { through_lane: true } => {
                let account = "it does not get through its VGPR lane".to_owned();
                cause("lane", "spill", account)
            }
            Loss::Missing { through_lane: false } => {
                let account = "the spill, reload or copy that should bring it does not".to_owned();
                cause(&explanation.destroyed, "missing", account)
            }
            // Until frames are lowered a spill to a lane is a pseudo-instruction, so this write is the program's own.
            Loss::Unsaved(time) if self.lowers_frames() && self.wrong.op(time) == Some(Op::V_WRITELANE_B32) => {
                let account = format!("`{culprit}` writes its lane whatever EXEC holds, and nothing has saved it");
                cause("lane", "original", account)
            }
            Loss::Unsaved(_) => {
                let account = format!("`{culprit}` overwrites it, and nothing has saved it");
                cause("callee-saved", "prologue", account)
            }
            Loss::Unrestored(save) => {
                let account = format!("`{}` saves it, and nothing puts it back", self.text(save));
                cause("callee-saved", "epilogue", account)
            }
            Loss::Carry(_) => {
                let account = format!("the pass split the sum, and this is the carry of `{culprit}`");
                cause("carry", "address", account)
            }
            // All that the step read was right, but for addresses, which cannot be compared. So one of those is wrong.
            Loss::Miscomputed(_) if self.lowers_frames() => {
                let account = format!("`{culprit}` gave it, by a wrong frame address");
                cause("address", "address", account)
            }
            Loss::Miscomputed(time) => {
                let account = format!("it was computed by `{culprit}`");
                cause(&explanation.destroyed, self.role(time), account)
            }
        }
    }

    fn cause_of_overwritten_slot(&self, time: usize) -> Cause {
        let account = format!("`{}` overwrites its spill slot", self.text(time));

        // The program's own store can reach a spill slot only by a wrong address. Spills may have been given one slot.
        if self.is_original(time) && reaches_scratch(self.wrong.instr(time)) {
            cause("address", "offset", account)
        } else {
            cause("slot", "spill", account)
        }
    }

    fn cause_of_overwritten_register(&self, time: usize, cell: Cell, reg: Reg, explanation: &Explanation) -> Cause {
        let culprit = self.text(time);
        let is_special = reg.is_scalar() && !reg.is_sgpr();
        let account = if self.is_original(time) {
            format!("`{culprit}` has been given the same register")
        } else if is_special && let Some(earlier) = &explanation.overwritten {
            format!("the pass put `{culprit}` between it and `{earlier}`")
        } else {
            format!("`{culprit}`, which the pass added, overwrites it")
        };

        // An add with carry is there to keep SCC, so the fault is that nothing brings SCC back.
        if reg == Reg::SCC && self.wrong.op(time) == Some(Op::S_ADDC_U32) {
            return cause("scc", "save", account);
        }

        // If one spilled SGPR overwrites another, the two have been given the same lane.
        let spills_sgpr = !reg.is_scalar() && lane_moved(self.wrong.instr(time)).is_some();
        if spills_sgpr && self.holds_spilled_sgpr(cell, time) {
            return cause("lane", "spill", account);
        }
        cause(class(reg), self.role(time), account)
    }

    fn holds_spilled_sgpr(&self, cell: Cell, time: usize) -> bool {
        let mut writes = self.wrong_flow.ancestry(&self.wrong, cell, time).filter_map(|(_, write)| write);
        writes.any(|write| lane_moved(self.wrong.instr(write.time)).is_some())
    }

    pub(super) fn tell_breach(&self, time: usize, breach: Breach) -> Explanation {
        let (lost, role, account) = match breach {
            Breach::NotReserved => ("stack-pointer", "prologue", "the stack pointer is not moved past this frame"),
            Breach::NotAligned => {
                ("frame-pointer", "prologue", "the frame pointer is not aligned for the frame's objects")
            }
            Breach::NotReleased => {
                // If the function has a dynamic alloca, that is most likely what the epilogue has overlooked.
                let role = if has_dynamic_alloca(self.wrong.function(time)) { "alloca" } else { "epilogue" };
                ("stack-pointer", role, "the stack pointer does not get its incoming value back")
            }
            Breach::AllocaNotReserved => {
                ("stack-pointer", "alloca", "the stack pointer has not moved past the alloca before this")
            }
            Breach::NotUndone => {
                ("frame-register", "missing", "nothing takes this offset off the frame register again")
            }
            Breach::ExecNotRestored => {
                ("exec", "whole-wave", "this function saves EXEC more often than it puts it back")
            }
            Breach::NotUnscaled => ("address", "address", "this does not divide the frame register by the wave size"),
            Breach::Outside => ("address", "offset", "this spill or reload lies outside the frame"),
        };
        Explanation { cause: Some(cause(lost, role, account.to_owned())), ..self.at(time) }
    }

    /// An epilogue that does so has not overlooked an alloca, so a wrong stack pointer there has another cause.
    pub(super) fn restores_from_base_pointer(&self, time: usize) -> bool {
        let instr = self.wrong.instr(time);
        let is_base_pointer = |read: &RegOperand| read.reg.as_physical() == Some(abi::BASE_POINTER);
        instr.opcode == Pseudo::COPY.into() && instr.reads().any(is_base_pointer)
    }

    /// The explanation of a private access that cannot complete.
    pub(super) fn tell_bad_access(&self, time: usize) -> Explanation {
        debug_assert!(reaches_scratch(self.wrong.instr(time)));

        // The program's own access is given an address by the pass, and a spill or a reload is given an offset.
        let role = if self.is_original(time) { "address" } else { "offset" };
        let account = "its private address is wrong".to_owned();
        Explanation { cause: Some(cause("address", role, account)), ..self.at(time) }
    }
}
