//! The fast way to run an [`Alu`]: one loop from the source registers to the result.
//!
//! Needs: an instruction that [`suits`] accepts. Everything here is inlined into one function for each operation,
//! where the operands' types are constants.

use super::semantics::Denormals;
use super::{Alu, Destination, Field, Operand, general};
use crate::lanes::{HALF, Half, Row, ZEROS, blend_half, for_halves, half, half_mut, has_lane, lane_bit};
use crate::number::{Arithmetic, Dwords, Kind, MAX_OPERANDS, join};
use crate::source::Source;
use crate::step::{Action, Step};
use crate::trap::Executed;
use crate::value::Wide;
use crate::wave::Wave;

/// Whether the instruction has only the modifiers that [`execute`] applies.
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
    let modified = alu.is_scalar || alu.clamp || alu.omod != 0;
    plain_result && !modified && alu.operands.iter().zip(signature.operands).all(plain_operand)
}

/// One operand of one half of the wave. A lane reads `row | uniform`, one of which is zero, which saves a branch.
#[derive(Clone, Copy)]
struct Fetched<'a> {
    rows: [&'a Half; 2],
    uniform: Dwords,
    shift: u32,
    keep: u32,
    flip: u32,
}

impl<'a> Fetched<'a> {
    /// Adds the lanes in which the operand has an undefined bit to `tainted`.
    #[inline(always)]
    fn new(wave: &'a Wave, operand: &Operand, kind: Kind, index: usize, tainted: &mut u32) -> Self {
        let mut fetched = Self { rows: [half(&ZEROS, 0); 2], uniform: [0; 2], shift: 0, keep: u32::MAX, flip: 0 };
        if matches!(kind, Kind::Flag) {
            let mask = operand.sources[index].uniform(wave);
            *tainted |= mask.undefined;
            fetched.uniform[0] = mask.bits;
            return fetched;
        }
        for dword in 0..kind.dwords() {
            let row: &Row = match operand.sources[dword] {
                Source::Vector(slot) => {
                    *tainted |= (wave.at(slot).tainted() >> (index * HALF)) as u32;
                    wave.at(slot).bits()
                }
                source => {
                    let word = source.uniform(wave);
                    *tainted |= u32::from(word.undefined != 0).wrapping_neg();
                    fetched.uniform[dword] = word.bits;
                    &ZEROS
                }
            };
            fetched.rows[dword] = half(row, index);
        }
        if kind.bits() == 16 {
            fetched.shift = operand.field.shift.into();
        }
        if kind.format().is_some() {
            let sign = (kind.bits() - 1) % 32;
            (fetched.keep, fetched.flip) = (!(u32::from(operand.abs) << sign), u32::from(operand.neg) << sign);
        }
        fetched
    }

    #[inline(always)]
    fn lane(&self, kind: Kind, lane: usize) -> Dwords {
        let (low, high) = (self.rows[0][lane] | self.uniform[0], self.rows[1][lane] | self.uniform[1]);
        match kind {
            Kind::Absent => [0; 2],
            Kind::Flag => [has_lane(self.uniform[0], lane).into(), 0],
            Kind::B64 | Kind::F64 => [low, high & self.keep ^ self.flip],
            _ => [low >> self.shift & self.keep ^ self.flip, 0],
        }
    }
}

type Operands<'a> = [Fetched<'a>; MAX_OPERANDS];

#[inline(always)]
fn lane_of(operands: &Operands<'_>, kinds: [Kind; MAX_OPERANDS], lane: usize) -> [Dwords; MAX_OPERANDS] {
    let [a, b, c, d] = operands;
    [a.lane(kinds[0], lane), b.lane(kinds[1], lane), c.lane(kinds[2], lane), d.lane(kinds[3], lane)]
}

