//! Pieces: the stretches of a live range that each sit in one register.
//!
//! Splitting never edits the function. It divides the accesses of a virtual register among pieces, and between
//! pieces the value is in its spill slot.
//!
//! Invariant: every piece is right on its own. It reloads what it reads and was not handed, and leaves the slot up
//! to date wherever it lets go of a live value. So any piece can be split again without a look at the others.

use super::problem::{AccessId, Problem};
use crate::analysis::intervals::{Access, Accessor, BackwardScan, Parts, Segment, live_at};
use crate::analysis::numbering::{InstrIndex, Point, Position};
use lanefuzz_mir::VReg;
use smallvec::SmallVec;
use std::ops::Range;

/// Added to the length of a piece, in instructions, so that short pieces are weighed by their uses.
const LENGTH_BIAS: f32 = 25.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct PieceId(pub(super) u32);

/// How far a piece has been split.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Scope {
    /// The whole range of a register that lives across blocks.
    Whole,
    /// A region of blocks.
    Region,
    /// Part of one block.
    Local,
    /// One instruction, or a range that may not be split. It must get a register.
    Minimal,
}

/// The number of the register that part 0 would be in. It is negative if only higher parts are held, in low registers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Base(pub(super) i32);

impl Base {
    pub(super) fn unit(self, part: u32) -> u32 {
        (self.0 + part as i32) as u32
    }
}

pub(super) struct Piece {
    pub(super) vreg: VReg,
    pub(super) scope: Scope,
    /// Every part that it holds at some time.
    pub(super) parts: Parts,
    pub(super) accesses: SmallVec<[AccessId; 4]>,
    /// Where its segments are in [`Pieces::segments`].
    segments: Range<u32>,
    /// The parts that are reloaded before each of these instructions.
    pub(super) reloads: SmallVec<[(InstrIndex, Parts); 2]>,
    /// The parts that are stored after each of these instructions.
    pub(super) stores: SmallVec<[(InstrIndex, Parts); 2]>,
    /// What it would cost to give its register up.
    pub(super) weight: f32,
    pub(super) base: Option<Base>,
}

/// The accesses of a piece in one block, and whether it is in its register when the block starts and ends.
pub(super) struct Span<'a> {
    pub(super) block: Position,
    pub(super) accesses: &'a [AccessId],
    pub(super) enters: bool,
    pub(super) exits: bool,
}

#[derive(Default)]
pub(super) struct Pieces {
    pub(super) all: Vec<Piece>,
    segments: Vec<Segment>,
}

impl std::ops::Index<PieceId> for Pieces {
    type Output = Piece;

    fn index(&self, id: PieceId) -> &Piece {
        &self.all[id.0 as usize]
    }
}

impl std::ops::IndexMut<PieceId> for Pieces {
    fn index_mut(&mut self, id: PieceId) -> &mut Piece {
        &mut self.all[id.0 as usize]
    }
}

impl Pieces {
    pub(super) fn segments(&self, id: PieceId) -> &[Segment] {
        let range = &self[id].segments;
        &self.segments[range.start as usize..range.end as usize]
    }

    pub(super) fn start(&self, id: PieceId) -> Point {
        self.segments(id)[0].start
    }

    /// Makes a piece that has no register yet hold its first parts from `point` on, if that is earlier.
    pub(super) fn start_earlier(&mut self, id: PieceId, point: Point) {
        debug_assert!(self[id].base.is_none(), "the matrix has the segments of a piece that is placed");
        let first = self[id].segments.start as usize;
        self.segments[first].start = self.segments[first].start.min(point);
    }

    /// The number of points at which it is live.
    pub(super) fn length(&self, id: PieceId) -> u32 {
        self.segments(id).iter().map(|segment| segment.end.0 - segment.start.0).sum()
    }

    /// Adds the piece that is all of `vreg`.
    pub(super) fn add_whole(&mut self, problem: &Problem<'_>, vreg: VReg) -> PieceId {
        let (first, segments) = (self.segments.len() as u32, problem.intervals.segments(vreg.0));
        self.segments.extend_from_slice(segments);
        let block = problem.numbering.block_of(segments[0].start.index());
        let is_local = segments[0].start > block.entry() && segments[segments.len() - 1].end < block.exit();
        let mut piece = Piece::new(vreg, problem.accesses_of(vreg).collect());
        piece.segments = first..self.segments.len() as u32;
        piece.scope = match is_local {
            _ if problem.is_pinned(vreg) => Scope::Minimal,
            true if piece.accesses.len() == 1 => Scope::Minimal,
            true => Scope::Local,
            false => Scope::Whole,
        };
        self.add(problem, piece)
    }

    /// Adds a piece for `accesses`, which are in one block and have no barrier between them.
    pub(super) fn add_local(&mut self, problem: &Problem<'_>, vreg: VReg, accesses: &[AccessId]) -> PieceId {
        let block = problem.numbering.position(problem.access(accesses[0]).index);
        let scope = if accesses.len() == 1 { Scope::Minimal } else { Scope::Local };
        self.add_spans(problem, vreg, &[Span { block, accesses, enters: false, exits: false }], scope)
    }

