//! What is in a campaign's folder only ever gets better.

use crate::lanefuzz;
use std::fs;
use std::path::{Path, PathBuf};
use tempfile::tempdir;

const CAMPAIGN: &str = "fuzz --plant callee-saved-vgpr-lost --stage generic --json --cases 12 --out {}";

fn first_finding(out: &Path) -> PathBuf {
    lanefuzz(CAMPAIGN, &[out]).ends(1, &[]).json()["findings"][0]["path"].as_str().unwrap().into()
}

#[test]
fn a_second_campaign_keeps_the_reduced_program_the_original_and_the_user_s_edits() {
    let out = tempdir().unwrap();
    let finding = first_finding(out.path());
    fs::write(finding.join("issue.md"), "my own words").unwrap();
    let files = || ["repro.mir", "original.mir", "issue.md"].map(|name| fs::read(finding.join(name)).unwrap());
    let before = files();

    lanefuzz(&format!("{CAMPAIGN} --seed 9 --no-reduce"), &[out.path()]).ends(1, &[]);
    assert!(files() == before);

    let name = finding.file_name().unwrap().to_str().unwrap();
    lanefuzz("fuzz --cases 2 --out {}", &[out.path()]).ends(0, &["Earlier findings", name]);
    assert!(files() == before);
    assert!(fs::read_to_string(out.path().join("index.html")).unwrap().contains(name));
}

#[test]
fn a_damaged_finding_is_skipped_with_a_warning_and_is_no_pass() {
    let folder = tempdir().unwrap();
    let (out, merged) = (folder.path().join("out"), folder.path().join("merged"));
    first_finding(&out);
    for finding in fs::read_dir(out.join("findings")).unwrap() {
        fs::write(finding.unwrap().path().join("finding.json"), "{").unwrap();
    }
    lanefuzz("report {} --out {}", &[&out, &merged]).ends(3, &["warning: ", "damaged or gone"]);
    lanefuzz("replay {}", &[&out]).ends(3, &["skipped"]);

    fs::remove_dir_all(out.join("findings")).unwrap();
    lanefuzz("report {} --out {}", &[&out, &merged]).ends(3, &["damaged or gone"]);
}

#[test]
fn a_damaged_corpus_entry_is_skipped_with_a_warning() {
    let folder = tempdir().unwrap();
    let (first, second) = (folder.path().join("first"), folder.path().join("second"));
    lanefuzz("fuzz --cases 4 --out {}", &[&first]).ends(0, &[]);
    let entry = fs::read_dir(first.join("corpus")).unwrap().next().unwrap().unwrap();
    fs::write(entry.path(), "{").unwrap();

    let words = ["warning: ", entry.file_name().to_str().unwrap()].map(str::to_owned);
    lanefuzz("fuzz --cases 4 --corpus {} --out {}", &[&first, &second]).ends(0, &[&words[0], &words[1]]);
}
