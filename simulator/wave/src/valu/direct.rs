//! The quick handler of an [`Alu`]: one loop from the source registers to the result.
//!
//! Needs: an instruction that [`suits`] accepts. Everything here is inlined into one function for each operation and
//! wave size, where the operands' types are constants.

use lanefuzz_isa::{Reg, WaveSize};

use super::semantics::Denormals;
use super::{Alu, Destination, Field, Operand};
use crate::chain::{self, Chained, all_lanes};
use crate::lanes::{HALF, Half, Row, ZEROS, half, has_lane, lane_bit};
use crate::memory::Memories;
use crate::number::{Arithmetic, Dwords, Kind, MAX_OPERANDS, Signature, join, split};
use crate::scalars::Near;
use crate::shortcut::{Lookup, Shortcut};
use crate::simd::for_avx2;
use crate::source::Source;
use crate::step::{Action, Step};
use crate::vector::Vector;
use crate::wave::Wave;

/// Whether the instruction has only the modifiers that [`attempt`] knows.
pub(super) fn suits(alu: &Alu) -> bool {
    let signature = &alu.semantics.signature;
    let natural = |field: Field, kind: Kind| if kind.bits() == 16 { field.bits == 16 } else { field == Field::WHOLE };
    let plain_operand = |(operand, kind): (&Operand, Kind)| {
        natural(operand.field, kind)
            && operand.widens.is_none()
            && (kind.format().is_some() || !(operand.abs || operand.neg))
    };
    let plain_result = match alu.destination {
        Destination::Vector { field, .. } => natural(field, signature.result) && !field.signed,
        _ => true,
    };
    let modified =
        alu.is_scalar || alu.clamp || alu.omod != 0 || alu.flags[0].is_some_and(|reg| reg.overlaps(Reg::EXEC));
    plain_result && !modified && alu.operands.iter().zip(signature.operands).all(plain_operand)
}

/// What a handler takes for granted about the first two operands. Only with `Any` may an operand have `abs` or `neg`.
#[derive(Clone, Copy, Debug)]
pub(super) enum Shape {
    Any,
    Vectors,
    UniformFirst,
    UniformSecond,
}

impl Shape {
    pub(super) fn of(alu: &Alu) -> Self {
        let is_vector = |position: usize| matches!(alu.operands[position].sources[0], Source::Vector(_));
        match (is_vector(0), is_vector(1) || alu.semantics.signature.arity() == 1) {
            _ if alu.operands.iter().any(|operand| operand.abs || operand.neg) => Self::Any,
            (true, true) => Self::Vectors,
            (false, true) => Self::UniformFirst,
            (true, false) => Self::UniformSecond,
            (false, false) => Self::Any,
        }
    }

    /// Whether an operand is a vector, if that is known.
    #[inline(always)]
    fn is_vector(self, position: usize) -> Option<bool> {
        match (self, position) {
            (Self::Any, _) | (_, 2..) => None,
            (Self::UniformFirst, 0) | (Self::UniformSecond, 1) => Some(false),
            _ => Some(true),
        }
    }
}

pub(super) fn shortcut(alu: &Alu, wave: WaveSize) -> Option<Shortcut> {
    let signature = &alu.semantics.signature;
    let operands: [Lookup; MAX_OPERANDS] = std::array::from_fn(|position| {
        let dwords = if signature.operands[position] == Kind::Flag {
            wave.mask_dwords() as usize
        } else {
            signature.operands[position].dwords()
        };
        Lookup::new(alu.operands[position].sources, dwords)
    });
    let result = match alu.destination {
        Destination::Vector { slot, .. } => Lookup::single(Source::Vector(slot)),
        _ => Lookup::NONE,
    };
    Shortcut::new(result, operands).writing([alu.flags[0], None], alu.flags[1].is_some())
}

/// An operand. A lane reads `row | uniform`, one of which is zero, which saves a branch.
#[derive(Clone, Copy)]
struct Fetched<'a> {
    rows: [&'a Row; 2],
    uniform: Dwords,
    shift: u32,
    keep: u32,
    flip: u32,
}

