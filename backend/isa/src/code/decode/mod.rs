//! Turns machine code into an instruction.

mod alu;
mod memory;

use super::format::{BY_PREFIX, Field, Fields, Format, LONG_VOPD, scales_format};
use super::index;
use super::operand_code::{self, FIRST_VECTOR};
use crate::inst::{inline_value, literal_value};
use crate::{
    Accepts, Encoding, Feature, Form, Inst, Opcode, OperandInfo, Processor, Reg, RegFile, Role, Src, Target, Type,
};

/// Why bytes are not an instruction of the table.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum DecodeError {
    /// The instruction is not in the table, or has an operand that is not.
    #[error("unsupported instruction {name} at {address:#x}")]
    Unknown {
        /// Where it is.
        address: u64,
        /// Its mnemonic if that is known, else its encoding and number, else its first word.
        name: String,
    },
    /// The bytes end in the middle of it.
    #[error("the code ends within the instruction at {address:#x}")]
    Truncated {
        /// Where it is.
        address: u64,
    },
}

/// The instruction at the start of `code`, and its size in bytes. `address` serves only to name it in an error.
pub fn decode(code: &[u8], target: Target, address: u64) -> Result<(Inst, usize), DecodeError> {
    let processor = target.processor;
    let mut bytes = [0; 16];
    let available = code.len().min(bytes.len());
    bytes[..available].copy_from_slice(&code[..available]);
    let bits = u128::from_le_bytes(bytes);
    let unknown = |name| DecodeError::Unknown { address, name };
    if available < 4 {
        return Err(DecodeError::Truncated { address });
    }

    let scales = scales_format(bits as u32, processor).map(|format| (format, bits));
    let scales_words = scales.map_or(0, |(format, _)| format.words);
    let bits = bits >> (32 * scales_words);
    let formats = BY_PREFIX.into_iter().map(|encoding| (encoding, encoding.format(processor)));
    let mut formats = formats.chain([(Encoding::Vopd, LONG_VOPD)]);
    let Some((encoding, format)) = formats.find(|(_, format)| format.matches(bits as u32)) else {
        return Err(unknown(index::name_of_unsupported(processor, bits as u32, None)));
    };
    let mut fields = Fields::new();
    fields.read(format.pieces, bits);
    let number = fields.get(Field::Number);
    let candidates = index::candidates(processor, encoding, number);
    let Some(&first) = candidates.first() else {
        return Err(unknown(index::name_of_unsupported(processor, bits as u32, Some((encoding, number)))));
    };

    let inst = Inst::new(first);
    let mut decoder = Decoder { target, bits, scales, words: format.words, literal_words: 0, fields, candidates, inst };
    let outcome = decoder.run(encoding, &format);
    let size = 4 * (scales_words + decoder.words + decoder.literal_words);
    match outcome {
        _ if size > available => Err(DecodeError::Truncated { address }),
        Some(()) => Ok((decoder.inst, size)),
        None => Err(unknown(format!("{} (in this form)", first.mnemonic(processor).unwrap_or_default()))),
    }
}

struct Decoder {
    target: Target,
    bits: u128,
    /// The dwords with a matrix instruction's scales, and their format, if it has them.
    scales: Option<(Format, u128)>,
    /// The words before the literal.
    words: usize,
    literal_words: usize,
    fields: Fields,
    /// The opcodes with this instruction's number.
    candidates: &'static [Opcode],
    inst: Inst,
}

impl Decoder {
    fn run(&mut self, encoding: Encoding, format: &Format) -> Option<()> {
        if encoding.is_scalar_alu() {
            self.scalar_alu(encoding)?;
        } else if encoding.is_vector_alu() {
            self.vector_alu(encoding)?;
        } else {
            self.memory(encoding, format)?;
        }
        self.implied_operands()
    }

    fn processor(&self) -> Processor {
        self.target.processor
    }

