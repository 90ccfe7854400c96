//! How a run ends: well, with a fault of the simulated program, or with an error of the simulation.

use std::fmt;

use lanefuzz_isa::Reg;
use lanefuzz_wave::{Space, Trap, Word};

/// The end of a run that the simulator could follow.
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub enum Outcome {
    /// Every wave reached `s_endpgm`.
    Ended,
    /// The called function returned.
    Returned,
    /// The program did something wrong.
    Fault(Box<Fault>),
}

/// An instruction.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Location {
    /// The function that holds it, if a symbol says.
    pub function: Option<String>,
    /// Its address in the run.
    pub address: u64,
    /// Its address as a disassembler shows it.
    pub file_address: u64,
    /// Its assembly, or why it has none.
    pub text: String,
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "`{}` at {:#x}", self.text, self.file_address)?;
        self.function.as_ref().map_or(Ok(()), |function| write!(f, " in {function}"))
    }
}

/// Something that the simulated program did wrong.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fault {
    /// What it did.
    pub kind: FaultKind,
    /// The instruction at which that showed.
    pub location: Location,
    /// The earlier instruction that had a part: the load not waited for, the first of a hazard, or the last to write
    /// a register that was to be preserved.
    pub cause: Option<Location>,
    /// The workgroup's IDs.
    pub group: [u32; 3],
    /// The wave's number in its workgroup.
    pub wave: u32,
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [x, y, z] = self.group;
        write!(f, "{}\n  at {} (workgroup {x},{y},{z}, wave {})", self.kind, self.location, self.wave)?;
        self.cause.as_ref().map_or(Ok(()), |cause| write!(f, "\n  after {cause}"))
    }
}

/// The kinds of fault.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum FaultKind {
    /// One instruction could not complete.
    #[error(transparent)]
    Trap(Trap),
    /// A register was used before the wait for its load.
    #[error("{reg} is {} while its load is outstanding", if *is_write { "overwritten" } else { "read" })]
    MissingWait {
        /// The register.
        reg: Reg,
        /// Whether the use was a write.
        is_write: bool,
    },
    /// Two instructions were too close together.
    #[error("hazard on {reg}: {hazard}")]
    Hazard {
        /// Which hazard.
        hazard: Hazard,
        /// The register that they share.
        reg: Reg,
    },
    /// A function returned with a register changed.
    #[error(
        "{function} does not preserve {duty} {reg}{}: it held {before} and now holds {after}",
        lane.map_or(String::new(), |lane| format!(" in lane {lane}"))
    )]
    Convention {
        /// The function that was called.
        function: String,
        /// Why it had to keep the register.
        duty: Duty,
        /// The register.
        reg: Reg,
        /// The first lane that changed, for a vector register.
        lane: Option<u8>,
        /// The value at the call.
        before: Word,
        /// The value at the return.
        after: Word,
    },
    /// A function reached into its caller's frame through its own stack, frame or base pointer.
    #[error("scratch offset {offset} in lane {lane} is below the function's incoming stack pointer, {stack_pointer}")]
    BelowStack {
        /// The first lane that did.
        lane: u8,
        /// Its offset.
        offset: u32,
        /// The stack pointer at the call, in bytes for each lane.
        stack_pointer: u32,
    },
    /// An instruction named a register that the kernel was not given.
    #[error("{reg} is beyond the {count} registers of its file that the kernel descriptor allocates")]
    RegisterCount {
        /// The register.
        reg: Reg,
        /// How many there are.
        count: u32,
    },
    /// A function returned to somewhere other than its caller.
    #[error("the return address is {actual:#x}, but the call came from {expected:#x}")]
    ReturnAddress {
        /// Where the caller continues.
        expected: u64,
        /// Where the function jumped.
        actual: u64,
    },
    /// Control went to where no instruction starts.
    #[error("control reaches {0:#x}, where no instruction starts")]
    WildJump(u64),
    /// The program executed `s_trap`.
    #[error("the program traps")]
    Trapped,
}

impl FaultKind {
    /// The check that found the fault, in one word that stays the same between releases.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Trap(Trap::Undefined { .. }) => "undefined",
            Self::Trap(Trap::OutOfBounds { space: Space::Private, .. })
            | Self::Trap(Trap::ScratchBase { .. } | Trap::ScratchDescriptor { .. } | Trap::ScratchErratum(_))
            | Self::BelowStack { .. } => "scratch",
            Self::Trap(Trap::RegisterIndex { .. }) | Self::RegisterCount { .. } => "registers",
            Self::Trap(_) => "memory",
            Self::MissingWait { .. } => "wait",
            Self::Hazard { .. } => "hazard",
            Self::Convention { .. } | Self::ReturnAddress { .. } => "convention",
            Self::WildJump(_) => "jump",
            Self::Trapped => "trap",
        }
    }
}

