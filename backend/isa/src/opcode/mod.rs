//! Opcodes, and what the table says about each.

mod facts;
mod form;
mod matrix;
mod operand;

pub(crate) use facts::Flags;
pub use facts::{Access, AccessKind, Encoding, Flag, Pattern, Space, Unit};
pub use form::Form;
pub use matrix::{Element, Matrix};
pub use operand::{Accepts, OperandInfo, Role, Type};

use std::fmt;

use crate::table::{self, Entry};
use crate::{Generation, Processor, Reg, Target};

include!(concat!(env!("OUT_DIR"), "/op.rs"));

impl Op {
    /// The name, which is the MIR name without the suffixes of a form.
    pub fn name(self) -> &'static str {
        table::row(self).name
    }

    /// This operation in one form.
    pub const fn form(self, form: Form) -> Opcode {
        Opcode { op: self, form }
    }

    /// This operation in [`Form::E32`].
    pub const fn e32(self) -> Opcode {
        self.form(Form::E32)
    }

    /// This operation in [`Form::E64`].
    pub const fn e64(self) -> Opcode {
        self.form(Form::E64)
    }

    /// This operation in [`Form::PLAIN`], which is the only form of most scalar operations.
    pub const fn plain(self) -> Opcode {
        self.form(Form::PLAIN)
    }

    /// This operation in each of its forms.
    pub fn opcodes(self) -> impl Iterator<Item = Opcode> + Clone {
        table::row(self).variants.iter().map(move |variant| self.form(variant.form))
    }

    /// Whether the processor has this operation in any form.
    pub fn is_on(self, processor: Processor) -> bool {
        self.opcodes().any(|opcode| opcode.is_on(processor))
    }

    /// Whether the operation has this property.
    #[inline]
    pub fn is(self, flag: Flag) -> bool {
        table::row(self).flags.has(flag)
    }

    /// The part of the processor that executes it.
    #[inline]
    pub fn unit(self) -> Unit {
        table::row(self).unit
    }

    /// Whether it has the hazards of a transcendental. The estimates of double precision do, though they cost what other
    /// doubles do.
    pub fn is_transcendental(self) -> bool {
        self.unit() == Unit::Transcendental || matches!(self, Op::V_RCP_F64 | Op::V_RSQ_F64 | Op::V_SQRT_F64)
    }

    /// How it reads or writes memory, if it does.
    #[inline]
    pub fn access(self) -> Option<Access> {
        table::row(self).access
    }
}

/// An operation in one form: exactly one of the target opcodes of LLVM 22's MIR.
///
/// The fields are public for patterns and constants. The methods that describe an opcode panic if the operation has no
/// such form, which [`Opcode::exists`] tells.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Opcode {
    /// The operation.
    pub op: Op,
    /// Its form.
    pub form: Form,
}

impl Opcode {
    /// Every opcode of the table.
    pub fn all() -> impl Iterator<Item = Self> + Clone {
        Op::ALL.iter().flat_map(|op| op.opcodes())
    }

    /// The opcode with this name in the MIR of any release from 14 on.
    pub fn from_mir_name(name: &str) -> Option<Self> {
        table::by_name(name)
    }

    /// Whether the operation has this form on any processor.
    pub fn exists(self) -> bool {
        table::entry(self).is_some()
    }

