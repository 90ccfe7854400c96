//! The matrix instructions: MFMA and WMMA, dense, sparse and scaled. They run in every lane, whatever EXEC holds.
//!
//! Each element is a chain of fused multiply-adds along the depth, in single precision for the plain floating-point
//! operations and in double precision for the rest. The manuals do not say how the hardware rounds in between.
//!
//! Undefined bits spread by the same product, run again with NaN for what is undefined and zero for what is not.

mod layout;
mod operand;
mod scales;

use lanefuzz_isa::{Element, Generation, Inst, Matrix, Processor, Target};

use crate::float::Format;
use crate::lanes::MAX_LANES;
use crate::memory::Memories;
use crate::simd::best_handler;
use crate::source::{Slot, Source};
use crate::step::{Action, Builder, Built, Step};
use crate::trap::{Executed, Unsupported};
use crate::value::Origin;
use crate::wave::Wave;
use layout::{Layout, Place};
use operand::{Numbers, Operand, Real};
use scales::Scales;

/// A decoded instruction of this kind.
#[derive(Clone, Debug)]
pub(crate) struct Product {
    size: usize,
    layout: Layout,
    factors: [Factor; 2],
    addend: Addend,
    /// Whether C is taken without its sign, and then whether it is negated.
    addend_abs: bool,
    addend_neg: bool,
    result: Operand,
    /// For a sparse A, the register with two bits for each of its items, and the first of those bits.
    indexes: Option<(Slot, u32)>,
    /// Whether the result saturates. Without this, the mode decides.
    clamp: Option<bool>,
}

#[derive(Clone, Debug)]
struct Factor {
    operand: Operand,
    /// Bit 0 negates the even items, and bit 1 the odd ones.
    negates: u8,
    /// The lane that each lane reads, if any reads another.
    broadcast: Option<[u8; MAX_LANES]>,
    scales: Option<Scales>,
    /// Whether its denormals are flushed. Without this, the mode decides.
    flushes: Option<bool>,
}

#[derive(Clone, Copy, Debug)]
enum Addend {
    Registers(Operand),
    Constant(f64),
}

/// Room for the numbers of A, B and the sums, in each precision.
#[derive(Debug, Default)]
pub(crate) struct Workspace {
    singles: Matrices<f32>,
    doubles: Matrices<f64>,
}

#[derive(Debug, Default)]
struct Matrices<T> {
    factors: [Vec<Numbers<T>>; 2],
    sums: Vec<Numbers<T>>,
}

pub(crate) fn build(builder: Builder, inst: &Inst) -> Option<Built> {
    let matrix = inst.product()?;
    let is_single = !matrix.is_scaled && !matches!(matrix.result, Element::F64 | Element::Signed(_));
    let handler =
        if is_single { best_handler!(builder.simd, in_single) } else { best_handler!(builder.simd, in_double) };
    let product = Product::new(inst, &matrix, builder.target).ok_or(Unsupported("this matrix operand or broadcast"));
    Some(product.map(|product| builder.step(handler, Action::Matrix(Box::new(product)))))
}

impl Product {
    fn new(inst: &Inst, matrix: &Matrix, target: Target) -> Option<Self> {
        let layout = Layout::new(matrix, target);
        let items = layout.rows.iter().map(|row| u32::from(row.place.item) + 1).max()?;
        let mut result = Operand::new(Slot::of(inst.dst?), matrix.result, items, target.processor);
        if target.generation() == Generation::Gfx11 && matrix.result.bits() == 16 {
            // A result of 16 bits has a register to itself there.
            result.stride = 32;
            result.first_bit = 16 * u32::from(inst.op_sel >> 2 & 1);
        }

        let addend = match matrix.is_sparse {
            true => inst.old.map_or(inst.src[3], Into::into),
            false => inst.src[2],
        };
        let addend = match addend.reg() {
            Some(reg) => Addend::Registers(Operand { slot: Slot::of(reg), ..result }),
            None => Addend::Constant(operand::constant(addend, &result)?),
        };

        let factors =
            [Factor::new(inst, matrix, target, 0, &layout.left)?, Factor::new(inst, matrix, target, 1, &layout.right)?];
        let indexes = match matrix.is_sparse {
            true => Some((Slot::of(inst.src[2].reg()?), first_index_bit(inst, target, factors[0].operand.items))),
            false => None,
        };
        let is_integer = matches!(matrix.result, Element::Signed(_));
        Some(Self {
            size: matrix.size as usize,
            layout,
            factors,
            addend,
            addend_abs: !is_integer && inst.neg_hi >> 2 & 1 != 0,
            addend_neg: negations(inst, matrix, target.processor)[0] >> 2 & 1 != 0,
            result,
            indexes,
            clamp: (target.generation() != Generation::Gfx9 && result.small.is_none()).then_some(inst.clamp),
        })
    }

