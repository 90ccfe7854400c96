//! Conversions to and from the formats of eight bits and fewer, and those with stochastic rounding.
//!
//! An operation's name gives its formats and how many numbers it converts, as in `V_CVT_SCALEF32_SR_PK32_FP6_F16`.

use lanefuzz_isa::{Element, Form, Inst, Processor, Role, Src, Target};

use crate::bits::next_random;
use crate::float::{Format, Rounding, Small, scale_factor};
use crate::lanes::lanes_of;
use crate::memory::Memories;
use crate::source::{Slot, Source};
use crate::step::{Action, Builder, Built, Step};
use crate::trap::{Executed, Unsupported};
use crate::value::{Wide, Word};
use crate::wave::Wave;

/// A decoded instruction of this kind.
#[derive(Clone, Debug)]
pub(crate) struct Conversion {
    inputs: Vec<Input>,
    /// `None` is single precision.
    from: Option<Small>,
    to: Option<Small>,
    from_bits: u32,
    to_bits: u32,
    result: Slot,
    /// Where the first number goes in the result. The bits that no number fills are kept.
    first_bit: u32,
    scale: Option<Source>,
    random: Option<Source>,
}

/// One number of a source.
#[derive(Clone, Copy, Debug)]
struct Input {
    src: Src,
    first_bit: u32,
    abs: bool,
    neg: bool,
}

pub(crate) fn build(builder: Builder, inst: &Inst) -> Option<Built> {
    let words: Vec<&str> = inst.op().name().strip_prefix("V_CVT_")?.split('_').collect();
    let formats: Vec<Element> = words.iter().copied().filter_map(Element::from_name).collect();
    let [to, from] = formats[..] else { return None };
    let is_small = |format: Element| format.bits() <= 8 && Small::of(format, builder.target.processor).is_some();
    if !is_small(to) && !is_small(from) && !words.contains(&"SR") {
        return None;
    }
    if inst.opcode.form.has(Form::DPP) {
        return Some(Err(Unsupported("DPP on a conversion to eight bits")));
    }
    if inst.clamp && builder.target.processor.base() == Processor::GFX1250 {
        return Some(Err(Unsupported("a conversion to or from E5M3")));
    }
    let conversion = Conversion::new(inst, builder.target, &words, [from, to])?;
    Some(Ok(builder.step(execute, Action::Conversion(Box::new(conversion)))))
}

impl Conversion {
    fn new(inst: &Inst, target: Target, words: &[&str], [from, to]: [Element; 2]) -> Option<Self> {
        let has = |word: &str| words.contains(&word);
        let count = match () {
            () if has("PK32") || has("2XPK16") => 32,
            () if has("PK") => 2,
            () => 1,
        };
        // Where two sources hold the numbers, they take turns.
        let sources = if from == Element::F32 && !has("SR") { 2 } else { 1 };
        let skipped = source_position(inst, count * from.bits());
        let input = |index: u32| {
            let slot = index % sources;
            let has_modifier = |mask: u8| from.bits() > 8 && mask >> slot & 1 != 0;
            let first_bit = skipped + index / sources * from.bits();
            Input { src: inst.src[slot as usize], first_bit, abs: has_modifier(inst.abs), neg: has_modifier(inst.neg) }
        };
        let after_numbers = |distance: u32| Source::of(inst.src[(sources + distance) as usize], 0);
        Some(Self {
            inputs: (0..count).map(input).collect(),
            from: Small::of(from, target.processor),
            to: Small::of(to, target.processor),
            from_bits: from.bits(),
            to_bits: to.bits(),
            result: Slot::of(inst.dst?),
            first_bit: match count * to.bits() {
                8 => 8 * u32::from(inst.op_sel >> 2),
                16 => 16 * u32::from(inst.op_sel >> 3),
                _ => 0,
            },
            scale: has("SCALEF32").then(|| after_numbers(has("SR").into())),
            random: has("SR").then(|| after_numbers(0)),
        })
    }

