//! The low-level types of generic registers and memory operands.

use crate::AddressSpace;
use std::fmt;

/// A scalar or a pointer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Element {
    /// `sN`: an integer or a float of N bits.
    Scalar(u16),
    /// `pN`: a pointer into address space N.
    Pointer(AddressSpace),
}

impl Element {
    /// The width in bits.
    pub const fn bits(self) -> u32 {
        match self {
            Element::Scalar(bits) => bits as u32,
            Element::Pointer(space) => space.pointer_bits(),
        }
    }
}

/// What the scalars of a generic register are. Releases from 23 on say so in its type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum NumberKind {
    /// `iN`.
    Integer,
    /// `fN`.
    Float,
    /// `bf16`.
    BFloat,
}

impl NumberKind {
    /// Each kind with the letters before the width. `None` is for a plain scalar.
    pub(crate) const PREFIXES: [(Option<NumberKind>, &str); 4] = [
        (None, "s"),
        (Some(NumberKind::Integer), "i"),
        (Some(NumberKind::Float), "f"),
        (Some(NumberKind::BFloat), "bf"),
    ];
}

/// `s32`, `p5`, `<2 x s16>` and the like.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Type {
    /// The type of each element.
    pub element: Element,
    /// The number of elements: 1 for a type that is not a vector.
    pub count: u16,
}

impl Type {
    /// A boolean.
    pub const S1: Type = Type::scalar(1);
    /// 8 bits.
    pub const S8: Type = Type::scalar(8);
    /// 16 bits.
    pub const S16: Type = Type::scalar(16);
    /// 32 bits.
    pub const S32: Type = Type::scalar(32);
    /// 64 bits.
    pub const S64: Type = Type::scalar(64);

    /// `s{bits}`.
    pub const fn scalar(bits: u16) -> Type {
        Type { element: Element::Scalar(bits), count: 1 }
    }

    /// `p{space}`.
    pub const fn pointer(space: AddressSpace) -> Type {
        Type { element: Element::Pointer(space), count: 1 }
    }

    /// `<{count} x s{bits}>`.
    pub const fn vector(count: u16, bits: u16) -> Type {
        Type { element: Element::Scalar(bits), count }
    }

    /// The type of one element.
    pub const fn element_type(self) -> Type {
        Type { element: self.element, count: 1 }
    }

    /// Whether there is more than one element.
    pub const fn is_vector(self) -> bool {
        self.count > 1
    }

    /// The address space, for a pointer or a vector of them.
    pub const fn address_space(self) -> Option<AddressSpace> {
        match self.element {
            Element::Pointer(space) => Some(space),
            Element::Scalar(_) => None,
        }
    }

    /// The width of all elements together.
    pub const fn bits(self) -> u32 {
        self.element.bits() * self.count as u32
    }

    /// The bytes that hold a value.
    pub const fn bytes(self) -> u32 {
        self.bits().div_ceil(8)
    }

    /// The 32-bit registers that hold a value.
    pub const fn dwords(self) -> u32 {
        self.bits().div_ceil(32)
    }
}

impl Type {
    /// The type as MIR spells it, if its scalars are of this kind.
    pub(crate) fn spelled(self, kind: Option<NumberKind>) -> String {
        let prefix = NumberKind::PREFIXES.iter().find(|(known, _)| *known == kind).map_or("s", |&(_, prefix)| prefix);
        let element = match self.element {
            Element::Scalar(bits) => format!("{prefix}{bits}"),
            Element::Pointer(space) => format!("p{}", space.0),
        };
        if self.is_vector() { format!("<{} x {element}>", self.count) } else { element }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.spelled(None))
    }
}
