//! Instructions that move whole dwords: single lanes, swaps, and registers indexed by M0.

use std::num::NonZeroU64;

use lanefuzz_isa::{Form, Inst, Op, Reg, RegFile, Src};

use crate::lanes::{HALF, first_lane};
use crate::memory::Memories;
use crate::shortcut::{Lookup, Shortcut};
use crate::simd::{best_handler, vector_quick};
use crate::source::{Slot, Source};
use crate::step::{Action, Builder, Built, Handler, Step};
use crate::trap::{Demand, Executed, Trap, Unsupported};
use crate::value::{Wide, Word};
use crate::wave::Wave;

/// A decoded instruction of this kind.
#[derive(Clone, Debug)]
pub(crate) enum Move {
    Copy {
        to: Slot,
        from: Slot,
    },
    /// With no `lane`, reads the first active one.
    ReadLane {
        to: Reg,
        from: Source,
        lane: Option<Source>,
    },
    WriteLane {
        to: Slot,
        from: Source,
        lane: Source,
    },
    /// M0 is added to each end that is marked.
    Indexed {
        to: (Reg, bool),
        from: (Src, bool),
        /// How many VGPRs the processor has.
        vgprs: u32,
    },
}

pub(crate) fn build(builder: Builder, inst: &Inst) -> Option<Built> {
    let source = |position: usize| Source::of(inst.src[position], 0);
    let vgprs = builder.target.processor.vgpr_count();
    let indexed = |to: Reg, indexes_to, indexes_from| Move::Indexed {
        to: (to, indexes_to),
        from: (inst.src[0], indexes_from),
        vgprs,
    };
    let is_plain = !inst.opcode.form.has_any(Form::DPP | Form::SDWA) && inst.neg | inst.abs == 0;
    let (handler, action): (Handler, _) = match (inst.op(), inst.dst?) {
        (Op::V_READLANE_B32, to) => (read_lane, Move::ReadLane { to, from: source(0), lane: Some(source(1)) }),
        (Op::V_READFIRSTLANE_B32, to) => (read_lane, Move::ReadLane { to, from: source(0), lane: None }),
        (Op::V_WRITELANE_B32, to) => {
            (write_lane, Move::WriteLane { to: Slot::of(to), from: source(0), lane: source(1) })
        }
        (Op::V_SWAP_B32, to) => return Some(Ok(swap(builder, Slot::of(to), Slot::of(inst.dst2?)))),
        (Op::V_MOVRELS_B32 | Op::V_MOVRELD_B32 | Op::V_MOVRELSD_B32, _) if !is_plain => {
            return Some(Err(Unsupported("a modifier on an indexed move")));
        }
        (Op::S_MOVRELS_B32 | Op::S_MOVRELS_B64 | Op::V_MOVRELS_B32, to) => (move_indexed, indexed(to, false, true)),
        (Op::S_MOVRELD_B32 | Op::S_MOVRELD_B64 | Op::V_MOVRELD_B32, to) => (move_indexed, indexed(to, true, false)),
        (Op::V_MOVRELSD_B32, to) => (move_indexed, indexed(to, true, true)),
        (Op::V_ACCVGPR_READ_B32 | Op::V_ACCVGPR_WRITE_B32 | Op::V_ACCVGPR_MOV_B32, to) => {
            let Source::Vector(from) = source(0) else { return None };
            return Some(Ok(copy(builder, Slot::of(to), from)));
        }
        _ => return None,
    };
    let [to, from, lane] = [Source::of(inst.dst?.into(), 0), source(0), source(1)].map(Lookup::single);
    let shortcut = Shortcut::new(to, [from, lane]).writing([inst.dst.filter(|reg| reg.is_scalar()), None], false);
    let quick = match action {
        Move::ReadLane { to, .. } if to.overlaps(Reg::EXEC) => None,
        Move::ReadLane { lane: None, .. } => vector_quick!(builder, |step, wave, memories| {
            NonZeroU64::new(wave.quick_exec).and_then(|exec| read_defined::<HALVES>(step, wave, exec.trailing_zeros()))
        }),
        Move::ReadLane { .. } => vector_quick!(builder, |step, wave, memories| {
            step.shortcut.operands[1].uniform(wave, 1).and_then(|[lane, _]| read_defined::<HALVES>(step, wave, lane))
        }),
        Move::WriteLane { .. } => vector_quick!(builder, |step, wave, memories| write_defined::<HALVES>(step, wave)),
        _ => None,
    };
    Some(Ok(builder.step(handler, Action::Move(action)).with_quick(quick, shortcut)))
}

