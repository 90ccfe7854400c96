//! Missing waits and hazards.

use lanefuzz_codegen::Pass;
use lanefuzz_isa::{Inst, Op, RegSet, Role, WaitCounts};

use super::site::{RELOADS, is_on_path, require};
use super::{Bug, Site};

pub(super) const BUGS: &[Bug] = &[
    Bug {
        name: "reload-not-awaited",
        description: "The wait that directly follows a reload is left out.",
        pass: Pass::InsertWaits,
        mutate: |site| {
            counts(site)?.load?;
            require(is_on_path(site.before().next()?, RELOADS))?;
            site.remove()
        },
    },
    Bug {
        name: "wait-count-off-by-one",
        description: "A wait that lets some loads stay outstanding lets one too many.",
        pass: Pass::InsertWaits,
        mutate: |site| {
            let mut counts = counts(site)?;
            counts.load = Some(counts.load.filter(|&count| count > 0)? + 1);
            counts.store = None;
            let wait = *counts.instructions(site.target.processor).first()?;
            site.is(&[wait.op()])?;
            site.change(Role::Imm, |_| wait.imm.into())
        },
    },
    Bug {
        name: "scalar-load-not-awaited",
        description: "Waits for scalar loads alone are left out.",
        pass: Pass::InsertWaits,
        mutate: |site| {
            counts(site).filter(|counts| counts.scalar.is_some() && counts.load.is_none()).and_then(|_| site.remove())
        },
    },
    Bug {
        name: "readlane-hazard-ignored",
        description: "No wait states separate an SGPR's reload from a lane and the instruction that needs them.",
        pass: Pass::AvoidHazards,
        mutate: |site| {
            site.is(&[Op::S_NOP])?;
            let reload = site.before().next().filter(|instr| instr.opcode.op() == Some(Op::V_READLANE_B32))?;
            let reloaded = reload.physical_defs().next()?;
            let reads: RegSet = site.after().next()?.reads().filter_map(|read| read.reg.as_physical()).collect();
            require(site.instr().regs().next().is_none() && reads.overlaps(reloaded))?;
            site.remove()
        },
    },
];

fn counts(site: &Site<'_>) -> Option<WaitCounts> {
    let immediate = site.instr().operands[site.position_of(Role::Imm)?].as_imm()?;
    WaitCounts::of(&Inst::with_imm(site.instr().opcode.as_target()?, immediate as i32), site.target.processor)
}
