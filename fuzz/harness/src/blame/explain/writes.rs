//! What each step of a run writes, and where the written value comes from.

use super::location::{Cell, Location, has_lane};
use super::moves::{informs_liveness, is_copy, is_whole_wave, lane_moved, reaches_scratch};
use crate::blame::trace::Trace;
use lanefuzz_isa::{AccessKind, Op, Reg, Role, Space};
use lanefuzz_mir::{Opcode, Operand, Pseudo};
use lanefuzz_wave::lanes_of;

/// The size of a location, for one lane.
const DWORD_BYTES: u32 = 4;

/// What one step does to one location.
#[derive(Clone, Copy)]
pub(super) struct Write {
    pub(super) time: usize,
    pub(super) location: Location,
    pub(super) lanes: u64,
    /// Whether the write would have reached the other lanes, had they been on.
    pub(super) is_masked: bool,
    pub(super) source: Source,
}

/// Where a written value comes from.
#[derive(Clone, Copy)]
pub(super) enum Source {
    /// The value is new. It is this dword of the operand at this position.
    Computed { operand: usize, dword: u32 },
    /// The value is that of another location: of the given lane, or else of the same lane as is written.
    Moved { location: Location, lane: Option<u32> },
}

impl Write {
    pub(super) fn reaches(&self, lane: u32) -> bool {
        has_lane(self.lanes, lane)
    }

    /// The cell that `lane` is moved from.
    pub(super) fn moved_from(&self, lane: u32) -> Option<Cell> {
        match self.source {
            Source::Moved { location, lane: fixed } => Some(Cell { location, lane: fixed.unwrap_or(lane) }),
            Source::Computed { .. } => None,
        }
    }
}

impl Trace {
    /// What the step writes. `is_original` says whether the pass left it in place.
    pub(super) fn writes(&self, time: usize, is_original: bool) -> Vec<Write> {
        let instr = self.instr(time);
        let moved = match instr.opcode {
            Opcode::Spill(spill) => self.writes_of_spill(time, spill.save),
            _ if is_copy(instr) => self.writes_of_copy(time),
            _ if reaches_scratch(instr) => self.writes_of_access(time, is_original),
            _ => self.writes_of_lane_move(time),
        };
        moved.unwrap_or_else(|| self.writes_of_computation(time))
    }

    /// The registers that the step really writes, each with the position of its operand.
    pub(super) fn defs(&self, time: usize) -> Vec<(usize, Reg)> {
        let instr = self.instr(time);
        if informs_liveness(instr) {
            return Vec::new();
        }

        // Most implicit defs of general registers only inform liveness. They are real where they are all that is
        // known of what a step does: on a marker, and on a call of a function that has no MIR.
        let is_marker = instr.opcode.op() == Some(Op::S_NOP) || instr.opcode == Pseudo::INLINEASM.into();
        let is_opaque = is_marker || instr.opcode.is_call() && !self.enters_callee(time);

        let mut defs = Vec::new();
        for (position, operand) in instr.operands.iter().enumerate() {
            let Some(operand) = operand.as_reg() else { continue };
            let Some(reg) = self.steps[time].reg(position) else { continue };
            if operand.is_def() && (!operand.is_implicit() || !is_general(reg) || is_opaque) {
                defs.push((position, reg));
            }
        }
        defs
    }

    fn writes_of_computation(&self, time: usize) -> Vec<Write> {
        let mut writes = Vec::new();
        for (operand, reg) in self.defs(time) {
            for (dword, unit) in (0..).zip(reg.units()) {
                let source = Source::Computed { operand, dword };
                writes.push(self.write(time, unit, Location::Register(unit.whole()), source));
            }
        }
        writes
    }

    fn writes_of_copy(&self, time: usize) -> Option<Vec<Write>> {
        let destination = self.steps[time].reg(0)?;
        let origin = self.steps[time].reg(1)?;

        let mut writes = Vec::new();
        for (to, from) in destination.units().zip(origin.units()) {
            // Every lane that copies a scalar gets its one value.
            let lane = if from.is_scalar() { Some(0) } else { None };
            // Half of a VGPR is followed as the whole of it.
            let source = Source::Moved { location: Location::Register(from.whole()), lane };
            writes.push(self.write(time, to, Location::Register(to.whole()), source));
        }
        Some(writes)
    }

    /// A move between an SGPR and a lane of a VGPR, which works whatever EXEC holds.
    fn writes_of_lane_move(&self, time: usize) -> Option<Vec<Write>> {
        let lane = lane_moved(self.instr(time))?;
        let to = self.steps[time].reg(0)?;
        let from = self.steps[time].reg(1)?;

        let to_lane = if to.is_scalar() { 0 } else { lane };
        let from_lane = if to.is_scalar() { lane } else { 0 };
        let source = Source::Moved { location: Location::Register(from), lane: Some(from_lane) };
        Some(vec![Write { time, location: Location::Register(to), lanes: 1 << to_lane, is_masked: false, source }])
    }

    /// A spill pseudo, whose operands are the register, the slot, the frame register and an offset in bytes.
    fn writes_of_spill(&self, time: usize, is_save: bool) -> Option<Vec<Write>> {
        let step = &self.steps[time];
        let operands = &self.instr(time).operands;
        let reg = step.reg(0)?;
        let object = operands.get(1)?.as_frame()?;
        let offset = operands.get(3).and_then(Operand::as_imm).unwrap_or(0) as u32;

        let mut writes = Vec::new();
        for (unit, dword) in reg.units().zip(offset / DWORD_BYTES..) {
            let slot = Location::Slot { call: step.call, object, dword };
            writes.push(self.store_or_load(time, unit, slot, is_save));
        }
        Some(writes)
    }

