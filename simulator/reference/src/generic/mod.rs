//! The meaning of generic instructions, written without reference to any machine instruction.
//!
//! A generic value lives in vector registers, packed bit by bit as it would be in memory, and is written only in the
//! active lanes. Instructions are cut into operations on [`Field`]s of at most 64 bits.

mod atomic;
mod buffer;
mod field;
mod float;
mod integer;
mod lanes;
mod transfer;
mod wide;

pub(crate) use buffer::BufferAddress;
pub(crate) use field::Field;
pub(crate) use float::Latitude;
pub(crate) use transfer::{Spaces, Transfer, TransferKind};
pub(crate) use wide::WideOperation;

use crate::stop::Outcome;
use field::Column;
use lanefuzz_mir::{FloatPredicate, Generic, InstrFlags, IntPredicate};
use lanefuzz_wave::Wave;
use smallvec::SmallVec;

/// What an [`Operation`] computes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Rule {
    /// The bits of the source, cut or extended with zeros.
    Move,
    /// What this opcode does to one element. Of two results, the first.
    Of(Generic),
    /// The carry or overflow of this opcode.
    Overflow(Generic),
    Compare(IntPredicate),
    CompareFloats(FloatPredicate),
    /// The second source where the first equals this number, and else what the result holds.
    Choose(u64),
    Ballot,
    ReadFirstLane,
    ReadLane,
    WriteLane,
    /// The second source, in the lane that the first names by four times its number.
    Gather,
    /// The number of the lane.
    LaneNumber,
}

impl Rule {
    /// The rule for an opcode that works element by element, if it is modelled.
    pub(crate) fn of(opcode: Generic) -> Option<Rule> {
        (integer::is_modelled(opcode) || float::is_modelled(opcode)).then_some(Rule::Of(opcode))
    }

    pub(crate) fn is_float(self) -> bool {
        matches!(self, Rule::CompareFloats(_)) || matches!(self, Rule::Of(opcode) if float::is_modelled(opcode))
    }
}

/// One result of a generic instruction, for one element.
#[derive(Debug)]
pub(crate) struct Operation {
    pub(crate) rule: Rule,
    pub(crate) flags: InstrFlags,
    pub(crate) latitude: Latitude,
    pub(crate) to: Field,
    pub(crate) from: SmallVec<[Field; 3]>,
}

/// The working state of generic instructions within one wave.
#[derive(Default)]
pub(crate) struct Evaluator {
    sources: [Column; 3],
    result: Column,
    /// Whether poison has been made. It looks like any undefined value, but no mask or extension cures it. So from
    /// then on, one undefined bit of a source spoils all of a result.
    pub(crate) has_poison: bool,
}

impl Evaluator {
    pub(crate) fn run(&mut self, operation: &Operation, wave: &mut Wave) -> Outcome {
        let lanes = wave.active()?;
        for (field, column) in operation.from.iter().zip(&mut self.sources) {
            field.read(wave, lanes, column);
        }
        let mut work = Work {
            operation,
            lanes,
            sources: &self.sources,
            result: &mut self.result,
            has_poison: &mut self.has_poison,
        };
        work.result.tainted = 0;
        match operation.rule {
            Rule::Ballot | Rule::ReadFirstLane | Rule::ReadLane | Rule::WriteLane | Rule::Gather | Rule::LaneNumber => {
                lanes::run(&mut work, wave)
            }
            Rule::Choose(_) => integer::choose(&mut work, wave),
            rule if rule.is_float() => float::run(&mut work),
            _ => integer::run(&mut work)?,
        }
        operation.to.write(wave, lanes, &self.result);
        Ok(())
    }
}

/// An operation in progress.
struct Work<'a> {
    operation: &'a Operation,
    lanes: u64,
    sources: &'a [Column; 3],
    result: &'a mut Column,
    has_poison: &'a mut bool,
}

impl Work<'_> {
    /// The active lanes in which some source has an undefined bit.
    fn tainted(&self) -> u64 {
        self.sources[..self.operation.from.len()].iter().fold(0, |mask, source| mask | source.tainted) & self.lanes
    }

    fn bits(&self, lane: usize) -> [u64; 3] {
        self.sources.each_ref().map(|source| source.bits[lane])
    }

    /// Computes every lane, active or not, so that the loop has no branch.
    #[inline(always)]
    fn map(&mut self, compute: impl Fn(u64, u64, u64) -> u64) {
        let ([a, b, c], count) = (self.sources, field::span(self.lanes));
        for (lane, result) in self.result.bits[..count].iter_mut().enumerate() {
            *result = compute(a.bits[lane], b.bits[lane], c.bits[lane]);
        }
    }

    /// Makes poison of the active lanes that pass `test`.
    fn poison_where(&mut self, test: impl Fn(u64, u64, u64) -> bool) {
        for lane in lanefuzz_wave::lanes_of(self.lanes) {
            let [a, b, c] = self.bits(lane);
            if test(a, b, c) {
                self.result.spoil(lane, u64::MAX);
                *self.has_poison = true;
            }
        }
    }
}
