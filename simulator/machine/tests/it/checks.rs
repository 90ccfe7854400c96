//! Each check, tripped by a program and passed by its near twin.

use lanefuzz_machine::Checks;

use crate::twins::{CALL, RETURN, STORE, check, check_with, verdict};

#[test]
fn undefined_branch() {
    let branch = "s_cmp_eq_u32 s21, 0; s_cbranch_scc1 0";
    check(
        "gfx900",
        &format!("s_and_b32 s21, s20, {{1|0}}; {branch}"),
        &["undefined: a branch", "s20, which was never written"],
    );
    check("gfx900", &format!("{{s_xor_b32|s_or_b32}} s21, s20, 8; {branch}"), &["undefined: a branch", "s_cmp_eq_u32"]);
    check(
        "gfx1030",
        "v_cmp_eq_u32 vcc_lo, 0, v9; {|s_and_b32 vcc_lo, vcc_lo, 0}; s_cbranch_vccz 0",
        &["a branch", "v9"],
    );
}

#[test]
fn undefined_address_exec_and_index() {
    let load = "global_load_dword v2, v3, s[4:5]";
    check(
        "gfx900",
        &format!("s_mov_b64 exec, {{-2|-1}}; v_mov_b32 v3, 0; s_mov_b64 exec, -1; {load}"),
        &["an address", "v3 in lane 0"],
    );
    check("gfx1100", "s_mov_b32 exec_lo, {s20|3}; v_mov_b32 v2, 0", &["the set of active lanes", "s20"]);
    check("gfx1100", "s_lshl_b32 s21, s20, {4|5}; v_readlane_b32 s22, v0, s21", &["an index", "s21"]);
}

#[test]
fn undefined_results() {
    check(
        "gfx900",
        &format!("v_lshlrev_b32 v2, 24, v9; v_and_b32 v2, {{0x1ffffff|0xffffff}}, v2; {STORE}"),
        &["a result", "v9"],
    );
    check("gfx900", &format!("v_mov_b32 v2, v9; {STORE}; {{|v_mov_b32 v2, 0}}; {STORE}"), &["a result", "lane 0"]);
    check(
        "gfx1030",
        &format!("s_mov_b32 vcc_lo, {{0x7fffffff|-1}}; v_cndmask_b32 v2, v9, v0, vcc_lo; {STORE}"),
        &["lane 31"],
    );
    check("gfx1030", "v_add_nc_u16 v2, v0, v0; global_store_{dword|short} v1, v2, s[4:5]", &["a result", "v2"]);
    let reload = format!("scratch_load_dword v2, off, off offset:8; s_waitcnt vmcnt(0); {STORE}");
    check(
        "gfx1100",
        &format!("scratch_store_dword off, v0, off offset:{{4|8}}; {reload}"),
        &["scratch offset 8, which was never written"],
    );
    check(
        "gfx1100",
        &format!("ds_write_{{b16|b32}} v1, v0; ds_read_b32 v2, v1; s_waitcnt lgkmcnt(0); {STORE}"),
        &["LDS address"],
    );
}

#[test]
fn convention_of_scalar_registers() {
    let call =
        |callee: &str| format!("s_mov_b32 s32, 0; s_mov_b32 s33, 0; s_mov_b32 s34, 7; {CALL}; f: {callee}; {RETURN}");
    check(
        "gfx900",
        &call("s_add_u32 s32, s32, 0x400; s_sub_u32 s32, s32, {0x300|0x400}"),
        &["convention: f", "stack pointer", "s_sub_u32"],
    );
    check("gfx900", &call("s_mov_b32 s33, {1|0}"), &["the frame pointer s33"]);
    check("gfx900", &call("s_mov_b32 {s34|s29}, 8"), &["callee-saved s34", "0x00000007", "0x00000008"]);
    check("gfx900", &call("s_mov_b32 exec_hi, {0|-1}"), &["exec_hi"]);
    check("gfx900", &call("s_mov_b32 s2, {0|-1}"), &["the scratch base in s2"]);
    check("gfx900", &call("s_add_u32 s30, s30, {4|0}"), &["the return address"]);
}

#[test]
fn convention_of_vector_registers() {
    let call = |callee: &str| {
        format!("v_mov_b32 v40, v0; v_mov_b32 v5, v0; s_mov_b32 exec_lo, 15; {CALL}; f: {callee}; {RETURN}")
    };
    check("gfx1100", &call("v_mov_b32 {v40|v5}, 0"), &["callee-saved v40 in lane 1"]);
    check("gfx1100", &call("v_writelane_b32 v5, 0, {4|3}"), &["the inactive lanes of v5 in lane 4", "v_writelane_b32"]);
}

