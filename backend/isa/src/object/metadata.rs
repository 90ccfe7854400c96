//! The MessagePack note that describes each kernel to the runtime.
//!
//! Fields are declared in the order of their keys, because LLVM sorts them and we write the same bytes.

use serde::{Deserialize, Serialize};

use crate::Processor;

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Metadata {
    #[serde(rename = "amdhsa.kernels")]
    pub(super) kernels: Vec<KernelMetadata>,
    #[serde(rename = "amdhsa.target")]
    target: String,
    #[serde(rename = "amdhsa.version")]
    version: Vec<u32>,
}

impl Metadata {
    pub(super) fn new(processor: Processor, kernels: Vec<KernelMetadata>) -> Self {
        Self { kernels, target: target_id(processor), version: vec![1, 2] }
    }
}

pub(super) fn target_id(processor: Processor) -> String {
    format!("amdgcn-amd-amdhsa--{processor}")
}

/// What the metadata says about one kernel. The writer fills in the names, and all that the descriptor also states.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct KernelMetadata {
    /// The AGPRs used.
    #[serde(rename = ".agpr_count")]
    pub agpr_count: u32,
    /// The arguments, hidden ones included.
    #[serde(rename = ".args")]
    pub arguments: Vec<Argument>,
    /// The bytes of LDS for each workgroup.
    #[serde(rename = ".group_segment_fixed_size")]
    pub lds_size: u32,
    /// The alignment of the arguments.
    #[serde(rename = ".kernarg_segment_align")]
    pub kernarg_align: u32,
    /// The bytes of arguments.
    #[serde(rename = ".kernarg_segment_size")]
    pub kernarg_size: u32,
    /// The most work-items that a workgroup may have.
    #[serde(rename = ".max_flat_workgroup_size")]
    pub max_workgroup_size: u32,
    /// The kernel's name.
    #[serde(rename = ".name")]
    pub name: String,
    /// The bytes of scratch for each lane.
    #[serde(rename = ".private_segment_fixed_size")]
    pub private_size: u32,
    /// The one shape of workgroup that it may be launched in, if it has one.
    #[serde(rename = ".reqd_workgroup_size", skip_serializing_if = "Option::is_none")]
    pub required_workgroup_size: Option<[u32; 3]>,
    /// The SGPRs used.
    #[serde(rename = ".sgpr_count")]
    pub sgpr_count: u32,
    /// The SGPRs spilled.
    #[serde(rename = ".sgpr_spill_count")]
    pub sgpr_spill_count: u32,
    /// The name of the descriptor's symbol.
    #[serde(rename = ".symbol")]
    pub symbol: String,
    /// Whether the kernel needs more scratch than `private_size`.
    #[serde(rename = ".uses_dynamic_stack")]
    pub has_dynamic_stack: bool,
    /// The VGPRs used.
    #[serde(rename = ".vgpr_count")]
    pub vgpr_count: u32,
    /// The VGPRs spilled.
    #[serde(rename = ".vgpr_spill_count")]
    pub vgpr_spill_count: u32,
    /// The lanes of a wave.
    #[serde(rename = ".wavefront_size")]
    pub wave_size: u32,
}

/// One argument of a kernel.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Argument {
    /// For a pointer, what it points into: `global`, `constant`, `local` and so on.
    #[serde(rename = ".address_space", skip_serializing_if = "Option::is_none")]
    pub address_space: Option<String>,
    /// Its name in the source, if the compiler has kept that.
    #[serde(rename = ".name", skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// The offset among the arguments, in bytes.
    #[serde(rename = ".offset")]
    pub offset: u32,
    /// The size in bytes.
    #[serde(rename = ".size")]
    pub size: u32,
    /// Its type in the source, likewise.
    #[serde(rename = ".type_name", skip_serializing_if = "Option::is_none")]
    pub type_name: Option<String>,
    /// `by_value`, `global_buffer`, `dynamic_shared_pointer`, or a name that starts with `hidden_`.
    #[serde(rename = ".value_kind")]
    pub kind: String,
}

impl Argument {
    /// An argument of this kind.
    pub fn new(kind: &str, offset: u32, size: u32) -> Self {
        let address_space = (kind == "global_buffer").then(|| "global".to_owned());
        Self { address_space, offset, size, kind: kind.to_owned(), ..Self::default() }
    }

    /// Whether the runtime supplies it, rather than the caller.
    pub fn is_hidden(&self) -> bool {
        self.kind.starts_with("hidden_")
    }
}
