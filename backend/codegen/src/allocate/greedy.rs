//! The greedy allocator, after LLVM's (Olesen, "Greedy Register Allocation in LLVM 3.0").
//!
//! Pieces are taken by priority. Each gets a free register, or evicts lighter pieces, or is split, and what comes of
//! that is queued again. It ends because a piece evicts only lighter ones and a split makes only smaller ones.
//!
//! Unlike LLVM's, it never edits the function (see [`super::piece`]), and it has no separate spilling step: a range
//! that is split down to single instructions is a spilled range.

use super::assignment::{Assignment, PieceList, outranks};
use super::piece::{Piece, PieceId, Scope};
use super::problem::AccessId;
use super::region::RegionSplitter;
use super::rotation;
use crate::analysis::intervals::Parts;
use crate::round::Round;
use crate::{Error, Splitting};
use lanefuzz_mir::VReg;
use smallvec::SmallVec;
use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};

/// What a constant's weight is scaled by, as it needs no store and no load.
const CONSTANT_DISCOUNT: f32 = 0.25;

pub(super) fn allocate(assignment: &mut Assignment<'_>) -> Result<(), Error> {
    let problem = assignment.problem;
    assignment.rotates = problem.context.strategy.rotate;
    let mut greedy = Greedy { assignment, queue: BinaryHeap::new(), regions: None };
    for vreg in problem.vregs() {
        let piece = greedy.assignment.pieces.add_whole(problem, vreg);
        greedy.admit(piece);
    }
    while let Some(Queued { attempt, piece: Reverse(piece), .. }) = greedy.queue.pop() {
        greedy.place(piece, attempt)?;
    }
    Ok(())
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Attempt {
    /// It could evict nothing. It waits until all else is placed, so that its split fits the gaps that are left.
    Second,
    First,
}

/// The greatest is taken first: wide before narrow, long global ranges before short ones, local ranges in order.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Queued {
    attempt: Attempt,
    width: u32,
    is_global: bool,
    urgency: u32,
    piece: Reverse<PieceId>,
}

struct Greedy<'a, 'b> {
    assignment: &'b mut Assignment<'a>,
    queue: BinaryHeap<Queued>,
    regions: Option<RegionSplitter>,
}

impl Greedy<'_, '_> {
    /// Queues a new piece.
    fn admit(&mut self, id: PieceId) {
        if self.assignment.problem.constants(self.assignment.pieces[id].vreg).is_some() {
            self.assignment.pieces[id].weight *= CONSTANT_DISCOUNT;
        }
        self.assignment.lead_reload(id);
        self.enqueue(id, Attempt::First);
    }

    fn enqueue(&mut self, id: PieceId, attempt: Attempt) {
        let pieces = &self.assignment.pieces;
        let is_global = matches!(pieces[id].scope, Scope::Whole | Scope::Region);
        let urgency = if is_global { pieces.length(id) } else { u32::MAX - pieces.start(id).0 };
        self.queue.push(Queued {
            attempt,
            width: pieces[id].parts.count_ones(),
            is_global,
            urgency,
            piece: Reverse(id),
        });
    }

    fn place(&mut self, id: PieceId, attempt: Attempt) -> Result<(), Error> {
        if let Some(base) = self.assignment.find_free(id) {
            self.assignment.assign(id, base);
        } else if attempt == Attempt::Second && self.open_pool(id) {
            self.enqueue(id, attempt);
        } else if attempt == Attempt::Second {
            self.split(id).into_iter().for_each(|piece| self.admit(piece));
        } else if !self.evict_for(id) {
            if self.assignment.pieces[id].scope == Scope::Minimal {
                return Err(self.assignment.out_of_registers(id));
            }
            self.enqueue(id, Attempt::Second);
        }
        Ok(())
    }