#[test]
fn scratch_bounds() {
    check(
        "gfx1100",
        "scratch_store_dword off, v0, off offset:{61|60}",
        &["scratch: scratch offset 0x3d is out of bounds"],
    );
    check("gfx1100", "s_mov_b32 s9, 4; scratch_store_dword off, v0, s9 offset:{-8|-4}", &["scratch offset -0x4"]);
    check("gfx1030", "v_lshlrev_b32 v2, {2|0}, v0; buffer_store_byte v0, v2, s[0:3], 0 offen", &["0x40", "lane 16"]);
    check(
        "gfx900",
        "s_movk_i32 s20, {16|0x400}; buffer_store_dword v0, off, s[0:3], s20",
        &["scratch: the wave's part"],
    );
    check(
        "gfx900",
        "s_sub_u32 s0, s0, {s9|0}; s_subb_u32 s1, s1, 0; buffer_store_dword v0, off, s[0:3], 0",
        &["out of bounds"],
    );
    check(
        "gfx900",
        "s_xor_b32 s3, s3, {0x200000|0}; buffer_store_dword v0, off, s[0:3], 0",
        &["not as this wave's scratch is"],
    );
}

#[test]
fn scratch_errata() {
    check("gfx900", "s_mov_b32 s20, 8; scratch_store_dword off, v0, s20 offset:{-4|4}", &["negative immediate"]);
    check("gfx1100", "s_mov_b32 s20, {2|4}; v_mov_b32 v2, 2; scratch_store_byte v2, v0, s20", &["a carry"]);
}

#[test]
fn scratch_below_the_stack_pointer() {
    let call =
        |callee: &str| format!("s_mov_b32 s32, 32; s_mov_b32 s6, 32; v_mov_b32 v3, 0; {CALL}; f: {callee}; {RETURN}");
    check(
        "gfx1100",
        &call("scratch_store_dword off, v0, s32 offset:{-4|4}"),
        &["offset 28", "incoming stack pointer, 32"],
    );
    check(
        "gfx1100",
        &call("s_add_i32 s7, {s32|s6}, -16; v_mov_b32 v2, s7; scratch_load_dword v4, v2, off"),
        &["offset 16"],
    );
    check(
        "gfx1100",
        &call("v_add_nc_u32_e64 v2, s32, {0|v3}; scratch_store_dword v2, v0, off offset:-8"),
        &["offset 24"],
    );
    let scaled = format!(
        "s_movk_i32 s32, 0x800; {CALL}; f: s_add_i32 s6, s32, {{-256|256}}; buffer_store_dword v0, off, s[0:3], s6; {RETURN}"
    );
    check("gfx900", &scaled, &["offset 28"]);
}

#[test]
fn dynamic_stack() {
    let twins = "s_movk_i32 s32, {0x4040|0x403c}; scratch_store_dword off, v0, s32";
    check_with("gfx1100", twins, ".amdhsa_uses_dynamic_stack 1", &["error: the stack overflows its 16448 bytes"]);
}

#[test]
fn global_and_lds_bounds() {
    check("gfx900", "global_store_dword v1, v0, s[4:5] offset:{772|768}", &["memory: global address", "lane 63"]);
    check("gfx900", "ds_write_b32 v1, v0 offset:{4|0}", &["memory: LDS address 0x100"]);
}

#[test]
fn register_counts() {
    check("gfx900", "v_mov_b32 {v48|v47}, 0", &["registers: v48 is beyond the 48"]);
    check("gfx900", "s_mov_b32 {s48|s41}, 0", &["s48 is beyond"]);
    check("gfx90a", "v_accvgpr_write_b32 {a4|a3}, v0", &["a4 is beyond the 4"]);
    check("gfx1030", "s_movk_i32 m0, {256|3}; v_movrels_b32 v2, v0", &["registers: index 256"]);
}

#[test]
fn control_flow_and_limits() {
    check("gfx900", "s_branch {-1|0}", &["error: the step limit of 100000"]);
    check("gfx900", "s_branch {1|2}; s_mov_b32 s20, 0x12345", &["jump: control reaches"]);
    check("gfx900", "s_trap {2|3}", &["trap: the program traps"]);
    check("gfx900", "ds_write_b32 v1, v0 {gds|}", &["error: unsupported instruction `ds_write_b32", "at 0x"]);
}

#[test]
fn checks_can_be_turned_off() {
    let body = format!("global_load_dword v2, v1, s[4:5]; v_add_u32 v2, v2, v50; s_cbranch_vccz 0; {STORE}");
    let Some(unchecked) = verdict("gfx900", &body, "", Checks::NONE) else { return };
    assert_eq!(unchecked, "clean");
    assert_ne!(verdict("gfx900", &body, "", Checks::ALL).unwrap(), "clean");
}
