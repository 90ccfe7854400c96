//! LLVM's machine IR for AMD GPUs: data, parser, printer and verifier.
//!
//! One set of types holds every [`Stage`]. Operands sit in the positions that LLVM gives them, so a printed
//! [`Module`] is a `.mir` file that `llc` reads. What the types do not model (most YAML keys, the bodies of IR
//! functions) is carried along as text and printed back.

#[macro_use]
mod named;

mod asm;
mod class;
mod dialect;
mod float_mode;
mod frame;
mod function;
mod instr;
pub mod ir;
mod memory;
mod opcode;
mod operand;
mod parse;
mod print;
mod property;
mod spelling;
mod ty;
mod verify;

pub use class::{Bank, RegClass, SubReg};
pub use dialect::Dialect;
pub use frame::{Frame, FrameIndex, ObjectKind, StackObject};
pub use function::{Block, BlockId, Function, Info, Module, Preloaded, Stage, Text, VReg, VRegInfo, VRegName};
pub use instr::{Instr, InstrFlags, Operands};
pub use memory::{AddressSpace, MemFlags, MemOperand, MemTarget};
pub use opcode::{Generic, Indirect, IndirectKind, Opcode, Pseudo, Spill, SpillBank};
pub use operand::{FloatPredicate, IntPredicate, Operand, Placeholder, Reg, RegFlags, RegOperand, Relocation};
pub use parse::{ParseError, Parsed, parse, parse_each, parse_ir, parse_ir_functions};
pub use print::{instr_text, ir_header, print};
pub use property::{Properties, Value};
pub use ty::{Element, NumberKind, Type};
pub use verify::{VerifyError, verify};
