//! Which operands an ALU instruction can have together: inline constants, one literal, and the constant bus.

use crate::query;
use lanefuzz_isa::{self as isa, Accepts, Encoding, Form, Processor, RegFile, Type};
use lanefuzz_mir::{Instr, Operand, RegOperand, VRegInfo};
use smallvec::SmallVec;

/// Whether an integer is encoded in the operand field itself.
pub(crate) fn is_inline(value: i64) -> bool {
    (-16..=64).contains(&value)
}

/// Whether `candidate` can replace the source at `position` of an ALU instruction, beside the other sources.
pub(crate) fn fits(
    processor: Processor,
    vregs: &[VRegInfo],
    instr: &Instr,
    position: usize,
    candidate: Operand,
) -> bool {
    let Some(opcode) = instr.opcode.as_target() else { return false };
    let Some(info) = opcode.operands().get(position).filter(|info| info.tied_to.is_none() && !info.is_def) else {
        return false;
    };
    let is_vector = opcode.encoding().is_vector_alu();
    let is_plain = matches!(info.ty, Type::B32 | Type::F32);
    let accepted = match candidate {
        Operand::Reg(reg) => info.accepts.file(query::file_of(vregs, &reg)),
        Operand::Imm(value) if is_inline(value) => {
            return info.accepts.has(Accepts::INLINE) && (is_plain || matches!(info.ty, Type::B64 | Type::I64));
        }
        _ => {
            let is_long = opcode.form.has(Form::E64)
                || !matches!(opcode.encoding(), Encoding::Vop1 | Encoding::Vop2 | Encoding::Vopc);
            is_plain && info.accepts.has(Accepts::LITERAL) && (!is_vector || !is_long || processor.has_vop3_literal())
        }
    };
    if !accepted || candidate.as_reg().is_some_and(|reg| query::file_of(vregs, reg) != RegFile::Scalar) {
        return accepted;
    }
    let is_source =
        |index: usize| opcode.operands().get(index).is_none_or(|info| !info.is_def && info.accepts != Accepts::FIELD);
    let others = instr.operands.iter().enumerate().filter(|&(index, _)| index != position && is_source(index));
    let mut on_bus = SmallVec::<[Operand; 4]>::new();
    for operand in
        others.map(|(_, &operand)| operand).chain([candidate]).filter_map(|operand| bus_value(vregs, operand))
    {
        if !on_bus.contains(&operand) {
            on_bus.push(operand);
        }
    }
    let literals = on_bus.iter().filter(|operand| operand.as_reg().is_none()).count();
    literals <= 1 && (!is_vector || on_bus.len() as u32 <= opcode.constant_bus_limit(processor))
}

/// The SGPR or literal that an operand reads, without its flags.
fn bus_value(vregs: &[VRegInfo], operand: Operand) -> Option<Operand> {
    match operand {
        Operand::Reg(reg) => {
            let is_free = reg.is_implicit()
                && reg.reg.as_physical().is_none_or(|reg| !reg.overlaps(isa::Reg::VCC) && reg != isa::Reg::M0);
            let counts = !reg.is_def() && !is_free && query::file_of(vregs, &reg) == RegFile::Scalar;
            counts.then(|| Operand::Reg(RegOperand { sub: reg.sub, ..RegOperand::new(reg.reg, Default::default()) }))
        }
        Operand::Imm(value) if is_inline(value) => None,
        _ => Some(operand),
    }
}
