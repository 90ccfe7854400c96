//! The passes between selection and allocation, which take selected MIR out of SSA form.

pub(crate) mod control_flow;
pub(crate) mod dead_code;
pub(crate) mod fold;
pub(crate) mod normalize;
pub(crate) mod phis;
pub(crate) mod two_address;
pub(crate) mod whole_wave;

use lanefuzz_mir::{BlockId, Function, Instr, Opcode, Pseudo, VReg};

/// The position of the def that the use at `position` must share a register with.
pub(crate) fn tied_def(instr: &Instr, position: usize) -> Option<usize> {
    use lanefuzz_mir::IndirectKind::{Read, ReadGprIndex};
    let implied = match instr.opcode {
        Opcode::Target(opcode) => opcode.operands().get(position).and_then(|info| info.tied_to),
        Opcode::Indirect(indirect) if !matches!(indirect.kind, Read | ReadGprIndex) => (position == 1).then_some(0),
        Opcode::Pseudo(Pseudo::SI_SPILL_S32_TO_VGPR) => (position == 3).then_some(0),
        _ => None,
    };
    implied.or(instr.operands[position].as_reg()?.tied).map(usize::from)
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
