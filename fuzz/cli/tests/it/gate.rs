//! A gate fails a patch only for what it broke, and passes nothing that it has not tested.

use crate::campaigns::PLANTED;
use crate::{Ran, command, has, lanefuzz, ran, script};
use serde_json::Value;
use std::fs;
use std::path::Path;
use tempfile::tempdir;

const SMALL: &str = "--target gfx900 --stage generic --no-reduce";
const REPORTS: [&str; 5] = ["index.html", "summary.md", "junit.xml", "findings.sarif", "campaign.json"];

#[track_caller]
fn every_report_says(out: &Path, text: &str) {
    for report in REPORTS {
        assert!(fs::read_to_string(out.join(report)).unwrap().contains(text), "no `{text}` in {report}");
    }
}

fn edit_summary(out: &Path, edit: impl FnOnce(&mut Value)) {
    let mut summary = serde_json::from_str(&fs::read_to_string(out.join("campaign.json")).unwrap()).unwrap();
    edit(&mut summary);
    fs::write(out.join("campaign.json"), summary.to_string()).unwrap();
}

fn gate(patch: &str, options: &str, out: &Path) -> Ran {
    let line = format!("fuzz --llc tests/campaigns/patched-llc --baseline llc-22 {options} --out {{}}");
    ran(command(&line, &[out]).env("PATCH", patch))
}

#[test]
fn a_patch_that_only_moves_an_old_bug_passes() {
    if !has(&["llc-22"]) {
        return;
    }
    let folder = tempdir().unwrap();
    let crashing_on = |case: &str| {
        let body =
            format!("input=$(cat)\n[[ $input == *{case}_* ]] && kill -SEGV $$\nexec llc-22 \"$@\" <<<\"$input\"");
        script(folder.path(), case, &body)
    };
    let paths = [crashing_on("case0"), crashing_on("case1"), folder.path().join("out")];
    let line = format!("fuzz --llc {{}} --baseline {{}} {SMALL} --cases 4 --out {{}}");
    lanefuzz(&line, &[&paths[0], &paths[1], &paths[2]]).ends(0, &["Old causes", "the baseline has it on 1 of"]);
}

#[test]
fn a_baseline_gets_no_flag_that_it_lacks() {
    if has(&["llc-22"]) {
        let folder = tempdir().unwrap();
        let body = "for flag; do [[ $flag =~ ^-(frame|stack|amdgpu|stress|verify|enable|no-|split|greedy) ]] && \
            echo \"llc: Unknown command line argument '$flag'.\" >&2 && failed=1; done\n[[ $failed ]] && exit 1\nexec llc-22 \"$@\"";
        let paths = [script(folder.path(), "old", body), folder.path().join("out")];
        let line = "fuzz --llc llc-22 --baseline {} --stage generic --no-reduce --cases 12 --out {}";
        lanefuzz(line, &[&paths[0], &paths[1]]).ends(0, &["12 random programs"]);
    }
}

#[test]
fn a_fault_fails_the_patch_and_the_reports_say_how_sure_that_is() {
    if has(&["llc-22", "llvm-mc-22"]) {
        let out = tempdir().unwrap();
        gate("wrong-lane", &format!("{SMALL} --cases 24"), out.path()).ends(1, &[" regression: "]);
        let finding = fs::read_dir(out.path().join("findings")).unwrap().next().unwrap().unwrap().path();
        assert!(fs::read_to_string(finding.join("issue.md")).unwrap().contains("baseline"));
    }
}

#[test]
fn a_decline_or_a_crash_is_a_regression_and_a_useless_baseline_is_no_pass() {
    if !has(&["llc-22"]) {
        return;
    }
    let folder = tempdir().unwrap();
    let failing = |how: &str| {
        let body = format!("input=$(cat)\n[[ $input == *case* ]] && {{ {how}; }}\nexec llc-22 \"$@\" <<<\"$input\"");
        script(folder.path(), "llc", &body)
    };
    let out = |name: &str| folder.path().join(name);
    let declines = "echo 'error: <unknown>:0:0: unsupported thing' >&2; exit 1";

    let line = format!("fuzz --llc {{}} --baseline llc-22 {SMALL} --cases 2 --out {{}}");
    lanefuzz(&line, &[&failing(declines), &out("declines")]).ends(1, &["decline/"]);
    lanefuzz(&line, &[&failing("kill -SEGV $$"), &out("crashes")]).ends(1, &["crash/"]);

    let line = format!("fuzz --llc llc-22 --baseline {{}} {SMALL} --cases 2 --out {{}}");
    lanefuzz(&line, &[&failing(declines), &out("useless")]).ends(3, &[]);
    every_report_says(&out("useless"), "the baseline did not compile 2 of 2");
}

