//! Prints an instruction as llvm-mc reads it.

mod controls;
mod memory;

use std::fmt::{self, Formatter};

use super::encoded_sources;
use crate::inst::{inline_code, literal_bits};
use crate::{Accepts, Encoding, Form, Generation, Inst, Op, Opcode, Role, Src, Target, Type, WaitCounts};

impl Inst {
    /// The instruction in assembly.
    pub fn display(&self, target: Target) -> Assembly<'static> {
        Assembly { inst: Self { opcode: spelled_opcode(self, target), ..*self }, target, symbol: None }
    }
}

/// By default llvm-mc wants halves named on gfx11, and whole registers on gfx12, which can then name no high half.
fn spelled_opcode(inst: &Inst, target: Target) -> Opcode {
    let Opcode { op, form } = inst.opcode;
    if !form.has_any(Form::T16 | Form::FAKE16) {
        return inst.opcode;
    }
    let selects_byte = inst.opcode.operand(Role::ByteSelect).is_some();
    let high_halves = if selects_byte { inst.op_sel & Inst::DST_OP_SEL } else { inst.op_sel };
    let names_halves = target.generation() == Generation::Gfx11 || high_halves != 0;
    let twin = op.form(form.without(Form::T16 | Form::FAKE16) | if names_halves { Form::T16 } else { Form::FAKE16 });
    if twin.exists() { twin } else { inst.opcode }
}

/// An instruction that displays as assembly.
#[derive(Clone, Copy, Debug)]
pub struct Assembly<'a> {
    inst: Inst,
    target: Target,
    symbol: Option<&'a str>,
}

impl Assembly<'_> {
    /// Prints this expression in place of the branch distance or the [`Src::Literal`].
    pub(crate) fn with_symbol(self, symbol: Option<&str>) -> Assembly<'_> {
        Assembly { inst: self.inst, target: self.target, symbol }
    }

    fn write_mnemonic(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Opcode { op, form } = self.inst.opcode;
        let processor = self.target.processor;
        let Some(mnemonic) = self.inst.opcode.mnemonic(processor) else { return write!(f, "{}", self.inst.opcode) };
        let has_sibling = |suffix| op.opcodes().any(|other| other.form.has(suffix) && other.is_on(processor));
        let suffix = match () {
            () if form.has(Form::E64 | Form::DPP)
                || form == Form::DPP && self.inst.opcode.encoding() == Encoding::Vop3p =>
            {
                "_e64_dpp"
            }
            () if form.has(Form::DPP) => "_dpp",
            () if form.has(Form::SDWA) => "_sdwa",
            () if form.has(Form::E64) && has_sibling(Form::E32) => "_e64",
            () if form.has(Form::E32) && has_sibling(Form::E64) => "_e32",
            () => "",
        };
        write!(f, "{mnemonic}{suffix}")
    }

    /// The results and then the sources, VCC included where the encoding implies it.
    fn alu_roles(&self) -> Vec<Role> {
        let opcode = self.inst.opcode;
        let is_named = |role: &Role| match role {
            Role::Dst2 => opcode.type_of(Role::Dst2) == Some(Type::Mask),
            Role::Src(_) => {
                let has_field = encoded_sources(opcode).any(|source| source.role == *role);
                has_field
                    || opcode.type_of(*role).is_some()
                        && opcode.operand(*role).is_none_or(|source| source.accepts == Accepts::LITERAL)
            }
            _ => opcode.type_of(*role).is_some(),
        };
        let sources = (0..if opcode.has_scales() { 5 } else { 3 }).map(Role::Src);
        [Role::Dst, Role::Dst2].into_iter().chain(sources).filter(is_named).collect()
    }

    fn write_scalar_alu(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let inst = &self.inst;
        let mut operands: Vec<String> = self.alu_roles().into_iter().map(|role| self.operand(role)).collect();
        if inst.opcode.operand(Role::Label).is_some() {
            operands.push(self.symbol.map_or_else(|| inst.imm.to_string(), str::to_owned));
        } else if inst.opcode.operand(Role::Imm).is_some() && (inst.op() != Op::S_ENDPGM || inst.imm != 0) {
            let is_first = matches!(inst.op(), Op::S_SETREG_B32 | Op::S_SETREG_IMM32_B32);
            operands.insert(if is_first { 0 } else { operands.len() }, self.immediate());
        }
        write_operands(f, &operands)
    }

    fn immediate(&self) -> String {
        let (inst, processor) = (&self.inst, self.target.processor);
        let counts = WaitCounts::of(inst, processor).filter(|counts| counts.instructions(processor) == [*inst]);
        match counts.filter(|_| inst.op() == Op::S_WAITCNT) {
            Some(counts) => {
                let named = [("vmcnt", counts.load), ("expcnt", counts.export), ("lgkmcnt", counts.lds)];
                named
                    .iter()
                    .filter_map(|(name, count)| Some(format!("{name}({})", (*count)?)))
                    .collect::<Vec<_>>()
                    .join(" ")
            }
            None if inst.imm <= 64 => inst.imm.to_string(),
            None => format!("{:#x}", inst.imm),
        }
    }

    fn write_dual(&self, f: &mut Formatter<'_>, components: [Inst; 2]) -> fmt::Result {
        for (inst, separator) in components.into_iter().zip(["", " :: "]) {
            let component = Assembly { inst, ..*self };
            let mnemonic = match inst.op() {
                Op::V_DOT2C_F32_F16 => "v_dot2acc_f32_f16",
                Op::V_BITOP3_B32 => "v_bitop2_b32",
                _ => inst.opcode.mnemonic(self.target.processor).unwrap_or_default(),
            };
            write!(f, "{separator}v_dual{}", mnemonic.trim_start_matches('v'))?;
            // What the pair implies is not written: VCC in the short encoding, and the zero of `v_bitop2_b32`.
            let is_bitwise = inst.op() == Op::V_BITOP3_B32;
            let is_written =
                |&role: &Role| inst.opcode.operand(role).is_some() && !(is_bitwise && role == Role::Src(2));
            let roles = component.alu_roles().into_iter().filter(is_written);
            write_operands(f, &roles.map(|role| component.operand(role)).collect::<Vec<_>>())?;
            if is_bitwise {
                write!(f, " bitop3:{:#x}", inst.imm)?;
            }
        }
        Ok(())
    }

    /// An operand with the modifiers that are written around it.
    fn operand(&self, role: Role) -> String {
        let inst = &self.inst;
        let mut text = self.value(role);
        let Role::Src(slot) = role else { return text };
        let has = |mask: u8| mask >> slot & 1 != 0;
        if has(inst.sdwa.sext) {
            text = format!("sext({text})");
        }
        if has(inst.abs) {
            text = format!("|{text}|");
        }
        if has(inst.neg) && !inst.opcode.has_packed_modifiers() {
            text = if inst.value(role).reg().is_some() { format!("-{text}") } else { format!("neg({text})") };
        }
        text
    }

    fn value(&self, role: Role) -> String {
        let operand = self.inst.opcode.operand(role);
        let ty = operand.map_or(Type::Mask, |operand| operand.ty);
        let takes_inline = operand.is_some_and(|operand| operand.accepts.has(Accepts::INLINE));
        let inline = |bits| inline_code(bits, ty).filter(|_| takes_inline);
        match self.inst.value(role) {
            Src::None => "off".to_owned(),
            Src::Reg(reg) if !reg.is_scalar() && operand.is_some_and(|operand| operand.is_half) => {
                reg.with_half(self.inst.half_of(role)).to_string()
            }
            Src::Reg(reg) => reg.to_string(),
            Src::Const(bits) => inline(bits).map_or_else(|| literal(bits, ty), |code| inline_constant(code, ty)),
            Src::Literal(bits) => match self.symbol {
                Some(symbol) => symbol.to_owned(),
                None if inline(bits).is_some() || ty == Type::F64 && inline(bits >> 32).is_some() => {
                    format!("lit({})", literal(bits, ty))
                }
                None => literal(bits, ty),
            },
        }
    }
}

