//! Why an instruction could not complete.

use std::fmt;

use lanefuzz_isa::Reg;

use crate::value::Origin;

/// An address space.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Space {
    /// Global and constant memory.
    Global,
    /// A workgroup's local data share.
    Lds,
    /// A lane's scratch.
    Private,
}

/// A use that needs every bit defined.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Demand {
    /// A memory address, or a part of one such as a buffer descriptor.
    Address,
    /// The EXEC mask of a vector instruction.
    Exec,
    /// The number of a lane or register.
    Index,
    /// The condition or target of a branch.
    Branch,
    /// The floating-point mode.
    Mode,
    /// A value left in a kernel's buffers.
    Result,
}

/// A fault of the simulated program, found while executing one instruction.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Trap {
    /// Undefined bits reached a use that needs them.
    #[error("{demand} depends on undefined bits of {reg}{}, which came from {origin}", InLane(*lane))]
    Undefined {
        /// What needed the bits.
        demand: Demand,
        /// The register that held them.
        reg: Reg,
        /// The first lane affected, for a vector register.
        lane: Option<u8>,
        /// Where they came from.
        origin: Origin,
    },
    /// An access fell outside the memory that exists.
    #[error("{space} {} is out of bounds{}", Signed(*address), InLane(*lane))]
    OutOfBounds {
        /// The address space.
        space: Space,
        /// The address. For scratch it is the per-lane offset, in two's complement.
        address: u64,
        /// The first lane affected, for a vector access.
        lane: Option<u8>,
    },
    /// A store hit constant memory.
    #[error("store to constant memory at {address:#x}{}", InLane(*lane))]
    ReadOnly {
        /// The address.
        address: u64,
        /// The first lane affected, for a vector access.
        lane: Option<u8>,
    },
    /// The unswizzled part of a scratch address does not select a whole row of the wave's scratch.
    #[error("the wave's part of a scratch address is {} from the wave's scratch, which is no dword of every lane", Signed(*distance))]
    ScratchBase {
        /// Bytes from the start of the wave's scratch, in two's complement.
        distance: u64,
    },
    /// A swizzled buffer descriptor does not describe this wave's scratch layout.
    #[error("the descriptor in {reg} is swizzled, but not as this wave's scratch is")]
    ScratchDescriptor {
        /// The descriptor's registers.
        reg: Reg,
    },
    /// A scratch access has a form that this processor gets wrong.
    #[error("this processor miscomputes a scratch address with {0}")]
    ScratchErratum(&'static str),
    /// An indexed register access ran past the register file.
    #[error("index {index} from {base} is outside the register file")]
    RegisterIndex {
        /// The register that the index counts from.
        base: Reg,
        /// The index.
        index: u32,
    },
}

/// The result of executing an instruction. The trap is boxed so that success is returned in a register.
pub type Executed<T = ()> = Result<T, Box<Trap>>;

/// An instruction that has no model here.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0} is not modelled")]
pub struct Unsupported(pub(crate) &'static str);

impl fmt::Display for Space {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Global => "global address",
            Self::Lds => "LDS address",
            Self::Private => "scratch offset",
        })
    }
}

impl fmt::Display for Demand {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Address => "an address",
            Self::Exec => "the set of active lanes",
            Self::Index => "an index",
            Self::Branch => "a branch",
            Self::Mode => "the floating-point mode",
            Self::Result => "a result",
        })
    }
}

struct InLane(Option<u8>);

impl fmt::Display for InLane {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.map_or(Ok(()), |lane| write!(f, " in lane {lane}"))
    }
}

struct Signed(u64);

impl fmt::Display for Signed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let value = self.0 as i64;
        write!(f, "{}{:#x}", if value < 0 { "-" } else { "" }, value.unsigned_abs())
    }
}
