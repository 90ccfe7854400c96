//! How a run ends: well, with a fault of the simulated program, or with an error of the simulation.

use std::fmt;

use lanefuzz_isa::Reg;
use lanefuzz_wave::{Service, Space, Trap, Word};

use crate::checks::Hazard;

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
    /// For a hazard that a gap would end, how much of that there is.
    pub shortfall: Option<Shortfall>,
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [x, y, z] = self.group;
        write!(f, "{}\n  at {} (workgroup {x},{y},{z}, wave {})", self.kind, self.location, self.wave)?;
        self.cause.as_ref().map_or(Ok(()), |cause| write!(f, "\n  after {cause}"))?;
        self.shortfall
            .map_or(Ok(()), |Shortfall { gap, needed }| write!(f, ", with a gap of {gap} where {needed} is needed"))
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
    /// LDS was read before a write to it was known to be done.
    #[error("LDS address {address} is read {lack}")]
    LdsOrder {
        /// The first dword that was.
        address: u32,
        /// What should have come between.
        lack: Unordered,
    },
    /// The wave released its VGPRs, and with them its scratch, too early.
    #[error("the VGPRs are released while a scratch store is outstanding (only LLVM says so)")]
    EarlyRelease,
    /// A source of a memory instruction was overwritten before the wait on `xcnt`.
    #[error("{0} is overwritten while an access that reads it may yet be repeated (only LLVM says so)")]
    EarlyOverwrite(Reg),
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
            Self::MissingWait { .. } | Self::LdsOrder { .. } | Self::EarlyRelease | Self::EarlyOverwrite(_) => "wait",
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
    /// It holds the VGPR banks.
    VgprBanks,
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
            Self::VgprBanks => "the VGPR banks in",
        })
    }
}

/// How far apart the two instructions of a hazard are: in wait states up to gfx9, and in VALUs from gfx10.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Shortfall {
    /// What lies between them.
    pub gap: u8,
    /// What must.
    pub needed: u8,
}

/// What a read of LDS lacks, to come after the write that it sees.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Unordered {
    /// A wait for the wave's own load into LDS.
    #[error("while the load into it is outstanding")]
    Load,
    /// A wait in another wave, before the barrier.
    #[error("after a barrier that wave {wave} reached with its write still outstanding")]
    Unawaited {
        /// The wave that wrote.
        wave: u32,
    },
    /// A barrier.
    #[error("with no barrier since wave {wave} wrote it")]
    NoBarrier {
        /// The wave that wrote.
        wave: u32,
    },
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
    /// The program turned to the runtime on the host.
    #[error("{location} is part of {service}, which needs the host's runtime")]
    Service {
        /// The first access to the service's memory.
        location: Box<Location>,
        /// The service.
        service: Service,
    },
}

/// What stopped a wave, before its locations are spelled out.
#[derive(Debug)]
pub(crate) enum Stop {
    Fault {
        kind: FaultKind,
        cause: Option<Position>,
        shortfall: Option<Shortfall>,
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
        Box::new(Stop::Fault { kind: self, cause: cause.into(), shortfall: None })
    }

    #[cold]
    pub(crate) fn short_by(self, shortfall: Shortfall, cause: Position) -> Box<Stop> {
        Box::new(Stop::Fault { kind: self, cause: Some(cause), shortfall: Some(shortfall) })
    }
}

impl From<Box<Trap>> for Box<Stop> {
    #[cold]
    fn from(trap: Box<Trap>) -> Self {
        FaultKind::Trap(*trap).after(None)
    }
}

impl Error {
    pub(crate) fn no_entry(name: &str) -> Error {
        Error::Launch(format!("no instruction starts at the entry of {name}"))
    }
}
