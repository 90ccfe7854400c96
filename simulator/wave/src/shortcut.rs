//! A step's operands in the form that its quick handler reads.
//!
//! There are no tags to test. A VGPR index that does not apply is out of range, so the bounds check that safe code
//! needs anyway also tells a vector from a scalar. A scalar that does not apply reads as undefined, so the handler
//! declines.

use lanefuzz_isa::Reg;

use crate::number::MAX_OPERANDS;
use crate::scalars::Near;
use crate::source::{Bank, Slot, Source};
use crate::value::Word;
use crate::vector::Vector;
use crate::wave::Wave;

/// Results for `null` may go to this register and the next, which no step reads.
pub(crate) const DISCARDED: Reg = Reg::VCCZ;

/// One or two dwords: VGPRs, or else the OR of scalar registers and a constant, where a constant reads `null`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Lookup {
    vector: u32,
    scalar: Near,
    pub(crate) constant: [u32; 2],
}

impl Lookup {
    pub(crate) const NONE: Self = Self { vector: u32::MAX, scalar: Near::POISON, constant: [0; 2] };

    pub(crate) fn constant(constant: [u32; 2]) -> Self {
        Self { scalar: Near::of(Reg::NULL64), constant, ..Self::NONE }
    }

    /// The lookup of `dwords` sources. Where there is none, it finds nothing, and the handler declines.
    pub(crate) fn new(sources: [Source; 2], dwords: usize) -> Self {
        match sources {
            [Source::Constant(low), Source::Constant(high)] => Self::constant([low, high]),
            [low, high] if dwords == 2 && high != low.successor() => Self::NONE,
            [Source::Vector(Slot { bank: Bank::Vector, index }), _] => Self { vector: index, ..Self::NONE },
            [Source::Scalar(index), _] => Self { scalar: Near::new(index).unwrap_or(Near::POISON), ..Self::NONE },
            _ => Self::NONE,
        }
    }

    pub(crate) fn single(source: Source) -> Self {
        Self::new([source, Source::ZERO], 1)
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
        self.within(&mut wave.banks, count)
    }

    /// Like [`Lookup::vectors_mut`], but leaves the rest of the wave free to borrow.
    #[inline(always)]
    pub(crate) fn within<'a>(
        &self,
        banks: &'a mut [Vec<Vector>; Bank::COUNT],
        count: usize,
    ) -> Option<&'a mut [Vector]> {
        banks[Bank::Vector as usize].get_mut(self.vector as usize..self.vector as usize + count)
    }

    /// The scalar register and the next, defined or not.
    #[inline(always)]
    pub(crate) fn words(&self, wave: &Wave) -> [Word; 2] {
        wave.scalars.pair(self.scalar)
    }

    /// The value of a scalar or constant operand of one or two dwords, if it is defined.
    #[inline(always)]
    pub(crate) fn uniform(&self, wave: &Wave, dwords: usize) -> Option<[u32; 2]> {
        let [low, high] = self.words(wave);
        let high = if dwords == 2 { high.get()? | self.constant[1] } else { 0 };
        Some([low.get()? | self.constant[0], high])
    }
}

/// What a quick handler reads and writes. Each kind of handler gives the fields their meaning.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub(crate) struct Shortcut {
    pub(crate) scalar_results: [Near; 2],
    /// For a scalar instruction, whether SCC tests the result. For a vector compare, whether it writes EXEC.
    pub(crate) switch: bool,
    pub(crate) result: Lookup,
    pub(crate) operands: [Lookup; MAX_OPERANDS],
}

impl Shortcut {
    pub(crate) const NONE: Self = Self::new(Lookup::NONE, []);

    pub(crate) const fn new<const N: usize>(result: Lookup, given: [Lookup; N]) -> Self {
        let mut operands = [Lookup::NONE; MAX_OPERANDS];
        operands.split_at_mut(N).0.copy_from_slice(&given);
        Self { scalar_results: [Near::of(DISCARDED); 2], switch: false, result, operands }
    }

    /// This shortcut with these scalar results, if a quick handler can reach them.
    pub(crate) fn writing(self, results: [Option<Reg>; 2], switch: bool) -> Option<Self> {
        let [first, second] =
            results.map(|reg| Near::new(reg.filter(|reg| !reg.is_null()).unwrap_or(DISCARDED).index()));
        Some(Self { scalar_results: [first?, second?], switch, ..self })
    }
}
