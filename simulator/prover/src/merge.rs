//! Finds a state that covers two others, and says whether the first already did.
//!
//! This is anti-unification, as in global value numbering (Gulwani and Necula, 2004). Cells that are equal in both states
//! stay equal. A term keeps the shape that it has in both, so that a value can still be rematerialized from its operands.

use crate::cell::{Cell, Part};
use crate::lane::Lane;
use crate::state::{Cells, Side, State};
use crate::term::{Head, Terms, Value, Values};
use rustc_hash::FxHashMap;

/// How many operations deep a shape is kept, past the values that cells hold. Rematerialization goes no deeper.
const DEPTH: u32 = 2;

/// A place at which states are merged.
#[derive(Clone, Copy)]
pub(crate) struct Meeting {
    pub(crate) number: u32,
    /// No older term can have one of its phis in it.
    pub(crate) oldest: Value,
}

/// What the two states have in a cell, and what the merged one has.
#[derive(Clone, Copy)]
struct Joined {
    old: Value,
    new: Value,
    value: Value,
}

struct Merger<'a> {
    terms: &'a mut Terms,
    meeting: Meeting,
    joined: FxHashMap<(Value, Value), Value>,
    /// What the new state has for each phi of the old one. The old covers the new if that is one thing.
    images: FxHashMap<Value, Value>,
    has_changed: bool,
}

/// The merged state, unless `old` covers `new`. With no `old`, it is `new` with its masks made symbols.
pub(crate) fn merge(
    old: Option<&State>,
    new: &State,
    meeting: Meeting,
    exec: &[Cell],
    terms: &mut Terms,
) -> Option<State> {
    let has_changed = old.is_none();
    let old = old.unwrap_or(new);
    let no_lanes = terms.no_lanes(32 * exec.len() as u32);
    let mut merger = Merger { terms, meeting, joined: FxHashMap::default(), images: FxHashMap::default(), has_changed };

    let mut definite = Vec::new();
    let mut loose = Vec::new();
    for side in [Side::Target, Side::Source] {
        for (cell, old, new) in pairs(old.of(side), new.of(side), side, no_lanes) {
            let is_loose = merger.terms.is_loose(old) || merger.terms.is_loose(new);
            if is_loose { loose.push((old, new, cell)) } else { definite.push((old, new, side as usize, cell)) }
        }
    }
    // Operands are older than their users, and so are joined first. The order of a hash table decides nothing.
    definite.sort_unstable();
    loose.sort_unstable();

    let mut cells: [Cells; 2] =
        std::array::from_fn(|side| Cells::with_capacity_and_hasher(new.cells[side].len(), Default::default()));
    let mut held = Vec::new();
    let mut scalars = Vec::new();
    for (mut old, mut new, side, cell) in definite {
        if side == Side::Source as usize && cell.part == Part::Lanes {
            [old, new] = merger.keep_common_lanes(old, new);
        }
        let joined = Joined { old, new, value: merger.join(old, new, DEPTH) };
        if joined.value != no_lanes {
            cells[side].insert(cell, joined.value);
        }
        if !cell.is_vector() {
            scalars.push(joined);
        }
        if side == Side::Target as usize && !loose.is_empty() {
            merger.hold(joined, &mut held);
        }
    }
    let held = Held::new(held);
    for (old, new, cell) in loose {
        cells[Side::Source as usize].extend(merger.join_loose(old, new, &held).map(|value| (cell, value)));
    }

    let lane = merger.join_lanes(&old.lane, &new.lane, &scalars);
    let is_non_empty = |state: &State| state.non_empty.as_ref() == Some(&state.words(Side::Target, exec));
    merger.has_changed |= is_non_empty(old) && !is_non_empty(new);

    let mut merged = State { cells, lane, came_on: new.came_on, non_empty: None, path: new.path.clone() };
    if is_non_empty(old) && is_non_empty(new) {
        merged.non_empty = Some(merged.words(Side::Target, exec));
    }
    merger.has_changed.then_some(merged)
}

/// Each cell that either state has, with its value in both.
fn pairs<'a>(
    old: &'a Cells,
    new: &'a Cells,
    side: Side,
    no_lanes: Value,
) -> impl Iterator<Item = (Cell, Value, Value)> + 'a {
    let absent = move |cell: Cell| match side {
        _ if cell.part == Part::Lanes => no_lanes,
        Side::Source => Value::UNDEFINED,
        Side::Target => Value::UNKNOWN,
    };
    let of_old = old.iter().map(move |(&cell, &value)| (cell, value, new.get(&cell).copied().unwrap_or(absent(cell))));
    let of_new = new.iter().filter(|(cell, _)| !old.contains_key(cell));
    of_old.chain(of_new.map(move |(&cell, &value)| (cell, absent(cell), value)))
}

/// What the target holds, in order of its old values and in order of its new ones.
struct Held([Vec<Joined>; 2]);

impl Held {
    fn new(mut by_old: Vec<Joined>) -> Held {
        let mut by_new = by_old.clone();
        by_old.sort_by_key(|joined| joined.old);
        by_new.sort_by_key(|joined| joined.new);
        Held([by_old, by_new])
    }

    fn with(&self, is_new: bool, value: Value) -> impl Iterator<Item = Joined> {
        let key = move |joined: &Joined| if is_new { joined.new } else { joined.old };
        let all = &self.0[usize::from(is_new)];
        all[all.partition_point(|joined| key(joined) < value)..]
            .iter()
            .copied()
            .take_while(move |joined| key(joined) == value)
    }
}

