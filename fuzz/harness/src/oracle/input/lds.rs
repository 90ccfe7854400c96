//! The LDS that a launch adds to a kernel's own.

use crate::compiler::Build;
use crate::program::LDS_WINDOW;
use lanefuzz_mir::AddressSpace;
use lanefuzz_mir::ir::{IrType, Signature};

/// The reference moves variables up by less than this, to see what depends on their addresses.
const ROOM_TO_MOVE: u32 = 0x1000;

#[derive(Clone, Copy, PartialEq)]
pub(in crate::oracle) struct LdsPlan {
    /// The bytes of dynamic LDS.
    pub(super) dynamic: u32,
    /// Whether [`LDS_WINDOW`] is free of variables, so that pointers from outside can be given addresses in it.
    pub(super) has_window: bool,
}

impl LdsPlan {
    /// `asked` is the user's size for dynamic LDS. With none, a module that declares some gets all that is left.
    pub(in crate::oracle) fn new(build: &Build, name: &str, signature: &Signature, asked: Option<u32>) -> LdsPlan {
        let variables = || build.input.globals.iter().filter(|global| global.space == AddressSpace::LOCAL);
        let declared =
            variables().fold(0u32, |sum, global| sum.saturating_add(global.ty.size()).saturating_add(global.align));
        let fixed = build.program.kernel(name).map_or(declared, |kernel| kernel.descriptor.lds_size);
        let left = build.target.processor.lds_bytes().saturating_sub(fixed);
        let below_window = LDS_WINDOW.start.saturating_sub(declared.max(fixed).saturating_add(ROOM_TO_MOVE));

        let takes_pointer = signature.params.iter().any(|param| param.ty == IrType::Pointer(AddressSpace::LOCAL));
        let is_declared = variables().any(|global| global.ty.size() == 0);
        let dynamic = asked.unwrap_or(match (is_declared, takes_pointer) {
            (true, false) => left,
            (_, true) if below_window == 0 => left,
            (true, true) => below_window,
            // A kernel with no variable may still use addresses that are plain numbers.
            (false, _) if declared == 0 => below_window,
            (false, _) => 0,
        });
        LdsPlan { dynamic, has_window: below_window > 0 && dynamic <= below_window }
    }
}
