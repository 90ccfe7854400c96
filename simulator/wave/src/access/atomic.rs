//! Atomics, which take effect one lane after another, lowest first.

use half::{bf16, f16};
use lanefuzz_isa::{Access, Inst, Reg, Space};

use super::address::{Address, Route};
use crate::bits::pack;
use crate::float::{Float, max, min};
use crate::lanes::{ZEROS, lanes_of};
use crate::memory::Memories;
use crate::moves;
use crate::source::{Slot, Source};
use crate::step::{Action, Builder, Step};
use crate::trap::Executed;
use crate::value::Wide;
use crate::vector::Vector;
use crate::wave::Wave;

/// Makes the new value from the old one and the two data operands. Its result is cut to the access's size.
type Update = fn(u64, u64, u64) -> u64;

/// A decoded instruction of this kind.
#[derive(Clone, Debug)]
pub(crate) struct Atomic {
    address: Address,
    update: Update,
    data: [[Source; 2]; 2],
    result: Option<Slot>,
    bytes: u32,
    /// Whether the new value does not depend on the old one.
    is_exchange: bool,
}

pub(super) fn build(builder: Builder, inst: &Inst, access: Access) -> Option<Step> {
    if let Some(stride) = access.pair_stride {
        return exchange_pair(builder, inst, access.bytes, stride);
    }
    let dwords = access.bytes / 4;
    let words: Vec<&str> =
        inst.op().name().split('_').skip(1).filter(|word| !matches!(*word, "ATOMIC" | "RTN" | "X2")).collect();
    let data = inst.data()?;
    let second = if access.space == Space::Lds {
        inst.data1()
    } else {
        (data.dwords() > dwords).then(|| data.slice(dwords, dwords))
    };
    let atomic = Atomic {
        address: Address::new(inst, access, builder.target)?,
        update: update(&words, access.bytes == 8)?,
        data: [Some(data.slice(0, dwords)), second].map(|reg| Source::pair(reg.map(Into::into).unwrap_or_default())),
        result: inst.dst.map(Slot::of),
        bytes: access.bytes,
        is_exchange: matches!(words[0], "SWAP" | "WRXCHG"),
    };
    Some(builder.step(execute, Action::Atomic(atomic)))
}

/// An exchange at two addresses of LDS, as two exchanges. Their results wait in temporaries, since they may overwrite
/// the operands.
fn exchange_pair(builder: Builder, inst: &Inst, bytes: u32, stride: u32) -> Option<Step> {
    let (offsets, result, dwords) = (Slot::of(inst.address()?), Slot::of(inst.dst?), bytes / 4);
    let exchange = |offset: u8, data: Reg, result: Slot| {
        let address = Address::lds(offsets, u32::from(offset) * stride, builder.target);
        let data = [Source::pair(data.into()), [Source::ZERO; 2]];
        let atomic = Atomic { address, update: |_, a, _| a, data, result: Some(result), bytes, is_exchange: true };
        builder.step(execute, Action::Atomic(atomic))
    };
    let deliver = |dword: u32| match dword < dwords {
        true => moves::copy(builder, result.plus(dword), Slot::TEMPORARY.plus(dword)),
        false => builder.nothing(),
    };
    Some(builder.sequence([
        exchange(inst.imm as u8, inst.data()?, Slot::TEMPORARY),
        exchange(inst.offset1, inst.data1()?, result.plus(dwords)),
        deliver(0),
        deliver(1),
    ]))
}

