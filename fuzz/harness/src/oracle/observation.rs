//! All that a run shows to the outside, and how two runs differ.

use crate::verdict::WrongValue;
use lanefuzz_isa::Reg;
use lanefuzz_isa::abi::Convention;
use lanefuzz_wave::{Memory, Origin, Vector, Wave, Word, lanes_of};
use std::fmt;
use std::iter::repeat;

/// The most differing values that a [`Difference`] lists from memory.
const MAX_DWORDS: usize = 64;

pub(crate) struct Observation {
    /// How many events came before `events`, and are already known to be as expected.
    pub(crate) agreed: usize,
    pub(crate) events: Vec<Event>,
    pub(crate) memory: Memory,
    /// What volatile stores have left in the function's own stack objects. Only generic MIR says which those are.
    pub(super) volatile: Vec<Vector>,
    /// Every dword of the stack at the end, if the run was held against one with such stores.
    pub(super) stack: Vec<Vector>,
    pub(super) has_used_lds: bool,
}

/// A moment at which registers are observed.
pub(crate) struct Event {
    pub(crate) occasion: Occasion,
    pub(crate) exec: u64,
    /// The registers observed, and for a call those of its results.
    pub(crate) observed: Vec<Reg>,
    pub(crate) results: Vec<Reg>,
    /// For a call, what its site counts on. A callee that is known only by its address has no declaration to say that.
    pub(super) convention: Convention,
    /// A value for each dword of `observed`, then one for each dword observed on the stack.
    pub(crate) values: Vec<Sample>,
}

#[derive(Clone, PartialEq, Eq)]
pub(crate) enum Occasion {
    Marker,
    Call(String),
    Return,
    End,
}

impl fmt::Display for Occasion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Occasion::Marker => f.write_str("a marker"),
            Occasion::Call(name) => write!(f, "the call to @{name}"),
            Occasion::Return => f.write_str("the return"),
            Occasion::End => f.write_str("the end of the program"),
        }
    }
}

pub(crate) enum Sample {
    Scalar(Word),
    Vector(Box<Vector>),
}

impl Sample {
    pub(crate) fn of(wave: &Wave, reg: Reg) -> impl Iterator<Item = Sample> {
        reg.units().map(move |unit| match reg.half() {
            None if reg.is_scalar() => Sample::Scalar(wave.scalar(unit)),
            Some(_) if reg.is_scalar() => Sample::Scalar(wave.lane(reg, 0)),
            None => Sample::Vector(Box::new(wave.vector(unit).clone())),
            Some(_) => {
                let mut half = Box::new(Vector::UNDEFINED);
                for lane in lanes_of(wave.all_lanes()) {
                    half.set_lane(lane, wave.lane(reg, lane));
                }
                Sample::Vector(half)
            }
        })
    }

    pub(crate) fn lane(&self, lane: usize) -> Word {
        match self {
            Sample::Scalar(word) => *word,
            Sample::Vector(vector) => vector.lane(lane),
        }
    }

    /// The lanes of `exec` in which `actual` lacks or changes a bit that this defines.
    pub(crate) fn wrong_lanes(&self, actual: &Sample, exec: u64) -> u64 {
        match (self, actual) {
            (Sample::Vector(expected), Sample::Vector(actual)) => expected.lanes_not_refined_by(actual, exec),
            (Sample::Scalar(expected), Sample::Scalar(actual)) => {
                if expected.is_refined_by(*actual) {
                    0
                } else {
                    exec
                }
            }
            _ => lanes_of(exec)
                .filter(|&lane| !self.lane(lane).is_refined_by(actual.lane(lane)))
                .fold(0, |mask, lane| mask | 1 << lane),
        }
    }
}

impl WrongValue {
    /// The values of the `wrong` lanes, or just one where the register is scalar.
    pub(crate) fn in_lanes(expected: &Sample, actual: &Sample, wrong: u64) -> Vec<WrongValue> {
        let is_scalar = matches!(actual, Sample::Scalar(_));
        let value = |lane: usize| WrongValue {
            lane: (!is_scalar).then_some(lane as u32),
            address: None,
            expected: expected.lane(lane).to_string(),
            actual: actual.lane(lane).to_string(),
        };
        lanes_of(wrong).take(if is_scalar { 1 } else { usize::MAX }).map(value).collect()
    }
}

