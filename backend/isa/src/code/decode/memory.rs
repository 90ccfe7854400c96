//! Reads the fields of memory instructions.

use super::Decoder;
use crate::code::format::{Field, Format};
use crate::code::operand_code;
use crate::{AccessKind, Encoding, Feature, Form, Role};

impl Decoder {
    pub(super) fn memory(&mut self, encoding: Encoding, format: &Format) -> Option<()> {
        let is_unsupported = self.fields.is_set(Field::Unsupported)
            || self.fields.is_set(Field::Accumulator) && !self.processor().has_unified_agprs();
        if is_unsupported {
            return None;
        }
        let form = self.memory_form(encoding)?;
        // From gfx942, a flat load into LDS has a number of its own. Before that on gfx9, it has the bit of the VGPR.
        let is_gfx9_flat = self.processor().is_gcn() && encoding != Encoding::Buffer;
        let is_numbered = is_gfx9_flat && self.processor().is_gfx94x();
        let is_marked = self.fields.is_set(Field::ToLds)
            || is_gfx9_flat && encoding != Encoding::Smem && self.fields.is_set(Field::HasAddress);
        let opcode = self.choose_where(form, |opcode| is_numbered || opcode.loads_into_lds() == is_marked)?;
        self.set_short(Role::Dst, if encoding == Encoding::Buffer { Field::Data } else { Field::Dst })?;
        for (role, field) in [
            (Role::ADDRESS, Field::Address),
            (Role::DATA, if opcode.is_async_load() { Field::Dst } else { Field::Data }),
            (Role::DATA1, Field::Data1),
            (Role::BASE, Field::Base),
            (Role::SCALAR_OFFSET, Field::ScalarOffset),
        ] {
            self.set_short(role, field)?;
        }
        if opcode.operand(Role::Offset).is_some() {
            self.offset(encoding, format);
        }
        self.inst.cache_policy = self.fields.get(Field::CachePolicy) as u8;
        self.inst.scales_offset = self.fields.is_set(Field::ScalesOffset);
        self.inst.gds = self.fields.is_set(Field::Gds);
        Some(())
    }

    fn memory_form(&mut self, encoding: Encoding) -> Option<Form> {
        let opcode = self.inst.opcode;
        let is_addressed = opcode.access().is_some() || opcode.operand(Role::ADDRESS).is_some();
        if !is_addressed || encoding == Encoding::Ds {
            return Some(Form::PLAIN);
        }
        let addressing = match encoding {
            Encoding::Smem => self.scalar_form(),
            Encoding::Buffer => match (self.fields.is_set(Field::Idxen), self.fields.is_set(Field::Offen)) {
                (true, true) => Form::BOTHEN,
                (true, false) => Form::IDXEN,
                (false, true) => Form::OFFEN,
                (false, false) => Form::OFFSET,
            },
            _ => self.flat_form(encoding)?,
        };
        let is_atomic = opcode.access().is_some_and(|access| access.kind == AccessKind::Atomic);
        let returns = is_atomic && self.fields.get(Field::CachePolicy) & 1 != 0;
        Some(if returns { addressing | Form::RTN } else { addressing })
    }

    fn scalar_form(&mut self) -> Form {
        if !self.processor().is_gcn() {
            let is_null = self.fields.get(Field::ScalarOffset) == operand_code::null(self.processor());
            return if is_null { Form::IMM } else { Form::SGPR_IMM };
        }
        match (self.fields.is_set(Field::HasAddress), self.fields.is_set(Field::HasScalarOffset)) {
            (true, true) => Form::SGPR_IMM,
            (true, false) => Form::IMM,
            (false, true) => Form::SGPR,
            (false, false) => {
                self.fields.set(Field::ScalarOffset, self.fields.get(Field::Imm) & 0x7f);
                Form::SGPR
            }
        }
    }

    fn flat_form(&self, encoding: Encoding) -> Option<Form> {
        let processor = self.processor();
        let base = self.fields.get(Field::Base);
        let has_base = base != operand_code::null(processor) && base != operand_code::OFF;
        let has_address = self.fields.is_set(Field::HasAddress);
        Some(match encoding {
            Encoding::Scratch if processor.has_scratch_svs() => match (has_base, has_address) {
                (true, true) => Form::SVS,
                (true, false) => Form::SADDR,
                (false, true) => Form::PLAIN,
                (false, false) => Form::ST,
            },
            _ if has_address && processor.is_gfx94x() => return None,
            Encoding::Scratch if processor.has_scratch_st() && base == operand_code::OFF => Form::ST,
            Encoding::Scratch | Encoding::Global if has_base => Form::SADDR,
            Encoding::Flat if has_base && processor.has(Feature::GlobalScratch) => Form::SADDR,
            _ => Form::PLAIN,
        })
    }

    fn offset(&mut self, encoding: Encoding, format: &Format) {
        let bits = self.fields.get(Field::Imm);
        let unused = 32 - format.width(Field::Imm);
        self.inst.imm = match encoding {
            Encoding::Ds if self.inst.opcode.operand(Role::Offset1).is_some() => {
                self.inst.offset1 = (bits >> 8) as u8;
                bits as i32 & 0xff
            }
            Encoding::Ds | Encoding::Buffer => bits as i32,
            Encoding::Flat if *self.processor().flat_offsets().start() == 0 => {
                bits as i32 & self.processor().flat_offsets().end()
            }
            _ => (bits << unused) as i32 >> unused,
        };
    }
}
