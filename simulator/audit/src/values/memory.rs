//! Loads and stores. Those at a fixed place in scratch move values between registers and slots.

use super::state::{Lane, Slot, State};
use super::value::{Kind, Value};
use super::{Need, Walk};
use crate::decode::Decoded;
use crate::rule::{Certainty, Flaw, Rule};
use lanefuzz_isa::{Access, AccessKind, Form, Inst, Pattern, Reg, Role, Space, Src, abi};
use std::rc::Rc;

/// Where an access goes.
enum Place {
    /// The first of these slots.
    Fixed(Slot),
    Scratch,
    /// Scratch, at an address that the audit has lost.
    Untracked,
    Elsewhere,
}

/// A bit for each dword that an access may move. A block has them in M0.
fn moved_dwords(access: Access, state: &State) -> Option<u32> {
    match state.get(Reg::M0).kind {
        _ if access.pattern != Pattern::Block => Some(u32::MAX),
        Kind::Constant(mask) => Some(mask),
        _ => None,
    }
}

impl Walk<'_> {
    pub(super) fn access(&mut self, decoded: &Decoded, state: &mut State) {
        let inst = &decoded.inst;
        let access = inst.opcode.access().expect("it is an access");
        if decoded.is_masked && self.has_spills && !state.is_on() {
            return self.skip(inst, access, state);
        }
        if !state.is_whole_wave() || !decoded.is_masked || !self.has_spills {
            self.check_address(inst, state);
        }

        self.check_pointer_is_apart(inst);

        let place = if self.has_spills { self.place(inst, access, state) } else { Place::Elsewhere };
        if let Place::Fixed(slot) = place {
            return self.access_slots(decoded, access, slot, state);
        }
        if access.kind != AccessKind::Load {
            state.has_wild_store |= !matches!(place, Place::Elsewhere) || access.space == Space::Flat;
            // Padding is stored too, so only a store of nothing else says much.
            if matches!(place, Place::Elsewhere)
                && !state.is_whole_wave()
                && let Some(data) = inst.data()
                && data.units().all(|reg| state.get(reg).kind != Kind::Computed)
            {
                self.consume(data.dword(0), state.get(data), "a store", Certainty::Suspect);
            }
        }

        let pointer = self.pointer(inst, access, state);
        self.opaque(decoded, false, state);
        match (inst.dst, pointer, place) {
            (Some(dst), Some(pointer), _) => state.set(dst, self.tables.with_address(pointer)),
            (Some(dst), _, Place::Untracked) => dst.units().for_each(|reg| self.write(reg, Value::UNTRACKED, state)),
            _ => {}
        }
    }

    /// What a scalar load gets from the global offset table.
    fn pointer(&self, inst: &Inst, access: Access, state: &State) -> Option<u64> {
        let has_register_offset = inst.scalar_offset().reg().is_some_and(|offset| !offset.is_null());
        if access.space != Space::Scalar || access.bytes != 8 || has_register_offset {
            return None;
        }
        let Kind::Address(number) = state.get(inst.base()?).kind else {
            return None;
        };
        let address = self.tables.addresses[number as usize].wrapping_add_signed(inst.imm.into());
        self.program.pointer_at(address)
    }

    fn check_address(&mut self, inst: &Inst, state: &State) {
        let operands = [inst.address(), inst.base(), inst.scalar_offset().reg()];
        for reg in operands.into_iter().flatten().flat_map(Reg::units) {
            let value = state.get(reg);
            if matches!(value.kind, Kind::Unwritten | Kind::Spoilt(..) | Kind::Lanes(_)) {
                self.consume(reg, value, "an address", Certainty::IfUnavoidable);
            }
        }
    }

    fn check_pointer_is_apart(&mut self, inst: &Inst) {
        let pointer = inst.scalar_offset().reg().filter(|reg| [abi::STACK_POINTER, abi::FRAME_POINTER].contains(reg));
        if let (Some(pointer), Some(descriptor), None) = (pointer, inst.base(), inst.address())
            && descriptor.contains(pointer)
        {
            let message = format!("{pointer} is both a pointer into the stack and a part of the descriptor");
            self.report(Flaw::new(Rule::ScratchDescriptor, Certainty::Suspect, self.position, message));
        }
    }

    fn place(&mut self, inst: &Inst, access: Access, state: &State) -> Place {
        let (scalar, scale) = match (access.space, inst.base()) {
            (Space::Scratch, base) => (base.map_or(Src::None, Src::Reg), 1),
            (Space::Buffer, Some(descriptor)) if self.is_scratch_descriptor(descriptor, state) => {
                (inst.scalar_offset(), self.body.target.wave.lanes() as i32)
            }
            _ => return Place::Elsewhere,
        };
        if moved_dwords(access, state).is_none() {
            return Place::Untracked;
        }
        if !matches!(access.pattern, Pattern::Plain | Pattern::Block)
            || inst.opcode.form.has_any(Form::IDXEN | Form::BOTHEN)
            || inst.scales_offset
        {
            return Place::Scratch;
        }

        let mut base = None;
        let mut offset = inst.imm;
        for (src, scale) in
            [(scalar, scale), (inst.value(Role::ADDRESS), 1)].into_iter().filter(|(src, _)| *src != Src::None)
        {
            // A pointer is shifted for just the operand that counts in bytes, of an access that swizzles.
            let wants_shift = access.space == Space::Buffer && scale == 1;
            let added = match self.read(src, 0, state).kind {
                Kind::Constant(bits) => bits as i32,
                Kind::Frame(address) if base.is_none() && address.is_shifted == wants_shift => {
                    base = Some(address.is_realigned);
                    address.offset
                }
                Kind::Untracked => return Place::Untracked,
                _ => return Place::Scratch,
            };
            offset = offset.wrapping_add(added / scale);
        }
        // A kernel's frame starts at zero, and a function's at its stack pointer.
        match (base, self.body.kernel) {
            (Some(is_realigned), None) => Place::Fixed((is_realigned, offset)),
            (None, Some(_)) => Place::Fixed((false, offset)),
            _ => Place::Scratch,
        }
    }

    fn is_scratch_descriptor(&mut self, descriptor: Reg, state: &State) -> bool {
        let is_intact = |dword: u32| state.get(descriptor.dword(dword)).kind == Kind::Descriptor(dword as u8);
        let lost: Vec<u32> = (0..descriptor.dwords()).filter(|&dword| !is_intact(dword)).collect();
        if let &[dword] = &lost[..] {
            let message = format!("{} is no longer a part of the scratch descriptor", descriptor.dword(dword));
            self.report(Flaw::new(Rule::ScratchDescriptor, Certainty::Suspect, self.position, message));
        }
        lost.len() <= 1
    }

    fn access_slots(&mut self, decoded: &Decoded, access: Access, (is_realigned, offset): Slot, state: &mut State) {
        self.found.slot_accesses.push(self.position);
        // A function that realigns its frame may save registers below the new pointer.
        if offset < 0 && !is_realigned {
            let message = format!("this reaches {} bytes below the frame", offset.unsigned_abs());
            self.report(Flaw::new(Rule::BelowFrame, Certainty::Finding, self.position, message));
        }
        let moved = moved_dwords(access, state).expect("the place is fixed");
        let bytes = access.bytes.min(4 * (u32::BITS - moved.leading_zeros()));
        let end = offset.saturating_add_unsigned(bytes).max(0) as u32;
        self.found.need.cover(Need { scratch: (end, self.position), ..Need::default() });

        let is_whole = access.bytes >= 4 && offset % 4 == 0;
        let slots =
            (offset & !3..offset.saturating_add_unsigned(bytes)).step_by(4).map(|offset| (is_realigned, offset));
        let slots = (0..u32::BITS).zip(slots).filter(|(dword, _)| moved >> dword & 1 == 1);
        if let Some(data) = decoded.inst.data() {
            for (dword, slot) in slots {
                let mut value = if is_whole { state.get(data.dword(dword)) } else { Value::COMPUTED };
                // The program's own objects change in ways that are not followed, so what would give an address is not kept.
                if matches!(value.kind, Kind::Constant(_) | Kind::Frame(_)) && value.kind != Value::STACK_POINTER.kind {
                    value = Value::COMPUTED;
                }
                Rc::make_mut(&mut state.slots).insert(slot, value);
            }
        } else if let (Some(dst), true) = (decoded.inst.dst, is_whole) {
            for (dword, slot) in slots {
                let value = self.in_slot(slot, state);
                self.write(dst.dword(dword), value, state);
            }
        } else {
            self.opaque(decoded, false, state);
        }
    }

    fn in_slot(&self, slot: Slot, state: &State) -> Value {
        let value = state.slots.get(&slot).copied().unwrap_or(Value::UNWRITTEN);
        // A function finds arguments on its stack.
        let may_be_written = state.has_wild_store || self.body.kernel.is_none() && !state.slots.contains_key(&slot);
        match value.kind {
            Kind::Unwritten if may_be_written => Value::COMPUTED,
            Kind::Spoilt(Rule::NarrowSave, _) if state.has_wild_store => Value::COMPUTED,
            _ => value,
        }
    }

    /// A store with the lane off leaves its slots without a value for this lane, unless they had one.
    fn skip(&mut self, inst: &Inst, access: Access, state: &mut State) {
        let is_uniform = inst.address().is_none();
        let is_plain = access.pattern == Pattern::Plain && access.bytes >= 4;
        if !matches!(state.lane, Lane::OffSince(_)) || !is_uniform || inst.data().is_none() || !is_plain {
            return;
        }
        let Place::Fixed((is_realigned, offset)) = self.place(inst, access, state) else { return };
        for slot in
            (offset..offset.saturating_add_unsigned(access.bytes)).step_by(4).map(|offset| (is_realigned, offset))
        {
            if !state.slots.contains_key(&slot) {
                Rc::make_mut(&mut state.slots).insert(slot, Value::of(Kind::Spoilt(Rule::NarrowSave, self.position)));
            }
        }
    }
}
