//! What only gfx8, RDNA 1 or gfx1250 does, against values worked out from the ISA manuals.

use lanefuzz_machine::{NoHost, Options};

use crate::fixture::{kernel, launch, run};
use crate::twins::{CALL, RETURN, check, check_with};

const ALL_VGPRS: &str = ".amdhsa_next_free_vgpr 1024";

/// Runs a body on gfx1250 that leaves its result in `v2`, and compares some lanes.
#[track_caller]
fn check_lanes(body: &str, lanes: &[(u64, u32)]) {
    let finish = "s_set_vgpr_msb 0; s_wait_idle; global_store_b32 v1, v2, s[4:5]";
    let body = format!("v_mov_b32 v2, 0xabcd1234; {body}; v_nop; {finish}");
    let Some(object) = kernel("gfx1250".parse().unwrap(), &body, ALL_VGPRS) else { return };
    let mut run = launch(&object, 1, &Options::default(), &mut NoHost);
    assert_eq!(run.verdict(), "clean", "{body}");
    for &(lane, expected) in lanes {
        assert_eq!(format!("{:#x}", run.word(lane)), format!("{expected:#x}"), "lane {lane} of {body}");
    }
}

#[track_caller]
fn check_value(body: &str, expected: u32) {
    check_lanes(body, &[(0, expected)]);
}

/// Gives v2, v258, v514 and v770 the numbers of their banks.
const NUMBER_BANKS: &str = "s_set_vgpr_msb 0x40; v_mov_b32 v2, 1; s_set_vgpr_msb 0x80; v_mov_b32 v2, 2
                            s_set_vgpr_msb 0xc0; v_mov_b32 v2, 3; s_set_vgpr_msb 0; v_mov_b32 v2, 0";

#[test]
fn each_field_has_its_own_bank() {
    check_value(&format!("{NUMBER_BANKS}; s_set_vgpr_msb 0x39; v_lshl_add_u32 v2, v2, v2, v2"), (1 << 2) + 3);
    let through_scratch =
        "s_set_vgpr_msb 0x0c; scratch_store_b32 off, v2, off; s_set_vgpr_msb 0; scratch_load_b32 v2, off, off";
    check_value(&format!("{NUMBER_BANKS}; {through_scratch}"), 3);
}

#[test]
fn banks_last_across_a_branch() {
    let once = "s_set_vgpr_msb 2; s_branch .Lthere; s_endpgm; .Lthere: v_mov_b32 v2, v2";
    check_value(&format!("{NUMBER_BANKS}; {once}"), 2);

    // The same bytes read v258 in the first round, and v770 in the rest. The loop runs long enough to count as hot.
    let body = "v_mov_b32 v3, 0; s_movk_i32 s20, 9000; s_set_vgpr_msb 1
                .Ltop: v_add_nc_u32 v3, v2, v3; s_set_vgpr_msb 3; s_sub_co_u32 s20, s20, 1; s_cbranch_scc0 .Ltop
                s_set_vgpr_msb 0; v_mov_b32 v2, v3";
    check_value(&format!("{NUMBER_BANKS}; {body}"), 1 + 3 * 9000);
}

#[test]
fn a_setreg_of_mode_sets_the_banks() {
    let from_register = "s_mov_b32 s20, 8; s_setreg_b32 hwreg(HW_REG_WAVE_MODE, 12, 8), s20; v_mov_b32 v2, v2";
    check_value(&format!("{NUMBER_BANKS}; {from_register}"), 2);
    let by_the_way = "s_set_vgpr_msb 1; s_setreg_imm32_b32 hwreg(HW_REG_WAVE_MODE, 0, 2), 0xc000; v_mov_b32 v2, v2";
    check_value(&format!("{NUMBER_BANKS}; {by_the_way}"), 3);
    check_value(
        "s_set_vgpr_msb 0x41; s_getreg_b32 s20, hwreg(HW_REG_WAVE_MODE, 12, 8); s_set_vgpr_msb 0; v_mov_b32 v2, s20",
        5,
    );
}

