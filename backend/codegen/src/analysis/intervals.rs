//! Live intervals with subregister lanes, for anything that is read and written: registers or spill slots.
//!
//! A *part* is one 32-bit register of a tuple. (LLVM calls it a lane; here that word is kept for the lanes of a wave.)
//! Each name is solved on its own, by walking back from its reads, so the cost is that of the intervals themselves.

use super::numbering::{InstrIndex, Numbering, Point, Position};
use lanefuzz_mir::{Function, Instr, Opcode, Pseudo, RegFlags, RegOperand, VReg};
use std::ops::Range;

/// A set of the parts of a tuple, a bit for each.
pub(crate) type Parts = u32;

/// `count` parts, from `first` up.
pub(crate) fn part_range(first: u32, count: u32) -> Parts {
    (((1u64 << count) - 1) << first) as Parts
}

/// Each member in turn.
pub(crate) fn each_part(mut parts: Parts) -> impl Iterator<Item = u32> + Clone {
    std::iter::from_fn(move || {
        let part = (parts != 0).then(|| parts.trailing_zeros())?;
        parts &= parts - 1;
        Some(part)
    })
}

/// The parts that an operand names, of a register that has `dwords` of them.
pub(crate) fn operand_parts(operand: &RegOperand, dwords: u32) -> Parts {
    if operand.sub.is_none() { part_range(0, dwords) } else { part_range(operand.sub.first(), operand.sub.dwords()) }
}

/// All that one instruction does to one name.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Access {
    pub(crate) index: InstrIndex,
    pub(crate) reads: Parts,
    pub(crate) writes: Parts,
    /// The parts whose old value is lost: those written, and those that become undefined.
    pub(crate) kills: Parts,
    pub(crate) is_early_clobber: bool,
    pub(crate) by: Accessor,
}

/// What an allocator wants to know of an access's instruction, which in a large function is slow to go and look at.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Accessor {
    Copy,
    ImplicitDef,
    /// Its first source is no register, so it may move a constant.
    Immediate,
    #[default]
    Other,
}

impl Accessor {
    fn of(instr: &Instr) -> Accessor {
        match instr.opcode {
            Opcode::Pseudo(Pseudo::COPY) => Accessor::Copy,
            Opcode::Pseudo(Pseudo::IMPLICIT_DEF) => Accessor::ImplicitDef,
            _ if instr.operands.get(1).is_some_and(|source| source.as_reg().is_none()) => Accessor::Immediate,
            _ => Accessor::Other,
        }
    }
}

impl Access {
    pub(crate) fn read(index: InstrIndex, reads: Parts) -> Access {
        Access { index, reads, ..Access::default() }
    }

    pub(crate) fn write(index: InstrIndex, writes: Parts) -> Access {
        Access { index, writes, kills: writes, ..Access::default() }
    }

    /// What `operand` of `instr` does to a register of `dwords` parts. Writing 16 bits reads the other 16.
    pub(crate) fn of_operand(instr: &Instr, operand: &RegOperand, index: InstrIndex, dwords: u32) -> Access {
        let (parts, by) = (operand_parts(operand, dwords), Accessor::of(instr));
        if !operand.is_def() {
            return Access { by, ..Access::read(index, if operand.is_read() { parts } else { 0 }) };
        }
        let forgets_rest = operand.flags.contains(RegFlags::UNDEF);
        Access {
            index,
            reads: if operand.sub.high_half().is_some() && !forgets_rest { parts } else { 0 },
            writes: if by == Accessor::ImplicitDef { 0 } else { parts },
            kills: if forgets_rest { part_range(0, dwords) } else { parts },
            is_early_clobber: operand.flags.contains(RegFlags::EARLY_CLOBBER),
            by,
        }
    }

    pub(crate) fn parts(&self) -> Parts {
        self.reads | self.kills
    }
}

/// The parts that are live from `start` up to, but not at, `end`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Segment {
    pub(crate) start: Point,
    pub(crate) end: Point,
    pub(crate) parts: Parts,
}

/// The parts that are live at `point`, of segments in order.
pub(crate) fn live_at(segments: &[Segment], point: Point) -> Parts {
    let found = segments.get(segments.partition_point(|segment| segment.end <= point));
    found.filter(|segment| segment.start <= point).map_or(0, |segment| segment.parts)
}

/// Builds segments from the last to the first.
pub(crate) struct BackwardScan<'a> {
    segments: &'a mut Vec<Segment>,
    first: usize,
    cursor: Point,
    pub(crate) live: Parts,
}

