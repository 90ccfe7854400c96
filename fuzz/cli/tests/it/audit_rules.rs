//! Each rule of the audit, on a function that is right and on the same with one change.

use crate::{has, lanefuzz, root};
use std::fs;
use std::path::Path;

/// A function for gfx900, with `; ` between its instructions.
pub(crate) fn function(name: &str, body: &str) -> String {
    let body = body.replace("; ", "\n");
    format!(
        ".amdgcn_target \"amdgcn-amd-amdhsa--gfx900\"\n.text\n.globl {name}\n.p2align 8\n.type {name},@function\n{name}:\n{body}\n"
    )
}

/// One with 8 VGPRs and 16 bytes of scratch. Its arguments are at `s[4:5]`.
pub(crate) fn kernel(name: &str, body: &str) -> String {
    let fields = [
        "next_free_vgpr 8",
        "next_free_sgpr 24",
        "user_sgpr_private_segment_buffer 1",
        "user_sgpr_kernarg_segment_ptr 1",
        "system_sgpr_private_segment_wavefront_offset 1",
        "private_segment_fixed_size 16",
    ];
    let fields = fields.map(|field| format!(".amdhsa_{field}\n")).concat();
    format!(
        "{}s_endpgm\n.rodata\n.p2align 6\n.amdhsa_kernel {name}\n{fields}.end_amdhsa_kernel\n",
        function(name, body)
    )
}

fn callee(body: &str) -> String {
    function("f", &format!("s_waitcnt 0; {body}; s_waitcnt 0; s_setpc_b64 s[30:31]"))
}

/// Each cause, as `finding RULE` or `suspect RULE`.
fn causes(file: &Path) -> Vec<String> {
    let json = lanefuzz("audit {} --json", &[file]).json();
    assert!(json["functions"].as_u64() > Some(0) && json["gaps"][0].is_null(), "{json}");
    let name = |cause: &serde_json::Value| {
        format!(
            "{} {}",
            if cause["is_finding"] == true { "finding" } else { "suspect" },
            cause["rule"].as_str().unwrap()
        )
    };
    json["causes"].as_array().unwrap().iter().map(name).collect()
}

#[track_caller]
fn assert_flags(expected: &str, right: &str, (old, new): (&str, &str)) {
    if !has(&["llvm-mc-22"]) {
        return;
    }
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("code.s");
    fs::write(&file, right).unwrap();
    assert_eq!(causes(&file), [""; 0]);

    let [old, new] = [old, new].map(|code| code.replace("; ", "\n"));
    assert_eq!(right.matches(&old).count(), 1);
    fs::write(&file, right.replace(&old, &new)).unwrap();
    assert_eq!(causes(&file), [expected]);
}

#[test]
fn a_wait_is_missed_on_one_path_or_around_a_loop() {
    let load = "s_load_dword s8, s[4:5], 0";
    let branch = kernel(
        "k",
        &format!(
            "{load}; s_cmp_eq_u32 s6, 0; s_cbranch_scc1 1f; s_waitcnt 0; 1:; s_waitcnt lgkmcnt(0); v_mov_b32 v1, s8"
        ),
    );
    assert_flags("finding wait", &branch, ("s_waitcnt lgkmcnt(0)", ""));
    let round =
        kernel("k", &format!("s_mov_b32 s8, 0; 1:; s_waitcnt 0; s_cmp_eq_u32 s8, 0; {load}; s_cbranch_scc1 1b"));
    assert_flags("finding wait", &round, ("1:; s_waitcnt 0", "s_waitcnt 0; 1:"));
}

#[test]
fn a_hazard_crosses_a_branch() {
    let code = kernel("k", "v_readfirstlane_b32 s8, v0; s_branch 1f; s_nop 7; 1:; s_nop 2; v_readlane_b32 s9, v0, s8");
    assert_flags("finding hazard", &code, ("s_nop 2", "s_nop 1"));
}

#[test]
fn a_function_breaks_its_convention() {
    let save = "buffer_store_dword v40, off, s[0:3], s32 offset:4";
    let saved = callee(&format!("{save}; v_mov_b32 v40, 1; buffer_load_dword v40, off, s[0:3], s32 offset:4"));
    assert_flags("finding callee-saved", &saved, (save, "buffer_store_dword v40, off, s[0:3], s32 offset:8"));
    assert_flags(
        "finding stack-pointer",
        &callee("s_addk_i32 s32, 0x400; s_addk_i32 s32, 0xfc00"),
        ("0xfc00", "0xfe00"),
    );
    assert_flags("finding return-address", &callee("s_mov_b32 s29, 0"), ("s29", "s30"));

    let whole_wave = |access: &str| {
        format!("s_or_saveexec_b64 s[4:5], -1; buffer_{access}_dword v1, off, s[0:3], s32; s_mov_b64 exec, s[4:5]")
    };
    let lanes = "v_writelane_b32 v1, s6, 0; s_nop 4; v_readlane_b32 s6, v1, 0";
    let code = callee(&format!("{}; {lanes}; {}", whole_wave("store"), whole_wave("load")));
    assert_flags("finding inactive-lanes", &code, (&whole_wave("load"), "buffer_load_dword v1, off, s[0:3], s32"));
}

