//! Loads and stores: cut into the pieces that the address space and the alignment allow, with offsets folded.

use super::bank::Bank;
use super::bits::Value;
use super::words::{Words, number};
use super::{Selected, Selector, vreg};
use crate::build::{Address, operands};
use lanefuzz_isa::{Feature, Form, Op, Reg, RegFile, ScratchMode, Unit};
use lanefuzz_mir::{AddressSpace, Generic, Instr, MemFlags, MemOperand, Operand, Type, VReg};

/// The instructions that reach memory one way. For each size in bytes, largest first, the load and the store.
type Family = &'static [(u32, Op, Op)];

const GLOBAL: Family = &[
    (16, Op::GLOBAL_LOAD_DWORDX4, Op::GLOBAL_STORE_DWORDX4),
    (12, Op::GLOBAL_LOAD_DWORDX3, Op::GLOBAL_STORE_DWORDX3),
    (8, Op::GLOBAL_LOAD_DWORDX2, Op::GLOBAL_STORE_DWORDX2),
    (4, Op::GLOBAL_LOAD_DWORD, Op::GLOBAL_STORE_DWORD),
    (2, Op::GLOBAL_LOAD_USHORT, Op::GLOBAL_STORE_SHORT),
    (1, Op::GLOBAL_LOAD_UBYTE, Op::GLOBAL_STORE_BYTE),
];
const FLAT: Family = &[
    (16, Op::FLAT_LOAD_DWORDX4, Op::FLAT_STORE_DWORDX4),
    (8, Op::FLAT_LOAD_DWORDX2, Op::FLAT_STORE_DWORDX2),
    (4, Op::FLAT_LOAD_DWORD, Op::FLAT_STORE_DWORD),
    (2, Op::FLAT_LOAD_USHORT, Op::FLAT_STORE_SHORT),
    (1, Op::FLAT_LOAD_UBYTE, Op::FLAT_STORE_BYTE),
];
const SCRATCH: Family = &[
    (16, Op::SCRATCH_LOAD_DWORDX4, Op::SCRATCH_STORE_DWORDX4),
    (8, Op::SCRATCH_LOAD_DWORDX2, Op::SCRATCH_STORE_DWORDX2),
    (4, Op::SCRATCH_LOAD_DWORD, Op::SCRATCH_STORE_DWORD),
    (2, Op::SCRATCH_LOAD_USHORT, Op::SCRATCH_STORE_SHORT),
    (1, Op::SCRATCH_LOAD_UBYTE, Op::SCRATCH_STORE_BYTE),
];
const BUFFER: Family = &[
    (4, Op::BUFFER_LOAD_DWORD, Op::BUFFER_STORE_DWORD),
    (2, Op::BUFFER_LOAD_USHORT, Op::BUFFER_STORE_SHORT),
    (1, Op::BUFFER_LOAD_UBYTE, Op::BUFFER_STORE_BYTE),
];
const LDS: Family = &[
    (4, Op::DS_READ_B32, Op::DS_WRITE_B32),
    (2, Op::DS_READ_U16, Op::DS_WRITE_B16),
    (1, Op::DS_READ_U8, Op::DS_WRITE_B8),
];
/// There are no scalar stores, so this family serves only loads.
const SCALAR: Family = &[
    (64, Op::S_LOAD_DWORDX16, Op::S_NOP),
    (32, Op::S_LOAD_DWORDX8, Op::S_NOP),
    (16, Op::S_LOAD_DWORDX4, Op::S_NOP),
    (8, Op::S_LOAD_DWORDX2, Op::S_NOP),
    (4, Op::S_LOAD_DWORD, Op::S_NOP),
];

/// How one access reaches its bytes.
pub(super) struct Route {
    family: Family,
    pub(super) form: Form,
    pub(super) address: Address,
    memory: MemOperand,
    /// Whether the instructions can add an offset to the address.
    has_offsets: bool,
}

impl Route {
    pub(super) fn is_flat(&self) -> bool {
        self.family == FLAT
    }

    /// The offset, the size, the load and the store of each piece of `bytes` bytes.
    fn pieces(&self, bytes: u32) -> impl Iterator<Item = (u32, u32, Op, Op)> + use<> {
        let (family, align, mut done) = (self.family, self.memory.align, 0);
        std::iter::from_fn(move || {
            let &(size, load, store) =
                family.iter().find(|piece| piece.0 <= bytes - done && piece.0.min(4) <= align.max(1))?;
            done += size;
            Some((done - size, size, load, store))
        })
    }
}

