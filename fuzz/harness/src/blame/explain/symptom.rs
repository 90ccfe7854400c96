//! Finds the first anchor that reads a wrong value.

use super::comparison::{Anchor, Comparison};
use super::moves::{Cell, Source};
use crate::blame::trace::{Step, Trace};
use crate::oracle::{Sample, WrongValue};
use lanefuzz_isa::{Reg, abi};
use lanefuzz_wave::{Word, lanes_of};

/// A read of a wrong value.
pub(super) struct Misread {
    pub(super) anchor: Anchor,
    /// The position of the operand in the wrong MIR. EXEC may be none.
    pub(super) operand: Option<usize>,
    /// The first wrong lane, in the right run and in the wrong one.
    pub(super) cells: [Cell; 2],
    pub(super) values: Vec<WrongValue>,
}

/// One dword that an anchor reads, as the right run, the same under another placement, and the wrong run have it.
struct Read<'a> {
    operand: usize,
    regs: [Reg; 2],
    values: [&'a Sample; 3],
}

impl Comparison {
    /// `moved` is the right run under another placement. What differs there is an address, whose value tells nothing.
    pub(super) fn first_misread(&self, moved: &Trace) -> Option<Misread> {
        let steps = self.anchors.iter().map_while(|&anchor| {
            let again =
                moved.steps.get(anchor.right).filter(|step| step.site == self.right.steps[anchor.right].site)?;
            Some((anchor, again))
        });
        steps.into_iter().find_map(|(anchor, again)| {
            self.wrong_exec(anchor).or_else(|| self.reads(anchor, again).find_map(|read| self.misread(anchor, &read)))
        })
    }

    fn wrong_exec(&self, anchor: Anchor) -> Option<Misread> {
        let (expected, actual) = (self.right.steps[anchor.right].exec, self.wrong.steps[anchor.wrong].exec);
        let half = u32::from((expected ^ actual) as u32 == 0);
        let [wanted, found] =
            [expected, actual].map(|exec| Sample::Scalar(Word::defined((exec >> (32 * half)) as u32)));
        (self.is_allocated && expected != actual).then(|| Misread {
            anchor,
            operand: None,
            cells: [Cell::of_register(Reg::EXEC.dword(half), 0); 2],
            values: WrongValue::in_lanes(&wanted, &found, 1),
        })
    }

    fn reads<'a>(&'a self, anchor: Anchor, again: &'a Step) -> impl Iterator<Item = Read<'a>> {
        let (expected, actual) = (&self.right.steps[anchor.right], &self.wrong.steps[anchor.wrong]);
        let operands =
            expected.operands.iter().zip(&again.operands).enumerate().filter_map(move |(position, operands)| {
                let ((reg, wanted), (_, stable)) = (operands.0.as_ref()?, operands.1.as_ref()?);
                // Where a frame index was replaced, the other operands may have changed places.
                let is_same = |other: &Option<(Reg, Vec<Sample>)>| {
                    other.as_ref().is_some_and(|(other, found)| other == reg && !found.is_empty())
                };
                let operand =
                    if self.is_rewritten(anchor) { actual.operands.iter().position(is_same)? } else { position };
                let (other, found) =
                    actual.operands.get(operand)?.as_ref().filter(|(_, found)| found.len() == wanted.len())?;
                let dwords = reg.units().zip(other.units()).zip(wanted.iter().zip(stable).zip(found));
                Some(dwords.map(move |((reg, other), ((wanted, stable), found))| Read {
                    operand,
                    regs: [reg, other],
                    values: [wanted, stable, found],
                }))
            });
        operands.flatten().filter(|read| !self.belongs_to_frame(read.regs[0]))
    }

    fn belongs_to_frame(&self, reg: Reg) -> bool {
        let descriptor = (self.wrong.stack_shift > 0).then_some(abi::SCRATCH_DESCRIPTOR);
        let fixed = [abi::STACK_POINTER, abi::FRAME_POINTER, Reg::FLAT_SCRATCH, Reg::MODE];
        fixed.into_iter().chain(descriptor).any(|frame| frame.contains(reg))
    }

    fn misread(&self, anchor: Anchor, read: &Read) -> Option<Misread> {
        let [wanted, stable, found] = read.values;
        let exec = self.right.steps[anchor.right].exec & self.wrong.steps[anchor.wrong].exec;
        let exec = if matches!((wanted, found), (Sample::Scalar(_), Sample::Scalar(_))) { 1 } else { exec };
        let (differing, addresses) = (wanted.wrong_lanes(found, exec), wanted.wrong_lanes(stable, exec));
        let cells = |lane: usize| read.regs.map(|reg| Cell::of_register(reg, lane as u32));
        let is_wrong = |&lane: &usize| addresses >> lane & 1 == 0 || self.has_other_origin(anchor, cells(lane));
        let lane = lanes_of(differing).find(is_wrong).filter(|&lane| !self.is_folded_into(anchor, cells(lane)[1]))?;
        let values = WrongValue::in_lanes(wanted, found, differing >> lane << lane);
        Some(Misread { anchor, operand: Some(read.operand), cells: cells(lane), values })
    }

    /// Whether frame lowering has added a part of the address to this source of the instruction, as it may for a sum.
    fn is_folded_into(&self, anchor: Anchor, cell: Cell) -> bool {
        let updates = |time: usize, reg: Reg| self.wrong.steps[time].reads().any(|read| read == reg);
        let write = self.wrong_flow.last_write(&self.wrong, cell, anchor.wrong).filter(|_| self.is_rewritten(anchor));
        write.zip(cell.register().filter(|&reg| reg != Reg::SCC)).is_some_and(|(write, reg)| {
            matches!(write.source, Source::Computed { .. }) && !self.is_original(write.time) && updates(write.time, reg)
        })
    }
}
