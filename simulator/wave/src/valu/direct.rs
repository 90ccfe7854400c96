//! The quick handler of an [`Alu`]: one loop from the source registers to the result.
//!
//! Needs: an instruction that [`suits`] accepts. Everything here is inlined into one function for each operation and
//! wave size, where the operands' types are constants.

use lanefuzz_isa::{Reg, WaveSize};

use super::semantics::Denormals;
use super::{Alu, Destination, Field, Operand};
use crate::lanes::{HALF, Half, Row, ZEROS, half, has_lane, lane_bit};
use crate::number::{Arithmetic, Dwords, Kind, MAX_OPERANDS, join, split};
use crate::shortcut::{DISCARDED, Lookup, Shortcut};
use crate::source::Source;
use crate::step::{Action, Step};
use crate::wave::Wave;

/// Whether the instruction has only the modifiers that [`attempt`] knows.
pub(super) fn suits(alu: &Alu) -> bool {
    let signature = &alu.semantics.signature;
    let natural = |field: Field, kind: Kind| if kind.bits() == 16 { field.bits == 16 } else { field == Field::WHOLE };
    let plain_operand = |(operand, kind): (&Operand, Kind)| {
        natural(operand.field, kind) && !operand.widens && (kind.format().is_some() || !(operand.abs || operand.neg))
    };
    let plain_result = match alu.destination {
        Destination::Vector { field, .. } => natural(field, signature.result) && !field.signed,
        _ => true,
    };
    let modified =
        alu.is_scalar || alu.clamp || alu.omod != 0 || alu.flags[0].is_some_and(|reg| reg.overlaps(Reg::EXEC));
    plain_result && !modified && alu.operands.iter().zip(signature.operands).all(plain_operand)
}

pub(super) fn shortcut(alu: &Alu, wave: WaveSize) -> Shortcut {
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
    let flags = alu.flags[0].filter(|reg| !reg.is_null()).unwrap_or(DISCARDED);
    Shortcut { second_result: Lookup::result(Some(flags)), ..Shortcut::new(result, operands) }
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
    fn new<const HALVES: usize>(wave: &'a Wave, step: &Step, position: usize, kind: Kind) -> Option<Self> {
        let (lookup, exec) = (&step.shortcut.operands[position], wave.quick_exec);
        let mut fetched = Self { rows: [&ZEROS; 2], uniform: [0; 2], shift: 0, keep: u32::MAX, flip: 0 };
        match kind {
            Kind::Absent => {}
            Kind::Flag => {
                for (index, word) in lookup.words(wave, HALVES)?.iter().enumerate() {
                    (word.undefined & (exec >> (index * HALF)) as u32 == 0).then_some(())?;
                    fetched.uniform[index] = word.bits | lookup.constant[index];
                }
            }
            Kind::B64 | Kind::F64 => match lookup.vectors(wave) {
                Some([low, high]) => {
                    fetched.rows =
                        ((low.tainted() | high.tainted()) & exec == 0).then_some([low.bits(), high.bits()])?
                }
                None => fetched.uniform = lookup.uniform(wave, 2)?,
            },
            _ => match lookup.vectors(wave) {
                Some([vector]) => fetched.rows[0] = (vector.tainted() & exec == 0).then_some(vector.bits())?,
                None => fetched.uniform = lookup.uniform(wave, 1)?,
            },
        }
        if kind.bits() == 16 || kind.format().is_some() {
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

/// Declines undefined operands, directed rounding, NaN results and denormals that are to be flushed.
#[inline(always)]
pub(super) fn attempt<const HALVES: usize, A, F: Arithmetic<A>>(
    step: &Step,
    wave: &mut Wave,
    arithmetic: F,
) -> Option<()> {
    let (kinds, result, exec) = (F::SIGNATURE.operands, F::SIGNATURE.result, wave.quick_exec);
    let operands = [
        Fetched::new::<HALVES>(wave, step, 0, kinds[0])?,
        Fetched::new::<HALVES>(wave, step, 1, kinds[1])?,
        Fetched::new::<HALVES>(wave, step, 2, kinds[2])?,
        Fetched::new::<HALVES>(wave, step, 3, kinds[3])?,
    ];
    let (mut results, mut flags, mut nans): (Results<HALVES>, _, _) = ([[[0; HALF]; HALVES]; 2], [0; 2], [0; 2]);
    for index in 0..HALVES {
        for lane in 0..HALF {
            let (dwords, flag) = arithmetic.apply(lane_of(&operands, kinds, index, lane));
            [results[0][index][lane], results[1][index][lane]] = dwords;
            flags[index] |= lane_bit(flag, lane);
            nans[index] |= lane_bit(result.format().is_some_and(|format| format.is_nan(join(dwords))), lane);
        }
    }
    if F::SIGNATURE.has_floats() {
        let flushes = !wave.mode().keeps_denormals() || alu_of(step)?.semantics.denormals == Denormals::Flushed;
        if !wave.mode().rounds_to_nearest()
            || join(nans) & exec != 0
            || flushes && denormal_lanes::<HALVES, A, F>(&operands, &results) & exec != 0
        {
            return None;
        }
    }
    if F::SIGNATURE.has_flag {
        let writes_exec = alu_of(step)?.flags[1].is_some();
        step.shortcut.second_result.words(wave, HALVES).filter(|_| exec != 0)?;
        write(step, wave, result, &mut results)?;
        return write_flags::<HALVES>(step, wave, join(flags) & exec, writes_exec);
    }
    write(step, wave, result, &mut results)
}

#[inline(always)]
fn alu_of(step: &Step) -> Option<&Alu> {
    if let Action::Vector(alu) = &step.action { Some(alu) } else { None }
}

#[inline(always)]
fn denormal_lanes<const HALVES: usize, A, F: Arithmetic<A>>(operands: &Operands<'_>, results: &Results<HALVES>) -> u64 {
    let kinds = F::SIGNATURE.operands;
    let is_denormal = |kind: Kind, dwords| kind.format().is_some_and(|format| format.is_denormal(join(dwords)));
    let mut lanes = [0; 2];
    for index in 0..HALVES {
        for lane in 0..HALF {
            let [a, b, c, _] = lane_of(operands, kinds, index, lane);
            let in_operand = is_denormal(kinds[0], a) | is_denormal(kinds[1], b) | is_denormal(kinds[2], c);
            let in_result = is_denormal(F::SIGNATURE.result, [results[0][index][lane], results[1][index][lane]]);
            lanes[index] |= lane_bit(in_operand | in_result, lane);
        }
    }
    join(lanes)
}

/// Declines to merge a 16-bit result with undefined bits.
#[inline(always)]
fn write<const HALVES: usize>(step: &Step, wave: &mut Wave, kind: Kind, results: &mut Results<HALVES>) -> Option<()> {
    if matches!(kind, Kind::Absent) {
        return Some(());
    }
    let exec = wave.quick_exec;
    let registers = step.shortcut.result.vectors_mut(wave, kind.dwords())?;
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
    for dword in 0..kind.dwords() {
        registers[dword].write_halves(&results[dword], exec)?;
    }
    Some(())
}

#[inline(always)]
fn write_flags<const HALVES: usize>(step: &Step, wave: &mut Wave, flags: u64, writes_exec: bool) -> Option<()> {
    if writes_exec {
        Lookup::result(Some(Reg::EXEC)).set_scalars(wave, HALVES, split(flags))?;
        wave.quick_exec = flags;
    }
    step.shortcut.second_result.set_scalars(wave, HALVES, split(flags))
}
