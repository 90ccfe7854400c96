//! Gives an address to each `undef` or `poison` pointer that LLVM IR goes through.
//!
//! Tests write `store volatile i32 %x, ptr addrspace(1) undef` to keep a value alive. Any address is a right choice for
//! such a pointer, and once it has one, what is stored is a result and what is loaded is an input.

use lanefuzz_ir::{Module, Statement, Token, replaced};
use lanefuzz_mir::AddressSpace;
use std::ops::Range;

/// The part of LDS that no variable is in, and that pointers from outside point into.
pub(crate) const LDS_WINDOW: Range<u32> = 0x8000..0x1_0000;
/// In the upper half of the window, since arguments have the lower.
const LOCAL: Range<u64> = 0xc000..0x1_0000;
/// The address fits one literal, so it costs as few registers as any can.
const GLOBAL: Range<u64> = 0x4000_0000..0x8000_0000;

/// `text` with those addresses, if it has any such pointer.
pub(super) fn defined(text: &str) -> Option<String> {
    let module = Module::read(text);
    let statements = module.definitions().flat_map(|function| function.instructions());
    let pointers = statements.filter_map(undefined_address);
    let replacement = |(number, (pointer, ty, space)): (u64, (Token, String, AddressSpace))| {
        // Each has room for a long vector, or for an index of each lane.
        let (range, room) = if space == AddressSpace::LOCAL { (LOCAL, 0x200) } else { (GLOBAL, 0x1_0000) };
        let address = range.start + number * room % (range.end - range.start);
        (pointer.span(), format!("inttoptr (i64 {address} to {ty})"))
    };
    let replacements: Vec<_> = (0..).zip(pointers).map(replacement).collect();
    (!replacements.is_empty()).then(|| replaced(text, replacements))
}

/// The `undef` that is the statement's address or the base of one, with its type and address space.
fn undefined_address<'t>(statement: &Statement<'t>) -> Option<(Token<'t>, String, AddressSpace)> {
    let position = match statement.opcode() {
        "load" | "store" | "getelementptr" => 1,
        "atomicrmw" | "cmpxchg" => 0,
        _ => return None,
    };
    let operand = *statement.operands().get(position)?;
    let start = operand.iter().position(|token| token.text == "ptr")?;
    let (space, value) = match &operand[start + 1..] {
        [keyword, _, number, _, value, ..] if keyword.text == "addrspace" => (number.text.parse().ok()?, value),
        [value, ..] => (0, value),
        [] => return None,
    };

    // No address on the stack is known to be free, and a pointer to a buffer is more than an address.
    let has_addresses = [0, 1, 3, 4].contains(&space);
    let is_undefined = ["undef", "poison"].contains(&value.text);
    (has_addresses && is_undefined).then(|| (*value, format!("ptr addrspace({space})"), AddressSpace(space)))
}
