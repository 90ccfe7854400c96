//! What the first release stored opens whole. The files in `tests/released/v1` were written by it, and never change.

use crate::{has, lanefuzz, root};
use lanefuzz_harness::{Finding, Summary};
use serde_json::Value;
use std::fs;
use std::path::{Path, PathBuf};

const CAMPAIGN: &str = "fuzz --plant offset-add-clobbers-scc --target gfx900 --stage allocated --json";
const SIGNATURE: &str = "miscompile/prologepilog/scc/save";

fn released(name: &str) -> PathBuf {
    root().join("tests/released/v1").join(name)
}

fn copy(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        let target = to.join(entry.file_name());
        if entry.path().is_dir() {
            copy(&entry.path(), &target);
        } else {
            fs::copy(entry.path(), target).unwrap();
        }
    }
}

fn stored(path: &Path) -> Value {
    serde_json::from_str(&fs::read_to_string(path).unwrap()).unwrap()
}

/// Asserts that `read` has all that `written` has. A folder's path follows the campaign when that is moved.
#[track_caller]
fn assert_has_all(read: &Value, written: &Value) {
    match written {
        Value::Object(fields) => {
            fields.iter().filter(|(key, _)| *key != "path").for_each(|(key, value)| assert_has_all(&read[key], value));
        }
        Value::Array(items) => {
            assert_eq!(read.as_array().unwrap().len(), items.len());
            items.iter().enumerate().for_each(|(index, item)| assert_has_all(&read[index], item));
        }
        _ => assert_eq!(read, written),
    }
}

#[test]
fn no_field_of_a_campaign_or_a_finding_is_lost() {
    let mut folders: Vec<PathBuf> =
        fs::read_dir(released("findings")).unwrap().map(|entry| entry.unwrap().path()).collect();
    for campaign in ["finished", "cut-short"].map(released) {
        let summary = Summary::load(&campaign).unwrap();
        assert_has_all(&serde_json::to_value(&summary).unwrap(), &stored(&campaign.join("campaign.json")));
        folders.extend(summary.findings.into_iter().map(|found| found.path));
    }

    assert_eq!(folders.len(), 4);
    for folder in folders {
        let (finding, _) = Finding::load(&folder).unwrap();
        assert_has_all(&serde_json::to_value(&finding).unwrap(), &stored(&folder.join("finding.json")));
    }
}

#[test]
fn its_findings_fail_for_the_causes_that_it_named() {
    lanefuzz("replay {} {} --expect-findings", &[&released("finished"), &released("cut-short")]).ends(0, &["2 passed"]);
    if has(&["llc-22"]) {
        lanefuzz("replay {} --expect-findings", &[&released("findings")]).ends(0, &["2 passed"]);
    }
}

#[test]
fn a_campaign_that_was_cut_short_is_resumed() {
    let out = tempfile::tempdir().unwrap();
    copy(&released("cut-short"), out.path());
    let resumed =
        lanefuzz(&format!("{CAMPAIGN} --cases 96 --seed 1 --no-reduce --no-corpus --out {{}}"), &[out.path()]);

    let summary = resumed.ends(1, &[]).json();
    let earlier = stored(&released("cut-short/campaign.json"));
    assert!(earlier["cases"] == 80 && summary["cases"] == 96 && summary["unfinished"].is_null(), "{summary}");
    assert_eq!(summary["findings"][0]["first_seconds"], earlier["findings"][0]["first_seconds"]);
}

#[test]
fn its_campaigns_merge_and_its_known_findings_hold() {
    let out = tempfile::tempdir().unwrap();
    let paths = [&released("finished"), &released("known-findings.txt"), out.path()];
    let summary =
        lanefuzz("report {} --known {} --json --out {}", &paths).ends(0, &["carry/address did not turn up"]).json();
    assert!(
        summary["findings"][0]["signature"] == SIGNATURE && summary["findings"][0]["is_known"] == true,
        "{summary}"
    );
}

#[test]
fn its_working_corpus_is_kept_and_mutated() {
    let out = tempfile::tempdir().unwrap();
    let corpus = released("finished/corpus");
    assert_eq!(
        lanefuzz("prune {} --add {} --json", &[&out.path().join("pruned"), &corpus]).ends(0, &[]).json()["before"],
        4
    );

    let line = "fuzz --target gfx900 --stage allocated --cases 8 --json --corpus {} --out {}";
    assert_eq!(lanefuzz(line, &[&corpus, out.path()]).ends(0, &[]).json()["mutants"], 1);
}
