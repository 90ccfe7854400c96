//! Replaces the virtual registers of a round with physical ones, and inserts the transfers.

use super::assignment::Assignment;
use super::piece::Base;
use super::transfers::{Move, Transfer};
use crate::analysis::numbering::{InstrIndex, Numbering, Point};
use crate::context::Context;
use crate::query::InstrExt;
use crate::round::Round;
use crate::{Path, build, registers};
use lanefuzz_isa::{self as isa, Half, RegSet};
use lanefuzz_mir::{FrameIndex, Function, Instr, RegFlags, RegOperand, SpillBank, SubReg, VReg, VRegInfo};

/// Where each virtual register is at each instruction that accesses it.
pub(super) struct VirtualMap {
    /// By register, then in program order. A move of a constant that no piece needs has no place.
    places: Vec<(InstrIndex, Option<Base>)>,
    /// For each register, its entries in `places` that the rewriter has not passed.
    remaining: Vec<std::ops::Range<u32>>,
}

impl VirtualMap {
    pub(super) fn new(assignment: &Assignment<'_>) -> VirtualMap {
        let intervals = &assignment.problem.intervals;
        let mut places: Vec<_> = intervals.accesses.iter().map(|access| (access.index, None)).collect();
        for piece in assignment.pieces.all.iter().filter(|piece| piece.base.is_some()) {
            piece.accesses.iter().for_each(|access| places[access.0 as usize].1 = piece.base);
        }
        let names = 0..assignment.problem.function.vregs.len() as u32;
        VirtualMap { places, remaining: names.map(|name| intervals.access_range(name)).collect() }
    }

    /// The place of `vreg` at `index`. Successive calls must not go back.
    fn place(&mut self, vreg: VReg, index: InstrIndex) -> Option<Base> {
        let remaining = &mut self.remaining[vreg.0 as usize];
        while remaining.start < remaining.end && self.places[remaining.start as usize].0 < index {
            remaining.start += 1;
        }
        let (at, base) = self.places.get(remaining.clone().next()? as usize)?;
        base.filter(|_| *at == index)
    }
}

pub(super) struct Rewriter<'a> {
    pub(super) context: &'a Context,
    pub(super) round: Round,
    pub(super) allocatable: RegSet,
    pub(super) map: VirtualMap,
    pub(super) transfers: &'a [Transfer],
    /// The stack object of each slot.
    pub(super) objects: &'a [Option<FrameIndex>],
}

impl Rewriter<'_> {
    pub(super) fn run(mut self, function: &mut Function, numbering: &Numbering) {
        let Function { blocks, vregs, .. } = function;
        let mut old = Vec::new();
        for block in &numbering.blocks {
            let instrs = &mut blocks[block.id.0 as usize].instrs;
            let added = self.transfers.partition_point(|transfer| transfer.point < block.exit());
            if added == 0 {
                let mut indexes = block.indexes();
                instrs.retain_mut(|instr| indexes.next().is_some_and(|index| self.substitute(vregs, instr, index)));
                continue;
            }
            std::mem::swap(&mut old, instrs);
            instrs.reserve(old.len() + added);
            for (index, mut instr) in block.indexes().zip(old.drain(..)) {
                self.emit_through(index.before(), instrs);
                if self.substitute(vregs, &mut instr, index) {
                    instrs.push(instr);
                }
            }
            self.emit_through(block.end.after(), instrs);
        }
    }

    /// Rewrites the operands, and says whether the instruction is still needed.
    fn substitute(&mut self, vregs: &[VRegInfo], instr: &mut Instr, index: InstrIndex) -> bool {
        let is_written =
            |instr: &Instr, used: RegOperand| instr.defs().any(|def| (def.reg, def.sub) == (used.reg, used.sub));
        // Uses come first, so that an undefined one still sees the def that it is tied to.
        for position in (0..instr.operands.len()).rev() {
            let Some(&operand) = instr.operands[position].as_reg() else { continue };
            let Some(vreg) = operand.reg.as_virtual().filter(|vreg| Round::of(&vregs[vreg.0 as usize]) == self.round)
            else {
                continue;
            };
            let info = &vregs[vreg.0 as usize];
            let dwords = if operand.sub.is_none() { info.dwords() } else { operand.sub.dwords() };
            let matters = operand.is_def() || operand.is_read() || is_written(instr, operand);
            let first = match self.map.place(vreg, index).filter(|_| matters) {
                Some(base) => base.unit(operand.sub.first()),
                None if operand.is_def() => return false,
                None => self.any_tuple(dwords),
            };
            let reg = isa::Reg::new(self.round.file(), first, dwords);
            let reg =
                operand.sub.high_half().map_or(reg, |high| reg.with_half(if high { Half::High } else { Half::Low }));
            let stale =
                RegFlags::KILLED | RegFlags::DEAD | if operand.is_def() { RegFlags::UNDEF } else { RegFlags::empty() };
            let rewritten = RegOperand { reg: reg.into(), sub: SubReg::NONE, flags: operand.flags - stale, ..operand };
            instr.operands[position] = lanefuzz_mir::Operand::Reg(rewritten);
        }
        !instr.is_identity_copy()
    }

    /// The first register of a tuple for an operand whose value does not matter.
    fn any_tuple(&self, dwords: u32) -> u32 {
        let found = registers::find_tuple(self.context.target.processor, self.allocatable, self.round.file(), dwords);
        found.map_or(0, isa::Reg::index)
    }

    fn emit_through(&mut self, point: Point, instrs: &mut Vec<Instr>) {
        while let Some((transfer, later)) = self.transfers.split_first().filter(|(next, _)| next.point <= point) {
            self.transfers = later;
            instrs.push(self.instruction(transfer.action));
        }
    }

    fn instruction(&self, action: Move) -> Instr {
        let bank = match self.round {
            Round::Sgpr => SpillBank::Sgpr,
            Round::WholeWave => SpillBank::WholeWave,
            Round::Vgpr => SpillBank::Vgpr,
            Round::Agpr => SpillBank::Agpr,
        };
        match action {
            Move::Store(reg, slot) | Move::Reload(reg, slot) => {
                let object = self.objects[slot.number as usize].expect("a slot that is used has an object");
                build::spill_at(bank, matches!(action, Move::Store(..)), reg, (object, 4 * slot.offset))
            }
            Move::Copy { to, from } => Path::SplitCopy.on(build::copy(to, from)),
            Move::Constant(reg, constant) => Path::Rematerialized.on(self.context.move_constant(reg, constant)),
        }
    }
}
