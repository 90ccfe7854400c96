//! Breaches of the calling convention, and uses of reserved registers.

use lanefuzz_codegen::{Pass, Path};
use lanefuzz_isa::{Op, abi};
use lanefuzz_mir::InstrFlags;

use super::site::require;
use super::{Bug, Site};

pub(super) const BUGS: &[Bug] = &[
    Bug {
        name: "callee-saved-vgpr-lost",
        description: "An epilogue does not restore the callee-saved VGPRs.",
        pass: Pass::LowerFrame,
        mutate: |site| skip_restore(site, |reg| !reg.is_scalar()),
    },
    Bug {
        name: "callee-saved-sgpr-lost",
        description: "An epilogue does not restore the callee-saved SGPRs.",
        pass: Pass::LowerFrame,
        mutate: |site| skip_restore(site, |reg| reg.is_sgpr() && reg.index() > abi::BASE_POINTER.index()),
    },
    Bug {
        name: "frame-pointer-lost",
        description: "An epilogue does not restore the caller's frame pointer.",
        pass: Pass::LowerFrame,
        mutate: |site| {
            site.is_flagged(InstrFlags::FRAME_DESTROY)?;
            site.writes(abi::FRAME_POINTER)?;
            site.remove()
        },
    },
    Bug {
        name: "frame-not-reserved",
        description: "A prologue leaves the stack pointer at the start of its frame, so callees write over the frame.",
        pass: Pass::LowerFrame,
        mutate: |site| {
            site.is_flagged(InstrFlags::FRAME_SETUP)?;
            site.is(&[Op::S_ADD_I32])?;
            site.writes(abi::STACK_POINTER)?;
            site.remove()
        },
    },
    Bug {
        name: "frame-not-realigned",
        description: "A frame with an over-aligned object is padded, but not aligned.",
        pass: Pass::LowerFrame,
        mutate: |site| site.is_on(&[Path::Realign]).and_then(|()| site.remove()),
    },
    Bug {
        name: "long-branch-in-return-address",
        description: "A long branch is built in the registers of the return address.",
        pass: Pass::RelaxBranches,
        mutate: long_branch_in_return_address,
    },
];

/// Removes an epilogue's reload of a callee-saved register that passes the test.
fn skip_restore(site: &mut Site<'_>, test: fn(lanefuzz_isa::Reg) -> bool) -> Option<()> {
    site.is_flagged(InstrFlags::FRAME_DESTROY)?;
    let saved = abi::Convention::C.always_saved(site.target.processor);
    let restored = site.reg(0).filter(|&reg| test(reg) && saved.contains(reg))?;
    site.writes(restored)?;
    require(site.instr().defs().count() == 1)?;
    site.remove()
}

fn long_branch_in_return_address(site: &mut Site<'_>) -> Option<()> {
    site.is_on(&[Path::LongBranch])?;
    let (pair, end) = (site.reg(0)?, site.position);
    let length = site.before().position(|instr| instr.opcode.op() == Some(Op::S_GETPC_B64))? + 1;
    for operand in site.instrs()[end - length..=end].iter_mut().flat_map(|instr| instr.regs_mut()) {
        if let Some(reg) = operand.reg.as_physical().filter(|&reg| pair.contains(reg)) {
            operand.reg = abi::RETURN_ADDRESS.slice(reg.index() - pair.index(), reg.dwords()).into();
        }
    }
    Some(())
}
