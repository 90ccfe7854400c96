//! Wave-wide loads and stores of [`Memory`].
//!
//! Each tries three ways in turn: one block copy where the lanes' dwords are consecutive, a gather or scatter where
//! all addresses lie in one span and every bit is defined, and lane by lane with every check.

use super::Access;
use super::global::Memory;
use crate::lanes::{HALF, for_halves, half, half_mut, lanes_of};
use crate::trap::{Executed, Space, Trap};
use crate::value::{Origin, Word};
use crate::vector::Vector;

const HALF_BYTES: usize = HALF * 4;

impl Memory {
    /// Reads into the access's lanes of `into`.
    #[inline(always)]
    pub fn load(&mut self, access: &Access<'_>, into: &mut [Vector]) -> Executed {
        self.races.iter_mut().for_each(|races| races.note(access, false));
        let mut rest = access.lanes;
        if let (4, [into]) = (access.bytes, &mut *into) {
            for_halves!((index, selected) in access.lanes => {
                if let Some(at) = self.consecutive(access, index, selected, false) {
                    let block = &self.bytes[at..at + HALF_BYTES];
                    for (bits, bytes) in half_mut(&mut into.bits, index).iter_mut().zip(block.as_chunks().0) {
                        *bits = u32::from_le_bytes(*bytes);
                    }
                    rest &= !(u64::from(selected) << (index * HALF));
                }
            });
            into.mark_defined(access.lanes);
        }
        if rest == 0 {
            return Ok(());
        }
        let access = Access { lanes: rest, ..*access };
        if self.gather(&access, into) { Ok(()) } else { self.load_by_lane(&access, into) }
    }

    /// Writes the access's lanes of `from`.
    #[inline(always)]
    pub fn store(&mut self, access: &Access<'_>, from: &[Vector]) -> Executed {
        self.races.iter_mut().for_each(|races| races.note(access, true));
        let mut rest = access.lanes;
        if let (4, [from]) = (access.bytes, from) {
            for_halves!((index, selected) in access.lanes => {
                // The halves are stored in order, so that the highest lane's value is the one that stays.
                let in_order = index == 0 || rest as u32 == 0;
                if in_order && from.tainted() & access.lanes == 0
                    && let Some(at) = self.consecutive(access, index, selected, true)
                {
                    let block = &mut self.bytes[at..at + HALF_BYTES];
                    for (bytes, bits) in block.as_chunks_mut().0.iter_mut().zip(half(from.bits(), index)) {
                        *bytes = bits.to_le_bytes();
                    }
                    if let Some(written) = self.written.get_mut(at..at + HALF_BYTES) {
                        written.fill(true);
                    }
                    rest &= !(u64::from(selected) << (index * HALF));
                }
            });
        }
        let rest = Access { lanes: rest, ..*access };
        if rest.lanes != 0 && !self.scatter(&rest, from) {
            self.store_by_lane(&rest, from)?;
        }
        if self.races_are_undefined { self.mark_races(access, from) } else { Ok(()) }
    }

    /// The arena index of a whole half's dwords, if they are consecutive and now hold no undefined bit.
    #[inline(always)]
    fn consecutive(&mut self, access: &Access<'_>, index: usize, selected: u32, storing: bool) -> Option<usize> {
        let offsets = half(access.offsets, index);
        let mut strays = !selected;
        for (lane, &offset) in offsets.iter().enumerate() {
            strays |= offset.wrapping_sub(lane as u32 * 4) ^ offsets[0];
        }
        if strays != 0 || offsets[0] > u32::MAX - HALF_BYTES as u32 {
            return None;
        }
        let at = self.locate(access.base.wrapping_add(offsets[0].into()), HALF_BYTES as u64, storing)?;
        let undefined = self.undefined.get(at..at + HALF_BYTES);
        if undefined.is_some_and(|bytes| bytes.iter().fold(0, |any, bits| any | bits) != 0) {
            return None;
        }
        self.mark(at, HALF_BYTES, storing);
        Some(at)
    }

    fn load_by_lane(&mut self, access: &Access<'_>, into: &mut [Vector]) -> Executed {
        for lane in lanes_of(access.lanes) {
            for ((distance, size), into) in access.dwords().zip(&mut *into) {
                let address = access.address(lane).wrapping_add(distance);
                let word = match self.read(address, size) {
                    Ok(word) => word,
                    // A load may be widened within its 16 aligned bytes, and so past the end of its buffer.
                    Err(_) if distance != 0 && address / 16 == access.address(lane) / 16 => Word::UNDEFINED,
                    Err(trap) => return Err(in_lane(trap, lane)),
                };
                into.set_lane(lane, word);
                if word.undefined != 0 {
                    into.set_origin(self.origin(address));
                }
            }
        }
        Ok(())
    }

