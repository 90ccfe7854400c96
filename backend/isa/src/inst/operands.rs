//! Converts between MIR's positional operands and an [`Inst`].

use super::{Select, Unused};
use crate::{
    AccessKind, Element, Encoding, Form, Half, Inst, Op, Opcode, OperandInfo, Pattern, Processor, Reg, Role, Src,
    Target, Type, Unit,
};

/// An explicit operand, as MIR has it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arg {
    /// A register.
    Reg(Reg),
    /// An immediate. For a branch, the distance in dwords from the next instruction.
    Imm(i64),
    /// A 32-bit value that must be encoded as a literal, because it is to be patched or relocated.
    Literal(u32),
}

impl From<Reg> for Arg {
    fn from(reg: Reg) -> Self {
        Self::Reg(reg)
    }
}

impl From<i64> for Arg {
    fn from(immediate: i64) -> Self {
        Self::Imm(immediate)
    }
}

/// Why operands do not make an instruction.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum OperandError {
    /// The operation has no such form.
    #[error("there is no opcode {0}")]
    NoSuchOpcode(Opcode),
    /// A register or value operand is absent.
    #[error("{opcode} lacks operand {position}")]
    Missing {
        /// The opcode.
        opcode: Opcode,
        /// The position among the explicit operands.
        position: usize,
    },
    /// A register stands where a number must, or the reverse.
    #[error("operand {position} of {opcode} is of the wrong kind")]
    WrongKind {
        /// The opcode.
        opcode: Opcode,
        /// The position among the explicit operands.
        position: usize,
    },
    /// A number is too wide for its place.
    #[error("operand {position} of {opcode} cannot hold {value}")]
    OutOfRange {
        /// The opcode.
        opcode: Opcode,
        /// The position among the explicit operands.
        position: usize,
        /// The number.
        value: i64,
    },
}

/// The bits of a source's modifiers operand.
mod modifier {
    pub(super) const NEG: u32 = 0;
    /// For a packed source, this negates the high half.
    pub(super) const ABS: u32 = 1;
    pub(super) const OP_SEL: u32 = 2;
    /// For the first source of an operation that is not packed, this is the result's `op_sel`.
    pub(super) const OP_SEL_HI: u32 = 3;
    /// Releases before 21 use [`NEG`] for this.
    pub(super) const SEXT: u32 = 4;
}

/// The bit of a cache policy operand that stands for [`Inst::scales_offset`].
const SCALES_OFFSET: i64 = 1 << 11;

impl Inst {
    /// The instruction that MIR spells with this opcode and these explicit operands, defs first.
    ///
    /// Control operands may be absent from the end or surplus, as they are in some releases. Registers are not checked
    /// against the opcode, and offsets not against the processor: [`encode`](crate::encode) does that. The opcode of
    /// the result may differ, where `opcode` exists only in MIR.
    pub fn from_operands(opcode: Opcode, target: Target, args: &[Arg]) -> Result<Self, OperandError> {
        if !opcode.exists() {
            return Err(OperandError::NoSuchOpcode(opcode));
        }
        let opcode = opcode.as_meant(args);
        let mut inst = Self::blank(opcode, target);
        let mut args = args.iter().copied().peekable();
        for (position, operand) in opcode.operands().iter().enumerate() {
            let is_control = operand.ty == Type::Control;
            if operand.role == Role::Old {
                while args.next_if(|arg| matches!(arg, Arg::Imm(_))).is_some() {}
            }
            // A control that an older release lacks leaves a register, or nothing, in its place.
            match args.next_if(|arg| !is_control || !matches!(arg, Arg::Reg(_))) {
                Some(arg) => inst.set_operand(position, operand, arg)?,
                None if is_control => {}
                None => return Err(OperandError::Missing { opcode, position }),
            }
        }
        inst.lower_half_pseudo();
        Ok(inst)
    }

    /// An instruction with only the operands that its encoding implies.
    #[inline]
    pub(crate) fn blank(opcode: Opcode, target: Target) -> Self {
        let mut inst = Self::new(opcode);
        for &role in &opcode.entry().implied_vcc {
            inst.set_value(role, Reg::vcc(target.wave).into());
        }
        inst
    }

