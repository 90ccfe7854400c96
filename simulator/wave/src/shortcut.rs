//! A step's operands in the form that its quick handler reads.
//!
//! There are no tags to test. An index that does not apply is out of range, so the bounds check that safe code needs
//! anyway also tells a VGPR from a scalar, and a register that does not exist yet from both.

use lanefuzz_isa::{Reg, RegFile};

use crate::number::MAX_OPERANDS;
use crate::source::{Bank, Slot, Source};
use crate::value::Word;
use crate::vector::Vector;
use crate::wave::Wave;

const ABSENT: u32 = u32::MAX;

/// Results for `null` may go to this register and the next, which no step reads.
pub(crate) const DISCARDED: Reg = Reg::VCCZ;

/// One or two dwords: VGPRs, or else the OR of scalar registers and a constant, where a constant reads `null`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Lookup {
    vector: u32,
    scalar: u32,
    pub(crate) constant: [u32; 2],
}

impl Lookup {
    pub(crate) const NONE: Self = Self { vector: ABSENT, scalar: ABSENT, constant: [0; 2] };

    pub(crate) fn constant(constant: [u32; 2]) -> Self {
        Self { scalar: Reg::NULL64.index(), constant, ..Self::NONE }
    }

    /// The lookup of `dwords` sources. Where there is none, it finds nothing, and the handler declines.
    pub(crate) fn new(sources: [Source; 2], dwords: usize) -> Self {
        match sources {
            [Source::Constant(low), Source::Constant(high)] => Self::constant([low, high]),
            [low, high] if dwords == 2 && high != low.successor() => Self::NONE,
            [Source::Vector(Slot { bank: Bank::Vector, index }), _] => Self { vector: index, ..Self::NONE },
            [Source::Scalar(index), _] => Self { scalar: index, ..Self::NONE },
            _ => Self::NONE,
        }
    }

    pub(crate) fn single(source: Source) -> Self {
        Self::new([source, Source::ZERO], 1)
    }

    /// The lookup of registers to write. Writes to `null` are the complete handler's to drop.
    #[inline(always)]
    pub(crate) fn result(reg: Option<Reg>) -> Self {
        match reg {
            Some(reg) if reg.is_scalar() && !reg.is_null() => Self { scalar: reg.index(), ..Self::NONE },
            Some(reg) if reg.file() == RegFile::Vector => Self { vector: reg.index(), ..Self::NONE },
            _ => Self::NONE,
        }
    }

    /// The same register, with a constant that the handler reads for itself.
    pub(crate) fn with_constant(self, constant: [u32; 2]) -> Self {
        Self { constant, ..self }
    }

    #[inline(always)]
    pub(crate) fn vectors<'a, const N: usize>(&self, wave: &'a Wave) -> Option<&'a [Vector; N]> {
        wave.banks[Bank::Vector as usize].get(self.vector as usize..self.vector as usize + N)?.first_chunk()
    }

    #[inline(always)]
    pub(crate) fn vectors_mut<'a>(&self, wave: &'a mut Wave, count: usize) -> Option<&'a mut [Vector]> {
        wave.banks[Bank::Vector as usize].get_mut(self.vector as usize..self.vector as usize + count)
    }

    /// The scalar registers, defined or not.
    #[inline(always)]
    pub(crate) fn words<'a>(&self, wave: &'a Wave, count: usize) -> Option<&'a [Word]> {
        wave.scalars.get(self.scalar as usize..self.scalar as usize + count)
    }

    /// The value of a scalar or constant operand of one or two dwords, if it is defined.
    #[inline(always)]
    pub(crate) fn uniform(&self, wave: &Wave, dwords: usize) -> Option<[u32; 2]> {
        let words = self.words(wave, dwords)?;
        let high = if dwords == 2 { words[1].get()? | self.constant[1] } else { 0 };
        Some([words[0].get()? | self.constant[0], high])
    }

    /// Sets one or two scalar registers, if they exist.
    #[inline(always)]
    pub(crate) fn set_scalars(&self, wave: &mut Wave, dwords: usize, bits: [u32; 2]) -> Option<()> {
        let words = wave.scalars.get_mut(self.scalar as usize..self.scalar as usize + dwords)?;
        words[0] = Word::defined(bits[0]);
        if dwords == 2 {
            words[1] = Word::defined(bits[1]);
        }
        Some(())
    }
}

/// What a quick handler reads and writes. Each kind of handler gives the operands their meaning.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub(crate) struct Shortcut {
    pub(crate) result: Lookup,
    pub(crate) operands: [Lookup; MAX_OPERANDS],
    /// The flags of a vector instruction, or the old EXEC of a `saveexec`.
    pub(crate) second_result: Lookup,
}

impl Shortcut {
    pub(crate) const NONE: Self = Self::new(Lookup::NONE, []);

    pub(crate) const fn new<const N: usize>(result: Lookup, given: [Lookup; N]) -> Self {
        let mut operands = [Lookup::NONE; MAX_OPERANDS];
        operands.split_at_mut(N).0.copy_from_slice(&given);
        Self { result, operands, second_result: Lookup::NONE }
    }
}
