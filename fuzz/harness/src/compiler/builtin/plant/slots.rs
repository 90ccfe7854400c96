//! Spill slots that are shared when they may not be, and tuples that are spilled only in part.

use lanefuzz_codegen::Pass;
use lanefuzz_mir::{Operand, Spill, SpillBank, StackObject};

use super::site::{require, spill_of};
use super::{Bug, Site};

pub(super) const BUGS: &[Bug] = &[
    Bug {
        name: "vgpr-slots-shared",
        description: "VGPR spills of one width all share a slot.",
        pass: Pass::CheckAllocation,
        mutate: |site| share_slot(site, SpillBank::Vgpr, 32),
    },
    Bug {
        name: "sgpr-tuple-slots-shared",
        description: "SGPR tuples of one width all share a slot.",
        pass: Pass::CheckAllocation,
        mutate: |site| share_slot(site, SpillBank::Sgpr, 64),
    },
    Bug {
        name: "vgpr-tuple-saved-in-part",
        description: "Only the first register of a VGPR tuple is saved, as if the rest were undefined.",
        pass: Pass::CheckAllocation,
        mutate: |site| save_first_only(site, SpillBank::Vgpr),
    },
    Bug {
        name: "sgpr-tuple-saved-in-part",
        description: "Only the first register of an SGPR tuple is saved, as if the rest were undefined.",
        pass: Pass::CheckAllocation,
        mutate: |site| save_first_only(site, SpillBank::Sgpr),
    },
];

/// Sends a spill of at least `bits` to the first slot of its kind and size.
fn share_slot(site: &mut Site<'_>, bank: SpillBank, bits: u16) -> Option<()> {
    spill_of(site.instr()).filter(|spill| spill.bank == bank && spill.bits >= bits)?;
    let frame = &site.function.frame;
    let own = &frame[site.instr().operands[1].as_frame()?];
    let is_alike = |other: &StackObject| (other.kind, other.size) == (own.kind, own.size);
    let (first, _) = frame.iter().find(|(_, other)| is_alike(other))?;
    site.instr_mut().operands[1] = Operand::Frame(first);
    Some(())
}

fn save_first_only(site: &mut Site<'_>, bank: SpillBank) -> Option<()> {
    let spill = spill_of(site.instr())?;
    require(spill.save && spill.bank == bank && spill.bits > 32)?;
    let first = site.reg(0)?.dword(0);
    let instr = site.instr_mut();
    (instr.opcode, instr.operands[0]) = (Spill { bits: 32, ..spill }.into(), Operand::read(first));
    Some(())
}
