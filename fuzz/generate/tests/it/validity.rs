//! What holds for every program, checked without LLVM.

use arbitrary::Unstructured;
use lanefuzz_generate::{Config, generate};
use lanefuzz_isa::{Processor, Reg, RegSet, Target};
use lanefuzz_mir::{Stage, parse, print, verify};
use proptest::prelude::*;
use proptest::test_runner::{Config as Cases, RngSeed};

use crate::{STAGES, program, seeds_by_target};

proptest! {
    #![proptest_config(Cases { cases: 600, rng_seed: RngSeed::Fixed(0), failure_persistence: None, ..Cases::default() })]

    #[test]
    fn any_bytes_give_a_program_that_verifies(bytes in prop::collection::vec(any::<u8>(), 0..2000), target in 0..Target::all().count(), stage in 0..STAGES.len(), mode in 0..2usize) {
        let mut config = Config::new(Target::all().nth(target).unwrap(), STAGES[stage]);
        config.scratch = config.target.processor.scratch_modes().iter().copied().cycle().nth(mode).unwrap();
        let program = generate(&mut Unstructured::new(&bytes), &config);
        prop_assert_eq!(program.module.function(&program.entry).map(|entry| entry.stage()), Some(config.stage));
        for function in &program.module.functions {
            let faults: Vec<String> = verify(function, config.target).iter().map(ToString::to_string).collect();
            prop_assert!(faults.is_empty(), "{faults:?}");
        }
    }
}

#[test]
fn a_seed_gives_one_program_which_parses_back() {
    for (target, seeds) in seeds_by_target(60) {
        for (seed, stage) in seeds.into_iter().zip(STAGES.into_iter().cycle()) {
            let text = print(&program(seed, &Config::new(target, stage)).module);
            assert_eq!(text, print(&program(seed, &Config::new(target, stage)).module));
            assert_eq!(text, print(&parse(&text).unwrap()), "seed {seed}");
        }
    }
}

#[test]
fn programs_average_at_least_the_configured_size() {
    let config = Config::new(Processor::GFX900.into(), Stage::Generic);
    let size =
        |seed| program(seed, &config).module.functions.iter().map(|function| function.instrs().count()).sum::<usize>();
    let average = (0..300).map(size).sum::<usize>() / 300;
    assert!((config.size as usize..2 * config.size as usize).contains(&average), "{average}");
}

#[test]
fn some_allocated_programs_leave_exactly_zero_to_three_sgprs_free() {
    let config = Config::new(Processor::GFX900.into(), Stage::Allocated);
    let usable: RegSet = (4..30).chain(34..102).map(Reg::sgpr).collect();
    let free = |seed| {
        let module = program(seed, &config).module;
        let named =
            module.functions[0].instrs().flat_map(|instr| &instr.operands).filter_map(|operand| operand.as_physical());
        (usable - named.collect()).len()
    };
    let counts: Vec<usize> = (0..200).map(free).collect();
    assert!((0..=3).all(|count| counts.contains(&count)), "{counts:?}");
}
