//! Register allocation, in rounds: SGPRs, then whole-wave registers, then VGPRs and AGPRs.
//!
//! Needs: no PHIs, tied operands in one register, and exact defs (see [`coalesce`]).
//! Leaves: no virtual register of the round; spill pseudos and their slots in place of what did not fit.
//! Invariant: no vector spill, reload or copy lands above a block's EXEC restore, or on an edge.
//!
//! `docs/backend.md` has the design note.

mod assignment;
pub(crate) mod check;
pub(crate) mod coalesce;
mod greedy;
mod matrix;
mod piece;
mod problem;
mod region;
mod rewrite;
mod rotation;
mod scan;
mod slots;
mod transfers;
pub(crate) mod usage;

use crate::analysis::cfg::Cfg;
use crate::analysis::numbering::{self, Numbering};
use crate::context::Context;
use crate::round::Round;
use crate::{Allocator, Error, SgprSpill, Splitting, frame, query};
use assignment::Assignment;
use lanefuzz_isa::{RegFile, RegSet};
use lanefuzz_mir::{Function, ObjectKind};
use problem::Problem;
use rewrite::{Rewriter, VirtualMap};

/// Whole-wave values and SGPR spill lanes may each take one VGPR in this many.
const WHOLE_WAVE_SHARE: usize = 4;
/// Whole-wave values may always take this many, which is what one instruction can need.
const FEWEST_WHOLE_WAVE: usize = 4;

pub(crate) fn allocate_sgprs(function: &mut Function, context: &mut Context) -> Result<(), Error> {
    crate::finish::branches::reserve_pair(function, context);
    run_round(function, context, Round::Sgpr, context.registers.allocatable).map(drop)
}

/// Gives whole-wave values registers that nothing else in the function uses, because writing one writes the
/// inactive lanes, where a value of the other side of a branch may live.
pub(crate) fn allocate_whole_wave(function: &mut Function, context: &mut Context) -> Result<(), Error> {
    if !function.vregs.iter().any(|vreg| vreg.whole_wave) {
        return Ok(());
    }
    let (all, mentioned) = (context.registers.allocatable, query::mentioned(function));
    let share = (all.in_file(RegFile::Vector).count() / WHOLE_WAVE_SHARE).max(FEWEST_WHOLE_WAVE);
    let mut candidates: Vec<_> = (all - mentioned).in_file(RegFile::Vector).take(share).collect();
    // Failing those, argument registers serve: they hold a value only on its way into or out of a call.
    let arguments: Vec<_> = (all & mentioned).in_file(RegFile::Vector).collect();
    candidates.extend(arguments.into_iter().rev().take(FEWEST_WHOLE_WAVE.saturating_sub(candidates.len())));
    let taken = run_round(function, context, Round::WholeWave, candidates.into_iter().collect())?;
    function.info.whole_wave_regs.extend(taken.iter());
    context.registers.allocatable = context.registers.allocatable - taken;
    Ok(())
}

/// The last rounds, after which the function has no virtual register.
pub(crate) fn allocate_vectors(function: &mut Function, context: &mut Context) -> Result<(), Error> {
    let mentioned = query::mentioned(function);
    frame::reserve_vgpr_for_agpr_copies(function, context, mentioned);
    let allocatable = context.registers.allocatable - lanes_to_set_aside(function, context, mentioned);
    run_round(function, context, Round::Vgpr, allocatable)?;
    run_round(function, context, Round::Agpr, allocatable)?;
    function.vregs = Vec::new();
    function.live_ins.iter_mut().for_each(|(_, vreg)| *vreg = None);
    Ok(())
}

/// The VGPRs to keep unused, so that SGPR spills find lanes afterwards.
fn lanes_to_set_aside(function: &Function, context: &Context, mentioned: RegSet) -> RegSet {
    if context.strategy.sgpr_spill == SgprSpill::Memory {
        return RegSet::EMPTY;
    }
    let slots = function.frame.objects.iter().filter(|object| object.kind == ObjectKind::SgprSpillSlot);
    let saved = (mentioned & context.registers.callee_saved).in_file(RegFile::Scalar).count() as u32;
    let wanted = (slots.map(|slot| slot.size / 4).sum::<u32>() + saved).div_ceil(context.target.wave.lanes());
    let share = context.registers.allocatable.in_file(RegFile::Vector).count() / WHOLE_WAVE_SHARE;
    let (unused, clobbered) = (context.registers.allocatable - mentioned, context.clobbered_in(function));
    let candidates: Vec<_> =
        (unused & clobbered).in_file(RegFile::Vector).chain((unused - clobbered).in_file(RegFile::Vector)).collect();
    candidates.into_iter().rev().take(share.min(wanted as usize)).collect()
}

/// Allocates the registers of one round among `allocatable`, and says which of those it used.
fn run_round(function: &mut Function, context: &Context, round: Round, allocatable: RegSet) -> Result<RegSet, Error> {
    if !function.vregs.iter().any(|vreg| Round::of(vreg) == round) {
        return Ok(RegSet::EMPTY);
    }
    let strategy = &context.strategy;
    let allocator = if round == Round::Sgpr { strategy.sgpr_allocator } else { strategy.vgpr_allocator };
    let cfg = Cfg::new(function);
    let numbering = Numbering::new(function, &cfg, &numbering::frequencies(function, &cfg));
    let (problem, matrix) = Problem::new(function, context, round, numbering, allocatable);
    let mut assignment = Assignment::new(&problem, matrix);
    match allocator {
        Allocator::Greedy => greedy::allocate(&mut assignment)?,
        Allocator::Fast | Allocator::SpillAll => scan::allocate(&mut assignment, allocator == Allocator::SpillAll)?,
    }
    // A plain copy would not move the inactive lanes of a whole-wave value.
    let bridge_gaps =
        allocator == Allocator::Greedy && strategy.splitting != Splitting::Off && round != Round::WholeWave;
    let mut transfers = transfers::collect(&mut assignment, bridge_gaps);
    let (map, used, numbering) = (VirtualMap::new(&assignment), assignment.matrix.given_out(), problem.numbering);

    let kind = if round == Round::Sgpr { ObjectKind::SgprSpillSlot } else { ObjectKind::SpillSlot };
    let objects = slots::color(&mut transfers, &numbering, &mut function.frame, kind, strategy.share_slots);
    if !objects.is_empty() {
        function.info.properties.set(if round == Round::Sgpr { "hasSpilledSGPRs" } else { "hasSpilledVGPRs" }, true);
    }
    Rewriter { context, round, allocatable, map, transfers: &transfers.list, objects: &objects }
        .run(function, &numbering);
    Ok(used)
}
