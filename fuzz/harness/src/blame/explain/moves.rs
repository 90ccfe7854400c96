//! Which instructions only move a value, and between which places.

use crate::blame::trace::Trace;
use lanefuzz_isa::{AccessKind, Op, Reg, Role, Space, abi};
use lanefuzz_mir::{FrameIndex, Instr, InstrFlags, Opcode, Operand, Pseudo, SpillBank};
use lanefuzz_wave::lanes_of;

/// What holds a dword for each lane. A scalar place has only lane 0.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Place {
    Register(Reg),
    /// Before frame lowering: a dword of a spill slot of one call.
    Slot {
        call: usize,
        object: FrameIndex,
        dword: u32,
    },
    /// After frame lowering: the dword at this private address.
    Scratch(u32),
}

/// One lane of a place.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Cell {
    pub(super) place: Place,
    pub(super) lane: u32,
}

impl Cell {
    pub(super) fn of_register(reg: Reg, lane: u32) -> Cell {
        Cell { place: Place::Register(reg.whole()), lane: if reg.is_scalar() { 0 } else { lane } }
    }

    pub(super) fn register(self) -> Option<Reg> {
        if let Place::Register(reg) = self.place { Some(reg) } else { None }
    }
}

/// Where a written value comes from.
#[derive(Clone, Copy)]
pub(super) enum Source {
    /// It is new: this dword of the operand at this position.
    Computed { operand: usize, dword: u32 },
    /// The same lane of another place, or else the given lane.
    Moved { place: Place, lane: Option<u32> },
}

/// What one step does to one place.
#[derive(Clone, Copy)]
pub(super) struct Write {
    pub(super) time: usize,
    pub(super) place: Place,
    pub(super) lanes: u64,
    /// Whether it would have reached the other lanes, had they been on.
    pub(super) is_masked: bool,
    pub(super) source: Source,
}

impl Write {
    /// The cell that `lane` is moved from.
    pub(super) fn moved_from(&self, lane: u32) -> Option<Cell> {
        match self.source {
            Source::Moved { place, lane: fixed } => Some(Cell { place, lane: fixed.unwrap_or(lane) }),
            Source::Computed { .. } => None,
        }
    }
}

fn is_copy(instr: &Instr) -> bool {
    use Op::*;
    let copies = matches!(instr.opcode, Opcode::Pseudo(Pseudo::COPY | Pseudo::WWM_COPY | Pseudo::V_MOV_B64_PSEUDO))
        || matches!(instr.opcode.op(), Some(S_MOV_B32 | S_MOV_B64 | V_MOV_B32 | V_MOV_B64))
        || matches!(instr.opcode.op(), Some(V_ACCVGPR_READ_B32 | V_ACCVGPR_WRITE_B32 | V_ACCVGPR_MOV_B32));
    let [Operand::Reg(to), Operand::Reg(from)] = instr.explicit() else { return false };
    // Added code changes these and changes them back by arithmetic, so no value can be followed through them.
    let is_special = |reg: Reg| Reg::EXEC.contains(reg) || reg == Reg::SCC || reg.half().is_some();
    let takes_frame_address = [abi::STACK_POINTER, abi::FRAME_POINTER].iter().any(|&reg| from.reg == reg.into())
        && !instr.flags.intersects(InstrFlags::FRAME_SETUP | InstrFlags::FRAME_DESTROY);
    copies && !takes_frame_address && ![to, from].iter().filter_map(|operand| operand.reg.as_physical()).any(is_special)
}

/// The lane of a VGPR that the instruction moves an SGPR to or from.
pub(super) fn lane_moved(instr: &Instr) -> Option<u32> {
    let moves_lane = matches!(instr.opcode.op(), Some(Op::V_READLANE_B32 | Op::V_WRITELANE_B32))
        || matches!(instr.opcode, Opcode::Pseudo(Pseudo::SI_SPILL_S32_TO_VGPR | Pseudo::SI_RESTORE_S32_FROM_VGPR));
    let [to, Operand::Reg(_), Operand::Imm(lane), rest @ ..] = instr.explicit() else { return None };
    let is_in_place = rest.first().is_none_or(|old| old.as_reg().map(|old| old.reg) == to.as_reg().map(|to| to.reg));
    (moves_lane && is_in_place).then_some(*lane as u32 % 64)
}

