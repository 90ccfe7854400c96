//! Holds code against a reference that may round otherwise, because another compiler chose its instructions.
//!
//! MIR is run again with its results jittered, and each value may be as far off as those runs scatter, times a margin.
//! Memory has no types, so a dword is read in each format that it could have. Other code cannot be jittered.
//!
//! Cannot see: a wrong value that is as near to the right one as rounding could have brought it.

use super::comparison::{Disagreement, Expected};
use super::input::Input;
use super::observation::Spot;
use super::{Oracle, Purpose, Reference, Runner};
use crate::compiler::{Build, Compilation, fairness};
use crate::program::calls;
use crate::verdict::{Origin, Reason};
use half::{bf16, f16};
use lanefuzz_reference::Program;
use std::ops::RangeInclusive;
use std::sync::Arc;

/// Each run leaves a third of the results as they are. After the fewest, a pair of halves has shown that it is one.
const RUNS: RangeInclusive<u64> = 8..=24;
/// Jitter adds up as a random walk, where a compiler's errors may all go one way, and an approximation has several.
const MARGIN: f64 = 8.0;
/// The most wrong values that a finding lists.
const MAX_VALUES: usize = 64;

/// The formats of a dword, each with the share of its largest number by which two objects may differ. That is some
/// hundred units in the last place for single precision, and a few for the others.
const SINGLE: Format = Format { bits: 32, read: |bits| f32::from_bits(bits).into(), small: 1.0 / 65536.0 };
const HALF: Format = Format { bits: 16, read: |bits| f16::from_bits(bits as u16).into(), small: 1.0 / 256.0 };
const BFLOAT: Format = Format { bits: 16, read: |bits| bf16::from_bits(bits as u16).into(), small: 1.0 / 32.0 };

struct Format {
    bits: u32,
    read: fn(u32) -> f64,
    small: f64,
}

/// How a reference rounds, beside the code.
#[derive(Clone, Default)]
pub(crate) enum Rounding {
    /// Just as the code does, wherever it defines a result.
    #[default]
    Same,
    /// As one of the runs of `jittered` might. With `narrows`, results are rounded to 8 bits or to bfloat16, which is
    /// often done with integers. No jitter shows that, so each may be off by one. With `has_doubles`, a dword may be the
    /// lower one of a number.
    Free {
        jittered: Arc<Program>,
        narrows: bool,
        has_doubles: bool,
    },
    Unknown,
}

/// A dword that differs.
struct Dword {
    spot: Spot,
    expected: u32,
    actual: u32,
    jittered: Vec<u32>,
}

impl Rounding {
    pub(super) fn of(compilation: Compilation, reference: &Reference, origin: Origin, name: &str) -> Rounding {
        match (reference, origin) {
            (Reference::Mir(program), Origin::OtherSelection) => {
                let has_bfloat = compilation.unit.ir.as_ref().is_some_and(|ir| ir.with_bfloat.contains(name));
                let callees = calls::called(program.module(), name);
                let functions = callees.into_iter().filter_map(|name| program.module().function(name));
                let ops = functions.flat_map(|function| function.instrs()).filter_map(|instr| instr.opcode.op());
                let names: Vec<&str> = ops.map(|op| op.name()).collect();
                let has = |word: &str| names.iter().any(|name| name.contains(word));
                let narrows = has_bfloat || has("FP8_F") || has("BF8_F");
                Rounding::Free { jittered: Arc::new(program.jittered()), narrows, has_doubles: has("F64") }
            }
            (Reference::Peer(..), _) if compilation.compiler.profile().is_given => Rounding::Unknown,
            _ => Rounding::Same,
        }
    }
}

