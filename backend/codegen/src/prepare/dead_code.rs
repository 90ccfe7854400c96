//! Removes pure instructions whose results nothing reads.

use crate::query::InstrExt;
use lanefuzz_isa as isa;
use lanefuzz_mir::{Function, Instr, Reg, RegFlags, RegOperand};

pub(crate) fn run(function: &mut Function) {
    let mut uses = vec![0u32; function.vregs.len()];
    function.instrs().flat_map(used_registers).for_each(|vreg| uses[vreg] += 1);
    let mut is_dead = Vec::new();
    for &block in function.layout.iter().rev() {
        let instrs = &mut function.blocks[block.0 as usize].instrs;
        let mut scc_is_live = true;
        for instr in instrs.iter().rev() {
            let is_unread = |def: &RegOperand| match def.reg {
                Reg::Virtual(vreg) => uses[vreg.0 as usize] == 0,
                reg => reg == isa::Reg::SCC.into() && (!scc_is_live || def.flags.contains(RegFlags::DEAD)),
            };
            is_dead.push(instr.defs().all(is_unread) && (instr.is_pure() || instr.opcode.is_phi()));
            if is_dead[is_dead.len() - 1] {
                used_registers(instr).for_each(|vreg| uses[vreg] -= 1);
            } else {
                scc_is_live = instr.reads_reg(isa::Reg::SCC) || scc_is_live && !instr.writes_reg(isa::Reg::SCC);
            }
        }
        instrs.retain(|_| is_dead.pop() == Some(false));
    }
}

fn used_registers(instr: &Instr) -> impl Iterator<Item = usize> {
    instr.regs().filter(|operand| !operand.is_def()).filter_map(|operand| Some(operand.reg.as_virtual()?.0 as usize))
}
