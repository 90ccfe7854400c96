//! `lanefuzz run`, as a user meets it.

use lanefuzz_testing::has;
use std::path::Path;
use std::process::Command;

/// Stores the lane's number plus the second argument, after `BODY`. It has a byte-order mark and CRLF line ends.
const KERNEL: &str = "\u{feff}.amdgcn_target \"amdgcn-amd-amdhsa--gfx1100\"\r
.globl k\r
.type k,@function\r
k: s_load_b64 s[4:5], s[0:1], 0\r
s_load_b32 s6, s[0:1], 8\r
v_lshlrev_b32 v1, 2, v0\r
s_waitcnt lgkmcnt(0)\r
v_add_nc_u32 v2, s6, v0\r
BODY\r
global_store_b32 v1, v2, s[4:5]\r
s_endpgm\r
.rodata\r
.p2align 6\r
.amdhsa_kernel k\r
.amdhsa_next_free_vgpr 16\r
.amdhsa_next_free_sgpr 16\r
.amdhsa_user_sgpr_kernarg_segment_ptr 1\r
.amdhsa_kernarg_size 16\r
.end_amdhsa_kernel\r
";
const LAUNCH: &str = "--grid 4 --block 4 --arg zeros:16 --arg u32:0x10";

/// The exit status, and standard output followed by standard error.
fn run_in(folder: &Path, (name, contents): (&str, &str), options: &str) -> (i32, String) {
    std::fs::write(folder.join(name), contents).unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_lanefuzz"));
    let output = command.current_dir(folder).args(["run", name]).args(options.split_whitespace()).output().unwrap();
    (output.status.code().unwrap(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

#[track_caller]
fn check(body: &str, options: &str, status: i32, phrases: &[&str]) {
    if has(&["llvm-mc-22"]) {
        let ending =
            run_in(tempfile::tempdir().unwrap().path(), ("a kernel.s", &KERNEL.replace("BODY", body)), options);
        assert!(ending.0 == status && phrases.iter().all(|phrase| ending.1.contains(phrase)), "{ending:?}");
    }
}

#[test]
fn dumps_a_buffer() {
    if has(&["llvm-mc-22"]) {
        let folder = tempfile::tempdir().unwrap();
        let ending = run_in(folder.path(), ("k.s", &KERNEL.replace("BODY", "")), &format!("{LAUNCH} --dump 0=out.bin"));
        assert_eq!(ending, (0, "k on gfx1100: clean after 7 wave-instructions\n".to_owned()));
        assert_eq!(
            std::fs::read(folder.path().join("out.bin")).unwrap(),
            [16u32, 17, 18, 19].map(u32::to_le_bytes).concat()
        );
    }
}

#[test]
fn exit_statuses() {
    check("v_mov_b32 v2, v9", LAUNCH, 1, &["undefined check failed", "v2 in lane 0", "v9, which was never written"]);
    check("v_mov_b32 v2, v9", &format!("{LAUNCH} --no-checks"), 0, &["clean"]);
    check("image_load v[0:3], v0, s[0:7] dmask:0xf dim:1D", LAUNCH, 3, &["image_load", "at 0x1c"]);
    check("s_branch -1", &format!("{LAUNCH} --max-steps 1000"), 3, &["after 1000 wave-instructions", "--max-steps"]);
    check("v_mov_b32 v2, v9", &format!("{LAUNCH} --json"), 1, &["\"kind\": \"undefined\"", "\"verdict\": \"finding\""]);
}

#[test]
fn traces_and_cycles() {
    let change = "exec=0x0000000f scc=? v2[0]=0x00000010 v2[1]=0x00000011";
    check("", &format!("{LAUNCH} --trace"), 0, &["workgroup 0,0,0 wave 0\nk:\n", "s6=0x00000010", change]);
    check(
        "",
        &format!("{LAUNCH} --trace --lane 2 --register v2"),
        0,
        &["k:\n    0x18  v_add_nc_u32", "scc=? v2[2]=0x00000012\nk on"],
    );
    check(
        "",
        &format!("{LAUNCH} --cycles"),
        0,
        &["cycles: ", "stall cycles: ", "scratch traffic: 0 bytes", "occupancy: 16"],
    );
}

#[test]
fn bad_input_is_explained() {
    check("v_bogus v0", LAUNCH, 2, &["a kernel.s:9:1", "invalid instruction"]);
    check("", &format!("{LAUNCH} --arg u64:1"), 2, &["24 bytes", "declares 16"]);
    check("", "--grid 4 --block 4", 2, &["0 bytes", "declares 16"]);
    check("", &format!("{LAUNCH} --dump 1=out.bin"), 2, &["not a buffer"]);
    check("", &format!("{LAUNCH} --kernel other"), 2, &["no kernel `other`, only: k"]);
    check("", "--grid 4 --block 4 --arg u8:256", 2, &["`256` is not a value for `u8`"]);
    let ending = run_in(tempfile::tempdir().unwrap().path(), ("k.o", "\x7fELF\x02\x01"), LAUNCH);
    assert!(ending.0 == 2 && ending.1.contains("k.o: corrupt code object"), "{ending:?}");
}

#[test]
fn limits_refuse_at_once() {
    check("", "--grid 4 --block 4 --arg zeros:99999999999 --arg u32:0", 2, &["limit of 1024 MiB"]);
    check("", "--grid 65536,65536 --block 4 --arg zeros:16 --arg u32:0", 2, &["a grid of 4294967296"]);
    check("", "--grid 4096 --block 2048 --arg zeros:16 --arg u32:0", 2, &["the hardware's 1024"]);
}
