//! What the checks and the timing model need to know of an instruction, in a form that is quick to test.

use lanefuzz_isa::{
    AccessKind, Encoding, Feature, Form, Half, Inst, Op, Pattern, Reg, RegFile, Role, Target, Type, WaitCounts,
};

use super::traits::Traits;
use crate::checks::{LdsUse, Roles};

/// A set of the first 128 scalar registers. SCC stands at an index that no register with a value has.
pub(crate) type Scalars = u128;

const SCC_BIT: u32 = 125;

pub(crate) const fn scalars(reg: Reg) -> Scalars {
    match reg.index() {
        _ if !reg.is_scalar() => 0,
        index if index == Reg::SCC.index() => 1 << SCC_BIT,
        SCC_BIT => 0,
        index @ ..128 => ((1 << reg.dwords()) - 1) << index,
        _ => 0,
    }
}

pub(crate) fn first_scalar(set: Scalars) -> Reg {
    Reg::sgpr(set.trailing_zeros())
}

/// A run of vector registers, counted in halves, with the AGPRs after the VGPRs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Span {
    start: u16,
    end: u16,
}

impl Span {
    const FIRST_AGPR: u32 = RegFile::Vector.physical_count();
    pub(crate) const REGISTERS: usize = (Self::FIRST_AGPR + RegFile::Accumulator.physical_count()) as usize;

    pub(crate) fn of(reg: Reg) -> Self {
        let start = 2 * (reg.index() + if reg.file() == RegFile::Accumulator { Self::FIRST_AGPR } else { 0 }) as u16;
        match reg.half() {
            _ if reg.is_scalar() => Self::default(),
            Some(half) => Self { start: start + half as u16, end: start + half as u16 + 1 },
            None => Self { start, end: start + 2 * reg.dwords() as u16 },
        }
    }

    /// The first register that the two share.
    #[inline(always)]
    pub(crate) fn meets(self, other: Self) -> Option<Reg> {
        let first = self.start.max(other.start);
        (first < self.end.min(other.end)).then(|| Self::tuple(u32::from(first) / 2, 1))
    }

    fn tuple(first: u32, count: u32) -> Reg {
        first.checked_sub(Self::FIRST_AGPR).map_or(Reg::vgprs(first, count), |first| Reg::agprs(first, count))
    }

    /// The registers that it has a part of, if any.
    pub(crate) fn whole(self) -> Option<Reg> {
        let (first, count) = (u32::from(self.start) / 2, self.registers().len() as u32);
        (count > 0).then(|| Self::tuple(first, count))
    }

    pub(crate) fn registers(self) -> std::ops::Range<usize> {
        usize::from(self.start) / 2..usize::from(self.end).div_ceil(2).min(Self::REGISTERS)
    }
}

/// A summary of some registers. Two summaries share a bit if the registers overlap, and seldom otherwise.
pub(crate) fn filter(scalars: Scalars, vectors: &[Span]) -> u128 {
    // Code often pairs each VGPR with the AGPR of the same number.
    let bit = |register: usize| 1u64 << ((register + register / Span::FIRST_AGPR as usize * 32) % 64);
    let vectors = vectors.iter().flat_map(|span| span.registers()).fold(0, |filter, register| filter | bit(register));
    u128::from(scalars as u64 | (scalars >> 64) as u64) | u128::from(vectors) << 64
}

/// The counters, each of which is a queue of operations.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Counter {
    Load,
    Store,
    Lds,
    Scalar,
    /// Copies between global memory and LDS, which write no register.
    Async,
}

impl Counter {
    pub(crate) const COUNT: usize = 5;
    /// Those that [`WaitCounts`] has.
    pub(crate) const ALL: [Self; 4] = [Self::Load, Self::Store, Self::Lds, Self::Scalar];

    #[inline(always)]
    pub(crate) fn bit(self) -> u8 {
        1 << self as u8
    }

    #[inline(always)]
    pub(crate) fn of(self, counts: &WaitCounts) -> Option<u8> {
        [counts.load, counts.store, counts.lds, counts.scalar, None][self as usize]
    }

    /// How many of its operations an instruction of this class lets stay outstanding, if it waits for them.
    #[inline(always)]
    pub(crate) fn left_by(self, class: &Class) -> Option<u8> {
        match class {
            Class::Wait(counts) => self.of(counts),
            &Class::AsyncWait(count) if self == Self::Async => Some(count),
            _ => None,
        }
    }
}

