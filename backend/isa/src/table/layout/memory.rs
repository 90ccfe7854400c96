//! Derives the forms of a memory operation from its result and its data.

use super::super::Entry;
use super::super::line::Line;
use crate::{
    Accepts, Access, AccessKind, Encoding, Feature, Form, Generation, Op, OperandInfo, Pattern, Processor, Reg, Role,
    Space, Type,
};

/// The suffixes that combine with each way of addressing, rather than being one.
const OPTIONS: Form =
    Form::RTN.with(Form::VBUFFER).with(Form::EXACT).with(Form::EARLY_CLOBBER).with(Form::AGPR).with(Form::T16);

pub(super) fn entries(op: Op, line: &Line) -> Vec<Entry> {
    let is_option = |form: Form| form.has_any(OPTIONS) && line.encoding != Encoding::Ds;
    let mut forms: Vec<Form> = line.forms.iter().map(|form| form.0).filter(|&form| !is_option(form)).collect();
    for &(option, _) in line.forms.iter().filter(|form| is_option(form.0)) {
        let can_take = |form: &&Form| option != Form::AGPR || form.has(Form::RTN);
        forms.extend(forms.iter().filter(can_take).map(|&form| form | option).collect::<Vec<_>>());
    }
    forms.retain(|form| !form.has(Form::T16 | Form::EXACT));
    forms.into_iter().map(|form| entry(op, line, form)).collect()
}

fn entry(op: Op, line: &Line, form: Form) -> Entry {
    let has_gfx9_form = line.forms.iter().any(|form| form.0 == Form::GFX9);
    let reads: &[Reg] = match line.encoding {
        Encoding::Smem => &[],
        Encoding::Flat | Encoding::Scratch => &[Reg::EXEC, Reg::FLAT_SCRATCH],
        Encoding::Ds if has_gfx9_form && form == Form::PLAIN => &[Reg::M0, Reg::EXEC],
        _ => &[Reg::EXEC],
    };
    let mut entry = Entry::as_stated(op, line, form, reads);
    for &(_, only) in line.forms.iter().filter(|option| form.has(option.0)) {
        entry.restrict(only);
    }
    entry.keep_on(|processor| has_form(processor, form));
    let addressed = if line.is_prefetch { line.access_of(AccessKind::Load, "1") } else { line.access };
    if let Some(access) = addressed
        && access.space != Space::Lds
    {
        entry.operands = addressed_operands(line, access, form);
    }
    if line.name.starts_with("FLAT_LOAD") {
        // LLVM has these two suffixes the other way round here.
        entry.name = entry.name.replace("_SADDR_t16", "_t16_SADDR");
    }
    adjust_registers(&mut entry, form);
    entry
}

fn has_form(processor: Processor, form: Form) -> bool {
    let needs = [
        (Form::GFX9, !processor.has(Feature::LdsLimit)),
        (Form::SGPR_IMM, processor.generation() >= Generation::Gfx9),
        (Form::ST, processor.has_scratch_st()),
        (Form::SVS, processor.has_scratch_svs()),
        (Form::AGPR, processor.has_unified_agprs()),
        (Form::T16, processor.has_true16()),
        (Form::VBUFFER, processor.generation() >= Generation::Gfx12),
    ];
    let lacks_immediate = form.has(Form::SGPR) && !form.has(Form::IMM);
    needs.iter().all(|&(suffix, is_met)| is_met || !form.has(suffix))
        && !(lacks_immediate && processor.generation() >= Generation::Gfx12)
}

fn adjust_registers(entry: &mut Entry, form: Form) {
    let is_data = |operand: &&mut OperandInfo| matches!(operand.role, Role::Dst | Role::Old | Role::DATA | Role::DATA1);
    if form.has(Form::T16) {
        entry.operands.retain(|operand| operand.role != Role::Old);
    }
    for operand in entry.operands.iter_mut().filter(is_data) {
        operand.is_early_clobber = form.has(Form::EARLY_CLOBBER);
        if form.has(Form::AGPR) {
            operand.accepts = Accepts::AGPR;
        }
        if form.has(Form::T16) {
            *operand = OperandInfo { is_half: true, ..OperandInfo::value(operand.role, Type::B16, Accepts::VGPR) };
        }
    }
}

fn addressed_operands(line: &Line, access: Access, form: Form) -> Vec<OperandInfo> {
    let Access { space, kind, .. } = access;
    let stated = |role| line.operands.iter().find(|operand| operand.role == role).copied();
    let result = stated(Role::Dst).filter(|_| kind == AccessKind::Load || form.has(Form::RTN));
    let mut data = stated(Role::DATA);
    let [address, base, scalar_offset] = address_operands(space, form);
    let registers = match space {
        Space::Buffer => {
            data = data.map(|data| if result.is_some() { data.tied_use(Role::DATA, 0) } else { data });
            [data, address, base, scalar_offset]
        }
        Space::Scratch => [data, address, base, None],
        _ if access.pattern == Pattern::Async && kind == AccessKind::Load => [data, base, address, None],
        _ if access.pattern == Pattern::Async => [base, address, data, None],
        _ if data.is_some() => [address, data, base, None],
        _ => [base, address, scalar_offset, None],
    };
    let has_offset = !form.has(Form::SGPR) || form.has(Form::IMM);
    let is_swizzled = space == Space::Buffer && kind != AccessKind::Atomic;
    let fields = [has_offset.then_some(Role::Offset), Some(Role::CachePolicy), is_swizzled.then_some(Role::Swizzled)];
    let fields = fields.map(|role| role.map(OperandInfo::field));
    [result].into_iter().chain(registers).chain(fields).chain([stated(Role::Old)]).flatten().collect()
}

/// The address VGPRs, the SGPR base and the scalar offset, as far as the form has them.
fn address_operands(space: Space, form: Form) -> [Option<OperandInfo>; 3] {
    let (address, base) = match space {
        Space::Scalar => (None, Some(Type::B64)),
        Space::ScalarBuffer => (None, Some(Type::Dwords(4))),
        Space::Buffer if form.has(Form::OFFSET) => (None, Some(Type::Dwords(4))),
        Space::Buffer if form.has(Form::BOTHEN) => (Some(Type::B64), Some(Type::Dwords(4))),
        Space::Buffer => (Some(Type::B32), Some(Type::Dwords(4))),
        Space::Flat | Space::Global if form.has(Form::SADDR) => (Some(Type::B32), Some(Type::B64)),
        Space::Flat | Space::Global => (Some(Type::B64), None),
        Space::Scratch | Space::Lds => (
            (!form.has_any(Form::SADDR | Form::ST)).then_some(Type::B32),
            form.has_any(Form::SADDR | Form::SVS).then_some(Type::B32),
        ),
    };
    let scalar_offset = match space {
        Space::Buffer if !form.has(Form::VBUFFER) => Some(Accepts::SGPR.or(Accepts::INLINE)),
        _ => form.has_any(Form::SGPR | Form::VBUFFER).then_some(Accepts::SGPR),
    };
    [
        address.map(|ty| OperandInfo::value(Role::ADDRESS, ty, Accepts::VGPR)),
        base.map(|ty| OperandInfo::value(Role::BASE, ty, Accepts::SGPR)),
        scalar_offset.map(|accepts| OperandInfo::value(Role::SCALAR_OFFSET, Type::B32, accepts)),
    ]
}
