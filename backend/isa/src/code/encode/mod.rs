//! Turns an instruction into machine code. An operand that does not fit is an error, never truncated.

mod alu;
mod memory;

use super::format::{Field, Fields, LONG_VOPD};
use super::operand_code;
use crate::inst::{inline_code, literal_bits};
use crate::table::Entry;
use crate::{Accepts, Encoding, Feature, Inst, Op, Opcode, OperandInfo, Processor, Reg, Role, Src, Target, Type};

/// Why an instruction has no machine code.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum EncodeError {
    /// The processor lacks the opcode.
    #[error("{processor} has no {opcode}")]
    Unavailable {
        /// The opcode.
        opcode: Opcode,
        /// The processor.
        processor: Processor,
    },
    /// An operand is absent, or of a file, width or alignment that the opcode does not take there.
    #[error("{opcode} cannot take {} as its {role:?} operand", describe(*value))]
    BadOperand {
        /// The opcode.
        opcode: Opcode,
        /// The operand's place.
        role: Role,
        /// The operand.
        value: Src,
    },
    /// Two operands need different literals.
    #[error("{0} needs two literals")]
    TwoLiterals(Opcode),
    /// An offset, an immediate or a branch distance is out of range.
    #[error("{opcode} cannot hold the offset or immediate {value}")]
    OutOfRange {
        /// The opcode.
        opcode: Opcode,
        /// The number.
        value: i32,
    },
    /// A modifier or a control has no place in the encoding, or is too wide for it.
    #[error("{opcode} cannot encode its {field} field")]
    BadControl {
        /// The opcode.
        opcode: Opcode,
        /// The field.
        field: String,
    },
}

fn describe(value: Src) -> String {
    match value {
        Src::None => "nothing".to_owned(),
        Src::Reg(reg) => reg.to_string(),
        Src::Const(bits) | Src::Literal(bits) => format!("{bits:#x}"),
    }
}

/// Appends an instruction's machine code to `code`. If it has a literal, that comes last, and this returns its
/// position in `code`. A VGPR from `v256` up must first lose its bank to [`Inst::split_banks`].
pub fn encode(inst: &Inst, target: Target, code: &mut Vec<u8>) -> Result<Option<usize>, EncodeError> {
    let Encoded { bits, words, literal } = Encoder::run(inst, target)?;
    code.extend_from_slice(&bits.to_le_bytes()[..4 * words]);
    let position = code.len();
    match literal {
        Some(Literal::Dword(bits)) => code.extend(bits.to_le_bytes()),
        Some(Literal::Qword(bits)) => code.extend(bits.to_le_bytes()),
        None => {}
    }
    Ok(literal.map(|_| position))
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Literal {
    Dword(u32),
    Qword(u64),
}

struct Encoded {
    bits: u128,
    words: usize,
    literal: Option<Literal>,
}

struct Encoder<'a> {
    inst: &'a Inst,
    entry: &'static Entry,
    target: Target,
    fields: Fields,
    literal: Option<Literal>,
}