/// Copies the active lanes.
pub(crate) fn copy(builder: Builder, to: Slot, from: Slot) -> Step {
    builder.step(best_handler!(builder.simd, copy_active), Action::Move(Move::Copy { to, from }))
}

fn swap(builder: Builder, one: Slot, other: Slot) -> Step {
    builder.sequence(
        [(Slot::TEMPORARY, one), (one, other), (other, Slot::TEMPORARY)].map(|(to, from)| copy(builder, to, from)),
    )
}

#[inline(always)]
fn copy_active(step: &Step, wave: &mut Wave, _: &mut Memories<'_>) -> Executed {
    let Action::Move(Move::Copy { to, from }) = *step.action else { unreachable!() };
    wave.copy_slot(to, from, wave.active()?);
    Ok(())
}

#[inline(always)]
fn select_lane(wave: &Wave, lane: Source) -> Executed<usize> {
    Ok(lane.demand(wave, Demand::Index, wave.size().lanes() - 1)? as usize)
}

#[inline(always)]
fn read_defined<const HALVES: usize>(step: &Step, wave: &mut Wave, lane: u32) -> Option<()> {
    let ([vector], lane) = (step.shortcut.operands[0].vectors(wave)?, lane as usize % (HALVES * HALF));
    let bits = (vector.tainted() >> lane & 1 == 0).then_some(vector.bits()[lane])?;
    wave.scalars.define(step.shortcut.scalar_results[0], 1, [bits, 0]);
    Some(())
}

#[inline(always)]
fn write_defined<const HALVES: usize>(step: &Step, wave: &mut Wave) -> Option<()> {
    let ([bits, _], [lane, _]) =
        (step.shortcut.operands[0].uniform(wave, 1)?, step.shortcut.operands[1].uniform(wave, 1)?);
    step.shortcut.result.vectors_mut(wave, 1)?[0].set_lane(lane as usize % (HALVES * HALF), Word::defined(bits));
    Some(())
}

fn read_lane(step: &Step, wave: &mut Wave, _: &mut Memories<'_>) -> Executed {
    let Action::Move(Move::ReadLane { to, from, lane }) = *step.action else { unreachable!() };
    let lane = match lane {
        Some(lane) => select_lane(wave, lane)?,
        None => first_lane(wave.active()?),
    };
    match from.lane(wave, lane) {
        word @ Word { undefined: 0, .. } => wave.set_scalar(to, word),
        word => wave.set_scalar_from(to, word, from.origin(wave)),
    }
    Ok(())
}

fn write_lane(step: &Step, wave: &mut Wave, _: &mut Memories<'_>) -> Executed {
    let Action::Move(Move::WriteLane { to, from, lane }) = *step.action else { unreachable!() };
    let (lane, word) = (select_lane(wave, lane)?, from.uniform(wave));
    wave.at_mut(to).set_lane(lane, word);
    if word.undefined != 0 {
        let origin = from.origin(wave);
        wave.at_mut(to).set_origin(origin);
    }
    Ok(())
}

fn move_indexed(step: &Step, wave: &mut Wave, _: &mut Memories<'_>) -> Executed {
    let Action::Move(Move::Indexed { to: (to, indexes_to), from: (from, indexes_from), vgprs }) = *step.action else {
        unreachable!()
    };
    let lanes = if to.is_scalar() { 1 } else { wave.active()? };
    if lanes == 0 {
        return Ok(());
    }
    let index = wave.demand(Demand::Index, Reg::M0)? as u32;
    let to = if indexes_to { offset(to, index, vgprs)? } else { to };
    let constant = Wide::defined(from.constant().unwrap_or(0));
    match from.reg() {
        Some(from) => wave.copy(to, if indexes_from { offset(from, index, vgprs)? } else { from }, lanes),
        None if to.is_scalar() => wave.set_wide(to, constant),
        None => wave.vector_mut(to).fill(constant.low(), lanes),
    }
    Ok(())
}

/// A virtual register may be indexed as far as the widest tuple reaches.
fn offset(base: Reg, index: u32, vgprs: u32) -> Executed<Reg> {
    const WIDEST_TUPLE: u32 = 32;
    let end = match base.file() {
        RegFile::Vector if base.index() < vgprs => vgprs,
        RegFile::Vector => base.index() + WIDEST_TUPLE,
        file if base.index() >= file.physical_count() => base.index() + WIDEST_TUPLE,
        RegFile::Scalar => Reg::VCC.end(),
        file => file.physical_count(),
    };
    // Compilers fold a negative constant into M0, so the sum wraps.
    let first = base.index().wrapping_add(index);
    if first.saturating_add(base.dwords()) > end {
        return Err(Box::new(Trap::RegisterIndex { base, index }));
    }
    Ok(Reg::new(base.file(), first, base.dwords()))
}
