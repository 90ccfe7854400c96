//! Every opcode that works on registers, on random operands.

use std::collections::BTreeSet;

use lanefuzz_isa::{Flag, Inst, Opcode, Reg, Target};
use lanefuzz_wave::{
    Lds, Memories, Memory, PrivateMemory, Scratch, Simd, Site, Step, StepOptions, Wave, Word, lanes_of,
};
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::random;

/// Calls `property` several times for each opcode, on targets that have it.
fn for_each_instruction(rounds: usize, mut property: impl FnMut(&Inst, Target, &mut Xoshiro256PlusPlus)) {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    for opcode in Opcode::all().filter(|opcode| opcode.access().is_none()) {
        let targets: Vec<Target> = Target::all().filter(|target| opcode.is_on(target.processor)).collect();
        for &target in targets.iter().rev().cycle().take(rounds) {
            property(&random::instruction(opcode, target, &mut rng), target, &mut rng);
        }
    }
}

/// The wave after the instruction, unless that is unsupported or traps.
pub(crate) fn execute(inst: &Inst, target: Target, simd: Simd, before: &Wave) -> Option<Wave> {
    let mut options = StepOptions::default();
    options.simd = simd;
    let step = Step::with_options(inst, target, options, Site::default()).ok()?;
    let (mut wave, mut scratch) = (before.clone(), Scratch::default());
    let (global, lds) = (&mut Memory::first_touch(0), &mut Lds::new(256));
    step.execute(&mut wave, &mut Memories { global, lds, private: PrivateMemory::Swizzled(&mut scratch) }).ok()?;
    Some(wave)
}

/// Asserts that `actual` has every bit that `expected` defines.
fn assert_refines(expected: &Wave, actual: &Wave, inst: &Inst) {
    for reg in random::registers().chain(Reg::exec(expected.size()).units()) {
        for lane in lanes_of(if reg.is_scalar() { 1 } else { expected.all_lanes() }) {
            let (expected, actual) = (expected.lane(reg, lane), actual.lane(reg, lane));
            assert!(expected.is_refined_by(actual), "{reg} in lane {lane} is {actual}, not {expected}, after {inst:?}");
        }
    }
}

#[test]
fn the_portable_path_gives_the_same_bits() {
    for_each_instruction(8, |inst, target, rng| {
        let before = random::wave(target, rng);
        let portable = execute(inst, target, Simd::PORTABLE, &before);
        for simd in [Simd::detect(), Simd::detect().without_avx512()] {
            let quick = execute(inst, target, simd, &before);
            assert_eq!(portable.is_some(), quick.is_some(), "{inst:?}");
            if let (Some(portable), Some(quick)) = (&portable, &quick) {
                assert_refines(portable, quick, inst);
                assert_refines(quick, portable, inst);
            }
        }
    });
}

/// Whatever values the undefined bits take, the bits said to be defined come out the same.
#[test]
fn defined_results_do_not_depend_on_undefined_bits() {
    for_each_instruction(6, |inst, target, rng| {
        let concrete = random::wave(target, rng);
        let mut blurred = concrete.clone();
        for reg in random::registers() {
            for lane in lanes_of(if reg.is_scalar() { 1 } else { concrete.all_lanes() }) {
                let masks = [
                    0,
                    0,
                    0,
                    0,
                    1 << rng.random_range(0..32),
                    0xffff_0000,
                    rng.random::<u32>() & rng.random::<u32>(),
                    u32::MAX,
                ];
                let undefined = masks[rng.random_range(0..masks.len())] & if reg == Reg::SCC { 1 } else { u32::MAX };
                let word = Word { bits: concrete.lane(reg, lane).bits ^ rng.random::<u32>() & undefined, undefined };
                if reg.is_scalar() {
                    blurred.set_scalar(reg, word)
                } else {
                    blurred.vector_mut(reg).set_lane(lane, word)
                }
            }
        }
        if let [Some(blurred), Some(concrete)] =
            [&blurred, &concrete].map(|before| execute(inst, target, Simd::detect(), before))
        {
            assert_refines(&blurred, &concrete, inst);
        }
    });
}

/// The list is that of docs/simulator.md.
#[test]
fn only_the_documented_operations_are_unsupported() {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(2);
    let is_control =
        |opcode: Opcode| [Flag::Branch, Flag::Call, Flag::NoFallthrough].into_iter().any(|flag| opcode.is(flag));
    let mut unsupported = BTreeSet::new();
    for opcode in Opcode::all().filter(|&opcode| !is_control(opcode)) {
        let Some(target) = Target::all().find(|target| opcode.is_on(target.processor)) else { continue };
        if (0..64).all(|_| Step::new(&random::instruction(opcode, target, &mut rng), target).is_err()) {
            unsupported.insert(opcode.op.name());
        }
    }
    let page = include_str!("../../../../docs/simulator.md");
    let by_the_machine = ["S_GETPC_B64", "S_TRAP", "S_SETHALT", "S_CODE_END"];
    unsupported.retain(|name| !by_the_machine.contains(name) && !page.contains(&format!("`{name}`")));
    assert_eq!(unsupported, BTreeSet::new());
}