    pub(crate) fn entry(self) -> &'static Entry {
        table::entry(self).unwrap_or_else(|| self.does_not_exist())
    }

    #[cold]
    fn does_not_exist(self) -> ! {
        panic!("{} has no form `{}`", self.op.name(), self.form)
    }

    /// The name in LLVM 22's MIR.
    pub fn mir_name(self) -> &'static str {
        &self.entry().name
    }

    /// Whether the processor has exactly this opcode.
    pub fn is_on(self, processor: Processor) -> bool {
        table::entry(self).is_some_and(|entry| entry.code(processor).is_some())
    }

    /// Whether the target has exactly this opcode. A few exist at only one wave size.
    pub fn is_on_target(self, target: Target) -> bool {
        self.is_on(target.processor) && self.entry().wave.is_none_or(|wave| wave == target.wave)
    }

    /// The revision of this opcode that LLVM selects for the processor, if it has one.
    ///
    /// `V_ADD_F16_e64` becomes `V_ADD_F16_fake16_e64` on gfx1100, and `DS_READ_B32` becomes `DS_READ_B32_gfx9`. The
    /// revisions of one opcode may differ in their control operands.
    #[inline]
    pub fn on(self, processor: Processor) -> Option<Self> {
        let wanted = self.form.without(Form::REVISIONS);
        let mut revisions = table::row(self.op).variants.iter();
        let latest =
            revisions.rfind(|variant| variant.form.without(Form::REVISIONS) == wanted && variant.is_on(processor));
        latest.map(|variant| self.op.form(variant.form))
    }

    /// The explicit operands, in the order of LLVM 22's MIR, defs first.
    #[inline]
    pub fn operands(self) -> &'static [OperandInfo] {
        &self.entry().operands
    }

    /// How many of the explicit operands are defs.
    pub fn def_count(self) -> usize {
        self.operands().iter().take_while(|operand| operand.is_def).count()
    }

    /// The position of the explicit operand with this role.
    #[inline]
    pub fn position(self, role: Role) -> Option<usize> {
        self.entry().position(role)
    }

    /// The explicit operand with this role.
    #[inline]
    pub fn operand(self, role: Role) -> Option<&'static OperandInfo> {
        self.entry().operand(role)
    }

    /// The type of the value with this role in an [`Inst`](crate::Inst), whether the operand is explicit or implied.
    pub fn type_of(self, role: Role) -> Option<Type> {
        let implied = || self.entry().implied_vcc.contains(&role).then_some(Type::Mask);
        self.operand(role).map(|operand| operand.ty).or_else(implied)
    }

    /// The registers that it writes without naming them, in MIR's order. VCC and EXEC are whole, even for wave32.
    #[inline]
    pub fn implicit_defs(self) -> &'static [Reg] {
        &self.entry().implicit_defs
    }

    /// The registers that it reads without naming them, in MIR's order. VCC and EXEC are whole, even for wave32.
    #[inline]
    pub fn implicit_uses(self) -> &'static [Reg] {
        &self.entry().implicit_uses
    }

    /// The format of its machine code.
    #[inline]
    pub fn encoding(self) -> Encoding {
        self.entry().encoding
    }

    /// The name in assembly, without the suffix of its encoding, if the processor has the opcode.
    pub(crate) fn mnemonic(self, processor: Processor) -> Option<&'static str> {
        self.entry().code(processor).map(|code| code.mnemonic)
    }

    /// Whether the operation has this property.
    #[inline]
    pub fn is(self, flag: Flag) -> bool {
        self.op.is(flag)
    }

    /// The part of the processor that executes it.
    #[inline]
    pub fn unit(self) -> Unit {
        self.op.unit()
    }

    /// How it reads or writes memory, if it does.
    #[inline]
    pub fn access(self) -> Option<Access> {
        self.op.access()
    }

    /// The cycles until its result is ready, as LLVM's scheduling model has them. On gfx9 a cycle is four clocks.
    pub fn latency(self, processor: Processor) -> u32 {
        self.unit().latency(processor)
    }

    /// How many distinct SGPRs and literals this vector instruction can read.
    pub fn constant_bus_limit(self, processor: Processor) -> u32 {
        let is_wide_shift = matches!(self.op, Op::V_LSHLREV_B64 | Op::V_LSHRREV_B64 | Op::V_ASHRREV_I64);
        if is_wide_shift { 1 } else { processor.constant_bus_limit() }
    }

    /// The `V_DUAL` of two operations in its short encoding, if the processor has it.
    pub fn dual(ops: [Op; 2], processor: Processor) -> Option<Self> {
        table::short_pair(ops, processor)
    }

    /// The two components of a `V_DUAL`.
    pub fn components(self) -> Option<[Self; 2]> {
        let [first, second] = self.form.pair()?;
        let is_long = self.form.is_long_pair();
        Some([table::dual_component(first, is_long)?, table::dual_component(second, is_long)?])
    }

    /// Whether a 16-bit result clears the other half of its register, as on gfx8 and with the older operations of
    /// gfx9. Otherwise that half is kept.
    pub fn clears_high_half(self, processor: Processor) -> bool {
        let keeps = self.form.has_any(Form::GFX9 | Form::SDWA) || self.encoding() == Encoding::Vop3p;
        let keeps_from_gfx9 = matches!(self.op, Op::V_MADMK_F16 | Op::V_MADAK_F16 | Op::V_MAC_F16);
        match processor.generation() {
            Generation::Gfx8 => !keeps,
            Generation::Gfx9 => !keeps && !keeps_from_gfx9,
            _ => false,
        }
    }
}

impl From<Op> for Opcode {
    fn from(op: Op) -> Self {
        op.plain()
    }
}

/// The name in MIR.
impl fmt::Display for Opcode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match table::entry(*self) {
            Some(entry) => f.write_str(&entry.name),
            None => write!(f, "{}{}", self.op.name(), self.form),
        }
    }
}

impl fmt::Debug for Opcode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
