//! What one round of allocation is given: the intervals of one kind of register, and where code may be placed.

use super::matrix::{Entry, Matrix};
use crate::analysis::intervals::{Access, Accesses, Accessor, Intervals, Parts, each_part, part_range};
use crate::analysis::numbering::{InstrIndex, Numbering, Position};
use crate::context::Context;
use crate::query::{self, InstrExt};
use crate::registers;
use crate::round::Round;
use lanefuzz_isa::{self as isa, Op, RegFile, RegSet, ScratchMode};
use lanefuzz_mir::{Function, Instr, Operand, Reg, VReg};
use smallvec::SmallVec;

/// The most dwords that one scratch instruction moves.
pub(super) const WIDEST_SPILL: u32 = 4;

/// Where spill code may go in one block.
pub(super) struct Window {
    /// Code for the block's start goes before this instruction: for vector registers, below the EXEC restore.
    pub(super) first: InstrIndex,
    /// Code for the block's end, or for a terminator, goes before this instruction.
    pub(super) last: InstrIndex,
    /// Whether a split range may be in a register on entry to the block or on exit from it.
    pub(super) is_open: bool,
}

pub(super) struct Problem<'a> {
    pub(super) function: &'a Function,
    pub(super) context: &'a Context,
    pub(super) round: Round,
    pub(super) numbering: Numbering,
    pub(super) intervals: Intervals,
    /// The registers that may be given out, callee-saved ones last.
    pub(super) order: Vec<u32>,
    pub(super) allocatable: RegSet,
    windows: Vec<Window>,
    /// The instructions that change EXEC in the middle of a block. No split range spans one, because the lanes
    /// that a reload filled would not be the lanes that a later use reads.
    barriers: Vec<InstrIndex>,
}

impl<'a> Problem<'a> {
    /// The problem, and a matrix that holds what the function does with physical registers.
    pub(super) fn new(
        function: &'a Function,
        context: &'a Context,
        round: Round,
        numbering: Numbering,
        allocatable: RegSet,
    ) -> (Problem<'a>, Matrix) {
        let file = round.file();
        let saved = context.registers.callee_saved;
        let order = (allocatable - saved).in_file(file).chain((allocatable & saved).in_file(file));
        let order: Vec<u32> = order.map(isa::Reg::index).collect();
        let units = order.iter().max().map_or(0, |&last| last as usize + 1);
        let mut matrix = Matrix::new(file, units);
        let mut accesses = Accesses::new(function.vregs.len() + units);
        for block in &numbering.blocks {
            for (index, instr) in block.indexes().zip(&function[block.id].instrs) {
                add_accesses(function, round, units as u32, instr, index, &mut accesses);
                if let Some(clobbered) = context.clobbered_by(function, instr) {
                    matrix.add_clobber(clobbered, index.result(), index.after());
                } else if instr.leaves_function() {
                    // The epilogue restores these before the instruction reads its operands.
                    let barred = registers::jump_registers(instr)
                        .map_or(saved, |allowed| saved | (allocatable - RegSet::from_iter([allowed])));
                    matrix.add_clobber(
                        if round == Round::Sgpr { barred } else { saved },
                        index.early(),
                        index.result(),
                    );
                }
            }
        }
        let intervals = Intervals::new(accesses, &numbering);
        for unit in 0..units as u32 {
            for segment in intervals.segments(function.vregs.len() as u32 + unit) {
                matrix.insert(unit, Entry { start: segment.start, end: segment.end, holder: None });
            }
        }
        let (windows, barriers) = (Vec::new(), Vec::new());
        let mut problem =
            Problem { function, context, round, numbering, intervals, order, allocatable, windows, barriers };
        problem.find_windows();
        (problem, matrix)
    }

    fn find_windows(&mut self) {
        for block in &self.numbering.blocks {
            let instrs = &self.function[block.id].instrs;
            let last = query::first_terminator(instrs);
            let mut window = Window { first: block.index(0), last: block.index(last), is_open: true };
            if self.round.depends_on_exec() {
                let (first, known) = (query::prologue_length(self.function, instrs).min(last), self.barriers.len());
                self.barriers.extend(
                    (first..last).filter(|&offset| instrs[offset].writes_exec()).map(|offset| block.index(offset)),
                );
                // A branch over a region normally lands on the restore. If not, some lanes pass this block switched
                // off.
                let is_skipped_to = |&from: &Position| {
                    let mut terminators = self.function[self.numbering.block(from).id].instrs.iter().rev().take(2);
                    terminators.any(|branch| {
                        branch.op() == Some(Op::S_CBRANCH_EXECZ) && branch.branch_target() == Some(block.id)
                    })
                };
                window.first = block.index(first);
                window.is_open =
                    self.barriers.len() == known && (first > 0 || !block.predecessors.iter().any(is_skipped_to));
            }
            self.windows.push(window);
        }
    }