#[test]
fn a_failure_that_does_not_come_again_shows_as_our_bug() {
    if !has(&["llc-22"]) {
        return;
    }
    let folder = tempdir().unwrap();
    let once = "input=$(cat)\n[[ $input == *case* ]] && mkdir \"$0.crashed\" 2>/dev/null && kill -SEGV $$\n\
                exec llc-22 \"$@\" <<<\"$input\"";
    let (llc, out) = (script(folder.path(), "llc", once), folder.path().join("out"));
    let ran = lanefuzz(&format!("fuzz --llc {{}} {SMALL} --cases 1 --out {{}}"), &[&llc, &out]);
    ran.ends(3, &["BUG IN LANEFUZZ"]);
    assert!(out.join("unrepeated/case0.ll").is_file());
}

#[test]
fn a_merge_with_a_shard_missing_cut_short_or_of_other_options_is_inconclusive() {
    let folder = tempdir().unwrap();
    let shard = |options: &str, name: &str| {
        let out = folder.path().join(name);
        lanefuzz(&format!("fuzz --cases 32 {options} --out {{}}"), &[&out]).ends(0, &[]);
        out
    };
    let (one, two, other) = (shard("--shard 1/2", "1"), shard("--shard 2/2", "2"), shard("--shard 2/2 --seed 5", "3"));
    let merged = folder.path().join("merged");

    lanefuzz("report {} {} --out {}", &[&one, &two, &merged]).ends(0, &[]);
    lanefuzz("report {} --out {}", &[&one, &merged]).ends(3, &[]);
    every_report_says(&merged, "1 of 2 shards are missing: 2");
    lanefuzz("report {} {} --out {}", &[&one, &other, &merged]).ends(3, &["different options"]);

    edit_summary(&two, |summary| summary["parts"][0]["is_finished"] = false.into());
    lanefuzz("report {} {} --out {}", &[&one, &two, &merged]).ends(3, &["shard 2/2 was cut short"]);
}

#[test]
fn mostly_inconclusive_runs_or_untraced_failures_are_no_pass() {
    let folder = tempdir().unwrap();
    let (out, merged) = (folder.path().join("out"), folder.path().join("merged"));
    lanefuzz(&format!("{PLANTED} --stage generic --cases 4 --out {{}}"), &[&out]).ends(1, &[]);
    let report = || lanefuzz("report {} --known {} --out {}", &[&out, &out, &merged]);
    report().ends(0, &[]);

    edit_summary(&out, |summary| summary["untraced"] = 1.into());
    report().ends(3, &["were not traced"]);
    edit_summary(&out, |summary| {
        summary["untraced"] = 0.into();
        summary["inconclusive"] = (summary["runs"].as_u64().unwrap() - 1).into();
    });
    report().ends(3, &["most runs were inconclusive"]);
}

#[test]
fn a_short_campaign_covers_all_that_was_asked_for_and_says_so() {
    if !has(&["llc-22"]) {
        return;
    }
    let out = tempdir().unwrap();
    let line = "fuzz --llc llc-22 --target gfx900,gfx942,gfx1100 --cases 18 --no-reduce --json --out {}";
    let summary = lanefuzz(line, &[out.path()]).json();
    for counts in ["targets", "stages"].map(|key| summary[key].as_object().unwrap().clone()) {
        assert_eq!(counts.values().collect::<Vec<_>>(), [6, 6, 6], "{counts:?}");
    }
    every_report_says(out.path(), "--cases 18");
    every_report_says(out.path(), summary["parts"][0]["date"].as_str().unwrap());
    assert!(fs::read_to_string(out.path().join("summary.md")).unwrap().contains("gfx942 (6)"));
}
