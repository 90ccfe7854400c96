//! Dynamic allocas.

use lanefuzz_codegen::{Pass, Path};
use lanefuzz_isa::{Op, abi};
use lanefuzz_mir::{InstrFlags, ObjectKind, Operand};

use super::Bug;
use super::site::{build, require};

pub(super) const BUGS: &[Bug] = &[
    Bug {
        name: "alloca-not-reserved",
        description: "A dynamic alloca does not move the stack pointer.",
        pass: Pass::LowerFrame,
        mutate: |site| site.is_on(&[Path::DynamicAlloca]).and_then(|()| site.remove()),
    },
    Bug {
        name: "alloca-size-unscaled",
        description: "With MUBUF scratch, a dynamic alloca moves the stack pointer by bytes, not by bytes for each lane.",
        pass: Pass::LowerFrame,
        mutate: |site| {
            site.is_on(&[Path::DynamicAlloca])?;
            require(site.stack_shift() > 0)?;
            let size = Operand::Imm((abi::STACK_ALIGNMENT << 4).into());
            site.replace(build(
                Op::S_ADD_I32,
                [Operand::def(abi::STACK_POINTER), Operand::read(abi::STACK_POINTER), size],
            ))
        },
    },
    Bug {
        name: "alloca-stays-on-stack",
        description: "An epilogue takes only the fixed frame off the stack.",
        pass: Pass::LowerFrame,
        mutate: |site| {
            site.is_flagged(InstrFlags::FRAME_DESTROY)?;
            site.writes(abi::STACK_POINTER)?;
            require(site.function.frame.iter().any(|(_, object)| object.kind == ObjectKind::VariableSized))?;
            let size = Operand::Imm(-i64::from(site.function.frame.size << site.stack_shift()));
            site.replace(build(
                Op::S_ADD_I32,
                [Operand::def(abi::STACK_POINTER), Operand::read(abi::STACK_POINTER), size],
            ))
        },
    },
];
