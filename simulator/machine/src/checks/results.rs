//! Finds undefined bits that a kernel leaves in its buffers.
//!
//! Storing them is no fault by itself, since a later store may replace them. So each such store is remembered, and
//! blamed only if its bytes are still undefined at the end.

use std::collections::VecDeque;
use std::ops::Range;

use lanefuzz_isa::Inst;
use lanefuzz_wave::{Demand, Memory, Trap, Wave, lanes_of};

use crate::outcome::Position;

/// A store that left undefined bits in global memory.
#[derive(Debug)]
pub(crate) struct UndefinedStore {
    addresses: Range<u64>,
    pub(crate) trap: Trap,
    pub(crate) position: Position,
    pub(crate) group: [u32; 3],
    pub(crate) wave: u32,
}

#[derive(Debug, Default)]
pub(crate) struct UndefinedStores(VecDeque<UndefinedStore>);

const REMEMBERED: usize = 1 << 16;

impl UndefinedStores {
    pub(crate) fn clear(&mut self) {
        self.0.clear();
    }

    pub(crate) fn record(
        &mut self,
        addresses: Range<u64>,
        inst: &Inst,
        registers: &Wave,
        (group, wave): ([u32; 3], u32),
        position: Position,
    ) {
        let Some(data) = inst.data() else { return };
        let tainted = |reg| {
            lanes_of(registers.vector(reg).tainted() & registers.exec().bits).next().map(|lane| (reg, lane as u8))
        };
        let (reg, lane) = data.units().find_map(tainted).map_or((data, None), |(reg, lane)| (reg, Some(lane)));
        if self.0.len() == REMEMBERED {
            self.0.pop_front();
        }
        let trap = Trap::Undefined { demand: Demand::Result, reg, lane, origin: registers.origin(reg) };
        self.0.push_back(UndefinedStore { addresses, trap, position, group, wave });
    }

    /// The last store to the first undefined byte, or the oldest that is remembered.
    pub(crate) fn culprit(&self, memory: &Memory) -> Option<&UndefinedStore> {
        let oldest = self.0.front()?;
        let address = memory.first_undefined()?;
        Some(self.0.iter().rfind(|store| store.addresses.contains(&address)).unwrap_or(oldest))
    }
}
