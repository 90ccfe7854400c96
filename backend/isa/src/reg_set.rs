//! A set of physical registers.

use std::fmt;
use std::ops::{BitAnd, BitOr, BitOrAssign, Sub};

use crate::{Reg, RegFile};

const WORDS_PER_FILE: usize = 4;
const FILE_SIZE: u32 = 64 * WORDS_PER_FILE as u32;

/// A set of 32-bit physical registers from all files. A half stands for its whole register, and registers past the
/// physical ones are never members.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct RegSet([u64; 3 * WORDS_PER_FILE]);

/// Each word that the tuple touches, with its bits there.
#[inline]
fn positions(reg: Reg) -> impl Iterator<Item = (usize, u64)> {
    let (first_word, end, mut next) = (reg.file() as usize * WORDS_PER_FILE, reg.end().min(FILE_SIZE), reg.index());
    std::iter::from_fn(move || {
        let (first, count) = (next, (64 - next % 64).min(end.checked_sub(next).filter(|&left| left > 0)?));
        next += count;
        Some((first_word + first as usize / 64, u64::MAX >> (64 - count) << (first % 64)))
    })
}

impl RegSet {
    /// The set with no member.
    pub const EMPTY: Self = Self([0; 3 * WORDS_PER_FILE]);

    /// Adds every register of a tuple.
    #[inline]
    pub fn insert(&mut self, reg: Reg) {
        positions(reg).for_each(|(word, bits)| self.0[word] |= bits);
    }

    /// Removes every register of a tuple.
    #[inline]
    pub fn remove(&mut self, reg: Reg) {
        positions(reg).for_each(|(word, bits)| self.0[word] &= !bits);
    }

    /// Whether every register of the tuple is a member.
    #[inline]
    pub fn contains(&self, reg: Reg) -> bool {
        reg.end() <= FILE_SIZE && positions(reg).all(|(word, bits)| self.0[word] & bits == bits)
    }

    /// Whether any register of the tuple is a member.
    #[inline]
    pub fn overlaps(&self, reg: Reg) -> bool {
        positions(reg).any(|(word, bits)| self.0[word] & bits != 0)
    }

    /// Whether there is no member.
    pub fn is_empty(&self) -> bool {
        *self == Self::EMPTY
    }

    /// The number of members.
    pub fn len(&self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    /// The members, by file and then by index.
    pub fn iter(&self) -> impl Iterator<Item = Reg> + use<> {
        let set = *self;
        RegFile::ALL.into_iter().flat_map(move |file| set.in_file(file))
    }

    /// The members in one file, by index.
    pub fn in_file(&self, file: RegFile) -> impl Iterator<Item = Reg> + use<> {
        let words = self.0;
        (0..WORDS_PER_FILE).flat_map(move |word| {
            let mut bits = words[file as usize * WORDS_PER_FILE + word];
            std::iter::from_fn(move || {
                let lowest = (bits != 0).then(|| bits.trailing_zeros())?;
                bits &= bits - 1;
                Some(Reg::new(file, 64 * word as u32 + lowest, 1))
            })
        })
    }

    fn combine(self, other: Self, operation: impl Fn(u64, u64) -> u64) -> Self {
        Self(std::array::from_fn(|word| operation(self.0[word], other.0[word])))
    }
}

impl BitOr for RegSet {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        self.combine(other, |left, right| left | right)
    }
}

impl BitOrAssign for RegSet {
    fn bitor_assign(&mut self, other: Self) {
        *self = *self | other;
    }
}

impl BitAnd for RegSet {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        self.combine(other, |left, right| left & right)
    }
}

impl Sub for RegSet {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self.combine(other, |left, right| left & !right)
    }
}

impl Extend<Reg> for RegSet {
    fn extend<I: IntoIterator<Item = Reg>>(&mut self, regs: I) {
        regs.into_iter().for_each(|reg| self.insert(reg));
    }
}

impl FromIterator<Reg> for RegSet {
    fn from_iter<I: IntoIterator<Item = Reg>>(regs: I) -> Self {
        let mut set = Self::EMPTY;
        set.extend(regs);
        set
    }
}

impl fmt::Debug for RegSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.iter()).finish()
    }
}
