//! Machine instructions against the opcode table.

use super::{Check, require};
use crate::{Bank, Function, Instr, Operand, Reg, RegOperand, Spill};
use lanefuzz_isa::{self as isa, Accepts, OperandInfo, RegFile, Target, Type};

pub(super) fn check(function: &Function, target: Target, opcode: isa::Opcode, instr: &Instr) -> Check {
    // Older releases used some revisions of an opcode on more processors.
    require(opcode.op.is_on(target.processor), &format!("{} has no such instruction", target.processor))?;
    let (expected, given) = (opcode.operands(), instr.explicit());
    let needed = expected.iter().rposition(|info| info.ty != Type::Control).map_or(0, |last| last + 1);
    require(given.len() >= needed, "too few operands")?;
    let is_harmless = |extra: &Operand| extra.as_imm().is_some() || matches!(extra, Operand::RegMask(_));
    require(given.iter().skip(expected.len()).all(is_harmless), "too many operands")?;
    for (position, (info, operand)) in expected.iter().zip(given).enumerate() {
        fits(function, target, info, operand).map_err(|message| format!("operand {position} {message}"))?;
    }
    Ok(())
}

fn fits(function: &Function, target: Target, info: &OperandInfo, operand: &Operand) -> Check {
    let Operand::Reg(operand) = operand else { return require(!info.is_def, "must be a register") };
    require(operand.is_def() == info.is_def, if info.is_def { "must be a def" } else { "must not be a def" })?;
    let accepts = |file| info.accepts.file(file);
    let is_accepted = match operand.reg {
        Reg::Physical(reg) => accepts(reg.file()),
        Reg::Placeholder(_) => true,
        Reg::Virtual(vreg) => match function[vreg].class.map(|class| class.bank()) {
            Some(Bank::Sgpr) => accepts(RegFile::Scalar),
            Some(Bank::Vgpr) => accepts(RegFile::Vector),
            Some(Bank::Agpr) => accepts(RegFile::Accumulator),
            Some(Bank::VgprOrAgpr | Bank::Bool) | None => info.accepts != Accepts::FIELD,
        },
    };
    require(is_accepted, "is in the wrong register file")?;
    let wanted = info.ty.dwords(target.wave);
    let is_flexible =
        info.ty == Type::Mask || operand.reg.as_physical().is_some_and(|reg| reg.is_scalar() && !reg.is_sgpr());
    require(
        is_flexible || dwords(function, operand).is_none_or(|dwords| dwords == wanted),
        &format!("must be {} bits wide", wanted * 32),
    )
}

fn dwords(function: &Function, operand: &RegOperand) -> Option<u32> {
    match operand.reg {
        Reg::Physical(reg) => Some(reg.dwords()),
        Reg::Virtual(_) if !operand.sub.is_none() => Some(operand.sub.dwords()),
        Reg::Virtual(vreg) => Some(function[vreg].dwords()),
        Reg::Placeholder(_) => None,
    }
}

pub(super) fn check_spill(function: &Function, spill: Spill, instr: &Instr) -> Check {
    let [Operand::Reg(data), Operand::Frame(slot), ..] = instr.operands[..] else {
        return require(false, "a spill takes a register and a stack object");
    };
    require(data.is_def() != spill.save, "only a restore defines its register")?;
    require(
        dwords(function, &data) == Some(u32::from(spill.bits).div_ceil(32)),
        "the register is not as wide as the opcode says",
    )?;
    require(function.frame[slot].size > 0, "the slot is empty")
}
