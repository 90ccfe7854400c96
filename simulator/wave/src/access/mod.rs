//! Loads, stores and atomics.

mod address;
mod atomic;
mod buffer;
mod counter;
mod descriptor;
mod flat;
mod patterned;
mod quick;
mod scalar;
mod transfer;

pub(crate) use atomic::Atomic;
pub(crate) use counter::{Counter, build as build_counter};
pub use descriptor::scratch_descriptor;
pub use flat::{flat_scratch, flat_scratch_init};
pub(crate) use patterned::Patterned;
pub(crate) use scalar::ScalarLoad;
pub(crate) use transfer::Transfer;

use lanefuzz_isa::{Access, AccessKind, Inst, Pattern, Space};

use crate::step::{Builder, Built};
use crate::trap::Unsupported;

pub(crate) fn build(builder: Builder, inst: &Inst, access: Access) -> Built {
    let built = match (access.space, access.kind) {
        _ if inst.gds => return Err(Unsupported("the global data share")),
        (Space::Scalar | Space::ScalarBuffer, AccessKind::Load) => scalar::build(builder, inst, access),
        (Space::Scalar | Space::ScalarBuffer, _) => None,
        (_, AccessKind::Atomic) => atomic::build(builder, inst, access),
        _ if matches!(access.pattern, Pattern::Plain | Pattern::ByLane) => transfer::build(builder, inst, access),
        _ => patterned::build(builder, inst, access),
    };
    built.ok_or(Unsupported(inst.op().name()))
}
