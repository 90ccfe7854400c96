//! Fills the fields of scalar and vector ALU instructions.

use super::{EncodeError, Encoded, Encoder};
use crate::code::format::{self, Field, Format, SOURCES};
use crate::code::operand_code::{self, FIRST_VECTOR, HIGH_HALF};
use crate::code::{encoded_pair_sources, encoded_sources, used_op_sel_hi};
use crate::inst::{inline_code, op_sel_bit};
use crate::{Accepts, Encoding, Feature, Form, Half, Inst, Op, Reg, RegFile, Role, Type};

impl Encoder<'_> {
    pub(super) fn scalar_alu(&mut self) -> Result<(), EncodeError> {
        let opcode = self.inst.opcode;
        self.put_short(Field::Dst, Role::Dst)?;
        let mut free = if self.entry.encoding == Encoding::Sopk { &[Field::Dst][..] } else { &SOURCES }.iter().copied();
        for (operand, field) in encoded_sources(opcode).zip(&mut free) {
            self.put_short(field, operand.role)?;
        }
        let imm = self.inst.imm;
        if matches!(self.entry.encoding, Encoding::Sopk | Encoding::Sopp) {
            let is_branch = self.entry.operand(Role::Label).is_some();
            let extended = if is_branch { (imm as i16).into() } else { opcode.extend_immediate(imm as u16) };
            self.fields.set(Field::Imm, Some(imm as u16).filter(|_| extended == imm).ok_or(self.out_of_range())?);
        } else if let (Some(_), Some(field)) = (self.entry.operand(Role::Imm), free.next()) {
            let is_constant = opcode.op == Op::S_BARRIER_SIGNAL_IMM;
            let bits = if is_constant { inline_code((imm as u32).into(), Type::B32) } else { u16::try_from(imm).ok() };
            self.fields.set(field, bits.ok_or(self.out_of_range())?);
        }
        Ok(())
    }

    pub(super) fn vector_alu(&mut self, encoded: &mut Encoded) -> Result<(), EncodeError> {
        let opcode = self.inst.opcode;
        let encoding = self.entry.encoding;
        if encoding == Encoding::Vopd {
            return self.dual();
        }
        self.put_short(if encoding == Encoding::Vopc { Field::Dst2 } else { Field::Dst }, Role::Dst)?;
        for (operand, field) in encoded_sources(opcode).zip(SOURCES) {
            let code = self.code(operand)?;
            self.fields.set(field, code);
        }
        let is_scalar_to_agpr =
            opcode.op == Op::V_ACCVGPR_WRITE_B32 && self.inst.src[0].reg().is_some_and(Reg::is_scalar);
        if is_scalar_to_agpr && !self.processor().has_unified_agprs() {
            return Err(self.bad_operand(Role::Src(0)));
        }
        if opcode.form.has(Form::SDWA) && !self.processor().has(Feature::ScalarSdwa) {
            self.check_early_sdwa()?;
        }
        self.modifiers();
        match encoding {
            Encoding::Vop3 => self.long(encoded)?,
            Encoding::Vop3p if opcode.has_wmma_controls() => self.wmma(),
            Encoding::Vop3p => self.fields.set(Field::OpSelHi, self.inst.op_sel_hi | 7 & !used_op_sel_hi(opcode)),
            Encoding::Mfma => self.matrix(),
            _ => self.short(),
        }
        if opcode.form.has_any(Form::SDWA | Form::DPP) {
            let extension = if opcode.form.has(Form::SDWA) { self.sdwa() } else { self.dpp(encoded.words == 1) };
            encoded.bits |= extension << (32 * encoded.words);
            encoded.words += 1;
        }
        Ok(())
    }

    /// On gfx8, SDWA reads only VGPRs, compares only into VCC, and cannot scale its result.
    fn check_early_sdwa(&self) -> Result<(), EncodeError> {
        let is_vgpr = |role| self.inst.value(role).reg().is_some_and(|reg| !reg.is_scalar());
        if let Some(source) = encoded_sources(self.inst.opcode).find(|source| !is_vgpr(source.role)) {
            return Err(self.bad_operand(source.role));
        }
        if self.entry.encoding == Encoding::Vopc && self.inst.dst != Some(Reg::VCC) {
            return Err(self.bad_operand(Role::Dst));
        }
        if self.inst.omod == 0 { Ok(()) } else { Err(self.bad_control(Field::Omod)) }
    }

    fn modifiers(&mut self) {
        let inst = self.inst;
        self.fields.set(Field::Neg, inst.neg);
        self.fields.set(Field::Abs, inst.abs | inst.neg_hi);
        self.fields.set(Field::OpSel, inst.op_sel);
        self.fields.set(Field::Clamp, inst.clamp);
        self.fields.set(Field::Omod, inst.omod);
    }

    /// The second source is a VGPR's number, and a high half is a bit of its register's number.
    fn short(&mut self) {
        let opcode = self.inst.opcode;
        if encoded_sources(opcode).count() > 1 {
            self.fields.set(Field::Src1, self.fields.get(Field::Src1) ^ FIRST_VECTOR);
        }
        let places = encoded_sources(opcode).zip(SOURCES).chain(self.entry.operand(Role::Dst).zip(Some(Field::Dst)));
        for (operand, field) in places.filter(|place| place.0.is_half) {
            let is_vgpr = self.inst.value(operand.role).reg().is_some_and(|reg| !reg.is_scalar());
            if is_vgpr && self.inst.half_of(operand.role) == Half::High {
                self.fields.set(field, self.fields.get(field) | HIGH_HALF);
            }
        }
        if opcode.operands().iter().any(|operand| operand.is_half) {
            self.fields.set(Field::OpSel, 0u32);
        }
    }

    fn long(&mut self, encoded: &mut Encoded) -> Result<(), EncodeError> {
        let inst = self.inst;
        if inst.opcode.type_of(Role::Dst2) == Some(Type::Mask) {
            if inst.abs | inst.op_sel != 0 {
                return Err(self.bad_control(Field::Abs));
            }
            self.put_short(Field::Dst2, Role::Dst2)?;
            encoded.bits |= self.fields.take(format::CARRY);
        }
        if self.entry.operand(Role::Src(2)).is_some_and(|addend| addend.tied_to.is_some()) {
            // The result's bit already gives the addend's half.
            self.fields.set(Field::OpSel, inst.op_sel & !op_sel_bit(Role::Src(2)));
        }
        if inst.opcode.form.has(Form::NO_SDST) {
            self.fields.set(Field::Dst, operand_code::EXEC);
        }
        if self.entry.operand(Role::FetchInactive).is_some() {
            self.fields.set(Field::OpSel, u8::from(inst.dpp.fetch_inactive) | u8::from(inst.dpp.bound_control) << 1);
        }
        if self.entry.operand(Role::Imm).is_some() {
            // The truth table of `v_bitop3` takes the place of the floating-point modifiers.
            let table = u8::try_from(inst.imm).map_err(|_| self.out_of_range())?;
            self.fields.set(Field::Neg, table & 7);
            self.fields.set(Field::Abs, table >> 3 & 7);
            self.fields.set(Field::Omod, table >> 6);
        }
        Ok(())
    }

    fn matrix(&mut self) {
        let inst = self.inst;
        let is_agpr = |reg: Option<Reg>| u8::from(reg.is_some_and(|reg| reg.file() == RegFile::Accumulator));
        if self.processor().has_unified_agprs() {
            self.fields.set(Field::Accumulator, is_agpr(inst.dst));
        }
        self.fields.set(Field::AccumulatorSources, is_agpr(inst.src[0].reg()) | is_agpr(inst.src[1].reg()) << 1);
        self.fields.set(Field::Cbsz, inst.matrix.cbsz);
        // The field of the broadcast block says that an operation with scales uses them.
        self.fields.set(Field::Abid, inst.matrix.abid | u8::from(inst.opcode.has_scales()));
        self.fields.set(Field::Blgp, inst.matrix.blgp);
    }

    /// The fields of `op_sel` hold the formats of the factors, where those can vary, or else the hints of reuse.
    fn wmma(&mut self) {
        let Inst { matrix, wmma, .. } = self.inst;
        if self.entry.operand(Role::Cbsz).is_some() {
            self.fields.set(Field::OpSel, matrix.cbsz);
            self.fields.set(Field::OpSelHi, matrix.blgp);
        } else {
            self.fields.set(Field::OpSel, u8::from(wmma.reuse[0]) << 2);
            self.fields.set(Field::OpSelHi, u8::from(wmma.reuse[1]) << 2 | 3);
        }
    }

    /// Puts the dwords with a matrix instruction's scales in front of it.
    pub(super) fn add_scales(&mut self, format: &Format, encoded: &mut Encoded) -> Result<(), EncodeError> {
        for (operand, field) in encoded_sources(self.inst.opcode).skip(SOURCES.len()).zip(SOURCES) {
            let code = self.code(operand)?;
            self.fields.set(field, code);
        }
        if self.entry.encoding == Encoding::Mfma {
            self.fields.set(Field::OpSelHi, self.inst.op_sel_hi);
        } else {
            let wmma = self.inst.wmma;
            for (factor, (select, format)) in
                [(Field::OpSel, Field::Neg), (Field::OpSelHi, Field::Abs)].into_iter().enumerate()
            {
                self.fields.set(select, u8::from(wmma.reuse[factor]) << 2 | u8::from(wmma.upper_scales[factor]));
                self.fields.set(format, wmma.scale_formats[factor]);
            }
            self.fields.set(Field::Src2, FIRST_VECTOR);
        }
        let scales = u128::from(format.prefix) | self.fields.take(format.pieces);
        encoded.bits = encoded.bits << (32 * format.words) | scales;
        encoded.words += format.words;
        Ok(())
    }

    fn sdwa(&mut self) -> u128 {
        let sdwa = self.inst.sdwa;
        let fields = &mut self.fields;
        fields.set(Field::Src0, fields.get(Field::Src0) ^ FIRST_VECTOR);
        let second = if self.entry.encoding == Encoding::Vop1 { 0 } else { sdwa.src[1] as u32 };
        fields.set(Field::SrcSelect, sdwa.src[0] as u32 | second << 3);
        fields.set(Field::Sext, sdwa.sext);
        let result = if self.entry.encoding == Encoding::Vopc {
            let is_implied = self.inst.dst.is_none_or(|dst| dst == Reg::vcc(self.target.wave));
            fields.set(Field::Dst2, if is_implied { 0 } else { fields.get(Field::Dst2) | 0x80 });
            format::SDWA_MASK
        } else {
            fields.set(Field::DstSelect, sdwa.dst as u32);
            fields.set(Field::DstUnused, sdwa.unused as u32);
            format::SDWA_RESULT
        };
        let word = fields.take(format::SDWA_SOURCES) | fields.take(result);
        fields.set(Field::Src0, operand_code::SDWA);
        word
    }

    fn dpp(&mut self, is_short: bool) -> u128 {
        let (dpp, fields) = (self.inst.dpp, &mut self.fields);
        fields.set(Field::Src0, fields.get(Field::Src0) ^ FIRST_VECTOR);
        if let Some(lanes) = dpp.lanes {
            fields.set(Field::DppControl, lanes);
            let word = fields.take(format::DPP8);
            fields.set(
                Field::Src0,
                if dpp.fetch_inactive { operand_code::DPP8_FETCH_INACTIVE } else { operand_code::DPP8 },
            );
            return word;
        }
        fields.set(Field::DppControl, dpp.control);
        fields.set(Field::RowMask, dpp.row_mask);
        fields.set(Field::BankMask, dpp.bank_mask);
        fields.set(Field::BoundControl, dpp.bound_control);
        fields.set(Field::FetchInactive, dpp.fetch_inactive);
        let word = fields.take(format::DPP) | if is_short { fields.take(format::DPP_MODIFIERS) } else { 0 };
        fields.set(Field::Src0, operand_code::DPP);
        word
    }

    fn dual(&mut self) -> Result<(), EncodeError> {
        let opcode = self.inst.opcode;
        for (source, field) in encoded_pair_sources(opcode) {
            let code = self.code(source)?;
            self.fields.set(field, if source.accepts == Accepts::VGPR { code ^ FIRST_VECTOR } else { code });
        }
        self.put_short(Field::Dst, Role::Dst)?;
        self.put_short(Field::Dst2, Role::Dst2)?;
        self.modifiers();
        if self.entry.operand(Role::Imm).is_some() {
            self.fields.set(Field::Src5, u8::try_from(self.inst.imm).map_err(|_| self.out_of_range())?);
        }
        if !opcode.form.is_long_pair() {
            // One result is even and the other odd, so the second one's low bit is not stored.
            let (first, second) = (self.fields.get(Field::Dst), self.fields.get(Field::Dst2));
            self.fields.set(Field::Dst2, second ^ (!first & 1));
        }
        Ok(())
    }
}
