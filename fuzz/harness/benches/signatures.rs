//! How many signatures each planted bug yields in a campaign, and whether bugs of different kinds share any.
//!
//! A number among the arguments is the cases of each campaign, and a second one is its threads.

use lanefuzz_harness::{Campaign, Compiler, Plant};
use std::collections::{BTreeMap, BTreeSet};

const CASES: u64 = 2000;

fn main() {
    // `cargo test --all-targets` runs this too, without the flag, and should not wait for it.
    let is_measured = std::env::args().any(|argument| argument == "--bench");
    let mut numbers = std::env::args().filter_map(|argument| argument.parse::<u64>().ok());
    let (cases, jobs) = (numbers.next().unwrap_or(CASES), numbers.next().unwrap_or(0));
    let (mut kinds, mut counts) = (BTreeMap::<String, BTreeSet<&str>>::new(), BTreeMap::<usize, usize>::new());
    for plant in Plant::all().take(if is_measured { usize::MAX } else { 1 }) {
        let out = tempfile::tempdir().expect("a temporary folder");
        let mut campaign = Campaign::new(Compiler::Builtin(Some(plant)), out.path());
        campaign.cases = Some(if is_measured { cases } else { 8 });
        campaign.time = None;
        campaign.jobs = jobs as usize;
        campaign.reduce = false;
        let summary = campaign.run(&|_, _| ()).expect("the campaign runs");
        println!(
            "{plant} ({}): {} cases, {} failures not traced",
            plant.kind(),
            summary.tally.cases,
            summary.tally.untraced
        );
        for found in &summary.findings {
            println!("{:>8}  {}", found.count, found.signature);
            kinds.entry(found.signature.clone()).or_default().insert(plant.kind());
        }
        *counts.entry(summary.findings.len()).or_default() += 1;
    }
    println!("\nsignatures  bugs");
    counts.iter().for_each(|(signatures, bugs)| println!("{signatures:>10}  {bugs:>4}"));
    kinds.retain(|_, kinds| kinds.len() > 1);
    println!("signatures that bugs of different kinds share: {}", kinds.len());
    kinds.iter().for_each(|(signature, kinds)| println!("  {signature}: {kinds:?}"));
}