impl Oracle {
    /// What is left of `disagreement` once rounding is allowed for, if anything is.
    pub(super) fn beyond_rounding(
        &self,
        runner: &mut Runner,
        build: &Build,
        (input, expected): (&Input, &Expected),
        mut disagreement: Disagreement,
    ) -> Result<Option<Disagreement>, Reason> {
        let may_differ = !matches!(self.rounding, Rounding::Same);
        let Some(actual) = disagreement.actual.take().filter(|_| may_differ) else { return Ok(Some(disagreement)) };
        let expected = &expected.observation;
        let Some(spots) = expected.wrong_spots(&actual) else { return Ok(Some(disagreement)) };
        let dword = |spot: Spot| {
            let [wanted, found] = [expected.word(spot), actual.word(spot)];
            let is_defined = found.undefined & !wanted.undefined == 0;
            let [expected, actual] = [wanted, found].map(|word| word.bits & !wanted.undefined);
            is_defined.then_some(Dword { spot, expected, actual, jittered: Vec::new() })
        };
        // No rounding makes bits undefined.
        let Some(mut dwords) = spots.into_iter().map(dword).collect::<Option<Vec<Dword>>>() else {
            return Ok(Some(disagreement));
        };

        match &self.rounding {
            Rounding::Same => unreachable!("any difference counts then"),
            Rounding::Free { narrows, .. } => {
                dwords.retain(|dword| !(*narrows && dword.is_off_by_one()));
                self.keep_beyond_jitter(runner, build, (input, expected), &mut dwords);
            }
            Rounding::Unknown => {
                let met = self.given_launch(build).map(|launch| launch.met_by([expected, &actual])).unwrap_or_default();
                let is_tolerated = |address| met.iter().any(|expectation| expectation.covers(address));
                dwords.retain(|dword| !matches!(dword.spot, Spot::Memory(address) if is_tolerated(address)));
                if !dwords.is_empty() && [SINGLE, HALF, BFLOAT].iter().any(|format| format.finds_all_near(&dwords)) {
                    return Err(fairness::FLOAT_CHOICE.broken(
                        "the results differ a little, as they would if the two rounded otherwise; \
                         the IR, or a launch file with a tolerance, would decide",
                    ));
                }
            }
        }

        let values = dwords.iter().take(MAX_VALUES).map(|dword| expected.wrong_value(&actual, dword.spot));
        disagreement.failure.values = values.collect();
        Ok((!dwords.is_empty()).then_some(disagreement))
    }

    fn keep_beyond_jitter(
        &self,
        runner: &mut Runner,
        build: &Build,
        (input, expected): (&Input, &super::Observation),
        dwords: &mut Vec<Dword>,
    ) {
        let has_doubles = matches!(self.rounding, Rounding::Free { has_doubles: true, .. });
        for run in 1..=*RUNS.end() {
            if dwords.is_empty() {
                break;
            }
            // Jitter may lead a run astray, which says nothing of how far results scatter.
            let jittered = self.expect(runner, build, input, Purpose::Jittered(run)).ok();
            if let Some(jittered) = jittered.filter(|jittered| expected.has_same_path(&jittered.observation)) {
                for dword in dwords.iter_mut() {
                    let defined = !expected.word(dword.spot).undefined;
                    dword.jittered.push(jittered.observation.word(dword.spot).bits & defined);
                }
                runner.recycle(jittered.observation);
            }
            if RUNS.contains(&run) {
                dwords.retain(|dword| !dword.is_within_jitter(has_doubles));
            }
        }
    }
}

impl Dword {
    fn is_off_by_one(&self) -> bool {
        let parts_are_near = |bits: u32| {
            (0..32).step_by(bits as usize).all(|shift| steps(self.expected >> shift, self.actual >> shift, bits) <= 1.0)
        };
        parts_are_near(16) || parts_are_near(8)
    }