fn informs_liveness(instr: &Instr) -> bool {
    matches!(instr.opcode, Opcode::Pseudo(Pseudo::KILL | Pseudo::IMPLICIT_DEF | Pseudo::BUNDLE))
}

/// Whether the instruction computes nothing, and reaches no memory but spill slots.
pub(super) fn is_move(instr: &Instr) -> bool {
    matches!(instr.opcode, Opcode::Spill(_)) || is_copy(instr) || lane_moved(instr).is_some() || informs_liveness(instr)
}

/// Whether the pseudo-instruction acts on all lanes, whatever EXEC holds.
pub(super) fn is_whole_wave(instr: &Instr) -> bool {
    match instr.opcode {
        Opcode::Spill(spill) => matches!(spill.bank, SpillBank::WholeWave | SpillBank::WholeWaveVgprOrAgpr),
        Opcode::Pseudo(pseudo) => {
            matches!(pseudo, Pseudo::WWM_COPY | Pseudo::SI_SPILL_S32_TO_VGPR | Pseudo::V_SET_INACTIVE_B32)
        }
        _ => false,
    }
}

pub(super) fn reaches_scratch(instr: &Instr) -> bool {
    instr.opcode.op().and_then(Op::access).is_some_and(|access| matches!(access.space, Space::Scratch | Space::Buffer))
}

impl Trace {
    /// The registers that the step really writes, by operand. Most implicit defs of general registers only inform liveness.
    pub(super) fn defs(&self, time: usize) -> impl Iterator<Item = (usize, Reg)> {
        let instr = self.instr(time);
        let is_marker = instr.opcode.op() == Some(Op::S_NOP) || instr.opcode == Pseudo::INLINEASM.into();
        let is_open = is_marker || instr.opcode.is_call() && !self.enters_callee(time);
        instr.operands.iter().enumerate().filter_map(move |(position, operand)| {
            let (def, reg) = (operand.as_reg().filter(|def| def.is_def())?, self.steps[time].reg(position)?);
            let is_general = !reg.is_scalar() || reg.is_sgpr();
            (!informs_liveness(instr) && (!def.is_implicit() || !is_general || is_open)).then_some((position, reg))
        })
    }

    /// The private addresses of a lowered scratch access, each with the lanes that use it.
    pub(super) fn addresses(&self, time: usize) -> Vec<(u32, u64)> {
        let (instr, step) = (self.instr(time), &self.steps[time]);
        let Some(opcode) = instr.opcode.as_target().filter(|_| self.is_lowered && reaches_scratch(instr)) else {
            return Vec::new();
        };
        let value = |role: Role, lane: usize| match opcode.position(role) {
            None => Some(0),
            Some(position) => match &step.operands[position] {
                Some((reg, values)) if !reg.is_null() => values.first()?.lane(lane).get(),
                _ => Some(instr.operands[position].as_imm().unwrap_or(0) as u32),
            },
        };
        let is_flat = opcode.access().is_some_and(|access| access.space == Space::Scratch);
        let base = if is_flat {
            value(Role::BASE, 0)
        } else {
            value(Role::SCALAR_OFFSET, 0).map(|base| base >> self.stack_shift)
        };
        let address =
            |lane| Some(base?.wrapping_add(value(Role::Offset, 0)?).wrapping_add(value(Role::ADDRESS, lane)?));
        if step.exec == 0 || opcode.position(Role::ADDRESS).is_none() {
            return address(0).map(|address| (address, step.exec)).into_iter().collect();
        }
        let mut groups: Vec<(u32, u64)> = Vec::new();
        for (address, lane) in lanes_of(step.exec).filter_map(|lane| Some((address(lane)?, lane))) {
            match groups.iter_mut().find(|(known, _)| *known == address) {
                Some((_, lanes)) => *lanes |= 1 << lane,
                None => groups.push((address, 1 << lane)),
            }
        }
        groups
    }

