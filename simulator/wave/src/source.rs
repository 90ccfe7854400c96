//! Operands, resolved to places in a [`Wave`].

use lanefuzz_isa::{Reg, RegFile, Src};

use crate::trap::{Demand, Executed};
use crate::value::{Origin, Word};
use crate::vector::Vector;
use crate::wave::Wave;

/// A file of vectors.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Bank {
    Vector,
    Accumulator,
    /// Holds values between the parts of an instruction that runs as several steps.
    Temporary,
}

impl Bank {
    pub(crate) const COUNT: usize = 3;
    pub(crate) const ALL: [Self; Self::COUNT] = [Self::Vector, Self::Accumulator, Self::Temporary];
}

/// One vector register.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Slot {
    pub(crate) bank: Bank,
    pub(crate) index: u32,
}

impl Slot {
    /// Always holds each lane's number.
    pub(crate) const LANE_NUMBERS: Self = Self { bank: Bank::Temporary, index: 0 };
    /// The first of the slots that any instruction may overwrite.
    pub(crate) const TEMPORARY: Self = Self { bank: Bank::Temporary, index: 1 };

    #[inline(always)]
    pub(crate) fn of(reg: Reg) -> Self {
        debug_assert!(!reg.is_scalar(), "{reg} is no vector");
        Self {
            bank: if reg.file() == RegFile::Accumulator { Bank::Accumulator } else { Bank::Vector },
            index: reg.index(),
        }
    }

    pub(crate) fn reg(self) -> Reg {
        if self.bank == Bank::Accumulator { Reg::agpr(self.index) } else { Reg::vgpr(self.index) }
    }

    #[inline(always)]
    pub(crate) fn plus(self, dwords: u32) -> Self {
        Self { index: self.index + dwords, ..self }
    }
}

/// Where one dword of an operand comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Source {
    Vector(Slot),
    Scalar(u32),
    Constant(u32),
}

impl Source {
    pub(crate) const ZERO: Self = Self::Constant(0);

    /// Dword `dword` of an operand. Past the operand's end it is zero.
    pub(crate) fn of(src: Src, dword: u32) -> Self {
        match src {
            Src::Reg(reg) if dword >= reg.dwords() => Self::ZERO,
            Src::Reg(reg) if reg.is_scalar() => Self::Scalar(reg.index() + dword),
            Src::Reg(reg) => Self::Vector(Slot::of(reg).plus(dword)),
            Src::Const(bits) | Src::Literal(bits) => Self::Constant(bits.checked_shr(32 * dword).unwrap_or(0) as u32),
            Src::None => Self::ZERO,
        }
    }

    /// The low and high dword of an operand.
    pub(crate) fn pair(src: Src) -> [Self; 2] {
        [Self::of(src, 0), Self::of(src, 1)]
    }

    /// What one lane reads.
    #[inline(always)]
    pub(crate) fn lane(self, wave: &Wave, lane: usize) -> Word {
        match self {
            Self::Vector(slot) => wave.at(slot).lane(lane),
            Self::Scalar(index) => wave.scalars.get(index),
            Self::Constant(bits) => Word::defined(bits),
        }
    }

    /// The value of an operand that is never a vector.
    #[inline(always)]
    pub(crate) fn uniform(self, wave: &Wave) -> Word {
        match self {
            Self::Scalar(index) => wave.scalars.get(index),
            Self::Constant(bits) => Word::defined(bits),
            Self::Vector(_) => Word::UNDEFINED,
        }
    }

    /// The next dword of a tuple.
    pub(crate) fn successor(self) -> Self {
        match self {
            Self::Vector(slot) => Self::Vector(slot.plus(1)),
            Self::Scalar(index) => Self::Scalar(index + 1),
            Self::Constant(_) => Self::ZERO,
        }
    }

    /// The bits under `mask` of an operand that is never a vector, or a trap if any is undefined.
    #[inline(always)]
    pub(crate) fn demand(self, wave: &Wave, demand: Demand, mask: u32) -> Executed<u32> {
        let word = self.uniform(wave);
        if let (true, Some(reg)) = (word.undefined & mask != 0, self.reg()) {
            wave.refuse(demand, reg, 0)?;
        }
        Ok(word.bits & mask)
    }

    /// Copies `lanes` of the operand.
    pub(crate) fn read(self, wave: &Wave, lanes: u64, into: &mut Vector) {
        match self {
            Self::Vector(slot) => into.copy_from(wave.at(slot), lanes),
            _ => into.fill(self.uniform(wave), lanes),
        }
        if into.tainted() & lanes != 0 {
            into.set_origin(self.origin(wave));
        }
    }

    pub(crate) fn origin(self, wave: &Wave) -> Origin {
        match self {
            Self::Vector(slot) if slot.bank == Bank::Temporary => wave.at(slot).origin(),
            _ => self.reg().map_or(Origin::Unknown, |reg| wave.origin(reg)),
        }
    }

    #[inline(always)]
    pub(crate) fn reg(self) -> Option<Reg> {
        match self {
            Self::Vector(slot) => Some(slot.reg()),
            Self::Scalar(index) => Some(Reg::sgpr(index)),
            Self::Constant(_) => None,
        }
    }
}
