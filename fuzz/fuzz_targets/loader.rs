//! Loads any bytes as a code object, and runs each of its kernels for a few steps with everything observed.

#![cfg_attr(not(test), no_main)]

use lanefuzz_machine::{Checks, Machine, NoHost, Options, Program};
use lanefuzz_wave::{Dispatch, Memory};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(program) = Program::load(bytes) else { return };
    let mut options = Options::default();
    (options.step_limit, options.timing, options.counts) = (2000, bytes.len().is_multiple_of(3), true);
    let dispatch = Dispatch::new([70, 1, 1], [70, 1, 1], vec![1; 16]);
    // With the checks off, damaged code runs on past its first undefined value.
    for (kernel, checks) in
        program.kernels().iter().take(2).flat_map(|kernel| [(kernel, Checks::ALL), (kernel, Checks::NONE)])
    {
        options.checks = checks;
        drop(Machine::new().dispatch(&program, kernel, &dispatch, &mut Memory::first_touch(0), &options, &mut NoHost));
    }
});
