//! The ways in which the second instruction of a hazard depends on the first. Each gives the register that they share.

use lanefuzz_isa::{Reg, RegFile};

use crate::program::{Class, Footprint, Scalars, Span, Traits, first_scalar, scalars};

fn first_of(shared: Scalars) -> Option<Reg> {
    (shared != 0).then(|| first_scalar(shared))
}

fn meeting(ones: &[Span], others: impl Iterator<Item = Span> + Clone) -> Option<Reg> {
    ones.iter().find_map(|one| others.clone().find_map(|other| one.meets(other)))
}

pub(super) fn sgpr_read(first: &Footprint, second: &Footprint) -> Option<Reg> {
    first_of(first.scalar_writes & second.scalar_reads)
}

pub(super) fn sgpr_read_not_as_carry(first: &Footprint, second: &Footprint) -> Option<Reg> {
    let carry = if second.traits.contains(Traits::CARRY_IN) { second.mask.map_or(0, scalars) } else { 0 };
    first_of(first.scalar_writes & second.scalar_reads & !carry)
}

pub(super) fn lane_select(first: &Footprint, second: &Footprint) -> Option<Reg> {
    let Class::Lane { select: Some(index) } = second.class else { return None };
    first_of(first.scalar_writes & scalars(Reg::sgpr(index.into())))
}

pub(super) fn vcc(first: &Footprint, _: &Footprint) -> Option<Reg> {
    first_of(first.scalar_writes & scalars(Reg::VCC))
}

pub(super) fn exec(first: &Footprint, _: &Footprint) -> Option<Reg> {
    first_of(first.scalar_writes & scalars(Reg::EXEC))
}

pub(super) fn vcc_or_exec(first: &Footprint, second: &Footprint) -> Option<Reg> {
    vcc(first, second).or_else(|| exec(first, second))
}

pub(super) fn m0(_: &Footprint, _: &Footprint) -> Option<Reg> {
    Some(Reg::M0)
}

/// MODE stands for every hardware register here.
pub(super) fn hardware_register(first: &Footprint, second: &Footprint) -> Option<Reg> {
    (first.hardware_register == second.hardware_register).then_some(Reg::MODE)
}

/// For a rule that needs no shared register. It names the first one's result.
pub(super) fn any(first: &Footprint, _: &Footprint) -> Option<Reg> {
    first.vector_writes[0].whole()
}

pub(super) fn result_read(first: &Footprint, second: &Footprint) -> Option<Reg> {
    meeting(&first.vector_writes, second.vector_reads.into_iter())
}

pub(super) fn vgpr_result_read(first: &Footprint, second: &Footprint) -> Option<Reg> {
    result_read(first, second).filter(|reg| reg.file() == RegFile::Vector)
}

pub(super) fn result_read_as_addend(first: &Footprint, second: &Footprint) -> Option<Reg> {
    first.vector_writes[0].meets(second.addend())
}

pub(super) fn result_read_not_as_addend(first: &Footprint, second: &Footprint) -> Option<Reg> {
    let others =
        second.vector_reads.into_iter().enumerate().filter(|&(slot, _)| Some(slot as u8) != second.addend_slot);
    meeting(&first.vector_writes, others.map(|(_, span)| span))
}

pub(super) fn result_overwritten(first: &Footprint, second: &Footprint) -> Option<Reg> {
    meeting(&first.vector_writes, second.vector_writes.into_iter())
}

pub(super) fn addend_overwritten(first: &Footprint, second: &Footprint) -> Option<Reg> {
    meeting(&[first.addend()], second.vector_writes.into_iter())
}

pub(super) fn data_overwritten(first: &Footprint, second: &Footprint) -> Option<Reg> {
    meeting(&[first.data()], second.vector_writes.into_iter())
}

pub(super) fn dot_result_used(first: &Footprint, second: &Footprint) -> Option<Reg> {
    if first.op == second.op {
        return result_read_not_as_addend(first, second);
    }
    result_read(first, second).or_else(|| result_overwritten(first, second))
}

/// The second reads the result of the first, or overwrites one of its sources.
pub(super) fn result_read_or_source_overwritten(first: &Footprint, second: &Footprint) -> Option<Reg> {
    result_read(first, second).or_else(|| meeting(&first.vector_reads, second.vector_writes.into_iter()))
}

/// The second reads or overwrites the result of a WMMA, or overwrites one of its factors.
pub(super) fn wmma_disturbed(first: &Footprint, second: &Footprint) -> Option<Reg> {
    let factor = || meeting(&first.vector_reads[..2], second.vector_writes.into_iter());
    result_read(first, second).or_else(|| result_overwritten(first, second)).or_else(factor)
}
