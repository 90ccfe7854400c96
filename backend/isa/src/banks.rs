//! The mode bits through which an eight-bit field names one of 1,024 VGPRs.

use std::fmt;

use crate::{Accepts, Encoding, Inst, Op, OperandInfo, Reg, RegFile, Role, Src};

/// The bank of 256 VGPRs that each of an instruction's four kinds of field names, as `s_set_vgpr_msb` sets them.
///
/// An [`Inst`] holds whole register numbers, and machine code only their low bits. [`Inst::in_banks`] adds the rest to
/// what was decoded, and [`Inst::split_banks`] takes it off what is to be encoded.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct VgprBanks(u8);

/// The kinds of field, in the order of their bits in the immediate.
#[derive(Clone, Copy)]
enum Field {
    Src0,
    Src1,
    Src2,
    Dst,
}

impl Field {
    const SOURCES: [Self; 3] = [Self::Src0, Self::Src1, Self::Src2];

    fn shift(self) -> u32 {
        2 * self as u32
    }
}

impl VgprBanks {
    /// How many VGPRs a bank has.
    pub const SIZE: u32 = 256;
    /// How many banks there are.
    pub const COUNT: u32 = 4;
    /// Every field names the first bank, as when a kernel or a function starts.
    pub const FIRST: Self = Self(0);
    /// The bits of the MODE register that hold the banks.
    pub const IN_MODE: u32 = 0xff << Self::MODE_SHIFT;

    const MODE_SHIFT: u32 = 12;

    /// Those that an `s_set_vgpr_msb` sets. The high byte of its immediate only tells a debugger the earlier ones.
    pub fn from_immediate(immediate: i32) -> Self {
        Self(immediate as u8)
    }

    /// The immediate of an `s_set_vgpr_msb` that changes from `earlier` to these.
    pub fn immediate(self, earlier: Self) -> i32 {
        i32::from(earlier.0) << 8 | i32::from(self.0)
    }

    /// Those in a value of the MODE register, which has the result's first.
    #[inline]
    pub fn from_mode(mode: u32) -> Self {
        Self(((mode >> Self::MODE_SHIFT) as u8).rotate_right(2))
    }

    /// Their bits in the MODE register.
    pub fn in_mode(self) -> u32 {
        u32::from(self.0.rotate_left(2)) << Self::MODE_SHIFT
    }

    /// The banks once `inst` has run, unless it takes them from a register.
    pub fn after(self, inst: &Inst) -> Option<Self> {
        match (inst.op(), inst.mode_bits_written()) {
            (Op::S_SET_VGPR_MSB, _) => Some(Self::from_immediate(inst.imm)),
            // This takes the banks from its constant as it stands, whichever bits of MODE it is meant to write.
            (Op::S_SETREG_IMM32_B32, Some(_)) => Some(Self::from_mode(inst.src[0].constant()? as u32)),
            (_, Some(bits)) if bits & Self::IN_MODE != 0 => None,
            _ => Some(self),
        }
    }

    fn of(self, field: Field) -> u32 {
        u32::from(self.0 >> field.shift() & 3)
    }

    fn with(self, field: Field, bank: u32) -> Self {
        debug_assert!(bank < Self::COUNT);
        Self(self.0 & !(3 << field.shift()) | (bank as u8) << field.shift())
    }
}

impl fmt::Debug for VgprBanks {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [dst, src0, src1, src2] = [Field::Dst, Field::Src0, Field::Src1, Field::Src2].map(|field| self.of(field));
        write!(f, "dst={dst} src0={src0} src1={src1} src2={src2}")
    }
}

impl Inst {
    /// What this decoded instruction is while these banks are set.
    pub fn in_banks(&self, banks: VgprBanks) -> Self {
        let mut inst = *self;
        for (role, reg, field) in self.banked_operands() {
            let index = reg.index() + field.map_or(0, |field| banks.of(field)) * VgprBanks::SIZE;
            inst.set_value(role, Reg::vgprs(index, reg.dwords()).into());
        }
        inst
    }

