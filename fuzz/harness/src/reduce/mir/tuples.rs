//! Edits that make a tuple of registers narrower.

use super::{Mir, instrs_mut};
use crate::reduce::Edit;
use lanefuzz_isa::Reg;
use lanefuzz_mir::{self as mir, Bank, Function, Instr, Opcode, RegClass, RegFlags, Spill, SubReg, Type, VReg};

/// The widths that every register file has tuples of.
const WIDTHS: [u32; 5] = [1, 2, 4, 8, 16];

/// Only the part of a tuple that is `width` registers wide and starts at `first` is left.
#[derive(Clone, Copy)]
struct Part {
    first: u32,
    width: u32,
}

pub(super) fn narrowings(program: &Mir) -> Vec<Edit<Mir>> {
    program.in_functions(|function| {
        let mut tuples: Vec<(mir::Reg, u32)> = Vec::new();
        for (instr, operand) in function.instrs().flat_map(|instr| instr.regs().map(move |operand| (instr, operand))) {
            // An operand of a machine instruction has the width that its opcode needs.
            let dwords = match operand.reg {
                mir::Reg::Virtual(vreg) if operand.is_implicit() => function[vreg].class.map_or(0, RegClass::dwords),
                mir::Reg::Physical(reg) if matches!(instr.opcode, Opcode::Spill(_)) && !operand.is_implicit() => {
                    reg.dwords()
                }
                _ => 0,
            };
            tuples.extend((!tuples.contains(&(operand.reg, dwords))).then_some((operand.reg, dwords)));
        }
        let narrow = |(reg, part): (mir::Reg, Part)| {
            move |function: &mut Function| match reg {
                mir::Reg::Virtual(vreg) => narrow_virtual(function, vreg, part.width),
                _ => narrow_physical(function, reg.as_physical()?, part),
            }
        };
        tuples
            .into_iter()
            .flat_map(|(reg, dwords)| parts_of(reg, dwords).map(move |part| (reg, part)))
            .map(narrow)
            .collect()
    })
}

/// The narrowest first. A virtual register has no place, so one part of it is like another.
fn parts_of(reg: mir::Reg, dwords: u32) -> impl Iterator<Item = Part> {
    let at_ends = move |width| [Part { first: 0, width }, Part { first: (dwords / width - 1) * width, width }];
    let parts = WIDTHS.into_iter().filter(move |&width| width < dwords).flat_map(at_ends).enumerate();
    parts.filter(move |&(position, _)| position % 2 == 0 || reg.as_physical().is_some()).map(|(_, part)| part)
}

/// Subregisters that lie beyond the new width wrap around.
fn narrow_virtual(function: &mut Function, vreg: VReg, width: u32) -> Option<()> {
    let class = function[vreg].class.filter(|class| width < class.dwords())?;
    function[vreg].class = Some(match class.bank() {
        Bank::Sgpr => RegClass::sgpr(width),
        Bank::Vgpr => RegClass::vgpr(width, class.is_aligned()),
        Bank::Agpr => RegClass::agpr(width, class.is_aligned()),
        Bank::VgprOrAgpr | Bank::Bool => RegClass::vgpr_or_agpr(width, class.is_aligned()),
    });
    for instr in instrs_mut(function) {
        let is_pseudo = instr.opcode.as_target().is_none();
        for operand in instr.regs_mut().filter(|operand| operand.reg == vreg.into()) {
            match operand.sub.dwords() {
                // The verifier does not know the widths of a pseudo-instruction's operands.
                0 if is_pseudo && !operand.is_implicit() => return None,
                0 => {}
                dwords if dwords == width && operand.is_def() => {
                    (operand.sub, operand.flags) = (SubReg::NONE, operand.flags - RegFlags::UNDEF)
                }
                dwords if dwords == width => operand.sub = SubReg::NONE,
                dwords => operand.sub = SubReg::new(operand.sub.first() % width, dwords),
            }
        }
    }
    Some(())
}

fn narrow_physical(function: &mut Function, tuple: Reg, part: Part) -> Option<()> {
    function.instrs().flat_map(Instr::regs).find(|operand| operand.reg == tuple.into())?;
    let narrow = tuple.slice(part.first, part.width);
    for instr in instrs_mut(function) {
        let is_spill = matches!(instr.opcode, Opcode::Spill(_));
        if is_spill && instr.operands[0].as_physical() == Some(tuple) {
            narrow_spill(instr, part.width);
        }
        let named =
            instr.regs_mut().filter(|operand| operand.reg == tuple.into() && (is_spill || operand.is_implicit()));
        named.for_each(|operand| operand.reg = narrow.into());
    }
    let live_ins = function.blocks.iter_mut().flat_map(|block| &mut block.live_ins);
    live_ins.filter(|(reg, _)| *reg == tuple).for_each(|live_in| *live_in = (narrow, None));
    Some(())
}

fn narrow_spill(instr: &mut Instr, width: u32) {
    let bits = 32 * width as u16;
    if let Opcode::Spill(spill) = instr.opcode {
        instr.opcode = Spill { bits, ..spill }.into();
        instr.memory.iter_mut().for_each(|memory| memory.ty = Some(Type::scalar(bits)));
    }
}