    /// What the step writes. A load that the program itself makes, which `is_original` says, yields a new value.
    pub(super) fn writes(&self, time: usize, is_original: bool) -> Vec<Write> {
        let instr = self.instr(time);
        let moved = match instr.opcode {
            Opcode::Spill(spill) => self.spill(time, spill.save),
            _ if is_copy(instr) => self.copy(time),
            _ if reaches_scratch(instr) => self.transfer(time, is_original),
            _ => lane_moved(instr).and_then(|lane| self.lane_move(time, lane)),
        };
        let computed = |(operand, reg): (usize, Reg)| {
            (0..).zip(reg.units()).map(move |(dword, unit)| {
                self.write(time, unit, Place::Register(unit.whole()), Source::Computed { operand, dword })
            })
        };
        moved.unwrap_or_else(|| self.defs(time).flat_map(computed).collect())
    }

    /// A write to `place`, in the lanes that an instruction on `reg` reaches.
    fn write(&self, time: usize, reg: Reg, place: Place, source: Source) -> Write {
        let is_masked = !reg.is_scalar() && !is_whole_wave(self.instr(time));
        let lanes = if is_masked {
            self.steps[time].exec
        } else if reg.is_scalar() {
            1
        } else {
            u64::MAX
        };
        Write { time, place, lanes, is_masked, source }
    }

    fn copy(&self, time: usize) -> Option<Vec<Write>> {
        let (to, from) = (self.steps[time].reg(0)?, self.steps[time].reg(1)?);
        let copy = |(to, from): (Reg, Reg)| {
            let source = Source::Moved { place: Place::Register(from), lane: from.is_scalar().then_some(0) };
            self.write(time, to, Place::Register(to), source)
        };
        Some(to.units().zip(from.units()).map(copy).collect())
    }

    fn lane_move(&self, time: usize, lane: u32) -> Option<Vec<Write>> {
        let (to, from) = (self.steps[time].reg(0)?, self.steps[time].reg(1)?);
        let (lanes, from_lane) = if to.is_scalar() { (1, lane) } else { (1 << lane, 0) };
        let source = Source::Moved { place: Place::Register(from), lane: Some(from_lane) };
        Some(vec![Write { time, place: Place::Register(to), lanes, is_masked: false, source }])
    }

    fn spill(&self, time: usize, is_save: bool) -> Option<Vec<Write>> {
        let (step, operands) = (&self.steps[time], &self.instr(time).operands);
        let (reg, object) = (step.reg(0)?, operands.get(1)?.as_frame()?);
        let first = operands.get(3).and_then(Operand::as_imm).unwrap_or(0) as u32 / 4;
        let slots = (first..).map(|dword| Place::Slot { call: step.call, object, dword });
        Some(reg.units().zip(slots).map(|(unit, slot)| self.exchange(time, unit, slot, is_save)).collect())
    }

    fn transfer(&self, time: usize, is_original: bool) -> Option<Vec<Write>> {
        let opcode = self.instr(time).opcode.as_target().filter(|_| self.is_lowered)?;
        let access = opcode.access()?;
        let is_store = access.kind == AccessKind::Store;
        if !is_store && (is_original || access.bytes < 4) {
            return None;
        }
        let (reg, groups) =
            (self.steps[time].reg(if is_store { opcode.position(Role::DATA)? } else { 0 })?, self.addresses(time));
        let is_masked = groups.len() == 1;
        let dwords = |(address, lanes): (u32, u64)| {
            (0..).zip(reg.units()).map(move |(dword, unit): (u32, Reg)| {
                let place = Place::Scratch((address & !3).wrapping_add(4 * dword));
                Write { lanes, is_masked, ..self.exchange(time, unit, place, is_store) }
            })
        };
        Some(groups.into_iter().flat_map(dwords).collect())
    }

    fn exchange(&self, time: usize, reg: Reg, memory: Place, is_store: bool) -> Write {
        let register = Place::Register(reg.whole());
        let (to, from) = if is_store { (memory, register) } else { (register, memory) };
        self.write(time, reg, to, Source::Moved { place: from, lane: None })
    }
}
