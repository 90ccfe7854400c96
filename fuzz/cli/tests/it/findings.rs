//! What a finding's folder holds, and that the commands in it run.

use crate::{lanefuzz, root};
use lanefuzz_harness::{CheckOptions, Compiler, Finding, Language, Llc, Source, check};
use lanefuzz_testing::has;
use std::fs;
use std::path::Path;
use std::process::Command;

/// Runs the `RUN` line of `file` in a shell, as lit would, and says whether it passed.
pub(crate) fn passes_its_run_line(file: &Path) -> bool {
    let text = fs::read_to_string(file).unwrap();
    let (_, line) = text.lines().find_map(|line| line.split_once(" RUN: ")).unwrap();
    let tools = r#"llc() { llc-22 "$@"; }; FileCheck() { FileCheck-22 "$@"; }; lanefuzz() { "$LANEFUZZ" "$@"; }"#;
    let script = format!("set -o pipefail; {tools}; {}", line.replace("%s", "\"$0\"").replace("%t", "\"$0.tmp\""));
    let mut shell = Command::new("bash");
    let output =
        shell.arg("-c").arg(script).arg(file).env("LANEFUZZ", env!("CARGO_BIN_EXE_lanefuzz")).output().unwrap();
    assert!(matches!(output.status.code(), Some(0 | 1)), "{output:?}");
    output.status.success()
}

/// Saves a miscompile of llc-22 in a function of this name, as if it had been reduced.
fn save_miscompile_of(name: &str, folder: &Path) {
    let text = fs::read_to_string(root().join("corpus/miscompiles/select-frame-address.ll")).unwrap();
    let source = Source::new("input.ll", Language::Ir, &text.replace("@f(", &format!("@\"{name}\"(")));
    let mut options = CheckOptions::new(Compiler::Llc(Llc::open("llc-22").unwrap()));
    options.flags = Some(vec!["-O2".to_owned()]);
    let run = check(&source, &options).unwrap()[0].finding().unwrap().clone();
    let finding = Finding::new(&options.compiler, &source, name, &options.inputs, run).unwrap();
    finding.save(folder, &source, Some(&source), &options.compiler).unwrap();
}

#[test]
fn a_finding_in_llc_has_a_lit_test_that_pins_its_code_and_an_issue_draft() {
    if !has(&["llc-22", "FileCheck-22"]) {
        return;
    }
    let scratch = tempfile::Builder::new().prefix("it's \"a\" path ").tempdir().unwrap();
    let folder = scratch.path().join("finding");
    save_miscompile_of("<script>", &folder);
    let read = |name| fs::read_to_string(folder.join(name)).unwrap();
    assert!(passes_its_run_line(&folder.join("repro.ll")) && passes_its_run_line(&folder.join("lit-test.ll")));
    fs::write(folder.join("changed.ll"), read("lit-test.ll").replace(" -mcpu=", " -O0 -mcpu=").replace(" -O2", ""))
        .unwrap();
    assert!(!passes_its_run_line(&folder.join("changed.ll")));

    assert!(read("assembly.diff").starts_with("--- passes: gfx900"));
    let issue = read("issue.md");
    let title = "# [AMDGPU] `prologepilog` overwrites a live SCC while it computes a frame address on gfx900\n";
    assert!(issue.starts_with(title), "{issue}");
    assert!(issue.contains(read("repro.ll").trim_end()) && issue.contains("s_cselect_b32"), "{issue}");
    assert!(issue.contains("miscompiles `@<script>` for"), "{issue}");
}

#[test]
fn a_finding_that_is_not_reduced_has_a_diff_and_a_reproducer_that_fails_by_itself() {
    let out = tempfile::tempdir().unwrap();
    let campaign = "fuzz --plant callee-saved-vgpr-lost --stage generic --no-reduce --json --cases 12 --out {}";
    let summary = lanefuzz(campaign, &[out.path()]).ends(1, &[]).json();
    let folder = Path::new(summary["findings"][0]["path"].as_str().unwrap());
    assert!(fs::read_to_string(folder.join("assembly.diff")).unwrap().contains("\n@@ "));
    assert!(!passes_its_run_line(&folder.join("lit-test.mir")));
    lanefuzz("replay {}", &[&folder.join("repro.mir")])
        .ends(1, &[summary["findings"][0]["signature"].as_str().unwrap()]);
}
