//! Sparse byte-addressed memory: which addresses exist, and what each byte holds.
//!
//! All bytes live in one arena, so that creating, cloning and resetting a memory cost a few allocations at most.

use std::hint::cold_path;
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::races::Races;
use super::{Access, Contents};
use crate::dispatch::address;
use crate::service::Service;
use crate::trap::{Executed, Space, Trap};
use crate::value::{Value, Word};
use crate::vector::Vector;

/// First-touch memory appears in pages of this size: one dword for each lane of a wave64.
const PAGE: u64 = 256;

/// A buffer starts at a multiple of this in the arena, so that a vector of the host does not straddle two lines.
const CACHE_LINE: usize = 64;

/// A run of addresses that is contiguous in the arena.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Span {
    start: u64,
    size: u64,
    at: usize,
    writable: bool,
}

impl Span {
    /// The arena index of `size` bytes at `address`, if they all lie here.
    #[inline(always)]
    fn find(&self, address: u64, size: u64, storing: bool) -> Option<usize> {
        let offset = address.wrapping_sub(self.start);
        let fits = offset < self.size && size <= self.size - offset && (self.writable || !storing);
        fits.then_some(self.at.wrapping_add(offset as usize))
    }
}

/// A 64-bit address space whose bytes may be undefined.
#[derive(Debug)]
pub struct Memory {
    pub(super) space: Space,
    /// Present if memory appears on first touch.
    pub(super) seed: Option<u64>,
    contents: Contents,
    /// The addresses of LDS that it holds.
    pub(super) lds_window: Range<u32>,
    pub(super) races_are_undefined: bool,
    pub(super) races: Option<Box<Races>>,
    /// Strict memory's buffers, sorted by address.
    buffers: Vec<Span>,
    pages: FxHashMap<u64, Span>,
    recent: Span,
    /// Encloses the undefined bits written since it was last taken.
    undefined_writes: Option<Range<u64>>,
    pub(super) bytes: Vec<u8>,
    /// Parallel to `bytes`, or empty while every byte is defined.
    pub(super) undefined: Vec<u8>,
    /// Parallel to `bytes` in first-touch memory, and otherwise empty.
    pub(super) written: Vec<bool>,
    /// Parallel to `bytes` in a fork, and otherwise empty.
    pub(super) uses: Vec<u8>,
}

impl Memory {
    /// Memory in which only mapped buffers exist.
    pub fn strict() -> Self {
        Self {
            space: Space::Global,
            seed: None,
            contents: Contents::Random,
            lds_window: 0..0,
            races_are_undefined: false,
            races: None,
            buffers: Vec::new(),
            pages: FxHashMap::default(),
            recent: Span::default(),
            undefined_writes: None,
            bytes: Vec::new(),
            undefined: Vec::new(),
            written: Vec::new(),
            uses: Vec::new(),
        }
    }

    /// Memory in which every address exists, with contents that depend only on `seed` and the address.
    pub fn first_touch(seed: u64) -> Self {
        Self { seed: Some(seed), ..Self::strict() }
    }

    /// Makes this a new first-touch memory, keeping its allocations.
    pub fn reset(&mut self, seed: u64) {
        self.clear();
        self.seed = Some(seed);
        self.contents = Contents::Random;
        self.lds_window = 0..0;
    }

    /// Chooses what the pages of first-touch memory hold, before any is touched.
    pub fn set_contents(&mut self, contents: Contents) {
        debug_assert!(self.pages.is_empty(), "a page keeps what it was given");
        self.contents = contents;
    }

    /// Takes these addresses of LDS in, at [`address::LDS_WINDOW`]. They then have contents and outlast the run, as the
    /// LDS does that a function is handed a pointer to.
    pub fn set_lds_window(&mut self, window: Range<u32>) {
        self.lds_window = window;
    }

    /// Keeps one channel of a shader's export, at [`address::EXPORTS`].
    pub fn export(&mut self, target: u32, channel: u32, value: &Vector, lanes: u64) -> Executed {
        let offsets = std::array::from_fn(|lane| 4 * lane as u32);
        let base = address::EXPORTS + u64::from(4 * target + channel) * PAGE;
        self.store(&Access { base, offsets: &offsets, lanes, bytes: 4 }, std::slice::from_ref(value))
    }

