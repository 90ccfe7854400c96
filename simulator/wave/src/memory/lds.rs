//! A workgroup's local data share.

use std::ops::Range;

use super::{Access, Memory};
use crate::dispatch::address::LDS_WINDOW;
use crate::lanes::lanes_of;
use crate::trap::Space;
use crate::{Executed, Vector};

/// The hardware drops a store that is out of range. Triton turns lanes off that way, with the address 0x7fffffff and an
/// instruction's offset. No slip in a real address comes near.
const DROPPED: Range<u64> = 0x7fff_0000..0x8001_0000;

/// Memory from address 0 up to a size, undefined at first. Its bytes are set up only if something uses them.
#[derive(Clone, Debug)]
pub struct Lds {
    memory: Memory,
    /// The addresses, until the bytes are set up.
    pending: Option<Range<u32>>,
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
        Self { memory, pending: Some(0..size) }
    }

    /// Makes this `size` undefined bytes, keeping its allocations.
    pub fn reset(&mut self, size: u32) {
        self.reset_to(0..size);
    }

    /// The same, with no bytes below the start of `addresses`.
    pub fn reset_to(&mut self, addresses: Range<u32>) {
        self.pending = Some(addresses);
    }

    /// The bytes, if they are set up.
    #[inline(always)]
    pub(crate) fn ready(&mut self) -> Option<&mut Memory> {
        self.pending.is_none().then_some(&mut self.memory)
    }

    /// Whether anything has used the bytes since they were last reset.
    pub fn is_used(&self) -> bool {
        self.pending.is_none()
    }

    /// The memory that holds what `access` reaches. If that is the window of `global`, the access is moved there.
    #[inline]
    pub fn or_window<'m>(&'m mut self, global: &'m mut Memory, access: &mut Access<'_>) -> &'m mut Memory {
        let own = self.memory();
        let window = u64::from(global.lds_window.start)..u64::from(global.lds_window.end);
        if !lanes_of(access.lanes).all(|lane| window.contains(&access.address(lane))) {
            return own;
        }
        access.base = access.base.wrapping_add(LDS_WINDOW);
        global
    }

    /// Stores to these bytes, or to the window of `global`.
    #[inline(always)]
    pub fn store(&mut self, global: &mut Memory, mut access: Access<'_>, from: &[Vector]) -> Executed {
        let stored = self.or_window(global, &mut access).store(&access, from);
        stored.or_else(|_| self.store_unless_dropped(global, access, from))
    }

    pub(crate) fn drops(address: u64) -> bool {
        DROPPED.contains(&address)
    }

    #[cold]
    fn store_unless_dropped(&mut self, global: &mut Memory, mut access: Access<'_>, from: &[Vector]) -> Executed {
        let dropped = lanes_of(access.lanes).filter(|&lane| Lds::drops(access.address(lane)));
        access.lanes &= !dropped.fold(0, |lanes, lane| lanes | 1 << lane);
        self.or_window(global, &mut access).store(&access, from)
    }

    /// The bytes, to load from and store to.
    #[inline]
    pub fn memory(&mut self) -> &mut Memory {
        if let Some(addresses) = self.pending.take() {
            self.memory.clear();
            self.memory.map_zeros(addresses.start.into(), addresses.len(), true);
            self.memory.undefined.resize(addresses.len(), u8::MAX);
        }
        &mut self.memory
    }
}
