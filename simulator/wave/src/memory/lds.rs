//! A workgroup's local data share.

use super::Memory;
use crate::trap::Space;

/// Memory from address 0 up to a size, undefined at first. Its bytes are set up only if something uses them.
#[derive(Clone, Debug)]
pub struct Lds {
    memory: Memory,
    /// The size, until the bytes are set up.
    pending: Option<u32>,
}

impl Default for Lds {
    fn default() -> Self {
        Self::new(0)
    }
}

impl Lds {
    /// `size` undefined bytes.
    pub fn new(size: u32) -> Self {
        let mut memory = Memory::strict();
        memory.space = Space::Lds;
        Self { memory, pending: Some(size) }
    }

    /// Makes this `size` undefined bytes, keeping its allocations.
    pub fn reset(&mut self, size: u32) {
        self.pending = Some(size);
    }

    /// The bytes, if they are set up.
    #[inline(always)]
    pub(crate) fn ready(&mut self) -> Option<&mut Memory> {
        self.pending.is_none().then_some(&mut self.memory)
    }

    /// The bytes, to load from and store to.
    #[inline]
    pub fn memory(&mut self) -> &mut Memory {
        if let Some(size) = self.pending.take() {
            self.memory.clear();
            self.memory.map_zeros(0, size as usize, true);
            self.memory.undefined.resize(size as usize, u8::MAX);
        }
        &mut self.memory
    }
}