impl<'a> BackwardScan<'a> {
    /// A scan that appends to `segments`.
    pub(crate) fn new(segments: &'a mut Vec<Segment>) -> BackwardScan<'a> {
        BackwardScan { first: segments.len(), segments, cursor: Point(0), live: 0 }
    }

    pub(crate) fn restart(&mut self, cursor: Point, live: Parts) {
        (self.cursor, self.live) = (cursor, live);
    }

    /// Moves back to `point`, over which the live parts stay live.
    pub(crate) fn retreat(&mut self, point: Point) {
        self.cover(point, self.live);
    }

    pub(crate) fn step_over(&mut self, access: &Access) {
        if access.kills != 0 {
            self.retreat(access.index.after());
            self.cover(access.index.result(), self.live | access.writes);
        } else {
            self.retreat(access.index.result());
        }
        self.live = self.live & !access.kills | access.reads;
        if access.is_early_clobber {
            self.cover(access.index.early(), self.live | access.writes);
        }
    }

    fn cover(&mut self, start: Point, parts: Parts) {
        if start >= self.cursor {
            return;
        }
        let end = std::mem::replace(&mut self.cursor, start);
        match self.segments[self.first..].last_mut() {
            Some(later) if later.start == end && later.parts == parts => later.start = start,
            _ if parts != 0 => self.segments.push(Segment { start, end, parts }),
            _ => {}
        }
    }

    /// Puts the new segments in order, and says where they are.
    pub(crate) fn finish(self) -> Range<u32> {
        self.segments[self.first..].reverse();
        self.first as u32..self.segments.len() as u32
    }
}

/// Accesses as they are found, in program order.
pub(crate) struct Accesses {
    found: Vec<(u32, Access)>,
    /// For each name, one more than the position in `found` of its latest access.
    latest: Vec<u32>,
}

impl Accesses {
    pub(crate) fn new(names: usize) -> Accesses {
        Accesses { found: Vec::with_capacity(2 * names), latest: vec![0; names] }
    }

    /// The accesses to the virtual registers, each named by its number.
    pub(crate) fn of_virtual_registers(function: &Function, numbering: &Numbering, more_names: usize) -> Accesses {
        let mut accesses = Accesses::new(function.vregs.len() + more_names);
        for block in &numbering.blocks {
            for (index, instr) in block.indexes().zip(&function[block.id].instrs) {
                instr.regs().for_each(|operand| accesses.add_if_virtual(function, instr, operand, index));
            }
        }
        accesses
    }

    pub(crate) fn add_if_virtual(
        &mut self,
        function: &Function,
        instr: &Instr,
        operand: &RegOperand,
        index: InstrIndex,
    ) {
        if let Some(vreg @ VReg(name)) = operand.reg.as_virtual() {
            self.add(name, Access::of_operand(instr, operand, index, function[vreg].dwords()));
        }
    }

    /// Adds an access. Those of one name must come in order.
    pub(crate) fn add(&mut self, name: u32, access: Access) {
        let latest = &mut self.latest[name as usize];
        match latest.checked_sub(1).map(|latest| &mut self.found[latest as usize].1) {
            Some(known) if known.index == access.index => {
                known.reads |= access.reads;
                known.writes |= access.writes;
                known.kills |= access.kills;
                known.is_early_clobber |= access.is_early_clobber;
            }
            _ if access.parts() == 0 => {}
            _ => {
                self.found.push((name, access));
                *latest = self.found.len() as u32;
            }
        }
    }
}

/// The accesses and the segments of every name.
pub(crate) struct Intervals {
    pub(crate) accesses: Vec<Access>,
    access_starts: Vec<u32>,
    segments: Vec<Segment>,
    segment_starts: Vec<u32>,
}

impl Intervals {
    pub(crate) fn new(found: Accesses, numbering: &Numbering) -> Intervals {
        let (accesses, access_starts) = group_by_name(found);
        let mut solver =
            Solver { numbering, blocks: vec![BlockState::default(); numbering.blocks.len()], touched: Vec::new() };
        let mut segments = Vec::with_capacity(accesses.len());
        let mut segment_starts = Vec::with_capacity(access_starts.len());
        segment_starts.push(0);
        for bounds in access_starts.windows(2) {
            if bounds[0] < bounds[1] {
                solver.solve(&accesses[bounds[0] as usize..bounds[1] as usize], &mut segments);
            }
            segment_starts.push(segments.len() as u32);
        }
        Intervals { accesses, access_starts, segments, segment_starts }
    }