    /// The instruction to encode, and the banks that it needs. A field that it does not use keeps its bank of `current`.
    ///
    /// There are none if two operands of one field lie in different banks, or if one that has no field is not in the first.
    pub fn split_banks(&self, current: VgprBanks) -> Option<(Self, VgprBanks)> {
        let mut inst = *self;
        let mut banks = current;
        for (role, reg, field) in self.banked_operands() {
            inst.set_value(role, Reg::vgprs(reg.index() % VgprBanks::SIZE, reg.dwords()).into());
            if let Some(field) = field {
                banks = banks.with(field, reg.index() / VgprBanks::SIZE % VgprBanks::COUNT);
            }
        }
        (inst.in_banks(banks) == *self).then_some((inst, banks))
    }

    /// The bits of the MODE register that this is meant to write, if it is an `s_setreg` of that register.
    fn mode_bits_written(&self) -> Option<u32> {
        const MODE: i32 = 1;
        let is_setreg = matches!(self.op(), Op::S_SETREG_B32 | Op::S_SETREG_IMM32_B32);
        let (offset, width) = (self.imm >> 6 & 31, (self.imm >> 11 & 31) + 1);
        (is_setreg && self.imm & 63 == MODE).then(|| u32::MAX >> (32 - width) << offset)
    }

    /// Each VGPR operand, with the field whose bank it is in.
    fn banked_operands(&self) -> impl Iterator<Item = (Role, Reg, Option<Field>)> {
        self.opcode.operands().iter().filter_map(|operand| match self.value(operand.role) {
            Src::Reg(reg) if reg.file() == RegFile::Vector => Some((operand.role, reg, self.field_of(operand))),
            _ => None,
        })
    }

    fn field_of(&self, operand: &OperandInfo) -> Option<Field> {
        let encoding = self.opcode.encoding();
        let is_swap = matches!(self.op(), Op::V_SWAP_B32 | Op::V_SWAP_B16 | Op::V_PERMLANE16_SWAP_B32);
        match (operand.role, operand.tied_to) {
            // The second result of a swap is named by its source field.
            (Role::Dst2, _) | (_, Some(1)) if is_swap => Some(Field::Src0),
            // A WMMA names its addend even where that is its result.
            (Role::Src(2), _) if encoding == Encoding::Vop3p => Some(Field::Src2),
            (Role::Dst | Role::Dst2 | Role::Old, _) | (_, Some(_)) => Some(Field::Dst),
            // A buffer instruction has one field for result and data, and a load into LDS has its LDS address there.
            (Role::DATA, _) if encoding == Encoding::Buffer || self.opcode.is_async_load() => Some(Field::Dst),
            (Role::DATA1, _) if encoding == Encoding::Ds => Some(Field::Src2),
            (Role::Src(slot), _) if encoding == Encoding::Vopd => Some(Field::SOURCES[usize::from(slot % 3)]),
            // The scales of a WMMA, which come after its three matrices, are always in the first bank.
            (Role::Src(slot), _) if operand.accepts.has(Accepts::VGPR) => {
                Field::SOURCES.get(usize::from(slot)).copied()
            }
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Arg, Target};

    fn add(registers: [u32; 3]) -> Inst {
        let target: Target = "gfx1250".parse().unwrap();
        Inst::from_operands(Op::V_ADD_U32.e32(), target, &registers.map(|index| Arg::Reg(Reg::vgpr(index)))).unwrap()
    }

    #[test]
    fn each_field_gets_its_bank_and_an_unused_one_keeps_its_own() {
        let whole = add([1023, 257, 2]);
        let (low, banks) = whole.split_banks(VgprBanks::from_immediate(0b00_10_11_00)).unwrap();
        assert_eq!(low, add([255, 1, 2]));
        assert_eq!(banks, VgprBanks::from_immediate(0b11_10_00_01));
        assert_eq!(low.in_banks(banks), whole);
    }
}