#[test]
fn a_kernel_exceeds_its_descriptor() {
    assert_flags("finding register-count", &kernel("k", "v_mov_b32 v7, 0"), ("v7", "v8"));
    let store = kernel("k", "buffer_store_dword v0, off, s[0:3], 0 offset:12");
    assert_flags("finding scratch-size", &store, ("offset:12", "offset:16"));
}

#[test]
fn an_address_comes_from_a_lane_or_a_slot_that_nothing_wrote() {
    let lanes =
        "v_writelane_b32 v1, s4, 0; v_writelane_b32 v1, s5, 1; v_readlane_b32 s8, v1, 0; v_readlane_b32 s9, v1, 1";
    let code = kernel("k", &format!("{lanes}; s_nop 4; s_load_dword s10, s[8:9], 0"));
    assert_flags("finding unwritten", &code, ("s9, v1, 1", "s9, v1, 2"));

    let slot =
        "buffer_store_dword v0, off, s[0:3], 0 offset:4; buffer_load_dword v1, off, s[0:3], 0 offset:4; s_waitcnt 0";
    let code = kernel("k", &format!("{slot}; global_store_dword v1, v0, s[4:5]"));
    assert_flags("finding unwritten", &code, ("offset:4; s_waitcnt", "offset:8; s_waitcnt"));
}

#[test]
fn a_value_is_lost_with_the_lanes_that_are_off() {
    let (narrow, widen) = ("v_cmp_eq_u32 vcc, 0, v0; s_and_saveexec_b64 s[8:9], vcc", "s_or_b64 exec, exec, s[8:9]");
    let spill = "buffer_store_dword v0, off, s[0:3], 0";
    let reload = "buffer_load_dword v1, off, s[0:3], 0; s_waitcnt 0; global_store_dword v0, v1, s[4:5]";
    let code = kernel("k", &format!("{spill}; {narrow}; {widen}; {reload}"));
    assert_flags("suspect narrow-save", &code, (&format!("{spill}; {narrow}"), &format!("{narrow}; {spill}")));

    let code =
        kernel("k", &format!("{spill}; {narrow}; s_cbranch_execz 1f; v_mov_b32 v2, 1; 1:; {widen}; v_mov_b32 v3, v0"));
    let swapped = (format!("{widen}; v_mov_b32 v3, v0"), format!("v_mov_b32 v3, v0; {widen}"));
    assert_flags("suspect above-exec-restore", &code, (&swapped.0, &swapped.1));
    assert_flags("suspect exec-mask", &code, ("exec, s[8:9]", "exec, s[4:5]"));
}

#[test]
fn confirmed_bugs_show_in_the_object_and_not_in_that_of_a_right_release() {
    if !has(&["llc-16", "llc-19", "llc-22"]) {
        return;
    }
    let folder = tempfile::tempdir().unwrap();
    let object = folder.path().join("code.o");
    let flat = "-mattr=+enable-flat-scratch";
    let cases = [
        ("copy-above-exec-restore.mir", "-start-before=greedy", "22", Some("19"), "above-exec-restore"),
        ("whole-wave-reload.ll", flat, "19", Some("22"), "whole-wave"),
        ("spill-offset-wraps.mir", &format!("-start-before=prologepilog {flat}"), "22", None, "below-frame"),
        ("long-branch-return.ll", "-amdgpu-s-branch-bits=4", "22", Some("16"), "return-address"),
        ("dynamic-alloca-sp.ll", "-O2", "19", Some("22"), "stack-pointer"),
        ("select-frame-address.ll", "-O2", "22", Some("19"), "frame-scc"),
        ("shift-operands.mir", "-start-before=prologepilog", "16", Some("22"), "shift-by-pointer"),
    ];
    for (name, flags, wrong, right, rule) in cases {
        let audit = |release: &str| {
            let mut llc = std::process::Command::new(format!("llc-{release}"));
            llc.args(["-mtriple=amdgcn-amd-amdhsa", "-mcpu=gfx900", "-filetype=obj"]).args(flags.split(' '));
            llc.arg(root().join("corpus/miscompiles").join(name)).arg("-o").arg(&object);
            assert!(llc.status().unwrap().success(), "{name}");
            lanefuzz("audit {} --strict", &[&object])
        };
        audit(wrong).ends(1, &[&format!("audit/{rule}/"), "https://github.com/llvm/llvm-project/issues/"]);
        if let Some(right) = right {
            audit(right).ends(0, &["0 findings, 0 suspects"]);
        }
    }
}
