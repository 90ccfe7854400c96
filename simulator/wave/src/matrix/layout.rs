//! Which lane holds each element of a matrix, and where.
//!
//! A lane's part of an operand is a list of *items*, packed from the lowest bit of its first register. In every layout
//! the rows of A, and the columns of B, C and D, lie in consecutive lanes. So only the first of them is described.

use lanefuzz_isa::{Element, Generation, Matrix, Processor, Target, WaveSize};

use crate::lanes::MAX_LANES;

/// One item in some consecutive lanes.
#[derive(Clone, Copy, Debug)]
pub(super) struct Place {
    pub(super) item: u8,
    pub(super) lane: u8,
}

impl Place {
    fn new(item: u32, lane: u32) -> Self {
        Self { item: item as u8, lane: lane as u8 }
    }

    /// Its position, this many lanes further, where the items lie one after another.
    #[inline(always)]
    pub(super) fn at(self, lane: u8) -> usize {
        usize::from(self.item) * MAX_LANES + usize::from(self.lane + lane)
    }
}

/// One row of one block of the result.
#[derive(Clone, Copy, Debug)]
pub(super) struct ResultRow {
    pub(super) place: Place,
    /// What this row adds to the lanes of [`Layout::left`] and of [`Layout::right`].
    pub(super) left_lane: u8,
    pub(super) right_lane: u8,
}

#[derive(Clone, Debug)]
pub(super) struct Layout {
    /// Each stored column of A.
    pub(super) left: Vec<Place>,
    /// Each row of B.
    pub(super) right: Vec<Place>,
    pub(super) rows: Vec<ResultRow>,
}

impl Layout {
    pub(super) fn new(matrix: &Matrix, target: Target) -> Self {
        let stored = if matrix.is_sparse { matrix.depth / 2 } else { matrix.depth };
        let factor = |depth: u32, format: Element| match target.generation() {
            Generation::Gfx9 => cdna_factor(matrix, depth, format.bits()),
            // Every group of 16 lanes has a copy of the whole factor.
            Generation::Gfx11 => (0..depth).map(|item| Place::new(item, 0)).collect(),
            _ if target.processor.base() == Processor::GFX1250 => cdna5_factor(depth, format.bits()),
            _ => rdna4_factor(depth, format.bits(), target.wave),
        };
        let rows = (0..matrix.blocks).flat_map(|block| (0..matrix.size).map(move |row| (block, row)));
        Self {
            left: factor(stored, matrix.factors[0]),
            right: factor(matrix.depth, matrix.factors[1]),
            rows: rows.map(|(block, row)| result_row(matrix, target, block, row)).collect(),
        }
    }
}

/// Deals the depth out to groups of lanes, `run` elements at a time. `lane_of` gives a group's first lane.
fn dealt(depth: u32, groups: u32, run: u32, lane_of: impl Fn(u32) -> u32) -> Vec<Place> {
    let place = |index: u32| Place::new(index / (run * groups) * run + index % run, lane_of(index / run % groups));
    (0..depth).map(place).collect()
}

fn cdna_factor(matrix: &Matrix, depth: u32, bits: u32) -> Vec<Place> {
    let width = matrix.size * matrix.blocks;
    let groups = 64 / width;
    // Eight registers of bytes or halves are two factors of four, one after the other.
    let run = if bits >= 8 { (depth / groups).min(128 / bits) } else { depth / groups };
    dealt(depth, groups, run, |group| group * width)
}

fn cdna5_factor(depth: u32, bits: u32) -> Vec<Place> {
    let run = match (bits, depth) {
        (32, _) => 2,
        (8, 128) => 16,
        (8 | 16, _) => 8,
        _ => 32,
    };
    dealt(depth, 2, run, |group| 16 * group)
}

fn rdna4_factor(depth: u32, bits: u32, wave: WaveSize) -> Vec<Place> {
    // A factor with less than a dword for each lane leaves the upper lanes out.
    let groups = (wave.lanes() / 16).min(depth * bits / 32);
    if bits == 16 {
        dealt(depth, groups, depth / 4, |group| 16 * group)
    } else {
        dealt(depth, groups, depth / groups, |group| rdna4_lane(group, groups))
    }
}

/// In wave64, the upper lanes take the second half of what the lower ones hold in wave32.
fn rdna4_lane(group: u32, groups: u32) -> u32 {
    if groups == 4 { group % 2 * 32 + group / 2 * 16 } else { 16 * group }
}

fn result_row(matrix: &Matrix, target: Target, block: u32, row: u32) -> ResultRow {
    let groups = target.wave.lanes() / matrix.size;
    let (place, factor_lane) = match target.generation() {
        Generation::Gfx9 => (cdna_result(matrix, block, row), block * matrix.size),
        // A group of lanes computes from its own copies of the factors.
        Generation::Gfx11 => (Place::new(row / groups, row % groups * 16), row % groups * 16),
        _ => {
            let height = 16 / groups;
            (Place::new(row % height, rdna4_lane(row / height, groups)), 0)
        }
    };
    ResultRow { place, left_lane: (factor_lane + row) as u8, right_lane: factor_lane as u8 }
}

fn cdna_result(matrix: &Matrix, block: u32, row: u32) -> Place {
    let size = matrix.size;
    match (matrix.result, size) {
        (Element::F64, 4) => Place::new(0, 16 * row + 4 * block),
        (Element::F64, _) => Place::new(row / 4, row % 4 * 16),
        // Tiles of four rows are dealt out to the groups of lanes, block after block.
        _ => {
            let (tile, groups) = ((block * size + row) / 4, 64 / size);
            Place::new(tile / groups * 4 + row % 4, tile % groups * size)
        }
    }
}
