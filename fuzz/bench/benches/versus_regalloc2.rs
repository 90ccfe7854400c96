//! Sets the built-in campaign loop beside regalloc2's fuzzing loop: `cargo bench -p lanefuzz-bench`.
//!
//! The loops have the same compiler settings, and take turns so that a change in the machine's speed meets them all.
//! regalloc2 runs twice: as it comes, in a process of its own, and here with the memory allocator of `lanefuzz`.
//! `docs/figures.md` says how instructions are counted.

use lanefuzz_bench::{Work, regalloc2_turn};
use lanefuzz_harness::{Campaign, Compiler};
use std::process::Command;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const ROUNDS: u64 = 3;
const CASES: u64 = 320;

/// The conclusive runs of one campaign with every check on, and their instructions.
fn campaign_turn(seed: u64, jobs: usize) -> (u64, u64) {
    let out = tempfile::tempdir().expect("a temporary folder");
    let mut campaign = Campaign::new(Compiler::Builtin(None), out.path());
    // A working corpus is written mostly in a campaign's first seconds, which are all that a turn has.
    (campaign.seed, campaign.cases, campaign.jobs, campaign.keeps_corpus) = (seed, Some(CASES), jobs, false);
    let tally = campaign.run(&|_, _| ()).expect("the campaign runs").tally;
    assert_eq!(tally.failed, 0, "seed {seed} has a finding");
    // The tally has no sizes for the few inconclusive runs, so they are taken off at the mean.
    let conclusive = tally.runs - tally.inconclusive;
    (conclusive, tally.instructions * conclusive / tally.runs)
}

fn regalloc2_as_it_comes(seed: u64) -> Work {
    let child = Command::new(env!("CARGO_BIN_EXE_lanefuzz-bench")).arg(seed.to_string()).output().expect("it starts");
    let figures: Vec<f64> = String::from_utf8_lossy(&child.stdout).split_whitespace().flat_map(str::parse).collect();
    let [runs, instructions, processor, clock] = figures[..] else {
        panic!("{}", String::from_utf8_lossy(&child.stderr))
    };
    Work { runs, instructions, processor, clock }
}

fn main() {
    let [mut peer, mut helped, mut one, mut two] = [Work::default(); 4];
    for seed in 0..ROUNDS {
        peer.add(regalloc2_as_it_comes(seed));
        one.add(Work::of(|| campaign_turn(seed, 1)));
        helped.add(Work::of(|| regalloc2_turn(seed)));
        two.add(Work::of(|| campaign_turn(seed, 2)));
    }
    let by_processor = |work: Work| work.instructions / work.processor;
    let by_clock = |work: Work| work.instructions / work.clock;
    println!(
        "| Loop | Instructions a program | Instructions a second of processor time | of clock time |\n|---|---|---|---|"
    );
    let names = ["regalloc2", "regalloc2 with mimalloc", "lanefuzz, one thread", "lanefuzz, two threads"];
    for (name, work) in names.into_iter().zip([peer, helped, one, two]) {
        println!(
            "| {name} | {:.0} | {:.0} | {:.0} |",
            work.instructions / work.runs,
            by_processor(work),
            by_clock(work)
        );
    }
    let [plain, with_mimalloc] = [peer, helped].map(|peer| by_processor(one) / by_processor(peer));
    println!(
        "\nBy processor time, one thread is {plain:.2} times regalloc2, and {with_mimalloc:.2} times it with mimalloc."
    );
    println!("By the clock, two threads are {:.2} times one.", by_clock(two) / by_clock(one));
}
