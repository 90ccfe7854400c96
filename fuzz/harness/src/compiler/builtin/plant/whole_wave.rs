//! Whole-wave registers, the lanes that hold SGPRs, and inactive lanes.

use lanefuzz_codegen::{Pass, Path};
use lanefuzz_isa::{Op, Reg, Role};

use super::site::{is_on_path, require};
use super::{Bug, Site};

pub(super) const BUGS: &[Bug] = &[
    Bug {
        name: "whole-wave-spill-active-only",
        description: "A whole-wave register is spilled and reloaded in the active lanes only.",
        pass: Pass::LowerFrame,
        mutate: |site| keep_exec(site, &[Op::S_OR_SAVEEXEC_B32, Op::S_OR_SAVEEXEC_B64]),
    },
    Bug {
        name: "inactive-lanes-not-saved",
        description: "A prologue saves the active lanes of a whole-wave register, where it should save the others.",
        pass: Pass::LowerFrame,
        mutate: |site| keep_exec(site, &[Op::S_XOR_SAVEEXEC_B32, Op::S_XOR_SAVEEXEC_B64]),
    },
    Bug {
        name: "exec-not-restored",
        description: "All lanes stay on after a whole-wave spill.",
        pass: Pass::LowerFrame,
        mutate: |site| {
            site.is(&[Op::S_MOV_B32, Op::S_MOV_B64])?;
            site.writes(Reg::exec(site.target.wave))?;
            let saved = site.instr().operands[1].as_physical()?;
            let source = site.before().find(|instr| instr.defs().any(|def| def.reg == saved.into()))?;
            require(is_on_path(source, &[Path::ExecSaved]) && source.flags.is_empty())?;
            site.remove()
        },
    },
    Bug {
        name: "exec-not-flipped",
        description: "With no SGPR to save EXEC in, the flips that reach the inactive lanes are left out.",
        pass: Pass::LowerFrame,
        mutate: |site| site.is_on(&[Path::ExecFlipped]).and_then(|()| site.remove()),
    },
    Bug {
        name: "wrong-lane",
        description: "An SGPR is read back from the lane beside its own.",
        pass: Pass::ExpandPseudos,
        mutate: |site| site.is_on(&[Path::SgprFromLane]).and_then(|()| site.change(Role::Src(1), |lane| lane ^ 1)),
    },
    Bug {
        name: "lanes-wrap",
        description: "SGPR spills use only eight lanes of a VGPR, and then start over.",
        pass: Pass::ExpandPseudos,
        mutate: |site| {
            site.is_on(&[Path::SgprToLane, Path::SgprFromLane])
                .and_then(|()| site.change(Role::Src(1), |lane| lane % 8))
        },
    },
];

/// Makes an instruction that saves EXEC and changes it leave it as it is.
fn keep_exec(site: &mut Site<'_>, ops: &[Op]) -> Option<()> {
    site.is_on(&[Path::ExecSaved])?;
    site.is(ops)?;
    site.change(Role::Src(0), |_| 0)
}