    /// The addresses of each page of first-touch memory that has been touched, in no order.
    pub fn touched_pages(&self) -> impl Iterator<Item = Range<u64>> + '_ {
        self.pages.values().map(|page| page.start..page.start.saturating_add(PAGE))
    }

    pub(super) fn clear(&mut self) {
        self.buffers.clear();
        self.pages.clear();
        (self.recent, self.undefined_writes, self.races) = (Span::default(), None, None);
        self.bytes.clear();
        self.undefined.clear();
        self.written.clear();
        self.uses.clear();
    }

    /// Chooses what is left where lanes of one store write different values to one byte: undefined bits, as an
    /// oracle needs, or the highest lane's value.
    pub fn set_races_undefined(&mut self, undefined: bool) {
        self.races_are_undefined = undefined;
    }

    /// Looks for races between the lanes of different instructions, until the next reset. That is slow.
    pub fn watch_races(&mut self) {
        self.races = Some(Box::default());
    }

    /// The address of the first race that was seen.
    pub fn first_race(&self) -> Option<u64> {
        self.races.as_ref()?.first
    }

    /// Says whether the accesses from now on are parts of atomics, which race with nothing.
    pub fn set_atomic(&mut self, is_atomic: bool) {
        self.races.iter_mut().for_each(|races| races.is_atomic = is_atomic);
    }

    /// Says that all lanes have met at a barrier, so that no later access races with an earlier one.
    pub fn synchronize(&mut self) {
        self.races.iter_mut().for_each(|races| races.synchronize());
    }

    /// The dword that first-touch memory holds at an aligned address until something writes it.
    #[inline]
    pub fn seeded_dword(seed: u64, address: u64) -> u32 {
        let key = (seed ^ (address / PAGE).wrapping_mul(0x9e37_79b9_7f4a_7c15)).wrapping_mul(0xd6e8_feb8_6659_fd93);
        let key = (key ^ key >> 32).wrapping_mul(0xd6e8_feb8_6659_fd93);
        let mut bits = ((key >> 32) as u32).wrapping_add(((address % PAGE) as u32).wrapping_mul(0x9e37_79b9));
        bits = (bits ^ bits >> 16).wrapping_mul(0x7feb_352d);
        bits = (bits ^ bits >> 15).wrapping_mul(0x846c_a68b);
        bits ^ bits >> 16
    }

    /// Places `contents` at `address`, which does not count as writing them.
    ///
    /// In strict memory this replaces any buffer that it overlaps. In first-touch memory, `writable` applies to
    /// every 256-byte page that the contents touch.
    pub fn map(&mut self, address: u64, contents: &[u8], writable: bool) {
        if self.seed.is_some() {
            self.map_pages(address, contents, writable);
        } else {
            let at = self.map_zeros(address, contents.len(), writable);
            self.bytes[at..].copy_from_slice(contents);
        }
    }

    pub(super) fn map_zeros(&mut self, start: u64, size: usize, writable: bool) -> usize {
        let span = Span { start, size: size as u64, at: self.bytes.len().next_multiple_of(CACHE_LINE), writable };
        self.grow(span.at - self.bytes.len() + size);
        let end = start.saturating_add(span.size);
        self.buffers.retain(|old| old.start.saturating_add(old.size) <= start || end <= old.start);
        self.buffers.insert(self.buffers.partition_point(|old| old.start <= start), span);
        self.recent = span;
        span.at
    }

    fn map_pages(&mut self, mut address: u64, mut contents: &[u8], writable: bool) {
        while let (Some(seed), false) = (self.seed, contents.is_empty()) {
            let (here, rest) = contents.split_at(contents.len().min((PAGE - address % PAGE) as usize));
            self.recent = Span { writable, ..self.page(seed, address) };
            self.pages.insert(address / PAGE, self.recent);
            let at = self.recent.at + (address % PAGE) as usize;
            self.bytes[at..at + here.len()].copy_from_slice(here);
            if let Some(undefined) = self.undefined.get_mut(at..at + here.len()) {
                undefined.fill(0);
            }
            (address, contents) = (address.wrapping_add(here.len() as u64), rest);
        }
    }

    fn grow(&mut self, size: usize) {
        let size = self.bytes.len() + size;
        self.bytes.resize(size, 0);
        if !self.undefined.is_empty() {
            self.undefined.resize(size, 0);
        }
        if self.seed.is_some() {
            self.written.resize(size, false);
        }
    }

    fn page(&mut self, seed: u64, address: u64) -> Span {
        if let Some(&page) = self.pages.get(&(address / PAGE)) {
            return page;
        }
        let page = Span { start: address / PAGE * PAGE, size: PAGE, at: self.bytes.len(), writable: true };
        self.grow(PAGE as usize);
        let dwords = self.bytes[page.at..].as_chunks_mut().0.iter_mut().enumerate();
        let address_of = |index: usize| page.start | (index as u64 * 4 % PAGE);
        // With no choice inside the loop, the host fills several dwords at once.
        match &self.contents {
            Contents::Random => {
                dwords.for_each(|(index, dword)| *dword = Self::seeded_dword(seed, address_of(index)).to_le_bytes());
            }
            other => dwords.for_each(|(index, dword)| *dword = other.dword(seed, address_of(index)).to_le_bytes()),
        }
        self.pages.insert(address / PAGE, page);
        page
    }

    /// The arena index of `size` bytes at `address`, if they exist, are contiguous there, and allow the access.
    #[inline(always)]
    pub(super) fn locate(&mut self, address: u64, size: u64, storing: bool) -> Option<usize> {
        self.recent.find(address, size, storing).or_else(|| self.look_up(address)?.find(address, size, storing))
    }

    /// The address, arena index and size of the span that holds `address`, if an access there is allowed and needs no record.
    #[inline(always)]
    pub(super) fn span_of(&mut self, address: u64, storing: bool) -> Option<(u64, usize, u64)> {
        // First-touch memory keeps a record of each byte that is written.
        (!storing || self.seed.is_none()).then_some(())?;
        if address.wrapping_sub(self.recent.start) >= self.recent.size {
            cold_path();
            self.look_up(address)?;
        }
        let Span { start, size, at, writable } = self.recent;
        (writable || !storing).then_some((start, at, size))
    }

    fn look_up(&mut self, address: u64) -> Option<Span> {
        self.recent = match self.seed {
            Some(_) if Service::at(address).is_some() => return None,
            Some(seed) => self.page(seed, address),
            None => self.buffer_before(address)?,
        };
        Some(self.recent)
    }

    fn buffer_before(&self, address: u64) -> Option<Span> {
        self.buffers[..self.buffers.partition_point(|buffer| buffer.start <= address)].last().copied()
    }

    /// Reads 1, 2 or 4 bytes, extended with zeros.
    #[inline]
    pub fn read(&mut self, address: u64, size: usize) -> Executed<Word> {
        let Some(at) = self.locate(address, size as u64, false) else {
            return self.read_scattered(address, size);
        };
        self.mark(at, size, false);
        let undefined = self.undefined.get(at..at + size).map_or(0, little_endian);
        Ok(Word { bits: little_endian(&self.bytes[at..at + size]), undefined })
    }

    /// Compilers widen loads past the end of an object, so only the first byte must exist.
    #[cold]
    fn read_scattered(&mut self, address: u64, size: usize) -> Executed<Word> {
        if self.locate(address, 1, false).is_none() {
            return Err(Box::new(Trap::OutOfBounds { space: self.space, address, lane: None }));
        }
        Ok((0..size).fold(Word::defined(0), |word, index| {
            let byte = self.read(address.wrapping_add(index as u64), 1).unwrap_or(Word::UNDEFINED);
            word.merge(byte.rearrange(|bits| bits << (index * 8)), 0xff << (index * 8))
        }))
    }

    /// Writes the low 1, 2 or 4 bytes of `word`.
    #[inline]
    pub fn write(&mut self, address: u64, size: usize, word: Word) -> Executed {
        let Some(at) = self.locate(address, size as u64, true) else {
            return self.write_scattered(address, size, word);
        };
        self.mark(at, size, true);
        put_little_endian(&mut self.bytes[at..at + size], word.bits);
        if word.undefined << (32 - 8 * size) != 0 {
            self.undefined.resize(self.bytes.len(), 0);
            let (end, earlier) = (address.saturating_add(size as u64), self.undefined_writes.take());
            self.undefined_writes = Some(earlier.map_or(address..end, |old| old.start.min(address)..old.end.max(end)));
        }
        if let Some(undefined) = self.undefined.get_mut(at..at + size) {
            put_little_endian(undefined, word.undefined);
        }
        if let Some(written) = self.written.get_mut(at..at + size) {
            written.fill(true);
        }
        Ok(())
    }

    #[cold]
    fn write_scattered(&mut self, address: u64, size: usize, word: Word) -> Executed {
        if size > 1 {
            let byte = |index| word.rearrange(|bits| bits >> (index * 8));
            return (0..size).try_for_each(|index| self.write(address.wrapping_add(index as u64), 1, byte(index)));
        }
        Err(Box::new(match self.locate(address, 1, false) {
            Some(_) => Trap::ReadOnly { address, lane: None },
            None => Trap::OutOfBounds { space: self.space, address, lane: None },
        }))
    }

    /// One byte, if its address exists. This does not count as a touch.
    pub fn peek(&self, address: u64) -> Option<Value<u8>> {
        let span = match self.seed {
            Some(seed) => match self.pages.get(&(address / PAGE)) {
                Some(&page) => page,
                None => {
                    let bits = self.contents.dword(seed, address & !3).to_le_bytes()[address as usize % 4];
                    return Some(Value { bits, undefined: 0 });
                }
            },
            None => self.buffer_before(address)?,
        };
        span.find(address, 1, false).map(|at| self.byte(at))
    }

    fn byte(&self, at: usize) -> Value<u8> {
        Value { bits: self.bytes[at], undefined: self.undefined.get(at).copied().unwrap_or(0) }
    }

    /// The contents of the buffer of strict memory that starts at `address`.
    pub fn buffer(&self, address: u64) -> Option<&[u8]> {
        let buffer = self.buffer_before(address).filter(|buffer| buffer.start == address)?;
        Some(&self.bytes[buffer.at..][..buffer.size as usize])
    }

    /// A range that encloses the undefined bits written since the last call, if there were any.
    #[inline]
    pub fn take_undefined_writes(&mut self) -> Option<Range<u64>> {
        self.undefined_writes.is_some().then(|| self.undefined_writes.take())?
    }

    pub(crate) fn has_undefined_writes(&self) -> bool {
        self.undefined_writes.is_some()
    }

    /// The bytes at `address`, if they are at hand and defined, and the access needs no record.
    #[inline(always)]
    pub(crate) fn ordinary_bytes(&mut self, address: u64, size: usize, storing: bool) -> Option<&mut [u8]> {
        const SEARCHED: usize = 8;
        let mut searched = 0;
        while address.wrapping_sub(self.recent.start) >= self.recent.size {
            cold_path();
            self.recent = *self.buffers.get(searched).filter(|_| searched < SEARCHED)?;
            searched += 1;
        }
        (self.races.is_none() && (!storing || self.seed.is_none())).then_some(())?;
        let offset = address.wrapping_sub(self.recent.start);
        (self.recent.size - offset >= size as u64 && (self.recent.writable || !storing)).then_some(())?;
        let at = self.recent.at + offset as usize;
        if !self.undefined.is_empty() || !self.uses.is_empty() {
            cold_path();
            let undefined = self.undefined.get(at..at + size);
            undefined.is_none_or(|bytes| bytes.iter().fold(0, |any, bits| any | bits) == 0).then_some(())?;
            self.mark(at, size, storing);
        }
        self.bytes.get_mut(at..at + size)
    }

    /// The lowest address of strict memory that holds an undefined bit.
    pub fn first_undefined(&self) -> Option<u64> {
        self.buffers.iter().find_map(|buffer| {
            let undefined = self.undefined.get(buffer.at..buffer.at + buffer.size as usize)?;
            Some(buffer.start + undefined.iter().position(|&bits| bits != 0)? as u64)
        })
    }

    /// Every byte of first-touch memory that a store wrote, in address order.
    pub fn written(&self) -> impl Iterator<Item = (u64, Value<u8>)> + '_ {
        let mut pages: Vec<Span> = self.pages.values().copied().filter(|page| self.has_writes(page)).collect();
        pages.sort_unstable_by_key(|page| page.start);
        pages.into_iter().flat_map(move |page| {
            let offsets = (0..PAGE as usize).filter(move |offset| self.written[page.at + offset]);
            offsets.map(move |offset| (page.start + offset as u64, self.byte(page.at + offset)))
        })
    }

    fn has_writes(&self, page: &Span) -> bool {
        self.written[page.at..][..PAGE as usize].iter().fold(false, |any, &written| any | written)
    }

    /// The lowest address at which `other` lacks or changes a bit that `self` defines, among the pages that either
    /// wrote. Both must be first-touch memories that started out equal.
    pub fn first_difference(&self, other: &Self) -> Option<u64> {
        let written = |memory: &Self| memory.pages.values().copied().filter(|page| memory.has_writes(page)).collect();
        let (mine, theirs): (Vec<Span>, Vec<Span>) = (written(self), written(other));
        let only_theirs = theirs
            .iter()
            .filter(|page| !self.pages.get(&(page.start / PAGE)).is_some_and(|page| self.has_writes(page)));
        let suspect = mine.iter().chain(only_theirs).filter(|page| !self.is_page_identical(other, page.start));
        let differs = |&address: &u64| match (self.peek(address), other.peek(address)) {
            (Some(mine), Some(theirs)) => ((mine.bits ^ theirs.bits) | theirs.undefined) & !mine.undefined != 0,
            _ => true,
        };
        suspect.filter_map(|page| (page.start..=page.start + (PAGE - 1)).find(differs)).min()
    }

    fn is_page_identical(&self, other: &Self, start: u64) -> bool {
        let (Some(mine), Some(theirs)) = (self.pages.get(&(start / PAGE)), other.pages.get(&(start / PAGE))) else {
            return false;
        };
        let (mine, theirs) = (mine.at..mine.at + PAGE as usize, theirs.at..theirs.at + PAGE as usize);
        let defined = other.undefined.get(theirs.clone()).is_none_or(|bytes| bytes == [0; PAGE as usize]);
        defined && self.bytes[mine] == other.bytes[theirs]
    }

    /// The number of bytes that exist so far.
    pub fn footprint(&self) -> usize {
        self.bytes.len()
    }
}

