//! The `V_DUAL` opcodes, made of pairs of ordinary ones.

use super::{Code, Codes, Entry, Row};
use crate::{Accepts, Encoding, Form, Op, Opcode, OperandInfo, Processor, Reg, Role, Type, WaveSize};

/// Each component with its number, in the form that its name has in a pair.
const COMPONENTS: [(u8, Opcode); 27] = [
    (0, Op::V_FMAC_F32.e32()),
    (1, Op::V_FMAAK_F32.plain()),
    (2, Op::V_FMAMK_F32.plain()),
    (3, Op::V_MUL_F32.e32()),
    (4, Op::V_ADD_F32.e32()),
    (5, Op::V_SUB_F32.e32()),
    (6, Op::V_SUBREV_F32.e32()),
    (7, Op::V_MUL_LEGACY_F32.e32()),
    (8, Op::V_MOV_B32.e32()),
    (9, Op::V_CNDMASK_B32.e32()),
    (10, Op::V_MAX_F32.e32()),
    (11, Op::V_MIN_F32.e32()),
    (12, Op::V_DOT2C_F32_F16.e32()),
    (16, Op::V_ADD_U32.e32()),
    (17, Op::V_LSHLREV_B32.e32()),
    (BITWISE, Op::V_AND_B32.e32()),
    (19, Op::V_FMA_F32.e64()),
    (20, Op::V_SUB_U32.e32()),
    (21, Op::V_LSHRREV_B32.e32()),
    (22, Op::V_ASHRREV_I32.e32()),
    (23, Op::V_MAX_I32.e32()),
    (24, Op::V_MIN_I32.e32()),
    (32, Op::V_FMA_F64.e64()),
    (33, Op::V_ADD_F64.form(Form::PSEUDO.with(Form::E32))),
    (34, Op::V_MUL_F64.form(Form::PSEUDO.with(Form::E32))),
    (35, Op::V_MAX_NUM_F64.e32()),
    (36, Op::V_MIN_NUM_F64.e32()),
];

/// In a long pair this is `v_bitop2_b32`: a `v_bitop3_b32` whose third source is zero.
const BITWISE: u8 = 18;

/// The pairs of one encoding on some processors.
struct Family {
    form: Form,
    processors: &'static [Processor],
    is_first: fn(u8) -> bool,
    is_second: fn(u8) -> bool,
}

const FAMILIES: [Family; 4] = [
    Family {
        form: Form::GFX11,
        processors: &[Processor::GFX1100, Processor::GFX1150],
        is_first: |number| number < 16,
        is_second: |number| number <= BITWISE,
    },
    Family {
        form: Form::GFX12,
        processors: &[Processor::GFX1200],
        is_first: |number| number < 16,
        is_second: |number| number <= BITWISE,
    },
    Family {
        form: Form::GFX1250,
        processors: &[Processor::GFX1250],
        is_first: |number| number < 16,
        is_second: |number| matches!(number, 0..=17 | 20..=24),
    },
    Family {
        form: Form::GFX1250.with(Form::LONG_PAIR),
        processors: &[Processor::GFX1250],
        is_first: |number| matches!(number, 0 | 3..=17 | 19..=22 | 32..),
        is_second: |number| matches!(number, 0 | 3..=24),
    },
];

/// The ordinary opcode that does a component's work. A long pair has the modifiers of the 64-bit encoding.
pub(crate) fn component(number: u8, is_long: bool) -> Option<Opcode> {
    let Opcode { op, form } = COMPONENTS.iter().find(|component| component.0 == number)?.1;
    Some(match number {
        _ if !is_long => op.form(form),
        BITWISE => Op::V_BITOP3_B32.e64(),
        _ => op.form(form.without(Form::E32) | Form::E64),
    })
}

/// The short pair of two operations, on this processor.
pub(crate) fn short_pair(ops: [Op; 2], processor: Processor) -> Option<Opcode> {
    let [first, second] =
        ops.map(|op| COMPONENTS.iter().find(|(_, opcode)| opcode.op == op).map(|&(number, _)| number));
    let (first, second) = (first?, second?);
    let family = FAMILIES.iter().find(|family| family.processors.contains(&processor.base()))?;
    let exists = (family.is_first)(first) && (family.is_second)(second);
    exists.then(|| Op::V_DUAL.form(family.form.with_pair([first, second]))).filter(|pair| pair.is_on(processor))
}

