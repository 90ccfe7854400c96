//! Explains what the guilty pass did wrong.
//!
//! The MIR before the pass and the MIR after it are both run, and compared where they share instructions. The first
//! sign of trouble is a [frame rule](frame) that is broken, a [wrong value](symptom) that is read, a register that a
//! call does not preserve, or an access that cannot complete. A wrong value is then followed to [where it was
//! lost](loss). So the answer is the same whichever value a bug happens to hit, and however that shows in the end.

mod carry;
mod comparison;
mod exec;
mod flow;
mod folding;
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

use super::inquiry::{Inquiry, Snapshot};
use super::trace::{PreservedLane, Trace};
use crate::compiler::Frame;
use crate::oracle::{Runner, Sample};
use crate::verdict::{Cause, Explanation, WrongValue};
use comparison::Comparison;
pub(super) use exec::{moved_to_exec, saves_exec};
use lanefuzz_isa::abi;
use lanefuzz_machine::Fault;
use lanefuzz_mir::{Instr, Pseudo, Stage, instr_text};
use location::Cell;
pub(super) use moves::{is_whole_wave, reaches_scratch};
use symptom::Misread;

impl Explanation {
    /// All that is known of a private access that the simulator finds out of bounds, and no run of MIR does.
    pub(super) fn of_stray_access(fault: &Fault) -> Explanation {
        let cause = story::cause("address", "address", fault.kind.to_string());
        let function = fault.location.function.clone().unwrap_or_default();
        let instruction = fault.location.text.clone();
        Explanation { function, instruction, cause: Some(cause), ..Explanation::default() }
    }
}

pub(super) struct Explained {
    pub(super) explanation: Explanation,
    /// For [`Blame::detail`](crate::Blame::detail).
    pub(super) detail: Option<String>,
}

/// What the pass that made `wrong` of `right` did wrong.
pub(super) fn explain(inquiry: &Inquiry, right: &Snapshot, wrong: &Snapshot, runner: &mut Runner) -> Option<Explained> {
    if right.program.module().functions.iter().any(|function| function.stage() == Stage::Generic) {
        // Selection leaves no instruction in place.
        return None;
    }
    // A second run of the right MIR, with its objects elsewhere, shows which values are addresses.
    let right = pinned(inquiry, right, wrong);
    let mut moved = right.clone();
    moved.placement.seed += 1;
    let [right, moved, wrong] = [&right, &moved, wrong].map(|snapshot| Trace::new(inquiry, snapshot, runner));
    let comparison = Comparison::new(right, wrong, !inquiry.snapshots.are_printed);

    // Of two signs at one return, the broken convention is the one that the simulator saw.
    let signs = [
        inquiry.preserved_lane().and_then(|preserved| comparison.tell_broken(preserved)),
        comparison.first_misread(&moved).map(|misread| (misread.anchor.wrong, comparison.tell_misread(misread))),
        comparison.tell_stop(),
    ];
    let first = signs.into_iter().flatten().min_by_key(|(time, explanation)| (explanation.cause.is_none(), *time));

    // A wrong stack or frame pointer explains whatever comes after it.
    let end = first.as_ref().map_or(usize::MAX, |&(time, _)| time + 1);
    if let Some((time, breach)) = comparison.first_breach(end) {
        let detail = comparison.restores_from_base_pointer(time).then(|| "base-pointer".to_owned());
        return Some(Explained { explanation: comparison.tell_breach(time, breach), detail });
    }
    let explained = first.map(|(time, explanation)| {
        let detail = comparison.folded_add(&explanation, time).map(str::to_owned);
        Explained { explanation, detail }
    });
    // Where the runs do show the wrong carry, they also give its reader and its values.
    let names_carry = |explained: &Explained| {
        explained.detail.is_some() && explained.explanation.cause.as_ref().is_some_and(|cause| cause.lost != "address")
    };
    if explained.as_ref().is_some_and(names_carry) {
        return explained;
    }
    comparison.tell_lost_carry(end).or(explained)
}

/// `right`, with its objects where frame lowering has put them in `wrong`, if that was printed with their offsets.
fn pinned(inquiry: &Inquiry, right: &Snapshot, wrong: &Snapshot) -> Snapshot {
    let mut pinned = right.clone();
    if wrong.program.is_lowered()
        && inquiry.snapshots.are_printed
        && let Some(before) = right.program.module().function(inquiry.start.function)
        && let Some(after) = wrong.program.module().function(inquiry.start.function)
    {
        pinned.placement.objects =
            Frame::of_printed_pass(before, after).addresses(inquiry.witness.input.stack_pointer());
    }
    pinned
}

impl Comparison {
    fn tell_misread(&self, misread: Misread) -> Explanation {
        let time = misread.anchor.wrong;
        let cell = misread.wrong_cell;
        let loss = self.loss(&misread);
        let mut explanation = self.wrong_value(cell, time, misread.values);
        let operand = misread.operand.map(|position| self.wrong.instr(time).operands[position]);
        if let Some(operand) = operand.filter(|operand| operand.as_virtual().is_some()) {
            let text = instr_text(self.wrong.function(time), &Instr::new(Pseudo::COPY, [operand]));
            explanation.register = text.rsplit(' ').next().unwrap_or_default().to_owned();
        }
        if let Some(loss) = loss {
            self.tell_loss(&mut explanation, loss, cell, time);
        }
        explanation
    }

    fn tell_broken(&self, preserved: PreservedLane) -> Option<(usize, Explanation)> {
        if !self.wrong.is_lowered {
            return None;
        }
        let call = self.wrong.first_call_changing(preserved)?;
        let cell = Cell::of_register(preserved.reg, preserved.lane);
        let time = call.end - 1;

        let [before, after] = self.wrong.preserved_values(&call).map(Sample::Scalar);
        let mut values = WrongValue::in_lanes(&before, &after, 1);
        for value in &mut values {
            value.lane = (!preserved.reg.is_scalar()).then_some(preserved.lane);
        }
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
        if !self.wrong.returns(time) {
            return None;
        }
        let mut link = abi::RETURN_ADDRESS.units().map(|reg| Cell::of_register(reg, 0));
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
