//! Finds the first anchor that reads a wrong value.
//!
//! The pass may put stack objects elsewhere, so an address can differ between the runs and still be right. A third
//! run tells addresses from other values: it is the right MIR again, with its objects *moved*.

use super::comparison::{Anchor, Comparison};
use super::location::{Cell, has_lane};
use super::writes::Source;
use crate::blame::trace::{Step, Trace};
use crate::oracle::Sample;
use crate::verdict::WrongValue;
use lanefuzz_isa::{Reg, abi};
use lanefuzz_wave::{Word, lanes_of};

/// The lane mask of a scalar value, which has only lane 0.
const SCALAR_LANES: u64 = 1;

/// A read of a wrong value.
pub(super) struct Misread {
    pub(super) anchor: Anchor,
    /// The position of the operand in the wrong MIR. A wrong EXEC has none.
    pub(super) operand: Option<usize>,
    /// The first wrong lane, where the right run reads it.
    pub(super) right_cell: Cell,
    /// The same lane, where the wrong run reads it.
    pub(super) wrong_cell: Cell,
    pub(super) values: Vec<WrongValue>,
}

/// One dword that an anchor reads, as each of the three runs has it.
struct Read<'a> {
    /// The position of the operand in the wrong MIR.
    operand: usize,
    right_reg: Reg,
    wrong_reg: Reg,
    right: &'a Sample,
    moved: &'a Sample,
    wrong: &'a Sample,
}

impl Comparison {
    /// `moved` is the right run under another placement of the stack objects.
    pub(super) fn first_misread(&self, moved: &Trace) -> Option<Misread> {
        for &anchor in &self.anchors {
            // Once the moved run takes another path, addresses can no longer be told from other values.
            let right_step = &self.right.steps[anchor.right];
            let moved_step = moved.steps.get(anchor.right)?;
            if moved_step.site != right_step.site {
                return None;
            }

            // A wrong EXEC comes first, because it decides which lanes of the operands are read.
            if let Some(misread) = self.misread_of_exec(anchor) {
                return Some(misread);
            }
            for position in 0..right_step.operands.len() {
                if let Some(misread) = self.misread_of_operand(anchor, moved_step, position) {
                    return Some(misread);
                }
            }
        }
        None
    }

    fn misread_of_exec(&self, anchor: Anchor) -> Option<Misread> {
        // A pass before allocation may still move the code that changes EXEC, so there a difference proves nothing.
        let right_exec = self.right.steps[anchor.right].exec;
        let wrong_exec = self.wrong.steps[anchor.wrong].exec;
        if !self.is_allocated || right_exec == wrong_exec {
            return None;
        }

        // Only the lowered return of a whole-wave function comes after EXEC is given back.
        if self.lowers_frames() && self.right.function(anchor.right).is_whole_wave() && self.right.returns(anchor.right)
        {
            return None;
        }

        // A cell is one dword, so the first half of EXEC that differs is reported.
        let half = (right_exec ^ wrong_exec).trailing_zeros() / u32::BITS;
        let sample = |exec: u64| Sample::Scalar(Word::defined((exec >> (u32::BITS * half)) as u32));
        let cell = Cell::of_register(Reg::EXEC.dword(half), 0);
        let values = WrongValue::in_lanes(&sample(right_exec), &sample(wrong_exec), SCALAR_LANES);
        Some(Misread { anchor, operand: None, right_cell: cell, wrong_cell: cell, values })
    }

