//! IR types and their layout in memory.

use crate::AddressSpace;
use std::fmt;

/// An IR type.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum IrType {
    /// `void`.
    #[default]
    Void,
    /// `iN`.
    Int(u16),
    /// `half`, `float` or `double`, by width.
    Float(u16),
    /// `bfloat`.
    BFloat,
    /// A pointer, typed or opaque.
    Pointer(AddressSpace),
    /// `<N x T>`.
    Vector(u32, Box<IrType>),
    /// `[N x T]`.
    Array(u32, Box<IrType>),
    /// `{ T, .. }`, or `<{ T, .. }>` when packed.
    Struct {
        /// The members.
        fields: Vec<IrType>,
        /// Whether there is no padding.
        packed: bool,
    },
}

impl IrType {
    /// The width of a value in bits, with no padding after it.
    pub fn bits(&self) -> u32 {
        match self {
            IrType::Void => 0,
            IrType::Int(bits) | IrType::Float(bits) => u32::from(*bits),
            IrType::BFloat => 16,
            IrType::Pointer(space) => space.pointer_bits(),
            IrType::Vector(count, element) => count.saturating_mul(element.bits()),
            IrType::Array(..) | IrType::Struct { .. } => self.size().saturating_mul(8),
        }
    }

    /// The alignment in bytes, by AMDGPU's data layout.
    pub fn align(&self) -> u32 {
        match self {
            IrType::Array(_, element) => element.align(),
            IrType::Struct { packed: true, .. } => 1,
            IrType::Struct { fields, .. } => fields.iter().map(IrType::align).max().unwrap_or(1),
            IrType::Int(_) => self.bits().div_ceil(8).next_power_of_two().min(8),
            _ => self.bits().div_ceil(8).next_power_of_two(),
        }
    }

    /// The distance in bytes between neighbours in an array. It saturates.
    pub fn size(&self) -> u32 {
        let unpadded = match self {
            IrType::Array(count, element) => return count.saturating_mul(element.size()),
            IrType::Struct { .. } => {
                self.members().last().map_or(0, |(offset, last)| offset.saturating_add(last.size()))
            }
            _ => self.bits().div_ceil(8),
        };
        unpadded.checked_next_multiple_of(self.align()).unwrap_or(u32::MAX)
    }

    /// The members of a struct, array or vector, each with its byte offset.
    pub fn members(&self) -> Box<dyn Iterator<Item = (u32, &IrType)> + '_> {
        match self {
            IrType::Array(count, element) | IrType::Vector(count, element) => {
                let size = element.size();
                Box::new((0..*count).map(move |index| (index.saturating_mul(size), &**element)))
            }
            IrType::Struct { fields, packed } => Box::new(fields.iter().scan(0u32, |end, field| {
                let offset = end.checked_next_multiple_of(if *packed { 1 } else { field.align() }).unwrap_or(u32::MAX);
                *end = offset.saturating_add(field.size());
                Some((offset, field))
            })),
            _ => Box::new(std::iter::empty()),
        }
    }
}

/// Pointers are printed typed, as `i8 addrspace(1)*`, which every supported LLVM release reads.
impl fmt::Display for IrType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            IrType::Void => f.write_str("void"),
            IrType::Int(bits) => write!(f, "i{bits}"),
            IrType::Float(16) => f.write_str("half"),
            IrType::Float(32) => f.write_str("float"),
            IrType::Float(_) => f.write_str("double"),
            IrType::BFloat => f.write_str("bfloat"),
            IrType::Pointer(AddressSpace::FLAT) => f.write_str("i8*"),
            IrType::Pointer(space) => write!(f, "i8 addrspace({})*", space.0),
            IrType::Vector(count, element) => write!(f, "<{count} x {element}>"),
            IrType::Array(count, element) => write!(f, "[{count} x {element}]"),
            IrType::Struct { fields, packed } => {
                let fields = fields.iter().map(IrType::to_string).collect::<Vec<_>>().join(", ");
                if *packed { write!(f, "<{{ {fields} }}>") } else { write!(f, "{{ {fields} }}") }
            }
        }
    }
}
