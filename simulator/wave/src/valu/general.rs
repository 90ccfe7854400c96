//! The complete way to run an [`Alu`]: fetch, compute, settle the floating-point details, track undefined bits, write.

use half::f16;
use lanefuzz_isa::{Reg, VgprBanks};

use super::semantics::{Denormals, Inputs};
use super::{Alu, Destination, Field, Operand};
use crate::float::{Format, Mode};
use crate::lanes::{self, MAX_LANES, Row, lanes_of};
use crate::memory::Memories;
use crate::number::{Kind, MAX_OPERANDS, join, split};
use crate::rule::{at_corner, corners};
use crate::source::{Bank, Slot, Source};
use crate::step::{Action, Step};
use crate::trap::{Demand, Executed, Trap};
use crate::value::{Origin, Site, Wide, Word};
use crate::vector::Vector;
use crate::wave::Wave;

/// The low and high dwords of one operand or result.
type Pair = [Vector; 2];

/// Room for an instruction's operands and results, kept to save setting it up each time.
#[derive(Debug, Default)]
pub(crate) struct Workspace {
    operands: [Pair; MAX_OPERANDS],
    result: Pair,
    flag: Vector,
}

pub(super) fn execute(step: &Step, wave: &mut Wave, _: &mut Memories<'_>) -> Executed {
    let Action::Vector(alu) = &*step.action else { unreachable!() };
    let lanes = if alu.is_scalar { 1 } else { wave.active()? };
    if wave.indexing && !alu.is_scalar {
        run(&indexed(alu, wave)?, step.site, wave, lanes);
    } else {
        run(alu, step.site, wave, lanes);
    }
    Ok(())
}

/// The instruction as `s_set_gpr_idx_on` changes it: M0 holds an index, and which operands it applies to.
fn indexed(alu: &Alu, wave: &Wave) -> Executed<Alu> {
    let control = Source::Scalar(Reg::M0.index()).demand(wave, Demand::Index, 0xf0ff)?;
    let moved = |slot: &mut Slot, position: usize| {
        if control >> (12 + position) & 1 == 1 && slot.bank == Bank::Vector {
            let (base, index) = (slot.reg(), control & 0xff);
            *slot = slot.plus(index);
            if base.index() < VgprBanks::SIZE && slot.index >= VgprBanks::SIZE {
                return Err(Box::new(Trap::RegisterIndex { base, index }));
            }
        }
        Ok(())
    };
    let mut alu = alu.clone();
    for (position, operand) in alu.operands[..3].iter_mut().enumerate() {
        for source in &mut operand.sources {
            if let Source::Vector(slot) = source {
                moved(slot, position)?;
            }
        }
    }
    if let Destination::Vector { slot, .. } = &mut alu.destination {
        moved(slot, 3)?;
    }
    Ok(alu)
}

pub(super) fn run(alu: &Alu, site: Site, wave: &mut Wave, lanes: u64) {
    let mut workspace = wave.workspace.take().unwrap_or_default();
    let mode = if alu.ignores_ieee_mode { Mode(wave.mode().0 & !0x200 | 0x100) } else { wave.mode() };
    let mut run = Run { alu, mode, lanes, space: &mut workspace };
    run.fetch(wave);
    run.compute();
    if let Some(format) = alu.semantics.signature.result.format() {
        run.round(format);
        if format == Format::F16 && mode.clamps_overflow() {
            run.clamp_overflow();
        }
        run.apply_output_modifiers(format);
        run.settle_nans(format, wave.policy.nan_is_undefined.then_some(site));
    }
    run.spread_undefined();
    run.write(wave);
    wave.workspace = Some(workspace);
}

struct Run<'a> {
    alu: &'a Alu,
    mode: Mode,
    lanes: u64,
    space: &'a mut Workspace,
}