/// The update that the words of a name spell, which differ between LDS and the other memories.
fn update(words: &[&str], is_wide: bool) -> Option<Update> {
    Some(match (words, is_wide) {
        (["ADD", "F32"] | ["FADD"], false) => |old, a, _| float::<f32>(old, a, |old, a| old + a),
        (["ADD", "F64"], _) => |old, a, _| float::<f64>(old, a, |old, a| old + a),
        (["MIN", "F32"] | ["FMIN"], false) => |old, a, _| float::<f32>(old, a, min),
        (["MAX", "F32"] | ["FMAX"], false) => |old, a, _| float::<f32>(old, a, max),
        (["MIN", "F64"] | ["FMIN"], true) => |old, a, _| float::<f64>(old, a, min),
        (["MAX", "F64"] | ["FMAX"], true) => |old, a, _| float::<f64>(old, a, max),
        (["PK", "ADD", "F16"], _) => {
            |old, a, _| halves(old, a, |old, a| (f16::from_bits(old) + f16::from_bits(a)).to_bits())
        }
        (["PK", "ADD", "BF16"], _) => {
            |old, a, _| halves(old, a, |old, a| (bf16::from_bits(old) + bf16::from_bits(a)).to_bits())
        }
        (["FCMPSWAP"] | ["CMPSTORE", "F32"], false) => |old, a, b| if equal::<f32>(old, b) { a } else { old },
        (["FCMPSWAP"] | ["CMPSTORE", "F64"], true) => |old, a, b| if equal::<f64>(old, b) { a } else { old },
        (["CMPST", "F32"], _) => |old, a, b| if equal::<f32>(old, a) { b } else { old },
        (["CMPST", "F64"], _) => |old, a, b| if equal::<f64>(old, a) { b } else { old },
        ([.., "F32" | "F64"], _) => return None,
        (["SWAP" | "WRXCHG", ..], _) => |_, a, _| a,
        (["CMPSWAP" | "CMPSTORE", ..], _) => |old, a, b| if old == b { a } else { old },
        (["CMPST", ..], _) => |old, a, b| if old == a { b } else { old },
        (["CSUB", ..] | ["SUB", "CLAMP", ..], _) => |old, a, _| old.saturating_sub(a),
        (["COND", "SUB", ..], _) => |old, a, _| old.checked_sub(a).unwrap_or(old),
        (["ADD", ..], _) => |old, a, _| old.wrapping_add(a),
        (["SUB", ..], _) => |old, a, _| old.wrapping_sub(a),
        (["RSUB", ..], _) => |old, a, _| a.wrapping_sub(old),
        (["SMIN"] | ["MIN", "I32"], false) => |old, a, _| (old as i32).min(a as i32) as u64,
        (["SMAX"] | ["MAX", "I32"], false) => |old, a, _| (old as i32).max(a as i32) as u64,
        (["SMIN"] | ["MIN", "I64"], true) => |old, a, _| (old as i64).min(a as i64) as u64,
        (["SMAX"] | ["MAX", "I64"], true) => |old, a, _| (old as i64).max(a as i64) as u64,
        (["UMIN" | "MIN", ..], _) => |old, a, _| old.min(a),
        (["UMAX" | "MAX", ..], _) => |old, a, _| old.max(a),
        (["AND", ..], _) => |old, a, _| old & a,
        (["OR", ..], _) => |old, a, _| old | a,
        (["XOR", ..], _) => |old, a, _| old ^ a,
        (["MSKOR", ..], _) => |old, a, b| old & !a | b,
        (["INC", ..], _) => |old, a, _| if old >= a { 0 } else { old + 1 },
        (["DEC", ..], _) => |old, a, _| if old == 0 || old > a { a } else { old - 1 },
        _ => return None,
    })
}

fn float<T: Float>(old: u64, data: u64, operation: fn(T, T) -> T) -> u64 {
    let result = operation(T::from_raw(old), T::from_raw(data));
    if result.is_not_a_number() { T::FORMAT.default_nan() } else { result.raw() }
}

fn equal<T: Float>(one: u64, other: u64) -> bool {
    T::from_raw(one) == T::from_raw(other)
}

fn halves(old: u64, data: u64, operation: fn(u16, u16) -> u16) -> u64 {
    let half = |shift: u32| operation((old >> shift) as u16, (data >> shift) as u16).into();
    pack(half(0), half(16)).into()
}

fn execute(step: &Step, wave: &mut Wave, memories: &mut Memories<'_>) -> Executed {
    let Action::Atomic(atomic) = &*step.action else { unreachable!() };
    let active = wave.active()?;
    let dwords = atomic.bytes as usize / 4;
    let (mut old, mut new): ([Vector; 2], [Vector; 2]) = ([0, 1].map(|_| Vector::defined(ZEROS)), Default::default());
    let mut lanes = active;
    memories.global.set_atomic(true);
    while lanes != 0 {
        let (route, offsets) = atomic.address.route(wave, memories, lanes, atomic.bytes)?;
        for lane in lanes_of(route.lanes).filter(|_| route.bytes == atomic.bytes) {
            let single = Route { lanes: 1 << lane, ..route };
            single.load(memories, &offsets, &mut old[..dwords])?;
            let value = atomic.updated(wave, lane, Wide::from_words(old[0].lane(lane), old[1].lane(lane)));
            new[0].set_lane(lane, value.low());
            new[1].set_lane(lane, value.high());
            single.store(memories, &offsets, &new[..dwords])?;
        }
        lanes &= !route.lanes;
    }
    memories.global.set_atomic(false);
    if let Some(result) = atomic.result {
        wave.tuple_mut(result, dwords as u32)
            .iter_mut()
            .zip(&old)
            .for_each(|(register, old)| register.copy_from(old, active));
    }
    Ok(())
}

impl Atomic {
    fn updated(&self, wave: &Wave, lane: usize, old: Wide) -> Wide {
        let [a, b] = self.data.map(|[low, high]| Wide::from_words(low.lane(wave, lane), high.lane(wave, lane)));
        if self.is_exchange {
            return a;
        }
        let undefined = if old.undefined | a.undefined | b.undefined == 0 { 0 } else { u64::MAX };
        Wide { bits: (self.update)(old.bits, a.bits, b.bits), undefined }
    }
}
