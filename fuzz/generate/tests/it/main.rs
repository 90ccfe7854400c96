//! Generated programs against our verifier and backend, and against LLVM's tools.

mod against_llvm;
mod idioms;
mod llvm;
mod validity;

use lanefuzz_generate::{Config, Program, generate_seeded};
use lanefuzz_isa::Target;
use lanefuzz_mir::Stage;

const STAGES: [Stage; 3] = [Stage::Generic, Stage::Selected, Stage::Allocated];

/// The program for a seed, with names that no other seed's has.
fn program(seed: u64, config: &Config) -> Program {
    let mut config = config.clone();
    config.prefix = format!("seed{seed}_");
    generate_seeded(seed, &config)
}

/// The seeds below `count`, dealt out to the targets.
fn seeds_by_target(count: u64) -> impl Iterator<Item = (Target, Vec<u64>)> {
    let step = Target::all().count();
    (0..).zip(Target::all()).map(move |(first, target)| (target, (first..count).step_by(step).collect()))
}
