//! Prints the controls that follow a vector instruction's operands.

use std::fmt::{self, Formatter};

use super::Assembly;
use crate::code::{encoded_sources, used_op_sel_hi};
use crate::{Encoding, Form, Inst, Op, Role, Select, Unit};

impl Assembly<'_> {
    pub(super) fn write_vector_controls(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let inst = &self.inst;
        if inst.opcode.operand(Role::Imm).is_some() {
            write!(f, " bitop3:{:#x}", inst.imm)?;
        }
        match inst.opcode.encoding() {
            Encoding::Vop3 => self.write_op_sel(f)?,
            Encoding::Vop3p if inst.opcode.has_wmma_controls() => self.write_wmma_controls(f)?,
            Encoding::Vop3p => self.write_packed_controls(f)?,
            Encoding::Mfma => self.write_matrix_controls(f)?,
            _ => {}
        }
        f.write_str(if inst.clamp { " clamp" } else { "" })?;
        f.write_str(["", " mul:2", " mul:4", " div:2"][usize::from(inst.omod & 3)])?;
        if inst.opcode.form.has(Form::SDWA) {
            self.write_sdwa(f)?;
        }
        if inst.opcode.form.has(Form::DPP) {
            self.write_dpp(f)?;
        }
        Ok(())
    }

    fn write_op_sel(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let inst = &self.inst;
        if inst.opcode.operand(Role::FetchInactive).is_some() {
            write_number(f, "bound_ctrl", inst.dpp.bound_control.into())?;
            return write_number(f, "fi", inst.dpp.fetch_inactive.into());
        }
        if inst.opcode.operand(Role::ByteSelect).is_some() {
            return write_number(f, "byte_sel", inst.selected_byte());
        }
        if inst.op() == Op::V_CNDMASK_B16 {
            // The halves in the operands say it all, and llvm-mc takes no list here.
            return Ok(());
        }
        if matches!(
            inst.op(),
            Op::V_PERMLANE16_B32 | Op::V_PERMLANEX16_B32 | Op::V_PERMLANE16_VAR_B32 | Op::V_PERMLANEX16_VAR_B32
        ) {
            return write_bits(f, "op_sel", inst.op_sel, 2, 0);
        }
        // The list has an element for each source, and then one for the result.
        let takes_third = [Role::Src(2), Role::SrcModifiers(2)].iter().any(|&role| inst.opcode.operand(role).is_some());
        let sources = if takes_third { 3 } else { encoded_sources(inst.opcode).count() };
        let result = u8::from(inst.op_sel & Inst::DST_OP_SEL != 0);
        write_bits(
            f,
            "op_sel",
            inst.op_sel & 7 | result << sources,
            sources + usize::from(inst.opcode.encoding() == Encoding::Vop3),
            0,
        )
    }

    fn write_packed_controls(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let inst = &self.inst;
        let sources = encoded_sources(inst.opcode).count();
        let is_packed = inst.opcode.has_packed_modifiers();
        if inst.opcode.operand(Role::IndexKey).is_some() {
            write_number(f, "index_key", inst.op_sel)?;
        } else {
            write_bits(f, "op_sel", inst.op_sel, sources, 0)?;
        }
        let used = used_op_sel_hi(inst.opcode);
        // Only the mixed-precision operations, where these bits give the sources' formats, have them clear by default.
        let is_mixed = inst.op().name().contains("_MIX");
        write_bits(f, "op_sel_hi", inst.op_sel_hi & used, sources, if is_mixed { 0 } else { used })?;
        write_bits(f, "neg_lo", if is_packed { inst.neg } else { 0 }, sources, 0)?;
        write_bits(f, "neg_hi", inst.neg_hi, sources, 0)
    }

    fn write_wmma_controls(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Inst { matrix, wmma, neg, neg_hi, .. } = self.inst;
        let controls = [
            ("fmt", [matrix.cbsz, matrix.blgp]),
            ("scale", wmma.upper_scales.map(u8::from)),
            ("scale_fmt", wmma.scale_formats),
        ];
        for (name, [a, b]) in controls {
            write_number(f, &format!("matrix_a_{name}"), a)?;
            write_number(f, &format!("matrix_b_{name}"), b)?;
        }
        f.write_str(if wmma.reuse[0] { " matrix_a_reuse" } else { "" })?;
        f.write_str(if wmma.reuse[1] { " matrix_b_reuse" } else { "" })?;
        write_bits(f, "neg_lo", neg, 3, 0)?;
        write_bits(f, "neg_hi", neg_hi, 3, 0)
    }

    fn write_matrix_controls(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let matrix = self.inst.matrix;
        if self.inst.opcode.has_scales() {
            write_bits(f, "op_sel", self.inst.op_sel, 3, 0)?;
            write_bits(f, "op_sel_hi", self.inst.op_sel_hi, 3, 7)?;
        }
        write_number(f, "cbsz", matrix.cbsz)?;
        write_number(f, "abid", matrix.abid)?;
        // From gfx942, the double-precision operations use this field to negate their sources.
        if self.target.processor.is_gfx94x()
            && self.inst.op().name().ends_with("F64")
            && self.inst.opcode.unit() == Unit::Matrix
        {
            return write_bits(f, "neg", matrix.blgp, 3, 0);
        }
        write_number(f, "blgp", matrix.blgp)
    }

    fn write_sdwa(&self, f: &mut Formatter<'_>) -> fmt::Result {
        const SELECTS: [&str; 7] = ["BYTE_0", "BYTE_1", "BYTE_2", "BYTE_3", "WORD_0", "WORD_1", "DWORD"];
        let (opcode, sdwa) = (self.inst.opcode, self.inst.sdwa);
        let name = |select: Select| SELECTS[select as usize];
        if opcode.operand(Role::DstSelect).is_some() {
            write!(
                f,
                " dst_sel:{} dst_unused:UNUSED_{}",
                name(sdwa.dst),
                ["PAD", "SEXT", "PRESERVE"][sdwa.unused as usize]
            )?;
        }
        let mut slots = (0..2).filter(|&slot| opcode.operand(Role::SrcSelect(slot)).is_some());
        slots.try_for_each(|slot| write!(f, " src{slot}_sel:{}", name(sdwa.src[usize::from(slot)])))
    }

    fn write_dpp(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let dpp = self.inst.dpp;
        if let Some(lanes) = dpp.lanes {
            write_list(f, "dpp8", (0..8).map(|lane| lanes >> (3 * lane) & 7))?;
        } else {
            self.write_dpp_pattern(f, dpp.control.into())?;
            write!(f, " row_mask:{:#x} bank_mask:{:#x}", dpp.row_mask, dpp.bank_mask)?;
            write_number(f, "bound_ctrl", dpp.bound_control.into())?;
        }
        write_number(f, "fi", dpp.fetch_inactive.into())
    }

    fn write_dpp_pattern(&self, f: &mut Formatter<'_>, control: u32) -> fmt::Result {
        let (name, amount) = match control {
            ..=0xff => return write_list(f, "quad_perm", (0..4).map(|lane| control >> (2 * lane) & 3)),
            0x101..=0x10f => ("row_shl", control & 15),
            0x111..=0x11f => ("row_shr", control & 15),
            0x121..0x130 => ("row_ror", control & 15),
            0x130 => ("wave_shl", 1),
            0x134 => ("wave_rol", 1),
            0x138 => ("wave_shr", 1),
            0x13c => ("wave_ror", 1),
            0x140 => return f.write_str(" row_mirror"),
            0x141 => return f.write_str(" row_half_mirror"),
            0x142 => ("row_bcast", 15),
            0x143 => ("row_bcast", 31),
            0x150..0x160 => {
                (if self.target.processor.has_wave32() { "row_share" } else { "row_newbcast" }, control & 15)
            }
            0x160..0x170 => ("row_xmask", control & 15),
            _ => ("dpp_ctrl", control),
        };
        write!(f, " {name}:{amount}")
    }
}

/// Writes ` name:value`, unless the value is zero.
pub(super) fn write_number(f: &mut Formatter<'_>, name: &str, value: u8) -> fmt::Result {
    if value == 0 { Ok(()) } else { write!(f, " {name}:{value}") }
}

/// Writes `count` bits as a list, unless they are the assembler's default.
fn write_bits(f: &mut Formatter<'_>, name: &str, bits: u8, count: usize, default: u8) -> fmt::Result {
    if bits == default { Ok(()) } else { write_list(f, name, (0..count).map(|bit| u32::from(bits) >> bit & 1)) }
}

fn write_list(f: &mut Formatter<'_>, name: &str, elements: impl Iterator<Item = u32>) -> fmt::Result {
    write!(f, " {name}:[{}]", elements.map(|element| element.to_string()).collect::<Vec<_>>().join(","))
}
