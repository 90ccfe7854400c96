//! The result of a compilation.

use crate::{FrameLayout, Path};
use lanefuzz_isa::{RegSet, ScratchMode};
use lanefuzz_mir::Module;

/// A code object, and the facts about it that the object does not hold.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Compiled {
    /// A relocatable AMDHSA ELF object.
    pub object: Vec<u8>,
    /// The MIR that was encoded. An instruction keeps its `pre-instr-symbol`, which is a local symbol of the object.
    pub module: Module,
    /// How the code reaches scratch.
    pub scratch: ScratchMode,
    /// One entry for each function of the module, in order.
    pub functions: Vec<CompiledFunction>,
    pub(crate) builder: lanefuzz_isa::object::ObjectBuilder,
}

impl Compiled {
    /// The object as assembly, from which `llvm-mc` makes the same code.
    pub fn assembly(&self) -> String {
        self.builder.assembly().to_string()
    }
}

/// The facts about one function of a [`Compiled`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct CompiledFunction {
    /// Its symbol.
    pub name: String,
    /// Where its stack objects are.
    pub frame: FrameLayout,
    /// The registers whose active lanes it preserves.
    pub callee_saved: RegSet,
    /// Each counted path that was emitted, with the offset in bytes of its instruction from the function's symbol.
    pub paths: Vec<(Path, u32)>,
}
