//! Whether a frame is realigned. This is settled before allocation, because realignment may take a register.

use crate::{Strategy, query};
use lanefuzz_isa::abi;
use lanefuzz_mir::Function;

/// What `realign=on` aligns a frame to at least, in bytes.
const FORCED_ALIGNMENT: u32 = 64;

/// The alignment that the prologue must establish. A kernel's frame starts at 0, which is aligned to anything.
pub(crate) fn realignment(function: &Function, strategy: &Strategy) -> Option<u32> {
    let needed =
        function.frame.objects.iter().filter(|object| !object.fixed).map(|object| object.align).max().unwrap_or(1);
    let alignment = needed.max(if strategy.realign { FORCED_ALIGNMENT } else { 1 });
    (alignment > abi::STACK_ALIGNMENT && !function.is_kernel()).then_some(alignment)
}

/// Whether the incoming stack pointer can be had from neither the frame pointer nor the stack pointer.
pub(crate) fn needs_base_pointer(function: &Function, strategy: &Strategy) -> bool {
    let has_arguments = function.frame.objects.iter().any(|object| object.fixed);
    realignment(function, strategy).is_some() && (has_arguments || query::has_dynamic_allocas(function))
}