    fn set_operand(&mut self, position: usize, operand: &OperandInfo, arg: Arg) -> Result<(), OperandError> {
        let opcode = self.opcode;
        let out_of_range = |value| OperandError::OutOfRange { opcode, position, value };
        match (arg, operand.role) {
            (Arg::Imm(value), role) if operand.ty == Type::Control => {
                self.set_field(role, value).ok_or(out_of_range(value))?
            }
            (Arg::Reg(reg), role) => {
                self.set_value(role, reg.whole().into());
                if reg.half() == Some(Half::High) {
                    self.op_sel |= op_sel_bit(role);
                }
            }
            (Arg::Imm(value), role @ Role::Src(_)) => {
                // LLVM leaves bits above a 16-bit operand in some immediates, and the hardware ignores them.
                let value =
                    if operand.ty.is_16_bit() && Type::B32.constant(value).is_some() { value & 0xffff } else { value };
                let is_tuple = matches!(operand.ty, Type::Dwords(_) | Type::PackedB32);
                let value = if is_tuple { self.as_single(value).unwrap_or(value) } else { value };
                self.set_value(role, Src::Const(operand.ty.constant(value).ok_or(out_of_range(value))?));
            }
            (Arg::Literal(bits), role @ Role::Src(_)) => {
                self.set_value(role, Src::Literal(super::literal_value(bits, operand.ty)));
            }
            _ => return Err(OperandError::WrongKind { opcode, position }),
        }
        Ok(())
    }

    fn set_field(&mut self, role: Role, value: i64) -> Option<()> {
        let byte = u8::try_from(value).ok();
        match role {
            Role::SrcModifiers(slot) => self.set_modifiers(slot, byte?),
            Role::Clamp => self.clamp = value != 0,
            Role::Omod => self.omod = byte?,
            Role::Offset | Role::Label => self.imm = i32::try_from(value).ok()?,
            Role::Imm => self.imm = self.opcode.extend_immediate(Type::B16.constant(value)? as u16),
            Role::Offset1 => self.offset1 = byte?,
            Role::CachePolicy => {
                // The other bits are LLVM's own notes, such as "volatile".
                self.cache_policy = value as u8 & 0x3f;
                self.scales_offset = value & SCALES_OFFSET != 0;
            }
            Role::Gds => self.gds = value != 0,
            Role::DppControl => self.dpp.control = u16::try_from(value).ok()?,
            Role::RowMask => self.dpp.row_mask = byte?,
            Role::BankMask => self.dpp.bank_mask = byte?,
            Role::BoundControl => self.dpp.bound_control = value != 0,
            Role::FetchInactive => self.dpp.fetch_inactive = value != 0,
            Role::DstSelect => self.sdwa.dst = *Select::ALL.get(usize::from(byte?))?,
            Role::DstUnused => self.sdwa.unused = *Unused::ALL.get(usize::from(byte?))?,
            Role::SrcSelect(slot) => self.sdwa.src[usize::from(slot)] = *Select::ALL.get(usize::from(byte?))?,
            Role::ByteSelect => self.op_sel |= self.opcode.byte_selects().get(usize::from(byte?))?,
            Role::IndexKey => self.op_sel |= byte?,
            Role::Cbsz => self.matrix.cbsz = byte?,
            Role::Abid => self.matrix.abid = byte?,
            Role::Blgp => self.matrix.blgp = byte?,
            Role::Reuse(factor) => self.wmma.reuse[usize::from(factor)] = value != 0,
            Role::UpperScales(factor) => self.wmma.upper_scales[usize::from(factor)] = value != 0,
            Role::ScaleFormat(factor) => self.wmma.scale_formats[usize::from(factor)] = byte?,
            _ => {}
        }
        Some(())
    }

    fn set_modifiers(&mut self, slot: u8, modifiers: u8) {
        let bit = |position: u32| (modifiers >> position & 1) << slot;
        let is_float = self.opcode.type_of(Role::Src(slot)).is_some_and(Type::is_float);
        if self.opcode.form.has(Form::SDWA) && !is_float && self.op() != Op::V_CNDMASK_B32 {
            self.sdwa.sext |= bit(modifier::NEG) | bit(modifier::SEXT);
            return;
        }
        self.sdwa.sext |= bit(modifier::SEXT);
        self.neg |= bit(modifier::NEG);
        self.op_sel |= bit(modifier::OP_SEL);
        if self.opcode.has_packed_modifiers() {
            self.neg_hi |= bit(modifier::ABS);
        } else {
            self.abs |= bit(modifier::ABS);
        }
        if matches!(self.opcode.encoding(), Encoding::Vop3p | Encoding::Mfma) {
            self.op_sel_hi |= bit(modifier::OP_SEL_HI);
        } else if slot == 0 && bit(modifier::OP_SEL_HI) != 0 {
            self.op_sel |= Self::DST_OP_SEL;
        }
    }

