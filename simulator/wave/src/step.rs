//! An instruction, prepared for execution.

use std::sync::{Arc, LazyLock};

use lanefuzz_isa::{Inst, Op, Reg, Target};

use crate::access::{self, Atomic, Counter, Patterned, ScalarLoad, Transfer};
use crate::chain::{self, Interruption, Quick, quick};
use crate::conversion::{self, Conversion};
use crate::cross_lane::{self, Shuffle};
use crate::matrix::{self, Product};
use crate::memory::Memories;
use crate::moves::{self, Move};
use crate::salu::{self, HardwareField, ScalarAlu};
use crate::shortcut::Shortcut;
use crate::simd::Simd;
use crate::trap::{Executed, Unsupported};
use crate::valu::{self, Alu, Permuted};
use crate::value::{Site, Word};
use crate::wave::Wave;

pub(crate) type Handler = fn(&Step, &mut Wave, &mut Memories<'_>) -> Executed;

/// How to prepare instructions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct StepOptions {
    /// Has no effect, since no operation is opaque.
    pub hashes_opaque: bool,
    /// Whether SRAM ECC is on, under which a load into half of a register clears the other half.
    pub has_sram_ecc: bool,
    /// The host instructions to use.
    pub simd: Simd,
}

/// An instruction other than a branch, with its operands resolved and its code chosen.
#[derive(Clone, Debug)]
#[repr(C)]
pub struct Step {
    /// Invariant: `shortcut` and the variant of `action` are those that the handlers expect.
    pub(crate) quick: Quick,
    pub(crate) shortcut: Shortcut,
    /// A more general quick handler, for a first one that takes only the commonest case.
    pub(crate) second: Quick,
    /// Shared, so that a row of steps is small and quick to put together.
    pub(crate) action: Arc<Action>,
    pub(crate) handler: Handler,
    pub(crate) site: Site,
}

/// What a handler needs to know.
#[derive(Clone, Debug)]
#[repr(u8)]
pub(crate) enum Action {
    Nothing,
    Scalar(ScalarAlu),
    Hardware(HardwareField),
    Vector(Alu),
    Permuted(Box<Permuted>),
    Move(Move),
    Shuffle(Shuffle),
    ScalarLoad(ScalarLoad),
    Transfer(Transfer),
    Atomic(Atomic),
    Counter(Counter),
    Patterned(Patterned),
    Matrix(Box<Product>),
    Conversion(Box<Conversion>),
    Sequence(Box<[Step]>),
}

/// What holds for every step of an instruction.
#[derive(Clone, Copy)]
pub(crate) struct Builder {
    pub(crate) target: Target,
    pub(crate) simd: Simd,
    pub(crate) has_sram_ecc: bool,
    site: Site,
}

pub(crate) type Built = Result<Step, Unsupported>;

impl Builder {
    pub(crate) fn step(self, handler: Handler, action: Action) -> Step {
        let (quick, second, action) = (chain::slowly, chain::slowly, Arc::new(action));
        Step { quick, shortcut: Shortcut::NONE, second, action, handler, site: self.site }
    }

    pub(crate) fn nothing(self) -> Step {
        self.step(|_, _, _| Ok(()), Action::Nothing)
            .with_quick(Some(quick!(|_step, wave, memories| Some(()))), Shortcut::NONE)
    }

    /// A sequence of steps that neither reach memory nor change EXEC.
    pub(crate) fn lanewise_sequence<const N: usize>(self, steps: [Step; N]) -> Step {
        let quick: Quick = |steps, wave, memories| {
            let [step, rest @ ..] = steps else { unreachable!() };
            let Action::Sequence(parts) = &*step.action else { unreachable!() };
            chain::next(parts, wave, memories).map_err(|stopped| Interruption { remaining: rest.len(), ..*stopped })?;
            chain::next(rest, wave, memories)
        };
        self.sequence(steps).with_quick(Some(quick), Shortcut::NONE)
    }

    pub(crate) fn sequence<const N: usize>(self, steps: [Step; N]) -> Step {
        let handler: Handler = |step, wave, memories| {
            let Action::Sequence(steps) = &*step.action else { unreachable!() };
            steps.iter().try_for_each(|step| step.execute(wave, memories))
        };
        self.step(handler, Action::Sequence(steps.into()))
    }
}

impl Step {
    /// Prepares an instruction with the default options.
    pub fn new(inst: &Inst, target: Target) -> Result<Self, Unsupported> {
        Self::with_options(inst, target, StepOptions::default(), Site::default())
    }

