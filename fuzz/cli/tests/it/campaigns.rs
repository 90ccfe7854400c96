//! `fuzz`, `report`, `replay` and `reduce`, on the built-in backend.

use crate::{command, lanefuzz};
use serde_json::Value;
use std::fs;
use std::path::Path;
use std::process::Stdio;
use std::time::Duration;

const PLANTED: &str = "fuzz --plant callee-saved-vgpr-lost --no-reduce --json --cases 32";

/// All of a summary that must not depend on threads, shards or interruptions.
fn outcome(summary: &Value) -> Value {
    let finding = |found: &Value| Value::from_iter(["signature", "count", "case"].map(|key| found[key].clone()));
    let findings = summary["findings"].as_array().unwrap().iter().map(finding).collect();
    Value::from_iter([summary["cases"].clone(), summary["runs"].clone(), summary["paths"].clone(), findings])
}

#[test]
fn a_clean_campaign_executes_spills_and_calls_under_partial_exec() {
    let out = tempfile::tempdir().unwrap();
    let summary = lanefuzz("fuzz --cases 40 --json --out {}", &[out.path()]).ends(0, &[]).json();
    assert_eq!((&summary["cases"], &summary["findings"]), (&40.into(), &Value::Array(Vec::new())));
    assert!(summary["inconclusive"].as_u64().unwrap() * 20 < summary["runs"].as_u64().unwrap());
    for path in ["sgpr-to-lane", "sgpr-to-memory", "mubuf-spill", "flat-spill", "call"] {
        let processors = summary["paths"].as_object().unwrap();
        assert!(processors.values().any(|paths| paths[path]["partial"].as_u64() > Some(0)), "{path}");
    }
    lanefuzz("fuzz --cases 0 --out {}", &[out.path()]).ends(3, &["Nothing was compared"]);
}

#[test]
fn threads_shards_and_kills_change_no_finding() {
    let folder = tempfile::tempdir().unwrap();
    let at = |name: &str| folder.path().join(name);
    let run = |options: &str, name: &str| lanefuzz(&format!("{PLANTED} {options} --out {{}}"), &[&at(name)]);
    let whole = outcome(&run("--jobs 1", "one").ends(1, &[]).json());
    assert_eq!(outcome(&run("--jobs 2", "two").json()), whole);
    for (shard, name) in [("1/3", "a"), ("2/3", "b"), ("3/3", "c")] {
        run(&format!("--shard {shard}"), name);
    }
    let merged = lanefuzz("report {} {} {} --json --out {}", &[&at("a"), &at("b"), &at("c"), &at("merged")]);
    assert_eq!(outcome(&merged.ends(1, &[]).json()), whole);
    for milliseconds in [60, 250, 400] {
        let mut child =
            command(&format!("{PLANTED} --out {{}}"), &[&at("killed")]).stdout(Stdio::null()).spawn().unwrap();
        std::thread::sleep(Duration::from_millis(milliseconds));
        child.kill().and_then(|()| child.wait()).unwrap();
    }
    assert_eq!(outcome(&run("--jobs 2", "killed").json()), whole);
}

#[test]
fn a_finding_is_reduced_replays_and_can_be_made_known() {
    let folder = tempfile::Builder::new().prefix("it's \"a\" path ").tempdir().unwrap();
    let campaign = "fuzz --plant callee-saved-vgpr-lost --stage generic --json --cases 2 --out {}";
    let summary = lanefuzz(campaign, &[folder.path()]).ends(1, &[]).json();
    let findings = summary["findings"].as_array().unwrap();
    let finding = Path::new(findings[0]["path"].as_str().unwrap());
    let lines = |name| fs::read_to_string(finding.join(name)).unwrap().lines().count();
    assert!(lines("repro.mir") * 2 < lines("original.mir"));
    lanefuzz("replay {}", &[finding]).ends(1, &["reproduces", "guilty pass"]);
    lanefuzz("replay {} --expect-findings", &[folder.path()]).ends(0, &[]);
    lanefuzz("interesting {} {}", &[finding, &finding.join("original.mir")]).ends(0, &[]);
    lanefuzz("interesting {} README.md", &[finding]).ends(1, &[]);

    let known = folder.path().join("known.txt");
    let listed: String =
        findings.iter().map(|found| format!("{}  # a reason\r\n", found["signature"].as_str().unwrap())).collect();
    fs::write(&known, format!("\u{feff}{listed}crash/fixed-since\r\n")).unwrap();
    let report = lanefuzz("report {} --known {} --out {}", &[folder.path(), &known, &folder.path().join("merged")]);
    report.ends(0, &["crash/fixed-since did not turn up"]);
}

#[test]
fn a_function_named_script_stays_text_in_every_report() {
    let folder = tempfile::tempdir().unwrap();
    let summary =
        lanefuzz("fuzz --plant callee-saved-vgpr-lost --no-reduce --json --cases 8 --out {}", &[folder.path()]).json();
    let finding = Path::new(summary["findings"][0]["path"].as_str().unwrap());
    for name in ["finding.json", "repro.mir"] {
        fs::write(finding.join(name), fs::read_to_string(finding.join(name)).unwrap().replace("main", "<script>"))
            .unwrap();
    }
    lanefuzz("report {} --out {}", &[folder.path(), folder.path()]).ends(1, &[]);
    let read = |name| fs::read_to_string(folder.path().join(name)).unwrap();
    for page in [read("index.html"), read("junit.xml")] {
        assert!(page.contains("&lt;script&gt;") && !page.contains("<script>"));
    }
    assert!(read("summary.md").lines().filter(|line| line.contains("<script>")).all(|line| line.starts_with("    ")));
    let sarif: Value = serde_json::from_str(&read("findings.sarif")).unwrap();
    assert!(sarif["runs"][0]["results"][0]["message"]["text"].as_str().unwrap().contains("@<script>"));
}

#[test]
fn the_libfuzzer_target_takes_any_bytes() {
    for bytes in [&b""[..], b"lanefuzz", &[0xa7; 3000]] {
        assert_eq!(lanefuzz_harness::fuzz_one(bytes), Ok(()));
    }
}
