//! Reaches a place in the frame: loads and stores at any offset, and addresses as values.
//!
//! Invariant: frame registers are even, since the stack is aligned. That leaves bit 0 free to carry SCC across an add.

use super::layout::Area;
use super::scavenger::{Direction, Lowering, Step, Stuck, recover_scc};
use crate::build::{Address, operands};
use crate::context::Context;
use crate::{FarOffset, Path, registers};
use lanefuzz_isa::{Feature, Form, Op, Reg, RegFile, ScratchMode, abi};
use lanefuzz_mir::{FrameIndex, Instr, Operand};

const SCRATCH_LOADS: [Op; 4] =
    [Op::SCRATCH_LOAD_DWORD, Op::SCRATCH_LOAD_DWORDX2, Op::SCRATCH_LOAD_DWORDX3, Op::SCRATCH_LOAD_DWORDX4];
const SCRATCH_STORES: [Op; 4] =
    [Op::SCRATCH_STORE_DWORD, Op::SCRATCH_STORE_DWORDX2, Op::SCRATCH_STORE_DWORDX3, Op::SCRATCH_STORE_DWORDX4];

/// A byte offset from a register. In a kernel the register holds 0, and may be missing.
#[derive(Clone, Copy)]
pub(super) struct Place {
    pub(super) base: Option<Reg>,
    pub(super) offset: i32,
}

impl Place {
    pub(super) fn plus(self, bytes: i32) -> Place {
        Place { offset: self.offset.wrapping_add(bytes), ..self }
    }
}

/// Sets `sum` to `even + constant`. With `keep_scc`, SCC goes into bit 0 as a carry and is read back from there.
pub(super) fn add_constant(
    context: &Context,
    sum: Reg,
    even: Reg,
    constant: i32,
    keep_scc: bool,
    out: &mut Vec<Instr>,
) {
    if constant == 0 {
        out.extend((sum != even).then(|| context.instr(Op::S_MOV_B32, operands![sum, even])));
    } else if keep_scc {
        out.push(context.instr(Op::S_ADDC_U32, operands![sum, even, constant & !1]));
        recover_scc(context, sum, out);
        out.extend((constant & 1 == 1).then(|| context.instr(Op::S_BITSET1_B32, operands![sum, 0, sum])));
    } else {
        out.push(context.instr(Op::S_ADD_I32, operands![sum, even, constant]));
    }
}

