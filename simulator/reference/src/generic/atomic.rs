//! What generic atomics leave in memory.

use super::float::{decode, encode, is_denormal, ordered};
use lanefuzz_mir::Generic::{self, *};

/// Whether the result in memory is the same in whatever order lanes take their turns.
pub(super) fn is_commutative(opcode: Generic) -> bool {
    matches!(
        opcode,
        G_ATOMICRMW_ADD
            | G_ATOMICRMW_SUB
            | G_ATOMICRMW_AND
            | G_ATOMICRMW_OR
            | G_ATOMICRMW_XOR
            | G_ATOMICRMW_MAX
            | G_ATOMICRMW_MIN
            | G_ATOMICRMW_UMAX
            | G_ATOMICRMW_UMIN
    )
}

/// The new value, if it is certain. `expected` is for a compare and exchange.
pub(super) fn updated(opcode: Generic, width: u32, old: u64, data: u64, expected: u64) -> Option<u64> {
    let signed = |value: u64| (value << (64 - width)) as i64 >> (64 - width);
    Some(match opcode {
        G_ATOMICRMW_XCHG => data,
        G_ATOMIC_CMPXCHG => [old, data][usize::from(old == expected)],
        G_ATOMICRMW_ADD => old.wrapping_add(data),
        G_ATOMICRMW_SUB => old.wrapping_sub(data),
        G_ATOMICRMW_AND => old & data,
        G_ATOMICRMW_NAND => !(old & data),
        G_ATOMICRMW_OR => old | data,
        G_ATOMICRMW_XOR => old ^ data,
        G_ATOMICRMW_MAX => signed(old).max(signed(data)) as u64,
        G_ATOMICRMW_MIN => signed(old).min(signed(data)) as u64,
        G_ATOMICRMW_UMAX => old.max(data),
        G_ATOMICRMW_UMIN => old.min(data),
        G_ATOMICRMW_UINC_WRAP if old >= data => 0,
        G_ATOMICRMW_UINC_WRAP => old + 1,
        G_ATOMICRMW_UDEC_WRAP if old == 0 || old > data => data,
        G_ATOMICRMW_UDEC_WRAP => old - 1,
        _ => return updated_float(opcode, width, decode(old, width), decode(data, width)),
    })
}

fn updated_float(opcode: Generic, width: u32, old: f64, data: f64) -> Option<u64> {
    let new = match opcode {
        G_ATOMICRMW_FADD => old + data,
        G_ATOMICRMW_FSUB => old - data,
        G_ATOMICRMW_FMIN => ordered(old, data)?.0,
        G_ATOMICRMW_FMAX => ordered(old, data)?.1,
        _ => return None,
    };
    // Some of the hardware's atomics flush denormals, whatever the mode.
    if [old, data, new].iter().any(|&value| is_denormal(value, width)) { None } else { encode(new, width) }
}
