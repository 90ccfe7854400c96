//! The properties that the table gives an operation.

use crate::{Feature, Generation, Half, Processor};

/// A format of machine code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Encoding {
    /// Scalar, with one source.
    Sop1,
    /// Scalar, with two sources.
    Sop2,
    /// Scalar compare.
    Sopc,
    /// Scalar, with a register and a 16-bit immediate.
    Sopk,
    /// Program control, with a 16-bit immediate.
    Sopp,
    /// Scalar memory.
    Smem,
    /// Vector, with one source, perhaps followed by SDWA or DPP controls.
    Vop1,
    /// Vector, with two sources, perhaps followed by SDWA or DPP controls.
    Vop2,
    /// Vector compare, perhaps followed by SDWA or DPP controls.
    Vopc,
    /// Vector, in 64 bits with modifiers.
    Vop3,
    /// Packed, mixed-precision, WMMA, and the moves to and from AGPRs.
    Vop3p,
    /// MFMA.
    Mfma,
    /// Two vector instructions issued together.
    Vopd,
    /// LDS.
    Ds,
    /// Buffer memory.
    Buffer,
    /// Memory of any kind, by aperture.
    Flat,
    /// Global memory.
    Global,
    /// Scratch memory.
    Scratch,
}

impl Encoding {
    /// Whether the scalar ALU or the sequencer executes it.
    pub fn is_scalar_alu(self) -> bool {
        matches!(self, Self::Sop1 | Self::Sop2 | Self::Sopc | Self::Sopk | Self::Sopp)
    }

    /// Whether the vector ALU or the matrix unit executes it.
    pub fn is_vector_alu(self) -> bool {
        matches!(self, Self::Vop1 | Self::Vop2 | Self::Vopc | Self::Vop3 | Self::Vop3p | Self::Mfma | Self::Vopd)
    }

    /// Whether it goes through the vector memory pipeline. LDS instructions do not.
    pub fn is_vector_memory(self) -> bool {
        matches!(self, Self::Buffer | Self::Flat | Self::Global | Self::Scratch)
    }
}

/// A property of an operation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Flag {
    /// May jump, to a label or through a register.
    Branch,
    /// Belongs among the instructions that end a block.
    Terminator,
    /// Never continues with the next instruction.
    NoFallthrough,
    /// Jumps and saves the return address.
    Call,
    /// Does something that its operands do not show, so it is neither removed nor moved.
    SideEffects,
    /// Compares, and gives SCC or a lane mask.
    Compare,
    /// Reads or writes lanes other than its own.
    CrossLane,
    /// Has no modelled arithmetic. No operation has this property.
    Opaque,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Flags(u16);

impl Flags {
    pub(crate) fn insert(&mut self, flag: Flag) {
        self.0 |= 1 << flag as u16;
    }

    pub(crate) fn has(self, flag: Flag) -> bool {
        self.0 & (1 << flag as u16) != 0
    }
}

/// The part of a processor that executes an instruction, which decides its cost.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Unit {
    /// The scalar ALU.
    Scalar,
    /// The scalar ALU's floating-point part.
    ScalarFloat,
    /// The branch unit.
    Branch,
    /// Scalar memory.
    ScalarMemory,
    /// The vector ALU at full rate.
    Vector,
    /// The vector ALU, for 64-bit integers.
    Vector64,
    /// The vector ALU, for conversions.
    Convert,
    /// The vector ALU at a quarter of its rate, for 32-bit multiplies.
    Multiply,
    /// Reciprocals, roots, logarithms and the like.
    Transcendental,
    /// Double precision.
    Double,
    /// The matrix unit.
    Matrix,
    /// LDS.
    Lds,
    /// Buffer, flat, global and scratch memory.
    VectorMemory,
}

impl Unit {
    pub(crate) fn latency(self, processor: Processor) -> u32 {
        let fast = processor.has_unified_agprs();
        let [gfx9, gfx10, gfx11, gfx12] = match self {
            Self::Scalar => [1, 2, 2, 2],
            Self::ScalarFloat => [1, 4, 4, 4],
            Self::Branch => [8, 32, 32, 32],
            Self::ScalarMemory | Self::Lds => [5, 20, 20, 20],
            Self::Vector => [1, 5, 5, 5],
            Self::Vector64 => [if fast { 1 } else { 2 }, 6, 6, 6],
            Self::Convert => [4, 5, 5, 5],
            Self::Multiply => [if fast { 1 } else { 4 }, 8, 8, 8],
            Self::Transcendental => [4, 10, 10, 9],
            // Unlike RDNA 4, CDNA 5 is made for double precision.
            Self::Double if processor.has(Feature::Coexecution) => return 6,
            Self::Double => [if fast { 1 } else { 8 }, 22, 38, 38],
            Self::Matrix => [8, 16, 16, 16],
            Self::VectorMemory => [80, 320, 320, 320],
        };
        match processor.generation() {
            Generation::Gfx8 | Generation::Gfx9 => gfx9,
            Generation::Gfx10 => gfx10,
            Generation::Gfx11 => gfx11,
            Generation::Gfx12 => gfx12,
        }
    }
}

/// How an instruction finds its memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Space {
    /// `s_load_*`: global memory, at one address for the wave.
    Scalar,
    /// `s_buffer_load_*`: the same through a descriptor.
    ScalarBuffer,
    /// `buffer_*`: through a descriptor.
    Buffer,
    /// `flat_*`: global memory, LDS or scratch, by aperture.
    Flat,
    /// `global_*`.
    Global,
    /// `scratch_*`.
    Scratch,
    /// `ds_*`.
    Lds,
}

/// The direction of a memory access.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum AccessKind {
    /// Reads.
    Load,
    /// Writes.
    Store,
    /// Reads, changes and writes. It returns the old value if the opcode has a result.
    Atomic,
}

/// How an operation reads or writes memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Access {
    /// How it finds the memory.
    pub space: Space,
    /// The direction.
    pub kind: AccessKind,
    /// The bytes at each address.
    pub bytes: u32,
    /// Whether a load of one or two bytes sign-extends.
    pub is_signed: bool,
    /// For a d16 access, the half of the register that it uses.
    pub half: Option<Half>,
    /// For an LDS access with two addresses, the bytes in one unit of its two offsets.
    pub pair_stride: Option<u32>,
    /// Where the bytes go, or come from.
    pub pattern: Pattern,
}

/// How an access lays its bytes out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Pattern {
    /// In the lane's own registers.
    Plain,
    /// In LDS, from the address in M0 on, one lane after another. The load has no result.
    ToLds,
    /// In other lanes' registers, as a transposed matrix with elements of this many bits.
    Transposed(u8),
    /// In those of 32 registers that have their bit set in M0.
    Block,
    /// In the lane's own register. The LDS address is M0 plus four times the lane's number.
    ByLane,
    /// In LDS, at the address that each lane has in its data register. `asynccnt` counts the transfer.
    Async,
}