impl Run<'_> {
    fn kinds(&self) -> impl Iterator<Item = (usize, Kind)> + use<> {
        let signature = self.alu.semantics.signature;
        signature.operands.into_iter().take(signature.arity()).enumerate()
    }

    fn flushes(&self, by_mode: bool) -> bool {
        match self.alu.semantics.denormals {
            Denormals::ByMode => by_mode,
            other => other == Denormals::Flushed,
        }
    }

    fn fetch(&mut self, wave: &Wave) {
        for (position, kind) in self.kinds() {
            let operand = &self.alu.operands[position];
            let flushes = kind.format().filter(|&format| self.flushes(self.mode.flushes_inputs(format)));
            let pair = &mut self.space.operands[position];
            match kind {
                Kind::Flag => fetch_mask(operand, wave, self.lanes, &mut pair[0]),
                _ => fetch_number(operand, kind, wave, self.lanes, pair),
            }
            if let Some(format) = flushes {
                update(pair, kind, self.lanes, |bits| format.flush(bits));
            }
            if let Some(format) = kind.format().filter(|_| self.alu.semantics.selects_number && !self.mode.is_ieee()) {
                update(
                    pair,
                    kind,
                    self.lanes,
                    |bits| if format.is_nan(bits) { bits | format.quiet_bit() } else { bits },
                );
            }
        }
    }

    fn compute(&mut self) {
        let Workspace { operands, result: [low, high], flag } = &mut *self.space;
        let inputs: Inputs<'_> = operands.each_ref().map(|[low, high]| [low.bits(), high.bits()]);
        (self.alu.semantics.kernel)(&inputs, [&mut low.bits, &mut high.bits, &mut flag.bits], self.lanes);
        [low, high, flag].into_iter().for_each(|vector| vector.mark_defined(u64::MAX));
    }

    fn operands_of(&self, lane: usize) -> [Wide; MAX_OPERANDS] {
        let kinds = self.alu.semantics.signature.operands;
        std::array::from_fn(|position| {
            let [low, high] = &self.space.operands[position];
            Wide::from_words(low.lane(lane), high.lane(lane)).rearrange(|bits| bits & kinds[position].mask())
        })
    }

    fn set_result(&mut self, lane: usize, value: Wide) {
        self.space.result[0].set_lane(lane, value.low());
        self.space.result[1].set_lane(lane, value.high());
    }

    fn round(&mut self, format: Format) {
        let (semantics, rounding) = (self.alu.semantics, self.mode.rounding(format));
        if let Some(exact) = semantics.exact.filter(|_| rounding != 0) {
            for lane in lanes_of(self.lanes) {
                let operands = self.operands_of(lane).map(|operand| operand.bits);
                self.set_result(lane, Wide::defined(exact.evaluate(&semantics.signature, operands, rounding, format)));
            }
        }
    }

    /// Makes an infinite half-precision result the largest number, unless it is exact: an operand is infinite, or the
    /// only one is zero, as in a reciprocal.
    fn clamp_overflow(&mut self) {
        for lane in lanes_of(self.lanes) {
            let operands = self.operands_of(lane);
            let is_exact = self.kinds().any(|(position, kind)| {
                let number = kind.format().map_or(1.0, |format| format.decode(operands[position].bits));
                number.is_infinite() || number == 0.0 && self.kinds().count() == 1
            });
            let bits = &mut self.space.result[0].bits[lane];
            if !is_exact && f16::from_bits(*bits as u16).is_infinite() {
                *bits -= 1;
            }
        }
    }

    fn apply_output_modifiers(&mut self, format: Format) {
        let (kind, mode) = (self.alu.semantics.signature.result, self.mode);
        let scales =
            self.alu.omod != 0 && (self.alu.ignores_ieee_mode || !mode.is_ieee() && mode.flushes_results(format));
        if scales {
            let factor = [1.0, 2.0, 4.0, 0.5][usize::from(self.alu.omod & 3)];
            // Adding zero turns -0 into +0, as the hardware does.
            let scale =
                |bits| format.encode(format.decode(format.flush(format.encode(format.decode(bits) * factor))) + 0.0);
            update(&mut self.space.result, kind, self.lanes, scale);
        } else if self.flushes(mode.flushes_results(format)) {
            update(&mut self.space.result, kind, self.lanes, |bits| format.flush(bits));
        }
        if self.alu.clamp {
            let one = format.encode(1.0);
            update(&mut self.space.result, kind, self.lanes, |bits| match format.is_nan(bits) {
                true if !mode.clamps_nan_to_zero() => bits,
                is_nan if is_nan || bits & format.sign() != 0 => 0,
                _ => bits.min(one),
            });
        }
    }

    /// Makes NaN results independent of the host: the first NaN operand made quiet, or else the default NaN.
    fn settle_nans(&mut self, format: Format, undefined_at: Option<Site>) {
        let top = &self.space.result[usize::from(format.bits == 64)];
        let exponent = (format.infinity() >> (format.bits / 64 * 32)) as u32;
        for lane in lanes_of(lanes::lanes_where(top.bits(), self.lanes, |bits, _| bits & exponent == exponent)) {
            let bits = join(self.space.result.each_ref().map(|half| half.bits()[lane]));
            if !format.is_nan(bits & u64::MAX >> (64 - format.bits)) {
                continue;
            }
            let operands = self.operands_of(lane);
            let inherited = self.kinds().find_map(|(position, kind)| {
                let (from, bits) = (kind.format()?, operands[position].bits);
                from.is_nan(bits).then(|| convert_nan(bits, from, format))
            });
            let payload = format.sign() | (format.quiet_bit() - 1);
            let undefined = if undefined_at.is_some() { payload } else { 0 };
            self.set_result(lane, Wide { bits: inherited.unwrap_or(format.default_nan()), undefined });
        }
        if let Some(site) = undefined_at {
            self.space.result.iter_mut().for_each(|half| half.set_origin(Origin::Instruction(site)));
        }
    }

    fn spread_undefined(&mut self) {
        let (mut lanes, mut positions, mut origin) = (0, 0, None);
        for (position, kind) in self.kinds() {
            for half in
                self.space.operands[position][..kind.dwords()].iter().filter(|half| half.tainted() & self.lanes != 0)
            {
                lanes |= half.tainted() & self.lanes;
                positions |= 1 << position;
                origin = origin.or(Some(half.origin()));
            }
        }
        let Some(origin) = origin else { return };
        if !self.alu.semantics.rule.is_strict() {
            lanes = self.spread_by_corners(lanes, positions);
        }
        let Workspace { result: [low, high], flag, .. } = &mut *self.space;
        [low, high, flag].into_iter().for_each(|vector| vector.make_undefined(lanes, origin));
    }

    /// Marks the undefined bits of `lanes`, except in the lanes that it returns, which are wholly undefined.
    fn spread_by_corners(&mut self, lanes: u64, positions: u32) -> u64 {
        let semantics = self.alu.semantics;
        let mut operands = [[Wide::default(); MAX_OPERANDS]; MAX_LANES];
        lanes_of(lanes).for_each(|lane| operands[lane] = self.operands_of(lane));
        let actual = [&self.space.result[0], &self.space.result[1], &self.space.flag].map(Vector::bits);
        let mut inputs = [[[0; MAX_LANES]; 2]; MAX_OPERANDS];
        let (mut outputs, mut differing): ([Row; 3], [Row; 3]) = ([[0; MAX_LANES]; 3], [[0; MAX_LANES]; 3]);
        for corner in corners(positions) {
            for (position, _) in self.kinds() {
                let [low, high] = &mut inputs[position];
                for lane in lanes_of(lanes) {
                    [low[lane], high[lane]] = split(at_corner(operands[lane][position], position, corner));
                }
            }
            (semantics.kernel)(&inputs.each_ref().map(|pair| pair.each_ref()), outputs.each_mut(), lanes);
            for ((differing, output), actual) in differing.iter_mut().zip(&outputs).zip(actual) {
                (0..MAX_LANES).for_each(|lane| differing[lane] |= output[lane] ^ actual[lane]);
            }
        }
        let (mask, mut whole) = (semantics.signature.result.mask(), 0);
        for lane in lanes_of(lanes) {
            let differs = join([differing[0][lane], differing[1][lane]]) & mask;
            let flag_differs = semantics.signature.has_flag && differing[2][lane] != 0;
            let (undefined, flag_undefined) = semantics.rule.conclude(&operands[lane], differs, flag_differs);
            whole |= u64::from(undefined == u64::MAX && flag_undefined) << lane;
            let bits = join(self.space.result.each_ref().map(|half| half.bits()[lane]));
            self.set_result(lane, Wide { bits, undefined });
            self.space
                .flag
                .set_lane(lane, Word { bits: self.space.flag.bits()[lane], undefined: flag_undefined.into() });
        }
        whole
    }

    fn write(&mut self, wave: &mut Wave) {
        let (signature, lanes) = (self.alu.semantics.signature, self.lanes);
        let [low, high] = &mut self.space.result;
        match self.alu.destination {
            Destination::None => {}
            Destination::Scalar(reg) => {
                let value =
                    Wide::from_words(low.lane(0), high.lane(0)).rearrange(|bits| bits & signature.result.mask());
                wave.set_wide_from(reg, value, low.origin());
            }
            Destination::Vector { slot, field, keeps_rest } => {
                if field != Field::WHOLE {
                    low.rearrange(lanes, |bits| field.extend(bits) << field.shift);
                }
                if keeps_rest {
                    wave.at_mut(slot).merge(low, field.mask(), lanes);
                } else {
                    let registers = wave.tuple_mut(slot, signature.result.dwords() as u32);
                    registers.iter_mut().zip([low, high]).for_each(|(register, half)| register.copy_from(half, lanes));
                }
            }
        }
        let flag = &self.space.flag;
        for &reg in self.alu.flags.iter().flatten() {
            let bits = lanes::lanes_where(flag.bits(), lanes, |bits, _| bits != 0);
            wave.set_wide_from(reg, Wide { bits, undefined: flag.tainted() & lanes }, flag.origin());
        }
    }
}

