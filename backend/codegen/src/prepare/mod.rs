//! The passes between selection and allocation, which take selected MIR out of SSA form.

pub(crate) mod control_flow;
pub(crate) mod dead_code;
pub(crate) mod fold;
mod halves;
pub(crate) mod normalize;
pub(crate) mod phis;
pub(crate) mod two_address;
pub(crate) mod vector_files;
pub(crate) mod whole_wave;

use lanefuzz_mir::{BlockId, Function, Instr, Opcode, Pseudo, VReg};

/// The position of each use that must share a register with a def, and the position of that def.
pub(crate) fn ties(instr: &Instr) -> impl Iterator<Item = (usize, usize)> {
    use lanefuzz_mir::IndirectKind::{Read, ReadGprIndex};
    let table = instr.opcode.as_target().map_or(&[][..], |opcode| opcode.operands());
    let tied_to_first = match instr.opcode {
        Opcode::Indirect(indirect) if !matches!(indirect.kind, Read | ReadGprIndex) => Some(1),
        Opcode::Pseudo(Pseudo::SI_SPILL_S32_TO_VGPR) => Some(3),
        _ => None,
    };
    instr.operands.iter().enumerate().filter_map(move |(position, operand)| {
        let implied =
            || table.get(position).map_or((tied_to_first == Some(position)).then_some(0), |info| info.tied_to);
        Some((position, usize::from(operand.as_reg()?.tied.or_else(implied)?)))
    })
}

/// Where each virtual register that is written once, as a whole, is written.
pub(crate) struct SingleDefs(Vec<Defs>);

#[derive(Clone, Copy)]
enum Defs {
    None,
    One(BlockId, usize),
    Many,
}

impl SingleDefs {
    pub(crate) fn new(function: &Function) -> SingleDefs {
        let mut defs = vec![Defs::None; function.vregs.len()];
        for &block in &function.layout {
            for (offset, instr) in function[block].instrs.iter().enumerate() {
                for (def, VReg(vreg)) in instr.defs().filter_map(|def| Some((def, def.reg.as_virtual()?))) {
                    let is_whole = def.sub.is_none()
                        || def.sub.high_half().is_some() && function.vregs[vreg as usize].dwords() == 1;
                    let known = &mut defs[vreg as usize];
                    *known =
                        if matches!(known, Defs::None) && is_whole { Defs::One(block, offset) } else { Defs::Many };
                }
            }
        }
        SingleDefs(defs)
    }

    /// The block of the def, and its position there.
    pub(crate) fn get(&self, vreg: VReg) -> Option<(BlockId, usize)> {
        if let Some(&Defs::One(block, offset)) = self.0.get(vreg.0 as usize) { Some((block, offset)) } else { None }
    }
}
