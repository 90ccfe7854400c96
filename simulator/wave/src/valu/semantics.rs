//! The description of one lanewise operation, and the macros that make one from a closure.

use super::direct::Shape;
use crate::chain::Quick;
use crate::float::Exact;
use crate::lanes::{HALF, Row, for_halves, half, half_mut};
use crate::number::{Arithmetic, MAX_OPERANDS, Signature};
use crate::rule::Rule;
use crate::step::Builder;

/// Each operand's low and high dwords.
pub(super) type Inputs<'a> = [[&'a Row; 2]; MAX_OPERANDS];

/// The result's low and high dwords, and its flag as 0 or 1.
pub(super) type Outputs<'a> = [&'a mut Row; 3];

/// What an operation does with denormal numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Denormals {
    ByMode,
    Flushed,
    Kept,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Semantics {
    pub(super) signature: Signature,
    pub(super) rule: Rule,
    /// Computes at least the given lanes.
    pub(super) kernel: fn(&Inputs<'_>, Outputs<'_>, u64),
    pub(super) direct: fn(Builder, Shape) -> Option<Quick>,
    /// What to compute instead when MODE does not round to nearest.
    pub(super) exact: Option<Exact>,
    pub(super) denormals: Denormals,
    /// Whether signalling NaNs count as quiet ones outside IEEE mode.
    pub(super) selects_number: bool,
}

impl Semantics {
    pub(super) fn rounding(self, exact: Exact) -> Self {
        Self { exact: Some(exact), ..self }
    }

    pub(super) fn denormals(self, denormals: Denormals) -> Self {
        Self { denormals, ..self }
    }

    /// Takes the quick handlers of simpler arithmetic, which gives either the same result or a NaN.
    pub(super) fn quickly(self, simpler: Self) -> Self {
        Self { direct: simpler.direct, ..self }
    }

    pub(super) fn selecting_number(self) -> Self {
        Self { selects_number: true, ..self }
    }
}

#[inline(always)]
pub(super) fn map<A, F: Arithmetic<A>>(arithmetic: F, inputs: &Inputs<'_>, outputs: Outputs<'_>, lanes: u64) {
    let [low, high, flags] = outputs;
    for_halves!((index, _selected) in lanes => {
        let (low, high, flags) = (half_mut(low, index), half_mut(high, index), half_mut(flags, index));
        for lane in 0..HALF {
            let operand = |position: usize| [half(inputs[position][0], index)[lane], half(inputs[position][1], index)[lane]];
            let (dwords, flag) = arithmetic.apply([operand(0), operand(1), operand(2), operand(3)]);
            low[lane] = dwords[0];
            if F::SIGNATURE.result.dwords() == 2 {
                high[lane] = dwords[1];
            }
            if F::SIGNATURE.has_flag {
                flags[lane] = flag.into();
            }
        }
    });
}

/// An operation with only the general path, which saves compile time where speed does not matter.
macro_rules! rare {
    ($rule:expr, $arithmetic:expr) => {
        $crate::valu::semantics::Semantics {
            signature: $crate::number::Signature::of(&$arithmetic),
            rule: $rule,
            kernel: |inputs, outputs, lanes| $crate::valu::semantics::map($arithmetic, inputs, outputs, lanes),
            direct: |_, _| None,
            exact: None,
            denormals: $crate::valu::semantics::Denormals::ByMode,
            selects_number: false,
        }
    };
}
pub(super) use rare;

/// The quick handler for one [`Shape`].
macro_rules! shaped {
    ($builder:expr, $shape:ident, $arithmetic:expr) => {
        $crate::simd::vector_handler!($builder, |steps, wave, memories| {
            use $crate::valu::direct::{Shape, Written, attempt, merge_staged};
            let [step, rest @ ..] = steps else { return Ok(()) };
            match attempt::<HALVES, _, _>(step, wave, Shape::$shape, $arithmetic) {
                Some(Written::Directly) => $crate::chain::next(rest, wave, memories),
                Some(Written::Staged) => merge_staged::<HALVES>(steps, wave, memories),
                None => $crate::chain::slowly(steps, wave, memories),
            }
        })
    };
}
pub(super) use shaped;

/// An operation that also has a quick handler.
macro_rules! common {
    ($rule:expr, $arithmetic:expr) => {
        $crate::valu::semantics::Semantics {
            direct: |builder, _| $crate::valu::semantics::shaped!(builder, Any, $arithmetic),
            ..$crate::valu::semantics::rare!($rule, $arithmetic)
        }
    };
}
pub(super) use common;

/// An operation so frequent that it has a quick handler for each [`Shape`], which saves a third of its time.
macro_rules! frequent {
    ($rule:expr, $arithmetic:expr) => {
        $crate::valu::semantics::Semantics {
            direct: |builder, shape| {
                use $crate::valu::direct::Shape;
                use $crate::valu::semantics::shaped;
                match shape {
                    Shape::Vectors => shaped!(builder, Vectors, $arithmetic),
                    Shape::UniformFirst => shaped!(builder, UniformFirst, $arithmetic),
                    Shape::UniformSecond => shaped!(builder, UniformSecond, $arithmetic),
                    Shape::Any => shaped!(builder, Any, $arithmetic),
                }
            },
            ..$crate::valu::semantics::rare!($rule, $arithmetic)
        }
    };
}
pub(super) use frequent;
