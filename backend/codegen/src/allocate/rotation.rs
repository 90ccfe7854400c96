//! Gives short ranges their registers in turn.
//!
//! A register that is written right after its last read ties the two instructions together, and the scheduler can
//! then do nothing about a reload's latency. So a short range takes the register that has been idle for longest, or that of
//! an operand which dies where it starts, since its instruction waits for that anyway. Where vector registers run out,
//! a few are kept as a *pool* for reloads, of which that many can be on their way at once.

use super::assignment::Assignment;
use super::piece::{Base, PieceId, Scope};
use super::problem::Problem;
use crate::analysis::intervals::each_part;
use crate::analysis::numbering::InstrIndex;
use lanefuzz_isa::{Reg, RegFile, RegSet};

/// A register that has been idle for this many instructions is as good as any.
const LONG_REST: u32 = 128;
/// The pool has one of this many registers.
const POOL_SHARE: usize = 8;
/// A piece of more instructions than this would keep the reloads around it out of the pool.
const LONGEST_IN_POOL: u32 = 32;

/// A longer piece that starts with a reload holds its register this many instructions early, so that the load can go up.
const RELOAD_LEAD: u32 = 32;

/// The registers to keep for reloads.
pub(super) fn pool(problem: &Problem<'_>) -> RegSet {
    let size = problem.order.len() / POOL_SHARE;
    // Those that calls destroy are of least use to long ranges.
    let volatile = problem.allocatable - problem.context.registers.callee_saved;
    let candidates: Vec<Reg> = volatile.in_file(problem.file()).collect();
    candidates.into_iter().rev().take(size).collect()
}

/// How many registers of a file a kernel can use before fewer of its waves fit on a SIMD.
fn registers_at_no_cost(problem: &Problem<'_>) -> u32 {
    match (problem.file(), problem.context.processor().is_gcn()) {
        (RegFile::Scalar, _) => 64,
        (_, true) => 24,
        (_, false) => 64 / problem.context.mask_dwords(),
    }
}

impl Assignment<'_> {
    pub(super) fn may_use_pool(&self, id: PieceId) -> bool {
        let piece = &self.pieces[id];
        piece.scope == Scope::Minimal || !piece.reloads.is_empty() && self.pieces.length(id) <= 4 * LONGEST_IN_POOL
    }

    /// Without a lead, a long piece takes the register that another has only just left, and the wave waits for each such
    /// reload in turn. If no register is free that early, the piece is split into ones that use the pool.
    pub(super) fn lead_reload(&mut self, id: PieceId) {
        if self.pool.is_empty()
            || self.pieces[id].scope != Scope::Local
            || self.pieces[id].reloads.is_empty()
            || self.may_use_pool(id)
        {
            return;
        }
        let start = self.pieces.start(id).index();
        let first = self.problem.window(self.problem.numbering.position(start)).first;
        let early = InstrIndex(start.0.saturating_sub(RELOAD_LEAD)).max(first).min(start);
        self.pieces.start_earlier(id, early.before());
    }

    /// Of the `free` places for a piece, which are in allocation order, the one that has been idle for longest. Pieces are
    /// not always placed in the order of time, so a later holder counts too.
    pub(super) fn most_rested(&self, id: PieceId, mut free: impl Iterator<Item = Base>) -> Option<Base> {
        let (parts, start) = (self.pieces[id].parts, self.pieces.start(id));
        let rest = |base: Base| {
            let idle = |part| self.matrix.holders(base.unit(part)).idle_around(start).unwrap_or(LONG_REST);
            each_part(parts).map(idle).fold(LONG_REST, u32::min)
        };
        let mut best = free.next().map(|first| (rest(first), first))?;
        while best.0 < LONG_REST
            && let Some(base) = free.next()
        {
            if each_part(parts).all(|part| self.is_paid_for(base.unit(part))) && rest(base) > best.0 {
                best = (rest(base), base);
            }
        }
        Some(best.1)
    }

    /// Whether using the register adds no save to the prologue, and takes no wave from the SIMD.
    fn is_paid_for(&self, unit: u32) -> bool {
        let (problem, reg) = (self.problem, Reg::new(self.problem.file(), unit, 1));
        let must_be_saved = !problem.function.is_kernel() && problem.context.registers.callee_saved.overlaps(reg);
        !self.matrix.holders(unit).is_empty()
            || self.pool.overlaps(reg)
            || !must_be_saved && unit < registers_at_no_cost(problem)
    }
}
