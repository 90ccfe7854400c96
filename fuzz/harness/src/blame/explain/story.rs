//! Puts a loss or a breach into words: a sentence for the reader, and the parts of a signature.

use super::comparison::Comparison;
use super::frame::{Breach, has_dynamic_alloca};
use super::loss::Loss;
use super::moves::{Cell, lane_moved, reaches_scratch};
use super::{Cause, Explanation};
use crate::blame::machine_instruction;
use lanefuzz_isa::{Op, Reg};
use lanefuzz_mir::instr_text;

/// The most characters of an instruction that are shown.
const MAX_TEXT: usize = 160;

/// The kind of a register, as a signature spells it.
pub(super) fn class(reg: Reg) -> &'static str {
    let special = [(Reg::SCC, "scc"), (Reg::VCC, "vcc"), (Reg::EXEC, "exec"), (Reg::M0, "m0")];
    let general = if reg.is_scalar() { "sgpr" } else { "vgpr" };
    special.into_iter().find(|(special, _)| special.contains(reg)).map_or(general, |(_, name)| name)
}

pub(super) fn cause(lost: &str, role: &str, account: String) -> Cause {
    Cause { lost: lost.to_owned(), role: role.to_owned(), account }
}

impl Comparison {
    /// The step of the wrong run as assembly where it is a machine's instruction, and else as MIR.
    pub(super) fn text(&self, time: usize) -> String {
        let (instr, target) = (self.wrong.instr(time), self.wrong.target);
        match machine_instruction(instr, target) {
            Some(inst) if inst.opcode.is_on(target.processor) && inst.op() != Op::S_NOP => {
                inst.display(target).to_string()
            }
            _ => {
                let text = instr_text(self.wrong.function(time), instr);
                let end = [" :: ", ", pre-instr-symbol"].iter().filter_map(|tail| text.find(tail)).min();
                text[..end.unwrap_or(text.len())].chars().take(MAX_TEXT).collect()
            }
        }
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
        let culprit = match loss {
            Loss::Overwritten(culprit, _) | Loss::LaneOff(culprit) | Loss::Misplaced(culprit, _) => Some(culprit),
            Loss::Miscomputed(culprit) | Loss::Carry(culprit) | Loss::Unsaved(culprit) => Some(culprit),
            Loss::Missing { .. } | Loss::Unrestored(_) => last_writer,
        };
        explanation.culprit = culprit.map(|time| self.text(time));
        explanation.role = culprit.map(|time| self.role(time).to_owned());
        if let Loss::LaneOff(culprit) = loss {
            explanation.culprit_exec = Some(self.wrong.steps[culprit].exec);
        } else if let Loss::Overwritten(culprit, place) = loss {
            let earlier = self.wrong_flow.history(place, culprit).find(|write| self.is_original(write.time));
            explanation.overwritten = earlier.filter(|_| place == cell).map(|write| self.text(write.time));
        }
        let mut cause = self.cause_of(loss, explanation);
        // The first write destroys a flag, and names the cause. A reader also wants the last, whose flag is read.
        let last = last_writer.filter(|&last| cell.register() == Some(Reg::SCC) && Some(last) != culprit);
        if let (Some(last), Some(first), Some(earlier)) = (last, &explanation.culprit, &explanation.overwritten) {
            cause.account = format!("the pass put `{}` between it and `{earlier}`, after `{first}`", self.text(last));
        }
        explanation.cause = Some(cause);
    }

