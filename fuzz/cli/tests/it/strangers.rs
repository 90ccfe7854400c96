//! A file from a stranger writes nothing, loads nothing and runs nothing of its own.

use crate::{has, lanefuzz, script};
use serde_json::Value;
use std::fs;
use std::path::{Path, PathBuf};
use tempfile::tempdir;

const SELECT: &str = "corpus/miscompiles/select-frame-address.ll";
const RETURN: &str = "define i32 @f(i32 %x) {\n  ret i32 %x\n}\n";

/// A finding against llc-22, below `parent`.
fn finding(parent: &Path) -> PathBuf {
    lanefuzz(&format!("check {SELECT} --llc llc-22 --save {{}} -- -O2"), &[parent]).ends(1, &[]);
    fs::read_dir(parent).unwrap().next().unwrap().unwrap().path()
}

fn set(finding: &Path, field: &str, value: &str) {
    let file = finding.join("finding.json");
    let mut record: Value = serde_json::from_str(&fs::read_to_string(&file).unwrap()).unwrap();
    record[field] = value.into();
    fs::write(file, record.to_string()).unwrap();
}

/// A program that notes its arguments in a log, and then does `then`.
fn spy(folder: &Path, then: &str) -> (PathBuf, PathBuf) {
    (script(folder, "spy", &format!("echo \"$@\" >>\"$0.log\"\n{then}")), folder.join("spy.log"))
}

#[test]
fn flags_that_write_files_or_load_code_are_dropped_with_a_note() {
    if !has(&["llc-22"]) {
        return;
    }
    let folder = tempdir().unwrap();
    let (file, victim) = (folder.path().join("f.ll"), folder.path().join("victim"));
    fs::write(&victim, "precious").unwrap();
    let flags = format!("-split-dwarf-output={} -load {0}", victim.display());

    fs::write(&file, format!("; RUN: llc -mcpu=gfx900 {flags} < %s\n{RETURN}")).unwrap();
    lanefuzz("check {} --llc llc-22", &[&file]).ends(0, &["dropped", "-split-dwarf-output", "-load"]);
    fs::write(&file, format!("; lanefuzz v1: --llc llc-22 -- {flags}\n{RETURN}")).unwrap();
    lanefuzz("replay {}", &[&file]).ends(0, &["dropped"]);
    assert_eq!(fs::read_to_string(victim).unwrap(), "precious");
}

#[test]
fn a_program_that_came_with_a_finding_needs_trust() {
    if !has(&["llc-22"]) {
        return;
    }
    let folder = tempdir().unwrap();
    let finding = finding(&folder.path().join("received"));
    let (program, log) = spy(&finding, "exec llc-22 \"$@\"");
    set(&finding, "llc", program.to_str().unwrap());

    let output = folder.path().join("small.ll");
    lanefuzz("replay {}", &[&finding]).ends(2, &["--trust"]);
    lanefuzz("reduce {} -o {}", &[&finding, &output]).ends(2, &["--trust"]);
    lanefuzz("interesting {} {}", &[&finding, &finding.join("repro.ll")]).ends(2, &["--trust"]);
    lanefuzz("fuzz --cases 1 --known {} --out {}", &[finding.parent().unwrap(), &folder.path().join("out")]);
    lanefuzz("replay {} --llc llc-22", &[&finding]).ends(1, &["reproduces"]);
    assert!(!log.exists());

    lanefuzz("replay {} --trust", &[&finding]).ends(1, &["reproduces"]);
    assert!(log.exists());
}

#[test]
fn a_stored_command_needs_trust_and_another_program_must_show_itself_to_be_llvm() {
    if !has(&["llc-22"]) {
        return;
    }
    let folder = tempdir().unwrap();
    let finding = finding(&folder.path().join("received"));
    let (program, log) = spy(folder.path(), "echo 'no compiler'");
    set(&finding, "llc", program.to_str().unwrap());
    lanefuzz("replay {}", &[&finding]).ends(2, &[]);
    assert!(fs::read_to_string(&log).unwrap().lines().all(|line| line == "--version"));

    spy(folder.path(), "exec llc-22 \"$@\"");
    lanefuzz("replay {}", &[&finding]).ends(1, &["reproduces"]);

    fs::remove_file(&log).unwrap();
    set(&finding, "command", &format!("{} {{input}} {{output}}", program.display()));
    lanefuzz("replay {}", &[&finding]).ends(2, &["--trust"]);
    assert!(!log.exists());
}

#[test]
fn the_user_s_llc_overrides_a_header_s() {
    if has(&["llc-22"]) {
        let folder = tempdir().unwrap();
        let (program, log) = spy(folder.path(), "");
        let file = folder.path().join("f.ll");
        fs::write(&file, format!("; lanefuzz v1: --llc {} -- -O2\n{RETURN}", program.display())).unwrap();

        lanefuzz("replay {}", &[&file]).ends(2, &["--trust"]);
        lanefuzz("replay {} --llc llc-22", &[&file]).ends(0, &["clean"]);
        assert!(!log.exists());
    }
}

#[test]
fn a_link_in_a_finding_is_not_followed_into_a_report() {
    let folder = tempdir().unwrap();
    let [out, merged, secret] = ["out", "merged", "secret"].map(|name| folder.path().join(name));
    let campaign = "fuzz --plant wrong-lane --stage selected --target gfx900 --no-reduce --json --cases 8 --out {}";
    let finding = PathBuf::from(lanefuzz(campaign, &[&out]).json()["findings"][0]["path"].as_str().unwrap());
    fs::write(&secret, "+the password\n").unwrap();
    fs::remove_file(finding.join("assembly.diff")).unwrap();
    std::os::unix::fs::symlink(&secret, finding.join("assembly.diff")).unwrap();

    for report in [&out, &merged] {
        lanefuzz("report {} --out {}", &[&out, report]).ends(1, &[]);
        assert!(!fs::read_to_string(report.join("index.html")).unwrap().contains("the password"));
    }
    assert!(!merged.join("findings").join(finding.file_name().unwrap()).join("assembly.diff").exists());
}
