//! Every planted bug must be found by a short campaign that finds nothing without it.

use std::collections::{BTreeMap, BTreeSet};

use lanefuzz_harness::{Campaign, Compiler, Plant};

/// The cases of one campaign. They are few, because tracing a finding to its cause takes longer than making it.
const CASES: u64 = 4;
/// How many campaigns a bug may survive.
const SEEDS: u64 = 100;
/// What the bugs of each kind destroy.
const CAUSES: [(&str, &str); 19] = [
    ("exec-restore", "/lanes/"),
    ("frame-address", "/address/"),
    ("frame-address", "/frame-register/"),
    ("frame-address", "/carry/"),
    ("whole-wave", "/lane"),
    ("whole-wave", "/exec/"),
    ("flags", "/scc/"),
    ("flags", "/vcc/"),
    ("agpr", "/vgpr/missing"),
    ("agpr", "/callee-saved/prologue"),
    ("convention", "/callee-saved/epilogue"),
    ("convention", "-pointer/prologue"),
    ("convention", "/sgpr/branch"),
    ("slots", "/slot/"),
    ("slots", "/vgpr/missing"),
    ("slots", "/sgpr/missing"),
    ("waits", "/wait/"),
    ("waits", "/hazard/"),
    ("dynamic-alloca", "/stack-pointer/alloca"),
];

fn signatures(plant: Option<Plant>, seed: u64) -> Vec<String> {
    let out = tempfile::tempdir().unwrap();
    let mut campaign = Campaign::new(Compiler::Builtin(plant), out.path());
    (campaign.seed, campaign.cases, campaign.time, campaign.jobs, campaign.reduce) =
        (seed, Some(CASES), None, 1, false);
    let summary = campaign.run(&|_, _| ()).unwrap();
    assert_eq!(summary.tally.proofs.contradicted, 0, "code with {plant:?} is proved");
    summary.findings.into_iter().map(|found| found.signature).collect()
}

#[test]
fn every_planted_bug_is_found_and_named_by_its_cause() {
    let (mut seeds, mut kinds) = (BTreeSet::new(), BTreeMap::new());
    for plant in Plant::all() {
        let mut campaigns = (0..SEEDS).map(|seed| (seed, signatures(Some(plant), seed)));
        let (seed, found) =
            campaigns.find(|(_, found)| !found.is_empty()).unwrap_or_else(|| panic!("{plant} is not found"));
        seeds.insert(seed);
        for signature in found {
            assert!(
                CAUSES.iter().any(|(kind, cause)| *kind == plant.kind() && signature.contains(cause)),
                "{plant}: {signature}"
            );
            assert_eq!(*kinds.entry(signature).or_insert(plant.kind()), plant.kind(), "{plant}");
        }
    }
    for seed in seeds {
        assert_eq!(signatures(None, seed), [""; 0], "seed {seed} has a finding with no bug planted");
    }
}

#[test]
fn planted_bugs_have_their_own_names_and_cover_every_kind() {
    assert!(Plant::all().all(|plant| plant.name().parse().ok() == Some(plant)));
    assert!(Plant::all().count() >= 30);
    assert_eq!(Plant::all().map(Plant::kind).collect::<BTreeSet<_>>().len(), 9);
    assert!("no-such-bug".parse::<Plant>().unwrap_err().to_string().contains("list plants"));
}