    /// The virtual registers of this round.
    pub(super) fn vregs(&self) -> impl Iterator<Item = VReg> {
        self.intervals.names().take_while(|&name| (name as usize) < self.function.vregs.len()).map(VReg)
    }

    pub(super) fn file(&self) -> RegFile {
        self.round.file()
    }

    pub(super) fn window(&self, position: Position) -> &Window {
        &self.windows[position.0 as usize]
    }

    pub(super) fn access(&self, id: AccessId) -> &Access {
        &self.intervals.accesses[id.0 as usize]
    }

    pub(super) fn accesses_of(&self, vreg: VReg) -> impl Iterator<Item = AccessId> + use<> {
        self.intervals.access_range(vreg.0).map(AccessId)
    }

    pub(super) fn instr(&self, index: InstrIndex) -> &'a Instr {
        let block = self.numbering.block_of(index);
        &self.function[block.id].instrs[(index.0 - block.index(0).0) as usize]
    }

    /// The instruction before which a reload for the one at `index` goes.
    pub(super) fn reload_index(&self, index: InstrIndex) -> InstrIndex {
        index.min(self.window(self.numbering.position(index)).last)
    }

    /// Whether EXEC changes after `from` and before `to`, within a block.
    pub(super) fn has_barrier(&self, from: InstrIndex, to: InstrIndex) -> bool {
        self.barriers.get(self.barriers.partition_point(|&barrier| barrier < from)).is_some_and(|&barrier| barrier < to)
    }

    /// Whether `vreg` must stay in one register: nothing can be stored after a terminator.
    pub(super) fn is_pinned(&self, vreg: VReg) -> bool {
        let is_terminator = |index| self.window(self.numbering.position(index)).last <= index;
        self.intervals.accesses(vreg.0).iter().any(|access| access.writes != 0 && is_terminator(access.index))
    }

    /// What the number of the first register of `vreg` must be a multiple of, when it holds `parts`.
    pub(super) fn alignment(&self, vreg: VReg, parts: Parts) -> u32 {
        let dwords = if parts.count_ones() == 1 { 1 } else { self.function[vreg].dwords() };
        registers::tuple_alignment(self.context.target.processor, self.file(), dwords)
    }

    /// Whether neighbouring parts of a tuple are best moved together. MUBUF code moves a dword at a time.
    pub(super) fn spills_wide(&self) -> bool {
        self.context.strategy.wide_spills && self.round.depends_on_exec() && self.context.scratch == ScratchMode::Flat
    }

    /// `parts`, with those that one instruction would spill or reload beside them at no cost.
    pub(super) fn with_neighbours(&self, parts: Parts) -> Parts {
        if !self.spills_wide() {
            return parts;
        }
        let group_of = |part: u32| part_range(part - part % WIDEST_SPILL, WIDEST_SPILL);
        each_part(parts).fold(0, |all, part| all | group_of(part))
    }

    /// The constant in each part of `vreg`, if every part is only ever written by one move of a constant.
    pub(super) fn constants(&self, vreg: VReg) -> Option<SmallVec<[Operand; 2]>> {
        if !self.context.strategy.rematerialize || self.round == Round::WholeWave {
            return None;
        }
        let (mut constants, mut known) = (SmallVec::new(), 0);
        for access in self.intervals.accesses(vreg.0).iter().filter(|access| access.kills != 0) {
            if access.by != Accessor::Immediate || known & access.kills != 0 {
                return None;
            }
            let constant = self.instr(access.index).moved_constant()?;
            constants.resize(self.function[vreg].dwords() as usize, Operand::Imm(0));
            for (part, offset) in each_part(access.kills).zip(0..) {
                constants[part as usize] = query::constant_dword(constant, offset);
            }
            known |= access.kills;
        }
        (known != 0).then_some(constants)
    }
}

/// An access: its position in [`Intervals::accesses`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct AccessId(pub(super) u32);

/// Physical registers are named after the virtual ones, a name for each unit below `units`.
fn add_accesses(
    function: &Function,
    round: Round,
    units: u32,
    instr: &Instr,
    index: InstrIndex,
    accesses: &mut Accesses,
) {
    for operand in instr.regs() {
        match operand.reg {
            Reg::Virtual(vreg) if Round::of(&function[vreg]) == round => {
                let mut access = Access::of_operand(instr, operand, index, function[vreg].dwords());
                // After coalescing, every part that an `IMPLICIT_DEF` names is live.
                access.writes = access.kills;
                accesses.add(vreg.0, access);
            }
            Reg::Physical(reg) if reg.file() == round.file() => {
                let access = Access::of_operand(instr, operand, index, 1);
                for unit in reg.index()..reg.end().min(units) {
                    accesses.add(function.vregs.len() as u32 + unit, Access { writes: access.kills, ..access });
                }
            }
            _ => {}
        }
    }
}
