//! Wrong frame addresses, offsets and temporaries.

use lanefuzz_codegen::{Pass, Path};
use lanefuzz_isa::{AccessKind, Op, Role};
use lanefuzz_mir::InstrFlags;

use super::site::{RELOADS, is_on_path, require};
use super::{Bug, Site};

pub(super) const BUGS: &[Bug] = &[
    Bug {
        name: "reload-offset",
        description: "A reload reads the dword beside its slot.",
        pass: Pass::LowerFrame,
        mutate: |site| site.is_on(RELOADS).and_then(|()| site.change(Role::Offset, |offset| offset ^ 4)),
    },
    Bug {
        name: "far-offset-wraps",
        description: "A reload's offset past the immediate range loses its high bits.",
        pass: Pass::LowerFrame,
        mutate: far_offset_wraps,
    },
    Bug {
        name: "far-offset-unscaled",
        description: "An offset added to a MUBUF frame register is not scaled by the wave size.",
        pass: Pass::LowerFrame,
        mutate: |site| {
            let shift = site.stack_shift();
            site.is_on(&[Path::OffsetInSgpr])?;
            site.is(&[Op::S_ADD_I32])?;
            site.change(Role::Src(1), |offset| offset >> shift)
        },
    },
    Bug {
        name: "folded-offset-dropped",
        description: "A frame index folded into a load loses its offset.",
        pass: Pass::LowerFrame,
        mutate: |site| {
            site.is_on(&[Path::FrameIndexFolded])?;
            // The reload of a block of saved registers takes this path too, and `reload-offset` is the bug of reloads.
            require(!site.instr().flags.contains(InstrFlags::FRAME_DESTROY))?;
            require(site.instr().opcode.op()?.access()?.kind == AccessKind::Load)?;
            site.change(Role::Offset, |_| 0)
        },
    },
    Bug {
        name: "address-stays-scaled",
        description: "A frame address in a VGPR stays scaled by the wave size.",
        pass: Pass::LowerFrame,
        mutate: |site| {
            site.is(&[Op::V_LSHRREV_B32])?;
            site.frame_register()?;
            site.change(Role::Src(0), |_| 0)
        },
    },
    Bug {
        name: "shift-operands-swapped",
        description: "A frame address in an SGPR is the shift amount shifted by the frame register.",
        pass: Pass::LowerFrame,
        mutate: |site| {
            site.is(&[Op::S_LSHR_B32])?;
            require(site.frame_register()? == 1).map(|()| site.instr_mut().operands.swap(1, 2))
        },
    },
    Bug {
        name: "frame-register-not-put-back",
        description: "An offset added to the frame register in place is never taken off.",
        pass: Pass::LowerFrame,
        mutate: |site| {
            site.is(&[Op::S_ADD_I32])?;
            site.writes(site.reg(site.frame_register()?)?)?;
            let is_in_body = !site.instr().flags.intersects(InstrFlags::FRAME_SETUP | InstrFlags::FRAME_DESTROY);
            require(is_in_body && site.instr().operands[2].as_imm()? < 0)?;
            site.remove()
        },
    },
];

fn far_offset_wraps(site: &mut Site<'_>) -> Option<()> {
    let mask = (2048 << site.stack_shift()) - 1;
    site.is_on(&[Path::OffsetInSgpr, Path::OffsetInVgpr])?;
    require(is_on_path(site.after().next()?, RELOADS))?;
    let is_vector = !site.reg(0)?.is_scalar();
    let mask = if is_vector { 2047 } else { mask };
    [Role::Src(0), Role::Src(1)].into_iter().find_map(|role| site.change(role, |offset| offset & mask))
}
