//! regalloc2's fuzzing loop, and the clocks to time a loop by.
//!
//! The loop is to generate a function, allocate it with Ion, and run the symbolic checker. Its own
//! fuzz target hides the size of the function, so the three steps are called here.

use arbitrary::Unstructured;
use cpu_time::ProcessTime;
use rand::{RngCore, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use regalloc2::checker::Checker;
use regalloc2::fuzzing::func::{self, Func, Options};
use regalloc2::{Ctx, Function, RegallocOptions};
use std::time::Instant;

const FUNCTIONS: u64 = 1000;
/// Enough that the generator does not run dry, which would make its instructions trivial.
const RANDOM_BYTES: usize = 1 << 16;

/// What a loop has done, and in what time.
#[derive(Clone, Copy, Debug, Default)]
pub struct Work {
    /// How often a program went through the whole loop.
    pub runs: f64,
    /// The instructions of the input program, summed over those runs.
    pub instructions: f64,
    /// Seconds of processor time, over all threads.
    pub processor: f64,
    /// Seconds on the clock.
    pub clock: f64,
}

impl Work {
    /// Times one turn of a loop, which gives its runs and their instructions.
    pub fn of(turn: impl FnOnce() -> (u64, u64)) -> Work {
        let (processor, clock) = (ProcessTime::now(), Instant::now());
        let (runs, instructions) = turn();
        let (processor, clock) = (processor.elapsed().as_secs_f64(), clock.elapsed().as_secs_f64());
        Work { runs: runs as f64, instructions: instructions as f64, processor, clock }
    }

    /// Adds another turn.
    pub fn add(&mut self, turn: Work) {
        self.runs += turn.runs;
        self.instructions += turn.instructions;
        self.processor += turn.processor;
        self.clock += turn.clock;
    }
}

/// Every kind of constraint that can be allocated, at the default sizes.
fn options() -> Options {
    let mut options = Options::DEFAULT;
    (options.reused_inputs, options.clobbers, options.reftypes) = (true, true, true);
    (options.fixed_regs, options.fixed_nonallocatable, options.callsite_ish_constraints) = (true, true, true);
    options
}

/// The functions that were allocated and checked, and their instructions.
pub fn regalloc2_turn(seed: u64) -> (u64, u64) {
    let (machine, options, mut context) = (func::machine_env(), options(), Ctx::default());
    let (mut random, mut bytes) = (Xoshiro256PlusPlus::seed_from_u64(seed), vec![0; RANDOM_BYTES]);
    let attempts = std::iter::repeat_with(|| {
        random.fill_bytes(&mut bytes);
        Func::arbitrary_with_options(&mut Unstructured::new(&bytes), &options).ok()
    });
    let sizes = attempts.flatten().take(FUNCTIONS as usize).map(|function| {
        let output = regalloc2::run_with_ctx(&function, &machine, &RegallocOptions::default(), &mut context);
        let mut checker = Checker::new(&function, &machine);
        checker.prepare(output.expect("Ion allocates the function"));
        checker.run().expect("the allocation is right");
        function.num_insts() as u64
    });
    (FUNCTIONS, sizes.sum())
}
