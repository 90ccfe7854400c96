//! A launch for a kernel: one workgroup, and arguments by their types.

use super::values::Values;
use super::{Input, Interface};
use lanefuzz_mir::AddressSpace;
use lanefuzz_mir::ir::{IrType, Param};
use lanefuzz_wave::Dispatch;

/// The most bytes of arguments that are filled in.
const MAX_KERNARG: u32 = 1 << 16;

/// A launch that the user describes, in place of the chosen ones.
#[derive(Clone, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub struct Launch {
    /// Work-items in each dimension.
    pub grid: [u32; 3],
    /// Work-items of a workgroup in each dimension.
    pub block: [u32; 3],
    /// The bytes of the explicit arguments.
    pub kernarg: Vec<u8>,
    /// The address and contents of each buffer.
    pub buffers: Vec<(u64, Vec<u8>)>,
}

impl Launch {
    /// A launch with no arguments.
    pub fn new(grid: [u32; 3], block: [u32; 3]) -> Launch {
        Launch { grid, block, ..Launch::default() }
    }

    /// Appends an argument at its natural alignment.
    pub fn push_value(&mut self, bytes: &[u8]) {
        self.kernarg.resize(self.kernarg.len().next_multiple_of(bytes.len().next_power_of_two()), 0);
        self.kernarg.extend(bytes);
    }

    /// Appends a pointer to a buffer of its own.
    pub fn push_buffer(&mut self, contents: Vec<u8>) {
        let address = 0x1000_0000_0000 + ((self.buffers.len() as u64) << 36);
        self.push_value(&address.to_le_bytes());
        self.buffers.push((address, contents));
    }

    pub(crate) fn input(&self, seed: u64) -> Input {
        let dispatch = Dispatch::new(self.grid, self.block, self.kernarg.clone());
        Input { index: 0, seed, dispatch, buffers: self.buffers.clone(), call: None }
    }
}

pub(super) fn dispatch(interface: &Interface, values: &Values) -> Dispatch {
    let signature = &interface.function.signature;
    let bounds = signature.attribute("amdgpu-flat-work-group-size").and_then(|text| {
        let (least, most) = text.split_once(',')?;
        Some((least.trim().parse::<u32>().ok()?.clamp(1, 1024), most.trim().parse::<u32>().ok()?))
    });
    let (least, most) = bounds.unwrap_or((1, 1024));
    // A launch can only turn off the lanes at the end of a wave.
    let wanted = interface.exec(values).count_ones();
    let block = signature.workgroup_size.unwrap_or([wanted.clamp(least, most.max(least)), 1, 1]);
    Dispatch::new(block, block, arguments(interface, values))
}

pub(super) fn arguments(interface: &Interface, values: &Values) -> Vec<u8> {
    let signature = &interface.function.signature;
    if signature.params.is_empty() {
        // With no types to go by, a pointer is the value that is of use in the most ways.
        let size = interface.function.info.kernarg_size.min(MAX_KERNARG) as usize;
        return (0..)
            .flat_map(|region| values.pointer(AddressSpace::GLOBAL, region).to_le_bytes())
            .take(size)
            .collect();
    }
    let (offsets, size) = signature.kernarg_layout();
    let mut bytes = vec![0; size.min(MAX_KERNARG) as usize];
    for (param, offset) in signature.params.iter().zip(offsets) {
        fill(&mut bytes, offset, (param, param.by_reference.as_ref().unwrap_or(&param.ty)), values);
    }
    bytes
}

fn fill(bytes: &mut [u8], offset: u32, (param, ty): (&Param, &IrType), values: &Values) {
    if matches!(ty, IrType::Array(..) | IrType::Vector(..) | IrType::Struct { .. }) {
        let within = ty.members().take_while(|(member, _)| offset.saturating_add(*member) < MAX_KERNARG);
        return within.for_each(|(member, ty)| fill(bytes, offset + member, (param, ty), values));
    }
    let value = values.of_type((param, ty), offset / 4, true)[0].to_le_bytes();
    let field = bytes.iter_mut().skip(offset as usize).take(ty.bits().div_ceil(8) as usize);
    field.zip(value.into_iter().cycle()).for_each(|(byte, value)| *byte = value);
}
