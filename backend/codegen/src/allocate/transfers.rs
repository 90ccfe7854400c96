//! Lists the stores, reloads and copies that join the pieces of each split register.
//!
//! Splitting is done blind to what is placed later, so many gaps between pieces turn out to have a register free after
//! all. Such a gap is *bridged*: the value stays where it was, or moves by copies, and the reload goes.

use super::assignment::Assignment;
use super::matrix::{Entry, Extent};
use super::piece::{Base, PieceId};
use super::problem::{Problem, WIDEST_SPILL};
use crate::analysis::intervals::{Parts, Segment, each_part, part_range};
use crate::analysis::numbering::{InstrIndex, Point};
use crate::registers;
use lanefuzz_isa::Reg;
use lanefuzz_mir::{Operand, VReg};

/// A place in a spill slot, before slots are shared.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Slot {
    pub(super) number: u32,
    /// In dwords.
    pub(super) offset: u32,
}

#[derive(Clone, Copy)]
pub(super) enum Move {
    Store(Reg, Slot),
    Reload(Reg, Slot),
    Copy { to: Reg, from: Reg },
    Constant(Reg, Operand),
}

/// A move and its place: after an instruction for a store, and before one for the others.
#[derive(Clone, Copy)]
pub(super) struct Transfer {
    pub(super) point: Point,
    pub(super) action: Move,
}

#[derive(Default)]
pub(super) struct Transfers {
    pub(super) list: Vec<Transfer>,
    /// The width of each slot, in registers.
    pub(super) slot_dwords: Vec<u32>,
}

/// The transfers of the whole function, in order.
pub(super) fn collect(assignment: &mut Assignment<'_>, bridge_gaps: bool) -> Transfers {
    let placed = (0..).map(PieceId).zip(&assignment.pieces.all).filter(|(_, piece)| piece.base.is_some());
    let split = placed.filter(|(_, piece)| !piece.reloads.is_empty() || !piece.stores.is_empty() || bridge_gaps);
    let mut pieces: Vec<(VReg, PieceId)> = split.map(|(id, piece)| (piece.vreg, id)).collect();
    pieces.sort_unstable();
    let mut transfers = Transfers::default();
    for siblings in pieces.chunk_by(|left, right| left.0 == right.0) {
        let (vreg, ids) = (siblings[0].0, siblings.iter().map(|&(_, id)| id));
        if ids.clone().all(|id| assignment.pieces[id].reloads.is_empty()) {
            continue;
        }
        if let Some(constants) = assignment.problem.constants(vreg) {
            ids.for_each(|id| transfers.rematerialize(assignment, id, &constants));
            continue;
        }
        if bridge_gaps {
            transfers.bridge_all(assignment, ids.clone());
        }
        transfers.spill(assignment, vreg, ids);
    }
    transfers.list.sort_by_key(|transfer| transfer.point);
    transfers
}

/// A stretch of one block between two pieces, during which `parts` would be only in their slots.
#[derive(Clone, Copy)]
struct Gap {
    parts: Parts,
    since: Point,
    /// The instruction that they would be reloaded for.
    until: InstrIndex,
    /// From where the later piece holds their registers. That is ahead of `until` if its reload has a lead.
    held: Point,
}

impl Gap {
    fn conflict(&self, assignment: &Assignment<'_>, base: Base, start: Point, end: Point) -> Option<Extent> {
        each_part(self.parts)
            .filter_map(|part| assignment.matrix.extent(base.unit(part), start, end))
            .reduce(Extent::union)
    }

    fn hold(&self, assignment: &mut Assignment<'_>, base: Base, start: Point, end: Point) {
        for part in each_part(self.parts).filter(|_| start < end) {
            assignment.matrix.insert(base.unit(part), Entry { start, end, holder: None });
        }
    }

    fn admits_copy_before(&self, assignment: &Assignment<'_>, index: InstrIndex) -> bool {
        let problem = assignment.problem;
        index >= problem.window(problem.numbering.position(self.until)).first
    }
}

fn base_of(assignment: &Assignment<'_>, id: PieceId) -> Base {
    assignment.pieces[id].base.expect("the piece has a register")
}

