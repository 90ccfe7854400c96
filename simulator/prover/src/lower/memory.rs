//! Loads, stores and spills.

use super::machine::{Operands, SCALES_OFFSET};
use super::operands::inputs_of;
use super::{Controls, Lowered, Lowering};
use crate::Span;
use crate::cell::{Cell, Home, Part};
use crate::code::{Access, Action, Computation, Input, Meaning, Paired, Route};
use crate::term::Value;
use lanefuzz_isa::{self as isa, AccessKind, Feature, Flag, Opcode, Pattern, Reg, Role, ScratchMode, Space};
use lanefuzz_mir::{Instr, MemFlags, MemTarget, Operand, Spill, SpillBank};

const NO_ADDRESS: Input = Input::Known(Value::ZERO);

impl Lowering<'_, '_> {
    pub(super) fn memory(&mut self, opcode: Opcode, instr: &Instr, operands: Operands) -> Lowered {
        let access = opcode.access().expect("the caller has asked");
        let is_plain = matches!(access.pattern, Pattern::Plain | Pattern::Block) && access.kind != AccessKind::Atomic;
        let is_indexed =
            ["IDXEN", "BOTHEN", "ADDR64", "FORMAT", "TFE"].iter().any(|word| opcode.mir_name().contains(word));
        let may_be_scratch = match access.space {
            _ if !is_plain || self.setting.span == Span::AfterFrame => false,
            Space::Buffer => self.setting.scratch == ScratchMode::Mubuf && !is_indexed,
            space => space == Space::Scratch,
        };
        let otherwise = self.shared_access(opcode, instr, operands);
        let action = if may_be_scratch { self.scratch_access(opcode, instr, otherwise)? } else { otherwise };
        self.emit(action);
        Ok(())
    }

    /// A load is a function of memory and its operands. Any other access is an effect.
    fn shared_access(&mut self, opcode: Opcode, instr: &Instr, operands: Operands) -> Action {
        let access = opcode.access().expect("the caller has asked");
        let Operands { mut controls, mut inputs, outputs } = operands;
        let says = |flag| !instr.memory.is_empty() && instr.memory.iter().all(|memory| memory.flags.contains(flag));
        let is_scalar = matches!(access.space, Space::Scalar | Space::ScalarBuffer);
        if access.kind != AccessKind::Load || outputs.is_empty() || says(MemFlags::VOLATILE) {
            let name = self.name_of(opcode, controls);
            return Action::Pair(Box::new(Paired { is_masked: !is_scalar, ..self.effect(name, inputs, outputs) }));
        }

        if !says(MemFlags::INVARIANT) {
            inputs.push(Input::Cell(Cell::MEMORY));
            if matches!(access.space, Space::Flat | Space::Scratch | Space::Buffer) {
                inputs.push(Input::Cell(Cell::PRIVATE_MEMORY));
            }
        }
        // Rematerializing a scalar load may narrow it to the dwords that are used.
        if access.space == Space::Scalar && access.bytes >= 4 {
            let offset = take(&mut controls, Role::Offset);
            inputs.push(Input::Known(self.terms.constant(offset as u32)));
            let name = self.names.with("scalar load", controls);
            return Action::Compute(Computation { name, meaning: Meaning::LoadDwords, inputs, outputs });
        }
        let name = self.name_of(opcode, controls);
        if access.pattern == Pattern::Plain && !opcode.is(Flag::CrossLane) {
            return Action::Compute(Computation { name, meaning: Meaning::None, inputs, outputs });
        }
        Action::Pair(Box::new(self.paired(name, inputs, outputs)))
    }

    fn scratch_access(&mut self, opcode: Opcode, instr: &Instr, otherwise: Action) -> Lowered<Action> {
        let access = opcode.access().expect("the caller has asked");
        let is_store = access.kind == AccessKind::Store;
        let is_buffer = access.space == Space::Buffer;
        let mut operand = |role: Role| opcode.position(role).map(|position| self.input(instr, position, 1)).transpose();
        let vector_address = operand(Role::ADDRESS)?.map_or(NO_ADDRESS, |address| address[0]);
        let base = operand(Role::BASE)?.unwrap_or_else(|| vec![NO_ADDRESS]);
        let mut scalar_address =
            if is_buffer { operand(Role::SCALAR_OFFSET)?.map_or(NO_ADDRESS, |offset| offset[0]) } else { base[0] };
        let kept = operand(Role::Old)?.map(|kept| kept[0]);
        let data = if is_store {
            operand(Role::DATA)?.ok_or("a store has no data")?
        } else {
            inputs_of(&self.output(instr, 0)?)
        };

        // Before frame lowering, a frame index is a whole address, whatever `soffset` holds.
        let at = |role: Role| instr.operands.get(opcode.position(role)?);
        if is_buffer && at(Role::ADDRESS).is_some_and(|address| address.as_frame().is_some()) {
            scalar_address = NO_ADDRESS;
        }
        let offset = at(Role::Offset).and_then(Operand::as_imm).unwrap_or(0);
        if let Some(fault) = self.offset_fault(is_buffer, offset, scalar_address != NO_ADDRESS) {
            return Ok(Action::Fault(fault));
        }

        let bytes = access.bytes.min(4);
        let is_scaled =
            at(Role::CachePolicy).and_then(Operand::as_imm).is_some_and(|policy| policy & SCALES_OFFSET != 0);
        let vector_address = if is_scaled { self.scaled(vector_address, access.bytes) } else { vector_address };
        let mut access_of = Access {
            is_store,
            name: self.scratch_name(is_store, bytes, Some(access)),
            bytes,
            data,
            kept,
            mask: (access.pattern == Pattern::Block).then(|| self.implicit_input(Reg::M0, instr)[0]),
            vector_address,
            scalar_address,
            offset: offset as u32,
            route: Route::FlatScratch,
            is_original: instr
                .memory
                .iter()
                .any(|memory| matches!(memory.target, MemTarget::Unknown | MemTarget::Other(_))),
        };
        if is_buffer {
            access_of.route = Route::Buffer { descriptor: base, otherwise };
        }
        Ok(Action::Access(Box::new(access_of)))
    }

