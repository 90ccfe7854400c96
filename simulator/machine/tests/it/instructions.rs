//! Instructions and modes that the C kernels do not reach, against values worked out from the ISA manuals.

use lanefuzz_machine::{NoHost, Options};

use crate::fixture::{kernel, launch, run};

/// Runs a body that leaves its result in `v2`, and compares some lanes.
#[track_caller]
pub(crate) fn check(target: &str, body: &str, lanes: &[(u64, u32)]) {
    let finish = "s_waitcnt 0; s_mov_b64 exec, -1; global_store_dword v1, v2, s[4:5]";
    let Some(mut run) = run(target, &format!("v_mov_b32 v2, 0xabcd1234; s_nop 1; {body}; {finish}")) else { return };
    assert_eq!(run.verdict(), "clean");
    for &(lane, expected) in lanes {
        assert_eq!(format!("{:#x}", run.word(lane)), format!("{expected:#x}"), "lane {lane}");
    }
}

#[track_caller]
pub(crate) fn check_value(target: &str, body: &str, expected: u32) {
    check(target, body, &[(0, expected)]);
}

#[test]
fn high_half_of_a_16_bit_result() {
    check_value("gfx900", "v_add_u16 v2, 1, v2", 0x1235);
    check_value("gfx900", "v_mad_u16 v2, v2, 1, 1", 0xabcd_1235);
    check_value("gfx900", "v_max3_u16 v2, v2, 1, 1", 0x1234);
    check_value("gfx1030", "v_add_nc_u16 v2, v2, 1 op_sel:[1,0,0]", 0xabcd_abce);
    check_value("gfx1030", "v_add_nc_u16 v2, v2, 1 op_sel:[0,0,1]", 0x1235_1234);
}

#[test]
fn sdwa() {
    let select = "src0_sel:BYTE_2 src1_sel:DWORD";
    check_value("gfx900", &format!("v_or_b32_sdwa v2, sext(v2), v0 dst_sel:DWORD {select}"), 0xffff_ffcd);
    check_value("gfx900", &format!("v_or_b32_sdwa v2, v2, v0 dst_sel:BYTE_1 dst_unused:UNUSED_PAD {select}"), 0xcd00);
    check_value(
        "gfx900",
        &format!("v_or_b32_sdwa v2, v2, v0 dst_sel:BYTE_1 dst_unused:UNUSED_SEXT {select}"),
        0xffff_cd00,
    );
    check_value(
        "gfx900",
        &format!("v_or_b32_sdwa v2, v2, v0 dst_sel:BYTE_1 dst_unused:UNUSED_PRESERVE {select}"),
        0xabcd_cd34,
    );
}

#[test]
fn denormal_modes_and_output_modifiers() {
    let (flush, keep) = ("s_denorm_mode 12", "s_denorm_mode 15");
    let ieee_off = "s_setreg_imm32_b32 hwreg(HW_REG_MODE, 9, 1), 0";
    check_value("gfx1030", &format!("{keep}; v_mul_f32_e64 v2, 0x800000, 0.5"), 0x40_0000);
    check_value("gfx1030", &format!("{flush}; v_mul_f32_e64 v2, 0x800000, -0.5"), 0x8000_0000);
    check_value("gfx1030", &format!("{flush}; v_mul_f32_e64 v2, 0x400000, 4.0"), 0);
    check_value("gfx1030", &format!("{flush}; {ieee_off}; v_add_f32_e64 v2, 1.0, 0.5 mul:4"), 6f32.to_bits());
    check_value("gfx1030", &format!("{flush}; v_add_f32_e64 v2, 1.0, 0.5 mul:4"), 1.5f32.to_bits());
    check_value("gfx1030", "v_add_f32_e64 v2, 1.0, 0.5 clamp", 1f32.to_bits());
    check_value("gfx1030", "v_sqrt_f32_e64 v2, -1.0 clamp", 0);
}

#[test]
fn nans() {
    check_value("gfx1030", "v_sqrt_f32 v2, -1.0", 0xffc0_0000);
    check_value("gfx1030", "v_add_f32_e64 v2, 1.0, 0x7f800005", 0x7fc0_0005);
    check_value("gfx1030", "v_max_f32_e64 v2, 0x7f800005, 1.0", 0x7fc0_0005);
    check_value("gfx1030", "v_max_f32_e64 v2, 0x7fc00005, 1.0", 1f32.to_bits());
    check_value("gfx1200", "v_max_num_f32_e64 v2, 0x7f800005, 1.0", 1f32.to_bits());
}

#[test]
fn range_reduction_constant() {
    let segment = |number| format!("v_trig_preop_f64 v[2:3], 1.0, {number}; v_mov_b32 v2, v3");
    check_value("gfx900", &segment(0), (std::f64::consts::FRAC_2_PI.to_bits() >> 32) as u32);
    check_value("gfx900", &segment(1), 0x3c94_a7f0);
}