    /// Turns a pseudo that names half a register into the machine instruction for that half.
    fn lower_half_pseudo(&mut self) {
        if !self.opcode.is_half_pseudo() {
            return;
        }
        let is_result = self.dst.is_some();
        let bit = op_sel_bit(if is_result { Role::Dst } else { Role::DATA });
        let [low, high] = half_ops(self.op());
        let op = if self.op_sel & bit == 0 { low } else { high };
        self.opcode = op.form(self.opcode.form.without(Form::T16));
        self.op_sel &= !bit;
        self.old = self.dst;
    }

    /// The explicit operands as MIR has them, defs first. This is the inverse of [`Inst::from_operands`].
    pub fn operands(&self) -> impl Iterator<Item = Arg> + '_ {
        self.opcode.operands().iter().map(|operand| match self.value(operand.role) {
            Src::Reg(reg) if operand.is_half && !reg.is_scalar() => Arg::Reg(reg.with_half(self.half_of(operand.role))),
            Src::Reg(reg) => Arg::Reg(reg),
            Src::Const(bits) | Src::Literal(bits) => {
                let unused = if operand.ty.is_16_bit() && bits < 0xfff0 { 0 } else { 64 - operand.ty.constant_bits() };
                Arg::Imm((bits << unused) as i64 >> unused)
            }
            Src::None => Arg::Imm(self.field(operand.role)),
        })
    }

    /// The half of its register that [`Inst::op_sel`] gives to an operand.
    pub(crate) fn half_of(&self, role: Role) -> Half {
        if self.op_sel & op_sel_bit(role) == 0 { Half::Low } else { Half::High }
    }

    pub(crate) fn field(&self, role: Role) -> i64 {
        match role {
            Role::SrcModifiers(slot) => self.modifiers(slot).into(),
            Role::Clamp => self.clamp.into(),
            Role::Omod => self.omod.into(),
            Role::Offset | Role::Label | Role::Imm => self.imm.into(),
            Role::Offset1 => self.offset1.into(),
            Role::CachePolicy => i64::from(self.cache_policy) | if self.scales_offset { SCALES_OFFSET } else { 0 },
            Role::Gds => self.gds.into(),
            Role::DppControl => self.dpp.control.into(),
            Role::RowMask => self.dpp.row_mask.into(),
            Role::BankMask => self.dpp.bank_mask.into(),
            Role::BoundControl => self.dpp.bound_control.into(),
            Role::FetchInactive => self.dpp.fetch_inactive.into(),
            Role::DstSelect => self.sdwa.dst as i64,
            Role::DstUnused => self.sdwa.unused as i64,
            Role::SrcSelect(slot) => self.sdwa.src[usize::from(slot)] as i64,
            Role::ByteSelect => self.selected_byte().into(),
            Role::IndexKey => self.op_sel.into(),
            Role::Cbsz => self.matrix.cbsz.into(),
            Role::Abid => self.matrix.abid.into(),
            Role::Blgp => self.matrix.blgp.into(),
            Role::Reuse(factor) => self.wmma.reuse[usize::from(factor)].into(),
            Role::UpperScales(factor) => self.wmma.upper_scales[usize::from(factor)].into(),
            Role::ScaleFormat(factor) => self.wmma.scale_formats[usize::from(factor)].into(),
            _ => 0,
        }
    }

    /// The value of a [`Role::ByteSelect`] operand.
    pub fn selected_byte(&self) -> u8 {
        let selects = self.opcode.byte_selects();
        selects.iter().position(|&bits| bits == self.op_sel & selects[3]).unwrap_or(0) as u8
    }

    /// MIR gives a matrix's constant addend in the result's format. Here a tuple's is always in single precision.
    fn as_single(&self, constant: i64) -> Option<i64> {
        let ty = match self.product()?.result {
            Element::F64 => Type::F64,
            Element::F16 => Type::F16,
            Element::Bf16 => Type::Bf16,
            _ => return None,
        };
        let code = super::inline_code(ty.constant(constant)?, ty)?;
        super::inline_value(code, Type::F32).map(|bits| bits as i64)
    }

    fn modifiers(&self, slot: u8) -> u8 {
        let bit = |mask: u8, position: u32| (mask >> slot & 1) << position;
        let result_half = if slot == 0 { self.op_sel & Self::DST_OP_SEL } else { 0 };
        bit(self.neg, modifier::NEG)
            | bit(self.abs | self.neg_hi, modifier::ABS)
            | bit(self.op_sel, modifier::OP_SEL)
            | bit(self.op_sel_hi, modifier::OP_SEL_HI)
            | bit(self.sdwa.sext, modifier::SEXT)
            | result_half
    }
}