    /// An offset that counts elements, in bytes.
    fn scaled(&mut self, offset: Input, bytes: u32) -> Input {
        let scaled = Cell::new(Home::VectorTemporary, 0, 0);
        let factor = Input::Known(self.terms.constant(bytes));
        self.compute("scaled offset", Meaning::Multiply, vec![offset, factor], vec![scaled]);
        Input::Cell(scaled)
    }

    fn scratch_name(&mut self, is_store: bool, bytes: u32, access: Option<isa::Access>) -> crate::term::Name {
        let narrow = access.filter(|access| access.bytes < 4);
        let how = narrow
            .map_or(0, |access| 1 + i64::from(access.is_signed) + access.half.map_or(0, |half| 2 + 2 * half as i64));
        let controls: Controls = [(Role::Offset, bytes.into()), (Role::Imm, how)][..].into();
        self.names.with(if is_store { "scratch store" } else { "scratch load" }, controls)
    }

    fn offset_fault(&self, is_buffer: bool, offset: i64, has_scalar_address: bool) -> Option<String> {
        if self.is_source || self.setting.span != Span::AcrossFrame {
            return None;
        }
        let processor = self.setting.target.processor;
        let range = if is_buffer { processor.buffer_offsets() } else { processor.scratch_offsets() };
        if !i32::try_from(offset).is_ok_and(|offset| range.contains(&offset)) {
            return Some(format!("the offset {offset} does not fit its field"));
        }
        if offset >= 0 {
            None
        } else if has_scalar_address {
            let has_erratum =
                processor.has(Feature::NegativeScratchOffset) && !processor.has_architected_flat_scratch();
            has_erratum.then(|| "gfx9 faults on an SGPR with a negative offset".to_owned())
        } else {
            let has_erratum = processor.has(Feature::NegativeUnalignedScratchOffset) && offset % 4 != 0;
            has_erratum.then(|| "gfx1010 goes astray with a VGPR and a negative offset that is not aligned".to_owned())
        }
    }

    pub(super) fn spill(&mut self, spill: Spill, instr: &Instr) -> Lowered {
        let index = instr.operands.get(1).and_then(Operand::as_frame).ok_or("a spill has no slot")?;
        let is_scalar = spill.bank == SpillBank::Sgpr;
        let offset = if is_scalar { 0 } else { instr.operands.get(3).and_then(Operand::as_imm).unwrap_or(0) as u32 };
        let is_whole_wave = matches!(spill.bank, SpillBank::WholeWave | SpillBank::WholeWaveVgprOrAgpr);
        let data = if spill.save { self.input(instr, 0, 1)? } else { inputs_of(&self.output(instr, 0)?) };

        // Tests spill to objects that they also take the address of.
        if let Some(address) = self.frame.address(&self.function.frame[index], self.terms) {
            if is_scalar || is_whole_wave || spill.bits == 16 {
                return Err("a spill of this kind to one of the program's own objects".into());
            }
            let name = self.scratch_name(spill.save, 4, None);
            let scalar_address = Input::Known(address);
            let (is_store, route) = (spill.save, Route::Direct);
            let access = Access {
                is_store,
                name,
                bytes: 4,
                data,
                kept: None,
                mask: None,
                vector_address: NO_ADDRESS,
                scalar_address,
                offset,
                route,
                is_original: true,
            };
            self.emit(Action::Access(Box::new(access)));
            return Ok(());
        }

        let home = if is_scalar { Home::ScalarSlot } else { Home::VectorSlot };
        let part = if spill.bits == 16 { Part::Low } else { Part::Whole };
        let slot: Vec<Cell> =
            (0..data.len() as u32).map(|dword| Cell::new(home, index.0, offset / 4 + dword).with(part)).collect();
        let (from, to) = if spill.save { (data, slot) } else { (inputs_of(&slot), self.output(instr, 0)?) };
        self.emit(Action::Move { from, to, is_whole_wave });
        Ok(())
    }
}

/// Removes a control, and gives its value.
fn take(controls: &mut Controls, role: Role) -> i64 {
    controls.iter().position(|&(known, _)| known == role).map_or(0, |position| controls.remove(position).1)
}
