//! Explains what the guilty pass did wrong.
//!
//! The MIR before the pass and the MIR after it are both run, and compared where they share instructions. The first
//! sign of trouble is a [frame rule](frame) that is broken, a [wrong value](symptom) that is read, a register that a
//! call does not preserve, or an access that cannot complete. A wrong value is then followed to [where it was
//! lost](loss). So the answer is the same whichever value a bug happens to hit, and however that shows in the end.

mod comparison;
mod exec;
mod flow;
mod frame;
mod live_range;
mod location;
mod loss;
mod moves;
mod pairing;
mod role;
mod story;
mod symptom;
mod writes;

use super::trace::{PreservedLane, Trace};
use super::{Inquiry, Snapshot};
use crate::compiler::Frame;
use crate::oracle::{Runner, Sample, WrongValue};
use comparison::Comparison;
use lanefuzz_isa::abi;
use lanefuzz_machine::Fault;
use lanefuzz_mir::{Instr, Pseudo, Stage, instr_text};
use location::Cell;
use serde::{Deserialize, Serialize};
use std::fmt;
use symptom::Misread;

/// How many wrong lanes are printed.
const SHOWN_LANES: usize = 2;

/// Where a wrong value first shows.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Explanation {
    /// The function.
    pub function: String,
    /// The first instruction that reads a wrong value, or that misuses the frame.
    pub instruction: String,
    /// The register that holds the value. It is empty if the instruction misuses the frame.
    pub register: String,
    /// The kind of that register: `scc`, `vcc`, `exec`, `m0`, `sgpr` or `vgpr`.
    pub destroyed: String,
    /// EXEC at the instruction.
    pub exec: u64,
    /// The wrong values.
    pub values: Vec<WrongValue>,
    /// The instruction that lost the value, or else the one that wrote the register last.
    pub culprit: Option<String>,
    /// What that instruction is for: `address`, `offset`, `undo`, `spill`, `copy`, `whole-wave`, `prologue` or `original`.
    pub role: Option<String>,
    /// EXEC at that instruction, if it did not have the wrong lanes on.
    pub culprit_exec: Option<u64>,
    /// The instruction that wrote the register before that.
    pub overwritten: Option<String>,
    /// What the pass did wrong.
    #[serde(default)]
    pub cause: Option<Cause>,
}

/// What a pass did wrong, in words that do not depend on the value that it happened to hit.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Cause {
    /// What was destroyed, such as `scc`, `lanes`, `slot` or `address`.
    pub lost: String,
    /// The role of the instruction that did it, such as `offset` or `prologue`.
    pub role: String,
    /// The same as a sentence.
    pub account: String,
}

impl Explanation {
    /// All that is known of a private access that the simulator finds out of bounds, and no run of MIR does.
    pub(super) fn of_stray_access(fault: &Fault) -> Explanation {
        let cause = story::cause("address", "address", fault.kind.to_string());
        let (function, instruction) =
            (fault.location.function.clone().unwrap_or_default(), fault.location.text.clone());
        Explanation { function, instruction, cause: Some(cause), ..Explanation::default() }
    }
}

impl fmt::Display for Explanation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.register.as_str() {
            "" => write!(f, "in @{}, at this instruction:\n  {}", self.function, self.instruction)?,
            register => {
                write!(f, "in @{}, {register} is wrong at this instruction:\n  {}", self.function, self.instruction)?
            }
        }
        self.values.iter().take(SHOWN_LANES).try_for_each(|value| write!(f, "\n    {value}"))?;
        if self.values.len() > SHOWN_LANES {
            write!(f, "\n    and so on, in {} lanes of EXEC {:#x}", self.values.len(), self.exec)?;
        }
        match (&self.cause, &self.culprit) {
            (Some(cause), _) => write!(f, "\n{}", cause.account),
            (None, Some(culprit)) => write!(f, "\nit comes from `{culprit}`"),
            (None, None) => Ok(()),
        }
    }
}

