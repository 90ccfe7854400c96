//! Instructions that permute the lanes of a register.

use lanefuzz_isa::{Generation, Inst, Op};

use crate::lanes::{MAX_LANES, lanes_of};
use crate::memory::Memories;
use crate::source::{Slot, Source};
use crate::step::{Action, Builder, Built, Handler, Step};
use crate::trap::{Demand, Executed};
use crate::value::{Wide, Word};
use crate::vector::Vector;
use crate::wave::Wave;

/// A decoded instruction of this kind.
#[derive(Clone, Debug)]
pub(crate) struct Shuffle {
    to: Slot,
    from: Source,
    pattern: Pattern,
    fetches_inactive: bool,
    /// Whether a lane whose source is inactive gets zero, rather than being left alone.
    zeroes: bool,
}

#[derive(Clone, Copy, Debug)]
enum Pattern {
    /// Four bits for each lane of a row, from two scalars; then the lane's number is XORed with `flip`.
    Row {
        selects: [Source; 2],
        flip: usize,
    },
    /// As [`Pattern::Row`], with each lane's four bits from a VGPR.
    VariableRow {
        selects: Source,
        flip: usize,
    },
    /// The lane's number is ANDed, ORed and XORed with these.
    Masks {
        and: usize,
        or: usize,
        xor: usize,
    },
    Quad(u8),
    /// Within 32 lanes, keeping the bits of the lane's number that are in `fixed`.
    Rotate {
        amount: usize,
        fixed: usize,
    },
    /// For an FFT: within 32 lanes, the number's bits are reversed, apart from those in `fixed`.
    Reversed {
        fixed: usize,
    },
    /// A byte address in each lane, which wraps within groups of `span` lanes.
    Address {
        address: Source,
        offset: u32,
        span: usize,
    },
    /// Within groups of `width` lanes, a power of two. A lane that would read past its group reads itself.
    Group {
        motion: Motion,
        amount: Source,
        width: Source,
    },
    /// The lanes with this bit set in their number swap with the other register's lanes that have it clear.
    Swap(usize),
}

#[derive(Clone, Copy, Debug)]
enum Motion {
    Broadcast,
    Up,
    Down,
    Xor,
}

pub(crate) fn build(builder: Builder, inst: &Inst) -> Option<Built> {
    let source = |position: usize| Source::of(inst.src[position], 0);
    let lanes = builder.target.wave.lanes() as usize;
    let row = |flip| Pattern::Row { selects: [source(1), source(2)], flip };
    let group = |motion| Pattern::Group { motion, amount: source(1), width: source(2) };
    let splits_waves = matches!(builder.target.generation(), Generation::Gfx10 | Generation::Gfx11);
    let address =
        Pattern::Address { address: source(0), offset: inst.imm as u32, span: if splits_waves { 32 } else { lanes } };
    let (handler, pattern, from): (Handler, _, _) = match inst.op() {
        Op::V_PERMLANE16_B32 => (pull, row(0), 0),
        Op::V_PERMLANEX16_B32 => (pull, row(16), 0),
        Op::V_PERMLANE16_VAR_B32 => (pull, Pattern::VariableRow { selects: source(1), flip: 0 }, 0),
        Op::V_PERMLANEX16_VAR_B32 => (pull, Pattern::VariableRow { selects: source(1), flip: 16 }, 0),
        Op::V_PERMLANE64_B32 if lanes == 32 => return Some(Ok(builder.nothing())),
        Op::V_PERMLANE64_B32 => (pull, Pattern::Masks { and: 63, or: 0, xor: 32 }, 0),
        Op::V_PERMLANE_BCAST_B32 => (pull, group(Motion::Broadcast), 0),
        Op::V_PERMLANE_UP_B32 => (pull, group(Motion::Up), 0),
        Op::V_PERMLANE_DOWN_B32 => (pull, group(Motion::Down), 0),
        Op::V_PERMLANE_XOR_B32 => (pull, group(Motion::Xor), 0),
        Op::V_PERMLANE16_SWAP_B32 => (swap, Pattern::Swap(16), 0),
        Op::V_PERMLANE32_SWAP_B32 => (swap, Pattern::Swap(32), 0),
        Op::DS_BPERMUTE_B32 => (pull, address, 1),
        Op::DS_PERMUTE_B32 => (push, address, 1),
        Op::DS_SWIZZLE_B32 => (pull, swizzle(inst.imm as u16), 0),
        _ => return None,
    };
    let is_lds = matches!(inst.op(), Op::DS_BPERMUTE_B32 | Op::DS_PERMUTE_B32 | Op::DS_SWIZZLE_B32);
    let from = match inst.op() {
        Op::V_PERMLANE16_SWAP_B32 | Op::V_PERMLANE32_SWAP_B32 => Source::Vector(Slot::of(inst.dst2?)),
        _ => source(from),
    };
    let shuffle = Shuffle {
        to: Slot::of(inst.dst?),
        from,
        pattern,
        fetches_inactive: inst.dpp.fetch_inactive
            || inst.op() == Op::V_PERMLANE64_B32
            || matches!(pattern, Pattern::Group { .. }),
        zeroes: inst.dpp.bound_control || is_lds,
    };
    Some(Ok(builder.step(handler, Action::Shuffle(shuffle))))
}

