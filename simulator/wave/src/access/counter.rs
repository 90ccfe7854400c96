//! Counters that a whole wave updates at once, and whose old value every active lane receives.

use lanefuzz_isa::{Inst, Op, Reg};

use crate::dispatch::address::ORDERED_COUNTERS;
use crate::lanes::first_lane;
use crate::memory::Memories;
use crate::source::{Slot, Source};
use crate::step::{Action, Builder, Built, Step};
use crate::trap::{Demand, Executed};
use crate::value::Word;
use crate::wave::Wave;

/// A decoded instruction of this kind.
#[derive(Clone, Debug)]
pub(crate) struct Counter {
    result: Slot,
    offset: u32,
    change: Change,
}

#[derive(Clone, Copy, Debug)]
enum Change {
    /// `ds_append` and `ds_consume`, in LDS: this much for each active lane.
    PerLane(i32),
    /// `ds_ordered_count`, with the first active lane's operand. Waves run in launch order, so order is kept.
    Ordered { operand: Source, swaps: bool },
}

pub(crate) fn build(builder: Builder, inst: &Inst) -> Option<Built> {
    let offset = inst.imm as u32 & 0xffff;
    let (offset, change) = match inst.op() {
        Op::DS_APPEND if !inst.gds => (offset, Change::PerLane(1)),
        Op::DS_CONSUME if !inst.gds => (offset, Change::PerLane(-1)),
        Op::DS_ORDERED_COUNT => {
            (offset & 0xfc, Change::Ordered { operand: Source::of(inst.src[0], 0), swaps: offset >> 12 & 1 == 1 })
        }
        _ => return None,
    };
    Some(Ok(builder.step(execute, Action::Counter(Counter { result: Slot::of(inst.dst?), offset, change }))))
}

fn execute(step: &Step, wave: &mut Wave, memories: &mut Memories<'_>) -> Executed {
    let Action::Counter(counter) = &*step.action else { unreachable!() };
    let lanes = wave.active()?;
    if lanes == 0 {
        return Ok(());
    }
    let (memory, base, operand, swaps) = match counter.change {
        Change::PerLane(each) => {
            let base = Source::Scalar(Reg::M0.index()).demand(wave, Demand::Address, 0xffff)?;
            (memories.lds.memory(), base.into(), Word::defined((each * lanes.count_ones() as i32) as u32), false)
        }
        Change::Ordered { operand, swaps } => {
            (&mut *memories.global, ORDERED_COUNTERS, operand.lane(wave, first_lane(lanes)), swaps)
        }
    };
    let address = base + u64::from(counter.offset);
    let old = memory.read(address, 4)?;
    let sum =
        old.get().zip(operand.get()).map_or(Word::UNDEFINED, |(old, operand)| Word::defined(old.wrapping_add(operand)));
    memory.write(address, 4, if swaps { operand } else { sum })?;
    wave.at_mut(counter.result).fill(old, lanes);
    Ok(())
}