    /// Where the undefined bits among its inputs came from, if there are any.
    #[inline(always)]
    fn taint(&self, wave: &Wave) -> Option<Origin> {
        let addend = if let Addend::Registers(addend) = &self.addend { Some(addend) } else { None };
        let matrices = self.factors.iter().map(|factor| &factor.operand).chain(addend);
        let scales = self.factors.iter().filter_map(|factor| factor.scales).flat_map(|scales| scales.sources);
        let others = scales.chain(self.indexes.map(|(slot, _)| Source::Vector(slot)));
        let is_tainted = |source: &Source| matches!(*source, Source::Vector(slot) if wave.at(slot).tainted() & wave.all_lanes() != 0);
        let of_others = || others.clone().find(is_tainted).map(|source| source.origin(wave));
        matrices.clone().find_map(|operand| operand.taint(wave)).or_else(of_others)
    }

    #[inline(always)]
    fn execute<T: Real>(&self, wave: &mut Wave, matrices: &mut Matrices<T>) {
        let taint = self.taint(wave).map(|origin| (origin, self.spread_taint::<T>(wave)));
        self.compute::<T, false>(wave, matrices);

        let saturates = self.clamp.unwrap_or(wave.mode().clamps_overflow());
        for (item, sums) in matrices.sums.iter().enumerate() {
            self.result.write(wave, item, sums, saturates);
        }
        if let Some((origin, taint)) = taint {
            taint.iter().enumerate().for_each(|(item, taint)| self.result.write_taint(wave, item, taint, origin));
        }
    }

    #[cold]
    fn spread_taint<T: Real>(&self, wave: &Wave) -> Vec<Numbers<T>> {
        let mut matrices = Matrices::default();
        self.compute::<T, true>(wave, &mut matrices);
        matrices.sums
    }

    /// Leaves D in `matrices.sums`, or with `TAINT` a NaN for each of its undefined elements.
    #[inline(always)]
    fn compute<T: Real, const TAINT: bool>(&self, wave: &Wave, matrices: &mut Matrices<T>) {
        let places = [&self.layout.left, &self.layout.right];
        for ((factor, numbers), places) in self.factors.iter().zip(&mut matrices.factors).zip(places) {
            factor.read::<T, TAINT>(wave, numbers);
            if let Some(scales) = &factor.scales {
                self.scale::<T, TAINT>(wave, scales, places, numbers);
            }
        }
        self.read_addend::<T, TAINT>(wave, &mut matrices.sums);
        match (self.size, self.indexes) {
            (4, _) => self.multiply::<T, 4>(matrices),
            (16, None) => self.multiply::<T, 16>(matrices),
            (_, None) => self.multiply::<T, 32>(matrices),
            (16, Some(indexes)) => self.multiply_sparse::<T, 16, TAINT>(wave, indexes, matrices),
            (_, Some(indexes)) => self.multiply_sparse::<T, 32, TAINT>(wave, indexes, matrices),
        }
    }

    fn scale<T: Real, const TAINT: bool>(
        &self,
        wave: &Wave,
        scales: &Scales,
        places: &[Place],
        numbers: &mut [Numbers<T>],
    ) {
        for (run, places) in places.chunks(scales.run).enumerate() {
            for row in 0..self.size {
                let scale = scales.read(wave, row, run);
                let factor = match TAINT {
                    true => scale.get().map_or(f64::NAN, |_| 1.0),
                    false => scales.factor(scale.bits),
                };
                for place in places {
                    let number = &mut numbers[usize::from(place.item)][usize::from(place.lane) + row];
                    *number = T::from_double((*number).into() * factor);
                }
            }
        }
    }

