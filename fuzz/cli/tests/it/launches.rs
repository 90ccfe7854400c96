//! Launch files.

use crate::objects::HIP;
use crate::{Ran, has, lanefuzz};
use std::fs;
use std::path::Path;

/// `gather` reads from the two rows of a table in turn. The file has a byte-order mark and CRLF line ends.
const LAUNCH: &str = "\u{feff}version = 1\r
kernel = 'gather'\r
grid = [4]\r
block = 4\r
args = [\r
  '@table',\r
  '@out',\r
]\r
buffers.table.values = ['@numbers', '@numbers+16']\r
buffers.numbers.file = 'the numbers.npy'\r
buffers.out = { type = 'i32', zeros = 4, expect = 'out.npy' }\r
";

fn npy(numbers: &[i32]) -> Vec<u8> {
    let header = format!("{{'descr': '<i4', 'fortran_order': False, 'shape': ({},), }}", numbers.len());
    let start = [b"\x93NUMPY\x01\0\x76\0", format!("{header:117}\n").as_bytes()].concat();
    start.into_iter().chain(numbers.iter().flat_map(|number| number.to_le_bytes())).collect()
}

fn with_launch(command: &str, launch: &str) -> Ran {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("the numbers.npy"), npy(&[10, 11, 12, 13, 14, 15, 16, -17])).unwrap();
    fs::write(folder.path().join("out.npy"), npy(&[10, 15, 12, -17])).unwrap();
    fs::write(folder.path().join("short.npy"), &npy(&[1, 2])[..132]).unwrap();
    let file = folder.path().join("launch.toml");
    fs::write(&file, launch).unwrap();
    let flags = if command == "check" { " -- -O2" } else { "" };
    lanefuzz(
        &format!("{command} {HIP} --clang clang-22 --cflag=-DBIAS=0 --target gfx90a --launch {{}}{flags}"),
        &[&file],
    )
}

#[test]
fn pointers_in_buffers_and_expected_outputs() {
    if !has(&["clang-22"]) {
        return;
    }
    with_launch("run", LAUNCH).ends(0, &["clean"]);
    with_launch("check", LAUNCH).ends(0, &["clean", "1 input compared"]);

    let shifted = LAUNCH.replace("+16", "+12");
    with_launch("run", &shifted).ends(1, &["out[1] is 14, not 15; 2 of 4 elements"]);
    with_launch("check", &shifted).ends(3, &["not to blame", "out[1] is 14"]);
    with_launch("run", &shifted.replace("expect", "atol = 33, expect")).ends(0, &["clean"]);
    with_launch("run", &shifted.replace("expect", "rtol = 0.1, expect")).ends(1, &["out[3] is 16, not -17; 1 of 4"]);
}

#[test]
fn an_error_names_its_line_and_its_cause() {
    if !has(&["clang-22"]) {
        return;
    }
    let errors = [
        ("version = 1", "version = 2\nnew = 1", ":1: version 2 needs a later lanefuzz"),
        ("grid = [4]", "grid = [4, 0]", ":3: expected a count from 1"),
        ("block = 4", "blocks = 4", ":4: unknown field `blocks`"),
        ("block = 4", "block = [64, 64]", ":4: a workgroup has at most 1024"),
        ("  '@out',", "", ":5: _Z6gatherPKPKiPi takes 2 arguments, and here are 1"),
        ("'@out'", "'@put'", ":7: there is no [buffers.put]"),
        ("'@out'", "7", ":7: invalid type: integer `7`"),
        ("'@out'", "'i32:7'", ":7: this argument has 4 bytes"),
        ("'@numbers+16'", "\n'u8:256'", ":10: `256` is not a value for `u8`"),
        ("the numbers.npy", "absent.npy", ":10: "),
        ("the numbers.npy", "short.npy", "its header states 8 bytes, and it has 4"),
        ("zeros = 4", "zeros = 5", ":11: this has 16 bytes, and the buffer 20"),
        ("zeros = 4", "zeros = 4, random = 4", ":11: a buffer needs just one of"),
        ("zeros = 4", "zeros = 9000000000000000000", ":11: the buffers take more than the limit"),
        ("zeros = 4", "zeros = 4, atol = nan", ":11: a tolerance is a number"),
    ];
    for (old, new, message) in errors {
        with_launch("run", &LAUNCH.replace(old, new)).ends(2, &["launch.toml:", message]);
    }
    with_launch("check", &LAUNCH.replace("'@out'", "'i32:7'")).ends(2, &["launch.toml:7: this argument has 4 bytes"]);
}

#[test]
fn the_starting_file_runs_and_is_never_overwritten() {
    if !has(&["clang-22"]) {
        return;
    }
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("launch.toml");
    let source = format!("{HIP} --clang clang-22 --cflag=-DBIAS=0 --target gfx1200");
    let with_file = |line: String| lanefuzz(&line, &[Path::new(&file)]);

    with_file(format!("launch {source} --kernel iterate<3> -o {{}}")).ends(0, &[]);
    with_file(format!("run {source} --launch {{}}")).ends(0, &["iterate", "clean"]);
    with_file(format!("launch {source} --kernel gather -o {{}}")).ends(2, &["exists already"]);
}
