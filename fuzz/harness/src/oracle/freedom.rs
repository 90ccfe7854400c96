//! Floating-point results that differ from the reference's by no more than a compiler may choose.

use crate::compiler::{Build, fairness};
use crate::verdict::{Failure, Reason, WrongValue};
use lanefuzz_mir::{Function, Generic, Opcode};

/// The largest factor of an output modifier.
const MAX_OUTPUT_FACTOR: f32 = 4.0;

struct Format {
    sign: u32,
    infinity: u32,
    quiet: u32,
}

const F32: Format = Format { sign: 1 << 31, infinity: 0x7f80_0000, quiet: 1 << 22 };
const F16: Format = Format { sign: 1 << 15, infinity: 0x7c00, quiet: 1 << 9 };

/// Fails if every wrong value of `failure` is such a result.
pub(super) fn rule_out(function: &Function, build: &Build, failure: &Failure) -> Result<(), Reason> {
    let all = |is_choice: fn(&WrongValue) -> bool| !failure.values.is_empty() && failure.values.iter().all(is_choice);
    if all(is_other_nan) && selects_by_floats(function) {
        return Err(fairness::FLOAT_CHOICE.broken("a NaN that is selected has another sign or payload"));
    }
    if all(is_flushed_later) && function.may_flush_denormals(32) && has_output_modifier(function, build) {
        return Err(fairness::FLOAT_CHOICE.broken("an output modifier scales a denormal before it is flushed"));
    }
    Ok(())
}

/// These hexadecimal digits of the expected and the actual value, each if it is defined.
fn bits(value: &WrongValue, digits: std::ops::Range<usize>) -> [Option<u32>; 2] {
    [&value.expected, &value.actual]
        .map(|text| u32::from_str_radix(text.strip_prefix("0x")?.get(digits.clone())?, 16).ok())
}

/// The dword is one number, or two of 16 bits of which the higher may be undefined.
fn is_other_nan(value: &WrongValue) -> bool {
    let is_alike = |digits, format: &Format| matches!(bits(value, digits), [Some(expected), Some(actual)] if expected == actual || format.are_one_nan(expected, actual));
    let is_high_half_alike = value.expected.starts_with("0x????") || is_alike(0..4, &F16);
    is_alike(0..8, &F32) || is_high_half_alike && is_alike(4..8, &F16)
}

impl Format {
    /// Small negative integers look like NaNs too, so not any two will do: one is the plain NaN, or both have one payload.
    fn are_one_nan(&self, expected: u32, actual: u32) -> bool {
        let [expected, actual] = [expected, actual].map(|bits| bits & !self.sign);
        let is_like = expected == self.infinity | self.quiet || expected | self.quiet == actual | self.quiet;
        expected > self.infinity && actual > self.infinity && is_like
    }
}

fn is_flushed_later(value: &WrongValue) -> bool {
    let [Some(expected), Some(actual)] = bits(value, 0..8) else { return false };
    f32::from_bits(expected) == 0.0 && f32::from_bits(actual).abs() < MAX_OUTPUT_FACTOR * f32::MIN_POSITIVE
}

/// A select between a NaN and an operation may become that operation alone, if it gives a NaN in the same cases.
fn selects_by_floats(function: &Function) -> bool {
    let has = |opcode| function.instrs().any(|instr| instr.opcode == Opcode::Generic(opcode));
    has(Generic::G_FCMP) && has(Generic::G_SELECT)
}

fn has_output_modifier(function: &Function, build: &Build) -> bool {
    let symbol = build.program.symbol(&function.name);
    symbol.is_some_and(|symbol| build.program.instructions(symbol, build.target.wave).any(|(_, inst)| inst.omod != 0))
}
