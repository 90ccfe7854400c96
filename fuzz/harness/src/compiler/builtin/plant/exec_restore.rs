//! Vector code that lands above the instruction that turns a block's lanes back on.

use lanefuzz_codegen::Pass;
use lanefuzz_isa::{Op, Reg};
use lanefuzz_mir::{Instr, Pseudo, SpillBank};

use super::site::{require, spill_of};
use super::{Bug, Site};

pub(super) const BUGS: &[Bug] = &[
    Bug {
        name: "reload-above-exec-restore",
        description: "A VGPR is reloaded before the lanes of a join block are back on.",
        pass: Pass::CheckAllocation,
        mutate: |site| hoist(site, |instr| is_vector_spill(instr, false)),
    },
    Bug {
        name: "spill-above-exec-restore",
        description: "A VGPR is spilled before the lanes of a join block are back on.",
        pass: Pass::CheckAllocation,
        mutate: |site| hoist(site, |instr| is_vector_spill(instr, true)),
    },
    Bug {
        name: "copy-above-exec-restore",
        description: "A VGPR is copied before the lanes of a join block are back on.",
        pass: Pass::CheckAllocation,
        mutate: |site| hoist(site, |instr| instr.opcode == Pseudo::COPY.into() && !instr.regs().take(2).any(is_scalar)),
    },
];

fn is_scalar(operand: &lanefuzz_mir::RegOperand) -> bool {
    operand.reg.as_physical().is_none_or(Reg::is_scalar)
}

fn is_vector_spill(instr: &Instr, is_save: bool) -> bool {
    spill_of(instr)
        .is_some_and(|spill| spill.save == is_save && matches!(spill.bank, SpillBank::Vgpr | SpillBank::VgprOrAgpr))
}

/// Moves the first vector instruction after an EXEC restore above it, if that passes the test.
fn hoist(site: &mut Site<'_>, test: fn(&Instr) -> bool) -> Option<()> {
    site.is(&[Op::S_OR_B32, Op::S_OR_B64])?;
    site.writes(Reg::exec(site.target.wave))?;
    let (distance, first) = site.after().enumerate().find(|(_, instr)| !instr.regs().all(is_scalar))?;
    require(test(first))?;
    let position = site.position;
    site.instrs()[position..=position + distance + 1].rotate_right(1);
    Some(())
}
