//! Data-parallel primitives: a lanewise instruction whose first source comes from another lane.

use lanefuzz_isa::Dpp;

use super::{Alu, general};
use crate::cross_lane::gather;
use crate::lanes::MAX_LANES;
use crate::memory::Memories;
use crate::source::{Slot, Source};
use crate::step::{Action, Builder, Built, Step};
use crate::trap::{Executed, Unsupported};
use crate::wave::Wave;

/// An instruction whose first source is permuted into temporary registers.
#[derive(Clone, Debug)]
pub(crate) struct Permuted {
    alu: Alu,
    sources: [Source; 2],
    /// The lane that each lane reads, if any.
    pattern: [Option<u8>; MAX_LANES],
    /// The lanes that the row and bank masks let through.
    enabled: u64,
    controls: Dpp,
}

pub(super) fn build(builder: Builder, mut alu: Alu, mut controls: Dpp) -> Built {
    let (mut pattern, mut enabled) = ([None; MAX_LANES], 0);
    let lanes = builder.target.wave.lanes() as u8;
    for lane in 0..lanes {
        let (source, is_enabled) = match controls.lanes {
            Some(selects) => (Some(lane & !7 | (selects >> (lane % 8 * 3)) as u8 & 7), true),
            None => (
                source_lane(controls.control, lane)?,
                controls.row_mask >> (lane / 16) & controls.bank_mask >> (lane / 4 % 4) & 1 == 1,
            ),
        };
        pattern[usize::from(lane)] = source.filter(|&source| source < lanes);
        enabled |= u64::from(is_enabled) << lane;
    }
    controls.bound_control |= controls.lanes.is_some();
    let temporaries = [0, 1].map(|dword| Source::Vector(Slot::TEMPORARY.plus(dword)));
    let sources = std::mem::replace(&mut alu.operands[0].sources, temporaries);
    Ok(builder.step(execute, Action::Permuted(Box::new(Permuted { alu, sources, pattern, enabled, controls }))))
}

fn source_lane(control: u16, lane: u8) -> Result<Option<u8>, Unsupported> {
    let (row, column, amount) = (lane & !15, lane & 15, control as u8 & 15);
    Ok(match control {
        0x000..=0x0ff => Some(lane & !3 | (control >> (lane % 4 * 2)) as u8 & 3),
        0x101..=0x10f => (column + amount < 16).then_some(lane + amount),
        0x111..=0x11f => column.checked_sub(amount).map(|column| row | column),
        0x121..=0x12f => Some(row | column.wrapping_sub(amount) & 15),
        0x130 => Some(lane + 1),
        0x134 => Some((lane + 1) % 64),
        0x138 => lane.checked_sub(1),
        0x13c => Some((lane + 63) % 64),
        0x140 => Some(lane ^ 15),
        0x141 => Some(lane ^ 7),
        0x142 => row.checked_sub(1),
        0x143 => (lane >= 32).then_some(31),
        0x150..=0x15f => Some(row | amount),
        0x160..=0x16f => Some(lane ^ amount),
        _ => return Err(Unsupported("this DPP control")),
    })
}

fn execute(step: &Step, wave: &mut Wave, _: &mut Memories<'_>) -> Executed {
    let Action::Permuted(permuted) = &*step.action else { unreachable!() };
    let active = wave.active()?;
    let readable = if permuted.controls.fetch_inactive { u64::MAX } else { active };
    let mut lanes = active & permuted.enabled;
    for dword in 0..permuted.alu.semantics.signature.operands[0].dwords() {
        let (vector, found) =
            gather(wave, permuted.sources[dword], readable, |lane| permuted.pattern[lane].map(usize::from));
        *wave.at_mut(Slot::TEMPORARY.plus(dword as u32)) = vector;
        lanes &= if permuted.controls.bound_control { u64::MAX } else { found };
    }
    general::run(&permuted.alu, step.site, wave, lanes);
    Ok(())
}