    fn read(&self, wave: &Wave, lane: usize, input: Input) -> Word {
        let dword = |distance: u32| Source::of(input.src, input.first_bit / 32 + distance).lane(wave, lane);
        let mask = u64::MAX >> (64 - self.from_bits);
        Wide::from_words(dword(0), dword(1)).rearrange(|bits| bits >> (input.first_bit % 32) & mask).low()
    }

    fn convert(&self, wave: &Wave, bits: u32, input: Input, scale: f64, rounding: Rounding) -> u32 {
        let mode = wave.mode();
        let mut number = match self.from {
            Some(format) => format.decode(bits).into(),
            None if mode.flushes_inputs(Format::F32) => Format::F32.decode(Format::F32.flush(bits.into())),
            None => Format::F32.decode(bits.into()),
        };
        if input.abs {
            number = number.abs();
        }
        if input.neg {
            number = -number;
        }

        // The scale is that of the small numbers, whichever way they are converted.
        let scaled = if self.to_bits < self.from_bits { number / scale } else { number * scale };
        // The sign of a NaN after arithmetic is the host's choice.
        let scaled = scaled.copysign(number);
        match self.to {
            Some(format) => format.encode(scaled, rounding, mode.clamps_overflow()),
            None if scaled.is_nan() => Format::F32.default_nan() as u32,
            None => (scaled as f32).to_bits(),
        }
    }
}

/// Where numbers of this many bits in all start in their source.
fn source_position(inst: &Inst, bits: u32) -> u32 {
    match bits {
        _ if inst.opcode.form.has(Form::SDWA) => inst.sdwa.src[0].bits().0,
        8 if inst.opcode.operand(Role::ByteSelect).is_some() => 8 * u32::from(inst.selected_byte()),
        8 => 8 * u32::from(inst.op_sel & 3),
        16 => 16 * u32::from(inst.op_sel & 1),
        _ => 0,
    }
}

fn execute(step: &Step, wave: &mut Wave, _: &mut Memories<'_>) -> Executed {
    const EXPONENT: u32 = 0xff << 23;
    let Action::Conversion(conversion) = &*step.action else { unreachable!() };
    let mut results = Vec::with_capacity(conversion.inputs.len());
    for lane in lanes_of(wave.active()?) {
        let scale = conversion.scale.map_or(Word::defined(1f32.to_bits()), |source| source.lane(wave, lane));
        let mut random = conversion.random.map_or(Word::defined(0), |source| source.lane(wave, lane));
        let factor = scale_factor(scale.bits >> 23);
        let mut doubtful = match () {
            () if scale.undefined & EXPONENT != 0 => conversion.scale,
            () if random.undefined != 0 => conversion.random,
            () => None,
        };
        let are_all_undefined = doubtful.is_some();

        for &input in &conversion.inputs {
            let word = conversion.read(wave, lane, input);
            if word.undefined != 0 {
                doubtful = Some(Source::of(input.src, input.first_bit / 32));
            }
            let rounding = conversion.random.map_or(Rounding::NearestEven, |_| Rounding::Stochastic(random.bits));
            let bits = conversion.convert(wave, word.bits, input, factor, rounding);
            results.push(Word { bits, undefined: if are_all_undefined || word.undefined != 0 { u32::MAX } else { 0 } });
            random.bits = next_random(random.bits);
        }

        let origin = doubtful.map(|source| source.origin(wave));
        for (first_bit, word) in (conversion.first_bit..).step_by(conversion.to_bits as usize).zip(results.drain(..)) {
            let shift = first_bit % 32;
            let (placed, mask) =
                (Wide::from(word).rearrange(|bits| bits << shift), u64::MAX >> (64 - conversion.to_bits) << shift);
            let parts = [(placed.low(), mask as u32), (placed.high(), (mask >> 32) as u32)];
            for (dword, (part, mask)) in (first_bit / 32..).zip(parts).filter(|(_, (_, mask))| *mask != 0) {
                let register = wave.at_mut(conversion.result.plus(dword));
                register.set_lane(lane, register.lane(lane).merge(part, mask));
                origin.into_iter().for_each(|origin| register.set_origin(origin));
            }
        }
    }
    Ok(())
}
