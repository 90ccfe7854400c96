//! Spill and frame code that overwrites SCC or VCC.

use lanefuzz_codegen::{Pass, Path};
use lanefuzz_isa::Op;
use lanefuzz_mir::Operand;

use super::Bug;
use super::site::{build, require};

pub(super) const BUGS: &[Bug] = &[
    Bug {
        name: "offset-add-clobbers-scc",
        description: "The add of a frame offset overwrites a live SCC.",
        pass: Pass::LowerFrame,
        mutate: |site| {
            site.is_on(&[Path::SccPreserved])?;
            site.is(&[Op::S_BITCMP1_B32])?;
            site.remove()
        },
    },
    Bug {
        name: "address-shift-clobbers-scc",
        description: "The shift that unscales a frame register overwrites a live SCC.",
        pass: Pass::LowerFrame,
        mutate: |site| {
            site.is_on(&[Path::SccPreserved])?;
            site.is(&[Op::S_MUL_HI_U32])?;
            let operands = &site.instr().operands;
            site.replace(build(Op::S_LSHR_B32, [operands[0], operands[1], Operand::Imm(site.stack_shift().into())]))
        },
    },
    Bug {
        name: "address-clobbers-vcc",
        description: "Computing a frame address in a VGPR clears VCC, as an add with a carry out would.",
        pass: Pass::LowerFrame,
        mutate: |site| {
            site.is_on(&[Path::FrameIndexInVgpr])?;
            let address = site.reg(0).filter(|reg| !reg.is_scalar())?;
            site.append(build(Op::V_CMP_NE_U32.e32(), [Operand::read(address); 2]))
        },
    },
    Bug {
        name: "sgpr-reload-clobbers-scc",
        description: "Reloading an SGPR from memory overwrites SCC, as flipping EXEC does.",
        pass: Pass::LowerFrame,
        mutate: |site| {
            site.is_on(&[Path::SgprFromMemory])
                .and_then(|()| site.append(build(Op::S_CMP_EQ_U32, [Operand::Imm(0); 2])))
        },
    },
    Bug {
        name: "remat-clobbers-scc",
        description: "A constant is made again by an instruction that writes SCC.",
        pass: Pass::LowerFrame,
        mutate: |site| {
            site.is_on(&[Path::Rematerialized])?;
            site.is(&[Op::S_MOV_B32])?;
            let operands = &site.instr().operands;
            require(operands[1].as_imm().is_some())?;
            site.replace(build(Op::S_OR_B32, [operands[0], operands[1], Operand::Imm(0)]))
        },
    },
];
