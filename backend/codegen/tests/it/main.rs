//! Tests of the backend through its public interface. The file tests are in `corpus/backend`.

mod checker;
mod errors;
mod generated;
mod kernels;
mod known_answers;
mod layers;
mod llvm;
mod selection;
mod snapshots;
mod workloads;

use lanefuzz_codegen::Strategy;

/// A strategy that takes a sampled value on about half of its axes, and suits any input.
fn sample_strategy(seed: u64) -> Strategy {
    let (mut strategy, mut state) = (Strategy::default(), seed.wrapping_mul(0x9e37_79b9_7f4a_7c15) | 1);
    for axis in Strategy::AXES.iter().filter(|axis| axis.name != "scratch") {
        state = state.wrapping_mul(0x2545_f491_4f6c_dd1d).wrapping_add(1);
        if state >> 63 == 0 {
            strategy.set(axis.name, axis.values[(state >> 32) as usize % axis.values.len()]).unwrap();
        }
    }
    strategy
}
