//! Each check, tripped by a program and passed by its near twin.

use lanefuzz_isa::abi::Convention;
use lanefuzz_isa::{Processor, RegSet};
use lanefuzz_machine::{Checks, Host, Options, Symbol};

use crate::fixture::{kernel, launch};

struct StandardConvention;

impl Host for StandardConvention {
    fn callee_saved(&mut self, _: &Symbol) -> RegSet {
        Convention::C.always_saved(Processor::GFX900)
    }
}

fn verdict(target: &str, body: &str, directives: &str, checks: Checks) -> Option<String> {
    let mut options = Options::default();
    (options.checks, options.step_limit) = (checks, 100_000);
    Some(launch(&kernel(target.parse().unwrap(), body, directives)?, 1, &options, &mut StandardConvention).verdict())
}

/// `twins` holds `{faulty|sound}` where the two programs differ. The first must end with every phrase of `expected`.
#[track_caller]
fn check_with(target: &str, twins: &str, directives: &str, expected: &[&str]) {
    let (before, rest) = twins.split_once('{').unwrap();
    let (choices, after) = rest.split_once('}').unwrap();
    let (faulty, sound) = choices.split_once('|').unwrap();
    let run = |choice| verdict(target, &format!("{before}{choice}{after}"), directives, Checks::ALL);
    let (Some(faulty), Some(sound)) = (run(faulty), run(sound)) else { return };
    assert!(expected.iter().all(|phrase| faulty.contains(phrase)), "{faulty}");
    assert_eq!(sound, "clean");
}

#[track_caller]
fn check(target: &str, twins: &str, expected: &[&str]) {
    check_with(target, twins, "", expected);
}

const STORE: &str = "global_store_dword v1, v2, s[4:5]";
const CALL: &str = "s_getpc_b64 s[10:11]; s_add_u32 s10, s10, f@rel32@lo+4; s_addc_u32 s11, s11, f@rel32@hi+12
                    s_swappc_b64 s[30:31], s[10:11]";
const RETURN: &str = "s_setpc_b64 s[30:31]";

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
fn waits_on_vector_memory() {
    let loads = "global_load_dword v2, v1, s[4:5]; global_load_dword v3, v1, s[4:5]";
    check(
        "gfx900",
        &format!("{loads}; s_waitcnt vmcnt(1); v_mov_b32 v4, {{v3|v2}}"),
        &["wait: v3 is read", "global_load_dword v3"],
    );
    check("gfx900", &format!("{loads}; {{|s_waitcnt vmcnt(0)}}; v_mov_b32 v2, 0"), &["v2 is overwritten"]);
    // A store counts among the loads only on gfx9, and loads to one register stay in order only before gfx12.
    let store = "global_load_dword v2, v1, s[4:5]; global_store_dword v1, v0, s[4:5]";
    check("gfx900", &format!("{store}; s_waitcnt vmcnt({{2|1}}); v_mov_b32 v4, v2"), &["v2 is read"]);
    check("gfx1030", &format!("{store}; s_waitcnt vmcnt({{1|0}}); v_mov_b32 v4, v2"), &["v2 is read"]);
    check(
        "gfx1100",
        &format!("{loads}; {{ds_read_b32 v2, v1|global_load_dword v2, v1, s[4:5]}}"),
        &["v2 is overwritten"],
    );
    check(
        "gfx1200",
        &format!("{loads}; s_wait_loadcnt {{2|1}}; global_load_dword v2, v1, s[4:5]"),
        &["v2 is overwritten"],
    );
}

#[test]
fn waits_on_scalar_memory_lds_and_flat() {
    let loads = "s_load_dword s20, s[4:5], 0; s_load_dword s21, s[4:5], 4";
    check("gfx900", &format!("{loads}; s_waitcnt lgkmcnt({{1|0}}); s_mov_b32 s22, s20"), &["s20 is read"]);
    check("gfx1200", &format!("{loads}; {{s_wait_dscnt|s_wait_kmcnt}} 0; s_mov_b32 s22, s20"), &["s20 is read"]);
    check(
        "gfx1030",
        "ds_read_b32 v2, v1; ds_read_b32 v3, v1; s_waitcnt lgkmcnt(1); v_mov_b32 v4, {v3|v2}",
        &["v3 is read"],
    );
    let flat = "v_mov_b32 v2, s4; v_mov_b32 v3, s5; flat_load_dword v4, v[2:3]";
    check("gfx900", &format!("{flat}; s_waitcnt vmcnt(0) {{|lgkmcnt(0)}}; v_mov_b32 v5, v4"), &["v4 is read"]);
}

