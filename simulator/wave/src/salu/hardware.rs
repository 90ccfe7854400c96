//! Instructions that read and write fields of hardware registers.

use lanefuzz_isa::{Feature, Generation, Inst, Op, Processor, Reg, Src, VgprBanks};

use crate::dispatch::address::{PRIVATE_APERTURE, SHARED_APERTURE};
use crate::memory::Memories;
use crate::source::Source;
use crate::step::{Action, Builder, Built, Handler, Step};
use crate::trap::{Demand, Executed, Unsupported};
use crate::value::{Wide, Word};
use crate::wave::Wave;

/// A copy of some bits from one scalar to another.
#[derive(Clone, Debug)]
pub(crate) struct HardwareField {
    from: Source,
    to: Reg,
    /// The field's place in the hardware register.
    shift: u32,
    mask: u32,
}

const MEMORY_BASES: u32 = (SHARED_APERTURE >> 48 << 16 | PRIVATE_APERTURE >> 48) as u32;

// The messages that return something.
const GET_DOORBELL: i32 = 128;
const GET_REALTIME: i32 = 131;

// Hardware registers.
const MODE: i32 = 1;
const SCHEDULING_MODE: i32 = 26;
const SHADER_CYCLES: i32 = 29;

/// A clock moves on only when it is read, so that two compilations of a program read the same times. This much at each
/// reading ends a loop that waits for it soon.
const TICKS: u64 = 1024;

pub(super) fn build(builder: Builder, inst: &Inst) -> Option<Built> {
    let immediate = Source::Constant(inst.imm as u32);
    let source = Source::of(inst.src[0], 0);
    let step = |handler: Handler, from, to, shift: u32, bits: u32| {
        builder
            .step(handler, Action::Hardware(HardwareField { from, to, shift, mask: u32::MAX >> (32 - bits) << shift }))
    };
    let (shift, bits) = (inst.imm as u32 >> 6 & 31, (inst.imm as u32 >> 11 & 31) + 1);
    let named = || hardware_register(inst.imm as u32 & 63, builder.target.processor);
    let index_mode = Source::Constant(inst.src[1].constant().map_or(inst.imm as u32, |bits| bits as u32));
    Some(match inst.op() {
        Op::S_ROUND_MODE => Ok(step(set, immediate, Reg::MODE, 0, 4)),
        Op::S_DENORM_MODE => Ok(step(set, immediate, Reg::MODE, 4, 4)),
        Op::S_SET_VGPR_MSB => Ok(set_banks(builder, VgprBanks::from_immediate(inst.imm))),
        // No other wave wants registers, so the request is granted.
        Op::S_ALLOC_VGPR => Ok(step(get, Source::Constant(1), Reg::SCC, 0, 1)),
        Op::S_MEMTIME | Op::S_MEMREALTIME | Op::S_GET_SHADER_CYCLES_U64 => {
            Ok(step(read_clock, Source::ZERO, inst.dst?, 0, 32))
        }
        Op::S_SENDMSG_RTN_B32 | Op::S_SENDMSG_RTN_B64 if inst.imm == GET_REALTIME => {
            Ok(step(read_clock, Source::ZERO, inst.dst?, 0, 32))
        }
        Op::S_SENDMSG_RTN_B32 if inst.imm == GET_DOORBELL => Ok(step(get, Source::ZERO, inst.dst?, 0, 32)),
        Op::S_GETREG_B32 if inst.imm & 63 == SHADER_CYCLES && builder.target.processor.has_wave32() => {
            Ok(step(read_clock, Source::ZERO, inst.dst?, shift, bits))
        }
        Op::S_GETREG_B32 => {
            named().map(|from| step(get, Source::of(from, 0), inst.dst.unwrap_or(Reg::NULL), shift, bits))
        }
        Op::S_SETREG_IMM32_B32 if inst.imm & 63 == MODE && builder.target.processor.has(Feature::VgprBanks) => {
            let banks = VgprBanks::FIRST.after(inst)?;
            Ok(builder.sequence([step(set, source, Reg::MODE, shift, bits), set_banks(builder, banks)]))
        }
        // This only changes which dependencies the hardware itself waits for.
        Op::S_SETREG_B32 | Op::S_SETREG_IMM32_B32
            if inst.imm & 63 == SCHEDULING_MODE && builder.target.generation() == Generation::Gfx12 =>
        {
            Ok(builder.nothing())
        }
        Op::S_SETREG_B32 | Op::S_SETREG_IMM32_B32 => {
            let to = named().and_then(|to| to.reg().ok_or(Unsupported("a write to this hardware register")));
            to.map(|to| step(set, source, to, shift, bits))
        }
        Op::S_SET_GPR_IDX_IDX => Ok(step(set, source, Reg::M0, 0, 8)),
        Op::S_SET_GPR_IDX_MODE => Ok(step(set, immediate, Reg::M0, 12, 4)),
        Op::S_SET_GPR_IDX_ON => Ok(builder.sequence([
            step(set, source, Reg::M0, 0, 8),
            step(set, index_mode, Reg::M0, 12, 4),
            builder.step(switch_indexing::<true>, Action::Nothing),
        ])),
        Op::S_SET_GPR_IDX_OFF => Ok(builder.step(switch_indexing::<false>, Action::Nothing)),
        _ => return None,
    })
}

