//! Fills the fields of memory instructions.

use super::{EncodeError, Encoder};
use crate::code::format::{Field, Format};
use crate::code::{NON_VOLATILE, operand_code};
use crate::{AccessKind, Encoding, Feature, Form, Generation, Op, RegFile, Role, Space, Src};

impl Encoder<'_> {
    pub(super) fn memory(&mut self, format: &Format) -> Result<(), EncodeError> {
        let encoding = self.entry.encoding;
        // A buffer instruction has one field for its result and its data.
        self.put_short(if encoding == Encoding::Buffer { Field::Data } else { Field::Dst }, Role::Dst)?;
        for (field, role) in [
            (Field::Address, Role::ADDRESS),
            (if self.inst.opcode.is_async_load() { Field::Dst } else { Field::Data }, Role::DATA),
            (Field::Data1, Role::DATA1),
            (Field::Base, Role::BASE),
        ] {
            self.put_short(field, role)?;
        }
        if self.inst.opcode.loads_into_lds() {
            self.mark_load_into_lds();
        }
        self.data_file()?;
        self.cache_policy()?;
        self.offset(format)?;
        match encoding {
            Encoding::Ds => self.fields.set(Field::Gds, self.inst.gds || self.inst.op() == Op::DS_ORDERED_COUNT),
            Encoding::Smem => self.scalar_memory()?,
            Encoding::Buffer => self.buffer()?,
            _ => self.flat(),
        }
        Ok(())
    }

    fn mark_load_into_lds(&mut self) {
        let processor = self.processor();
        if self.entry.encoding == Encoding::Buffer || !processor.is_gcn() {
            self.fields.set(Field::ToLds, true);
        } else if !processor.is_gfx94x() {
            self.fields.set(Field::HasAddress, true);
        }
    }

    /// One bit says whether the result and the data are all AGPRs.
    fn data_file(&mut self) -> Result<(), EncodeError> {
        let file_of = |role| Some((role, self.inst.value(role).reg()?.file()));
        let mut files = [Role::Dst, Role::DATA, Role::DATA1].into_iter().filter_map(file_of);
        let Some((role, file)) = files.next() else { return Ok(()) };
        if let Some((other, _)) = files.find(|other| other.1 != file) {
            return Err(self.bad_operand(other));
        }
        if file == RegFile::Accumulator && !self.processor().has_unified_agprs() {
            return Err(self.bad_operand(role));
        }
        self.fields.set(Field::Accumulator, file == RegFile::Accumulator);
        Ok(())
    }

    /// The lowest cache bit of an atomic is what makes it return.
    fn cache_policy(&mut self) -> Result<(), EncodeError> {
        let opcode = self.inst.opcode;
        let returns = opcode.form.has(Form::RTN);
        let is_atomic = opcode.access().is_some_and(|access| access.kind == AccessKind::Atomic);
        if is_atomic && !returns && self.inst.cache_policy & 1 != 0 {
            return Err(self.bad_control(Field::CachePolicy));
        }
        let is_non_volatile = self.inst.cache_policy & NON_VOLATILE != 0;
        if (is_non_volatile || self.inst.scales_offset) && !self.processor().has(Feature::ScaledOffsets) {
            return Err(self.bad_control(Field::CachePolicy));
        }
        self.fields.set(Field::ScalesOffset, self.inst.scales_offset);
        self.fields.set(Field::CachePolicy, self.inst.cache_policy | u8::from(returns));
        Ok(())
    }

    fn offset(&mut self, format: &Format) -> Result<(), EncodeError> {
        let (opcode, processor) = (self.inst.opcode, self.processor());
        let range = match self.entry.encoding {
            _ if self.entry.operand(Role::Offset).is_none() => 0..=0,
            Encoding::Ds if self.entry.operand(Role::Offset1).is_some() => 0..=0xff,
            Encoding::Ds => 0..=0xffff,
            Encoding::Smem if opcode.access().is_some_and(|access| access.space == Space::ScalarBuffer) => {
                0..=*processor.scalar_load_offsets().end()
            }
            Encoding::Smem => processor.scalar_load_offsets(),
            Encoding::Buffer => processor.buffer_offsets(),
            Encoding::Flat => processor.flat_offsets(),
            _ => processor.scratch_offsets(),
        };
        if !range.contains(&self.inst.imm) {
            return Err(self.out_of_range());
        }
        let bits = self.inst.imm as u32 & ((1 << format.width(Field::Imm)) - 1);
        self.fields.set(Field::Imm, bits | u32::from(self.inst.offset1) << 8);
        Ok(())
    }

    fn scalar_memory(&mut self) -> Result<(), EncodeError> {
        let form = self.inst.opcode.form;
        if !self.processor().is_gcn() {
            if form.has(Form::IMM) {
                self.fields.set(Field::ScalarOffset, operand_code::null(self.processor()));
            }
            return self.put_short(Field::ScalarOffset, Role::SCALAR_OFFSET);
        }
        self.fields.set(Field::HasAddress, form.has(Form::IMM));
        self.fields.set(Field::HasScalarOffset, form.has(Form::SGPR_IMM));
        self.put_short(if form.has(Form::IMM) { Field::ScalarOffset } else { Field::Imm }, Role::SCALAR_OFFSET)
    }

    fn buffer(&mut self) -> Result<(), EncodeError> {
        let form = self.inst.opcode.form;
        self.fields.set(Field::Offen, form.has_any(Form::OFFEN | Form::BOTHEN));
        self.fields.set(Field::Idxen, form.has_any(Form::IDXEN | Form::BOTHEN));
        if self.processor().generation() >= Generation::Gfx12 {
            self.fields.set(Field::BufferFormat, 1u32);
            if self.inst.scalar_offset() == Src::Const(0) {
                self.fields.set(Field::ScalarOffset, operand_code::null(self.processor()));
                return Ok(());
            }
        }
        self.put_short(Field::ScalarOffset, Role::SCALAR_OFFSET)
    }

    fn flat(&mut self) {
        let (opcode, processor) = (self.inst.opcode, self.processor());
        if self.entry.encoding == Encoding::Scratch && processor.has_scratch_svs() {
            self.fields.set(Field::HasAddress, self.inst.address().is_some());
        }
        let no_base = match processor.generation() {
            _ if self.inst.base().is_some() => return,
            Generation::Gfx8 | Generation::Gfx9 if self.entry.encoding == Encoding::Flat => 0,
            Generation::Gfx10 if opcode.form.has(Form::ST) => operand_code::OFF,
            _ => operand_code::null(processor),
        };
        self.fields.set(Field::Base, no_base);
    }
}