impl Lowering<'_> {
    fn base_of(&self, area: Area) -> Option<Reg> {
        match area {
            _ if self.is_outside_body => Some(abi::STACK_POINTER),
            Area::Incoming => self.plan.incoming_register,
            Area::Realigned => self.plan.frame_register,
        }
    }

    pub(super) fn place_of(&self, object: FrameIndex) -> Result<Place, Stuck> {
        let (area, offset) =
            self.plan.layout.place(object).ok_or(Stuck::Unsupported("a dynamic alloca has no fixed address"))?;
        Ok(Place { base: self.base_of(area), offset })
    }

    /// The first emergency slot that is not in use.
    pub(super) fn emergency_slot(&self) -> Place {
        let is_realigned = self.plan.layout.realignment.is_some() && !self.is_outside_body;
        let (area, offset) =
            if is_realigned { (Area::Realigned, 0) } else { (Area::Incoming, self.plan.layout.emergency) };
        Place { base: self.base_of(area), offset: offset + 4 * self.emergency_slots_used as i32 }
    }

    /// Whether an instruction can hold this offset. Negative ones are avoided, as gfx9 gets them wrong beside an SGPR.
    pub(super) fn fits_offset(&self, offset: i32) -> bool {
        let processor = self.context.processor();
        let range = if self.context.scratch == ScratchMode::Mubuf {
            processor.buffer_offsets()
        } else {
            processor.scratch_offsets()
        };
        (0..=*range.end()).contains(&offset)
    }

    pub(super) fn access_all_lanes(&mut self, direction: Direction, data: Reg, place: Place) -> Step {
        self.in_all_lanes(|this| this.access(direction, data, place))
    }

    /// Loads or stores a tuple, in the lanes that are on.
    pub(super) fn access(&mut self, direction: Direction, data: Reg, place: Place) -> Step {
        let needs_base = self.context.scratch == ScratchMode::Flat && !self.context.processor().has_scratch_st();
        let base = place.base.filter(|_| !self.plan.is_kernel || needs_base);
        let is_near = self.fits_offset(place.offset) && self.fits_offset(place.offset + 4 * (data.dwords() as i32 - 1));
        if is_near && (base.is_some() || !needs_base) {
            return self.transfer(direction, data, base, None, place.offset);
        }
        let preferred = self.context.strategy.far_offset;
        let temporary = |way| match way {
            FarOffset::Sgpr => self.find_dead(RegFile::Scalar, 1),
            FarOffset::Vgpr => self.find_dead(RegFile::Vector, 1),
            FarOffset::InPlace => place.base,
        };
        match [preferred, FarOffset::Sgpr, FarOffset::Vgpr, FarOffset::InPlace].into_iter().find_map(temporary) {
            Some(sgpr) if sgpr.is_scalar() => self.access_through_sgpr(direction, data, place, sgpr),
            Some(vgpr) => self.access_through_vgpr(direction, data, place, vgpr),
            None => Err(Stuck::NoRegister(RegFile::Scalar)),
        }
    }

    /// `sgpr` is a dead one, or the frame register itself.
    fn access_through_sgpr(&mut self, direction: Direction, data: Reg, place: Place, sgpr: Reg) -> Step {
        let (scaled, is_in_place) = (place.offset << self.context.stack_shift(), place.base == Some(sgpr));
        self.set_relative(sgpr, place.base, scaled);
        self.mark(if is_in_place { Path::OffsetInPlace } else { Path::OffsetInSgpr });
        self.transfer(direction, data, Some(sgpr), None, 0)?;
        if is_in_place {
            self.take_back(sgpr, scaled);
        }
        Ok(())
    }

    fn access_through_vgpr(&mut self, direction: Direction, data: Reg, place: Place, vgpr: Reg) -> Step {
        let adds_both = self.context.scratch == ScratchMode::Mubuf || self.context.processor().has_scratch_svs();
        if adds_both {
            self.emit(Op::V_MOV_B32.e32(), operands![vgpr, place.offset]);
        } else {
            self.vector_address(vgpr, place);
        }
        self.mark(Path::OffsetInVgpr);
        self.transfer(direction, data, place.base.filter(|_| adds_both && !self.plan.is_kernel), Some(vgpr), 0)
    }

    /// The memory instructions themselves: a dword each with MUBUF, and up to four with flat scratch.
    fn transfer(&mut self, direction: Direction, data: Reg, sgpr: Option<Reg>, vgpr: Option<Reg>, offset: i32) -> Step {
        let [scalar, vector] = [sgpr, vgpr].map(|reg| reg.map_or(Operand::Imm(0), Operand::read));
        let mut done = 0;
        while done < data.dwords() {
            let address = Address {
                vector,
                base: scalar,
                scalar_offset: scalar,
                offset: i64::from(offset) + 4 * i64::from(done),
            };
            let (dwords, opcode, address, path) = match self.context.registers.descriptor {
                Some(descriptor) => {
                    let (op, path) = match direction {
                        Direction::Load => (Op::BUFFER_LOAD_DWORD, Path::MubufReload),
                        Direction::Store => (Op::BUFFER_STORE_DWORD, Path::MubufSpill),
                    };
                    (
                        1,
                        op.form(if vgpr.is_some() { Form::OFFEN } else { Form::OFFSET }),
                        Address { base: Operand::read(descriptor), ..address },
                        path,
                    )
                }
                None => {
                    let dwords = registers::widest_tuple(
                        self.context.processor(),
                        data.file(),
                        data.index() + done,
                        (data.dwords() - done).min(4),
                    );
                    let (ops, path) = if direction == Direction::Load {
                        (SCRATCH_LOADS, Path::FlatReload)
                    } else {
                        (SCRATCH_STORES, Path::FlatSpill)
                    };
                    let form = [[Form::ST, Form::PLAIN], [Form::SADDR, Form::SVS]][usize::from(sgpr.is_some())]
                        [usize::from(vgpr.is_some())];
                    (dwords, ops[dwords as usize - 1].form(form), address, path)
                }
            };
            self.out.push(path.on(self.context.memory_instr(opcode, Operand::read(data.slice(done, dwords)), address)));
            done += dwords;
        }
        Ok(())
    }

    /// Sets `sgpr` to a frame register, or a value made from one, plus `constant`.
    fn set_relative(&mut self, sgpr: Reg, base: Option<Reg>, constant: i32) {
        match base.filter(|_| !self.plan.is_kernel) {
            Some(base) => add_constant(self.context, sgpr, base, constant, self.keep_scc, &mut self.out),
            None => self.emit(Op::S_MOV_B32, operands![sgpr, constant]),
        }
    }

    /// Undoes [`Lowering::set_relative`] on a frame register.
    fn take_back(&mut self, base: Reg, constant: i32) {
        if self.plan.is_kernel {
            return self.emit(Op::S_MOV_B32, operands![base, 0]);
        }
        if constant & 1 == 1 {
            self.emit(Op::S_BITSET0_B32, operands![base, 0, base]);
        }
        add_constant(self.context, base, base, (constant & !1).wrapping_neg(), self.keep_scc, &mut self.out);
    }

    /// Puts the private address of `place` in `sgpr`, which may be the frame register.
    pub(super) fn scalar_address(&mut self, sgpr: Reg, place: Place) {
        let shift = self.context.stack_shift();
        let Some(base) = place.base.filter(|_| shift > 0 && !self.plan.is_kernel) else {
            return self.set_relative(sgpr, place.base, place.offset);
        };
        if !self.keep_scc {
            self.emit(Op::S_LSHR_B32, operands![sgpr, base, shift]);
        } else if Op::S_MUL_HI_U32.is_on(self.context.processor()) {
            // A multiply shifts without writing SCC.
            self.emit(Op::S_MUL_HI_U32, operands![sgpr, base, 1u32 << (32 - shift)]);
            self.mark(Path::SccPreserved);
        } else {
            // With the bits that are shifted out all set, SCC carries into the one that becomes bit 0.
            self.emit(Op::S_ADDC_U32, operands![sgpr, base, (1u32 << shift) - 1]);
            self.emit(Op::S_LSHR_B32, operands![sgpr, sgpr, shift]);
            recover_scc(self.context, sgpr, &mut self.out);
        }
        self.set_relative(sgpr, Some(sgpr), place.offset);
    }

    /// Undoes [`Lowering::scalar_address`] on the frame register.
    pub(super) fn restore_frame_register(&mut self, base: Reg, place: Place) {
        self.take_back(base, place.offset);
        if self.context.stack_shift() > 0 && !self.plan.is_kernel {
            self.emit(Op::S_MUL_I32, operands![base, base, 1u32 << self.context.stack_shift()]);
        }
    }

    /// Puts the private address of `place` in `vgpr`.
    pub(super) fn vector_address(&mut self, vgpr: Reg, place: Place) {
        let Some(base) = place.base.filter(|_| !self.plan.is_kernel) else {
            return self.emit(Op::V_MOV_B32.e32(), operands![vgpr, place.offset]);
        };
        if place.offset != 0 && !self.context.processor().has(Feature::AddWithoutCarry) {
            return self.vector_address_with_carry(vgpr, base, place);
        }
        self.unscale(vgpr, base);
        if place.offset != 0 {
            self.emit(Op::V_ADD_U32.e32(), operands![vgpr, place.offset, vgpr]);
        }
    }

    /// Puts the private address that a frame register stands for in `vgpr`.
    fn unscale(&mut self, vgpr: Reg, base: Reg) {
        match self.context.stack_shift() {
            0 => self.emit(Op::V_MOV_B32.e32(), operands![vgpr, base]),
            shift => self.emit(Op::V_LSHRREV_B32.e64(), operands![vgpr, shift, base]),
        }
    }

    /// Every vector add of gfx8 writes a carry. That goes to VCC or a pair if one is dead, and else the scalar ALU adds.
    fn vector_address_with_carry(&mut self, vgpr: Reg, base: Reg, place: Place) {
        if self.is_vcc_dead {
            self.unscale(vgpr, base);
            self.mark(Path::CarryInVcc);
            self.emit(Op::V_ADD_CO_U32.e32(), operands![vgpr, place.offset, vgpr]);
        } else if let Some(carry) = self.find_dead(RegFile::Scalar, self.context.mask_dwords()) {
            self.unscale(vgpr, base);
            self.mark(Path::CarryInSgprs);
            // The long encoding takes no literal.
            self.emit(Op::S_MOV_B32, operands![carry.dword(0), place.offset]);
            self.emit(Op::V_ADD_CO_U32.e64(), operands![vgpr, carry, carry.dword(0), vgpr]);
        } else {
            self.scalar_address(base, place);
            self.emit(Op::V_MOV_B32.e32(), operands![vgpr, base]);
            self.mark(Path::CarryAvoided);
            self.restore_frame_register(base, place);
        }
    }
}
