//! A machine instruction, flat and ready to execute.

mod constant;
mod operands;
mod wait;

pub(crate) use constant::{inline_code, inline_value, literal_bits, literal_value};
pub(crate) use operands::op_sel_bit;
pub use operands::{Arg, OperandError};
pub use wait::WaitCounts;

use crate::{Form, Op, Opcode, Reg, Role, WaveSize};

/// A source operand.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Src {
    /// The slot is not used.
    #[default]
    None,
    /// Whole registers. Halves are chosen by [`Inst::op_sel`].
    Reg(Reg),
    /// The bits that the operand reads, zero-extended from its width. They are encoded inline where they can be.
    Const(u64),
    /// Like [`Src::Const`], but always encoded as a literal, so that a relocation can fill it in.
    Literal(u64),
}

impl Src {
    /// The register, if this is one.
    pub fn reg(self) -> Option<Reg> {
        match self {
            Self::Reg(reg) => Some(reg),
            _ => None,
        }
    }

    /// The bits, if this is a constant of either kind.
    pub fn constant(self) -> Option<u64> {
        match self {
            Self::Const(bits) | Self::Literal(bits) => Some(bits),
            _ => None,
        }
    }
}

impl From<Reg> for Src {
    fn from(reg: Reg) -> Self {
        Self::Reg(reg)
    }
}

/// The part of a register that an SDWA operand names.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Select {
    /// Bits 0 to 7.
    Byte0,
    /// Bits 8 to 15.
    Byte1,
    /// Bits 16 to 23.
    Byte2,
    /// Bits 24 to 31.
    Byte3,
    /// Bits 0 to 15.
    Word0,
    /// Bits 16 to 31.
    Word1,
    /// All of it.
    #[default]
    Dword,
}

impl Select {
    pub(crate) const ALL: [Self; 7] =
        [Self::Byte0, Self::Byte1, Self::Byte2, Self::Byte3, Self::Word0, Self::Word1, Self::Dword];

    /// The lowest bit and the number of bits.
    pub const fn bits(self) -> (u32, u32) {
        match self {
            Self::Byte0 | Self::Byte1 | Self::Byte2 | Self::Byte3 => (8 * self as u32, 8),
            Self::Word0 => (0, 16),
            Self::Word1 => (16, 16),
            Self::Dword => (0, 32),
        }
    }
}

/// What SDWA does with the bits of the result register that it does not select.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Unused {
    /// Zeroes them.
    #[default]
    Pad,
    /// Sign-extends upward and zeroes downward.
    SignExtend,
    /// Keeps them.
    Preserve,
}

impl Unused {
    pub(crate) const ALL: [Self; 3] = [Self::Pad, Self::SignExtend, Self::Preserve];
}

/// The controls of [`Form::SDWA`]. The default selects whole registers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Sdwa {
    /// The part of the result.
    pub dst: Select,
    /// The rest of the result.
    pub unused: Unused,
    /// The part of each source.
    pub src: [Select; 2],
    /// Bit `i` sign-extends source `i`.
    pub sext: u8,
}

/// The controls of [`Form::DPP`]. The last two also serve `v_permlane*_swap`; `v_permlane16` has them in `op_sel`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Dpp {
    /// The lane pattern, as the hardware numbers it.
    pub control: u16,
    /// For DPP8, three bits for each lane of eight that name its source. The other controls are then unused.
    pub lanes: Option<u32>,
    /// Bit `i` lets row `i` be written.
    pub row_mask: u8,
    /// Bit `i` lets bank `i` of each row be written.
    pub bank_mask: u8,
    /// Whether a lane with no source reads zero, rather than being left alone.
    pub bound_control: bool,
    /// Whether an inactive lane can be read.
    pub fetch_inactive: bool,
}

/// The controls of an MFMA.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct MatrixControls {
    /// The broadcast size.
    pub cbsz: u8,
    /// The broadcast block.
    pub abid: u8,
    /// The lane group pattern.
    pub blgp: u8,
}