#[test]
fn wave_wide_dpp() {
    check("gfx900", "v_mov_b32_dpp v2, v0 wave_shr:1", &[(0, 0xabcd_1234), (16, 15), (63, 62)]);
    check("gfx900", "v_mov_b32_dpp v2, v0 wave_rol:1", &[(15, 16), (63, 0)]);
    check("gfx900", "v_mov_b32_dpp v2, v0 row_bcast:15 row_mask:0xa", &[(17, 15), (33, 0xabcd_1234), (50, 47)]);
    check("gfx900", "v_mov_b32_dpp v2, v0 row_bcast:31 row_mask:0xc", &[(31, 0xabcd_1234), (50, 31)]);
    check("gfx1030", "v_mov_b32_dpp v2, v0 row_share:3", &[(0, 3), (31, 19)]);
    check("gfx1030", "s_mov_b32 exec_lo, 1; v_mov_b32_dpp v2, v0 row_xmask:5 fi:1", &[(0, 5)]);
}

#[test]
fn permutes_across_halves() {
    let bpermute = "v_xor_b32 v3, 0x84, v1; ds_bpermute_b32 v2, v3, v0";
    check("gfx900", bpermute, &[(0, 33), (40, 9)]);
    check("gfx1100-w64", bpermute, &[(0, 1), (40, 41)]);
    check("gfx1200-w64", bpermute, &[(0, 33), (40, 9)]);
    check("gfx1100-w64", "v_permlane64_b32 v2, v0", &[(1, 33), (33, 1)]);
    check("gfx950", "v_mov_b32 v3, v0; s_nop 1; v_permlane32_swap_b32 v2, v3", &[(1, 0xabcd_1234), (33, 1)]);
}

#[test]
fn both_halves_of_a_dual_or_packed_instruction_read_first() {
    check("gfx1100", "v_mov_b32 v3, v0; v_dual_mov_b32 v3, v2 :: v_dual_mov_b32 v2, v3", &[(7, 7)]);
    check_value("gfx900", "v_pk_add_u16 v2, v2, 0 op_sel:[1,0] op_sel_hi:[0,0]", 0x1234_abcd);
    check_value("gfx1100", "v_swap_b32 v2, v1; v_swap_b32 v1, v2; v_swap_b16 v2.l, v2.h", 0x1234_abcd);
}

#[test]
fn lane_operations_ignore_exec() {
    check("gfx900", "s_mov_b64 exec, 0; v_readlane_b32 s20, v0, 9; v_writelane_b32 v2, s20, 3", &[(3, 9)]);
    check("gfx1030", "s_mov_b32 s20, 35; v_writelane_b32 v2, 1, s20", &[(3, 1)]);
}

#[test]
fn scalar_exec_operations() {
    check_value("gfx1030", "s_mov_b32 exec_lo, 6; s_andn2_saveexec_b32 s20, 3; v_mov_b32 v2, s20", 6);
    check_value("gfx1030", "s_mov_b32 exec_lo, 7; s_andn1_wrexec_b32 s20, 2; v_mov_b32 v2, s20", 5);
    check_value(
        "gfx900",
        "s_movk_i32 s20, 5; s_cmp_eq_u32 0, 1; s_cmovk_i32 s20, 9; s_mulk_i32 s20, 0xffff; v_mov_b32 v2, s20",
        -5i32 as u32,
    );
}

/// Each wave spins until the other has written, so neither can run to its end first.
#[test]
fn waves_of_a_workgroup_take_turns() {
    let body = "v_readfirstlane_b32 s20, v1; v_mov_b32 v3, s20; v_mov_b32 v2, 1; global_store_dword v3, v2, s[4:5]; v_xor_b32 v3, 128, v3
                .Lspin: global_load_dword v2, v3, s[4:5]; s_waitcnt vmcnt(0); v_cmp_eq_u32 vcc_lo, 0, v2; s_cbranch_vccnz .Lspin";
    let Some(object) = kernel("gfx1030".parse().unwrap(), body, "") else { return };
    assert_eq!(launch(&object, 2, &Options::default(), &mut NoHost).verdict(), "clean");
}

#[test]
fn preloaded_arguments_skip_the_header() {
    let body = "s_trap 2; .p2align 8; global_store_dword v0, v0, s[2:3] offset:64";
    let directives = ".amdhsa_user_sgpr_kernarg_preload_length 2";
    let Some(object) = kernel("gfx942".parse().unwrap(), body, directives) else { return };
    let mut run = launch(&object, 1, &Options::default(), &mut NoHost);
    assert_eq!((run.verdict().as_str(), run.word(17)), ("clean", 0x0706_0504));
}

#[test]
fn a_clock_advances_at_each_reading() {
    let read = "s_memtime s[20:21]; s_memrealtime s[22:23]; s_waitcnt 0";
    check_value("gfx900", &format!("{read}; s_sub_u32 s20, s22, s20; v_mov_b32 v2, s20"), 1024);
}
