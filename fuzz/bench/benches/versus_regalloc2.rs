//! Sets the built-in campaign loop beside regalloc2's fuzzing loop: `cargo bench -p lanefuzz-bench`.
//!
//! The loops have the same memory allocator, and take turns so that a change in the machine's speed meets them all.
//! `docs/figures.md` says how instructions are counted.

use lanefuzz_bench::{Work, regalloc2_turn};
use lanefuzz_harness::{Campaign, Compiler};
use lanefuzz_mir::Stage;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const ROUNDS: u64 = 5;
const CASES: u64 = 200;
/// A campaign allocates each program this often, and lowers the frame of each allocation in several ways.
const ALLOCATIONS: u64 = 8;
const FRAMES: u64 = 3;

/// One campaign with every check on, of programs that all need allocation: its conclusive runs and their instructions.
fn campaign_turn(seed: u64, jobs: usize) -> (u64, u64) {
    let out = tempfile::tempdir().expect("a temporary folder");
    let mut campaign = Campaign::new(Compiler::Builtin(None), out.path());
    // A working corpus is written mostly in a campaign's first seconds, which are all that a turn has.
    (campaign.seed, campaign.cases, campaign.jobs, campaign.keeps_corpus) = (seed, Some(CASES), jobs, false);
    campaign.stages = vec![Stage::Generic, Stage::Selected];
    let tally = campaign.run(&|_, _| ()).expect("the campaign runs").tally;
    assert_eq!(tally.failed, 0, "seed {seed} has a finding");
    assert_eq!(tally.runs, CASES * ALLOCATIONS * FRAMES, "a campaign's tree of strategies has another shape");
    // The tally has no sizes for the few inconclusive runs, so they are taken off at the mean.
    let conclusive = tally.runs - tally.inconclusive;
    (conclusive, tally.instructions * conclusive / tally.runs)
}

fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values: Vec<f64> = values.collect();
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

fn main() {
    let round = |seed| {
        [Work::of(|| regalloc2_turn(seed)), Work::of(|| campaign_turn(seed, 1)), Work::of(|| campaign_turn(seed, 2))]
    };
    let rounds: Vec<[Work; 3]> = (0..ROUNDS).map(round).collect();
    let rate = |work: Work| work.instructions / work.processor;

    println!("| Loop | Instructions a program | Instructions a second | To regalloc2 |\n|---|---|---|---|");
    let rows = [("regalloc2", 0, 1), ("lanefuzz, by allocations", 1, FRAMES), ("lanefuzz, by runs", 1, 1)];
    for (name, turn, runs_a_count) in rows {
        let counted = |round: &[Work; 3]| rate(round[turn]) / runs_a_count as f64;
        let size = median(rounds.iter().map(|round| round[turn].instructions / round[turn].runs));
        let ratio = median(rounds.iter().map(|round| counted(round) / rate(round[0])));
        println!("| {name} | {size:.0} | {:.0} | {ratio:.2} |", median(rounds.iter().map(counted)));
    }
    let scaling = median(rounds.iter().map(|[_, one, two]| one.clock / two.clock));
    println!("\nBy the clock, two threads are {scaling:.2} times one.");
}
