//! Cuts values into the 32-bit parts that travel in registers, and puts them together again.
//!
//! 16-bit elements travel in pairs. Every other element starts a part of its own.

use super::Builder;
use super::convention::{Slot, is_packed};
use lanefuzz_mir::{Generic, Instr, Operand, Type, VReg};

const PAIR: Type = Type::vector(2, 16);

impl Builder<'_> {
    pub(super) fn split(&mut self, slot: &Slot, value: VReg) -> Vec<VReg> {
        let element = slot.ty.element_type();
        let mut elements = self.unmerge(value, element, slot.ty.count.into());
        if !is_packed(slot.ty) {
            return elements.into_iter().flat_map(|value| self.split_scalar(value, element, slot.extension)).collect();
        }
        if elements.len() % 2 == 1 {
            elements.push(self.build(Generic::G_IMPLICIT_DEF, element, []));
        }
        let pack = |pair: &[VReg]| {
            let pair = self.merge(Generic::G_BUILD_VECTOR, PAIR, pair);
            self.convert(Generic::G_BITCAST, Type::S32, pair)
        };
        elements.chunks(2).map(pack).collect()
    }

    pub(super) fn join(&mut self, slot: &Slot, parts: &[VReg]) -> VReg {
        let element = slot.ty.element_type();
        let mut elements = Vec::new();
        for chunk in parts.chunks(element.dwords() as usize) {
            if is_packed(slot.ty) {
                let pair = self.convert(Generic::G_BITCAST, PAIR, chunk[0]);
                elements.extend(self.unmerge(pair, element, 2));
            } else {
                elements.push(self.join_scalar(chunk, element));
            }
        }
        self.merge(Generic::G_BUILD_VECTOR, slot.ty, &elements[..slot.ty.count.into()])
    }

    fn split_scalar(&mut self, value: VReg, ty: Type, extension: Generic) -> Vec<VReg> {
        let opcode = if ty.address_space().is_some() { Generic::G_PTRTOINT } else { extension };
        let whole = self.convert(opcode, padded(ty), value);
        self.unmerge(whole, Type::S32, ty.dwords())
    }

    fn join_scalar(&mut self, parts: &[VReg], ty: Type) -> VReg {
        let whole = self.merge(Generic::G_MERGE_VALUES, padded(ty), parts);
        self.convert(if ty.address_space().is_some() { Generic::G_INTTOPTR } else { Generic::G_TRUNC }, ty, whole)
    }

    fn convert(&mut self, opcode: Generic, ty: Type, value: VReg) -> VReg {
        if self.function[value].ty == Some(ty) { value } else { self.build(opcode, ty, [Operand::read(value)]) }
    }

    fn merge(&mut self, opcode: Generic, ty: Type, parts: &[VReg]) -> VReg {
        if let [only] = parts { *only } else { self.build(opcode, ty, parts.iter().copied().map(Operand::read)) }
    }

    fn unmerge(&mut self, value: VReg, part: Type, count: u32) -> Vec<VReg> {
        if count == 1 {
            return vec![value];
        }
        let parts: Vec<VReg> = (0..count).map(|_| self.function.add_generic_vreg(part)).collect();
        let operands = parts.iter().copied().map(Operand::def).chain([Operand::read(value)]);
        self.push(Instr::new(Generic::G_UNMERGE_VALUES, operands));
        parts
    }
}

/// The integer that fills the registers of a scalar or a pointer.
fn padded(ty: Type) -> Type {
    Type::scalar(32 * ty.dwords() as u16)
}
