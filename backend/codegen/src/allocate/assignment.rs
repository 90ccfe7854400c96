//! The virtual-to-physical map under construction, and the moves that every allocator makes on it.

use super::matrix::{Entry, Matrix};
use super::piece::{Base, Piece, PieceId, Pieces, Scope};
use super::problem::{AccessId, Problem};
use crate::Error;
use crate::analysis::intervals::{Accessor, Parts, each_part};
use crate::query::{self, InstrExt};
use lanefuzz_isa::{self as isa, RegSet};
use lanefuzz_mir::{Reg, RegOperand, VReg};
use smallvec::SmallVec;

/// How many accesses at each end of a piece are searched for copies to take hints from.
const HINT_REACH: usize = 3;

pub(super) type PieceList = SmallVec<[PieceId; 4]>;

pub(super) struct Assignment<'a> {
    pub(super) problem: &'a Problem<'a>,
    pub(super) pieces: Pieces,
    pub(super) matrix: Matrix,
    /// Whether short ranges take the registers in turn. See [`super::rotation`].
    pub(super) rotates: bool,
    /// The registers that only reloads and the shortest ranges may have.
    pub(super) pool: RegSet,
    /// For each virtual register, where a piece of it was last put.
    latest_base: Vec<Option<Base>>,
}

impl<'a> Assignment<'a> {
    pub(super) fn new(problem: &'a Problem<'a>, matrix: Matrix) -> Assignment<'a> {
        let latest_base = vec![None; problem.function.vregs.len()];
        Assignment { problem, pieces: Pieces::default(), matrix, rotates: false, pool: RegSet::EMPTY, latest_base }
    }

    pub(super) fn assign(&mut self, id: PieceId, base: Base) {
        for segment in self.pieces.segments(id) {
            let entry = Entry { start: segment.start, end: segment.end, holder: Some(id) };
            each_part(segment.parts).for_each(|part| self.matrix.insert(base.unit(part), entry));
        }
        self.pieces[id].base = Some(base);
        self.latest_base[self.pieces[id].vreg.0 as usize] = Some(base);
    }

    /// Takes a piece's register away, and says which it was.
    pub(super) fn unassign(&mut self, id: PieceId) -> Base {
        let base = self.pieces[id].base.take().expect("the piece has a register");
        for segment in self.pieces.segments(id).iter().rev() {
            each_part(segment.parts).for_each(|part| self.matrix.remove(base.unit(part), segment.start));
        }
        base
    }

    /// The places that `parts` of `vreg` could have among `usable`, in allocation order.
    pub(super) fn candidates(&self, vreg: VReg, parts: Parts, usable: RegSet) -> impl Iterator<Item = Base> + use<'a> {
        let fits = self.fit_test(vreg, parts, usable);
        let bases = self.problem.order.iter().map(move |&unit| Base(unit as i32 - parts.trailing_zeros() as i32));
        bases.filter(move |&base| fits(base))
    }

    fn fit_test(&self, vreg: VReg, parts: Parts, usable: RegSet) -> impl Fn(Base) -> bool + use<> {
        let (file, misaligned) = (self.problem.file(), self.problem.alignment(vreg, parts) as i32 - 1);
        move |base| {
            let is_usable = |part| {
                base.unit(part) < file.physical_count() && usable.overlaps(isa::Reg::new(file, base.unit(part), 1))
            };
            base.0 & misaligned == 0 && each_part(parts).all(is_usable)
        }
    }

    /// The allocatable registers that no call takes while the piece is live.
    fn usable(&self, id: PieceId) -> RegSet {
        let calls =
            self.pieces.segments(id).iter().flat_map(|segment| self.matrix.clobbered(segment.start, segment.end));
        let kept = if self.pool.is_empty() || self.may_use_pool(id) { RegSet::EMPTY } else { self.pool };
        calls.fold(self.problem.allocatable - kept, |usable, &clobbered| usable - clobbered)
    }

    pub(super) fn crosses_call(&self, id: PieceId) -> bool {
        self.pieces.segments(id).iter().any(|segment| self.matrix.clobbered(segment.start, segment.end).count() > 0)
    }

    /// A register that is free for the piece: a hinted one, or that of its sibling, or else any.
    pub(super) fn find_free(&self, id: PieceId) -> Option<Base> {
        let (piece, usable) = (&self.pieces[id], self.usable(id));
        let fits = self.fit_test(piece.vreg, piece.parts, usable);
        let is_free = |&base: &Base| {
            self.pieces.segments(id).iter().all(|segment| {
                each_part(segment.parts)
                    .all(|part| self.matrix.holders(base.unit(part)).is_free(segment.start, segment.end))
            })
        };
        let rotates = self.rotates && matches!(piece.scope, Scope::Local | Scope::Minimal);
        // The last piece's register would save a reload only if it stayed free, and then there would be no gap.
        let sibling = if rotates && !self.pool.is_empty() { None } else { self.latest_base[piece.vreg.0 as usize] };
        let hinted = self.hints(piece).chain(sibling).filter(|&base| fits(base)).find(is_free);
        hinted.or_else(|| {
            let mut free = self.candidates(piece.vreg, piece.parts, usable).filter(is_free);
            if rotates { self.most_rested(id, free) } else { free.next() }
        })
    }

    /// The places that would make a copy to or from the piece vanish.
    fn hints(&self, piece: &Piece) -> impl Iterator<Item = Base> {
        let (head, rest) = piece.accesses.split_at(piece.accesses.len().min(HINT_REACH));
        let ends = head.iter().chain(rest.iter().rev().take(HINT_REACH));
        ends.filter_map(|&access| self.copy_hint(piece.vreg, access))
    }

    fn copy_hint(&self, vreg: VReg, access: AccessId) -> Option<Base> {
        let access = Some(self.problem.access(access)).filter(|access| access.by == Accessor::Copy)?;
        let (destination, source) = self.problem.instr(access.index).as_copy()?;
        let is_own = |operand: &RegOperand| operand.reg == Reg::Virtual(vreg);
        let (own, other) = if is_own(destination) { (destination, source) } else { (source, destination) };
        let other_base = match other.reg {
            Reg::Virtual(other) => self.latest_base[other.0 as usize]?.0,
            Reg::Physical(other) if other.file() == self.problem.file() => other.index() as i32,
            _ => return None,
        };
        Some(Base(other_base + other.sub.first() as i32 - own.sub.first() as i32))
    }

    /// The register whose holders are cheapest to evict for the piece, and those holders.
    ///
    /// `cost` prices a holder, or gives `None` if it may not be evicted. A register costs as much as its dearest
    /// holder.
    pub(super) fn find_eviction(&self, id: PieceId, cost: impl Fn(&Piece) -> Option<f32>) -> Option<(Base, PieceList)> {
        let piece = &self.pieces[id];
        let mut best: Option<(f32, Base)> = None;
        for base in self.candidates(piece.vreg, piece.parts, self.usable(id)) {
            let is_cheaper = |price: &f32| best.is_none_or(|(best, _)| *price < best);
            let add =
                |worst: f32, holder: Option<PieceId>| Some(worst.max(cost(&self.pieces[holder?])?)).filter(is_cheaper);
            best = self.holders(id, base).try_fold(f32::MIN, add).map(|price| (price, base)).or(best);
        }
        let (_, base) = best?;
        let mut victims: PieceList = self.holders(id, base).flatten().collect();
        victims.sort_unstable();
        victims.dedup();
        Some((base, victims))
    }

    fn holders(&self, id: PieceId, base: Base) -> impl Iterator<Item = Option<PieceId>> {
        self.pieces.segments(id).iter().flat_map(move |segment| {
            let timelines = each_part(segment.parts).map(move |part| self.matrix.holders(base.unit(part)));
            timelines.flat_map(|timeline| timeline.overlapping(segment.start, segment.end)).map(|entry| entry.holder)
        })
    }

    /// Adds local pieces for `accesses`, cut at block boundaries, at barriers, and wherever `cut` says.
    pub(super) fn split_locally(
        &mut self,
        vreg: VReg,
        accesses: &[AccessId],
        cut: impl Fn(AccessId, AccessId) -> bool,
        pieces: &mut PieceList,
    ) {
        let problem = self.problem;
        let stay_together = |&earlier: &AccessId, &later: &AccessId| {
            let (from, to) = (problem.access(earlier).index, problem.access(later).index);
            !cut(earlier, later)
                && problem.numbering.position(from) == problem.numbering.position(to)
                && !problem.has_barrier(from, to)
        };
        let is_constant = problem.constants(vreg).is_some();
        for run in accesses.chunk_by(stay_together) {
            // A constant is computed again for each read, so a piece with no read is left out, and its move with it.
            if !is_constant || run.iter().any(|&access| problem.access(access).reads != 0) {
                pieces.push(self.pieces.add_local(problem, vreg, run));
            }
        }
    }

    pub(super) fn out_of_registers(&self, id: PieceId) -> Error {
        let instr = self.problem.instr(self.problem.access(self.pieces[id].accesses[0]).index);
        Error::OutOfRegisters { file: self.problem.file(), site: query::site(self.problem.function, instr) }
    }
}

/// Whether `piece`, which must get a register, may take that of `holder`, which must too. Only a wider one may, as
/// it has fewer places to go; so they cannot take turns for ever.
pub(super) fn outranks(piece: &Piece, holder: &Piece) -> bool {
    piece.scope == Scope::Minimal && holder.parts.count_ones() < piece.parts.count_ones()
}