    /// Prepares an instruction, which an [`Origin`](crate::Origin) will call `site`.
    ///
    /// Waits, hints and barriers do nothing here. Instructions that read or change the program counter are refused.
    pub fn with_options(inst: &Inst, target: Target, options: StepOptions, site: Site) -> Result<Self, Unsupported> {
        let builder = Builder { target, simd: options.simd, has_sram_ecc: options.has_sram_ecc, site };
        let step = Self::build(builder, inst)?;
        let reads_zero_flag = inst.src.iter().any(|src| matches!(src.reg(), Some(Reg::VCCZ | Reg::EXECZ)));
        Ok(if reads_zero_flag { builder.sequence([builder.step(set_zero_flags, Action::Nothing), step]) } else { step })
    }

    fn build(builder: Builder, inst: &Inst) -> Built {
        let op = inst.op();
        if let Some(access) = op.access() {
            return access::build(builder, inst, access);
        }
        if changes_no_value(op) {
            return Ok(builder.nothing());
        }
        let families = [
            moves::build,
            salu::build,
            cross_lane::build,
            valu::build,
            matrix::build,
            conversion::build,
            access::build_counter,
        ];
        families.into_iter().find_map(|build| build(builder, inst)).unwrap_or(Err(Unsupported(op.name())))
    }

    /// Executes the instruction. After a trap, its results may be partly written.
    #[inline(always)]
    pub fn execute(&self, wave: &mut Wave, memories: &mut Memories<'_>) -> Executed {
        let executed = Self::execute_row(std::slice::from_ref(self), wave, memories);
        executed.or_else(|interruption| interruption.trap.map_or(Ok(()), Err))
    }

    /// The most steps that [`Step::execute_row`] takes.
    pub const MAX_ROW: usize = 128;

    /// Executes instructions one after another, which is faster than a loop over [`Step::execute`].
    #[inline(always)]
    pub fn execute_row(steps: &[Self], wave: &mut Wave, memories: &mut Memories<'_>) -> Result<(), Box<Interruption>> {
        assert!(steps.len() <= Self::MAX_ROW, "a row of {} steps could overflow the stack", steps.len());
        chain::next(steps, wave, memories)
    }

    pub(crate) fn with_second(self, second: Option<Quick>) -> Self {
        Self { second: second.unwrap_or(chain::slowly), ..self }
    }

    pub(crate) fn with_quick(mut self, quick: Option<Quick>, shortcut: impl Into<Option<Shortcut>>) -> Self {
        if let (Some(quick), Some(shortcut)) = (quick, shortcut.into()) {
            (self.quick, self.shortcut) = (quick, shortcut);
        }
        self
    }
}

/// VCCZ and EXECZ are worked out only for an instruction that reads them.
fn set_zero_flags(_: &Step, wave: &mut Wave, _: &mut Memories<'_>) -> Executed {
    for (flag, mask) in [(Reg::VCCZ, Reg::vcc(wave.size())), (Reg::EXECZ, Reg::exec(wave.size()))] {
        let is_zero = wave.wide(mask).is_nonzero().map(|is_nonzero| Word::defined((!is_nonzero).into()));
        wave.set_scalar_from(flag, is_zero.unwrap_or(Word { bits: 0, undefined: 1 }), wave.origin(mask));
    }
    Ok(())
}

/// Whether the operation only waits, hints, synchronizes or manages caches.
fn changes_no_value(op: Op) -> bool {
    const FAMILIES: [&str; 26] = [
        "S_TTRACEDATA",
        "S_INCPERFLEVEL",
        "S_DECPERFLEVEL",
        "S_NOP",
        "S_WAIT",
        "S_DELAY_ALU",
        "S_CLAUSE",
        "S_INST_PREFETCH",
        "S_PREFETCH",
        "S_BARRIER",
        "S_SLEEP",
        "S_WAKEUP",
        "S_SETPRIO",
        "S_SENDMSG",
        "S_ICACHE_INV",
        "S_DCACHE",
        "S_GL1_INV",
        "V_NOP",
        "BUFFER_WB",
        "BUFFER_INV",
        "BUFFER_GL",
        "GLOBAL_INV",
        "GLOBAL_WB",
        "DS_NOP",
        "FLAT_PREFETCH",
        "GLOBAL_PREFETCH",
    ];
    static BY_OP: LazyLock<Vec<bool>> = LazyLock::new(|| {
        let has_no_result = |op: Op| op.opcodes().all(|opcode| opcode.def_count() == 0);
        Op::ALL
            .iter()
            .map(|&op| FAMILIES.iter().any(|family| op.name().starts_with(family)) && has_no_result(op))
            .collect()
    });
    BY_OP[op as usize]
}
