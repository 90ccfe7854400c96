//! AMDHSA code objects: ELF files with code, kernel descriptors and metadata.
//!
//! [`CodeObject`] reads one, and [`ObjectBuilder`] writes one, as bytes or as assembly.

mod assembly;
mod descriptor;
mod metadata;
mod read;
mod relocation;
mod write;

pub use descriptor::{KernelDescriptor, UserSgpr};
pub use metadata::{Argument, KernelMetadata};
pub use read::{
    CodeObject, Kernel, ReadError, Relocation, Section, SectionId, SectionKind, Symbol, SymbolId, SymbolKind,
};
pub use relocation::RelocationKind;
pub use write::{Data, Function, Label, ObjectBuilder, Reference, Visibility};

/// The suffix that makes a kernel's name into that of its descriptor.
const DESCRIPTOR_SUFFIX: &str = ".kd";
/// The owner and the type of the ELF note that holds the metadata.
const METADATA_NOTE: (&[u8], u32) = (b"AMDGPU", 32);
