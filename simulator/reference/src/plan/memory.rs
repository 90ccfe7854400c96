//! Generic loads, stores, atomics and block moves, through pointers and through buffer descriptors.

use super::Planner;
use super::generic::{Typed, field};
use crate::StopKind;
use crate::action::Action;
use crate::generic::{BufferAddress, Field, Rule, Transfer, TransferKind};
use crate::stop::{Outcome, unsupported};
use lanefuzz_isa::{Generation, Reg, RegFile};
use lanefuzz_mir::Generic::{self, *};
use lanefuzz_mir::{AddressSpace, Instr, IntPredicate, MemFlags, Operand, Type};

/// The atomics of buffers, by the last part of their names.
const BUFFER_ATOMICS: [(&str, Generic); 16] = [
    ("swap", G_ATOMICRMW_XCHG),
    ("cmpswap", G_ATOMIC_CMPXCHG),
    ("add", G_ATOMICRMW_ADD),
    ("sub", G_ATOMICRMW_SUB),
    ("and", G_ATOMICRMW_AND),
    ("or", G_ATOMICRMW_OR),
    ("xor", G_ATOMICRMW_XOR),
    ("smin", G_ATOMICRMW_MIN),
    ("smax", G_ATOMICRMW_MAX),
    ("umin", G_ATOMICRMW_UMIN),
    ("umax", G_ATOMICRMW_UMAX),
    ("inc", G_ATOMICRMW_UINC_WRAP),
    ("dec", G_ATOMICRMW_UDEC_WRAP),
    ("fadd", G_ATOMICRMW_FADD),
    ("fmin", G_ATOMICRMW_FMIN),
    ("fmax", G_ATOMICRMW_FMAX),
];

/// Where an access goes, and what kind it is.
#[derive(Clone, Copy)]
struct Site {
    pointer: Reg,
    space: AddressSpace,
    align: u32,
    is_volatile: bool,
    is_atomic: bool,
}

