//! Wave-wide accesses against a model that moves one byte at a time.

use std::collections::HashMap;

use lanefuzz_wave::{Access, Memory, Private, Row, Scratch, Trap, Value, Vector, Word, lanes_of};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

const BASE: u64 = 0x1_0000_00f0;
const SIZE: u32 = 1200;

#[derive(Clone, Debug)]
struct Transfer {
    offsets: Row,
    lanes: u64,
    bytes: u32,
    /// What to store. Without it, this is a load.
    data: Option<Word>,
}

fn transfer() -> impl Strategy<Value = Transfer> {
    let strided = (0..40u32, prop::sample::select(vec![0, 1, 4, 4, 16]), prop::sample::select(vec![1, 4]));
    let strided =
        strided.prop_map(|(start, stride, unit)| std::array::from_fn(|lane| start * unit + stride * lane as u32));
    let offsets = prop_oneof![3 => strided, 1 => prop::array::uniform::<_, 64>(0..SIZE - 16)];
    let lanes = prop_oneof![Just(u64::MAX), Just(u64::from(u32::MAX)), any::<u64>()];
    let word = (any::<u32>(), prop_oneof![3 => Just(0), 1 => any::<u32>()])
        .prop_map(|(bits, undefined)| Word { bits, undefined });
    let sizes = prop::sample::select(vec![1, 2, 4, 4, 8, 12, 16]);
    (offsets, lanes, sizes, prop::option::of(word)).prop_map(|(offsets, lanes, bytes, data)| Transfer {
        offsets,
        lanes,
        bytes,
        data,
    })
}

fn byte_of(registers: &[Vector], lane: usize, index: u32) -> Value<u8> {
    let word = registers[index as usize / 4].lane(lane).rearrange(|bits| bits >> (index % 4 * 8));
    Value { bits: (word.bits & !word.undefined) as u8, undefined: word.undefined as u8 }
}

/// `key` says which byte of the model a lane's offset is, and `initial` what a byte holds at first.
fn check(
    transfers: &[Transfer],
    base: u64,
    mut run: impl FnMut(&Access<'_>, &mut [Vector], bool),
    key: impl Fn(usize, u64) -> (usize, u64),
    initial: impl Fn(u64) -> Value<u8>,
) -> HashMap<(usize, u64), Value<u8>> {
    let mut model = HashMap::new();
    for &Transfer { ref offsets, lanes, bytes, data } in transfers {
        let access = Access { base, offsets, lanes, bytes };
        let mut registers = vec![Vector::UNDEFINED; bytes.div_ceil(4) as usize];
        for (word, (dword, register)) in data.into_iter().cycle().zip((1u32..).zip(&mut registers)) {
            (0..64).for_each(|lane| {
                register.set_lane(lane, Word { bits: word.bits.wrapping_mul(dword + 4 * lane as u32), ..word })
            });
        }
        run(&access, &mut registers, data.is_some());
        for (lane, index) in lanes_of(lanes).flat_map(|lane| (0..bytes).map(move |index| (lane, index))) {
            let (address, byte) = (access.address(lane) + u64::from(index), byte_of(&registers, lane, index));
            match data {
                Some(_) => drop(model.insert(key(lane, address), byte)),
                None => assert_eq!(byte, model.get(&key(lane, address)).copied().unwrap_or(initial(address))),
            }
        }
    }
    model
}

fn through(memory: &mut Memory) -> impl FnMut(&Access<'_>, &mut [Vector], bool) {
    |access, registers, stores| {
        if stores { memory.store(access, registers) } else { memory.load(access, registers) }.unwrap()
    }
}

proptest! {
    #![proptest_config(Config { cases: 64, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn strict_memory_matches_the_model(transfers in prop::collection::vec(transfer(), 12)) {
        let mut memory = Memory::strict();
        memory.map(BASE, &[7; SIZE as usize], true);
        check(&transfers, BASE, through(&mut memory), |_, address| (0, address), |_| Value { bits: 7, undefined: 0 });
    }

    #[test]
    fn first_touch_memory_matches_the_model(transfers in prop::collection::vec(transfer(), 12)) {
        let (mut memory, fresh) = (Memory::first_touch(5), Memory::first_touch(5));
        let model = check(&transfers, BASE, through(&mut memory), |_, address| (0, address), |address| fresh.peek(address).unwrap());
        let mut written: Vec<u64> = model.keys().map(|key| key.1).collect();
        written.sort_unstable();
        prop_assert_eq!(memory.written().map(|(address, _)| address).collect::<Vec<_>>(), written.clone());
        let changed = written.into_iter().find(|&address| fresh.peek(address) != memory.peek(address));
        prop_assert_eq!(fresh.first_difference(&memory), changed);
    }

    #[test]
    fn scratch_matches_the_model(transfers in prop::collection::vec(transfer(), 12)) {
        let mut scratch = Scratch::new(0, SIZE);
        let run = |access: &Access<'_>, registers: &mut [Vector], stores| {
            if stores { scratch.store(access, registers) } else { scratch.load(access, registers) }.unwrap();
        };
        check(&transfers, 0, run, |lane, offset| (lane, offset), |_| Value { bits: 0, undefined: u8::MAX });
    }
}

#[test]
fn racing_lanes_leave_undefined_only_the_bits_they_disagree_on() {
    let mut memory = Memory::first_touch(0);
    memory.set_races_undefined(true);
    let values = Vector::defined(std::array::from_fn(|lane| 0x500 + lane as u32));
    memory.store(&Access::uniform(BASE, 0b1001, 4), &[values]).unwrap();
    assert_eq!(memory.read(BASE, 4).unwrap(), Word { bits: 0x503, undefined: 3 });
}

#[test]
fn lanes_race_unless_one_makes_both_accesses_or_a_barrier_lies_between() {
    let race = |writers: u64, readers: u64, has_barrier: bool| {
        let (mut memory, mut data) = (Memory::first_touch(0), [Vector::UNDEFINED]);
        memory.watch_races();
        memory.store(&Access::uniform(BASE, writers, 4), &data).unwrap();
        has_barrier.then(|| memory.synchronize());
        memory.load(&Access::uniform(BASE + 2, readers, 2), &mut data).unwrap();
        memory.first_race()
    };
    assert_eq!(race(0b01, 0b10, false), Some(BASE + 2));
    assert_eq!(race(0b11, 0b10, false), None);
    assert_eq!(race(0b01, 0b10, true), None);
}

#[test]
fn strict_memory_refuses_what_is_unmapped_or_constant() {
    let mut memory = Memory::strict();
    memory.map(BASE, &[1, 2, 3], false);
    assert_eq!(memory.read(BASE, 4).unwrap().to_string(), "0x??030201");
    assert!(matches!(*memory.read(BASE + 3, 1).unwrap_err(), Trap::OutOfBounds { .. }));
    assert!(matches!(*memory.write(BASE, 1, Word::defined(0)).unwrap_err(), Trap::ReadOnly { .. }));
}
