//! What is known of one dword: of a scalar, or of one lane of a vector or a slot.

use crate::rule::{Position, Rule};
use lanefuzz_isa::Reg;
use rustc_hash::FxHashMap;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Value {
    pub(super) kind: Kind,
    /// For a scalar that is used as a mask, the bit of the lane that is followed.
    pub(super) bit: Option<bool>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Kind {
    /// No path has written it.
    Unwritten,
    /// The audit has lost it, and takes it for whatever it should be.
    Untracked,
    /// Some result, on every path.
    Computed,
    /// On some paths it is what a caller may count on, and on others it is not.
    Mixed,
    /// What this register held on entry.
    Entry(Reg),
    Constant(u32),
    Frame(FrameAddress),
    /// The lower half of the address of this number in [`Tables::addresses`].
    Address(u32),
    /// A dword of the scratch descriptor.
    Descriptor(u8),
    /// A mask that comes from the EXEC of the function's entry, and one with the other lanes in it.
    Mask,
    Flipped,
    /// A mask of conditions, by the instruction that made it if that is known. So its copies can be told.
    Condition(Option<Position>),
    /// A vector with SGPRs in its lanes, by its number in [`Tables`].
    Lanes(u32),
    /// A result of whole-wave code, in a lane that would have been on anyway.
    WholeWave,
    /// On some path this instruction has spoilt it, so that to use it breaks the rule.
    Spoilt(Rule, Position),
}

/// The stack pointer of the function's entry, perhaps rounded up, plus an offset.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct FrameAddress {
    pub(super) is_realigned: bool,
    /// Whether the pointer has been divided by the wave size, as MUBUF's vector addresses are.
    pub(super) is_shifted: bool,
    pub(super) offset: i32,
}

impl Value {
    pub(super) const UNWRITTEN: Value = Value::of(Kind::Unwritten);
    pub(super) const UNTRACKED: Value = Value::of(Kind::Untracked);
    pub(super) const COMPUTED: Value = Value::of(Kind::Computed);
    pub(super) const STACK_POINTER: Value =
        Value::of(Kind::Frame(FrameAddress { is_realigned: false, is_shifted: false, offset: 0 }));

    pub(super) const fn of(kind: Kind) -> Value {
        Value { kind, bit: None }
    }

    /// The lane that is followed stands for any, but for a constant mask it is lane 0. Spill code uses the lowest lanes.
    pub(super) fn constant(bits: u32) -> Value {
        Value { kind: Kind::Constant(bits), bit: Some(bits & 1 == 1) }
    }

    pub(super) fn may_be_mask(self) -> bool {
        matches!(self.kind, Kind::Mask | Kind::Condition(_) | Kind::Constant(0 | u32::MAX))
    }

    /// Whether a caller may count on it.
    pub(super) fn is_callers(self) -> bool {
        matches!(self.kind, Kind::Entry(_) | Kind::Descriptor(_) | Kind::Mixed)
            || self.kind == Value::STACK_POINTER.kind
    }
}

/// The lanes of a vector that holds spilled SGPRs.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Lanes {
    pub(super) values: [Value; 64],
    /// The instruction that put it in the lane that is followed, if that lane was off.
    pub(super) intruder: Option<Position>,
}

impl Lanes {
    pub(super) const NONE: Lanes = Lanes { values: [Value::UNWRITTEN; 64], intruder: None };
}

/// What is too large for a [`Value`].
#[derive(Default)]
pub(super) struct Tables {
    lanes: Vec<Lanes>,
    numbers: FxHashMap<Lanes, u32>,
    joins: FxHashMap<(Kind, Kind), Value>,
    pub(super) addresses: Vec<u64>,
}

impl Tables {
    pub(super) fn lanes(&self, value: Value) -> Option<&Lanes> {
        if let Kind::Lanes(number) = value.kind { Some(&self.lanes[number as usize]) } else { None }
    }

    pub(super) fn with_lanes(&mut self, lanes: Lanes) -> Value {
        let new = || {
            self.lanes.push(lanes.clone());
            self.lanes.len() as u32 - 1
        };
        Value::of(Kind::Lanes(*self.numbers.entry(lanes.clone()).or_insert_with(new)))
    }

    pub(super) fn with_address(&mut self, address: u64) -> Value {
        let number = self.addresses.iter().position(|&known| known == address).unwrap_or_else(|| {
            self.addresses.push(address);
            self.addresses.len() - 1
        });
        Value::of(Kind::Address(number as u32))
    }

    /// `value`, once the lane's bit of the mask `decided` is known.
    pub(super) fn deciding(&mut self, value: Value, decided: Value) -> Value {
        let open = Value::of(decided.kind);
        match self.lanes(value).filter(|lanes| lanes.values.contains(&open)) {
            Some(lanes) => {
                let values = lanes.values.map(|value| if value == open { decided } else { value });
                self.with_lanes(Lanes { values, intruder: lanes.intruder })
            }
            None if value == open => decided,
            None => value,
        }
    }

    /// What covers both. To join that with either gives it again, and it can change only a few times, so walks end.
    #[inline]
    pub(super) fn join(&mut self, old: Value, new: Value) -> Value {
        if old == new { old } else { self.join_different(old, new) }
    }

    fn join_different(&mut self, old: Value, new: Value) -> Value {
        let bit = if old.bit == new.bit { old.bit } else { None };
        match (old.kind, new.kind) {
            _ if old.kind == new.kind => Value { bit, ..old },
            (Kind::Lanes(_), _) | (_, Kind::Lanes(_)) => self.join_lanes(old, new),
            (Kind::Spoilt(..), _) => Value { bit, ..old },
            (_, Kind::Spoilt(..)) => Value { bit, ..new },
            (_, Kind::Untracked) if old.kind != Kind::Unwritten => old,
            (Kind::Untracked, other) if other != Kind::Unwritten => new,
            _ if old.is_callers() || new.is_callers() => Value { kind: Kind::Mixed, bit },
            // A compiler leaves a value unwritten on the paths that do not use it.
            (Kind::Unwritten, _) => new,
            (_, Kind::Unwritten) => old,
            _ if old.may_be_mask() && new.may_be_mask() => Value { kind: Kind::Condition(None), bit },
            _ => Value { kind: Kind::Computed, bit },
        }
    }

    fn join_lanes(&mut self, old: Value, new: Value) -> Value {
        if old.kind == Kind::Untracked || new.kind == Kind::Untracked {
            return if old.kind == Kind::Untracked { new } else { old };
        }
        if let Some(&known) = self.joins.get(&(old.kind, new.kind)) {
            return known;
        }
        let [mut joined, other] = [old, new].map(|value| self.lanes(value).cloned().unwrap_or(Lanes::NONE));
        for (value, other) in joined.values.iter_mut().zip(other.values) {
            *value = self.join(*value, other);
        }
        joined.intruder = joined.intruder.or(other.intruder);
        let joined = self.with_lanes(joined);
        self.joins.insert((old.kind, new.kind), joined);
        joined
    }
}
