//! The names of the passes, in the order in which they run.

use lanefuzz_mir::Stage;
use std::fmt;

macro_rules! passes {
    ($(#[doc = $doc:literal] $variant:ident = $name:literal, $stage:ident;)*) => {
        /// A pass. Its name is LLVM's where LLVM has one like it.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        #[non_exhaustive]
        pub enum Pass { $(#[doc = $doc] $variant,)* }

        impl Pass {
            /// Every pass, in the order in which they run.
            pub const ALL: &[Pass] = &[$(Pass::$variant,)*];

            /// The name, as `--stop-after` takes it.
            pub fn name(self) -> &'static str {
                match self { $(Pass::$variant => $name,)* }
            }

            /// The latest stage of input that it has work for.
            pub(crate) fn stage(self) -> Stage {
                match self { $(Pass::$variant => Stage::$stage,)* }
            }
        }
    };
}

passes! {
    /// Removes what has no effect, and resolves placeholder registers.
    Normalize = "normalize", Lowered;
    /// Finds the uniform values, and gives each value a register bank.
    BankSelect = "regbankselect", Generic;
    /// Turns generic instructions into the target's.
    InstructionSelect = "instruction-select", Generic;
    /// Folds copies, constants and frame indexes into their users, and removes dead code.
    FoldOperands = "si-fold-operands", Selected;
    /// Runs whole-wave computations in all lanes.
    WholeWave = "si-wqm", Selected;
    /// Lowers divergent branches to operations on EXEC.
    LowerControlFlow = "si-lower-control-flow", Selected;
    /// Replaces PHIs with copies.
    EliminatePhis = "phi-node-elimination", Selected;
    /// Puts tied operands in one register.
    TwoAddress = "twoaddressinstruction", Selected;
    /// Decides which registers of an `av_*` class are AGPRs.
    ChooseVectorFiles = "choose-vector-files", Selected;
    /// Merges registers that copies join.
    Coalesce = "register-coalescer", Selected;
    /// Allocates SGPRs.
    AllocateSgprs = "sgpr-regalloc", Selected;
    /// Allocates whole-wave registers.
    AllocateWholeWave = "wwm-regalloc", Selected;
    /// Allocates VGPRs and AGPRs.
    AllocateVectors = "vgpr-regalloc", Selected;
    /// Proves the allocation right, and changes nothing.
    CheckAllocation = "regalloc-check", Selected;
    /// Lays out the frame, adds the prologue and epilogue, and lowers spills and frame indexes.
    LowerFrame = "prologepilog", Allocated;
    /// Expands copies and the remaining pseudo-instructions.
    ExpandPseudos = "postrapseudos", Lowered;
    /// Waits for loads before their results are used.
    InsertWaits = "si-insert-waitcnts", Lowered;
    /// Separates instructions that the hardware does not interlock.
    AvoidHazards = "post-RA-hazard-rec", Lowered;
    /// Makes long branches of those that do not reach.
    RelaxBranches = "branch-relaxation", Lowered;
}

impl Pass {
    /// The pass with this name.
    pub fn from_name(name: &str) -> Option<Pass> {
        Pass::ALL.iter().copied().find(|pass| pass.name() == name)
    }
}

impl fmt::Display for Pass {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}
