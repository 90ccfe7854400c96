//! Ideal private memory: it exists only inside live objects, and each lane has its own.

use lanefuzz_wave::{Access, Executed, Origin, Private, Space, Trap, Vector, Word, lanes_of};
use std::collections::BTreeMap;
use std::ops::Range;

#[derive(Default)]
pub(crate) struct Stack {
    /// The dword of every lane, by aligned offset. An absent one is undefined.
    rows: BTreeMap<u32, Box<Vector>>,
    /// The objects of every activation, outermost first.
    pub(crate) live: Vec<Range<u32>>,
    /// Whether the stores from now on are volatile, and of aligned dwords.
    pub(crate) is_volatile: bool,
    /// For each dword that such a store has written, the lanes in which that was the last write.
    volatile: BTreeMap<u32, u64>,
}

impl Stack {
    pub(crate) fn clear(&mut self) {
        self.rows.clear();
        self.live.clear();
        self.volatile.clear();
    }

    /// What volatile stores have left in `object`. The other lanes of each dword are undefined.
    pub(crate) fn volatile_in(&self, object: Range<u32>) -> impl Iterator<Item = Vector> {
        self.volatile.range(object).filter_map(|(offset, &lanes)| {
            let mut stored = Vector::UNDEFINED;
            stored.copy_from(self.rows.get(offset)?, lanes);
            Some(stored)
        })
    }

    fn note_store(&mut self, offset: u32, size: u32, lanes: u64) {
        if self.is_volatile && size == 4 {
            *self.volatile.entry(offset).or_default() |= lanes;
            return;
        }
        self.volatile.range_mut(offset & !3..offset + size).for_each(|(_, volatile)| *volatile &= !lanes);
    }

    /// Forgets the contents from `offset` up, so that the next frame there starts undefined.
    pub(crate) fn release(&mut self, offset: u32) {
        self.rows.split_off(&offset);
    }

    pub(crate) fn rows(&self) -> impl Iterator<Item = &Vector> {
        self.rows.values().map(|row| &**row)
    }

    pub(crate) fn peek(&self, offset: u32) -> Option<&Vector> {
        self.rows.get(&offset).map(|row| &**row)
    }

    pub(crate) fn row(&mut self, offset: u32) -> &mut Vector {
        self.rows.entry(offset).or_insert_with(|| {
            let mut row = Box::new(Vector::UNDEFINED);
            row.set_origin(Origin::Scratch(offset));
            row
        })
    }

    /// Calls `visit` with each distinct offset of an access and the lanes that use it, once it is known to be valid.
    fn for_each_offset(&mut self, access: &Access, mut visit: impl FnMut(&mut Stack, u32, u64)) -> Executed {
        let mut remaining = access.lanes;
        while let Some(first) = lanes_of(remaining).next() {
            let same = |lane: &usize| access.offsets[*lane] == access.offsets[first];
            let lanes = lanes_of(remaining).filter(same).fold(0, |mask, lane| mask | 1 << lane);
            let offset = access.address(first) as u32;
            if !self.is_live(offset, access.bytes) {
                return Err(Box::new(Trap::OutOfBounds {
                    space: Space::Private,
                    address: offset.into(),
                    lane: Some(first as u8),
                }));
            }
            visit(self, offset, lanes);
            remaining &= !lanes;
        }
        Ok(())
    }

    /// A wide access may span neighbouring objects, as a merged load of two stack arguments does.
    fn is_live(&self, offset: u32, bytes: u32) -> bool {
        let (mut next, end) = (offset, offset.saturating_add(bytes));
        while next < end {
            match self.live.iter().rfind(|object| object.contains(&next)) {
                Some(object) => next = object.end,
                None => return false,
            }
        }
        offset < end
    }

    fn read_bytes(&mut self, offset: u32, size: u32, lane: usize) -> Word {
        (0..size).fold(Word::defined(0), |word, byte| {
            let (at, row) = (offset + byte, self.row((offset + byte) & !3));
            word.merge(row.lane(lane).rearrange(|bits| bits >> (at % 4 * 8) << (byte * 8)), 0xff << (byte * 8))
        })
    }

    fn write_bytes(&mut self, offset: u32, size: u32, lane: usize, word: Word) {
        for byte in 0..size {
            let (shift, row) = ((offset + byte) % 4 * 8, self.row((offset + byte) & !3));
            row.set_lane(lane, row.lane(lane).merge(word.rearrange(|bits| bits >> (byte * 8) << shift), 0xff << shift));
        }
    }
}

/// The offset and size of each dword of an access that starts at `offset`.
fn dwords(offset: u32, bytes: u32) -> impl Iterator<Item = (u32, u32)> {
    (0..bytes).step_by(4).map(move |start| (offset + start, (bytes - start).min(4)))
}

impl Private for Stack {
    fn load(&mut self, access: &Access, into: &mut [Vector]) -> Executed {
        self.for_each_offset(access, |stack, offset, lanes| {
            for ((offset, size), into) in dwords(offset, access.bytes).zip(&mut *into) {
                if size == 4 && offset.is_multiple_of(4) {
                    into.copy_from(stack.row(offset), lanes);
                } else {
                    lanes_of(lanes).for_each(|lane| into.set_lane(lane, stack.read_bytes(offset, size, lane)));
                }
            }
        })
    }

    fn store(&mut self, access: &Access, from: &[Vector]) -> Executed {
        self.for_each_offset(access, |stack, offset, lanes| {
            for ((offset, size), from) in dwords(offset, access.bytes).zip(from) {
                stack.note_store(offset, size, lanes);
                if size == 4 && offset.is_multiple_of(4) {
                    stack.row(offset).copy_from(from, lanes);
                } else {
                    lanes_of(lanes).for_each(|lane| stack.write_bytes(offset, size, lane, from.lane(lane)));
                }
            }
        })
    }
}