impl Planner<'_> {
    /// The site of `instr`, whose operand at `position` is its pointer.
    fn site(&mut self, instr: &Instr, position: usize) -> Outcome<Site> {
        let pointer = self.typed(instr, position)?;
        let space = pointer.ty.address_space().filter(|space| space.pointer_bits() <= 64);
        let space = space.ok_or_else(|| StopKind::Unsupported("this kind of pointer".into()))?;
        let memory = instr.memory.first();
        let site = Site {
            pointer: self.in_vectors(pointer.reg),
            space,
            align: memory.map_or(1, |memory| memory.align),
            is_volatile: memory.is_some_and(|memory| memory.flags.contains(MemFlags::VOLATILE)),
            is_atomic: memory.is_some_and(|memory| memory.ordering.is_some()),
        };
        if space != AddressSpace::CONSTANT_32 {
            return Ok(site);
        }

        let widened = self.registers.fresh(RegFile::Vector, 2);
        let high = Field::Constant(self.high_address_bits());
        self.compute(Rule::Of(G_OR), field(widened, 0, 64)?, &[pointer.element(0)?, high]);
        Ok(Site { pointer: widened, space: AddressSpace::CONSTANT, ..site })
    }

    /// `reg`, or a copy of it if it is scalar.
    fn in_vectors(&mut self, reg: Reg) -> Reg {
        if !reg.is_scalar() {
            return reg;
        }
        let copy = self.registers.fresh(RegFile::Vector, reg.dwords());
        self.copy(copy, reg);
        copy
    }

    fn transfer(&mut self, kind: TransferKind, site: Site, offset: u32) {
        let Site { pointer, space, align, is_volatile, is_atomic } = site;
        self.emit(Action::Transfer(Box::new(Transfer { kind, pointer, space, align, offset, is_volatile, is_atomic })));
    }

    pub(super) fn load_or_store(&mut self, opcode: Generic, instr: &Instr) -> Outcome {
        let value = self.typed(instr, 0)?;
        let mut site = self.site(instr, 1)?;
        let Some(mut stored) = instr.memory.first().and_then(|memory| memory.ty) else {
            return unsupported("an access of no stated size");
        };
        // llc gives each half of a pointer that is passed on the stack the memory type of the whole pointer.
        if stored.dwords() > value.ty.dwords() {
            stored = value.ty;
            site.align = site.align.min(4);
        }
        if value.ty.is_vector() && stored.bits() != value.ty.bits() {
            return unsupported("an access that extends or truncates a vector");
        }

        let data = value.reg.slice(0, stored.dwords());
        if opcode == G_STORE {
            return self.store(data, stored, site);
        }
        self.load(data, stored, site)?;
        if stored.bits() < value.ty.bits() {
            let extension = match opcode {
                G_ZEXTLOAD => G_ZEXT,
                G_SEXTLOAD => G_SEXT,
                _ => G_ANYEXT,
            };
            self.compute(Rule::Of(extension), value.element(0)?, &[field(data, 0, stored.bits())?]);
        }
        Ok(())
    }

    fn load(&mut self, to: Reg, stored: Type, site: Site) -> Outcome {
        let loaded = if to.is_scalar() { self.registers.fresh(RegFile::Vector, to.dwords()) } else { to };
        let (bytes, odd_byte) = split_size(stored.bytes());
        self.transfer(TransferKind::Load { to: loaded, bytes }, site, 0);
        if let Some(offset) = odd_byte {
            let last = self.registers.fresh(RegFile::Vector, 1);
            self.transfer(TransferKind::Load { to: last, bytes: 1 }, site, offset);
            self.move_bits((loaded, 8 * offset), (last, 0), 8)?;
        }

        // What a load of `s1` or the like gives is defined only if a store of that type left it, with the rest zero.
        let padding = stored.bytes() * 8 - stored.bits();
        if padding > 0 && stored.bits() < 64 {
            let whole = field(loaded, 0, stored.bytes() * 8)?;
            self.compute(Rule::Of(G_ASSERT_ZEXT), whole, &[whole, Field::Constant(stored.bits().into())]);
        }
        if loaded != to {
            self.copy(to, loaded);
        }
        Ok(())
    }

    fn store(&mut self, from: Reg, stored: Type, site: Site) -> Outcome {
        let mut from = self.in_vectors(from);
        // The rest of the last byte of a value such as `s1` is not specified.
        if !stored.bits().is_multiple_of(8) {
            let padded = self.registers.fresh(RegFile::Vector, from.dwords());
            self.move_bits((padded, 0), (from, 0), stored.bits())?;
            from = padded;
        }

        let (bytes, odd_byte) = split_size(stored.bytes());
        self.transfer(TransferKind::Store { from, bytes }, site, 0);
        if let Some(offset) = odd_byte {
            let last = self.registers.fresh(RegFile::Vector, 1);
            self.move_bits((last, 0), (from, 8 * offset), 8)?;
            self.transfer(TransferKind::Store { from: last, bytes: 1 }, site, offset);
        }
        Ok(())
    }

    pub(super) fn block_move(&mut self, opcode: Generic, instr: &Instr) -> Outcome {
        let length = self.typed(instr, 2)?.element(0)?;
        let kind = if opcode == G_MEMSET {
            TransferKind::Fill { byte: self.typed(instr, 1)?.element(0)?, length }
        } else {
            let source = self.site(instr, 1)?;
            // The second memory operand is the source's, and its alignment is a promise too.
            let align = instr.memory.get(1).map_or(1, |memory| memory.align);
            TransferKind::Move { source: source.pointer, space: source.space, align, length }
        };
        let site = self.site(instr, 0)?;
        self.transfer(kind, Site { is_volatile: false, ..site }, 0);
        Ok(())
    }

    pub(super) fn atomic(&mut self, opcode: Generic, instr: &Instr) -> Outcome {
        let pointer = instr.def_count();
        let site = self.site(instr, pointer)?;
        let old = self.typed(instr, 0)?;
        let first = self.typed(instr, pointer + 1)?;
        if !matches!(opcode, G_ATOMIC_CMPXCHG | G_ATOMIC_CMPXCHG_WITH_SUCCESS) {
            return self.update(opcode, old, [first, first], site);
        }

        self.update(G_ATOMIC_CMPXCHG, old, [self.typed(instr, pointer + 2)?, first], site)?;
        if opcode == G_ATOMIC_CMPXCHG_WITH_SUCCESS {
            let succeeded = self.typed(instr, 1)?.element(0)?;
            self.compute(Rule::Compare(IntPredicate::Eq), succeeded, &[old.element(0)?, first.element(0)?]);
        }
        Ok(())
    }

    fn update(&mut self, opcode: Generic, old: Typed, [data, expected]: [Typed; 2], site: Site) -> Outcome {
        if old.ty.is_vector() || ![8, 16, 32, 64].contains(&old.ty.bits()) {
            return unsupported("an atomic on this type");
        }
        // What lanes that share an address get is left undefined.
        self.is_partial = true;
        let (old, data, expected) = (old.element(0)?, data.element(0)?, expected.element(0)?);
        let site = Site { is_atomic: true, is_volatile: false, ..site };
        self.transfer(TransferKind::Atomic { opcode, old, data, expected }, site, 0);
        Ok(())
    }

    /// An intrinsic such as `raw.ptr.buffer.load`, whose name has `form` before `.buffer.` and `operation` after it.
    pub(super) fn buffer(&mut self, instr: &Instr, form: &str, operation: &str) -> Outcome {
        let atomic = BUFFER_ATOMICS.iter().find(|(name, _)| operation.strip_prefix("atomic.") == Some(name));
        let data_operands = match (operation, atomic) {
            ("load", _) if instr.def_count() == 1 => 0,
            (_, Some((_, G_ATOMIC_CMPXCHG))) => 2,
            ("store", _) | (_, Some(_)) => 1,
            _ => return unsupported(format!("the intrinsic `llvm.amdgcn.{form}.buffer.{operation}`")),
        };
        let data = instr.def_count() + 1;
        let value = self.typed(instr, if operation == "store" { data } else { 0 })?;
        let address = self.buffer_address(instr, form, data + data_operands, value.ty.bytes())?;

        // A scalar load drops the low bits of its address.
        let align = if form == "s" || atomic.is_some() { value.ty.bytes().min(4).next_power_of_two() } else { 1 };
        let site =
            Site { pointer: address.to, space: AddressSpace::GLOBAL, align, is_volatile: false, is_atomic: false };
        if operation != "store" {
            value.reg.units().for_each(|to| self.emit(Action::Set { to, bits: 0 }));
        }
        let (exec, active) = (self.exec(), self.registers.fresh(RegFile::Scalar, 2));
        self.copy(active, exec);
        self.emit(Action::BufferAddress(Box::new(address)));
        match atomic {
            Some(&(_, opcode)) => {
                let operands = [self.typed(instr, data)?, self.typed(instr, data + data_operands - 1)?];
                self.update(opcode, value, operands, site)?;
            }
            None if operation == "load" => self.load(value.reg, value.ty, site)?,
            None => self.store(value.reg, value.ty, site)?,
        }
        self.copy(exec, active);
        Ok(())
    }

    /// The operands from the descriptor on, which is at `position`.
    fn buffer_address(&mut self, instr: &Instr, form: &str, position: usize, bytes: u32) -> Outcome<BufferAddress> {
        let generation = self.setting.target.generation();
        let swizzle_bit = if generation >= Generation::Gfx12 { 6 } else { 3 };
        if instr.explicit().last().and_then(Operand::as_imm).is_some_and(|policy| policy >> swizzle_bit & 1 != 0) {
            return unsupported("a swizzled access to a buffer");
        }

        let operand = |after: usize| self.typed(instr, position + after)?.element(0);
        let (index, offset, scalar_offset) = match form.split('.').next() {
            Some("struct") => (Some(operand(1)?), operand(2)?, operand(3)?),
            Some("raw") => (None, operand(1)?, operand(2)?),
            Some("s") => (None, operand(1)?, Field::Constant(0)),
            _ => return unsupported("this kind of access to a buffer"),
        };
        let descriptor = self.typed(instr, position)?.reg;
        let to = self.registers.fresh(RegFile::Vector, 2);
        Ok(BufferAddress {
            to,
            descriptor,
            index,
            offset,
            scalar_offset,
            bytes,
            processor: self.setting.target.processor,
        })
    }
}

/// An access is whole dwords and then one or two bytes. Gives that much of `bytes`, and the offset of a byte left over.
fn split_size(bytes: u32) -> (u32, Option<u32>) {
    if bytes % 4 == 3 { (bytes - 1, Some(bytes - 1)) } else { (bytes, None) }
}
