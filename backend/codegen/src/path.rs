//! The spill and frame paths that campaigns count.

use lanefuzz_mir::Instr;
use std::fmt;

macro_rules! paths {
    ($(#[doc = $doc:literal] $variant:ident = $name:literal,)*) => {
        /// A way of lowering something. Each time one is emitted, one instruction of it is marked.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        #[non_exhaustive]
        pub enum Path { $(#[doc = $doc] $variant,)* }

        impl Path {
            /// Every path, so that `ALL[path as usize] == path`.
            pub const ALL: &[Path] = &[$(Path::$variant,)*];

            /// The name in reports.
            pub fn name(self) -> &'static str {
                match self { $(Path::$variant => $name,)* }
            }

            /// One sentence on what it is.
            pub fn description(self) -> &'static str {
                match self { $(Path::$variant => $doc.trim_ascii(),)* }
            }
        }
    };
}

paths! {
    /// An SGPR is written to a VGPR lane.
    SgprToLane = "sgpr-to-lane",
    /// An SGPR is read back from a VGPR lane.
    SgprFromLane = "sgpr-from-lane",
    /// SGPRs are stored to scratch through a temporary VGPR.
    SgprToMemory = "sgpr-to-memory",
    /// SGPRs are loaded from scratch through a temporary VGPR.
    SgprFromMemory = "sgpr-from-memory",
    /// EXEC is kept in a spare SGPR while other lanes are reached.
    ExecSaved = "exec-saved",
    /// EXEC is flipped to reach the inactive lanes, because no SGPR is spare.
    ExecFlipped = "exec-flipped",
    /// A vector register is stored by MUBUF.
    MubufSpill = "mubuf-spill",
    /// A vector register is loaded by MUBUF.
    MubufReload = "mubuf-reload",
    /// Vector registers are stored by flat scratch.
    FlatSpill = "flat-spill",
    /// Vector registers are loaded by flat scratch.
    FlatReload = "flat-reload",
    /// A spill slot lives in a register of the other vector file.
    SpillToOtherFile = "spill-to-other-file",
    /// A tuple is spilled partly to the other vector file and partly to scratch.
    SpillInPart = "spill-in-part",
    /// An AGPR is copied or spilled through the VGPR reserved for that on gfx908.
    AgprThroughVgpr = "agpr-through-vgpr",
    /// A whole-wave register is spilled or reloaded, or saved or restored, in all lanes.
    WholeWaveAllLanes = "whole-wave-all-lanes",
    /// A whole-wave register is saved or restored in the inactive lanes.
    WholeWaveInactiveLanes = "whole-wave-inactive-lanes",
    /// An offset past the immediate range goes in a scavenged SGPR.
    OffsetInSgpr = "offset-in-sgpr",
    /// An offset past the immediate range goes in a scavenged VGPR.
    OffsetInVgpr = "offset-in-vgpr",
    /// An offset past the immediate range is added to the frame register and taken off again.
    OffsetInPlace = "offset-in-place",
    /// A frame index is folded into an offset or a constant.
    FrameIndexFolded = "frame-index-folded",
    /// A frame address is computed in an SGPR.
    FrameIndexInSgpr = "frame-index-in-sgpr",
    /// A frame address is computed in a VGPR.
    FrameIndexInVgpr = "frame-index-in-vgpr",
    /// A frame address is computed in the frame register, which is then put back.
    FrameIndexInPlace = "frame-index-in-place",
    /// Frame code keeps a live SCC.
    SccPreserved = "scc-preserved",
    /// A live VGPR waits in an emergency slot.
    EmergencyVgpr = "emergency-vgpr",
    /// A live SGPR waits in a lane of a borrowed VGPR.
    EmergencySgpr = "emergency-sgpr",
    /// A callee-saved SGPR is saved.
    CalleeSavedSgpr = "callee-saved-sgpr",
    /// A callee-saved VGPR or AGPR is saved.
    CalleeSavedVector = "callee-saved-vector",
    /// The caller's frame or base pointer is kept in an SGPR.
    PointerInSgpr = "pointer-in-sgpr",
    /// The caller's frame or base pointer is kept in a VGPR lane.
    PointerInLane = "pointer-in-lane",
    /// The caller's frame or base pointer is kept in scratch.
    PointerInMemory = "pointer-in-memory",
    /// A frame is realigned.
    Realign = "realign",
    /// A base pointer is set.
    BasePointer = "base-pointer",
    /// The stack grows by a dynamic alloca.
    DynamicAlloca = "dynamic-alloca",
    /// A prologue runs outside the entry block.
    ShrinkWrapped = "shrink-wrapped",
    /// A kernel sets up its scratch.
    KernelScratch = "kernel-scratch",
    /// A split live range moves from one register to another.
    SplitCopy = "split-copy",
    /// A constant is computed again.
    Rematerialized = "rematerialized",
    /// A loop runs an instruction once for each distinct value of a divergent operand.
    Waterfall = "waterfall",
    /// A function is called.
    Call = "call",
    /// A function is jumped to by a tail call.
    TailCall = "tail-call",
    /// A chain function is jumped to.
    ChainCall = "chain-call",
    /// A branch goes through a register pair.
    LongBranch = "long-branch",
    /// The add of a frame address has a carry, which goes to a dead VCC.
    CarryInVcc = "carry-in-vcc",
    /// The add of a frame address has a carry, which goes to a scavenged SGPR pair.
    CarryInSgprs = "carry-in-sgprs",
    /// Nothing is free for the carry of a vector add, so a frame address is computed in the frame register.
    CarryAvoided = "carry-avoided",
    /// Callee-saved VGPRs are saved by one block store.
    BlockSave = "block-save",
    /// A whole-wave function switches every lane on.
    WholeWaveFunction = "whole-wave-function",
    /// `s_set_vgpr_msb` selects VGPRs past the first 256.
    VgprBanks = "vgpr-banks",
}

impl Path {
    /// Whether each instruction marked with this path moves a spilled value.
    pub fn is_spill(self) -> bool {
        use Path::*;
        matches!(
            self,
            SgprToLane
                | SgprFromLane
                | SgprToMemory
                | SgprFromMemory
                | MubufSpill
                | MubufReload
                | FlatSpill
                | FlatReload
        ) || self == SpillToOtherFile
    }

    /// The paths that an instruction of the backend's output is marked with.
    pub fn of(instr: &Instr) -> impl Iterator<Item = Path> + use<> {
        instr.tag.to_le_bytes().into_iter().filter_map(|code| Path::ALL.get(usize::from(code).checked_sub(1)?).copied())
    }

    /// Marks `instr`. Its tag holds two paths, a byte each, and a third displaces the newer of them.
    pub(crate) fn mark(self, instr: &mut Instr) {
        let code = self as u16 + 1;
        instr.tag = if instr.tag == 0 { code } else { instr.tag & 0xff | code << 8 };
    }

    /// `instr`, marked.
    pub(crate) fn on(self, mut instr: Instr) -> Instr {
        self.mark(&mut instr);
        instr
    }
}

impl fmt::Display for Path {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}