/// The first thing that a run shows wrongly.
pub(crate) struct Difference {
    pub(crate) what: String,
    pub(crate) exec: Option<u64>,
    pub(crate) values: Vec<WrongValue>,
    /// For wrong values in a register: the position of the event, and the register.
    pub(crate) register: Option<(usize, Reg)>,
}

impl Difference {
    /// Whether the two are first seen at one event, or at one address.
    pub(crate) fn has_place_of(&self, other: &Difference) -> bool {
        let place = |difference: &Difference| {
            (difference.register.map(|(event, _)| event), difference.values.first().and_then(|value| value.address))
        };
        place(self) == place(other)
    }
}

/// Where a dword was observed.
#[derive(Clone, Copy)]
pub(super) enum Spot {
    Event { event: usize, value: usize, lane: usize },
    Memory(u64),
}

impl Observation {
    pub(super) fn word(&self, spot: Spot) -> Word {
        match spot {
            Spot::Event { event, value, lane } => self.events[event - self.agreed].values[value].lane(lane),
            Spot::Memory(address) => dword(&self.memory, address),
        }
    }

    pub(super) fn has_same_path(&self, other: &Observation) -> bool {
        self.events.len() == other.agreed + other.events.len()
            && self.events[other.agreed..].iter().zip(&other.events).all(|(event, other)| event.is_at_same_point(other))
    }

    /// Every dword that `actual` has wrong, unless it has gone wrong in some other way.
    pub(super) fn wrong_spots(&self, actual: &Observation) -> Option<Vec<Spot>> {
        if !self.has_same_path(actual) {
            return None;
        }
        let mut spots = Vec::new();
        for ((event, expected), found) in self.events.iter().enumerate().skip(actual.agreed).zip(&actual.events) {
            for (value, (sample, other)) in expected.values.iter().zip(&found.values).enumerate() {
                let lanes = lanes_of(sample.wrong_lanes(other, expected.exec));
                spots.extend(lanes.map(|lane| Spot::Event { event, value, lane }));
            }
        }
        spots.extend(self.wrong_addresses(actual).map(Spot::Memory));
        (!spots.is_empty()).then_some(spots)
    }

    pub(super) fn wrong_value(&self, actual: &Observation, spot: Spot) -> WrongValue {
        let (lane, address) = match spot {
            Spot::Event { lane, .. } => (Some(lane as u32), None),
            Spot::Memory(address) => (None, Some(address)),
        };
        WrongValue { lane, address, expected: self.word(spot).to_string(), actual: actual.word(spot).to_string() }
    }

    /// Whether any defined value was observed. If none was, agreement proves nothing.
    pub(crate) fn has_values(&self) -> bool {
        self.kinds().next().is_some()
    }

