//! The quick handlers of loads and stores: single dwords of a spill slot, or consecutive ones of global memory or LDS.

use lanefuzz_isa::{Reg, WaveSize};

use super::address::Address;
use super::transfer::Transfer;
use crate::chain::{Quick, QuickExec, all_lanes};
use crate::dispatch::address::SHARED_APERTURE;
use crate::lanes::{self, HALF, Half, first_lane, has_lane};
use crate::memory::{Memories, Memory, PrivateMemory};
use crate::simd::vector_quick;
use crate::source::{Bank, Source};
use crate::step::{Action, Builder, Step};
use crate::vector::Vector;
use crate::wave::Wave;

pub(super) fn handler(builder: Builder, transfer: &Transfer, is_load: bool) -> Option<Quick> {
    if transfer.bytes != 4 || transfer.data.bank != Bank::Vector {
        return None;
    }
    match (&transfer.address, transfer.address.is_uniform(), is_load) {
        (Address::Scratch(scratch), ..) if scratch.meets_erratum() => None,
        (_, true, true) => {
            vector_quick!(builder, |step, wave, memories, exec| reload::<HALVES>(step, wave, memories, exec))
        }
        (_, true, false) => {
            vector_quick!(builder, |step, wave, memories, exec| spill::<HALVES>(step, wave, memories, exec))
        }
        (Address::Scratch(_) | Address::Buffer(_), ..) => None,
        (.., true) => {
            vector_quick!(builder, |step, wave, memories, exec| load_row::<HALVES>(step, wave, memories, exec))
        }
        (.., false) => {
            vector_quick!(builder, |step, wave, memories, exec| store_row::<HALVES>(step, wave, memories, exec))
        }
    }
}

/// The row of scratch that a spill of one dword reaches.
#[inline(always)]
fn slot<'a, const HALVES: usize>(
    transfer: &Transfer,
    wave: &Wave,
    memories: &'a mut Memories<'_>,
) -> Option<&'a mut Vector> {
    let PrivateMemory::Swizzled(scratch) = &mut memories.private else { return None };
    let offset = match &transfer.address {
        Address::Scratch(address) if wave.defined_pair(Reg::FLAT_SCRATCH.index())? == scratch.base() => {
            let scalar = address.scalar.map_or(Some(0), |reg| Source::Scalar(reg.index()).defined(wave))?;
            u64::from(scalar).wrapping_add_signed(address.immediate.into())
        }
        Address::Buffer(buffer) => buffer.ordinary_scratch_offset(
            wave,
            scratch.base(),
            if HALVES == 1 { WaveSize::W32 } else { WaveSize::W64 },
        )?,
        _ => return None,
    };
    scratch.ordinary_row(offset)
}

#[inline(always)]
fn reload<const HALVES: usize>(
    step: &Step,
    wave: &mut Wave,
    memories: &mut Memories<'_>,
    exec: QuickExec,
) -> Option<QuickExec> {
    let (Action::Transfer(transfer), 1..) = (&step.action, exec) else { return None };
    let bits = slot::<HALVES>(transfer, wave, memories)?.defined_halves::<HALVES>(exec)?;
    wave.vgprs_mut(transfer.data, 1)?[0].write_halves(bits, exec);
    Some(exec)
}

#[inline(always)]
fn spill<const HALVES: usize>(
    step: &Step,
    wave: &mut Wave,
    memories: &mut Memories<'_>,
    exec: QuickExec,
) -> Option<QuickExec> {
    let (Action::Transfer(transfer), 1..) = (&step.action, exec) else { return None };
    let bits = wave.vgpr(transfer.data)?.defined_halves::<HALVES>(exec)?;
    slot::<HALVES>(transfer, wave, memories)?.write_halves(bits, exec);
    Some(exec)
}

/// The bits in which the active lanes differ from `expected`, which gets the lane's number.
#[inline(always)]
fn strays<const HALVES: usize>(halves: &[Half; HALVES], exec: u64, expected: impl Fn(u32) -> u32) -> u32 {
    let mut strays = 0;
    for (index, half) in halves.iter().enumerate() {
        let stray = |lane: usize| half[lane] ^ expected((index * HALF + lane) as u32);
        if exec == all_lanes(HALVES) {
            (0..HALF).for_each(|lane| strays |= stray(lane));
        } else {
            let selected = (exec >> (index * HALF)) as u32;
            (0..HALF).for_each(|lane| strays |= stray(lane) & u32::from(has_lane(selected, lane)).wrapping_neg());
        }
    }
    strays
}