impl Transfers {
    fn rematerialize(&mut self, assignment: &Assignment<'_>, id: PieceId, constants: &[Operand]) {
        for &(index, parts) in &assignment.pieces[id].reloads {
            for part in each_part(parts) {
                let reg = Reg::new(assignment.problem.file(), base_of(assignment, id).unit(part), 1);
                self.list
                    .push(Transfer { point: index.before(), action: Move::Constant(reg, constants[part as usize]) });
            }
        }
    }

    fn bridge_all(&mut self, assignment: &mut Assignment<'_>, siblings: impl Iterator<Item = PieceId> + Clone) {
        let filled = |id| {
            // A register that is held ahead of a reload has no value yet.
            let reloaded = assignment.pieces[id].reloads.iter().map(|&(index, _)| index.before()).min();
            assignment.pieces.segments(id).iter().map(move |&segment| {
                let start = reloaded
                    .filter(|&point| point < segment.end)
                    .map_or(segment.start, |point| point.max(segment.start));
                (Segment { start, ..segment }, id)
            })
        };
        let mut segments: Vec<(Segment, PieceId)> = siblings.clone().flat_map(filled).collect();
        segments.sort_unstable_by_key(|&(segment, id)| (segment.end, id));
        for id in siblings {
            let mut reloads = std::mem::take(&mut assignment.pieces[id].reloads);
            reloads.retain(|&mut (index, parts)| {
                let entry = assignment.problem.numbering.block_of(index).entry();
                let earlier =
                    segments[..segments.partition_point(|(segment, _)| segment.end <= index.before())].iter().rev();
                let previous = earlier
                    .take_while(|(segment, _)| segment.end > entry)
                    .find(|(segment, _)| segment.parts & parts != 0);
                !previous.is_some_and(|&(segment, holder)| {
                    let bases = [holder, id].map(|id| base_of(assignment, id));
                    let first = assignment.pieces.segments(id)[0];
                    let is_led =
                        first.start < index.before() && index.before() < first.end && parts & !first.parts == 0;
                    let held = if is_led { first.start.max(segment.end) } else { index.before() };
                    let gap = Gap { parts, since: segment.end, until: index, held };
                    parts & !segment.parts == 0
                        && !assignment.problem.has_barrier(segment.end.index(), index)
                        && (self.bridge(assignment, &gap, bases) || self.detour(assignment, &gap, segment.start, bases))
                })
            });
            assignment.pieces[id].reloads = reloads;
        }
    }

    /// Tries to keep the value at `from` for a while, and then at `to`.
    fn bridge(&mut self, assignment: &mut Assignment<'_>, gap: &Gap, [from, to]: [Base; 2]) -> bool {
        let Gap { parts, since, until, held } = *gap;
        let occupied = if since < held { gap.conflict(assignment, to, since, held) } else { None };
        if from == to {
            if occupied.is_none() {
                gap.hold(assignment, from, since, held);
            }
            return occupied.is_none();
        }
        let taken_back = gap.conflict(assignment, from, since, until.early());
        let latest = taken_back.map_or(until, |extent| Point(extent.first.0.saturating_sub(1)).index());
        let earliest = occupied.map_or(since, |extent| extent.last.max(since));
        let overlap = each_part(parts).any(|part| each_part(parts).any(|other| from.unit(part) == to.unit(other)));
        if overlap || latest.before() < earliest || !gap.admits_copy_before(assignment, latest) {
            return false;
        }
        gap.hold(assignment, from, since, latest.early());
        self.copy(assignment, gap, latest, [from, to]);
        gap.hold(assignment, to, latest.before(), held);
        true
    }

