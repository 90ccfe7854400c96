//! Loads into LDS, transposing reads, blocks and the smallest formats, against values worked out from the ISA manuals.

use crate::instructions::{check, check_value};

/// Leaves 100 plus the lane's number in the lane's dword of the buffer.
const FILL: &str = "v_add_u32 v3, 100, v0; global_store_dword v1, v3, s[4:5]; s_waitcnt 0";

#[test]
fn a_load_into_lds_goes_to_m0_plus_the_lane_s_place() {
    let read = "s_waitcnt 0; s_mov_b64 exec, 0xf0; ds_read_b32 v2, v1";
    let start = format!("{FILL}; s_mov_b32 m0, 12; s_mov_b64 exec, 15; v_lshlrev_b32 v4, 3, v0");
    check("gfx942", &format!("{start}; global_load_lds_dword v4, s[4:5] offset:4; {read}"), &[(4, 101), (7, 107)]);
    let descriptor = "s_mov_b64 s[8:9], s[4:5]; s_mov_b32 s10, 16; s_mov_b32 s11, 0x27000";
    let load = "buffer_load_dword v4, s[8:11], 0 offen offset:4 lds";
    check("gfx900", &format!("{start}; {descriptor}; {load}; {read}"), &[(4, 101), (5, 103), (6, 0)]);
}

#[test]
fn a_wide_load_into_lds_gives_each_lane_four_dwords() {
    let load = "s_mov_b32 m0, 0; s_mov_b64 exec, 3; global_load_lds_dwordx4 v1, s[4:5]";
    let read = "s_waitcnt 0; s_mov_b64 exec, 0xff; ds_read_b32 v2, v1";
    check("gfx950", &format!("{FILL}; {load}; {read}"), &[(3, 103), (4, 101), (7, 104)]);
}

#[test]
fn a_transposing_read_gives_a_lane_a_column() {
    // Half `n` of LDS holds `n`, and 16 lanes read four rows of 16.
    let fill = "v_mul_u32_u24 v3, 0x20002, v0; v_add_u32 v3, 0x10000, v3; ds_write_b32 v1, v3";
    let read = "v_and_b32 v4, 15, v0; v_lshlrev_b32 v4, 3, v4; ds_read_b64_tr_b16 v[2:3], v4";
    check("gfx950", &format!("{fill}; {read}"), &[(0, 16 << 16), (5, 21 << 16 | 5), (31, 31 << 16 | 15)]);
}

#[test]
fn a_block_moves_the_registers_that_m0_names() {
    let store = "v_mov_b32 v8, 1; v_mov_b32 v10, v0; s_mov_b32 m0, 5; scratch_store_block off, v[8:39], off";
    let load = "v_mov_b32 v10, 0; v_mov_b32 v8, 7; s_mov_b32 m0, 4; scratch_load_block v[8:39], off, off";
    check("gfx1200-w64", &format!("{store}; {load}; s_wait_loadcnt 0; v_lshl_or_b32 v2, v8, 8, v10"), &[(3, 0x703)]);
}

#[test]
fn gfx942_s_bytes_have_a_bias_that_is_one_higher() {
    let widen = "v_mov_b32 v3, 0x40; v_cvt_f32_fp8 v2, v3";
    check_value("gfx942", widen, 1f32.to_bits());
    check_value("gfx950", widen, 2f32.to_bits());
    let narrow = "v_cvt_pk_bf8_f32 v2, 1.0, -4.0; s_nop 0";
    check_value("gfx942", narrow, 0xabcd_c840);
    check_value("gfx950", narrow, 0xabcd_c43c);
}

#[test]
fn a_scale_divides_on_the_way_down_and_multiplies_on_the_way_up() {
    // Two and minus one are 0x4 and 0xa in four bits.
    check_value("gfx950", "v_cvt_scalef32_pk_fp4_f32 v2, 4.0, -2.0, 2.0; s_nop 0", 0xabcd_12a4);
    check_value("gfx950", "v_mov_b32 v4, 0xa7; v_cvt_scalef32_pk_f32_fp4 v[2:3], v4, 4.0", 24f32.to_bits());
}
