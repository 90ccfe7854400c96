//! The scales of a factor: one for each row, and each run of elements along the depth.

use lanefuzz_isa::{Inst, Matrix, Target};

use crate::float::{Small, scale_factor};
use crate::source::Source;
use crate::value::{Wide, Word};
use crate::wave::Wave;

#[derive(Clone, Copy, Debug)]
pub(super) struct Scales {
    pub(super) sources: [Source; 2],
    /// The elements that share a scale.
    pub(super) run: usize,
    /// Where the first row's first scale is.
    first: Position,
    /// How far on that of the next run is.
    step: Position,
    /// The format of the scales, unless they are powers of two.
    format: Option<Small>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Position {
    lane: usize,
    bit: usize,
}

impl Scales {
    pub(super) fn new(inst: &Inst, matrix: &Matrix, target: Target, slot: usize) -> Option<Self> {
        let scales = Self {
            sources: Source::pair(inst.src[3 + slot]),
            run: matrix.scaled_run as usize,
            first: Position::default(),
            step: Position::default(),
            format: None,
        };
        if target.processor.is_gcn() { Some(scales.of_mfma(inst, matrix, slot)) } else { scales.of_wmma(inst, slot) }
    }

    /// The runs of a row have the same byte of different lanes.
    fn of_mfma(mut self, inst: &Inst, matrix: &Matrix, slot: usize) -> Self {
        let byte = (inst.op_sel >> slot & 1) | (inst.op_sel_hi >> slot & 1) << 1;
        self.first.bit = match self.sources[0] {
            // A floating-point constant gives its exponent.
            Source::Constant(bits) if f32::from_bits(bits).is_normal() => 23,
            _ => 8 * usize::from(byte),
        };
        self.step.lane = matrix.size as usize;
        self
    }

    /// The runs of a row have different bytes of the same lane. An SGPR has one scale for all.
    fn of_wmma(mut self, inst: &Inst, slot: usize) -> Option<Self> {
        const ONE: u32 = 127;
        self.format = *[None, Some(Small::E5M3), Some(Small::FP8)].get(usize::from(inst.wmma.scale_formats[slot]))?;
        match self.sources[0] {
            Source::Vector(_) => {
                self.first.lane = 16 * usize::from(inst.wmma.upper_scales[slot]);
                self.step.bit = 8;
            }
            Source::Constant(0) => {
                self.sources[0] = Source::Constant(ONE);
                self.format = None;
            }
            _ => {}
        }
        Some(self)
    }

    /// The byte that scales one run of one row.
    pub(super) fn read(&self, wave: &Wave, row: usize, run: usize) -> Word {
        let lane = self.first.lane + run * self.step.lane + row;
        let [low, high] = self.sources.map(|source| source.lane(wave, lane));
        Wide::from_words(low, high).rearrange(|bits| bits >> (self.first.bit + run * self.step.bit) & 0xff).low()
    }

    pub(super) fn factor(&self, byte: u32) -> f64 {
        self.format.map_or_else(|| scale_factor(byte), |format| format.decode(byte).abs().into())
    }
}
