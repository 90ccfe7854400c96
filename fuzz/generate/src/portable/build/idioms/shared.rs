//! Memory that lanes share: LDS, atomics and buffers.
//!
//! Invariant: no result depends on the order in which lanes or waves take their turns.

use lanefuzz_isa::Feature;
use lanefuzz_mir::Generic::*;
use lanefuzz_mir::Type;
use lanefuzz_mir::ir::Convention;

use super::text::{Layout, Term};
use crate::portable::Intrinsic;
use crate::portable::build::Builder;
use crate::portable::build::pool::Spread;

const WORD: Layout = Layout::new(1, 32);
const MAX_WORKGROUP: u32 = 1024;
/// What is left in memory by these does not depend on their order.
const COMMUTATIVE: [&str; 8] = ["add", "sub", "xor", "and", "or", "max", "umin", "umax"];
const BUFFER_BYTES: i64 = 4096;

impl Builder<'_, '_, '_> {
    /// Each work-item writes its own element. Where all of them are sure to come by, it then reads another's.
    pub(super) fn lds(&mut self, budget: u32) -> Option<()> {
        if self.own_interface().convention != Convention::Kernel || self.uses_lds {
            return None;
        }
        let layout = self.choices.pick(&[WORD, Layout::new(1, 16), Layout::new(2, 32), Layout::new(1, 8)]);
        let (element, variable) = (layout.integers(), format!("@\"{}.lds\"", self.routine.name));
        let array = format!("[{MAX_WORKGROUP} x {element}]");
        self.routine.declarations.push(format!("{variable} = internal addrspace(3) global {array} undef, align 8\n"));
        let pointer = format!("{element} addrspace(3)*");
        let at = |builder: &mut Self, index| {
            builder
                .line(&pointer, format!("getelementptr {array}, {array} addrspace(3)* {variable}, i32 0, i32 {index}"))
        };

        // One variable to a kernel is sure to fit.
        self.uses_lds = true;
        let mut item = self.intrinsic(Intrinsic::WorkItemId, &[]);
        let (own, value) = (at(self, item), self.bits_from_pool(layout, Spread::Any));
        self.effect(format!("store volatile {value}, {own}"));
        self.fill((budget / 4).min(8));
        if self.depth == 0 {
            self.effect("fence syncscope(\"workgroup\") release".to_owned());
            self.invoke("void", "amdgcn.s.barrier", &[]);
            self.effect("fence syncscope(\"workgroup\") acquire".to_owned());
            // Clearing bits gives a work-item that exists, however small the workgroup.
            let mask = self.choices.pick(&[-2, -16, 31, 0]);
            item = self.with_constant(G_AND, item, mask);
        }
        let other = at(self, item);
        let value = self.line(&element, format!("load volatile {element}, {other}"));
        self.offer_bits(&value, layout, Spread::Any);
        Some(())
    }

    /// On a word of the lane's own, whose old value counts, or on one that all lanes share, which LLVM makes a scan of.
    pub(super) fn atomic(&mut self) -> Option<()> {
        let is_shared = self.choices.flip();
        let base = if is_shared { self.output_buffer } else { self.output }?;
        let offset = self.claim_output(4)?;
        let pointer = self.advance("inbounds", &self.term(base), &Term::constant("i64", offset));
        let layout = if is_shared { WORD } else { WORD.with_bits(self.choices.pick(&[32, 32, 16, 8])) };
        let pointer = self.pointing_to(&layout.integers(), &pointer);
        let spread = self.any_spread();
        let value = self.bits_from_pool(layout, spread);
        let operations = if is_shared || self.choices.flip() { &COMMUTATIVE[..] } else { &["xchg", "nand"] };
        let operation = self.choices.pick(operations);
        let old =
            self.line(&value.ty, format!("atomicrmw {operation} {pointer}, {value} syncscope(\"agent\") monotonic"));
        if !is_shared {
            self.offer_bits(&old, layout, Spread::Any);
        }
        Some(())
    }

    /// A load from the input through a descriptor. One that differs between lanes needs a waterfall loop, and so does
    /// such a scalar offset. A uniform condition is live across it.
    pub(super) fn buffer(&mut self) -> Option<()> {
        let mut base = self.input?;
        if self.choices.flip() {
            let word = self.operand(Type::S32, Spread::Divergent);
            let step = self.with_constant(G_AND, word, 0x30);
            let step = self.generic(G_ZEXT, Type::S64, &[step]);
            base = self.binary(G_PTR_ADD, base, step);
        }
        let descriptor = self.descriptor(&self.term(base));

        let spread = self.choices.pick(&[Spread::Uniform, Spread::Uniform, Spread::Divergent]);
        let condition = self.condition(spread);
        let scalar_offset = self.choose(&self.term(condition), &Term::word(64), &Term::word(128));
        let index = self.index_below(64);
        let offset = self.with_constant(G_SHL, index, 2);
        let immediate = self.choices.pick(&[0, 4, 2048]);
        let offset = self.with_constant(G_ADD, offset, immediate);
        let layout = self.choices.pick(&[WORD, WORD, Layout::new(2, 32), Layout::new(1, 16)]);
        let name = format!("amdgcn.raw.buffer.load.{}", layout.suffix(&format!("i{}", layout.bits)));
        let arguments = [&descriptor, &self.term(offset), &scalar_offset, &Term::word(0)];
        let value = self.invoke(&layout.integers(), &name, &arguments);
        self.offer_bits(&value, layout, Spread::Any);

        let [then, otherwise] = [(); 2].map(|()| self.operand(Type::S32, Spread::Uniform));
        let chosen = self.generic(G_SELECT, Type::S32, &[condition, then, otherwise]);
        self.offer(chosen);
        Some(())
    }

    /// Of a plain buffer at `base`.
    fn descriptor(&mut self, base: &Term) -> Term {
        /// The identity swizzle and a format of 32 bits, and from gfx10 the range check of a plain buffer.
        const GCN_FLAGS: i64 = 0x0002_7fac;
        const RDNA_FLAGS: i64 = 0x3101_6fac;
        let processor = self.config.target.processor;
        let high = match () {
            // The size starts at bit 57.
            () if processor.has(Feature::WideBuffers) => BUFFER_BYTES >> 7,
            () if processor.is_gcn() => GCN_FLAGS << 32 | BUFFER_BYTES,
            () => RDNA_FLAGS << 32 | BUFFER_BYTES,
        };
        let address = self.cast("ptrtoint", base, "i64");
        let halves = self.line("<2 x i64>", format!("insertelement <2 x i64> <i64 0, i64 {high}>, {address}, i32 0"));
        self.cast("bitcast", &halves, "<4 x i32>")
    }
}
