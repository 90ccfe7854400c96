//! The quick handlers for any defined bytes within one buffer of global memory, or in LDS.

use super::{Form, plus_immediate};
use crate::access::address::Address;
use crate::access::descriptor::Descriptor;
use crate::access::transfer::Transfer;
use crate::chain::Quick;
use crate::dispatch::address::SHARED_APERTURE;
use crate::lanes::{HALF, Row, first_lane, has_lane};
use crate::memory::{Access, Memories, Memory, Places};
use crate::number::join;
use crate::shortcut::Lookup;
use crate::simd::vector_quick;
use crate::step::{Builder, Step};
use crate::wave::Wave;

pub(super) fn handler(builder: Builder, form: Form, bytes: u32, is_load: bool) -> Option<Quick> {
    macro_rules! by {
        ($bytes:literal, $dwords:literal) => {
            match is_load {
                true => vector_quick!(builder, |step, wave, memories| {
                    load::<HALVES, $bytes, $dwords>(step, wave, memories)
                }),
                false => vector_quick!(builder, |step, wave, memories| {
                    store::<HALVES, $bytes, $dwords>(step, wave, memories)
                }),
            }
        };
    }
    match bytes {
        _ if !matches!(form, Form::Based | Form::Pointers | Form::Buffer | Form::Lds) => None,
        1 => by!(1, 1),
        2 => by!(2, 1),
        4 => by!(4, 1),
        8 => by!(8, 2),
        16 => by!(16, 4),
        _ => None,
    }
}

#[inline(always)]
fn reach<'m, const HALVES: usize, const BYTES: usize>(
    step: &Step,
    wave: &Wave,
    memories: &'m mut Memories<'_>,
    storing: bool,
) -> Option<(&'m mut Memory, Places<HALVES, BYTES>)> {
    let (transfer, shortcut, lanes) = (Transfer::of(step), &step.shortcut, wave.quick_exec);
    (lanes != 0).then_some(())?;
    let offsets = defined_row(&shortcut.operands[0], wave)?;
    let (mut memory, mut limit) = (&mut *memories.global, u64::MAX);
    let base;
    match transfer.form? {
        Form::Based => base = join(shortcut.operands[1].uniform(wave, 2)?),
        Form::Pointers => base = shared_base::<HALVES>(defined_row(&shortcut.operands[1], wave)?, lanes)?,
        Form::Lds => (memory, base) = (memories.lds.ready()?, 0),
        // In other private memory, a descriptor that looks linear may yet be that of scratch.
        Form::Buffer if memories.private.is_swizzled() => (base, limit) = linear_buffer(step, wave)?,
        _ => return None,
    }
    (!memory.minds_races(storing)).then_some(())?;

    let access = Access { base: plus_immediate(base, shortcut), offsets, lanes, bytes: BYTES as u32 };
    let places = Places::find(memory, &access, limit, storing)?;
    Some((memory, places))
}

#[inline(always)]
fn defined_row<'a>(lookup: &Lookup, wave: &'a Wave) -> Option<&'a Row> {
    let [vector] = lookup.vectors(wave)?;
    (vector.tainted() & wave.quick_exec == 0).then_some(vector.bits())
}

/// The high dword that all active lanes have, as an address of global memory.
#[inline(always)]
fn shared_base<const HALVES: usize>(high: &Row, lanes: u64) -> Option<u64> {
    let (first, mut strays) = (high[first_lane(lanes)], 0);
    for index in 0..HALVES {
        for lane in 0..HALF {
            let take = u32::from(has_lane((lanes >> (index * HALF)) as u32, lane)).wrapping_neg();
            strays |= (high[index * HALF + lane] ^ first) & take;
        }
    }
    let base = u64::from(first) << 32;
    (strays == 0 && base < SHARED_APERTURE).then_some(base)
}

/// The address that offsets count from, and the first that is out of range.
#[inline(always)]
fn linear_buffer(step: &Step, wave: &Wave) -> Option<(u64, u64)> {
    let Address::Buffer(buffer) = &Transfer::of(step).address else { return None };
    let [_, scalar_offset, low, high] = &step.shortcut.operands;
    let descriptor = Descriptor::new([join(low.uniform(wave, 2)?), join(high.uniform(wave, 2)?)], buffer.processor);
    descriptor.is_linear().then_some(())?;
    let scalar_offset = u64::from(scalar_offset.uniform(wave, 1)?[0]);
    let base = descriptor.base() + scalar_offset;
    // An offset and its immediate are added in 32 bits.
    Some((base, base + descriptor.limit(0, false, scalar_offset).min(1 << 32)))
}

#[inline(always)]
fn load<const HALVES: usize, const BYTES: usize, const DWORDS: usize>(
    step: &Step,
    wave: &mut Wave,
    memories: &mut Memories<'_>,
) -> Option<()> {
    let lanes = wave.quick_exec;
    let (memory, places) = reach::<HALVES, BYTES>(step, wave, memories, false)?;
    let mut loaded = places.gather::<DWORDS>(memory)?;
    if BYTES < 4 {
        let transfer = Transfer::of(step);
        for bits in loaded[0].as_flattened_mut() {
            *bits = transfer.extended(*bits);
        }
    }
    for (register, halves) in step.shortcut.result.vectors_mut(wave, DWORDS)?.iter_mut().zip(&loaded) {
        register.write_halves(halves, lanes)?;
    }
    Some(())
}

#[inline(always)]
fn store<const HALVES: usize, const BYTES: usize, const DWORDS: usize>(
    step: &Step,
    wave: &Wave,
    memories: &mut Memories<'_>,
) -> Option<()> {
    let (memory, places) = reach::<HALVES, BYTES>(step, wave, memories, true)?;
    places.scatter::<DWORDS>(memory, step.shortcut.result.vectors(wave)?)
}
