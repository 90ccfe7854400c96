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
use format::{Field, PAIR_SOURCES};

/// The cache bit `nv` of gfx1250.
const NON_VOLATILE: u8 = 1 << 5;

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

/// The sources of a `V_DUAL` that have a field, each with that field.
fn encoded_pair_sources(opcode: Opcode) -> impl Iterator<Item = (&'static OperandInfo, Field)> {
    opcode.components().into_iter().flatten().zip(PAIR_SOURCES).flat_map(move |(component, (first_slot, fields))| {
        let in_pair = move |source: &OperandInfo| match source.role {
            Role::Src(slot) => opcode.operand(Role::Src(first_slot + slot)),
            _ => None,
        };
        encoded_sources(component).filter_map(in_pair).zip(fields)
    })
}

/// The bits of `op_sel_hi` that a VOP3P instruction uses. LLVM sets the others.
fn used_op_sel_hi(opcode: Opcode) -> u8 {
    if opcode.operand(Role::OpSelHi).is_some() { (1 << encoded_sources(opcode).count()) - 1 } else { 0 }
}
