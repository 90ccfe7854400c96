//! Reads the fields of scalar and vector ALU instructions.

use super::Decoder;
use crate::code::format::{self, Field, Fields, SOURCES};
use crate::code::operand_code::{self, FIRST_VECTOR, HIGH_HALF};
use crate::code::{encoded_pair_sources, encoded_sources, used_op_sel_hi};
use crate::inst::{inline_value, op_sel_bit};
use crate::{
    Accepts, Dpp, Encoding, Form, Inst, MatrixControls, Op, Opcode, OperandInfo, Reg, Role, Sdwa, Select, Type, Unused,
};

impl Decoder {
    pub(super) fn scalar_alu(&mut self, encoding: Encoding) -> Option<()> {
        let opcode = self.choose(Form::PLAIN)?;
        self.set_short(Role::Dst, Field::Dst)?;
        let mut free = if encoding == Encoding::Sopk { &[Field::Dst][..] } else { &SOURCES }.iter().copied();
        for (operand, field) in encoded_sources(opcode).zip(&mut free) {
            self.set_short(operand.role, field)?;
        }
        let simm16 = self.fields.get(Field::Imm) as u16;
        self.inst.imm = match encoding {
            _ if opcode.operand(Role::Label).is_some() => (simm16 as i16).into(),
            _ if opcode.operand(Role::Imm).is_none() => 0,
            Encoding::Sopk | Encoding::Sopp => opcode.extend_immediate(simm16),
            _ if opcode.op == Op::S_BARRIER_SIGNAL_IMM => {
                inline_value(self.fields.get(Field::Src0) as u16, Type::B32)? as i32
            }
            _ => self.fields.get(free.next()?) as i32,
        };
        Some(())
    }

    pub(super) fn vector_alu(&mut self, encoding: Encoding) -> Option<()> {
        if encoding == Encoding::Vopd {
            return self.dual();
        }
        if self.inst.opcode.encoding() == Encoding::Mfma {
            return self.matrix();
        }
        if self.inst.opcode.has_wmma_controls() {
            return self.wmma();
        }
        let is_short = self.words == 1;
        if is_short {
            self.fields.set(Field::Src1, self.fields.get(Field::Src1) | FIRST_VECTOR);
        }
        match self.fields.get(Field::Src0) {
            operand_code::SDWA => self.sdwa(encoding)?,
            marker @ (operand_code::DPP | operand_code::DPP8 | operand_code::DPP8_FETCH_INACTIVE) => {
                self.dpp(marker, is_short)?
            }
            _ => _ = self.choose(Form::PLAIN)?,
        }
        self.modifiers(encoding);
        self.vector_operands(encoding)
    }

    /// Adds the fields of the word after the instruction, whose first source replaces the marker.
    fn read_extension(&mut self, pieces: &[&[format::Piece]]) {
        self.fields.set(Field::Src0, 0u32);
        pieces.iter().for_each(|pieces| self.fields.read(pieces, self.bits >> (32 * self.words)));
        self.fields.set(Field::Src0, self.fields.get(Field::Src0) ^ FIRST_VECTOR);
        self.words += 1;
    }

    fn sdwa(&mut self, encoding: Encoding) -> Option<()> {
        self.choose(Form::SDWA)?;
        self.fields.set(Field::Src1, self.fields.get(Field::Src1) ^ FIRST_VECTOR);
        let is_compare = encoding == Encoding::Vopc;
        self.read_extension(&[format::SDWA_SOURCES, if is_compare { format::SDWA_MASK } else { format::SDWA_RESULT }]);
        self.fields.set(Field::Src1, self.fields.get(Field::Src1) ^ FIRST_VECTOR);
        let get = |field| self.fields.get(field) as usize;
        let select = |bits: usize| Select::ALL.get(bits & 7).copied();
        let second = if encoding == Encoding::Vop1 { Select::Dword } else { select(get(Field::SrcSelect) >> 3)? };
        self.inst.sdwa = Sdwa {
            dst: if is_compare { Select::Dword } else { select(get(Field::DstSelect))? },
            unused: *Unused::ALL.get(get(Field::DstUnused))?,
            src: [select(get(Field::SrcSelect))?, second],
            sext: get(Field::Sext) as u8,
        };
        let mask = self.fields.get(Field::Dst2);
        if is_compare {
            self.fields.set(Field::Dst, mask.checked_sub(0x80).unwrap_or(Reg::VCC.index()));
        }
        Some(())
    }