fn set_banks(builder: Builder, banks: VgprBanks) -> Step {
    let from = Source::Constant(banks.in_mode());
    builder.step(set, Action::Hardware(HardwareField { from, to: Reg::MODE, shift: 0, mask: VgprBanks::IN_MODE }))
}

fn hardware_register(id: u32, processor: Processor) -> Result<Src, Unsupported> {
    match (id, processor.generation()) {
        (1, _) => Ok(Reg::MODE.into()),
        (15, Generation::Gfx9 | Generation::Gfx10 | Generation::Gfx11) => Ok(Src::Const(MEMORY_BASES.into())),
        (20, Generation::Gfx10 | Generation::Gfx11) => Ok(Reg::FLAT_SCRATCH_LO.into()),
        (21, Generation::Gfx10 | Generation::Gfx11) => Ok(Reg::FLAT_SCRATCH_HI.into()),
        // These say where the wave runs, which is always the first slot of the first unit.
        (4, Generation::Gfx8)
        | (4 | 20, Generation::Gfx9)
        | (23 | 24, Generation::Gfx10 | Generation::Gfx11 | Generation::Gfx12) => Ok(Src::Const(0)),
        // The wave's place in its cluster, of which a launch has none.
        (28, _) if processor.base() == Processor::GFX1250 => Ok(Src::Const(0)),
        // The high half of the cycle counter.
        (30, Generation::Gfx12) => Ok(Src::Const(0)),
        _ => Err(Unsupported("this hardware register")),
    }
}

fn get(step: &Step, wave: &mut Wave, _: &mut Memories<'_>) -> Executed {
    let Action::Hardware(field) = &*step.action else { unreachable!() };
    let word = field.from.uniform(wave).rearrange(|bits| (bits & field.mask) >> field.shift);
    wave.set_scalar_from(field.to, word, field.from.origin(wave));
    Ok(())
}

fn read_clock(step: &Step, wave: &mut Wave, _: &mut Memories<'_>) -> Executed {
    let Action::Hardware(field) = &*step.action else { unreachable!() };
    wave.clock += TICKS;
    let time = if field.to.dwords() == 2 { wave.clock } else { (wave.clock & u64::from(field.mask)) >> field.shift };
    wave.set_wide(field.to, Wide::defined(time));
    Ok(())
}

fn set(step: &Step, wave: &mut Wave, _: &mut Memories<'_>) -> Executed {
    let Action::Hardware(field) = &*step.action else { unreachable!() };
    let word = match field.to {
        Reg::MODE => Word::defined(field.from.demand(wave, Demand::Mode, field.mask >> field.shift)?),
        _ => field.from.uniform(wave),
    };
    let merged = wave.scalar(field.to).merge(word.rearrange(|bits| bits << field.shift), field.mask);
    let origin = if word.undefined == 0 { wave.origin(field.to) } else { field.from.origin(wave) };
    wave.set_scalar_from(field.to, merged, origin);
    Ok(())
}

fn switch_indexing<const ON: bool>(_: &Step, wave: &mut Wave, _: &mut Memories<'_>) -> Executed {
    wave.set_indexing(ON);
    Ok(())
}