#[test]
fn banks_are_checked() {
    check("gfx1250", "s_set_vgpr_msb {0x40|0}; v_mov_b32 v2, 0", &["registers: v258"]);
    check("gfx1250", "s_set_vgpr_msb {0x40|0}; s_branch 0; v_mov_b32 v2, 0", &["registers: v258"]);
    check("gfx1250", &format!("{CALL}; f: s_set_vgpr_msb {{1|0}}; {RETURN}"), &["convention", "the VGPR banks"]);
    let load = "s_set_vgpr_msb 0x40; global_load_b32 v2, v1, s[4:5]; s_set_vgpr_msb {1|0}; v_mov_b32 v3, v2";
    check_with("gfx1250", load, ALL_VGPRS, &["wait: v258 is read"]);
}

#[test]
fn the_sources_of_an_access_are_kept_until_it_cannot_be_repeated() {
    let stores = "global_store_b32 v1, v0, s[4:5]; global_store_b32 v1, v1, s[4:5] offset:128";
    check("gfx1250", &format!("{stores}; s_wait_xcnt {{2|1}}; v_mov_b32 v0, 0"), &["wait: v0 is overwritten"]);
    check("gfx1250", &format!("{stores}; {{|s_wait_storecnt 0}}; s_mov_b32 exec_lo, 1"), &["exec_lo is overwritten"]);
    check("gfx1250", &format!("{stores}; {{|s_load_b32 s20, s[4:5], 0}}; v_mov_b32 v0, 0"), &["may yet be repeated"]);
    check("gfx1250", "s_load_b32 s20, s[4:5], 0; s_wait_xcnt {1|0}; s_mov_b32 s4, 0", &["s4 is overwritten"]);
}

#[test]
fn a_copy_into_lds_is_awaited_on_its_own_counter() {
    let copy = "global_load_async_to_lds_b32 v1, v1, s[4:5]";
    check("gfx1250", &format!("{copy}; {{s_wait_loadcnt|s_wait_asynccnt}} 0; ds_load_b32 v2, v1"), &["wait:", "LDS"]);
    let fill = "global_store_b32 v1, v0, s[4:5]; v_xor_b32 v3, 4, v1";
    let copy = "global_load_async_to_lds_b32 v3, v1, s[4:5]; s_wait_asynccnt 0; ds_load_b32 v2, v1";
    check_lanes(&format!("{fill}; {copy}"), &[(0, 1), (7, 6)]);
}

#[test]
fn an_asynchronous_copy_does_not_hold_its_sources() {
    let copy = "{global_load_b32|global_load_async_to_lds_b32} v3, v1, s[4:5]";
    check("gfx1250", &format!("v_mov_b32 v3, v1; {copy}; v_mov_b32 v1, 0"), &["may yet be repeated"]);
}

#[test]
fn only_a_store_far_outside_lds_is_dropped() {
    check("gfx1250", "v_mov_b32 v2, {-4|0x7fffffff}; ds_store_b32 v2, v0 offset:2", &["out of bounds"]);
    let fill = "ds_store_b32 v1, v0; v_cmp_eq_u32 vcc_lo, 3, v0; v_cndmask_b32 v3, 0x7fffffff, v1, vcc_lo";
    check_lanes(&format!("{fill}; ds_store_b32 v3, v1; ds_load_b32 v2, v1"), &[(3, 12), (4, 4)]);
}

#[test]
fn gfx8_waits_for_a_flat_load_on_one_counter() {
    let load = "v_mov_b32 v2, s4; v_mov_b32 v3, s5; flat_load_dword v2, v[2:3]";
    check("gfx803", &format!("{load}; s_waitcnt {{lgkmcnt|vmcnt}}(0); v_mov_b32 v3, v2"), &["wait:", "v2"]);
}

#[test]
fn offsets_can_be_scaled_and_negative() {
    let fill = "global_store_b32 v1, v0, s[4:5]; v_sub_nc_u32 v3, 0, v0";
    check_lanes(&format!("{fill}; global_load_b32 v2, v3, s[4:5] offset:124 scale_offset"), &[(0, 31), (30, 1)]);
}

