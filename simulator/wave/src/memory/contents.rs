//! What first-touch memory holds until something writes it.

use super::Memory;

/// The dwords of first-touch memory.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Contents {
    /// Any bits.
    #[default]
    Random,
    /// These, over and over from address 0. There must be at least one.
    Repeating(Vec<u32>),
    /// One of these, drawn for each address. There must be at least one.
    Drawn(Vec<u32>),
}

impl Contents {
    /// The dword at an aligned address.
    #[inline]
    pub fn dword(&self, seed: u64, address: u64) -> u32 {
        match self {
            Self::Random => Memory::seeded_dword(seed, address),
            Self::Repeating(dwords) => dwords[(address / 4 % dwords.len() as u64) as usize],
            Self::Drawn(dwords) => dwords[Memory::seeded_dword(seed, address) as usize % dwords.len()],
        }
    }
}
