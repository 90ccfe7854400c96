//! The small steps that MIR is translated into.

use crate::generic::{BufferAddress, Field, Operation, Transfer, WideOperation};
use crate::plan::jitter::Numbers;
use crate::{Marker, StopKind};
use lanefuzz_isa::Reg;
use lanefuzz_isa::abi::Convention;
use lanefuzz_mir::{BlockId, FrameIndex};
use lanefuzz_wave::{Condition, Step};

/// A function of the module: its position there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct RoutineId(pub(crate) usize);

/// A name that the program takes the address of: its position in the program's list.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct SymbolId(pub(crate) usize);

/// Vector registers are written in the active lanes only.
pub(crate) enum Action {
    /// A machine instruction.
    Step(Box<Step>),
    /// A generic instruction that touches only registers.
    Compute(Box<Operation>),
    /// The same on a number of more than 64 bits.
    ComputeWide(Box<WideOperation>),
    /// A generic instruction that touches memory.
    Transfer(Box<Transfer>),
    /// Makes a pointer of a buffer descriptor, and turns off the lanes that are out of its range.
    BufferAddress(Box<BufferAddress>),
    /// Sends one channel of a shader's export.
    Export {
        target: u32,
        channel: u32,
        from: Reg,
    },
    /// Gives the undefined bits of the lowest `bits` some value.
    Freeze {
        reg: Reg,
        bits: u32,
    },
    /// Moves each of these numbers by up to a unit in its last place.
    Jitter {
        reg: Reg,
        numbers: Numbers,
    },
    Set {
        to: Reg,
        bits: u64,
    },
    Copy {
        to: Reg,
        from: Reg,
    },
    Undefine(Reg),
    FrameAddress {
        to: Reg,
        object: FrameIndex,
    },
    /// The address of a symbol or of its GOT entry, plus `addend`, shifted right by `shift`.
    SymbolAddress {
        to: Reg,
        symbol: SymbolId,
        via_got: bool,
        addend: i32,
        shift: u32,
    },
    /// The per-lane address that the stack pointer in `from` stands for.
    WaveAddress {
        to: Reg,
        from: Reg,
    },
    /// Takes `size` bytes from the top of the stack.
    Allocate {
        to: Reg,
        size: Field,
        align: u32,
    },
    /// Gives back all of the stack above the per-lane address `top`.
    Release {
        top: Field,
    },
    /// Moves vector registers to or from a slot.
    Spill {
        data: Reg,
        slot: FrameIndex,
        offset: u32,
        bytes: u32,
        save: bool,
    },
    /// Moves `element` to or from the element of `tuple` at `index + offset`.
    Indexed {
        tuple: Reg,
        element: Reg,
        index: Reg,
        offset: i32,
        write: bool,
    },
    Marker(Box<Marker>),
    /// Tells the host that an instruction is next, with the register of each operand that has one.
    Trace(Box<[Option<Reg>]>),
    Flow(Flow),
    /// Ends the run, if it is reached.
    Refuse(StopKind),
}

/// An action that chooses what runs next.
pub(crate) enum Flow {
    Jump(BlockId),
    JumpIf(Condition, BlockId),
    /// A generic branch. Where the lanes disagree, those bound for `join` wait there for the others.
    Branch {
        condition: Field,
        taken: BlockId,
        other: BlockId,
        join: Option<BlockId>,
    },
    Call(Box<Call>),
    /// Returns the registers in `results`, to the address in `link` if the function is lowered.
    Return {
        results: Box<[Reg]>,
        link: Reg,
    },
    /// Ends the lanes in which the condition is false.
    Kill(Field),
    Barrier,
    End,
}

pub(crate) struct Call {
    /// Holds the callee's address.
    pub(crate) target: Reg,
    /// Takes the return address. A tail call has none.
    pub(crate) link: Option<Reg>,
    pub(crate) arguments: Vec<Reg>,
    pub(crate) results: Vec<Reg>,
    /// The registers that the caller names somewhere, and that do not survive this call.
    pub(crate) clobbers: Vec<Reg>,
    pub(crate) convention: Convention,
    /// How many bytes of arguments are on the stack.
    pub(crate) stack_bytes: u32,
    /// For a chain call, the callee's EXEC.
    pub(crate) exec: Option<Reg>,
}