impl<'a> Fetched<'a> {
    /// The operand, if its active lanes are defined.
    #[inline(always)]
    fn new<const HALVES: usize>(
        wave: &'a Wave,
        step: &Step,
        shape: Shape,
        position: usize,
        kind: Kind,
    ) -> Option<Self> {
        let (lookup, exec) = (&step.shortcut.operands[position], wave.quick_exec);
        let mut fetched = Self { rows: [&ZEROS; 2], uniform: [0; 2], shift: 0, keep: u32::MAX, flip: 0 };
        match kind {
            Kind::Absent => {}
            Kind::Flag => {
                for (index, word) in lookup.words(wave)[..HALVES].iter().enumerate() {
                    (word.undefined & (exec >> (index * HALF)) as u32 == 0).then_some(())?;
                    fetched.uniform[index] = word.bits | lookup.constant[index];
                }
            }
            _ if shape.is_vector(position) == Some(false) => fetched.uniform = lookup.uniform(wave, kind.dwords())?,
            Kind::B64 | Kind::F64 => match lookup.vectors(wave) {
                Some([low, high]) => {
                    fetched.rows =
                        ((low.tainted() | high.tainted()) & exec == 0).then_some([low.bits(), high.bits()])?
                }
                None if shape.is_vector(position).is_some() => return None,
                None => fetched.uniform = lookup.uniform(wave, 2)?,
            },
            _ => match lookup.vectors(wave) {
                Some([vector]) => fetched.rows[0] = (vector.tainted() & exec == 0).then_some(vector.bits())?,
                None if shape.is_vector(position).is_some() => return None,
                None => fetched.uniform = lookup.uniform(wave, 1)?,
            },
        }
        if kind.bits() == 16 || kind.format().is_some() && matches!(shape, Shape::Any) {
            let (operand, sign) = (&alu_of(step)?.operands[position], (kind.bits() - 1) % 32);
            fetched.shift = if kind.bits() == 16 { u32::from(operand.field.shift) & 31 } else { 0 };
            (fetched.keep, fetched.flip) = (!(u32::from(operand.abs) << sign), u32::from(operand.neg) << sign);
        }
        Some(fetched)
    }

    #[inline(always)]
    fn lane(&self, kind: Kind, index: usize, lane: usize) -> Dwords {
        let (low, high) =
            (half(self.rows[0], index)[lane] | self.uniform[0], half(self.rows[1], index)[lane] | self.uniform[1]);
        match kind {
            Kind::Absent => [0; 2],
            Kind::Flag => [has_lane(self.uniform[index], lane).into(), 0],
            Kind::B64 | Kind::F64 => [low, high & self.keep ^ self.flip],
            _ => [low >> self.shift & self.keep ^ self.flip, 0],
        }
    }
}

type Operands<'a> = [Fetched<'a>; MAX_OPERANDS];

/// The low and the high dwords of a result.
type Results<const HALVES: usize> = [[Half; HALVES]; 2];

#[inline(always)]
fn lane_of(
    [a, b, c, d]: &Operands<'_>,
    kinds: [Kind; MAX_OPERANDS],
    index: usize,
    lane: usize,
) -> [Dwords; MAX_OPERANDS] {
    [
        a.lane(kinds[0], index, lane),
        b.lane(kinds[1], index, lane),
        c.lane(kinds[2], index, lane),
        d.lane(kinds[3], index, lane),
    ]
}

/// Declines undefined operands, and floating-point ones that are not ordinary.
#[inline(always)]
pub(super) fn attempt<const HALVES: usize, A, F: Arithmetic<A>>(
    step: &Step,
    wave: &mut Wave,
    shape: Shape,
    arithmetic: F,
) -> Option<Written> {
    let (kinds, result, exec) = (F::SIGNATURE.operands, F::SIGNATURE.result, wave.quick_exec);
    let operands = [
        Fetched::new::<HALVES>(wave, step, shape, 0, kinds[0])?,
        Fetched::new::<HALVES>(wave, step, shape, 1, kinds[1])?,
        Fetched::new::<HALVES>(wave, step, shape, 2, kinds[2])?,
        Fetched::new::<HALVES>(wave, step, shape, 3, kinds[3])?,
    ];
    let mut flushes_single = false;
    if F::SIGNATURE.has_floats() {
        wave.mode().is_plain_beyond_single().then_some(())?;
        flushes_single = flushes(alu_of(step)?, wave);
    }
    let (mut results, mut flags): (Results<HALVES>, _) = ([[[0; HALF]; HALVES]; 2], [0; 2]);
    // As a loop, this would not be unrolled, and the results would go through the stack.
    flags[0] = compute(&arithmetic, &operands, 0, &mut results);
    if HALVES == 2 {
        flags[1] = compute(&arithmetic, &operands, 1, &mut results);
    }
    let is_doubtful = match flushes_single {
        true => has_nan_or_denormal(F::SIGNATURE, &operands, &results),
        false => may_be_nan(result, &results),
    };
    if !F::SIGNATURE.has_flag {
        return write(step, wave, result, &mut results, is_doubtful);
    }
    // Flags are not staged, so nothing may be left for later that could decline.
    if exec == 0 || is_doubtful && has_denormal_operand::<HALVES>(step, wave)? {
        return None;
    }
    let written = write(step, wave, result, &mut results, false)?;
    write_flags::<HALVES>(step, wave, join(flags) & exec);
    Some(written)
}

