//! Casts between address spaces, and the tests of which one a flat pointer is in.

use super::Planner;
use super::generic::{Typed, field};
use crate::generic::{Field, Rule};
use crate::stop::{Outcome, unsupported};
use lanefuzz_isa::{Feature, RegFile};
use lanefuzz_mir::Generic::*;
use lanefuzz_mir::{AddressSpace, IntPredicate};
use lanefuzz_wave::address::{
    FLAT_SCRATCH_BASE, FLAT_SCRATCH_LANE_SHIFT, FLAT_SCRATCH_SHIFT, PRIVATE_APERTURE, SHARED_APERTURE,
};

impl Planner<'_> {
    /// A cast adds or takes away where the narrower space starts. Null stays null, which in LDS and scratch is all ones.
    pub(super) fn cast(&mut self, to: Typed, from: Typed) -> Outcome {
        use AddressSpace as Space;
        let (null, opcode, start, new_null) = match (from.ty.address_space(), to.ty.address_space()) {
            (Some(space @ (Space::PRIVATE | Space::LOCAL)), Some(Space::FLAT)) => {
                (u32::MAX.into(), G_ADD, self.flat_start(space)?, 0)
            }
            (Some(Space::FLAT), Some(space @ (Space::PRIVATE | Space::LOCAL))) => {
                (0, G_SUB, self.flat_start(space)?, u64::MAX)
            }
            (Some(Space::PRIVATE | Space::LOCAL), _) | (_, Some(Space::PRIVATE | Space::LOCAL)) => {
                return self.refuse_cast();
            }
            (Some(Space::CONSTANT_32), _) => {
                (0, G_ADD, Field::Constant(self.high_address_bits()), self.high_address_bits())
            }
            (_, Some(Space::CONSTANT_32)) => (0, G_ADD, Field::Constant(0), 0),
            _ if to.ty.bits() == from.ty.bits() => (0, G_ADD, Field::Constant(0), 0),
            _ => return self.refuse_cast(),
        };

        let is_null = field(self.registers.fresh(RegFile::Vector, 1), 0, 32)?;
        let moved = field(self.registers.fresh(RegFile::Vector, 2), 0, 64)?;
        for index in 0..to.ty.count.into() {
            let (to, from) = (to.element(index)?, from.element(index)?);
            self.compute(Rule::Compare(IntPredicate::Eq), is_null, &[from, Field::Constant(null)]);
            self.compute(Rule::Move, moved, &[from]);
            self.compute(Rule::Of(opcode), moved, &[moved, start]);
            self.compute(Rule::Of(G_SELECT), to, &[is_null, Field::Constant(new_null), moved]);
        }
        Ok(())
    }

    fn refuse_cast(&self) -> Outcome {
        unsupported("a cast between these address spaces")
    }

    fn has_global_scratch(&self) -> bool {
        self.setting.target.processor.has(Feature::GlobalScratch)
    }

    /// The flat address of the first byte of LDS, or of the lane's scratch.
    fn flat_start(&mut self, space: AddressSpace) -> Outcome<Field> {
        if space == AddressSpace::LOCAL {
            return Ok(Field::Constant(SHARED_APERTURE));
        } else if !self.has_global_scratch() {
            return Ok(Field::Constant(PRIVATE_APERTURE));
        }
        let start = field(self.registers.fresh(RegFile::Vector, 2), 0, 64)?;
        self.compute(Rule::LaneNumber, start, &[]);
        self.compute(Rule::Of(G_SHL), start, &[start, Field::Constant(FLAT_SCRATCH_LANE_SHIFT.into())]);
        self.compute(Rule::Of(G_ADD), start, &[start, Field::Constant(FLAT_SCRATCH_BASE)]);
        Ok(start)
    }

    /// Sets `to` to whether a flat pointer is in LDS, or in scratch.
    pub(super) fn test_space(&mut self, to: Field, pointer: Typed, space: AddressSpace) -> Outcome {
        let (start, low_bits) = match space {
            AddressSpace::LOCAL => (SHARED_APERTURE, 32),
            _ if self.has_global_scratch() => (FLAT_SCRATCH_BASE, FLAT_SCRATCH_SHIFT),
            _ => (PRIVATE_APERTURE, 32),
        };
        let high = field(pointer.reg, low_bits, 64 - low_bits)?;
        self.compute(Rule::Compare(IntPredicate::Eq), to, &[high, Field::Constant(start >> low_bits)]);
        Ok(())
    }

    /// The high half of the addresses that 32-bit pointers to constants stand for.
    pub(super) fn high_address_bits(&self) -> u64 {
        let stated = self.function.info.properties.scalar("highBitsOf32BitAddress");
        let number =
            |text: &str| text.strip_prefix("0x").map_or_else(|| text.parse(), |digits| u32::from_str_radix(digits, 16));
        stated.and_then(|bits| number(bits).ok()).map_or(0, |bits| u64::from(bits) << 32)
    }
}
