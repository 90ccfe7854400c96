//! Standard input and output, folders as input, and the limits on input.

use crate::{command, has, lanefuzz, ran, root};
use std::fs::{self, File};
use std::process::Stdio;
use tempfile::tempdir;

const SPILLS: &str = "corpus/backend/spill-sgprs.mir";

#[test]
fn a_closed_pipe_is_no_error() {
    for line in [format!("check {SPILLS} -- default"), "list plants".to_owned(), "generate".to_owned()] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let ran = ran(command(&line, &[]).stdout(writer).stderr(Stdio::piped())).ends(0, &[]);
        assert_eq!(ran.stderr, "");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_is_bad_output() {
    let full = File::options().write(true).open("/dev/full").unwrap();
    ran(command(&format!("check {SPILLS} --json -- default"), &[]).stdout(full)).ends(2, &["standard output"]);
}

#[test]
fn a_dash_is_standard_input_or_output() {
    let piped = |line: &str, file: &str| ran(command(line, &[]).stdin(File::open(root().join(file)).unwrap()));
    piped("check - -- default", SPILLS).ends(0, &["clean"]);
    piped("compile - --target gfx900 -o -", SPILLS).ends(0, &["s_setpc_b64"]);
    let reduced = piped("reduce - --plant wrong-lane -o - -- sgprs=24", SPILLS).ends(0, &[]);
    assert!(lanefuzz_mir::parse(&reduced.stdout).is_ok(), "{}", reduced.stdout);
    if has(&["llc-22"]) {
        piped("check - --llc llc-22 -- -O2", "corpus/miscompiles/select-frame-address.ll").ends(1, &["MISCOMPILE"]);
    }
}

#[test]
fn check_takes_a_folder() {
    let folder = tempdir().unwrap();
    lanefuzz("check {}", &[folder.path()]).ends(2, &["no .mir, .ll or .bc file"]);
    fs::create_dir(folder.path().join("deeper")).unwrap();
    fs::copy(root().join(SPILLS), folder.path().join("deeper/one.mir")).unwrap();
    fs::write(folder.path().join("notes.txt"), "no program").unwrap();
    lanefuzz("check {} -- default", &[folder.path()]).ends(0, &["one.mir: @"]);
}

#[test]
fn a_flag_s_value_may_follow_it_after_a_space() {
    if has(&["llc-22"]) {
        let line =
            "check corpus/miscompiles/select-frame-address.ll --llc llc-22 -- -O2 -mcpu gfx906 -frame-pointer none";
        lanefuzz(line, &[]).ends(1, &["under gfx906", "-frame-pointer=none"]);
    }
}

#[test]
fn input_past_a_limit_is_refused() {
    let folder = tempdir().unwrap();
    let file = folder.path().join("large.mir");
    File::create(&file).unwrap().set_len(100 << 20).unwrap();
    lanefuzz("check {}", &[&file]).ends(2, &["large.mir: ", "limit of 32 MiB"]);

    fs::write(&file, format!("---\nname: f\nbody: |\n  bb.0:\n{}", "    S_NOP 0\n".repeat(200_001))).unwrap();
    lanefuzz("check {}", &[&file]).ends(2, &["large.mir:2: ", "limit of 200000 lines"]);
}
