//! What the checker knows: which locations of the output hold which names of the input.
//!
//! Between blocks that is a list of locations for each live name. Inside a block, each location holds one *value*, and
//! each name has the values that equal it. What a location held when the block began is the value with that location's
//! own number, so entering a block costs only as much as its live names. A constant is a location that is never
//! written.

use lanefuzz_mir::Operand;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use std::ops::Range;

/// 32 bits of a virtual or physical register of the input.
#[derive(Clone, Copy)]
pub(super) struct Name(pub(super) u32);

/// 32 bits of a register or a spill slot of the output, or a constant.
#[derive(Clone, Copy)]
pub(super) struct Location(pub(super) u32);

/// Values that a block computes are numbered from here, clear of the locations.
const FIRST_COMPUTED: u32 = 1 << 31;

type Locations = SmallVec<[u32; 4]>;

/// For each name that is live into a block, where it is on every path. `None` if it is undefined on all of them.
#[derive(Clone)]
pub(super) struct Facts(Vec<Option<Locations>>);

impl Facts {
    pub(super) fn at_entry(homes: impl Iterator<Item = Option<Location>>) -> Facts {
        Facts(homes.map(|home| home.map(|home| Locations::from_slice(&[home.0]))).collect())
    }
}

#[derive(Clone, Copy, Default)]
struct Meaning {
    /// The visit of a block during which this was set. In any other, the name equals nothing.
    visit: u32,
    /// Its values, in [`State::values`]. `None` if it is undefined, and so equals anything.
    values: Option<(u32, u32)>,
}

pub(super) struct State {
    visit: u32,
    meanings: Vec<Meaning>,
    values: Vec<u32>,
    /// The value in each location.
    held: Vec<u32>,
    /// The locations written in this block. After [`State::leave`], each with its value, sorted by that.
    written: Vec<(u32, u32)>,
    constants: FxHashMap<Operand, u32>,
    next_value: u32,
}

impl State {
    pub(super) fn new(names: u32, locations: u32) -> State {
        let (meanings, held) = (vec![Meaning::default(); names as usize], (0..locations).collect());
        State {
            visit: 0,
            meanings,
            values: Vec::new(),
            held,
            written: Vec::new(),
            constants: FxHashMap::default(),
            next_value: 0,
        }
    }

    pub(super) fn enter(&mut self, live: &[Name], facts: &Facts) {
        self.written.drain(..).for_each(|(_, location)| self.held[location as usize] = location);
        self.values.clear();
        (self.visit, self.next_value) = (self.visit + 1, FIRST_COMPUTED);
        live.iter().zip(&facts.0).for_each(|(&name, locations)| self.define(name, locations.as_deref()));
    }

    pub(super) fn leave(&mut self) {
        self.written.iter_mut().for_each(|(value, location)| *value = self.held[*location as usize]);
        self.written.sort_unstable();
        self.written.dedup();
    }

    /// Narrows the facts of a successor to what holds now, and says whether they changed.
    pub(super) fn meet(&self, live: &[Name], facts: &mut Option<Facts>) -> bool {
        let Some(Facts(known)) = facts else {
            *facts = Some(Facts(live.iter().map(|&name| self.locations_of(name)).collect()));
            return true;
        };
        let mut changed = false;
        for (&name, known) in live.iter().zip(known) {
            let count = known.as_ref().map(Locations::len);
            match known {
                Some(locations) => locations.retain(|location| self.holds(Location(*location), name)),
                None => *known = self.locations_of(name),
            }
            changed |= known.as_ref().map(Locations::len) != count;
        }
        changed
    }

    fn locations_of(&self, name: Name) -> Option<Locations> {
        let mut locations = Locations::new();
        for &value in self.values_of(name)? {
            locations.extend((self.held.get(value as usize) == Some(&value)).then_some(value));
            let copies = self.written[self.written.partition_point(|written| written.0 < value)..].iter();
            locations.extend(
                copies
                    .take_while(|written| written.0 == value)
                    .map(|written| written.1)
                    .filter(|&location| location != value),
            );
        }
        Some(locations)
    }

    fn values_of(&self, Name(name): Name) -> Option<&[u32]> {
        let meaning = self.meanings[name as usize];
        let (start, end) = if meaning.visit == self.visit { meaning.values? } else { (0, 0) };
        Some(&self.values[start as usize..end as usize])
    }

    pub(super) fn holds(&self, Location(location): Location, name: Name) -> bool {
        self.values_of(name).is_none_or(|values| values.contains(&self.held[location as usize]))
    }

    fn define(&mut self, Name(name): Name, values: Option<&[u32]>) {
        let start = self.values.len() as u32;
        self.values.extend_from_slice(values.unwrap_or_default());
        self.meanings[name as usize] =
            Meaning { visit: self.visit, values: values.map(|_| (start, self.values.len() as u32)) };
    }

    /// Copies `from` to `to`, all at once. Without a source, `to` becomes undefined.
    pub(super) fn copy_names(&mut self, to: Range<u32>, from: Option<Range<u32>>) {
        match from {
            Some(from) => self
                .meanings
                .copy_within(from.start as usize..from.start as usize + to.len().min(from.len()), to.start as usize),
            None => self.meanings[to.start as usize..to.end as usize].fill(Meaning { visit: self.visit, values: None }),
        }
    }

    pub(super) fn copy_locations(&mut self, to: Range<u32>, from: Range<u32>) {
        self.held.copy_within(from.start as usize..from.start as usize + to.len().min(from.len()), to.start as usize);
        self.written.extend(to.map(|location| (0, location)));
    }

    /// Puts a new value in `location`, and makes it the meaning of `name`.
    pub(super) fn overwrite(&mut self, location: Location, name: Option<Name>) {
        self.next_value += 1;
        self.hold(location, self.next_value);
        if let Some(name) = name {
            self.define(name, Some(&[self.next_value]));
        }
    }

    fn hold(&mut self, Location(location): Location, value: u32) {
        if std::mem::replace(&mut self.held[location as usize], value) == location {
            self.written.push((0, location));
        }
    }

    fn constant(&mut self, constant: Operand) -> u32 {
        *self.constants.entry(constant).or_insert_with(|| {
            self.held.push(self.held.len() as u32);
            self.held.len() as u32 - 1
        })
    }

    pub(super) fn name_constant(&mut self, name: Name, constant: Operand) {
        let value = self.constant(constant);
        self.define(name, Some(&[value]));
    }

    pub(super) fn hold_constant(&mut self, location: Location, constant: Operand) {
        let value = self.constant(constant);
        self.hold(location, value);
    }
}
