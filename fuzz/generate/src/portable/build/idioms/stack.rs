//! Stack addresses that are hidden, cast and subtracted, and objects that are copied or live only for a while.
//!
//! An address may be anywhere while it is only a value. It is back inside its window before anything is accessed.

use lanefuzz_isa::Feature;
use lanefuzz_mir::Type;

use super::text::{Layout, Term};
use crate::portable::Value;
use crate::portable::build::Builder;
use crate::portable::build::memory::{PRIVATE, WINDOW_BYTES, WINDOW_DWORDS, Window};
use crate::portable::build::pool::Spread;

const FLAT: &str = "i8*";

impl Builder<'_, '_, '_> {
    /// A pointer to integers of this layout somewhere in a window, and its alignment.
    pub(super) fn place_in_window(&mut self, layout: Layout) -> (Term, u32) {
        let Window(start) = self.window();
        let step = (layout.bits / 8).min(4);
        let offset = step * self.choices.within(0..=(WINDOW_BYTES - layout.total_bits() / 8) / step);
        let pointer = self.advance("inbounds", &self.term(start), &Term::word(offset));
        (self.pointing_to(&layout.integers(), &pointer), step)
    }

    /// `pointer`, after a detour by an offset of `bits` bits through inline assembly that does nothing.
    fn displaced(&mut self, pointer: &Term, bits: u32, is_uniform: bool) -> Term {
        let layout = Layout::new(1, bits);
        let is_scalar = is_uniform && self.choices.flip();
        let offset = if self.choices.flip() {
            layout.splat(self.displacement().into())
        } else {
            self.bits_from_pool(layout, if is_scalar { Spread::Uniform } else { Spread::Any })
        };
        self.detour(pointer, (&offset, layout), is_scalar)
    }

    fn detour(&mut self, pointer: &Term, (offset, layout): (&Term, Layout), is_scalar: bool) -> Term {
        let moved = self.advance("", pointer, offset);
        let file = if is_scalar { 's' } else { 'v' };
        let hidden = self.line(&pointer.ty, format!("call {} asm \"\", \"={file},0\"({moved})", pointer.ty));
        let back = self.apply("sub", &layout.splat(0), offset);
        self.advance("", &hidden, &back)
    }

    /// Sums of an object's address and a constant that come to the start of the frame. Frame lowering folds the two offsets,
    /// and has code of its own for a zero.
    pub(super) fn frame_start(&mut self) -> Option<()> {
        self.second_window();
        let is_usable =
            |&(start, offset): &(Value, u32)| offset > 0 && self.windows.iter().any(|window| window.0 == start);
        let (start, offset) = self.frame_offsets.iter().copied().rfind(is_usable)?;
        let layout = Layout::new(1, 32);
        // A large frame starts with an emergency slot, which moves every object up.
        for below in [0, 4] {
            let is_scalar = self.choices.one_in(4);
            let pointer =
                self.detour(&self.term(start), (&layout.splat(-i64::from(offset + below)), layout), is_scalar);
            let window = Window(self.adopt(&pointer, PRIVATE, true));
            self.add_window(window);
        }
        Some(())
    }

    pub(super) fn hidden_address(&mut self) -> Option<()> {
        let Window(start) = self.second_window();
        let pointer = self.displaced(&self.term(start), 32, !self.diverges(start));
        let window = Window(self.adopt(&pointer, PRIVATE, true));
        self.add_window(window);
        Some(())
    }

    pub(super) fn flat_address(&mut self) -> Option<()> {
        // Nothing gives a shader the base of flat scratch.
        if self.features.is_for_graphics {
            return None;
        }
        let Window(start) = self.second_window();
        let mut flat = self.cast("addrspacecast", &self.term(start), FLAT);
        // Where scratch is a part of global memory, each lane has flat addresses of its own.
        let is_uniform = !self.diverges(start) && !self.config.target.processor.has(Feature::GlobalScratch);
        flat = self.displaced(&flat, 64, is_uniform);
        if self.choices.one_in(4) {
            let private = self.cast("addrspacecast", &flat, &self.term(start).ty);
            let window = Window(self.adopt(&private, PRIVATE, true));
            self.add_window(window);
            return Some(());
        }

        let offset = Term::constant("i64", 4 * self.choices.within(0..=WINDOW_DWORDS - 1));
        let element = self.advance("inbounds", &flat, &offset);
        let element = self.pointing_to("i32", &element);
        if self.choices.one_in(3) {
            let value = self.bits_from_pool(Layout::new(1, 32), Spread::Any);
            self.effect(format!("store volatile {value}, {element}, align 4"));
        } else {
            let value = self.line("i32", format!("load volatile i32, {element}, align 4"));
            self.offer_bits(&value, Layout::new(1, 32), Spread::Any);
        }
        Some(())
    }

    /// The distance between two addresses in one window, which no layout changes.
    pub(super) fn address_distance(&mut self) -> Option<()> {
        let Window(start) = self.second_window();
        let index = self.index_below(WINDOW_BYTES);
        let inner = self.advance("inbounds", &self.term(start), &self.term(index));
        let inner = self.displaced(&inner, 32, !self.diverges(start) && !self.diverges(index));
        let [inner, start] = [inner, self.term(start)].map(|pointer| self.cast("ptrtoint", &pointer, "i32"));
        let distance = self.apply("sub", &inner, &start);
        self.offer_bits(&distance, Layout::new(1, 32), Spread::Any);
        Some(())
    }

    /// An array between lifetime markers, whose place a later one may take.
    pub(super) fn lifetime(&mut self, budget: u32) -> Option<()> {
        // The first array may be filled again at any time, so it is not to be this one.
        if self.routine.arrays.is_empty() {
            self.new_array();
        }
        let bytes = self.choices.pick(&[WINDOW_BYTES, 2 * WINDOW_BYTES, 256]);
        let start = self.add_array(bytes);
        let marked = [&Term::constant("i64", bytes), &self.term(start)];
        self.invoke("void", "lifetime.start.p5i8", &marked);
        let scope = self.scope();
        self.open_window(start);
        self.array_access();
        self.fill((budget / 4).min(8));
        let sum = self.close(scope);
        self.invoke("void", "lifetime.end.p5i8", &marked);
        self.offer(sum);
        Some(())
    }

    /// A length that is not constant becomes a loop.
    pub(super) fn block_move(&mut self) -> Option<()> {
        let Window(to) = self.second_window();
        let length = if self.choices.flip() {
            Term::word(self.choices.within(1..=WINDOW_BYTES))
        } else {
            let length = self.index_below(WINDOW_BYTES);
            self.term(length)
        };
        let (name, from) = match (self.choices.within(0..=2), self.input) {
            (0, Some(input)) => ("memcpy.p5i8.p4i8.i32", input),
            (1, _) => ("memset.p5i8.i32", self.operand(Type::S8, Spread::Any)),
            _ => ("memmove.p5i8.p5i8.i32", self.window().0),
        };
        self.invoke("void", name, &[&self.term(to), &self.term(from), &length, &Term::flag(false)]);
        Some(())
    }
}
