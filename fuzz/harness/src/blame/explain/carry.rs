//! Finds an add of a frame index that was lowered to the right sum with a wrong carry.
//!
//! A carry depends on an address, so the runs are not compared on it, and the first wrong value that they show may be far
//! from it. But the sum and the other addend say what it should have been.

use super::comparison::Comparison;
use super::folding::kind_of_add;
use super::pairing::has_frame_index;
use super::{Explained, story};
use crate::blame::trace::Trace;
use crate::verdict::Explanation;
use lanefuzz_isa::{Op, Reg};
use lanefuzz_wave::lanes_of;

/// No frame address is higher. A sum that would need one is that of another add.
const MOST_SCRATCH: u32 = 1 << 20;

impl Comparison {
    /// The first such add before the time `end` of the wrong run.
    pub(super) fn tell_lost_carry(&self, end: usize) -> Option<Explained> {
        if !self.lowers_frames() {
            return None;
        }
        let compared = self.anchors.last().map_or(0, |anchor| anchor.right);
        let (right_time, time) = (0..compared).find_map(|time| Some((time, self.add_with_wrong_carry(time)?)))?;
        if time >= end {
            return None;
        }
        let culprit = self.text(time);
        let account = format!("the pass changed the sum `{}`, and this has another carry", self.right_text(right_time));
        let explanation = Explanation {
            culprit: Some(culprit),
            role: Some("address".to_owned()),
            cause: Some(story::cause("carry", "address", account)),
            ..self.at(time)
        };
        Some(Explained { explanation, detail: kind_of_add(self.right.op(right_time)?).map(str::to_owned) })
    }

    fn right_text(&self, time: usize) -> String {
        lanefuzz_mir::instr_text(self.right.function(time), self.right.instr(time))
    }

    /// The last add of those that this step of the right run has become, if its carry is wrong and is read.
    fn add_with_wrong_carry(&self, right_time: usize) -> Option<usize> {
        let op = self.right.op(right_time)?;
        if kind_of_add(op).is_none() || !has_frame_index(self.right.instr(right_time)) {
            return None;
        }
        let [(_, sum), (_, carry)] = self.right.defs(right_time)[..] else { return None };
        if !self.right.is_read_after(carry, right_time) {
            return None;
        }

        let gap = self.right_gap(right_time);
        let end = self.gap_times(gap + usize::from(self.anchor_at(right_time).is_some())).end;
        let is_like = |&time: &usize| {
            self.wrong.op(time) == Some(op) && self.wrong.defs(time).first().is_some_and(|&(_, def)| def == sum)
        };
        let time = (self.gap_times(gap).start..end).rfind(is_like)?;

        let is_wrong = |lane: usize| {
            let [Some(one), Some(other)] = self.wrong.addends(time, lane)? else { return None };
            let addend = self.right.addends(right_time, lane)?.into_iter().flatten().next()?;
            let address = one.wrapping_add(other).wrapping_sub(addend);
            Some(address < MOST_SCRATCH && carries(op, address, addend) != carries(op, one, other))
        };
        let lanes = if sum.is_scalar() { 1 } else { self.wrong.steps[time].exec };
        lanes_of(lanes).any(|lane| is_wrong(lane) == Some(true)).then_some(time)
    }
}

impl Trace {
    /// The two sources of an add, each if it is a number or a defined register.
    fn addends(&self, time: usize, lane: usize) -> Option<[Option<u32>; 2]> {
        let instr = self.instr(time);
        let first = instr.def_count();
        let value = |position: usize| match &self.steps[time].operands[position] {
            Some((_, samples)) => samples.first()?.lane(lane).get(),
            None => instr.operands[position].as_imm().map(|number| number as u32),
        };
        (first + 2 <= instr.explicit().len()).then(|| [value(first), value(first + 1)])
    }

    fn is_read_after(&self, reg: Reg, time: usize) -> bool {
        let reads = |later: usize| self.steps[later].reads().any(|read| read.overlaps(reg));
        let writes = |later: usize| self.defs(later).iter().any(|(_, def)| def.overlaps(reg));
        (time + 1..self.steps.len()).find(|&later| reads(later) || writes(later)).is_some_and(reads)
    }
}

/// The signed add sets SCC on overflow.
fn carries(op: Op, one: u32, other: u32) -> bool {
    match op {
        Op::S_ADD_I32 => (one as i32).checked_add(other as i32).is_none(),
        _ => one.checked_add(other).is_none(),
    }
}