/// The bit of [`Inst::op_sel`] for the operand with this role.
pub(crate) fn op_sel_bit(role: Role) -> u8 {
    match role {
        Role::Src(slot) => 1 << slot,
        // The second result of a swap is its first source.
        Role::Dst2 => 1,
        _ => Inst::DST_OP_SEL,
    }
}

/// The operations that do the work of `op` on the low and on the high half of a register.
fn half_ops(op: Op) -> [Op; 2] {
    let named = |name: String| {
        let found = Op::ALL.iter().find(|candidate| candidate.name() == name);
        *found.expect("every 16-bit pseudo has an operation for each half")
    };
    match op.name() {
        _ if op == Op::V_FMA_MIX_F16 => [Op::V_FMA_MIXLO_F16, Op::V_FMA_MIXHI_F16],
        _ if op == Op::V_FMA_MIX_BF16 => [Op::V_FMA_MIXLO_BF16, Op::V_FMA_MIXHI_BF16],
        name if name.ends_with("_D16") => [op, named(format!("{name}_HI"))],
        name if name.starts_with("DS_READ") => [named(format!("{name}_D16")), named(format!("{name}_D16_HI"))],
        name => [op, named(format!("{name}_D16_HI"))],
    }
}

impl Opcode {
    /// Before release 20, `_t16` mostly meant what is now `_fake16`, which shows in its whole registers.
    fn as_meant(self, args: &[Arg]) -> Self {
        if !self.form.has(Form::T16) {
            return self;
        }
        let fake = self.op.form(self.form.without(Form::T16) | Form::FAKE16);
        let has_half = args.iter().any(|arg| matches!(arg, Arg::Reg(reg) if reg.half().is_some()));
        if !has_half && fake.exists() && args.len() < self.operands().len() { fake } else { self }
    }

    /// Whether this exists only in MIR, and stands for one of two operations by the half of its register.
    pub(crate) fn is_half_pseudo(self) -> bool {
        self.form.has(Form::T16)
            && (self.access().is_some() || matches!(self.op, Op::V_FMA_MIX_F16 | Op::V_FMA_MIX_BF16))
    }

    /// The bits of [`Inst::op_sel`] for each value of [`Role::ByteSelect`], which is of the result if that is partly kept.
    fn byte_selects(self) -> [u8; 4] {
        if self.operand(Role::Old).is_some() { [0, 4, 8, 12] } else { [0, 2, 1, 3] }
    }

    /// Whether this is a matrix instruction with scales, whose machine code has two more dwords in front.
    pub(crate) fn has_scales(self) -> bool {
        matches!(self.encoding(), Encoding::Mfma | Encoding::Vop3p) && self.operand(Role::Src(4)).is_some()
    }

    /// Whether this is a WMMA of gfx1250.
    pub(crate) fn has_wmma_controls(self) -> bool {
        self.encoding() == Encoding::Vop3p && self.unit() == Unit::Matrix && self.is_on(Processor::GFX1250)
    }

    pub(crate) fn loads_into_lds(self) -> bool {
        self.access().is_some_and(|access| access.pattern == Pattern::ToLds)
    }

    /// Whether this is a load whose data register holds an LDS address, which machine code has in the result's field.
    pub(crate) fn is_async_load(self) -> bool {
        self.access().is_some_and(|access| (access.pattern, access.kind) == (Pattern::Async, AccessKind::Load))
    }

    /// Whether the sources have a negation for each half, rather than a negation and an absolute value.
    pub(crate) fn has_packed_modifiers(self) -> bool {
        self.operand(Role::NegLo).is_some()
    }

    /// The value of [`Inst::imm`] for these bits of a [`Role::Imm`] operand.
    pub(crate) fn extend_immediate(self, bits: u16) -> i32 {
        let is_signed = self.encoding() == Encoding::Sopk && self.op.name().ends_with("_I32")
            || matches!(self.op, Op::S_BARRIER_WAIT | Op::S_BARRIER_SIGNAL_IMM);
        if is_signed { (bits as i16).into() } else { bits.into() }
    }
}
