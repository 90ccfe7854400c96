//! Remembers the machine code of instructions.
//!
//! Spill code repeats itself, and so do the compilations of one module under several strategies. Looking an instruction
//! up costs a fraction of checking and encoding it again.

use lanefuzz_isa::Opcode;
use lanefuzz_mir::{Instr, Operand};
use rustc_hash::FxHashMap;

/// The most explicit operands that a [`Key`] has room for.
const KEY_OPERANDS: usize = 8;
/// The most bytes of an instruction that is remembered.
const LONGEST: usize = 12;

/// All that the code of an instruction depends on, for a given target.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct Key {
    opcode: Opcode,
    /// Two bits for each operand, which say whether it is absent, a register, a negative number or another number.
    kinds: u16,
    words: [u32; KEY_OPERANDS],
}

impl Key {
    /// The key of a machine instruction that has only whole registers and 32-bit numbers for operands.
    pub(super) fn of(instr: &Instr) -> Option<Key> {
        let mut key = Key { opcode: instr.opcode.as_target()?, kinds: 0, words: [0; KEY_OPERANDS] };
        for (position, operand) in instr.operands.iter().take_while(|operand| !operand.is_implicit()).enumerate() {
            let (kind, word) = match *operand {
                Operand::Imm(value @ ..0) => (2, i32::try_from(value).ok()? as u32),
                Operand::Imm(value) => (3, u32::try_from(value).ok()?),
                _ => {
                    let reg = operand.as_physical().filter(|reg| reg.half().is_none())?;
                    (1, u32::from(u16::try_from(reg.index()).ok()?) << 16 | reg.dwords() << 8 | reg.file() as u32)
                }
            };
            *key.words.get_mut(position)? = word;
            key.kinds = key.kinds << 2 | kind;
        }
        Some(key)
    }
}

/// The instructions encoded so far for one target, each as its size and its bytes.
#[derive(Default)]
pub(crate) struct Memo(FxHashMap<Key, (u8, [u8; LONGEST])>);

impl Memo {
    /// Appends the code for `key` to `code`, and says whether it was known.
    pub(super) fn recall(&self, key: &Key, code: &mut Vec<u8>) -> bool {
        let Some((size, bytes)) = self.0.get(key) else { return false };
        let end = code.len() + usize::from(*size);
        code.extend_from_slice(bytes);
        code.truncate(end);
        true
    }

    pub(super) fn remember(&mut self, key: Key, code: &[u8]) {
        let mut bytes = [0; LONGEST];
        if let Some(used) = bytes.get_mut(..code.len()) {
            used.copy_from_slice(code);
            self.0.insert(key, (code.len() as u8, bytes));
        }
    }
}
