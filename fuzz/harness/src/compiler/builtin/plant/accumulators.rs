//! Spills of AGPRs, and to them.

use lanefuzz_codegen::{Pass, Path};
use lanefuzz_isa::{Op, Reg, RegFile};
use lanefuzz_mir::Operand;

use super::Bug;
use super::site::{is_on_path, require};

pub(super) const BUGS: &[Bug] = &[
    Bug {
        name: "agpr-spill-skips-copy",
        description: "On gfx908, an AGPR is not copied to the VGPR through which it is stored.",
        pass: Pass::ExpandPseudos,
        mutate: |site| {
            site.is_on(&[Path::AgprThroughVgpr])?;
            site.is(&[Op::V_ACCVGPR_READ_B32])?;
            site.remove()
        },
    },
    Bug {
        name: "agpr-stand-in-off-by-one",
        description: "A VGPR that was spilled to an AGPR comes back from the AGPR beside it.",
        pass: Pass::LowerFrame,
        mutate: |site| {
            site.is_on(&[Path::SpillToOtherFile])?;
            let source = site.reg(1).filter(|reg| reg.file() == RegFile::Accumulator && reg.dwords() == 1)?;
            site.instr_mut().operands[1] = Operand::read(Reg::agpr(source.index() ^ 1));
            Some(())
        },
    },
    Bug {
        name: "agpr-spill-dropped",
        description: "The store of an AGPR to its slot, or its copy to a spare VGPR, is left out.",
        pass: Pass::LowerFrame,
        mutate: |site| {
            let is_spill = is_on_path(site.instr(), &[Path::MubufSpill, Path::FlatSpill, Path::SpillToOtherFile]);
            require(is_spill && site.instr().reads().next()?.reg.as_physical()?.file() == RegFile::Accumulator)?;
            site.remove()
        },
    },
    Bug {
        name: "split-spill-drops-rest",
        description: "A tuple that is spilled partly to the other vector file loses a piece of the rest.",
        pass: Pass::LowerFrame,
        mutate: |site| site.is_on(&[Path::SpillInPart]).and_then(|()| site.remove()),
    },
];
