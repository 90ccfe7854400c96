//! A stand-in for pure instructions whose arithmetic is not modelled, such as MFMA and WMMA.
//!
//! Each dword of the result is a hash, within its lane, of the factors and of the addend's matching dword. That keeps
//! the data flow, which is all that a spill check needs.

use lanefuzz_isa::{Inst, Reg, Src};

use crate::lanes::MAX_LANES;
use crate::memory::Memories;
use crate::source::Source;
use crate::step::{Action, Builder, Built, Step};
use crate::trap::{Executed, Unsupported};
use crate::vector::Vector;
use crate::wave::Wave;

/// A decoded instruction of this kind.
#[derive(Clone, Debug)]
pub(crate) struct Opaque {
    result: Reg,
    /// The sources that every dword of the result depends on.
    shared: Box<[Source]>,
    addend: Src,
    /// The dwords after which the addend repeats. A constant stands for every element.
    period: u32,
}

pub(crate) fn build(builder: Builder, inst: &Inst) -> Built {
    let result = inst.dst.filter(|reg| !reg.is_scalar()).ok_or(Unsupported(inst.op().name()))?;
    let has_addend = inst.src[2].reg().map_or(inst.src[2] != Src::None, |reg| reg.dwords() == result.dwords());
    let others =
        inst.src.into_iter().enumerate().filter(|&(position, src)| src != Src::None && !(has_addend && position == 2));
    let shared =
        others.flat_map(|(_, src)| (0..src.reg().map_or(1, Reg::dwords)).map(move |dword| Source::of(src, dword)));
    let addend = if has_addend { inst.src[2] } else { Src::None };
    let element = if inst.op().name().contains("MFMA_F64") { 2 } else { 1 };
    let period = addend.reg().map_or(element, Reg::dwords);
    Ok(builder.step(execute, Action::Opaque(Opaque { result, shared: shared.collect(), addend, period })))
}

fn absorb(state: &mut Vector, wave: &Wave, source: Source, lanes: u64) {
    let mut input = Vector::defined([0; MAX_LANES]);
    source.read(wave, lanes, &mut input);
    for (state, bits) in state.bits.iter_mut().zip(input.bits()) {
        *state = (*state ^ bits).wrapping_mul(0x9e37_79b1).rotate_left(15).wrapping_add(0x7f4a_7c15);
    }
    if input.tainted() != 0 {
        state.make_undefined(input.tainted(), input.origin());
    }
}

fn execute(step: &Step, wave: &mut Wave, _: &mut Memories<'_>) -> Executed {
    let Action::Opaque(opaque) = &*step.action else { unreachable!() };
    let lanes = wave.active()?;
    let mut shared = Vector::defined([0; MAX_LANES]);
    opaque.shared.iter().for_each(|&source| absorb(&mut shared, wave, source, lanes));
    let dword = |dword| {
        let mut state = shared.clone();
        absorb(&mut state, wave, Source::Constant(dword), lanes);
        absorb(&mut state, wave, Source::of(opaque.addend, dword % opaque.period), lanes);
        state
    };
    let results: Vec<Vector> = (0..opaque.result.dwords()).map(dword).collect();
    wave.vectors_mut(opaque.result)
        .iter_mut()
        .zip(&results)
        .for_each(|(register, result)| register.copy_from(result, lanes));
    Ok(())
}