/// The kinds of instruction that the checks tell apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Class {
    ScalarAlu,
    VectorAlu,
    /// `v_readlane`, `v_readfirstlane` or `v_writelane`, with the SGPR that selects the lane.
    Lane {
        select: Option<u8>,
    },
    /// Counts on each of these [`Counter`]s.
    Memory {
        counters: u8,
        is_vector: bool,
    },
    Wait(WaitCounts),
    /// `s_wait_asynccnt`.
    AsyncWait(u8),
    /// `s_wait_xcnt`.
    ReplayWait(u8),
    /// `s_waitcnt_depctr` or `s_wait_alu`.
    AluWait(u16),
    /// This many wait states.
    Nop(u8),
}

#[derive(Clone, Debug)]
#[repr(C)]
pub(crate) struct Footprint {
    /// The [`filter`] of everything that it reads or writes.
    pub(crate) filter: u128,
    pub(crate) class: Class,
    pub(crate) traits: Traits,
    pub(crate) roles: Roles,
    /// Without the EXEC that a vector instruction implies.
    pub(crate) scalar_reads: Scalars,
    pub(crate) scalar_writes: Scalars,
    /// The [`filter`] of what it writes.
    pub(crate) write_filter: u128,
    pub(crate) vector_writes: [Span; 2],
    pub(crate) vector_reads: [Span; 7],
    /// The SGPRs that a VALU reads as a lane mask.
    pub(crate) mask: Option<Reg>,
    pub(crate) has_literal: bool,
    pub(crate) op: Op,
    /// Which of `vector_reads` a matrix instruction or a dot product adds to.
    pub(crate) addend_slot: Option<u8>,
    /// How long an MFMA takes.
    pub(crate) passes: u8,
    /// The one that `s_getreg` or `s_setreg` names.
    pub(crate) hardware_register: u8,
    pub(crate) lds: Option<LdsUse>,
}

/// Where [`Footprint::vector_reads`] has the earlier value of the result.
const OLD: u8 = 6;

impl Footprint {
    /// Something that is no instruction, but reads or writes one register.
    pub(crate) fn of_register(reg: Reg, is_write: bool) -> Self {
        let mut footprint = Self::empty();
        if is_write {
            (footprint.scalar_writes, footprint.vector_writes[0]) = (scalars(reg), Span::of(reg));
        } else {
            (footprint.scalar_reads, footprint.vector_reads[0]) = (scalars(reg), Span::of(reg));
        }
        footprint.with_filters()
    }

    /// An instruction that only reads a few vector registers.
    pub(super) fn of_vector_reads(regs: impl Iterator<Item = Reg>) -> Self {
        let mut footprint = Self::empty();
        footprint.vector_reads.iter_mut().zip(regs).for_each(|(span, reg)| *span = Span::of(reg));
        footprint.with_filters()
    }

    pub(crate) fn empty() -> Self {
        Self {
            filter: 0,
            class: Class::Nop(1),
            traits: Traits::empty(),
            roles: Roles::default(),
            scalar_reads: 0,
            scalar_writes: 0,
            write_filter: 0,
            vector_writes: Default::default(),
            vector_reads: Default::default(),
            mask: None,
            has_literal: false,
            op: Op::S_NOP,
            addend_slot: None,
            passes: 0,
            hardware_register: 0,
            lds: None,
        }
    }

    pub(crate) fn new(inst: &Inst, target: Target) -> Self {
        let opcode = inst.opcode;
        let mut footprint = Self { class: class(inst, target), op: inst.op(), lds: LdsUse::of(inst), ..Self::empty() };
        for (position, src) in inst.src.iter().enumerate() {
            let role = Role::Src(position as u8);
            if let Some(reg) = src.reg() {
                footprint.scalar_reads |= scalars(reg);
                footprint.vector_reads[position] = span(inst, reg, role, 1 << position);
                footprint.mask =
                    footprint.mask.or((reg.is_scalar() && opcode.type_of(role) == Some(Type::Mask)).then_some(reg));
            }
            footprint.has_literal |= src.constant().is_some();
        }
        // A load into half of a register may follow a load into the other half with no wait.
        if let Some(old) = inst.old.filter(|_| opcode.access().is_none()) {
            footprint.vector_reads[usize::from(OLD)] = span(inst, old, Role::Old, Inst::DST_OP_SEL);
        }
        footprint.scalar_reads |= inst.old.map_or(0, scalars);
        let is_scalar = opcode.encoding().is_scalar_alu();
        for &reg in opcode.implicit_uses().iter().filter(|&&reg| is_scalar || reg != Reg::EXEC) {
            footprint.scalar_reads |=
                scalars(if reg.dwords() == 2 { reg.slice(0, target.wave.mask_dwords()) } else { reg });
        }
        footprint.scalar_writes = inst.writes(target.wave).fold(0, |set, reg| set | scalars(reg));
        footprint.vector_writes =
            [inst.dst.map(|reg| span(inst, reg, Role::Dst, Inst::DST_OP_SEL)), inst.dst2.map(Span::of)]
                .map(Option::unwrap_or_default);
        footprint.with_hazards(inst, target).with_filters()
    }

