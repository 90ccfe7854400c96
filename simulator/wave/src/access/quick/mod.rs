//! Chooses the quick handlers of a load or store.
//!
//! The shortcut's result is the data register, whichever way it moves, and its constant is the immediate offset.
//! A handler that declines may have moved the first dwords of a wide slot, which the complete one then moves again.

mod rows;
mod scattered;
mod slots;

use lanefuzz_isa::Reg;

use super::address::Address;
use super::flat::{Pointers, Sum};
use super::transfer::Transfer;
use crate::lanes::Half;
use crate::number::{join, split};
use crate::shortcut::{Lookup, Shortcut};
use crate::source::{Slot, Source};
use crate::step::{Action, Builder, Handler, Step};
use crate::wave::Wave;

/// What the shortcut's operands are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Form {
    /// A scalar offset in flat scratch.
    FlatSlot,
    /// `soffset`, and the two halves of a descriptor that may be that of scratch.
    BufferSlot,
    /// The lanes' offsets in flat scratch, and a scalar offset.
    FlatScratch,
    /// The lanes' offsets, and a base in two SGPRs.
    Based,
    /// The same, but the offsets have signs.
    SignedBased,
    /// The low and the high dwords of the lanes' addresses.
    Pointers,
    /// The lanes' offsets, `soffset`, and the two halves of a descriptor.
    Buffer,
    /// The lanes' addresses in LDS.
    Lds,
}

/// Makes the step of an access, whose complete handler is `complete`.
pub(super) fn build(builder: Builder, mut transfer: Transfer, is_load: bool, complete: Handler) -> Step {
    let (None, Some((form, immediate, operands))) = (transfer.half, classify(&transfer.address)) else {
        return builder.step(complete, Action::Transfer(transfer));
    };
    transfer.form = Some(form);

    let scattered = scattered::handler(builder, form, transfer.bytes, is_load);
    let first = match form {
        Form::FlatSlot | Form::BufferSlot | Form::FlatScratch => slots::handler(builder, form, transfer.bytes, is_load),
        _ => rows::handler(builder, form, transfer.bytes, is_load).or(scattered),
    };
    let shortcut = Shortcut::new(vector(transfer.data).with_constant(split(immediate as u64)), operands);
    builder.step(complete, Action::Transfer(transfer)).with_quick(first, shortcut).with_second(scattered)
}

fn classify(address: &Address) -> Option<(Form, i64, [Lookup; 4])> {
    const NONE: Lookup = Lookup::NONE;
    Some(match *address {
        Address::Scratch(address) if address.is_plain() => {
            let (shared, immediate) =
                (address.scalar.map_or(Lookup::constant([0; 2]), scalar), address.immediate.into());
            match address.vector {
                None => (Form::FlatSlot, immediate, [shared, NONE, NONE, NONE]),
                Some(offsets) => (Form::FlatScratch, immediate, [vector(offsets), shared, NONE, NONE]),
            }
        }
        Address::Buffer(ref buffer) if buffer.index.is_none() && buffer.may_be_scratch() => {
            let [low, high] = [0, 2].map(|dword| scalar(buffer.descriptor.dword(dword)));
            let (shared, immediate) = (Lookup::single(buffer.scalar_offset), buffer.immediate.into());
            match buffer.offset {
                None => (Form::BufferSlot, immediate, [shared, low, high, NONE]),
                Some(offsets) => (Form::Buffer, immediate, [vector(offsets), shared, low, high]),
            }
        }
        Address::Based { base, offsets, immediate } => {
            (Form::Based, immediate.into(), [vector(offsets), scalar(base), NONE, NONE])
        }
        Address::Sum(Sum { base: Some(base), slot: offsets, scale: 1, immediate, .. }) => {
            (Form::SignedBased, immediate.into(), [vector(offsets), scalar(base), NONE, NONE])
        }
        Address::Pointers(Pointers { slot: pointers, immediate, drops_immediate: false, .. })
        | Address::Sum(Sum { base: None, slot: pointers, immediate, .. }) => {
            (Form::Pointers, immediate.into(), [vector(pointers), vector(pointers.plus(1)), NONE, NONE])
        }
        Address::Lds { offsets, immediate, is_limited: false } => {
            (Form::Lds, immediate.into(), [vector(offsets), NONE, NONE, NONE])
        }
        _ => return None,
    })
}

fn scalar(reg: Reg) -> Lookup {
    Lookup::single(Source::Scalar(reg.index()))
}

fn vector(slot: Slot) -> Lookup {
    Lookup::single(Source::Vector(slot))
}

#[inline(always)]
fn plus_immediate(address: u64, shortcut: &Shortcut) -> u64 {
    address.wrapping_add(join(shortcut.result.constant))
}

/// A VGPR's bits, if its active lanes are defined.
#[inline(always)]
fn defined<'a, const HALVES: usize>(lookup: &Lookup, wave: &'a Wave) -> Option<&'a [Half; HALVES]> {
    lookup.vectors::<1>(wave)?[0].defined_halves(wave.quick_exec)
}
