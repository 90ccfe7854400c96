//! Lowers the spill pseudos.

use super::homes::{Home, extra_offset};
use super::scavenger::{Direction, Lowering, Step, Stuck};
use super::scratch::Place;
use crate::{Path, build};
use lanefuzz_isa::{Reg, RegFile};
use lanefuzz_mir::{FrameIndex, Instr, Opcode, SpillBank};

impl Lowering<'_> {
    /// Lowers a spill pseudo, or a `WWM_COPY`, which needs the same care for EXEC.
    pub(super) fn lower_spill(&mut self, instr: &Instr) -> Step {
        let Opcode::Spill(spill) = instr.opcode else {
            return self.in_all_lanes(|this| {
                this.out.push(build::copy(instr.operands[0], instr.operands[1]));
                Ok(())
            });
        };
        let reg = instr.operands[0].as_physical().filter(|reg| reg.half().is_none());
        let (reg, slot) = reg
            .zip(instr.operands[1].as_frame())
            .ok_or(Stuck::Unsupported("it must name whole registers and a slot"))?;
        let direction = if spill.save { Direction::Store } else { Direction::Load };
        match spill.bank {
            SpillBank::Sgpr => self.spill_sgprs(direction, reg, slot),
            SpillBank::Vgpr | SpillBank::Agpr | SpillBank::VgprOrAgpr => {
                self.spill_vectors(direction, reg, slot, extra_offset(instr))
            }
            SpillBank::WholeWave | SpillBank::WholeWaveVgprOrAgpr => {
                let place = self.place_of(slot)?.plus(extra_offset(instr));
                let path = Path::of(instr)
                    .find(|&path| path == Path::WholeWaveInactiveLanes)
                    .unwrap_or(Path::WholeWaveAllLanes);
                let body = |this: &mut Self| this.access(direction, reg, place).map(|()| this.mark(path));
                if path == Path::WholeWaveAllLanes { self.in_all_lanes(body) } else { self.in_inactive_lanes(body) }
            }
        }
    }

    fn spill_sgprs(&mut self, direction: Direction, sgprs: Reg, slot: FrameIndex) -> Step {
        if let Home::Lanes(first) = *self.plan.homes.of(slot) {
            for (sgpr, lane) in sgprs.units().zip(first..) {
                let (vgpr, lane) = self.plan.homes.lane(lane);
                self.move_lane(direction, sgpr, vgpr, lane, [Path::SgprFromLane, Path::SgprToLane]);
            }
            return Ok(());
        }
        if sgprs.overlaps(Reg::EXEC) {
            return Err(Stuck::Unsupported("EXEC cannot be spilled to memory"));
        }
        // The SGPRs go in the first lanes of one dword. Those may be inactive, so even a dead VGPR must be borrowed.
        let place = self.place_of(slot)?;
        self.try_all_lanes(|this| {
            this.borrow_vgpr(true, |this, vgpr| {
                if direction == Direction::Load {
                    this.access_all_lanes(direction, vgpr, place)?;
                }
                for (sgpr, lane) in sgprs.units().zip(0..) {
                    this.move_lane(direction, sgpr, vgpr, lane, [Path::SgprFromMemory, Path::SgprToMemory]);
                }
                if direction == Direction::Store { this.access_all_lanes(direction, vgpr, place) } else { Ok(()) }
            })
        })
    }

    fn move_lane(&mut self, direction: Direction, sgpr: Reg, vgpr: Reg, lane: u32, [load, store]: [Path; 2]) {
        self.out.push(match direction {
            Direction::Load => load.on(self.context.read_lane(sgpr, vgpr, lane)),
            Direction::Store => store.on(self.context.write_lane(vgpr, sgpr, lane)),
        });
    }

    fn spill_vectors(&mut self, direction: Direction, tuple: Reg, slot: FrameIndex, offset: i32) -> Step {
        let stand_ins = if let Home::Registers(registers) = self.plan.homes.of(slot) { &registers[..] } else { &[] };
        let stand_ins = stand_ins.get(offset as usize / 4..).unwrap_or_default();
        for (reg, &stand_in) in tuple.units().zip(stand_ins) {
            let copy =
                if direction == Direction::Store { build::copy(stand_in, reg) } else { build::copy(reg, stand_in) };
            self.out.push(Path::SpillToOtherFile.on(copy));
        }
        let done = stand_ins.len() as u32;
        if done >= tuple.dwords() {
            return Ok(());
        }
        if done > 0 {
            self.mark(Path::SpillInPart);
        }
        let (rest, place) =
            (tuple.slice(done, tuple.dwords() - done), self.place_of(slot)?.plus(offset + 4 * done as i32));
        if rest.file() == RegFile::Accumulator && !self.context.processor().has_unified_agprs() {
            return self.spill_agprs_through_vgpr(direction, rest, place);
        }
        self.access(direction, rest, place)
    }

    fn spill_agprs_through_vgpr(&mut self, direction: Direction, agprs: Reg, place: Place) -> Step {
        let each = |this: &mut Self, vgpr: Reg| {
            for (agpr, offset) in agprs.units().zip((0..).step_by(4)) {
                this.out
                    .extend((direction == Direction::Store).then(|| Path::AgprThroughVgpr.on(build::copy(vgpr, agpr))));
                this.access(direction, vgpr, place.plus(offset))?;
                this.out
                    .extend((direction == Direction::Load).then(|| Path::AgprThroughVgpr.on(build::copy(agpr, vgpr))));
            }
            Ok(())
        };
        // In the prologue the reserved VGPR may itself be waiting to be saved.
        let is_unsaved = |vgpr: &Reg| self.is_outside_body && self.context.registers.callee_saved.overlaps(*vgpr);
        match self.context.registers.agpr_copy.filter(|vgpr| !is_unsaved(vgpr)) {
            Some(vgpr) => each(self, vgpr),
            None => self.borrow_vgpr(false, each),
        }
    }
}