    /// Settles on the first candidate that has this form and passes the test.
    fn choose_where(&mut self, form: Form, test: impl Fn(Opcode) -> bool) -> Option<Opcode> {
        let fits = |opcode: Opcode| index::has_visible_form(opcode, form) && opcode.is_on_target(self.target);
        let scales = self.scales.map(|(format, _)| format.prefix);
        let has_these_scales = |opcode: Opcode| opcode.scales_format().map(|format| format.prefix) == scales;
        let opcode =
            *self.candidates.iter().find(|&&opcode| fits(opcode) && has_these_scales(opcode) && test(opcode))?;
        self.inst = Inst::blank(opcode, self.target);
        Some(opcode)
    }

    fn choose(&mut self, form: Form) -> Option<Opcode> {
        self.choose_where(form, |_| true)
    }

    fn implied_operands(&mut self) -> Option<()> {
        let operands = self.inst.opcode.operands();
        for operand in operands {
            if operand.accepts == Accepts::LITERAL {
                let code = if operand.ty == Type::F64 { operand_code::LITERAL64 } else { operand_code::LITERAL };
                self.set(operand, code, false)?;
            }
            let def = operand.tied_to.or((operand.role == Role::Old).then_some(0));
            let Some(def) = def.map(|def| operands[usize::from(def)].role) else { continue };
            match (self.inst.value(def), self.inst.value(operand.role)) {
                (Src::None, value) => self.inst.set_value(def, value),
                (value, Src::None) => self.inst.set_value(operand.role, value),
                (value, named) => (value == named).then_some(())?,
            }
        }
        Some(())
    }

    /// Sets an operand from its nine-bit code. `is_agpr` decides where the operand takes both vector files.
    fn set(&mut self, operand: &OperandInfo, code: u32, is_agpr: bool) -> Option<()> {
        let dwords = operand.ty.dwords(self.target.wave);
        let accepts = |kind| operand.accepts.has(kind);
        let value = if let Some(index) = code.checked_sub(FIRST_VECTOR) {
            let is_agpr = accepts(Accepts::AGPR) && (is_agpr || !accepts(Accepts::VGPR));
            let reg = Reg::new(if is_agpr { RegFile::Accumulator } else { RegFile::Vector }, index, dwords);
            operand_code::of_register(reg, self.processor()).filter(|_| operand.accepts.file(reg.file()))?;
            Src::Reg(reg)
        } else if code == operand_code::LITERAL && accepts(Accepts::LITERAL) {
            if self.words > 1 && !self.processor().has_vop3_literal() {
                return None;
            }
            Src::Literal(literal_value(self.literal(1)? as u32, operand.ty))
        } else if code == operand_code::LITERAL64 && accepts(Accepts::LITERAL) {
            if self.words > 1 || !self.processor().has(Feature::Literal64) {
                return None;
            }
            let bits = self.literal(2)?;
            Src::Literal(if operand.ty.constant_bits() == 64 { bits } else { (bits as u32).into() })
        } else if let Some(bits) = inline_value(code as u16, operand.ty) {
            Src::Const(accepts(Accepts::INLINE).then_some(bits)?)
        } else {
            Src::Reg(operand_code::scalar(code, dwords, self.processor()).filter(|_| accepts(Accepts::SGPR))?)
        };
        self.inst.set_value(operand.role, value);
        Some(())
    }

    /// The bits after the instruction, unless another of its operands has taken a literal of another length.
    fn literal(&mut self, words: usize) -> Option<u64> {
        let earlier = std::mem::replace(&mut self.literal_words, words);
        (earlier == 0 || earlier == words).then_some((self.bits >> (32 * self.words)) as u64)
    }

    /// Sets an operand, if the opcode has it, from a field that holds either a scalar code or a VGPR's number.
    #[inline]
    fn set_short(&mut self, role: Role, field: Field) -> Option<()> {
        let Some(operand) = self.inst.opcode.operand(role) else { return Some(()) };
        let base = if operand.accepts.has(Accepts::SGPR) { 0 } else { FIRST_VECTOR };
        self.set(
            operand,
            base + self.fields.get(field),
            self.fields.is_set(Field::Accumulator) && role != Role::ADDRESS,
        )
    }
}