    /// A lowered scratch access, unless what it loads counts as a new value.
    fn writes_of_access(&self, time: usize, is_original: bool) -> Option<Vec<Write>> {
        if !self.is_lowered {
            return None;
        }
        let opcode = self.instr(time).opcode.as_target()?;
        let access = opcode.access()?;
        let is_store = access.kind == AccessKind::Store;

        // Only a reload moves a value. The program's own loads are no moves before frame lowering, so they must be
        // none after it, and a load of less than a dword does not give back what was stored.
        if !is_store && (is_original || access.bytes < DWORD_BYTES as _) {
            return None;
        }
        let data = if is_store { opcode.position(Role::DATA)? } else { 0 };
        let reg = self.steps[time].reg(data)?;

        // If the lanes have addresses of their own, nothing says where a lane that is off would have gone.
        let addresses = self.addresses(time);
        let is_masked = addresses.len() == 1;

        let mut writes = Vec::new();
        for (address, lanes) in addresses {
            let first = address - address % DWORD_BYTES;
            for (dword, unit) in (0..).zip(reg.units()).filter(|&(dword, _)| self.moves_dword(time, dword)) {
                let memory = Location::Scratch(first.wrapping_add(DWORD_BYTES * dword));
                writes.push(Write { lanes, is_masked, ..self.store_or_load(time, unit, memory, is_store) });
            }
        }
        Some(writes)
    }

    /// Whether the step reaches this dword of its data. A block access has a bit of M0 for each.
    pub(super) fn moves_dword(&self, time: usize, dword: u32) -> bool {
        if !matches!(self.op(time), Some(Op::SCRATCH_LOAD_BLOCK | Op::SCRATCH_STORE_BLOCK)) {
            return true;
        }
        let mut operands = self.steps[time].operands.iter().flatten();
        let mask = operands.find(|(reg, _)| *reg == Reg::M0).and_then(|(_, values)| values.first()?.lane(0).get());
        mask.is_none_or(|mask| mask >> dword & 1 == 1)
    }

    fn store_or_load(&self, time: usize, reg: Reg, memory: Location, is_store: bool) -> Write {
        let register = Location::Register(reg.whole());
        if is_store {
            self.write(time, reg, memory, Source::Moved { location: register, lane: None })
        } else {
            self.write(time, reg, register, Source::Moved { location: memory, lane: None })
        }
    }

    /// A write to `location`, in the lanes that an instruction on `reg` reaches.
    fn write(&self, time: usize, reg: Reg, location: Location, source: Source) -> Write {
        let is_masked = !reg.is_scalar() && !is_whole_wave(self.instr(time));
        let lanes = if is_masked {
            self.steps[time].exec
        } else if reg.is_scalar() {
            1
        } else {
            u64::MAX
        };
        Write { time, location, lanes, is_masked, source }
    }

    /// The private addresses of a lowered scratch access, each with the lanes that use it. An address that depends on
    /// an undefined value is left out.
    pub(super) fn addresses(&self, time: usize) -> Vec<(u32, u64)> {
        let instr = self.instr(time);
        if !self.is_lowered || !reaches_scratch(instr) {
            return Vec::new();
        }
        let Some(opcode) = instr.opcode.as_target() else { return Vec::new() };

        // With no VGPR in the address, all lanes have the same one. With no lane on, lane 0 stands for them all, so
        // that the access can still be seen to have skipped a value.
        let exec = self.steps[time].exec;
        if exec == 0 || opcode.position(Role::ADDRESS).is_none() {
            return match self.address(time, 0) {
                Some(address) => vec![(address, exec)],
                None => Vec::new(),
            };
        }

        let mut groups: Vec<(u32, u64)> = Vec::new();
        for lane in lanes_of(exec) {
            let Some(address) = self.address(time, lane) else { continue };
            match groups.iter_mut().find(|(known, _)| *known == address) {
                Some((_, lanes)) => *lanes |= 1 << lane,
                None => groups.push((address, 1 << lane)),
            }
        }
        groups
    }

    /// The private address that one lane of a scratch access uses, in bytes.
    fn address(&self, time: usize, lane: usize) -> Option<u32> {
        debug_assert!(reaches_scratch(self.instr(time)));
        let access = self.instr(time).opcode.as_target()?.access();
        let is_flat = access.is_some_and(|access| access.space == Space::Scratch);

        let base = if is_flat {
            self.address_part(time, Role::BASE, 0)?
        } else {
            self.address_part(time, Role::SCALAR_OFFSET, 0)? >> self.stack_shift
        };
        let offset = self.address_part(time, Role::Offset, 0)?;
        let own = self.address_part(time, Role::ADDRESS, lane)?;
        Some(base.wrapping_add(offset).wrapping_add(own))
    }

    /// The value of one operand of an address. An operand that the instruction lacks adds nothing.
    fn address_part(&self, time: usize, role: Role, lane: usize) -> Option<u32> {
        let instr = self.instr(time);
        let Some(position) = instr.opcode.as_target()?.position(role) else { return Some(0) };
        match &self.steps[time].operands[position] {
            Some((reg, values)) if !reg.is_null() => values.first()?.lane(lane).get(),
            _ => Some(instr.operands[position].as_imm().unwrap_or(0) as u32),
        }
    }
}

/// Whether `reg` is an SGPR, a VGPR or an AGPR, as against SCC, VCC, EXEC and the like.
pub(super) fn is_general(reg: Reg) -> bool {
    reg.is_sgpr() || !reg.is_scalar()
}
