//! What a graphics driver gives a shader beside its arguments, so that it can reach its scratch.

use super::{Interface, Registers};
use crate::program::System;
use lanefuzz_isa::Reg;
use lanefuzz_machine::Call;
use lanefuzz_mir::ir::Convention;
use lanefuzz_wave::scratch_descriptor;

/// A shader has at most 32 SGPRs of arguments, and the offset of its wave's scratch comes after them.
pub(super) const INPUT_SGPRS: u32 = 40;
/// Where Mesa's table is.
const TABLE: u64 = 0x7f00_0000_4000;

/// Sets the registers that lead to the scratch, and gives the table that they point to, with its address.
pub(super) fn scratch_table(interface: &Interface, registers: &mut Registers) -> (u64, Vec<u8>) {
    let function = interface.function;
    let descriptor = scratch_descriptor(Call::SCRATCH, interface.build.target);
    // A compute shader's is the second entry, and any other's the first.
    let table = [descriptor, descriptor].as_flattened().iter().flat_map(|dword| dword.to_le_bytes()).collect();

    // From gfx9 these two stages are merged with the one before, and the hardware has the first eight SGPRs.
    let is_merged = matches!(function.signature.convention, Convention::Hull | Convention::Geometry);
    if is_merged {
        registers.set_wide(Reg::sgpr(5), 0);
    }

    if interface.build.system == System::Pal {
        let stated = function.signature.attribute("amdgpu-git-ptr-high").and_then(number);
        let of_code = interface.build.address(&function.name).unwrap_or(0) >> 32;
        let low = registers.scalar(Reg::sgpr(if is_merged { 8 } else { 0 })).unwrap_or(0);
        return (stated.unwrap_or(of_code) << 32 | u64::from(low & !3), table);
    }

    if let Some(pointer) = function.info.preloaded("implicitBufferPtr") {
        let is_compute = function.signature.convention == Convention::Compute;
        let start = u64::from(descriptor[0]) | u64::from(descriptor[1]) << 32;
        registers.set_wide(pointer.reg, if is_compute { start } else { TABLE });
    }
    (TABLE, table)
}

fn number(text: &str) -> Option<u64> {
    text.strip_prefix("0x").map_or_else(|| text.parse(), |digits| u64::from_str_radix(digits, 16)).ok()
}
