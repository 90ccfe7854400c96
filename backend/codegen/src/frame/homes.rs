//! Finds registers for spill slots: VGPR lanes for SGPRs, and the other vector file for VGPRs and AGPRs.
//!
//! Invariant: a VGPR that holds lanes is a whole-wave register. Nothing else uses it, the prologue saves its
//! inactive lanes, and it survives calls, so a lane keeps its value whatever EXEC holds.

use crate::context::Context;
use crate::query::{self, InstrExt};
use crate::{SgprSpill, VectorSpill, build};
use lanefuzz_isa::{Reg, RegFile, RegSet};
use lanefuzz_mir::{FrameIndex, Function, Instr, ObjectKind, Opcode, Pseudo, SpillBank, StackObject};
use std::convert::Infallible;

/// Where a stack object lives.
#[derive(Clone, Default, PartialEq)]
pub(super) enum Home {
    #[default]
    Memory,
    /// Consecutive lanes, from this one, counted through all the VGPRs that hold lanes.
    Lanes(u32),
    /// A register for each of its first dwords. The rest is in memory.
    Registers(Vec<Reg>),
    /// A slot that no instruction uses.
    Nowhere,
}

/// Who uses a stack object.
#[derive(Clone, Copy, PartialEq)]
enum Users {
    None,
    /// Only spill pseudos, of registers in this file.
    Spills(RegFile),
    Others,
}

pub(super) struct Homes {
    homes: Vec<Home>,
    /// The allocatable registers that nothing uses.
    unused: RegSet,
    /// What the function's calls destroy.
    clobbered: RegSet,
    callee_saved: RegSet,
    lanes_per_vgpr: u32,
    lanes_used: u32,
    lane_vgprs: Vec<Reg>,
    /// The registers of the other file that stand in for slots.
    pub(super) stand_ins: RegSet,
    /// The registers whose inactive lanes the function changes.
    pub(super) whole_wave: RegSet,
}

impl Homes {
    pub(super) fn new(function: &Function, mentioned: RegSet, context: &Context) -> Homes {
        let lane_writes = function.instrs().filter(|instr| instr.is(Pseudo::SI_SPILL_S32_TO_VGPR));
        let given = lane_writes.filter_map(|instr| instr.operands[0].as_physical());
        let mut homes = Homes {
            homes: vec![Home::Memory; function.frame.objects.len()],
            unused: context.registers.allocatable - mentioned,
            clobbered: context.clobbered_in(function),
            callee_saved: context.registers.callee_saved,
            lanes_per_vgpr: context.target.wave.lanes(),
            lanes_used: 0,
            lane_vgprs: Vec::new(),
            stand_ins: RegSet::EMPTY,
            whole_wave: given.chain(function.info.whole_wave_regs.iter().copied()).collect(),
        };
        for ((index, object), users) in function.frame.iter().zip(find_users(function)) {
            let dwords = object.size.div_ceil(4);
            match users {
                _ if object.fixed || object.kind == ObjectKind::Default => {}
                _ if object.kind == ObjectKind::VariableSized => homes.homes[index.0 as usize] = Home::Nowhere,
                Users::None => homes.homes[index.0 as usize] = Home::Nowhere,
                Users::Spills(RegFile::Scalar) if context.strategy.sgpr_spill == SgprSpill::Lanes => {
                    homes.try_lanes(index, dwords)
                }
                Users::Spills(RegFile::Scalar) | Users::Others => {}
                Users::Spills(file) if context.strategy.vector_spill == VectorSpill::Registers => {
                    homes.try_other_file(index, dwords, file)
                }
                Users::Spills(_) => {}
            }
        }
        homes
    }

    pub(super) fn of(&self, object: FrameIndex) -> &Home {
        self.homes.get(object.0 as usize).unwrap_or(&Home::Memory)
    }

    /// The VGPR and the lane in it, for a number that a [`Home::Lanes`] covers.
    pub(super) fn lane(&self, lane: u32) -> (Reg, u32) {
        (self.lane_vgprs[(lane / self.lanes_per_vgpr) as usize], lane % self.lanes_per_vgpr)
    }

    fn take(&mut self, file: RegFile, among: RegSet) -> Option<Reg> {
        let reg = among.in_file(file).next()?;
        self.unused.remove(reg);
        Some(reg)
    }