    /// `position` is that of the operand in the right MIR.
    fn misread_of_operand(&self, anchor: Anchor, moved_step: &Step, position: usize) -> Option<Misread> {
        let (right_tuple, right) = self.right.steps[anchor.right].operands[position].as_ref()?;
        let (_, moved) = moved_step.operands.get(position)?.as_ref()?;
        let operand = self.wrong_position(anchor, position, *right_tuple)?;
        let (wrong_tuple, wrong) = self.wrong.steps[anchor.wrong].operands.get(operand)?.as_ref()?;
        if wrong.len() != right.len() {
            return None;
        }

        let regs = right_tuple.units().zip(wrong_tuple.units());
        let samples = right.iter().zip(moved).zip(wrong);
        for ((right_reg, wrong_reg), ((right, moved), wrong)) in regs.zip(samples) {
            let dword = right_reg.index() - right_tuple.index();
            if self.belongs_to_frame(right_reg) || !self.right.moves_dword(anchor.right, dword) {
                continue;
            }
            let read = Read { operand, right_reg, wrong_reg, right, moved, wrong };
            if let Some(misread) = self.misread_of_dword(anchor, &read) {
                return Some(misread);
            }
        }
        None
    }

    /// The position in the wrong MIR of the operand `reg`, which is at `position` in the right MIR.
    fn wrong_position(&self, anchor: Anchor, position: usize, reg: Reg) -> Option<usize> {
        if !self.is_rewritten(anchor) {
            return Some(position);
        }

        // Where a frame index was replaced, the other operands may have changed places.
        let operands = &self.wrong.steps[anchor.wrong].operands;
        operands
            .iter()
            .position(|operand| matches!(operand, Some((other, values)) if *other == reg && !values.is_empty()))
    }

    /// Whether the register is the compiler's to set up, so that its value may rightly differ between the runs.
    fn belongs_to_frame(&self, reg: Reg) -> bool {
        // Only MUBUF scratch scales the stack pointer, and only it has a descriptor.
        let is_mubuf = self.wrong.stack_shift > 0;
        if is_mubuf && abi::SCRATCH_DESCRIPTOR.contains(reg) {
            return true;
        }
        [abi::STACK_POINTER, abi::FRAME_POINTER, Reg::FLAT_SCRATCH, Reg::MODE].iter().any(|frame| frame.contains(reg))
    }

    fn misread_of_dword(&self, anchor: Anchor, read: &Read) -> Option<Misread> {
        let lanes = match (read.right, read.wrong) {
            (Sample::Scalar(_), Sample::Scalar(_)) => SCALAR_LANES,
            _ => self.right.steps[anchor.right].exec & self.wrong.steps[anchor.wrong].exec,
        };
        let differing = read.right.wrong_lanes(read.wrong, lanes);
        let addresses = read.right.wrong_lanes(read.moved, lanes);

        for lane in lanes_of(differing) {
            let right_cell = Cell::of_register(read.right_reg, lane as u32);
            let wrong_cell = Cell::of_register(read.wrong_reg, lane as u32);

            // The value of an address tells nothing, so an address is wrong only if it comes from another def.
            if has_lane(addresses, lane as u32) && !self.has_other_def(anchor, right_cell, wrong_cell) {
                continue;
            }
            if self.has_address_folded_in(anchor, wrong_cell) {
                return None;
            }

            // The lanes below this one hold addresses that may well be right.
            let reported = differing >> lane << lane;
            let values = WrongValue::in_lanes(read.right, read.wrong, reported);
            return Some(Misread { anchor, operand: Some(read.operand), right_cell, wrong_cell, values });
        }
        None
    }

    /// Whether frame lowering has added a part of the address to this source of the anchor, as it may for a sum.
    fn has_address_folded_in(&self, anchor: Anchor, cell: Cell) -> bool {
        let Some(reg) = cell.register() else { return false };
        if !self.is_rewritten(anchor) || reg == Reg::SCC {
            return false;
        }
        let Some(write) = self.wrong_flow.last_write(&self.wrong, cell, anchor.wrong) else { return false };

        // Such a step is new, and updates the register in place.
        let is_computed = matches!(write.source, Source::Computed { .. });
        let reads_old_value = self.wrong.steps[write.time].reads().any(|read| read == reg);
        is_computed && reads_old_value && !self.is_original(write.time)
    }
}