/// The bytes of a whole wave's dwords, if the active lanes address them in order.
#[inline(always)]
fn row<'a, const HALVES: usize>(
    transfer: &Transfer,
    wave: &Wave,
    memories: &'a mut Memories<'_>,
    exec: u64,
    storing: bool,
) -> Option<&'a mut [u8]> {
    let lane = first_lane(exec) % (HALVES * HALF);
    let (memory, base, offsets): (&mut Memory, _, _) = match transfer.address {
        Address::Based { base, offsets, immediate } => {
            (memories.global, wave.defined_pair(base.index())?.wrapping_add_signed(immediate.into()), offsets)
        }
        Address::Lds { offsets, immediate } => (memories.lds.ready()?, immediate.into(), offsets),
        Address::Pointer { pointers, immediate, .. } => {
            let highs = wave.vgpr(pointers.plus(1))?.defined_halves::<HALVES>(exec)?;
            let high = highs.as_flattened()[lane];
            let base = Some(u64::from(high) << 32)
                .filter(|&base| base < SHARED_APERTURE && strays(highs, exec, |_| high) == 0)?;
            (memories.global, base.wrapping_add_signed(immediate.into()), pointers)
        }
        _ => return None,
    };
    let offsets = wave.vgpr(offsets)?.defined_halves::<HALVES>(exec)?;
    // An offset that would wrap within the row, or before its start, has the top bit set.
    let first = offsets.as_flattened()[lane].wrapping_sub(4 * lane as u32);
    if (first as i32) < 0 || strays(offsets, exec, |lane| first.wrapping_add(4 * lane)) != 0 {
        return None;
    }
    memory.ordinary_bytes(base.wrapping_add(first.into()), 4 * HALVES * HALF, storing)
}

#[inline(always)]
fn dwords<const HALVES: usize>(bytes: &[u8]) -> [Half; HALVES] {
    let mut halves = [[0; HALF]; HALVES];
    for (bits, bytes) in halves.as_flattened_mut().iter_mut().zip(bytes.as_chunks().0) {
        *bits = u32::from_le_bytes(*bytes);
    }
    halves
}

#[inline(always)]
fn load_row<const HALVES: usize>(
    step: &Step,
    wave: &mut Wave,
    memories: &mut Memories<'_>,
    exec: QuickExec,
) -> Option<QuickExec> {
    let (Action::Transfer(transfer), 1..) = (&step.action, exec) else { return None };
    let bits = dwords::<HALVES>(row::<HALVES>(transfer, wave, memories, exec, false)?);
    wave.vgprs_mut(transfer.data, 1)?[0].write_halves(&bits, exec);
    Some(exec)
}

#[inline(always)]
fn store_row<const HALVES: usize>(
    step: &Step,
    wave: &mut Wave,
    memories: &mut Memories<'_>,
    exec: QuickExec,
) -> Option<QuickExec> {
    let (Action::Transfer(transfer), 1..) = (&step.action, exec) else { return None };
    let data = wave.vgpr(transfer.data)?.defined_halves::<HALVES>(exec)?;
    let bytes = row::<HALVES>(transfer, wave, memories, exec, true)?;
    let put = |bytes: &mut [u8], halves: &[Half; HALVES]| {
        bytes
            .as_chunks_mut()
            .0
            .iter_mut()
            .zip(halves.as_flattened())
            .for_each(|(bytes, bits)| *bytes = bits.to_le_bytes());
    };
    if exec == all_lanes(HALVES) {
        put(bytes, data);
    } else {
        let mut merged = dwords::<HALVES>(bytes);
        (0..HALVES)
            .for_each(|index| lanes::mix_half(&mut merged[index], &data[index], (exec >> (index * HALF)) as u32));
        put(bytes, &merged);
    }
    Some(exec)
}
