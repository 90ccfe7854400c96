//! Holds the audit to the simulator, on generated programs with and without a planted bug.

use crate::check::{Depth, Judge, Question};
use crate::compiler::{Build, Compilation, Compiler, Plant, Setting};
use crate::oracle::{Inputs, Runner};
use crate::program::Unit;
use crate::verdict::Verdict;
use lanefuzz_audit::Remark;
use lanefuzz_generate::{Config, generate_seeded};
use lanefuzz_isa::Target;
use lanefuzz_mir::Stage;
use rand::seq::{IndexedRandom, IteratorRandom};
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use rayon::prelude::*;
use std::collections::BTreeMap;
use std::ops::Range;

const INPUTS: u32 = 2;
/// One program in this many gets a planted bug.
const PLANT_PERIOD: u32 = 4;

/// What became of a program, and what to say of it if that is a fault of the audit.
fn try_program(seed: u64, runner: &mut Runner) -> (&'static str, Option<String>) {
    let random = &mut Xoshiro256PlusPlus::seed_from_u64(seed);
    let target = Target::all().choose(random).unwrap();
    let mut config = Config::new(target, *[Stage::Generic, Stage::Selected, Stage::Allocated].choose(random).unwrap());
    config.scratch = *target.processor.scratch_modes().choose(random).unwrap();
    config.has_chains = config.stage == Stage::Generic || random.random_ratio(1, 3);
    let program = generate_seeded(seed, &config);
    let unit = Unit::of_module("generated.mir", program.module);

    let plant = Plant::all().choose(random).filter(|_| random.random_ratio(1, PLANT_PERIOD));
    let compiler = Compiler::with_plant(plant);
    let setting = Setting { target, stage: config.stage, scratch: config.scratch, start_flags: &[] };
    let strategies = compiler.under_test().random_strategies(&unit, setting, random);
    let compilation = Compilation::new(&compiler, &unit, strategies.choose(random).unwrap());
    let Ok(build) = compilation.build() else { return ("not compiled", None) };

    let inputs = Inputs::drawn(seed, INPUTS);
    let run =
        Judge::default().judge(compilation, &build, Question::new(&program.entry, &inputs, Depth::Verdict), runner);
    let functions = lanefuzz_audit::audit(&build.program, Some(target.wave), &|_| true);
    let remarks: Vec<&Remark> = functions.iter().flat_map(|function| &function.remarks).collect();
    let finding = remarks.iter().find(|remark| remark.is_certain);
    let fault = |what: String| Some(format!("seed {seed}, {plant:?}, {}: {what}", compilation.strategy));

    match (&run.verdict, plant, finding) {
        (Verdict::Clean { .. }, None, Some(finding)) => ("right, with a finding", fault(format!("{finding:?}"))),
        (Verdict::Clean { .. }, None, None) if functions.iter().any(|function| function.gap.is_some()) => {
            ("right, inconclusive", None)
        }
        (Verdict::Clean { .. }, None, None) if !remarks.is_empty() => ("right, with a suspect", None),
        (Verdict::Clean { .. }, None, None) => ("right", None),
        (Verdict::Finding(failure), ..) => match failure.check.as_deref() {
            // What a marker reads and writes is not in the machine code.
            _ if failure.message.contains("at `s_nop") => ("failed at a marker", None),
            Some("convention") if remarks.is_empty() && is_written_by_marker(&failure.message, &build) => {
                ("failed at a marker", None)
            }
            Some("wait" | "hazard" | "convention") if remarks.is_empty() => {
                ("failed a check, missed", fault(failure.message.clone()))
            }
            Some("wait" | "hazard" | "convention") => ("failed a check, flagged", None),
            _ if remarks.is_empty() => ("failed otherwise, missed", None),
            _ => ("failed otherwise, flagged", None),
        },
        _ => ("not known to be right or wrong", None),
    }
}

/// Whether the callee-saved register that `message` names is one that a marker writes.
fn is_written_by_marker(message: &str, build: &Build) -> bool {
    let written = build.markers.iter().flat_map(|marker| marker.defs.iter().chain(&marker.clobbers));
    let is_named = |reg| [' ', ':'].iter().any(|end| message.contains(&format!("callee-saved {reg}{end}")));
    written.flat_map(|reg| reg.units()).any(is_named)
}

fn assert_agrees_on(seeds: Range<u64>) {
    let count = seeds.end - seeds.start;
    let outcomes: Vec<_> =
        seeds.into_par_iter().map_init(Runner::default, |runner, seed| try_program(seed, runner)).collect();
    let mut tally: BTreeMap<&str, u64> = BTreeMap::new();
    outcomes.iter().for_each(|&(outcome, _)| *tally.entry(outcome).or_default() += 1);
    println!("{tally:#?}");

    let faults: Vec<String> = outcomes.into_iter().filter_map(|(_, fault)| fault).collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
    // An audit that flags everything, or plants that never strike, would pass the above.
    assert!(tally["right"] > count / 2 && tally["failed a check, flagged"] > count / 100);
}

#[test]
fn the_audit_flags_failed_checks_and_finds_nothing_in_right_code() {
    assert_agrees_on(0..1_000);
}

#[test]
#[ignore = "takes minutes"]
fn it_does_so_on_many_programs() {
    assert_agrees_on(1_000..101_000);
}
