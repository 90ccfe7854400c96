//! The quick handler of an [`Alu`]: one loop from the source registers to the result.
//!
//! Needs: an instruction that [`suits`] accepts. Everything here is inlined into one function for each operation and
//! wave size, where the operands' types are constants.

use lanefuzz_isa::Reg;

use super::semantics::Denormals;
use super::{Alu, Destination, Field, Operand};
use crate::chain::QuickExec;
use crate::lanes::{HALF, Half, Row, ZEROS, half, has_lane, lane_bit};
use crate::number::{Arithmetic, Dwords, Kind, MAX_OPERANDS, join, split};
use crate::source::{Bank, Source};
use crate::step::{Action, Step};
use crate::value::Word;
use crate::wave::Wave;

/// Whether the instruction has only the registers and modifiers that [`attempt`] knows.
pub(super) fn suits(alu: &Alu) -> bool {
    let signature = &alu.semantics.signature;
    let natural = |field: Field, kind: Kind| if kind.bits() == 16 { field.bits == 16 } else { field == Field::WHOLE };
    let plain_operand = |(operand, kind): (&Operand, Kind)| {
        let in_other_bank = matches!(operand.sources[0], Source::Vector(slot) if slot.bank != Bank::Vector);
        let modified = operand.widens || kind.format().is_none() && (operand.abs || operand.neg);
        natural(operand.field, kind) && !in_other_bank && !modified
    };
    let plain_result = match alu.destination {
        Destination::Vector { slot, field, .. } => {
            natural(field, signature.result) && !field.signed && slot.bank == Bank::Vector
        }
        _ => true,
    };
    let modified = alu.is_scalar
        || alu.clamp
        || alu.omod != 0
        || alu.flags.iter().flatten().any(|reg| reg.overlaps(Reg::EXEC) && reg.index() != Reg::EXEC.index());
    plain_result && !modified && alu.operands.iter().zip(signature.operands).all(plain_operand)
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
    fn new(wave: &'a Wave, operand: &Operand, kind: Kind, exec: u64) -> Option<Self> {
        let mut fetched = Self { rows: [&ZEROS; 2], uniform: [0; 2], shift: 0, keep: u32::MAX, flip: 0 };
        if matches!(kind, Kind::Flag) {
            let [low, high] = operand.sources.map(|source| source.uniform(wave));
            fetched.uniform = [low.bits, high.bits];
            return (join([low.undefined, high.undefined]) & exec == 0).then_some(fetched);
        }
        for dword in 0..kind.dwords() {
            match operand.sources[dword] {
                Source::Vector(slot) => {
                    fetched.rows[dword] = wave.vgpr(slot).filter(|vector| vector.tainted() & exec == 0)?.bits()
                }
                source => fetched.uniform[dword] = source.defined(wave)?,
            }
        }
        if kind.bits() == 16 {
            fetched.shift = u32::from(operand.field.shift) & 31;
        }
        if kind.format().is_some() {
            let sign = (kind.bits() - 1) % 32;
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
    exec: QuickExec,
    arithmetic: F,
) -> Option<QuickExec> {
    let (Action::Vector(alu), 1..) = (&step.action, exec) else { return None };
    let (kinds, result) = (F::SIGNATURE.operands, F::SIGNATURE.result);
    let operands = [
        Fetched::new(wave, &alu.operands[0], kinds[0], exec)?,
        Fetched::new(wave, &alu.operands[1], kinds[1], exec)?,
        Fetched::new(wave, &alu.operands[2], kinds[2], exec)?,
        Fetched::new(wave, &alu.operands[3], kinds[3], exec)?,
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
        let flushes = !wave.mode().keeps_denormals() || alu.semantics.denormals == Denormals::Flushed;
        if !wave.mode().rounds_to_nearest()
            || join(nans) & exec != 0
            || flushes && denormal_lanes::<HALVES, A, F>(&operands, &results) & exec != 0
        {
            return None;
        }
    }
    if F::SIGNATURE.has_flag && alu.flags.iter().flatten().any(|reg| reg.index() as usize + HALVES > wave.scalars.len())
    {
        return None;
    }
    write(alu, wave, result, &mut results, exec)?;
    Some(if F::SIGNATURE.has_flag { write_flags::<HALVES>(alu, wave, join(flags) & exec, exec) } else { exec })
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
fn write<const HALVES: usize>(
    alu: &Alu,
    wave: &mut Wave,
    kind: Kind,
    results: &mut Results<HALVES>,
    exec: u64,
) -> Option<()> {
    if matches!(kind, Kind::Absent) {
        return Some(());
    }
    let Destination::Vector { slot, field, keeps_rest } = alu.destination else { return None };
    let registers = wave.vgprs_mut(slot, kind.dwords())?;
    if kind.bits() == 16 {
        let (old, kept) = if keeps_rest {
            (registers[0].defined_halves::<HALVES>(exec)?.as_flattened(), !field.mask())
        } else {
            (&ZEROS[..], 0)
        };
        for (result, old) in results[0].as_flattened_mut().iter_mut().zip(old) {
            *result = *result << (field.shift & 31) | old & kept;
        }
    }
    for dword in 0..kind.dwords() {
        registers[dword].write_halves(&results[dword], exec);
    }
    Some(())
}

#[inline(always)]
fn write_flags<const HALVES: usize>(alu: &Alu, wave: &mut Wave, flags: u64, mut exec: QuickExec) -> QuickExec {
    for reg in alu.flags.iter().flatten().filter(|reg| !reg.is_null()) {
        let registers = wave.scalars.iter_mut().skip(reg.index() as usize).take(HALVES);
        registers.zip(split(flags)).for_each(|(register, bits)| *register = Word::defined(bits));
        exec = if reg.index() == Reg::EXEC.index() { flags } else { exec };
    }
    exec
}