    fn with_hazards(mut self, inst: &Inst, target: Target) -> Self {
        self.traits = Traits::of(inst, &self, target);
        self.roles = Roles::new(self.traits, target);
        self.hardware_register = inst.imm as u8 & 63;
        if let Some(matrix) = inst.product() {
            self.passes = matrix.passes(target.processor) as u8;
            self.addend_slot = Some(match matrix.is_sparse {
                true if inst.old.is_some() => OLD,
                true => 3,
                false => 2,
            });
        } else if self.traits.contains(Traits::DOT) {
            self.addend_slot = Some(2);
        }
        self
    }

    pub(crate) fn addend(&self) -> Span {
        self.addend_slot.map(|slot| self.vector_reads[usize::from(slot)]).unwrap_or_default()
    }

    /// What a store writes.
    pub(crate) fn data(&self) -> Span {
        self.vector_reads[1]
    }

    fn with_filters(self) -> Self {
        let write_filter = filter(self.scalar_writes, &self.vector_writes);
        Self { filter: write_filter | filter(self.scalar_reads, &self.vector_reads), write_filter, ..self }
    }

    pub(crate) fn writes(&self, reg: Reg) -> bool {
        self.scalar_writes & scalars(reg) != 0
            || self.vector_writes.iter().any(|span| span.meets(Span::of(reg)).is_some())
    }
}

/// The registers of an operand, or the half of one that a true 16-bit operand or a d16 access uses.
fn span(inst: &Inst, reg: Reg, role: Role, select: u8) -> Span {
    let half = match inst.opcode.access() {
        _ if reg.is_scalar() => None,
        Some(access) if role == Role::Dst => access.half,
        Some(access) if role == Role::DATA && access.bytes < 4 => access.half.or(Some(Half::Low)),
        Some(_) => None,
        None => {
            let is_half = inst.opcode.form.has_any(Form::T16 | Form::FAKE16)
                && inst.opcode.type_of(role).is_some_and(Type::is_16_bit);
            is_half.then_some(if inst.op_sel & select == 0 { Half::Low } else { Half::High })
        }
    };
    Span::of(half.map_or(reg, |half| reg.with_half(half)))
}

fn class(inst: &Inst, target: Target) -> Class {
    let (op, encoding) = (inst.op(), inst.opcode.encoding());
    let select = inst.src[1].reg().filter(|reg| scalars(*reg) != 0).map(|reg| reg.index() as u8);
    match op {
        Op::S_NOP => Class::Nop((inst.imm & 15) as u8 + 1),
        Op::S_WAIT_ASYNCCNT => Class::AsyncWait(inst.imm as u8 & 63),
        Op::S_WAIT_XCNT => Class::ReplayWait(inst.imm as u8 & 63),
        Op::S_WAITCNT_DEPCTR => Class::AluWait(inst.imm as u16),
        Op::V_READLANE_B32 | Op::V_READFIRSTLANE_B32 | Op::V_WRITELANE_B32 => Class::Lane { select },
        Op::S_SENDMSG_RTN_B32 | Op::S_SENDMSG_RTN_B64 => {
            Class::Memory { counters: Counter::Scalar.bit(), is_vector: false }
        }
        _ if encoding.is_vector_alu() => Class::VectorAlu,
        _ if encoding.is_scalar_alu() => WaitCounts::of(inst, target.processor).map_or(Class::ScalarAlu, Class::Wait),
        _ => Class::Memory { counters: counters(inst, encoding, target), is_vector: encoding.is_vector_memory() },
    }
}

fn counters(inst: &Inst, encoding: Encoding, target: Target) -> u8 {
    let only_writes = match inst.opcode.access() {
        Some(access) if access.pattern == Pattern::Async => return Counter::Async.bit(),
        None if matches!(inst.op(), Op::FLAT_PREFETCH_B8 | Op::GLOBAL_PREFETCH_B8) => return 0,
        Some(access) => inst.dst.is_none() && access.kind != AccessKind::Load,
        None => matches!(inst.op(), Op::GLOBAL_WB | Op::GLOBAL_WBINV),
    };
    let vector =
        if only_writes && target.processor.has(Feature::StoreCounter) { Counter::Store } else { Counter::Load };
    match encoding {
        Encoding::Smem => Counter::Scalar.bit(),
        Encoding::Ds => Counter::Lds.bit(),
        Encoding::Flat => Counter::Lds.bit() | vector.bit(),
        _ => vector.bit(),
    }
}
