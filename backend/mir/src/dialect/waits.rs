//! Release 23 prints the immediate of a wait by its fields, as in `.Vmcnt_0_Lgkmcnt_0`. Earlier ones read a number.

use crate::{Function, Operand};
use lanefuzz_isa::{Op, Processor, WaitCounts};

/// The name, the lowest bit and the width of each field. A field that is not named is all ones, and waits for nothing.
type Layout = &'static [(&'static str, u32, u32)];

const DEPENDENCIES: Layout = &[
    ("SaSdst", 0, 1),
    ("VaVcc", 1, 1),
    ("VmVsrc", 2, 3),
    ("HoldCnt", 7, 1),
    ("VaSsrc", 8, 1),
    ("VaSdst", 9, 3),
    ("VaVdst", 12, 4),
];
const LOADS_AND_LDS: Layout = &[("Dscnt", 0, 6), ("Loadcnt", 8, 6)];
const STORES_AND_LDS: Layout = &[("Dscnt", 0, 6), ("Storecnt", 8, 6)];

/// Gives each wait of the function its number, and says whether any lacked it.
pub(super) fn number(function: &mut Function, processor: Processor) -> bool {
    let mut has_changed = false;
    for instr in function.blocks.iter_mut().flat_map(|block| &mut block.instrs) {
        let (Some(op), Some(&Operand::Other(text))) = (instr.opcode.op(), instr.operands.first()) else { continue };
        if let Some(immediate) = immediate(op, &function.texts[text.0 as usize], processor) {
            instr.operands[0] = Operand::Imm(immediate.into());
            has_changed = true;
        }
    }
    has_changed
}

fn immediate(op: Op, text: &str, processor: Processor) -> Option<i32> {
    let words: Vec<&str> = text.strip_prefix('.')?.split('_').collect();
    let count = |name: &str| words.windows(2).find(|pair| pair[0] == name)?[1].parse::<u8>().ok();
    let packed = |layout: Layout| {
        let field = |&(name, shift, width): &(&str, u32, u32)| count(name).map_or((1 << width) - 1, i32::from) << shift;
        layout.iter().map(field).fold(0, |bits, field| bits | field)
    };

    match op {
        Op::S_WAITCNT_DEPCTR => Some(packed(DEPENDENCIES)),
        Op::S_WAIT_LOADCNT_DSCNT => Some(packed(LOADS_AND_LDS)),
        Op::S_WAIT_STORECNT_DSCNT => Some(packed(STORES_AND_LDS)),
        Op::S_WAITCNT => {
            // A count at its limit still gives an instruction, where no count at all would give none.
            let load = count("Vmcnt").or(WaitCounts::limits(processor).load);
            let counts = WaitCounts { load, lds: count("Lgkmcnt"), export: count("Expcnt"), ..WaitCounts::default() };
            counts.operations(processor).find(|&(found, _)| found == op).map(|(_, immediate)| immediate)
        }
        _ => None,
    }
}
