//! Memory operands: what an instruction says about the memory it touches.

use crate::{FrameIndex, Text, Type};

/// An AMDGPU address space.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct AddressSpace(pub u8);

impl AddressSpace {
    /// Reaches global, local or private memory, by aperture.
    pub const FLAT: AddressSpace = AddressSpace(0);
    /// Device memory.
    pub const GLOBAL: AddressSpace = AddressSpace(1);
    /// The global data share.
    pub const REGION: AddressSpace = AddressSpace(2);
    /// LDS.
    pub const LOCAL: AddressSpace = AddressSpace(3);
    /// Device memory that does not change.
    pub const CONSTANT: AddressSpace = AddressSpace(4);
    /// A lane's scratch.
    pub const PRIVATE: AddressSpace = AddressSpace(5);
    /// Constant memory behind a 32-bit pointer.
    pub const CONSTANT_32: AddressSpace = AddressSpace(6);

    /// The width of a pointer.
    pub const fn pointer_bits(self) -> u32 {
        match self.0 {
            2 | 3 | 5 | 6 => 32,
            7 => 160,
            8 => 128,
            9 => 192,
            _ => 64,
        }
    }
}

bitflags::bitflags! {
    /// The kind of an access.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct MemFlags: u8 {
        /// `volatile`.
        const VOLATILE = 1;
        /// `non-temporal`.
        const NON_TEMPORAL = 2;
        /// `dereferenceable`.
        const DEREFERENCEABLE = 4;
        /// `invariant`.
        const INVARIANT = 8;
        /// `load`.
        const LOAD = 16;
        /// `store`.
        const STORE = 32;
    }
}

/// What an access is known to point at.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MemTarget {
    /// Nothing is said.
    Unknown,
    /// A stack object.
    Object(FrameIndex),
    /// `stack`: the outgoing arguments of a call.
    Stack,
    /// An IR value, a global or a pseudo source such as `got`, as written.
    Other(Text),
}

/// `(volatile store (s32) into %stack.1 + 4, align 4, addrspace 5)`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct MemOperand {
    /// The kind of access.
    pub flags: MemFlags,
    /// The type accessed, or `None` for `unknown-size`.
    pub ty: Option<Type>,
    /// What is accessed.
    pub target: MemTarget,
    /// The byte offset from `target`.
    pub offset: i32,
    /// The alignment of the access in bytes.
    pub align: u32,
    /// The address space.
    pub space: AddressSpace,
    /// Quoted target flags such as `"amdgpu-noclobber"`, as written.
    pub target_flags: Option<Text>,
    /// The synchronization scope and orderings of an atomic access, as written.
    pub ordering: Option<Text>,
    /// Trailing metadata such as `!tbaa !4`, as written.
    pub metadata: Option<Text>,
}

impl MemOperand {
    /// An access of which nothing more is known.
    pub fn new(flags: MemFlags, ty: Type, align: u32, space: AddressSpace) -> MemOperand {
        let target = MemTarget::Unknown;
        MemOperand {
            flags,
            ty: Some(ty),
            target,
            offset: 0,
            align,
            space,
            target_flags: None,
            ordering: None,
            metadata: None,
        }
    }

    /// The same access, known to be `offset` bytes into `target`.
    pub fn at(self, target: MemTarget, offset: i32) -> MemOperand {
        MemOperand { target, offset, ..self }
    }
}