    /// Adds a piece for `spans`, which are in order.
    pub(super) fn add_spans(&mut self, problem: &Problem<'_>, vreg: VReg, spans: &[Span<'_>], scope: Scope) -> PieceId {
        let mut piece = Piece::new(vreg, spans.iter().flat_map(|span| span.accesses).copied().collect());
        let written_back = if stores_at_exits(problem, spans) { written_parts(problem, &piece.accesses) } else { 0 };
        let mut scan = BackwardScan::new(&mut self.segments);
        spans.iter().rev().for_each(|span| piece.cover(problem, span, written_back, &mut scan));
        (piece.segments, piece.scope) = (scan.finish(), scope);
        self.add(problem, piece)
    }

    fn add(&mut self, problem: &Problem<'_>, piece: Piece) -> PieceId {
        let id = PieceId(self.all.len() as u32);
        self.all.push(piece);
        self[id].parts = self.segments(id).iter().fold(0, |parts, segment| parts | segment.parts);
        let cost = |&access: &AccessId| {
            let access = problem.access(access);
            problem.numbering.block_of(access.index).frequency
                * f32::from(u8::from(access.reads != 0) + u8::from(access.writes != 0))
        };
        self[id].weight = match self[id].scope {
            Scope::Minimal => f32::INFINITY,
            _ => self[id].accesses.iter().map(cost).sum::<f32>() / (self.length(id) as f32 / 4.0 + LENGTH_BIAS),
        };
        id
    }
}

impl Piece {
    fn new(vreg: VReg, accesses: SmallVec<[AccessId; 4]>) -> Piece {
        let (reloads, stores) = (SmallVec::new(), SmallVec::new());
        Piece {
            vreg,
            scope: Scope::Whole,
            parts: 0,
            accesses,
            segments: 0..0,
            reloads,
            stores,
            weight: 0.0,
            base: None,
        }
    }

    /// Adds the segments, reloads and stores of one span. The parts in `written_back` are stored where the piece lets
    /// go of them; others are stored after their last write in each block.
    fn cover(&mut self, problem: &Problem<'_>, span: &Span<'_>, written_back: Parts, scan: &mut BackwardScan<'_>) {
        let (block, window) = (problem.numbering.block(span.block), problem.window(span.block));
        let live_after = |index: InstrIndex| live_at(problem.intervals.segments(self.vreg.0), index.after());
        let at_entry = if span.enters { Parts::MAX } else { 0 };
        let accessed = so_far(problem, span, at_entry, Access::parts);
        // The parts that are in the register if they are still needed. A reload brings its neighbours along.
        let held = so_far(problem, span, at_entry, |access| access.kills | problem.with_neighbours(access.reads));
        let written =
            so_far(problem, span, 0, |access| if access.by == Accessor::ImplicitDef { 0 } else { access.writes });

        scan.restart(block.exit(), if span.exits { live_after(block.end) } else { 0 });
        reload(&mut self.reloads, scan, window.last, held[span.accesses.len()]);
        let mut unstored = if written_back == 0 { Parts::MAX } else { 0 };
        if !span.exits && span.accesses.is_empty() {
            scan.restart(window.first.before(), live_after(window.first.previous()));
            self.stores.push((window.first.previous(), scan.live & written_back));
        }
        for (position, &access) in span.accesses.iter().enumerate().rev() {
            let (access, mut stored_before) = (problem.access(access), 0);
            let reload_index = problem.reload_index(access.index);
            let mut stored_after = access.writes & unstored;
            if !span.exits && position + 1 == span.accesses.len() && written_back != 0 {
                stored_after = access.writes;
                stored_before = written_back & accessed[position] & !access.writes & live_after(access.index);
                self.stores.push((reload_index.previous(), stored_before));
            }
            if stored_after != 0 && access.by != Accessor::ImplicitDef {
                // The neighbours that were written earlier have waited for this store.
                let waiting = problem.with_neighbours(stored_after) & written[position] & unstored & !access.kills;
                let waiting = waiting & live_after(access.index);
                self.stores.push((access.index, stored_after & live_after(access.index) | waiting));
                scan.retreat(access.index.after());
                scan.live |= waiting;
                unstored &= !waiting;
            }
            unstored &= !access.writes;
            scan.step_over(&Access { reads: access.reads | stored_before, ..*access });
            reload(&mut self.reloads, scan, reload_index, held[position]);
        }
        scan.retreat(block.entry());
    }
}

/// For each access of the span, and then for its end, the parts that `pick` gives for the accesses before it.
fn so_far(
    problem: &Problem<'_>,
    span: &Span<'_>,
    first: Parts,
    pick: impl Fn(&Access) -> Parts,
) -> SmallVec<[Parts; 8]> {
    let mut sums = SmallVec::from_elem(first, 1);
    for &access in span.accesses {
        sums.push(sums[sums.len() - 1] | pick(problem.access(access)));
    }
    sums
}

/// Reloads before `index` the live parts that are not `held`.
fn reload(
    reloads: &mut SmallVec<[(InstrIndex, Parts); 2]>,
    scan: &mut BackwardScan<'_>,
    index: InstrIndex,
    held: Parts,
) {
    if scan.live & !held != 0 {
        reloads.push((index, scan.live & !held));
        scan.retreat(index.before());
        scan.live &= held;
    }
}

pub(super) fn written_parts(problem: &Problem<'_>, accesses: &[AccessId]) -> Parts {
    accesses.iter().fold(0, |parts, &access| parts | problem.access(access).writes)
}

/// Whether it is cheaper to store where the piece ends than where it is written, as for the counter of a loop.
fn stores_at_exits(problem: &Problem<'_>, spans: &[Span<'_>]) -> bool {
    let frequency = |span: &Span<'_>| problem.numbering.block(span.block).frequency;
    let at_exits: f32 = spans.iter().filter(|span| !span.exits).map(frequency).sum();
    let at_writes: f32 = spans.iter().filter(|span| written_parts(problem, span.accesses) != 0).map(frequency).sum();
    at_exits < at_writes
}
