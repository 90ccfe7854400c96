//! Numbers the instructions in layout order, and the points around each.
//!
//! Every block has an index for its start and one for its end, so that code can be placed at either even when the
//! block is empty.

use super::cfg::{Cfg, Loops, PerBlock};
use lanefuzz_mir::{BlockId, Function};
use smallvec::SmallVec;

/// How often a loop is taken to run.
const LOOP_TRIPS: f32 = 8.0;
/// Loops nested deeper than this count as no hotter.
const DEEPEST_LOOP: usize = 8;

/// The number of an instruction, or of the start or end of a block.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct InstrIndex(pub(crate) u32);

/// One of the four moments of an instruction.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Point(pub(crate) u32);

impl InstrIndex {
    /// Where reloads and copies for the instruction go.
    pub(crate) fn before(self) -> Point {
        Point(4 * self.0)
    }

    /// Where early-clobber results are written.
    pub(crate) fn early(self) -> Point {
        Point(4 * self.0 + 1)
    }

    /// Where the sources have been read and the results are written.
    pub(crate) fn result(self) -> Point {
        Point(4 * self.0 + 2)
    }

    /// Where the results have been stored, or have died.
    pub(crate) fn after(self) -> Point {
        Point(4 * self.0 + 3)
    }

    pub(crate) fn next(self) -> InstrIndex {
        InstrIndex(self.0 + 1)
    }

    pub(crate) fn previous(self) -> InstrIndex {
        InstrIndex(self.0 - 1)
    }
}

impl Point {
    pub(crate) fn index(self) -> InstrIndex {
        InstrIndex(self.0 / 4)
    }
}

/// A block's position in the layout.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Position(pub(crate) u32);

pub(crate) struct NumberedBlock {
    pub(crate) id: BlockId,
    pub(crate) start: InstrIndex,
    pub(crate) end: InstrIndex,
    pub(crate) predecessors: SmallVec<[Position; 4]>,
    /// An estimate of how often it runs for each run of the function.
    pub(crate) frequency: f32,
}

impl NumberedBlock {
    /// The index of the instruction at `offset` in the block.
    pub(crate) fn index(&self, offset: usize) -> InstrIndex {
        InstrIndex(self.start.0 + 1 + offset as u32)
    }

    pub(crate) fn indexes(&self) -> impl Iterator<Item = InstrIndex> + use<> {
        (self.start.0 + 1..self.end.0).map(InstrIndex)
    }

    /// The first point of the block.
    pub(crate) fn entry(&self) -> Point {
        self.start.before()
    }

    /// The first point of the next block.
    pub(crate) fn exit(&self) -> Point {
        self.end.next().before()
    }
}

pub(crate) struct Numbering {
    pub(crate) blocks: Vec<NumberedBlock>,
    positions: Vec<Position>,
}

impl Numbering {
    pub(crate) fn new(function: &Function, cfg: &Cfg, frequencies: &PerBlock<f32>) -> Numbering {
        let mut position_of = PerBlock::new(function, Position(0));
        function.layout.iter().zip(0..).for_each(|(&block, position)| position_of[block] = Position(position));
        let mut numbering = Numbering { blocks: Vec::with_capacity(function.layout.len()), positions: Vec::new() };
        for &id in &function.layout {
            let start = InstrIndex(numbering.positions.len() as u32);
            let end = InstrIndex(start.0 + function[id].instrs.len() as u32 + 1);
            numbering.positions.resize(end.0 as usize + 1, position_of[id]);
            let predecessors = cfg.predecessors[id].iter().map(|&block| position_of[block]).collect();
            numbering.blocks.push(NumberedBlock { id, start, end, predecessors, frequency: frequencies[id] });
        }
        numbering
    }

    pub(crate) fn position(&self, index: InstrIndex) -> Position {
        self.positions[index.0 as usize]
    }

    pub(crate) fn block(&self, position: Position) -> &NumberedBlock {
        &self.blocks[position.0 as usize]
    }

    pub(crate) fn block_of(&self, index: InstrIndex) -> &NumberedBlock {
        self.block(self.position(index))
    }
}

/// Estimates how often each block runs, from the depth of its loops.
pub(crate) fn frequencies(function: &Function, cfg: &Cfg) -> PerBlock<f32> {
    let loops = Loops::new(function, cfg);
    let mut frequencies = PerBlock::new(function, 1.0);
    for &block in &cfg.order {
        frequencies[block] = LOOP_TRIPS.powi(loops.around(block).take(DEEPEST_LOOP).count() as i32);
    }
    frequencies
}