    /// The ways in which defined values were observed. One may come many times.
    pub(super) fn kinds(&self) -> impl Iterator<Item = &'static str> {
        let in_events = self.events.iter().filter(|event| event.has_values()).map(|event| match event.occasion {
            Occasion::Marker => "markers",
            Occasion::Call(_) => "calls",
            Occasion::Return | Occasion::End => "results",
        });
        let in_memory = self.memory.written().filter(|(_, byte)| byte.undefined != u8::MAX).take(1).map(|_| "memory");
        let on_stack = self.volatile.iter().filter(|dword| dword.lanes_with_defined_bits() != 0).take(1);
        in_events.chain(in_memory).chain(on_stack.map(|_| "volatile stores to the stack"))
    }

    /// Makes undefined the bits of the returned registers that are outside their masks.
    pub(super) fn forget_padding(&mut self, masks: &[u32]) {
        let Some(returned) = self.events.last_mut().filter(|event| event.occasion == Occasion::Return) else { return };
        for (sample, &mask) in returned.values.iter_mut().zip(masks).take(returned.observed.len()) {
            if let Sample::Vector(vector) = sample {
                lanes_of(returned.exec)
                    .for_each(|lane| vector.set_lane(lane, vector.lane(lane).merge(Word::UNDEFINED, !mask)));
            }
        }
    }

    /// Where `actual` departs from what this defines.
    pub(crate) fn difference(&self, actual: &Observation) -> Option<Difference> {
        let mut pairs = self.events.iter().enumerate().skip(actual.agreed).zip(&actual.events);
        let in_event = pairs.find_map(|((position, expected), actual)| expected.difference(actual, position));
        in_event.or_else(|| self.memory_difference(actual)).or_else(|| self.stack_difference(actual))
    }

    /// Where a compiler puts an object is not known, so each volatile dword need only be somewhere on the stack.
    fn stack_difference(&self, actual: &Observation) -> Option<Difference> {
        let wrong_lanes =
            |stored: &Vector, row: &Vector| stored.lanes_not_refined_by(row, stored.lanes_with_defined_bits());
        let is_lost = |stored: &&Vector| {
            stored.lanes_with_defined_bits() != 0 && actual.stack.iter().all(|row| wrong_lanes(stored, row) != 0)
        };
        let lost = self.volatile.iter().find(is_lost)?;

        let nearest = actual.stack.iter().min_by_key(|row| wrong_lanes(lost, row).count_ones());
        let nearest = nearest.unwrap_or(&Vector::UNDEFINED);
        let [expected, found] = [lost, nearest].map(|dword| Sample::Vector(Box::new(dword.clone())));
        Some(Difference {
            what: "what was stored to the stack by `volatile` is not there at the end".into(),
            exec: None,
            values: WrongValue::in_lanes(&expected, &found, wrong_lanes(lost, nearest)),
            register: None,
        })
    }

    fn memory_difference(&self, actual: &Observation) -> Option<Difference> {
        self.memory.first_difference(&actual.memory)?;
        let addresses = self.wrong_addresses(actual).take(MAX_DWORDS);
        let values = addresses.map(|address| self.wrong_value(actual, Spot::Memory(address))).collect();
        Some(Difference { what: "global memory is wrong at the end".into(), exec: None, values, register: None })
    }

    /// Those of the dwords of memory that `actual` has wrong, in order.
    fn wrong_addresses<'a>(&'a self, actual: &'a Observation) -> impl Iterator<Item = u64> + 'a {
        let written = self.memory.written().chain(actual.memory.written()).map(|(address, _)| address);
        let first = self.memory.first_difference(&actual.memory);
        let mut addresses: Vec<u64> = written.chain(first).map(|address| address & !3).collect();
        addresses.sort_unstable();
        addresses.dedup();
        addresses
            .into_iter()
            .filter(|&address| !dword(&self.memory, address).is_refined_by(dword(&actual.memory, address)))
    }

    /// Makes undefined whatever `other`, a run under another placement, has otherwise. Fails if they took different paths.
    pub(crate) fn keep_what_agrees(&mut self, other: &Observation) -> bool {
        let is_same_path = self.events.len() == other.events.len()
            && self.events.iter().zip(&other.events).all(|(event, other)| event.is_at_same_point(other));
        let written: Vec<u64> = self.memory.written().map(|(address, _)| address).collect();
        if !is_same_path || !other.memory.written().map(|(address, _)| address).eq(written.iter().copied()) {
            return false;
        }

        for (event, other) in self.events.iter_mut().zip(&other.events) {
            for (sample, other) in event.values.iter_mut().zip(&other.values) {
                match (sample.wrong_lanes(other, event.exec), sample) {
                    (0, _) => {}
                    (_, Sample::Scalar(word)) => *word = Word::UNDEFINED,
                    (lanes, Sample::Vector(vector)) => vector.make_undefined(lanes, Origin::Unknown),
                }
            }
        }

        for (stored, other) in self.volatile.iter_mut().zip(other.volatile.iter().chain(repeat(&Vector::UNDEFINED))) {
            stored
                .make_undefined(stored.lanes_not_refined_by(other, stored.lanes_with_defined_bits()), Origin::Unknown);
        }

        // Some bytes of an address are the same under every placement that is tried, so the whole dword goes.
        let differs = |&address: &u64| dword(&self.memory, address & !3) != dword(&other.memory, address & !3);
        let differing: Vec<u64> = written.into_iter().filter(differs).collect();
        differing.into_iter().all(|address| self.memory.write(address, 1, Word::UNDEFINED).is_ok())
    }
}