    fn dpp(&mut self, marker: u32, is_short: bool) -> Option<()> {
        self.choose(Form::DPP)?;
        if marker != operand_code::DPP {
            self.read_extension(&[format::DPP8]);
            let lanes = Some(self.fields.get(Field::DppControl));
            self.inst.dpp = Dpp {
                lanes,
                row_mask: 0xf,
                bank_mask: 0xf,
                fetch_inactive: marker != operand_code::DPP8,
                ..Dpp::default()
            };
            return self.processor().has_wave32().then_some(());
        }
        self.read_extension(&[format::DPP, if is_short { format::DPP_MODIFIERS } else { &[] }]);
        self.inst.dpp = Dpp {
            control: self.fields.get(Field::DppControl) as u16,
            lanes: None,
            row_mask: self.fields.get(Field::RowMask) as u8,
            bank_mask: self.fields.get(Field::BankMask) as u8,
            bound_control: self.fields.is_set(Field::BoundControl),
            fetch_inactive: self.fields.is_set(Field::FetchInactive),
        };
        Some(())
    }

    fn modifiers(&mut self, encoding: Encoding) {
        let opcode = self.inst.opcode;
        let get = |field| self.fields.get(field) as u8;
        let (neg, abs, op_sel, omod) = (get(Field::Neg), get(Field::Abs), get(Field::OpSel), get(Field::Omod));
        let inst = &mut self.inst;
        inst.clamp = get(Field::Clamp) != 0;
        inst.op_sel_hi = get(Field::OpSelHi) & used_op_sel_hi(opcode);
        if encoding == Encoding::Vop3 && opcode.type_of(Role::Dst2) == Some(Type::Mask) {
            (inst.neg, inst.omod) = (neg, omod);
            self.fields.read(format::CARRY, self.bits);
        } else if opcode.operand(Role::Imm).is_some() {
            (inst.imm, inst.op_sel) = ((neg | abs << 3 | omod << 6).into(), op_sel);
        } else if opcode.operand(Role::FetchInactive).is_some() {
            (inst.dpp.fetch_inactive, inst.dpp.bound_control) = (op_sel & 1 != 0, op_sel & 2 != 0);
        } else {
            (inst.neg, inst.op_sel, inst.omod) = (neg, op_sel, omod);
            *if opcode.has_packed_modifiers() { &mut inst.neg_hi } else { &mut inst.abs } = abs;
        }
    }

    fn vector_operands(&mut self, encoding: Encoding) -> Option<()> {
        let opcode = self.inst.opcode;
        let is_short = !matches!(encoding, Encoding::Vop3 | Encoding::Vop3p);
        if let Some(result) = opcode.operand(Role::Dst) {
            let number = self.fields.get(Field::Dst);
            let number = self.without_half(result, FIRST_VECTOR + number, is_short) - FIRST_VECTOR;
            self.fields.set(Field::Dst, number);
            self.set_short(Role::Dst, Field::Dst)?;
        }
        if opcode.type_of(Role::Dst2) == Some(Type::Mask) {
            self.set_short(Role::Dst2, Field::Dst2)?;
        }
        for (operand, field) in encoded_sources(opcode).zip(SOURCES) {
            let code = self.without_half(operand, self.fields.get(field), is_short);
            self.set(operand, code, false)?;
        }
        // A source that is the result is in the same half of it.
        let tied_half = opcode
            .operands()
            .iter()
            .find(|source| source.is_half && source.tied_to == Some(0) && source.role != Role::Old);
        if let Some(source) = tied_half.filter(|_| self.inst.op_sel & Inst::DST_OP_SEL != 0) {
            self.inst.op_sel |= op_sel_bit(source.role);
        }
        Some(())
    }

    /// Moves the bit by which a short encoding picks a high half from an operand's code into `op_sel`.
    fn without_half(&mut self, operand: &OperandInfo, code: u32, is_short: bool) -> u32 {
        if is_short && operand.is_half && code >= FIRST_VECTOR + HIGH_HALF {
            self.inst.op_sel |= op_sel_bit(operand.role);
            return code - HIGH_HALF;
        }
        code
    }

