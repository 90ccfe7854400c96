//! Assigns arguments and results to registers and stack offsets.

use super::{Input, PRIVATE_POINTER, is_chain};
use lanefuzz_isa::{Reg, RegSet, ScratchMode, Target, abi};
use lanefuzz_mir::ir::{Convention, IrType, Param, Signature};
use lanefuzz_mir::{Generic, Type};
use std::ops::Range;

/// The type of each virtual register that a value of `ty` takes: one for each scalar or vector in it.
pub fn value_types(ty: &IrType) -> Vec<Type> {
    leaves(ty).into_iter().map(|(_, ty)| ty).collect()
}

/// Whether the elements of `ty` travel in pairs.
pub(super) fn is_packed(ty: Type) -> bool {
    ty.is_vector() && ty.element.bits() == 16
}

/// How many parts a value of `ty` has.
fn part_count(ty: Type) -> u32 {
    if is_packed(ty) { ty.dwords() } else { ty.element_type().dwords() * u32::from(ty.count) }
}

/// The scalars and vectors in `ty`, each with its byte offset.
pub(super) fn leaves(ty: &IrType) -> Vec<(u32, Type)> {
    match ty {
        IrType::Void => Vec::new(),
        IrType::Array(..) | IrType::Struct { .. } => {
            let shifted = |(start, member)| leaves(member).into_iter().map(move |(offset, ty)| (start + offset, ty));
            ty.members().flat_map(shifted).collect()
        }
        IrType::Vector(count, element) => vec![(0, Type { count: *count as u16, ..leaves(element)[0].1 })],
        IrType::Pointer(space) => vec![(0, Type::pointer(*space))],
        _ => vec![(0, Type::scalar(ty.bits() as u16))],
    }
}

/// Where 32 bits of a value go.
#[derive(Clone, Copy)]
pub(super) enum Place {
    Register(Reg),
    Stack(u32),
    /// The bytes that the value points at are copied to the stack.
    ByValue {
        offset: u32,
        size: u32,
        align: u32,
    },
}

/// Where one value goes.
pub(super) struct Slot {
    pub(super) ty: Type,
    /// How a narrow value fills its register.
    pub(super) extension: Generic,
    pub(super) places: Vec<Place>,
}

impl Slot {
    pub(super) fn registers(&self) -> impl Iterator<Item = Reg> {
        self.places.iter().filter_map(|place| if let Place::Register(reg) = place { Some(*reg) } else { None })
    }
}

/// Where a list of values goes.
pub(super) struct Assignment {
    pub(super) slots: Vec<Slot>,
    pub(super) stack_bytes: u32,
    /// Whether the first slot is a hidden pointer to memory for the result.
    pub(super) has_result_pointer: bool,
    free_sgprs: Vec<Reg>,
    free_vgprs: Range<u32>,
}

impl Assignment {
    pub(super) fn of_parameters(signature: &Signature, target: Target) -> Assignment {
        let (sgprs, vgprs) = match signature.convention {
            convention if is_chain(convention) => (0..48, 8..255),
            Convention::Gfx | Convention::GfxWholeWave => (4..30, 0..32),
            _ => (0..30, 0..abi::WORK_ITEM_IDS.index()),
        };
        let mut taken: RegSet = Input::received_by(signature).map(Input::register).collect();
        if target.processor.default_scratch_mode() == ScratchMode::Mubuf {
            taken.insert(super::descriptor_of(signature.convention));
        }
        let mut assignment =
            Assignment::new(sgprs.rev().map(Reg::sgpr).filter(|&reg| !taken.overlaps(reg)).collect(), vgprs);
        if Assignment::of_result(signature).stack_bytes > 0 {
            assignment.has_result_pointer = true;
            assignment.add_value(PRIVATE_POINTER, &Param::default());
        }
        signature.params.iter().for_each(|param| assignment.add(param));
        assignment
    }

    /// A result that would reach the stack goes through a hidden pointer instead.
    pub(super) fn of_result(signature: &Signature) -> Assignment {
        let mut assignment =
            Assignment::new(Vec::new(), 0..if signature.convention == Convention::Gfx { 136 } else { 32 });
        assignment.add(&signature.result);
        assignment
    }

    fn new(free_sgprs: Vec<Reg>, free_vgprs: Range<u32>) -> Assignment {
        Assignment { slots: Vec::new(), stack_bytes: 0, has_result_pointer: false, free_sgprs, free_vgprs }
    }

    fn add(&mut self, param: &Param) {
        let Some(pointee) = &param.by_value else {
            return value_types(&param.ty).into_iter().for_each(|ty| self.add_value(ty, param));
        };
        let (size, align) = (pointee.size(), param.align.unwrap_or(pointee.align()));
        let places = vec![Place::ByValue { offset: self.reserve_stack(size, align), size, align }];
        self.slots.push(Slot { ty: PRIVATE_POINTER, extension: Generic::G_ANYEXT, places });
    }

    fn add_value(&mut self, ty: Type, param: &Param) {
        let extension = match (param.zero_extended, param.sign_extended) {
            (true, _) => Generic::G_ZEXT,
            (_, true) => Generic::G_SEXT,
            _ => Generic::G_ANYEXT,
        };
        let places = (0..part_count(ty)).map(|_| self.next_place(param.in_reg)).collect();
        self.slots.push(Slot { ty, extension, places });
    }

    fn next_place(&mut self, in_reg: bool) -> Place {
        let sgpr = if in_reg { self.free_sgprs.pop() } else { None };
        match sgpr.or_else(|| self.free_vgprs.next().map(Reg::vgpr)) {
            Some(reg) => Place::Register(reg),
            None => Place::Stack(self.reserve_stack(4, 4)),
        }
    }

    fn reserve_stack(&mut self, size: u32, align: u32) -> u32 {
        let offset = self.stack_bytes.next_multiple_of(align.max(4));
        self.stack_bytes = offset + size.next_multiple_of(4);
        offset
    }
}
