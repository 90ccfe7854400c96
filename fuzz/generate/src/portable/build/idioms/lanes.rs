//! Instructions that read other lanes: DPP, and matrix products.

use lanefuzz_isa::{Generation, Op, WaveSize};
use lanefuzz_mir::Type;
use lanefuzz_mir::ir::Convention;

use super::text::{Layout, Term};
use crate::portable::build::Builder;
use crate::portable::build::pool::Spread;

const WORD: Layout = Layout::new(1, 32);
/// The shapes that every processor with AGPRs has, and the dwords of their accumulators.
const MFMA_SHAPES: [(&str, u32); 4] = [("4x4x1f32", 4), ("16x16x4f32", 4), ("16x16x1f32", 16), ("32x32x1f32", 32)];
/// From this release, the names of WMMA's intrinsics have the types of the factors too.
const FIRST_WITH_WMMA: u32 = 19;

impl Builder<'_, '_, '_> {
    /// A move from another lane, and an operation that LLVM may fold it into.
    pub(super) fn dpp(&mut self) -> Option<()> {
        const ROW_SHIFTS: [u32; 3] = [0x100, 0x110, 0x120];
        let control = if self.choices.flip() {
            self.choices.within(0..=0xff)
        } else {
            self.choices.pick(&ROW_SHIFTS) + self.choices.within(1..=15)
        };
        let [source, other] = [(); 2].map(|()| self.bits_from_pool(WORD, Spread::Divergent));
        // LLVM folds the move only if a lane with no source gets the identity of the operation.
        let old = if self.choices.one_in(4) { other.clone() } else { Term::word(self.choices.pick(&[0, -1, 1])) };
        let [rows, banks] = [(); 2].map(|()| Term::word(self.choices.pick(&[15, 15, 10, 3])));
        let arguments = [&old, &source, &Term::word(control), &rows, &banks, &Term::flag(self.choices.flip())];
        let moved = self.invoke("i32", "amdgcn.update.dpp.i32", &arguments);

        let [left, right] = self.choices.pick(&[[&moved, &other], [&other, &moved]]);
        let operation = self.choices.pick(&["add", "sub", "and", "or", "xor", "mul"]);
        let result = self.apply(operation, left, right);
        self.offer_bits(&result, WORD, Spread::Any);
        Some(())
    }

    /// Accumulators that stay live across products and other statements. A product reads every lane, so it stands only
    /// where all are on.
    pub(super) fn matrix(&mut self, budget: u32) -> Option<()> {
        let processor = self.config.target.processor;
        let has_wmma = Op::V_WMMA_I32_16X16X16_IU8_w32.is_on(processor) && self.config.release >= FIRST_WITH_WMMA;
        let is_everywhere = self.own_interface().convention == Convention::Kernel && self.depth == 0;
        if !is_everywhere || self.features.budget.is_some() || !processor.has_agprs() && !has_wmma {
            return None;
        }

        let shape = self.choices.pick(&MFMA_SHAPES);
        let wmma_dwords = if self.config.target.wave == WaveSize::W32 { 8 } else { 4 };
        let layout = Layout::new(if has_wmma { wmma_dwords } else { shape.1 }, 32);
        let ty = layout.of(if has_wmma { "i32" } else { "float" });
        // A workgroup of the default size leaves a wave 64 or 128 registers.
        let count = self.choices.within(1..=(160 / layout.count).min(12));
        let mut accumulators = vec![Term::constant(&ty, "zeroinitializer"); count as usize];
        for _ in 0..2 {
            for accumulator in &mut accumulators {
                *accumulator = if has_wmma { self.wmma(accumulator, layout) } else { self.mfma(accumulator, shape.0) };
            }
            self.clobber();
            self.fill((budget / 4).min(8));
        }
        for accumulator in accumulators {
            let bits = self.adopt(&accumulator, Type::vector(layout.count as u16, 32), true);
            let sum = self.checksum(vec![bits]);
            self.offer(sum);
        }
        Some(())
    }

    /// The factors are small integers, so the sums are exact.
    fn mfma(&mut self, accumulator: &Term, shape: &str) -> Term {
        let [left, right] = [(); 2].map(|()| {
            let byte = self.bits_from_pool(Layout::new(1, 8), Spread::Divergent);
            self.cast("sitofp", &byte, "float")
        });
        let none = &Term::word(0);
        self.invoke(
            &accumulator.ty,
            &format!("amdgcn.mfma.f32.{shape}"),
            &[&left, &right, accumulator, none, none, none],
        )
    }

    fn wmma(&mut self, accumulator: &Term, layout: Layout) -> Term {
        // gfx11 wants each factor repeated in every group of 16 lanes, as a uniform one is.
        let (dwords, spread) = match self.config.target.generation() {
            Generation::Gfx11 => (4, Spread::Uniform),
            _ => (layout.count / 4, Spread::Any),
        };
        let factor = Layout::new(dwords, 32);
        let [left, right] = [(); 2].map(|()| self.bits_from_pool(factor, spread));
        let name = format!("amdgcn.wmma.i32.16x16x16.iu8.{}.{}", layout.suffix("i32"), factor.suffix("i32"));
        let (signed, clamps) = (&Term::flag(true), &Term::flag(false));
        self.invoke(&accumulator.ty, &name, &[signed, &left, signed, &right, accumulator, clamps])
    }
}