    fn is_within_jitter(&self, has_doubles: bool) -> bool {
        let is_near = |shift: u32, distance: &dyn Fn(u32, u32) -> f64| {
            let from_expected = |bits: u32| distance(self.expected >> shift, bits >> shift);
            let scatter = self.jittered.iter().map(|&bits| from_expected(bits)).filter(|distance| distance.is_finite());
            from_expected(self.actual) <= MARGIN * scatter.fold(0.0, f64::max)
        };
        let is_near_as = |shift: u32, format: &Format| is_near(shift, &|one, other| format.distance(one, other));
        // Counting steps serves for integers that are made of rounded numbers, and for the lower dword of a double. Only
        // the latter may scatter widely: a float that changes its sign takes so many steps that any value would pass.
        let is_near_in_steps = |shift: u32, bits: u32| {
            let most = if has_doubles && bits == 32 { f64::INFINITY } else { f64::from(1 << (bits / 2)) };
            let is_in_reach = steps(self.expected >> shift, self.actual >> shift, bits) <= most;
            is_in_reach && is_near(shift, &|one, other| steps(one, other, bits))
        };

        if self.holds_two_halves() {
            let is_half_near =
                |shift| is_near_in_steps(shift, 16) || is_near_as(shift, &HALF) || is_near_as(shift, &BFLOAT);
            return is_half_near(0) && is_half_near(16);
        }
        is_near_in_steps(0, 32) || is_near_as(0, &SINGLE)
    }

    /// If the upper half of one number moves, the lower either carries into it or is scrambled. Read as one number, two
    /// halves would let any lower one pass.
    fn holds_two_halves(&self) -> bool {
        const LITTLE: f64 = 256.0;
        self.jittered.iter().any(|&bits| {
            let is_carry = steps(self.expected, bits, 32) < LITTLE;
            (1.0..LITTLE).contains(&steps(self.expected, bits, 16)) && !is_carry
        })
    }
}

/// How far apart the lowest `bits` of two numbers are, the shorter way round.
fn steps(one: u32, other: u32, bits: u32) -> f64 {
    let difference = (one.wrapping_sub(other) << (32 - bits)) as i32 >> (32 - bits);
    difference.unsigned_abs().into()
}

impl Format {
    /// Any NaN is as good as another.
    fn distance(&self, one: u32, other: u32) -> f64 {
        let [one, other] = [one, other].map(self.read);
        if one == other || one.is_nan() && other.is_nan() { 0.0 } else { (one - other).abs() }
    }

    /// Whether all the dwords are only a little off, beside the largest of them.
    fn finds_all_near(&self, dwords: &[Dword]) -> bool {
        // Small integers read as denormals.
        const SMALLEST_SCALE: f64 = 1.0 / 16384.0;
        let shifts = (0..32).step_by(self.bits as usize);
        let pairs = dwords
            .iter()
            .flat_map(|dword| shifts.clone().map(|shift| (dword.expected >> shift, dword.actual >> shift)));
        let magnitudes = pairs.clone().map(|(expected, _)| (self.read)(expected).abs());
        let scale = magnitudes.filter(|magnitude| magnitude.is_finite()).fold(0.0, f64::max);
        let is_normal = scale >= if self.bits == 32 { f32::MIN_POSITIVE.into() } else { SMALLEST_SCALE };
        is_normal && pairs.into_iter().all(|(expected, actual)| self.distance(expected, actual) <= self.small * scale)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn is_within(expected: u32, actual: u32, jittered: &[u32]) -> bool {
        Dword { spot: Spot::Memory(0), expected, actual, jittered: jittered.to_vec() }.is_within_jitter(false)
    }

    #[test]
    fn a_number_may_be_as_far_off_as_the_margin_times_the_scatter() {
        let one = 1.5f32.to_bits();
        assert!(is_within(one, one + 16, &[one, one - 2]));
        assert!(!is_within(one, one + 17, &[one, one - 2]));
        assert!(!is_within(one, one + 1, &[one, one]));
    }

    #[test]
    fn a_sum_that_cancels_may_have_any_lower_half() {
        let [small, other] = [1.0f32 / 1048576.0, -1.0 / 1048576.0].map(f32::to_bits);
        assert!(is_within(small, 3.3e-7f32.to_bits(), &[small, other]));
        assert!(!is_within(small, 0.01f32.to_bits(), &[small, other]));
    }

    #[test]
    fn the_scatter_of_an_upper_half_does_not_excuse_the_lower() {
        assert!(is_within(0x3e00_3d00, 0x3e01_3cfe, &[0x3e01_3cff]));
        assert!(!is_within(0x3e00_3d00, 0x3e00_4100, &[0x3e01_3cff]));
    }
}