/// Computes one half's results, and gives its flags.
#[inline(always)]
fn compute<const HALVES: usize, A, F: Arithmetic<A>>(
    arithmetic: &F,
    operands: &Operands<'_>,
    index: usize,
    results: &mut Results<HALVES>,
) -> u32 {
    let mut flags = 0;
    #[allow(clippy::needless_range_loop, reason = "the lane indexes operands and both results alike")]
    for lane in 0..HALF {
        let (dwords, flag) = arithmetic.apply(lane_of(operands, F::SIGNATURE.operands, index, lane));
        [results[0][index][lane], results[1][index][lane]] = dwords;
        flags |= lane_bit(flag, lane);
    }
    flags
}

#[inline(always)]
fn alu_of(step: &Step) -> Option<&Alu> {
    if let Action::Vector(alu) = &*step.action { Some(alu) } else { None }
}

/// Whether any lane's result, active or not, is a NaN. In double precision an infinity counts too.
#[inline(always)]
fn may_be_nan<const HALVES: usize>(kind: Kind, [low, high]: &Results<HALVES>) -> bool {
    let (top, least_nan) = match kind {
        Kind::F32 => (low, f32::INFINITY.to_bits() + 1),
        Kind::F64 => (high, (f64::INFINITY.to_bits() >> 32) as u32),
        _ => return false,
    };
    let mut greatest = 0;
    for bits in top.as_flattened() {
        greatest = greatest.max(bits << 1);
    }
    greatest >= least_nan << 1
}

/// Like [`may_be_nan`], but a single-precision denormal among the operands or as the result counts too. One minimum over all
/// of them is several times quicker than a mask of lanes for each.
#[inline(always)]
fn has_nan_or_denormal<const HALVES: usize>(
    signature: Signature,
    operands: &Operands<'_>,
    results: &Results<HALVES>,
) -> bool {
    let key = |kind: Kind, bits: u32| if matches!(kind, Kind::F32) { magnitude_key(bits) } else { u32::MAX };
    let kinds = signature.operands;
    let mut least = u32::MAX;
    for (index, half) in results[0].iter().enumerate() {
        for (lane, &result) in half.iter().enumerate() {
            let [a, b, c, _] = lane_of(operands, kinds, index, lane);
            let of_operands = key(kinds[0], a[0]).min(key(kinds[1], b[0])).min(key(kinds[2], c[0]));
            // The complement of a NaN's magnitude falls among the keys of the denormals.
            let of_nan = if matches!(signature.result, Kind::F32) { !(result << 1) } else { u32::MAX };
            least = least.min(of_operands.min(key(signature.result, result)).min(of_nan));
        }
    }
    least < LEAST_NORMAL_KEY || matches!(signature.result, Kind::F64) && may_be_nan(Kind::F64, results)
}

/// Whether an active lane has a single-precision denormal among its operands.
#[inline(always)]
fn has_denormal_operand<const HALVES: usize>(step: &Step, wave: &Wave) -> Option<bool> {
    let mut lanes = 0;
    for (lookup, kind) in step.shortcut.operands.iter().zip(alu_of(step)?.semantics.signature.operands) {
        lanes |= match lookup.vectors(wave) {
            _ if kind != Kind::F32 => 0,
            Some([vector]) => lanes_among::<HALVES>(vector.bits(), is_denormal),
            None => u64::from(is_denormal(lookup.uniform(wave, 1)?[0])).wrapping_neg(),
        };
    }
    Some(lanes & wave.quick_exec != 0)
}

/// Only single precision may flush, in the modes that are not declined.
#[inline(always)]
fn flushes(alu: &Alu, wave: &Wave) -> bool {
    !wave.mode().keeps_denormals() || alu.semantics.denormals == Denormals::Flushed
}

/// Orders single-precision numbers by magnitude, with zero last. So the denormals come first.
#[inline(always)]
const fn magnitude_key(single: u32) -> u32 {
    (single << 1).wrapping_sub(1)
}