fn swizzle(control: u16) -> Pattern {
    let field = |shift: u32| usize::from(control >> shift & 31);
    match control {
        0xe000.. => Pattern::Reversed { fixed: field(0) },
        0xc000.. => Pattern::Rotate {
            amount: if control & 1 << 10 == 0 { field(5) } else { 32 - field(5) },
            fixed: field(0) | 32,
        },
        0x8000.. => Pattern::Quad(control as u8),
        _ => Pattern::Masks { and: field(0) | 32, or: field(5), xor: field(10) },
    }
}

impl Pattern {
    /// The other lane of `lane`, and whether that is defined.
    fn partner(self, wave: &Wave, lane: usize) -> (usize, Option<Source>) {
        let doubtful = |word: Word, mask: u32, source| (word.undefined & mask != 0).then_some(source);
        match self {
            Self::Row { selects, flip } => {
                let select = Wide::from_words(selects[0].uniform(wave), selects[1].uniform(wave))
                    .rearrange(|bits| bits >> (lane % 16 * 4))
                    .low();
                ((lane & !15 | select.bits as usize & 15) ^ flip, doubtful(select, 15, selects[lane % 16 / 8]))
            }
            Self::VariableRow { selects, flip } => {
                let select = selects.lane(wave, lane);
                ((lane & !15 | select.bits as usize & 15) ^ flip, doubtful(select, 15, selects))
            }
            Self::Masks { and, or, xor } => ((lane & and | or) ^ xor, None),
            Self::Quad(selects) => (lane & !3 | usize::from(selects >> (lane % 4 * 2) & 3), None),
            Self::Rotate { amount, fixed } => (lane & fixed | (lane + amount) & !fixed & 31, None),
            Self::Reversed { fixed } => {
                let reversed = usize::from((lane as u8 & 31).reverse_bits() >> 3);
                (reversed >> fixed.count_ones() | lane & (fixed | 32), None)
            }
            Self::Address { address, offset, span } => {
                let word = address.lane(wave, lane);
                let within = (word.bits.wrapping_add(offset) / 4) as usize % span;
                (lane / span * span + within, doubtful(word, span as u32 * 4 - 1, address))
            }
            Self::Group { motion, amount, width } => {
                let [amount_word, width_word] = [amount, width].map(|source| source.uniform(wave));
                let lanes = width_word.bits.clamp(1, wave.size().lanes());
                let doubt = doubtful(amount_word, u32::MAX, amount).or(doubtful(width_word, u32::MAX, width));
                (motion.partner(lane, amount_word.bits as usize, lanes as usize), doubt)
            }
            Self::Swap(bit) => (lane ^ bit, None),
        }
    }
}

