//! Decisions drawn from the byte stream. Once it runs out, each one takes its first alternative.

use std::ops::RangeInclusive;

use arbitrary::Unstructured;

pub(crate) struct Choices<'a, 'data> {
    bytes: &'a mut Unstructured<'data>,
}

/// The offsets at which some instruction's immediate, or an inline constant, runs out.
const OFFSET_LIMITS: [u32; 6] = [64, 2048, 4096, 4096, 4096, 8192];

impl<'a, 'data> Choices<'a, 'data> {
    pub(crate) fn new(bytes: &'a mut Unstructured<'data>) -> Self {
        Self { bytes }
    }

    pub(crate) fn within(&mut self, range: RangeInclusive<u32>) -> u32 {
        let first = *range.start();
        self.bytes.int_in_range(range).unwrap_or(first)
    }

    /// An index into `count` things, of which there is at least one.
    pub(crate) fn index(&mut self, count: usize) -> usize {
        self.within(0..=count as u32 - 1) as usize
    }

    /// True about once in `odds` times, and never once the stream has run out.
    pub(crate) fn one_in(&mut self, odds: u32) -> bool {
        self.within(1..=odds) == odds
    }

    pub(crate) fn flip(&mut self) -> bool {
        self.one_in(2)
    }

    pub(crate) fn pick<T: Copy>(&mut self, options: &[T]) -> T {
        options[self.index(options.len())]
    }

    /// One of the options that an iterator gives, unless it gives none.
    pub(crate) fn among<T>(&mut self, mut options: impl Iterator<Item = T> + Clone) -> Option<T> {
        let count = options.clone().count();
        (count > 0).then(|| options.nth(self.index(count)))?
    }

    /// An option, with the chance of its weight. The first has a weight above zero.
    pub(crate) fn weighted<T: Copy>(&mut self, options: &[(u32, T)]) -> T {
        let mut ticket = self.within(1..=options.iter().map(|option| option.0).sum());
        let is_drawn = |option: &&(u32, T)| {
            ticket = ticket.saturating_sub(option.0);
            ticket == 0
        };
        options.iter().find(is_drawn).unwrap_or(&options[0]).1
    }

    /// The same options with about a third switched off and a few made commoner, so that programs differ in kind and
    /// not only in detail. The first option stays.
    pub(crate) fn swarm<T: Copy>(&mut self, options: &[(u32, T)]) -> Vec<(u32, T)> {
        let varied = options[1..].iter().map(|&(weight, option)| (weight * self.pick(&[0, 0, 1, 1, 1, 3]), option));
        std::iter::once(options[0]).chain(varied).collect()
    }

    /// A 32-bit constant: inline, a literal, or at an edge.
    pub(crate) fn constant(&mut self) -> i32 {
        match self.within(0..=3) {
            0 => self.within(1..=64) as i32,
            1 => self.pick(&[0, -1, -16, -17, 65, 0xff, 0xffff, 0x8000, i32::MIN, i32::MAX]),
            _ => self.within(0..=u32::MAX) as i32,
        }
    }

    /// The size of a stack object that puts the next one just under, or across, the limit of an immediate offset.
    pub(crate) fn padding(&mut self) -> u32 {
        let limit = self.pick(&OFFSET_LIMITS);
        let shortfall = if self.flip() { self.within(0..=8) } else { self.within(0..=40) };
        (limit + 8).saturating_sub(4 * shortfall).max(4)
    }
}
