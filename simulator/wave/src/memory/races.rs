//! Finds lanes that pass values through memory from one instruction to another, with no barrier between.
//!
//! A compiler keeps two accesses in order only if one lane may make both. So what such a program does is not defined.
//! Cannot see: scalar loads, and races between the same lane of two waves.

use rustc_hash::FxHashMap;

use super::Access;
use crate::lanes::lanes_of;

#[derive(Clone, Debug, Default)]
pub(super) struct Races {
    /// For each byte, the lanes that stored it last, and those that have loaded it since.
    users: FxHashMap<u64, (u64, u64)>,
    pub(super) first: Option<u64>,
    pub(super) is_atomic: bool,
}

impl Races {
    #[cold]
    pub(super) fn note(&mut self, access: &Access<'_>, is_store: bool) {
        if self.is_atomic {
            return;
        }
        let mut reached = FxHashMap::<u64, u64>::default();
        for lane in lanes_of(access.lanes) {
            (0..access.bytes).for_each(|byte| {
                *reached.entry(access.address(lane).wrapping_add(byte.into())).or_default() |= 1 << lane
            });
        }
        let mut races = |(address, lanes): (u64, u64)| {
            let (writers, readers) = self.users.entry(address).or_default();
            let are_others = |earlier: u64| earlier != 0 && earlier & lanes == 0;
            let is_race = are_others(*writers) || is_store && are_others(*readers);
            (*writers, *readers) = if is_store { (lanes, 0) } else { (*writers, *readers | lanes) };
            is_race.then_some(address)
        };
        self.first = self.first.or(reached.into_iter().filter_map(&mut races).min());
    }

    pub(super) fn synchronize(&mut self) {
        self.users.clear();
    }
}
