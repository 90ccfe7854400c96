//! Each rule on waits, tripped by a program and passed by its near twin.

use crate::twins::{CALL, RETURN, check, check_waves};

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
fn on_gfx11_a_load_of_one_half_holds_the_other_against_a_valu_only() {
    let load = "v_mov_b32 v2, 0; global_load_d16_hi_b16 v2, v1, s[4:5]";
    let uses = "{v_add_nc_u16 v3, v2, 1|global_store_b16 v1, v2, s[4:5] offset:512}";
    check("gfx1100", &format!("{load}; {uses}"), &["v2 is read"]);
}

#[test]
fn a_load_stays_outstanding_across_a_call() {
    let callee = format!("f: {{|s_waitcnt vmcnt(0)}}; v_mov_b32 v3, v2; {RETURN}");
    check("gfx900", &format!("global_load_dword v2, v1, s[4:5]; {CALL}; {callee}"), &["v2 is read"]);
}

#[test]
fn vgprs_are_not_released_while_a_scratch_store_reads_them() {
    let release = "s_nop 0; s_sendmsg sendmsg(MSG_DEALLOC_VGPRS)";
    check("gfx1100", &format!("scratch_store_b32 off, v0, off; {{|s_waitcnt_vscnt null, 0}}; {release}"), &["wait:"]);
    check(
        "gfx1200",
        &format!("{{scratch_store_b32 off, v0, off|global_store_b32 v1, v0, s[4:5]}}; {release}"),
        &["wait:"],
    );
}

#[test]
fn a_load_into_lds_is_awaited_before_it_is_read() {
    let load = "s_mov_b32 m0, 0; s_nop 0; global_load_lds_dword v1, s[4:5]";
    check("gfx942", &format!("{load}; s_waitcnt {{lgkmcnt|vmcnt}}(0); ds_read_b32 v2, v1"), &["wait:", "LDS"]);
}

#[test]
fn a_store_to_lds_is_awaited_and_a_barrier_passed_before_another_wave_reads_it() {
    let program = |between: &str| format!("ds_write_b32 v1, v0; {between}; v_xor_b32 v2, 128, v1; ds_read_b32 v3, v2");
    check_waves(2, "gfx1030", &program("{|s_waitcnt lgkmcnt(0)}; s_barrier"), "", &["wait:", "LDS"]);
    check_waves(2, "gfx1030", &program("s_waitcnt lgkmcnt(0); {|s_barrier}"), "", &["LDS", "barrier"]);
}
