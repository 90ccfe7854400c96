//! A wave's swizzled scratch.
//!
//! The hardware interleaves the lanes' dwords, so that dword `n` of every lane is one contiguous row. A row is
//! kept as a [`Vector`], which makes a spill or reload a masked register copy.

use super::{Access, Private};
use crate::lanes::{self, first_lane, lanes_of};
use crate::trap::{Executed, Space, Trap};
use crate::value::{Origin, Word};
use crate::vector::Vector;

/// Scratch for every lane of one wave, undefined at first. Only the rows that are touched take room.
#[derive(Clone, Debug, Default)]
pub struct Scratch {
    base: u64,
    size: u32,
    floor: u32,
    below_floor: Option<(u8, u32)>,
    /// For each dword offset, its index in `rows`, or `UNTOUCHED`.
    index: Vec<u32>,
    /// The first `touched.len()` are in use. The rest are kept from earlier runs to save clearing them.
    rows: Vec<Vector>,
    touched: Vec<u32>,
}

const UNTOUCHED: u32 = u32::MAX;
/// Finding and copying the lanes of one row takes as long as loading this many one by one.
const FEWEST_IN_ROW: u32 = 3;

impl Scratch {
    /// `size` bytes for each lane, rounded down to dwords, whose first row lies at the global address `base`.
    pub fn new(base: u64, size: u32) -> Self {
        Self { base, size: size & !3, ..Self::default() }
    }

    /// Makes this a new scratch, at a cost that depends only on how much the last run touched.
    pub fn reset(&mut self, base: u64, size: u32) {
        self.touched.drain(..).for_each(|dword| self.index[dword as usize] = UNTOUCHED);
        (self.base, self.size, self.floor, self.below_floor) = (base, size & !3, 0, None);
    }

    /// The global address of the first row, which the buffer descriptor or FLAT_SCRATCH must hold.
    #[inline]
    pub fn base(&self) -> u64 {
        self.base
    }

    /// Bytes for each lane.
    pub fn size(&self) -> u32 {
        self.size
    }

    /// Every row that has been touched, in no order.
    pub fn touched_rows(&self) -> &[Vector] {
        &self.rows[..self.touched.len()]
    }

    /// From now on, notes accesses below the per-lane offset `floor`.
    pub fn set_floor(&mut self, floor: u32) {
        self.floor = floor;
    }

    /// The lane and offset of an access below the floor, if there was one since the last call.
    #[inline]
    pub fn take_below_floor(&mut self) -> Option<(u8, u32)> {
        self.below_floor.is_some().then(|| self.below_floor.take())?
    }

    pub(crate) fn is_below_floor(&self) -> bool {
        self.below_floor.is_some()
    }

    /// The row at `offset`, if an access there is aligned, needs no report, and is not the first. A row that was
    /// touched before is within bounds, which are whole dwords.
    #[inline(always)]
    pub(crate) fn ordinary_row(&mut self, offset: u64) -> Option<&mut Vector> {
        self.ordinary_index(offset).and_then(|index| self.rows.get_mut(index))
    }

    /// The same, to read.
    #[inline(always)]
    pub(crate) fn peek_ordinary(&self, offset: u64) -> Option<&Vector> {
        self.rows.get(self.ordinary_index(offset)?)
    }

    #[inline(always)]
    fn ordinary_index(&self, offset: u64) -> Option<usize> {
        if !offset.is_multiple_of(4) || offset < self.floor.into() {
            return None;
        }
        Some(*self.index.get(offset as usize / 4)? as usize)
    }

    /// The dword of every lane at an aligned offset, unless nothing has touched it.
    pub fn peek(&self, offset: u32) -> Option<&Vector> {
        self.rows.get(*self.index.get(offset as usize / 4)? as usize)
    }

    /// The dword of every lane at an aligned offset, which must be within bounds.
    #[inline(always)]
    pub fn row(&mut self, offset: u32) -> &mut Vector {
        let index = match self.index.get(offset as usize / 4) {
            Some(&index) if index != UNTOUCHED => index as usize,
            _ => self.touch(offset / 4),
        };
        &mut self.rows[index]
    }

