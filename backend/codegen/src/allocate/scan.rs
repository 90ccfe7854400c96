//! The two allocators that do not look past a block: fast, and spill-everything.
//!
//! Both take pieces in the order in which they start. The fast one starts with a piece for each block of each value,
//! and when no register is free takes the one whose holder is needed latest, as Belady's rule has it.

use super::assignment::{Assignment, PieceList, outranks};
use super::piece::{Piece, PieceId, Scope};
use crate::Error;
use crate::analysis::numbering::{InstrIndex, Point};
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// With `spill_all`, every access is a piece of its own.
pub(super) fn allocate(assignment: &mut Assignment<'_>, spill_all: bool) -> Result<(), Error> {
    let problem = assignment.problem;
    let mut pieces = PieceList::new();
    for vreg in problem.vregs() {
        if problem.is_pinned(vreg) {
            pieces.push(assignment.pieces.add_whole(problem, vreg));
        } else {
            let accesses: smallvec::SmallVec<[_; 8]> = problem.accesses_of(vreg).collect();
            assignment.split_locally(vreg, &accesses, |_, _| spill_all, &mut pieces);
        }
    }
    let mut queue = BinaryHeap::<Reverse<(Point, PieceId)>>::new();
    loop {
        queue.extend(pieces.drain(..).map(|piece| Reverse((assignment.pieces.start(piece), piece))));
        let Some(Reverse((_, piece))) = queue.pop() else { return Ok(()) };
        match assignment.find_free(piece) {
            Some(base) => assignment.assign(piece, base),
            None => make_room(assignment, piece, &mut pieces)?,
        }
    }
}

/// Cuts the holders of some register, or else the piece itself, and adds to `unplaced` what needs a register.
fn make_room(assignment: &mut Assignment<'_>, id: PieceId, unplaced: &mut PieceList) -> Result<(), Error> {
    let (problem, piece) = (assignment.problem, &assignment.pieces[id]);
    let now = problem.access(piece.accesses[0]).index;
    let cost = |holder: &Piece| {
        let later = holder.accesses.partition_point(|&access| problem.access(access).index < now);
        let distance = holder.accesses.get(later).map_or(0, |&access| problem.access(access).index.0 - now.0);
        let may_evict = match holder.scope {
            Scope::Minimal => outranks(piece, holder),
            _ => piece.scope == Scope::Minimal || later > 0 && distance > 0,
        };
        may_evict.then_some(-(distance as f32))
    };
    match assignment.find_eviction(id, cost) {
        Some((base, victims)) => {
            for victim in victims {
                assignment.unassign(victim);
                cut_around(assignment, victim, now, unplaced);
            }
            assignment.assign(id, base);
        }
        None if piece.scope == Scope::Minimal => return Err(assignment.out_of_registers(id)),
        None => cut_around(assignment, id, now, unplaced),
    }
    Ok(())
}

/// Splits a piece into what comes before `now`, at it, and after it. One that is all on one side loses its first
/// access.
fn cut_around(assignment: &mut Assignment<'_>, id: PieceId, now: InstrIndex, unplaced: &mut PieceList) {
    let (problem, piece) = (assignment.problem, &mut assignment.pieces[id]);
    if piece.scope == Scope::Minimal {
        return unplaced.push(id);
    }
    let (vreg, accesses) = (piece.vreg, std::mem::take(&mut piece.accesses));
    let side = |access| problem.access(access).index.cmp(&now);
    let is_one_sided = side(accesses[0]) == side(accesses[accesses.len() - 1]);
    let cut = |earlier, later| side(earlier) != side(later) || is_one_sided && earlier == accesses[0];
    assignment.split_locally(vreg, &accesses, cut, unplaced);
}
