//! Changes an input so that a compare may go the other way.
//!
//! An operand of a compare is most often an argument or a loaded word as it is, or with a constant added. So the input is
//! searched for the operand's value, which is replaced by the other operand's. This is the input-to-state matching of
//! Aschermann et al., "REDQUEEN" (NDSS 2019), without its colouring: drawn values seldom collide.

use super::compares::Operands;
use super::input::Input;
use crate::verdict::Steering;
use lanefuzz_wave::{Memory, address};

/// Where a value is found more often than this, it is a small number that is there by chance.
const MAX_PLACES: usize = 3;
/// The first pages are enough, since a compare that is hard to turn mostly reads a flag or a count.
const MAX_PAGES: usize = 64;
/// How many arguments are tried as the one that a constant was added to.
const MAX_SHIFTED: usize = 6;

/// A dword of an input.
#[derive(Clone, Copy)]
enum Place {
    Argument(u64),
    Memory(u64),
}

/// Every dword that a run on `input` may have read, with its value. `memory` is as that run left it.
pub(super) struct Sources(Vec<(Place, u32)>);

impl Sources {
    pub(super) fn new(input: &Input, memory: &Memory) -> Sources {
        let mut dwords = Vec::new();
        for (place, row) in &input.drawn {
            let mut values = row.to_vec();
            values.dedup();
            dwords.extend(values.into_iter().map(|value| (Place::Argument(*place), value)));
        }

        // What the launch itself puts in memory is not ours to choose.
        let mut pages: Vec<_> =
            memory.touched_pages().filter(|page| page.start >> 32 != address::KERNARG >> 32).collect();
        pages.sort_by_key(|page| page.start);
        let addresses = pages.into_iter().take(MAX_PAGES).flat_map(|page| page.step_by(4));
        dwords.extend(addresses.map(|address| (Place::Memory(address), input.contents.dword(input.seed, address))));
        Sources(dwords)
    }

    fn holding(&self, wanted: u32) -> impl Iterator<Item = Place> {
        self.0.iter().filter(move |&&(_, value)| value == wanted).map(|&(place, _)| place).take(MAX_PLACES)
    }

    /// Variations of `base` under which the operands may be equal, or just either side of that.
    pub(super) fn turning(&self, base: &Steering, operands: &Operands) -> Vec<Steering> {
        let mut candidates = Vec::new();
        for [own, other] in [[0, 1], [1, 0]] {
            for nudge in [0, 1, u32::MAX] {
                for place in self.holding(operands[0][own]) {
                    let mut steering = base.with(place, operands[0][other].wrapping_add(nudge));
                    if let Some(high) = operands.get(1) {
                        steering = self
                            .holding(high[own])
                            .next()
                            .map_or(steering.clone(), |place| steering.with(place, high[other]));
                    }
                    candidates.push(steering);
                }
            }
        }
        if candidates.is_empty() {
            let distance = operands[0][1].wrapping_sub(operands[0][0]);
            for &(place, value) in self.0.iter().take(MAX_SHIFTED) {
                candidates.push(base.with(place, value.wrapping_add(distance)));
                candidates.push(base.with(place, value.wrapping_sub(distance)));
            }
        }
        candidates
    }
}

impl Steering {
    fn with(&self, place: Place, value: u32) -> Steering {
        let mut steering = self.clone();
        let (list, key) = match place {
            Place::Argument(place) => (&mut steering.arguments, place),
            Place::Memory(address) => (&mut steering.memory, address),
        };
        list.retain(|&(known, _)| known != key);
        list.push((key, value));
        steering
    }
}