    #[inline(never)]
    fn touch(&mut self, dword: u32) -> usize {
        let index = self.touched.len();
        self.touched.push(dword);
        if self.index.len() <= dword as usize {
            self.index.resize(dword as usize + 1, UNTOUCHED);
        }
        self.index[dword as usize] = index as u32;
        if index == self.rows.len() {
            self.rows.push(Vector::UNDEFINED);
        }
        self.rows[index].make_undefined(u64::MAX, Origin::Scratch(dword * 4));
        index
    }

    /// Checks that `bytes` at `offset` exist, on behalf of `lanes`.
    #[inline(always)]
    pub(crate) fn admit(&mut self, offset: u64, bytes: u32, lanes: u64) -> Executed<u32> {
        let lane = first_lane(lanes) as u8;
        if offset.saturating_add(bytes.into()) > u64::from(self.size) {
            return Err(out_of_bounds(offset, lane));
        }
        if offset < u64::from(self.floor) {
            self.below_floor = Some((lane, offset as u32));
        }
        Ok(offset as u32)
    }

    /// The offset that all lanes share, if the access is of whole rows.
    #[inline(always)]
    fn shared_row(access: &Access<'_>) -> Option<u64> {
        let first = access.offsets[first_lane(access.lanes)];
        let offset = access.base.wrapping_add(first.into());
        let whole_rows = offset.is_multiple_of(4) && access.bytes >= 4 && access.lanes != 0;
        (whole_rows && lanes::lanes_where(access.offsets, access.lanes, |other, _| other != first) == 0)
            .then_some(offset)
    }

    /// Loads a dword for each lane whose row is ordinary and defined there, and gives the other lanes.
    #[inline(always)]
    fn gather(&mut self, access: &Access<'_>, into: &mut Vector) -> u64 {
        // A short array has few rows, and the lanes of each are copied at once. That pays while they are many.
        let mut scattered = access.lanes;
        while scattered != 0 {
            let first = first_lane(scattered);
            let alike = lanes::lanes_where(access.offsets, scattered, |offset, _| offset == access.offsets[first]);
            match self.ordinary_row(access.address(first)) {
                Some(row) if row.tainted() & alike == 0 && alike.count_ones() >= FEWEST_IN_ROW => {
                    into.write(row.bits(), alike)
                }
                _ => break,
            }
            scattered &= !alike;
        }

        let mut rest = 0;
        for lane in lanes_of(scattered) {
            match self.ordinary_row(access.address(lane)) {
                Some(row) if row.tainted() >> lane & 1 == 0 => into.bits[lane] = row.bits[lane],
                _ => rest |= 1 << lane,
            }
        }
        into.mark_defined(access.lanes & !rest);
        rest
    }

    /// Stores the dword of each lane that is defined and whose row is ordinary, and gives the other lanes.
    #[inline(always)]
    fn scatter(&mut self, access: &Access<'_>, from: &Vector) -> u64 {
        let mut rest = access.lanes & from.tainted();
        for lane in lanes_of(access.lanes & !rest) {
            match self.ordinary_row(access.address(lane)) {
                Some(row) => row.set_lane(lane, Word::defined(from.bits[lane])),
                None => rest |= 1 << lane,
            }
        }
        rest
    }

    fn load_by_lane(&mut self, access: &Access<'_>, into: &mut [Vector]) -> Executed {
        for lane in lanes_of(access.lanes) {
            let start = self.admit(access.address(lane), access.bytes, 1 << lane)?;
            for ((distance, size), into) in access.dwords().zip(&mut *into) {
                let mut word = Word::defined(0);
                for piece in pieces(start + distance as u32, size) {
                    let row = self.row(piece.row);
                    let part = row.lane(lane).rearrange(|bits| (bits & piece.mask).rotate_right(piece.rotation));
                    word = word.merge(part, piece.mask.rotate_right(piece.rotation));
                    if part.undefined != 0 {
                        into.set_origin(row.origin());
                    }
                }
                into.set_lane(lane, word);
            }
        }
        Ok(())
    }