impl Motion {
    fn partner(self, lane: usize, amount: usize, width: usize) -> usize {
        let first = lane - lane % width;
        match self {
            Self::Broadcast => first + amount % width,
            Self::Up if lane % width >= amount => lane - amount,
            Self::Down if lane % width + amount < width => lane + amount,
            // As the manual has it, this one may read from an earlier group.
            Self::Xor if lane ^ amount < first + width => lane ^ amount,
            _ => lane,
        }
    }
}

/// What each lane reads from its partner, and the lanes whose partner is `readable`. The others read zero.
pub(crate) fn gather(
    wave: &Wave,
    from: Source,
    readable: u64,
    partner: impl Fn(usize) -> Option<usize>,
) -> (Vector, u64) {
    let (mut vector, mut found) = (Vector::defined([0; MAX_LANES]), 0);
    for lane in lanes_of(wave.all_lanes()) {
        if let Some(other) = partner(lane).filter(|&other| readable >> other & 1 == 1) {
            vector.set_lane(lane, from.lane(wave, other));
            found |= 1 << lane;
        }
    }
    vector.set_origin(from.origin(wave));
    (vector, found)
}

fn pull(step: &Step, wave: &mut Wave, _: &mut Memories<'_>) -> Executed {
    let Action::Shuffle(shuffle) = &*step.action else { unreachable!() };
    let active = wave.active()?;
    let readable = if shuffle.fetches_inactive { u64::MAX } else { active };
    let (mut vector, found) = gather(wave, shuffle.from, readable, |lane| Some(shuffle.pattern.partner(wave, lane).0));
    let mut lanes = if shuffle.zeroes { active } else { active & found };
    for lane in lanes_of(active) {
        if let Some(select) = shuffle.pattern.partner(wave, lane).1 {
            vector.make_undefined(1 << lane, select.origin(wave));
            lanes |= 1 << lane;
        }
    }
    wave.at_mut(shuffle.to).copy_from(&vector, lanes);
    Ok(())
}

/// Where lanes collide, the highest wins.
fn push(step: &Step, wave: &mut Wave, _: &mut Memories<'_>) -> Executed {
    let Action::Shuffle(shuffle) = &*step.action else { unreachable!() };
    let active = wave.active()?;
    let mut vector = Vector::defined([0; MAX_LANES]);
    for lane in lanes_of(active) {
        let (other, doubt) = shuffle.pattern.partner(wave, lane);
        if let Some(reg) = doubt.and_then(Source::reg) {
            wave.refuse(Demand::Index, reg, 1 << lane)?;
        }
        vector.set_lane(other, shuffle.from.lane(wave, lane));
    }
    vector.set_origin(shuffle.from.origin(wave));
    wave.at_mut(shuffle.to).copy_from(&vector, active);
    Ok(())
}

fn swap(step: &Step, wave: &mut Wave, _: &mut Memories<'_>) -> Executed {
    let Action::Shuffle(Shuffle {
        to,
        from: Source::Vector(from),
        pattern: Pattern::Swap(bit),
        fetches_inactive,
        zeroes,
    }) = *step.action
    else {
        unreachable!()
    };
    let active = wave.active()?;
    let readable = if fetches_inactive { u64::MAX } else { active };
    let upper = lanes_of(u64::MAX).filter(|lane| lane & bit != 0).fold(0, |mask, lane| mask | 1 << lane);
    let read = |slot| gather(wave, Source::Vector(slot), readable, |lane| Some(lane ^ bit));
    for (slot, (vector, found), lanes) in [(to, read(from), upper), (from, read(to), !upper)] {
        wave.at_mut(slot).copy_from(&vector, lanes & active & if zeroes { u64::MAX } else { found });
    }
    Ok(())
}
