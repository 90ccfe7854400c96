//! The scalar register file.

use lanefuzz_isa::Reg;

use crate::value::{Origin, Word};

const TABLE: usize = 1 << 10;

/// A scalar register that a quick handler reaches with no bounds check: masking its index shows it to be in range.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Near(u16);

impl Near {
    /// How many registers are near. The physical ones all are.
    const COUNT: u32 = TABLE as u32 - 1;
    /// No register: it and the next always read as undefined.
    pub(crate) const POISON: Self = Self(Self::COUNT as u16);

    /// The register, if it and the next are near.
    #[inline(always)]
    pub(crate) const fn new(index: u32) -> Option<Self> {
        if index < Self::COUNT - 1 { Some(Self(index as u16)) } else { None }
    }

    /// A physical register.
    #[inline(always)]
    pub(crate) const fn of(reg: Reg) -> Self {
        Self::new(reg.index()).expect("physical registers are near")
    }

    #[inline(always)]
    fn index(self) -> usize {
        usize::from(self.0) % TABLE
    }
}

/// Any number of scalar registers, undefined at first.
#[derive(Clone, Debug)]
pub(crate) struct Scalars {
    near: [Word; TABLE + 1],
    far: Vec<Word>,
    /// As far as any was recorded.
    origins: Vec<Option<Origin>>,
}

impl Default for Scalars {
    fn default() -> Self {
        Self { near: [Word::UNDEFINED; _], far: Vec::new(), origins: Vec::new() }
    }
}

impl Scalars {
    pub(crate) fn clear(&mut self) {
        self.near.fill(Word::UNDEFINED);
        self.far.clear();
        self.origins.clear();
    }

    pub(crate) fn len(&self) -> u32 {
        Near::COUNT + self.far.len() as u32
    }

    #[inline(always)]
    pub(crate) fn get(&self, index: u32) -> Word {
        match index.checked_sub(Near::COUNT) {
            None => self.near[index as usize],
            Some(far) => self.far.get(far as usize).copied().unwrap_or(Word::UNDEFINED),
        }
    }

    #[inline(always)]
    pub(crate) fn set(&mut self, index: u32, word: Word) {
        match index.checked_sub(Near::COUNT) {
            None => self.near[index as usize] = word,
            Some(far) => *grown(&mut self.far, far, Word::UNDEFINED) = word,
        }
    }

    /// A register and the next.
    #[inline(always)]
    pub(crate) fn pair(&self, first: Near) -> [Word; 2] {
        [self.near[first.index()], self.near[first.index() + 1]]
    }

    /// Sets one or two registers to defined bits. Needs a register other than [`Near::POISON`].
    #[inline(always)]
    pub(crate) fn define(&mut self, first: Near, dwords: usize, bits: [u32; 2]) {
        self.near[first.index()] = Word::defined(bits[0]);
        if dwords == 2 {
            self.near[first.index() + 1] = Word::defined(bits[1]);
        }
    }

    pub(crate) fn origin(&self, index: u32) -> Option<Origin> {
        *self.origins.get(index as usize)?
    }

    pub(crate) fn set_origin(&mut self, index: u32, origin: Origin) {
        *grown(&mut self.origins, index, None) = Some(origin);
    }
}

#[inline]
fn grown<T: Clone>(items: &mut Vec<T>, index: u32, filler: T) -> &mut T {
    if index as usize >= items.len() {
        items.resize(index as usize + 1, filler);
    }
    &mut items[index as usize]
}