    fn store_by_lane(&mut self, access: &Access<'_>, from: &[Vector]) -> Executed {
        for lane in lanes_of(access.lanes) {
            let start = self.admit(access.address(lane), access.bytes, 1 << lane)?;
            for ((distance, size), from) in access.dwords().zip(from) {
                for piece in pieces(start + distance as u32, size) {
                    let row = self.row(piece.row);
                    let part = from.lane(lane).rearrange(|bits| bits.rotate_left(piece.rotation));
                    row.set_lane(lane, row.lane(lane).merge(part, piece.mask));
                    if part.undefined & piece.mask != 0 {
                        row.set_origin(from.origin());
                    }
                }
            }
        }
        Ok(())
    }
}

impl Private for Scratch {
    #[inline(always)]
    fn load(&mut self, access: &Access<'_>, into: &mut [Vector]) -> Executed {
        let Some(offset) = Self::shared_row(access) else {
            let lanes = if access.bytes == 4 { self.gather(access, &mut into[0]) } else { access.lanes };
            return self.load_by_lane(&Access { lanes, ..*access }, into);
        };
        let start = self.admit(offset, access.bytes, access.lanes)?;
        for (dword, into) in into.iter_mut().enumerate() {
            into.copy_from(self.row(start + dword as u32 * 4), access.lanes);
        }
        Ok(())
    }

    #[inline(always)]
    fn store(&mut self, access: &Access<'_>, from: &[Vector]) -> Executed {
        let Some(offset) = Self::shared_row(access) else {
            let lanes = if access.bytes == 4 { self.scatter(access, &from[0]) } else { access.lanes };
            return self.store_by_lane(&Access { lanes, ..*access }, from);
        };
        let start = self.admit(offset, access.bytes, access.lanes)?;
        for (dword, from) in from.iter().enumerate() {
            self.row(start + dword as u32 * 4).copy_from(from, access.lanes);
        }
        Ok(())
    }
}

#[cold]
fn out_of_bounds(address: u64, lane: u8) -> Box<Trap> {
    Box::new(Trap::OutOfBounds { space: Space::Private, address, lane: Some(lane) })
}

/// The part of a small or unaligned access that lies in one row.
struct Piece {
    row: u32,
    /// The row's bits that take part.
    mask: u32,
    /// How far left the register's bits turn to reach their place in the row.
    rotation: u32,
}

#[inline]
fn pieces(offset: u32, size: usize) -> impl Iterator<Item = Piece> {
    let rotation = offset % 4 * 8;
    let masks = (u64::MAX >> (64 - 8 * size)) << rotation;
    let piece = move |row, mask: u64| Piece { row, mask: mask as u32, rotation };
    [piece(offset & !3, masks), piece((offset & !3).wrapping_add(4), masks >> 32)]
        .into_iter()
        .filter(|piece| piece.mask != 0)
}

#[cfg(test)]
mod tests {
    use super::*;
    use rand::{Rng, SeedableRng};
    use rand_xoshiro::Xoshiro256PlusPlus;

    #[test]
    fn a_gather_loads_what_each_lane_would() {
        let rng = &mut Xoshiro256PlusPlus::seed_from_u64(1);
        for _ in 0..1000 {
            let rows = 1 << rng.random_range(1..7);
            let mut scratch = Scratch::new(0, 4 * rows);
            for (row, lane) in (0..rows).flat_map(|row| (0..64).map(move |lane| (row, lane))) {
                let undefined = if rng.random_ratio(1, 200) { 0xff } else { 0 };
                scratch.row(4 * row).set_lane(lane, Word { bits: rng.random(), undefined });
            }
            let offsets = &std::array::from_fn(|_| 4 * rng.random_range(0..rows));
            let access = Access { base: 0, offsets, lanes: rng.random::<u64>() | rng.random::<u64>(), bytes: 4 };

            let [mut quick, mut slow] = [[Vector::UNDEFINED], [Vector::UNDEFINED]];
            scratch.load(&access, &mut quick).unwrap();
            scratch.load_by_lane(&access, &mut slow).unwrap();
            assert!((0..64).all(|lane| quick[0].lane(lane) == slow[0].lane(lane)), "{access:?}");
        }
    }
}