    #[inline(always)]
    fn read_addend<T: Real, const TAINT: bool>(&self, wave: &Wave, sums: &mut Vec<Numbers<T>>) {
        sums.resize(self.result.items as usize, [T::default(); MAX_LANES]);
        for (item, sums) in sums.iter_mut().enumerate() {
            match self.addend {
                Addend::Registers(addend) if TAINT => addend.read_taint(wave, item, sums),
                Addend::Registers(addend) => addend.read(wave, item, false, sums),
                Addend::Constant(number) => sums.fill(T::from_double(if TAINT { 0.0 } else { number })),
            }
            if self.addend_abs {
                sums.iter_mut().for_each(|sum| *sum = T::from_double((*sum).into().abs()));
            }
            if self.addend_neg {
                sums.iter_mut().for_each(|sum| *sum = -*sum);
            }
        }
    }

    /// Adds to each row of the sums the rows of B, weighted by its row of A.
    #[inline(always)]
    fn multiply<T: Real, const SIZE: usize>(&self, matrices: &mut Matrices<T>) {
        let [left, right] = matrices.factors.each_ref().map(|numbers| numbers.as_flattened());
        let sums = matrices.sums.as_flattened_mut();
        // Two rows at a time keep the host's multipliers busy, where one row would wait for its own sums.
        for rows in self.layout.rows.as_chunks::<2>().0 {
            let mut row_sums = [*row_at::<T, SIZE>(sums, rows[0].place, 0), *row_at(sums, rows[1].place, 0)];
            for (&in_left, &in_right) in self.layout.left.iter().zip(&self.layout.right) {
                for (row, row_sums) in rows.iter().zip(&mut row_sums) {
                    add_weighted(row_sums, left[in_left.at(row.left_lane)], row_at(right, in_right, row.right_lane));
                }
            }
            for (row, row_sums) in rows.iter().zip(&row_sums) {
                sums[row.place.at(0)..][..SIZE].copy_from_slice(row_sums);
            }
        }
    }

    /// The same, where two bits of `slot` for each stored element of A say which of four rows of B it goes with.
    #[inline(always)]
    fn multiply_sparse<T: Real, const SIZE: usize, const TAINT: bool>(
        &self,
        wave: &Wave,
        (slot, first_bit): (Slot, u32),
        matrices: &mut Matrices<T>,
    ) {
        let [left, right] = matrices.factors.each_ref().map(|numbers| numbers.as_flattened());
        let sums = matrices.sums.as_flattened_mut();
        for row in &self.layout.rows {
            let mut row_sums = *row_at::<T, SIZE>(sums, row.place, 0);
            for (column, &place) in self.layout.left.iter().enumerate() {
                let indexes = wave.at(slot).lane(usize::from(place.lane + row.left_lane));
                let index = indexes.rearrange(|bits| bits >> (first_bit + 2 * u32::from(place.item)) & 3);
                let weight =
                    if TAINT && index.undefined != 0 { T::from(f32::NAN) } else { left[place.at(row.left_lane)] };
                let in_right = self.layout.right[column / 2 * 4 + index.bits as usize];
                add_weighted(&mut row_sums, weight, row_at(right, in_right, row.right_lane));
            }
            sums[row.place.at(0)..][..SIZE].copy_from_slice(&row_sums);
        }
    }
}

#[inline(always)]
fn row_at<T, const SIZE: usize>(numbers: &[T], place: Place, lane: u8) -> &[T; SIZE] {
    numbers[place.at(lane)..].first_chunk().expect("a row lies in one item")
}

#[inline(always)]
fn add_weighted<T: Real, const SIZE: usize>(sums: &mut [T; SIZE], weight: T, terms: &[T; SIZE]) {
    for lane in 0..SIZE {
        sums[lane] = weight.fused(terms[lane], sums[lane]);
    }
}

