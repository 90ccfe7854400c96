//! Scalar loads.

use lanefuzz_isa::{Access, Inst, Processor, Reg, Space};

use super::descriptor::Descriptor;
use super::flat::offset_scale;
use crate::memory::Memories;
use crate::source::Source;
use crate::step::{Action, Builder, Step};
use crate::trap::{Demand, Executed};
use crate::value::Word;
use crate::wave::Wave;

/// A decoded instruction of this kind.
#[derive(Clone, Debug)]
pub(crate) struct ScalarLoad {
    result: Reg,
    base: Reg,
    offset: Source,
    /// What `offset` counts, in bytes.
    scale: u32,
    immediate: i32,
    access: Access,
    processor: Processor,
}

pub(super) fn build(builder: Builder, inst: &Inst, access: Access) -> Option<Step> {
    let load = ScalarLoad {
        result: inst.dst?,
        base: inst.base()?,
        offset: Source::of(inst.scalar_offset(), 0),
        scale: offset_scale(inst, access),
        immediate: inst.imm,
        access,
        processor: builder.target.processor,
    };
    Some(builder.step(execute, Action::ScalarLoad(load)))
}

fn execute(step: &Step, wave: &mut Wave, memories: &mut Memories<'_>) -> Executed {
    let Action::ScalarLoad(load) = &*step.action else { unreachable!() };
    let size = load.access.bytes.min(4);
    let offset = u64::from(load.offset.demand(wave, Demand::Address, u32::MAX)?) * u64::from(load.scale);
    let offset = offset.wrapping_add_signed(load.immediate.into());
    let (base, limit) = match load.access.space {
        Space::ScalarBuffer => {
            let descriptor = Descriptor::read(wave, load.base, load.processor)?;
            (descriptor.base(), Some(descriptor.scalar_limit()))
        }
        _ => (wave.demand(Demand::Address, load.base)?, None),
    };
    // The hardware drops the address bits below the size of an element.
    let start = base.wrapping_add(offset) & !u64::from(size - 1);
    for (dword, reg) in load.result.units().enumerate() {
        let distance = 4 * dword as u64;
        let address = start.wrapping_add(distance);
        let word = match limit {
            Some(limit) if offset.saturating_add(distance + u64::from(size)) > limit => Word::defined(0),
            // Compilers round a scalar load up to a size that exists, past the end of its buffer.
            _ if dword > 0 => memories.global.read(address, 4).unwrap_or(Word::UNDEFINED),
            _ => memories.global.read(address, size as usize)?,
        };
        let spare = if load.access.is_signed { 32 - 8 * size } else { 0 };
        let extended = word.rearrange(|bits| ((bits << spare) as i32 >> spare) as u32);
        wave.set_scalar_from(reg, extended, memories.global.origin(address));
    }
    Ok(())
}
