//! The conditions of conditional branches.

use lanefuzz_isa::{Op, Reg, WaveSize};

use crate::scalars::Near;
use crate::trap::{Demand, Executed};
use crate::wave::Wave;

/// A test of SCC, VCC or EXEC against zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Condition {
    reg: Reg,
    first: Near,
    mask: u64,
    if_nonzero: bool,
}

impl Condition {
    /// The condition of an `s_cbranch_*`.
    pub fn of(op: Op, wave: WaveSize) -> Option<Self> {
        let (reg, mask) = match op {
            Op::S_CBRANCH_SCC0 | Op::S_CBRANCH_SCC1 => (Reg::SCC, 1),
            Op::S_CBRANCH_VCCZ | Op::S_CBRANCH_VCCNZ => (Reg::vcc(wave), wave.full_mask()),
            Op::S_CBRANCH_EXECZ | Op::S_CBRANCH_EXECNZ => (Reg::exec(wave), wave.full_mask()),
            _ => return None,
        };
        Some(Self {
            reg,
            first: Near::of(reg),
            mask,
            if_nonzero: matches!(op, Op::S_CBRANCH_SCC1 | Op::S_CBRANCH_VCCNZ | Op::S_CBRANCH_EXECNZ),
        })
    }

    /// Whether the branch is taken, or a trap if undefined bits decide that.
    #[inline(always)]
    pub fn holds(&self, wave: &Wave) -> Executed<bool> {
        let [low, _] = wave.scalars.pair(self.first);
        if self.mask <= u32::MAX.into() && low.undefined == 0 {
            return Ok((low.bits & self.mask as u32 != 0) == self.if_nonzero);
        }
        let value = wave.pair_at(self.first).rearrange(|bits| bits & self.mask);
        if value.undefined != 0 && value.is_nonzero().is_none() {
            wave.refuse(Demand::Branch, self.reg, 0)?;
        }
        Ok((value.bits != 0) == self.if_nonzero)
    }
}
