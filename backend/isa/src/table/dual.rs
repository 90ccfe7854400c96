//! The `V_DUAL` opcodes, made of pairs of ordinary ones.

use super::{Code, Codes, Entry, Row};
use crate::opcode::Flags;
use crate::{Encoding, Form, Op, Opcode, OperandInfo, Processor, Reg, Role, Unit, WaveSize};

/// Each component with its number. Only numbers below 16 can come first.
const COMPONENTS: [(u8, Opcode); 16] = [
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
    (18, Op::V_AND_B32.e32()),
];

pub(crate) fn component(number: u8) -> Option<Opcode> {
    COMPONENTS.iter().find(|component| component.0 == number).map(|component| component.1)
}

pub(super) fn row(rows: &[Row]) -> Row {
    let components = COMPONENTS
        .map(|(number, opcode)| (number, rows[opcode.op as usize].find(opcode).expect("a component is in the table")));
    let mut row = Row::new("V_DUAL", Flags::default(), Unit::Vector, None);
    for (revision, processor) in [(Form::GFX11, Processor::GFX1100), (Form::GFX12, Processor::GFX1200)] {
        let present = components.iter().filter(|component| component.1.code(processor).is_some());
        for first in present.clone().filter(|component| component.0 < 16) {
            present.clone().for_each(|second| row.add(pair(*first, *second, revision, processor)));
        }
    }
    row
}

fn pair((x, first): (u8, &Entry), (y, second): (u8, &Entry), revision: Form, processor: Processor) -> Entry {
    let moved = second.operands.iter().map(|&operand| OperandInfo {
        role: second_role(operand.role),
        tied_to: operand.tied_to.map(|_| 1),
        ..operand
    });
    let mut operands: Vec<_> = first.operands.iter().copied().chain(moved).collect();
    operands.sort_by_key(|operand| !operand.is_def);
    let mut implicit_uses: Vec<Reg> = first.implicit_uses.clone();
    implicit_uses.extend(second.implicit_uses.iter().filter(|reg| !first.implicit_uses.contains(reg)));
    let mut codes = Codes::default();
    codes[processor.isa_index()] = Some(Code { number: u16::from(x) << 5 | u16::from(y), mnemonic: "v_dual" });
    Entry {
        opcode: Op::V_DUAL.form(revision.with_pair([x, y])),
        name: format!("V_DUAL_{}_X_{}{revision}", &first.name[2..], &second.name[2..]),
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
        _ => Role::Dst2,
    }
}