impl Factor {
    fn new(inst: &Inst, matrix: &Matrix, target: Target, slot: usize, places: &[Place]) -> Option<Self> {
        let format = matrix.factors[slot];
        let items = places.iter().map(|place| u32::from(place.item) + 1).max()?;
        let [low, high] = negations(inst, matrix, target.processor).map(|bits| bits >> slot & 1);
        let may_broadcast = !matrix.is_sparse && matrix.depth * matrix.size < 2048 && format != Element::F64;
        let broadcast = match (slot, inst.matrix.cbsz, inst.matrix.blgp) {
            (0, size @ 1.., _) if may_broadcast => Some(block_broadcast(size, inst.matrix.abid, matrix.blocks)?),
            (1, _, pattern @ 1..) if may_broadcast => Some(group_broadcast(pattern)),
            _ => None,
        };
        let flushes = match (format, target.processor.base()) {
            (Element::F16 | Element::Bf16, Processor::GFX90A) => Some(true),
            (Element::F32, _) if target.processor.is_gcn() => None,
            _ => Some(false),
        };
        Some(Self {
            operand: Operand::new(Slot::of(inst.src[slot].reg()?), format, items, target.processor),
            negates: low | high << 1,
            broadcast,
            scales: if matrix.is_scaled { Some(Scales::new(inst, matrix, target, slot)?) } else { None },
            flushes,
        })
    }

    #[inline(always)]
    fn read<T: Real, const TAINT: bool>(&self, wave: &Wave, numbers: &mut Vec<Numbers<T>>) {
        let flushes = self.flushes.unwrap_or(wave.mode().flushes_inputs(Format::F32));
        numbers.resize(self.operand.items as usize, [T::default(); MAX_LANES]);
        for (item, numbers) in numbers.iter_mut().enumerate() {
            if TAINT {
                self.operand.read_taint(wave, item, numbers);
            } else {
                self.operand.read(wave, item, flushes, numbers);
            }
            if self.negates >> (item % 2) & 1 != 0 {
                numbers.iter_mut().for_each(|number| *number = -*number);
            }
            if let Some(lanes) = &self.broadcast {
                *numbers = lanes.map(|lane| numbers[usize::from(lane)]);
            }
        }
    }
}

/// For the even and for the odd items, a bit for each source that is negated.
fn negations(inst: &Inst, matrix: &Matrix, processor: Processor) -> [u8; 2] {
    match matrix.result {
        Element::F64 if processor.is_gfx94x() => [inst.matrix.blgp; 2],
        // There the bits say which factors are signed.
        Element::Signed(_) => [0; 2],
        _ => [inst.neg, inst.neg_hi],
    }
}

/// Within each `2^size` blocks of A, all read the one with this number. `None` is for what the manuals forbid.
fn block_broadcast(size: u8, number: u8, blocks: u32) -> Option<[u8; MAX_LANES]> {
    if 1 << size > blocks || number >> size != 0 {
        return None;
    }
    let width = (MAX_LANES / blocks as usize) as u8;
    let source = |lane: u8| ((lane / width) >> size << size | number) * width + lane % width;
    Some(std::array::from_fn(|lane| source(lane as u8)))
}

fn group_broadcast(pattern: u8) -> [u8; MAX_LANES] {
    let source = |lane: u8| match pattern {
        1 | 2 => lane % 32 + 32 * (pattern - 1),
        3 => (lane + 16) % 64,
        _ => lane % 16 + 16 * (pattern % 4),
    };
    std::array::from_fn(|lane| source(lane as u8))
}

/// The register of indexes has room for several sets, of which a control chooses one.
fn first_index_bit(inst: &Inst, target: Target, items: u32) -> u32 {
    let set = match target.generation() {
        Generation::Gfx9 if inst.matrix.cbsz & 3 != 0 => 0,
        Generation::Gfx9 => inst.matrix.abid,
        _ => inst.op_sel,
    };
    u32::from(set) * 2 * items % 32
}

macro_rules! handler {
    ($name:ident, $matrices:ident) => {
        #[inline(always)]
        fn $name(step: &Step, wave: &mut Wave, _: &mut Memories<'_>) -> Executed {
            let Action::Matrix(product) = &*step.action else { unreachable!() };
            let mut workspace = wave.matrices.take().unwrap_or_default();
            product.execute(wave, &mut workspace.$matrices);
            wave.matrices = Some(workspace);
            Ok(())
        }
    };
}
handler!(in_single, singles);
handler!(in_double, doubles);