/// Why a function must preserve a register.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Duty {
    /// It is the stack pointer.
    StackPointer,
    /// It is the frame pointer.
    FramePointer,
    /// It is EXEC.
    Exec,
    /// It is part of the scratch descriptor, or of FLAT_SCRATCH.
    ScratchBase,
    /// The convention lists it.
    CalleeSaved,
    /// The lane was off at the call.
    InactiveLane,
}

impl fmt::Display for Duty {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::StackPointer => "the stack pointer",
            Self::FramePointer => "the frame pointer",
            Self::Exec => "the lane mask",
            Self::ScratchBase => "the scratch base in",
            Self::CalleeSaved => "callee-saved",
            Self::InactiveLane => "the inactive lanes of",
        })
    }
}

/// A pair of instructions that the hardware does not interlock.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Hazard {
    /// On gfx9.
    #[error("a vector memory instruction needs 5 wait states after a VALU writes an SGPR that it reads")]
    SgprThenMemory,
    /// On gfx9.
    #[error("a lane select needs 4 wait states after a VALU writes it")]
    SgprThenLaneSelect,
    /// On gfx942 and gfx950.
    #[error("a VALU needs 2 wait states after a VALU writes an SGPR that it reads")]
    SgprThenValu,
    /// On gfx942 and gfx950.
    #[error("a lane read needs 1 wait state after a VALU writes its VGPR")]
    VgprThenReadLane,
    /// On gfx942 and gfx950.
    #[error("a lane operation needs 4 wait states after a VALU writes EXEC")]
    ExecThenLane,
    /// On gfx9.
    #[error("a VALU overwrites the data of a store of more than 64 bits too soon")]
    StoreData,
    /// On gfx11 in wave64, and on gfx12.
    #[error("a VALU read it and a SALU then wrote it, so reading it needs a wait for sa_sdst(0)")]
    SaluWriteAfterValuRead,
    /// On gfx12.
    #[error(
        "a VALU read it and a VALU then wrote it, so a VALU that reads it needs a wait for va_sdst(0) or va_vcc(0)"
    )]
    ValuWriteAfterValuRead,
}

/// Why the simulator cannot tell how a run ends.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The program reached an instruction that is unknown or has no model.
    #[error("unsupported instruction {location}: {reason}")]
    Unsupported {
        /// The instruction.
        location: Box<Location>,
        /// What is missing.
        reason: String,
    },
    /// The program called a function that neither the object nor the host defines.
    #[error("{location} calls `{name}`, which the object does not define")]
    UndefinedFunction {
        /// The call.
        location: Box<Location>,
        /// The callee.
        name: String,
    },
    /// The run did not end within [`Options::step_limit`](crate::Options::step_limit).
    #[error("the step limit of {limit} instructions was reached at {location}")]
    StepLimit {
        /// The next instruction.
        location: Box<Location>,
        /// The limit.
        limit: u64,
    },
    /// A stack of unknown depth outgrew [`Options::stack_size`](crate::Options::stack_size), or calls nested too deep.
    #[error("the stack overflows its {size} bytes a lane at {location}")]
    StackOverflow {
        /// The access or call.
        location: Box<Location>,
        /// Bytes of scratch for each lane.
        size: u32,
    },
    /// The launch is not one that the hardware or the simulator takes.
    #[error("{0}")]
    Launch(String),
}

/// What stopped a wave, before its locations are spelled out.
#[derive(Debug)]
pub(crate) enum Stop {
    Fault {
        kind: FaultKind,
        cause: Option<Position>,
    },
    Unsupported,
    UndefinedFunction(String),
    StepLimit,
    StackOverflow,
    /// A shader has come to where its epilog would be.
    Epilog,
}

/// An instruction's index in the decoded code.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Position(pub(crate) u32);

impl Position {
    #[inline(always)]
    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }

    #[inline(always)]
    pub(crate) fn next(self) -> Self {
        Self(self.0 + 1)
    }

    /// The positions from this one up to `end`.
    #[inline(always)]
    pub(crate) fn up_to(self, end: Self) -> impl DoubleEndedIterator<Item = Self> {
        (self.0..end.0).map(Self)
    }
}

pub(crate) type Checked<T = ()> = Result<T, Box<Stop>>;

impl FaultKind {
    #[cold]
    pub(crate) fn after(self, cause: impl Into<Option<Position>>) -> Box<Stop> {
        Box::new(Stop::Fault { kind: self, cause: cause.into() })
    }
}

impl From<Box<Trap>> for Box<Stop> {
    #[cold]
    fn from(trap: Box<Trap>) -> Self {
        FaultKind::Trap(*trap).after(None)
    }
}
