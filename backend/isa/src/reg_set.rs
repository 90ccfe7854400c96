//! A set of physical registers.

use std::fmt;
use std::ops::{BitAnd, BitOr, BitOrAssign, Range, Sub};

use crate::{Reg, RegFile};

/// The first word of each file, and the end of the last.
const STARTS: [usize; 4] = {
    const fn words(file: RegFile) -> usize {
        file.physical_count().div_ceil(64) as usize
    }
    let accumulators = words(RegFile::Scalar) + words(RegFile::Vector);
    [0, words(RegFile::Scalar), accumulators, accumulators + words(RegFile::Accumulator)]
};
const WORDS: usize = STARTS[3];

#[inline]
fn words_of(file: RegFile) -> Range<usize> {
    STARTS[file as usize]..STARTS[file as usize + 1]
}

/// A set of 32-bit physical registers from all files. A half stands for its whole register, and registers past the
/// physical ones are never members.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct RegSet([u64; WORDS]);

/// The word that holds a tuple, with its bits there, unless it lies in several or in none.
#[inline]
fn within_word(reg: Reg) -> Option<(usize, u64)> {
    let words = words_of(reg.file());
    let (word, bit) = (words.start + reg.index() as usize / 64, reg.index() % 64);
    (word < words.end && reg.dwords().wrapping_sub(1) < 64 - bit)
        .then(|| (word, u64::MAX >> (64 - reg.dwords()) << bit))
}

impl RegSet {
    /// The set with no member.
    pub const EMPTY: Self = Self([0; WORDS]);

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
            None => reg.end() <= reg.file().physical_count() && (Self::across_words(reg) - *self).is_empty(),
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
        Members::new(self, 0..WORDS)
    }

    /// The members in one file, by index.
    #[inline]
    pub fn in_file(&self, file: RegFile) -> impl Iterator<Item = Reg> + use<> {
        Members::new(self, words_of(file))
    }

    #[cold]
    fn across_words(reg: Reg) -> Self {
        let mut set = Self::EMPTY;
        for (word, bits) in (0..).zip(&mut set.0[words_of(reg.file())]) {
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

/// The members in some words of a set.
struct Members {
    words: [u64; WORDS],
    /// A bit for each word with members left. Most words of a set are empty.
    occupied: u32,
}

impl Members {
    #[inline]
    fn new(set: &RegSet, words: Range<usize>) -> Self {
        let occupied = words.fold(0, |occupied, word| occupied | u32::from(set.0[word] != 0) << word);
        Self { words: set.0, occupied }
    }
}

impl Iterator for Members {
    type Item = Reg;

    #[inline]
    fn next(&mut self) -> Option<Reg> {
        let word = self.occupied.trailing_zeros() as usize;
        let bits = self.words.get_mut(word)?;
        let file = usize::from(word >= STARTS[1]) + usize::from(word >= STARTS[2]);
        let index = (word - STARTS[file]) as u32 * 64 + bits.trailing_zeros();
        *bits &= *bits - 1;
        self.occupied &= !(u32::from(*bits == 0) << word);
        Some(Reg::new(RegFile::ALL[file], index, 1))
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