    pub(crate) fn origin(&self, address: u64) -> Origin {
        if self.space == Space::Lds { Origin::Lds(address as u32) } else { Origin::Global(address) }
    }

    fn store_by_lane(&mut self, access: &Access<'_>, from: &[Vector]) -> Executed {
        for lane in lanes_of(access.lanes) {
            for ((distance, size), from) in access.dwords().zip(from) {
                let address = access.address(lane).wrapping_add(distance);
                self.write(address, size, from.lane(lane)).map_err(|trap| in_lane(trap, lane))?;
            }
        }
        Ok(())
    }

    /// Makes undefined each bit that does not now hold what some lane stored there.
    fn mark_races(&mut self, access: &Access<'_>, from: &[Vector]) -> Executed {
        let offsets = || lanes_of(access.lanes).map(|lane| u64::from(access.offsets[lane]));
        if offsets().zip(offsets().skip(1)).all(|(low, high)| low + u64::from(access.bytes) <= high) {
            return Ok(());
        }
        for lane in lanes_of(access.lanes) {
            for ((distance, size), from) in access.dwords().zip(from) {
                let address = access.address(lane).wrapping_add(distance);
                let (stored, now) = (from.lane(lane), self.read(address, size)?);
                let undefined = (stored.bits ^ now.bits) | stored.undefined | now.undefined;
                self.write(address, size, Word { undefined: undefined & u32::MAX >> (32 - 8 * size), ..now })?;
            }
        }
        Ok(())
    }
}

fn in_lane(mut trap: Box<Trap>, number: usize) -> Box<Trap> {
    if let Trap::OutOfBounds { lane, .. } | Trap::ReadOnly { lane, .. } = &mut *trap {
        *lane = Some(number as u8);
    }
    trap
}

#[cfg(test)]
mod tests {
    use super::*;
    use rand::seq::IndexedRandom;
    use rand::{Rng, SeedableRng};
    use rand_xoshiro::Xoshiro256PlusPlus;

    const START: u64 = 0x1000;
    const SIZE: u32 = 1500;

    fn word(rng: &mut impl Rng, is_tainted: bool) -> Word {
        Word { bits: rng.random(), undefined: if is_tainted && rng.random_ratio(1, 50) { rng.random() } else { 0 } }
    }

    fn memory(rng: &mut impl Rng) -> Memory {
        let mut memory = if rng.random_ratio(1, 4) { Memory::first_touch(1) } else { Memory::strict() };
        memory.map(START, &Vec::from_iter((0..SIZE).map(|_| rng.random())), true);
        for _ in 0..*[0, 0, 3, 300].choose(rng).unwrap() {
            memory.write(START + u64::from(rng.random_range(0..SIZE)), 1, Word::UNDEFINED).unwrap();
        }
        memory.fork().unwrap_or(memory)
    }

    #[test]
    fn block_copies_and_gathers_do_what_each_lane_would() {
        let rng = &mut Xoshiro256PlusPlus::seed_from_u64(1);
        for _ in 0..4000 {
            let (stride, spread) = *[(4, 1), (4, 1), (16, 1), (0, 200), (0, SIZE - 16), (0, SIZE)].choose(rng).unwrap();
            let offsets = &std::array::from_fn(|lane| stride * lane as u32 + rng.random_range(0..spread));
            let lanes = *[u64::MAX, u32::MAX.into(), rng.random(), rng.random::<u64>() << 32].choose(rng).unwrap();
            let access = Access { base: START, offsets, lanes, bytes: *[1, 2, 4, 4, 8, 12, 16].choose(rng).unwrap() };
            let is_tainted = rng.random_ratio(1, 4);
            let mut data = vec![Vector::UNDEFINED; access.bytes.div_ceil(4) as usize];
            for register in &mut data {
                (0..64).for_each(|lane| register.set_lane(lane, word(rng, is_tainted)));
            }

            let (mut quick, mut quick_data) = (memory(rng), data.clone());
            let mut slow = quick.clone();
            let ended = match rng.random() {
                true => (quick.load(&access, &mut quick_data), slow.load_by_lane(&access, &mut data)),
                false => (quick.store(&access, &data), slow.store_by_lane(&access, &data)),
            };
            assert_eq!(ended.0, ended.1, "{access:?}");
            if ended.0.is_err() {
                continue;
            }
            for (quick, slow) in quick_data.iter().zip(&data) {
                assert!((0..64).all(|lane| quick.lane(lane) == slow.lane(lane)), "{access:?}");
            }
            assert!((START..START + u64::from(SIZE)).all(|at| quick.peek(at) == slow.peek(at)), "{access:?}");
            assert!(quick.written().eq(slow.written()), "{access:?}");
            assert_eq!(quick.uses, slow.uses, "{access:?}");
        }
    }
}
