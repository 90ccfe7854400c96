//! Runs one turn of regalloc2's loop with the system's memory allocator, as its own fuzz target has, and prints the work.

use lanefuzz_bench::{Work, regalloc2_turn};

fn main() {
    let seed = std::env::args().nth(1).and_then(|seed| seed.parse().ok()).unwrap_or(0);
    let Work { runs, instructions, processor, clock } = Work::of(|| regalloc2_turn(seed));
    println!("{runs} {instructions} {processor} {clock}");
}