    fn matrix(&mut self) -> Option<()> {
        self.fields = Fields::new();
        self.fields.read(Encoding::Mfma.format(self.processor()).pieces, self.bits);
        let get = |field| self.fields.get(field) as u8;
        let matrix = MatrixControls { cbsz: get(Field::Cbsz), abid: get(Field::Abid), blgp: get(Field::Blgp) };
        let agpr_sources = get(Field::AccumulatorSources);
        let has_vgpr_result = self.processor().has_unified_agprs() && !self.fields.is_set(Field::Accumulator);
        let fits = |opcode: Opcode| has_factor_formats(opcode, matrix, 64);
        let opcode = has_vgpr_result
            .then(|| self.choose_where(Form::VGPRCD, fits))
            .flatten()
            .or_else(|| self.choose_where(Form::PLAIN, fits))?;
        self.inst.matrix = matrix;
        self.set_short(Role::Dst, Field::Dst)?;
        let mut sources = encoded_sources(opcode).zip(SOURCES).enumerate();
        sources.try_for_each(|(slot, (operand, field))| {
            self.set(operand, self.fields.get(field), agpr_sources >> slot & 1 != 0)
        })?;
        if self.scales.is_some() {
            self.read_scales()?;
            self.inst.matrix.abid = 0;
            self.inst.op_sel = self.fields.get(Field::OpSel) as u8;
            self.inst.op_sel_hi = self.fields.get(Field::OpSelHi) as u8;
        }
        Some(())
    }

    /// A WMMA of gfx1250, which has other uses for the fields of `op_sel`.
    fn wmma(&mut self) -> Option<()> {
        let selects = |fields: &Fields| [Field::OpSel, Field::OpSelHi].map(|field| fields.get(field) as u8);
        let [cbsz, blgp] = selects(&self.fields);
        let formats = MatrixControls { cbsz, abid: 0, blgp };
        let opcode = self.choose_where(Form::PLAIN, |opcode| has_factor_formats(opcode, formats, 32))?;
        if opcode.operand(Role::Cbsz).is_some() {
            self.inst.matrix = formats;
        }
        self.modifiers(Encoding::Vop3p);
        self.inst.op_sel = 0;
        self.vector_operands(Encoding::Vop3p)?;
        if self.scales.is_some() {
            self.read_scales()?;
            self.inst.wmma.upper_scales = selects(&self.fields).map(|bits| bits & 1 != 0);
            self.inst.wmma.scale_formats = [Field::Neg, Field::Abs].map(|field| self.fields.get(field) as u8);
        }
        if opcode.operand(Role::Reuse(0)).is_some() {
            self.inst.wmma.reuse = selects(&self.fields).map(|bits| bits & 4 != 0);
        }
        Some(())
    }

    /// Sets the scales, and leaves the fields of their dwords in place of the instruction's own.
    fn read_scales(&mut self) -> Option<()> {
        let (format, bits) = self.scales?;
        self.fields = Fields::new();
        self.fields.read(format.pieces, bits);
        let mut scales = encoded_sources(self.inst.opcode).skip(SOURCES.len()).zip(SOURCES);
        scales.try_for_each(|(operand, field)| self.set(operand, self.fields.get(field), false))
    }

    fn dual(&mut self) -> Option<()> {
        let opcode = self.choose(Form::PLAIN)?;
        for (source, field) in encoded_pair_sources(opcode) {
            let code = self.fields.get(field) | if source.accepts == Accepts::VGPR { FIRST_VECTOR } else { 0 };
            self.set(source, code, false)?;
        }
        self.inst.neg = self.fields.get(Field::Neg) as u8;
        if opcode.operand(Role::Imm).is_some() {
            self.inst.imm = self.fields.get(Field::Src5) as i32;
        }
        if !opcode.form.is_long_pair() {
            self.fields.set(Field::Dst2, self.fields.get(Field::Dst2) | !self.fields.get(Field::Dst) & 1);
        }
        self.set_short(Role::Dst, Field::Dst)?;
        self.set_short(Role::Dst2, Field::Dst2)
    }
}

/// The `f8f6f4` operations have `cbsz` but no `abid`. Their two controls give the formats of the factors, and so their
/// widths, which tell the operations apart.
fn has_factor_formats(opcode: Opcode, controls: MatrixControls, lanes: u8) -> bool {
    // A factor has 2,048 elements, which are as many dwords in 64 lanes as each has bits.
    let factor = |format| match format {
        0 | 1 => Some(Type::Dwords(8 * (64 / lanes))),
        2 | 3 => Some(Type::Dwords(6 * (64 / lanes))),
        4 => Some(Type::Dwords(4 * (64 / lanes))),
        _ => None,
    };
    opcode.operand(Role::Cbsz).is_none()
        || opcode.operand(Role::Abid).is_some()
        || [factor(controls.cbsz), factor(controls.blgp)] == [0, 1].map(|slot| opcode.type_of(Role::Src(slot)))
}
