//! The speed of the built-in loop: generate, interpret, compile, simulate and compare, with every check on.

use lanefuzz_harness::{Campaign, Compiler};
use std::time::Duration;

fn main() {
    // `cargo test --all-targets` runs this too, without the flag, and should not wait for it.
    let seconds = if std::env::args().any(|argument| argument == "--bench") { 10.0 } else { 0.2 };
    println!("threads  runs/s  MIR instructions/s  simulated wave-instructions/s  instructions a program");
    for jobs in [1, 2] {
        let out = tempfile::tempdir().expect("a temporary folder");
        let mut campaign = Campaign::new(Compiler::Builtin(None), out.path());
        (campaign.time, campaign.jobs, campaign.reduce) = (Some(Duration::from_secs_f64(seconds)), jobs, false);
        let summary = campaign.run(&|_, _| ()).expect("the campaign runs");
        let (tally, rate) = (&summary.tally, |count: u64| count as f64 / summary.seconds);
        let size = tally.instructions / tally.runs.max(1);
        println!(
            "{jobs:>7}  {:>6.0}  {:>18.0}  {:>29.0}  {size:>22}",
            rate(tally.runs),
            rate(tally.instructions),
            rate(tally.simulated)
        );
    }
}