impl Clone for Memory {
    fn clone(&self) -> Self {
        let mut copy = Self::strict();
        copy.clone_from(self);
        copy
    }

    fn clone_from(&mut self, from: &Self) {
        (self.space, self.seed, self.recent) = (from.space, from.seed, from.recent);
        (self.races_are_undefined, self.undefined_writes) = (from.races_are_undefined, None);
        self.races.clone_from(&from.races);
        self.contents.clone_from(&from.contents);
        self.lds_window.clone_from(&from.lds_window);
        self.buffers.clone_from(&from.buffers);
        self.pages.clone_from(&from.pages);
        self.bytes.clone_from(&from.bytes);
        self.undefined.clone_from(&from.undefined);
        self.written.clone_from(&from.written);
        self.uses.clone_from(&from.uses);
    }
}

#[inline(always)]
pub(super) fn little_endian(bytes: &[u8]) -> u32 {
    match *bytes {
        [a, b, c, d] => u32::from_le_bytes([a, b, c, d]),
        _ => bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u32::from(byte)),
    }
}

#[inline(always)]
pub(super) fn put_little_endian(bytes: &mut [u8], bits: u32) {
    match bytes {
        [_, _, _, _] => bytes.copy_from_slice(&bits.to_le_bytes()),
        _ => bytes.iter_mut().zip(bits.to_le_bytes()).for_each(|(byte, bits)| *byte = bits),
    }
}