    /// Clears the pool for the reloads that a split of the piece will need, and says whether that was still to do.
    fn open_pool(&mut self, id: PieceId) -> bool {
        let assignment = &mut *self.assignment;
        if !assignment.rotates || assignment.problem.round != Round::Vgpr || !assignment.pool.is_empty() {
            return false;
        }
        // A range that calls stand in the way of is no sign that registers are short between them.
        if assignment.crosses_call(id) {
            return false;
        }
        assignment.pool = rotation::pool(assignment.problem);
        let holders = assignment.pool.iter().flat_map(|reg| assignment.matrix.holders(reg.index()).pieces());
        let evicted: BTreeSet<PieceId> = holders.filter(|&holder| !assignment.may_use_pool(holder)).collect();
        for holder in evicted {
            self.assignment.unassign(holder);
            self.enqueue(holder, Attempt::First);
        }
        !self.assignment.pool.is_empty()
    }

    fn evict_for(&mut self, id: PieceId) -> bool {
        let piece = &self.assignment.pieces[id];
        let cost = |holder: &Piece| (holder.weight < piece.weight || outranks(piece, holder)).then_some(holder.weight);
        let Some((base, victims)) = self.assignment.find_eviction(id, cost) else { return false };
        for victim in victims {
            self.assignment.unassign(victim);
            self.enqueue(victim, Attempt::First);
        }
        self.assignment.assign(id, base);
        true
    }

    /// Replaces a piece with smaller ones, and gives those that have no register yet.
    fn split(&mut self, id: PieceId) -> PieceList {
        let piece = &mut self.assignment.pieces[id];
        let (vreg, scope, mut accesses) = (piece.vreg, piece.scope, std::mem::take(&mut piece.accesses));
        let mut pieces = PieceList::new();
        match (self.assignment.problem.context.strategy.splitting, scope) {
            (Splitting::Off, _) => self.assignment.split_locally(vreg, &accesses, |_, _| true, &mut pieces),
            (_, Scope::Local) => self.split_in_block(vreg, &accesses, &mut pieces),
            (splitting, _) => {
                if splitting == Splitting::Region && scope == Scope::Whole {
                    let regions = self.regions.get_or_insert_with(|| RegionSplitter::new(self.assignment.problem));
                    accesses = regions.split(self.assignment, id, &accesses);
                }
                // The head and the tail of a region must not be joined over the accesses between them.
                self.assignment.split_locally(vreg, &accesses, |earlier, later| later.0 != earlier.0 + 1, &mut pieces);
            }
        }
        pieces
    }

    /// Separates the parts of a tuple that no instruction uses together, or else cuts at the longest gap.
    fn split_in_block(&mut self, vreg: VReg, accesses: &[AccessId], pieces: &mut PieceList) {
        let problem = self.assignment.problem;
        let groups =
            independent_parts(accesses.iter().map(|&access| problem.with_neighbours(problem.access(access).parts())));
        if groups.len() > 1 {
            for group in groups {
                let in_group = accesses.iter().copied().filter(|&access| problem.access(access).parts() & group != 0);
                self.assignment.split_locally(vreg, &in_group.collect::<Vec<_>>(), |_, _| false, pieces);
            }
            return;
        }
        let gap = |&later: &usize| {
            let length = problem.access(accesses[later]).index.0 - problem.access(accesses[later - 1]).index.0;
            (length, Reverse(later.abs_diff(accesses.len() / 2)))
        };
        let cut = accesses[(1..accesses.len()).max_by_key(gap).expect("a local piece has two accesses")];
        self.assignment.split_locally(vreg, accesses, |_, later| later == cut, pieces);
    }
}

/// The finest division of the parts that keeps each of `used_together` in one group.
fn independent_parts(used_together: impl Iterator<Item = Parts>) -> SmallVec<[Parts; 4]> {
    let mut groups = SmallVec::<[Parts; 4]>::new();
    for parts in used_together {
        let joined = groups.iter().filter(|&group| group & parts != 0).fold(parts, |joined, group| joined | group);
        groups.retain(|group| *group & parts == 0);
        groups.push(joined);
    }
    groups
}
