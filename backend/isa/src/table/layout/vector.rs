//! Derives the forms of a vector operation from the operands of its 64-bit form.

use super::super::Entry;
use super::super::line::{IsaSet, Line};
use crate::{Accepts, Encoding, Form, Generation, Op, OperandInfo, Processor, Reg, Role, Type};

/// On a line of a short encoding, a number from here up says that the processor has only the 64-bit form.
const FIRST_LONG_NUMBER: u16 = 0x100;

pub(super) fn entry(op: Op, line: &Line, form: Form, only: Option<IsaSet>) -> Entry {
    let mut entry = Entry::as_stated(op, line, form, &[Reg::EXEC]);
    entry.restrict(only);
    if line.variant.has(Form::T16) || op == Op::V_SWAP_B16 {
        let is_half = |operand: &OperandInfo| operand.ty.is_16_bit() && operand.accepts.has(Accepts::VGPR);
        // The sources of a mixed-precision operation may be either size.
        let candidates = if matches!(op, Op::V_FMA_MIX_F16 | Op::V_FMA_MIX_BF16) { 1 } else { entry.operands.len() };
        entry.operands[..candidates].iter_mut().for_each(|operand| operand.is_half = is_half(operand));
    }
    if entry.is_short() {
        if form.has(Form::E64) { lengthen(&mut entry) } else { shorten(&mut entry, form) }
    }
    if form.has(Form::SDWA) {
        add_sdwa(&mut entry);
    }
    if form.has(Form::DPP) {
        add_dpp(&mut entry, form);
    }
    if form.has(Form::VGPRCD) {
        move_accumulator_to_vgprs(&mut entry);
    }
    // A sparse operation has its indexes where the others have their addend.
    if form.has_any(Form::MAC | Form::TWO_ADDRESS) && !line.name.starts_with("V_SWMMAC") {
        tie_addend(&mut entry, form);
    }
    entry
}

fn lengthen(entry: &mut Entry) {
    for (code, processor) in entry.codes.iter_mut().zip(Processor::distinct()) {
        let Some(code) = code.as_mut().filter(|code| code.number < FIRST_LONG_NUMBER) else { continue };
        code.number += match entry.encoding {
            Encoding::Vop2 => 0x100,
            Encoding::Vop1 if processor.is_gcn() => 0x140,
            Encoding::Vop1 => 0x180,
            _ => 0,
        };
    }
    entry.encoding = Encoding::Vop3;
}

/// Lane masks become VCC, the second source becomes a VGPR, and most controls go.
fn shorten(entry: &mut Entry, form: Form) {
    entry.codes = entry.codes.map(|code| code.filter(|code| code.number < FIRST_LONG_NUMBER));
    if form != Form::PLAIN {
        let keeps_mask = form.has(Form::SDWA) && entry.encoding == Encoding::Vopc;
        if !keeps_mask {
            imply_vcc(entry);
        }
        entry.operands.retain(|operand| match operand.role {
            Role::SrcModifiers(slot) => form.has(Form::DPP) && slot < 2,
            Role::Omod => form.has(Form::SDWA),
            _ => operand.ty != Type::Control,
        });
    }
    for operand in &mut entry.operands {
        if operand.role == Role::Src(1) && form != Form::PLAIN {
            operand.accepts = Accepts::VGPR;
        }
        let is_16_bit_vgpr = operand.ty.is_16_bit() && operand.accepts.has(Accepts::VGPR);
        operand.is_low_128 = operand.is_half || is_16_bit_vgpr && entry.opcode.form.has(Form::FAKE16);
    }
}

fn imply_vcc(entry: &mut Entry) {
    for mask in entry.operands.extract_if(.., |operand| operand.ty == Type::Mask) {
        entry.implied_vcc.push(mask.role);
        let implicit = if mask.is_def { &mut entry.implicit_defs } else { &mut entry.implicit_uses };
        implicit.insert(0, Reg::VCC);
    }
}

fn add_sdwa(entry: &mut Entry) {
    entry.keep_on(|processor| processor.generation() <= Generation::Gfx10);
    if entry.name.contains("_CLASS_") && !entry.opcode.form.has(Form::NO_SDST) {
        // LLVM has these write VCC as well as the result that they name.
        entry.implicit_defs.insert(0, Reg::VCC);
    }
    let has_omod = entry.operands.pop_if(|operand| operand.role == Role::Omod).is_some();
    // In a conversion from eight bits, SDWA only picks the source's byte.
    let is_from_byte = entry.name.contains("F32_FP8") || entry.name.contains("F32_BF8");
    let has_vgpr_result = entry.encoding != Encoding::Vopc && !is_from_byte;
    let has_float_result = entry.operands[0].ty.is_float() || entry.operands[0].ty == Type::PackedF16 || is_from_byte;
    let mut selects = Vec::new();
    for mut operand in std::mem::take(&mut entry.operands) {
        if let Role::Src(slot @ 0..2) = operand.role {
            entry.operands.push(OperandInfo::field(Role::SrcModifiers(slot)));
            operand.accepts = Accepts::SGPR.or(Accepts::VGPR).or(Accepts::INLINE);
            selects.push(Role::SrcSelect(slot));
        }
        entry.operands.push(operand);
    }
    let controls = [
        (Role::Clamp, !entry.opcode.form.has(Form::NO_SDST)),
        (Role::Omod, has_omod && has_float_result),
        (Role::DstSelect, has_vgpr_result),
        (Role::DstUnused, has_vgpr_result),
    ];
    let controls = controls.into_iter().filter(|control| control.1).map(|control| control.0);
    entry.operands.extend(controls.chain(selects).map(OperandInfo::field));
}

fn add_dpp(entry: &mut Entry, form: Form) {
    if form.has_any(Form::E32 | Form::E64) {
        entry.keep_on(|processor| processor.generation() >= Generation::Gfx11);
    }
    for operand in &mut entry.operands {
        match operand.role {
            Role::Src(0) => operand.accepts = Accepts::VGPR,
            Role::Src(_) => operand.accepts = operand.accepts.without(Accepts::LITERAL),
            _ => {}
        }
    }
    let result = entry.operands[0];
    let is_tied = entry.operands.iter().any(|operand| operand.tied_to.is_some());
    if result.is_def && result.ty != Type::Mask && !(is_tied && entry.is_short()) {
        let position = entry.operands.iter().take_while(|operand| operand.is_def).count();
        let old = result.tied_use(Role::Old, 0);
        entry.operands.insert(position, OperandInfo { tied_to: old.tied_to.filter(|_| !is_tied), ..old });
    }
    entry
        .operands
        .extend([Role::DppControl, Role::RowMask, Role::BankMask, Role::BoundControl].map(OperandInfo::field));
}

fn move_accumulator_to_vgprs(entry: &mut Entry) {
    entry.keep_on(Processor::has_unified_agprs);
    for operand in entry.operands.iter_mut().filter(|operand| matches!(operand.role, Role::Dst | Role::Src(2))) {
        operand.accepts = operand.accepts.without(Accepts::AGPR).or(Accepts::VGPR);
    }
}

fn tie_addend(entry: &mut Entry, form: Form) {
    entry.operands[0].is_early_clobber &= !form.has(Form::MAC);
    let addend = entry.operands[0].tied_use(Role::Src(2), 0);
    entry.operands.iter_mut().filter(|operand| operand.role == addend.role).for_each(|operand| *operand = addend);
}
