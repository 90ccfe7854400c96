//! What is known of the one lane that is followed: which it may be, and its bit in some masks.

use crate::term::{Head, Terms, Value};
use rustc_hash::FxHashMap;

#[derive(Clone, Debug)]
pub(crate) struct Lane {
    /// A bit for each number that it may have.
    pub(crate) possible: u64,
    /// For each half of a wave64, its bit in some words *if* it is in that half. So one case covers both halves.
    pub(crate) bits: [FxHashMap<Value, bool>; 2],
}

impl Lane {
    pub(crate) fn any_of(possible: u64) -> Lane {
        Lane { possible, bits: Default::default() }
    }

    fn in_half(&self, half: usize) -> u32 {
        (self.possible >> (32 * half)) as u32
    }

    pub(crate) fn may_be_in(&self, half: usize) -> bool {
        self.in_half(half) != 0
    }

    /// Its bit in `word` if it is in `half`, or else a word whose bit would help to decide that.
    pub(crate) fn bit(&self, terms: &Terms, word: Value, half: usize) -> Result<bool, Value> {
        match terms[word].head {
            Head::Const(bits) if bits & self.in_half(half) == 0 => Ok(false),
            Head::Const(bits) if !bits & self.in_half(half) == 0 => Ok(true),
            Head::Bitwise(table) => {
                let atoms: Vec<_> = terms[word].args.iter().map(|&atom| self.bit(terms, atom, half)).collect();
                let fits = |row: &usize| {
                    atoms.iter().enumerate().all(|(position, bit)| bit.is_err() || *bit == Ok(row >> position & 1 != 0))
                };
                let rows = (0..1usize << atoms.len()).filter(fits);
                let at = |row: usize| table >> row & 1 != 0;
                let matters = |&position: &usize| rows.clone().any(|row| at(row) != at(row ^ 1 << position));
                match (0..atoms.len()).filter(|&position| atoms[position].is_err()).find(matters) {
                    Some(position) => atoms[position],
                    None => Ok(rows.into_iter().any(at)),
                }
            }
            _ => self.bits[half].get(&word).copied().ok_or(word),
        }
    }

    fn assume(&mut self, terms: &Terms, word: Value, half: usize, bit: bool) {
        match terms.bits(word) {
            Some(bits) => self.possible &= !(u64::from(if bit { !bits } else { bits }) << (32 * half)),
            None => drop(self.bits[half].insert(word, bit)),
        }
    }

    fn without(&self, half: usize) -> Lane {
        Lane { possible: self.possible & !(u64::from(u32::MAX) << (32 * half)), ..self.clone() }
    }

    /// Its bit in a mask of one word or two, if that is known.
    pub(crate) fn is_in(&self, terms: &Terms, mask: &[Value]) -> Option<bool> {
        let halves = mask.iter().enumerate().filter(|&(half, _)| self.may_be_in(half));
        halves
            .map(|(half, &word)| self.bit(terms, word, half).ok())
            .reduce(|one, other| if one == other { one } else { None })?
    }

    /// Cases that cover this one, in each of which its bit in `mask` is known. Those in which it is set come first.
    pub(crate) fn cases(&self, terms: &Terms, mask: &[Value]) -> Vec<(Lane, bool)> {
        if let Some(bit) = self.is_in(terms, mask) {
            return vec![(self.clone(), bit)];
        }
        let undecided = |half: usize| {
            mask.get(half).filter(|_| self.may_be_in(half)).and_then(|&word| self.bit(terms, word, half).err())
        };
        let words = [undecided(0), undecided(1)];

        let mut split =
            if words == [None, None] { [self.without(0), self.without(1)] } else { [self.clone(), self.clone()] };
        for (lane, bit) in split.iter_mut().zip([true, false]).filter(|_| words != [None, None]) {
            for (half, word) in words.into_iter().enumerate() {
                match word {
                    Some(word) => lane.assume(terms, word, half, bit),
                    // A half that is decided needs only one of the two cases.
                    None if bit => *lane = lane.without(half),
                    None => {}
                }
            }
        }
        let mut cases: Vec<_> = split.iter().flat_map(|lane| lane.cases(terms, mask)).collect();
        cases.sort_by_key(|&(_, bit)| !bit);
        cases
    }
}
