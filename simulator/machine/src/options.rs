//! What to check and observe in a run.

use lanefuzz_isa::Reg;

/// Which checks are on. Accesses outside any memory are faults whatever this says.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Checks {
    /// A branch, an address or an index that depends on undefined bits.
    pub undefined: bool,
    /// Undefined bits left in strict memory when a kernel ends.
    pub results: bool,
    /// The calling convention, at every return.
    pub convention: bool,
    /// A frame access below the incoming stack pointer, and the processors' scratch errata.
    pub scratch: bool,
    /// A register or LDS used while its load is outstanding, and VGPRs released while a scratch store is.
    pub waits: bool,
    /// Instructions that are closer together than the hardware can interlock.
    pub hazards: bool,
    /// Registers beyond the kernel descriptor's counts.
    pub registers: bool,
    /// With `hazards`: a run of loads that overwrites its own addresses, in an object that allows XNACK.
    pub clauses: bool,
    /// With `waits`: a read of LDS after a barrier that another wave reached with its write outstanding.
    pub barriers: bool,
    /// With `barriers`: a read of LDS with no barrier since another wave wrote it.
    pub races: bool,
}

impl Checks {
    /// Every check.
    pub const ALL: Self = Self::uniformly(true);
    /// No check.
    pub const NONE: Self = Self::uniformly(false);

    const fn uniformly(on: bool) -> Self {
        Self {
            undefined: on,
            results: on,
            convention: on,
            scratch: on,
            waits: on,
            hazards: on,
            registers: on,
            clauses: on,
            barriers: on,
            races: on,
        }
    }
}

/// An address at which the [`Host`](crate::Host) is called, before the instruction there.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Marker {
    /// The address.
    pub address: u64,
    /// The registers that the host reads there, whose loads must have been waited for.
    pub reads: Vec<Reg>,
    /// The registers that the host writes there, likewise.
    pub writes: Vec<Reg>,
    /// Whether a jump to the address passes the marker by. A marker that emits no code and ends a block shares its
    /// address with the next block.
    pub ends_block: bool,
}

impl Marker {
    /// A marker that is reached by jumps too.
    pub fn new(address: u64, reads: Vec<Reg>, writes: Vec<Reg>) -> Self {
        Self { address, reads, writes, ends_block: false }
    }
}

/// The settings of one run. What is off costs nothing.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Options<'a> {
    /// The checks.
    pub checks: Checks,
    /// Whether functions must preserve the inactive lanes of AGPRs, as they must those of VGPRs. LLVM's convention
    /// does not say so, and LLVM 22 overwrites them when it spills a whole-wave register to an AGPR.
    pub inactive_agprs: bool,
    /// Whether a flat access may reach LDS, so that it must be awaited on that counter too.
    pub flat_reaches_lds: bool,
    /// The most wave-instructions to execute, over all waves.
    pub step_limit: u64,
    /// Bytes of stack for each lane, above a called function's stack pointer or on top of the fixed size of a kernel
    /// with the dynamic-stack bit.
    pub stack_size: u32,
    /// The markers, sorted by address. Those that share an address are visited in this order.
    pub markers: &'a [Marker],
    /// Whether to add to [`Machine::counts`](crate::Machine::counts).
    pub counts: bool,
    /// Whether to call [`Host::trace`](crate::Host::trace).
    pub trace: bool,
    /// Whether to fill [`Machine::timing`](crate::Machine::timing).
    pub timing: bool,
}

impl Options<'_> {
    /// The default of [`Options::step_limit`].
    pub const STEP_LIMIT: u64 = 1_000_000_000;
    /// The default of [`Options::stack_size`].
    pub const STACK_SIZE: u32 = 16 << 10;
}

impl Default for Options<'_> {
    fn default() -> Self {
        Self {
            checks: Checks::ALL,
            inactive_agprs: false,
            flat_reaches_lds: true,
            step_limit: Self::STEP_LIMIT,
            stack_size: Self::STACK_SIZE,
            markers: &[],
            counts: false,
            trace: false,
            timing: false,
        }
    }
}
