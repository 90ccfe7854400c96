//! Writes a launch file to start from, out of a kernel's metadata.

use super::{LaunchFile, VERSION};
use crate::binary;
use crate::options::KernelFile;
use lanefuzz_isa::object::Argument;

/// Enough for one workgroup of most kernels.
const ELEMENTS: u32 = 1 << 16;
/// The usual workgroup, for a kernel that would take a larger one.
const BLOCK: u32 = 256;

/// The types that OpenCL's metadata names. HIP's and Triton's name none.
const TYPES: [(&str, &str); 11] = [
    ("float", "f32"),
    ("double", "f64"),
    ("half", "f16"),
    ("char", "i8"),
    ("uchar", "u8"),
    ("short", "i16"),
    ("ushort", "u16"),
    ("int", "i32"),
    ("uint", "u32"),
    ("long", "i64"),
    ("ulong", "u64"),
];

impl LaunchFile {
    /// The text of a launch of one workgroup, with zeros for all that metadata cannot say. There is none for a kernel
    /// with no metadata.
    pub fn starter(file: &KernelFile) -> Option<String> {
        let metadata = file.metadata.as_ref()?;
        let most = if metadata.max_workgroup_size == 0 { BLOCK } else { metadata.max_workgroup_size };
        let block = file.block.unwrap_or([if most < 1024 { most } else { BLOCK }, 1, 1]);
        let name = serde_json::to_string(&file.kernel.name).expect("a string is JSON, which is a string of TOML too");
        let mut lines = vec![
            format!("# A launch of {} on {}.", one_line(&binary::readable(&file.kernel.name)), file.kernel.target),
            format!("version = {VERSION}"),
            format!("kernel = {name}"),
            format!("grid = {block:?}  # work-items in all, not workgroups"),
            format!("block = {block:?}"),
            format!("lds = {}  # bytes of dynamic LDS", file.lds.unwrap_or(0)),
            "args = [".to_owned(),
        ];

        let mut buffers = Vec::new();
        for (position, argument) in metadata.arguments.iter().filter(|argument| !argument.is_hidden()).enumerate() {
            let is_plain =
                |name: &&String| !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
            let name = argument.name.as_ref().filter(is_plain).cloned().unwrap_or_else(|| format!("arg{position}"));
            let value = match argument.kind.as_str() {
                "global_buffer" => {
                    buffers.push(buffer(&name, element_of(argument).unwrap_or("f32")));
                    format!("@{name}")
                }
                "dynamic_shared_pointer" => "lds:1024".to_owned(),
                _ => zero(argument),
            };
            lines.push(format!("    \"{value}\",  # {name}: {} bytes", argument.size));
        }
        lines.push("]".to_owned());

        if let Some(first) = buffers.first_mut() {
            *first += "\n# In place of `zeros`: random = COUNT, file = \"x.npy\", or values = [\"@other\", \"u32:7\"]";
            *first += "\n# For an output: expect = \"y.npy\", with rtol and atol";
        }
        Some(lines.into_iter().chain(buffers).map(|line| line + "\n").collect())
    }
}

fn buffer(name: &str, element: &str) -> String {
    format!("\n[buffers.{name}]\ntype = \"{element}\"\nzeros = {ELEMENTS}")
}

fn element_of(argument: &Argument) -> Option<&'static str> {
    let name = argument.type_name.as_ref()?.trim_end_matches('*');
    TYPES.iter().find(|(known, _)| *known == name).map(|&(_, element)| element)
}

fn zero(argument: &Argument) -> String {
    match (element_of(argument), argument.size) {
        (Some(element), _) => format!("{element}:0"),
        (None, size @ (1 | 2 | 4 | 8)) => format!("i{}:0", 8 * size),
        (None, size) => format!("hex:{}", "00".repeat(size.min(1 << 16) as usize)),
    }
}

/// A name from an object must not end the comment that it stands in.
fn one_line(text: &str) -> String {
    text.replace(char::is_control, " ")
}