const LEAST_NORMAL_KEY: u32 = magnitude_key(f32::MIN_POSITIVE.to_bits());

#[inline(always)]
fn is_denormal(single: u32) -> bool {
    magnitude_key(single) < LEAST_NORMAL_KEY
}

#[inline(always)]
fn lanes_among<const HALVES: usize>(row: &Row, test: impl Fn(u32) -> bool) -> u64 {
    let mut lanes = [0; 2];
    for (index, mask) in lanes[..HALVES].iter_mut().enumerate() {
        for lane in 0..HALF {
            *mask |= lane_bit(test(half(row, index)[lane]), lane);
        }
    }
    join(lanes)
}

/// Where a result went.
pub(super) enum Written {
    Directly,
    /// To [`Wave::staged`], because some lanes are off, or some numbers may not be ordinary.
    Staged,
}

/// Declines to merge a 16-bit result with undefined bits.
///
/// The results are stored in one place in the code, through a chosen pointer. With a second use, such as a blend for
/// partial EXEC, the compiler fails to vectorize the simplest operations, and takes twice as long.
#[inline(always)]
fn write<const HALVES: usize>(
    step: &Step,
    wave: &mut Wave,
    kind: Kind,
    results: &mut Results<HALVES>,
    is_doubtful: bool,
) -> Option<Written> {
    if matches!(kind, Kind::Absent) {
        return Some(Written::Directly);
    }
    let exec = wave.quick_exec;
    let registers = step.shortcut.result.within(&mut wave.banks, kind.dwords())?;
    if kind.bits() == 16 {
        let Destination::Vector { field, keeps_rest, .. } = alu_of(step)?.destination else { return None };
        let old = registers[0].defined_halves::<HALVES>(if keeps_rest { exec } else { 0 })?;
        let kept = if keeps_rest { !field.mask() } else { 0 };
        for index in 0..HALVES {
            for lane in 0..HALF {
                results[0][index][lane] = results[0][index][lane] << (field.shift & 31) | old[index][lane] & kept;
            }
        }
    }
    let is_final = exec == all_lanes(HALVES) && !is_doubtful;
    let places = if is_final { registers } else { &mut wave.staged[..kind.dwords()] };
    for (dword, place) in places.iter_mut().enumerate() {
        place.overwrite(&results[dword]);
    }
    Some(if is_final { Written::Directly } else { Written::Staged })
}

for_avx2! {
    /// Finishes a step whose result is staged, and goes on.
    #[inline(never)]
    pub(super) fn merge_staged<const HALVES: usize>(steps: &[Step], wave: &mut Wave, memories: &mut Memories<'_>) -> Chained {
        chain::attempt!(steps, step, wave, memories => merge::<HALVES>(step, wave))
    }
}

/// Declines a floating-point result that may be a NaN, and any denormal to flush.
#[inline(always)]
fn merge<const HALVES: usize>(step: &Step, wave: &mut Wave) -> Option<()> {
    let (alu, [low, high]) = (alu_of(step)?, wave.staged.each_ref().map(Vector::bits));
    let (dwords, unusual) = match alu.semantics.signature.result {
        Kind::F32 if flushes(alu, wave) => {
            (1, lanes_among::<HALVES>(low, |bits| f32::from_bits(bits).is_nan() | is_denormal(bits)))
        }
        Kind::F32 => (1, lanes_among::<HALVES>(low, |bits| f32::from_bits(bits).is_nan())),
        Kind::F64 => (2, lanes_among::<HALVES>(high, |bits| !bits & (f64::INFINITY.to_bits() >> 32) as u32 == 0)),
        Kind::B64 => (2, 0),
        _ => (1, 0),
    };
    (unusual & wave.quick_exec == 0).then_some(())?;
    if alu.semantics.signature.has_floats() && flushes(alu, wave) && has_denormal_operand::<HALVES>(step, wave)? {
        return None;
    }
    for (register, staged) in step.shortcut.result.within(&mut wave.banks, dwords)?.iter_mut().zip(wave.staged.iter()) {
        register.write_halves(staged.defined_halves::<HALVES>(0)?, wave.quick_exec)?;
    }
    Some(())
}

#[inline(always)]
fn write_flags<const HALVES: usize>(step: &Step, wave: &mut Wave, flags: u64) {
    wave.scalars.define(step.shortcut.scalar_results[0], HALVES, split(flags));
    if step.shortcut.switch {
        wave.scalars.define(Near::of(Reg::EXEC), HALVES, split(flags));
        wave.quick_exec = flags;
    }
}
