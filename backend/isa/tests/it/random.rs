//! Random operands for any opcode, within the rules that an assembler enforces.

use lanefuzz_isa::{
    Accepts, AccessKind, Arg, Encoding, Feature, Form, Generation, Half, Inst, Op, Opcode, OperandInfo, Pattern,
    Processor, Reg, RegFile, Role, Space, Target, Type,
};
use rand::Rng;
use rand::seq::IndexedRandom;
use rand_xoshiro::Xoshiro256PlusPlus;

/// What to pick where an operand takes several kinds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Variety {
    Any,
    /// A VGPR if it takes one, and no literal, because LLVM's verifier is stricter than its assembler about the rest.
    Registers,
}

pub(crate) fn instruction(opcode: Opcode, target: Target, rng: &mut Xoshiro256PlusPlus) -> Inst {
    Inst::from_operands(opcode, target, &operands(opcode, target, Variety::Any, rng)).unwrap()
}

pub(crate) fn operands(opcode: Opcode, target: Target, variety: Variety, rng: &mut Xoshiro256PlusPlus) -> Vec<Arg> {
    let reads_scalar = opcode.implicit_uses().iter().any(|reg| [Reg::VCC, Reg::M0].contains(reg))
        || opcode
            .operands()
            .iter()
            .any(|operand| !operand.is_def && [Accepts::SGPR, Accepts::LITERAL].contains(&operand.accepts));
    let is_bus_free = !(opcode.encoding().is_vector_alu() && reads_scalar
        || is_early_sdwa(opcode, target)
        || target.processor.base() == Processor::GFX1250 && opcode.type_of(Role::Src(0)) == Some(Type::PackedB32)
        || opcode.op == Op::V_ACCVGPR_WRITE_B32 && !target.processor.has_unified_agprs());
    let (uses_agprs, literal) = (
        target.processor.has_unified_agprs() && !opcode.form.has(Form::RTN) && rng.random(),
        rng.random_range(0x100..0x3000),
    );
    let next_vgpr = rng.random_range(0..8) * 4;
    let is_short = !matches!(opcode.encoding(), Encoding::Vop3 | Encoding::Vop3p);
    let mixes_widths = opcode.operands().iter().any(|operand| !operand.is_def && operand.ty.dwords(target.wave) == 1);
    let takes_long_literals = target.processor.has(Feature::Literal64) && is_short && !mixes_widths && rng.random();
    let args = Vec::new();
    let mut picker =
        Picker { opcode, target, variety, rng, args, next_vgpr, is_bus_free, uses_agprs, literal, takes_long_literals };
    for operand in opcode.operands() {
        let arg = picker.operand(operand);
        picker.args.push(arg);
    }
    picker.args
}

fn is_early_sdwa(opcode: Opcode, target: Target) -> bool {
    opcode.form.has(Form::SDWA) && !target.processor.has(Feature::ScalarSdwa)
}

struct Picker<'a> {
    opcode: Opcode,
    target: Target,
    variety: Variety,
    rng: &'a mut Xoshiro256PlusPlus,
    args: Vec<Arg>,
    /// Vector registers are handed out upward, so that no two operands overlap.
    next_vgpr: u32,
    /// Whether a source may still be an SGPR or a literal.
    is_bus_free: bool,
    uses_agprs: bool,
    /// All of an instruction's literals must be the same.
    literal: i64,
    takes_long_literals: bool,
}