#[inline(always)]
pub(super) fn execute<A, F: Arithmetic<A>>(step: &Step, wave: &mut Wave, arithmetic: F) -> Executed {
    let Action::Vector(alu) = &step.action else { unreachable!() };
    let exec = wave.exec();
    if exec.undefined != 0 || wave.indexing || (F::SIGNATURE.has_floats() && !wave.mode().rounds_to_nearest()) {
        return general::execute_active(step, wave);
    }
    let mut flags = 0;
    for_halves!((index, selected) in exec.bits => {
        match compute_half(alu, wave, &arithmetic, index, selected) {
            Some(half_flags) => flags |= u64::from(half_flags & selected) << (index * HALF),
            None => return general::finish(step, wave, exec.bits >> (index * HALF) << (index * HALF), flags),
        }
    });
    if F::SIGNATURE.has_flag {
        for &reg in alu.flags.iter().flatten() {
            wave.set_wide(reg, Wide::defined(flags));
        }
    }
    Ok(())
}

/// Writes one half's results and returns its flags, or writes nothing if the half needs the general path.
#[inline(always)]
fn compute_half<A, F: Arithmetic<A>>(
    alu: &Alu,
    wave: &mut Wave,
    arithmetic: &F,
    index: usize,
    selected: u32,
) -> Option<u32> {
    let (kinds, result) = (F::SIGNATURE.operands, F::SIGNATURE.result);
    let mut tainted = 0;
    let operands = [
        Fetched::new(wave, &alu.operands[0], kinds[0], index, &mut tainted),
        Fetched::new(wave, &alu.operands[1], kinds[1], index, &mut tainted),
        Fetched::new(wave, &alu.operands[2], kinds[2], index, &mut tainted),
        Fetched::new(wave, &alu.operands[3], kinds[3], index, &mut tainted),
    ];
    if tainted & selected != 0 {
        return None;
    }
    let (mut results, mut flags, mut unusual) = ([[0; HALF]; 2], 0, 0);
    for lane in 0..HALF {
        let (dwords, flag) = arithmetic.apply(lane_of(&operands, kinds, lane));
        [results[0][lane], results[1][lane]] = dwords;
        flags |= lane_bit(flag, lane);
        if let Some(format) = result.format() {
            unusual |= lane_bit(format.is_nan(join(dwords)), lane);
        }
    }
    if F::SIGNATURE.has_floats() && (!wave.mode().keeps_denormals() || alu.semantics.denormals == Denormals::Flushed) {
        unusual |= denormal_lanes::<A, F>(&operands, &results);
    }
    (unusual & selected == 0 && write_half(alu, wave, result, &mut results, index, selected)).then_some(flags)
}

#[inline(always)]
fn denormal_lanes<A, F: Arithmetic<A>>(operands: &Operands<'_>, results: &[Half; 2]) -> u32 {
    let kinds = F::SIGNATURE.operands;
    let is_denormal = |kind: Kind, dwords| kind.format().is_some_and(|format| format.is_denormal(join(dwords)));
    let mut lanes = 0;
    for lane in 0..HALF {
        let [a, b, c, _] = lane_of(operands, kinds, lane);
        let any_operand = is_denormal(kinds[0], a) | is_denormal(kinds[1], b) | is_denormal(kinds[2], c);
        lanes |= lane_bit(any_operand | is_denormal(F::SIGNATURE.result, [results[0][lane], results[1][lane]]), lane);
    }
    lanes
}

/// Declines to merge a 16-bit result with undefined bits.
#[inline(always)]
fn write_half(alu: &Alu, wave: &mut Wave, kind: Kind, results: &mut [Half; 2], index: usize, selected: u32) -> bool {
    let (true, Destination::Vector { slot, field, keeps_rest }) = (kind.bits() != 0, alu.destination) else {
        return true;
    };
    let lanes = u64::from(selected) << (index * HALF);
    let registers = wave.tuple_mut(slot, kind.dwords() as u32);
    if kind.bits() == 16 {
        if keeps_rest && registers[0].tainted() & lanes != 0 {
            return false;
        }
        let kept = if keeps_rest { !field.mask() } else { 0 };
        for (result, old) in results[0].iter_mut().zip(half(registers[0].bits(), index)) {
            *result = *result << field.shift | old & kept;
        }
    }
    for dword in 0..kind.dwords() {
        blend_half(half_mut(&mut registers[dword].bits, index), &results[dword], selected);
        registers[dword].mark_defined(lanes);
    }
    true
}