/// The controls of a WMMA from gfx1250, one for each factor. The formats of the factors are in [`MatrixControls`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct WmmaControls {
    /// Whether the next WMMA has the same factor, which is only a hint.
    pub reuse: [bool; 2],
    /// Whether the scales are in the upper 16 lanes.
    pub upper_scales: [bool; 2],
    /// The format of the scales: E8M0, E5M3 or E4M3.
    pub scale_formats: [u8; 2],
}

/// A machine instruction.
///
/// One operation looks the same in all its forms: where a short encoding implies VCC, a tied source or a literal, the
/// operand is filled in as the long encoding would have it. So `v_addc_u32_e32` has VCC in `dst2` and `src[2]`,
/// `v_fmac` has its addend in `src[2]`, and `v_fmamk` has its constant in `src[1]`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Inst {
    /// The operation and its form.
    pub opcode: Opcode,
    /// The result, which for a compare is the lane mask. A `v_cmpx` writes EXEC besides, or from gfx10 instead.
    pub dst: Option<Reg>,
    /// The second result: a carry, the other register of a swap, or the second component's result.
    pub dst2: Option<Reg>,
    /// For an instruction that keeps part of its result (DPP, d16 loads, `v_writelane`), where that part comes from.
    /// It differs from `dst` only in SSA form, where an interpreter copies it to `dst` first.
    pub old: Option<Reg>,
    /// The sources. Memory instructions use the slots that [`Role::ADDRESS`] and its neighbours name.
    pub src: [Src; 6],
    /// [`Role::Offset`], [`Role::Imm`] or [`Role::Label`]. It is sign-extended where the hardware does that.
    pub imm: i32,
    /// [`Role::Offset1`].
    pub offset1: u8,
    /// Bit `i` negates source `i`, or its low half if it is packed.
    pub neg: u8,
    /// Bit `i` negates the high half of packed source `i`.
    pub neg_hi: u8,
    /// Bit `i` takes the absolute value of source `i`, before any negation.
    pub abs: u8,
    /// Bit `i` reads source `i` from its high half (for a packed operation: in making the low result). Bit 3 writes
    /// the result to the high half of its register.
    pub op_sel: u8,
    /// Bit `i` reads packed source `i` from its high half in making the high result. In `v_fma_mix*` it says that
    /// the source is a half-precision number.
    pub op_sel_hi: u8,
    /// Whether the result saturates.
    pub clamp: bool,
    /// Multiplies a floating-point result: 1 by two, 2 by four, 3 by a half.
    pub omod: u8,
    /// The cache bits, as MIR numbers them.
    pub cache_policy: u8,
    /// Whether an LDS instruction goes to the global data share.
    pub gds: bool,
    /// The SDWA controls.
    pub sdwa: Sdwa,
    /// The DPP controls.
    pub dpp: Dpp,
    /// The MFMA controls.
    pub matrix: MatrixControls,
    /// The WMMA controls.
    pub wmma: WmmaControls,
    /// Whether a memory instruction multiplies the offset in its register by the bytes that it moves.
    pub scales_offset: bool,
}

impl Inst {
    /// The bit of [`Inst::op_sel`] that belongs to the result.
    pub const DST_OP_SEL: u8 = 8;

    /// An instruction with no operand filled in.
    pub fn new(opcode: impl Into<Opcode>) -> Self {
        Self {
            opcode: opcode.into(),
            dst: None,
            dst2: None,
            old: None,
            src: [Src::None; 6],
            imm: 0,
            offset1: 0,
            neg: 0,
            neg_hi: 0,
            abs: 0,
            op_sel: 0,
            op_sel_hi: 0,
            clamp: false,
            omod: 0,
            cache_policy: 0,
            gds: false,
            sdwa: Sdwa::default(),
            dpp: Dpp::default(),
            matrix: MatrixControls::default(),
            wmma: WmmaControls::default(),
            scales_offset: false,
        }
    }

    /// An instruction whose only operand is an immediate, such as `s_nop`.
    pub fn with_imm(opcode: impl Into<Opcode>, imm: i32) -> Self {
        Self { imm, ..Self::new(opcode) }
    }

