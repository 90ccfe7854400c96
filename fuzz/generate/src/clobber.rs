//! Sets of registers to destroy.
//!
//! Destroying one part of a file here and another part there leaves no register that is safe throughout, so the
//! allocator must split live ranges or spill them. Destroying only the lowest registers moves the values up once.

use lanefuzz_isa::{Processor, Reg, RegFile};
use lanefuzz_mir::ir::Signature;

use crate::Choices;

/// How many registers of each file a function is allowed.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Budget {
    pub(crate) sgprs: u32,
    pub(crate) vgprs: u32,
}

impl Budget {
    /// Whether an instruction can work on a value of this many VGPRs, with others beside it.
    pub(crate) fn holds_vector(self, dwords: u32) -> bool {
        4 * dwords <= self.vgprs
    }

    /// The part of a kernel's budget that lies below its scratch descriptor. LLVM puts that in the last four aligned
    /// SGPRs that are left after VCC, FLAT_SCRATCH and XNACK_MASK.
    pub(crate) fn below_descriptor(self) -> Budget {
        Budget { sgprs: (self.sgprs - 6) / 4 * 4 - 4, ..self }
    }

    pub(crate) fn state_in(self, signature: &mut Signature) {
        signature.set_attribute("amdgpu-num-sgpr", self.sgprs);
        signature.set_attribute("amdgpu-num-vgpr", self.vgprs);
    }
}

/// The SGPRs that no convention gives a fixed job and that a callee may destroy: those between the scratch descriptor
/// and the return address.
pub(crate) const PLAIN_SGPRS: std::ops::Range<u32> = 4..30;

/// LLVM 22 gives up unless a few VGPRs of the budget are never destroyed, because it keeps SGPR spills in them.
const SPARE_VGPRS: u32 = 3;

/// The numbers of the registers of a file that any function may destroy.
pub(crate) fn range(file: RegFile, budget: Budget) -> std::ops::Range<u32> {
    match file {
        RegFile::Scalar => PLAIN_SGPRS.start..budget.sgprs.min(PLAIN_SGPRS.end),
        _ => 0..budget.vgprs - SPARE_VGPRS,
    }
}

pub(crate) fn registers(choices: &mut Choices<'_, '_>, processor: Processor, budget: Option<Budget>) -> Vec<Reg> {
    let budget = budget.unwrap_or(Budget { sgprs: PLAIN_SGPRS.end, vgprs: choices.pick(&[8, 12, 16, 24]) });
    let [scalar, vector, accumulator] =
        [RegFile::Scalar, RegFile::Vector, RegFile::Accumulator].map(|file| (file, range(file, budget)));
    let files = match choices.within(0..=5) {
        0 => vec![scalar],
        1 => vec![vector],
        2 if processor.has_agprs() => vec![accumulator],
        _ => vec![scalar, vector],
    };
    let mut registers = Vec::new();
    for (file, all) in files {
        let middle =
            if choices.flip() { all.start.midpoint(all.end) } else { choices.within(all.start + 1..=all.end - 1) };
        let part = match choices.within(0..=4) {
            0 | 1 => all.start..middle,
            2 | 3 => middle..all.end,
            _ => all,
        };
        registers.extend(part.map(|index| Reg::new(file, index, 1)));
    }
    registers
}

/// Whole banks of the 1,024 VGPRs of gfx1250, or nearly, as wide tuples. What is live must move to another or be spilled.
pub(crate) fn banks(choices: &mut Choices<'_, '_>) -> Vec<Reg> {
    let (first, end) = choices.pick(&[(0, 256), (0, 240), (0, 496), (0, 768), (0, 1008), (16, 1008), (256, 1008)]);
    (first..end).step_by(16).map(|first| Reg::vgprs(first, 16)).collect()
}