    /// Tries to keep one part in a third register. It has been at `from` since `arrived`.
    fn detour(&mut self, assignment: &mut Assignment<'_>, gap: &Gap, arrived: Point, [from, to]: [Base; 2]) -> bool {
        let (problem, last) = (assignment.problem, gap.since.index());
        // It leaves before its last reader, which may overwrite it, unless it was only just written or reloaded.
        let leaves = if gap.since == last.result() && arrived < last.before() { last } else { last.next() };
        let can_leave = leaves < gap.until
            && gap.admits_copy_before(assignment, leaves)
            && (leaves == last || gap.conflict(assignment, from, gap.since, leaves.early()).is_none());
        if gap.parts.count_ones() > 1 || !can_leave {
            return false;
        }
        // A callee-saved register that is not saved yet would cost as much as the spill.
        let is_paid_for = |&&unit: &&u32| {
            !problem.context.registers.callee_saved.overlaps(Reg::new(problem.file(), unit, 1))
                || !assignment.matrix.holders(unit).is_empty()
        };
        let source = from.unit(gap.parts.trailing_zeros());
        let is_free =
            |&&unit: &&u32| unit != source && assignment.matrix.is_free(unit, leaves.before(), gap.until.early());
        let Some(&unit) = problem.order.iter().filter(is_free).find(is_paid_for) else { return false };
        let via = Base(unit as i32 - gap.parts.trailing_zeros() as i32);
        gap.hold(assignment, from, gap.since, leaves.early());
        self.copy(assignment, gap, leaves, [from, via]);
        gap.hold(assignment, via, leaves.before(), gap.until.early());
        self.copy(assignment, gap, gap.until, [via, to]);
        true
    }

    /// The source must be held past the copy's point, so that no other move there overwrites it first.
    fn copy(&mut self, assignment: &Assignment<'_>, gap: &Gap, before: InstrIndex, bases: [Base; 2]) {
        for part in each_part(gap.parts) {
            let [from, to] = bases.map(|base| Reg::new(assignment.problem.file(), base.unit(part), 1));
            self.list.push(Transfer { point: before.before(), action: Move::Copy { to, from } });
        }
    }

    /// Cuts the register's parts into slots, and adds its stores and reloads. A slot ends wherever one of those starts or
    /// ends, unless spills are wide. Then it has the parts that one instruction can move, and a move may reach only some.
    fn spill(&mut self, assignment: &Assignment<'_>, vreg: VReg, siblings: impl Iterator<Item = PieceId> + Clone) {
        let (problem, pieces) = (assignment.problem, &assignment.pieces);
        let reloaded = siblings.clone().flat_map(|id| &pieces[id].reloads).fold(0, |all, &(_, parts)| all | parts);
        let moved = siblings.clone().flat_map(|id| pieces[id].reloads.iter().chain(&pieces[id].stores));
        let cuts = match problem.spills_wide() {
            true => {
                reloaded ^ reloaded << 1
                    | (0..Parts::BITS).step_by(WIDEST_SPILL as usize).fold(0, |cuts, part| cuts | 1 << part)
            }
            false => moved.fold(0, |cuts, &(_, parts)| cuts | (parts ^ parts << 1)),
        };
        let mut remaining = reloaded;
        while remaining != 0 {
            let first = remaining.trailing_zeros();
            let room = (1 + (cuts >> first >> 1).trailing_zeros()).min(problem.function[vreg].dwords() - first);
            let dwords = registers::widest_tuple(problem.context.target.processor, problem.file(), first, room);
            let in_slot = part_range(first, dwords);
            remaining &= !in_slot;
            let number = self.slot_dwords.len() as u32;
            self.slot_dwords.push(dwords);

            for id in siblings.clone() {
                let places = |parts: Parts| {
                    tuples(problem, parts & in_slot).map(move |(part, dwords)| {
                        let reg = Reg::new(problem.file(), base_of(assignment, id).unit(part), dwords);
                        (reg, Slot { number, offset: part - first })
                    })
                };
                for &(index, parts) in &pieces[id].stores {
                    self.list.extend(
                        places(parts)
                            .map(|(reg, slot)| Transfer { point: index.after(), action: Move::Store(reg, slot) }),
                    );
                }
                for &(index, parts) in &pieces[id].reloads {
                    self.list.extend(
                        places(parts)
                            .map(|(reg, slot)| Transfer { point: index.before(), action: Move::Reload(reg, slot) }),
                    );
                }
            }
        }
    }
}

/// The first part and the width of each of the fewest tuples that make up `parts`.
fn tuples(problem: &Problem<'_>, mut parts: Parts) -> impl Iterator<Item = (u32, u32)> {
    std::iter::from_fn(move || {
        let first = each_part(parts).next()?;
        let run = (parts >> first).trailing_ones();
        let dwords = registers::widest_tuple(problem.context.target.processor, problem.file(), first, run);
        parts &= !part_range(first, dwords);
        Some((first, dwords))
    })
}