/// The loop runs long enough for its checks to be cached, and only its last round leaves a load outstanding.
#[test]
fn waits_after_a_hot_loop() {
    let body = "s_movk_i32 s20, 9000; .Ltop: s_waitcnt vmcnt(0); v_mov_b32 v3, v2; global_load_dword v2, v1, s[4:5]
                s_sub_u32 s20, s20, 1; s_cbranch_scc0 .Ltop; {|s_waitcnt vmcnt(0)}; v_mov_b32 v4, v2";
    check("gfx900", body, &["v2 is read", "v_mov_b32_e32 v4"]);
}

#[test]
fn hazards_of_gfx9() {
    let read = "v_readlane_b32 s20, v0, 0";
    check(
        "gfx900",
        &format!("{read}; s_nop {{3|4}}; buffer_store_dword v0, off, s[0:3], s20"),
        &["hazard on s20", "5 wait states", read],
    );
    check("gfx90a", &format!("{read}; s_nop {{2|3}}; v_readlane_b32 s21, v0, s20"), &["lane select"]);
    check("gfx900", "buffer_store_dwordx4 v[0:3], off, s[0:3], 0; {|s_nop 0}; v_mov_b32 v3, 0", &["hazard on v3"]);
}

#[test]
fn hazards_of_gfx942() {
    check("gfx942", "v_readlane_b32 s20, v0, 0; s_nop {0|1}; v_mov_b32 v2, s20", &["2 wait states"]);
    check("gfx950", "v_writelane_b32 v2, 1, 0; {|s_nop 0}; v_readlane_b32 s20, v2, 0", &["hazard on v2", "lane read"]);
    check("gfx942", "v_cmpx_eq_u32 vcc, v0, v0; s_nop {2|3}; v_readlane_b32 s20, v0, 0", &["hazard on exec_lo"]);
    check("gfx942", "scratch_store_dwordx4 off, v[0:3], off; s_nop {0|1}; v_mov_b32 v3, 0", &["the data of a store"]);
}

#[test]
fn hazards_of_rdna() {
    let mask = "s_mov_b64 s[20:21], 0; v_cndmask_b32 v2, 0, 1, s[20:21]; s_mov_b64 s[20:21], 5";
    check(
        "gfx1100-w64",
        &format!("{mask}; {{|s_waitcnt_depctr 0xfffe}}; s_mov_b32 s22, s20"),
        &["hazard on s20", "sa_sdst"],
    );
    let between = "{v_mov_b32 v3, v0|v_cmp_eq_u32_e64 s[20:21], v0, v0}";
    check(
        "gfx1100-w64",
        &(mask.replace("; s_mov", &format!("; {between}; s_mov")) + "; s_mov_b32 s22, s20"),
        &["sa_sdst"],
    );
    check("gfx1200", "v_mov_b32 v2, {s21|s22}; s_mov_b32 s20, 1; v_mov_b32 v3, s20", &["sa_sdst", "s_mov_b32 s20"]);
    check(
        "gfx1200",
        "v_mov_b32 v2, s20; v_readlane_b32 s20, v0, 0; {|s_wait_alu 0xf1ff}; v_mov_b32 v3, s20",
        &["va_sdst"],
    );
}

#[test]
fn what_ends_a_hazard_of_rdna_without_a_wait() {
    let mask = "s_mov_b64 s[20:21], 0; v_cndmask_b32 v2, 0, 1, s[20:21]";
    let load = "s_load_b64 {s[22:23]|s[20:21]}, s[4:5], 0; s_waitcnt lgkmcnt(0)";
    check("gfx1100-w64", &format!("{mask}; {load}; s_mov_b32 s20, 5; s_mov_b32 s22, s20"), &["sa_sdst"]);
    let written = "v_mov_b32 v2, s20; v_readlane_b32 s20, v0, 0";
    check("gfx1200", &format!("{written}; s_mov_b32 s22, {{1|ttmp9}}; v_mov_b32 v3, s20"), &["va_sdst"]);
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
    let matrix = "s_branch {0|2}; v_mfma_f32_4x4x1f32 a[0:3], v0, v1, a[0:3]";
    check("gfx90a", matrix, &["error: unsupported instruction `v_mfma_f32_4x4x1f32", "at 0x"]);
}

#[test]
fn checks_can_be_turned_off() {
    let body = format!("global_load_dword v2, v1, s[4:5]; v_add_u32 v2, v2, v50; s_cbranch_vccz 0; {STORE}");
    let Some(unchecked) = verdict("gfx900", &body, "", Checks::NONE) else { return };
    assert_eq!(unchecked, "clean");
    assert_ne!(verdict("gfx900", &body, "", Checks::ALL).unwrap(), "clean");
}