    /// The operation.
    pub fn op(&self) -> Op {
        self.opcode.op
    }

    /// The register or constant with this role, or [`Src::None`].
    pub fn value(&self, role: Role) -> Src {
        match role {
            Role::Dst => self.dst.map_or(Src::None, Src::Reg),
            Role::Dst2 => self.dst2.map_or(Src::None, Src::Reg),
            Role::Old => self.old.map_or(Src::None, Src::Reg),
            Role::Src(slot) => self.src[usize::from(slot)],
            _ => Src::None,
        }
    }

    pub(crate) fn set_value(&mut self, role: Role, value: Src) {
        match role {
            Role::Dst => self.dst = value.reg(),
            Role::Dst2 => self.dst2 = value.reg(),
            Role::Old => self.old = value.reg(),
            Role::Src(slot) => self.src[usize::from(slot)] = value,
            _ => unreachable!("{role:?} is a control field"),
        }
    }

    /// A memory instruction's address VGPRs.
    pub fn address(&self) -> Option<Reg> {
        self.value(Role::ADDRESS).reg()
    }

    /// The data that a store or an atomic writes.
    pub fn data(&self) -> Option<Reg> {
        self.value(Role::DATA).reg()
    }

    /// An LDS instruction's second data operand.
    pub fn data1(&self) -> Option<Reg> {
        self.value(Role::DATA1).reg()
    }

    /// A memory instruction's SGPR base or buffer descriptor.
    pub fn base(&self) -> Option<Reg> {
        self.value(Role::BASE).reg()
    }

    /// A buffer instruction's or a scalar load's `soffset`.
    pub fn scalar_offset(&self) -> Src {
        self.value(Role::SCALAR_OFFSET)
    }

    /// The two instructions of a `V_DUAL`. Both read their sources before either writes.
    pub fn components(&self) -> Option<[Self; 2]> {
        let [first, second] = self.opcode.components()?;
        let component = |opcode: Opcode, dst, first_slot: usize| {
            let mut inst = Self { dst, neg: self.neg >> first_slot & 7, ..Self::new(opcode) };
            inst.src[..3].copy_from_slice(&self.src[first_slot..][..3]);
            if opcode.op == Op::V_BITOP3_B32 {
                inst.src[2] = Src::Const(0);
                inst.imm = self.imm;
            }
            inst
        };
        Some([component(first, self.dst, 0), component(second, self.dst2, 3)])
    }

    /// Every register that the instruction reads, the implicit ones too, perhaps more than once.
    ///
    /// A result that is partly kept counts as read. The registers that `movrel` reaches through M0 are not known here.
    pub fn reads(&self, wave: WaveSize) -> impl Iterator<Item = Reg> + use<> {
        let keeps = self.opcode.form.has(Form::SDWA) && self.sdwa.unused == Unused::Preserve;
        let kept = self.old.or(self.dst.filter(|_| keeps));
        let implicit = self.opcode.implicit_uses().iter().map(move |&reg| narrowed(reg, wave));
        self.src.into_iter().filter_map(Src::reg).chain(kept).chain(implicit).filter(holds_a_value)
    }

    /// Every register that the instruction writes, the implicit ones too, perhaps more than once.
    pub fn writes(&self, wave: WaveSize) -> impl Iterator<Item = Reg> + use<> {
        let implicit = self.opcode.implicit_defs().iter().map(move |&reg| narrowed(reg, wave));
        self.dst.into_iter().chain(self.dst2).chain(implicit).filter(holds_a_value)
    }
}

fn holds_a_value(reg: &Reg) -> bool {
    !reg.is_null() && *reg != Reg::ASYNC_COUNT
}

/// An implicit VCC or EXEC is only the low half in wave32.
fn narrowed(reg: Reg, wave: WaveSize) -> Reg {
    if reg == Reg::VCC || reg == Reg::EXEC { reg.slice(0, wave.mask_dwords()) } else { reg }
}
