//! Instructions in which each lane computes on its own operands.
//!
//! An [`Alu`] runs in one of two ways. [`direct`] is one AVX2 loop from registers to registers, for the common case
//! of defined operands and ordinary numbers. It falls back on [`general`], which handles every modifier, mode and
//! undefined bit, and is all that a portable host runs.

mod build;
mod compare;
mod direct;
mod dpp;
mod floating;
mod general;
mod integer;
mod packed;
mod semantics;

pub(crate) use build::build;
pub(crate) use compare::{Predicate, holds};
pub(crate) use dpp::Permuted;
pub(crate) use general::Workspace;

use lanefuzz_isa::Reg;

use crate::float::Format;
use crate::number::MAX_OPERANDS;
use crate::source::{Slot, Source};
use semantics::Semantics;

/// Some contiguous bits of a dword.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Field {
    shift: u8,
    bits: u8,
    /// Whether the bits above repeat the field's top bit, rather than being zero.
    signed: bool,
}

impl Field {
    const WHOLE: Self = Self { shift: 0, bits: 32, signed: false };

    fn half(high: bool) -> Self {
        Self { shift: if high { 16 } else { 0 }, bits: 16, signed: false }
    }

    #[inline(always)]
    fn extract(self, bits: u32) -> u32 {
        self.extend(bits >> self.shift)
    }

    #[inline(always)]
    fn extend(self, bits: u32) -> u32 {
        let spare = 32 - self.bits;
        if self.signed { ((bits << spare) as i32 >> spare) as u32 } else { bits << spare >> spare }
    }

    #[inline(always)]
    fn mask(self) -> u32 {
        u32::MAX >> (32 - self.bits) << self.shift
    }
}

#[derive(Clone, Copy, Debug)]
struct Operand {
    /// The low and the high dword, or the two halves of a lane mask.
    sources: [Source; 2],
    field: Field,
    abs: bool,
    neg: bool,
    /// The format of the field, if that has 16 bits and the instruction takes it in single precision.
    widens: Option<Format>,
}

impl Operand {
    fn new(sources: [Source; 2]) -> Self {
        Self { sources, field: Field::WHOLE, abs: false, neg: false, widens: None }
    }

    fn constant(bits: u32) -> Self {
        Self::new([Source::Constant(bits), Source::ZERO])
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Destination {
    None,
    /// The result goes in `field`, and the register's other bits are kept or filled.
    Vector {
        slot: Slot,
        field: Field,
        keeps_rest: bool,
    },
    Scalar(Reg),
}

/// A decoded instruction of this kind.
#[derive(Clone, Debug)]
pub(crate) struct Alu {
    semantics: &'static Semantics,
    operands: [Operand; MAX_OPERANDS],
    destination: Destination,
    /// The registers that receive the lanes' flags.
    flags: [Option<Reg>; 2],
    /// Whether this computes once, whatever EXEC holds.
    is_scalar: bool,
    clamp: bool,
    omod: u8,
    /// Whether the processor has lost MODE's IEEE and DX10 bits, as gfx12 has.
    ignores_ieee_mode: bool,
}
