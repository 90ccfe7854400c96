//! Prints simulated wave-instructions a second on several loops, and the cost of short runs.

mod support;

use std::time::Instant;

use lanefuzz_machine::{Checks, Machine, NoHost, Options, Outcome, Program};
use lanefuzz_wave::{Dispatch, Memory, Simd, StepOptions};

const LOOPS: [(&str, &str); 4] = [
    ("spills", include_str!("loops/spills.s")),
    ("divergent", include_str!("loops/divergent.s")),
    ("floats", include_str!("loops/floats.s")),
    ("gathers", include_str!("loops/gathers.s")),
];
const BUFFER: u64 = 0x1000_0000;

fn assemble(body: &str, lanes: u32) -> Vec<u8> {
    let [vcc, saved, exec] = if lanes == 32 { ["vcc_lo", "s12", "exec_lo"] } else { ["vcc", "s[12:13]", "exec"] };
    let body =
        body.replace("VCC", vcc).replace("SAVED", saved).replace("EXEC", exec).replace("WAVE", &lanes.to_string());
    let arguments =
        ["-triple=amdgcn-amd-amdhsa", "-mcpu=gfx1100", "-filetype=obj", &format!("-mattr=+wavefrontsize{lanes}")];
    support::tool("llvm-mc-22", &arguments, include_str!("loops/frame.s").replace("BODY", &body).as_bytes()).unwrap()
}

/// Runs one wave, and gives the instructions that it executed.
fn run(machine: &mut Machine, program: &Program, memory: &mut Memory, rounds: u32, checks: Checks) -> u64 {
    let (kernel, mut options) = (&program.kernels()[0], Options::default());
    options.checks = checks;
    let shape = [kernel.target.wave.lanes(), 1, 1];
    let dispatch = Dispatch::new(shape, shape, [&BUFFER.to_le_bytes()[..], &rounds.to_le_bytes()].concat());
    assert_eq!(machine.dispatch(program, kernel, &dispatch, memory, &options, &mut NoHost), Ok(Outcome::Ended));
    machine.steps()
}

/// The median of nine tries, in units of `work`'s result a second.
fn rate(mut work: impl FnMut() -> u64) -> f64 {
    let mut once = || {
        let (start, mut done) = (Instant::now(), 0);
        while start.elapsed().as_millis() < 30 {
            done += work();
        }
        done as f64 / start.elapsed().as_secs_f64()
    };
    let mut rates: [f64; 9] = std::array::from_fn(|_| once());
    rates.sort_by(f64::total_cmp);
    rates[rates.len() / 2]
}

fn long_runs(object: &[u8], simd: Simd, checks: Checks) -> f64 {
    let mut options = StepOptions::default();
    options.simd = simd;
    let (program, mut machine, mut memory) =
        (Program::load_with(object, options).unwrap(), Machine::new(), Memory::strict());
    memory.map(BUFFER, &[1; 512], true);
    rate(|| run(&mut machine, &program, &mut memory, 50_000, checks)) / 1e6
}

fn main() {
    if !support::is_benchmarking() {
        return;
    }
    println!(
        "Millions of wave-instructions a second\n{:<20}{:>10}{:>11}{:>10}",
        "loop", "checks", "no checks", "portable"
    );
    for ((name, body), lanes) in LOOPS.into_iter().flat_map(|named| [(named, 32), (named, 64)]) {
        let object = assemble(body, lanes);
        let settings = [(Simd::detect(), Checks::ALL), (Simd::detect(), Checks::NONE), (Simd::PORTABLE, Checks::ALL)];
        let [checked, unchecked, portable] = settings.map(|(simd, checks)| long_runs(&object, simd, checks));
        println!("{:<20}{checked:>10.0}{unchecked:>11.0}{portable:>10.0}", format!("{name}, wave{lanes}"));
    }

    let object = assemble(&LOOPS[0].1.repeat(58), 32);
    let (program, mut machine, mut memory) = (Program::load(&object).unwrap(), Machine::new(), Memory::first_touch(0));
    let mut short_run = |program: &Program| {
        memory.reset(1);
        run(&mut machine, program, &mut memory, 1, Checks::ALL)
    };
    let length = short_run(&program) as f64;
    let [again, first] = [rate(|| short_run(&program)), rate(|| short_run(&Program::load(&object).unwrap()))]
        .map(|rate| 1e6 * length / rate);
    println!("\nA straight run of {length} instructions: {again:.0} µs, or {first:.0} µs with loading");
}
