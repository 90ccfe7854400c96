//! Which bits of a result are undefined, given those of the operands.
//!
//! No instruction has a hand-written propagation. Its arithmetic is evaluated at the *corners*: each operand with
//! its undefined bits all clear or all set. A [`Rule`] says why the corners are enough, and so how to read the
//! bits that differ among them.

use crate::number::MAX_OPERANDS;
use crate::value::Wide;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Spread {
    /// Each result bit depends on at most one bit of each operand, so the corners show exactly which can change.
    Bitwise,
    /// No result bit depends on a higher operand bit, so the lowest that differs is the lowest that can.
    Upward,
    /// The result is monotonic in each operand, so it is constant if the corners agree.
    Monotonic,
    /// The result says whether two operands are equal, which one defined difference settles.
    Equality,
    /// Each of two operands makes one half of the result, all of which it spoils.
    ByHalves,
}

/// How an instruction spreads undefined bits.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Rule {
    spread: Spread,
    /// The operand bits for which the spread's argument fails, such as a shift count. If one is undefined, all is.
    control: [u64; MAX_OPERANDS],
    /// Whether the flag is not monotonic, as signed overflow is not, so that any undefined bit spoils it.
    strict_flag: bool,
}

pub(crate) const BITWISE: Rule = Rule { spread: Spread::Bitwise, control: [0; MAX_OPERANDS], strict_flag: false };
pub(crate) const UPWARD: Rule = Rule { spread: Spread::Upward, ..BITWISE };
pub(crate) const MONOTONIC: Rule = Rule { spread: Spread::Monotonic, ..BITWISE };
pub(crate) const EQUALITY: Rule = Rule { spread: Spread::Equality, ..BITWISE };
pub(crate) const BY_HALVES: Rule = Rule { spread: Spread::ByHalves, ..BITWISE };
/// Any undefined bit makes the whole result undefined.
pub(crate) const STRICT: Rule = Rule { control: [u64::MAX; MAX_OPERANDS], ..MONOTONIC };

impl Rule {
    /// This rule, but with everything undefined if one of these bits of that operand is.
    pub(crate) const fn given(mut self, operand: usize, bits: u64) -> Self {
        self.control[operand] |= bits;
        self
    }

    pub(crate) const fn with_strict_flag(self) -> Self {
        Self { strict_flag: true, ..self }
    }

    /// Monotonic in signed operands of this width, as long as their signs are known.
    pub(crate) const fn signed(bits: u32) -> Self {
        Self { control: [1 << (bits - 1); MAX_OPERANDS], ..MONOTONIC }
    }

    pub(crate) fn is_strict(&self) -> bool {
        self.control == STRICT.control
    }

    /// The undefined bits of the result, and whether its flag is undefined, from what differed among the corners.
    pub(crate) fn conclude(&self, operands: &[Wide; MAX_OPERANDS], differing: u64, flag_differs: bool) -> (u64, bool) {
        if operands.iter().zip(self.control).any(|(operand, control)| operand.undefined & control != 0) {
            return (u64::MAX, true);
        }
        let flag_differs = flag_differs || self.strict_flag;
        match self.spread {
            Spread::Bitwise => (differing, flag_differs),
            Spread::Upward => (differing | differing.wrapping_neg(), flag_differs),
            Spread::Monotonic => (if differing == 0 { 0 } else { u64::MAX }, flag_differs),
            Spread::ByHalves => {
                let spoiled =
                    |position: usize| if operands[position].undefined == 0 { 0 } else { 0xffff << (16 * position) };
                (spoiled(0) | spoiled(1), false)
            }
            Spread::Equality => {
                let undefined = operands[0].undefined | operands[1].undefined;
                (0, Wide { bits: operands[0].bits ^ operands[1].bits, undefined }.is_nonzero().is_none())
            }
        }
    }
}

/// Each subset of the operands in `tainted`, as a mask of those whose undefined bits are to be set.
pub(crate) fn corners(tainted: u32) -> impl Iterator<Item = u32> {
    (0..1 << MAX_OPERANDS).filter(move |corner| corner & !tainted == 0)
}

/// An operand's bits at a corner.
#[inline]
pub(crate) fn at_corner(operand: Wide, position: usize, corner: u32) -> u64 {
    if corner >> position & 1 == 1 { operand.bits | operand.undefined } else { operand.bits & !operand.undefined }
}
