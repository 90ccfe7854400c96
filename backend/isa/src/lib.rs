//! AMD GPU targets, registers, opcodes, encodings and code objects.
//!
//! An [`Op`] is a row of the opcode table, and an [`Opcode`] is an operation in one [`Form`]: one of the opcodes of
//! LLVM's MIR. An [`Inst`] is an opcode with its operands, made from MIR's operands or from machine code.

pub mod abi;
mod banks;
mod code;
mod inst;
pub mod object;
mod opcode;
mod processor;
mod reg;
mod reg_set;
mod table;
mod target;

pub use banks::VgprBanks;
pub use code::{Assembly, DecodeError, EncodeError, decode, encode};
pub use inst::{Arg, Dpp, Inst, MatrixControls, OperandError, Sdwa, Select, Src, Unused, WaitCounts, WmmaControls};
pub use opcode::{
    Accepts, Access, AccessKind, Element, Encoding, Flag, Form, Matrix, Op, Opcode, OperandInfo, Pattern, Role, Space,
    Type, Unit,
};
pub use processor::{Feature, Generation, Processor};
pub use reg::{Half, Reg, RegFile};
pub use reg_set::RegSet;
pub use target::{ParseTargetError, ScratchMode, Target, WaveSize};