fn fetch_mask(operand: &Operand, wave: &Wave, lanes: u64, into: &mut Vector) {
    let [low, high] = operand.sources;
    let mask = Wide::from_words(low.uniform(wave), high.uniform(wave));
    into.write(&std::array::from_fn(|lane| (mask.bits >> lane) as u32 & 1), lanes);
    if mask.undefined & lanes != 0 {
        let source = if (mask.undefined & lanes) as u32 != 0 { low } else { high };
        into.make_undefined(mask.undefined & lanes, source.origin(wave));
    }
}

fn fetch_number(operand: &Operand, kind: Kind, wave: &Wave, lanes: u64, into: &mut Pair) {
    for (source, into) in operand.sources.into_iter().zip(&mut into[..kind.dwords()]) {
        source.read(wave, lanes, into);
    }
    let top = &mut into[kind.dwords() - 1];
    if operand.field != Field::WHOLE {
        top.rearrange(lanes, |bits| operand.field.extract(bits) & kind.mask() as u32);
    }
    if let Some(format) = operand.widens {
        let widen = |bits: u32| {
            if format == Format::BF16 { bits << 16 } else { f16::from_bits(bits as u16).to_f32().to_bits() }
        };
        top.bits.iter_mut().for_each(|bits| *bits = widen(*bits));
        top.make_undefined(top.tainted(), top.origin());
    }
    let sign = 1 << ((kind.bits() - 1) % 32);
    if operand.abs {
        top.rearrange(lanes, |bits| bits & !sign);
    }
    if operand.neg {
        top.bits.iter_mut().for_each(|bits| *bits ^= sign);
    }
}

#[inline(always)]
fn update([low, high]: &mut Pair, kind: Kind, lanes: u64, change: impl Fn(u64) -> u64) {
    for lane in lanes_of(lanes) {
        [low.bits[lane], high.bits[lane]] = split(change(join([low.bits[lane], high.bits[lane]]) & kind.mask()));
    }
}

fn convert_nan(bits: u64, from: Format, to: Format) -> u64 {
    let sign = if bits & from.sign() == 0 { 0 } else { to.sign() };
    sign | to.infinity() | to.quiet_bit() | bits << (64 - from.fraction) >> (64 - to.fraction)
}
