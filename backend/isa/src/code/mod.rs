//! Machine code: encoding, decoding and printing.
//!
//! `format` says once where each field's bits lie in each generation. The encoder turns an instruction into the
//! values of those fields, and the decoder turns them back.

mod decode;
mod encode;
mod format;
mod index;
mod operand_code;
mod print;

pub use decode::{DecodeError, decode};
pub use encode::{EncodeError, encode};
pub use print::Assembly;

use crate::{Accepts, Encoding, Opcode, OperandInfo, Role};

/// The sources that take the source fields of an ALU instruction, in order.
///
/// A source tied to the result is implied by it, except for a matrix instruction's addend, and so is a source that can
/// only be the literal.
fn encoded_sources(opcode: Opcode) -> impl Iterator<Item = &'static OperandInfo> {
    let entry = opcode.entry();
    let names_addend = matches!(entry.encoding, Encoding::Vop3p | Encoding::Mfma);
    entry.operands.iter().filter(move |operand| {
        let is_implied = operand.tied_to == Some(0) && !(names_addend && operand.role == Role::Src(2));
        matches!(operand.role, Role::Src(_)) && !is_implied && operand.accepts != Accepts::LITERAL
    })
}

/// The bits of `op_sel_hi` that a VOP3P instruction uses. LLVM sets the others.
fn used_op_sel_hi(opcode: Opcode) -> u8 {
    if opcode.operand(Role::OpSelHi).is_some() { (1 << encoded_sources(opcode).count()) - 1 } else { 0 }
}