#[test]
fn each_lane_has_flat_addresses_of_its_own_scratch() {
    let pointer = |lane| {
        format!("v_mov_b32 v4, 8; v_lshlrev_b32 v5, 20, {lane}; v_add_nc_u64 v[4:5], src_flat_scratch_base_lo, v[4:5]")
    };
    check_lanes(
        &format!("{}; flat_store_b32 v[4:5], v0 offset:4; scratch_load_b32 v2, off, off offset:12", pointer("v0")),
        &[(9, 9)],
    );
    check("gfx1250", &format!("{}; flat_store_b32 v[4:5], v0", pointer("{0|v0}")), &["scratch:", "lane 1"]);
}

#[test]
fn a_bfloat_constant_is_in_the_high_half() {
    let two = "v_mov_b32 v3, 0x40004000";
    check_value(&format!("{two}; v_pk_add_bf16 v2, v3, 1.0 op_sel:[0,1] op_sel_hi:[1,1]"), 0x4040_4040);
    check_value(&format!("{two}; v_pk_add_bf16 v2, v3, 1.0 op_sel_hi:[1,0]"), 0x4000_4000);
    check_value(&format!("{two}; v_fma_mix_f32_bf16 v2, v3, v3, 1.0 op_sel_hi:[1,1,0]"), 5f32.to_bits());
}

#[test]
fn arithmetic_of_gfx1250() {
    check_value("v_add_min_i32 v2, 0x7fffffff, 1, 7", 7);
    check_value("v_add_max_i32 v2, -5, 1, -7 clamp", 0);
    check_value("v_mov_b32 v3, 0x807f01f9; v_sat_pk4_i4_i8 v2, v3; v_and_b32 v2, 0xffff, v2", 0x8719);
    check_value("v_mov_b64 v[2:3], 0x300000002; v_mul_u64 v[2:3], v[2:3], v[2:3]; v_mov_b32 v2, v3", 12);
    check_lanes("v_permlane_bcast_b32 v2, v0, 3, 8", &[(0, 3), (31, 27)]);
    check_lanes("v_permlane_up_b32 v2, v0, 3, 8", &[(10, 10), (11, 8)]);
    check_lanes("v_permlane_down_b32 v2, v0, 3, 8", &[(12, 15), (13, 13)]);
    check_lanes("v_permlane_xor_b32 v2, v0, 5, 8", &[(8, 13)]);
}

#[test]
fn a_dual_instruction_with_a_double_reads_first() {
    let dual = "v_dual_add_f64 v[4:5], v[6:7], v[8:9] :: v_dual_mov_b32 v7, v5";
    let setup = "v_mov_b32 v5, 9; v_mov_b64 v[6:7], 1.0; v_mov_b64 v[8:9], 1.0";
    check_value(&format!("{setup}; {dual}; v_add_nc_u32 v2, v5, v7"), 0x4000_0009);
}

#[test]
fn on_gfx8_m0_limits_lds() {
    check("gfx803", "s_movk_i32 m0, {128|256}; ds_write_b32 v1, v0", &["LDS address 0x80 is out of bounds in lane 32"]);
    check("gfx803", "{|s_mov_b32 m0, -1}; ds_write_b32 v1, v0", &["undefined", "m0"]);
}

#[test]
fn on_gfx8_flat_scratch_holds_an_offset() {
    let store = "v_mov_b32 v2, 8; v_mov_b32 v3, 0x20000; flat_store_dword v[2:3], v0";
    check("gfx803", &format!("s_add_u32 flat_scratch_hi, flat_scratch_hi, {{64|0}}; {store}"), &["scratch:"]);
}

#[test]
fn rdna1_drops_the_offset_of_a_flat_access_to_global_memory() {
    let body = "v_mov_b32 v2, s4; v_mov_b32 v3, s5; v_mov_b32 v4, 7; flat_store_dword v[2:3], v4 offset:4";
    for (target, expected) in [("gfx1010", [7, 0]), ("gfx1030", [0, 7])] {
        let Some(mut run) = run(target, body) else { return };
        assert_eq!([run.word(0), run.word(1)], expected, "{target}");
    }
}