/// A component as one half of a pair.
struct Half<'a> {
    number: u8,
    name: &'a str,
    entry: &'a Entry,
    operands: Vec<OperandInfo>,
}

pub(super) fn entries(rows: &[Row]) -> Vec<Entry> {
    let entry = |opcode: Opcode| rows[opcode.op as usize].find(opcode).expect("a component is in the table");
    let mut pairs = Vec::new();
    for family in &FAMILIES {
        let is_long = family.form.is_long_pair();
        let half = |&(number, named): &(u8, Opcode)| {
            let (name, entry) = (&entry(named).name[2..], entry(component(number, is_long)?));
            entry.code(family.processors[0])?;
            let name = if is_long && number == BITWISE { "BITOP2_B32_e64" } else { name };
            let operands = if is_long { long_operands(entry) } else { entry.operands.clone() };
            Some(Half { number, name, entry, operands })
        };
        let halves = |is_allowed: fn(u8) -> bool| -> Vec<Half> {
            COMPONENTS.iter().filter(|component| is_allowed(component.0)).filter_map(half).collect()
        };
        let seconds = halves(family.is_second);
        for first in halves(family.is_first) {
            pairs.extend(seconds.iter().map(|second| pair(&first, second, family)));
        }
    }
    pairs
}

/// What a long pair keeps of the 64-bit form: negation, no literal, and only VGPRs or a lane mask after the first source.
fn long_operands(entry: &Entry) -> Vec<OperandInfo> {
    let is_tied = |slot| entry.operand(Role::Src(slot)).is_some_and(|source| source.tied_to.is_some());
    let kept = |&operand: &OperandInfo| match operand.role {
        Role::Clamp | Role::Omod => None,
        Role::SrcModifiers(slot) if is_tied(slot) => None,
        Role::Src(2) if entry.opcode.op == Op::V_BITOP3_B32 => None,
        Role::Src(0) => Some(OperandInfo { accepts: operand.accepts.without(Accepts::LITERAL), ..operand }),
        Role::Src(_) if operand.ty != Type::Mask => Some(OperandInfo { accepts: Accepts::VGPR, ..operand }),
        _ => Some(operand),
    };
    entry.operands.iter().filter_map(kept).collect()
}

fn pair(x: &Half, y: &Half, family: &Family) -> Entry {
    let (first, second) = (x.entry, y.entry);
    let moved = y.operands.iter().map(|&operand| OperandInfo {
        role: second_role(operand.role),
        tied_to: operand.tied_to.map(|_| 1),
        ..operand
    });
    let mut operands: Vec<_> = x.operands.iter().copied().chain(moved).collect();
    operands.sort_by_key(|operand| !operand.is_def);
    let mut implicit_uses: Vec<Reg> = first.implicit_uses.clone();
    implicit_uses.extend(second.implicit_uses.iter().filter(|reg| !first.implicit_uses.contains(reg)));

    let [x_number, y_number] = [x.number, y.number].map(u16::from);
    // The bit that tells the two encodings apart counts as part of the number.
    let number = if family.form.is_long_pair() { 1 << 12 | x_number << 6 | y_number } else { x_number << 5 | y_number };
    let mut codes = Codes::default();
    for processor in family.processors {
        codes[processor.isa_index()] = Some(Code { number, mnemonic: "v_dual" });
    }
    Entry {
        opcode: Op::V_DUAL.form(family.form.with_pair([x.number, y.number])),
        name: format!("V_DUAL_{}_X_{}{}", x.name, y.name, family.form),
        encoding: Encoding::Vopd,
        operands,
        positions: Default::default(),
        implied_vcc: first
            .implied_vcc
            .iter()
            .copied()
            .chain(second.implied_vcc.iter().copied().map(second_role))
            .collect(),
        implicit_defs: Vec::new(),
        implicit_uses,
        wave: Some(WaveSize::W32),
        codes,
    }
}

/// Where an operand of the second component goes in the pair.
fn second_role(role: Role) -> Role {
    match role {
        Role::Src(slot) => Role::Src(slot + 3),
        Role::SrcModifiers(slot) => Role::SrcModifiers(slot + 3),
        Role::Dst => Role::Dst2,
        control => control,
    }
}