fn literal(bits: u64, ty: Type) -> String {
    match literal_bits(bits, ty) {
        Some(literal) if ty == Type::F64 => format!("{literal:#x}"),
        // The assembler would take a number this small for the high half.
        None if ty == Type::F64 && bits >> 32 == 0 => format!("lit64({bits:#x})"),
        _ => format!("{bits:#x}"),
    }
}

fn inline_constant(code: u16, ty: Type) -> String {
    const FLOATS: [&str; 9] = ["0.5", "-0.5", "1.0", "-1.0", "2.0", "-2.0", "4.0", "-4.0", "0.15915494"];
    match code {
        ..=192 => (code - 128).to_string(),
        193..240 => format!("-{}", code - 192),
        248 if ty.constant_bits() == 64 => "0.15915494309189532".to_owned(),
        _ => FLOATS[usize::from(code - 240)].to_owned(),
    }
}

fn write_operands(f: &mut Formatter<'_>, operands: &[String]) -> fmt::Result {
    if operands.is_empty() { Ok(()) } else { write!(f, " {}", operands.join(", ")) }
}

impl fmt::Display for Assembly<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        if let Some(components) = self.inst.components() {
            return self.write_dual(f, components);
        }
        self.write_mnemonic(f)?;
        match self.inst.opcode.encoding() {
            encoding if encoding.is_scalar_alu() => self.write_scalar_alu(f),
            encoding if encoding.is_vector_alu() => {
                write_operands(f, &self.alu_roles().into_iter().map(|role| self.operand(role)).collect::<Vec<_>>())?;
                self.write_vector_controls(f)
            }
            _ => self.write_memory(f),
        }
    }
}
