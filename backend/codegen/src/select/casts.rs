//! Casts between address spaces.
//!
//! A private or local address is the low half of a flat one, whose high half is the aperture's. On gfx1250 a private
//! address is an offset from the flat address of the lane's scratch instead. Null stays null.

use super::arithmetic::{Binary, Shift};
use super::bits::Value;
use super::words::{Words, number};
use super::{Selected, Selector};
use crate::build::{Address, operands};
use crate::calls::Input;
use lanefuzz_isa::{Feature, Form, Op, Reg, RegFile, abi};
use lanefuzz_mir::{AddressSpace, IntPredicate, MemFlags, MemOperand, Operand, Type, VReg};

/// Where the lane's number is in the high half of a flat address of scratch, on gfx1250.
const LANE_SHIFT: u32 = 20;

fn null_of(space: AddressSpace) -> Value {
    if space.pointer_bits() == 32 {
        Value::word(Operand::Imm(-1), 32)
    } else {
        Value { words: Words::from_elem(number(0), 2), bits: 64 }
    }
}

impl Selector<'_> {
    pub(super) fn cast_pointer(&mut self, pointer: VReg, ty: Type) -> Selected<Words> {
        let (from, to) = match (self.ty(pointer).address_space(), ty.address_space()) {
            (Some(from), Some(to)) if !ty.is_vector() => (from, to),
            _ => return Err("it must cast one pointer"),
        };
        let source = self.value(pointer);
        let has_global_scratch = self.context.processor().has(Feature::GlobalScratch);
        let cast = match (from, to) {
            _ if from.pointer_bits() == 64 && to.pointer_bits() == 64 => return Ok(source.words),
            (AddressSpace::FLAT, AddressSpace::PRIVATE) if has_global_scratch => {
                let base = self.scratch_base();
                Words::from_slice(&[self.binary(Binary::SUB, source.words[0], base[0])])
            }
            (AddressSpace::PRIVATE, AddressSpace::FLAT) if has_global_scratch => {
                let lane = self.alu(Op::V_MBCNT_LO_U32_B32.e64(), &operands![-1, 0]);
                let high = self.shift_word(Shift::Left, lane, number(LANE_SHIFT));
                let base = self.scratch_base();
                self.add(&[source.words[0], high], &base)
            }
            (AddressSpace::FLAT, AddressSpace::PRIVATE | AddressSpace::LOCAL) => Words::from_slice(&source.words[..1]),
            (AddressSpace::PRIVATE | AddressSpace::LOCAL, AddressSpace::FLAT) => {
                Words::from_slice(&[source.words[0], self.aperture(from == AddressSpace::LOCAL)])
            }
            _ => return Err("the backend does not select this cast"),
        };
        let is_null = self.compare(IntPredicate::Eq, &source, &null_of(from));
        Ok(self.select(is_null, &null_of(to).words, &cast))
    }

    fn scratch_base(&mut self) -> Words {
        Reg::FLAT_SCRATCH_BASE.units().map(|half| self.alu(Op::S_MOV_B32, &operands![half])).collect()
    }

    /// The high half of every flat address of LDS, or of scratch.
    fn aperture(&mut self, is_local: bool) -> Operand {
        if self.context.processor().has(Feature::ApertureRegisters) {
            let base = self.alu(Op::S_MOV_B64, &operands![if is_local { Reg::SHARED_BASE } else { Reg::PRIVATE_BASE }]);
            return self.split(base, 2)[1];
        }
        let arguments = self.input(Input::ImplicitArguments);
        let offset = if is_local { abi::SHARED_APERTURE_OFFSET } else { abi::PRIVATE_APERTURE_OFFSET };
        let address = Address { base: self.tuple(RegFile::Scalar, &arguments), offset: offset.into(), ..Address::ZERO };
        let aperture = self.new_reg(RegFile::Scalar, 1);
        let memory = MemOperand::new(MemFlags::LOAD | MemFlags::INVARIANT, Type::S32, 4, AddressSpace::CONSTANT);
        self.out
            .push(self.context.memory_instr(Op::S_LOAD_DWORD.form(Form::IMM), aperture, address).with_memory(memory));
        aperture
    }
}
