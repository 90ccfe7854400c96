//! A launch for a kernel: one workgroup, and arguments by their types.

use super::Interface;
use super::values::Values;
use lanefuzz_mir::AddressSpace;
use lanefuzz_mir::ir::{IrType, Param};
use lanefuzz_wave::Dispatch;

/// The most bytes of arguments that are filled in.
const MAX_KERNARG: u32 = 1 << 16;

pub(super) fn dispatch(interface: &Interface, values: &Values) -> Dispatch {
    let signature = interface.signature;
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
    let signature = interface.signature;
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
        let ty = param.by_reference.as_ref().unwrap_or(&param.ty);
        match values.descriptor(ty, offset, interface.build.target) {
            Some(descriptor) => put(&mut bytes, offset, descriptor.into_iter().flat_map(u32::to_le_bytes)),
            None => fill(&mut bytes, offset, (param, ty), values),
        }
    }
    bytes
}

fn fill(bytes: &mut [u8], offset: u32, (param, ty): (&Param, &IrType), values: &Values) {
    if matches!(ty, IrType::Array(..) | IrType::Vector(..) | IrType::Struct { .. }) {
        let within = ty.members().take_while(|(member, _)| offset.saturating_add(*member) < MAX_KERNARG);
        return within.for_each(|(member, ty)| fill(bytes, offset + member, (param, ty), values));
    }
    let value = values.of_type((param, ty), offset / 4, true)[0].to_le_bytes();
    put(bytes, offset, value.into_iter().cycle().take(ty.bits().div_ceil(8) as usize));
}

fn put(bytes: &mut [u8], offset: u32, field: impl Iterator<Item = u8>) {
    bytes.iter_mut().skip(offset as usize).zip(field).for_each(|(byte, value)| *byte = value);
}
