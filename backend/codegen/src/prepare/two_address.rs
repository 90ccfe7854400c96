//! Puts tied operands in one register, and builds tuples by copies into their subregisters.
//!
//! Leaves: no `REG_SEQUENCE` or `INSERT_SUBREG`.

use super::ties;
use crate::context::Context;
use crate::query::{self, InstrExt};
use crate::{Error, build, registers};
use lanefuzz_mir::{Function, Instr, Operand, Pseudo, RegFlags, RegOperand};

pub(crate) fn run(function: &mut Function, context: &Context) -> Result<(), Error> {
    let may_change = |instr: &Instr| {
        instr.is(Pseudo::REG_SEQUENCE) || instr.is(Pseudo::INSERT_SUBREG) || ties(instr).next().is_some()
    };
    query::expand_each(function, may_change, |function, instr, out| {
        match instr.operands[..] {
            [tuple, ref inputs @ ..] if instr.is(Pseudo::REG_SEQUENCE) => {
                let mut pending = RegFlags::UNDEF;
                for input in inputs.chunks_exact(2) {
                    if let [source @ Operand::Reg(read), Operand::SubReg(sub)] = *input
                        && read.is_read()
                    {
                        out.push(build::copy(tuple.part(sub).with(std::mem::take(&mut pending)), source));
                    }
                }
                out.extend((!pending.is_empty()).then(|| build::implicit_def(tuple)));
            }
            [tuple, old, source, Operand::SubReg(sub)] if instr.is(Pseudo::INSERT_SUBREG) => {
                out.extend([build::copy(tuple, old), build::copy(tuple.part(sub), source)]);
            }
            _ => tie(function, context, instr, out),
        }
        Ok(())
    })
}

fn tie(function: &mut Function, context: &Context, mut instr: Instr, out: &mut Vec<Instr>) {
    let mut copies_after = Vec::new();
    for (position, def_position) in ties(&instr).collect::<Vec<_>>() {
        let (Operand::Reg(def), Operand::Reg(source)) = (instr.operands[def_position], instr.operands[position]) else {
            continue;
        };
        if (def.reg, def.sub) == (source.reg, source.sub) {
            continue;
        }
        // Out of SSA form the result may also be another source, which the copy would overwrite.
        let mut shared = RegOperand { flags: RegFlags::empty(), ..def };
        if instr.reads().any(|read| read.reg == def.reg)
            || def.flags.contains(RegFlags::UNDEF) && def.sub.high_half().is_none()
        {
            let class = registers::class(
                context.processor(),
                query::file_of(&function.vregs, &def),
                query::dwords_of(&function.vregs, &def),
            );
            shared = RegOperand::new(function.add_vreg(class), RegFlags::empty());
            let result = RegOperand { flags: def.flags & RegFlags::UNDEF, ..def };
            copies_after.push(build::copy(Operand::Reg(result), Operand::Reg(shared)));
        }
        let old = RegOperand { flags: source.flags & RegFlags::UNDEF, tied: None, ..source };
        out.push(build::copy(Operand::Reg(shared), Operand::Reg(old)));
        instr.operands[def_position] = Operand::Reg(RegOperand { flags: def.flags - RegFlags::UNDEF, ..shared });
        instr.operands[position] =
            Operand::Reg(RegOperand { flags: source.flags - RegFlags::UNDEF, tied: source.tied, ..shared });
    }
    out.push(instr);
    out.append(&mut copies_after);
}