impl Merger<'_> {
    fn join(&mut self, old: Value, new: Value, depth: u32) -> Value {
        let [is_old_known, is_new_known] = [old, new].map(|value| self.terms.is_known(value));
        if !is_old_known && !is_new_known {
            return Value::UNKNOWN;
        }
        if !is_old_known {
            // A symbol that is nowhere else says as little as the old state did.
            return self.terms.phi(self.meeting.number, old, new);
        }
        let new = if is_new_known { new } else { self.terms.fresh() };

        let head = self.terms[old].head;
        let is_own = head == Head::Phi(self.meeting.number);
        let has_shape = !self.terms[old].args.is_empty() && !matches!(head, Head::Phi(_) | Head::Bitwise(_));
        // What is known of a mask's bit is kept for symbols only. And lanes may have picks in them.
        let is_plain = !matches!(head, Head::Bitwise(_) | Head::Lanes);
        if old == new && is_plain && (old < self.meeting.oldest || !has_shape && !is_own) {
            return old;
        }
        if let Some(&known) = self.joined.get(&(old, new)) {
            return known;
        }

        let is_operation = matches!(head, Head::Apply(..) | Head::Sum | Head::Select | Head::NonZero);
        let is_alike =
            has_shape && head == self.terms[new].head && self.terms[old].args.len() == self.terms[new].args.len();
        let has_one_base =
            !matches!(head, Head::Linear { .. }) || is_alike && self.terms[old].args[0] == self.terms[new].args[0];
        let value = if is_alike && has_one_base && (depth > 0 || !is_operation || old >= self.meeting.oldest) {
            let depth = depth.saturating_sub(is_operation.into());
            let positions = 0..self.terms[old].args.len();
            let args: Values =
                positions.map(|at| self.join(self.terms[old].args[at], self.terms[new].args[at], depth)).collect();
            self.terms.make(head, &args)
        } else {
            self.has_changed |= !is_own || self.images.insert(old, new).is_some();
            self.terms.phi(self.meeting.number, old, new)
        };
        self.joined.insert((old, new), value);
        value
    }

    /// A lane of the source that only one state knows would become a symbol that the target does not have. Once it is
    /// unknown, a read of it is paired with the target's, by the whole vector.
    fn keep_common_lanes(&mut self, old: Value, new: Value) -> [Value; 2] {
        let [mut old, mut new] = [old, new].map(|lanes| self.terms[lanes].args.clone());
        for (old, new) in old.iter_mut().zip(&mut new) {
            if self.terms.is_known(*old) != self.terms.is_known(*new) {
                self.has_changed |= self.terms.is_known(*old);
                (*old, *new) = (Value::UNKNOWN, Value::UNKNOWN);
            }
        }
        [old, new].map(|lanes| self.terms.make(Head::Lanes, &lanes))
    }

    fn hold(&self, joined: Joined, held: &mut Vec<Joined>) {
        if self.terms[joined.value].head != Head::Lanes {
            return held.push(joined);
        }
        let [old, new, value] = [joined.old, joined.new, joined.value].map(|lanes| &self.terms[lanes].args);
        let lanes = (0..value.len()).filter(|&lane| value[lane] != Value::UNKNOWN);
        held.extend(lanes.map(|lane| Joined { old: old[lane], new: new[lane], value: value[lane] }));
    }

    /// A cell of the source that is undefined on some path may be taken for any that holds its value on the others.
    fn join_loose(&mut self, old: Value, new: Value, held: &Held) -> Option<Value> {
        if old == Value::UNDEFINED && new == Value::UNDEFINED {
            return None;
        }
        let is_new = old == Value::UNDEFINED;
        let choices = self.choices(if is_new { new } else { old });
        self.has_changed |= is_new;

        let mut values = Values::new();
        for &choice in &choices {
            let earlier = values.len();
            for joined in held.with(is_new, choice) {
                if is_new || self.terms.allows(new, joined.new) {
                    values.push(joined.value);
                }
            }
            // The target may rematerialize it, and then holds it nowhere.
            let is_timeless = choice < self.meeting.oldest || self.terms.bits(choice).is_some();
            if is_timeless && !matches!(self.terms[choice].head, Head::Bitwise(_)) && self.terms.allows(new, choice) {
                values.push(choice);
            }
            self.has_changed |= values.len() == earlier && choices.len() > 1;
        }
        values.sort_unstable();
        values.dedup();

        Some(match values[..] {
            [] => {
                let [old, new] = [old, new].map(|value| self.terms.settled(value));
                self.join(old, new, DEPTH)
            }
            [only] => only,
            _ => self.terms.make(Head::AnyOf, &values),
        })
    }

    fn choices(&mut self, value: Value) -> Values {
        match self.terms[value].head {
            Head::AnyOf => self.terms[value].args.clone(),
            _ => [self.terms.settled(value)][..].into(),
        }
    }

    fn join_lanes(&mut self, old: &Lane, new: &Lane, scalars: &[Joined]) -> Lane {
        let mut lane = Lane::any_of(old.possible | new.possible);
        self.has_changed |= lane.possible != old.possible;
        for half in (0..2).filter(|&half| old.may_be_in(half) || new.may_be_in(half)) {
            for joined in scalars.iter().filter(|joined| self.terms.bits(joined.value).is_none()) {
                let bit = |lane: &Lane, word| lane.may_be_in(half).then(|| lane.bit(self.terms, word, half).ok());
                let (before, now) = (bit(old, joined.old), bit(new, joined.new));
                match before
                    .into_iter()
                    .chain(now)
                    .reduce(|before, now| if before == now { before } else { None })
                    .flatten()
                {
                    Some(bit) => drop(lane.bits[half].insert(joined.value, bit)),
                    None => self.has_changed |= before.flatten().is_some(),
                }
            }
        }
        lane
    }
}
