//! Runs a row of steps as threaded code: each step's quick handler ends by jumping to the next one's.
//!
//! A quick handler covers the common case of its instruction (defined operands, registers that exist, no trap) and
//! calls nothing, so it needs no stack frame. Otherwise it changes nothing and leaves the step to [`slowly`].
//! Rust does not promise tail calls, so a row is kept short enough for the stack if they are not made.

use crate::memory::{Memories, PrivateMemory};
use crate::step::{Action, Step};
use crate::trap::Trap;
use crate::wave::Wave;

/// Why a row of steps stopped before its end.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Interruption {
    /// How many steps come after the one that stopped it.
    pub remaining: usize,
    /// That step's trap. Without one it completed, and left something for [`Scratch::take_below_floor`] or
    /// [`Memory::take_undefined_writes`].
    ///
    /// [`Scratch::take_below_floor`]: crate::Scratch::take_below_floor
    /// [`Memory::take_undefined_writes`]: crate::Memory::take_undefined_writes
    pub trap: Option<Box<Trap>>,
}

pub(crate) type Chained = Result<(), Box<Interruption>>;

/// Executes the first of some steps, and then the rest.
pub(crate) type Quick = fn(&[Step], &mut Wave, &mut Memories<'_>) -> Chained;

#[inline(always)]
pub(crate) fn next(steps: &[Step], wave: &mut Wave, memories: &mut Memories<'_>) -> Chained {
    match steps.first() {
        Some(step) => (step.quick)(steps, wave, memories),
        None => Ok(()),
    }
}

/// Executes a step by its complete handler, and goes on.
#[inline(never)]
pub(crate) fn slowly(steps: &[Step], wave: &mut Wave, memories: &mut Memories<'_>) -> Chained {
    let [step, rest @ ..] = steps else { return Ok(()) };
    let trap = (step.handler)(step, wave, memories).err();
    let is_below_floor = || matches!(&memories.private, PrivateMemory::Swizzled(scratch) if scratch.is_below_floor());
    let may_note = matches!(*step.action, Action::Transfer(_) | Action::Atomic(_) | Action::Patterned(_));
    if trap.is_some() || may_note && (is_below_floor() || memories.global.has_undefined_writes()) {
        return Err(Box::new(Interruption { remaining: rest.len(), trap }));
    }
    next(rest, wave, memories)
}

/// The body of a quick handler. `$attempt` gives `Some(())`, or `None` having changed nothing.
macro_rules! attempt {
    ($steps:ident, $step:ident, $wave:ident, $memories:ident => $attempt:expr) => {
        match $steps {
            [$step, rest @ ..] if $attempt.is_some() => $crate::chain::next(rest, $wave, $memories),
            _ => {
                std::hint::cold_path();
                $crate::chain::slowly($steps, $wave, $memories)
            }
        }
    };
}
pub(crate) use attempt;

/// A quick handler for any host, from an expression as [`attempt`] takes it.
macro_rules! quick {
    (|$step:ident, $wave:ident, $memories:ident| $attempt:expr) => {
        |steps, $wave, $memories| $crate::chain::attempt!(steps, $step, $wave, $memories => $attempt)
    };
}
pub(crate) use quick;

/// The lanes of a wave of this many halves.
pub(crate) const fn all_lanes(halves: usize) -> u64 {
    u64::MAX >> (64 - 32 * halves)
}