impl Encoder<'_> {
    fn run(inst: &Inst, target: Target) -> Result<Encoded, EncodeError> {
        let (opcode, processor) = (inst.opcode, target.processor);
        let entry = crate::table::entry(opcode)
            .filter(|entry| entry.wave.is_none_or(|wave| wave == target.wave) && !opcode.is_half_pseudo());
        let (entry, code) = entry
            .and_then(|entry| Some((entry, entry.code(processor)?)))
            .ok_or(EncodeError::Unavailable { opcode, processor })?;
        let mut encoder = Encoder { inst, entry, target, fields: Fields::new(), literal: None };
        encoder.fields.set(Field::Number, code.number);
        encoder.check_implied_operands()?;

        let format = if opcode.form.is_long_pair() { LONG_VOPD } else { entry.encoding.format(processor) };
        let mut encoded = Encoded { bits: format.prefix.into(), words: format.words, literal: None };
        if entry.encoding.is_scalar_alu() {
            encoder.scalar_alu()?;
        } else if entry.encoding.is_vector_alu() {
            encoder.vector_alu(&mut encoded)?;
        } else {
            encoder.memory(&format)?;
        }
        encoded.bits |= encoder.fields.take(format.pieces);
        if let Some(scales) = opcode.scales_format() {
            encoder.add_scales(&scales, &mut encoded)?;
        }
        match encoder.fields.leftover() {
            Some(field) => Err(encoder.bad_control(field)),
            None => Ok(Encoded { literal: encoder.literal, ..encoded }),
        }
    }

    fn processor(&self) -> Processor {
        self.target.processor
    }

    fn bad_operand(&self, role: Role) -> EncodeError {
        EncodeError::BadOperand { opcode: self.inst.opcode, role, value: self.inst.value(role) }
    }

    fn bad_control(&self, field: Field) -> EncodeError {
        EncodeError::BadControl { opcode: self.inst.opcode, field: format!("{field:?}") }
    }

    fn out_of_range(&self) -> EncodeError {
        EncodeError::OutOfRange { opcode: self.inst.opcode, value: self.inst.imm }
    }

    /// Checks the operands that have no field of their own, and takes a source that can only be the literal.
    fn check_implied_operands(&mut self) -> Result<(), EncodeError> {
        let entry = self.entry;
        for operand in &entry.operands {
            let def = operand.tied_to.map(|def| self.inst.value(entry.operands[usize::from(def)].role));
            if def.is_some_and(|def| def != self.inst.value(operand.role)) {
                return Err(self.bad_operand(operand.role));
            }
            if operand.accepts == Accepts::LITERAL {
                self.code(operand)?;
            }
        }
        let is_not_vcc = |role: &&Role| self.inst.value(**role) != Reg::vcc(self.target.wave).into();
        entry.implied_vcc.iter().find(is_not_vcc).map_or(Ok(()), |&role| Err(self.bad_operand(role)))
    }

    /// The nine-bit code of an operand.
    fn code(&mut self, operand: &OperandInfo) -> Result<u32, EncodeError> {
        let code = match self.inst.value(operand.role) {
            Src::Reg(reg) => self.register_code(reg, operand),
            Src::Const(bits) => match inline_code(bits, operand.ty).filter(|_| operand.accepts.has(Accepts::INLINE)) {
                Some(code) => Some(code.into()),
                None => self.literal_code(bits, operand)?,
            },
            Src::Literal(bits) => self.literal_code(bits, operand)?,
            Src::None => None,
        };
        code.ok_or_else(|| self.bad_operand(operand.role))
    }

    fn register_code(&self, reg: Reg, operand: &OperandInfo) -> Option<u32> {
        let dwords = operand.ty.dwords(self.target.wave);
        let reg = if reg.is_null() { reg.slice(0, dwords) } else { reg };
        let is_too_high = operand.is_low_128 && !reg.is_scalar() && reg.index() >= operand_code::HIGH_HALF;
        let fits = operand.accepts.file(reg.file()) && reg.dwords() == dwords && !is_too_high;
        operand_code::of_register(reg, self.processor()).filter(|_| fits)
    }

    fn literal_code(&mut self, bits: u64, operand: &OperandInfo) -> Result<Option<u32>, EncodeError> {
        let is_long = matches!(self.entry.encoding, Encoding::Vop3 | Encoding::Vop3p);
        let is_allowed = operand.accepts.has(Accepts::LITERAL) && (!is_long || self.processor().has_vop3_literal());
        let literal = match literal_bits(bits, operand.ty) {
            _ if !is_allowed => return Ok(None),
            _ if self.takes_qword(bits, operand) => Literal::Qword(bits),
            Some(dword) => Literal::Dword(dword),
            None => return Ok(None),
        };
        if *self.literal.get_or_insert(literal) != literal {
            return Err(EncodeError::TwoLiterals(self.inst.opcode));
        }
        Ok(Some(if literal == Literal::Qword(bits) { operand_code::LITERAL64 } else { operand_code::LITERAL }))
    }

    /// Like LLVM, this keeps a dword for the integers that read the same whether they are extended with zeros or by sign.
    fn takes_qword(&self, bits: u64, operand: &OperandInfo) -> bool {
        let is_short = !matches!(self.entry.encoding, Encoding::Vop3 | Encoding::Vop3p | Encoding::Vopd);
        let needs_qword = match operand.ty {
            Type::F64 => bits as u32 != 0 || matches!(self.inst.op(), Op::V_FMAAK_F64 | Op::V_FMAMK_F64),
            Type::B64 | Type::I64 => i32::try_from(bits).is_err(),
            _ => false,
        };
        needs_qword && is_short && self.processor().has(Feature::Literal64)
    }

    /// Puts an operand in a field that has room for a scalar code or a VGPR's number, but not for both.
    #[inline]
    fn put_short(&mut self, field: Field, role: Role) -> Result<(), EncodeError> {
        if let Some(operand) = self.entry.operand(role) {
            let code = self.code(operand)?;
            self.fields.set(field, code % operand_code::FIRST_VECTOR);
        }
        Ok(())
    }
}
