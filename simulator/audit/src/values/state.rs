//! The registers and slots at one place, as one lane sees them.

use super::value::{Kind, Tables, Value};
use crate::rule::Position;
use lanefuzz_isa::{Reg, RegFile};
use std::collections::BTreeMap;
use std::rc::Rc;

/// The scalars up to SCC, which are all that code can write.
const SCALARS: usize = Reg::SCC.index() as usize + 1;

/// Which lanes a state stands for. A function has one more of these than it has levels of divergent branches.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Lane {
    /// The program has it on, though spill code may turn it off for a moment.
    On,
    /// It is on, and a mask has been computed that will turn it off.
    Leaving,
    /// This instruction turned it off, and it joins the first kind when it comes on again.
    OffSince(Position),
    /// It was off when the function was called, and is the caller's.
    Inactive,
}

/// A dword of the frame: whether it is in the realigned part, and its offset.
pub(super) type Slot = (bool, i32);

#[derive(Clone)]
pub(super) struct State {
    pub(super) lane: Lane,
    /// The scalars, then the VGPRs, then the AGPRs, as far as the function names them.
    registers: Vec<Value>,
    vgprs: usize,
    pub(super) slots: Rc<BTreeMap<Slot, Value>>,
    /// Whether scratch may have been written at an address that is not known.
    pub(super) has_wild_store: bool,
}

impl State {
    pub(super) fn new(vgprs: u32, agprs: u32, initial: impl Fn(Reg) -> Value) -> State {
        let counts = RegFile::ALL.into_iter().zip([SCALARS as u32, vgprs, agprs]);
        let registers = counts.flat_map(|(file, count)| (0..count).map(move |index| Reg::new(file, index, 1)));
        let registers = registers.map(initial).collect();
        State { lane: Lane::On, registers, vgprs: vgprs as usize, slots: Rc::default(), has_wild_store: false }
    }

    #[inline]
    fn index(&self, reg: Reg) -> Option<usize> {
        let index = reg.index() as usize;
        match reg.file() {
            RegFile::Scalar => (index < SCALARS).then_some(index),
            RegFile::Vector => (index < self.vgprs).then_some(SCALARS + index),
            RegFile::Accumulator => Some(SCALARS + self.vgprs + index).filter(|&index| index < self.registers.len()),
        }
    }

    /// The first dword of `reg`.
    #[inline]
    pub(super) fn get(&self, reg: Reg) -> Value {
        match self.index(reg) {
            Some(index) => self.registers[index],
            None if reg.is_null() => Value::constant(0),
            None => Value::COMPUTED,
        }
    }

    #[inline]
    pub(super) fn set(&mut self, reg: Reg, value: Value) {
        if let Some(index) = self.index(reg) {
            self.registers[index] = value;
        }
    }

    /// Makes EXEC a mask of the program's. The lane stands for one of either half.
    pub(super) fn set_exec(&mut self, is_on: bool) {
        Reg::EXEC.units().for_each(|half| self.set(half, Value { kind: Kind::Mask, bit: Some(is_on) }));
    }

    /// The registers that it has.
    pub(super) fn registers(&self) -> impl Iterator<Item = Reg> + use<> {
        let counts = RegFile::ALL.into_iter().zip([SCALARS, self.vgprs, self.registers.len() - SCALARS - self.vgprs]);
        counts.flat_map(|(file, count)| (0..count as u32).map(move |index| Reg::new(file, index, 1)))
    }

    /// If that is not known, the lane is taken to be as the program has it.
    #[inline]
    pub(super) fn is_on(&self) -> bool {
        self.get(Reg::EXEC_LO).bit.unwrap_or(matches!(self.lane, Lane::On | Lane::Leaving))
    }

    /// Whether spill or whole-wave code has set EXEC, and not the program's branches.
    #[inline]
    pub(super) fn is_whole_wave(&self) -> bool {
        matches!(self.get(Reg::EXEC_LO).kind, Kind::Constant(1..) | Kind::Flipped)
    }

    /// Gives the lane a bit in `mask`, and in the copies and spills of that.
    pub(super) fn decide(&mut self, mask: Reg, bit: bool, tables: &mut Tables) {
        let decided = Value { bit: Some(bit), ..self.get(mask) };
        mask.units().for_each(|half| self.set(half, Value { bit: Some(bit), ..self.get(half) }));
        if !matches!(decided.kind, Kind::Condition(Some(_))) {
            return;
        }
        self.registers.iter_mut().for_each(|value| *value = tables.deciding(*value, decided));
        if self.slots.values().any(|&value| tables.deciding(value, decided) != value) {
            Rc::make_mut(&mut self.slots).values_mut().for_each(|value| *value = tables.deciding(*value, decided));
        }
    }

    /// Makes this cover `other` too, and says whether it did not.
    pub(super) fn join(&mut self, other: &State, tables: &mut Tables) -> bool {
        debug_assert_eq!(self.lane, other.lane, "lanes of different kinds are kept apart");
        let mut has_changed = other.has_wild_store && !self.has_wild_store;
        self.has_wild_store |= other.has_wild_store;
        for (value, &other) in self.registers.iter_mut().zip(&other.registers) {
            let joined = tables.join(*value, other);
            has_changed |= std::mem::replace(value, joined) != joined;
        }
        if Rc::ptr_eq(&self.slots, &other.slots) {
            return has_changed;
        }

        let only_own = self.slots.keys().filter(|slot| !other.slots.contains_key(slot));
        let others = other.slots.iter().map(|(&slot, &value)| (slot, value));
        let mut changes = Vec::new();
        for (slot, other) in others.chain(only_own.map(|&slot| (slot, Value::UNWRITTEN))) {
            let old = self.slots.get(&slot).copied().unwrap_or(Value::UNWRITTEN);
            let joined = tables.join(old, other);
            if joined != old {
                changes.push((slot, joined));
            }
        }
        if changes.is_empty() {
            return has_changed;
        }
        Rc::make_mut(&mut self.slots).extend(changes);
        true
    }
}