impl Picker<'_> {
    fn operand(&mut self, operand: &OperandInfo) -> Arg {
        match operand.tied_to.or((operand.role == Role::Old).then_some(0)) {
            Some(def) => self.args[usize::from(def)],
            None if operand.ty == Type::Control => Arg::Imm(self.control(operand.role)),
            None => self.value(operand),
        }
    }

    fn value(&mut self, operand: &OperandInfo) -> Arg {
        let encoding = self.opcode.encoding();
        let is_long = matches!(encoding, Encoding::Vop3 | Encoding::Vop3p);
        let is_memory = !encoding.is_scalar_alu() && !encoding.is_vector_alu();
        let is_gfx12 = self.target.generation() == Generation::Gfx12;
        let is_possible = |kind: &Accepts| match *kind {
            _ if !operand.accepts.has(*kind) => false,
            _ if operand.accepts == *kind => true,
            _ if self.variety == Variety::Registers && operand.accepts.has(Accepts::VGPR) => *kind == Accepts::VGPR,
            Accepts::LITERAL if self.variety == Variety::Registers => false,
            Accepts::SGPR if self.opcode.form.has(Form::DPP) => false,
            Accepts::SGPR => self.is_bus_free,
            // llvm-mc takes no modifiers on a double-precision literal.
            Accepts::LITERAL if is_long && operand.ty == Type::F64 => false,
            Accepts::LITERAL => self.is_bus_free && (!is_long || self.target.processor.has_vop3_literal()),
            // The assembler makes a literal of any constant here.
            Accepts::INLINE if matches!(self.opcode.op, Op::V_CVT_PK_FP8_F16 | Op::V_CVT_PK_BF8_F16) => false,
            Accepts::INLINE => {
                !(self.opcode.form.has(Form::DPP)
                    || is_early_sdwa(self.opcode, self.target)
                    || is_memory && is_gfx12
                    || self.opcode.unit() == lanefuzz_isa::Unit::Matrix)
            }
            Accepts::AGPR if is_memory || operand.is_def => self.uses_agprs,
            Accepts::VGPR if operand.accepts.has(Accepts::AGPR) && (is_memory || operand.is_def) => !self.uses_agprs,
            _ => true,
        };
        let kinds = [Accepts::SGPR, Accepts::VGPR, Accepts::AGPR, Accepts::INLINE, Accepts::LITERAL];
        let kind = *kinds.into_iter().filter(is_possible).collect::<Vec<_>>().choose(self.rng).unwrap();
        if encoding.is_vector_alu() && !operand.is_def && matches!(kind, Accepts::SGPR | Accepts::LITERAL) {
            self.is_bus_free = false;
        }
        let dwords = operand.ty.dwords(self.target.wave);
        match kind {
            Accepts::SGPR => Arg::Reg(self.scalar(operand)),
            Accepts::VGPR => Arg::Reg(self.vector(RegFile::Vector, operand)),
            Accepts::AGPR => Arg::Reg(self.vector(RegFile::Accumulator, operand)),
            Accepts::INLINE => Arg::Imm(self.inline_constant(operand.ty)),
            _ if dwords == 2 && self.takes_long_literals => Arg::Imm(self.literal << 32 | self.literal),
            _ => Arg::Imm(if operand.ty == Type::F64 { self.literal << 32 } else { self.literal }),
        }
    }

    fn scalar(&mut self, operand: &OperandInfo) -> Reg {
        if self.opcode.op.name().starts_with("S_WAITCNT_") {
            return Reg::NULL;
        }
        if is_early_sdwa(self.opcode, self.target) {
            return Reg::VCC;
        }
        if self.opcode.op == Op::V_DUAL && operand.ty == Type::Mask {
            return Reg::sgpr(6);
        }
        let dwords = operand.ty.dwords(self.target.wave);
        let takes_special = self.opcode.encoding().is_scalar_alu() || operand.accepts.has(Accepts::VGPR);
        if takes_special && self.rng.random_ratio(1, 4) {
            let specials: &[Reg] =
                if dwords == 1 { &[Reg::M0, Reg::VCC_LO, Reg::EXEC_HI, Reg::ttmp(7)] } else { &[Reg::VCC, Reg::EXEC] };
            return *specials.choose(self.rng).unwrap();
        }
        let align = dwords.next_power_of_two().min(4);
        Reg::sgprs(self.rng.random_range(0..(100 - dwords) / align) * align, dwords)
    }

    fn vector(&mut self, file: RegFile, operand: &OperandInfo) -> Reg {
        let dwords = operand.ty.dwords(self.target.wave);
        let is_high = !operand.is_low_128 && self.rng.random();
        // The two components of a dual instruction must use different banks.
        let bank = match (self.opcode.op, operand.role) {
            // The assembler takes the long encoding only where the short one cannot do, as for two even results.
            (Op::V_DUAL, role) if self.opcode.mir_name().contains("e96") => {
                2 * u32::from(matches!(role, Role::Dst2 | Role::Src(3..)))
            }
            (Op::V_DUAL, role) => u32::from(matches!(role, Role::Dst2 | Role::Src(3..))),
            _ if dwords > 1 && self.target.processor.needs_aligned_tuples() => 2 * self.rng.random_range(0..2),
            _ => self.rng.random_range(0..4),
        };
        let reg = Reg::new(file, self.next_vgpr + bank + 128 * u32::from(is_high), dwords);
        self.next_vgpr += (bank + dwords).next_multiple_of(4);
        let half = if self.rng.random() { Half::High } else { Half::Low };
        if operand.is_half { reg.with_half(half) } else { reg }
    }

    fn inline_constant(&mut self, ty: Type) -> i64 {
        let two = match ty {
            // From gfx11 this operation repeats a floating-point constant in both halves, so the assembler avoids them.
            _ if self.opcode.op == Op::V_PK_FMAC_F16 => 2,
            Type::F16 | Type::Bf16 | Type::PackedF16 => 0x4000,
            Type::F32 | Type::B32 => 0x4000_0000,
            Type::F64 | Type::B64 => 0x4000 << 48,
            _ => 2,
        };
        if self.rng.random() { two } else { self.rng.random_range(-16..=64) }
    }

    fn control(&mut self, role: Role) -> i64 {
        let opcode = self.opcode;
        let name = opcode.op.name();
        let is_matrix = opcode.unit() == lanefuzz_isa::Unit::Matrix;
        let factor_format = |slot| match opcode.type_of(Role::Src(slot)) {
            Some(Type::Dwords(dwords)) if u32::from(dwords) * self.target.wave.lanes() == 256 => 4,
            Some(Type::Dwords(6 | 12)) => 2,
            _ => 0,
        };
        let range = match role {
            Role::SrcModifiers(slot) => return self.modifiers(slot),
            Role::Offset => return self.offset(),
            Role::CachePolicy => return self.cache_policy(),
            Role::Cbsz if name.contains("F8F6F4") => return factor_format(0),
            Role::Blgp if name.contains("F8F6F4") => return factor_format(1),
            Role::DppControl
                if opcode
                    .operands()
                    .iter()
                    .any(|operand| operand.ty.dwords(self.target.wave) == 2 && operand.ty != Type::Mask) =>
            {
                0x150..=0x15f
            }
            Role::DppControl => return *[0x1b, 0xe4, 0x103, 0x11f, 0x121, 0x140, 0x141].choose(self.rng).unwrap(),
            Role::Clamp if opcode.encoding() == Encoding::Vopc => 0..=0,
            Role::Omod if is_early_sdwa(opcode, self.target) => 0..=0,
            Role::ScaleFormat(_) if name.contains("_f4_f4") => 2..=2,
            Role::Reuse(_) | Role::UpperScales(_) => 0..=1,
            Role::Clamp | Role::BoundControl | Role::FetchInactive => 0..=1,
            Role::Omod if opcode.type_of(Role::Dst).is_some_and(Type::is_float) => 0..=3,
            // In MIR, keeping the rest of the result takes one more operand.
            Role::DstUnused => 0..=if self.variety == Variety::Any { 2 } else { 1 },
            Role::DstSelect if name.contains("MAC_") => 6..=6,
            Role::DstSelect | Role::SrcSelect(_) => 0..=6,
            Role::RowMask | Role::BankMask | Role::Abid => 0..=15,
            Role::Cbsz | Role::Blgp if is_matrix => 0..=7,
            Role::ByteSelect => 0..=3,
            Role::IndexKey => 0..=1,
            Role::Offset1 => 0..=255,
            Role::Label => -32768..=32767,
            Role::Imm if opcode.encoding() == Encoding::Sopk && name.ends_with("_I32") => -32768..=32767,
            Role::Imm if opcode.encoding() == Encoding::Sopk => 0..=0x7fff,
            Role::Imm if opcode.encoding().is_vector_alu() => 0..=255,
            Role::Imm if opcode.op == Op::S_WAITCNT => 0..=0xffff,
            Role::Imm => 0..=15,
            _ => 0..=0,
        };
        self.rng.random_range(range)
    }

    fn modifiers(&mut self, slot: u8) -> i64 {
        const NEG: i64 = 1;
        const ABS: i64 = 2;
        const OP_SEL: i64 = 4;
        const OP_SEL_HI: i64 = 8;
        const SEXT: i64 = 16;
        let opcode = self.opcode;
        let has = |role| opcode.operand(role).is_some();
        let name = opcode.op.name();
        if opcode.op == Op::V_DUAL && slot == 3 {
            // The assembler folds a minus into a constant that comes next.
            return 0;
        }
        if opcode.op == Op::V_DUAL {
            return self.rng.random::<i64>() & NEG;
        }
        if name.contains("MFMA_SCALE") {
            return self.rng.random::<i64>() & (OP_SEL | OP_SEL_HI);
        }
        if name.starts_with("V_CVT") && ["FP8", "BF8", "FP4", "_SR_"].iter().any(|word| name.contains(word)) {
            let keeps = has(Role::Old) && has(Role::OpSel);
            let picks_byte = slot == 2 && (name.contains("_SR_") || name.contains("PK_FP4"));
            let allowed = if slot == 0 && keeps {
                OP_SEL_HI
            } else if picks_byte {
                OP_SEL
            } else {
                0
            };
            return self.rng.random::<i64>() & allowed;
        }
        let ty = opcode.type_of(Role::Src(slot)).unwrap();
        let is_float = ty.is_float();
        let selects_half = has(Role::OpSel) && ty.is_16_bit() && !opcode.form.has_any(Form::T16 | Form::FAKE16);
        let allowed = match () {
            () if name.contains("DOT") || name.contains("WMMA") => {
                return if has(Role::OpSelHi) && !opcode.op.name().contains("WMMA") { OP_SEL_HI } else { 0 };
            }
            () if opcode.operand(Role::Src(slot)).unwrap().tied_to.is_some() => 0,
            () if has(Role::OpSelHi) && ty == Type::PackedB16 => OP_SEL | OP_SEL_HI,
            () if has(Role::OpSelHi) => NEG | ABS | OP_SEL | OP_SEL_HI,
            () if is_float && has(Role::Dst2) => NEG,
            () if is_float => NEG | ABS | if selects_half { OP_SEL } else { 0 },
            () if opcode.form.has(Form::SDWA) && !matches!(opcode.op, Op::V_CNDMASK_B32 | Op::V_LDEXP_F16) => SEXT,
            () if selects_half => OP_SEL,
            () => 0,
        };
        self.rng.random::<i64>() & allowed
    }

    fn offset(&mut self) -> i64 {
        let processor = self.target.processor;
        let without_access = if self.opcode.encoding() == Encoding::Ds { Space::Lds } else { Space::Global };
        let range = match self.opcode.access().map_or(without_access, |access| access.space) {
            Space::Lds if self.opcode.operand(Role::Offset1).is_some() => 0..=255,
            Space::Lds => 0..=0xffff,
            Space::Scalar => processor.scalar_load_offsets(),
            Space::ScalarBuffer => 0..=*processor.scalar_load_offsets().end(),
            Space::Buffer => processor.buffer_offsets(),
            Space::Flat => processor.flat_offsets(),
            _ => processor.scratch_offsets(),
        };
        let ends = [*range.start(), *range.end(), self.rng.random_range(range)];
        (*ends.choose(self.rng).unwrap()).into()
    }

    fn cache_policy(&mut self) -> i64 {
        let is_scalar = self.opcode.encoding() == Encoding::Smem;
        let kind = self.opcode.access().map(|access| access.kind);
        const NON_VOLATILE: i64 = 1 << 5;
        const SCALES_OFFSET: i64 = 1 << 11;
        let is_plain = self.opcode.access().is_some_and(|access| access.pattern == Pattern::Plain);
        let scales = is_plain && self.opcode.form.has_any(Form::SVS)
            || self.opcode.op == Op::GLOBAL_LOAD_DWORD && self.opcode.form.has(Form::SADDR);
        let allowed = match self.target.generation().max(Generation::Gfx9) {
            _ if self.target.processor.has(Feature::ScaledOffsets) && scales => NON_VOLATILE | SCALES_OFFSET,
            _ if self.target.processor.has(Feature::ScaledOffsets) && kind.is_some() => NON_VOLATILE | 0b10010,
            Generation::Gfx12 if kind.is_none() => 0b11000,
            Generation::Gfx12 if kind == Some(AccessKind::Atomic) => 0b10010,
            Generation::Gfx12 => 0b11010,
            _ if kind.is_none() => 0,
            Generation::Gfx9 if is_scalar => 0b1,
            Generation::Gfx9 if self.target.processor.is_gfx94x() => 0b10011,
            Generation::Gfx9 => 0b11,
            _ if is_scalar => 0b101,
            _ if kind == Some(AccessKind::Atomic) => 0b11,
            _ => 0b111,
        };
        let policy = self.rng.random::<i64>() & allowed;
        if kind == Some(AccessKind::Atomic) { policy & !1 | i64::from(self.opcode.form.has(Form::RTN)) } else { policy }
    }
}
