//! Reading and writing parts of generic values.

use lanefuzz_isa::Reg;
use lanefuzz_wave::{MAX_LANES, Row, Wave, Wide, Word, lanes_of};

/// A value of at most 64 bits for each lane.
///
/// Invariant: `undefined[lane]` has meaning only for a lane in `tainted`.
pub(crate) struct Column {
    pub(crate) bits: [u64; MAX_LANES],
    pub(crate) tainted: u64,
    undefined: [u64; MAX_LANES],
}

impl Default for Column {
    fn default() -> Column {
        Column { bits: [0; MAX_LANES], tainted: 0, undefined: [0; MAX_LANES] }
    }
}

impl Column {
    pub(crate) fn undefined(&self, lane: usize) -> u64 {
        if self.tainted >> lane & 1 == 0 { 0 } else { self.undefined[lane] }
    }

    pub(crate) fn lane(&self, lane: usize) -> Wide {
        Wide { bits: self.bits[lane], undefined: self.undefined(lane) }
    }

    /// Makes these bits of a lane undefined too.
    pub(crate) fn spoil(&mut self, lane: usize, bits: u64) {
        self.undefined[lane] = self.undefined(lane) | bits;
        self.tainted |= u64::from(bits != 0) << lane;
    }

    pub(crate) fn set_lane(&mut self, lane: usize, value: Wide) {
        self.bits[lane] = value.bits;
        self.tainted &= !(1 << lane);
        self.spoil(lane, value.undefined);
    }
}

/// How many lanes a loop must cover to reach all of `lanes`.
pub(super) fn span(lanes: u64) -> usize {
    if lanes >> 32 == 0 { 32 } else { MAX_LANES }
}

/// The lowest `bits` bits.
pub(super) fn mask(bits: u32) -> u64 {
    u64::MAX >> (64 - bits)
}

/// At most 64 bits of a register tuple, within two of its registers, or a constant.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Field {
    Bits { reg: Reg, shift: u32, bits: u32 },
    Constant(u64),
}

impl Field {
    /// `bits` bits of `reg`, from bit `offset` up, if they lie within two registers.
    pub(crate) fn new(reg: Reg, offset: u32, bits: u32) -> Option<Field> {
        let shift = offset % 32;
        (bits > 0 && shift + bits <= 64).then(|| Field::Bits {
            reg: reg.slice(offset / 32, (shift + bits).div_ceil(32)),
            shift,
            bits,
        })
    }

    pub(crate) fn width(self) -> u32 {
        if let Field::Bits { bits, .. } = self { bits } else { 64 }
    }

    /// One lane's value, extended with zeros.
    pub(crate) fn lane(self, wave: &Wave, lane: usize) -> Wide {
        match self {
            Field::Constant(bits) => Wide::defined(bits),
            Field::Bits { reg, shift, bits } => {
                whole_lane(wave, reg, lane).rearrange(|word| word >> shift & mask(bits))
            }
        }
    }

    pub(super) fn read(self, wave: &Wave, lanes: u64, into: &mut Column) {
        let count = span(lanes);
        let tainted = match self {
            Field::Bits { reg, shift, bits } if !reg.is_scalar() => {
                let (low, high) = (wave.vector(reg), wave.vector(reg.dword(reg.dwords() - 1)));
                for ((into, &low), &high) in into.bits[..count].iter_mut().zip(low.bits()).zip(high.bits()) {
                    *into = (u64::from(low) | u64::from(high) << 32) >> shift & mask(bits);
                }
                (low.tainted() | high.tainted()) & lanes
            }
            _ => {
                let value = self.lane(wave, 0);
                into.bits[..count].fill(value.bits);
                if value.undefined == 0 { 0 } else { lanes }
            }
        };
        into.tainted = 0;
        lanes_of(tainted).for_each(|lane| into.spoil(lane, self.lane(wave, lane).undefined));
    }

    /// Leaves the other bits of the registers as they are. A scalar takes the first of `lanes`.
    pub(super) fn write(self, wave: &mut Wave, lanes: u64, from: &Column) {
        let Field::Bits { reg, shift, bits } = self else { return };
        for (dword, unit) in (0..).zip(reg.units()) {
            let part = move |value: u64| (value << shift >> (dword * 32)) as u32;
            let changed = part(mask(bits));
            let merged = |old: Word, lane| {
                old.merge(Word { bits: part(from.bits[lane]), undefined: part(from.undefined(lane)) }, changed)
            };
            if unit.is_scalar() {
                wave.set_scalar(unit, merged(wave.scalar(unit), lanes_of(lanes).next().unwrap_or(0)));
                continue;
            }
            let vector = wave.vector_mut(unit);
            let careful = lanes & (from.tainted | if changed == u32::MAX { 0 } else { vector.tainted() });
            let mut row: Row = *vector.bits();
            for (old, &new) in row[..span(lanes)].iter_mut().zip(&from.bits) {
                *old = *old & !changed | part(new) & changed;
            }
            vector.write(&row, lanes & !careful);
            lanes_of(careful).for_each(|lane| vector.set_lane(lane, merged(vector.lane(lane), lane)));
        }
    }
}

fn whole_lane(wave: &Wave, reg: Reg, lane: usize) -> Wide {
    Wide::from_words(
        wave.lane(reg, lane),
        if reg.dwords() > 1 { wave.lane(reg.dword(1), lane) } else { Word::defined(0) },
    )
}
