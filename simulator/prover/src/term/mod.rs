//! The values that cells hold. Each is a term that exists once, so two values are equal if their numbers are.
//!
//! The program's own operations are uninterpreted. What allocation and frame lowering add has a normal form: sums of
//! frame addresses, logic on masks, halves, and the lanes of a vector.

mod bitwise;
mod linear;
mod parts;

pub(crate) use linear::Linear;

use crate::cell::Cell;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// Invariant: a term's number is greater than those of its arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Value(u32);

pub(crate) type Values = SmallVec<[Value; 4]>;

impl Value {
    /// Only the source has this. Any value of the target's will do for it.
    pub(crate) const UNDEFINED: Value = Value(0);
    /// Stands for a value of which nothing is known. It is never compared, nor an argument of an operation.
    pub(crate) const UNKNOWN: Value = Value(1);
    pub(crate) const ZERO: Value = Value(2);
    pub(crate) const ONES: Value = Value(3);
    /// The incoming stack pointer, in bytes for each lane.
    pub(crate) const STACK: Value = Value(4);
    /// The words of this wave's scratch descriptor.
    pub(crate) const DESCRIPTOR: [Value; 4] = [Value(5), Value(6), Value(7), Value(8)];
}

/// An operation with all its controls.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Name(pub(crate) u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Head {
    Undefined,
    /// Only the source has this. It is undefined on some paths, and each argument will do for it.
    AnyOf,
    /// Equal to nothing but itself.
    Symbol,
    /// A symbol for what two paths bring to the meeting of this number. The arguments are those, and only explain it.
    Phi(u32),
    /// What the cell held on entry.
    Entry(Cell),
    Const(u32),
    /// The result of this number of an operation.
    Apply(Name, u8),

    Stack,
    /// The incoming stack pointer plus `add`, rounded down to a multiple of `align`.
    Aligned {
        align: u32,
        add: u32,
    },
    /// The address of the stack object with this id, before it has one.
    Object(u32),
    /// The first argument, which is one of the last three or zero, times `scale`, plus the second, plus `offset`.
    Linear {
        scale: u32,
        offset: u32,
    },
    Sum,
    /// SCC as a number.
    Flag,

    /// Each bit is that of this truth table which the same bits of the arguments choose.
    Bitwise(u64),
    /// Whether any argument is not zero.
    NonZero,
    /// The second argument if the first is set, else the third.
    Select,

    Low,
    High,
    Pack,
    /// The value of each lane.
    Lanes,
    /// The second argument if this bit of the first is set, else the third.
    Pick(u8),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Term {
    pub(crate) head: Head,
    pub(crate) args: Values,
}

pub(crate) struct Terms {
    all: Vec<Term>,
    numbers: FxHashMap<Term, Value>,
    /// What [`Value::STACK`] is a multiple of.
    pub(crate) stack_alignment: u32,
}

impl std::ops::Index<Value> for Terms {
    type Output = Term;

    fn index(&self, value: Value) -> &Term {
        &self.all[value.0 as usize]
    }
}

impl Terms {
    pub(crate) fn new(stack_alignment: u32) -> Terms {
        let mut terms = Terms { all: Vec::new(), numbers: FxHashMap::default(), stack_alignment };
        terms.make(Head::Undefined, &[]);
        terms.fresh();
        terms.constant(0);
        terms.constant(u32::MAX);
        terms.make(Head::Stack, &[]);
        assert_eq!(
            [(); 4].map(|()| terms.fresh()),
            Value::DESCRIPTOR,
            "the first values have the numbers of their names"
        );
        terms
    }

    pub(crate) fn make(&mut self, head: Head, args: &[Value]) -> Value {
        let term = Term { head, args: args.into() };
        if let Some(&known) = self.numbers.get(&term) {
            return known;
        }
        let value = self.push(term.clone());
        self.numbers.insert(term, value);
        value
    }

    fn push(&mut self, term: Term) -> Value {
        self.all.push(term);
        Value(self.all.len() as u32 - 1)
    }

    /// The number that the next new term gets.
    pub(crate) fn next(&self) -> Value {
        Value(self.all.len() as u32)
    }

    pub(crate) fn fresh(&mut self) -> Value {
        self.push(Term { head: Head::Symbol, args: Values::new() })
    }

    pub(crate) fn phi(&mut self, meeting: u32, old: Value, new: Value) -> Value {
        self.push(Term { head: Head::Phi(meeting), args: [old, new][..].into() })
    }

    pub(crate) fn constant(&mut self, bits: u32) -> Value {
        self.make(Head::Const(bits), &[])
    }

    pub(crate) fn bits(&self, value: Value) -> Option<u32> {
        if let Head::Const(bits) = self[value].head { Some(bits) } else { None }
    }

    /// Whether more than one value of the target's may stand for it.
    pub(crate) fn is_loose(&self, value: Value) -> bool {
        match self[value].head {
            Head::Undefined | Head::AnyOf => true,
            Head::Pack => self[value].args.iter().any(|&half| self.is_loose(half)),
            _ => false,
        }
    }

    /// Whether the target may have `found` where the source has `expected`.
    pub(crate) fn allows(&mut self, expected: Value, found: Value) -> bool {
        match self[expected].head {
            _ if expected == found => true,
            Head::Undefined => true,
            Head::AnyOf => self[expected].args.contains(&found),
            Head::Pack if self.is_loose(expected) => {
                let halves = [self.low(found), self.high(found)];
                (0..2).all(|half| self.allows(self[expected].args[half], halves[half]))
            }
            _ => false,
        }
    }

    /// One of the values that may stand for a loose one.
    pub(crate) fn settled(&mut self, value: Value) -> Value {
        match self[value].head {
            Head::Undefined => self.fresh(),
            Head::AnyOf => self[value].args[0],
            Head::Pack if self.is_loose(value) => {
                let [low, high] = [0, 1].map(|half| self.settled(self[value].args[half]));
                self.pack(low, high)
            }
            _ => value,
        }
    }

    pub(crate) fn non_zero(&mut self, words: &[Value]) -> Value {
        let words: Values = words.iter().copied().filter(|&word| word != Value::ZERO).collect();
        // This is how SCC is saved in a register, and got back.
        let saved = |word: Value| match (self[word].head, &self[word].args[..]) {
            (Head::Select, &[flag, set, Value::ZERO]) if self.bits(set).is_some() => Some(flag),
            _ => None,
        };
        match words.first().map(|&first| saved(first)) {
            None => Value::ZERO,
            Some(Some(flag)) if words.iter().all(|&word| saved(word) == Some(flag)) => flag,
            _ if words.iter().any(|&word| self.bits(word).is_some()) => self.constant(1),
            _ => self.make(Head::NonZero, &words),
        }
    }

    pub(crate) fn select(&mut self, flag: Value, set: Value, clear: Value) -> Value {
        match self.bits(flag) {
            _ if set == clear => set,
            Some(0) => clear,
            Some(_) => set,
            None => self.make(Head::Select, &[flag, set, clear]),
        }
    }
}