    /// Takes a register that survives calls, and one that needs no saving if there is any.
    fn take_spare(&mut self, file: RegFile) -> Option<Reg> {
        let spare = self.unused - self.clobbered;
        self.take(file, spare - self.callee_saved).or_else(|| self.take(file, spare))
    }

    /// Takes an SGPR that survives calls and needs no saving.
    pub(super) fn take_free_sgpr(&mut self) -> Option<Reg> {
        self.take(RegFile::Scalar, self.unused - self.clobbered - self.callee_saved)
    }

    /// Spills around each call the VGPRs with lanes that it destroys. An ordinary spill will do, because every callee
    /// preserves the inactive lanes.
    pub(super) fn protect_lanes_from_calls(&self, function: &mut Function) {
        for &vgpr in self.lane_vgprs.iter().filter(|&&vgpr| self.clobbered.overlaps(vgpr)) {
            let slot = function.frame.add(StackObject::new(ObjectKind::SpillSlot, 4, 4));
            let [save, restore] = [true, false].map(|save| build::spill(SpillBank::Vgpr, save, vgpr, slot));
            let is_call = |instr: &Instr| instr.opcode.is_call();
            let Ok(()) = query::expand_each(function, is_call, |_, call, out| {
                out.extend([save.clone(), call, restore.clone()]);
                Ok::<(), Infallible>(())
            });
        }
    }

    pub(super) fn try_lanes(&mut self, object: FrameIndex, dwords: u32) {
        while self.lanes_used + dwords > self.lanes_per_vgpr * self.lane_vgprs.len() as u32 {
            let Some(vgpr) = self.take_spare(RegFile::Vector).or_else(|| self.take(RegFile::Vector, self.unused))
            else {
                return;
            };
            self.lane_vgprs.push(vgpr);
            self.whole_wave.insert(vgpr);
        }
        self.homes.resize(self.homes.len().max(object.0 as usize + 1), Home::Memory);
        self.homes[object.0 as usize] = Home::Lanes(self.lanes_used);
        self.lanes_used += dwords;
    }

    fn try_other_file(&mut self, object: FrameIndex, dwords: u32, file: RegFile) {
        let other = if file == RegFile::Vector { RegFile::Accumulator } else { RegFile::Vector };
        let registers: Vec<Reg> = (0..dwords).map_while(|_| self.take_spare(other)).collect();
        self.stand_ins.extend(registers.iter().copied());
        self.homes[object.0 as usize] = Home::Registers(registers);
    }

    /// The registers that hold values which liveness does not see.
    pub(super) fn taken(&self) -> RegSet {
        self.stand_ins | self.whole_wave
    }

    /// For each object, whether any of it is in memory.
    pub(super) fn in_memory(&self, function: &Function) -> Vec<bool> {
        let needs_memory = |(index, object): (_, &StackObject)| match self.of(index) {
            Home::Memory => true,
            Home::Registers(registers) => 4 * (registers.len() as u32) < object.size,
            Home::Lanes(_) | Home::Nowhere => false,
        };
        function.frame.iter().map(needs_memory).collect()
    }
}

fn find_users(function: &Function) -> Vec<Users> {
    let mut users = vec![Users::None; function.frame.objects.len()];
    for instr in function.instrs() {
        for object in instr.operands.iter().filter_map(|operand| operand.as_frame()) {
            let user = spilled_file(instr, function.frame[object].size).map_or(Users::Others, Users::Spills);
            let known = &mut users[object.0 as usize];
            *known = if *known == Users::None || *known == user { user } else { Users::Others };
        }
    }
    users
}

/// The file of the register, if `instr` is a plain spill or reload of whole dwords of a slot.
fn spilled_file(instr: &Instr, slot_size: u32) -> Option<RegFile> {
    let Opcode::Spill(spill) = instr.opcode else { return None };
    let offset = u32::try_from(extra_offset(instr)).ok()?;
    let is_plain =
        !matches!(spill.bank, SpillBank::WholeWave | SpillBank::WholeWaveVgprOrAgpr) && offset.is_multiple_of(4);
    Some(instr.operands[0].as_physical().filter(|reg| is_plain && offset + 4 * reg.dwords() <= slot_size)?.file())
}

/// The byte offset into its slot that a vector spill pseudo gives.
pub(crate) fn extra_offset(instr: &Instr) -> i32 {
    instr.operands.get(3).and_then(|offset| offset.as_imm()).unwrap_or(0) as i32
}