fn dword(memory: &Memory, address: u64) -> Word {
    (0..4).fold(Word::UNDEFINED, |word, index| match memory.peek(address + index) {
        Some(byte) => word.merge(
            Word { bits: byte.bits.into(), undefined: byte.undefined.into() }.rearrange(|bits| bits << (8 * index)),
            0xff << (8 * index),
        ),
        None => word,
    })
}

impl Event {
    fn has_values(&self) -> bool {
        let is_defined = |sample: &Sample| lanes_of(self.exec).any(|lane| sample.lane(lane).undefined != u32::MAX);
        self.values.iter().any(is_defined)
    }

    /// Whether EXEC, the `observed` registers and the `stack` hold all that this defines. Halves of registers never do.
    pub(super) fn is_met_by(&self, observed: &[Reg], stack: &[&Vector], wave: &Wave) -> bool {
        let is_vector_right = |sample: &Sample, actual: &Vector| matches!(sample, Sample::Vector(expected) if expected.lanes_not_refined_by(actual, self.exec) == 0);
        let is_right = |sample: &Sample, unit: Reg| match sample {
            Sample::Scalar(expected) => unit.is_scalar() && expected.is_refined_by(wave.scalar(unit)),
            Sample::Vector(_) => !unit.is_scalar() && is_vector_right(sample, wave.vector(unit)),
        };
        let mut samples = self.values.iter();
        self.exec == wave.exec().bits
            && observed.iter().all(|reg| {
                reg.half().is_none()
                    && reg.units().all(|unit| samples.next().is_some_and(|sample| is_right(sample, unit)))
            })
            && samples.len() == stack.len()
            && samples.zip(stack).all(|(sample, dword)| is_vector_right(sample, dword))
    }

    fn is_at_same_point(&self, other: &Event) -> bool {
        self.occasion == other.occasion && self.exec == other.exec && self.values.len() == other.values.len()
    }

    /// `position` is that of this event in its run.
    fn difference(&self, actual: &Event, position: usize) -> Option<Difference> {
        if let Some(what) = self.other_path(actual) {
            return Some(Difference { what, exec: Some(self.exec), values: Vec::new(), register: None });
        }

        let mut registers = actual.observed.iter().flat_map(|reg| reg.units());
        for (expected, found) in self.values.iter().zip(&actual.values) {
            let register = registers.next();
            let wrong = expected.wrong_lanes(found, self.exec);
            if wrong == 0 {
                continue;
            }
            let name = register.map_or_else(|| "a value on the stack".to_owned(), |reg| reg.to_string());
            return Some(Difference {
                what: format!("{name} is wrong at {}", self.occasion),
                exec: Some(self.exec),
                values: WrongValue::in_lanes(expected, found, wrong),
                register: register.map(|reg| (position, reg)),
            });
        }
        None
    }

    /// Says so, if `actual` is not the same point of the program with the same lanes on.
    fn other_path(&self, actual: &Event) -> Option<String> {
        if self.occasion != actual.occasion {
            Some(format!("the code reaches {} where the reference reaches {}", actual.occasion, self.occasion))
        } else if self.values.len() != actual.values.len() {
            Some(format!("the code takes another path than the reference, to {}", actual.occasion))
        } else if self.exec != actual.exec && self.occasion != Occasion::End {
            // Nothing follows the end of a program, so no compiler restores EXEC for it.
            Some(format!("EXEC is {:#x} at {}, not {:#x}", actual.exec, self.occasion, self.exec))
        } else {
            None
        }
    }
}
