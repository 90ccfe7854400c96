//! The names of the passes, in the order in which they run.

use lanefuzz_mir::Stage;
use std::cmp::Ordering;
use std::fmt;

macro_rules! passes {
    ($(#[doc = $doc:literal] $variant:ident($number:literal) = $name:literal, $stage:ident;)*) => {
        /// A pass. Its name is LLVM's where LLVM has one like it.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Pass { $(#[doc = $doc] $variant = $number,)* }

        /// The place of each pass in the pipeline. Its number cannot be that, since a release keeps the numbers.
        #[derive(PartialEq, Eq, PartialOrd, Ord)]
        enum Place { $($variant,)* }

        impl Pass {
            /// Every pass, in the order in which they run.
            pub const ALL: &[Pass] = &[$(Pass::$variant,)*];

            /// The name, as `--stop-after` takes it.
            pub fn name(self) -> &'static str {
                match self { $(Pass::$variant => $name,)* }
            }

            fn place(self) -> Place {
                match self { $(Pass::$variant => Place::$variant,)* }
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
    Normalize(0) = "normalize", Lowered;
    /// Finds the uniform values, and gives each value a register bank.
    BankSelect(1) = "regbankselect", Generic;
    /// Turns generic instructions into the target's.
    InstructionSelect(2) = "instruction-select", Generic;
    /// Folds copies, constants and frame indexes into their users, and removes dead code.
    FoldOperands(3) = "si-fold-operands", Selected;
    /// Runs whole-wave computations in all lanes.
    WholeWave(4) = "si-wqm", Selected;
    /// Lowers divergent branches to operations on EXEC.
    LowerControlFlow(5) = "si-lower-control-flow", Selected;
    /// Replaces PHIs with copies.
    EliminatePhis(6) = "phi-node-elimination", Selected;
    /// Puts tied operands in one register.
    TwoAddress(7) = "twoaddressinstruction", Selected;
    /// Decides which registers of an `av_*` class are AGPRs.
    ChooseVectorFiles(8) = "choose-vector-files", Selected;
    /// Merges registers that copies join.
    Coalesce(9) = "register-coalescer", Selected;
    /// Allocates SGPRs.
    AllocateSgprs(10) = "sgpr-regalloc", Selected;
    /// Allocates whole-wave registers.
    AllocateWholeWave(11) = "wwm-regalloc", Selected;
    /// Allocates VGPRs and AGPRs.
    AllocateVectors(12) = "vgpr-regalloc", Selected;
    /// Proves the allocation right, and changes nothing.
    CheckAllocation(13) = "regalloc-check", Selected;
    /// Lays out the frame, adds the prologue and epilogue, and lowers spills and frame indexes.
    LowerFrame(14) = "prologepilog", Allocated;
    /// Expands copies and the remaining pseudo-instructions.
    ExpandPseudos(15) = "postrapseudos", Lowered;
    /// Reorders instructions to hide the latency of reloads and other results.
    Schedule(19) = "postmisched", Allocated;
    /// Joins pairs of vector instructions that can be issued as one.
    CreateDuals(20) = "gcn-create-vopd", Allocated;
    /// Waits for loads before their results are used.
    InsertWaits(16) = "si-insert-waitcnts", Lowered;
    /// Separates instructions that the hardware does not interlock.
    AvoidHazards(17) = "post-RA-hazard-rec", Lowered;
    /// Marks runs of loads, so that no other wave's accesses come between them.
    InsertClauses(21) = "si-insert-hard-clauses", Allocated;
    /// Makes long branches of those that do not reach.
    RelaxBranches(18) = "branch-relaxation", Lowered;
}

impl Pass {
    /// The pass with this name.
    pub fn from_name(name: &str) -> Option<Pass> {
        Pass::ALL.iter().copied().find(|pass| pass.name() == name)
    }
}

/// A pass is less than those that run after it.
impl Ord for Pass {
    fn cmp(&self, other: &Pass) -> Ordering {
        self.place().cmp(&other.place())
    }
}

impl PartialOrd for Pass {
    fn partial_cmp(&self, other: &Pass) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Pass {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}
