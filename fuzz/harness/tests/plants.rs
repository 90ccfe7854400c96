//! Every planted bug must be found by a short campaign that finds nothing without it.

use std::collections::BTreeSet;

use lanefuzz_harness::{Campaign, Compiler, Plant};

/// The cases of one campaign. They are few, because tracing a finding to its cause takes longer than making it.
const CASES: u64 = 4;
/// How many campaigns a bug may survive.
const SEEDS: u64 = 100;

fn finds(plant: Option<Plant>, seed: u64) -> bool {
    let out = tempfile::tempdir().unwrap();
    let mut campaign = Campaign::new(Compiler::Builtin(plant), out.path());
    (campaign.seed, campaign.cases, campaign.time, campaign.jobs, campaign.reduce) =
        (seed, Some(CASES), None, 1, false);
    !campaign.run(&|_, _| ()).unwrap().findings.is_empty()
}

#[test]
fn every_planted_bug_is_found() {
    let first_seed =
        |plant| (0..SEEDS).find(|&seed| finds(Some(plant), seed)).unwrap_or_else(|| panic!("{plant} is not found"));
    for seed in Plant::all().map(first_seed).collect::<BTreeSet<u64>>() {
        assert!(!finds(None, seed), "seed {seed} has a finding with no bug planted");
    }
}

#[test]
fn planted_bugs_have_their_own_names_and_cover_every_kind() {
    assert!(Plant::all().all(|plant| plant.name().parse().ok() == Some(plant)));
    assert!(Plant::all().count() >= 30);
    assert_eq!(Plant::all().map(Plant::kind).collect::<BTreeSet<_>>().len(), 9);
    assert!("no-such-bug".parse::<Plant>().unwrap_err().to_string().contains("list plants"));
}