    /// The names that are accessed at all.
    pub(crate) fn names(&self) -> impl Iterator<Item = u32> {
        (0..).zip(self.access_starts.windows(2)).filter(|(_, bounds)| bounds[0] < bounds[1]).map(|(name, _)| name)
    }

    /// Where the accesses of `name` are in [`Intervals::accesses`].
    pub(crate) fn access_range(&self, name: u32) -> Range<u32> {
        self.access_starts[name as usize]..self.access_starts[name as usize + 1]
    }

    pub(crate) fn accesses(&self, name: u32) -> &[Access] {
        let range = self.access_range(name);
        &self.accesses[range.start as usize..range.end as usize]
    }

    pub(crate) fn segments(&self, name: u32) -> &[Segment] {
        &self.segments[self.segment_starts[name as usize] as usize..self.segment_starts[name as usize + 1] as usize]
    }

    /// The parts of `name` that something reads after the instruction at `index`.
    pub(crate) fn live_after(&self, name: u32, index: InstrIndex) -> Parts {
        live_at(self.segments(name), index.after())
    }

    /// The blocks that `name` is live into, with the parts that are.
    pub(crate) fn live_ins<'a>(
        &'a self,
        name: u32,
        numbering: &'a Numbering,
    ) -> impl Iterator<Item = (Position, Parts)> {
        self.segments(name).iter().flat_map(move |segment| {
            let first = numbering.position(segment.start.index());
            let first = first.0 + u32::from(numbering.block(first).entry() < segment.start);
            let last = numbering.position(Point(segment.end.0 - 1).index());
            (first..=last.0).map(|position| (Position(position), segment.parts))
        })
    }
}

/// A counting sort. Gives the accesses, and where those of each name start.
fn group_by_name(Accesses { found, latest: mut cursors }: Accesses) -> (Vec<Access>, Vec<u32>) {
    let mut starts = vec![0; cursors.len() + 1];
    found.iter().for_each(|&(name, _)| starts[name as usize + 1] += 1);
    for (name, cursor) in cursors.iter_mut().enumerate() {
        *cursor = starts[name];
        starts[name + 1] += *cursor;
    }
    let mut accesses = vec![Access::default(); found.len()];
    for (name, access) in found {
        accesses[cursors[name as usize] as usize] = access;
        cursors[name as usize] += 1;
    }
    (accesses, starts)
}

#[derive(Clone, Copy, Default)]
struct BlockState {
    live_in: Parts,
    live_out: Parts,
    kills: Parts,
    is_touched: bool,
}

/// Scratch space for one name at a time. Between names, every block's state is the default.
struct Solver<'a> {
    numbering: &'a Numbering,
    blocks: Vec<BlockState>,
    touched: Vec<Position>,
}

impl Solver<'_> {
    fn solve(&mut self, mut accesses: &[Access], segments: &mut Vec<Segment>) {
        for access in accesses {
            let state = self.touch(self.numbering.position(access.index));
            state.live_in |= access.reads & !state.kills;
            state.kills |= access.kills;
        }
        if self.touched.iter().any(|block| self.blocks[block.0 as usize].live_in != 0) {
            self.propagate();
        }
        let mut scan = BackwardScan::new(segments);
        while let Some(position) = self.touched.pop() {
            let block = self.numbering.block(position);
            scan.restart(block.exit(), std::mem::take(&mut self.blocks[position.0 as usize]).live_out);
            while let Some((last, earlier)) = accesses.split_last().filter(|(last, _)| last.index >= block.start) {
                scan.step_over(last);
                accesses = earlier;
            }
            scan.retreat(block.entry());
        }
        scan.finish();
    }

    fn propagate(&mut self) {
        let mut pending = self.touched.clone();
        while let Some(position) = pending.pop() {
            let live = self.blocks[position.0 as usize].live_in;
            for &predecessor in self.numbering.block(position).predecessors.iter().filter(|_| live != 0) {
                let state = self.touch(predecessor);
                state.live_out |= live;
                if live & !state.kills & !state.live_in != 0 {
                    state.live_in |= live & !state.kills;
                    pending.push(predecessor);
                }
            }
        }
        self.touched.sort_unstable();
    }

    fn touch(&mut self, position: Position) -> &mut BlockState {
        let state = &mut self.blocks[position.0 as usize];
        if !std::mem::replace(&mut state.is_touched, true) {
            self.touched.push(position);
        }
        state
    }
}
