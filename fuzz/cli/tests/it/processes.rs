//! No process and no temporary folder outlives a command, however it ends.

use crate::{command, has, lanefuzz, ran, script};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::thread::sleep;
use std::time::Duration;
use tempfile::tempdir;

const SELECT: &str = "corpus/miscompiles/select-frame-address.ll";

/// Fails only after far longer than any machine needs.
#[track_caller]
fn wait_until(mut holds: impl FnMut() -> bool) {
    let is_met = (0..3000).any(|_| {
        sleep(Duration::from_millis(20));
        holds()
    });
    assert!(is_met, "it never came about");
}

/// An llc that does `how` when it is given the function `@f`. It may leave the number of a process in the file.
fn llc(folder: &Path, how: &str) -> (PathBuf, PathBuf) {
    let body = format!("input=$(cat)\nif [[ $input == *select* ]]; then {how}; fi\nexec llc-22 \"$@\" <<<\"$input\"");
    (script(folder, "llc", &body), folder.join("llc.pid"))
}

fn noted_process(file: &Path) -> String {
    wait_until(|| fs::read_to_string(file).is_ok_and(|text| text.ends_with('\n')));
    fs::read_to_string(file).unwrap().trim().to_owned()
}

fn has_ended(process: &str) -> bool {
    let state = Command::new("ps").args(["-o", "stat=", "-p", process]).output().unwrap().stdout;
    state.trim_ascii().first().is_none_or(|&state| state == b'Z')
}

fn signal(child: &mut Child, name: &str) {
    assert!(Command::new("sh").args(["-c", &format!("kill -s {name} {}", child.id())]).status().unwrap().success());
    wait_until(|| child.try_wait().unwrap().is_some());
}

#[test]
fn a_compiler_and_its_children_end_with_us() {
    if !has(&["llc-22", "ps"]) {
        return;
    }
    for (verb, name) in [("check", "INT"), ("check", "KILL"), ("reduce -o -", "TERM"), ("reduce -o -", "KILL")] {
        let folder = tempdir().unwrap();
        let (llc, noted) = llc(folder.path(), "sleep 1000 & echo $! >\"$0.pid\"; wait");
        let mut child = command(&format!("{verb} {SELECT} --llc {{}} -- -O2"), &[&llc]).spawn().unwrap();
        let sleeper = noted_process(&noted);
        signal(&mut child, name);
        wait_until(|| has_ended(&sleeper));
    }
}

#[test]
fn a_wrapper_s_child_neither_outlives_it_nor_holds_us_up() {
    if !has(&["llc-22", "ps"]) {
        return;
    }
    for (how, word) in [
        ("sleep 1000 & echo $! >\"$0.pid\"", "MISCOMPILE"),
        ("sleep 1000 & echo $! >\"$0.pid\"; while :; do :; done", "TIMEOUT"),
    ] {
        let folder = tempdir().unwrap();
        let (llc, noted) = llc(folder.path(), how);
        lanefuzz(&format!("check {SELECT} --llc {{}} --timeout 1s -- -O2"), &[&llc]).ends(1, &[word]);
        let sleeper = noted_process(&noted);
        wait_until(|| has_ended(&sleeper));
    }
}

#[test]
fn a_compiler_that_is_killed_from_outside_has_not_timed_out() {
    if has(&["llc-22"]) {
        let folder = tempdir().unwrap();
        let (llc, _) = llc(folder.path(), "kill -KILL $$");
        lanefuzz(&format!("check {SELECT} --llc {{}} -- -O2"), &[&llc]).ends(3, &["killed"]);
    }
}

#[test]
fn the_next_run_clears_the_folder_of_a_reduction_that_was_killed() {
    if !has(&["llc-22", "llvm-reduce-22"]) {
        return;
    }
    let temporary = tempdir().unwrap();
    let is_empty = || fs::read_dir(temporary.path()).unwrap().next().is_none();
    let is_at_work = || {
        fs::read_dir(temporary.path()).unwrap().flatten().any(|entry| entry.file_name().as_encoded_bytes()[0] != b'.')
    };
    let mut reduce = command(&format!("reduce {SELECT} --llc llc-22 --llvm-reduce -o - -- -O2"), &[]);
    let mut child = reduce.env("TMPDIR", temporary.path()).stdout(Stdio::null()).spawn().unwrap();
    wait_until(is_at_work);
    signal(&mut child, "KILL");

    assert!(!is_empty());
    wait_until(|| ran(command("list targets", &[]).env("TMPDIR", temporary.path())).status == 0 && is_empty());
}