    fn cause_of(&self, loss: Loss, explanation: &Explanation) -> Cause {
        let culprit = explanation.culprit.as_deref().unwrap_or_default();
        match loss {
            Loss::Overwritten(time, cell) => self.overwriting(time, cell, explanation),
            Loss::LaneOff(time) => {
                let (exec, role) =
                    (self.wrong.steps[time].exec, if self.wrong.is_frame_code(time) { "prologue" } else { "spill" });
                cause(
                    "lanes",
                    role,
                    format!("it goes through `{culprit}`, which ran with those lanes off (EXEC {exec:#x})"),
                )
            }
            Loss::Misplaced(_, stay) => {
                let account = format!("`{culprit}` does not read where `{}` put it", self.text(stay.since - 1));
                let (lost, role) =
                    if stay.cell.register().is_some() { ("lane", "spill") } else { ("address", "offset") };
                cause(lost, role, account)
            }
            Loss::Missing { through_lane: true } => {
                cause("lane", "spill", "it does not get through its VGPR lane".into())
            }
            Loss::Missing { .. } => cause(
                &explanation.destroyed,
                "missing",
                "the spill, reload or copy that should bring it does not".into(),
            ),
            Loss::Unsaved(_) => {
                cause("callee-saved", "prologue", format!("`{culprit}` overwrites it, and nothing has saved it"))
            }
            Loss::Unrestored(save) => {
                cause("callee-saved", "epilogue", format!("`{}` saves it, and nothing puts it back", self.text(save)))
            }
            Loss::Carry(_) => {
                cause("carry", "address", format!("the pass split the sum, and this is the carry of `{culprit}`"))
            }
            // All that it read was right, but for addresses, which cannot be compared.
            Loss::Miscomputed(_) if self.lowers_frames() => {
                cause("address", "address", format!("`{culprit}` gave it, by a wrong frame address"))
            }
            Loss::Miscomputed(time) => {
                cause(&explanation.destroyed, self.role(time), format!("it was computed by `{culprit}`"))
            }
        }
    }

    fn overwriting(&self, time: usize, cell: Cell, explanation: &Explanation) -> Cause {
        let (culprit, instr, role) = (self.text(time), self.wrong.instr(time), self.role(time));
        let Some(reg) = cell.register() else {
            let account = format!("`{culprit}` overwrites its spill slot");
            let is_stray = self.is_original(time) && reaches_scratch(instr);
            return if is_stray { cause("address", "offset", account) } else { cause("slot", "spill", account) };
        };
        let account = match &explanation.overwritten {
            _ if role == "original" => format!("`{culprit}` has been given the same register"),
            Some(earlier) if reg.is_scalar() && !reg.is_sgpr() => {
                format!("the pass put `{culprit}` between it and `{earlier}`")
            }
            _ => format!("`{culprit}`, which the pass added, overwrites it"),
        };
        if reg == Reg::SCC && instr.opcode.op() == Some(Op::S_ADDC_U32) {
            cause("scc", "save", account)
        } else if !reg.is_scalar() && lane_moved(instr).is_some() && self.holds_sgpr(cell, time) {
            cause("lane", "spill", account)
        } else {
            cause(class(reg), role, account)
        }
    }

    fn holds_sgpr(&self, cell: Cell, time: usize) -> bool {
        let mut ancestry = self.wrong_flow.ancestry(&self.wrong, cell, time);
        ancestry.any(|(_, write)| write.is_some_and(|write| lane_moved(self.wrong.instr(write.time)).is_some()))
    }

    pub(super) fn tell_breach(&self, time: usize, breach: Breach) -> Explanation {
        let released = if has_dynamic_alloca(self.wrong.function(time)) { "alloca" } else { "epilogue" };
        let (lost, role, account) = match breach {
            Breach::NotReserved => ("stack-pointer", "prologue", "the stack pointer is not moved past this frame"),
            Breach::NotAligned => {
                ("frame-pointer", "prologue", "the frame pointer is not aligned for the frame's objects")
            }
            Breach::NotReleased => {
                ("stack-pointer", released, "the stack pointer does not get its incoming value back")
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
            Breach::Outside => ("address", "offset", "this spill or reload lies outside the frame"),
        };
        Explanation { cause: Some(cause(lost, role, account.to_owned())), ..self.at(time) }
    }

    /// The explanation of a private access that cannot complete.
    pub(super) fn tell_bad_access(&self, time: usize) -> Explanation {
        let role = if self.is_original(time) { "address" } else { "offset" };
        Explanation { cause: Some(cause("address", role, "its private address is wrong".to_owned())), ..self.at(time) }
    }
}
