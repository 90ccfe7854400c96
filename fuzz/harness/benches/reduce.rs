//! The size and the time of a reduction, for the first program that shows each planted bug.

use lanefuzz_harness::{Campaign, Compiler, Finding, Plant, Reducer, Source};
use std::time::Instant;

fn first_finding(compiler: &Compiler) -> (Finding, Source) {
    let finding = |seed| {
        let out = tempfile::tempdir().expect("a temporary folder");
        let mut campaign = Campaign::new(compiler.clone(), out.path());
        (campaign.seed, campaign.cases, campaign.jobs, campaign.reduce) = (seed, Some(1), 1, false);
        let summary = campaign.run(&|_, _| ()).expect("the campaign runs");
        summary.findings.first().map(|found| Finding::load(&found.path).expect("the finding is saved"))
    };
    (0..10_000).find_map(finding).expect("every planted bug is found")
}

/// The median and the largest.
fn summary(mut values: Vec<f64>) -> (f64, f64) {
    values.sort_by(f64::total_cmp);
    (f64::midpoint(values[(values.len() - 1) / 2], values[values.len() / 2]), values[values.len() - 1])
}

fn main() {
    // `cargo test --all-targets` runs this too, without the flag, and should not wait for it.
    let count = if std::env::args().any(|argument| argument == "--bench") { usize::MAX } else { 1 };
    let (mut originals, mut sizes, mut times) = (Vec::new(), Vec::new(), Vec::new());
    println!("{:<32}  instructions  reduced  seconds", "bug");
    for plant in Plant::all().take(count) {
        let compiler = Compiler::Builtin(Some(plant));
        let ((finding, source), started) = (first_finding(&compiler), Instant::now());
        let (_, reduced) = Reducer::new(&compiler).reduce(finding, &source).expect("the finding fails again");
        let seconds = started.elapsed().as_secs_f64();
        println!("{plant:<32}  {:>12}  {:>7}  {seconds:>7.2}", source.instructions(), reduced.instructions());
        originals.push(source.instructions() as f64);
        sizes.push(reduced.instructions() as f64);
        times.push(seconds);
    }
    let [original, size, time] = [originals, sizes, times].map(summary);
    println!("{:<32}  {:>12}  {:>7}  {:>7.2}", "median", original.0, size.0, time.0);
    println!("{:<32}  {:>12}  {:>7}  {:>7.2}", "largest", original.1, size.1, time.1);
}
