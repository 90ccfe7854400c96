//! The floating-point mode that a function is compiled for.

use crate::{Function, Value};

// The fields of the MODE register. Each for denormals has a bit that keeps them in inputs, then one for results.
const DENORMALS_32: u32 = 4;
const DENORMALS_16_AND_64: u32 = 6;
const DX10_CLAMP: u32 = 8;
const IEEE: u32 = 9;

/// The keys of `mode` in `machineFunctionInfo`, each with its bit.
const KEYS: [(&str, u32); 6] = [
    ("fp32-input-denormals", DENORMALS_32),
    ("fp32-output-denormals", DENORMALS_32 + 1),
    ("fp64-fp16-input-denormals", DENORMALS_16_AND_64),
    ("fp64-fp16-output-denormals", DENORMALS_16_AND_64 + 1),
    ("dx10-clamp", DX10_CLAMP),
    ("ieee", IEEE),
];

impl Function {
    /// What it expects the MODE register to hold: by its `machineFunctionInfo`, or else by its attributes.
    pub fn float_mode(&self) -> u32 {
        let Some(Value::Map(stated)) = self.info.properties.get("mode") else { return self.float_mode_by_attributes() };
        KEYS.iter().filter(|(key, _)| stated.scalar(key) != Some("false")).map(|(_, bit)| 1 << bit).sum()
    }

    /// Whether denormal numbers of this width may be taken for zero.
    pub fn may_flush_denormals(&self, bits: u32) -> bool {
        let field = if bits == 32 { DENORMALS_32 } else { DENORMALS_16_AND_64 };
        (self.float_mode() & self.float_mode_by_attributes()) >> field & 3 != 3
    }

    fn float_mode_by_attributes(&self) -> u32 {
        let signature = &self.signature;
        // From release 23 one keyword has both, as in `denormal_fpenv(ieee, float: preservesign)`.
        let environment = signature.keywords.iter().find_map(|keyword| keyword.strip_prefix("denormal_fpenv("));
        let (for_all, for_float) = match environment.map(|inside| inside.trim_end_matches(')')) {
            Some(inside) => inside.split_once("float:").map_or((inside, None), |(all, float)| (all, Some(float))),
            None => {
                (signature.attribute("denormal-fp-math").unwrap_or(""), signature.attribute("denormal-fp-math-f32"))
            }
        };

        let is_on = |key: &str, default: bool| signature.attribute(key).map_or(default, |value| value == "true");
        let is_graphics = signature.convention.is_shader() || signature.convention.is_chain();
        denormal_field(for_float.unwrap_or(for_all)) << DENORMALS_32
            | denormal_field(for_all) << DENORMALS_16_AND_64
            | u32::from(is_on("amdgpu-dx10-clamp", true)) << DX10_CLAMP
            | u32::from(is_on("amdgpu-ieee", !is_graphics)) << IEEE
    }
}

/// The field for the likes of `preserve-sign,ieee`, which names the mode of results first.
fn denormal_field(modes: &str) -> u32 {
    let modes = modes.split([',', '|']).map(str::trim).filter(|mode| !mode.is_empty());
    let mut keeps = modes.map(|mode| !mode.starts_with("preserve"));
    let keeps_results = keeps.next().unwrap_or(true);
    let keeps_inputs = keeps.next().unwrap_or(keeps_results);
    u32::from(keeps_inputs) | u32::from(keeps_results) << 1
}
