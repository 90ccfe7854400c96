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

/// The word that holds a tuple, with its bits there, unless it lies in several or in none.
#[inline]
fn within_word(reg: Reg) -> Option<(usize, u64)> {
    let (word, bit) = (reg.index() as usize / 64, reg.index() % 64);
    (word < WORDS_PER_FILE && reg.dwords().wrapping_sub(1) < 64 - bit)
        .then(|| (reg.file() as usize * WORDS_PER_FILE + word, u64::MAX >> (64 - reg.dwords()) << bit))
}

impl RegSet {
    /// The set with no member.
    pub const EMPTY: Self = Self([0; 3 * WORDS_PER_FILE]);

    /// Adds every register of a tuple.
    #[inline]
    pub fn insert(&mut self, reg: Reg) {
        match within_word(reg) {
            Some((word, bits)) => self.0[word] |= bits,
            None => *self |= Self::across_words(reg),
        }
    }

    /// Removes every register of a tuple.
    #[inline]
    pub fn remove(&mut self, reg: Reg) {
        match within_word(reg) {
            Some((word, bits)) => self.0[word] &= !bits,
            None => *self = *self - Self::across_words(reg),
        }
    }

    /// Whether every register of the tuple is a member.
    #[inline]
    pub fn contains(&self, reg: Reg) -> bool {
        match within_word(reg) {
            Some((word, bits)) => self.0[word] & bits == bits,
            None => reg.end() <= FILE_SIZE && (Self::across_words(reg) - *self).is_empty(),
        }
    }

    /// Whether any register of the tuple is a member.
    #[inline]
    pub fn overlaps(&self, reg: Reg) -> bool {
        match within_word(reg) {
            Some((word, bits)) => self.0[word] & bits != 0,
            None => !(Self::across_words(reg) & *self).is_empty(),
        }
    }

    /// Whether there is no member.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.iter().fold(0, |any, word| any | word) == 0
    }

    /// The number of members.
    pub fn len(&self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    /// The members, by file and then by index.
    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = Reg> + use<> {
        Members { words: self.0, first: 0, next: 0 }
    }

    /// The members in one file, by index.
    #[inline]
    pub fn in_file(&self, file: RegFile) -> impl Iterator<Item = Reg> + use<> {
        let first = file as usize * WORDS_PER_FILE;
        Members::<WORDS_PER_FILE> { words: std::array::from_fn(|word| self.0[first + word]), first, next: 0 }
    }

    #[cold]
    fn across_words(reg: Reg) -> Self {
        let mut set = Self::EMPTY;
        for (word, bits) in (0..).zip(&mut set.0[reg.file() as usize * WORDS_PER_FILE..][..WORDS_PER_FILE]) {
            let from = |index: u32| u64::MAX.unbounded_shl(index.saturating_sub(64 * word));
            *bits = from(reg.index()) & !from(reg.end());
        }
        set
    }

    #[inline]
    fn combine(self, other: Self, operation: impl Fn(u64, u64) -> u64) -> Self {
        Self(std::array::from_fn(|word| operation(self.0[word], other.0[word])))
    }
}

/// The members in `N` words of a set, of which `first` is the first.
struct Members<const N: usize> {
    words: [u64; N],
    first: usize,
    next: usize,
}

impl<const N: usize> Iterator for Members<N> {
    type Item = Reg;

    #[inline]
    fn next(&mut self) -> Option<Reg> {
        while *self.words.get(self.next)? == 0 {
            self.next += 1;
        }
        let (word, bits) = (self.first + self.next, &mut self.words[self.next]);
        let index = (word % WORDS_PER_FILE * 64) as u32 + bits.trailing_zeros();
        *bits &= *bits - 1;
        Some(Reg::new(RegFile::ALL[word / WORDS_PER_FILE], index, 1))
    }
}

impl BitOr for RegSet {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        self.combine(other, |left, right| left | right)
    }
}

impl BitOrAssign for RegSet {
    #[inline]
    fn bitor_assign(&mut self, other: Self) {
        *self = *self | other;
    }
}

impl BitAnd for RegSet {
    type Output = Self;

    #[inline]
    fn bitand(self, other: Self) -> Self {
        self.combine(other, |left, right| left & right)
    }
}

impl Sub for RegSet {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        self.combine(other, |left, right| left & !right)
    }
}

impl Extend<Reg> for RegSet {
    #[inline]
    fn extend<I: IntoIterator<Item = Reg>>(&mut self, regs: I) {
        regs.into_iter().for_each(|reg| self.insert(reg));
    }
}

impl FromIterator<Reg> for RegSet {
    #[inline]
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