pub(super) fn access_of(instr: &Instr, index: usize) -> Selected<(MemOperand, u32)> {
    let memory = instr.memory.get(index).ok_or("it needs a memory operand")?;
    Ok((*memory, memory.ty.ok_or("the size of its access must be known")?.bits()))
}

impl Selector<'_> {
    pub(super) fn load(&mut self, generic: Generic, instr: &Instr) -> Selected {
        let (result, (memory, bits)) = (vreg(instr, 0)?, access_of(instr, 0)?);
        let is_constant = memory.space == AddressSpace::CONSTANT
            || memory.space == AddressSpace::GLOBAL && memory.flags.contains(MemFlags::INVARIANT);
        let is_scalar = is_constant && self.bank(result) == Bank::Scalar && memory.align >= 4 && bits % 32 == 0;
        let route = self.route(vreg(instr, 1)?, 0, bits.div_ceil(8), memory, is_scalar)?;
        let loaded = Value { words: self.read_memory(&route, bits.div_ceil(8)), bits };
        let words = match generic {
            Generic::G_LOAD if bits >= self.ty(result).bits() => loaded.words,
            _ => self.extend(&loaded, generic == Generic::G_SEXTLOAD, self.ty(result).dwords()),
        };
        self.define(result, &words);
        Ok(())
    }

    pub(super) fn store(&mut self, instr: &Instr) -> Selected {
        let ((memory, bits), mut value) = (access_of(instr, 0)?, self.value(vreg(instr, 0)?));
        if value.bits < bits.next_multiple_of(8) || bits % 8 != 0 {
            value.words = self.extend(&Value { bits: bits.min(value.bits), ..value.clone() }, false, bits.div_ceil(32));
        }
        let route = self.route(vreg(instr, 1)?, 0, bits.div_ceil(8), memory, false)?;
        self.write_memory(&route, &value.words, bits.div_ceil(8));
        Ok(())
    }

    pub(super) fn read_memory(&mut self, route: &Route, bytes: u32) -> Words {
        let file = if route.form == Form::IMM { RegFile::Scalar } else { RegFile::Vector };
        let read = |(offset, size, load, _): (u32, u32, Op, Op)| {
            let data = self.new_reg(file, size.div_ceil(4));
            self.emit_piece(route, load, data, offset, size);
            Value { words: self.split(data, size.div_ceil(4)), bits: 8 * size }
        };
        let pieces: Vec<Value> = route.pieces(bytes).map(read).collect();
        self.concatenate(&pieces)
    }

    pub(super) fn write_memory(&mut self, route: &Route, words: &[Operand], bytes: u32) {
        for (offset, size, _, store) in route.pieces(bytes) {
            let piece = self.field(words, 8 * offset, 8 * size);
            let data = self.tuple(RegFile::Vector, &piece.words);
            self.emit_piece(route, store, data, offset, size);
        }
    }

    fn emit_piece(&mut self, route: &Route, op: Op, data: Operand, offset: u32, size: u32) {
        let mut address = route.address;
        if route.has_offsets {
            address.offset += i64::from(offset);
        } else if offset > 0 {
            let sum = self.add(&self.split(address.vector, 2), &[number(offset), number(0)]);
            address.vector = self.tuple(RegFile::Vector, &sum);
        }
        self.lift_lds_limit(op);
        let mut memory = route.memory.at(lanefuzz_mir::MemTarget::Unknown, 0);
        (memory.ty, memory.align) =
            (Some(Type::scalar(8 * size as u16)), memory.align.clamp(1, 1 << size.trailing_zeros().min(2)));
        self.out.push(self.context.memory_instr(op.form(route.form), data, address).with_memory(memory));
    }

    /// On gfx8 an LDS instruction reaches only the addresses below M0.
    pub(super) fn lift_lds_limit(&mut self, op: Op) {
        if op.unit() == Unit::Lds && self.context.processor().has(Feature::LdsLimit) {
            self.emit(Op::S_MOV_B32, operands![Reg::M0, -1]);
        }
    }

    /// The way to `bytes` bytes at `extra` past `pointer`.
    pub(super) fn route(
        &mut self,
        pointer: VReg,
        extra: u32,
        bytes: u32,
        memory: MemOperand,
        is_scalar: bool,
    ) -> Selected<Route> {
        let (processor, space) =
            (self.context.processor(), self.ty(pointer).address_space().ok_or("its address must be a pointer")?);
        // gfx8 reaches global memory as flat memory.
        let is_global = [AddressSpace::GLOBAL, AddressSpace::CONSTANT].contains(&space);
        let is_flat_instead = is_global && !is_scalar && !processor.has(Feature::ScratchInstructions);
        let space = if is_flat_instead { AddressSpace::FLAT } else { space };
        let (family, limit) = match space {
            _ if is_scalar => (SCALAR, *processor.scalar_load_offsets().end()),
            AddressSpace::GLOBAL | AddressSpace::CONSTANT => (GLOBAL, *processor.scratch_offsets().end()),
            AddressSpace::FLAT if processor.has(Feature::FlatOffsetIgnored) => (FLAT, 0),
            AddressSpace::FLAT => (FLAT, *processor.flat_offsets().end()),
            AddressSpace::PRIVATE if self.context.scratch == ScratchMode::Flat => {
                (SCRATCH, *processor.scratch_offsets().end())
            }
            AddressSpace::PRIVATE => (BUFFER, *processor.buffer_offsets().end()),
            AddressSpace::LOCAL => (LDS, i32::from(u16::MAX)),
            _ => return Err("the backend does not reach this address space"),
        };
        let room = i64::from(limit) - i64::from(bytes) - i64::from(extra);
        let (base, offset) =
            self.split_offset(pointer, space, if is_scalar { 4 } else { 1 }, room).unwrap_or((pointer, 0));
        let (mut words, mut address) =
            (self.words(base), Address { offset: offset + i64::from(extra), ..Address::ZERO });
        if room < 0 && extra > 0 {
            let extra = [number(extra), number(0)];
            (words, address.offset) = (self.add(&words, &extra[..words.len()]), 0);
        }
        let is_uniform = self.file_for(&words) == RegFile::Scalar;
        let form = match space {
            _ if is_scalar => Form::IMM,
            AddressSpace::GLOBAL | AddressSpace::CONSTANT if is_uniform => Form::SADDR,
            AddressSpace::GLOBAL | AddressSpace::CONSTANT
                if room >= 0
                    && let Some(parts) = self.split_lane_offset(base) =>
            {
                (words, address.vector) = parts;
                Form::SADDR
            }
            AddressSpace::PRIVATE if self.context.scratch == ScratchMode::Mubuf => Form::OFFEN,
            AddressSpace::PRIVATE if is_uniform => Form::SADDR,
            _ => Form::PLAIN,
        };
        if form == Form::IMM || form == Form::SADDR {
            address.base = self.tuple(RegFile::Scalar, &words);
            if !is_scalar && space != AddressSpace::PRIVATE {
                address.vector = self.in_file(RegFile::Vector, address.vector);
            }
        } else {
            address.vector = self.tuple(RegFile::Vector, &words);
            address.base = self.context.registers.descriptor.map_or(address.base, Operand::read);
        }
        Ok(Route { family, form, address, memory, has_offsets: limit > 0 })
    }

    /// `pointer` as a base and a constant of at most `room`. Outside global memory the hardware looks at the base by
    /// itself, for its aperture or its sign, so the base must be known to be an address too.
    fn split_offset(&self, pointer: VReg, space: AddressSpace, multiple: i64, room: i64) -> Option<(VReg, i64)> {
        let sum = self.def(pointer).filter(|def| def.opcode == Generic::G_PTR_ADD.into())?;
        let (base, offset) = (vreg(sum, 1).ok()?, self.constant(vreg(sum, 2).ok()?)?);
        let is_object = self.def(base).is_some_and(|def| {
            def.opcode == Generic::G_FRAME_INDEX.into() || def.opcode == Generic::G_AMDGPU_WAVE_ADDRESS.into()
        });
        let is_sound = [AddressSpace::GLOBAL, AddressSpace::CONSTANT].contains(&space)
            || is_object
            || sum.flags.contains(lanefuzz_mir::InstrFlags::INBOUNDS);
        (is_sound && (0..=room).contains(&offset) && offset % multiple == 0).then_some((base, offset))
    }

    /// `pointer` as a uniform base and a 32-bit offset for each lane, which only gfx1250 takes as signed.
    fn split_lane_offset(&mut self, pointer: VReg) -> Option<(Words, Operand)> {
        let sum = self.local_def(pointer, Generic::G_PTR_ADD)?;
        let base = vreg(sum, 1).ok().filter(|&base| self.bank(base) == Bank::Scalar)?;
        let extension =
            if self.context.processor().has(Feature::ScaledOffsets) { Generic::G_SEXT } else { Generic::G_ZEXT };
        let offset = vreg(self.local_def(vreg(sum, 2).ok()?, extension)?, 1)
            .ok()
            .filter(|&offset| self.ty(offset) == Type::S32)?;
        Some((self.words(base), self.words(offset)[0]))
    }
}
