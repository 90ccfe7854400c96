//! Opcodes: the target's, GlobalISel's, and the compiler's pseudo-instructions.

mod family;
mod generic;
mod pseudo;

pub use family::{Indirect, IndirectKind, Spill, SpillBank};
pub use generic::Generic;
pub use pseudo::Pseudo;

use crate::spelling::POISON_NAMES;
use lanefuzz_isa::{self as isa, Flag};
use std::fmt;

/// What an instruction does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Opcode {
    /// A machine instruction.
    Target(isa::Opcode),
    /// `G_*`.
    Generic(Generic),
    /// `COPY`, `SI_IF` and the like.
    Pseudo(Pseudo),
    /// `SI_SPILL_*_SAVE` or `SI_SPILL_*_RESTORE`.
    Spill(Spill),
    /// Reaches an element of a tuple by a variable index.
    Indirect(Indirect),
}

impl Opcode {
    /// The opcode that MIR spells so.
    pub fn from_name(name: &str) -> Option<Opcode> {
        (Generic::from_name(name).map(Opcode::Generic))
            .or_else(|| Pseudo::from_name(name).map(Opcode::Pseudo))
            .or_else(|| isa::Opcode::from_mir_name(name).map(Opcode::Target))
            .or_else(|| Spill::from_name(name).map(Opcode::Spill))
            .or_else(|| Indirect::from_name(name).map(Opcode::Indirect))
            .or_else(|| POISON_NAMES.iter().find(|(_, new)| *new == name).map(|&(opcode, _)| opcode.into()))
    }

    /// The machine instruction, if it is one.
    #[inline]
    pub fn as_target(self) -> Option<isa::Opcode> {
        if let Opcode::Target(opcode) = self { Some(opcode) } else { None }
    }

    /// The machine operation, if it is one.
    #[inline]
    pub fn op(self) -> Option<isa::Op> {
        self.as_target().map(|opcode| opcode.op)
    }

    /// `PHI` or `G_PHI`.
    pub fn is_phi(self) -> bool {
        matches!(self, Opcode::Pseudo(Pseudo::PHI) | Opcode::Generic(Generic::G_PHI))
    }

    /// Whether it only informs a debugger.
    #[inline]
    pub fn is_debug(self) -> bool {
        use Pseudo::*;
        matches!(
            self,
            Opcode::Pseudo(DBG_VALUE | DBG_VALUE_LIST | DBG_INSTR_REF | DBG_PHI | DBG_LABEL | CFI_INSTRUCTION)
        )
    }

    /// Whether it calls a function that comes back.
    #[inline]
    pub fn is_call(self) -> bool {
        matches!(self, Opcode::Pseudo(Pseudo::SI_CALL | Pseudo::SI_CALL_ISEL) | Opcode::Generic(Generic::G_SI_CALL))
    }

    /// Whether it hands the wave to another function for good.
    #[inline]
    pub fn is_tail_call(self) -> bool {
        use Pseudo::*;
        matches!(self, Opcode::Pseudo(SI_TCRETURN | SI_TCRETURN_GFX | SI_TCRETURN_CHAIN | SI_TCRETURN_GFX_WholeWave))
            || self.is_chain_call()
    }

    /// Whether it is a tail call that gives the callee an EXEC of its own, as its fourth operand.
    #[inline]
    pub fn is_chain_call(self) -> bool {
        use Pseudo::*;
        matches!(
            self,
            Opcode::Pseudo(
                SI_CS_CHAIN_TC_W32 | SI_CS_CHAIN_TC_W64 | SI_CS_CHAIN_TC_W32_DVGPR | SI_CS_CHAIN_TC_W64_DVGPR
            )
        )
    }

    /// Whether it starts a whole-wave function: it gives the caller's EXEC, and switches every lane on.
    #[inline]
    pub fn enters_whole_wave(self) -> bool {
        self == Pseudo::SI_WHOLE_WAVE_FUNC_SETUP.into() || self == Generic::G_AMDGPU_WHOLE_WAVE_FUNC_SETUP.into()
    }

    /// Whether it leaves a whole-wave function, under the EXEC in its first operand.
    #[inline]
    pub fn leaves_whole_wave(self) -> bool {
        matches!(
            self,
            Opcode::Pseudo(Pseudo::SI_WHOLE_WAVE_FUNC_RETURN | Pseudo::SI_TCRETURN_GFX_WholeWave)
                | Opcode::Generic(Generic::G_AMDGPU_WHOLE_WAVE_FUNC_RETURN)
        )
    }

    /// Whether it goes back to the caller. Tail calls and `S_ENDPGM` do not.
    #[inline]
    pub fn is_return(self) -> bool {
        use Pseudo::*;
        matches!(
            self,
            Opcode::Pseudo(SI_RETURN | SI_RETURN_TO_EPILOG | S_SETPC_B64_return | S_SETPC_B64_return_gfx)
                | Opcode::Pseudo(SI_WHOLE_WAVE_FUNC_RETURN)
                | Opcode::Generic(Generic::G_AMDGPU_WHOLE_WAVE_FUNC_RETURN)
        )
    }

    /// Whether control never reaches the next instruction.
    pub fn is_barrier(self) -> bool {
        match self {
            Opcode::Target(opcode) => opcode.is(Flag::NoFallthrough),
            _ => self == Opcode::Generic(Generic::G_BR) || self.is_return() || self.is_tail_call(),
        }
    }

    /// Whether it belongs among the instructions that end a block.
    pub fn is_terminator(self) -> bool {
        use Pseudo::*;
        match self {
            Opcode::Target(opcode) => opcode.is(Flag::Terminator),
            Opcode::Generic(Generic::G_BRCOND) => true,
            Opcode::Pseudo(SI_IF | SI_ELSE | SI_LOOP | SI_WATERFALL_LOOP | SI_BR_UNDEF) => true,
            Opcode::Pseudo(SI_KILL_I1_TERMINATOR) => true,
            Opcode::Pseudo(pseudo) if pseudo.terminator_of().is_some() => true,
            _ => self.is_barrier(),
        }
    }
}

macro_rules! opcode_from {
    ($($from:ty => $variant:ident,)*) => {$(
        impl From<$from> for Opcode {
            fn from(opcode: $from) -> Opcode {
                Opcode::$variant(opcode)
            }
        }
    )*};
}

opcode_from! {
    isa::Opcode => Target,
    Generic => Generic,
    Pseudo => Pseudo,
    Spill => Spill,
    Indirect => Indirect,
}

impl From<isa::Op> for Opcode {
    fn from(op: isa::Op) -> Opcode {
        Opcode::Target(op.plain())
    }
}

impl fmt::Display for Opcode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Opcode::Target(opcode) => opcode.fmt(f),
            Opcode::Generic(opcode) => f.write_str(opcode.name()),
            Opcode::Pseudo(opcode) => f.write_str(opcode.name()),
            Opcode::Spill(opcode) => opcode.fmt(f),
            Opcode::Indirect(opcode) => opcode.fmt(f),
        }
    }
}
