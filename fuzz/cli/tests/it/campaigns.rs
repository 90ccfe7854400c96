//! `fuzz`, `report`, `replay` and `reduce`, on the built-in backend.

use crate::lanefuzz;
use lanefuzz_generate::{Config, choices_of_seed};
use lanefuzz_mir::Stage;
use serde_json::Value;
use std::fs;
use std::path::Path;

pub(crate) const PLANTED: &str = "fuzz --plant frame-pointer-lost --no-reduce --json";

/// All of a summary that must not depend on threads, shards or interruptions, with the program of each finding.
pub(crate) fn outcome(summary: &Value) -> Value {
    let finding = |found: &Value| {
        let program = fs::read_to_string(Path::new(found["path"].as_str().unwrap()).join("repro.mir")).unwrap();
        ["signature", "count", "case"]
            .map(|key| found[key].clone())
            .into_iter()
            .chain([program.into()])
            .collect::<Value>()
    };
    let findings = summary["findings"].as_array().unwrap().iter().map(finding).collect();
    let counts = ["cases", "mutants", "runs", "simulated", "reasons", "paths", "costs"].map(|key| summary[key].clone());
    counts.into_iter().chain([findings]).collect()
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
fn threads_and_shards_change_no_finding_even_with_a_corpus() {
    let folder = tempfile::tempdir().unwrap();
    let at = |name: &str| folder.path().join(name);
    lanefuzz("fuzz --cases 4 --out {}", &[&at("earlier")]).ends(0, &[]);
    let run = |options: &str, name: &str| {
        lanefuzz(&format!("{PLANTED} --cases 40 {options} --corpus {{}} --out {{}}"), &[&at("earlier"), &at(name)])
    };
    let whole = run("--jobs 1", "one").ends(1, &[]).json();
    assert_eq!(whole["mutants"], 5);
    assert_eq!(outcome(&run("--jobs 2", "two").json()), outcome(&whole));
    let shards = ["1", "2", "3", "4"];
    shards.iter().for_each(|shard| drop(run(&format!("--shard {shard}/4"), shard)));
    let [a, b, c, d] = shards.map(at);
    let merged = lanefuzz("report {} {} {} {} {} --json --out {}", &[&a, &b, &c, &d, &a, &at("merged")]);
    assert_eq!(outcome(&merged.ends(1, &[]).json()), outcome(&whole));
}

#[test]
fn the_working_corpus_keeps_text_and_is_pruned_without_losing_a_path() {
    let folder = tempfile::tempdir().unwrap();
    let (out, pruned) = (folder.path().join("out"), folder.path().join("pruned"));
    lanefuzz("fuzz --cases 48 --target gfx900 --jobs 1 --out {}", &[&out]).ends(0, &[]);
    let first = lanefuzz("prune {} --add {} --json", &[&pruned, &out]).ends(0, &[]).json();
    let count = |folder: &Path| fs::read_dir(folder).unwrap().count();
    assert_eq!((&first["before"], &first["after"]), (&count(&out.join("corpus")).into(), &count(&pruned).into()));
    assert!(count(&pruned) < count(&out.join("corpus")) && count(&out.join("corpus")) < 48, "{first}");
    assert_eq!(lanefuzz("prune {} --json", &[&pruned]).json()["reached"], first["reached"]);
    assert_eq!(lanefuzz("prune {} --json", &[&out]).json()["after"], count(&out.join("corpus")));

    let file = fs::read_dir(&pruned).unwrap().next().unwrap().unwrap().path();
    let mut entry: Value = serde_json::from_str(&fs::read_to_string(&file).unwrap()).unwrap();
    let program = folder.path().join("kept.mir");
    fs::write(&program, entry["text"].as_str().unwrap()).unwrap();
    lanefuzz("compile {} --target gfx900", &[&program]).ends(0, &["main:"]);
    entry["format"] = 2.into();
    fs::write(&file, entry.to_string()).unwrap();
    lanefuzz("prune {}", &[&pruned]).ends(2, &["needs a later lanefuzz"]);
    lanefuzz("fuzz --corpus corpus --out {}", &[&out]).ends(2, &["not a working corpus"]);
}

#[test]
fn a_crash_of_libfuzzer_becomes_an_ordinary_finding() {
    let folder = tempfile::tempdir().unwrap();
    let (artifacts, out) = (folder.path().join("artifacts"), folder.path().join("out"));
    fs::create_dir(&artifacts).unwrap();
    for seed in 0..4 {
        let config = Config::new("gfx900".parse().unwrap(), Stage::Generic);
        fs::write(artifacts.join(format!("crash-{seed}")), choices_of_seed(seed, &config)).unwrap();
    }
    lanefuzz("convert {} --out {}", &[&artifacts, &out]).ends(0, &["4 random programs", "No findings"]);
    lanefuzz("convert {} --plant callee-saved-vgpr-lost --no-reduce --out {}", &[&artifacts, &out]).ends(1, &[]);
    fs::remove_dir_all(&artifacts).unwrap();
    lanefuzz("replay {} --expect-findings", &[&out]).ends(0, &["reproduces"]);
}

#[test]
fn a_finding_is_reduced_replays_and_can_be_made_known() {
    let folder = tempfile::Builder::new().prefix("it's \"a\" path ").tempdir().unwrap();
    let campaign = "fuzz --plant callee-saved-vgpr-lost --stage generic --json --cases 12 --out {}";
    let summary = lanefuzz(campaign, &[folder.path()]).ends(1, &[]).json();
    let findings = summary["findings"].as_array().unwrap();
    let finding = Path::new(findings[0]["path"].as_str().unwrap());
    let lines = |name| fs::read_to_string(finding.join(name)).unwrap().lines().count();
    assert!(lines("repro.mir") * 2 < lines("original.mir"));
    lanefuzz("replay {}", &[finding]).ends(1, &["reproduces", "guilty pass"]);
    lanefuzz("replay {} --expect-findings", &[folder.path()]).ends(0, &[]);
    lanefuzz("replay {}", &[&finding.join("repro.mir")]).ends(1, &["FAILS with"]);
    lanefuzz("interesting {} {}", &[finding, &finding.join("repro.mir")]).ends(0, &[]);
    lanefuzz("interesting {} README.md", &[finding]).ends(1, &[]);

    let known = folder.path().join("known.txt");
    let listed: String =
        findings.iter().map(|found| format!("{}  # a reason\r\n", found["signature"].as_str().unwrap())).collect();
    fs::write(&known, format!("\u{feff}{listed}crash/fixed-since\r\n")).unwrap();
    let report = lanefuzz("report {} --known {} --out {}", &[folder.path(), &known, &folder.path().join("merged")]);
    report.ends(0, &["crash/fixed-since did not turn up"]);

    let (signature, later) = (findings[0]["signature"].as_str().unwrap(), folder.path().join("later"));
    fs::write(&known, format!("{signature}\t{}\n", finding.strip_prefix(folder.path()).unwrap().display())).unwrap();
    lanefuzz("fuzz --cases 1 --known {} --out {}", &[&known, &later]).ends(0, &["no longer reproduces"]);
    let unfixed = "fuzz --plant callee-saved-vgpr-lost --cases 0 --known {} --out {}";
    lanefuzz(unfixed, &[folder.path(), &later]).ends(3, &["still reproduces"]);
    fs::write(&known, "# a comment\ntwo words\n").unwrap();
    lanefuzz("fuzz --known {} --out {}", &[&known, &later]).ends(2, &["known.txt:2: expected one signature"]);
}

#[test]
#[cfg(target_os = "linux")]
fn a_campaign_runs_in_a_folder_whose_name_is_not_utf8() {
    let folder = tempfile::tempdir().unwrap();
    let out = folder.path().join(<std::ffi::OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(b"caf\xe9"));
    lanefuzz(&format!("{PLANTED} --stage generic --cases 2 --out {{}}"), &[&out]).ends(1, &["caf\u{fffd}"]);
    lanefuzz("report {} --out {}", &[&out, &folder.path().join("merged")]).ends(1, &["guilty pass"]);
}

#[test]
fn the_libfuzzer_target_takes_any_bytes() {
    for bytes in [&b""[..], b"lanefuzz", &[0xa7; 3000]] {
        assert_eq!(lanefuzz_harness::fuzz_one(bytes), Ok(()));
    }
}
