//! Instructions and their operands.

use super::{Printer, commas, flag_words, ir_name};
use crate::{
    FrameIndex, Instr, InstrFlags, NumberKind, Opcode, Operand, Placeholder, Pseudo, Reg, RegFlags, RegOperand, VReg,
    VRegName,
};
use lanefuzz_isa as isa;
use std::fmt::{self, Formatter};

impl Printer<'_> {
    pub(super) fn instr(self, f: &mut Formatter, instr: &Instr) -> fmt::Result {
        let defs = instr.def_count();
        let is_metadata = |index: usize| matches!(instr.operands[index], Operand::Other(text) if self.function[text].starts_with('!'));
        let printable = (0..instr.operands.len()).filter(|&index| self.has_ir || !is_metadata(index));
        let mut operands: Vec<_> = printable.map(|index| self.operand(instr, index, index < defs)).collect();
        if defs > 0 {
            write!(f, "{} = ", commas(&operands[..defs]))?;
        }
        f.write_str(&flag_words(instr.flags - InstrFlags::BUNDLED))?;
        match self.function.spelling.name_of_opcode(instr.opcode) {
            Some(name) => f.write_str(name)?,
            None => write!(f, "{}", instr.opcode)?,
        }
        operands
            .extend(instr.symbol.map(|name| format!("pre-instr-symbol <mcsymbol {}>", ir_name(&self.function[name]))));
        operands.extend(instr.trailer.filter(|_| self.has_ir).map(|text| self.function[text].to_owned()));
        if operands.len() > defs {
            write!(f, " {}", commas(&operands[defs..]))?;
        }
        if !instr.memory.is_empty() {
            write!(f, " :: {}", commas(instr.memory.iter().map(|memory| self.memory(memory))))?;
        }
        Ok(())
    }

    fn operand(self, instr: &Instr, index: usize, is_result: bool) -> String {
        let function = self.function;
        if instr.opcode == Pseudo::INLINEASM.into()
            && let Some(word) = self.asm_word(instr, index)
        {
            return word;
        }
        let defines_bfloat =
            || instr.operands[0].as_virtual().is_some_and(|vreg| function[vreg].kind == Some(NumberKind::BFloat));
        match instr.operands[index] {
            Operand::Reg(operand) => self.register(as_llc_reads(instr.opcode, operand), is_result),
            Operand::Imm(value) => value.to_string(),
            Operand::Int { bits: 1, value } => format!("i1 {}", value != 0),
            Operand::Int { bits, value } => format!("i{bits} {value}"),
            Operand::Float { encoding, .. } if defines_bfloat() => format!("bfloat 0xR{encoding:04X}"),
            Operand::Float { bits, encoding } => float(bits, encoding),
            Operand::Block(block) => format!("%bb.{}", function[block].number),
            Operand::Frame(index) => self.object_name(index),
            Operand::Global { name, offset, relocation } => {
                let flags = relocation.map(|relocation| format!("target-flags({}) ", relocation.name()));
                format!("{}@{}{}", flags.unwrap_or_default(), ir_name(&function[name]), addend(offset))
            }
            Operand::External(name) => format!("&{}", ir_name(&function[name])),
            Operand::SubReg(sub) => format!("%subreg.{sub}"),
            Operand::Intrinsic(name) => format!("intrinsic(@{})", &function[name]),
            Operand::IntPredicate(predicate) => format!("intpred({})", predicate.name()),
            Operand::FloatPredicate(predicate) => format!("floatpred({})", predicate.name()),
            Operand::ShuffleMask(mask) => format!("shufflemask({})", &function[mask]),
            Operand::RegMask(text) | Operand::Other(text) => function[text].to_owned(),
        }
    }

    fn register(self, operand: RegOperand, is_result: bool) -> String {
        let mut text = String::from(match (operand.is_implicit(), operand.is_def()) {
            (true, true) => "implicit-def ",
            (true, false) => "implicit ",
            (false, true) if !is_result => "def ",
            (false, _) => "",
        });
        text += &flag_words(operand.flags - RegFlags::DEF - RegFlags::IMPLICIT).replace("debug", "debug-use");
        text += &self.reg(operand.reg);
        if !operand.sub.is_none() {
            text += &format!(".{}", operand.sub);
        }
        // A register with no def has nowhere else to state its class.
        if let Some(vreg) =
            operand.reg.as_virtual().filter(|_| operand.flags.intersects(RegFlags::DEF | RegFlags::UNDEF))
        {
            text += &format!(":{}", self.constraint(vreg));
            text.extend(self.function[vreg].ty.map(|ty| format!("({})", ty.spelled(self.function[vreg].kind))));
        }
        text.extend(operand.tied.map(|def| format!("(tied-def {def})")));
        text
    }

    pub(super) fn reg(self, reg: Reg) -> String {
        match reg {
            Reg::Physical(reg) => reg.mir_name().to_string(),
            Reg::Placeholder(placeholder) => format!("${}", Placeholder::ALL[placeholder as usize].1),
            Reg::Virtual(vreg) => match &self.function[vreg].name {
                VRegName::Number(number) => format!("%{number}"),
                VRegName::Named(name) => format!("%{name}"),
            },
        }
    }

    pub(super) fn constraint(self, vreg: VReg) -> String {
        let info = &self.function[vreg];
        info.class.map_or_else(|| info.bank.unwrap_or("_").to_owned(), |class| class.to_string())
    }

    pub(super) fn object_name(self, index: FrameIndex) -> String {
        let object = &self.function.frame[index];
        format!("%{}stack.{}", if object.fixed { "fixed-" } else { "" }, object.id)
    }
}

/// For wave32, llc prints an opcode's own implicit VCC as `$vcc_lo`, but reads only `$vcc`.
fn as_llc_reads(opcode: Opcode, operand: RegOperand) -> RegOperand {
    let own = |opcode: isa::Opcode| if operand.is_def() { opcode.implicit_defs() } else { opcode.implicit_uses() };
    let is_narrowed = operand.is_implicit() && operand.reg == isa::Reg::VCC_LO.into();
    if is_narrowed && opcode.as_target().is_some_and(|opcode| own(opcode).contains(&isa::Reg::VCC)) {
        RegOperand { reg: isa::Reg::VCC.into(), ..operand }
    } else {
        operand
    }
}

pub(super) fn addend(offset: i32) -> String {
    match offset {
        0 => String::new(),
        1.. => format!(" + {offset}"),
        _ => format!(" - {}", offset.unsigned_abs()),
    }
}

fn float(bits: u16, encoding: u64) -> String {
    let single = f32::from_bits(encoding as u32);
    match bits {
        16 => format!("half 0xH{encoding:04X}"),
        32 if single.is_nan() => {
            format!("float {:#018X}", encoding >> 31 << 63 | 0x7ff << 52 | (encoding & 0x7f_ffff) << 29)
        }
        32 => format!("float {:#018X}", f64::from(single).to_bits()),
        _ => format!("double {encoding:#018X}"),
    }
}