pub(super) fn explain(
    inquiry: &Inquiry,
    right: &Snapshot,
    wrong: &Snapshot,
    runner: &mut Runner,
) -> Option<Explanation> {
    if right.program.module().functions.iter().any(|function| function.stage() == Stage::Generic) {
        // Selection leaves no instruction in place.
        return None;
    }
    let right = pinned(inquiry, right, wrong);
    let mut moved = right.clone();
    moved.placement.seed += 1;
    let [right, moved, wrong] = [&right, &moved, wrong].map(|snapshot| Trace::new(inquiry, snapshot, runner));
    let comparison = Comparison::new(right, wrong, inquiry.job.compiler.llc().is_none());
    let signs = [
        comparison.first_misread(&moved).map(|misread| (misread.anchor.wrong, comparison.tell_misread(misread))),
        inquiry.preserved_lane().and_then(|preserved| comparison.tell_broken(preserved)),
        comparison.tell_stop(),
    ];
    let first = signs.into_iter().flatten().min_by_key(|&(time, _)| time);
    let breach = comparison.first_breach(first.as_ref().map_or(usize::MAX, |&(time, _)| time + 1));
    breach.map(|(time, breach)| comparison.tell_breach(time, breach)).or(first.map(|(_, explanation)| explanation))
}

/// `right`, with its objects where llc's frame lowering has put them in `wrong`.
fn pinned(inquiry: &Inquiry, right: &Snapshot, wrong: &Snapshot) -> Snapshot {
    let mut pinned = right.clone();
    let [before, after] = [right, wrong].map(|snapshot| snapshot.program.module().function(inquiry.start.function));
    let is_lowered_by_llc = wrong.program.is_lowered() && inquiry.job.compiler.llc().is_some();
    if let Some((before, after)) = before.zip(after).filter(|_| is_lowered_by_llc) {
        pinned.placement.objects = Frame::of_llvm_pass(before, after).addresses(inquiry.evidence.input.stack_pointer());
    }
    pinned
}

impl Comparison {
    fn tell_misread(&self, misread: Misread) -> Explanation {
        let (time, cell, loss) = (misread.anchor.wrong, misread.wrong_cell, self.loss(&misread));
        let mut explanation = self.wrong_value(cell, time, misread.values);
        let operand = misread.operand.map(|position| self.wrong.instr(time).operands[position]);
        if let Some(operand) = operand.filter(|operand| operand.as_virtual().is_some()) {
            let text = instr_text(self.wrong.function(time), &Instr::new(Pseudo::COPY, [operand]));
            explanation.register = text.rsplit(' ').next().unwrap_or_default().to_owned();
        }
        loss.into_iter().for_each(|loss| self.tell_loss(&mut explanation, loss, cell, time));
        explanation
    }

    fn tell_broken(&self, preserved: PreservedLane) -> Option<(usize, Explanation)> {
        let call = self.wrong.first_call_changing(preserved).filter(|_| self.wrong.is_lowered)?;
        let (cell, time) = (Cell::of_register(preserved.reg, preserved.lane), call.end - 1);
        let [before, after] = self.wrong.preserved_values(call).map(Sample::Scalar);
        let mut values = WrongValue::in_lanes(&before, &after, 1);
        values.iter_mut().for_each(|value| value.lane = (!preserved.reg.is_scalar()).then_some(preserved.lane));
        let mut explanation = self.wrong_value(cell, time, values);
        self.tell_loss(&mut explanation, self.loss_in_call(cell, call.start..time)?, cell, time);
        Some((time, explanation))
    }

    /// Explains a run that ends early, at a private access or at a return.
    fn tell_stop(&self) -> Option<(usize, Explanation)> {
        let time = self.wrong.has_stopped.then(|| self.wrong.steps.len() - 1)?;
        if moves::reaches_scratch(self.wrong.instr(time)) && self.lowers_frames() {
            return Some((time, self.tell_bad_access(time)));
        }
        let mut link =
            abi::RETURN_ADDRESS.units().filter(|_| self.wrong.returns(time)).map(|reg| Cell::of_register(reg, 0));
        let (cell, loss) =
            link.find_map(|cell| Some((cell, self.loss_in_call(cell, self.wrong.call(time).start..time)?)))?;
        let mut explanation = self.wrong_value(cell, time, Vec::new());
        self.tell_loss(&mut explanation, loss, cell, time);
        Some((time, explanation))
    }

    fn wrong_value(&self, cell: Cell, time: usize, values: Vec<WrongValue>) -> Explanation {
        let register = cell.register().map(|reg| reg.to_string().replace("src_", "")).unwrap_or_default();
        let destroyed = cell.register().map(story::class).unwrap_or_default().to_owned();
        Explanation { register, destroyed, values, ..self.at(time) }
    }
}
